//! Adds timing, retries and an authorization check to a service from another crate, without
//! touching its code.

#![forbid(unsafe_code)]

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use objrt::prelude::*;
use objrt_examples::bank::{Bank, BankError};

thread_local! {
    static USER: Cell<&'static str> = const { Cell::new("guest") };
}

/// By method, how long each call took.
type Timings = Arc<Mutex<BTreeMap<String, Vec<Duration>>>>;

/// Every method of the bank, including any that a later version adds.
fn bank_methods() -> Pointcut {
    Pointcut::tree(Bank::class())
}

fn timing(timings: Timings) -> Hook {
    Hook::matching(bank_methods(), move |invocation| {
        let start = Instant::now();
        let outcome = invocation.proceed();
        let elapsed = start.elapsed();
        timings.lock().unwrap().entry(invocation.to_string()).or_default().push(elapsed);
        outcome
    })
}

/// Anyone may read the balance. A method that returns a `Result` gives the refusal as its `Err`.
fn authorization() -> Hook {
    Hook::matching(bank_methods().except("balance"), |invocation| match USER.get() {
        "owner" => invocation.proceed(),
        user => {
            let refusal = SendError::other(format!("{user} may not send {invocation}"));
            invocation.set_error_result(refusal)
        }
    })
}

fn retry(attempts: u32) -> Hook {
    Hook::new(method!(Bank::withdraw), move |_, args, next| {
        for attempt in 1..attempts {
            match next.call(args) {
                Err(BankError::Unreachable) => println!("  attempt {attempt} failed; retrying"),
                outcome => return outcome,
            }
        }
        next.call(args)
    })
}

fn show(action: &str, outcome: Result<u64, BankError>) {
    match outcome {
        Ok(balance) => println!("{action}: balance {balance}"),
        Err(error) => println!("{action}: {error}"),
    }
}

fn main() -> Result<(), ClassError> {
    let (bank, timings) = (Id::new(Bank::default()), Timings::default());

    // A refused call is not timed, and a call that is retried is timed as one.
    let aspects = Token::all([
        authorization().priority(2).label("authorization").install()?,
        timing(timings.clone()).priority(1).label("timing").install()?,
        retry(3).label("retry").install()?,
    ]);
    let hooks = bank.explain(sel!(withdraw:)).hooks;
    let labels: Vec<_> = hooks.into_iter().filter_map(|hook| hook.label).collect();
    println!("withdraw: passes {}", labels.join(", "));

    show("guest deposits 500", bank.deposit(500));
    USER.set("owner");
    show("owner deposits 500", bank.deposit(500));
    show("owner withdraws 200", bank.withdraw(200));
    show("owner withdraws 900", bank.withdraw(900));
    USER.set("guest");
    println!("guest reads the balance: {}", bank.balance());

    drop(aspects);
    show("without the hooks, guest withdraws 1", bank.withdraw(1));
    for (method, calls) in timings.lock().unwrap().iter() {
        println!("{method}: {} timed, taking {:?}", calls.len(), calls.iter().sum::<Duration>());
    }
    Ok(())
}
