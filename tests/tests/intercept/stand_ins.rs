//! The one rule for results that no code computed: under a guard, from a proxy with no target, and
//! from `None`.

use std::io;

use objrt::prelude::*;
use objrt::{CrashReport, MethodFuture};
use objrt_tests::support::{note, notes, panic_message};

use crate::guard::{only, under};
use crate::{Greeter, assert_mentions, greeter, ready};

#[objc_class]
struct Account;

impl Default for Account {
    fn default() -> Self {
        note("made an account");
        Self { base: Object::new() }
    }
}

struct NoDefault;

fn assert_absences(to: &impl objrt::Receiver) {
    msg_send![to, close => ()];
    assert_eq!(msg_send![to, find => Option<u8>], None);
    assert!(msg_send![to, find => Option<Id<Account>>].is_none());
    assert!(msg_send![to, load => Result<NoDefault, SendError>].is_err());
    assert_mentions(&msg_send![to, load => io::Result<u8>].unwrap_err().to_string(), &["load"]);
    assert_mentions(&msg_send![to, load => Result<u8, String>].unwrap_err(), &["load"]);
    ready(msg_send![to, close => MethodFuture<()>]);
    assert_eq!(ready(msg_send![to, find => MethodFuture<Option<u8>>]), None);
    assert!(ready(msg_send![to, load => MethodFuture<io::Result<u8>>]).is_err());
}

fn assert_no_objects(to: &impl objrt::Receiver) {
    assert_mentions(&panic_message(|| msg_send![to, open => Id<Account>]), &["open"]);
    panic_message(|| msg_send![to, open => MethodFuture<Id<Account>>]);
    assert_eq!(notes(), [""; 0]);
    panic_message(|| msg_send![to, open => (u8, Id<Object>)]);
    panic_message(|| msg_send![to, open => NoDefault]);
    panic_message(|| msg_send![to, open => Result<u8, NoDefault>]);
}

fn assert_fails_closed(to: &impl objrt::Receiver) {
    assert_absences(to);
    assert_no_objects(to);
    assert_mentions(&panic_message(|| msg_send![to, is_allowed => bool]), &["is_allowed"]);
    panic_message(|| msg_send![to, rows => Vec<u8>]);
    panic_message(|| msg_send![to, price => MethodFuture<u64>]);
}

fn assert_gives_defaults(to: &impl objrt::Receiver) {
    assert_absences(to);
    assert_no_objects(to);
    assert!(!msg_send![to, is_allowed => bool]);
    assert!(msg_send![to, rows => Vec<Id<Account>>].is_empty());
    assert_eq!(ready(msg_send![to, price => MethodFuture<u64>]), 0);
}

#[test]
fn a_guard_gives_defaults_only_on_request_and_reports_either_way() {
    let rescued = |reports: Vec<CrashReport>| {
        let rescued = reports.iter().filter(|report| report.is_rescued()).count();
        (rescued, reports.len() - rescued)
    };
    assert_eq!(rescued(under(CrashGuard::new(), || assert_fails_closed(&greeter()))), (9, 8));
    let generous = CrashGuard::new().with_defaults();
    assert_eq!(rescued(under(generous, || assert_gives_defaults(&greeter()))), (12, 5));
}

#[test]
fn a_send_that_a_guard_cannot_answer_fails_as_it_would_unguarded() {
    let person = greeter();
    let fail = || panic_message(|| msg_send![person, price => u64]);
    let unguarded = fail();
    let report = only(under(CrashGuard::new(), || assert_eq!(fail(), unguarded)));
    assert_mentions(&report.to_string(), &["could not guard -[Greeter price]"]);
}

#[test]
fn a_proxy_with_no_target_gives_defaults_only_on_request() {
    let orphan = || WeakProxy::new(&greeter());
    assert_fails_closed(&Id::new(orphan()));
    assert_fails_closed(&Id::new(MulticastProxy::new()));
    assert_gives_defaults(&Id::new(orphan().with_defaults()));
    assert_gives_defaults(&Id::new(MulticastProxy::new().with_defaults()));
}

#[test]
fn none_gives_zeros_but_no_objects() {
    assert_gives_defaults(&None::<Id<Greeter>>);
    let error = try_msg_send![None::<Id<Greeter>>, open => Id<Account>].unwrap_err();
    assert!(matches!(error, SendError::NoReceiver { .. }));
}

#[test]
fn a_guard_covers_a_proxy_that_has_lost_its_target() {
    let proxy = Id::new(WeakProxy::new(&greeter()));
    let guard = CrashGuard::new().with_defaults();
    let report = only(under(guard, || assert_eq!(msg_send![proxy, now => u64], 0)));
    assert_mentions(&report.to_string(), &["no target left", "`u64`"]);
}

#[test]
fn a_fallback_answers_for_its_method_in_its_class_only() {
    #[objc_class]
    #[derive(Default)]
    struct Door;
    #[objc_class]
    impl Door {
        fn is_locked(&self) -> bool;
        fn is_open(&self) -> bool;
    }

    let door = Id::new(Door::default());
    let guard = CrashGuard::new().with_fallback(method!(Door::is_locked), |cause| {
        matches!(cause, SendError::Unrecognized { .. })
    });
    let reports = under(guard, || {
        assert!(door.is_locked());
        panic_message(|| door.is_open());
        panic_message(|| msg_send![greeter(), is_locked => bool]);
        panic_message(|| msg_send![door, is_locked => u8]);
    });
    assert_eq!(reports.iter().filter(|report| report.is_rescued()).count(), 1);
}
