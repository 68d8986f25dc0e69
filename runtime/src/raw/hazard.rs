//! A shared value that threads can read without writing to anything that they share, and that is
//! dropped as soon as it has been replaced and its last reader has finished.
//!
//! # Protocol
//!
//! These are hazard pointers. Each thread has a few **slots**, which only that thread writes.
//!
//! A **reader** loads the cell, stores that address in a free slot, makes a light fence, and loads
//! the cell again. If the address is still there, the value is protected until the reader clears
//! the slot. After clearing it, the reader makes another light fence and loads the cell once more.
//! If the value has been replaced, the reader collects.
//!
//! A **writer** swaps the cell. Then, under the registry's lock, it makes a heavy fence and reads
//! every thread's slots. If one names the old value, the writer leaves that in the retired list, and
//! otherwise drops it. To **collect** a value is to read the slots under the same lock, and to take
//! the value out of the list if none names it. Values drop only after the unlock.
//!
//! A light fence and a heavy one together order as two `SeqCst` fences do, which settles both
//! **races**:
//!
//! - Either the writer sees a reader's slot, or the reader's second load sees the swap. So no value
//!   is dropped while a reader is using it.
//! - Either the writer sees that the slot has been cleared, or the reader's last load sees the swap.
//!   So no retired value is forgotten.

use std::cell::{Cell, OnceCell};
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::{self, NonNull};
use std::sync::Arc;
use std::{array, mem};

use crate::sync::atomic::{AtomicPtr, Ordering};
use crate::sync::{HAZARD_SLOTS, Mutex, fence, lock, thread_local};

/// An `Option<Arc<T>>` that any thread can read or replace.
pub(crate) struct HazardCell<T>(AtomicPtr<T>, PhantomData<Arc<T>>);

/// Keeps what a cell held alive, whether or not the cell still holds it.
pub(crate) struct Protected<'a, T> {
    value: NonNull<T>,
    cell: &'a HazardCell<T>,
    /// Without a slot, this owns a count of the `Arc`.
    slot: Option<&'a Slot>,
}

/// Values that have been taken out of cells. Dropping this hands them over to their last readers,
/// or drops them if they have none.
#[derive(Default)]
pub(crate) struct Retired(Vec<Arc<dyn Send + Sync>>);

type Slot = AtomicPtr<()>;

/// The last slot is the spare, which is held only for as long as it takes to count a reference.
#[repr(align(128))]
struct Slots([Slot; HAZARD_SLOTS]);

struct Registry {
    /// The slots of each thread that has read a cell and has not exited.
    threads: Vec<Arc<Slots>>,
    retired: Vec<Arc<dyn Send + Sync>>,
}

static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { threads: Vec::new(), retired: Vec::new() });

/// A thread's place in the registry.
struct Reader(OnceCell<Arc<Slots>>);

thread_local! {
    static READER: Reader = const { Reader(OnceCell::new()) };
}

// The reader's slots, or null. With nothing to drop, this takes one instruction to read.
thread_local! {
    static OWN_SLOTS: Cell<*const Slots> = const { Cell::new(ptr::null()) };
}

impl<T> HazardCell<T> {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    /// The value. This may also give `None` while another thread is replacing it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn load(&self) -> Option<Protected<'_, T>> {
        let (value, slot) = match registered_slots().and_then(first_free) {
            Some(slot) => (self.protect(slot), Some(slot)),
            None => self.load_slowly(),
        };
        Some(Protected { value: value?, cell: self, slot })
    }

    /// The parts come back in registers. A whole `Protected` would go through memory, and a wide
    /// load of what was just stored stalls the CPU.
    #[cold]
    #[inline(never)]
    fn load_slowly(&self) -> (Option<NonNull<T>>, Option<&Slot>) {
        let slot = own_slots().and_then(first_free);
        (slot.map_or_else(|| self.count(), |slot| self.protect(slot)), slot)
    }

    /// Like [`Self::load`], with less code. It also gives `None` unless a slot is at hand.
    #[inline(always)]
    pub fn load_quickly(&self) -> Option<Protected<'_, T>> {
        let slot = first_free(registered_slots()?)?;
        Some(Protected { value: self.protect(slot)?, cell: self, slot: Some(slot) })
    }

    /// Takes a count of the value's `Arc`, for a thread that has no free slot.
    fn count(&self) -> Option<NonNull<T>> {
        let spare = own_slots().map(|[.., spare]| spare);
        let _registry = spare.is_none().then(|| lock(&REGISTRY));
        let value = match spare {
            Some(spare) => self.protect(spare)?,
            None => NonNull::new(self.0.load(Ordering::Acquire))?,
        };
        // SAFETY: a cell holds only pointers from `Arc::into_raw`. The spare slot keeps the value
        // alive, or in an exiting thread the lock does, since a writer takes it before any drop.
        unsafe { Arc::increment_strong_count(value.as_ptr()) };
        spare.inspect(|spare| self.release(spare, value));
        Some(value)
    }

    #[inline(always)]
    fn protect(&self, slot: &Slot) -> Option<NonNull<T>> {
        let value = NonNull::new(self.0.load(Ordering::Relaxed))?;
        // A collector that reads this address must know that the slot's last use has ended.
        slot.store(value.as_ptr().cast(), Ordering::Release);
        fence::light();
        // The cell may now hold a new value at the same address, so the caller gets this pointer.
        let same = NonNull::new(self.0.load(Ordering::Acquire)).filter(|current| *current == value);
        if same.is_none() {
            self.release(slot, value);
        }
        same
    }

    #[inline]
    fn release(&self, slot: &Slot, value: NonNull<T>) {
        slot.store(ptr::null_mut(), Ordering::Release);
        fence::light();
        if self.0.load(Ordering::Relaxed) != value.as_ptr() {
            collect(value.as_ptr().cast());
        }
    }

    pub fn replace(&self, new: Option<Arc<T>>, retired: &mut Retired)
    where
        T: Send + Sync + 'static,
    {
        let old = self.0.swap(new.map_or(ptr::null(), Arc::into_raw).cast_mut(), Ordering::AcqRel);
        if !old.is_null() {
            // SAFETY: the cell owned this count, and `retired` keeps it until no reader is left.
            retired.0.push(unsafe { Arc::from_raw(old) });
        }
    }
}

