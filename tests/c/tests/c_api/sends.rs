//! What a send from C checks, who owns what, and how it fails.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
use std::thread;

use objrt::prelude::*;

use crate::conventions::{Point, Row};
use crate::{c_functions, c_tests, fresh, send_number};

c_functions! {
    fn send_object(receiver: &Object, selector: Sel, argument: &Object) -> Option<Id<Object>>;
    fn look_up_super_and_wait(receiver: &Object, from: Class, selector: Sel, between: Sel) -> i64;
    fn check_borrows_only_books(receiver: &Object);
    fn check_send_fails(receiver: &Object, selector: Sel, why: *const c_char);
}

c_tests! {
    an_unrecognized_selector_gives_the_usual_message_and_zero,
    a_null_selector_or_super_class_is_an_error,
    types_that_c_cannot_be_trusted_with_are_refused,
    object_arguments_are_checked_for_nil_and_class,
    a_refused_send_gives_a_struct_of_zeros,
    references_are_checked_pointers,
    a_class_takes_class_methods_after_initialize,
    a_forwarding_cycle_is_an_error,
    colliding_selectors_each_find_their_own_method,
}

#[derive(Debug, Encode)]
#[repr(i32)]
#[allow(dead_code, reason = "no value may ever be made")]
pub enum Colour {
    Red,
}

#[derive(Encode)]
#[repr(C, packed)]
struct Packed(u8, u32);

/// It has the size and alignment that its encoding implies, but not the offsets.
#[derive(Encode)]
#[repr(C)]
struct Nested(Packed, u64);

