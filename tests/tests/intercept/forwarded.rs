//! Hooks on messages that have no method.

use objrt::prelude::*;
use objrt_tests::support::{note, notes, panic_message};

use crate::{
    Agent, Greeter, agent_for, assert_mentions, forwarding_to, greeter, note_and_proceed, noting,
};

#[objc_class]
#[derive(Default)]
struct Relay {
    to: Id<Greeter>,
}

#[objc_class]
impl Relay {
    fn double(&self, number: i64) -> i64;

    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        note("forward");
        invocation.invoke_with_target(&self.to)
    }
}

#[test]
fn a_hook_on_a_child_leaves_its_parents_forwarding_alone() -> Result<(), ClassError> {
    #[objc_class(extends = Relay)]
    #[derive(Default)]
    struct Local;
    #[objc_class]
    impl Local {
        fn own(&self) {}
    }

    let local = Id::new(Local::default());
    let _own = noting(method!(Local::own), "own").install()?;
    local.own();
    assert_eq!(local.double(2), 4);
    assert_eq!(notes(), ["own", "forward", "double"]);

    let _declared = Hook::after(method!(Local::double), |_, result| *result += 1).install()?;
    let _undeclared = Hook::selector(Local::class(), sel!(greet:), note_and_proceed).install()?;
    assert_eq!(local.double(2), 5);
    assert_eq!(msg_send![local, greet: "Ann" => String], "hello Ann");
    assert_eq!(notes(), ["forward", "double", "-[Local greet:]", "forward", "greet"]);
    Ok(())
}

#[test]
fn the_hooks_of_a_forwarder_and_of_its_target_both_run() -> Result<(), ClassError> {
    let person = greeter();
    let agent = agent_for(&person);
    let outer = Hook::selector(Agent::class(), sel!(double:), note_and_proceed);
    let _outer = outer.on(&agent).install()?;
    let _inner = noting(method!(Greeter::double), "inner").on(&person).install()?;
    assert_eq!(msg_send![agent, double: 2_i64 => i64], 4);
    assert_eq!(notes(), ["-[Agent double:]", "inner", "double"]);
    Ok(())
}

#[test]
fn the_forwarding_methods_can_be_hooked() -> Result<(), ClassError> {
    let (object, person) = (Id::new(Object::new()), greeter());
    assert!(try_msg_send![object, double: 2_i64].is_err());
    let token = forwarding_to(&person).on(&object).install()?;
    assert_eq!(msg_send![object, double: 2_i64 => i64], 4);
    drop(token);
    assert!(try_msg_send![object, double: 2_i64].is_err());
    Ok(())
}

#[test]
fn a_hook_wraps_a_method_that_the_resolver_adds() -> Result<(), ClassError> {
    #[objc_class]
    #[derive(Default)]
    struct Late;
    #[objc_class]
    impl Late {
        fn answer(&self) -> u8;
        fn never(&self) -> u8;

        #[resolve_instance_method]
        fn resolve(class: Class, sel: Sel) -> bool {
            sel == sel!(answer) && class.add_method(sel, imp!(|_: &Late| -> u8 { 41 })).is_ok()
        }
    }

    let late = Id::new(Late::default());
    let _tokens = [method!(Late::answer), method!(Late::never)].map(|method| {
        Hook::new(method, |_, (), next| next.call(()) + 1).on(&late).install().unwrap()
    });
    assert_eq!(late.answer(), 42);
    assert!(matches!(try_msg_send![late, never => u8], Err(SendError::Unrecognized { .. })));
    assert_mentions(&panic_message(|| late.never()), &["-[Late never]: unrecognized"]);
    let _instead = Hook::instead(method!(Late::never), |_, ()| 1).install()?;
    assert_eq!(late.never(), 2);
    Ok(())
}

#[objc_protocol]
trait Lost {
    fn wander(&self) -> u8;
}

#[test]
fn a_forwarding_cycle_is_an_error_whatever_hooks_are_on_it() {
    let hooks: [fn() -> Hook; 3] = [
        || Hook::selector(Agent::class(), sel!(wander), Invocation::proceed),
        || Hook::new(method!(<dyn Lost>::wander), |_, (), next| next.call(())),
        || Hook::matching(Pointcut::all(), Invocation::proceed),
    ];
    for hook in hooks {
        let first = Id::new(Agent::default());
        let second = agent_for(&first);
        first.set_client(Some(second.clone().upcast()));
        let _tokens = [&first, &second].map(|agent| hook().on(agent).install().unwrap());
        let error = try_msg_send![first, wander => u8].unwrap_err().to_string();
        assert_mentions(&error, &["cycle", "-[Agent wander] -> -[Agent wander]"]);
    }
}

#[test]
fn a_hook_that_resends_its_own_invocation_is_a_cycle() -> Result<(), ClassError> {
    let person = greeter();
    let hook = Hook::selector(Greeter::class(), sel!(greet:), Invocation::invoke);
    let _token = hook.on(&person).install()?;
    assert_mentions(&panic_message(|| person.greet("Ann")), &["cycle", "-[Greeter greet:]"]);
    Ok(())
}
