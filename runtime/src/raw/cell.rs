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
//!
//! An **update** runs user code between a read and a write. Under the lock it **claims** the cell,
//! which makes other updates wait, and reads the value. If nobody shares the value, it may take that
//! out of the slot, and then readers wait too. Under the lock again, it stores its result and ends
//! the claim.
//!
//! A writer waits only if it needs the old value, and then as a reader does. A writer that finds a
//! claim marks the update as **overtaken**, under the lock, and the update drops its result, as if
//! it had ended just before the write. A writer of a scalar may miss a claim that races with it, so
//! an update stores a scalar only over the one that it read.

use std::any::{Any, TypeId, type_name};
use std::cell::UnsafeCell;
use std::sync::Arc;
use std::{mem, ptr};

use crate::Type;
use crate::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering};
use crate::sync::{Defer, back_off, claims, outlive};

pub(crate) struct ValueCell<T> {
    scalar: AtomicU64,
    has_scalar: AtomicBool,
    is_locked: AtomicBool,
    /// Zero, or `CLAIMED` with any of the other flags. It is written only under the lock.
    claim: AtomicU8,
    slot: UnsafeCell<Option<Held<T>>>,
}

const CLAIMED: u8 = 1;
const OVERTAKEN: u8 = 2;
const AWAITED: u8 = 4;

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
            claim: AtomicU8::new(0),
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

    /// Like `locked`, but waits while `access` finds nothing and an update has claimed the cell.
    #[inline]
    fn when_ready<R>(&self, access: impl Fn(&mut Option<Held<T>>) -> Option<R>) -> Option<R> {
        loop {
            match self.locked(|slot| access(slot).ok_or_else(|| self.is_claimed())) {
                Err(true) => self.wait_for_update(),
                found => return found.ok(),
            }
        }
    }

    /// Like `locked`, for a writer.
    #[inline]
    fn overtaking<R>(&self, write: impl FnOnce(&mut Option<Held<T>>) -> R) -> R {
        self.locked(|slot| {
            self.mark_claim(OVERTAKEN);
            write(slot)
        })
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
            Some(value)
                if is_scalar::<T>()
                    && self.has_scalar.load(Ordering::Acquire)
                    && !self.is_claimed() =>
            {
                self.store_scalar(value);
            }
            value => drop(self.overtaking(|slot| self.put(slot, value))),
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

    /// Replaces the value of a cell that is never empty. It waits if an update has the old value
    /// out of the slot.
    #[inline]
    pub fn exchange(&self, value: T) -> Exchange {
        if is_scalar::<T>() {
            let new = to_word(value);
            let swap = || self.scalar.swap(new, Ordering::AcqRel);
            let old = if self.is_claimed() { self.overtaking(|_| swap()) } else { swap() };
            return Exchange(Values::Scalars(TypeId::of::<T>, [old, new]));
        }
        let new = Arc::new(value);
        let old = self.when_ready(|slot| {
            let old = mem::replace(slot.as_mut()?, Held::Shared(new.clone()));
            self.mark_claim(OVERTAKEN);
            Some(old)
        });
        Exchange::boxed(old, new)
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
        let shared = self.when_ready(Self::share);
        outlive(shared.as_deref().map(read), shared)
    }

    #[inline]
    fn share(slot: &mut Option<Held<T>>) -> Option<Arc<T>> {
        let shared = match slot.take()? {
            Held::Alone(value) => Arc::new(value),
            Held::Shared(shared) => shared,
        };
        *slot = Some(Held::Shared(shared.clone()));
        Some(shared)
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
            self.when_ready(|slot| Some(unsafe { ptr::read(slot.as_ref()?.get()) }))
        } else if facts.is_object_pointer() {
            self.when_ready(|slot| Some(slot.as_ref()?.get().clone()))
        } else {
            self.with(T::clone)
        }
    }
}

