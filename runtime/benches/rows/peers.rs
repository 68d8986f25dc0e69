//! Compiling and running the C and Objective-C side, in `benches/peers`.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::harness::Table;

type Outcome<T> = Result<T, String>;
type Compiler = fn() -> Outcome<Command>;

/// Each peer is linked statically where it can be, which is its fastest form.
const PEERS: [(&str, Compiler); 3] = [("libobjc2", libobjc2), ("GCC", gcc), ("Base", base)];

/// How the name of each row of `c_caller.c` starts.
const C_CALLER: &str = "C caller";

pub fn rows(table: &mut Table) {
    let filter = table.filter().to_owned();
    let mut run = |who, program: Outcome<PathBuf>| match program
        .and_then(|program| output(Command::new(program).arg(&filter)))
    {
        Ok(rows) => table.add_foreign(who, &rows),
        Err(cause) => println!("{who} is missing: {cause}"),
    };
    // It is slow to build.
    if C_CALLER.contains(&filter) || filter.starts_with(C_CALLER) {
        run("objrt", c_caller());
    }
    for (name, compiler) in PEERS {
        run(name, compiler().and_then(|compiler| compile(name, compiler)));
    }
}

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers").join(name)
}

/// Builds the program whose rows cross the C interface.
pub fn c_caller() -> Outcome<PathBuf> {
    let folder =
        build_subjects(&["rustc", "--lib", "--features", "c-caller", "--crate-type", "staticlib"])?;
    let mut gcc = Command::new("gcc");
    gcc.arg(concat!("-I", env!("CARGO_MANIFEST_DIR"), "/include")).arg(source("c_caller.c"));
    gcc.arg(folder.join("libobjrt_bench_subjects.a")).args(["-ldl", "-lm"]);
    compile("objrt", gcc)
}

fn libobjc2() -> Outcome<Command> {
    let prefix = std::env::var("OBJRT_LIBOBJC2").map_err(|_| "OBJRT_LIBOBJC2 is not set")?;
    let mut clang = Command::new("clang-19");
    clang.args(["-fobjc-runtime=gnustep-2.2", "-fblocks", &format!("-I{prefix}/include")]);
    clang.arg(source("runtime.m")).args([&format!("{prefix}/lib/libobjc.a"), "-lstdc++", "-lm"]);
    Ok(clang)
}

fn gcc() -> Outcome<Command> {
    let mut gcc = Command::new("gcc");
    gcc.arg(source("runtime.m")).arg("-l:libobjc.a");
    Ok(gcc)
}

fn base() -> Outcome<Command> {
    let flags = |option| output(Command::new("gnustep-config").arg(option));
    let mut gcc = Command::new("gcc");
    gcc.args(flags("--objc-flags")?.split_whitespace()).arg(source("foundation.m"));
    gcc.args(flags("--base-libs")?.split_whitespace());
    Ok(gcc)
}

/// Finishes the `compiler`'s command line, and returns the program that it makes.
fn compile(name: &str, mut compiler: Command) -> Outcome<PathBuf> {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("peer-{name}"));
    output(compiler.args(["-std=gnu11", "-O2", "-w", "-pthread", "-o"]).arg(&program))?;
    Ok(program)
}

/// Runs a cargo command on the subjects' package, and returns the folder that it builds into.
pub fn build_subjects(command: &[&str]) -> Outcome<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("subjects");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR")).env("CARGO_TARGET_DIR", &folder);
    output(cargo.args(command).args([
        "--quiet",
        "--release",
        "--package",
        "objrt-bench-subjects",
    ]))?;
    Ok(folder.join("release"))
}

pub fn output(command: &mut Command) -> Outcome<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("{program}: {error}"))?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        return Err(format!(
            "{program}: {}: {}",
            output.status,
            errors.lines().next().unwrap_or("")
        ));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
