//! A database and a payment provider, both in memory.

use std::collections::BTreeMap;
use std::io::{Error, ErrorKind, Result};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::sleep;

use crate::ports::{Payments, Stock};

type Counts = BTreeMap<String, u32>;

/// How many there are of each item. Clones are the same database.
#[derive(Clone, Debug, Default)]
pub struct Database {
    counts: Arc<Mutex<Counts>>,
    writer: Arc<tokio::sync::Mutex<()>>,
}

/// Undoes every change since it began, unless it is committed.
#[derive(Debug)]
pub struct Transaction<'db> {
    database: &'db Database,
    before: Option<Counts>,
    _turn: tokio::sync::MutexGuard<'db, ()>,
}

impl Database {
    /// Waits for any other transaction to end, and begins one.
    pub async fn begin(&self) -> Transaction<'_> {
        let turn = self.writer.lock().await;
        Transaction { database: self, before: Some(self.counts().clone()), _turn: turn }
    }

    /// How many there are of `item`.
    pub fn count(&self, item: &str) -> u32 {
        self.counts().get(item).copied().unwrap_or(0)
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Transaction<'_> {
    /// Keeps the changes.
    pub fn commit(mut self) {
        self.before = None;
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if let Some(before) = self.before.take() {
            *self.database.counts() = before;
            tracing::info!("rolled back");
        }
    }
}

impl Stock for Database {
    async fn adjust(&self, item: &str, change: i32) -> Result<u32> {
        let mut counts = self.counts();
        let count = counts.entry(item.to_owned()).or_default();
        let sold_out = || Error::new(ErrorKind::NotFound, "sold out");
        *count = count.checked_add_signed(change).ok_or_else(sold_out)?;
        Ok(*count)
    }
}

/// Declines the card `expired`, and never answers about the card `slow`.
#[derive(Debug)]
pub struct Bank;

impl Payments for Bank {
    async fn charge(&self, card: &str, cents: u32) -> Result<()> {
        sleep(if card == "slow" { Duration::MAX } else { Duration::from_millis(1) }).await;
        if card == "expired" {
            return Err(Error::new(ErrorKind::InvalidInput, "declined"));
        }
        tracing::info!(cents, "charged {card}");
        Ok(())
    }
}
