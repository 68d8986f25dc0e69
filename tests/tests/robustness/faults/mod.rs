//! Trouble at every point where the runtime runs a user's code.
//!
//! Each scenario is run once for each such point in it and each kind of [`Fault`].

mod scenarios;
mod threads;
mod trap;

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::thread;

use objrt::prelude::*;

use self::trap::{Live, spring};

#[objc_class]
#[derive(Default)]
struct Subject {
    #[property]
    kept: Prop<Live>,
}

#[objc_class]
impl Subject {
    fn work(&self, first: Live, _second: Live) -> Live {
        spring();
        drop((first, _second));
        Live::default()
    }

    fn inspect(&self, _lent: &Live) -> Live {
        Live::default()
    }

    fn absent(&self, first: Live, second: Live) -> Live;

    #[dealloc]
    fn dealloc(&self) {
        spring();
    }

    #[load]
    fn load() {
        *threads::LOADED.lock().unwrap() = Some(churn(&Id::new(Subject::default())));
    }
}

/// The class that scenarios give methods to.
static STAGE: LazyLock<Class> = LazyLock::new(|| spare_class().unwrap());

thread_local! {
    static TOKENS: RefCell<Vec<Token>> = const { RefCell::new(Vec::new()) };
}

fn spare_class() -> Result<Class, ClassError> {
    crate::subclass(Subject::class()).register()
}

fn instance(class: Class) -> Id<Subject> {
    class.instantiate(vec![]).unwrap().downcast().unwrap()
}

/// Keeps `token` until the stage is cleared.
fn keep(token: Token) {
    TOKENS.with_borrow_mut(|tokens| tokens.push(token));
}

/// Takes away every hook and method that a scenario has added, even those that are running.
fn clear_stage() {
    drop(TOKENS.take());
    for side in [*STAGE, STAGE.metaclass()] {
        let selectors: Vec<Sel> = side.methods().iter().map(Method::selector).collect();
        selectors.into_iter().for_each(|selector| drop(side.remove_method(selector)));
    }
}

/// Makes each kind of change to `object` and its class, and undoes it.
fn churn(object: &Object) -> Result<(), ClassError> {
    static OTHER: LazyLock<Class> = LazyLock::new(|| spare_class().unwrap());
    let class = object.set_class(*OTHER)?;
    object.set_class(class)?;
    OTHER.set_superclass(OTHER.set_superclass(class)?)?;
    for method in class.methods() {
        class.remove_method(method.selector())?;
        class.add_method(method.selector(), method.imp())?;
    }
    let everything = Hook::matching(Pointcut::all(), Invocation::proceed).install()?;
    let own = Hook::selector(class, sel!(hash), Invocation::proceed).on(object).install()?;
    MessageLog::record(|| object.hash());
    drop((everything, own));
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    Panic,
    Churn,
    /// Waits for another thread's changes, which would deadlock under any of the runtime's locks.
    ChurnElsewhere,
    ClearStage,
}

impl Fault {
    fn strike(self, object: &Object) {
        match self {
            Self::Panic => std::panic::resume_unwind(Box::new(self)),
            Self::Churn => churn(object).unwrap(),
            Self::ChurnElsewhere => {
                thread::scope(|scope| scope.spawn(|| churn(object)).join()).unwrap().unwrap();
            }
            Self::ClearStage => clear_stage(),
        }
    }
}

/// Runs `scenario` with `fault` at the `point`th place where user code runs, if there is one.
fn attempt(scenario: fn(&Id<Subject>), fault: Fault, point: usize) -> bool {
    let (object, bystander) = (instance(*STAGE), instance(*STAGE));
    let (weak, fallback) = (Id::downgrade(&object), bystander.clone());
    trap::set(point, move || fault.strike(&weak.upgrade().unwrap_or(fallback)));
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        scenario(&object);
        drop(object);
        clear_stage();
    }));
    let has_struck = !trap::disarm();
    clear_stage();

    let context = format!("{fault:?} at point {point}");
    match (outcome, fault) {
        (Ok(()), _) => assert!(!has_struck || fault != Fault::Panic, "{context} was swallowed"),
        (Err(payload), Fault::Panic) => assert!(payload.is::<Fault>(), "{context} caused another"),
        // The scenario may have lost a method that it counts on.
        (Err(_), Fault::ClearStage) if has_struck => {}
        (Err(_), _) => panic!("{context} caused a panic"),
    }
    bystander.work(Live::default(), Live::default());
    drop(bystander);
    assert_eq!(trap::take_live_count(), 0, "{context} leaked values, or dropped some twice");
    has_struck
}

fn survives_every_fault(scenario: fn(&Id<Subject>)) {
    let _alone = crate::alone();
    for fault in [Fault::Panic, Fault::Churn, Fault::ChurnElsewhere, Fault::ClearStage] {
        let points = (0..).take_while(|&point| attempt(scenario, fault, point)).count();
        assert!(points > 2, "the scenario ran no code of its own");
    }
}
