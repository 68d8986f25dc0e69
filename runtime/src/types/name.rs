//! Names as text: checking them, printing them, and finding what a mistyped one meant.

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

const MAX_SUGGESTIONS: usize = 3;
const SIMILAR: f64 = 0.8;
/// A longer name is no typo, and comparing it with every candidate would be slow.
const MAX_NAME_LEN: usize = 256;

pub(crate) fn ranked<'a>(
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
    least: f64,
) -> Vec<&'a str> {
    if name.len() > MAX_NAME_LEN {
        return Vec::new();
    }
    let name = name.to_lowercase();
    let score = |candidate: &str| strsim::jaro_winkler(&name, &candidate.to_lowercase());
    let mut scored: Vec<_> = candidates.map(|own| (score(own), own)).collect();
    scored.retain(|&(score, _)| score >= least);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    let best = scored.into_iter().take(MAX_SUGGESTIONS);
    best.map(|(_, candidate)| candidate).collect()
}

/// The few candidates that could be what `name` meant, best first.
pub(crate) fn similar<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    ranked(name, candidates, SIMILAR)
}
