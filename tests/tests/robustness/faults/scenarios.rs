//! Each of these passes values through one feature. Most send twice, cold and then warm.

use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, LazyLock};

use objrt::prelude::*;

use super::trap::{Live, spring};
use super::{Fault, STAGE, Subject, clear_stage, instance, keep, survives_every_fault};

fn live() -> Live {
    Live::default()
}

fn work(to: &Object) {
    for _ in 0..2 {
        msg_send![to, work: live(), second: live() => Live];
    }
}

fn absent(to: &Subject) {
    for _ in 0..2 {
        to.absent(live(), live());
    }
}

/// A method for `work` or `absent` that has captured a value, and does `also`.
fn closure(also: fn()) -> Imp {
    let captured = live();
    imp!(|_: &Subject, first: Live, second: Live| -> Live {
        captured.touch();
        also();
        drop((first, second));
        live()
    })
}

fn give(selector: Sel, imp: Imp) {
    STAGE.replace_method(selector, imp).unwrap();
}

fn forward_with(forward: fn(&mut Invocation) -> Result<(), SendError>) {
    let captured = live();
    let forwarder = imp!(|_: &Object, invocation: &mut Invocation| -> Result<(), SendError> {
        captured.touch();
        forward(invocation)
    });
    give(sel!(forwardInvocation:), forwarder);
}

fn typed_hook(also: fn()) -> Hook {
    let captured = live();
    let hook = Hook::new(method!(Subject::work), move |_, args, next| {
        captured.touch();
        let result = next.call(args);
        also();
        result
    });
    hook.in_class(*STAGE)
}

fn untyped_hook(also: fn()) -> impl Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync {
    let captured = live();
    move |invocation| {
        captured.touch();
        invocation.proceed()?;
        also();
        Ok(())
    }
}

#[test]
fn a_compiled_method() {
    survives_every_fault(|object| {
        object.work(live(), live());
        work(object);
        msg_send![object, work: live(), second: live()];
    });
}

#[test]
fn a_closure_that_is_replaced_or_refused() {
    survives_every_fault(|object| {
        give(sel!(work:second:), closure(spring));
        work(object);
        give(sel!(work:second:), closure(spring));
        assert!(STAGE.add_method(sel!(hash), closure(spring)).is_err());
        let builder = ClassBuilder::new("Subject", *STAGE).method(sel!(a:b:), closure(spring));
        assert!(builder.method(sel!(a:b:), closure(spring)).register().is_err());
    });
}

/// Has what `set_up` gives the stage remove itself, in a cold send and then in a warm one.
fn remove_while_running(object: &Object, set_up: fn(fn())) {
    thread_local! {
        static SENDS: Cell<u32> = const { Cell::new(0) };
    }
    for earlier_sends in [0, 1] {
        SENDS.set(earlier_sends);
        set_up(|| match SENDS.replace(0) {
            0 => clear_stage(),
            _ => spring(),
        });
        work(object);
    }
}

#[test]
fn a_closure_that_removes_itself() {
    survives_every_fault(|object| {
        remove_while_running(object, |also| give(sel!(work:second:), closure(also)));
    });
}

#[test]
fn a_send_that_fails() {
    survives_every_fault(|object| {
        assert!(try_msg_send![object, work: live(), second: 1_u8].is_err());
        assert!(try_msg_send![object, work: live(), second: live() => u8].is_err());
        msg_send![None::<&Object>, work: live(), second: live() => Live];
        let told = imp!(|_: &Object, _: Sel| { spring() });
        give(sel!(doesNotRecognizeSelector:), told);
        assert!(try_msg_send![object, absent: live(), second: live()].is_err());
    });
}

#[derive(Debug)]
struct Complaint(Live);

impl fmt::Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

impl std::error::Error for Complaint {}

