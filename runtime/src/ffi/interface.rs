//! Calling and being called with types that are known only at run time: all use of libffi.

#![allow(unsafe_code)]

use std::ptr::{self, NonNull};
use std::{iter, mem, slice};

use libffi::low::{self, Callback, ffi_arg, ffi_cif, ffi_sarg};
use libffi::middle::{Cif, Type};

use super::c_type::CType;
use crate::SendError;
use crate::raw::Code;
use crate::sync::{Mutex, Word, leak, lock};

/// How a C function is called. Its first two arguments are the receiver and the selector.
pub(super) struct Interface {
    cif: Cif,
    arg_count: usize,
    result: &'static CType,
    result_size: usize,
}

// SAFETY: libffi only reads a call interface once it has been prepared.
unsafe impl Sync for Interface {}

impl Interface {
    pub fn new<'a>(params: impl Iterator<Item = &'a CType>, result: &'static CType) -> Self {
        let mut types = vec![Type::pointer(), Type::pointer()];
        types.extend(params.map(describe));
        let arg_count = types.len();
        let cif = Cif::new(types, describe(result));
        let result_size = match result {
            CType::Void => 0,
            // SAFETY: the interface is prepared, and so has laid out its types.
            _ => unsafe { (*(*cif.as_raw_ptr()).rtype).size },
        };
        Self { cif, arg_count, result, result_size }
    }

    /// The size in words of the buffer that [`Self::call`] needs for the result.
    pub fn result_words(&self) -> usize {
        self.result_size.div_ceil(size_of::<u64>())
    }

    /// How many bytes libffi adds to the result: it passes a small integer as a whole word.
    fn widening(&self) -> usize {
        match self.result {
            CType::Bool | CType::Integer { .. } => {
                size_of::<ffi_arg>().saturating_sub(self.result_size)
            }
            _ => 0,
        }
    }

    /// Returns where in the `buffer` the result is.
    ///
    /// # Safety
    ///
    /// `code` is a C function of this interface, `args` point to its arguments, and the buffer has
    /// [`Self::result_words`].
    pub unsafe fn call(&self, code: Code, args: *mut *const (), buffer: *mut u64) -> *mut () {
        type Call = unsafe extern "C-unwind" fn(*mut ffi_cif, *mut (), *mut u64, *mut *const ());
        // C may send to a method that panics, but the crate declares that `ffi_call` cannot unwind.
        // LTO would merge a second declaration with that one, so the address is hidden instead.
        let address = libffi::raw::ffi_call as *const ();
        // SAFETY: it takes four pointers, and its frames have unwind tables; the caller's promise.
        unsafe {
            let call = mem::transmute::<*const (), Call>(ptr::read_volatile(&address));
            call(self.cif.as_raw_ptr(), code.into_raw().as_ptr(), buffer, args);
        }
        buffer
            .wrapping_byte_add(if cfg!(target_endian = "big") { self.widening() } else { 0 })
            .cast()
    }

    /// Makes a permanent C function of `body`, which gets a pointer to each argument, and one to
    /// the result, which is zero until it writes another.
    pub fn closure<F>(&'static self, body: F) -> Result<Code, SendError>
    where
        F: Fn(&[*mut ()], *mut ()) + Sync + 'static,
    {
        unsafe extern "C-unwind" fn called<F: Fn(&[*mut ()], *mut ())>(
            _: &ffi_cif,
            out: *mut (),
            args: *const *mut (),
            (interface, body): &(&Interface, F),
        ) {
            // SAFETY: libffi gives the interface's arguments, and space for its widened result.
            unsafe {
                out.cast::<u8>().write_bytes(0, interface.result_size);
                body(slice::from_raw_parts(args, interface.arg_count), out);
                interface.widen(out);
            }
        }

        // Leak checkers do not search libffi's memory, so this list shows them the contexts.
        static CONTEXTS: Mutex<Vec<&(dyn Sync + 'static)>> = Mutex::new(Vec::new());
        let context: &(&Self, F) = leak((self, body));
        lock(&CONTEXTS).push(context);

        let failed = || SendError::other("libffi could not make a closure");
        let (closure, code) = low::try_closure_alloc().ok_or_else(failed)?;
        // SAFETY: only libffi calls the callback, with those arguments, and its frames can be
        // unwound. All that the closure refers to is permanent, and `code` is its address.
        unsafe {
            let callback = mem::transmute::<*const (), Callback<_, ()>>(called::<F> as *const ());
            low::prep_closure(closure, self.cif.as_raw_ptr(), callback, context, code)
                .map_err(|_| failed())?;
            Ok(Code::from_raw(NonNull::new_unchecked(code.as_mut_ptr().cast())))
        }
    }

    /// # Safety
    ///
    /// `out` holds the result, and has space for the whole widened word.
    unsafe fn widen(&self, out: *mut ()) {
        let is_signed = matches!(self.result, CType::Integer { is_signed: true, .. });
        // SAFETY: the caller's promise.
        unsafe {
            let word = match (self.result_size, is_signed) {
                _ if self.widening() == 0 => return,
                (1, false) => *out.cast::<u8>() as ffi_arg,
                (2, false) => *out.cast::<u16>() as ffi_arg,
                (_, false) => *out.cast::<u32>() as ffi_arg,
                (1, true) => *out.cast::<i8>() as ffi_sarg as ffi_arg,
                (2, true) => *out.cast::<i16>() as ffi_sarg as ffi_arg,
                (_, true) => *out.cast::<i32>() as ffi_sarg as ffi_arg,
            };
            out.cast::<ffi_arg>().write(word);
        }
    }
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
