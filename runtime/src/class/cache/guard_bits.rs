//! The first tier of a send: one bit that says "this method is still as it was declared".
//!
//! The macros number a class's accessors and plain `impl` block after its superclass's, so those
//! methods share no bit until the numbers wrap around. No macro can count a class's other blocks,
//! so each of those takes a run of bits that a hash places in the upper half.
//!
//! # Protocol
//!
//! A **typed call** loads its method's bit from the receiver's class, with acquire. If the bit is
//! clear, the call runs the declared body directly. A set bit only means "ask the cache", so
//! methods can share one.
//!
//! A **writer** holds the class state's lock and stores whole words, with release. It sets a bit
//! before the mutation that needs it returns, so any later call sees it. It clears one only when
//! the declared body is the right answer again. A class starts with every bit set and clears none
//! before `+initialize` has finished, so a direct call sees that method's effects.

use std::ops::BitOr;

use crate::sync::atomic::{AtomicU64, Ordering};

const WORDS: usize = 8;

/// A declared method's number, of which the low bits choose its guard bit.
pub type GuardBit = u32;

/// The first guard bit of an extension, category or protocol `impl` that has `count` methods.
pub const fn hashed_guard_bit(hash: u64, count: GuardBit) -> GuardBit {
    const HALF: GuardBit = WORDS as GuardBit * 32;
    HALF + (hash >> 32) as GuardBit % (HALF.saturating_sub(count) + 1)
}

#[inline(always)]
const fn locate(bit: GuardBit) -> (usize, u64) {
    (bit as usize / 64 % WORDS, 1 << (bit % 64))
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Bits([u64; WORDS]);

impl Bits {
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    /// These bits, with `more` also set.
    pub fn with(mut self, more: impl IntoIterator<Item = GuardBit>) -> Self {
        for (word, mask) in more.into_iter().map(locate) {
            self.0[word] |= mask;
        }
        self
    }
}

impl BitOr for Bits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

pub(crate) struct GuardBits([AtomicU64; WORDS]);

impl GuardBits {
    pub const fn all_set() -> Self {
        Self([const { AtomicU64::new(u64::MAX) }; WORDS])
    }

    #[inline(always)]
    pub fn is_clear(&self, bit: GuardBit) -> bool {
        let (word, mask) = locate(bit);
        self.0[word].load(Ordering::Acquire) & mask == 0
    }

    pub fn publish(&self, bits: Bits) {
        for (word, bits) in self.0.iter().zip(bits.0) {
            word.store(bits, Ordering::Release);
        }
    }
}
