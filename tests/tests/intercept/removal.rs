//! How hooks end.

use std::sync::{Arc, Mutex};

use objrt::prelude::*;
use objrt_tests::support::{Drops, note, notes, panic_message};

use crate::{Greeter, greeter, hooks_on, noting, orders};

const NAMES: [&str; 3] = ["first", "second", "third"];

type Tokens = Arc<Mutex<Vec<Option<Token>>>>;

fn remove(tokens: &Tokens, index: usize) {
    let token = tokens.lock().unwrap()[index].take();
    drop(token);
}

#[test]
fn survivors_keep_their_order_whichever_hook_goes() -> Result<(), ClassError> {
    let person = greeter();
    let _other = noting(method!(Greeter::greet), "other").on(&person).install()?;
    for order in orders(3) {
        let install = |name| noting(method!(Greeter::double), name).on(&person).install().ok();
        let (mut tokens, mut left) = (NAMES.map(install), NAMES.to_vec());
        for index in order {
            tokens[index] = None;
            left.retain(|&name| name != NAMES[index]);
            person.double(1);
            person.greet("Ann");
            assert_eq!(notes(), [&left[..], &["double", "other", "greet"]].concat());
        }
    }
    Ok(())
}

#[test]
fn a_running_hook_removes_any_hook_of_its_chain() {
    for (remover, removed) in (0..3).flat_map(|remover| (0..3).map(move |other| (remover, other))) {
        let (person, tokens) = (greeter(), Tokens::default());
        for (index, name) in NAMES.into_iter().enumerate() {
            let shared = tokens.clone();
            let hook = Hook::before(method!(Greeter::double), move |_, _| {
                note(name);
                if index == remover {
                    remove(&shared, removed);
                }
            });
            tokens.lock().unwrap().push(hook.on(&person).install().ok());
        }
        let mut survivors = [&NAMES[..], &["double"]].concat();
        let all = survivors.clone();
        survivors.remove(removed);
        person.double(1);
        assert_eq!(&notes(), if removed > remover { &survivors } else { &all });
        person.double(1);
        assert_eq!(notes(), survivors);
    }
}

#[test]
fn a_hook_installed_during_a_call_starts_with_the_next() -> Result<(), ClassError> {
    let (person, double) = (greeter(), method!(Greeter::double));
    let installer = Hook::before(double, move |this, _| {
        noting(double, "new").on(this).install().unwrap().keep();
    });
    installer.once().on(&person).install()?.keep();
    person.double(1);
    person.double(1);
    assert_eq!(notes(), ["double", "new", "double"]);
    Ok(())
}

#[test]
fn a_one_shot_hook_runs_once_even_if_it_recurses() -> Result<(), ClassError> {
    let (person, drops) = (greeter(), Drops::default());
    let captured = drops.track();
    let hook = Hook::instead(method!(Greeter::double), move |this, (number,)| {
        let _captured = &captured;
        this.double(number) + 1
    });
    let _token = hook.once().on(&person).install()?;
    assert_eq!((person.double(1), drops.count()), (3, 1));
    assert_eq!(person.double(1), 2);
    Ok(())
}

#[test]
fn captures_drop_on_removal_or_when_the_call_inside_ends() -> Result<(), ClassError> {
    let (person, drops, tokens) = (greeter(), Drops::default(), Tokens::default());
    let install = || {
        let (captured, drops, shared) = (drops.track(), drops.clone(), tokens.clone());
        let hook = Hook::instead(method!(Greeter::double), move |_, (index,)| {
            let _captured = &captured;
            if index > 0 {
                remove(&shared, index as usize);
            }
            drops.count() as i64
        });
        tokens.lock().unwrap().push(hook.on(&person).install().ok());
    };
    install();
    person.double(0);
    remove(&tokens, 0);
    assert_eq!(drops.count(), 1);

    install();
    assert_eq!(person.double(1), 1, "the running closure was dropped");
    assert_eq!(drops.count(), 2);
    Ok(())
}

#[test]
fn a_captures_drop_may_use_the_runtime() -> Result<(), ClassError> {
    let (person, double) = (greeter(), method!(Greeter::double));
    let inner = noting(double, "inner").on(&person).install()?;
    let other = person.clone();
    let captured = (inner, Token::new(move || _ = other.greet("Ann")));
    let outer = Hook::before(double, move |_, _| _ = &captured).on(&person).install()?;
    person.double(1);
    drop(outer);
    person.double(1);
    assert_eq!(notes(), ["inner", "double", "greet", "double"]);
    Ok(())
}

#[test]
fn an_objects_hooks_end_with_it_and_never_reach_another() -> Result<(), ClassError> {
    #[objc_class(extends = Greeter)]
    #[derive(Default)]
    struct Mayfly;

    let (drops, double) = (Drops::default(), method!(Greeter::double));
    let (first, captured) = (Id::new(Mayfly::default()), drops.track());
    let stale = Hook::before(double, move |_, _| _ = &captured).on(&first).install()?;
    first.double(1);
    let weak = Id::downgrade(&first);
    drop(first);
    assert!(weak.upgrade().is_none());
    assert_eq!((drops.count(), hooks_on(Mayfly::class())), (1, 0));

    let second = Id::new(Mayfly::default());
    let _token = noting(double, "second").on(&second).install()?;
    drop(stale);
    second.double(1);
    assert_eq!(notes(), ["double", "second", "double"]);
    Ok(())
}

#[test]
fn a_group_of_tokens_is_undone_whole_despite_a_panic() {
    let group = Token::all([Token::new(|| panic!("first")), Token::new(|| note("second"))]);
    assert_eq!(panic_message(|| drop(group)), "first");
    assert_eq!(notes(), ["second"]);
    Token::all([Token::new(|| note("kept"))]).keep();
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn only_a_hooked_method_loses_its_direct_call_and_only_while_hooked() -> Result<(), ClassError> {
    #[objc_class(extends = Greeter)]
    #[derive(Default)]
    struct Sprinter;

    // No public API tells the tiers apart, so this asks what a typed call asks.
    // A change of pointcuts, which other tests make, takes every method off it until the next send.
    let count_once = |object: &Sprinter| {
        object.shout(String::new());
        (0..512).filter(|&bit| !objrt::__private::as_declared(object, bit)).count()
    };
    let indirect = |object: &Sprinter| (0..20).map(|_| count_once(object)).min().unwrap();
    let [hooked, sibling] = [(); 2].map(|()| Id::new(Sprinter::default()));
    hooked.double(1);
    let usual = indirect(&sibling);
    let extra = || [&hooked, &sibling].map(|object| indirect(object) - usual);
    let double = || noting(method!(Sprinter::double), "hook");
    let pointcut = Pointcut::tree(Sprinter::class()).named("double:");
    for (hook, while_hooked) in [
        (double(), [1, 1]),
        (double().on(&hooked), [1, 0]),
        (Hook::matching(pointcut, Invocation::proceed), [1, 1]),
    ] {
        let token = hook.install()?;
        hooked.double(1);
        assert_eq!(extra(), while_hooked);
        drop(token);
        assert_eq!(extra(), [0, 0]);
    }
    Ok(())
}
