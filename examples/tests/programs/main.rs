//! Runs each program, and checks what it prints.

mod console;
mod dispatch;
mod forwarding_demos;
mod getting_started;
mod interception;
mod remote;
mod toolkit;

use std::process::Command;

/// The lines that a program prints, with each address shortened to `0x…`.
fn output(program: &str, args: &[&str]) -> Vec<String> {
    let output = Command::new(program).args(args).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let without_address = |line: &str| match line.split_once("0x") {
        Some((before, after)) => {
            format!("{before}0x…{}", after.trim_start_matches(|c: char| c.is_ascii_hexdigit()))
        }
        None => line.to_owned(),
    };
    String::from_utf8(output.stdout).unwrap().lines().map(without_address).collect()
}
