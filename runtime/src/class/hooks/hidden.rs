//! The private subclass that a hooked object takes, so that its siblings stay as fast as before.
//!
//! An object keeps its hidden class until it is dropped. Only then can no send be under way in
//! that class, so only then is it handed to another object.

use crate::Object;
use crate::class::cache::invalidate::Change;
use crate::class::state::{self, State};
use crate::raw::ClassData;

impl State {
    /// The hidden class of the placed `object`, which gets one if it has none.
    pub fn hidden_class(&mut self, object: &Object) -> &'static ClassData {
        let base = object.isa();
        if base.is_hidden {
            return base;
        }
        // Class objects are never dropped, so no spare is a metaclass.
        let spare = self.spare.get_mut(&base.kind_of_spare()).filter(|_| !base.is_meta());
        let hidden = (spare.and_then(Vec::pop))
            .unwrap_or_else(|| self.add_class(|index| ClassData::hidden(base, index)));
        self.rebase(hidden, base);
        object.switch_isa(hidden);
        hidden
    }

    pub fn rebase(&mut self, hidden: &'static ClassData, base: &'static ClassData) {
        self.set_superclass(hidden, base);
        self.flush(hidden, Change::Methods);
    }
}

impl ClassData {
    fn kind_of_spare(&self) -> (usize, bool) {
        (self.descriptor().address(), self.in_second_tree)
    }

    /// Drops the hooks of a hidden class whose object has gone, and keeps the class for another.
    pub(crate) fn recycle(&'static self) {
        let mut state = state::lock();
        let hooks = std::mem::take(&mut state[self].hooks).into_values().flatten();
        for hook in hooks.chain(std::mem::take(&mut state[self].woven)) {
            state.discard(hook);
        }
        state.flush(self, Change::Methods);
        state[self.visible().data()].subclasses.remove(&self.index);
        state.spare.entry(self.kind_of_spare()).or_default().push(self);
    }
}
