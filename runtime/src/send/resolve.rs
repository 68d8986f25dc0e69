//! Dynamic method resolution: a class's chance to add a method before it is missed.

use super::error::Hop;
use crate::class::cache::runtime_methods::RuntimeMethod;
use crate::class::state;
use crate::raw::ClassData;
use crate::sync::{Entering, ThreadStack};
use crate::{Class, Sel, SendError, try_msg_send};

thread_local! {
    /// The misses whose resolvers this thread is inside, outermost first.
    static RESOLVING: ThreadStack<(Class, Sel)> = const { ThreadStack::new() };
}

/// Sends the resolvers that a miss in `class` calls for. What they return is ignored.
pub(super) fn resolve(class: &'static ClassData, selector: Sel) -> Result<(), SendError> {
    let class = class.visible();
    let owner = Class::new(class.data().plain());
    let [asks_class_resolver, asks_instance_resolver] = resolvers(class);
    if !asks_class_resolver && !asks_instance_resolver {
        return Ok(());
    }
    if RESOLVING.contains(&(class, selector)) {
        return Err(cycle((class, selector)));
    }
    RESOLVING.enter((class, selector), || {
        if asks_class_resolver {
            try_msg_send![owner, resolveClassMethod: selector => bool]?;
            if state::lock().find(class.data(), selector).is_some() {
                return Ok(());
            }
        }
        // For a class method the receiver is the metaclass, so only the root class's resolver runs.
        if asks_instance_resolver {
            try_msg_send![class, resolveInstanceMethod: selector => bool]?;
        }
        Ok(())
    })
}

/// Whether a miss in `class` would send a resolver.
pub(super) fn has_resolver(class: &'static ClassData) -> bool {
    resolvers(class.visible()).contains(&true)
}

/// Whether a miss in `class` sends `resolveClassMethod:`, and whether `resolveInstanceMethod:`.
#[inline]
fn resolvers(class: Class) -> [bool; 2] {
    let owner = || Class::new(class.data().plain());
    [
        class.is_metaclass() && is_asked(owner(), RuntimeMethod::ResolveClassMethod),
        is_asked(class, RuntimeMethod::ResolveInstanceMethod),
    ]
}

fn is_asked(receiver: Class, resolver: RuntimeMethod) -> bool {
    receiver.isa().runtime_methods().is_worth_sending(resolver)
}

#[cold]
fn cycle(repeated: (Class, Sel)) -> SendError {
    let resolving = RESOLVING.with(|stack| stack.with_entries(|entries| entries.to_vec()));
    let turn = resolving.into_iter().skip_while(|&entry| entry != repeated).chain([repeated]);
    SendError::ResolverCycle {
        hops: turn.map(|(class, selector)| Hop { class, selector }).collect(),
    }
}
