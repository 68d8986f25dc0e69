//! Names as text: checking them, printing them, and finding what a mistyped one meant.

use std::collections::BinaryHeap;

use super::sort;

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first))
        && name.chars().all(unicode_ident::is_xid_continue)
}

/// Escapes control characters, so that a name cannot forge a line of a log.
pub(crate) fn printable(name: &str) -> std::borrow::Cow<'_, str> {
    match name.contains(char::is_control) {
        true => name.escape_debug().to_string().into(),
        false => name.into(),
    }
}

/// Turns `alloc::vec::Vec<app::Item>` into `Vec<Item>`.
pub(crate) fn without_paths(name: &str) -> String {
    let in_segment = |c| unicode_ident::is_xid_continue(c) || matches!(c, '{' | '}');
    let mut pieces: Vec<&str> = name.split("::").collect();
    if let [paths @ .., _last] = &mut pieces[..] {
        for piece in paths {
            *piece = piece.trim_end_matches(in_segment);
        }
    }
    pieces.concat()
}

/// Splits `app::Stack<app::Item>` into `app::Stack` and `<app::Item>`. It reads from the end,
/// because the path of a type inside a generic fn has brackets too.
pub(crate) fn split_arguments(path: &str) -> (&str, &str) {
    let mut depth = 0;
    for (at, mark) in path.char_indices().rev() {
        let (before, after) = path.split_at(at);
        match mark {
            _ if before.ends_with('\'') && after[mark.len_utf8()..].starts_with('\'') => {}
            '>' if !before.ends_with('-') => depth += 1,
            '<' if depth == 1 => return (before, after),
            '<' if depth > 1 => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            break;
        }
    }
    (path, "")
}

/// The name of one instantiation of the class or protocol `name`, and its arguments in full.
pub(crate) fn instantiation(name: &str, type_name: &'static str) -> (&'static str, &'static str) {
    let (_, arguments) = split_arguments(type_name);
    (format!("{name}{}", without_paths(arguments)).leak(), arguments)
}

const MAX_SUGGESTIONS: usize = 3;
const SIMILAR: f64 = 0.8;
/// A longer name is no typo, and comparing it with every candidate would be slow.
const MAX_NAME_LEN: usize = 256;
/// How many candidates get the slow comparison.
const SHORTLIST: usize = 256;

/// The letters and the pairs of neighbouring letters in `name`, each as a set of 7-bit hashes.
fn letters_and_pairs(name: &str) -> [u128; 2] {
    let (mut letters, mut pairs, mut previous) = (0, 0, 0_u8);
    for letter in name.bytes().map(|byte| byte.to_ascii_lowercase()) {
        letters |= 1 << (letter % 128);
        pairs |= 1 << (previous.wrapping_mul(37).wrapping_add(letter) % 128);
        previous = letter;
    }
    [letters, pairs]
}

/// The candidates that lack the fewest of the letters and pairs in `name`, and of those the nearest
/// to it in length.
fn shortlist<'a>(name: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Vec<&'a str> {
    let [letters, pairs] = letters_and_pairs(name);
    let with_distance = |candidate: &'a str| {
        let has = letters_and_pairs(candidate);
        let lacking = (letters & !has[0]).count_ones() + (pairs & !has[1]).count_ones();
        (lacking, candidate.len().abs_diff(name.len()), candidate)
    };
    let mut nearest = BinaryHeap::new();
    for candidate in candidates.map(with_distance) {
        if nearest.len() < SHORTLIST {
            nearest.push(candidate);
        } else if let Some(mut farthest) = nearest.peek_mut().filter(|own| candidate < **own) {
            *farthest = candidate;
        }
    }
    nearest.iter().map(|&(.., candidate)| candidate).collect()
}

/// The few candidates most like `name`, best first, of those whose likeness is at least `least`.
pub(crate) fn ranked<'a>(
    name: &str,
    candidates: &mut dyn Iterator<Item = &'a str>,
    least: f64,
) -> Vec<&'a str> {
    if name.len() > MAX_NAME_LEN {
        return Vec::new();
    }
    let candidates = shortlist(name, candidates).into_iter();
    let name = name.to_lowercase();
    let score = |candidate: &str| strsim::jaro_winkler(&name, &candidate.to_lowercase());
    let mut scored: Vec<_> = candidates.map(|own| (score(own), own)).collect();
    scored.retain(|&(score, _)| score >= least);
    sort::by(&mut scored, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    let best = scored.into_iter().take(MAX_SUGGESTIONS);
    best.map(|(_, candidate)| candidate).collect()
}

/// The few candidates that could be what `name` meant, best first.
pub(crate) fn similar<'a>(
    name: &str,
    mut candidates: impl Iterator<Item = &'a str>,
) -> Vec<&'a str> {
    ranked(name, &mut candidates, SIMILAR)
}
