//! The types whose abilities are known without a declaration that names them.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::raw::{Unimplemented as _, Unlisted, learn_error};
use crate::{Class, Id, Object, Sel, SendError};

/// Has each type answer the probes that are named. None is listed, so a program that asks no such
/// question has none of their code.
macro_rules! ask {
    ($probes:tt of $($ty:ty),*) => { $(ask!(@one $probes $ty);)* };
    (@one [$($probe:ident),*] $ty:ty) => { $(Unlisted::<$ty>::$probe();)* };
}

macro_rules! ask_std {
    ($probes:tt) => {
        ask_std!($probes with containers of bool, u8, i32, u32, i64, u64, usize, f32, f64);
        ask_std!($probes with containers of String, &'static str, Id<Object>);
        ask!($probes of (), char, i8, i16, u16, isize, i128, u128, str);
        ask!($probes of Path, PathBuf, Duration, Class, Sel, Object, Option<Class>, Option<Sel>);
    };
    ($probes:tt with containers of $($ty:ty),*) => {
        $(ask!($probes of $ty, Option<$ty>, Vec<$ty>, [$ty]);)*
    };
}

/// What a `Value` needs to take these types apart and convert them.
pub(crate) fn learn_data() {
    ask_std!([learn_output]);
    #[cfg(feature = "serde")]
    ask_std!([learn_serialize, learn_deserialize]);
}

pub(crate) fn learn() {
    ask_std!([learn_thread_safe, learn_clone, learn_copy, learn_debug, learn_default]);
    ask_std!([learn_encoding, learn_object, learn_owner, learn_structure]);
    learn_error::<SendError>();
    learn_error::<String>();
    learn_error::<io::Error>();
    learn_error::<Box<dyn Error>>();
    learn_error::<Box<dyn Error + Send + Sync>>();
    crate::built_in::learn_types();
}
