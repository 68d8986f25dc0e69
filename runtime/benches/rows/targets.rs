//! What each row should achieve, as a ratio within the run.

use crate::harness::{CALL, Table};

#[derive(Clone, Copy)]
enum Against {
    /// The fastest peer on the same row.
    Peers,
    /// The fastest peer on another row.
    PeersOn(&'static str),
    /// Another row of this program.
    Row(&'static str),
}

use Against::{Peers, PeersOn, Row};

/// Two rows within this factor of each other are level.
const LEVEL: f64 = 0.95;

/// A row, what it is compared with, and how many times faster it should be.
const TARGETS: &[(&str, Against, f64)] = &[
    ("typed call, own", Peers, 4.0),
    ("typed call, own", Row("dyn Trait"), 4.0),
    ("typed call, inherited", Peers, 4.0),
    ("typed call, with a hooked sibling", Peers, 4.0),
    ("typed call that calls super", Peers, 4.0),
    ("typed class method", Peers, 3.0),
    (
        "8 overriding classes at one site, typed call",
        Row("8 implementors at one site, dyn Trait"),
        LEVEL,
    ),
    ("msg_send!, cached", Row(CALL), 1.0 / 1.1),
    ("msg_send!, cached", Peers, LEVEL),
    ("64 sends, 256 classes in order", Peers, 2.0),
    ("64 sends, 256 classes shuffled", Peers, 2.0),
    ("responds_to, hit", Peers, 2.0),
    ("responds_to, miss", Peers, 2.0),
    ("is_kind_of, depth 1", Peers, 10.0),
    ("is_kind_of, depth 50", Peers, 10.0),
    ("forwarding target", Peers, 2.0),
    ("forward_invocation to a target", Peers, 100.0),
    ("replay a stored invocation", Peers, 4.0),
    ("one hook, on the class", Row(CALL), 1.0 / 12.0),
    ("one hook, on the instance", Row(CALL), 1.0 / 12.0),
    ("async call, own", Row("async call, async-trait"), LEVEL),
    ("async call, overridden", Row("async call, async-trait"), LEVEL),
    ("async timing, one hook", Row("async timing, a boxed tower layer"), LEVEL),
    ("proxy call", Row("proxy call, Arc<dyn Trait>"), 1.0 / 1.2),
    ("proxy call to &mut self", Row("proxy call to &mut self, Mutex<Box<dyn Trait>>"), LEVEL),
    ("proxy call to an async fn", Row("proxy call to an async fn, async-trait"), 1.0 / 1.2),
    ("mock call", Row("mock call, mockall"), 2.0),
    ("mock made, expected and verified", Row("mock made, expected and verified, mockall"), LEVEL),
    ("guarded unknown selector", Peers, 30.0),
    ("set an observed property", Peers, 30.0),
    ("get by key", Peers, 10.0),
    ("perform with one integer", PeersOn("get by key"), 10.0),
    ("JSON by position, perform_json", Row("JSON by position, serde match"), 1.0 / 1.5),
    ("JSON by name, perform_json", Row("JSON by name, serde match"), 1.0 / 1.5),
    ("allocate and release", Peers, 1.3),
    ("retain and release", Peers, 1.3),
    ("retain and release", Row("retain and release, Arc"), LEVEL),
    ("weak upgrade and release", Peers, 4.0),
    ("selector by name, 32 bytes", Peers, 1.5),
    ("class by name", Peers, LEVEL),
    ("read an associated value", Peers, LEVEL),
    ("exchange two methods, then send", Row(CALL), 1.0 / 100.0),
    ("add a method above 256 subclasses, then send", Peers, 10.0),
    ("build a 64-method class and send each once", Peers, 2.0),
    ("C caller", Peers, LEVEL),
    ("memory of a 64-method class, in bytes", Peers, 1.0),
    (
        "first send, with 1000 classes declared",
        Row("first send, with 10 classes declared"),
        1.0 / 2.0,
    ),
    ("layout pass", Row("layout pass, dyn Trait"), LEVEL),
    ("msg_send!, while another thread sends too", Row("msg_send!, cached"), 1.0 / 1.1),
];

pub struct Verdict {
    pub row: &'static str,
    pub ns: f64,
    /// The rival's name and time, unless it is missing.
    pub rival: Option<(&'static str, f64)>,
    pub is_against_peer: bool,
    target: f64,
}

pub fn judge(table: &Table) -> Vec<Verdict> {
    let judge = |&(row, against, target): &(&'static str, Against, f64)| {
        let rival = match against {
            Peers => table.fastest_peer(row),
            PeersOn(other) => table.fastest_peer(other),
            Row(other) => table.own(other).map(|ns| (other, ns)),
        };
        let is_against_peer = !matches!(against, Row(_));
        Some(Verdict { row, ns: table.own(row)?, rival, is_against_peer, target })
    };
    TARGETS.iter().filter_map(judge).collect()
}

/// Prints a Markdown table.
pub fn print(verdicts: &[Verdict]) {
    println!("\n| Workload | objrt, ns | Against | ns | Ratio | Target | Holds |");
    println!("|---|--:|---|--:|---|---|---|");
    for Verdict { row, ns, rival, target, .. } in verdicts {
        let goal = if *target == LEVEL { "level".to_owned() } else { ratio(*target) };
        let Some((rival, theirs)) = rival else {
            println!("| {row} | {} | missing | | | {goal} | |", time(*ns));
            continue;
        };
        let holds = if theirs / ns >= *target { "yes" } else { "**no**" };
        let (ours, ratio, theirs) = (time(*ns), ratio(theirs / ns), time(*theirs));
        println!("| {row} | {ours} | {rival} | {theirs} | {ratio} | {goal} | {holds} |");
    }
}

fn ratio(times_faster: f64) -> String {
    match times_faster >= 1.0 {
        true => format!("{times_faster:.1}× better"),
        false => format!("{:.1}× worse", 1.0 / times_faster),
    }
}

pub fn time(ns: f64) -> String {
    match ns {
        ..10.0 => format!("{ns:.2}"),
        ..100.0 => format!("{ns:.1}"),
        _ => format!("{ns:.0}"),
    }
}
