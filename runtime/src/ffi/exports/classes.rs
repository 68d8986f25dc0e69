//! Finding, describing and making classes.

use std::ffi::c_char;
use std::sync::atomic::{AtomicBool, Ordering};

use super::no_extra_bytes;
use super::text::{Text, permanent};
use crate::ffi::failure::recording_error;
use crate::sync::{Mutex, lock};
use crate::{Class, ClassBuilder, Sel};

/// Classes that C has allocated, and cannot find by name until it registers them.
static UNREGISTERED: Mutex<Vec<Class>> = Mutex::new(Vec::new());
/// Whether [`UNREGISTERED`] has any class, so that most lookups need not lock it.
static HAS_UNREGISTERED: AtomicBool = AtomicBool::new(false);

fn change_unregistered(change: impl FnOnce(&mut Vec<Class>)) {
    let mut classes = lock(&UNREGISTERED);
    change(&mut classes);
    HAS_UNREGISTERED.store(!classes.is_empty(), Ordering::Release);
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_getClass(name: Text) -> Option<Class> {
    recording_error(|| {
        let class = Class::named(name.read("class name")?)?;
        match HAS_UNREGISTERED.load(Ordering::Acquire) && lock(&UNREGISTERED).contains(&class) {
            true => Err(format!("the class {class} has not been registered").into()),
            false => Ok(class),
        }
    })
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_allocateClassPair(
    superclass: Option<Class>,
    name: Text,
    extra_bytes: usize,
) -> Option<Class> {
    recording_error(|| {
        no_extra_bytes(extra_bytes)?;
        let name = name.read("class name")?;
        let builder = match superclass {
            Some(superclass) => ClassBuilder::new(name, superclass),
            None => ClassBuilder::root(name),
        };
        let class = builder.register()?;
        change_unregistered(|classes| classes.push(class));
        Ok(class)
    })
}

#[unsafe(no_mangle)]
extern "C" fn objrt_registerClassPair(class: Option<Class>) {
    change_unregistered(|classes| classes.retain(|&own| Some(own) != class));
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
