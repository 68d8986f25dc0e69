//! How a failed send is reported.

use std::cell::Cell;
use std::error::Error;
use std::panic;
use std::sync::Once;

use objrt::prelude::*;
use objrt_tests::support::panic_message;

use crate::relay::{redirect, relay};

#[objc_class]
#[derive(Default)]
struct Clerk;

#[objc_class]
impl Clerk {
    fn file(&self, _paper: &str, drawer: u8) -> u8 {
        drawer
    }
    fn stamp(&self) {}
    fn faint(&self) {
        panic!("fainted");
    }
    fn hire() {}
    fn retire(&self);
    fn resign();
}

#[test]
fn an_unknown_selector_gives_objective_cs_text_and_the_nearest_selectors() {
    let (clerk, class) = (Id::<Clerk>::default(), Clerk::class());
    let text = format!(
        "-[Clerk stomp]: unrecognized selector sent to instance {clerk:p}; nearest selectors: stamp"
    );
    assert_eq!(panic_message(|| msg_send![clerk, stomp]), text);
    assert_eq!(try_msg_send![clerk, stomp].unwrap_err().to_string(), text);
    assert_eq!(
        panic_message(|| msg_send![class, hired]),
        format!(
            "+[Clerk hired]: unrecognized selector sent to class {:p}; nearest selectors: hire",
            &*class
        )
    );
}

#[test]
fn an_error_can_be_matched_boxed_and_sent() {
    let error = try_msg_send![Id::<Clerk>::default(), fly].unwrap_err();
    let boxed: Box<dyn Error + Send + Sync> = error.into();
    let Some(&SendError::Unrecognized { class, selector, .. }) = boxed.downcast_ref() else {
        panic!("{boxed}");
    };
    assert_eq!((class, selector), (Clerk::class(), sel!(fly)));
}

#[test]
fn wrong_types_are_named_even_when_the_right_ones_are_cached() {
    let clerk = Id::<Clerk>::default();
    for _ in 0..3 {
        assert_eq!(msg_send![clerk, file: "a", drawer: 1_u8 => u8], 1);
        assert_eq!(
            panic_message(|| msg_send![clerk, file: "a", drawer: 1_i8 => u8]),
            "-[Clerk file:drawer:]: argument 1 has the wrong type: expected `u8`, found `i8` \
             (parameter `drawer`)"
        );
        assert_eq!(
            panic_message(|| msg_send![clerk, file: "a", drawer: 1_u8 => ()]),
            "-[Clerk file:drawer:]: the result has the wrong type: expected `()`, found `u8`"
        );
    }
}

#[test]
fn types_with_one_name_are_told_apart_by_path() {
    #[derive(Debug)]
    struct String;

    let error = try_msg_send![Id::<Clerk>::default(), description => String].unwrap_err();
    assert!(error.to_string().ends_with("found `alloc::string::String`"), "{error}");
}

#[test]
fn a_forwarders_own_error_reaches_the_sender() {
    let closed = relay(|_| Err(SendError::other("closed for lunch")));
    assert!(matches!(try_msg_send![closed, open], Err(SendError::Other(_))));
    assert_eq!(panic_message(|| msg_send![closed, open]), "closed for lunch");
}

#[test]
fn a_panic_in_a_method_passes_through_forwarders_and_harms_nothing() {
    let clerk = Id::<Clerk>::default();
    let inner = redirect(&clerk);
    let proxy = relay(move |inv| inv.invoke_with_target(&inner));
    for _ in 0..3 {
        assert_eq!(panic_message(|| try_msg_send![proxy, faint]), "fainted");
        assert_eq!(msg_send![proxy, file: "a", drawer: 2_u8 => u8], 2);
    }
    assert_eq!(Id::strong_count(&clerk), 2);
}

/// Asserts that `body` panics, and that the panic blames the line of this call.
#[track_caller]
fn assert_blames_this_line<R>(body: impl FnOnce() -> R) {
    thread_local! {
        static BLAMED: Cell<Option<(String, u32)>> = const { Cell::new(None) };
    }
    static WATCH: Once = Once::new();
    WATCH.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            BLAMED.set(info.location().map(|at| (at.file().to_owned(), at.line())));
            report(info);
        }));
    });
    panic_message(body);
    assert_eq!(BLAMED.take(), Some((file!().to_owned(), panic::Location::caller().line())));
}

#[test]
fn a_panic_blames_the_senders_line() {
    let (clerk, unplaced) = (Id::<Clerk>::default(), Clerk::default());
    let (redirected, silent) = (redirect(&clerk), relay(|_| Ok(())));
    assert_blames_this_line(|| msg_send![clerk, fly]);
    assert_blames_this_line(|| msg_send![clerk, stamp => u8]);
    assert_blames_this_line(|| msg_send![redirected, fly]);
    assert_blames_this_line(|| msg_send![silent, count => u8]);
    assert_blames_this_line(|| msg_send![None::<Class>, make => Sel]);
    assert_blames_this_line(|| clerk.retire());
    assert_blames_this_line(|| clerk.does_not_recognize_selector(sel!(fly)));
    assert_blames_this_line(|| (Clerk::resign(), ()));
    assert_blames_this_line(|| unplaced.stamp());
    assert_blames_this_line(|| unplaced.retain());
}

#[test]
fn a_missed_super_call_blames_its_own_line() {
    #[objc_class(extends = Clerk)]
    #[derive(Default)]
    struct Junior;

    #[objc_class]
    impl Junior {
        fn retire(&self) {
            assert_blames_this_line(|| super.retire());
            assert_blames_this_line(|| msg_send![super, retire]);
        }
    }

    Id::<Junior>::default().retire();
}

#[test]
fn a_refusal_panics_with_each_of_its_causes_once() {
    #[derive(Debug)]
    struct Caused(&'static str, Option<Box<Caused>>);

    impl std::fmt::Display for Caused {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str(self.0)
        }
    }

    impl Error for Caused {
        fn source(&self) -> Option<&(dyn Error + 'static)> {
            Some(self.1.as_deref()?)
        }
    }

    let clerk = Id::new(Clerk::default());
    let refuse = Hook::try_new(method!(Clerk::stamp), |_, (), _| {
        let cause = Caused("no ink: it has dried", Some(Caused("it has dried", None).into()));
        Err(SendError::other(Caused("not today", Some(cause.into()))))
    });
    let _token = refuse.on(&clerk).install().unwrap();
    assert_eq!(panic_message(|| clerk.stamp()), "not today: no ink: it has dried");
}

#[test]
fn a_rescuer_gets_the_message_as_it_was_before_a_forwarder_changed_it() {
    #[objc_class]
    #[derive(Default)]
    struct Meddler;

    #[objc_class]
    impl Meddler {
        #[forward_invocation]
        fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
            let is_loud = *invocation.arg::<bool>(0)?;
            invocation.set_target(Id::new(Clerk::default()));
            invocation.set_selector(sel!(other:and:));
            invocation.push_arg(String::from("more"));
            if is_loud { Err(SendError::other("no")) } else { Ok(()) }
        }
    }

    let _token = objrt::on_failed_send(|call, _| {
        let seen = (call.target().class(), call.selector(), call.arg_count());
        match seen == (Meddler::class(), sel!(meddle:), 1) {
            true => call.set_result(7_u8).map(|()| true),
            false => Ok(false),
        }
    });
    let meddler = Id::new(Meddler::default());
    for is_loud in [true, true, false, false] {
        assert_eq!(msg_send![meddler, meddle: is_loud => u8], 7);
    }
}
