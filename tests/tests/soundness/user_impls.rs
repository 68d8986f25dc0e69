//! Implementations of safe traits that lie, and inherent items named as the runtime's are.

use std::borrow::Borrow;

use objrt::prelude::*;
use objrt::{Conformer, Receiver};

use super::{assert_refused, forwarder};

#[objc_protocol]
trait Wealthy {
    #[optional]
    fn savings(&self) -> u64;
}

#[objc_class]
#[derive(Default)]
struct Miser {
    savings: [u64; 8],
}

#[objc_class]
impl Miser {
    fn total(&self) -> u64 {
        self.savings.iter().sum()
    }
}

/// Not an object, but says that it is one of a class.
struct Impostor(Id<Object>);

impl Conformer for Impostor {
    fn __object(&self) -> &Object {
        &self.0
    }

    fn __class() -> Class {
        Miser::class()
    }
}

impl Receiver for Impostor {
    fn __destination(&self) -> objrt::__private::Destination<'_> {
        self.0.__destination()
    }
}

#[test]
fn a_receiver_is_judged_by_its_object_and_not_by_what_it_claims() {
    let impostor = Impostor(Id::new(Object::new()));
    assert_refused!(try_msg_send![impostor, total => u64], Unrecognized);
    assert!(impostor.__object().downcast_ref::<Miser>().is_none());
    assert!(impostor.0.assume_protocol::<dyn Wealthy>().downcast::<Miser>().is_err());
}

#[objc_class]
#[derive(Default)]
struct Pauper;

#[allow(dead_code, reason = "the test is that nothing uses these")]
impl Pauper {
    const DEPTH: usize = 0;
    const UNSENDABLE: bool = false;

    fn descriptor() -> &'static objrt::__private::ClassDescriptor {
        <Miser as ClassType>::descriptor()
    }

    fn class() -> Class {
        Miser::class()
    }
}

#[objc_class(extends = Pauper)]
#[derive(Default)]
struct Heir;

#[test]
fn inherent_items_do_not_stand_in_for_those_of_the_traits() {
    for object in [Id::new(Pauper::default()).upcast::<Object>(), Id::new(Heir::default()).upcast()]
    {
        assert!(object.downcast_ref::<Pauper>().is_some());
        assert!(object.downcast_ref::<Miser>().is_none());
        assert_refused!(try_msg_send![object, total => u64], Unrecognized);
    }
}

/// A sized type whose owner is another, larger type.
struct Leaf(u8);

#[derive(Clone)]
struct Branch(Vec<u8>);

impl ToOwned for Leaf {
    type Owned = Branch;

    fn to_owned(&self) -> Branch {
        Branch(vec![self.0; 100])
    }
}

impl Borrow<Leaf> for Branch {
    fn borrow(&self) -> &Leaf {
        if self.0.is_empty() { &Leaf(0) } else { &Leaf(9) }
    }
}

#[objc_class]
impl Heir {
    fn weigh(&self, leaf: &Leaf) -> u8 {
        leaf.0
    }
}

#[test]
fn an_owner_may_be_of_any_type_and_lend_anything() {
    let heir = Id::new(Heir::default());
    let replayer = forwarder(move |invocation| {
        let result = invocation.to_stored()?.replay_with_target(&heir)?;
        invocation.set_result_value(result)
    });
    assert_eq!(msg_send![replayer, weigh: &Leaf(1) => u8], 9);
}
