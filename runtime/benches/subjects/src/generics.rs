//! A generic class, and one that overrides its method.

use objrt::prelude::*;

pub trait Number: Copy + Into<u64> + Send + Sync + 'static {}

impl Number for u32 {}

#[objc_class]
#[derive(Default)]
pub struct Cell<T: Number> {
    value: T,
}

#[objc_class]
impl<T: Number> Cell<T> {
    pub fn add(&self, x: u64) -> u64 {
        crate::step(x, self.value.into())
    }
}

#[objc_class(extends = Cell<T>)]
#[derive(Default)]
pub struct LoudCell<T: Number>;

#[objc_class]
impl<T: Number> LoudCell<T> {
    pub fn add(&self, x: u64) -> u64 {
        x ^ self.value.into()
    }
}