/// Fails with an error that owns a value, and leaves others for the runtime to drop.
fn complain(invocation: &mut Invocation) -> Result<(), SendError> {
    invocation.push_arg(live());
    invocation.set_result(live())?;
    Err(SendError::other(Complaint(live())))
}

fn fail_to_work(to: &Object) {
    for _ in 0..2 {
        assert!(try_msg_send![to, work: live(), second: live() => Live].is_err());
    }
    assert!(to.perform(sel!(work:second:), [Value::new(live()), Value::new(live())]).is_err());
}

#[test]
fn an_error_from_a_forwarder() {
    survives_every_fault(|object| {
        give(sel!(work:second:), Imp::forward());
        forward_with(complain);
        fail_to_work(object);
    });
}

#[test]
fn an_error_from_a_method_under_a_hook() {
    survives_every_fault(|object| {
        give(sel!(work:second:), Imp::from_invocation(complain));
        let hook = Hook::selector(*STAGE, sel!(work:second:), |invocation| {
            invocation.set_target(instance(*STAGE));
            invocation.proceed_cloned()
        });
        keep(hook.install().unwrap());
        fail_to_work(object);
    });
}

#[test]
fn an_error_from_a_forwarding_target_that_dies_with_the_send() {
    static TARGET: LazyLock<Class> = LazyLock::new(|| {
        let class = crate::subclass(Subject::class());
        class.method(sel!(work:second:), Imp::from_invocation(complain)).register().unwrap()
    });
    survives_every_fault(|object| {
        let target =
            imp!(|_: &Object, _: Sel| -> Option<Id<Object>> { Some(instance(*TARGET).upcast()) });
        give(sel!(forwardingTargetForSelector:), target);
        give(sel!(work:second:), Imp::forward());
        fail_to_work(object);
    });
}

#[test]
fn an_error_from_a_rescuer_in_place_of_the_forwarders() {
    survives_every_fault(|object| {
        give(sel!(work:second:), Imp::forward());
        forward_with(|_| Err(SendError::other(Complaint(live()))));
        // Unlike a `Live`, this can drop while the failed send unwinds.
        let owned = Arc::new(fmt::Error);
        let watched = Arc::downgrade(&owned);
        keep(objrt::on_failed_send(move |_, _| Err(SendError::other(owned.clone()))));
        let panic = panic::catch_unwind(AssertUnwindSafe(|| work(object))).unwrap_err();
        clear_stage();
        assert_eq!(watched.strong_count(), 0);
        if panic.is::<Fault>() {
            panic::resume_unwind(panic);
        }
    });
}

#[test]
fn a_resolver() {
    survives_every_fault(|object| {
        let resolver = imp!(|class: Class, selector: Sel| -> bool {
            class.add_method(selector, closure(spring)).is_ok()
        });
        STAGE.metaclass().add_method(sel!(resolveInstanceMethod:), resolver).unwrap();
        absent(object);
    });
}

#[test]
fn a_forwarding_target_that_dies_with_the_send() {
    survives_every_fault(|object| {
        let target = imp!(|_: &Object, _: Sel| -> Option<Id<Object>> {
            Some(instance(Subject::class()).upcast())
        });
        give(sel!(forwardingTargetForSelector:), target);
        give(sel!(work:second:), Imp::forward());
        work(object);
    });
}

#[test]
fn a_forwarder_that_edits_and_repeats() {
    survives_every_fault(|object| {
        let signature = imp!(|_: &Object, _: Sel| -> Option<Signature> {
            spring();
            Signature::parse("v@:").ok()
        });
        give(sel!(methodSignatureForSelector:), signature);
        forward_with(|invocation| {
            invocation.set_selector(sel!(work:second:));
            invocation.set_arg(0, live())?;
            invocation.set_target(instance(Subject::class()));
            invocation.invoke_cloned()?;
            invocation.invoke()?;
            invocation.push_arg(live());
            invocation.set_result(live())
        });
        absent(object);
    });
}

