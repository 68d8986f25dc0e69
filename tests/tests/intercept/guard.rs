//! The crash guard. Each is confined to a scope, so that it rescues no other test's send.

use std::sync::{Arc, Mutex};

use objrt::CrashReport;
use objrt::prelude::*;
use objrt_tests::support::{Drops, note, notes, panic_message};

use crate::{Agent, Greeter, agent_for, assert_mentions, forwarding_to, greeter};

/// Runs `body` under `guard`, and returns the reports.
pub fn under(guard: CrashGuard, body: impl FnOnce()) -> Vec<CrashReport> {
    let (scope, reports) = (Scope::new(), Arc::new(Mutex::new(Vec::new())));
    let shared = reports.clone();
    let keep = move |report: &CrashReport| shared.lock().unwrap().push(report.clone());
    let _guard = guard.on_report(keep).within(&scope).install();
    scope.run(body);
    std::mem::take(&mut reports.lock().unwrap())
}

fn guarded(body: impl FnOnce()) -> Vec<CrashReport> {
    under(CrashGuard::new().with_defaults(), body)
}

pub fn only(reports: Vec<CrashReport>) -> CrashReport {
    let [report] = reports.try_into().expect("there should be one report");
    report
}

#[derive(Debug)]
struct NoDefault;

#[test]
fn a_report_names_the_send_its_types_and_its_place_but_no_value() {
    let line = line!() + 2;
    let report = only(guarded(|| {
        assert_eq!(msg_send![greeter(), log_in: "s3cret", tries: 3_u8 => String], "");
    }));
    assert_eq!((report.class(), report.selector()), (Greeter::class(), sel!(log_in:tries:)));
    assert_eq!((report.location().file(), report.location().line()), (file!(), line));
    assert!(report.is_rescued() && report.arg_values().is_none() && report.backtrace().is_none());
    let (text, place) = (report.to_string(), format!("guard.rs:{line}"));
    assert_mentions(&text, &["-[Greeter log_in:tries:](&str, u8) -> String", &place, "unrecog"]);
    assert!(!format!("{report} {report:?}").contains("s3cret"));
}

#[test]
fn values_and_a_backtrace_come_on_request() {
    let guard = CrashGuard::new().with_arg_values().with_backtrace();
    let report = only(under(guard, || msg_send![greeter(), log_in: "s3cret", tries: 3_u8]));
    assert_mentions(&report.to_string(), &["(&str = \"s3cret\", u8 = 3)"]);
    assert!(report.backtrace().is_some());
}

#[test]
fn class_methods_are_guarded() {
    let report = only(guarded(|| assert_eq!(msg_send![Greeter::class(), census => u64], 0)));
    assert_mentions(&report.to_string(), &["guarded +[Greeter census]() -> u64"]);
}

#[test]
fn type_mismatches_are_guarded_with_or_without_a_hook() {
    let (person, drops) = (greeter(), Drops::default());
    let mismatches = || {
        assert_eq!(msg_send![person, double: drops.track() => i64], 0);
        assert_eq!(msg_send![person, double: 1_i64 => String], "");
    };
    assert_eq!(guarded(mismatches).len(), 2);
    let hook = Hook::new(method!(Greeter::double), |_, args, next| next.call(args));
    let _token = hook.on(&person).install().unwrap();
    let reports = guarded(mismatches);
    assert!(matches!(reports[0].cause(), SendError::ArgumentType { .. }));
    assert!(matches!(reports[1].cause(), SendError::ResultType { .. }));
    assert_eq!((drops.count(), notes().len()), (2, 0));
}

