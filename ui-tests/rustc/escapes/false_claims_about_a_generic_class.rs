#![forbid(unsafe_code)]

use objrt::__private::{Block, ClassSpec, Destination, GenericClass, class};
use objrt::Receiver;
use objrt::prelude::*;

#[repr(C)]
struct Forged<T> {
    first: T,
    base: Object,
}

impl<T> Receiver for Forged<T> {
    fn __destination(&self) -> Destination<'_> {
        unimplemented!()
    }
}

impl<T: 'static> GenericClass for Forged<T> {
    const SPEC: ClassSpec<Self> = unimplemented!();

    fn extensions() -> Vec<&'static Block> {
        Vec::new()
    }
}

class!(Forged [T] [[] T [] ['static] []], Object, root: No, unsendable: false, methods: 0, { 0 }, { 0 }); //~

fn main() {}
