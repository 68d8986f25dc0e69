//! Each row beside what a program would use instead, as a ratio within the run.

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

const COMPARISONS: &[(&str, Against)] = &[
    ("typed call, own", Peers),
    ("typed call, own", Row("dyn Trait")),
    ("typed call, inherited", Peers),
    ("typed call, with a hooked sibling", Peers),
    ("typed call that calls super", Peers),
    ("typed class method", Peers),
    ("typed call, overridden", Row("dyn Trait")),
    ("8 overriding classes at one site, typed call", Row("8 implementors at one site, dyn Trait")),
    ("call through Id<dyn Protocol>", Row("dyn Trait")),
    ("msg_send!, cached", Peers),
    ("64 sends, 256 classes in order", Peers),
    ("64 sends, 256 classes shuffled", Peers),
    ("an imp! that captures", Peers),
    ("forwarding target", Peers),
    ("forward_invocation to a target", Peers),
    ("replay a stored invocation", Peers),
    ("C caller", Peers),
    ("layout pass", Row("layout pass, dyn Trait")),
    ("one hook, on the class", Row(CALL)),
    ("one hook, on the instance", Row(CALL)),
    ("one untyped hook", Row(CALL)),
    ("proxy call", Row("proxy call, Arc<dyn Trait>")),
    ("proxy call to &mut self", Row("proxy call to &mut self, Mutex<Box<dyn Trait>>")),
    ("proxy call to an async fn", Row("proxy call to an async fn, async-trait")),
    ("async call, own", Row("async call, async-trait")),
    ("async call, overridden", Row("async call, async-trait")),
    ("async timing, one hook", Row("async timing, a boxed tower layer")),
    ("async timing, one untyped hook", Row("async timing, a boxed tower layer")),
    ("service, typed hooks", Row("service, wrappers")),
    ("service, untyped hooks", Row("service, wrappers")),
    ("mock call", Row("mock call, mockall")),
    ("mock made, expected and verified", Row("mock made, expected and verified, mockall")),
    ("guarded unknown selector", Peers),
    ("set an observed property", Peers),
    ("get by key", Peers),
    ("perform with one integer", PeersOn("get by key")),
    ("JSON by position, perform_json", Row("JSON by position, serde match")),
    ("JSON by name, perform_json", Row("JSON by name, serde match")),
    ("allocate and release", Peers),
    ("retain and release", Peers),
    ("retain and release", Row("retain and release, Arc")),
    ("weak upgrade and release", Peers),
    ("read an associated value", Peers),
    ("responds_to, hit", Peers),
    ("responds_to, miss", Peers),
    ("is_kind_of, depth 1", Peers),
    ("is_kind_of, depth 50", Peers),
    ("selector by name, 32 bytes", Peers),
    ("class by name", Peers),
    ("exchange two methods, then send", Row(CALL)),
    ("add a method above 256 subclasses, then send", Peers),
    ("build a 64-method class and send each once", Peers),
    ("memory of a 64-method class, in bytes", Peers),
    ("first send, with 1000 classes declared", Row("first send, with 10 classes declared")),
];

pub struct Comparison {
    pub row: &'static str,
    pub ns: f64,
    /// The rival's name and time, unless it is missing.
    pub rival: Option<(&'static str, f64)>,
    pub is_against_peer: bool,
}

pub fn compare(table: &Table) -> Vec<Comparison> {
    let compare = |&(row, against): &(&'static str, Against)| {
        let rival = match against {
            Peers => table.fastest_peer(row),
            PeersOn(other) => table.fastest_peer(other),
            Row(other) => table.own(other).map(|ns| (other, ns)),
        };
        let is_against_peer = !matches!(against, Row(_));
        Some(Comparison { row, ns: table.own(row)?, rival, is_against_peer })
    };
    COMPARISONS.iter().filter_map(compare).collect()
}

/// Prints a Markdown table.
pub fn print(comparisons: &[Comparison]) {
    println!("\n| Workload | objrt, ns | Against | ns | Ratio |\n|---|--:|---|--:|---|");
    for Comparison { row, ns, rival, .. } in comparisons {
        let rival = rival.map_or("missing | |".to_owned(), |(name, theirs)| {
            format!("{name} | {} | {}", time(theirs), ratio(theirs / ns))
        });
        println!("| {row} | {} | {rival} |", time(*ns));
    }
}

fn ratio(times_faster: f64) -> String {
    match times_faster {
        1.05.. => format!("{times_faster:.1}× better"),
        0.95.. => "level".to_owned(),
        _ => format!("{:.1}× worse", 1.0 / times_faster),
    }
}

pub fn time(ns: f64) -> String {
    match ns {
        ..10.0 => format!("{ns:.2}"),
        ..100.0 => format!("{ns:.1}"),
        _ => format!("{ns:.0}"),
    }
}
