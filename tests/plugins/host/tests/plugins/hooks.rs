//! Each send meets the hooks and rescuers of exactly one build.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Barrier};
use std::task::{Context, Poll, Waker};
use std::{future, thread};

use api::{DURING_LOAD, Gate, NIGHT, take_notes};
use objrt::prelude::*;

use crate::{alone, assert_says, names};

fn gate() -> Id<Gate> {
    Id::new(Gate::default())
}

#[track_caller]
fn assert_build(n: u32) {
    let gate = gate();
    // The later rounds would find what the first has cached.
    for _ in 0..3 {
        assert_eq!(gate.stamps(), format!("b{n}a{n}"));
        assert_eq!(NIGHT.run(|| gate.stamps()), format!("c{n}b{n}a{n}"));
        assert_eq!(msg_send![gate, unknown => u32], n);
        assert_eq!(take_notes(), [format!("rescuer {n}")]);
    }
}

/// Checks that the loading thread has only the hooks that the second build has installed so far, and
/// that another thread has all those of the first. Returns whether the `#[load]` is at its end.
fn check_both_threads() -> bool {
    static STEP: AtomicU32 = AtomicU32::new(0);
    let step = STEP.fetch_add(1, Ordering::Relaxed) as usize;
    for _ in 0..2 {
        assert_eq!(gate().stamps(), ["", "a2", "b2a2"][step]);
        thread::spawn(|| assert_build(1)).join().unwrap();
    }
    (step == 2).then(|| assert_build(2)).is_some()
}

#[test]
fn other_threads_keep_the_old_builds_until_the_load_has_finished() {
    alone(|slot| {
        let mut plugin = slot.load("customs");
        assert_build(1);
        *DURING_LOAD.lock().unwrap() = Some(|| _ = check_both_threads());
        slot.reload(&mut plugin, "customs-v2").unwrap();
        assert_build(2);
        assert_eq!(Hook::installed().len(), 4);
        drop(api::TOKEN.lock().unwrap().take());
        assert_eq!(gate().stamps(), "a2");
        plugin.unload();
        assert_eq!(NIGHT.run(|| gate().stamps()), "");
    });
}

#[test]
fn a_load_that_panics_leaves_the_old_builds() {
    alone(|slot| {
        let mut plugin = slot.load("customs");
        assert_build(1);
        *DURING_LOAD.lock().unwrap() = Some(|| assert!(!check_both_threads(), "closed"));
        assert_says(slot.reload(&mut plugin, "customs-v2").unwrap_err(), &["closed"]);
        assert_build(1);
        *DURING_LOAD.lock().unwrap() = None;
        slot.reload(&mut plugin, "customs-v2").unwrap();
        assert_build(2);
    });
}

#[test]
fn a_send_that_waits_in_an_outer_hook_goes_on_to_the_old_builds() {
    alone(|slot| {
        let mut plugin = slot.load("customs");
        let barrier = Arc::new(Barrier::new(2));
        let theirs = barrier.clone();
        let slow = Hook::before(method!(Gate::stamps), move |_, _| {
            theirs.wait();
            theirs.wait();
        });
        let _slow = slow.priority(1).install().unwrap();
        let sender = thread::spawn(|| NIGHT.run(|| gate().stamps()));
        barrier.wait();
        slot.reload(&mut plugin, "customs-v2").unwrap();
        assert_eq!(Hook::installed().len(), 5);
        barrier.wait();
        assert_eq!(sender.join().unwrap(), "c1b1a1");
    });
}

#[test]
fn so_does_an_async_hook_that_goes_on_later() {
    alone(|slot| {
        let mut plugin = slot.load("customs");
        let slow = Hook::new(method!(Gate::later_stamps), |_, (), next| {
            Box::pin(async move {
                let mut polls = [Poll::Pending, Poll::Ready(())].into_iter();
                future::poll_fn(|_| polls.next().unwrap()).await;
                next.call(()).await
            })
        });
        let _slow = slow.priority(1).install().unwrap();
        let (gate, context) = (gate(), &mut Context::from_waker(Waker::noop()));
        let [mut polled, mut unpolled] = [(); 2].map(|()| Box::pin(gate.later_stamps()));
        assert!(polled.as_mut().poll(context).is_pending());
        slot.reload(&mut plugin, "customs-v2").unwrap();
        assert_eq!(polled.as_mut().poll(context), Poll::Ready("d1".into()));
        assert!(unpolled.as_mut().poll(context).is_pending());
        assert_eq!(unpolled.as_mut().poll(context), Poll::Ready("d2".into()));
    });
}

#[test]
fn sends_that_race_with_reloads_meet_one_build() {
    alone(|slot| {
        let (mut plugin, is_done) = (slot.load("customs"), AtomicBool::new(false));
        thread::scope(|scope| {
            scope.spawn(|| {
                let gate = gate();
                while !is_done.load(Ordering::Relaxed) {
                    let stamps = NIGHT.run(|| gate.stamps());
                    assert!(["c1b1a1", "c2b2a2"].contains(&&*stamps), "{stamps}");
                    let build = msg_send![gate, unknown => u32];
                    assert_eq!(take_notes(), [format!("rescuer {build}")]);
                }
            });
            let mut builds = ["customs-v2", "customs"].into_iter().cycle().take(40);
            let outcome = builds.try_for_each(|name| slot.reload(&mut plugin, name));
            is_done.store(true, Ordering::Relaxed);
            outcome.unwrap();
        });
    });
}

#[test]
fn a_reload_keeps_their_place_among_those_of_equal_priority() {
    alone(|slot| {
        let stamp = |mark| {
            let hook = Hook::after(method!(Gate::stamps), move |_, text| *text += mark);
            hook.label(mark).install().unwrap()
        };
        let _earlier = stamp("<");
        let mut plugin = slot.load("customs");
        let _later = stamp(">");
        let _rescuer = objrt::on_failed_send(|call, _| call.set_result(0_u32).map(|()| true));
        for (name, stamps) in [("customs-v2", ">b2a2<"), ("customs", ">b1a1<")] {
            slot.reload(&mut plugin, name).unwrap();
            assert_eq!(gate().stamps(), stamps);
            assert_eq!(msg_send![gate(), unknown => u32], 0);
            let labels = Hook::installed().into_iter().map(|own| own.label.unwrap_or_default());
            assert_eq!(names(labels), ["<", "", "", "", "", ">"]);
        }
    });
}
