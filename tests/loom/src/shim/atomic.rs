//! Atomics with `const` constructors.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::{fmt, ptr};

use loom::sync::atomic::AtomicU64;

use super::{Name, Pool};
use crate::weakening::in_effect;

thread_local! {
    pub(super) static CELLS: RefCell<Pool<Cell>> = RefCell::default();
}

#[derive(Default)]
pub(super) struct Cell {
    value: AtomicU64,
    /// Written before each access. Loom compares a store only with the last access to its atomic,
    /// so a writer that looks first would otherwise never be moved ahead of a reader.
    turnstile: AtomicU64,
}

pub trait Bits: Copy {
    fn to_bits(self) -> u64;
    fn from_bits(bits: u64) -> Self;
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Bits for $ty {
            fn to_bits(self) -> u64 {
                self as u64
            }

            fn from_bits(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}

integers!(u8, u64, usize);

impl Bits for bool {
    fn to_bits(self) -> u64 {
        self.into()
    }

    fn from_bits(bits: u64) -> Self {
        bits != 0
    }
}

impl<T> Bits for *mut T {
    fn to_bits(self) -> u64 {
        self.expose_provenance() as u64
    }

    fn from_bits(bits: u64) -> Self {
        ptr::with_exposed_provenance_mut(bits as usize)
    }
}

const SEAL: u64 = 0x5ea1_5ea1_5ea1_5ea1;

/// Its cell starts at zero, and so holds the difference from `initial`.
// A table's bucket is two of these, and its size must be a power of two.
#[repr(align(32))]
pub struct Atomic<T> {
    initial: T,
    name: Name,
    /// Tells an atomic from whatever lies past the end of an array.
    seal: u64,
}

// SAFETY: as with `AtomicPtr`, a pointer is only a number here.
unsafe impl<T> Send for Atomic<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Atomic<T> {}

impl<T: Bits> Atomic<T> {
    pub const fn new(initial: T) -> Self {
        Self { initial, name: Name::new(), seal: SEAL }
    }

    fn cell(&self) -> Rc<Cell> {
        assert_eq!(self.seal, SEAL, "an access out of bounds");
        let cell = Pool::find(&CELLS, &self.name);
        cell.turnstile.fetch_add(1, Ordering::Relaxed);
        cell
    }

    fn encode(&self, value: T) -> u64 {
        value.to_bits().wrapping_sub(self.initial.to_bits())
    }

    fn decode(&self, held: u64) -> T {
        T::from_bits(held.wrapping_add(self.initial.to_bits()))
    }

    #[track_caller]
    pub fn load(&self, order: Ordering) -> T {
        self.decode(self.cell().value.load(in_effect(order)))
    }

    #[track_caller]
    pub fn store(&self, value: T, order: Ordering) {
        self.cell().value.store(self.encode(value), in_effect(order));
    }
}

impl Atomic<bool> {
    /// Writes only a change. Loom can order a write that changes nothing after the store that frees
    /// a spin lock, which no real swap allows, and the waiter then spins for ever.
    #[track_caller]
    pub fn swap(&self, value: bool, order: Ordering) -> bool {
        let (other, new, order) = (self.encode(!value), self.encode(value), in_effect(order));
        let (Ok(held) | Err(held)) = self.cell().value.compare_exchange(other, new, order, order);
        self.decode(held)
    }
}

impl<T> Atomic<*mut T> {
    #[track_caller]
    pub fn swap(&self, value: *mut T, order: Ordering) -> *mut T {
        self.decode(self.cell().value.swap(self.encode(value), in_effect(order)))
    }
}

impl Atomic<u64> {
    #[track_caller]
    pub fn swap(&self, value: u64, order: Ordering) -> u64 {
        self.decode(self.cell().value.swap(self.encode(value), in_effect(order)))
    }

    #[track_caller]
    pub fn fetch_add(&self, value: u64, order: Ordering) -> u64 {
        self.decode(self.cell().value.fetch_add(value, in_effect(order)))
    }

    #[track_caller]
    pub fn fetch_sub(&self, value: u64, order: Ordering) -> u64 {
        self.fetch_add(value.wrapping_neg(), order)
    }

    #[track_caller]
    pub fn fetch_or(&self, value: u64, order: Ordering) -> u64 {
        let update = |held| Some(self.encode(self.decode(held) | value));
        let held = self.cell().value.fetch_update(in_effect(order), Ordering::Relaxed, update);
        self.decode(held.expect("the update always has a value"))
    }

    /// Loom's weak exchange never fails spuriously.
    #[track_caller]
    pub fn compare_exchange(
        &self,
        current: u64,
        new: u64,
        success: Ordering,
        failure: Ordering,
    ) -> Result<u64, u64> {
        self.compare_exchange_weak(current, new, success, failure)
    }

    #[track_caller]
    pub fn compare_exchange_weak(
        &self,
        current: u64,
        new: u64,
        success: Ordering,
        failure: Ordering,
    ) -> Result<u64, u64> {
        let (current, new) = (self.encode(current), self.encode(new));
        let held =
            self.cell().value.compare_exchange_weak(current, new, in_effect(success), failure);
        held.map(|held| self.decode(held)).map_err(|held| self.decode(held))
    }
}

/// Makes a cell on the spot, so that loom objects to a thread that reaches it unsynchronized.
impl<T: Bits> Default for Atomic<T> {
    fn default() -> Self {
        let atomic = Self::new(T::from_bits(0));
        CELLS.with_borrow_mut(|cells| cells.bound.insert(atomic.name.get(), Rc::default()));
        atomic
    }
}

impl<T> fmt::Debug for Atomic<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Atomic").finish_non_exhaustive()
    }
}
