//! Code that the cache holds for only some senders: closures, typed hooks, and unsendable classes'
//! methods.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked, instance, panic_message, subclass};

#[objc_class]
#[derive(Default)]
struct Probe;

#[objc_class]
impl Probe {
    fn read(&self) -> u32;

    fn sample(&self, input: Tracked) -> (Tracked, Tracked) {
        (input.clone(), input)
    }
}

#[objc_class(extends = Probe)]
#[derive(Default)]
struct FineProbe;

#[objc_class]
impl FineProbe {
    fn inherited(&self) -> u32 {
        msg_send![super, read => u32]
    }
}

fn constant(value: u32) -> Imp {
    imp!(|_: &Probe| -> u32 { value })
}

#[test]
fn super_reaches_the_superclass_closure_though_the_receiver_has_one_of_the_same_type() {
    Probe::class().add_method(sel!(read), constant(1)).unwrap();
    FineProbe::class().add_method(sel!(read), constant(2)).unwrap();
    let (probe, fine) = (Id::new(Probe::default()), Id::new(FineProbe::default()));
    for _ in 0..3 {
        assert_eq!((probe.read(), fine.read(), fine.inherited()), (1, 2, 1));
    }
}

#[test]
fn a_closure_that_comes_and_goes_never_makes_a_sender_that_takes_errors_panic() {
    let class = subclass("FlickeringProbe", Probe::class());
    let (probe, is_done) = (instance(class), AtomicBool::new(false));
    thread::scope(|threads| {
        threads.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                assert_eq!(try_msg_send![probe, level => u32].unwrap_or(7), 7);
            }
        });
        for _ in 0..2000 {
            class.add_method(sel!(level), constant(7)).unwrap();
            assert_eq!(msg_send![probe, level => u32] + msg_send![probe, level => u32], 14);
            class.remove_method(sel!(level)).unwrap();
        }
        is_done.store(true, Ordering::Relaxed);
    });
}

#[test]
fn closures_nest_more_deeply_than_a_thread_can_protect_them_cheaply() {
    let (class, step) = (subclass("NestingProbe", Probe::class()), 1);
    let depth = imp!(|this: &Probe, left: u32| -> u32 {
        if left == 0 { 0 } else { step + msg_send![this, depth: left - 1 => u32] }
    });
    class.add_method(sel!(depth:), depth).unwrap();
    assert_eq!(msg_send![instance(class), depth: 50_u32 => u32], 50);
}

#[test]
fn a_discarded_result_drops_once_and_only_a_discarding_sender_may_ignore_it() {
    let (probe, drops) = (Id::new(Probe::default()), Drops::default());
    for round in 1..=3 {
        msg_send![probe, sample: drops.track()];
        assert!(try_msg_send![probe, sample: drops.track() => ()].is_err());
        assert_eq!(drops.count(), 3 * round);
    }
}

/// It happens to be `Sync`, so another thread can have a reference to it.
#[objc_class(unsendable)]
#[derive(Default)]
struct Crank;

#[objc_class]
impl Crank {
    fn turn(&self) -> u32 {
        1
    }
}

#[objc_class(extends = Crank, unsendable)]
#[derive(Default)]
struct Winch;

#[objc_class]
impl Winch {
    fn turn(&self) -> u32 {
        2
    }
}

#[test]
fn a_warm_cache_gives_an_unsendable_override_to_no_other_thread() {
    let winch = Id::new(Winch::default());
    let crank: &Crank = &winch;
    for _ in 0..3 {
        assert_eq!(crank.turn() + msg_send![crank, turn => u32], 4);
    }
    thread::scope(|threads| {
        threads.spawn(|| {
            assert!(panic_message(|| crank.turn()).contains("unsendable"));
            assert!(matches!(
                try_msg_send![crank, turn => u32],
                Err(SendError::WrongThread { .. })
            ));
        });
    });
    let _hook = Hook::after(method!(Winch::turn), |_, turns| *turns += 1).install().unwrap();
    assert_eq!(crank.turn() + msg_send![crank, turn => u32], 6);
}

#[objc_class]
#[derive(Default)]
struct Stairs;

#[objc_class]
impl Stairs {
    fn climb(&self, steps: u32) -> u32 {
        if steps == 0 { 0 } else { self.climb(steps - 1) }
    }

    fn look(&self) -> Option<u32> {
        Some(1)
    }

    fn rest(&self, minutes: u32) -> u32 {
        minutes
    }
}

#[test]
fn hooks_nest_more_deeply_than_a_thread_can_protect_them_cheaply() {
    let _hook = Hook::after(method!(Stairs::climb), |_, total| *total += 1).install().unwrap();
    let stairs = Id::new(Stairs::default());
    assert_eq!((stairs.climb(49), msg_send![stairs, climb: 49_u32 => u32]), (50, 50));
}

#[test]
fn a_hook_that_joins_a_warm_chain_learns_who_sent_the_message() {
    let (stairs, (tell, told)) = (Id::new(Stairs::default()), mpsc::channel());
    let _outer = Hook::before(method!(Stairs::look), |_, _| {}).install().unwrap();
    let (look, line) = (|| stairs.look(), line!());
    assert_eq!([look(), look()], [Some(1); 2]);

    let heard = tell.clone();
    let untyped = Hook::selector(Stairs::class(), sel!(look), move |call| {
        heard.send(call.location().line()).unwrap();
        call.proceed()
    });
    let token = untyped.install().unwrap();
    assert_eq!([look(), look()], [Some(1); 2]);
    drop(token);

    let failing = Hook::try_new(method!(Stairs::look), |_, _, _| Err(SendError::other("dark")));
    let _failing = failing.install().unwrap();
    let _rescuer = objrt::on_failed_send(move |call, _| {
        let is_ours = call.selector() == sel!(look) && tell.send(call.location().line()).is_ok();
        if is_ours { call.set_default_result().map(|()| true) } else { Ok(false) }
    });
    assert_eq!([look(), look()], [None; 2]);
    assert_eq!(Vec::from_iter(told.try_iter()), [line; 4]);
}

#[test]
fn a_send_sees_a_hook_that_comes_and_goes_whole_or_not_at_all() {
    let (stairs, is_done) = (Id::new(Stairs::default()), AtomicBool::new(false));
    thread::scope(|threads| {
        threads.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                assert!([1, 20].contains(&stairs.rest(1)));
            }
        });
        for _ in 0..2000 {
            let factor = Box::new(10);
            let hook = Hook::new(method!(Stairs::rest), move |_, (minutes,), next| {
                *factor * next.call((minutes + 1,))
            });
            let _hook = hook.install().unwrap();
            assert_eq!(stairs.rest(1) + stairs.rest(2), 50);
        }
        is_done.store(true, Ordering::Relaxed);
    });
}
