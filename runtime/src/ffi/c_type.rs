//! What an encoding says about how C passes a value.

use crate::encoding::{Encoding, Qualifier};

/// libffi describes an array element by element, so the size that an encoding can ask for is
/// limited.
const MAX_SIZE: usize = 1 << 16;

/// A type that libffi can pass. Structs have no names here, so they are equal if their fields are.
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
}

fn is_const(encoding: &Encoding) -> bool {
    match encoding {
        Encoding::Qualified(qualifier, rest) => *qualifier == Qualifier::Const || is_const(rest),
        _ => false,
    }
}
