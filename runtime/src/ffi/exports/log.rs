//! The message log.

use std::fs::{self, File};
use std::io::{self, Write};
use std::sync::OnceLock;
use std::{env, mem, process};

use crate::ffi::failure::recording_error;
use crate::sync::{Mutex, lock};
use crate::{MessageLog, Token};

#[unsafe(no_mangle)]
extern "C" fn objrt_instrumentObjcMessageSends(is_on: bool) {
    static LOG: Mutex<Option<Token>> = Mutex::new(None);
    let stop = mem::take(&mut *lock(&LOG));
    drop(stop);
    if is_on && let Some(file) = recording_error(|| Ok(log_file()?)) {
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
        // The directory is shared, so an existing file is never opened: it could be a link.
        _ = fs::remove_file(&path);
        File::options().append(true).create_new(true).open(&path)
    });
    file.as_ref().map_err(|error| format!("cannot create {}: {error}", path.display()))
}
