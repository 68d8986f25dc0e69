//! The second tier: from the place where a message is sent to cached code that takes its types.
//!
//! A class's code cache is keyed by selector and types together. [`ClassData::cache_code`] checks
//! that the code fits the key and the class, so a send that finds code jumps to it with no check.
//!
//! Some code suits only some senders, so each key has three cache keys:
//!
//! | Cache key | Holds | Is read by |
//! |---|---|---|
//! | plain | code, or a trampoline, which asks the receiver's own class and can only panic | an ordinary send |
//! | strict | code | a send to `super`, or one that takes errors |
//! | confined | an unsendable class's code | a send that has found itself on the receiver's thread |

#![allow(missing_docs, reason = "public only for the macros")]

use std::any::TypeId;
use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop};
use std::{fmt, ptr};

use super::binding::Binding;
use super::lifetimes::{Erased, MethodTypes};
use super::{Args, ClassData, Code, Function, Invariant, PerType, Place, ShapeOf, Slots};
use crate::class::hooks::chain::Chain;
use crate::class::state;
use crate::raw::shape::{Lifetimes, Shape};
use crate::send::receiver::{Destination, Start};
use crate::sync::{AtomicRef, Interner, Table, TableKey, TableKeys, rarely};
use crate::{Object, Sel};

/// `Shape::of::<A, R>`. Its address stands for those types: one comparison, where a `TypeId` takes
/// two. Different addresses may give the same shape, but one address can only ever give one.
pub(crate) type ShapeFn = fn() -> &'static Shape;

#[inline(always)]
fn address(shape: ShapeFn) -> usize {
    shape as usize
}

const STRICT: usize = 1;
const CONFINED: usize = 2;

/// A selector and its sender's types.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    pub selector: Sel,
    pub shape: &'static Shape,
    /// Whether the sender takes any result and drops it.
    pub discards_result: bool,
    is_strict: bool,
    /// The key in the code cache, which is the same for all keys with this selector and shape.
    cache_key: TableKey,
    made_from: ShapeFn,
}

impl Key {
    /// Calls `if_new` before it makes a key.
    #[inline]
    fn intern(
        selector: Sel,
        made_from: ShapeFn,
        discards_result: bool,
        if_new: fn(),
    ) -> &'static Self {
        static KEYS: Interner<Key> = Interner::new();
        static CACHE_KEYS: Interner<(Sel, &Shape, TableKey)> = Interner::new();
        static UNUSED_CACHE_KEYS: TableKeys = TableKeys::new();
        let is_match = move |key: &Self| {
            (key.selector, address(key.made_from), key.discards_result)
                == (selector, address(made_from), discards_result)
        };
        let make = move || {
            if_new();
            let shape = made_from();
            // Under the lock, so that no invalidation can miss a cache key that is in use.
            let mut state = state::lock();
            let new_cache_key = || {
                let cache_key = UNUSED_CACHE_KEYS.next();
                state.add_key(selector, cache_key);
                (selector, shape, cache_key)
            };
            let is_same = |own: &(Sel, &Shape, TableKey)| own.0 == selector && own.1.is(shape);
            let cache_key =
                CACHE_KEYS.intern((selector, ptr::from_ref(shape)), is_same, new_cache_key).2;
            KEYS.intern((selector, made_from), is_match, || Self {
                selector,
                shape,
                discards_result,
                is_strict: false,
                cache_key,
                made_from,
            })
        };
        KEYS.peek((selector, made_from), is_match).unwrap_or_else(|| {
            rarely(move || KEYS.get((selector, made_from), is_match).unwrap_or_else(make))
        })
    }

    /// The code of `function`, if senders of this key may jump to it.
    #[inline]
    pub fn direct_code(&self, function: &Function) -> Option<Code> {
        function.code.filter(|_| self.shape.fits(function.shape))
    }

    /// The trampoline of the chain's first hook or its closure, if senders of this key may jump to it.
    #[inline]
    pub fn trampoline(&self, chain: &Chain) -> Option<Code> {
        let hooks = chain.seamless_hooks()?;
        let function = chain.imp.function().filter(|function| !function.is_unsendable)?;
        let code = match hooks.first() {
            Some(hook) => hook.typed.as_ref()?.trampoline(function.shape),
            None => function.trampoline,
        };
        // What makes a future must wait for the first poll, if the method is an `async fn`.
        code.filter(|_| {
            !self.is_strict && !self.shape.result.is_future() && self.shape.fits(function.shape)
        })
    }

    /// The key for a send to `super` or one that takes errors, if `is_strict`.
    #[inline]
    pub fn strict_if(&self, is_strict: bool) -> Self {
        Self { is_strict, ..*self }
    }
}

