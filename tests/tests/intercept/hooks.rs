//! What one hook can do, and what is refused.

use std::fmt::Debug;

use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked, note, notes, panic_message};

use crate::{Greeter, agent_for, assert_mentions, greeter, noting, ready};

#[test]
fn a_hook_changes_the_arguments_and_the_result() -> Result<(), ClassError> {
    let person = greeter();
    let hook = Hook::new(method!(Greeter::greet), |_, (other,), next| {
        next.call((&format!("dear {other}"),)).to_uppercase()
    });
    let _token = hook.on(&person).install()?;
    assert_eq!(person.greet("Ann"), "HELLO DEAR ANN");
    assert_eq!(msg_send![person, greet: "Bo" => String], "HELLO DEAR BO");
    assert_eq!(greeter().greet("Ann"), "hello Ann");
    Ok(())
}

#[test]
fn a_hook_skips_or_repeats_the_call() -> Result<(), ClassError> {
    let person = greeter();
    let hook = Hook::new(method!(Greeter::double), |_, (times,), next| {
        (0..times).fold(1, |number, _| next.call((number,)))
    });
    let _token = hook.on(&person).install()?;
    assert_eq!((person.double(0), notes().len()), (1, 0));
    assert_eq!((person.double(3), notes().len()), (8, 3));
    Ok(())
}

#[test]
fn the_short_forms_run_before_after_and_instead() -> Result<(), ClassError> {
    let (person, double) = (greeter(), method!(Greeter::double));
    let _before = Hook::before(double, |_, (number,)| *number += 1).on(&person).install()?;
    let _after = Hook::after(double, |_, result| *result += 100).on(&person).install()?;
    assert_eq!((person.double(1), notes().len()), (104, 1));
    let _instead = Hook::instead(double, |_, (number,)| -number).on(&person).install()?;
    assert_eq!((person.double(1), notes().len()), (98, 0));
    Ok(())
}

#[test]
fn an_untyped_hook_edits_and_repeats_a_message() -> Result<(), ClassError> {
    let person = greeter();
    let hook = Hook::selector(Greeter::class(), sel!(shout:), |invocation| {
        invocation.proceed_cloned()?;
        let first: String = invocation.take_result()?;
        invocation.arg_mut::<String>(0)?.push('!');
        invocation.proceed()?;
        let second: String = invocation.take_result()?;
        invocation.set_result(first + " " + &second)
    });
    let _token = hook.on(&person).install()?;
    assert_eq!(person.shout("hi".into()), "HI HI!");
    Ok(())
}

#[test]
fn typed_and_untyped_hooks_share_one_order() -> Result<(), ClassError> {
    let (person, double) = (greeter(), method!(Greeter::double));
    let untyped = |name| {
        Hook::selector(Greeter::class(), sel!(double:), move |invocation| {
            note(name);
            invocation.proceed()
        })
    };
    let hooks = [
        noting(double, "low").priority(-1),
        untyped("first"),
        noting(double, "second"),
        untyped("high").priority(5),
    ];
    let _tokens = hooks.map(|hook| hook.on(&person).install().unwrap());
    assert_eq!(person.double(4), 8);
    assert_eq!(notes(), ["high", "first", "second", "low", "double"]);
    msg_send![person, double: 4_i64];
    assert_eq!(notes(), ["high", "first", "second", "low", "double"]);
    Ok(())
}

#[test]
fn a_class_method_is_hooked_for_a_tree_or_for_one_class() -> Result<(), ClassError> {
    #[objc_class(extends = Greeter)]
    struct Elf;
    #[objc_class(extends = Elf)]
    struct HighElf;

    let named = || Hook::instead(method!(Elf::species), |class, ()| class.to_string());
    let ask = |class: Class| msg_send![class, species => String];
    let token = named().install()?;
    let classes = [Greeter::class(), Elf::class(), HighElf::class()];
    assert_eq!(classes.map(ask), ["human", "Elf", "HighElf"]);
    drop(token);
    let _token = named().on(&Elf::class()).install()?;
    assert_eq!(classes.map(ask), ["human", "Elf", "human"]);
    assert_eq!(HasClass::class(&*Elf::class()), Elf::class().metaclass());
    Ok(())
}

