//! A static library, of which the host and a plugin each get a copy.

#![forbid(unsafe_code)]

use objrt::prelude::*;

#[objc_class(extends = api::Creature)]
pub struct Twin;
