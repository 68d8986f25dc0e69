//! Closures and values that are not `Send`, on an unsendable object's own thread.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::thread;

use objrt::prelude::*;

use super::assert_says;

#[objc_class]
#[derive(Default)]
struct Named {
    #[property]
    name: Prop<String>,
}

#[objc_class(extends = Named, unsendable)]
#[derive(Default)]
struct Pane {
    label: String,
    #[property]
    clicks: Prop<Rc<Cell<u32>>>,
    #[property]
    children: Prop<Vec<Id<Pane>>>,
    #[property(weak)]
    parent: Prop<Weak<Pane>>,
}

#[objc_class]
impl Pane {
    fn label(&self) -> &str {
        &self.label
    }

    fn is_child_of(&self, other: &Pane) -> bool {
        self.parent().is_some_and(|parent| std::ptr::eq(&*parent, other))
    }

    fn adopt(&self, child: Id<Pane>) -> Id<Pane> {
        child.set_parent(Some(self.retain()));
        self.children.update(|children| children.push(child.clone()));
        child
    }
}

#[objc_protocol]
trait PaneSource {
    fn pane(&self) -> Option<Id<Pane>>;
}

static NOTES: AssociatedKey<Rc<Cell<u32>>> = AssociatedKey::new();

fn pane() -> Id<Pane> {
    Id::new(Pane { label: " pane ".into(), ..Pane::default() })
}

fn counting(count: &Rc<Cell<u32>>) -> impl Fn(&mut Invocation) -> Result<(), SendError> + use<> {
    let count = count.clone();
    move |invocation| {
        count.set(count.get() + 1);
        invocation.proceed()
    }
}

fn panic_of<R>(body: impl FnOnce() -> R) -> String {
    *catch_unwind(AssertUnwindSafe(body)).err().unwrap().downcast().unwrap()
}

#[test]
fn a_local_observer_takes_its_turn_and_goes_with_its_token() {
    let (window, mirror) = (pane(), pane());
    let own = mirror.clone();
    let token = property!(Named::name).observe_local(&window, move |_, _, new| {
        own.set_name(new.to_uppercase());
    });
    window.set_value_for_key("name", "hi".into()).unwrap();
    assert_eq!((mirror.name().as_str(), Id::strong_count(&mirror)), ("HI", 2));
    drop(token);
    assert_eq!(Id::strong_count(&mirror), 1);
}