#[test]
fn a_hook_has_no_other_visible_effect() -> Result<(), ClassError> {
    #[objc_class]
    #[derive(Default)]
    struct Shy;
    #[objc_class]
    impl Shy {
        fn wave(&self) {}
        fn fly(&self);

        #[resolve_instance_method]
        fn resolve(_: Class, selector: Sel) -> bool {
            note(selector.name());
            false
        }
    }

    let shy = Id::new(Shy::default());
    let look = || {
        let class = shy.class();
        let answers = (shy.responds_to(sel!(fly)), shy.is_member_of(Shy::class()));
        (class, class.superclass(), class.methods(), shy.description(), answers)
    };
    let before = look();
    assert_eq!(notes(), ["fly"]);
    let _class = noting(method!(Shy::fly), "hook").install()?;
    let _object = noting(method!(Shy::wave), "hook").on(&shy).install()?;
    assert_eq!(look(), before);
    assert_eq!(Shy::class().subclasses(), []);
    assert!(shy.clone().upcast::<Object>().downcast::<Shy>().is_ok());
    assert_eq!(notes(), [""; 0], "the resolver was asked again");
    Ok(())
}

#[test]
fn installed_hooks_are_listed_and_explained() -> Result<(), ClassError> {
    let person = greeter();
    let hook = noting(method!(Greeter::greet), "").on(&person).priority(3).label("listed");
    let (token, line) = (hook.install()?, line!());
    let listed = || Hook::installed().into_iter().find(|own| own.label == Some("listed".into()));
    let place = format!("hooks.rs:{line}");
    let parts = ["\"listed\"", "-[Greeter greet:]", "one object", "priority 3", &place];
    assert_mentions(&listed().unwrap().to_string(), &parts);
    assert_mentions(&person.explain(sel!(greet:)).to_string(), &parts);
    drop(token);
    assert!(listed().is_none());
    Ok(())
}

#[test]
fn a_hook_that_does_not_fit_is_refused_at_install() {
    #[objc_protocol]
    trait Counting {
        fn double(&self, number: u8) -> u8;
    }

    let refusal = |hook: Hook| hook.install().unwrap_err().to_string();
    let greet = || noting(method!(Greeter::greet), "hook");
    let person = greeter();
    assert_mentions(
        &refusal(noting(method!(<dyn Counting>::double), "hook").on(&person)),
        &["-[Greeter double:]", "fn(i64) -> i64", "fn(u8) -> u8"],
    );
    assert_mentions(&refusal(greet().on(&Id::new(Object::new()))), &["receiver", "Greeter"]);
    assert_mentions(&refusal(greet().in_class(Object::class())), &["receiver", "Greeter"]);
    assert_mentions(&refusal(greet().on(&Greeter::default())), &["placed"]);
    assert_mentions(&refusal(noting(method!(Greeter::species), "").on(&person)), &["species"]);
    let malformed = Hook::selector(Greeter::class(), Sel::new("a:b"), Invocation::proceed);
    assert_mentions(&refusal(malformed), &["malformed"]);
    person.double(1);
    assert_eq!(notes(), ["double"]);
}

#[test]
fn a_mistyped_send_fails_before_a_typed_hook_runs() -> Result<(), ClassError> {
    let person = greeter();
    let _token = noting(method!(Greeter::double), "hook").on(&person).install()?;
    let error = try_msg_send![person, double: 1_u8 => i64].unwrap_err();
    assert_mentions(&error.to_string(), &["-[Greeter double:]", "i64", "u8"]);
    assert!(try_msg_send![person, double: 1_i64 => String].is_err());
    assert_eq!(notes(), [""; 0]);
    Ok(())
}

#[test]
fn a_hook_fails_the_send_with_its_own_error() -> Result<(), ClassError> {
    let (person, double) = (greeter(), method!(Greeter::double));
    let _outer = Hook::new(double, |_, args, next| next.call(args)).on(&person).install()?;
    let deny = Hook::try_new(double, |_, _, _| Err(SendError::other("denied")));
    let _inner = deny.on(&person).install()?;
    assert_eq!(try_msg_send![person, double: 1_i64 => i64].unwrap_err().to_string(), "denied");
    assert_eq!(panic_message(|| person.double(1)), "denied");
    Ok(())
}

#[test]
fn an_untyped_hook_that_sets_no_result_is_an_error() -> Result<(), ClassError> {
    let person = greeter();
    let _token =
        Hook::selector(Greeter::class(), sel!(double:), |_| Ok(())).on(&person).install()?;
    assert_mentions(&panic_message(|| person.double(1)), &["-[Greeter double:]", "no result"]);
    Ok(())
}

