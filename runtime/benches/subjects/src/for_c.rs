//! The Rust half of `peers/c_caller.c`.

use std::ffi::c_char;
use std::hint::black_box;

use objrt::prelude::*;

use crate::{Counter, Forwarder, Heir, Redirector};

#[derive(Encode)]
#[repr(C)]
struct Block([u64; 32]);

#[objc_class]
#[derive(Default)]
struct Courier;

#[objc_class]
impl Courier {
    #[allow(clippy::too_many_arguments)]
    fn eight(&self, a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, g: u64, h: u64) -> u64 {
        a ^ b ^ c ^ d ^ e ^ f ^ g ^ h
    }

    fn skip(&self, text: *const c_char) -> *const c_char {
        text.wrapping_add(1)
    }

    fn fold(&self, block: Block) -> u64 {
        block.0[0] ^ block.0[31]
    }

    fn same(&self, other: &Courier) -> Id<Courier> {
        other.retain()
    }
}

#[objc_class(extends = Forwarder)]
#[derive(Default)]
struct DeclaringForwarder;

#[objc_class]
impl DeclaringForwarder {
    fn step(&self, x: u64) -> u64;
}

#[objc_class(extends = Forwarder)]
struct DescribingForwarder {
    kept: Option<Signature>,
}

impl Default for DescribingForwarder {
    fn default() -> Self {
        let base = Forwarder::default();
        Self { kept: base.target.method_signature_for_selector(sel!(step:)), base }
    }
}

#[objc_class]
impl DescribingForwarder {
    #[method_signature_for_selector]
    fn signature(&self, _: Sel) -> Option<Signature> {
        self.kept.clone()
    }
}

#[unsafe(no_mangle)]
extern "C" fn register_subjects() {
    Class::register::<Heir>();
    Class::register::<Courier>();
    Class::register::<Redirector>();
    Class::register::<DeclaringForwarder>();
    Class::register::<DescribingForwarder>();

    let register = |builder: ClassBuilder| builder.register().expect("the name is new");
    let hooked = register(ClassBuilder::new("Hooked", Counter::class()));
    register(ClassBuilder::new("HookedHeir", hooked));
    let hook = Hook::new(method!(Counter::step), |_, args, next| next.call(args));
    hook.in_class(hooked).install().expect("the hook fits").keep();

    let by = black_box(1);
    for (name, step) in [
        ("Stateless", imp!(|_: &Object, x: u64| -> u64 { x.wrapping_add(1) })),
        ("Capturing", imp!(|_: &Object, x: u64| -> u64 { x.wrapping_add(by) })),
    ] {
        register(ClassBuilder::new(name, Object::class()).method(sel!(step:), step));
    }
}

#[unsafe(no_mangle)]
extern "C-unwind" fn step_from_rust(receiver: &Object, x: u64) -> u64 {
    msg_send![receiver, step: x => u64]
}
