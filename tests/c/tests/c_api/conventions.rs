//! Every way of passing a value, by every way that a message can travel.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use objrt::prelude::*;

use crate::{c_functions, fresh};

c_functions! {
    fn send_everything(receiver: Option<&Object>, super_class: Option<Class>);
    fn add_c_methods(class: Class);
    fn add_c_resolver(class: Class);
}

/// How many messages `send_everything` sends.
const SENDS: usize = 4 * 9;

#[derive(Debug, PartialEq, Encode)]
#[repr(C)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, PartialEq, Encode)]
#[repr(C)]
struct Tally {
    count: i32,
    weight: f32,
    total: f64,
}

#[derive(Debug, PartialEq, Encode)]
#[repr(C)]
pub struct Row {
    pub cells: [i64; 5],
    pub scale: f64,
}

#[objc_class]
#[derive(Default)]
struct Calculator;

#[objc_class]
#[allow(clippy::too_many_arguments)]
impl Calculator {
    fn integers(
        &self,
        a: i8,
        b: u8,
        c: i16,
        d: u16,
        e: i32,
        f: u32,
        g: i64,
        h: usize,
        i: i8,
        j: i16,
        k: i32,
        l: bool,
    ) -> i64 {
        let all: [i64; 12] = [
            a.into(),
            b.into(),
            c.into(),
            d.into(),
            e.into(),
            f.into(),
            g,
            h as i64,
            i.into(),
            j.into(),
            k.into(),
            l.into(),
        ];
        all.iter().zip(1..).map(|(value, weight)| value * weight).sum()
    }

    fn floats(
        &self,
        a: f64,
        b: f32,
        c: f64,
        d: f32,
        e: f64,
        f: f32,
        g: f64,
        h: f32,
        i: f64,
        j: f32,
        k: f64,
        l: i32,
    ) -> f64 {
        let all = [a, b.into(), c, d.into(), e, f.into(), g, h.into(), i, j.into(), k, l.into()];
        all.iter().zip(1..).map(|(value, weight)| value * f64::from(weight)).sum()
    }

    fn negate(&self, x: i8) -> i8 {
        -x
    }

    fn halve(&self, x: f32) -> f32 {
        x / 2.0
    }

    fn flip(&self, point: Point) -> Point {
        Point { x: point.y, y: point.x }
    }

    fn tally(&self, old: Tally, add: f64) -> Tally {
        Tally { count: old.count + 1, total: old.total + f64::from(old.weight) * add, ..old }
    }

    fn shift(&self, row: Row, by: i64) -> Row {
        Row { cells: row.cells.map(|cell| cell + by), scale: row.scale * 2.0 }
    }

    fn echo(&self, object: Option<&Object>) -> Option<Id<Object>> {
        object.map(Object::retain)
    }
}

fn send_everything_from_rust(to: &Object) {
    let integers = msg_send![to, integers: -1_i8, b: 200_u8, c: -3_i16, d: 40_000_u16, e: -5_i32,
        f: 6_u32, g: -7_i64, h: 8_usize, i: -9_i8, j: -10_i16, k: 11_i32, l: true => i64];
    assert_eq!(integers, 160_368);
    let floats = msg_send![to, floats: 0.5_f64, b: 2_f32, c: 3_f64, d: 4_f32, e: 5_f64, f: 6_f32,
        g: 7_f64, h: 8_f32, i: 9_f64, j: 10_f32, k: 11_f64, l: 12_i32 => f64];
    assert_eq!(floats, 649.5);
    assert_eq!(msg_send![to, negate: 5_i8 => i8], -5);
    assert_eq!(msg_send![to, halve: 5_f32 => f32], 2.5);
    assert_eq!(msg_send![to, flip: Point { x: 1.0, y: 2.0 } => Point], Point { x: 2.0, y: 1.0 });
    let tally =
        msg_send![to, tally: Tally { count: 1, weight: 2.0, total: 3.0 }, add: 4_f64 => Tally];
    assert_eq!(tally, Tally { count: 2, weight: 2.0, total: 11.0 });
    let row = msg_send![to, shift: Row { cells: [1, 2, 3, 4, 5], scale: 1.5 }, by: 10_i64 => Row];
    assert_eq!(row, Row { cells: [11, 12, 13, 14, 15], scale: 3.0 });
    assert!(msg_send![to, echo: Some(to) => Option<Id<Object>>].unwrap().is_same_object(to));
}

fn written_in_c(name: &str) -> Id<Object> {
    let object = fresh(name, Object::class());
    add_c_methods(object.class());
    object
}

fn count_messages(object: &Id<Object>) -> (Arc<AtomicUsize>, impl Sized + use<>) {
    let count = Arc::new(AtomicUsize::new(0));
    let seen = count.clone();
    let hook = Hook::matching(Pointcut::tree(object.class()).named("*:"), move |invocation| {
        let is_internal = invocation.selector().name().contains("Selector");
        seen.fetch_add(usize::from(!is_internal), Relaxed);
        invocation.proceed()
    });
    (count, hook.install().unwrap())
}

#[test]
fn c_reaches_compiled_methods() {
    send_everything(Some(&fresh("Compiled", Calculator::class())), None);
}

#[test]
fn nil_gives_zero() {
    send_everything(None, None);
    send_everything(None, Some(Calculator::class()));
}

