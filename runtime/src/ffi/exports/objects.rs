//! Objects and selectors.

use std::ffi::c_char;

use super::no_extra_bytes;
use super::text::{Text, permanent};
use crate::ffi::failure::recording_error;
use crate::ffi::ownership::{self, RawId};
use crate::{Class, Object, Sel};

#[unsafe(no_mangle)]
extern "C" fn objrt_object_getClass(object: Option<&Object>) -> Option<Class> {
    object.filter(|object| object.is_placed()).map(|object| object.isa().visible())
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_class_createInstance(class: Option<Class>, extra_bytes: usize) -> RawId {
    recording_error(|| {
        no_extra_bytes(extra_bytes)?;
        Ok(ownership::give(class.ok_or("the class is Nil")?.instantiate(Vec::new())?))
    })
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_retain(object: Option<&Object>) -> RawId {
    ownership::retain(object?)
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objrt_release(object: RawId) {
    // SAFETY: C gives up a reference that it owns.
    unsafe { ownership::release(object) }
}

#[unsafe(no_mangle)]
extern "C" fn objrt_sel_registerName(name: Text) -> Option<Sel> {
    recording_error(|| Ok(Sel::new(name.read("selector's name")?)))
}

#[unsafe(no_mangle)]
extern "C" fn objrt_sel_getName(selector: Option<Sel>) -> *const c_char {
    permanent(selector.map_or("<null selector>", Sel::name))
}
