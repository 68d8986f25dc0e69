//! Arguments drop as those of a plain fn do, whatever kind of body takes them.

use objrt::prelude::*;
use objrt_tests::support::{note, notes};

#[derive(Debug)]
struct Loud(&'static str);

impl Drop for Loud {
    fn drop(&mut self) {
        note(self.0);
    }
}

/// Declares `$name` with a named, an ignored and a partly ignored argument, and a local.
macro_rules! with_fn {
    ($(#[$attr:meta])* [$($head:tt)*] $(#[$inner:meta])* $($async:ident)? : $name:ident($($this:tt)*)) => {
        $(#[$attr])*
        $($head)* {
            $(#[$inner])*
            $($async)? fn $name($($this)* _a: Loud, _: Loud, (_c, _): (Loud, Loud), _e: Loud) {
                let _local = Loud("local");
            }
        }
    };
}

macro_rules! drops {
    ($($callee:tt)*) => {{
        let call = $($callee)*(Loud("a"), Loud("b"), (Loud("c"), Loud("d")), Loud("e"));
        (notes(), call)
    }};
}

struct Plain;
with_fn!([impl Plain]: take());
with_fn!([impl Plain] async: take_later());

#[objc_class]
#[derive(Default)]
struct Parent;

with_fn!(#[objc_class] [impl Parent] #[selector("own::::")]: own(&self,));
with_fn!(#[objc_class(extension)] [impl Parent] #[selector("of_class::::")]: of_class());
with_fn!(#[objc_class(extension)] [impl Parent] #[selector("cmd::::")]: cmd(&self, #[cmd] _: Sel,));
with_fn!(#[objc_class(extension)] [impl Parent] #[selector("later::::")] async: later(&self,));
with_fn!(#[objc_class(extension)] [impl Parent] #[selector("inherited::::")]: inherited(&self,));
with_fn!(#[objc_category(Extra)] [impl Parent] #[selector("extra::::")]: extra(&self,));
with_fn!(#[objc_protocol] [trait Taker] #[optional] #[selector("fallback::::")]: fallback(&self,));
with_fn!(#[objc_protocol] [trait Maker] #[optional] #[selector("make::::")]: make());

#[objc_class]
impl Taker for Parent {}

#[objc_class]
impl Maker for Parent {}

#[objc_class(extends = Parent)]
#[derive(Default)]
struct Child;

with_fn!(#[objc_class] [impl Taker for Child]: fallback(&self,));

#[objc_class]
impl Child {
    #[selector("inherited::::")]
    fn inherited(&self, a: Loud, b: Loud, pair: (Loud, Loud), e: Loud) {
        super.inherited(a, b, pair, e);
    }
}

#[test]
fn in_methods_and_in_a_protocols_own_bodies() {
    let expected = drops!(Plain::take);
    assert_eq!(expected.0, ["local", "e", "c", "d", "b", "a"]);
    let (parent, child) = (Id::new(Parent::default()), Id::new(Child::default()));
    // The first send of each takes the slow path.
    for _ in 0..2 {
        assert_eq!(drops!(parent.own), expected);
        assert_eq!(drops!(Parent::of_class), expected);
        assert_eq!(drops!(parent.cmd), expected);
        assert_eq!(drops!(parent.extra), expected);
        assert_eq!(drops!(parent.fallback), expected);
        assert_eq!(drops!(Parent::make), expected);
        assert_eq!(drops!(child.fallback), expected);
        assert_eq!(drops!(child.inherited), expected);
    }
}

#[test]
fn in_a_closure() {
    let imp = imp!(|_: &Parent, _a: Loud, _: Loud, (_c, _): (Loud, Loud), _e: Loud| {
        let _local = Loud("local");
    });
    Parent::class().add_method(sel!(added::::), imp).unwrap();
    let send = |a, b, pair, e| {
        let (a, b, pair, e): (Loud, Loud, (Loud, Loud), Loud) = (a, b, pair, e);
        msg_send![Id::new(Parent::default()), added: a, : b, : pair, : e];
    };
    assert_eq!(drops!(send), drops!(Plain::take));
}

#[tokio::test]
async fn in_an_async_method_whether_or_not_it_is_polled() {
    let parent = Id::new(Parent::default());

    drops!(Plain::take_later).1.await;
    let expected = notes();
    drops!(parent.later).1.await;
    assert_eq!((notes(), expected.len()), (expected, 6));

    drop(drops!(Plain::take_later));
    let expected = notes();
    drop(drops!(parent.later));
    assert_eq!((notes(), expected.len()), (expected, 5));
}
