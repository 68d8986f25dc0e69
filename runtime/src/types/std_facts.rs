//! The types whose abilities are known without a declaration that names them.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::raw::learn_error;
use crate::{Class, Id, Object, Sel, SendError};

macro_rules! learn_with_containers {
    ($($ty:ty),*) => {
        $(crate::__learn!($ty, Option<$ty>, Vec<$ty>, [$ty]);)*
    };
}

pub(crate) fn learn() {
    learn_with_containers!(bool, u8, i32, u32, i64, u64, usize, f32, f64);
    learn_with_containers!(String, &'static str, Id<Object>);
    crate::__learn!((), char, i8, i16, u16, isize, i128, u128, str);
    crate::__learn!(Path, PathBuf, Duration, Class, Sel, Object);
    crate::__learn!(Option<Class>, Option<Sel>);
    learn_error::<SendError>();
    learn_error::<String>();
    learn_error::<io::Error>();
    learn_error::<Box<dyn Error>>();
    learn_error::<Box<dyn Error + Send + Sync>>();
    crate::built_in::learn_types();
}