#[test]
fn a_result_that_can_hold_the_error_gets_it() {
    #[derive(Debug)]
    struct AppError(SendError);
    impl From<SendError> for AppError {
        fn from(error: SendError) -> Self {
            Self(error)
        }
    }

    let reports = guarded(|| {
        let own = msg_send![greeter(), load => Result<NoDefault, AppError>];
        assert!(matches!(own, Err(AppError(SendError::Unrecognized { .. }))));
        let boxed = msg_send![greeter(), load => Result<(), Box<dyn std::error::Error>>];
        assert_mentions(&boxed.unwrap_err().to_string(), &["-[Greeter load]"]);
    });
    assert_eq!(reports.len(), 2);
}

#[test]
fn real_forwarding_comes_first_whichever_was_set_up_first() {
    let person = greeter();
    let earlier = agent_for(&person);
    let reports = guarded(|| {
        let later = Id::new(Object::new());
        let _token = forwarding_to(&person).on(&later).install().unwrap();
        for agent in [earlier.as_ref(), &*later] {
            assert_eq!(msg_send![agent, double: 2_i64 => i64], 4);
            assert_eq!(msg_send![agent, bogus => i64], 0);
        }
    });
    assert_eq!(reports.len(), 2);
    assert_mentions(&reports[0].to_string(), &["-[Agent bogus]", "-[Greeter bogus]: unrecog"]);
}

#[test]
fn a_send_through_a_proxy_is_guarded_once_as_either_class() {
    let person = greeter();
    let agent = agent_for(&person);
    let proxy = Id::new(WeakProxy::new(&agent));
    for class in [Proxy::class(), Greeter::class()] {
        let report = only(under(CrashGuard::new().matching(Pointcut::tree(class)), || {
            assert_eq!(msg_send![proxy, bogus => Option<i64>], None);
        }));
        assert_eq!(report.class(), WeakProxy::class());
    }
}

#[test]
fn probing_gets_the_same_answers_under_a_guard() {
    let person = greeter();
    let probe = || {
        [sel!(greet:), sel!(fly)].map(|selector| {
            let signature = person.method_signature_for_selector(selector);
            (person.responds_to(selector), signature, Greeter::class().instance_method(selector))
        })
    };
    let unguarded = probe();
    let reports = guarded(|| {
        msg_send![person, fly];
        assert_eq!(probe(), unguarded);
        assert!(try_msg_send![person, fly].is_err());
        assert!(try_msg_send![person, double: "two" => i64].is_err());
        assert!(person.perform(sel!(fly), vec![]).is_err());
    });
    assert_eq!(reports.len(), 1);
}

#[test]
fn declared_methods_without_bodies_are_guarded_even_inside_a_hook() {
    #[objc_protocol]
    trait Delegate {
        #[optional]
        fn rows(&self) -> usize;
    }
    #[objc_class]
    #[derive(Default)]
    struct Lazy;
    #[objc_class]
    impl Lazy {
        fn columns(&self) -> usize;
    }
    #[objc_class]
    impl Delegate for Lazy {}

    let lazy = Id::new(Lazy::default());
    let reports = guarded(|| {
        assert_eq!(lazy.clone().upcast::<dyn Delegate>().rows(), 0);
        assert_eq!(lazy.columns(), 0);
        let hook = Hook::new(method!(Lazy::columns), |_, (), next| next.call(()) + 1);
        let _token = hook.install().unwrap();
        assert_eq!(lazy.columns(), 1);
    });
    let files: Vec<_> = reports.iter().map(|report| report.location().file()).collect();
    assert_eq!(files, [file!(); 3]);
}

#[test]
fn guards_stack_and_each_keeps_to_its_pointcut() {
    let only_fly = CrashGuard::new().matching(Pointcut::tree(Greeter::class()).named("fly"));
    let narrow = under(only_fly, || {
        let wide = guarded(|| {
            assert_eq!(msg_send![greeter(), fly => String], "");
            msg_send![greeter(), swim];
        });
        assert_eq!(wide.len(), 2);
        assert_mentions(&panic_message(|| msg_send![greeter(), swim]), &["unrecognized"]);
        panic_message(|| msg_send![Id::new(Agent::default()), fly]);
    });
    assert_eq!(only(narrow).selector(), sel!(fly));
    assert_mentions(&panic_message(|| msg_send![greeter(), fly]), &["unrecognized"]);
}

