//! The Rust types that are nothing but C data, so that their bits can cross as they are.
//!
//! An encoding alone does not show that: an enum is encoded as an integer, `NonNull` as a pointer,
//! and a packed struct as an ordinary one.

use std::ffi::{c_char, c_void};
use std::sync::Once;

use crate::Type;
use crate::encoding::Encoding;

fn all() -> Vec<Type> {
    static POINTERS: Once = Once::new();
    POINTERS.call_once(|| crate::__learn!(*const c_void, *mut c_void, *const c_char, *mut c_char));
    Type::all_plain()
}

/// The encoding of `ty`, if it is plain.
pub(super) fn encoding_of(ty: Type) -> Option<Encoding> {
    all().contains(&ty).then(|| ty.encoding())
}

/// The Rust type that stands for `encoding` where no declaration says which does.
pub(super) fn type_for(encoding: &Encoding) -> Option<Type> {
    let mut declared = all().into_iter().filter(|ty| ty.encoding() == *encoding);
    let is_const = encoding != encoding.unqualified();
    Some(match encoding.unqualified() {
        Encoding::Void => Type::sized::<()>(),
        Encoding::Bool => Type::sized::<bool>(),
        Encoding::Char => Type::sized::<i8>(),
        Encoding::UChar => Type::sized::<u8>(),
        Encoding::Short => Type::sized::<i16>(),
        Encoding::UShort => Type::sized::<u16>(),
        Encoding::Int | Encoding::Long => Type::sized::<i32>(),
        Encoding::UInt | Encoding::ULong => Type::sized::<u32>(),
        Encoding::LongLong => Type::sized::<i64>(),
        Encoding::ULongLong => Type::sized::<u64>(),
        Encoding::Float => Type::sized::<f32>(),
        Encoding::Double => Type::sized::<f64>(),
        Encoding::CString if is_const => Type::sized::<*const c_char>(),
        Encoding::CString => Type::sized::<*mut c_char>(),
        other => match (declared.next(), declared.next(), other) {
            (_, _, Encoding::Array(..)) => Type::sized::<*mut c_void>(),
            (Some(only), None, _) => only,
            (_, _, Encoding::Struct(_)) => return None,
            _ if is_const => Type::sized::<*const c_void>(),
            _ => Type::sized::<*mut c_void>(),
        },
    })
}