/// A reference that says that it is an integer.
struct Impostor(#[allow(dead_code, reason = "no value may ever be made")] &'static u8);

impl Encode for Impostor {
    fn encoding() -> objrt::encoding::Encoding {
        usize::encoding()
    }
}

#[derive(Encode)]
#[repr(C)]
struct Harbouring(Impostor);

#[objc_class]
#[derive(Default)]
pub struct Book;

#[objc_class]
#[derive(Default)]
struct Shelf;

#[objc_class]
impl Shelf {
    #[selector("takeEnum:")]
    fn take_enum(&self, _: Colour) {}
    #[selector("takeNonNull:")]
    fn take_non_null(&self, _: NonNull<i32>) {}
    #[selector("takePacked:")]
    fn take_packed(&self, _: Packed) {}
    #[selector("takeNested:")]
    fn take_nested(&self, _: Nested) {}
    #[selector("takeImpostor:")]
    fn take_impostor(&self, _: Impostor) {}
    #[selector("takeHarbouring:")]
    fn take_harbouring(&self, _: Harbouring) {}
    #[selector("takeArray:")]
    fn take_array(&self, _: [i32; 2]) {}

    fn borrow(&self, _: &Book) -> i64 {
        1
    }

    fn maybe(&self, book: Option<&Book>) -> i64 {
        if book.is_some() { 1 } else { 2 }
    }

    fn keep(&self, book: Id<Book>) -> Id<Book> {
        book
    }

    fn place(&self, at: Point, _book: &Book) -> Row {
        Row { cells: [at.x as i64; 5], scale: at.y }
    }

    fn increase(&self, total: &mut i32, by: Option<&i32>) {
        *total += by.unwrap_or(&1);
    }

    fn pointer(&self, pointer: *mut c_void) -> *mut c_void {
        pointer
    }

    fn count(&self) -> i64 {
        1
    }

    fn explode(&self) -> i64 {
        panic!("exploded")
    }

    fn declared(&self) -> i64;
}

static INITIALIZATIONS: AtomicI64 = AtomicI64::new(0);

#[objc_class]
struct Lazy;

#[objc_class]
impl Lazy {
    #[initialize]
    fn initialize(_: Class) {
        INITIALIZATIONS.fetch_add(1, Relaxed);
    }

    fn initializations() -> i64 {
        INITIALIZATIONS.load(Relaxed)
    }
}

#[objc_class]
#[derive(Default)]
struct Loop;

#[objc_class]
impl Loop {
    #[forwarding_target_for_selector]
    fn target(&self, _: Sel) -> Option<Id<Object>> {
        Some(Id::new(Self::default()).upcast())
    }
}

#[test]
fn an_argument_is_borrowed_and_a_result_is_owned() {
    let (shelf, book) = (Id::new(Shelf::default()), Id::new(Book::default()));
    let round_trip = || {
        let result = send_object(&shelf, sel!(keep:), &book);
        assert_eq!(Id::strong_count(&book), 2);
        drop(result);
        assert_eq!(Id::strong_count(&book), 1);
    };
    round_trip();
    let hook = Hook::new(method!(Shelf::keep), |_, args, next| next.call(args));
    let _hook = hook.on(&shelf).install().unwrap();
    round_trip();
}

#[test]
fn arguments_are_checked_on_the_way_to_a_hook_or_a_forwarding_target() {
    let (shelf, agent) = (fresh("Checking", Shelf::class()), fresh("Passing", Object::class()));
    let hook = Hook::before(method!(Shelf::borrow), |_, _| {});
    let _hook = hook.in_class(shelf.class()).install().unwrap();
    let kept = Id::downgrade(&shelf);
    let target = imp!(|_: &Object, _selector: Sel| -> Option<Id<Object>> { kept.upgrade() });
    agent.class().add_method(sel!(forwardingTargetForSelector:), target).unwrap();
    for receiver in [&shelf, &agent] {
        check_borrows_only_books(receiver);
    }
    assert_eq!(Id::strong_count(&shelf), 1);
}

#[test]
fn a_forwarded_send_sees_each_change() {
    let (shelf, agent) = (fresh("Final", Shelf::class()), fresh("Interim", Object::class()));
    let (target, count) = (shelf.clone(), sel!(count));
    let target = imp!(|_: &Object, _selector: Sel| -> Option<Id<Object>> { Some(target.clone()) });
    agent.class().add_method(sel!(forwardingTargetForSelector:), target).unwrap();
    let twice = || [send_number(&agent, count), send_number(&agent, count)];
    assert_eq!(twice(), [1; 2]);
    for (object, result) in [(&shelf, 2), (&agent, 3)] {
        object.class().add_method(count, imp!(|_: &Object| -> i64 { result })).unwrap();
        assert_eq!(twice(), [result; 2]);
    }
}

#[test]
fn a_warm_send_sees_each_change() {
    let (object, count) = (fresh("Changing", Shelf::class()), sel!(count));
    let twice = || [send_number(&object, count), send_number(&object, count)];
    assert_eq!(twice(), [1; 2]);
    object.class().add_method(count, imp!(|_: &Shelf| -> i64 { 2 })).unwrap();
    assert_eq!(twice(), [2; 2]);
    let hook = Hook::new(method!(Shelf::count), |_, (), next| next.call(()) + 10);
    let hook = hook.on(&object.clone().downcast::<Shelf>().unwrap()).install().unwrap();
    assert_eq!(twice(), [12; 2]);
    drop(hook);
    object.class().remove_method(count).unwrap();
    assert_eq!(twice(), [1; 2]);
}

#[test]
fn a_change_that_a_pointcuts_filter_makes_is_seen_by_later_sends() {
    for (name, patience) in [("FilteredOnce", 1), ("FilteredTwice", 2)] {
        let (object, count) = (fresh(name, Shelf::class()), sel!(count));
        assert_eq!(send_number(&object, count), 1);
        let answer = Arc::new(AtomicI64::new(1));
        let latest = answer.clone();
        let pointcut = Pointcut::tree(object.class()).named("count").filter(move |class, _| {
            if latest.load(Relaxed) <= patience {
                let number = latest.fetch_add(1, Relaxed) + 1;
                class.replace_method(count, imp!(|_: &Shelf| -> i64 { number })).unwrap();
            }
            false
        });
        let _hook = Hook::matching(pointcut, Invocation::proceed).install().unwrap();
        for _ in 0..3 {
            send_number(&object, count);
        }
        assert_eq!(answer.load(Relaxed), patience + 1);
        assert_eq!(send_number(&object, count), patience + 1);
    }
}

#[test]
fn a_change_is_seen_at_once_while_other_threads_send() {
    let (object, is_done) = (fresh("Contended", Shelf::class()), AtomicBool::new(false));
    let compiled = Shelf::class().instance_method(sel!(count)).unwrap().imp();
    let imps = [(compiled, 1), (imp!(|_: &Shelf| -> i64 { 2 }), 2)];
    let is_seen = |(imp, result): &(Imp, i64)| {
        object.class().replace_method(sel!(count), imp.clone()).unwrap();
        send_number(&object, sel!(count)) == *result
    };
    thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                assert!(matches!(send_number(&object, sel!(count)), 1 | 2));
            }
        });
        let all_seen = imps.iter().cycle().take(4000).all(is_seen);
        is_done.store(true, Relaxed);
        assert!(all_seen);
    });
}

