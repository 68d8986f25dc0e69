//! Invocations that outlive their send.

use std::rc::Rc;
use std::sync::Mutex;
use std::thread;

use objrt::StoredInvocation;
use objrt::prelude::*;

use crate::{assert_mentions, greeter};

#[objc_class(extends = Proxy)]
#[derive(Default)]
struct Recorder {
    stored: Mutex<Vec<StoredInvocation>>,
    gives_default: bool,
}

#[objc_class]
impl Recorder {
    #[forward_invocation]
    fn record(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        let stored = invocation.to_stored()?;
        self.stored.lock().unwrap().push(stored);
        if self.gives_default { invocation.set_default_result() } else { Ok(()) }
    }
}

impl Recorder {
    fn last(&self) -> StoredInvocation {
        self.stored.lock().unwrap().pop().unwrap()
    }
}

#[test]
fn a_recorder_that_sets_no_result_fails_or_gives_the_default() {
    let recorder = Id::new(Recorder::default());
    let result = try_msg_send![recorder, owner => Id<Object>];
    assert!(matches!(result, Err(SendError::NoResult { .. })));
    assert_eq!(recorder.last().selector(), sel!(owner));

    let recorder = Id::new(Recorder { gives_default: true, ..Recorder::default() });
    assert!(msg_send![recorder, owner => Option<Id<Object>>].is_none());
    assert_eq!(recorder.last().selector(), sel!(owner));
}

#[test]
fn a_stored_invocation_owns_its_arguments_and_replays_anywhere() {
    let recorder = Id::new(Recorder::default());
    msg_send![recorder, greet: &String::from("Ann")];
    msg_send![recorder, shout: String::from("hi")];
    let (shout, greet) = (recorder.last(), recorder.last());
    let replays = thread::spawn(move || {
        let replay = |stored: &StoredInvocation| stored.replay_with_target(&greeter()).unwrap();
        [&greet, &greet, &shout, &shout].map(|stored| replay(stored).downcast::<String>().unwrap())
    });
    assert_eq!(replays.join().unwrap(), ["hello Ann", "hello Ann", "HI", "HI"]);
}

#[test]
fn a_stored_invocation_retains_objects_but_not_a_weak_target() {
    let (recorder, argument, target) = (Id::new(Recorder::default()), greeter(), greeter());
    msg_send![recorder, isKindOf: &argument];
    let mut stored = recorder.last();
    stored.set_weak_target(&target);
    assert_eq!((Id::strong_count(&argument), Id::strong_count(&target)), (2, 1));
    assert!(stored.replay().is_err());
    drop(target);
    assert!(stored.replay().is_ok());
    drop(stored);
    assert_eq!(Id::strong_count(&argument), 1);
}

#[test]
fn an_argument_that_cannot_be_stored_is_named() {
    let recorder = Id::new(Recorder::default());
    let error = try_msg_send![recorder, share: Rc::new(1_u8)].unwrap_err();
    assert_mentions(&error.to_string(), &["share:", "Rc<u8>"]);
}
