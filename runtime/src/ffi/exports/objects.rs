//! Objects, selectors and the message log.

use std::ffi::c_char;
use std::fs::{self, File};
use std::io::{self, Write};
use std::sync::OnceLock;
use std::{env, mem, process};

use super::{no_extra_bytes, permanent, read};
use crate::ffi::failure::noting;
use crate::ffi::ownership::{self, RawId};
use crate::sync::{Mutex, lock};
use crate::{Class, MessageLog, Object, Sel, Token};

#[unsafe(no_mangle)]
extern "C" fn objrt_object_getClass(object: Option<&Object>) -> Option<Class> {
    object.filter(|object| object.is_placed()).map(|object| object.isa().visible())
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_class_createInstance(class: Option<Class>, extra_bytes: usize) -> RawId {
    noting(|| {
        no_extra_bytes(extra_bytes)?;
        Ok(ownership::give(class.ok_or("the class is Nil")?.instantiate(Vec::new())?))
    })
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_retain(object: Option<&Object>) -> RawId {
    ownership::retain(object?)
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objrt_release(object: RawId) {
    // SAFETY: C gives up a reference that it owns.
    unsafe { ownership::release(object) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn objrt_sel_registerName(name: *const c_char) -> Option<Sel> {
    // SAFETY: C passes null or a string.
    noting(|| Ok(Sel::new(unsafe { read(name, "selector's name") }?)))
}

#[unsafe(no_mangle)]
extern "C" fn objrt_sel_getName(selector: Option<Sel>) -> *const c_char {
    permanent(selector.map_or("<null selector>", Sel::name))
}

#[unsafe(no_mangle)]
extern "C" fn objrt_instrumentObjcMessageSends(is_on: bool) {
    static LOG: Mutex<Option<Token>> = Mutex::new(None);
    let stop = mem::take(&mut *lock(&LOG));
    drop(stop);
    if is_on && let Some(file) = noting(|| Ok(log_file()?)) {
        // One write for each line, so that threads do not mix theirs.
        let token =
            MessageLog::start(move |event| _ = { file }.write_all(format!("{event}\n").as_bytes()));
        let raced = lock(&LOG).replace(token);
        drop(raced);
    }
}

fn log_file() -> Result<&'static File, String> {
    static FILE: OnceLock<io::Result<File>> = OnceLock::new();
    let path = env::temp_dir().join(format!("msgSends-{}", process::id()));
    let file = FILE.get_or_init(|| {
        // The directory is shared, so what is already there is never opened: it could be a link.
        _ = fs::remove_file(&path);
        File::options().append(true).create_new(true).open(&path)
    });
    file.as_ref().map_err(|error| format!("cannot create {}: {error}", path.display()))
}
