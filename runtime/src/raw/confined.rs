//! A value that stays usable on one thread only, inside something that any thread may hold.
//!
//! Whichever thread lets go last drops a hook, an observer or a `Value`. If that is not the value's
//! own thread, the value is posted back, and its thread drops it in [`drop_returned`] or as it
//! exits. A value whose thread has exited is leaked.

use std::cell::OnceCell;
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Weak};

use super::ThreadId;
use crate::sync::{Mutex, lock};

/// Makes any `T` `Send + Sync`, by giving it only to the thread that wrapped it.
pub(crate) struct Confined<T: 'static> {
    sealed: Sealed<T>,
    /// `None` if the thread was already exiting.
    home: Option<Weak<Mutex<Vec<Parcel>>>>,
}

/// Leaks its value if it drops on another thread, so soundness does not rest on the inbox.
pub(super) struct Sealed<T> {
    value: Option<Box<T>>,
    thread: ThreadId,
}

// SAFETY: the value is lent, moved out and dropped only on `thread`, where it was wrapped, and no
// other thread ever has that id.
unsafe impl<T> Send for Sealed<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Sealed<T> {}

/// A [`Sealed`] value on its way home.
type Parcel = Box<dyn Send>;

thread_local! {
    static INBOX: OnceCell<Inbox> = const { OnceCell::new() };
}

#[derive(Default)]
struct Inbox(Arc<Mutex<Vec<Parcel>>>);

impl Inbox {
    fn take(&self) -> Vec<Parcel> {
        mem::take(&mut lock(&self.0))
    }
}

impl Drop for Inbox {
    /// A value's drop may use a thread-local that has gone by now. That panics, and a panic that
    /// left this destructor would abort the process.
    fn drop(&mut self) {
        while let parcels = self.take()
            && !parcels.is_empty()
        {
            for parcel in parcels {
                _ = panic::catch_unwind(AssertUnwindSafe(|| drop(parcel)));
            }
        }
    }
}

impl<T> Confined<T> {
    /// This may drop other values, so the caller must hold no lock.
    pub fn new(value: T) -> Self {
        drop_returned();
        let home =
            INBOX.try_with(|inbox| Arc::downgrade(&inbox.get_or_init(Inbox::default).0)).ok();
        Self { sealed: Sealed::new(value), home }
    }

    /// The value, on its own thread.
    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.sealed.get()
    }

    /// Moves the value out, on its own thread.
    pub fn into_inner(mut self) -> Result<T, Self> {
        self.sealed.take().ok_or(self)
    }
}

impl<T> Drop for Confined<T> {
    fn drop(&mut self) {
        if self.sealed.is_home() {
            // After `into_inner`, a panic in another value's drop would leak the result.
            if self.sealed.value.is_some() {
                drop_returned();
            }
        } else if let Some(home) = self.home.as_ref().and_then(Weak::upgrade) {
            let (value, thread) = (self.sealed.value.take(), self.sealed.thread);
            lock(&home).push(Box::new(Sealed { value, thread }));
        }
    }
}

impl<T> Sealed<T> {
    pub fn new(value: T) -> Self {
        Self { value: Some(Box::new(value)), thread: ThreadId::current() }
    }

    #[inline]
    pub fn get(&self) -> Option<&T> {
        if self.is_home() { self.value.as_deref() } else { None }
    }

    pub fn get_mut(&mut self) -> Option<&mut T> {
        if self.is_home() { self.value.as_deref_mut() } else { None }
    }

    pub fn take(&mut self) -> Option<T> {
        if self.is_home() { self.value.take().map(|value| *value) } else { None }
    }

    #[inline]
    fn is_home(&self) -> bool {
        self.thread == ThreadId::current()
    }
}

impl<T> Drop for Sealed<T> {
    fn drop(&mut self) {
        if !self.is_home() {
            mem::forget(self.value.take());
        }
    }
}

/// Drops the values of this thread that other threads have let go of.
pub(super) fn drop_returned() {
    // A drop can come here again, so all the parcels are taken first, to keep the stack shallow.
    let _parcels = INBOX.try_with(|inbox| inbox.get().map(Inbox::take));
}
