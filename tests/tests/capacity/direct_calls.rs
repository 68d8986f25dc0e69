//! Hooking one method leaves the others on the direct call.

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Point {
    #[property]
    x: Prop<f64>,
    #[property]
    y: Prop<f64>,
    #[property]
    z: Prop<f64>,
}

#[objc_class(extension)]
impl Point {
    fn is_extended(&self) {}
}

#[objc_class(extends = Point)]
#[derive(Default)]
struct Middle;

#[objc_class(extends = Middle)]
#[derive(Default)]
struct Wide;

/// Gives `$class` these methods, and `$call` a call of each.
macro_rules! methods {
    ($class:ident, $call:ident: $($name:ident)*) => {
        #[objc_class]
        impl $class {
            $(fn $name(&self) {})*
        }

        fn $call(object: &$class) {
            $(object.$name();)*
        }
    };
}

methods!(Point, call_point: a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9);
methods!(Wide, call_wide: c0 c1 c2 c3 c4 c5 c6 c7 c8 c9 d0 d1 d2 d3 d4 d5 d6 d7 d8 d9);

/// The first call that is not direct allocates, to fill a cache.
fn is_direct(first_call: impl FnOnce()) -> bool {
    allocation_counter::measure(first_call).count_total == 0
}

#[test]
fn a_hook_costs_no_other_method_of_the_class_or_its_ancestors_its_direct_call() {
    let object = Id::new(Wide::default());
    // This initializes the class.
    object.x();
    let hook =
        |pointcut| Hook::matching(pointcut, |invocation| invocation.proceed()).install().unwrap();
    let hooks =
        hook(Pointcut::tree(Wide::class()).named("x").named("a*").named("b*").named("is_extended"));
    // The first send after a pointcut is installed works out what it matches.
    assert!(!is_direct(|| _ = object.x()));
    assert!(is_direct(|| _ = (object.y(), object.z(), object.hash())));
    assert!(is_direct(|| call_wide(&object)));
    drop(hooks);

    let _hooks = hook(Pointcut::tree(Wide::class()).named("y").named("z").named("c*").named("d*"));
    assert!(!is_direct(|| call_wide(&object)));
    assert!(is_direct(|| call_point(&object)));
    assert!(is_direct(|| object.is_extended()));
}

#[test]
fn a_hook_on_one_object_costs_its_other_methods_nothing() {
    let object = Id::new(Middle::default());
    object.x();
    let _hook = Hook::before(method!(Point::x), |_, ()| {}).on(&object).install().unwrap();
    assert!(!is_direct(|| _ = object.x()));
    assert!(is_direct(|| _ = (object.y(), object.z())));
    assert!(is_direct(|| call_point(&object)));
}
