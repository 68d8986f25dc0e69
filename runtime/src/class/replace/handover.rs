//! The change from the hooks and rescuers that one build's `#[load]`s installed to the next build's.
//!
//! While the `#[load]`s run, both sets are in place. The loading thread sees only the new set, other
//! threads see only the old, and no chain with a hook of either is cached. Then one set goes, under one
//! hold of the lock. Its hooks are not marked as removed, so a send that has them still runs them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::Location;
use std::{mem, ptr};

use crate::class::hooks::place::Place;
use crate::class::state::State;
use crate::send::rescue;
use crate::sync::{ListenerId, Seniority, ThreadId};

/// Each hook's place, or `None` for a rescuer.
type Set = BTreeMap<ListenerId, Option<Place>>;

/// What a plugin's `#[load]`s have installed.
#[derive(Default)]
pub(crate) struct Installed {
    set: Set,
    /// When the first build made each installation, and last when it had finished. A later build's
    /// take these ages in turn, and so keep their place among those of other plugins and of the host.
    ages: Vec<ListenerId>,
}

impl Installed {
    pub fn is_empty(&self) -> bool {
        self.set.is_empty()
    }
}

pub(crate) struct Handover {
    /// The addresses of the new build.
    image: Range<usize>,
    old: Installed,
    new: Set,
}

impl State {
    /// Starts to record what the code in `image` installs on this thread, which has the turn.
    pub fn begin_handover(&mut self, old: Installed, image: Range<usize>) {
        old.set.values().flatten().for_each(|place| self.hooks_changed(place));
        self.handover = Some(Handover { image, old, new: Set::new() });
    }

    /// Removes the old set if the new build `has_started`, or else the new set. Returns the other.
    pub fn end_handover(&mut self, has_started: bool) -> Installed {
        let Handover { mut old, mut new, .. } = self.handover.take().expect("it has begun");
        if has_started {
            if old.ages.is_empty() {
                old.ages = new.keys().copied().chain([ListenerId::next()]).collect();
            }
            mem::swap(&mut old.set, &mut new);
        }
        self.uninstall(Installed { set: new, ages: Vec::new() });
        old
    }

    pub fn uninstall(&mut self, installed: Installed) {
        for (id, place) in installed.set {
            match place {
                Some(place) => self.take_hook(&place, id, |hook| hook.unlist()),
                None => rescue::remove(self, id),
            }
        }
    }

    /// Records the hook at `place`, or a rescuer, if its `caller` is a build that is loading.
    pub fn record(
        &mut self,
        id: ListenerId,
        place: Option<&Place>,
        caller: &'static Location<'static>,
    ) -> Option<Seniority> {
        let is_loading = self.is_loading_thread();
        let Handover { image, old, new } = self.handover.as_mut().filter(|_| is_loading)?;
        image.contains(&ptr::from_ref(caller).addr()).then(|| {
            let since = old.ages.get(new.len()).or(old.ages.last()).map_or(id, |age| *age);
            new.insert(id, place.cloned());
            Seniority { since, id }
        })
    }

    /// Whether only some threads see the hook or rescuer.
    pub fn is_changing_hands(&self, id: ListenerId) -> bool {
        let has = |own: &Handover| own.old.set.contains_key(&id) || own.new.contains_key(&id);
        self.handover.as_ref().is_some_and(has)
    }

    /// Whether the hook or rescuer is of the set that this thread does not see.
    pub fn is_hidden(&self, id: ListenerId) -> bool {
        self.handover.as_ref().is_some_and(|Handover { old, new, .. }| {
            if self.is_loading_thread() { &old.set } else { new }.contains_key(&id)
        })
    }

    /// Whether the token of `id` must leave its removal to the handover. A `#[load]` that stores its token
    /// in the place of the old build's drops that one, whose hook other threads still need.
    pub fn defers_removal(&self, id: ListenerId) -> bool {
        self.is_hidden(id) && self.is_loading_thread()
    }

    fn is_loading_thread(&self) -> bool {
        self.loading_thread == Some(ThreadId::current())
    }
}
