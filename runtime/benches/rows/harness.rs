//! Timing an operation that takes about a nanosecond.
//!
//! Every row runs in the same loop: the subject is made opaque on each iteration, so no check can
//! be hoisted, and each result feeds the next call, so none can be skipped.

use std::hint::black_box;
use std::time::{Duration, Instant};

use objrt_bench_subjects::{FUNCTIONS, Plain};

use crate::instructions;

const SAMPLES: usize = 16;
const SAMPLE_TIME: Duration = Duration::from_millis(5);

/// The floor for any send that cannot inline.
pub const CALL: &str = "function pointer";
const OBJRT: &str = "objrt";

pub struct Table {
    filter: String,
    /// Whether callgrind is counting, in place of any timing.
    is_counting: bool,
    /// Who ran which row, in how many nanoseconds.
    results: Vec<(&'static str, String, f64)>,
}

impl Table {
    pub fn from_args() -> Self {
        let filter = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
        let is_counting = std::env::args().any(|arg| arg == instructions::COUNTING);
        let mut table = Self { filter: String::new(), is_counting, results: Vec::new() };
        let times = FUNCTIONS.into_iter().map(|function| time(&Plain(0), black_box(function)));
        table.measured(CALL, || Ok(times.fold(f64::INFINITY, f64::min)));
        Self { filter: filter.unwrap_or_default(), ..table }
    }

    pub fn filter(&self) -> &str {
        &self.filter
    }

    pub fn is_counting(&self) -> bool {
        self.is_counting
    }

    pub fn row<T, F: FnMut(&T, u64) -> u64>(&mut self, name: &str, subject: &T, mut operation: F) {
        if !self.is_counting {
            self.measured(name, || Ok(time(subject, operation)));
        } else if instructions::has_budget(name) {
            let mut rounds = || _ = run::<0, T, F>(subject, &mut operation, instructions::ROUNDS);
            rounds();
            instructions::counted(&mut rounds);
            println!("{name}");
        }
    }

    /// A row that takes its own measure, in nanoseconds unless its name says otherwise.
    pub fn measured(&mut self, name: &str, measure: impl FnOnce() -> Result<f64, String>) {
        if !self.is_counting && name.contains(&self.filter) {
            match measure() {
                Ok(figure) => self.add(OBJRT, name, figure),
                Err(cause) => println!("{name} is missing: {cause}"),
            }
        }
    }

    /// Adds what a program on `peers/harness.h` printed.
    pub fn add_foreign(&mut self, who: &'static str, rows: &str) {
        for (name, ns) in rows.lines().filter_map(|line| line.split_once('\t')) {
            self.add(who, name, ns.parse().expect("a row ends in its time"));
        }
    }

    fn add(&mut self, who: &'static str, name: &str, ns: f64) {
        println!("{who:<10}{name:<56}{ns:>12.2}");
        self.results.push((who, name.to_owned(), ns));
    }

    pub fn own(&self, name: &str) -> Option<f64> {
        self.times(name).find(|&(who, _)| who == OBJRT).map(|(_, ns)| ns)
    }

    pub fn fastest_peer(&self, name: &str) -> Option<(&'static str, f64)> {
        self.times(name).filter(|&(who, _)| who != OBJRT).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn times(&self, name: &str) -> impl Iterator<Item = (&'static str, f64)> {
        self.results.iter().filter(move |own| own.1 == name).map(|own| (own.0, own.2))
    }
}

/// The best of the samples, in nanoseconds for one operation.
fn time<T, F: FnMut(&T, u64) -> u64>(subject: &T, mut operation: F) -> f64 {
    // A loop this short is twice as slow across a cache line, so it is tried at four offsets.
    let placements = [run::<0, T, F>, run::<16, T, F>, run::<32, T, F>, run::<48, T, F>];
    // The first round may fill caches.
    placements[0](subject, &mut operation, 1);
    let mut rounds = 1;
    while placements[0](subject, &mut operation, rounds) < SAMPLE_TIME {
        rounds *= 2;
    }
    let samples = placements.iter().cycle().take(SAMPLES);
    let best = samples.map(|run| run(subject, &mut operation, rounds)).min();
    best.unwrap_or_default().as_secs_f64() * 1e9 / rounds as f64
}

#[inline(never)]
fn run<const OFFSET: usize, T, F: FnMut(&T, u64) -> u64>(
    subject: &T,
    operation: &mut F,
    rounds: u64,
) -> Duration {
    let mut x = rounds;
    let start = Instant::now();
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is only no-ops.
    unsafe {
        std::arch::asm!(".p2align 6", ".fill {}, 1, 0x90", const OFFSET, options(nostack, preserves_flags));
    }
    for _ in 0..rounds {
        x = operation(opaque(subject), x);
    }
    let elapsed = start.elapsed();
    black_box(x ^ rounds);
    elapsed
}

/// `black_box` without its trip through memory, which would cost as much as the fastest rows.
#[inline(always)]
fn opaque<T>(value: &T) -> &T {
    let mut pointer = std::ptr::from_ref(value);
    // SAFETY: the assembly is empty, so the pointer is still the reference.
    unsafe {
        std::arch::asm!("/* {0} */", inout(reg) pointer, options(nostack, preserves_flags));
        &*pointer
    }
}