#[test]
fn a_panic_in_a_hook_leaves_the_chain_whole() -> Result<(), ClassError> {
    let (person, double) = (greeter(), method!(Greeter::double));
    let _outer = noting(double, "outer").on(&person).install()?;
    let picky = Hook::before(double, |_, (number,)| assert!(*number > 0, "not positive"));
    let _inner = picky.on(&person).install()?;
    assert_eq!(panic_message(|| person.double(0)), "not positive");
    assert_eq!(panic_message(|| try_msg_send![person, double: 0_i64 => i64]), "not positive");
    assert_eq!(person.double(1), 2);
    assert_eq!(notes(), ["outer", "outer", "outer", "double"]);
    Ok(())
}

#[test]
fn a_hook_wraps_the_future_of_an_async_method() -> Result<(), ClassError> {
    #[objc_class]
    #[derive(Default)]
    struct Fetcher;
    #[objc_class]
    impl Fetcher {
        async fn fetch(&self, id: u32) -> u32 {
            id
        }
    }

    let hook = Hook::new(method!(Fetcher::fetch), |_, args, next| {
        let work = next.call(args);
        Box::pin(async move { work.await + 1 })
    });
    let _token = hook.install()?;
    assert_eq!(ready(Id::new(Fetcher::default()).fetch(1)), 2);
    Ok(())
}

#[derive(Clone, Debug, PartialEq)]
#[repr(align(128))]
struct Aligned(u8);

#[objc_class]
#[derive(Default)]
struct Mirror;

#[objc_class]
impl Mirror {
    fn keep(&self, value: Tracked) -> Tracked {
        value
    }
}

/// Sends `$value` through a new method that returns it: directly, hooked both ways, and forwarded.
macro_rules! round_trips {
    ($($selector:ident: $ty:ty = $value:expr;)*) => {$({
        let echo = imp!(|_: &Mirror, value: $ty| -> $ty { value });
        Mirror::class().add_method(sel!($selector:), echo).unwrap();
        check_every_path(sel!($selector:), $value, |to, value| msg_send![to, $selector: value => $ty]);
    })*};
}

fn check_every_path<T: Clone + Debug + PartialEq>(
    selector: Sel,
    value: T,
    send: fn(&Object, T) -> T,
) {
    let mirror = Id::new(Mirror::default());
    let agent = agent_for(&mirror);
    let proxy = Id::new(WeakProxy::new(&mirror));
    let mut tokens = Vec::new();
    for _ in 0..3 {
        for receiver in [mirror.as_ref(), agent.as_ref(), proxy.as_ref()] {
            assert_eq!(send(receiver, value.clone()), value);
        }
        let hook = Hook::selector(Mirror::class(), selector, Invocation::proceed_cloned);
        tokens.push(hook.on(&mirror).install().unwrap());
    }
}

#[test]
fn results_of_every_size_pass_through_hooks_and_forwarding() {
    round_trips! {
        empty: [u8; 0] = [];
        pair: (f64, f64) = (1.5, -2.0);
        large: [u64; 32] = std::array::from_fn(|index| index as u64);
        huge: [u64; 300] = [7; 300];
        aligned: Aligned = Aligned(9);
        text: String = "text".to_owned();
    }
}

#[test]
fn a_value_drops_once_whatever_the_hooks_do() {
    let keep = method!(Mirror::keep);
    let untyped =
        |body: fn(&mut Invocation) -> _| Hook::selector(Mirror::class(), sel!(keep:), body);
    let hooks = || {
        [
            Hook::new(keep, |_, args, next| next.call(args)),
            Hook::instead(keep, |_, _| Tracked::default()),
            Hook::after(keep, |_, _| panic!("after")),
            Hook::before(keep, |_, _| panic!("before")),
            Hook::try_new(keep, |_, _, _| Err(SendError::other("refused"))),
            untyped(Invocation::proceed),
            untyped(|invocation| invocation.set_default_result()),
            untyped(|invocation| invocation.proceed().and_then(|()| invocation.proceed())),
        ]
    };
    for outer in 0..hooks().len() {
        for (index, inner) in hooks().into_iter().enumerate() {
            let (mirror, drops) = (Id::new(Mirror::default()), Drops::default());
            let pair = [hooks().into_iter().nth(outer).unwrap(), inner];
            let _tokens = pair.map(|hook| hook.on(&mirror).install().unwrap());
            _ = std::panic::catch_unwind(|| mirror.keep(drops.track()));
            _ = std::panic::catch_unwind(|| try_msg_send![mirror, keep: drops.track()]);
            assert_eq!(drops.count(), 2, "hook {outer} around hook {index}");
        }
    }
}
