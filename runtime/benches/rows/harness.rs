//! Timing an operation that takes about a nanosecond.
//!
//! Every row runs in the same loop: the subject is made opaque on each iteration, so no check can
//! be hoisted, and each result feeds the next call, so none can be skipped.

use std::hint::black_box;
use std::time::{Duration, Instant};

use objrt_bench_subjects::{Plain, function};

const SAMPLES: usize = 16;
const SAMPLE_TIME: Duration = Duration::from_millis(5);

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
fn time<T, F: FnMut(&T, u64) -> u64>(subject: &T, mut operation: F) -> f64 {
    // A loop this short is twice as slow across a cache line, so it is tried at four offsets.
    let placements = [run::<0, T, F>, run::<16, T, F>, run::<32, T, F>, run::<48, T, F>];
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
