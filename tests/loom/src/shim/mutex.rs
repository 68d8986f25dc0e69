//! A mutex with a `const` constructor.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use super::{Name, Pool};

type Lock = loom::sync::Mutex<()>;

thread_local! {
    pub(super) static LOCKS: RefCell<Pool<Lock>> = RefCell::default();
}

pub struct Mutex<T> {
    name: Name,
    /// Taken only under loom's lock, so never contended.
    value: std::sync::Mutex<T>,
}

pub struct MutexGuard<'a, T> {
    value: std::sync::MutexGuard<'a, T>,
    _held: loom::sync::MutexGuard<'a, ()>,
}

impl<T> Mutex<T> {
    pub const fn new(value: T) -> Self {
        Self { name: Name::new(), value: std::sync::Mutex::new(value) }
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    // SAFETY: the pool keeps the lock until the next run begins.
    let lock = unsafe { &*Rc::as_ptr(&Pool::find(&LOCKS, &mutex.name)) };
    let _held = lock.lock().unwrap();
    MutexGuard { value: mutex.value.try_lock().unwrap(), _held }
}

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
