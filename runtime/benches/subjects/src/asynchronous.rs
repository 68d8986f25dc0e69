//! One async service, as a class and as an implementor of an `#[async_trait]`.

use async_trait::async_trait;
use objrt::prelude::*;

#[objc_protocol]
pub trait Lookup {
    async fn find(&self, key: &str, x: u64) -> u64;
}

#[objc_class]
#[derive(Default)]
pub struct Index {
    step: u64,
}

#[objc_class]
impl Index {
    pub async fn next(&self, x: u64) -> u64 {
        x + self.step
    }
}

#[objc_class]
impl Lookup for Index {
    async fn find(&self, key: &str, x: u64) -> u64 {
        x + self.step + key.len() as u64
    }
}

#[objc_class(extends = Index)]
#[derive(Default)]
pub struct CachedIndex;

#[objc_class]
impl CachedIndex {
    pub async fn next(&self, x: u64) -> u64 {
        x ^ self.step
    }
}

#[async_trait]
pub trait PlainLookup: Send + Sync {
    async fn next(&self, x: u64) -> u64;
}

pub struct PlainIndex(pub u64);

#[async_trait]
impl PlainLookup for PlainIndex {
    async fn next(&self, x: u64) -> u64 {
        x + self.0
    }
}
