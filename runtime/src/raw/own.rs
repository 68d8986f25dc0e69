//! A class's `#[init]` fn and its impls of std's traits, reached through any reference to an object.

#![allow(missing_docs, reason = "public only for the macros")]

use std::error::Error;
use std::fmt::{Debug, Display};
use std::mem::transmute;
use std::panic::{self, AssertUnwindSafe};

use super::{Id, Object};

/// Gives a `T` as a trait object, if `T` implements the trait.
pub type View<T, Dyn> = Option<fn(&T) -> &Dyn>;

/// The code that the class `T` has for itself, apart from its ancestors' and from any method.
#[derive(Debug)]
pub struct OwnCode<T> {
    pub init: Option<fn(&T)>,
    pub debug: View<T, dyn Debug>,
    pub display: View<T, dyn Display>,
    pub error: View<T, dyn Error>,
}

type ErasedView<Dyn> = Option<unsafe fn(*const ()) -> *const Dyn>;

/// An [`OwnCode`], whose fns each take a pointer to an instance of the class.
pub(super) struct ErasedCode {
    init: Option<unsafe fn(*const ())>,
    debug: ErasedView<dyn Debug>,
    display: ErasedView<dyn Display>,
    error: ErasedView<dyn Error>,
}

impl<T> OwnCode<T> {
    pub const NONE: Self = Self { init: None, debug: None, display: None, error: None };

    pub(super) const fn erase(self) -> ErasedCode {
        const fn erase<T, Dyn: ?Sized>(view: View<T, Dyn>) -> ErasedView<Dyn> {
            // SAFETY: a reference is ABI-compatible with a pointer that has the same metadata.
            unsafe { transmute::<View<T, Dyn>, ErasedView<Dyn>>(view) }
        }
        ErasedCode {
            // SAFETY: `&T` is ABI-compatible with a thin pointer.
            init: unsafe { transmute::<Option<fn(&T)>, Option<unsafe fn(*const ())>>(self.init) },
            debug: erase(self.debug),
            display: erase(self.display),
            error: erase(self.error),
        }
    }
}

impl Id<Object> {
    /// Runs the `#[init]` fns of a new object, ancestors first. If one panics, this reference is
    /// released before the panic goes on.
    pub(crate) fn set_up(self) -> Self {
        let run = || {
            for init in self.usable_code().filter_map(|code| code.init) {
                // SAFETY: this thread may use the object as an instance of the fn's class.
                unsafe { init(self.as_this()) }
            }
        };
        let Err(payload) = panic::catch_unwind(run) else { return self };
        // A `#[dealloc]` fn may well panic at an object that is half set up. During the unwinding,
        // that would abort the process.
        drop(panic::catch_unwind(AssertUnwindSafe(|| drop(self))));
        panic::resume_unwind(payload)
    }
}

impl Object {
    /// The code of each class whose fields this thread may use, from `Object` on.
    fn usable_code(&self) -> impl DoubleEndedIterator<Item = &'static ErasedCode> {
        let lineage = self.isa().lineage.iter();
        lineage
            .filter(|class| !class.unsendable || self.is_on_own_thread())
            .map(|class| &class.latest().own)
    }

    /// The object as its nearest class that implements a trait.
    fn nearest<Dyn: ?Sized>(&self, pick: fn(&ErasedCode) -> ErasedView<Dyn>) -> Option<&Dyn> {
        let view = self.usable_code().rev().find_map(pick)?;
        // SAFETY: this thread may use the object as an instance of the fn's class, and the fn
        // returns a reference that lives as long as the one that it takes.
        Some(unsafe { &*view(self.as_this()) })
    }

    pub(crate) fn own_debug(&self) -> Option<&(dyn Debug + 'static)> {
        self.nearest(|code| code.debug)
    }

    pub(crate) fn own_display(&self) -> Option<&(dyn Display + 'static)> {
        self.nearest(|code| code.display)
    }

    pub(crate) fn own_error(&self) -> Option<&(dyn Error + 'static)> {
        self.nearest(|code| code.error)
    }
}
