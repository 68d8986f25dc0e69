//! Plays the demo that is named on the command line, or all of them.

#![forbid(unsafe_code)]

use std::process::ExitCode;

use objrt_examples::forwarding_demos::DEMOS;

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
