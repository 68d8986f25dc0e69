//! The methods that a plugin's `#[load]`s add, replace or exchange, which go when their build does.

use std::ops::Range;
use std::panic::Location;
use std::ptr;

use foldhash::HashMap;

use crate::class::cache::invalidate::Change;
use crate::class::mutate::Edit;
use crate::class::state::State;
use crate::raw::ClassData;
use crate::{Imp, Sel};

/// An implementation that was put in the place of the declared one, and where.
type Changed = (Option<Imp>, &'static Location<'static>);

/// `None` for a method that is as declared.
pub(super) type Setting = Option<Changed>;

/// The methods that were not as declared at one moment.
pub(crate) struct Baseline {
    changed: HashMap<(usize, Sel), Changed>,
    class_count: usize,
}

/// Methods, each with its setting before and after. It must not be dropped under the lock.
#[derive(Default)]
pub(crate) struct Edits(Vec<(&'static ClassData, Sel, [Setting; 2])>);

impl State {
    pub(super) fn setting(&self, class: &ClassData, selector: Sel) -> Setting {
        let entry = self[class].methods.get(selector)?;
        entry.changed_at.map(|location| (entry.imp.clone(), location))
    }

    /// The caller brings caches up to date.
    pub(super) fn set(&mut self, class: &'static ClassData, selector: Sel, setting: Setting) {
        let declared = || self[class].methods.get(selector)?.declared_imp();
        let (imp, location) = setting.unwrap_or_else(|| (declared(), Location::caller()));
        let own = imp.as_ref().and_then(Imp::function).map(|function| function.shape);
        let edit = Edit { class, selector, shape: self.expected_shape(class, selector).or(own) };
        let old = self.put(&edit, imp, location);
        self.discard_imp(old);
    }

    pub(super) fn all_changed(&self) -> Vec<(&'static ClassData, Sel, Changed)> {
        let entries = self.classes.iter().flat_map(|own| {
            own.methods.iter().filter_map(|entry| {
                let changed = entry.changed_at.map(|location| (entry.imp.clone(), location));
                Some((own.class, entry.selector, changed?))
            })
        });
        entries.collect()
    }

    pub fn baseline(&self) -> Baseline {
        let all = self.all_changed().into_iter();
        let changed = all.map(|(class, selector, own)| ((class.index, selector), own)).collect();
        Baseline { changed, class_count: self.classes.len() }
    }

    /// What the code in `image` has changed since `baseline`. A class that it has built is permanent,
    /// and so keeps its methods.
    pub fn edits_since(&self, baseline: &Baseline, image: &Range<usize>) -> Edits {
        let edits = self.all_changed().into_iter().filter_map(|(class, selector, after)| {
            let is_compiled =
                class.plain().descriptor().built().is_some_and(|own| own.is(class.plain()));
            let is_own = image.contains(&ptr::from_ref(after.1).addr())
                && (is_compiled || class.index < baseline.class_count);
            let before = baseline.changed.get(&(class.index, selector)).cloned();
            is_own.then_some((class, selector, [before, Some(after)]))
        });
        Edits(edits.collect())
    }

    /// Undoes those of the `edits` that nothing has overwritten.
    pub fn undo(&mut self, edits: &Edits) {
        self.move_settings(edits, 1, 0);
    }

    pub fn redo(&mut self, edits: &Edits) {
        self.move_settings(edits, 0, 1);
    }

    fn move_settings(&mut self, edits: &Edits, from: usize, to: usize) {
        for &(class, selector, ref settings) in &edits.0 {
            if self.setting(class, selector) == settings[from] {
                self.set(class, selector, settings[to].clone());
            }
        }
        // This leaves every guard bit set. Were one cleared, a typed call on another thread could
        // run the declared body before the next build has made the same edit.
        edits.classes().for_each(|class| self.flush_pair(class, Change::Methods));
    }
}

impl Edits {
    pub fn classes(&self) -> impl Iterator<Item = &'static ClassData> {
        let by_class = self.0.chunk_by(|a, b| a.0.plain().is(b.0.plain()));
        by_class.map(|edits| edits[0].0.plain())
    }
}
