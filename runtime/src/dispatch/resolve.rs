//! Dynamic method resolution: a class's chance to add a method before it is missed.

use std::ops::ControlFlow;

use super::error::Hop;
use crate::class::cache::forwarders::Forwarder;
use crate::class::data::ClassData;
use crate::class::state;
use crate::sync::Frames;
use crate::{Class, Sel, SendError, try_msg_send};

thread_local! {
    static RESOLVING: Frames<(Class, Sel)> = const { Frames::new() };
}

/// Sends the resolvers that a miss in `class` calls for. What they return is ignored.
pub(super) fn resolve(class: &'static ClassData, selector: Sel) -> Result<(), SendError> {
    let class = class.visible();
    let owner = Class::new(class.data().plain());
    let [asks_class_resolver, asks_instance_resolver] = resolvers(class);
    if !asks_class_resolver && !asks_instance_resolver {
        return Ok(());
    }
    RESOLVING.with(|resolving| {
        if resolving.contains(&(class, selector)) {
            return Err(cycle(resolving, class, selector));
        }
        resolving.push((class, selector), || {
            if asks_class_resolver {
                try_msg_send![owner, resolveClassMethod: selector => bool]?;
                if state::lock().find(class.data(), selector).is_some() {
                    return Ok(());
                }
            }
            // For a class method this goes to the metaclass, so only the root's resolver hears.
            if asks_instance_resolver {
                try_msg_send![class, resolveInstanceMethod: selector => bool]?;
            }
            Ok(())
        })
    })
}

/// Whether a miss in `class` would send a resolver.
pub(super) fn has_resolver(class: &'static ClassData) -> bool {
    resolvers(class.visible()).contains(&true)
}

/// Whether a miss asks the class resolver, and the instance resolver.
#[inline]
fn resolvers(class: Class) -> [bool; 2] {
    let owner = || Class::new(class.data().plain());
    [
        class.is_metaclass() && is_asked(owner(), Forwarder::ResolveClassMethod),
        is_asked(class, Forwarder::ResolveInstanceMethod),
    ]
}

fn is_asked(receiver: Class, resolver: Forwarder) -> bool {
    receiver.isa().forwarders().is_worth_sending(resolver)
}

#[cold]
fn cycle(resolving: &Frames<(Class, Sel)>, class: Class, selector: Sel) -> SendError {
    let mut hops = vec![Hop { class, selector }];
    resolving.walk(|&entry| {
        hops.push(Hop { class: entry.0, selector: entry.1 });
        match entry == (class, selector) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    hops.reverse();
    SendError::ResolverCycle { hops }
}
