//! The feature `tracing`. A log slows every send in the process, so this is a binary of its own.

#![forbid(unsafe_code)]

use std::fmt;

use objrt::prelude::*;
use objrt_tests::support::{note, notes};
use tracing::field::Field;
use tracing::span::{Attributes, Id as SpanId, Record};
use tracing::{Event, Level, Metadata, Subscriber};

/// Notes each field of the runtime's events.
struct Noter;

impl Subscriber for Noter {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == "objrt" && *metadata.level() == Level::TRACE
    }

    fn event(&self, event: &Event<'_>) {
        event.record(&mut |name: &Field, value: &dyn fmt::Debug| note(format!("{name}={value:?}")));
    }

    fn new_span(&self, _: &Attributes<'_>) -> SpanId {
        SpanId::from_u64(1)
    }

    fn record(&self, _: &SpanId, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &SpanId, _: &SpanId) {}
    fn enter(&self, _: &SpanId) {}
    fn exit(&self, _: &SpanId) {}
}

#[objc_class]
#[derive(Default)]
struct Traced;

/// Each log reports every thread's sends.
static ONE_LOG: std::sync::Mutex<()> = std::sync::Mutex::new(());

#[test]
fn each_send_is_an_event_until_the_token_drops() {
    let _one_log = ONE_LOG.lock();
    let object = Id::new(Traced::default());
    object.description();
    tracing::subscriber::with_default(Noter, || {
        let token = MessageLog::trace();
        object.description();
        drop(token);
        object.description();
    });
    let expected = [
        "message=- Traced Object description",
        r#"start_class="Traced""#,
        r#"implementing_class="Object""#,
        r#"selector="description""#,
        "step=objc_msgSend",
    ];
    assert_eq!(notes(), expected);
}

#[test]
fn a_subscriber_may_format_values_that_send_messages() {
    struct Named(Id<Traced>);
    impl fmt::Debug for Named {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "{} {}", self.0, self.0.hash())
        }
    }

    let (done, finished) = std::sync::mpsc::channel();
    let subscriber =
        tracing_subscriber::fmt().with_max_level(Level::TRACE).with_writer(std::io::sink);
    let work = move || {
        let _token = MessageLog::trace();
        let span = tracing::info_span!("request", user = tracing::field::Empty).entered();
        span.record("user", tracing::field::debug(Named(Id::default())));
        tracing::info!(user = ?Named(Id::default()));
        done.send(()).unwrap();
    };
    let _one_log = ONE_LOG.lock();
    let thread =
        std::thread::spawn(|| tracing::subscriber::with_default(subscriber.finish(), work));
    finished.recv_timeout(std::time::Duration::from_secs(60)).expect("the thread should not hang");
    thread.join().unwrap();
}
