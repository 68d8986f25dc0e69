//! The first tier of a send: one bit that says "this method is still as it was declared".
//!
//! # Protocol
//!
//! Each declared method has a bit, chosen by a hash of its class and selector. A **typed call**
//! loads that bit from the receiver's class, with acquire. If it is clear, the call runs the
//! declared body directly. A set bit only means "ask the cache", so methods can share one.
//!
//! A **writer** holds the class state's lock and stores whole words, with release. It sets a bit
//! before the mutation that needs it returns, so any later call sees it. It clears one only when
//! the declared body is the right answer again. A class starts with every bit set and clears them
//! after `+initialize`, which is how a direct call comes to see that method's effects.

use std::ops::BitOrAssign;

use crate::sync::atomic::{AtomicU64, Ordering};

const WORDS: usize = 8;

/// A declared method's hash, of which the low bits choose its guard bit.
pub type GuardBit = u16;

#[inline(always)]
const fn locate(bit: GuardBit) -> (usize, u64) {
    (bit as usize / 64 % WORDS, 1 << (bit % 64))
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Bits([u64; WORDS]);

impl Bits {
    pub const ALL: Self = Self([u64::MAX; WORDS]);
}

impl FromIterator<GuardBit> for Bits {
    fn from_iter<I: IntoIterator<Item = GuardBit>>(bits: I) -> Self {
        let mut words = [0; WORDS];
        for (word, mask) in bits.into_iter().map(locate) {
            words[word] |= mask;
        }
        Self(words)
    }
}

impl BitOrAssign for Bits {
    fn bitor_assign(&mut self, other: Self) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word |= other;
        }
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
