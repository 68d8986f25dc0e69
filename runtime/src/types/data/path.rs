//! The way to a value inside [`Data`], as text: `.lines[1].quantity`.

use std::cell::Cell;
use std::ptr;

use super::Data;
use crate::types::mismatch::Step;

/// The path from `root` to `target`, which is that very value inside it.
pub(crate) fn between(root: &Data<'_>, target: &Data<'_>) -> String {
    fn search(data: &Data<'_>, target: &Data<'_>) -> Option<String> {
        if ptr::addr_eq(data, target) {
            return Some(String::new());
        }
        data.children().enumerate().find_map(|(index, (key, inner))| {
            let rest = search(inner, target)?;
            let step = match key {
                None if matches!(data, Data::Some(_)) => return Some(rest),
                None => Step::Index(index),
                Some(Data::Text(key)) => Step::Key(key),
                Some(Data::Number(key)) => Step::Number(*key),
                Some(_) => Step::Unknown,
            };
            Some(format!("{step}{rest}"))
        })
    }
    search(root, target).unwrap_or_default()
}

thread_local! {
    /// The text of the latest error in data that had been set aside, and its path in that data.
    static DETOUR: Cell<Option<(String, String)>> = const { Cell::new(None) };
}

/// Says that the error `reason` arose in data that was copied out of the input, by this `path` from
/// where the input's own reader stands. Errors are of the format's type, and cannot carry that.
pub(crate) fn note_detour(reason: &str, path: String) {
    let path = path + &take_detour(reason);
    // On its way out the error may be reworded, up to what was expected.
    let reason = reason.rsplit(", expected ").next().unwrap_or(reason).to_owned();
    _ = DETOUR.try_with(|detour| detour.set(Some((reason, path))));
}

/// The rest of the path to the error `reason`, past where the input's own reader stands.
pub(crate) fn take_detour(reason: &str) -> String {
    let detour = DETOUR.try_with(Cell::take).ok().flatten();
    detour.filter(|(own, _)| reason.contains(own)).map(|(_, path)| path).unwrap_or_default()
}
