//! Observing properties.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Barrier, Mutex};
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{Drops, note, notes, panic_message};

use crate::{hooks_on, noting, orders};

#[objc_class]
#[derive(Default)]
struct Dial {
    #[property]
    level: Prop<i32>,
    #[property]
    label: Prop<String>,
    #[property(weak)]
    twin: Prop<Weak<Dial>>,
}

fn dial() -> Id<Dial> {
    Id::default()
}

fn watch(dial: &Dial, name: &'static str) -> Token {
    property!(Dial::level).observe(dial, move |_, old, new| note(format!("{name} {old}>{new}")))
}

#[test]
fn observers_hear_old_and_new_oldest_first_until_their_tokens_drop() {
    let (observed, other) = (dial(), dial());
    let (first, second) = (watch(&observed, "a"), watch(&observed, "b"));
    observed.set_level(1);
    msg_send![observed, set_level: 2];
    observed.set_label("ignored".into());
    other.set_level(9);
    drop(first);
    observed.set_level(2);
    drop(second);
    observed.set_level(3);
    watch(&observed, "c").keep();
    observed.set_level(4);
    assert_eq!(notes(), ["a 0>1", "b 0>1", "a 1>2", "b 1>2", "b 2>2", "c 3>4"]);
}

#[test]
fn an_observer_runs_once_the_value_is_set() {
    let observed = dial();
    let _token = property!(Dial::label).observe(&observed, |dial, old, new| {
        note(format!("{old:?} {new:?} {:?}", dial.label()));
    });
    observed.set_label("x".into());
    assert_eq!(notes(), [r#""" "x" "x""#]);
}

#[test]
fn a_weak_property_is_observed_without_keeping_its_value() {
    let (observed, twin) = (dial(), dial());
    let _token = property!(Dial::twin)
        .observe(&observed, |_, old, new| note(format!("{} {}", old.is_some(), new.is_some())));
    observed.set_twin(Some(twin.clone()));
    assert_eq!(Id::strong_count(&twin), 1);
    observed.set_twin(None);
    assert_eq!(notes(), ["false true", "true false"]);
}

#[test]
fn observing_and_hooking_work_in_every_order() -> Result<(), ClassError> {
    #[objc_class(extends = Dial)]
    #[derive(Default)]
    struct Counted;
    #[objc_class]
    impl Counted {
        fn set_level(&self, level: i32) {
            note("store");
            super.set_level(level);
        }
    }

    // Steps 0 and 1 start and end the observer, and 2 and 3 the hook.
    for order in orders(4) {
        let (observed, mut tokens) = (Id::new(Counted::default()), [None, None]);
        let mut is_on = [false; 2];
        for (level, step) in (1..).zip(order) {
            is_on[step / 2] = step % 2 == 0;
            tokens[step / 2] = match step {
                0 => Some(watch(&observed, "told")),
                2 => Some(noting(method!(Dial::set_level), "hook").on(&observed).install()?),
                _ => None,
            };
            observed.set_level(level);
            let told = format!("told {}>{level}", level - 1);
            let expected = [is_on[1].then_some("hook"), Some("store"), is_on[0].then_some(&told)];
            assert_eq!(notes(), Vec::from_iter(expected.into_iter().flatten()));
            assert_eq!((observed.level(), observed.class()), (level, Counted::class()));
        }
    }
    Ok(())
}

#[test]
fn an_observer_hears_what_hooks_and_overrides_let_through() -> Result<(), ClassError> {
    #[objc_class(extends = Dial)]
    #[derive(Default)]
    struct Capped;
    #[objc_class]
    impl Capped {
        fn set_level(&self, level: i32) {
            if level > 10 { self.set_level(10) } else { super.set_level(level) }
        }
    }

    let capped = Id::new(Capped::default());
    let _token = watch(&capped, "told");
    let veto = Hook::new(method!(Capped::set_level), |_, (level,), next| {
        if level >= 0 {
            next.call((level,));
        }
    });
    let _veto = veto.install()?;
    capped.set_level(-1);
    capped.set_level(99);
    assert_eq!(notes(), ["told 0>10"]);
    Ok(())
}

#[test]
fn a_change_made_by_an_observer_waits_for_the_first_to_be_heard() {
    let observed = dial();
    let _cap = property!(Dial::level).observe(&observed, |dial, _, &new| {
        if new > 10 {
            dial.set_level(10);
        }
    });
    let _mirror = watch(&observed, "mirror");
    observed.set_level(99);
    assert_eq!(notes(), ["mirror 0>99", "mirror 99>10"]);
}

#[test]
fn two_objects_can_be_bound_to_each_other() {
    let (left, right) = (dial(), dial());
    let _tokens = [(&left, &right), (&right, &left)].map(|(from, to)| {
        from.set_twin(Some(to.clone()));
        property!(Dial::level).observe(from, |dial, _, &new| {
            dial.twin().filter(|twin| twin.level() != new).inspect(|twin| twin.set_level(new));
        })
    });
    right.set_level(5);
    assert_eq!(left.level(), 5);
}

#[test]
fn an_observer_removed_during_a_notification_hears_no_more() {
    let (observed, later) = (dial(), Arc::new(Mutex::new(None)));
    let shared = later.clone();
    let remove = move |_: &Dial, _: &i32, _: &i32| drop(shared.lock().unwrap().take());
    let _remover = property!(Dial::level).observe(&observed, remove);
    *later.lock().unwrap() = Some(watch(&observed, "removed"));
    observed.set_level(1);
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn observation_ends_with_the_object_or_the_last_token() {
    #[objc_class(extends = Dial)]
    #[derive(Default)]
    struct Brief;

    let drops = Drops::default();
    let observe = |brief: &Brief| {
        let captured = drops.track();
        property!(Brief::level).observe(brief, move |_, _, _| _ = &captured)
    };
    let brief = Id::new(Brief::default());
    drop([observe(&brief), observe(&brief)]);
    assert_eq!((drops.count(), hooks_on(Brief::class())), (2, 0));
    let _outlives = observe(&brief);
    brief.set_level(1);
    drop(brief);
    assert_eq!((drops.count(), hooks_on(Brief::class())), (3, 0));
}

#[test]
fn a_panic_in_an_observer_leaves_the_value_set_and_the_observers_in_place() {
    let observed = dial();
    let _first = watch(&observed, "told");
    let _picky = property!(Dial::level).observe(&observed, |_, _, &new| assert!(new != 1, "one"));
    assert_eq!(panic_message(|| observed.set_level(1)), "one");
    observed.set_level(2);
    assert_eq!(notes(), ["told 0>1", "told 1>2"]);
}

#[test]
fn changes_from_many_threads_join_up_end_to_end() {
    let (observed, changes) = (dial(), Arc::new(Mutex::new(Vec::new())));
    let shared = changes.clone();
    let keep = move |_: &Dial, &old: &i32, &new: &i32| shared.lock().unwrap().push((old, new));
    let _token = property!(Dial::level).observe(&observed, keep);
    thread::scope(|threads| {
        for levels in [1..500, 500..1000, 1000..1500] {
            threads.spawn(|| levels.for_each(|level| observed.set_level(level)));
        }
    });
    let (mut olds, mut news): (Vec<_>, Vec<_>) = changes.lock().unwrap().iter().copied().unzip();
    olds.push(observed.level());
    news.push(0);
    for mut levels in [olds, news] {
        levels.sort_unstable();
        assert_eq!(levels, Vec::from_iter(0..1500));
    }
}

#[test]
fn threads_are_in_an_observed_setter_together_and_their_changes_still_join_up() {
    #[objc_class(extends = Dial)]
    struct Meeting {
        both: Barrier,
    }
    #[objc_class]
    impl Meeting {
        fn set_label(&self, label: String) {
            self.both.wait();
            super.set_label(label);
            self.both.wait();
        }
    }

    let observed = Id::new(Meeting { base: Dial::default(), both: Barrier::new(2) });
    let _token =
        property!(Dial::label).observe(&observed, |_, old, new| note(format!("{old}>{new}")));
    let set = |label: &str| {
        observed.set_label(label.into());
        notes().concat()
    };
    let heard = thread::scope(|threads| {
        ["a", "b"].map(|label| threads.spawn(move || set(label))).map(|own| own.join().unwrap())
    });
    assert!(heard == [">a", "a>b"] || heard == ["b>a", ">b"], "{heard:?}");
}

#[test]
fn a_setter_written_by_hand_is_one_change_however_often_it_writes() {
    #[objc_class]
    #[derive(Default)]
    struct Stepper {
        #[property(readonly)]
        steps: Prop<u8>,
        #[property]
        other: Prop<u8>,
    }
    #[objc_class]
    impl Stepper {
        fn set_steps(&self, steps: u8) {
            self.other.set(99);
            (0..steps).for_each(|_| self.steps.set(self.steps.get() + 1));
        }
    }

    let stepper = Id::new(Stepper::default());
    let _token =
        property!(Stepper::steps).observe(&stepper, |_, old, new| note(format!("{old}>{new}")));
    [3, 0, 1].into_iter().for_each(|steps| stepper.set_steps(steps));
    stepper.steps.set(9);
    stepper.set_value_for_key("steps", Value::from(1)).unwrap();
    assert_eq!(notes(), ["0>3", "3>3", "3>4", "9>10"]);
}

#[test]
fn a_value_that_is_kept_elsewhere_comes_from_the_getter() {
    #[objc_class(extends = Dial)]
    #[derive(Default)]
    struct Remote {
        far: Mutex<i32>,
    }
    #[objc_class]
    impl Remote {
        fn level(&self) -> i32 {
            *self.far.lock().unwrap()
        }

        fn set_level(&self, level: i32) {
            *self.far.lock().unwrap() = level;
        }

        fn double(&self) -> i32 {
            self.level() * 2
        }

        fn set_double(&self, double: i32) {
            self.set_level(double / 2);
        }
    }

    let remote = Id::new(Remote::default());
    let _level = watch(&remote, "level");
    let _double =
        property!(Remote::double).observe(&remote, |_, old, new| note(format!("{old}>{new}")));
    remote.set_double(7);
    assert_eq!(notes(), ["level 0>3", "0>6"]);

    let refuse = Hook::try_new(method!(Remote::level), |_, _, _| Err(SendError::other("denied")));
    let _refuse = refuse.on(&remote).install().unwrap();
    assert_eq!(try_msg_send![remote, set_level: 5], Ok(()));
    assert_eq!((*remote.far.lock().unwrap(), notes().len()), (5, 0));
}

#[test]
fn observing_a_stored_property_sends_no_getter() -> Result<(), ClassError> {
    let observed = dial();
    let _getter = noting(method!(Dial::level), "get").on(&observed).install()?;
    let _token = watch(&observed, "told");
    observed.set_level(1);
    assert_eq!(notes(), ["told 0>1"]);
    Ok(())
}

#[test]
fn an_unsendable_property_is_observed() {
    #[objc_class(unsendable)]
    #[derive(Default)]
    struct Local {
        #[property]
        shared: Prop<Rc<Cell<u8>>>,
    }

    let local = Id::new(Local::default());
    let _token = property!(Local::shared).observe(&local, |_, old, new| new.set(old.get() + 1));
    local.set_shared(Rc::default());
    assert_eq!(local.shared().get(), 1);
}

#[test]
fn accessors_that_are_replaced_later_still_give_the_old_value() {
    #[objc_class]
    #[derive(Default)]
    struct Dial {
        #[property]
        level: Prop<i32>,
        remote: Prop<i32>,
    }

    let dial = Id::new(Dial::default());
    let _token = property!(Dial::level).observe(&dial, |_, old, new| note(format!("{old}>{new}")));
    let getter = imp!(|dial: &Dial| -> i32 { dial.remote.get() });
    let setter = imp!(|dial: &Dial, level: i32| dial.remote.set(level));
    Dial::class().replace_method(sel!(level), getter).unwrap();
    Dial::class().replace_method(sel!(set_level:), setter).unwrap();
    dial.set_level(3);
    assert_eq!(notes(), ["0>3"]);
}
