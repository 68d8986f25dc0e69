//! The methods that a pointcut takes in.

use foldhash::HashSet;

use crate::class::state;
use crate::types::sort;
use crate::{Class, Method, Pointcut};

impl Pointcut {
    /// The methods that a hook on this pointcut would run around now, by class and selector. A test
    /// can use it to prove that a hook covers what it should.
    ///
    /// An inherited method is listed once, under the class that has it. A message that is only
    /// forwarded has no method to list, and a generic class is known once it has been used.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// #[objc_class]
    /// struct Bank;
    ///
    /// #[objc_class]
    /// impl Bank {
    ///     #[tag(admin)]
    ///     fn close(&self) {}
    ///     fn open(&self) {}
    /// }
    ///
    /// let methods = Pointcut::tree(Bank::class()).tagged("admin").methods();
    /// assert_eq!(Vec::from_iter(methods.iter().map(Method::to_string)), ["-[Bank close]"]);
    /// ```
    pub fn methods(&self) -> Vec<Method> {
        let sides = Class::all().into_iter().flat_map(|class| [class, class.metaclass()]);
        let mut methods: Vec<_> = sides
            .filter(|class| self.pattern().takes_class(class.data()))
            .flat_map(|class| {
                // Predicates are users' code, so they run once the lock is released.
                let mut methods = self.fitting(class);
                methods.retain(|method| self.passes(class, method.selector()));
                methods
            })
            .collect();
        sort::by_key(&mut methods, |method| (method.class(), method.selector()));
        methods.dedup();
        methods
    }

    /// The methods that instances of `class` have, and that fit the pattern.
    fn fitting(&self, class: Class) -> Vec<Method> {
        let (state, class, mut seen) = (state::lock(), class.data(), HashSet::default());
        let entries = class
            .ancestry()
            .flat_map(|owner| state[owner].methods.iter().map(move |entry| (owner, entry)));
        entries
            .filter(|(_, entry)| seen.insert(entry.selector))
            .filter(|(_, own)| {
                self.pattern().takes_selector(&state.join_point(class, own.selector))
            })
            .filter_map(|(owner, entry)| match state.find(class, entry.selector) {
                Some(found) => Method::current(found.class, found.entry),
                None => Method::declared_only(owner, entry),
            })
            .collect()
    }
}
