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
//! A **writer** swaps the cell. Then, under the registry's lock, it makes a heavy fence, adds the
//! old value to the retired list, and collects. To **collect** is to read every thread's slots
//! under that lock, and to take out the retired values that no slot names. They drop after the
//! unlock.
//!
//! A light fence and a heavy one together order as two `SeqCst` fences do, which settles both
//! **races**:
//!
//! - Either the writer sees a reader's slot, or the reader's second load sees the swap. So no value
//!   is dropped while a reader is using it.
//! - Either the writer sees that the slot has been cleared, or the reader's last load sees the swap.
//!   So no retired value is forgotten.

use std::cell::OnceCell;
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

/// The last slot is held only for as long as it takes to count a reference.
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

impl<T> HazardCell<T> {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    /// The value. This may also give `None` while another thread is replacing it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn load(&self) -> Option<Protected<'_, T>> {
        let slots = own_slots();
        let is_free = |slot: &&Slot| slot.load(Ordering::Relaxed).is_null();
        match slots.and_then(|[slots @ .., _]| slots.iter().find(is_free)) {
            Some(slot) => self.protect(slot),
            None => self.load_counted(slots.map(|[.., spare]| spare)),
        }
    }

    #[cold]
    #[inline(never)]
    fn load_counted<'a>(&'a self, spare: Option<&'a Slot>) -> Option<Protected<'a, T>> {
        let Some(spare) = spare else {
            // The thread is exiting. No value is dropped without this lock being taken first.
            let _registry = lock(&REGISTRY);
            let value = NonNull::new(self.0.load(Ordering::Acquire))?;
            // SAFETY: the lock keeps the value alive.
            return Some(unsafe { self.count(value) });
        };
        let protected = self.protect(spare)?;
        // SAFETY: the slot keeps the value alive. The count then does, so clearing the slot cannot
        // drop the value.
        Some(unsafe { self.count(protected.value) })
    }

    #[inline]
    fn protect<'a>(&'a self, slot: &'a Slot) -> Option<Protected<'a, T>> {
        let value = NonNull::new(self.0.load(Ordering::Relaxed))?;
        // A collector that reads this address must know that the slot's last use has ended.
        slot.store(value.as_ptr().cast(), Ordering::Release);
        fence::light();
        // The value that is there now may be a new one at the same address, so this pointer is the
        // one to use.
        match NonNull::new(self.0.load(Ordering::Acquire)).filter(|current| *current == value) {
            Some(value) => Some(Protected { value, cell: self, slot: Some(slot) }),
            None => {
                self.release(slot, value);
                None
            }
        }
    }

    #[inline]
    fn release(&self, slot: &Slot, value: NonNull<T>) {
        slot.store(ptr::null_mut(), Ordering::Release);
        fence::light();
        if self.0.load(Ordering::Relaxed) != value.as_ptr() {
            collect(value.as_ptr().cast());
        }
    }

    /// # Safety
    ///
    /// `value` came from this cell, and is alive.
    unsafe fn count(&self, value: NonNull<T>) -> Protected<'_, T> {
        // SAFETY: the caller's promise, and a cell holds only pointers from `Arc::into_raw`.
        unsafe { Arc::increment_strong_count(value.as_ptr()) };
        Protected { value, cell: self, slot: None }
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
#[inline]
fn own_slots<'a>() -> Option<&'a [Slot; HAZARD_SLOTS]> {
    let slots = READER.try_with(|reader| Arc::as_ptr(reader.0.get_or_init(register))).ok()?;
    // SAFETY: see above. A `Protected` cannot leave its thread.
    Some(unsafe { &(*slots).0 })
}

#[cold]
fn register() -> Arc<Slots> {
    fence::prepare();
    let slots = Arc::new(Slots(array::from_fn(|_| Slot::new(ptr::null_mut()))));
    lock(&REGISTRY).threads.push(slots.clone());
    slots
}

impl Drop for Reader {
    fn drop(&mut self) {
        // A suspended coroutine can still be using a slot.
        let is_idle =
            |slots: &&Arc<Slots>| slots.0.iter().all(|slot| slot.load(Ordering::Relaxed).is_null());
        if let Some(slots) = self.0.get().filter(is_idle) {
            lock(&REGISTRY).threads.retain(|other| !Arc::ptr_eq(other, slots));
        }
    }
}

impl Registry {
    /// Takes the retired values that `is_due` accepts and no slot names.
    fn take_unused(&mut self, is_due: impl Fn(*const ()) -> bool) -> Vec<Arc<dyn Send + Sync>> {
        let slots = self.threads.iter().flat_map(|slots| &slots.0);
        let used = slots.map(|slot| slot.load(Ordering::Acquire).cast_const());
        let used: Vec<_> = used.filter(|value| !value.is_null()).collect();
        let is_unused = |value: *const ()| is_due(value) && !used.contains(&value);
        self.retired.extract_if(.., |value| is_unused(Arc::as_ptr(value).cast())).collect()
    }
}

/// Drops `value` if it has been retired and this was its last reader.
#[cold]
#[inline(never)]
fn collect(value: *const ()) {
    let unused = lock(&REGISTRY).take_unused(|retired| retired == value);
    drop(unused);
}

impl Retired {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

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
        // The values that were there already are their readers' to drop.
        let earlier = mem::replace(&mut registry.retired, mem::take(&mut self.0));
        self.0 = registry.take_unused(|_| true);
        registry.retired.extend(earlier);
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
