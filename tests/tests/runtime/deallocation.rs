//! What the last release does.

use std::sync::{Mutex, mpsc};
use std::{mem, thread};

use objrt::prelude::*;
use objrt::{Leak, LeakCause};
use objrt_tests::support::{Drops, Tracked, note, notes, panic_message};

struct Noisy(&'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        note(self.0);
    }
}

#[test]
fn hooks_run_subclass_first_on_a_whole_object_and_then_fields_drop() {
    #[objc_class]
    struct Parent {
        _field: Noisy,
    }

    #[objc_class]
    impl Parent {
        fn role(&self) -> String {
            "parent".into()
        }
        #[dealloc]
        fn leave(&self) {
            note(format!("Parent's hook sees a {}", self.role()));
        }
    }

    #[objc_class(extends = Parent)]
    struct Child {
        _field: Noisy,
    }

    #[objc_class]
    impl Child {
        fn role(&self) -> String {
            "child".into()
        }
        #[dealloc]
        fn leave(&self) {
            note("Child's hook");
        }
    }

    let base = Parent { base: Object::new(), _field: Noisy("Parent's field") };
    drop(Id::new(Child { base, _field: Noisy("Child's field") }).upcast::<Object>());
    assert_eq!(
        notes(),
        ["Child's hook", "Parent's hook sees a child", "Parent's field", "Child's field"]
    );
}

#[objc_class]
struct Mortal {
    last_words: Box<dyn Fn(&Mortal) + Send + Sync>,
    _field: Tracked,
}

#[objc_class]
impl Mortal {
    #[dealloc]
    fn die(&self) {
        (self.last_words)(self);
    }
}

fn mortal(drops: &Drops, last_words: impl Fn(&Mortal) + Send + Sync + 'static) -> Mortal {
    Mortal { base: Object::new(), last_words: Box::new(last_words), _field: drops.track() }
}

#[test]
fn a_value_that_was_never_placed_runs_no_hook() {
    let drops = Drops::default();
    drop(mortal(&drops, |_| note("hook")));
    assert_eq!((notes().len(), drops.count()), (0, 1));
}

#[test]
fn references_taken_in_the_hook_neither_revive_the_object_nor_drop_it_twice() {
    let drops = Drops::default();
    drop(Id::new(mortal(&drops, |this| {
        let weak = Id::downgrade(&this.retain());
        note(format!("upgrades: {}", weak.upgrade().is_some()));
    })));
    assert_eq!(notes(), ["upgrades: false"]);
    assert_eq!(drops.count(), 1);
}

#[test]
fn a_reference_that_escapes_the_hook_leaks_the_object_and_is_reported() {
    static ESCAPED: Mutex<Option<Id<Mortal>>> = Mutex::new(None);
    let (drops, (report, reports)) = (Drops::default(), mpsc::channel());
    let _token = Leak::on_report(move |leak| {
        if leak.class == Mortal::class() {
            report.send(leak.cause).unwrap();
        }
    });

    drop(Id::new(mortal(&drops, |this| *ESCAPED.lock().unwrap() = Some(this.retain()))));
    let escaped = ESCAPED.lock().unwrap().take().unwrap();
    assert!(escaped.description().starts_with("<Mortal: "));
    drop(escaped);
    assert_eq!(reports.try_iter().collect::<Vec<_>>(), [LeakCause::EscapedDealloc]);
    assert_eq!(drops.count(), 0);
}

#[test]
fn a_panicking_hook_still_drops_the_fields() {
    let drops = Drops::default();
    let object = Id::new(mortal(&drops, |_| panic!("no")));
    let weak = Id::downgrade(&object);
    assert_eq!(panic_message(|| drop(object)), "no");
    assert_eq!((drops.count(), weak.upgrade()), (1, None));
}

#[test]
fn a_base_that_drop_moves_out_is_unplaced() {
    #[objc_class]
    #[derive(Default)]
    struct Thief;

    impl Drop for Thief {
        fn drop(&mut self) {
            let stolen = mem::take(&mut self.base);
            assert!(stolen.downcast_ref::<Self>().is_none());
            note(try_msg_send![stolen, description].unwrap_err().to_string());
        }
    }

    drop(Id::<Thief>::default());
    assert!(notes()[0].ends_with("or that is being dropped"));
}

#[objc_class]
struct Link {
    _next: Vec<Id<Object>>,
    _field: Tracked,
}

const LENGTH: usize = 100_000;

/// A chain of links, each of which also holds what `extra` gives for its position.
fn chain(drops: &Drops, extra: impl Fn(usize) -> Option<Id<Object>>) -> Id<Object> {
    (0..LENGTH).fold(Id::new(Object::new()), |next, position| {
        let _next = [next].into_iter().chain(extra(position)).collect();
        Id::new(Link { base: Object::new(), _next, _field: drops.track() }).upcast()
    })
}

#[test]
fn a_long_chain_drops_on_a_small_stack() {
    let drops = Drops::default();
    let head = chain(&drops, |_| Some(Id::new(mortal(&drops, |_| {})).upcast()));
    let small = thread::Builder::new().stack_size(256 << 10);
    small.spawn(|| drop(head)).unwrap().join().unwrap();
    assert_eq!(drops.count(), 2 * LENGTH);
}

#[test]
fn a_panic_deep_in_a_chain_drops_the_rest() {
    let drops = Drops::default();
    let bomb = || Id::new(mortal(&drops, |_| panic!("deep"))).upcast();
    let head = chain(&drops, |position| (position == LENGTH / 2).then(bomb));
    assert_eq!(panic_message(|| drop(head)), "deep");
    assert_eq!(drops.count(), LENGTH + 1);
}

#[test]
fn objects_work_while_their_thread_exits() {
    thread_local! {
        static KEPT: Mutex<Option<Id<Object>>> = const { Mutex::new(None) };
    }
    let drops = Drops::default();
    let chatty = || {
        let last_words = |this: &Mortal| {
            assert!(try_msg_send![this, fly].is_err());
            assert!(this.to_string().starts_with("<Mortal"));
        };
        Id::new(mortal(&drops, last_words)).upcast()
    };
    let head = chain(&drops, |position| (position == 0).then(chatty));
    thread::spawn(|| KEPT.with(|kept| *kept.lock().unwrap() = Some(head))).join().unwrap();
    assert_eq!(drops.count(), LENGTH + 1);
}
