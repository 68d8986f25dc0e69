//! Reading and changing methods.

use std::ffi::c_char;
use std::ptr::{self, NonNull};

use super::text::{Text, permanent};
use crate::class::state;
use crate::ffi::failure::{Fallible, recording_error};
use crate::ffi::prototype::Prototype;
use crate::ffi::stub;
use crate::raw::Code;
use crate::sync::{Interner, Word};
use crate::{Class, ClassError, Imp, Method, Sel, Signature};

/// C's `IMP`.
type RawImp = Option<NonNull<()>>;

/// What C's `Method` points to. It holds only a class and a selector, so it always leads to the
/// current implementation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Handle {
    class: Class,
    selector: Sel,
}

impl Handle {
    fn new(class: Option<Class>, selector: Option<Sel>) -> Fallible<Self> {
        let class = class.ok_or("the class is Nil")?;
        Ok(Self { class, selector: selector.ok_or("the selector is null")? })
    }

    fn of(method: &Method) -> &'static Self {
        static HANDLES: Interner<Handle> = Interner::new();
        let handle = Self { class: method.class(), selector: method.selector() };
        HANDLES.intern(handle, |own| *own == handle, || handle)
    }

    /// The class's own method. No resolver is asked.
    fn method(self) -> Result<Method, ClassError> {
        let Self { class, selector } = self;
        let state = state::lock();
        let entry = state[class.data()].methods.get(selector);
        let method = entry.and_then(|entry| Method::current(class.data(), entry));
        method.ok_or(ClassError::NoSuchMethod { class, selector })
    }

    fn export(self, imp: Imp, signature: &Signature) -> Fallible<NonNull<()>> {
        Ok(stub::export(imp, self.class, self.selector, signature)?.into_raw())
    }

    /// Installs `imp`, and returns the class's own earlier implementation.
    ///
    /// # Safety
    ///
    /// As for [`import`].
    unsafe fn replace(self, imp: RawImp, types: Option<Signature>) -> Fallible<RawImp> {
        let current = self.method().map(|method| method.signature());
        // SAFETY: the caller's promise.
        let imp = unsafe { import(imp, || Ok(types.clone().map_or(current.clone(), Ok)?)) }?;
        let signature = current.ok().or(types).unwrap_or_else(|| Signature::unknown(self.selector));
        let old = self.class.replace_method(self.selector, imp)?;
        old.map(|old| self.export(old, &signature)).transpose()
    }
}

fn non_null(method: Option<&Handle>) -> Fallible<Handle> {
    Ok(*method.ok_or("the method is null")?)
}

/// Makes an `Imp` of C's `IMP`. A stub that [`stub::export`] made gives back the `Imp` that it
/// stands for, and `types` is not needed.
///
/// # Safety
///
/// Any other `imp` is a C function with the signature that `types` gives.
unsafe fn import(imp: RawImp, types: impl FnOnce() -> Fallible<Signature>) -> Fallible<Imp> {
    // SAFETY: it is a function's address.
    let code = unsafe { Code::from_raw(imp.ok_or("the implementation is null")?) };
    if let Some(imp) = stub::exported(code) {
        return Ok(imp);
    }
    let types = types()?;
    let refuse = |why| format!("a C function cannot have the signature `{types}`: {why}");
    Prototype::of(&types).map_err(refuse)?;
    // The function is described as C would describe it, whichever Rust types are sent to it.
    let prototype = Prototype::of(&types.encoding().into()).map_err(refuse)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { Imp::from_c(code, prototype) })
}

fn parse(types: &Text) -> Fallible<Option<Signature>> {
    (!types.is_null()).then(|| Ok(Signature::parse(types.read("type encoding")?)?)).transpose()
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_class_getInstanceMethod(
    class: Option<Class>,
    selector: Option<Sel>,
) -> Option<&'static Handle> {
    Some(Handle::of(&class?.instance_method(selector?)?))
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_class_getClassMethod(
    class: Option<Class>,
    selector: Option<Sel>,
) -> Option<&'static Handle> {
    let metaclass = class.map(|own| if own.is_metaclass() { own } else { own.metaclass() });
    objrt_class_getInstanceMethod(metaclass, selector)
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objrt_class_addMethod(
    class: Option<Class>,
    selector: Option<Sel>,
    imp: RawImp,
    types: Text,
) -> bool {
    let added = recording_error(|| {
        let Handle { class, selector } = Handle::new(class, selector)?;
        let types = parse(&types)?;
        // SAFETY: C passes a function and its encoding.
        let imp = unsafe { import(imp, || Ok(types.ok_or("the type encoding is null")?)) }?;
        Ok(class.add_method(selector, imp)?)
    });
    added.is_some()
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objrt_class_replaceMethod(
    class: Option<Class>,
    selector: Option<Sel>,
    imp: RawImp,
    types: Text,
) -> RawImp {
    // SAFETY: C passes a function, and its encoding unless that is the method's.
    recording_error(|| unsafe { Handle::new(class, selector)?.replace(imp, parse(&types)?) })?
}

#[unsafe(no_mangle)]
extern "C" fn objrt_method_getName(method: Option<&Handle>) -> Option<Sel> {
    Some(method?.selector)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_method_getTypeEncoding(method: Option<&Handle>) -> *const c_char {
    recording_error(|| Ok(permanent(&non_null(method)?.method()?.type_encoding())))
        .unwrap_or(ptr::null())
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_method_getImplementation(method: Option<&Handle>) -> RawImp {
    recording_error(|| {
        let handle = non_null(method)?;
        let method = handle.method()?;
        handle.export(method.imp(), &method.signature())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objrt_method_setImplementation(
    method: Option<&Handle>,
    imp: RawImp,
) -> RawImp {
    // SAFETY: C passes a function with the method's types.
    recording_error(|| unsafe { non_null(method)?.replace(imp, None) })?
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_method_exchangeImplementations(a: Option<&Handle>, b: Option<&Handle>) {
    recording_error(|| Ok(non_null(a)?.method()?.exchange_with(&non_null(b)?.method()?)?));
}
