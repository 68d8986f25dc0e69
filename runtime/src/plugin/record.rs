//! All that the runtime knows of one plugin, and the change from one of its builds to the next.

use std::any::Any;
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;

use super::PluginError;
use super::admit::Build;
use super::open::Contents;
use super::removed::Images;
use crate::class::replace::edits::Edits;
use crate::class::replace::handover::Installed;
use crate::class::replace::turn::Turn;
use crate::class::replace::{Contribution, Declarations, Outcome};
use crate::class::state::{self, Locked, State};
use crate::sync::{Mutex, lock};

/// A record outlasts an unload, so that the plugin's next build takes up the same classes.
#[derive(Default)]
pub(super) struct Record {
    pub name: Arc<str>,
    pub images: Images,
    pub contribution: Contribution,
    /// The `dylib`s that came with a build, and were refused.
    pub libraries: Contents,
    running: Option<Running>,
    installed: Installed,
}

/// The build whose methods the classes have, and the methods that its `#[load]`s changed.
pub(super) struct Running {
    on_unload: &'static [fn()],
    edits: Edits,
}

/// By name, the records. One that a `Plugin` has taken leaves `None`.
static RECORDS: LazyLock<Mutex<HashMap<Arc<str>, Option<Record>>>> = LazyLock::new(Mutex::default);

impl Record {
    pub fn take(name: &str) -> Result<Self, PluginError> {
        let name = Arc::<str>::from(name);
        let taken = lock(&RECORDS).insert(name.clone(), None);
        let record = taken.unwrap_or_else(|| Some(Self { name: name.clone(), ..Self::default() }));
        record.ok_or_else(|| PluginError::AlreadyLoaded { name: name.to_string() })
    }

    pub fn give_back(self) {
        lock(&RECORDS).insert(self.name.clone(), Some(self));
    }

    /// Puts `build` in the place of the running one, and runs its `#[load]`s. If one panics, this puts
    /// the old build back before any other thread has run the new one's methods.
    pub fn start(&mut self, build: Build, mut turn: Turn) -> Result<(), PluginError> {
        let Build { entry, addresses, declarations } = build;
        let (previous, earlier) = (self.contribution.current.clone(), self.images.count());
        self.images.add(addresses.clone());

        let mut state = state::lock();
        let Outcome { loads, tops, .. } = self.replace(&mut state, declarations, earlier);
        let on_reload = entry.on_reload.iter().filter(|_| self.running.is_some());
        let loads: Vec<_> = loads.iter().flat_map(|block| block.loads).chain(on_reload).collect();
        // The new methods must not run before their `#[load]`s, nor under the old build's hooks.
        if !loads.is_empty() || !self.installed.is_empty() {
            let edited = self.running.iter().flat_map(|running| running.edits.classes());
            edited.chain(tops).for_each(|top| turn.pause(&mut state, top));
        }
        state.begin_handover(mem::take(&mut self.installed), addresses.clone());
        let baseline = state.baseline();
        unlock(state);

        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            turn.run_queued();
            loads.iter().for_each(|load| load());
        }));
        let mut state = state::lock();
        self.installed = state.end_handover(outcome.is_ok());
        let edits = state.edits_since(&baseline, &addresses);
        let started = Running { on_unload: entry.on_unload, edits };
        let Err(payload) = outcome else {
            Running::end(self.running.replace(started), state, Some(turn));
            return Ok(());
        };

        state.undo(&started.edits);
        let removed = state.replace(&mut self.contribution, previous).removed;
        // The objects of a class that only the failed build had may have escaped.
        self.images.keep(removed, earlier + 1);
        self.running.iter().for_each(|running| state.redo(&running.edits));
        Running::end(Some(Running { on_unload: &[], ..started }), state, Some(turn));
        Err(PluginError::Panicked { message: text(&*payload) })
    }

    pub fn stop(&mut self) {
        let turn = Turn::take();
        let mut state = state::lock();
        self.replace(&mut state, Declarations::default(), self.images.count());
        state.uninstall(mem::take(&mut self.installed));
        Running::end(self.running.take(), state, turn);
    }

    /// The first `earlier` images keep the methods that `new` lacks.
    fn replace(&mut self, state: &mut State, new: Declarations, earlier: usize) -> Outcome {
        self.running.iter().for_each(|running| state.undo(&running.edits));
        let mut outcome = state.replace(&mut self.contribution, new);
        self.images.keep(mem::take(&mut outcome.removed), earlier);
        outcome
    }
}

impl Running {
    /// Lets other threads go on, and then tells the build.
    fn end(this: Option<Self>, state: Locked, turn: Option<Turn>) {
        let on_unload = this.as_ref().map_or(&[][..], |own| own.on_unload);
        unlock((state, this));
        drop(turn);
        on_unload.iter().for_each(|tell| _ = panic::catch_unwind(tell));
    }
}

/// Drops the lock, and so the closures that a change has displaced. The change has been made, so a
/// panic in their code has nothing left to stop.
fn unlock(held: impl Sized) {
    _ = panic::catch_unwind(AssertUnwindSafe(|| drop(held)));
}

fn text(payload: &(dyn Any + Send)) -> String {
    let borrowed = || payload.downcast_ref::<&str>().copied().unwrap_or("(not text)").to_owned();
    payload.downcast_ref::<String>().cloned().unwrap_or_else(borrowed)
}
