//! Ordinary traits with proxies, and one without.

use std::collections::BTreeMap;
use std::fmt::Debug;

use objrt::objc_proxy;

/// Keeps numbers by name.
#[objc_proxy(RepoProxy)]
#[tag(storage)]
pub trait Repo: Debug + Send + Sync {
    /// The number under `key`.
    fn get(&self, key: &str) -> Option<u32>;

    /// Stores a number, and returns how many there are.
    #[tag(audited)]
    fn put(&mut self, key: &str, value: u32) -> usize;

    /// Whether there is a number under `key`.
    fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }
}

/// A [`Repo`] in memory.
#[derive(Debug, Default)]
pub struct Memory(BTreeMap<String, u32>);

impl Repo for Memory {
    fn get(&self, key: &str) -> Option<u32> {
        self.0.get(key).copied()
    }

    fn put(&mut self, key: &str, value: u32) -> usize {
        self.0.insert(key.to_owned(), value);
        self.0.len()
    }
}

/// Turns one type into another.
#[objc_proxy(CodecProxy)]
pub trait Codec<Input> {
    /// What it makes.
    type Output;
    /// Why it failed.
    type Error: std::error::Error;

    /// Converts `input`.
    fn convert(&self, input: &Input) -> Result<Self::Output, <Self as Codec<Input>>::Error>;
}

/// Has a name, and knows nothing of objrt.
pub trait Named {
    /// The name.
    fn name(&self) -> &str;
}