/// A class's code, by the cache key of a [`Key`]. `ffi::entry` reads it in assembly, as a [`Table`].
#[repr(transparent)]
pub(crate) struct CodeCache(Table<Code>);

impl CodeCache {
    pub(super) const fn new() -> Self {
        Self(Table::new())
    }

    #[inline]
    #[allow(dead_code, reason = "only some features have keys of their own")]
    pub fn get(&self, cache_key: TableKey) -> Option<Code> {
        self.0.get(cache_key)
    }

    /// # Safety
    ///
    /// No [`Key`] has this cache key, and `code` is what the cache key's readers expect. The caller holds the
    /// class state's lock.
    #[allow(dead_code, reason = "only some features have keys of their own")]
    pub unsafe fn set(&self, cache_key: TableKey, code: Code) {
        self.0.set(cache_key, code);
    }

    pub fn clear(&self, _: &mut state::State, cache_key: TableKey) {
        self.0.clear(cache_key);
    }

    pub fn clear_all(&self, _: &mut state::State) {
        self.0.clear_all();
    }
}

impl ClassData {
    /// Caches the code of `function` under `key`, and returns whether it fits both. The state is
    /// the proof that no other thread is writing to the cache.
    pub(crate) fn cache_code(
        &self,
        state: &mut state::State,
        key: &Key,
        function: &Function,
    ) -> bool {
        let code = key.direct_code(function).filter(|_| function.runs_on(self));
        let Some(code) = code else { return false };
        let cache_key = match (function.is_unsendable, key.is_strict) {
            (true, _) => key.cache_key.sibling::<CONFINED>(),
            (false, true) => key.cache_key.sibling::<STRICT>(),
            (false, false) => key.cache_key,
        };
        if cache_key != key.cache_key {
            state.add_key(key.selector, cache_key);
        }
        self.code.0.set(cache_key, code);
        true
    }

    /// The same for the trampoline of `chain`.
    pub(crate) fn cache_trampoline(&self, _: &mut state::State, key: &Key, chain: &Chain) {
        if let Some(code) = key.trampoline(chain).filter(|_| chain.imp.runs_on(self)) {
            self.code.0.set(key.cache_key, code);
        }
    }
}

/// The static behind one `msg_send!`. In a generic function, it sees several sets of types.
pub struct Site {
    binding: Binding,
    /// The key that `binding` copies.
    key: AtomicRef<Key>,
    pub(super) selector: &'static str,
    discards_result: bool,
}

/// The static behind a typed call. Its types are fixed, so a send need not compare them.
#[derive(Debug)]
#[repr(transparent)]
pub struct TypedSite<A, R>(Site, Invariant<(A, R)>);

/// A site, and the types of one send from it. This is the only way to bind a site.
pub(crate) struct SiteOf<'a, A, R>(&'a Site, Invariant<(A, R)>);

/// The sites that generic code has in place of statics.
static SITES: PerType<Site> = PerType::new();

impl Site {
    /// The site `NAME` of one instantiation.
    #[inline(always)]
    pub fn of<Owner: ?Sized + 'static, const NAME: u64>(selector: &'static str) -> &'static Self {
        SITES.get_for::<Place<Owner, NAME>>(selector, |site| site.selector, Self::new)
    }

    pub const fn new(selector: &'static str) -> Self {
        Self {
            binding: Binding::new(),
            key: AtomicRef::new(None),
            selector,
            discards_result: false,
        }
    }

    /// A site that takes any result and drops it. Its result type is `()`.
    pub const fn discarding(selector: &'static str) -> Self {
        Self { discards_result: true, ..Self::new(selector) }
    }

    #[inline(always)]
    pub(crate) fn with_types<A, R>(&self) -> SiteOf<'_, A, R> {
        SiteOf(self, PhantomData)
    }

    /// The probe of these types, if they are the ones that the site is bound to.
    #[inline(always)]
    pub(crate) fn probe<A: Args, R: 'static>(&self) -> Option<CacheProbe<A, R>> {
        let is_bound = self.binding.has_types(address(Shape::of::<A, R>));
        if is_bound { Some(CacheProbe::new(self.binding.cache_key_and_selector())) } else { None }
    }

    /// The key of `shape`, which binds the site if it is the first. `learn` probes the types.
    #[cold]
    fn find_key(&self, shape: ShapeFn, learn: fn()) -> &'static Key {
        if let Some(first) = self.key.get() {
            return Key::intern(first.selector, shape, self.discards_result, learn);
        }
        learn();
        let key = Key::intern(Sel::from_static(self.selector), shape, self.discards_result, || {});
        let _state = state::lock();
        if self.key.get().is_none() {
            self.key.set(Some(key));
            self.binding.bind(address(shape), key.cache_key, key.selector);
        }
        key
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Site({})", self.selector)
    }
}

