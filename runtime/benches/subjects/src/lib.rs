//! The classes that the benchmarks call, across a crate boundary, as users' classes are.

#![allow(missing_docs, missing_debug_implementations)]

pub mod asynchronous;
pub mod borrowing;
#[cfg(feature = "c-caller")]
mod for_c;
pub mod generics;
pub mod payloads;
pub mod service;
pub mod startup;
pub mod traits;
pub mod widgets;

use objrt::prelude::*;

/// The work of every method: one load and one addition.
#[inline]
fn step(x: u64, by: u64) -> u64 {
    x.wrapping_add(by)
}

pub trait Stepper {
    fn step(&self, x: u64) -> u64;
}

pub struct Plain<const N: u64>(pub u64);

impl<const N: u64> Stepper for Plain<N> {
    fn step(&self, x: u64) -> u64 {
        step(x, self.0) ^ N
    }
}

pub type Function = fn(&Plain<0>, u64) -> u64;

/// A call takes a cycle or two longer at some addresses, so there are several to try.
pub const FUNCTIONS: [Function; 4] = [function::<0>, function::<1>, function::<2>, function::<3>];

fn function<const N: u64>(this: &Plain<0>, x: u64) -> u64 {
    step(x, this.0.wrapping_add(N))
}

#[objc_protocol]
pub trait Stride {
    fn stride(&self, x: u64) -> u64;
}

#[objc_class]
#[derive(Default)]
pub struct Counter {
    by: u64,
}

#[objc_class]
impl Counter {
    #[export]
    pub fn step(&self, x: u64) -> u64 {
        step(x, self.by)
    }

    pub fn other_step(&self, x: u64) -> u64 {
        step(x, self.by) ^ 1
    }

    pub fn is_heir(&self) -> bool {
        self.downcast_ref::<Heir>().is_some()
    }

    pub fn class_step(x: u64) -> u64 {
        x.rotate_left(1)
    }
}

#[objc_class]
impl Stride for Counter {
    fn stride(&self, x: u64) -> u64 {
        step(x, self.by)
    }
}

#[objc_class(extends = Counter)]
#[derive(Default)]
pub struct Heir;

#[objc_class(extends = Counter)]
#[derive(Default)]
pub struct Extender;

#[objc_class]
impl Extender {
    pub fn step(&self, x: u64) -> u64 {
        super.step(x) ^ 1
    }
}

macro_rules! overriders {
    ($($class:ident $n:literal)*) => {
        $(
            #[objc_class(extends = Counter)]
            #[derive(Default)]
            struct $class;

            #[objc_class]
            impl $class {
                fn step(&self, x: u64) -> u64 {
                    step(x, self.by) ^ $n
                }
            }
        )*

        pub fn overriders() -> [Id<Counter>; 8] {
            [$(Id::new($class::default()).upcast()),*]
        }

        pub fn implementors() -> [Box<dyn Stepper>; 8] {
            [$(Box::new(Plain::<$n>(0))),*]
        }
    };
}

overriders!(O1 1 O2 2 O3 3 O4 4 O5 5 O6 6 O7 7 O8 8);

#[objc_class]
#[derive(Default)]
pub struct Redirector {
    target: Id<Counter>,
}

#[objc_class]
impl Redirector {
    #[forwarding_target_for_selector]
    fn target(&self, _: Sel) -> Option<Id<Object>> {
        Some(self.target.clone().upcast())
    }
}

#[objc_class]
#[derive(Default)]
pub struct Forwarder {
    target: Id<Counter>,
}

#[objc_class]
impl Forwarder {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        invocation.invoke_with_target(&self.target)
    }
}

#[objc_class]
#[derive(Default)]
pub struct Model {
    #[property]
    count: Prop<u64>,
    #[property]
    origin: Prop<(f64, f64)>,
    #[property]
    owner: Prop<Id<Counter>>,
}

#[objc_class]
#[derive(Default)]
pub struct Printer {
    margin: u64,
}

#[objc_class]
impl Printer {
    #[export]
    pub fn feed(&self, sheets: u64) -> u64 {
        step(sheets, self.margin)
    }

    #[export]
    pub fn print(&self, text: &str, copies: u8) -> usize {
        text.len() * usize::from(copies)
    }
}