#[test]
fn a_stored_invocation() {
    survives_every_fault(|object| {
        forward_with(|invocation| {
            invocation.set_selector(sel!(work:second:));
            invocation.to_stored()?.replay()?;
            invocation.set_default_result()
        });
        absent(object);
    });
}

#[test]
fn a_chain_of_hooks() {
    survives_every_fault(|object| {
        keep(typed_hook(spring).install().unwrap());
        keep(Hook::matching(Pointcut::tree(*STAGE), untyped_hook(spring)).install().unwrap());
        typed_hook(spring).on(object).install().unwrap().keep();
        keep(typed_hook(spring).once().install().unwrap());
        assert!(typed_hook(spring).in_class(Object::class()).install().is_err());
        work(object);
    });
}

#[test]
fn a_typed_hook_that_removes_itself() {
    survives_every_fault(|object| {
        remove_while_running(object, |also| keep(typed_hook(also).install().unwrap()));
    });
}

#[test]
fn an_untyped_hook_that_removes_itself() {
    survives_every_fault(|object| {
        remove_while_running(object, |also| {
            keep(Hook::selector(*STAGE, sel!(work:second:), untyped_hook(also)).install().unwrap());
        });
    });
}

#[test]
fn a_predicate() {
    survives_every_fault(|object| {
        let captured = live();
        let pointcut = Pointcut::tree(*STAGE).filter(move |_, _| {
            captured.touch();
            true
        });
        keep(Hook::matching(pointcut, untyped_hook(spring)).install().unwrap());
        work(object);
    });
}

#[test]
fn an_observer() {
    survives_every_fault(|object| {
        for _ in 0..2 {
            let captured = live();
            keep(property!(Subject::kept).observe(object, move |_, _, _| captured.touch()));
        }
        object.set_kept(live());
    });
}

#[test]
fn a_guard_and_a_log() {
    survives_every_fault(|object| {
        let (reporter, logger) = (live(), live());
        keep(CrashGuard::new().with_defaults().on_report(move |_| reporter.touch()).install());
        keep(MessageLog::start(move |_| logger.touch()));
        absent(object);
    });
}

#[test]
fn a_call_by_name() {
    survives_every_fault(|object| {
        let value = || Value::new(live());
        object.perform(sel!(work:second:), [value(), value()]).unwrap();
        assert!(object.perform(sel!(work:second:), [value()]).is_err());
        for _ in 0..2 {
            object.perform(sel!(inspect:), [value()]).unwrap();
        }
        object.set_value_for_key("kept", value()).unwrap();
        object.value_for_key("kept").unwrap();
    });
}

#[test]
fn an_associated_value() {
    static KEYS: [AssociatedKey<Live>; 3] = [const { AssociatedKey::new() }; 3];
    survives_every_fault(|object| {
        for key in &KEYS {
            object.associated_or_insert_with(key, live);
        }
        object.set_associated(&KEYS[0], live());
        object.remove_associated(&KEYS[1]);
    });
}

#[test]
fn a_property_that_is_replaced_while_it_is_lent() {
    survives_every_fault(|object| {
        object.kept.with(|old| {
            object.set_kept(live());
            old.clone()
        });
    });
}

#[test]
fn proxies() {
    survives_every_fault(|object| {
        let all = Id::new(MulticastProxy::new());
        let lazy = Id::new(LazyProxy::new(|| instance(Subject::class())));
        all.add_target(&lazy);
        all.add_target(object);
        work(&all);
    });
}

#[test]
fn an_initializer() {
    survives_every_fault(|_| {
        let initialize = imp!(|class: Class| {
            class.add_method(sel!(absent:second:), closure(spring)).unwrap();
            class.remove_method(sel!(absent:second:)).unwrap();
        });
        let class = crate::subclass(Subject::class()).class_method(sel!(initialize), initialize);
        instance(class.register().unwrap()).work(live(), live());
    });
}
