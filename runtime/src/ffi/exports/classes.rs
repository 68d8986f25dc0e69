//! Finding, describing and making classes.

use std::ffi::c_char;

use super::{no_extra_bytes, permanent, read};
use crate::ffi::failure::noting;
use crate::sync::{Mutex, lock};
use crate::{Class, ClassBuilder, Sel};

/// Classes that C has allocated, and cannot find by name until it registers them.
static UNREGISTERED: Mutex<Vec<Class>> = Mutex::new(Vec::new());

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objrt_getClass(name: *const c_char) -> Option<Class> {
    noting(|| {
        // SAFETY: C passes null or a string.
        let class = Class::named(unsafe { read(name, "class name") }?)?;
        match lock(&UNREGISTERED).contains(&class) {
            true => Err(format!("the class {class} has not been registered").into()),
            false => Ok(class),
        }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objrt_allocateClassPair(
    superclass: Option<Class>,
    name: *const c_char,
    extra_bytes: usize,
) -> Option<Class> {
    noting(|| {
        no_extra_bytes(extra_bytes)?;
        // SAFETY: C passes null or a string.
        let name = unsafe { read(name, "class name") }?;
        let builder = match superclass {
            Some(superclass) => ClassBuilder::new(name, superclass),
            None => ClassBuilder::root(name),
        };
        let class = builder.register()?;
        lock(&UNREGISTERED).push(class);
        Ok(class)
    })
}

#[unsafe(no_mangle)]
extern "C" fn objrt_registerClassPair(class: Option<Class>) {
    lock(&UNREGISTERED).retain(|&own| Some(own) != class);
}

#[unsafe(no_mangle)]
extern "C" fn objrt_class_getName(class: Option<Class>) -> *const c_char {
    permanent(class.map_or("", Class::name))
}

#[unsafe(no_mangle)]
extern "C" fn objrt_class_getSuperclass(class: Option<Class>) -> Option<Class> {
    class?.superclass()
}

#[unsafe(no_mangle)]
extern "C" fn objrt_class_isMetaClass(class: Option<Class>) -> bool {
    class.is_some_and(Class::is_metaclass)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_class_respondsToSelector(
    class: Option<Class>,
    selector: Option<Sel>,
) -> bool {
    class.zip(selector).is_some_and(|(class, selector)| class.instances_respond_to(selector))
}