impl<A: MethodTypes<R>, R: 'static> TypedSite<A, R> {
    pub const fn new(selector: &'static str) -> Self {
        Self(Site::new(selector), PhantomData)
    }

    /// Like [`Site::of`].
    pub(super) fn of<Owner: ?Sized + 'static, const NAME: u64>(
        selector: &'static str,
    ) -> &'static Self {
        let site =
            SITES.get_for::<(Self, Place<Owner, NAME>)>(selector, |site| site.selector, Site::new);
        // SAFETY: the site is kept under these types.
        unsafe { Self::assume(site) }
    }

    /// The same site, if it takes no search to find.
    #[inline(always)]
    pub(super) fn peek<Owner: ?Sized + 'static, const NAME: u64>(
        selector: &str,
    ) -> Option<&'static Self> {
        let site = SITES.peek::<(Self, Place<Owner, NAME>)>()?;
        // SAFETY: the site is kept under these types.
        (!cfg!(feature = "plugins") || site.selector == selector)
            .then(|| unsafe { Self::assume(site) })
    }

    /// # Safety
    ///
    /// Nothing sends from `site` with other types.
    #[inline(always)]
    pub(super) unsafe fn assume(site: &Site) -> &Self {
        // SAFETY: a `TypedSite` is a transparent `Site`.
        unsafe { &*ptr::from_ref(site).cast() }
    }

    #[inline(always)]
    pub(super) fn site(&self) -> SiteOf<'_, Erased<A, R>, A::StaticOutput> {
        self.0.with_types()
    }

    /// The site is only ever bound through [`Self::site`], and so to these types.
    #[inline(always)]
    pub(super) fn probe(&self) -> CacheProbe<Erased<A, R>, A::StaticOutput> {
        CacheProbe::new(self.0.binding.cache_key_and_selector())
    }
}

impl<A: Args, R: 'static> SiteOf<'_, A, R> {
    /// The key of this send. `learn` probes its types.
    #[inline(always)]
    pub fn key(&self, learn: fn()) -> KeyOf<A, R> {
        let find = || KeyOf(self.0.find_key(Shape::of::<A, R>, learn), PhantomData);
        self.bound_key().unwrap_or_else(find)
    }

    /// The same, if the site is bound to these types.
    #[inline(always)]
    pub fn bound_key(&self) -> Option<KeyOf<A, R>> {
        let key = self.0.key.get()?;
        (address(key.made_from) == address(Shape::of::<A, R>)).then_some(KeyOf(key, PhantomData))
    }
}

/// A key that was made from `A` and `R`.
pub(crate) struct KeyOf<A, R>(&'static Key, Invariant<(A, R)>);

impl<A, R> Clone for KeyOf<A, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A, R> Copy for KeyOf<A, R> {}

impl<A: Args, R: 'static> KeyOf<A, R> {
    /// The key of a send that has no site.
    pub fn new(selector: Sel) -> Self {
        Self(Key::intern(selector, Shape::of::<A, R>, false, || {}), PhantomData)
    }

    #[inline(always)]
    pub fn get(&self) -> &'static Key {
        self.0
    }

    #[inline(always)]
    pub fn shape(&self) -> ShapeOf<A, R> {
        // SAFETY: the key was made from these types.
        unsafe { ShapeOf::assume(self.0.shape) }
    }

    #[inline(always)]
    pub fn probe(&self) -> CacheProbe<A, R> {
        CacheProbe::new((self.0.cache_key, self.0.selector))
    }

    /// The cached code of a forwarding target, unless the sender would borrow from that object.
    #[inline(always)]
    pub fn forwarded<'a>(&self, target: &'a Object, is_strict: bool) -> Option<Hit<'a, A, R>> {
        let is_able = !(A::MAY_BORROW && self.0.shape.borrows_receiver);
        self.probe().find_any(Destination::object(target), is_strict).filter(|_| is_able)
    }

    /// The call of a function that takes these arguments as they are, if the sender drops whatever
    /// it returns.
    #[inline(always)]
    pub fn discarding<'a>(
        &self,
        function: &'a Function,
        object: &'a Object,
    ) -> Option<Discarding<'a, A, R>> {
        let (own, theirs) = (self.0.shape, function.shape);
        let fits = TypeId::of::<R>() == TypeId::of::<()>()
            && self.0.discards_result
            && theirs.lifetimes == Lifetimes::None
            && theirs.params[..] == own.params[..A::PARAMS.len()]
            && !theirs.result.is_future()
            && function.suits(object);
        fits.then_some(Discarding { key: self.0, function, object, types: PhantomData })
    }
}

