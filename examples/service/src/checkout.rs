//! The business logic.

use std::io::{Error, Result};

use crate::ports::{Orders, Payments, Stock};

const PRICE: u32 = 450;

/// Takes orders.
#[derive(Debug)]
pub struct Checkout<S, P> {
    /// Where items come from.
    pub stock: S,
    /// Where money comes from.
    pub payments: P,
}

impl<S: Stock, P: Payments> Orders for Checkout<S, P> {
    async fn place(&self, item: &str, card: &str) -> Result<u32> {
        let left = self.stock.adjust(item, -1).await?;
        tracing::info!(left, "reserved {item}");
        self.payments.charge(card, PRICE).await?;
        Ok(PRICE)
    }

    async fn restock(&self, item: &str, count: u32) -> Result<u32> {
        self.stock.adjust(item, count.try_into().map_err(Error::other)?).await
    }
}
