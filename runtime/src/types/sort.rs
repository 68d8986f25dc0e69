//! Sorting that is compiled once.
//!
//! The standard library's sorts add up to 19 KB of code for each element type and closure. These
//! sort a list of indices instead, and so share one copy.

use std::cmp::Ordering;

use smallvec::SmallVec;

/// Sends sort hooks and scopes, and must not allocate for so few.
type Indices = SmallVec<[usize; 32]>;

/// Equal items keep their order.
#[inline]
pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

/// Equal items keep their order.
#[inline]
pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if (1..items.len()).any(|at| compare(&items[at - 1], &items[at]).is_gt()) {
        let mut sources = sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b]));
        permute(&mut sources, &mut |a, b| items.swap(a, b));
    }
}

fn sorted_indices(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Indices {
    let mut indices: Indices = (0..len).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

/// Brings to each position the item that `sources` names for it, one cycle at a time.
fn permute(sources: &mut [usize], swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start || source == at {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_short_list_sorts_as_the_standard_library_does() {
        for len in 0..=6_u32 {
            for digits in 0..4_u32.pow(len) {
                let mut ours = Vec::from_iter((0..len).map(|at| (digits >> (2 * at) & 3, at)));
                let mut theirs = ours.clone();
                super::by_key(&mut ours, |&(key, _)| key);
                theirs.sort_by_key(|&(key, _)| key);
                assert_eq!(ours, theirs);
            }
        }
    }
}
