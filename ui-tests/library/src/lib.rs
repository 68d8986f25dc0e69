//! Another crate's classes, in edition 2021 and with objrt under another name.

#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic)]

pub mod forbidding;

use runtime::prelude::*;

/// A class to extend.
#[objc_class(crate = runtime)]
#[derive(Debug, Default)]
pub struct Shape {
    /// What the shape is called.
    #[property]
    name: Prop<String>,
}

#[objc_class(crate = runtime)]
impl Shape {
    /// A public method.
    #[must_use]
    pub fn area(&self) -> f64 {
        0.0
    }

    fn redraw(&self) {}

    fn corners() -> u32 {
        0
    }
}

/// A protocol to adopt.
#[objc_protocol(crate = runtime)]
pub trait Measured {
    /// A required method.
    fn width(&self) -> u32;
}

#[objc_category(pub Naming, crate = runtime)]
impl Shape {
    /// Uses each macro that is an expression.
    fn shout(&self) -> String {
        assert_eq!(method!(Shape::area).selector(), sel!(area));
        assert_eq!(property!(Shape::name).getter().selector(), sel!(name));
        let upper = imp!(|this: &Shape| -> String { this.name().to_uppercase() });
        msg_send![upper.on(self), shout => String]
    }
}

/// A type with an encoding.
#[derive(Debug, Encode)]
#[encode(crate = runtime)]
#[repr(C)]
pub struct Point(f64, f64);
