//! Selector patterns, in which `*` stands for any run of characters.

/// Taking the earliest place for each piece is always right, so this never backtracks.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, pattern)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, last) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let rest = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let skip_past = |rest: &'_ str, piece: &str| rest.find(piece).map(|at| at + piece.len());
    rest.and_then(|rest| {
        middle.split('*').try_fold(rest, |rest, piece| Some(&rest[skip_past(rest, piece)?..]))
    })
    .is_some()
}
