//! An order service against plain traits, and the wrappers that would give it its aspects by hand.

use std::collections::HashMap;
use std::future::poll_fn;
use std::io::{Error, Result};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Instant;

use async_trait::async_trait;
use objrt::objc_proxy;

#[objc_proxy(OrdersProxy)]
#[async_trait]
pub trait Orders: Send + Sync {
    async fn place(&self, user: &str, item: &str) -> Result<String>;
}

#[objc_proxy(PaymentsProxy)]
#[async_trait]
pub trait Payments: Send + Sync {
    async fn charge(&self, user: &str, cents: u64) -> Result<u64>;
}

/// Stands for waiting on a socket, with none of its cost.
async fn pause() {
    let mut has_paused = false;
    poll_fn(
        |_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending },
    )
    .await;
}

pub struct Checkout<P> {
    sold: Mutex<HashMap<String, u64>>,
    payments: P,
}

impl<P> Checkout<P> {
    pub fn new(payments: P) -> Self {
        Self { sold: Mutex::default(), payments }
    }
}

#[async_trait]
impl<P: Payments> Orders for Checkout<P> {
    async fn place(&self, user: &str, item: &str) -> Result<String> {
        pause().await;
        *self.sold.lock().expect("nothing panics").entry(item.to_owned()).or_default() += 1;
        let payment = self.payments.charge(user, 450).await?;
        Ok(format!("{user} bought {item} with payment {payment}"))
    }
}

/// Fails one charge in sixteen.
#[derive(Default)]
pub struct Bank(AtomicU64);

#[async_trait]
impl Payments for Bank {
    async fn charge(&self, _: &str, _: u64) -> Result<u64> {
        pause().await;
        Some(self.0.fetch_add(1, Relaxed))
            .filter(|id| id % 16 != 0)
            .ok_or_else(|| Error::other("busy"))
    }
}

pub static BUSY_NANOS: AtomicU64 = AtomicU64::new(0);

pub async fn timed<F: Future>(work: F) -> F::Output {
    let start = Instant::now();
    let output = work.await;
    BUSY_NANOS.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
    output
}

pub struct Authorized(pub Arc<dyn Orders>);

#[async_trait]
impl Orders for Authorized {
    async fn place(&self, user: &str, item: &str) -> Result<String> {
        if user == "guest" { Err(Error::other("denied")) } else { self.0.place(user, item).await }
    }
}

pub struct Timed(pub Arc<dyn Orders>);

#[async_trait]
impl Orders for Timed {
    async fn place(&self, user: &str, item: &str) -> Result<String> {
        timed(self.0.place(user, item)).await
    }
}

pub struct Retried(pub Arc<dyn Payments>);

#[async_trait]
impl Payments for Retried {
    async fn charge(&self, user: &str, cents: u64) -> Result<u64> {
        match self.0.charge(user, cents).await {
            Err(_) => self.0.charge(user, cents).await,
            paid => paid,
        }
    }
}
