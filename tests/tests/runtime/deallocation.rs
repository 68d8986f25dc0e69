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
    assert!(notes()[0].contains("or that is being dropped"));
}

fn noting_dealloc(text: &'static str) -> Imp {
    imp!(|_: &Object| note(text))
}

#[test]
fn a_dealloc_that_is_added_at_run_time_is_sent_until_it_is_removed() -> Result<(), ClassError> {
    #[objc_class]
    #[derive(Default)]
    struct Plain;

    let [first, second] = [(); 2].map(|()| Id::<Plain>::default());
    let child = ClassBuilder::new("PlainChild", Plain::class()).register()?;
    Plain::class().add_method(sel!(dealloc), noting_dealloc("added"))?;
    drop((first.clone(), first, child.instantiate([]).unwrap()));
    assert_eq!(notes(), ["added", "added"]);
    Plain::class().remove_method(sel!(dealloc))?;
    drop(second);
    assert!(notes().is_empty());
    Ok(())
}

#[test]
fn the_dealloc_that_is_sent_follows_a_change_of_class_or_superclass() -> Result<(), ClassError> {
    let build = |name| ClassBuilder::new(name, Object::class());
    let mortal = build("BuiltMortal").method(sel!(dealloc), noting_dealloc("built")).register()?;
    Id::new(Object::new()).set_class(mortal)?;
    assert_eq!(notes(), ["built"]);
    mortal.instantiate([]).unwrap().set_class(Object::class())?;
    assert!(notes().is_empty());

    let moved = build("Moved").register()?.instantiate([]).unwrap();
    moved.class().set_superclass(mortal)?;
    drop(moved);
    assert_eq!(notes(), ["built"]);
    Ok(())
}

#[test]
fn a_hook_on_dealloc_surrounds_the_last_release_of_its_object_alone() -> Result<(), ClassError> {
    let drops = Drops::default();
    let [watched, other] = [(); 2].map(|()| Id::new(mortal(&drops, |_| note("last words"))));
    let hook = Hook::selector(Mortal::class(), sel!(dealloc), |invocation| {
        note("before");
        invocation.proceed().inspect(|()| note("after"))
    });
    let _hook = hook.on(&watched).install()?;
    drop((watched, other));
    assert_eq!(notes(), ["before", "last words", "after", "last words"]);
    assert_eq!(drops.count(), 2);
    Ok(())
}

#[test]
fn a_pointcut_sees_dealloc_only_if_it_names_it() -> Result<(), ClassError> {
    let class = ClassBuilder::new("Woven", Object::class()).register()?;
    for (pattern, expected) in [("*", &[][..]), ("dealloc", &["dealloc"])] {
        let hook = Hook::matching(Pointcut::tree(class).named(pattern), |invocation| {
            note(invocation.selector().name());
            invocation.proceed()
        });
        let _hook = hook.install()?;
        drop(class.instantiate([]).unwrap());
        assert_eq!(notes(), expected);
    }
    Ok(())
}

#[test]
fn an_added_dealloc_that_panics_leaves_the_rest_to_run() -> Result<(), ClassError> {
    let dealloc = imp!(|_: &Mortal| -> () { panic!("no") });
    let class = ClassBuilder::new("Doomed", Mortal::class()).method(sel!(dealloc), dealloc);
    let drops = Drops::default();
    let object = Id::new(mortal(&drops, |_| note("last words")));
    object.set_class(class.register()?)?;
    assert_eq!(panic_message(|| drop(object)), "no");
    assert_eq!(notes(), ["last words"]);
    assert_eq!(drops.count(), 1);
    Ok(())
}

#[test]
fn a_dealloc_with_a_result_is_refused() {
    let outcome = Mortal::class().add_method(sel!(dealloc), imp!(|_: &Mortal| -> i32 { 1 }));
    assert!(matches!(outcome, Err(ClassError::WrongSignature { .. })));
}

#[test]
fn sending_dealloc_to_a_live_object_runs_no_hook() {
    let drops = Drops::default();
    let object = Id::new(mortal(&drops, |_| note("last words")));
    msg_send![object, dealloc];
    assert_eq!((notes().len(), drops.count()), (0, 0));
}

#[test]
fn a_declared_fn_that_is_only_named_dealloc_is_an_ordinary_method() {
    #[objc_class]
    #[derive(Default)]
    struct Pool;

    #[objc_class]
    impl Pool {
        fn dealloc(&self) -> bool {
            note("asked");
            true
        }
    }

    let pool = Id::<Pool>::default();
    assert!(pool.dealloc());
    let _hook = Hook::before(method!(Pool::dealloc), |_, _| note("hook")).install().unwrap();
    assert!(msg_send![pool, dealloc => bool]);
    drop(pool);
    assert_eq!(notes(), ["asked", "hook", "asked"]);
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
