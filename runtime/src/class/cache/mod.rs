//! What a class remembers so that sends need no lock, and how it is made to forget.

pub(crate) mod runtime_methods;
pub(crate) mod guard_bits;
pub(crate) mod invalidate;
pub(crate) mod route;
mod shadows;

use self::route::Cached;
use crate::Sel;
use crate::raw::{ClassData, Function};

impl ClassData {
    /// What the last lookup of `selector` found, if that still holds.
    #[inline(always)]
    pub(crate) fn cached(&self, selector: Sel) -> Option<Cached<'static>> {
        self.routes.get(selector.key())?.cached()
    }

    /// The method for `selector`, if it is cached and a send need do nothing but call it.
    #[inline(always)]
    pub(crate) fn cached_function(&self, selector: Sel) -> Option<&'static Function> {
        self.routes.get(selector.key())?.function()
    }
}
