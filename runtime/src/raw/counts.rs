//! An object's strong and weak counts, in one word.
//!
//! # Protocol
//!
//! The strong references together hold one weak count, as in `Arc`: the value is dropped with the
//! last strong count and the memory freed with the last weak one.
//!
//! - **Retaining** adds one, relaxed: the caller already has a reference.
//! - **Releasing** first loads the word. If it reads one strong count and no other weak one,
//!   nobody else can reach the object, so nothing is written. Otherwise it subtracts. Both acquire,
//!   and subtracting releases, so all uses happen before the drop.
//! - **Upgrading** adds one with a compare-and-swap, which fails once the strong count is zero or
//!   the object is dying. It therefore either comes before the last release, which then is not the
//!   last, or fails.
//! - To run `#[dealloc]`, the last owner marks the object **dying** and takes a strong count again.
//!   No release of a dying object is the last. If more than that count is left afterwards, a
//!   reference has escaped.

use crate::sync::atomic::{AtomicU64, Ordering};

const STRONG: u64 = 1;
const DYING: u64 = 1 << 31;
const WEAK: u64 = 1 << 32;
const STRONG_BITS: u64 = DYING - 1;

/// The most references of one kind: half of what fits, so that threads which race past the
/// check cannot carry into the next field.
const LIMIT: u64 = 1 << 30;

pub(crate) struct Counts(AtomicU64);

impl Counts {
    #[inline]
    pub fn new() -> Self {
        Self(AtomicU64::new(STRONG + WEAK))
    }

    #[inline]
    pub fn retain(&self) {
        if self.0.fetch_add(STRONG, Ordering::Relaxed) & LIMIT != 0 {
            self.overflow(STRONG);
        }
    }

    /// Returns whether this was the last strong reference.
    #[inline]
    pub fn release(&self) -> bool {
        self.0.load(Ordering::Acquire) == STRONG + WEAK
            || self.0.fetch_sub(STRONG, Ordering::AcqRel) & (STRONG_BITS | DYING) == STRONG
    }

    #[inline]
    pub fn try_retain(&self) -> bool {
        let mut word = self.0.load(Ordering::Relaxed);
        loop {
            if word & DYING != 0 || word & STRONG_BITS == 0 {
                return false;
            }
            if word & LIMIT != 0 {
                self.overflow(0);
            }
            let (success, failure) = (Ordering::Acquire, Ordering::Relaxed);
            match (self.0).compare_exchange_weak(word, word + STRONG, success, failure) {
                Ok(_) => return true,
                Err(newer) => word = newer,
            }
        }
    }

    #[inline]
    pub fn retain_weak(&self) {
        if self.0.fetch_add(WEAK, Ordering::Relaxed) / WEAK >= LIMIT {
            self.overflow(WEAK);
        }
    }

    /// Returns whether this was the last reference of any kind.
    #[inline]
    pub fn release_weak(&self) -> bool {
        self.0.load(Ordering::Acquire) / WEAK == 1
            || self.0.fetch_sub(WEAK, Ordering::AcqRel) / WEAK == 1
    }

    /// Marks the object dying, with one strong count, whether or not the last release subtracted.
    pub fn begin_dying(&self) {
        self.0.fetch_or(DYING | STRONG, Ordering::Relaxed);
    }

    pub fn is_dying(&self) -> bool {
        self.0.load(Ordering::Relaxed) & DYING != 0
    }

    /// Whether a dying object has strong references beside that of its last owner.
    pub fn has_escaped(&self) -> bool {
        self.0.load(Ordering::Acquire) & STRONG_BITS != STRONG
    }

    pub fn strong(&self) -> usize {
        (self.0.load(Ordering::Relaxed) & STRONG_BITS) as usize
    }

    #[cold]
    fn overflow(&self, added: u64) -> ! {
        self.0.fetch_sub(added, Ordering::Relaxed);
        panic!("an object cannot have more than {LIMIT} strong or weak references");
    }
}