#[test]
fn a_declared_method_gives_a_forwarder_its_types() {
    let object = fresh("Declaring", Shelf::class());
    check_send_fails(&object, sel!(declared), c"unrecognized selector".as_ptr());
    let forward = imp!(|_: &Object, invocation: &mut Invocation| -> Result<(), SendError> {
        invocation.set_result(7_i64)
    });
    object.class().add_method(sel!(forwardInvocation:), forward).unwrap();
    assert_eq!(send_number(&object, sel!(declared)), 7);
    check_send_fails(&object, sel!(undeclared), c"unrecognized selector".as_ptr());
}

#[test]
fn a_forwarded_lookup_outlasts_other_sends() {
    let parent = fresh("Deferring", Object::class()).class();
    let target = imp!(|_: &Object, _selector: Sel| -> Option<Id<Object>> {
        Some(Id::new(Shelf::default()).upcast())
    });
    parent.add_method(sel!(forwardingTargetForSelector:), target).unwrap();
    let object = fresh("DeferringChild", parent);
    object.class().add_method(sel!(count), imp!(|_: &Object| -> i64 { 2 })).unwrap();
    Shelf::class().add_method(sel!(between), imp!(|_: &Object| -> i64 { 3 })).unwrap();
    assert_eq!(look_up_super_and_wait(&object, parent, sel!(count), sel!(between)), 1);
}

#[test]
fn a_guard_comes_before_the_error_handler() {
    let object = fresh("Guarded", Shelf::class());
    let class = object.class();
    let _guard = objrt::on_failed_send(move |invocation, _| {
        Ok(invocation.target().class() == class && invocation.set_default_result().is_ok())
    });
    for selector in [sel!(fly), sel!(declared), sel!(description)] {
        assert_eq!(send_number(&object, selector), 0);
    }
}

#[test]
fn a_panic_unwinds_through_c() {
    let message = |object: &Object, selector| {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| send_number(object, selector)));
        *outcome.unwrap_err().downcast::<&str>().unwrap()
    };
    let object = fresh("Exploding", Shelf::class());
    let resolver = imp!(|_: Class, _selector: Sel| -> bool { panic!("in the lookup") });
    object.class().metaclass().add_method(sel!(resolveInstanceMethod:), resolver).unwrap();
    let closure = imp!(|_: &Object| -> i64 { panic!("in a closure") });
    object.class().add_method(sel!(closure), closure).unwrap();
    // An inferred result leaves C with no compiled way in.
    let inferred = imp!(|_: &Object| black_box(None::<i64>).unwrap_or_else(|| panic!("in a stub")));
    object.class().add_method(sel!(stub), inferred).unwrap();
    assert_eq!(message(&object, sel!(closure)), "in a closure");
    assert_eq!(message(&object, sel!(explode)), "exploded");
    assert_eq!(message(&object, sel!(stub)), "in a stub");
    assert_eq!(message(&object, sel!(missing)), "in the lookup");
}

#[objc_class(unsendable)]
#[derive(Default)]
struct Local {
    count: Cell<i64>,
}

#[objc_class]
impl Local {
    fn next(&self) -> i64 {
        self.count.replace(self.count.get() + 1)
    }
}

#[test]
fn an_unsendable_object_answers_only_on_its_own_thread() {
    let object: Id<Object> = Id::new(Local::default()).upcast();
    assert_eq!([send_number(&object, sel!(next)), send_number(&object, sel!(next))], [0, 1]);
    thread::scope(|scope| {
        scope.spawn(|| check_send_fails(&object, sel!(next), c"unsendable".as_ptr()));
    });
}

#[test]
fn a_value_that_is_not_placed_answers_nothing() {
    check_send_fails(&Shelf::default(), sel!(count), c"has not placed".as_ptr());
}

#[objc_class]
#[derive(Default)]
struct Renamer;

#[objc_class]
impl Renamer {
    #[method_signature_for_selector]
    fn signature(&self, _: Sel) -> Option<Signature> {
        Signature::parse("@@:").ok()
    }

    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        invocation.set_selector(sel!(hash));
        invocation.invoke()
    }
}

#[test]
fn a_refused_result_names_the_selector_that_c_sent() {
    let why = c"-[Renamer owner]: the result has the wrong type";
    check_send_fails(&Id::new(Renamer::default()), sel!(owner), why.as_ptr());
}