/// Updates.
impl<T: 'static> ValueCell<T> {
    /// Changes the value of a cell that is never empty, and stores it even if `change` panics.
    /// `record` gets the exchange, unless the update is overtaken.
    pub fn update<R>(
        &self,
        change: impl FnOnce(&mut T) -> R,
        record: Option<&dyn Fn(Exchange)>,
    ) -> Option<R>
    where
        T: Clone,
    {
        // A value that is cheap to clone stays in the slot, so that its readers need not wait.
        let may_take =
            record.is_none() && mem::needs_drop::<T>() && !Type::of::<T>().is_object_pointer();
        let old = self.when_ready(|slot| self.try_claim(slot, may_take))?;
        claims::hold(self.address());
        let word = is_scalar::<T>().then(|| to_word(old.get().clone()));
        let mut update = Update { cell: self, word, value: None, record };
        let value = update.value.insert(match old {
            Held::Alone(value) => value,
            Held::Shared(shared) => Arc::unwrap_or_clone(shared),
        });
        Some(outlive(change(value), update))
    }

    /// Claims the cell and reads its value, unless it is claimed already. The caller has the lock.
    fn try_claim(&self, slot: &mut Option<Held<T>>, may_take: bool) -> Option<Held<T>> {
        if self.is_claimed() {
            return None;
        }
        let is_lent = matches!(slot, Some(Held::Shared(shared)) if Arc::strong_count(shared) > 1);
        let value = if is_scalar::<T>() {
            Held::Alone(self.load_scalar()?)
        } else if may_take && !is_lent {
            slot.take()?
        } else {
            Held::Shared(Self::share(slot)?)
        };
        self.claim.store(CLAIMED, Ordering::Relaxed);
        Some(value)
    }

    /// Runs `store` unless the update has been overtaken, and ends the claim.
    fn end_claim<R>(&self, store: impl FnOnce(&mut Option<Held<T>>) -> R) -> Option<R> {
        // An unused `store` owns the user's value, so it drops out here.
        let mut store = Some(store);
        let (claim, stored) = self.locked(|slot| {
            let claim = self.claim.load(Ordering::Relaxed);
            let stored = store.take_if(|_| claim & OVERTAKEN == 0).map(|store| store(slot));
            self.claim.store(0, Ordering::Relaxed);
            (claim, stored)
        });
        claims::release(self.address(), claim & AWAITED != 0);
        stored
    }

    #[inline]
    fn is_claimed(&self) -> bool {
        self.claim.load(Ordering::Relaxed) != 0
    }

    /// Adds `flag` to the claim, and returns whether there is a claim. The caller has the lock.
    #[inline]
    fn mark_claim(&self, flag: u8) -> bool {
        let claim = self.claim.load(Ordering::Relaxed);
        if claim != 0 {
            self.claim.store(claim | flag, Ordering::Relaxed);
        }
        claim != 0
    }

    #[cold]
    fn wait_for_update(&self) {
        let is_claimed = || self.locked(|_| self.mark_claim(AWAITED));
        if let Err(holder) = claims::wait(self.address(), &is_claimed) {
            let ty = type_name::<T>();
            panic!("cannot read or update a Prop<{ty}> while {holder} is updating it");
        }
    }

    fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }
}

/// Stores an update's value and ends its claim when it drops.
struct Update<'a, T: 'static> {
    cell: &'a ValueCell<T>,
    /// The old value, if it is a scalar.
    word: Option<u64>,
    /// `None` if cloning the old value panicked.
    value: Option<T>,
    record: Option<&'a dyn Fn(Exchange)>,
}

impl<T> Drop for Update<'_, T> {
    fn drop(&mut self) {
        let cell = self.cell;
        let exchange = match (self.value.take(), self.word) {
            (None, _) => cell.end_claim(|_| ()).and(None),
            (Some(value), Some(old)) => {
                let (new, failure) = (to_word(value), Ordering::Relaxed);
                let store = || cell.scalar.compare_exchange(old, new, Ordering::Release, failure);
                let is_stored = cell.end_claim(|_| store().is_ok()) == Some(true);
                is_stored.then_some(Exchange(Values::Scalars(TypeId::of::<T>, [old, new])))
            }
            (Some(value), None) if self.record.is_some() => {
                let new = Arc::new(value);
                let old = cell.end_claim(|slot| slot.replace(Held::Shared(new.clone())));
                old.map(|old| Exchange::boxed(old, new))
            }
            (Some(value), None) => return drop(cell.end_claim(|slot| cell.put(slot, Some(value)))),
        };
        if let Some((record, exchange)) = self.record.zip(exchange) {
            record(exchange);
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

    fn boxed<T: 'static>(old: Option<Held<T>>, new: Arc<T>) -> Self {
        Self(Values::Boxed(Box::new([old.expect("the cell is never empty"), Held::Shared(new)])))
    }

    /// The old value and the new one, if they are `T`s.
    #[inline]
    pub fn get<T: 'static>(&self) -> Option<[&T; 2]> {
        match &self.0 {
            Values::Scalars(ty, words) => (ty() == TypeId::of::<T>()).then(|| {
                // SAFETY: each word starts with a `T` from `to_word`, or is zero, which any scalar
                // can be. A word is aligned for any scalar.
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
