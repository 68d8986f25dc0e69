//! Whatever can be written through is invariant, or a fn for one lifetime would replace one for all.

use objrt::modes::{Instance, Own};
use objrt::prelude::*;
use objrt::{MethodRef, Next};

type ForAny = for<'a> fn(&'a str);
type ForStatic = fn(&'static str);

fn key(key: &'static AssociatedKey<ForAny>) -> &'static AssociatedKey<ForStatic> {
    key //~
}

fn prop(prop: &Prop<ForAny>) -> &Prop<ForStatic> {
    prop //~
}

type Setter<T> = MethodRef<Object, Instance, (Own<T>,), ()>;

fn method(method: Setter<ForAny>) -> Setter<ForStatic> {
    method //~
}

fn next(next: Next<'_, (), ForAny>) -> Next<'_, (), ForStatic> {
    next //~
}

fn main() {}
