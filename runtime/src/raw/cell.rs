//! A value that threads can read and replace, with no user code ever run under a lock.
//!
//! # Protocol
//!
//! Integers, floats, `bool` and `char` live in one atomic word, and are read and replaced without a
//! lock. The lock is taken only to fill or empty the cell, so that `fill` cannot undo a `set`.
//!
//! Any other value lives in `slot`, behind a spin lock that is held for a few instructions. Under
//! the lock, a **reader** copies a `Copy` value or retains an object. For other types `Clone` is
//! the user's code, so the reader moves the value into an `Arc`, unless it is in one, takes a
//! reference, and clones after unlocking. A **writer** swaps the slot, and drops the old value
//! after unlocking. A writer that must also keep the new value puts that in an `Arc` first.

use std::any::{Any, TypeId};
use std::cell::UnsafeCell;
use std::sync::Arc;
use std::{mem, ptr};

use crate::Type;
use crate::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use crate::sync::{Defer, back_off, outlive};

pub(crate) struct ValueCell<T> {
    scalar: AtomicU64,
    has_scalar: AtomicBool,
    is_locked: AtomicBool,
    slot: UnsafeCell<Option<Held<T>>>,
}

enum Held<T> {
    Alone(T),
    Shared(Arc<T>),
}

/// The old value and the new one of a write, of any type. It is small, because it is moved often.
pub(crate) struct Exchange(Values);

enum Values {
    Scalars(fn() -> TypeId, [u64; 2]),
    /// A `[Held<T>; 2]`.
    Boxed(Box<dyn Any>),
}

// SAFETY: the lock guards the slot; threads share the value, and any of them may drop it.
unsafe impl<T: Send + Sync> Sync for ValueCell<T> {}

impl<T> std::panic::RefUnwindSafe for ValueCell<T> {}

/// Whether `T` is a primitive of at most eight bytes, which has no padding.
#[inline(always)]
fn is_scalar<T: 'static>() -> bool {
    macro_rules! any_of {
        ($($ty:ty),*) => { $(TypeId::of::<T>() == TypeId::of::<$ty>())||* };
    }
    any_of!(bool, char, f32, f64, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize)
}

#[inline]
fn to_word<T: 'static>(value: T) -> u64 {
    assert!(is_scalar::<T>());
    let mut word = 0_u64;
    // SAFETY: a scalar fits in the word.
    unsafe { (&raw mut word).cast::<T>().write_unaligned(value) };
    word
}

/// # Safety
///
/// `word` came from [`to_word`], for this `T`.
#[inline]
unsafe fn from_word<T>(word: u64) -> T {
    // SAFETY: the caller's promise.
    unsafe { (&raw const word).cast::<T>().read_unaligned() }
}

impl<T: 'static> ValueCell<T> {
    #[inline]
    pub fn new(value: Option<T>) -> Self {
        let (word, slot) = match is_scalar::<T>() {
            true => (value.map(to_word), None),
            false => (None, value.map(Held::Alone)),
        };
        Self {
            scalar: AtomicU64::new(word.unwrap_or(0)),
            has_scalar: AtomicBool::new(word.is_some()),
            is_locked: AtomicBool::new(false),
            slot: UnsafeCell::new(slot),
        }
    }

    /// `access` is the runtime's own code, and must not reach this cell again.
    #[inline]
    fn locked<R>(&self, access: impl FnOnce(&mut Option<Held<T>>) -> R) -> R {
        if self.is_locked.swap(true, Ordering::Acquire) {
            wait_for_lock(&self.is_locked);
        }
        let _unlock = Defer(|| self.is_locked.store(false, Ordering::Release));
        // SAFETY: this thread holds the lock.
        access(unsafe { &mut *self.slot.get() })
    }

    #[inline]
    fn load_scalar(&self) -> Option<T> {
        // SAFETY: `has_scalar` is set only after a scalar `T` has been put in the word.
        let load = || unsafe { from_word(self.scalar.load(Ordering::Acquire)) };
        self.has_scalar.load(Ordering::Acquire).then(load)
    }

    #[inline]
    pub fn set(&self, value: Option<T>) {
        match value {
            Some(value) if is_scalar::<T>() && self.has_scalar.load(Ordering::Acquire) => {
                self.store_scalar(value);
            }
            value => drop(self.locked(|slot| self.put(slot, value))),
        }
    }

    /// Stores `value` in the word or in `slot`, which is this cell's, and gives what `slot` held.
    #[inline]
    fn put(&self, slot: &mut Option<Held<T>>, value: Option<T>) -> Option<Held<T>> {
        if !is_scalar::<T>() {
            return mem::replace(slot, value.map(Held::Alone));
        }
        let has_scalar = value.map(|value| self.store_scalar(value)).is_some();
        self.has_scalar.store(has_scalar, Ordering::Release);
        None
    }

    #[inline]
    fn store_scalar(&self, value: T) {
        self.scalar.store(to_word(value), Ordering::Release);
    }

    /// Replaces the value of a cell that is never empty.
    #[inline]
    pub fn exchange(&self, value: T) -> Option<Exchange> {
        if is_scalar::<T>() {
            self.load_scalar()?;
            let new = to_word(value);
            let words = [self.scalar.swap(new, Ordering::AcqRel), new];
            return Some(Exchange(Values::Scalars(TypeId::of::<T>, words)));
        }
        let new = Arc::new(value);
        let old = self.locked(|slot| slot.replace(Held::Shared(new.clone())))?;
        Some(Exchange(Values::Boxed(Box::new([old, Held::Shared(new)]))))
    }

    /// Stores `value` unless there is one.
    pub fn fill(&self, value: T) {
        let _unused = self.locked(|slot| {
            if slot.is_some() || self.has_scalar.load(Ordering::Relaxed) {
                return Some(value);
            }
            self.put(slot, Some(value));
            None
        });
    }

    /// Lends the value, which stays alive for `read` even if it is replaced meanwhile.
    #[inline]
    pub fn with<R>(&self, read: impl FnOnce(&T) -> R) -> Option<R> {
        if is_scalar::<T>() {
            return self.load_scalar().as_ref().map(read);
        }
        let shared = self.locked(|slot| {
            let shared = match slot.take()? {
                Held::Alone(value) => Arc::new(value),
                Held::Shared(shared) => shared,
            };
            *slot = Some(Held::Shared(shared.clone()));
            Some(shared)
        });
        outlive(shared.as_deref().map(read), shared)
    }

    #[inline]
    pub fn get(&self) -> Option<T>
    where
        T: Clone,
    {
        if is_scalar::<T>() {
            return self.load_scalar();
        }
        // A fact that is not known yet only costs the fast path, so `Type::known` is not needed.
        let facts = Type::of::<T>().facts();
        if !mem::needs_drop::<T>() && facts.is_copy() {
            // SAFETY: `T` is `Copy`.
            self.locked(|slot| Some(unsafe { ptr::read(slot.as_ref()?.get()) }))
        } else if facts.is_object_pointer() {
            self.locked(|slot| Some(slot.as_ref()?.get().clone()))
        } else {
            self.with(T::clone)
        }
    }
}

