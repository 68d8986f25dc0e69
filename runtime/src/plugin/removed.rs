//! Letting old code finish. A call that is under way, a pending future and an unloaded plugin's
//! objects may still send a method that has been removed, and they alone still reach it.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;

use super::open::address;
use crate::class::replace::Withdrawn;
use crate::raw::Function;
use crate::sync::{Mutex, lock};
use crate::{Invocation, Sel, SendError};

/// The addresses of each build of one plugin that has joined the runtime, oldest first.
#[derive(Clone, Default)]
pub(super) struct Images(Arc<Mutex<Vec<Range<usize>>>>);

struct Removed {
    method: Withdrawn,
    images: Images,
    /// How many of the images are from before the removal.
    earlier: usize,
}

static REMOVED: LazyLock<Mutex<HashMap<Sel, Vec<Removed>>>> = LazyLock::new(Mutex::default);

impl Images {
    pub fn add(&self, image: Range<usize>) {
        lock(&self.0).push(image);
    }

    pub fn count(&self) -> usize {
        lock(&self.0).len()
    }

    pub fn contain<T>(&self, value: &'static T) -> bool {
        self.position(value).is_some()
    }

    fn position<T>(&self, value: &'static T) -> Option<usize> {
        lock(&self.0).iter().rposition(|image| image.contains(&address(value)))
    }

    /// Keeps `methods` for the first `earlier` images.
    pub fn keep(&self, methods: Vec<Withdrawn>, earlier: usize) {
        let mut removed = lock(&REMOVED);
        for method in methods {
            let namesakes = removed.entry(method.selector).or_default();
            namesakes.retain(|own| {
                !(own.method.class.is(method.class) && Arc::ptr_eq(&own.images.0, &self.0))
            });
            namesakes.push(Removed { method, images: self.clone(), earlier });
        }
    }
}

pub(crate) fn former_method(
    invocation: &Invocation,
    error: &SendError,
) -> Option<&'static Function> {
    let SendError::Unrecognized { selector, .. } = error else { return None };
    let is_match = |own: &&Removed| {
        *selector == invocation.selector()
            && invocation.target().isa().is_kind_of(own.method.class)
            && own.images.position(invocation.location()).is_some_and(|at| at < own.earlier)
    };
    let removed = lock(&REMOVED);
    let nearest = |own: &&Removed| own.method.class.ancestry().count();
    Some(removed.get(selector)?.iter().filter(is_match).max_by_key(nearest)?.method.function)
}
