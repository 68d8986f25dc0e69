//! A store with `async fn`s that borrow, for tests to extend and intercept from another crate.

use std::sync::atomic::{AtomicU32, Ordering};
use std::task::Poll;

use objrt::prelude::*;

use crate::support::note;

/// Is pending once, and needs no executor.
pub async fn pause() {
    let mut has_paused = false;
    std::future::poll_fn(|context| {
        context.waker().wake_by_ref();
        if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

/// A transaction, which is invariant in its lifetime.
#[derive(Debug)]
pub struct Tx<'log>(pub &'log mut Vec<&'log str>);

/// Keeps values under keys.
#[objc_protocol]
pub trait Store {
    /// The value for `key`.
    async fn load(&self, key: &str) -> Result<usize, SendError>;

    /// Writes everything out.
    async fn flush(&self);

    /// The values for both keys, added up.
    async fn sum(&self, a: &str, b: &str) -> Result<usize, SendError> {
        Ok(self.load(a).await? + self.load(b).await?)
    }
}

/// A store whose values are its keys' lengths.
#[objc_class]
#[derive(Default)]
pub struct Disk {
    /// How many more loads will fail.
    pub failures: AtomicU32,
    /// Its name.
    pub label: String,
}

#[objc_class]
impl Store for Disk {
    async fn load(&self, key: &str) -> Result<usize, SendError> {
        note(format!("load {key}"));
        pause().await;
        assert!(key != "bad", "bad sector");
        match self.failures.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |n| n.checked_sub(1)) {
            Ok(_) => Err(SendError::other("busy")),
            Err(_) => Ok(key.len()),
        }
    }

    async fn flush(&self) {
        pause().await;
        note(format!("flush {}", self.label));
    }
}

#[objc_class]
impl Disk {
    /// Records a write in the transaction.
    pub async fn write(&self, tx: &mut Tx<'_>, count: &mut u32) -> usize {
        pause().await;
        tx.0.push("write");
        *count += 1;
        tx.0.len()
    }

    /// Its name.
    pub async fn name(&self) -> &str {
        pause().await;
        &self.label
    }

    /// Where it keeps its data.
    #[export]
    pub async fn source(&self, suffix: String) -> String {
        pause().await;
        format!("real{suffix}")
    }
}