impl<T> Drop for HazardCell<T> {
    fn drop(&mut self) {
        let value = self.0.load(Ordering::Relaxed);
        if !value.is_null() {
            // SAFETY: the cell owns this count. Readers borrow the cell, so none is left.
            drop(unsafe { Arc::from_raw(value) });
        }
    }
}

impl<T> Deref for Protected<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the slot or the count keeps the value alive.
        unsafe { self.value.as_ref() }
    }
}

impl<T> Drop for Protected<'_, T> {
    #[inline]
    fn drop(&mut self) {
        match self.slot {
            Some(slot) => self.cell.release(slot, self.value),
            // SAFETY: this owns a count.
            None => unsafe { uncount(self.value) },
        }
    }
}

/// # Safety
///
/// The caller gives up a count of the `Arc` that `value` is in.
#[cold]
#[inline(never)]
unsafe fn uncount<T>(value: NonNull<T>) {
    // SAFETY: the caller's promise.
    unsafe { Arc::decrement_strong_count(value.as_ptr()) }
}

/// This thread's slots, unless it is exiting. A slot stays valid for as long as it is in use,
/// because a thread that exits leaves such slots in the registry.
#[inline(always)]
fn own_slots<'a>() -> Option<&'a [Slot; HAZARD_SLOTS]> {
    registered_slots().or_else(|| {
        READER.try_with(|reader| _ = reader.0.get_or_init(register)).ok()?;
        registered_slots()
    })
}

#[inline(always)]
fn registered_slots<'a>() -> Option<&'a [Slot; HAZARD_SLOTS]> {
    // SAFETY: see above. A `Protected` cannot leave its thread.
    Some(&unsafe { OWN_SLOTS.try_with(Cell::get).ok()?.as_ref() }?.0)
}

#[inline(always)]
fn first_free([first, others @ .., _]: &[Slot; HAZARD_SLOTS]) -> Option<&Slot> {
    /// Inlined, this loop would be unrolled into each signature's code.
    #[inline(never)]
    fn search(slots: &[Slot]) -> Option<&Slot> {
        slots.iter().find(|slot| slot.load(Ordering::Relaxed).is_null())
    }
    if first.load(Ordering::Relaxed).is_null() { Some(first) } else { search(others) }
}

#[cold]
fn register() -> Arc<Slots> {
    fence::prepare();
    let slots = Arc::new(Slots(array::from_fn(|_| Slot::new(ptr::null_mut()))));
    lock(&REGISTRY).threads.push(slots.clone());
    OWN_SLOTS.with(|own| own.set(Arc::as_ptr(&slots)));
    slots
}

impl Drop for Reader {
    fn drop(&mut self) {
        _ = OWN_SLOTS.try_with(|own| own.set(ptr::null()));
        // A suspended coroutine can still be using a slot.
        let is_idle =
            |slots: &&Arc<Slots>| slots.0.iter().all(|slot| slot.load(Ordering::Relaxed).is_null());
        if let Some(slots) = self.0.get().filter(is_idle) {
            lock(&REGISTRY).threads.retain(|other| !Arc::ptr_eq(other, slots));
        }
    }
}

impl Registry {
    /// The addresses of the values that readers are using.
    fn in_use(&self) -> Vec<*const ()> {
        let slots = self.threads.iter().flat_map(|slots| &slots.0);
        let values = slots.map(|slot| slot.load(Ordering::Acquire).cast_const());
        values.filter(|value| !value.is_null()).collect()
    }
}

/// Drops `value` if it has been retired and this was its last reader.
#[cold]
#[inline(never)]
fn collect(value: *const ()) {
    let mut registry = lock(&REGISTRY);
    if !registry.in_use().contains(&value) {
        let is_value = |retired: &mut Arc<_>| ptr::addr_eq(Arc::as_ptr(retired), value);
        let _unused: Vec<_> = registry.retired.extract_if(.., is_value).collect();
        drop(registry);
    }
}

impl Retired {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keeps only the values that have no reader.
    #[cold]
    fn reclaim(&mut self) {
        let own = READER.try_with(|reader| reader.0.get().map(Arc::as_ptr)).ok().flatten();
        let mut registry = lock(&REGISTRY);
        // A thread that registers later takes the lock, and so sees the swap without a fence.
        let has_others = registry.threads.iter().any(|slots| Some(Arc::as_ptr(slots)) != own);
        if has_others && !fence::heavy() {
            // With no fence, there is no telling who is still reading.
            return mem::forget(mem::take(&mut self.0));
        }
        let in_use = registry.in_use();
        let read = self.0.extract_if(.., |value| in_use.contains(&Arc::as_ptr(value).cast()));
        registry.retired.extend(read);
    }
}

impl Drop for Retired {
    #[inline]
    fn drop(&mut self) {
        if !self.is_empty() {
            self.reclaim();
        }
    }
}
