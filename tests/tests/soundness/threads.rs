//! Side doors by which what is not `Send` might reach another thread.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};
use std::thread::{self, ThreadId};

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
fn a_sendable_object_never_makes_a_value_of_what_is_not_send() {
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
    assert_eq!(crosses!(Value), [true, true]);
    assert_eq!(crosses!(Invocation), [false, false]);
    assert_eq!(crosses!(objrt::Next<(), ()>), [false, false]);
    assert_eq!(crosses!(Weak<Hermit>), [false, false]);
    assert_eq!(crosses!(Prop<std::cell::Cell<u8>>), [false, false]);
}

#[objc_class]
#[derive(Default)]
struct Porch {
    #[property]
    bell: Prop<u8>,
}

/// Unsendable, with a property that other threads can set.
#[objc_class(extends = Porch, unsendable)]
#[derive(Default)]
struct House;

/// Counts its drops, and panics if another thread uses or drops it.
#[derive(Clone)]
struct Witness(ThreadId, Arc<AtomicUsize>, PhantomData<Rc<()>>);

impl Witness {
    fn new(drops: &Arc<AtomicUsize>) -> Self {
        Self(thread::current().id(), drops.clone(), PhantomData)
    }

    fn check(&self) {
        assert_eq!(self.0, thread::current().id());
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        self.check();
        self.1.fetch_add(1, Ordering::Relaxed);
    }
}

static WITNESS: AssociatedKey<Witness> = AssociatedKey::new();

fn house() -> (Id<Porch>, Arc<AtomicUsize>) {
    (Id::new(House::default()).upcast(), Arc::default())
}

/// A typed hook, an untyped one and an observer, on the setter of `bell`.
const WATCHERS: [fn(&Porch, Witness) -> Token; 3] = [
    |house, witness| {
        let hook = Hook::new_local(property!(Porch::bell).setter(), move |_, args, next| {
            witness.check();
            next.call(args)
        });
        hook.on(house).install().unwrap()
    },
    |house, witness| {
        let hook = Hook::selector_local(Porch::class(), sel!(set_bell:), move |invocation| {
            witness.check();
            invocation.proceed()
        });
        hook.on(house).once().install().unwrap()
    },
    |house, witness| property!(Porch::bell).observe_local(house, move |_, _, _| witness.check()),
];

#[test]
fn another_threads_send_neither_runs_nor_skips_what_is_local() {
    for watch in WATCHERS {
        let (house, drops) = house();
        let token = watch(&house, Witness::new(&drops));
        elsewhere(|| {
            assert_refused!(try_msg_send![house, set_bell: 1_u8], WrongThread);
            assert_refused!(house.set_value_for_key("bell", 1.into()), WrongThread);
        });
        assert_eq!(house.bell(), 0);
        drop(token);
        assert_eq!(drops.load(Ordering::Relaxed), 1);
        elsewhere(|| house.set_bell(1));
    }
}

#[test]
fn what_another_thread_removes_drops_at_home_with_its_object() {
    let (house, drops) = house();
    let tokens = WATCHERS.map(|watch| watch(&house, Witness::new(&drops)));
    house.set_associated_local(&WITNESS, Witness::new(&drops));
    elsewhere(|| {
        assert!(std::panic::catch_unwind(|| house.associated(&WITNESS)).is_err());
        drop(tokens);
        house.clear_associated();
    });
    assert_eq!(drops.load(Ordering::Relaxed), 0);
    drop(house);
    assert_eq!(drops.load(Ordering::Relaxed), 4);
}

#[test]
fn a_hook_whose_last_reader_is_another_thread_drops_at_home() {
    let ((house, drops), barrier) = (house(), Arc::new(Barrier::new(2)));
    let own = barrier.clone();
    let pause = Hook::before(property!(Porch::bell).setter(), move |_, _| {
        own.wait();
        own.wait();
    });
    let _pause = pause.on(&house).install().unwrap();
    let token = WATCHERS[0](&house, Witness::new(&drops));
    thread::scope(|scope| {
        scope.spawn(|| house.set_bell(1));
        barrier.wait();
        drop(token);
        barrier.wait();
    });
    assert_eq!(drops.load(Ordering::Relaxed), 0);
    drop(Value::new_local(Rc::new(())));
    assert_eq!(drops.load(Ordering::Relaxed), 1);
}

