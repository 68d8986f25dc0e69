//! Timing an operation that takes about a nanosecond.
//!
//! Every row runs in the same loop: the subject is made opaque on each iteration, so no check can
//! be hoisted, and each result feeds the next call, so none can be skipped.

use std::hint::black_box;
use std::time::{Duration, Instant};

use objrt_bench_subjects::{Plain, function};

const SAMPLES: usize = 9;
const SAMPLE_TIME: Duration = Duration::from_millis(15);

pub struct Table {
    filter: Option<String>,
    /// Nanoseconds for one call through a function pointer: the floor for any send that cannot
    /// inline.
    call: f64,
}

impl Table {
    pub fn from_args() -> Self {
        let filter = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
        let pointer: fn(&Plain<0>, u64) -> u64 = black_box(function);
        let call = time(&Plain(0), pointer);
        println!("{:<52}{:>10}{:>9}", "", "ns", "calls");
        println!("{:<52}{call:>10.2}{:>9.2}", "function pointer", 1.0);
        Self { filter, call }
    }

    pub fn row<T>(&mut self, name: &str, subject: &T, operation: impl FnMut(&T, u64) -> u64) {
        if self.filter.as_ref().is_none_or(|filter| name.contains(filter)) {
            let ns = time(subject, operation);
            println!("{name:<52}{ns:>10.2}{:>9.2}", ns / self.call);
        }
    }
}

/// The best of the samples, in nanoseconds for one operation.
fn time<T>(subject: &T, mut operation: impl FnMut(&T, u64) -> u64) -> f64 {
    let mut rounds = 1;
    while run(subject, &mut operation, rounds) < SAMPLE_TIME {
        rounds *= 2;
    }
    let samples = (0..SAMPLES).map(|_| run(subject, &mut operation, rounds));
    let best = samples.min().unwrap_or_default();
    best.as_secs_f64() * 1e9 / rounds as f64
}

#[inline(never)]
fn run<T>(subject: &T, operation: &mut impl FnMut(&T, u64) -> u64, rounds: u64) -> Duration {
    let mut x = rounds;
    let start = Instant::now();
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