/// A function that takes `object` and these arguments, whose result is dropped. `R` is `()`.
pub(crate) struct Discarding<'a, A, R> {
    key: &'static Key,
    function: &'a Function,
    object: &'a Object,
    types: Invariant<(A, R)>,
}

impl<A: Args, R> Discarding<'_, A, R> {
    #[inline(never)]
    pub fn call(self, values: A::Values<'_>) -> R {
        let (mut values, mut slots) = (ManuallyDrop::new(values), Slots::new());
        // SAFETY: `KeyOf::discarding` has checked the types, and the function takes the values.
        unsafe {
            A::lend(&raw mut *values, &self.key.shape.params, &mut slots);
            self.function.call(
                self.object,
                slots.give_up_all(),
                self.key.selector,
                ptr::null_mut(),
            );
            mem::transmute_copy(&())
        }
    }
}

/// Looks in code caches under the cache key of a key of these types, or under one that no cache holds.
pub(crate) struct CacheProbe<A, R> {
    cache_key: TableKey,
    selector: Sel,
    types: Invariant<(A, R)>,
}

impl<A, R> Clone for CacheProbe<A, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A, R> Copy for CacheProbe<A, R> {}

impl<A, R> CacheProbe<A, R> {
    #[inline(always)]
    fn new((cache_key, selector): (TableKey, Sel)) -> Self {
        Self { cache_key, selector, types: PhantomData }
    }

    /// The code for this sender, unless it is an unsendable class's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find(self, to: Destination<'_>, is_strict: bool) -> Option<Hit<'_, A, R>> {
        let is_strict = is_strict || !matches!(to.start, Start::OwnClass);
        self.find_under(
            if is_strict { self.cache_key.sibling::<STRICT>() } else { self.cache_key },
            to,
        )
    }

    /// The code for this sender, whoever's it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find_any(self, to: Destination<'_>, is_strict: bool) -> Option<Hit<'_, A, R>> {
        self.find(to, is_strict).or_else(|| self.find_confined(to))
    }

    /// An unsendable class's code, if the object belongs to this thread.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find_confined(self, to: Destination<'_>) -> Option<Hit<'_, A, R>> {
        to.object.filter(|object| object.is_confined_here())?;
        self.find_under(self.cache_key.sibling::<CONFINED>(), to)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find_under(self, cache_key: TableKey, to: Destination<'_>) -> Option<Hit<'_, A, R>> {
        let object = to.object?;
        let class = match to.start {
            Start::OwnClass => object.isa(),
            Start::Super(class) if object.isa().runs_code_of(class) => class,
            Start::Super(_) | Start::Imp(_) => return None,
        };
        Some(self.hit(class.code.0.get(cache_key)?, object))
    }

    /// Like [`Self::find`], but looks only in the key's first bucket. Without the loop, a short
    /// method that makes typed calls is still small enough to inline.
    #[inline(always)]
    pub fn peek(self, object: &Object) -> Option<Hit<'_, A, R>> {
        Some(self.hit(object.isa().code.0.peek(self.cache_key)?, object))
    }

    /// Like [`Self::find_confined`], in the same way.
    #[inline(always)]
    pub fn peek_confined(self, object: &Object) -> Option<Hit<'_, A, R>> {
        let cache_key = self.cache_key.sibling::<CONFINED>();
        object.is_confined_here().then(|| Self { cache_key, ..self }.peek(object))?
    }

    #[inline(always)]
    fn hit<'a>(&self, code: Code, object: &'a Object) -> Hit<'a, A, R> {
        Hit { code, object, selector: self.selector, types: PhantomData }
    }
}

/// Code that takes `object`, and these types.
pub(crate) struct Hit<'a, A, R> {
    code: Code,
    object: &'a Object,
    selector: Sel,
    types: Invariant<(A, R)>,
}

impl<A: Args, R> Hit<'_, A, R> {
    #[inline(always)]
    pub fn call(self, values: A::Values<'_>) -> R {
        // SAFETY: `cache_code` has checked the code against these types, and against a class whose
        // code the object runs. An unsendable class's is found only on the object's thread.
        unsafe { A::call(self.code, self.object.as_this(), values, self.selector) }
    }
}
