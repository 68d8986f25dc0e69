//! The `dealloc` message, which a dying object gets if its class was given a method or a hook for
//! it at run time.
//!
//! Such a method calls `super` itself, whereas a `#[dealloc]` fn is no method. To keep both kinds
//! in subclass-first order, a send of `dealloc` first runs the `#[dealloc]` fns of the classes
//! between the receiver's and the one whose method answers.

use std::sync::Arc;

use super::hooks::interceptor::Interceptor;
use super::state::State;
use crate::raw::{ClassData, run_due_deallocs};
use crate::{Invocation, Object, Sel, sel};

#[inline]
pub(crate) fn selector() -> Sel {
    sel!(dealloc)
}

#[cold]
pub(crate) fn send(object: &Object) {
    crate::msg_send![object, dealloc];
}

/// An innermost hook that runs the `#[dealloc]` fns of the classes below `implementer`.
pub(crate) fn hooks_below(implementer: &'static ClassData) -> Arc<Interceptor> {
    let body = move |invocation: &mut Invocation| {
        run_due_deallocs(invocation.target(), implementer.lineage().len());
        invocation.proceed()
    };
    Interceptor::innermost(Box::new(body))
}

impl State {
    /// Works out whether instances of `class` get the message, once that is known of its superclass.
    pub(super) fn update_dealloc(&self, class: &'static ClassData) {
        let (own, selector) = (&self[class], selector());
        let method = own.methods.get(selector).filter(|method| method.imp.is_some());
        let is_wanted = class.superclass().is_some_and(ClassData::sends_dealloc)
            || method.is_some_and(|method| !method.is_as_declared())
            || own.hooks.contains_key(&selector)
            || self.has_pattern_for(class, selector);
        class.set_sends_dealloc(is_wanted && !self.has_ordinary_dealloc(class));
    }

    /// Whether the nearest method is a fn that a class below the root happens to call `dealloc`.
    /// Its author has not asked for it to run at the last release.
    fn has_ordinary_dealloc(&self, class: &'static ClassData) -> bool {
        self.find(class, selector()).is_some_and(|found| {
            found.class.superclass().is_some() && found.entry.winner().is_some()
        })
    }
}
