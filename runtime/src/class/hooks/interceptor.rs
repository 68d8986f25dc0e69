//! One installed hook, and the list of all of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::panic::Location;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use crate::class::handle::MessageName;
use crate::raw::{InvocationFn, TypedHook};
use crate::sync::{ListenerId, Mutex, Seniority, lock};
use crate::{Class, Pointcut, Scope, Sel};

pub(crate) struct Interceptor {
    pub about: InstalledHook,
    seniority: Seniority,
    /// The scope that the hook is confined to, unless that scope keeps the hook.
    pub scope: Option<Scope>,
    pub body: Box<InvocationFn>,
    /// The entry to the code of `body` for a sender that has its types, and so needs no invocation.
    pub typed: Option<TypedHook>,
    /// A send that is under way still has the hook in its chain, so it checks this.
    is_removed: AtomicBool,
}

/// The description of a hook that is in place.
///
/// ```
/// # use objrt::prelude::*;
/// let _token = Hook::instead(method!(Object::hash), |_, ()| 7).label("seven").install().unwrap();
/// assert_eq!(Hook::installed()[0].label.as_deref(), Some("seven"));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InstalledHook {
    pub(crate) id: ListenerId,
    /// The class that it is in, or of the object that it is on. A pointcut's may have none.
    pub class: Option<Class>,
    /// The selector, unless a pointcut chooses the messages.
    pub selector: Option<Sel>,
    /// The pointcut, if one chooses the messages.
    pub pointcut: Option<Pointcut>,
    /// Whether it is limited to one object.
    pub is_on_one_object: bool,
    /// Its priority.
    pub priority: i32,
    /// Its label.
    pub label: Option<String>,
    /// Where it was installed.
    pub location: &'static Location<'static>,
}

/// Sorts the hooks of one send, outermost first: by priority, by level, and then by age.
pub(super) type Rank = (Reverse<i32>, Level, Seniority);

/// How far from the receiver a hook is: 0 for the object's own, 1 for its class's, and so on up.
pub(super) type Level = usize;

static INSTALLED: Mutex<BTreeMap<ListenerId, Weak<Interceptor>>> = Mutex::new(BTreeMap::new());

impl Interceptor {
    pub fn new(
        about: InstalledHook,
        seniority: Seniority,
        scope: Option<Scope>,
        body: Box<InvocationFn>,
        typed: Option<TypedHook>,
    ) -> Arc<Self> {
        let hook =
            Arc::new(Self { about, seniority, scope, body, typed, is_removed: false.into() });
        lock(&INSTALLED).insert(hook.about.id, Arc::downgrade(&hook));
        hook
    }

    /// The runtime's own last step before a method, which no listing shows.
    pub fn innermost(body: Box<InvocationFn>) -> Arc<Self> {
        let about = InstalledHook {
            id: ListenerId::LAST,
            class: None,
            selector: None,
            pointcut: None,
            is_on_one_object: false,
            priority: i32::MIN,
            label: None,
            location: Location::caller(),
        };
        let seniority = Seniority::of(about.id);
        Arc::new(Self {
            about,
            seniority,
            scope: None,
            body,
            typed: None,
            is_removed: false.into(),
        })
    }

    pub fn is_listed(&self) -> bool {
        self.about.id != ListenerId::LAST && !self.is_removed.load(Ordering::Acquire)
    }

    /// Every hook that is in place, oldest first.
    pub fn all() -> Vec<InstalledHook> {
        let all: Vec<_> = lock(&INSTALLED).values().filter_map(Weak::upgrade).collect();
        #[cfg(feature = "plugins")]
        let all = {
            let state = crate::class::state::lock();
            let mut seen: Vec<_> =
                all.iter().filter(|own| !state.is_hidden(own.about.id)).collect();
            seen.sort_by_key(|hook| hook.seniority);
            seen
        };
        all.iter().filter(|hook| hook.is_listed()).map(|hook| hook.about.clone()).collect()
    }

    pub(super) fn rank(&self, level: Level) -> Rank {
        (Reverse(self.about.priority), level, self.seniority)
    }

    #[inline(always)]
    pub(super) fn applies(&self, is_super_send: bool) -> bool {
        // A pointcut has already seen the send that is calling `super`.
        let is_repeat = is_super_send && self.about.pointcut.is_some();
        !is_repeat && !self.is_removed.load(Ordering::Acquire)
    }

    pub(super) fn mark_removed(&self) {
        self.is_removed.store(true, Ordering::Release);
    }

    pub fn unlist(&self) {
        lock(&INSTALLED).remove(&self.about.id);
    }
}

impl Drop for Interceptor {
    fn drop(&mut self) {
        self.unlist();
    }
}

impl fmt::Display for InstalledHook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("hook")?;
        if let Some(label) = &self.label {
            write!(f, " {label:?}")?;
        }
        match (self.class.zip(self.selector), &self.pointcut) {
            (Some((class, selector)), _) => write!(f, " on {}", MessageName(class, selector))?,
            (None, Some(pointcut)) => write!(f, " on {pointcut}")?,
            (None, None) => {}
        }
        if self.is_on_one_object {
            f.write_str(", for one object")?;
        }
        if self.priority != 0 {
            write!(f, ", priority {}", self.priority)?;
        }
        write!(f, ", installed at {}", self.location)
    }
}
