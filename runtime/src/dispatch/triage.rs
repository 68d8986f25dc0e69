//! A first look at a send that missed the code cache, before its arguments are erased.
//!
//! A forwarding target and a typed hook can both take the arguments as they are.

use super::forward::cached_forwarding_target;
use super::log;
use super::receiver::{Destination, Start};
use crate::class::cache::route::{Cached, Route};
use crate::class::imp::Function;
use crate::{Id, Object, Sel};

pub(super) enum Triage {
    /// The whole lookup is still to do.
    Unknown,
    /// The class has a method that the code cache lacks, or cannot hold.
    Function(&'static Function),
    /// The class has hooks or a closure for the message.
    Chain(&'static Route),
    /// The class has no method, and no forwarding target.
    Unclaimed,
    /// The class has no method, and has named this forwarding target.
    Redirected(Id<Object>),
}

pub(super) fn triage(to: &Destination<'_>, selector: Sel) -> Triage {
    let (Some(object), Start::OwnClass) = (to.object, to.start) else {
        return Triage::Unknown;
    };
    let class = object.isa();
    let Some(route) = class.routes.get(selector.key()).filter(|_| !log::is_on()) else {
        return Triage::Unknown;
    };
    match route.cached() {
        Some(Cached::Chain) => Triage::Chain(route),
        Some(Cached::Forward) => {
            match cached_forwarding_target(object, selector, class.forwarders()) {
                Some(Some(target)) => Triage::Redirected(target),
                Some(None) => Triage::Unclaimed,
                None => Triage::Unknown,
            }
        }
        Some(Cached::Function(function)) => Triage::Function(function),
        None => Triage::Unknown,
    }
}
