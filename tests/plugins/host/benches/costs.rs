//! What a plugin of a thousand methods costs. `tests/plugins/run bench` prints it.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use objrt::prelude::*;

fn milliseconds<R>(work: impl FnOnce() -> R) -> (f64, R) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1e3, result)
}

/// The process's own memory, and that of the files which it has mapped, in KiB.
fn resident() -> [f64; 2] {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    ["RssAnon:", "RssFile:"].map(|name| {
        let line = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        line.trim_end_matches("kB").trim().parse().unwrap()
    })
}

/// Opens a new copy as the runtime does, and no more. Returns the times of the copy and the loader.
fn open(path: &Path) -> [f64; 2] {
    let copy = tempfile::NamedTempFile::new_in(path.parent().unwrap()).unwrap();
    let (copying, _) = milliseconds(|| fs::copy(path, &copy).unwrap());
    // SAFETY: it is built with this program. Rust links it to bind every symbol at once.
    let (opening, library) = milliseconds(|| unsafe { libloading::Library::new(copy.path()) });
    std::mem::forget(library.unwrap());
    [copying, opening]
}

fn load(path: &Path) -> Plugin {
    // SAFETY: it is built with this program.
    unsafe { Plugin::load(path) }.unwrap()
}

fn reload(plugin: &mut Plugin) {
    // SAFETY: it is built with this program.
    unsafe { plugin.reload() }.unwrap();
}

/// KiB of the process's own memory, and of files, that each of 200 rounds adds.
fn growth(mut round: impl FnMut()) -> [f64; 2] {
    let before = resident();
    (0..200).for_each(|_| round());
    [0, 1].map(|at| (resident()[at] - before[at]) / 200.0)
}

/// Takes two figures, in a process that has loaded nothing yet.
fn measure(what: &str, path: &Path) -> [f64; 2] {
    black_box(Id::new(api::Creature::default()));
    match what {
        "open" => open(path),
        "load" => {
            let (loading, mut plugin) = milliseconds(|| load(path));
            [loading, milliseconds(|| reload(&mut plugin)).0]
        }
        "opens" => growth(|| _ = open(path)),
        "reloads" => {
            let mut plugin = load(path);
            growth(|| reload(&mut plugin))
        }
        _ => {
            let mut plugin = load(path);
            let object = Class::named("Looper").unwrap().instantiate([]).unwrap();
            let million_calls = || milliseconds(|| msg_send![object, run: 1_000_000_u64 => u64]).0;
            let before = million_calls().min(million_calls());
            reload(&mut plugin);
            [before, million_calls().min(million_calls())]
        }
    }
}

fn median(what: &str, runs: usize) -> [f64; 2] {
    let run = |_| {
        let output =
            Command::new(env::current_exe().unwrap()).env("MEASURE", what).output().unwrap();
        serde_json::from_slice::<[f64; 2]>(&output.stdout).unwrap()
    };
    let mut all: Vec<_> = (0..runs).map(run).collect();
    [0, 1].map(|at| {
        all.sort_by(|a, b| a[at].total_cmp(&b[at]));
        all[runs / 2][at]
    })
}

fn main() {
    let path = PathBuf::from(env::var_os("PLUGINS").expect("`run` sets it")).join("large");
    if let Ok(what) = env::var("MEASURE") {
        return println!("{:?}", measure(&what, &path));
    }
    let ([copying, opening], [loading, reloading]) = (median("open", 21), median("load", 21));
    println!("the file: {} KiB", path.metadata().unwrap().len() >> 10);
    println!("the system's loader: {opening:.2} ms; copying the file: {copying:.2} ms");
    println!("load: {loading:.2} ms; reload: {reloading:.2} ms");
    for what in ["opens", "reloads"] {
        let [own, mapped] = median(what, 1);
        println!("each of 200 {what}: {own:.0} KiB of private memory, {mapped:.0} KiB of the file");
    }
    let [before, after] = median("calls", 5);
    println!("a typed call in the plugin: {before:.2} ns, and after a reload {after:.2} ns");
}
