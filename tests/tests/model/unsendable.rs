use std::cell::Cell;
use std::rc::Rc;
use std::sync::mpsc;
use std::thread;

use objrt::prelude::*;
use objrt::{Leak, LeakCause};
use objrt_tests::support::panic_message;

use crate::{assert_says, instance, subclass};

#[objc_protocol]
trait Clicky {
    fn click(&self) -> u32;
}

#[objc_class(unsendable)]
#[derive(Default)]
struct Button {
    clicks: Rc<Cell<u32>>,
}

#[objc_class]
impl Button {
    #[selector("description")]
    fn description(&self) -> String {
        self.clicks.get().to_string()
    }
}

#[objc_class]
impl Clicky for Button {
    fn click(&self) -> u32 {
        self.clicks.replace(self.clicks.get() + 1)
    }
}

fn elsewhere<R: Send>(body: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| scope.spawn(body).join().unwrap())
}

#[test]
fn its_own_thread_uses_it_like_any_object() {
    let object: Id<Object> = Id::new(Button::default()).upcast();
    assert_eq!((msg_send![object, click => u32], object.description()), (0, "1".into()));
    assert_eq!(object.downcast::<Button>().unwrap().click(), 1);
}

#[test]
fn another_thread_cannot_reach_its_fields_even_through_warm_caches() {
    let object: Id<Object> = Id::new(Button::default()).upcast();
    let click = || try_msg_send![object, click => u32];
    assert_eq!((click().unwrap(), click().unwrap()), (0, 1));
    let imp = Button::class().instance_method(sel!(click)).unwrap().imp();
    elsewhere(|| {
        assert!(matches!(click(), Err(SendError::WrongThread { .. })));
        assert!(matches!(
            try_msg_send![imp.on(&object), click],
            Err(SendError::WrongThread { .. })
        ));
        assert!(object.downcast_ref::<Button>().is_none());
        assert_says(panic_message(|| object.description()), "unsendable");
        let clicky = object.downcast_ref::<dyn Clicky>().unwrap();
        assert_says(panic_message(|| clicky.click()), "unsendable");
        assert_says(object.explain(sel!(click)), "unsendable");
        assert!(object.is_kind_of(Button::class()), "`Object`'s methods touch no field");
    });
    assert_eq!(click().unwrap(), 2);
}

#[test]
fn it_cannot_be_an_argument_on_another_thread() {
    let class = subclass("Finger", Object::class());
    class.add_method(sel!(press:), imp!(|_: &Object, button: &Button| button.click())).unwrap();
    let (finger, button) = (instance(class), Id::new(Button::default()).upcast::<Object>());
    let press = || try_msg_send![finger, press: &button => u32];
    assert_eq!(press().unwrap(), 0);
    assert!(matches!(elsewhere(press), Err(SendError::ArgumentType { .. })));
}

#[test]
fn built_subclasses_added_methods_and_hooks_check_too() {
    let class = subclass("BuiltButton", Button::class());
    class.add_method(sel!(peek), imp!(|this: &Button| this.clicks.get())).unwrap();
    let object = instance(class);
    let hook = Hook::instead(method!(Button::click), |this, ()| this.clicks.get());
    let _token = hook.on(&object).install().unwrap();
    let outcomes = || [try_msg_send![object, peek].is_ok(), try_msg_send![object, click].is_ok()];
    assert_eq!((outcomes(), elsewhere(outcomes)), ([true; 2], [false; 2]));
}

#[test]
fn a_last_release_on_another_thread_leaks_and_reports() {
    let (sender, leaks) = mpsc::channel();
    let _token = Leak::on_report(move |leak| _ = sender.send((leak.class, leak.cause)));
    let clicks = Rc::default();
    let new = || Id::new(Button { base: Object::new(), clicks: Rc::clone(&clicks) });
    drop(new());
    assert_eq!(Rc::strong_count(&clicks), 1);

    let object: Id<Object> = new().upcast();
    elsewhere(|| drop(object));
    assert_eq!(Rc::strong_count(&clicks), 2);
    assert_eq!(leaks.try_iter().collect::<Vec<_>>(), [(Button::class(), LeakCause::WrongThread)]);
}