#[test]
fn a_hooks_refusal_is_not_turned_into_a_success() {
    let person = greeter();
    let deny = Hook::try_new(method!(Greeter::double), |_, _, _| Err(SendError::other("denied")));
    let _token = deny.on(&person).install().unwrap();
    let guard = CrashGuard::new().catching_panics(Pointcut::tree(Agent::class()));
    assert!(under(guard, || assert_eq!(panic_message(|| person.double(1)), "denied")).is_empty());
}

#[test]
fn repeats_are_counted_for_each_class_selector_and_place() {
    let reports = guarded(|| {
        for _ in 0..2 {
            for object in [greeter().upcast(), Id::new(Object::new())] {
                msg_send![object, fly];
            }
            msg_send![greeter(), fly];
        }
    });
    assert_eq!(reports.iter().map(CrashReport::count).collect::<Vec<_>>(), [1, 1, 1, 2, 2, 2]);
    assert_mentions(&reports[5].to_string(), &["(2 times)"]);
}

#[test]
fn a_flood_of_different_sends_displaces_only_rare_counts() {
    let [frequent, rare] = [Greeter::class(), Agent::class()];
    let build = |n| ClassBuilder::new(format!("Flood{n}"), Object::class()).register().unwrap();
    let flood = (0..1500).flat_map(|n| [build(n), frequent]);
    let classes = [frequent, rare].into_iter().chain(flood).chain([rare]);
    let reports = guarded(|| classes.for_each(|class| msg_send![class, fly]));
    let [.., frequent, rare] = &reports[..] else { panic!("too few reports") };
    assert_eq!((frequent.count(), rare.count()), (1501, 1));
}

#[test]
fn a_super_call_that_misses_is_guarded() {
    #[objc_class]
    #[derive(Default)]
    struct Orphan;
    #[objc_class]
    impl Orphan {
        fn age(&self) -> u8 {
            msg_send![super, age => u8] + 1
        }
    }

    let report = only(guarded(|| assert_eq!(Id::new(Orphan::default()).age(), 1)));
    assert_mentions(&report.to_string(), &["-[Orphan age]"]);
}

#[test]
fn a_forwarding_cycle_is_guarded() {
    let first = Id::new(Agent::default());
    let second = Id::new(WeakProxy::new(&first));
    first.set_client(Some(second.clone().upcast()));
    let report = only(guarded(|| assert_eq!(msg_send![first, fly => u8], 0)));
    assert!(matches!(report.cause(), SendError::ForwardingCycle { .. }));
}

#[test]
fn a_handler_that_sends_an_unknown_message_does_not_recurse() {
    let scope = Scope::new();
    let handler = |report: &CrashReport| {
        note(format!("{} {}", report.selector(), msg_send![greeter(), upload => u8]));
    };
    let _guard = CrashGuard::new().with_defaults().on_report(handler).within(&scope).install();
    scope.run(|| [msg_send![greeter(), fly], msg_send![greeter(), swim]]);
    assert_eq!(notes(), ["fly 0", "swim 0"]);
}

#[test]
fn a_panic_in_a_handler_unwinds_and_leaves_the_guard_working() {
    let (scope, drops) = (Scope::new(), Drops::default());
    let handler = |report: &CrashReport| match report.selector() == sel!(fly:) {
        true => panic!("handler"),
        false => note("reported"),
    };
    let _guard = CrashGuard::new().on_report(handler).within(&scope).install();
    scope.run(|| {
        assert_eq!(panic_message(|| msg_send![greeter(), fly: drops.track() => String]), "handler");
        msg_send![greeter(), swim];
    });
    assert_eq!((drops.count(), notes().len()), (1, 1));
}