#[test]
fn a_local_observer_can_drop_its_own_token() {
    let (window, token) = (pane(), Rc::new(RefCell::new(None)));
    let own = token.clone();
    token.replace(Some(property!(Pane::parent).observe_local(&window, move |_, _, _| {
        drop(own.take());
        assert_eq!(Rc::strong_count(&own), 2);
    })));
    window.set_parent(Some(pane()));
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
fn local_hooks_run_in_order_and_end_with_their_object() {
    let (window, count) = (pane(), Rc::new(Cell::new(0)));
    let own = count.clone();
    let hooks = [
        Hook::new_local(method!(Pane::label), move |_, args, next| {
            own.set(own.get() + 10);
            next.call(args).trim()
        }),
        Hook::selector_local(Pane::class(), sel!(label), counting(&count)),
        Hook::matching_local(Pointcut::all(), counting(&count)).once(),
    ];
    hooks.into_iter().for_each(|hook| hook.on(&window).install().unwrap().keep());
    assert_eq!((window.label(), count.get()), ("pane", 12));
    assert_eq!((window.label(), count.get(), Rc::strong_count(&count)), ("pane", 23, 3));
    drop(window);
    assert_eq!(Rc::strong_count(&count), 1);
}

#[test]
fn a_local_value_is_read_replaced_and_dropped_like_any_other() {
    let (window, notes) = (pane(), Rc::new(Cell::new(1)));
    window.associated_or_insert_local(&NOTES, || notes.clone()).set(2);
    assert_eq!(window.associated_or_insert_local(&NOTES, Rc::default).get(), 2);
    window.remove_associated(&NOTES);
    assert_eq!((window.associated(&NOTES), Rc::strong_count(&notes)), (None, 1));
    window.set_associated_local(&NOTES, notes.clone());
    drop(window);
    assert_eq!(Rc::strong_count(&notes), 1);
}

#[test]
fn a_local_form_needs_an_unsendable_object_of_its_thread() {
    let (named, window) = (Id::new(Named::default()), pane().upcast::<Named>());
    let hook = || Hook::matching_local(Pointcut::all(), counting(&Rc::default()));
    let refuses = |object: &Named, why: &str| {
        assert_says(hook().on(object).install().unwrap_err(), why);
        assert_says(panic_of(|| object.set_associated_local(&NOTES, Rc::default())), why);
        assert_says(panic_of(|| property!(Named::name).observe_local(object, |_, _, _| {})), why);
    };
    refuses(&named, "Named is not unsendable");
    assert_says(hook().install().unwrap_err(), "name one with `on`");
    thread::scope(|scope| {
        scope.spawn(|| refuses(&window, "this Pane belongs to another thread"));
    });
}

#[test]
fn keys_and_perform_carry_unsendable_objects() -> Result<(), SendError> {
    let (window, label) = (pane(), pane());
    assert!(label.value_for_key_path("parent.name")?.is_nil());
    label.set_value_for_key("parent", window.clone().into())?;
    label.set_value_for_key_path("parent.name", "main".into())?;
    assert_eq!(label.value_for_key_path("parent.name")?.as_str(), Some("main"));
    assert!(Id::ptr_eq(&label.value_for_key("parent")?.downcast::<Id<Pane>>()?, &window));
    // The second round finds the methods cached.
    for _ in 0..2 {
        let is_child = label.perform_named("is_child_of:", [window.clone().into()])?;
        assert_eq!(is_child.as_bool(), Some(true));
        let child = window.perform(sel!(adopt:), [pane().into()])?;
        assert!(child.downcast_ref::<Pane>().unwrap().is_child_of(&window));
    }
    label.set_value_for_key("parent", Value::nil())?;
    assert_eq!((label.parent(), Id::strong_count(&window)), (None, 1));
    Ok(())
}

#[test]
fn keys_carry_any_other_value_that_has_no_lifetimes() -> Result<(), SendError> {
    let window = pane();
    window.set_value_for_key("children", Value::new_local(vec![pane()]))?;
    assert_eq!(window.value_for_key("children")?.downcast::<Vec<Id<Pane>>>()?.len(), 1);
    let clicks = window.value_for_key("clicks")?.try_clone().unwrap();
    let clicks = clicks.downcast::<u8>().unwrap_err().into_value();
    clicks.downcast_ref::<Rc<Cell<u32>>>().unwrap().set(3);
    assert_eq!(window.clicks().get(), 3);
    assert!(window.perform(sel!(label), []).is_err());
    Ok(())
}

#[test]
fn an_untyped_hook_reads_and_stores_unsendable_arguments() -> Result<(), SendError> {
    let (window, stored) = (pane(), Rc::new(RefCell::new(None)));
    let own = stored.clone();
    let hook = Hook::selector_local(Pane::class(), sel!(adopt:), move |invocation| {
        own.replace(Some(invocation.to_stored()?));
        invocation.set_result_value(invocation.arg_value(0)?)
    });
    let _token = hook.on(&window).once().install().unwrap();
    window.perform(sel!(adopt:), [pane().into()])?;
    assert!(window.children().is_empty());
    let child = stored.take().unwrap().replay()?.downcast::<Id<Pane>>()?;
    assert!(child.is_child_of(&window));
    Ok(())
}

#[test]
fn a_mock_answers_with_an_unsendable_object() {
    let (mock, window) = (Mock::of(Pane::default()), pane());
    let own = window.clone();
    mock.expect(method!(Pane::parent)).returning_local(move |()| Some(own.clone()));
    window.set_name("main".into());
    assert_eq!(mock.value_for_key_path("parent.name").unwrap().as_str(), Some("main"));
    drop(mock);
    assert_eq!(Id::strong_count(&window), 1);
}

#[test]
fn a_mock_refuses_another_thread_a_local_answer() {
    let (mock, window) = (Mock::<dyn PaneSource>::new(), pane());
    mock.stub(method!(<dyn PaneSource>::pane)).returning_local(move |()| Some(window.clone()));
    assert!(mock.pane().is_some());
    let source = mock.clone();
    let refused = move || try_msg_send![source, pane => Option<Id<Pane>>].is_err();
    assert!(thread::spawn(refused).join().unwrap());
    assert_says(mock.verify().unwrap_err(), "local to another thread");
}

#[test]
fn a_guard_contains_a_local_observers_panic() {
    let (window, scope, notes) = (pane(), Scope::new(), Rc::new(()));
    let (own, (report, reports)) = (notes.clone(), std::sync::mpsc::channel());
    let token = property!(Pane::parent).observe_local(&window, move |_, _, _| panic!("{own:?}?"));
    let guard = CrashGuard::new().on_report(move |crash| report.send(crash.to_string()).unwrap());
    let _guard = guard.catching_panics(Pointcut::tree(Pane::class())).within(&scope).install();
    scope.run(|| window.set_parent(None));
    assert_says(reports.try_recv().unwrap(), "()?");
    let parent = scope.run(|| window.value_for_key("parent")).unwrap();
    assert_eq!(parent.downcast::<Option<Id<Pane>>>(), Ok(None));
    drop(token);
    assert_eq!(Rc::strong_count(&notes), 1);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_local_task_keeps_its_hooks_across_awaits() {
    let task = async {
        let (window, count) = (pane(), Rc::new(Cell::new(0)));
        let hook = Hook::selector_local(Pane::class(), sel!(label), counting(&count));
        let token = hook.on(&window).install().unwrap();
        tokio::task::yield_now().await;
        window.label();
        tokio::spawn(async { drop(token) }).await.unwrap();
        window.label();
        drop(window);
        assert_eq!((count.get(), Rc::strong_count(&count)), (1, 1));
    };
    let tasks = tokio::task::LocalSet::new();
    tasks.run_until(tasks.spawn_local(task)).await.unwrap();
}

#[test]
fn a_value_that_comes_home_as_its_thread_exits_may_use_a_thread_local_that_has_gone() {
    struct Logged(std::sync::mpsc::Sender<()>);

    impl Drop for Logged {
        fn drop(&mut self) {
            self.0.send(()).unwrap();
            LOG.with_borrow_mut(|log| log.push(1));
        }
    }

    thread_local!(static LOG: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
    let (dropped, drops) = std::sync::mpsc::channel();
    let owner = thread::spawn(|| {
        let value = Value::new_local(Logged(dropped));
        LOG.with_borrow_mut(|log| log.push(0));
        thread::spawn(move || drop(value)).join().unwrap();
    });
    owner.join().unwrap();
    assert_eq!(drops.try_iter().count(), 1);
}