impl<T> Held<T> {
    #[inline]
    fn get(&self) -> &T {
        match self {
            Self::Alone(value) => value,
            Self::Shared(value) => value,
        }
    }
}

impl Exchange {
    pub fn new<T: 'static>(values: [T; 2]) -> Self {
        Self(match is_scalar::<T>() {
            true => Values::Scalars(TypeId::of::<T>, values.map(to_word)),
            false => Values::Boxed(Box::new(values.map(Held::Alone))),
        })
    }

    /// The old value and the new one, if they are `T`s.
    #[inline]
    pub fn get<T: 'static>(&self) -> Option<[&T; 2]> {
        match &self.0 {
            Values::Scalars(ty, words) => (ty() == TypeId::of::<T>()).then(|| {
                // SAFETY: `to_word` put a `T` at the start of each word, which is aligned for it.
                words.each_ref().map(|word| unsafe { &*ptr::from_ref(word).cast() })
            }),
            Values::Boxed(held) => {
                Some(held.downcast_ref::<[Held<T>; 2]>()?.each_ref().map(Held::get))
            }
        }
    }

    /// Takes the new value of a `later` write of a `T`, which is left with the values in between.
    pub fn extend<T: 'static>(&mut self, later: &mut Self) {
        match (&mut self.0, &mut later.0) {
            (Values::Scalars(ty, own), Values::Scalars(other, later)) if ty() == other() => {
                own[1] = later[1];
            }
            (Values::Boxed(own), Values::Boxed(later)) => {
                if let Some([_, own]) = own.downcast_mut::<[Held<T>; 2]>()
                    && let Some([_, later]) = later.downcast_mut::<[Held<T>; 2]>()
                {
                    mem::swap(own, later);
                }
            }
            _ => {}
        }
    }
}

/// A boxed [`ValueCell`] of any type. Unlike `dyn Any`, it checks the type without a call.
pub(crate) struct AnyCell {
    ty: TypeId,
    cell: Box<dyn Clear>,
}

trait Clear: Send + Sync {
    fn clear(&self);
}

impl<T: Send + Sync + 'static> Clear for ValueCell<T> {
    fn clear(&self) {
        self.set(None);
    }
}

impl AnyCell {
    /// An empty cell for a `T`.
    pub fn new<T: Send + Sync + 'static>() -> Self {
        Self { ty: TypeId::of::<T>(), cell: Box::new(ValueCell::<T>::new(None)) }
    }

    #[inline]
    pub fn downcast<T: 'static>(&self) -> Option<&ValueCell<T>> {
        // SAFETY: `new` boxed a cell of the type that `ty` names.
        (self.ty == TypeId::of::<T>()).then(|| unsafe { &*ptr::from_ref(&*self.cell).cast() })
    }

    pub fn clear(&self) {
        self.cell.clear();
    }
}

#[cold]
fn wait_for_lock(is_locked: &AtomicBool) {
    for attempt in 0_u64.. {
        if !is_locked.load(Ordering::Relaxed) && !is_locked.swap(true, Ordering::Acquire) {
            return;
        }
        back_off(attempt);
    }
}
