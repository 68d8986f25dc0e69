//! Reports of objects that could not be dropped safely.

use std::fmt;
use std::sync::Arc;

use crate::sync::{Listeners, Token};
use crate::{Class, Object};

/// An object that was left undropped, because dropping it would have been unsound.
///
/// ```
/// # use objrt::prelude::*;
/// #[objc_class(unsendable)]
/// #[derive(Default)]
/// struct Window;
///
/// let (sender, leaks) = std::sync::mpsc::channel();
/// let _token = objrt::Leak::on_report(move |leak| sender.send(leak.clone()).unwrap());
/// let window: Id<Object> = Id::new(Window::default()).upcast();
/// std::thread::spawn(move || drop(window)).join().unwrap();
/// assert_eq!(leaks.try_recv().unwrap().cause, objrt::LeakCause::WrongThread);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Leak {
    /// The object's class.
    pub class: Class,
    /// Why it could not be dropped.
    pub cause: LeakCause,
}

/// Why an object was leaked.
///
/// ```
/// # use objrt::{Leak, LeakCause};
/// let _token = Leak::on_report(|leak| assert_ne!(leak.cause, LeakCause::EscapedDealloc));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LeakCause {
    /// A `#[dealloc]` hook retained the object and kept the reference.
    EscapedDealloc,
    /// The class is `unsendable`, and the last reference was dropped on another thread.
    WrongThread,
}

static HANDLERS: Listeners<dyn Fn(&Leak) + Send + Sync> = Listeners::new();

impl Leak {
    /// Calls `handler` for each leak until the token drops. While there is no handler, leaks are
    /// reported on standard error.
    pub fn on_report(handler: impl Fn(&Self) + Send + Sync + 'static) -> Token {
        HANDLERS.add(Arc::new(handler))
    }
}

pub(crate) fn report(object: &Object, cause: LeakCause) {
    let class = object.isa().visible();
    let leak = Leak { class, cause };
    match &HANDLERS.snapshot()[..] {
        [] => eprintln!("objrt: {leak}"),
        handlers => handlers.iter().for_each(|handler| handler(&leak)),
    }
}

impl fmt::Display for Leak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.cause {
            LeakCause::EscapedDealloc => "a reference to it escaped from #[dealloc]",
            LeakCause::WrongThread => "it is unsendable and was last released on another thread",
        };
        write!(f, "leaked an instance of {}: {cause}", self.class)
    }
}
