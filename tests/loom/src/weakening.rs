//! Shows that the models can fail, by making each of the runtime's orderings relaxed in turn.
//!
//! A model that fails may abort, so each attempt has a process of its own.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::panic::Location;
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::sync::atomic::Ordering;
use std::{env, fs, thread};

/// Names the `file:line` to relax. With any other value, models list the ones that they reach.
const VARIABLE: &str = "OBJRT_WEAKEN";

/// Orderings that are stronger than any model needs, by file and text.
const SPARE: &[(&str, &str)] = &[
    // A reader that finds a route stale takes the lock.
    ("route.rs", "store(STALE"),
    ("route.rs", "store(UNKNOWN"),
    // The light fence covers these here, where it is a real one. On Linux it is not.
    ("hazard.rs", "slot.store(value"),
    ("hazard.rs", "filter(|current|"),
    // As in `Arc`. Whoever has a weak reference already sees the value.
    ("counts.rs", "compare_exchange_weak"),
];

/// The ordering that the calling line of the runtime gets in this process.
#[track_caller]
pub fn in_effect(order: Ordering) -> Ordering {
    static WEAKENED: LazyLock<Option<String>> = LazyLock::new(|| env::var(VARIABLE).ok());
    thread_local! {
        static REACHED: RefCell<BTreeSet<String>> = RefCell::default();
    }
    let Some(weakened) = WEAKENED.as_ref().filter(|_| order != Ordering::Relaxed) else {
        return order;
    };
    let caller = Location::caller();
    let site = format!("{}:{}", caller.file(), caller.line());
    if site == *weakened {
        return Ordering::Relaxed;
    }
    if REACHED.with_borrow_mut(|reached| reached.insert(site.clone())) {
        println!("\nreached {site} {}", thread::current().name().unwrap());
    }
    order
}

fn run(models: &str, weakened: &str) -> Output {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([models, "--show-output"]).env(VARIABLE, weakened).env("RUST_BACKTRACE", "0");
    command.output().unwrap()
}

fn is_spare(site: &str) -> bool {
    let (file, line) = site.rsplit_once(':').unwrap();
    let source = fs::read_to_string(file).unwrap();
    let line = source.lines().nth(line.parse::<usize>().unwrap() - 1).unwrap();
    SPARE.iter().any(|(name, text)| file.ends_with(name) && line.contains(text))
}

#[test]
fn every_ordering_has_a_model_that_needs_it_and_every_model_needs_one() {
    let listing = run("models::", "nothing");
    assert!(listing.status.success(), "the models must pass as they are");
    let listing = String::from_utf8(listing.stdout).unwrap();
    let reached =
        listing.lines().filter_map(|line| line.strip_prefix("reached ")?.rsplit_once(' '));

    let (mut sites, mut models) = (BTreeMap::new(), BTreeMap::new());
    for (site, model) in reached {
        let fails = !run(model, site).status.success();
        *sites.entry(site).or_insert(0) += usize::from(fails);
        *models.entry(model).or_insert(0) += usize::from(fails);
    }
    println!("models broken by each ordering: {sites:#?}\norderings that break each: {models:#?}");
    assert!(!sites.is_empty());
    sites.retain(|site, broken| *broken == 0 && !is_spare(site));
    models.retain(|_, breakers| *breakers == 0);
    assert!(sites.is_empty() && models.is_empty(), "nothing failed for {sites:#?} {models:#?}");
}
