//! Each way in which a message with no method can end.
//!
//! `cargo run --bin forwarding_demos` plays them all, or the one that is named after it.

#![forbid(unsafe_code)]

use std::process::ExitCode;

use objrt::prelude::*;

macro_rules! demos {
    ($($name:ident,)*) => {
        /// Each demo's name, and the function that plays it.
        const DEMOS: &[(&str, fn())] = &[$((stringify!($name), $name::run)),*];
    };
}

mod catch_all_resolver;
mod class_side_forwarding;
mod default_hooks;
mod forwarded_invocation;
mod forwarding_target;
mod helpdesk;
mod hooks_that_call_super;
mod refused_signature;
mod resolved_aliases;
mod resolver_asked_twice;
mod retargeted_to_a_class;
mod rewritten_arguments;
mod typed_call_to_a_stand_in;

demos! {
    catch_all_resolver,
    resolved_aliases,
    resolver_asked_twice,
    default_hooks,
    hooks_that_call_super,
    forwarding_target,
    typed_call_to_a_stand_in,
    forwarded_invocation,
    refused_signature,
    rewritten_arguments,
    retargeted_to_a_class,
    class_side_forwarding,
}

fn main() -> ExitCode {
    let Some(wanted) = std::env::args().nth(1) else {
        for (name, run) in DEMOS {
            println!("# {name}");
            run();
            println!();
        }
        return ExitCode::SUCCESS;
    };
    let Some((_, run)) = DEMOS.iter().find(|(name, _)| *name == wanted) else {
        let names: Vec<_> = DEMOS.iter().map(|(name, _)| *name).collect();
        eprintln!("there is no demo named `{wanted}`; choose from: {}", names.join(", "));
        return ExitCode::FAILURE;
    };
    run();
    ExitCode::SUCCESS
}

/// Runs `send`, printing the message log as it goes, and then any error.
fn traced(send: impl FnOnce() -> Result<(), SendError>) {
    let _log = MessageLog::start(|event| println!("{event}"));
    if let Err(error) = send() {
        println!("{error}");
    }
}
