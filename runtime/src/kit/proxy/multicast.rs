//! A proxy that passes each message to several targets.

use std::ops::ControlFlow;
use std::ptr;
use std::sync::Mutex;

use foldhash::HashMap;

use super::{Proxy, answer_without_target, built_in};
use crate::sync::lock;
use crate::types::sort;
use crate::{ClassType, Id, Invocation, Object, SendError, StandIn, Weak, objc_class, sel};

/// Sends each message to all of its targets, oldest first, and keeps none of them alive: many
/// delegates in the place of one.
///
/// A target that does not recognize the message is passed over, and the send fails only if all
/// are. The last result is the sender's, and an `async fn`'s futures are awaited in turn. All but the last target get clones of the by-value
/// arguments. It responds to a selector, or conforms to a protocol, if any target does. With no
/// target, it behaves as a [`WeakProxy`](crate::WeakProxy) does.
///
/// ```
/// use objrt::prelude::*;
///
/// let (first, second) = (Id::new(Object::new()), Id::new(Object::new()));
/// let all = Id::new(MulticastProxy::new());
/// all.add_target(&first);
/// all.add_target(&second);
/// assert_eq!(all.description(), second.description());
/// ```
#[objc_class(extends = Proxy, crate = built_in)]
#[derive(Debug, Default)]
pub struct MulticastProxy {
    targets: Mutex<Targets>,
    stand_in: StandIn,
}

#[derive(Debug, Default)]
struct Targets {
    /// Each target, with the value that `added` had when it came. The weak reference keeps any
    /// other object from having its address.
    by_address: HashMap<usize, (u64, Weak<Object>)>,
    added: u64,
    /// How many targets were alive when the dead ones were last forgotten.
    survivors: usize,
}

impl MulticastProxy {
    /// A proxy with no targets.
    pub fn new() -> Self {
        Self::default()
    }

    /// While there is no target, also answers with [a type's `Default`](StandIn::Default).
    #[must_use]
    pub fn with_defaults(mut self) -> Self {
        self.stand_in = StandIn::Default;
        self
    }

    /// Adds `target`, unless it is one already. A message that is under way does not reach it.
    ///
    /// # Panics
    ///
    /// If `target` [is not placed](Object::is_placed).
    #[track_caller]
    pub fn add_target(&self, target: &Object) {
        let (address, target) = (ptr::from_ref(target).addr(), Id::downgrade(&target.retain()));
        let mut targets = lock(&self.targets);
        let order = targets.added;
        targets.added += 1;
        targets.by_address.entry(address).or_insert((order, target));
        // Forgetting the dead targets each time the list has doubled bounds both memory and time.
        if targets.by_address.len() > 2 * targets.survivors {
            drop(targets);
            self.targets();
        }
    }

    /// Removes `target`, if it is one. A message that is under way still reaches it.
    pub fn remove_target(&self, target: &Object) {
        lock(&self.targets).by_address.remove(&ptr::from_ref(target).addr());
    }

    /// The targets that are still alive.
    pub fn targets(&self) -> Vec<Id<Object>> {
        let mut alive = Vec::new();
        let mut targets = lock(&self.targets);
        targets.by_address.retain(|_, (order, target)| {
            target.upgrade().map(|target| alive.push((*order, target))).is_some()
        });
        targets.survivors = alive.len();
        // Each message walks the whole table, so that must not stay at its greatest size.
        targets.by_address.shrink_to(4 * alive.len());
        drop(targets);
        sort::by_key(&mut alive, |&(order, _)| order);
        alive.into_iter().map(|(_, target)| target).collect()
    }
}

#[objc_class]
impl MulticastProxy {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        let targets = self.targets();
        if targets.is_empty() {
            return answer_without_target(invocation, self.stand_in);
        }
        let mut is_recognized = false;
        invocation.invoke_each(targets.iter().enumerate(), |invocation, (index, target)| {
            let is_last = index + 1 == targets.len();
            let outcome = match is_last {
                true => invocation.invoke_with_target(target),
                false => invocation.invoke_with_target_cloned(target),
            };
            match outcome {
                Ok(()) if is_affirmed(invocation) => return Ok(ControlFlow::Break(())),
                Ok(()) => is_recognized = true,
                Err(SendError::Unrecognized { .. }) if is_recognized || !is_last => {}
                Err(error) => return Err(error),
            }
            Ok(ControlFlow::Continue(()))
        })
    }
}

/// Whether this is a question that one target's yes settles, and a target has said yes.
fn is_affirmed(invocation: &Invocation) -> bool {
    [sel!(respondsToSelector:), sel!(conformsToProtocol:)].contains(&invocation.selector())
        && invocation.result::<bool>().is_ok_and(|&answer| answer)
}
