//! Methods whose arguments are not one integer.

use std::rc::Rc;

use objrt::prelude::*;

use crate::Counter;

#[derive(Clone, Copy)]
pub struct Large(pub [u64; 32]);

#[objc_protocol]
pub trait Carrier {
    fn text(&self, text: String) -> String;
    fn large(&self, large: Large) -> u64;
    #[allow(clippy::too_many_arguments)]
    fn eight(&self, a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, g: u64, h: u64) -> u64;
}

#[objc_class]
#[derive(Default)]
pub struct Porter;

#[objc_class]
impl Porter {
    pub fn meet(&self, _other: &Counter) -> u64 {
        1
    }

    #[export]
    pub fn echo(&self, text: String) -> String {
        text
    }

    #[export]
    pub fn ends(&self, numbers: &[u64]) -> u64 {
        numbers[0] ^ numbers[numbers.len() - 1]
    }

    #[export]
    #[allow(clippy::too_many_arguments)]
    pub fn mix(&self, a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, g: u64, h: u64) -> u64 {
        a ^ b ^ c ^ d ^ e ^ f ^ g ^ h
    }
}

#[objc_class]
impl Carrier for Porter {
    fn text(&self, text: String) -> String {
        text
    }

    fn large(&self, large: Large) -> u64 {
        large.0[0] ^ large.0[31]
    }

    #[allow(clippy::too_many_arguments)]
    fn eight(&self, a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, g: u64, h: u64) -> u64 {
        a ^ b ^ c ^ d ^ e ^ f ^ g ^ h
    }
}

#[objc_class(unsendable)]
#[derive(Default)]
pub struct Local {
    by: Rc<u64>,
}

#[objc_class]
impl Local {
    pub fn step(&self, x: u64) -> u64 {
        x.wrapping_add(*self.by)
    }
}

#[objc_class(extends = Local, unsendable)]
#[derive(Default)]
pub struct LocalHeir;

#[objc_class]
impl LocalHeir {
    pub fn step(&self, x: u64) -> u64 {
        x.wrapping_add(2)
    }
}
