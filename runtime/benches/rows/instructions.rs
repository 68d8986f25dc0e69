//! `cargo bench -- --instructions`: holds the hot paths to instruction counts, which, unlike
//! times, are the same on a busy machine.
//!
//! The program runs itself under callgrind, which writes a file after each call of [`counted`].

use std::path::Path;
use std::process::{Command, ExitCode};

use crate::peers::{c_caller, output};

/// The most x86-64 instructions for one operation, the loop's own included. Each is about a tenth
/// above the count at which it was set.
const BUDGETS: &[(&str, u64)] = &[
    ("typed call, own", 10),
    ("typed call, with a hooked sibling", 10),
    ("typed call that calls super", 21),
    ("typed class method", 13),
    ("8 overriding classes at one site, typed call", 33),
    ("msg_send!, cached", 28),
    ("call through Id<dyn Protocol>", 22),
    ("borrowed result, typed call", 10),
    ("borrowed result, overridden", 26),
    ("borrowed result, one hook", 215),
    ("borrowed result, one untyped hook", 470),
    ("generic class, typed call", 10),
    ("generic class, overridden", 36),
    ("async call, own", 330),
    ("async call, overridden", 350),
    ("async timing, one hook", 1500),
    ("async timing, one untyped hook", 4200),
    ("service, typed hooks", 6150),
    ("service, untyped hooks", 14930),
    ("forwarding target", 185),
    ("forward_invocation to a target", 360),
    ("retain and release", 20),
    ("read a property, u64", 15),
    ("responds_to, hit", 25),
    ("is_kind_of, depth 50", 32),
    ("one hook, on the class", 220),
    ("one hook, on the instance", 480),
    ("twenty hooks", 1480),
    ("set an observed property", 1035),
    ("one untyped hook", 490),
    ("guarded unknown selector", 990),
    ("get by key", 420),
    ("perform with one integer", 370),
    ("replay a stored invocation", 315),
    ("wide: a result that is discarded", 205),
    ("wide: a generic site's second type", 185),
    ("wide: unsendable, overridden", 39),
    ("wide: unsendable, msg_send!", 125),
    ("an imp! that captures", 94),
    ("wide: String, perform", 915),
    ("wide: 8 arguments, perform", 1120),
    ("wide: 8 arguments, perform_json", 1475),
    ("proxy call to an async fn", 550),
    ("mock call", 4000),
    ("mock made, expected and verified", 27500),
    ("C caller", 24),
    ("C caller, one hook", 400),
    ("C caller, one hook, through super", 1590),
    ("C caller, an imp!", 98),
    ("C caller, forwarding target", 2000),
    ("C caller, through Rust to a method in C", 1265),
];

pub const ROUNDS: u64 = 10_000;
/// The argument with which the program runs under callgrind.
pub const COUNTING: &str = "--counting";

pub fn has_budget(row: &str) -> bool {
    BUDGETS.iter().any(|&(name, _)| name == row)
}

#[inline(never)]
pub fn counted(run: &mut dyn FnMut()) {
    run();
    // Keeps the call above from becoming a jump, after which callgrind would not see this return.
    std::hint::black_box(());
}

pub fn check() -> ExitCode {
    let counts = match count() {
        Ok(counts) => counts,
        Err(cause) => {
            eprintln!("cannot count instructions: {cause}");
            return ExitCode::FAILURE;
        }
    };
    let mut outcome = ExitCode::SUCCESS;
    for &(row, budget) in BUDGETS {
        let count = counts.iter().find(|own| own.0 == row).map(|own| own.1);
        let holds = count.is_some_and(|count| (1..=budget).contains(&count));
        let (count, verdict) = (count.unwrap_or(0), if holds { "" } else { "  FAILED" });
        println!("{row:<50}{count:>5} of {budget:>4}{verdict}");
        if !holds {
            outcome = ExitCode::FAILURE;
        }
    }
    outcome
}

fn count() -> Result<Vec<(String, u64)>, String> {
    let this = std::env::current_exe().map_err(|error| error.to_string())?;
    let mut counts = count_in(&this, &[COUNTING], "rows::instructions::counted")?;
    counts.extend(count_in(&c_caller()?, &["", &ROUNDS.to_string()], "counted")?);
    Ok(counts)
}

/// The program prints a row's name for each call of `function`.
fn count_in(program: &Path, args: &[&str], function: &str) -> Result<Vec<(String, u64)>, String> {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("callgrind");
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=callgrind", &format!("--callgrind-out-file={}", file.display())]);
    for option in ["--zero-before", "--dump-after"] {
        valgrind.arg(format!("{option}={function}"));
    }
    let rows = output(valgrind.arg(program).args(args))?;
    let read = |(row, part): (&str, u32)| {
        let path = file.with_extension(part.to_string());
        let dump = std::fs::read_to_string(&path)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        std::fs::remove_file(&path).map_err(|error| error.to_string())?;
        let total =
            dump.lines().find_map(|line| line.strip_prefix("summary: ")?.parse::<u64>().ok());
        Ok((row.to_owned(), total.ok_or("callgrind wrote no summary")? / ROUNDS))
    };
    rows.lines().zip(1..).map(read).collect()
}