#[test]
fn racing_senders_lose_no_local_closure() {
    let (house, drops) = house();
    thread::scope(|scope| {
        let sender = scope.spawn(|| {
            for _ in 0..2000 {
                _ = try_msg_send![house, set_bell: 1_u8];
            }
        });
        for watch in WATCHERS.iter().cycle().take(300) {
            let _token = watch(&house, Witness::new(&drops));
            house.set_bell(2);
        }
        sender.join().unwrap();
    });
    drop(house);
    assert_eq!(drops.load(Ordering::Relaxed), 300);
}

#[test]
fn a_local_value_shows_other_threads_only_nil_or_an_object() {
    let (hermit, drops) = (Id::new(Hermit::default()), Arc::default());
    let (shared, weak) = (hermit.value_for_key("shared").unwrap(), Id::downgrade(&hermit));
    let (object, witness) = (Value::from(hermit), Value::new_local(Witness::new(&drops)));
    let none = Value::new_local(None::<Id<Hermit>>);
    elsewhere(move || {
        assert!(shared.downcast_ref::<Rc<u8>>().is_none() && shared.try_clone().is_none());
        assert_eq!(shared.to_string(), "<ValueOfAnotherThread>");
        let error = witness.downcast::<Witness>().err().unwrap();
        assert!(error.to_string().contains("found `ValueOfAnotherThread`"));
        assert!(none.is_nil() && object.downcast_ref::<Hermit>().is_none());
        assert_refused!(object.perform(sel!(count), []), WrongThread);
        let other = Id::new(Hermit::default());
        assert_refused!(other.set_value_for_key("shared", shared), ArgumentType);
    });
    assert!(weak.upgrade().is_some());
    drop(Id::new(Hermit::default()));
    assert!(weak.upgrade().is_none());
    assert_eq!(drops.load(Ordering::Relaxed), 1);
}

#[test]
fn an_exiting_thread_drops_what_is_its_own() {
    /// Uses local forms while the thread's other locals are being destroyed.
    struct Late(Id<Porch>, Arc<AtomicUsize>);

    impl Drop for Late {
        fn drop(&mut self) {
            self.0.set_bell(1);
            let _tokens = WATCHERS.map(|watch| watch(&self.0, Witness::new(&self.1)));
            self.0.set_bell(2);
        }
    }

    thread_local!(static LATE: RefCell<Option<Late>> = const { RefCell::new(None) });
    for is_first in [true, false] {
        let drops = Arc::new(AtomicUsize::new(0));
        elsewhere(|| {
            // Thread-locals are destroyed in an order that depends on when each was first used.
            is_first.then(|| LATE.take());
            let house = house().0;
            WATCHERS[0](&house, Witness::new(&drops)).keep();
            let token = WATCHERS[2](&house, Witness::new(&drops));
            elsewhere(|| drop(token));
            LATE.set(Some(Late(house, drops.clone())));
        });
        assert_eq!(drops.load(Ordering::Relaxed), 5);
    }
}

#[test]
fn a_value_whose_thread_has_exited_is_never_dropped() {
    /// Has no size, so that leaking it leaves nothing for a sanitizer to find.
    struct Bomb(PhantomData<Rc<()>>);

    impl Drop for Bomb {
        fn drop(&mut self) {
            unreachable!("the value's thread has exited");
        }
    }

    let hook = thread::spawn(|| {
        let bomb = Bomb(PhantomData);
        Hook::matching_local(Pointcut::all(), move |_| unreachable!("{:p}", &bomb))
    });
    let (hook, house) = (hook.join().unwrap(), house().0);
    assert!(matches!(hook.on(&house).install(), Err(ClassError::NotConfined { .. })));
}
