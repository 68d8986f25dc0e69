//! Eight threads send while others change everything that they can.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{Drops, sized};

use crate::{alone, subclass};

const SENDERS: usize = 8;

/// Runs `send` on each sender's thread until every one of `changes` has had all its rounds.
fn contend(send: impl Fn(usize) + Sync, changes: &[&(dyn Fn(u64) + Sync)]) {
    let (is_over, send) = (&AtomicBool::new(false), &send);
    thread::scope(|scope| {
        for sender in 0..SENDERS {
            scope.spawn(move || {
                for turn in (sender..).take_while(|_| !is_over.load(SeqCst)) {
                    send(turn);
                    if turn % 16 == 0 {
                        thread::yield_now();
                    }
                }
            });
        }
        let rounds = || 1..=sized(1_000, 50_000) as u64;
        let changers: Vec<_> = (changes.iter())
            .map(|change| {
                scope.spawn(move || {
                    rounds().for_each(|round| {
                        change(round);
                        thread::yield_now();
                    })
                })
            })
            .collect();
        let failures = changers.into_iter().filter_map(|changer| changer.join().err()).count();
        is_over.store(true, SeqCst);
        assert_eq!(failures, 0);
    });
}

/// Numbers the changes of one thread, so that others can tell which were in force during a send.
#[derive(Default)]
struct Versions {
    begun: AtomicU64,
    finished: AtomicU64,
}

impl Versions {
    fn change(&self, version: u64, change: impl FnOnce()) {
        self.begun.store(version, SeqCst);
        change();
        self.finished.store(version, SeqCst);
    }

    /// The result of `send`, and the versions that it may have come from.
    fn around<R>(&self, send: impl FnOnce() -> R) -> (R, std::ops::RangeInclusive<u64>) {
        let oldest = self.finished.load(SeqCst);
        (send(), oldest..=self.begun.load(SeqCst))
    }
}

#[objc_class]
#[derive(Default)]
struct Clock;

#[objc_class]
impl Clock {
    /// The version of the method, then that of each hook from the innermost out.
    fn read(&self) -> Vec<u64> {
        vec![0]
    }
}

fn clock(class: Class) -> Id<Clock> {
    class.instantiate(vec![]).unwrap().downcast().unwrap()
}

fn read(clock: &Clock, turn: usize) -> Vec<u64> {
    match turn % 4 {
        0 => clock.read(),
        1 => msg_send![clock, read => Vec<u64>],
        2 => clock.perform(sel!(read), []).unwrap().downcast().unwrap(),
        _ => msg_send![Id::new(WeakProxy::new(clock)), read => Vec<u64>],
    }
}

/// What the method of `version` says. Those that capture nothing cannot say their number.
fn reading(version: u64) -> u64 {
    [0, 1, version, version][version as usize % 4]
}

fn swizzle(class: Class, version: u64) {
    let captured = vec![version];
    let imp = match version % 4 {
        0 => return drop(class.remove_method(sel!(read)).unwrap()),
        1 => imp!(|_: &Clock| -> Vec<u64> { vec![1] }),
        2 => imp!(|_: &Clock| -> Vec<u64> { captured.clone() }),
        _ => Imp::from_invocation(move |inv| inv.set_result(captured.clone())),
    };
    class.replace_method(sel!(read), imp).unwrap();
}

#[test]
fn every_result_comes_from_a_method_and_a_hook_that_were_in_force_during_the_send() {
    let _alone = alone();
    let [left, right] = [(); 2].map(|()| subclass(Clock::class()).register().unwrap());
    let class = subclass(left).register().unwrap();
    let [first, second] = [(); 2].map(|()| subclass(class).register().unwrap());
    let clocks = [class, first, second].map(clock);
    let (methods, hooks) = (Versions::default(), Versions::default());

    let send = |turn: usize| {
        let send = || hooks.around(|| read(&clocks[turn % 3], turn));
        let ((result, mut hooks), mut methods) = methods.around(send);
        assert!(methods.any(|version| reading(version) == result[0]), "{result:?}");
        match result[1..] {
            // Odd versions install a hook, and even ones remove it.
            [] => assert!(hooks.any(|version| version % 2 == 0), "{hooks:?} skipped"),
            [hook] => assert!(hooks.contains(&hook), "{hook} is not in {hooks:?}"),
            _ => panic!("{result:?} passed hooks that were never there together"),
        }
    };
    let swizzle = |round| methods.change(round, || swizzle(class, round));
    let hook = |round: u64| {
        let (version, mut token) = (2 * round - 1, None);
        let hook = Hook::after(method!(Clock::read), move |_, result| result.push(version));
        hooks.change(version, || token = hook.in_class(class).install().ok());
        thread::yield_now();
        hooks.change(version + 1, || drop(token.unwrap()));
    };
    // None of this changes an answer, but all of it empties caches or sets bits.
    let stir = |round: u64| {
        let pick = |classes: [Class; 2]| classes[round as usize / 5 % 2];
        let pass = || Hook::matching(Pointcut::tree(Clock::class()), Invocation::proceed);
        match round % 5 {
            0 => assert!(class.set_superclass(pick([left, right])).is_ok()),
            1 => assert!(clocks[1].set_class(pick([first, second])).is_ok()),
            2 => drop(pass().on(&clocks[2]).install().unwrap()),
            3 => drop(pass().install().unwrap()),
            _ if round % 100 == 4 => drop(MessageLog::start(|_| {})),
            _ => assert!(!clocks[0].responds_to(Sel::new(&format!("growth{}", round % 2_000)))),
        }
    };
    contend(send, &[&swizzle, &hook, &stir]);
}

#[test]
fn an_exchange_never_leaves_a_method_missing() {
    let _alone = alone();
    let saying = |number: u64| imp!(|_: &Clock| -> Vec<u64> { vec![number] });
    let class = subclass(Clock::class()).method(sel!(other), saying(1)).register().unwrap();
    let (clock, versions) = (clock(class), Versions::default());
    let send = |turn| {
        let (result, mut versions) = versions.around(|| read(&clock, turn));
        assert!(versions.any(|version| result == [version % 2]));
    };
    let exchange = || class.exchange_methods(sel!(read), sel!(other)).unwrap();
    contend(send, &[&|round| versions.change(round, exchange)]);
}

#[test]
fn short_lived_objects_get_their_own_hooks_and_never_anothers() {
    let _alone = alone();
    let class = subclass(Clock::class()).register().unwrap();
    let (made, drops) = (AtomicU64::new(0), Drops::default());
    let (latest, versions) = (Prop::new(Weak::<Clock>::new()), Versions::default());
    let send = |turn| {
        let (own, number, captured) = (clock(class), made.fetch_add(1, SeqCst), drops.track());
        let hook = Hook::after(method!(Clock::read), move |_, result| {
            let _ = &captured;
            result.push(number);
        });
        hook.on(&own).install().unwrap().keep();
        // Whichever thread has it last recycles its class.
        if let Some(other) = latest.upgrade() {
            assert_eq!(read(&other, turn).len(), 2);
        }
        latest.set(Id::downgrade(&own));
        let (result, mut versions) = versions.around(|| read(&own, turn));
        assert!(versions.any(|version| result == [reading(version), number]), "{result:?}");
    };
    contend(send, &[&|round| versions.change(round, || swizzle(class, round))]);
    assert_eq!(drops.count() as u64, made.load(SeqCst));
}
