//! Ordinary traits, their proxies, and one implementor of them all.

use async_trait::async_trait;
use objrt::objc_proxy;

#[objc_proxy(ReaderProxy)]
pub trait Reader: Send + Sync {
    fn read(&self, x: u64) -> u64;
}

#[objc_proxy(WriterProxy)]
pub trait Writer: Send {
    fn write(&mut self, x: u64) -> u64;
}

#[objc_proxy(FetcherProxy)]
#[async_trait]
pub trait Fetcher: Send + Sync {
    async fn fetch(&self, x: u64) -> u64;
}

pub struct Offset(pub u64);

impl Reader for Offset {
    #[inline]
    fn read(&self, x: u64) -> u64 {
        crate::step(x, self.0)
    }
}

impl Writer for Offset {
    #[inline]
    fn write(&mut self, x: u64) -> u64 {
        crate::step(x, self.0)
    }
}

#[async_trait]
impl Fetcher for Offset {
    #[inline]
    async fn fetch(&self, x: u64) -> u64 {
        crate::step(x, self.0)
    }
}
