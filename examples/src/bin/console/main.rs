//! A prompt at which to create objects, send them messages, and watch how those travel.
//!
//! Run `cargo run --bin console -F serde` and type `help`, or pipe commands in, one a line.

#![forbid(unsafe_code)]

mod completion;
mod domain;
mod session;
mod words;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

use self::completion::Completion;
use self::session::Session;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let outcome = if io::stdin().is_terminal() { prompt() } else { script() };
    outcome.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn prompt() -> Result {
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List);
    let mut editor = Editor::<Completion, DefaultHistory>::with_config(config.build())?;
    let mut session = Session::default();
    println!("Type `help` for the commands. Tab completes.");
    while !session.has_ended() {
        editor.set_helper(Some(Completion(session.named_objects().clone())));
        match editor.readline("> ") {
            Ok(line) => session.run(&line).unwrap_or_else(|error| eprintln!("error: {error}")),
            Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => break,
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

/// Runs every line, and fails at the end if any of them did.
fn script() -> Result {
    let mut session = Session::default();
    let mut failures = 0;
    // A carriage return alone also ends a line.
    let lines = io::stdin().lines().flat_map(|line| match line {
        Ok(line) => line.split('\r').map(|line| Ok(line.to_owned())).collect(),
        Err(error) => vec![Err(error)],
    });
    for (number, line) in (1_usize..).zip(lines) {
        let line = line.map_err(|error| format!("line {number}: {error}"))?;
        if let Err(error) = session.run(line.trim_start_matches('\u{feff}')) {
            eprintln!("line {number}: {error}");
            failures += 1;
        }
        if session.has_ended() {
            break;
        }
    }
    match failures {
        0 => Ok(()),
        _ => Err(format!("{failures} command(s) failed").into()),
    }
}
