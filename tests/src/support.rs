//! Helpers for making classes and objects, and for watching what happens.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

use objrt::prelude::*;

thread_local! {
    static NOTES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// A new subclass with no methods.
#[track_caller]
pub fn subclass(name: impl Into<String>, superclass: Class) -> Class {
    ClassBuilder::new(name, superclass).register().unwrap()
}

/// A new instance of `class`, from its `Default`.
#[track_caller]
pub fn instance(class: Class) -> Id<Object> {
    class.instantiate(vec![]).unwrap()
}

/// Notes that something happened on this thread.
pub fn note(event: impl Into<String>) {
    NOTES.with_borrow_mut(|notes| notes.push(event.into()));
}

/// Takes what this thread has noted so far.
pub fn notes() -> Vec<String> {
    NOTES.take()
}

/// The message with which `body` panics.
#[track_caller]
pub fn panic_message<R>(body: impl FnOnce() -> R) -> String {
    let Err(payload) = catch_unwind(AssertUnwindSafe(body)) else {
        panic!("expected a panic");
    };
    match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => (*payload.downcast_ref::<&str>().expect("the payload is text")).to_owned(),
    }
}

/// Whether [`in_new_process`] started this process for the scenario `name`.
pub fn is_scenario(name: &str) -> bool {
    env::var("OBJRT_TEST_SCENARIO").is_ok_and(|own| own == name)
}

/// Runs `body` in a process of its own, by running the calling test again.
pub fn in_new_process(scenario: &str, body: impl FnOnce()) {
    if is_scenario(scenario) {
        return body();
    }
    // Under an emulator, the new process needs one too.
    let runner = env::var("OBJRT_TEST_RUNNER").unwrap_or_default();
    let mut words: Vec<PathBuf> = runner.split_whitespace().map(PathBuf::from).collect();
    words.push(env::current_exe().unwrap());
    let output = Command::new(&words[0])
        .args(&words[1..])
        .args([thread::current().name().unwrap(), "--exact"])
        .env("OBJRT_TEST_SCENARIO", scenario)
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains(" 1 passed"), "{report}");
}

/// Runs `body` with no other test beside it, for counts of bytes. Those are kept for each thread,
/// and a table that all tests share is charged to whichever thread grows it.
pub fn alone(body: impl FnOnce()) {
    in_new_process("alone", body);
}

/// Hands out values, and counts how many of them have been dropped.
#[derive(Clone, Debug, Default)]
pub struct Drops(Arc<AtomicUsize>);

/// A value whose drop is counted, as is each of its clones'.
#[derive(Clone, Debug, Default)]
pub struct Tracked(Drops);

impl Drops {
    /// A new value.
    pub fn track(&self) -> Tracked {
        Tracked(self.clone())
    }

    /// The number of drops so far.
    pub fn count(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        self.0.0.fetch_add(1, Ordering::SeqCst);
    }
}

/// How much work a test does: `quick`, or with the feature `full-size`, `full`.
pub const fn sized(quick: usize, full: usize) -> usize {
    if cfg!(feature = "full-size") { full } else { quick }
}
