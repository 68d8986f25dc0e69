//! The service's traits. The attributes are all that they know of objrt.

use std::io::Result;

use objrt::objc_proxy;

/// What customers and staff can ask for.
#[objc_proxy(OrdersProxy)]
pub trait Orders: Send + Sync {
    /// Sells one `item`, and returns its price.
    #[tag(transactional)]
    async fn place(&self, item: &str, card: &str) -> Result<u32>;

    /// Adds to the stock, and returns how many there are now.
    #[tag(transactional, staff)]
    async fn restock(&self, item: &str, count: u32) -> Result<u32>;
}

/// The warehouse's records.
#[objc_proxy(StockProxy)]
pub trait Stock: Send + Sync {
    /// Changes the count of `item`, and returns the new count.
    async fn adjust(&self, item: &str, change: i32) -> Result<u32>;
}

/// A payment provider.
#[objc_proxy(PaymentsProxy)]
#[tag(remote)]
pub trait Payments: Send + Sync {
    /// Takes `cents` from the card.
    async fn charge(&self, card: &str, cents: u32) -> Result<()>;
}
