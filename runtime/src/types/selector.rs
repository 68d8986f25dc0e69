//! Interned method names.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;
use std::{fmt, ptr};

use super::name::{is_identifier, printable};
use crate::raw::{PerType, Place};
use crate::sync::{FilledRef, Interner, TableKey, TableKeys};

/// The name of a message, such as `note:level:`. Objective-C's `SEL`.
///
/// Equal names give the same selector, so comparing two is comparing two pointers.
///
/// ```
/// use objrt::prelude::*;
///
/// assert_eq!(sel!(note:level:), Sel::new("note:level:"));
/// assert_eq!(sel!(note:level:).arg_count(), 2);
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Sel(&'static SelData);

struct SelData {
    key: TableKey,
    name: &'static str,
    colons: usize,
    is_well_formed: bool,
}

static SELECTORS: Interner<SelData> = Interner::new();
static KEYS: TableKeys = TableKeys::new();

impl Sel {
    /// Stands in for the selector where a method is known not to read it.
    pub(crate) const UNREAD: Self =
        Self(&SelData { key: TableKey::from_hash(0), name: "", colons: 0, is_well_formed: false });

    /// The selector with this name, which stays in memory from now on.
    ///
    /// For names that come from outside the program, use [`Sel::lookup`].
    #[inline]
    pub fn new(name: &str) -> Self {
        Self::intern(name, || String::from(name).leak())
    }

    #[inline(never)]
    pub(crate) fn from_static(name: &'static str) -> Self {
        Self::intern(name, || name)
    }

    #[inline]
    fn intern(name: &str, keep: impl FnOnce() -> &'static str) -> Self {
        let make = || SelData {
            key: KEYS.next(),
            name: keep(),
            colons: name.matches(':').count(),
            is_well_formed: is_well_formed(name),
        };
        Self(SELECTORS.intern(name, |data| data.name == name, make))
    }

    /// The selector with this name, if one has been made. It never makes one.
    ///
    /// A class makes the selectors of its methods when it is first used.
    #[inline]
    pub fn lookup(name: &str) -> Option<Self> {
        SELECTORS.get(name, |data| data.name == name).map(Self)
    }

    /// The selector's text.
    #[inline]
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The number of arguments that the name calls for: one per colon.
    pub fn arg_count(self) -> usize {
        self.0.colons
    }

    /// Whether this is one word, or words that each end in a colon.
    pub(crate) fn is_well_formed(self) -> bool {
        self.0.is_well_formed
    }

    #[inline]
    pub(crate) fn key(self) -> TableKey {
        self.0.key
    }

    #[allow(dead_code, reason = "only some features ask")]
    #[inline]
    pub(crate) fn address(self) -> usize {
        ptr::from_ref(self.0).addr()
    }
}

impl PartialEq for Sel {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Sel {}

impl Hash for Sel {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self.0, state);
    }
}

/// Selectors sort by name.
impl Ord for Sel {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name().cmp(other.name())
    }
}

impl PartialOrd for Sel {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Sel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(self.name()))
    }
}

impl fmt::Debug for Sel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sel!({self})")
    }
}

fn is_well_formed(name: &str) -> bool {
    let Some(words) = name.strip_suffix(':') else {
        return is_identifier(name);
    };
    let mut words = words.split(':');
    words.next().is_some_and(is_identifier)
        && words.all(|word| word.chars().all(unicode_ident::is_xid_continue))
}

/// Starts as [`Sel::UNREAD`].
pub(crate) struct AtomicSel(FilledRef<SelData>);

impl AtomicSel {
    pub const fn new() -> Self {
        Self(FilledRef::new(Sel::UNREAD.0))
    }

    #[inline(always)]
    pub fn get(&self) -> Sel {
        Sel(self.0.get())
    }

    pub fn set(&self, selector: Sel) {
        self.0.set(selector.0);
    }
}

/// The selector behind one `sel!`, interned on first use.
#[derive(Debug)]
pub struct LazySel {
    name: &'static str,
    selector: OnceLock<Sel>,
}

#[doc(hidden)]
impl LazySel {
    pub const fn new(name: &'static str) -> Self {
        Self { name, selector: OnceLock::new() }
    }

    /// What one instantiation has in place of the static `NAME`.
    #[inline]
    pub fn of<Owner: ?Sized + 'static, const NAME: u64>(name: &'static str) -> &'static Self {
        static ALL: PerType<LazySel> = PerType::new();
        ALL.get_for::<Place<Owner, NAME>>(name, |own| own.name, Self::new)
    }

    #[inline]
    pub fn get(&self) -> Sel {
        *self.selector.get_or_init(|| Sel::from_static(self.name))
    }
}
