//! Side doors by which what is not `Send` might reach another thread.

use std::marker::PhantomData;
use std::rc::Rc;
use std::thread;

use objrt::StoredInvocation;
use objrt::prelude::*;

use super::{assert_refused, forwarder};

#[objc_protocol]
trait Counted: Send + Sync {
    fn count(&self) -> usize;
}

/// Unsendable, though its `Id` is `Send`, because it has no field that is not.
#[objc_class(unsendable)]
#[derive(Default)]
struct Homebody;

#[objc_class(extends = Homebody, unsendable)]
#[derive(Default)]
struct Hermit {
    #[property]
    shared: Prop<Rc<u8>>,
}

#[objc_class]
impl Hermit {
    fn count(&self) -> usize {
        Rc::strong_count(&self.shared())
    }
}

fn elsewhere(body: impl FnOnce() + Send) {
    thread::scope(|scope| scope.spawn(body).join().unwrap());
}

#[test]
fn a_sendable_pointer_to_an_unsendable_object_leads_nowhere() {
    let hermit = Id::new(Hermit::default());
    let homebody = hermit.clone().upcast::<Homebody>();
    let (weak, value) = (Id::downgrade(&homebody), Value::from(homebody.clone()));
    let counted = hermit.clone().assume_protocol::<dyn Counted>();
    let imp = Hermit::class().instance_method(sel!(count)).unwrap().imp();
    assert_eq!(counted.count(), 2);
    elsewhere(|| {
        assert!(weak.upgrade().unwrap().downcast::<Hermit>().is_err());
        assert!(value.downcast_ref::<Hermit>().is_none());
        assert!(value.downcast_ref::<Id<Hermit>>().is_none());
        assert!(value.downcast::<Option<Id<Hermit>>>().is_err());
        assert_refused!(try_msg_send![counted, count => usize], WrongThread);
        assert_refused!(try_msg_send![imp.on(&homebody), count => usize], WrongThread);
        assert_refused!(homebody.perform(sel!(count), vec![]), WrongThread);
    });
}

#[test]
fn a_forwarder_on_another_thread_cannot_narrow_an_argument_or_result() {
    let hermit = Id::new(Hermit::default()).upcast::<Object>();
    let proxy = forwarder(|invocation| {
        assert_refused!(invocation.arg::<Hermit>(0), ArgumentType);
        assert_refused!(invocation.arg::<Id<Hermit>>(0), ArgumentType);
        let object = invocation.take_arg::<Id<Object>>(0)?;
        invocation.set_result(object)
    });
    elsewhere(|| {
        assert_refused!(try_msg_send![proxy, echo: hermit.clone() => Id<Hermit>], ResultType);
    });
}

#[test]
fn a_stored_message_does_not_carry_an_unsendable_argument_across() {
    let hermit = Id::new(Hermit::default());
    let store = forwarder(|invocation| invocation.set_result(invocation.to_stored()?));
    assert_refused!(try_msg_send![store, visit: hermit.clone() => StoredInvocation], MissingTrait);
    assert_refused!(try_msg_send![store, visit: &Rc::new(1) => StoredInvocation], MissingTrait);

    let stored = msg_send![store, visit: &hermit => StoredInvocation];
    elsewhere(|| assert_refused!(stored.replay(), MissingTrait));
}

#[test]
fn what_is_not_send_never_becomes_a_value() {
    let hermit = Id::new(Hermit::default());
    assert_refused!(hermit.value_for_key("shared"), MissingTrait);

    let proxy = forwarder(|invocation| invocation.set_result(Rc::new(1_u8)));
    assert_refused!(proxy.perform(sel!(anything), vec![]), MissingTrait);

    let reader = forwarder(|invocation| {
        assert_refused!(invocation.arg_value(0), MissingTrait);
        invocation.set_result(Rc::new(1_u8))?;
        assert_refused!(invocation.result_value(), MissingTrait);
        assert_refused!(invocation.take_result_value(), MissingTrait);
        Ok(())
    });
    assert_eq!(*msg_send![reader, read: Rc::new(2_u8) => Rc<u8>], 1);
}

#[test]
fn what_borrows_from_a_sender_or_leads_to_a_cell_is_neither_send_nor_sync() {
    /// `TRUE` is an inherent constant only where `T` meets the bound.
    struct Is<Bound: ?Sized, T: ?Sized>(PhantomData<Bound>, PhantomData<T>);

    trait Otherwise {
        const TRUE: bool = false;
    }

    impl<Bound: ?Sized, T: ?Sized> Otherwise for Is<Bound, T> {}

    impl<T: ?Sized + Send> Is<dyn Send, T> {
        const TRUE: bool = true;
    }

    impl<T: ?Sized + Sync> Is<dyn Sync, T> {
        const TRUE: bool = true;
    }

    macro_rules! crosses {
        ($ty:ty) => {
            [Is::<dyn Send, $ty>::TRUE, Is::<dyn Sync, $ty>::TRUE]
        };
    }

    assert_eq!(crosses!(Id<Object>), [true, true]);
    assert_eq!(crosses!(Invocation), [false, false]);
    assert_eq!(crosses!(objrt::Next<(), ()>), [false, false]);
    assert_eq!(crosses!(Weak<Hermit>), [false, false]);
    assert_eq!(crosses!(Prop<std::cell::Cell<u8>>), [false, false]);
}