#[test]
fn super_passes_over_an_override_with_or_without_hooks() {
    let parent = fresh("Parent", Calculator::class());
    let child = fresh("Child", parent.class());
    for selector in [sel!(negate:), sel!(flip:), sel!(shift:by:)] {
        let never = Imp::from_invocation(|_| panic!("the override ran"));
        child.class().add_method(selector, never).unwrap();
    }
    send_everything(Some(&child), Some(parent.class()));

    let (count, _hook) = count_messages(&parent);
    // What this leaves in the parent's cache must not serve a send to `super`.
    send_everything(Some(&parent), None);
    send_everything(Some(&child), Some(parent.class()));
    assert_eq!(count.load(Relaxed), SENDS, "a pointcut sees no send to `super`");
}

#[test]
fn c_reaches_methods_that_a_resolver_adds() {
    let object = fresh("Resolving", Calculator::class());
    let (plain, asked) = (fresh("ResolvingInRust", Object::class()), Arc::new(AtomicUsize::new(0)));
    let seen = asked.clone();
    let resolver = imp!(|class: Class, selector: Sel| -> bool {
        seen.fetch_add(1, Relaxed);
        let halve = imp!(|_: &Object, x: f32| -> f32 { x / 2.0 });
        selector == sel!(halve:) && class.add_method(selector, halve).is_ok()
    });
    plain.class().metaclass().add_method(sel!(resolveInstanceMethod:), resolver).unwrap();
    let target = imp!(|_: &Object, _selector: Sel| -> Option<Id<Object>> { Some(object.clone()) });
    plain.class().add_method(sel!(forwardingTargetForSelector:), target).unwrap();

    send_everything(Some(&plain), None);
    assert!(plain.responds_to(sel!(halve:)));
    assert_eq!(asked.load(Relaxed), 8, "once for each selector");
}

#[test]
fn both_sides_reach_methods_that_a_resolver_in_c_adds() {
    let [for_c, for_rust] =
        ["ResolvedForC", "ResolvedForRust"].map(|name| fresh(name, Object::class()));
    add_c_resolver(for_c.class());
    add_c_resolver(for_rust.class());
    send_everything(Some(&for_c), None);
    send_everything_from_rust(&for_rust);
}

#[test]
fn both_sides_reach_methods_written_in_c() {
    let object = written_in_c("WrittenInC");
    send_everything(Some(&object), None);
    send_everything_from_rust(&object);
    send_everything(Some(&fresh("UnderC", object.class())), Some(object.class()));
}

#[test]
fn c_overrides_compiled_methods() {
    let object = fresh("Overridden", Calculator::class());
    add_c_methods(object.class());
    send_everything(Some(&object), None);
    send_everything_from_rust(&object);
}

#[test]
fn hooks_see_sends_from_c_until_they_are_removed() {
    for object in [fresh("HookedRust", Calculator::class()), written_in_c("HookedC")] {
        send_everything(Some(&object), None);
        let (count, hook) = count_messages(&object);
        send_everything(Some(&object), None);
        drop(hook);
        send_everything(Some(&object), None);
        assert_eq!(count.load(Relaxed), SENDS);
    }
}

#[objc_class]
struct Agent {
    client: Id<Object>,
    asked: AtomicUsize,
}

#[objc_class]
impl Agent {
    #[forwarding_target_for_selector]
    fn target(&self, _: Sel) -> Option<Id<Object>> {
        self.asked.fetch_add(1, Relaxed);
        Some(self.client.clone())
    }
}

fn agent(client: Id<Object>) -> Id<Agent> {
    Id::new(Agent { base: Object::new(), client, asked: AtomicUsize::new(0) })
}

#[test]
fn forwarding_targets_are_asked_once_a_send_and_let_go() {
    for client in [fresh("RustClient", Calculator::class()), written_in_c("CClient")] {
        let inner = agent(client.clone());
        let outer = agent(inner.clone().upcast());
        send_everything(Some(&outer), None);
        assert_eq!([outer.asked.load(Relaxed), inner.asked.load(Relaxed)], [SENDS; 2]);
        assert_eq!([Id::strong_count(&client), Id::strong_count(&inner)], [2; 2]);
    }
}

#[test]
fn a_hook_sees_a_send_that_is_then_forwarded() {
    let object = fresh("HookedAgent", Object::class());
    let client: Id<Object> = Id::new(Calculator::default()).upcast();
    let target = imp!(|_: &Object, _selector: Sel| -> Option<Id<Object>> { Some(client.clone()) });
    object.class().add_method(sel!(forwardingTargetForSelector:), target).unwrap();
    let (count, _hook) = count_messages(&object);
    send_everything(Some(&object), None);
    assert_eq!(count.load(Relaxed), SENDS);
}

#[objc_class]
struct Proxy {
    client: Id<Object>,
    only_encodings: bool,
    forwarded: AtomicUsize,
}

#[objc_class]
impl Proxy {
    #[method_signature_for_selector]
    fn signature(&self, selector: Sel) -> Option<Signature> {
        let signature = self.client.method_signature_for_selector(selector)?;
        Some(if self.only_encodings { signature.encoding().into() } else { signature })
    }

    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        self.forwarded.fetch_add(1, Relaxed);
        if invocation.selector() == sel!(flip:) {
            assert_eq!(invocation.arg::<Point>(0)?.y, 2.0);
        }
        invocation.invoke_with_target(&self.client)
    }
}

#[test]
fn an_invocation_is_built_from_the_method_signature() {
    let (rust, c) = (fresh("Proxied", Calculator::class()), written_in_c("ProxiedC"));
    for (client, only_encodings) in [(rust.clone(), false), (rust, true), (c, true)] {
        let forwarded = AtomicUsize::new(0);
        let proxy = Id::new(Proxy { base: Object::new(), client, only_encodings, forwarded });
        send_everything(Some(&agent(proxy.clone().upcast())), None);
        send_everything(Some(&proxy), None);
        assert_eq!(proxy.forwarded.load(Relaxed), 2 * SENDS);
    }
}
