//! The types whose abilities are known without a declaration that names them.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::raw::learn_error;
use crate::{Class, Id, Object, Sel, SendError};

/// Has each type answer the questions about its `basics`, or about it as `data`. No probe is listed,
/// so a program that never asks has none of their code.
macro_rules! ask {
    ($kind:ident of $($ty:ty),*) => {{
        #[allow(unused_imports, reason = "some lists have only types that give every answer")]
        use $crate::raw::Unimplemented as _;
        $(ask!(@$kind $crate::raw::Unlisted<$ty>);)*
    }};
    (@basics $probe:ty) => {
        <$probe>::learn_thread_safe();
        <$probe>::learn_clone();
        <$probe>::learn_copy();
        <$probe>::learn_debug();
        <$probe>::learn_default();
        <$probe>::learn_encoding();
        <$probe>::learn_object();
        <$probe>::learn_owner();
        <$probe>::learn_structure();
    };
    (@data $probe:ty) => {
        <$probe>::learn_output();
        #[cfg(feature = "serde")]
        <$probe>::learn_serialize();
        #[cfg(feature = "serde")]
        <$probe>::learn_deserialize();
    };
}
pub(crate) use ask;

macro_rules! ask_std {
    ($kind:ident) => {
        ask_std!($kind with containers of bool, u8, i32, u32, i64, u64, usize, f32, f64);
        ask_std!($kind with containers of String, &'static str, Id<Object>);
        ask!($kind of (), char, i8, i16, u16, isize, i128, u128, str);
        ask!($kind of Path, PathBuf, Duration, Class, Sel, Object, Option<Class>, Option<Sel>);
    };
    ($kind:ident with containers of $($ty:ty),*) => {
        $(ask!($kind of $ty, Option<$ty>, Vec<$ty>, [$ty]);)*
    };
}

/// What a `Value` needs to take these types apart and convert them.
pub(crate) fn learn_data() {
    ask_std!(data);
    crate::built_in::learn_data();
}

pub(crate) fn learn() {
    ask_std!(basics);
    learn_error::<SendError>();
    learn_error::<String>();
    learn_error::<io::Error>();
    learn_error::<Box<dyn Error>>();
    learn_error::<Box<dyn Error + Send + Sync>>();
    crate::built_in::learn_types();
}
