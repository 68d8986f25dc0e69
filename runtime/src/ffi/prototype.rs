//! A method's signature as C sees it, and calling a C function that has one.

#![allow(unsafe_code)]

use std::hash::{Hash, Hasher};
use std::{iter, mem, ptr};

use libffi::low::{ffi_arg, ffi_cif};
use libffi::middle::{Cif, Type};

use super::c_type::CType;
use super::crossing::Crossing;
use super::failure::EarlyFailure;
use crate::class::handle::MessageName;
use crate::encoding::Encoding;
use crate::raw::{Code, MAX_ARGS};
use crate::sync::{Interner, Word};
use crate::{Class, Param, Passing, Sel, SendError, Signature};

/// Prototypes are interned, one for each signature, so they compare by address.
pub(super) struct Prototype {
    pub signature: Signature,
    /// The arguments that follow the receiver and the selector.
    pub params: Vec<&'static Crossing>,
    pub result: &'static Crossing,
    /// The same types for libffi, with the receiver and the selector.
    pub cif: Cif,
}

// SAFETY: libffi only reads a `Cif` once it has been prepared, and the other fields are `Sync`.
unsafe impl Sync for Prototype {}

impl Prototype {
    /// Fails with the reason that C cannot use `signature`.
    pub fn of(signature: &Signature) -> Result<&'static Self, String> {
        static KNOWN: Interner<Prototype> = Interner::new();
        let types = signature.params().zip(signature.result());
        let name = (types, types.is_none().then(|| signature.encoding()));
        let is_match = |own: &Self| own.signature == *signature;
        if let Some(known) = KNOWN.get(&name, is_match) {
            return Ok(known);
        }
        let (params, result) = crossings(signature)?;
        let mut args = vec![Type::pointer(), Type::pointer()];
        args.extend(params.iter().map(|param| describe(&param.c_type)));
        let cif = Cif::new(args, describe(&result.c_type));
        let make = || Self { signature: signature.clone(), params, result, cif };
        Ok(KNOWN.intern(&name, is_match, make))
    }

    /// The prototype for a message from C to an instance of `class`.
    pub fn of_message(
        signature: &Signature,
        class: Class,
        selector: Sel,
    ) -> Result<&'static Self, EarlyFailure> {
        Self::of(signature).map_err(|why| {
            let message = MessageName(class, selector);
            let text = format!("{message}: C cannot send this message: {why}");
            EarlyFailure::new(SendError::other(text), signature)
        })
    }

    /// The prototype with no arguments and the result of `signature`, if that can cross. A C
    /// function may ignore its arguments, so a stub of this prototype suits any caller that expects
    /// that result.
    pub fn of_result(signature: &Signature) -> Option<&'static Self> {
        let bare = match signature.result() {
            Some(result) => Signature::new(Vec::new(), result),
            None => Signature::parse(&format!("{}@:", signature.encoding().result())).ok()?,
        };
        Self::of(&bare).ok()
    }

    /// Whether messages with this prototype can go to a C function with the prototype `function`.
    pub fn fits(&self, function: &Self) -> bool {
        self.params.len() == function.params.len()
            && self.result.fits(&function.result.c_type)
            && iter::zip(&self.params, &function.params).all(|(own, to)| own.fits(&to.c_type))
    }

    /// How many bytes libffi adds to the result: it passes a small integer as a whole word.
    pub fn widening(&self) -> usize {
        let is_integer = matches!(self.result.c_type, CType::Bool | CType::Integer { .. });
        if is_integer { size_of::<ffi_arg>().saturating_sub(self.result.size) } else { 0 }
    }

    /// Where the result is in libffi's `buffer` for it.
    pub fn result_in(&self, buffer: *mut ()) -> *mut () {
        buffer.wrapping_byte_add(if cfg!(target_endian = "big") { self.widening() } else { 0 })
    }

    /// Calls `code`, and returns where in the `buffer` its result is.
    ///
    /// # Safety
    ///
    /// `code` is a C function of this prototype, `args` point to its arguments, and the buffer is
    /// whole `u64`s that can hold the result.
    pub unsafe fn call(&self, code: Code, args: *mut *const (), buffer: *mut ()) -> *mut () {
        type Call = unsafe extern "C-unwind" fn(*mut ffi_cif, *mut (), *mut (), *mut *const ());
        // C may send to a method that panics, but the libffi crate declares that `ffi_call` cannot
        // unwind. LTO would merge a second declaration with that one, so the address is hidden.
        let address = libffi::raw::ffi_call as *const ();
        // SAFETY: it takes four pointers, and its frames have unwind tables; the caller's promise.
        unsafe {
            let call = mem::transmute::<*const (), Call>(ptr::read_volatile(&address));
            call(self.cif.as_raw_ptr(), code.into_raw().as_ptr(), buffer, args);
        }
        self.result_in(buffer)
    }
}

impl PartialEq for Prototype {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Prototype {}

impl Hash for Prototype {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self, state);
    }
}

/// The crossings for the parameters and for the result.
fn crossings(signature: &Signature) -> Result<(Vec<&'static Crossing>, &'static Crossing), String> {
    if signature.arg_count() > MAX_ARGS {
        return Err(format!("a method takes at most {MAX_ARGS} arguments"));
    }
    let is_value = |crossing: &&Crossing| crossing.c_type != CType::Void;
    if let Some((params, result)) = signature.params().zip(signature.result()) {
        let refuse = |param| format!("`{param}` is not a type that can cross to C");
        let param = |&param| Crossing::of(param).filter(is_value).ok_or_else(|| refuse(param));
        let params = params.iter().map(param).collect::<Result<_, _>>()?;
        let result = Param::new(Passing::Owned, result);
        return Ok((params, Crossing::of(result).ok_or_else(|| refuse(result))?));
    }
    let encoding = signature.encoding();
    let refuse = |encoding: &Encoding| match encoding {
        Encoding::Unknown => "a type is unknown (`?`)".to_owned(),
        _ => format!("`{encoding}` cannot be passed by value"),
    };
    let param = |own| Crossing::encoded(own).filter(is_value).ok_or_else(|| refuse(own));
    let params = encoding.arguments().map(param).collect::<Result<_, _>>()?;
    let result = Some(encoding.result())
        .filter(|result| !matches!(result.unqualified(), Encoding::Array(..)))
        .and_then(Crossing::encoded);
    Ok((params, result.ok_or_else(|| refuse(encoding.result()))?))
}

fn describe(c_type: &CType) -> Type {
    match c_type {
        CType::Void => Type::void(),
        CType::Bool | CType::Integer { size: 1, is_signed: false } => Type::u8(),
        CType::Integer { size: 1, is_signed: true } => Type::i8(),
        CType::Integer { size: 2, is_signed: false } => Type::u16(),
        CType::Integer { size: 2, is_signed: true } => Type::i16(),
        CType::Integer { size: 4, is_signed: false } => Type::u32(),
        CType::Integer { size: 4, is_signed: true } => Type::i32(),
        CType::Integer { is_signed: false, .. } => Type::u64(),
        CType::Integer { is_signed: true, .. } => Type::i64(),
        CType::Float => Type::f32(),
        CType::Double => Type::f64(),
        CType::Object | CType::Class | CType::Sel | CType::Pointer { .. } => Type::pointer(),
        CType::Array(len, element) => Type::structure(iter::repeat_n(describe(element), *len)),
        CType::Struct(fields) => Type::structure(fields.iter().map(describe)),
    }
}
