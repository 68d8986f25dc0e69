//! A service as a third party might ship it, with no logging, retries or access control. The
//! `service_aspects` program adds those from outside.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::{error, fmt};

use objrt::prelude::*;

/// Why the bank did nothing.
#[derive(Clone, Debug)]
pub enum BankError {
    /// The connection dropped. Trying again may work.
    Unreachable,
    /// The account holds too little.
    Overdrawn,
    /// The message never reached the bank.
    NotSent(SendError),
}

/// One account, behind a connection that drops two withdrawals in three.
#[objc_class]
#[derive(Debug, Default)]
pub struct Bank {
    cents: AtomicU64,
    attempts: AtomicU32,
}

#[objc_class]
impl Bank {
    /// What the account holds.
    pub fn balance(&self) -> u64 {
        self.cents.load(Relaxed)
    }

    /// Pays in, and returns the new balance.
    pub fn deposit(&self, cents: u64) -> Result<u64, BankError> {
        Ok(self.cents.fetch_add(cents, Relaxed) + cents)
    }

    /// Pays out, and returns the new balance.
    pub fn withdraw(&self, cents: u64) -> Result<u64, BankError> {
        if self.attempts.fetch_add(1, Relaxed) % 3 < 2 {
            return Err(BankError::Unreachable);
        }
        let before = self.cents.fetch_update(Relaxed, Relaxed, |held| held.checked_sub(cents));
        before.map(|held| held - cents).map_err(|_| BankError::Overdrawn)
    }
}

impl fmt::Display for BankError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable => f.write_str("the bank is unreachable"),
            Self::Overdrawn => f.write_str("the account holds too little"),
            Self::NotSent(error) => error.fmt(f),
        }
    }
}

impl error::Error for BankError {}

impl From<SendError> for BankError {
    fn from(error: SendError) -> Self {
        Self::NotSent(error)
    }
}
