//! Methods that need the implementor to themselves.

use std::cell::Cell;
use std::fmt::Debug;
use std::sync::{Arc, Barrier};
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{Drops, notes, panic_message};

use crate::watch;

#[objc_proxy(CellarProxy)]
trait Cellar {
    fn look(&self, meanwhile: &dyn Fn()) -> u8;
    fn change(&mut self, meanwhile: &dyn Fn()) -> u8;
}

impl Cellar for u8 {
    fn look(&self, meanwhile: &dyn Fn()) -> u8 {
        meanwhile();
        *self
    }

    fn change(&mut self, meanwhile: &dyn Fn()) -> u8 {
        meanwhile();
        *self += 1;
        *self
    }
}

#[test]
fn re_entry_is_an_error_unless_both_calls_only_read() {
    let mut cellar = CellarProxy::new(0);
    let kept = cellar.retain();
    assert_eq!(cellar.look(&|| _ = kept.look(&|| {})), 0);
    for text in [
        panic_message(|| cellar.look(&|| _ = kept.change(&|| {}))),
        panic_message(|| cellar.change(&|| _ = kept.change(&|| {}))),
        panic_message(|| cellar.change(&|| _ = kept.look(&|| {}))),
    ] {
        assert!(text.starts_with("`CellarProxy::") && text.contains("cannot re-enter"), "{text}");
    }
    assert_eq!(cellar.change(&|| {}), 1);
}

#[test]
fn threads_read_together_and_a_change_meanwhile_is_refused() {
    let (cellar, barrier) = (CellarProxy::new(7), Barrier::new(2));
    let pause = || [(); 2].map(|()| barrier.wait()).into_iter().for_each(drop);
    thread::scope(|threads| {
        threads.spawn(|| cellar.look(&pause));
        barrier.wait();
        let (seen, text) = (cellar.look(&|| {}), panic_message(|| cellar.retain().change(&|| {})));
        barrier.wait();
        assert!(seen == 7 && text.contains("cannot re-enter"));
    });
}

#[objc_proxy(JobProxy)]
trait Job: Debug + Send {
    fn step(&mut self);
    fn finish(self) -> u8;
    fn cancel(self: Box<Self>) {}

    fn boxed(self) -> Box<dyn Job>
    where
        Self: Sized + 'static,
    {
        Box::new(self)
    }
}

/// It is not `Sync`.
#[derive(Debug)]
struct Steps<T>(Cell<u8>, T);

impl<T: Debug + Send> Job for Steps<T> {
    fn step(&mut self) {
        *self.0.get_mut() += 1;
    }

    fn finish(self) -> u8 {
        self.0.get()
    }
}

#[test]
fn a_method_that_takes_self_consumes_the_implementor() {
    let mut job = JobProxy::new(Steps(Cell::new(0), ()));
    let (kept, _watch) = (job.retain(), watch(&job));
    job.step();
    assert_eq!(format!("{job:?}"), "Steps(Cell { value: 1 }, ())");
    assert_eq!(thread::spawn(move || job.finish()).join().unwrap(), 1);
    assert!(panic_message(|| kept.step()).contains("has consumed it"));
}

#[test]
fn an_adapter_wraps_the_proxy_and_so_keeps_its_hooks() {
    let drops = Drops::default();
    let job = JobProxy::new(Steps(Cell::new(0), drops.track()));
    let _watch = watch(&job);
    let mut job = job.boxed();
    job.step();
    job.cancel();
    assert_eq!((notes(), drops.count()), (vec!["step".to_owned(), "cancel".to_owned()], 1));
}

#[test]
fn a_method_that_takes_an_arc_shares_the_implementor() {
    #[objc_proxy(ActorProxy)]
    trait Actor {
        fn holders(self: Arc<Self>) -> usize;
        fn id(&self) -> &u8;
    }
    impl Actor for u8 {
        fn holders(self: Arc<Self>) -> usize {
            Arc::strong_count(&self)
        }
        fn id(&self) -> &u8 {
            self
        }
    }

    let actor = Arc::new(ActorProxy::new(4));
    assert_eq!((actor.clone().holders(), actor.id()), (2, &4));
}
