//! Finding, among the hooks that an object or a scope keeps, those for one message.

use std::cmp::Reverse;
use std::sync::Arc;

use super::interceptor::Interceptor;
use super::pattern::JoinPoint;
use crate::sync::{Listeners, Snapshot, TableKey};
use crate::{Scope, Sel};

/// A hook's scope, by address, and its selector. A pointcut's hook has no selector.
type Group = (Option<usize>, Option<TableKey>);

#[inline]
fn group(hook: &Interceptor) -> Group {
    (hook.scope.as_ref().map(Scope::address), hook.about.selector.map(Sel::key))
}

/// The hooks by group, and within a group outermost first.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn sorted(hooks: &Listeners<Interceptor>) -> Snapshot<'_, Interceptor> {
    hooks.snapshot_by(|hook| (group(hook), Reverse(hook.about.priority)))
}

fn in_group(sorted: &[Arc<Interceptor>], wanted: Group) -> &[Arc<Interceptor>] {
    let rest = &sorted[sorted.partition_point(|hook| group(hook) < wanted)..];
    &rest[..rest.iter().take_while(|hook| group(hook) == wanted).count()]
}

/// The hooks for `selector`, unless a pointcut or a scope may add to them.
#[inline]
pub(super) fn only_for(sorted: &[Arc<Interceptor>], selector: Sel) -> Option<&[Arc<Interceptor>]> {
    let (Some(first), Some(last)) = (sorted.first(), sorted.last()) else { return Some(&[]) };
    let (first, last) =
        (first.about.selector?, last.about.selector.filter(|_| last.scope.is_none())?);
    match first == selector && last == selector {
        true => Some(sorted),
        false => Some(in_group(sorted, (None, Some(selector.key())))),
    }
}

/// The hooks within `scope` whose selector or pointcut takes in the message.
pub(super) fn matching<'a>(
    sorted: &'a [Arc<Interceptor>],
    scope: Option<&Scope>,
    point: &'a JoinPoint,
) -> impl Iterator<Item = &'a Arc<Interceptor>> + use<'a> {
    let scope = scope.map(Scope::address);
    let by_pointcut = in_group(sorted, (scope, None)).iter().filter(|hook| hook.intercepts(point));
    in_group(sorted, (scope, Some(point.selector.key()))).iter().chain(by_pointcut)
}
