//! What an encoding says about how C passes a value.

use std::{iter, ptr};

use libffi::low::{ffi_arg, ffi_sarg};
use libffi::middle::Type as FfiType;

use crate::encoding::{Encoding, Qualifier};

/// libffi describes an array element by element, so an encoding must not ask for any number.
const MAX_SIZE: usize = 1 << 16;

/// A type that libffi can pass. Names play no part, so two equal ones have one layout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum CType {
    Void,
    Bool,
    Integer {
        size: usize,
        is_signed: bool,
    },
    Float,
    Double,
    Object,
    Class,
    Sel,
    /// The pointee is known only for an outermost pointer.
    Pointer {
        pointee: Option<Box<CType>>,
        is_const: bool,
    },
    Array(usize, Box<CType>),
    Struct(Vec<CType>),
}

impl CType {
    /// The type of an argument or result. An array decays to a pointer, as it does in C.
    pub fn of(encoding: &Encoding) -> Option<Self> {
        let pointer = |pointee: &Encoding| Self::Pointer {
            pointee: Self::stored(pointee).map(Box::new),
            is_const: is_const(encoding),
        };
        match encoding.unqualified() {
            Encoding::Void => Some(Self::Void),
            Encoding::CString => Some(pointer(&Encoding::Char)),
            Encoding::Pointer(pointee) | Encoding::Array(_, pointee) => Some(pointer(pointee)),
            other => Self::stored(other),
        }
    }

    /// The type of a value in memory.
    fn stored(encoding: &Encoding) -> Option<Self> {
        let size = encoding.layout()?.size();
        if !(1..=MAX_SIZE).contains(&size) {
            return None;
        }
        Some(match encoding.unqualified() {
            Encoding::Bool => Self::Bool,
            Encoding::Char
            | Encoding::Short
            | Encoding::Int
            | Encoding::Long
            | Encoding::LongLong => Self::Integer { size, is_signed: true },
            Encoding::UChar
            | Encoding::UShort
            | Encoding::UInt
            | Encoding::ULong
            | Encoding::ULongLong => Self::Integer { size, is_signed: false },
            Encoding::Float => Self::Float,
            Encoding::Double => Self::Double,
            Encoding::Object | Encoding::TypedObject(_) => Self::Object,
            Encoding::Class => Self::Class,
            Encoding::Sel => Self::Sel,
            Encoding::CString
            | Encoding::Pointer(_)
            | Encoding::Block
            | Encoding::TypedBlock(_) => Self::Pointer { pointee: None, is_const: false },
            Encoding::Array(len, element) => {
                Self::Array(usize::try_from(*len).ok()?, Box::new(Self::stored(element)?))
            }
            Encoding::Struct(record) => {
                let fields = record.fields.iter().flatten();
                Self::Struct(fields.map(|own| Self::stored(&own.encoding)).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    pub fn to_ffi(&self) -> FfiType {
        match self {
            Self::Void => FfiType::void(),
            Self::Bool | Self::Integer { size: 1, is_signed: false } => FfiType::u8(),
            Self::Integer { size: 1, is_signed: true } => FfiType::i8(),
            Self::Integer { size: 2, is_signed: false } => FfiType::u16(),
            Self::Integer { size: 2, is_signed: true } => FfiType::i16(),
            Self::Integer { size: 4, is_signed: false } => FfiType::u32(),
            Self::Integer { size: 4, is_signed: true } => FfiType::i32(),
            Self::Integer { is_signed: false, .. } => FfiType::u64(),
            Self::Integer { is_signed: true, .. } => FfiType::i64(),
            Self::Float => FfiType::f32(),
            Self::Double => FfiType::f64(),
            Self::Object | Self::Class | Self::Sel | Self::Pointer { .. } => FfiType::pointer(),
            Self::Array(len, element) => FfiType::structure(iter::repeat_n(element.to_ffi(), *len)),
            Self::Struct(fields) => FfiType::structure(fields.iter().map(Self::to_ffi)),
        }
    }

    /// Stores a result as libffi wants it from a closure, with a small integer widened to a word.
    ///
    /// # Safety
    ///
    /// `value` points to `size` bytes that hold this type, and `out` is libffi's room for it.
    pub unsafe fn store_result(&self, value: *const (), size: usize, out: *mut ()) {
        // SAFETY: the caller's promise; the room is at least a word.
        unsafe {
            let word = match self {
                Self::Bool | Self::Integer { size: 1, is_signed: false } => {
                    *value.cast::<u8>() as ffi_arg
                }
                Self::Integer { size: 2, is_signed: false } => *value.cast::<u16>() as ffi_arg,
                Self::Integer { size: 4, is_signed: false } => *value.cast::<u32>() as ffi_arg,
                Self::Integer { size: 1, .. } => *value.cast::<i8>() as ffi_sarg as ffi_arg,
                Self::Integer { size: 2, .. } => *value.cast::<i16>() as ffi_sarg as ffi_arg,
                Self::Integer { size: 4, .. } => *value.cast::<i32>() as ffi_sarg as ffi_arg,
                _ => return ptr::copy_nonoverlapping(value.cast::<u8>(), out.cast(), size),
            };
            out.cast::<ffi_arg>().write(word);
        }
    }

    /// The bytes by which libffi widens a result of this type.
    pub fn widening(&self) -> usize {
        match self {
            Self::Bool => size_of::<ffi_arg>() - 1,
            Self::Integer { size, .. } => size_of::<ffi_arg>().saturating_sub(*size),
            _ => 0,
        }
    }
}

fn is_const(encoding: &Encoding) -> bool {
    match encoding {
        Encoding::Qualified(qualifier, rest) => *qualifier == Qualifier::Const || is_const(rest),
        _ => false,
    }
}
