//! A compiled method's descriptor, and the two calls that rely on the types that it states: a typed
//! call through its block's sites, and a call to `super`.

#![allow(missing_docs, reason = "public only for the macros")]

use std::marker::PhantomData;
use std::ops::Deref;
use std::panic::Location;
use std::ptr::{self, NonNull};

use super::lifetimes::{self, Erased, erase_body, relabel};
use super::{Args, BLANK, ClassData, ClassRef, Code, ErasedCall, Inherits, abi, as_object};
use super::{Arguments, MethodTypes, Output, Site, TypedSite};
use crate::class::attachments::Attachments;
use crate::class::cache::guard_bits::GuardBit;
use crate::raw::shape::Shape;
use crate::send::receiver::{Destination, Start};
use crate::send::site::{UNREAD, learn_nothing};
use crate::support::declared::{Declares, Table, position};
use crate::support::defaults::Defaulted;
use crate::support::futures::Boxes;
use crate::support::overrides::{Async, Found, Instance, Meta, NotFound};
use crate::{ClassType, Id, Object};

/// The type that a method's code takes as its receiver: a class, or [`ClassData`].
///
/// # Safety
///
/// `Self` is the class `CLASS`, or `ClassData` if that is `None`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a class",
    label = "not a class",
    note = "a class is a struct with `#[objc_class]` above it"
)]
pub unsafe trait This: 'static {
    const CLASS: Option<ClassRef>;
    const IS_UNSENDABLE: bool = false;

    /// Keeps the receiver alive for an `async fn`.
    type Kept: Deref<Target = Self>;

    fn object(&self) -> &Object;

    fn keep(&self) -> Self::Kept;
}

// SAFETY: `CLASS` gives the descriptor of `T`.
#[diagnostic::do_not_recommend]
unsafe impl<T: ClassType> This for T {
    const CLASS: Option<ClassRef> = Some(T::descriptor);
    const IS_UNSENDABLE: bool = T::UNSENDABLE;

    type Kept = Id<T>;

    fn keep(&self) -> Id<T> {
        self.retain()
    }

    #[inline(always)]
    fn object(&self) -> &Object {
        as_object(self)
    }
}

// SAFETY: `CLASS` is `None`.
#[diagnostic::do_not_recommend]
unsafe impl This for ClassData {
    const CLASS: Option<ClassRef> = None;

    type Kept = &'static Self;

    fn keep(&self) -> &'static Self {
        self.handle().data()
    }

    #[inline(always)]
    fn object(&self) -> &Object {
        &self.object
    }
}

/// A method as it was declared. `new` derives its code, shape and receiver from one signature.
#[derive(Clone, Copy, Debug)]
pub struct MethodDescriptor {
    pub(crate) selector: &'static str,
    /// Absent if the method is only declared.
    pub(super) code: Option<Entry>,
    pub(super) call: ErasedCall,
    pub(super) shape: fn() -> &'static Shape,
    /// Absent for a class method.
    pub(super) receiver: Option<ClassRef>,
    is_unsendable: bool,
    pub(crate) bit: GuardBit,
    /// Whether the body has a `#[cmd]` parameter.
    reads_selector: bool,
    /// For an `async fn`, whether its future is local.
    pub(crate) asyncness: Option<bool>,
    /// The signature as it was written, from `fn` on.
    pub(crate) source: &'static str,
    /// Separated by commas.
    param_names: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) tags: &'static [&'static str],
    pub(crate) location: &'static Location<'static>,
    pub(crate) attachments: Attachments,
}

/// Where a method's code starts.
#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {
    At(Code),
    /// The code that calls a closure, whose address no constant can work out.
    Found(fn() -> Code),
}

impl Entry {
    #[inline(always)]
    pub fn get(self) -> Code {
        match self {
            Self::At(code) => code,
            Self::Found(find) => find(),
        }
    }
}

impl MethodDescriptor {
    /// A method whose types have no lifetimes, and so whose body is its code.
    #[track_caller]
    pub const fn new<T: This, A: Args, R: 'static>(
        body: Option<A::Function<T, R>>,
        selector: &'static str,
        bit: GuardBit,
        text: [&'static str; 3],
    ) -> Self {
        let code = match body {
            Some(body) => Some(Entry::At(Code::new::<A, T, R>(body))),
            None => None,
        };
        Self { code, ..Self::declared::<T, A, R>(selector, bit, text) }
    }

    /// A method of any types, whose body is a closure that captures nothing.
    #[track_caller]
    pub const fn adapted<T: This, A: MethodTypes<R>, R: 'static, F>(
        _body: F,
        selector: &'static str,
        bit: GuardBit,
        text: [&'static str; 3],
    ) -> Self
    where
        F: lifetimes::Body<T, A, R> + Copy + Sync + 'static,
    {
        assert!(size_of::<F>() == 0, "a method's body captures nothing");
        // SAFETY: `F` has no size and is `Copy`, and a value of it was passed, so any aligned address
        // holds one. The code is called only as this descriptor's shape.
        let find = || unsafe {
            Erased::<A, R>::code_of(&erase_body::<T, A, R, F>(NonNull::dangling().read()))
        };
        Self { code: Some(Entry::Found(find)), ..Self::declared::<T, A, R>(selector, bit, text) }
    }

    /// A method with no body.
    #[track_caller]
    pub const fn declared<T: This, A: MethodTypes<R>, R: 'static>(
        selector: &'static str,
        bit: GuardBit,
        [source, param_names, doc]: [&'static str; 3],
    ) -> Self {
        Self {
            selector,
            code: None,
            call: abi::call_code::<A::Static, A::StaticOutput>,
            shape: Shape::of::<Erased<A, R>, A::StaticOutput>,
            receiver: T::CLASS,
            is_unsendable: T::IS_UNSENDABLE,
            bit,
            reads_selector: false,
            asyncness: None,
            source,
            param_names,
            doc,
            tags: &[],
            location: Location::caller(),
            attachments: Attachments::NONE,
        }
    }

    pub const fn reading_selector(mut self) -> Self {
        self.reads_selector = true;
        self
    }

    pub const fn asynchronous<Threads: Boxes>(mut self) -> Self {
        self.asyncness = Some(Threads::IS_LOCAL);
        self
    }

    pub const fn tagged(mut self, tags: &'static [&'static str]) -> Self {
        self.tags = tags;
        self
    }

    pub(crate) fn shape(&self) -> &'static Shape {
        (self.shape)()
    }

    pub(crate) fn is_class_method(&self) -> bool {
        self.receiver.is_none()
    }

    pub(crate) fn param_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.param_names.split_terminator(',')
    }

    /// The name of the Rust fn.
    pub(crate) fn name(&self) -> &'static str {
        let head = self.source.split(['(', '<']).next().unwrap_or_default();
        head.rsplit([' ', '#']).next().unwrap_or_default()
    }
}

/// The sites of the typed calls to a table's methods, of which there are at most `N`.
#[derive(Debug)]
pub struct Sites<T, Via: ?Sized, const N: usize>([Site; N], PhantomData<Invariant<T, Via>>);

type Invariant<T, Via> = fn(T, &Via) -> (T, &Via);

impl<T: Table<Via>, Via: ?Sized, const N: usize> Sites<T, Via, N> {
    pub const fn new(selectors: &[&'static str]) -> Self {
        let (mut sites, mut at) = ([const { Site::new("") }; N], selectors.len());
        while at > 0 {
            at -= 1;
            sites[at].selector = selectors[at];
        }
        Self(sites, PhantomData)
    }

    /// A typed call that could not be made directly.
    #[inline(always)]
    #[track_caller]
    pub fn send<
        'm,
        's: 'm,
        'a: 'm,
        'b: 'm,
        'c: 'm,
        'd: 'm,
        const NAME: u64,
        A: MethodTypes<R>,
        R: 'static,
    >(
        &self,
        to: &'s Object,
        values: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Output<'s, 'a, 'b, 'c, 'd, A, R> {
        let site = self.site::<NAME, A, R>();
        match const { T::METHODS[position(T::NAMES, NAME)].is_unsendable } {
            true => site.call_in::<true>(to, values),
            false => site.call_in::<false>(to, values),
        }
    }

    #[inline(always)]
    pub fn site<const NAME: u64, A: MethodTypes<R>, R: 'static>(&self) -> &TypedSite<A, R> {
        let (index, shape) = const {
            let index = position(T::NAMES, NAME);
            (index, T::METHODS[index].shape)
        };
        // One function can have two addresses, so a mismatch here proves nothing yet.
        if !is_shape_of::<A, R>(shape) {
            assert_same_shape(shape(), Shape::of_method::<A, R>());
        }
        // SAFETY: only this fn reaches the site, and always with the types of the same descriptor.
        unsafe { TypedSite::assume(&self.0[index]) }
    }
}

/// What a generic block or protocol has in place of static sites.
#[derive(Debug)]
pub struct SitesOf<T: ?Sized, Via: ?Sized>(PhantomData<T>, PhantomData<Via>);

impl<T: ?Sized + Table<Via> + 'static, Via: ?Sized + 'static> SitesOf<T, Via> {
    /// A typed call that could not be made directly.
    #[inline(always)]
    #[track_caller]
    pub fn send<
        'm,
        's: 'm,
        'a: 'm,
        'b: 'm,
        'c: 'm,
        'd: 'm,
        const NAME: u64,
        A: MethodTypes<R>,
        R: 'static,
    >(
        to: &'s Object,
        values: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Output<'s, 'a, 'b, 'c, 'd, A, R> {
        let selector = const { T::METHODS[position(T::NAMES, NAME)].selector };
        match TypedSite::<A, R>::peek::<Self, NAME>(selector) {
            Some(site) if const { T::METHODS[position(T::NAMES, NAME)].is_unsendable } => {
                site.call_in::<true>(to, values)
            }
            Some(site) => site.call_in::<false>(to, values),
            None => Self::find_and_send::<NAME, A, R>(to, values),
        }
    }

    /// The whole send is out of line, so that its caller has nothing to keep across the search.
    #[cold]
    #[inline(never)]
    #[track_caller]
    fn find_and_send<
        'm,
        's: 'm,
        'a: 'm,
        'b: 'm,
        'c: 'm,
        'd: 'm,
        const NAME: u64,
        A: MethodTypes<R>,
        R: 'static,
    >(
        to: &'s Object,
        values: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Output<'s, 'a, 'b, 'c, 'd, A, R> {
        Self::site::<NAME, A, R>().call(to, values)
    }

    #[inline(always)]
    pub fn site<const NAME: u64, A: MethodTypes<R>, R: 'static>() -> &'static TypedSite<A, R> {
        TypedSite::of::<Self, NAME>(const { T::METHODS[position(T::NAMES, NAME)].selector })
    }
}

/// Whether the fn `shape` is known, by its address alone, to give the shape of `A` and `R`.
#[inline(always)]
fn is_shape_of<A: MethodTypes<R>, R: 'static>(shape: fn() -> &'static Shape) -> bool {
    ptr::fn_addr_eq(shape, Shape::of::<Erased<A, R>, A::StaticOutput> as fn() -> &'static Shape)
}

#[cold]
fn assert_same_shape(declared: &Shape, sent: &Shape) {
    assert!(declared.is(sent), "a typed call has other types than its method");
}

/// [`Instance`] or [`Meta`], for the methods of the class `C`.
///
/// # Safety
///
/// `This` is `C` or `ClassData`.
pub unsafe trait Side<C> {
    type This: This;
}

// SAFETY: `This` is `C`.
unsafe impl<C: ClassType> Side<C> for Instance {
    type This = C;
}

// SAFETY: `This` is `ClassData`.
unsafe impl<C: ClassType> Side<C> for Meta {
    type This = ClassData;
}

// SAFETY: as for `S`.
unsafe impl<C, S: Side<C>> Side<C> for Async<S> {
    type This = S::This;
}

/// `class` if its methods take a `T`, and its metaclass if `T` is a class object.
#[inline(always)]
fn side<T: This>(class: &'static ClassData) -> &'static ClassData {
    if const { T::CLASS.is_some() } { class } else { class.metaclass() }
}

/// What `super` stands for in `msg_send![super, ..]`. The superclass is read at each call, because
/// it can be changed.
#[inline(always)]
pub fn super_of<C: ClassType, S: Side<C>>(this: &S::This) -> Destination<'_> {
    let object = this.object();
    let start = match C::descriptor().class().data().superclass() {
        Some(superclass) if object.is_placed() => Start::Super(side::<S::This>(superclass)),
        // The lookup refuses the blank class. The macros refuse `super` in a root class.
        _ => Start::Super(&BLANK),
    };
    Destination::new(object, start)
}

/// What the compile-time search for a method found among the ancestors of `C`.
///
/// # Safety
///
/// If there is a `BODY`, every `C` starts with an `Owner`.
pub unsafe trait Inherited<C> {
    type Owner: ClassType;

    const BODY: Option<Body> = None;
}

/// The parts of a method's descriptor that it takes to call its code.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    code: Entry,
    bit: GuardBit,
    shape: fn() -> &'static Shape,
    receiver: Option<ClassRef>,
}

// SAFETY: by `Inherits`.
unsafe impl<C, T, const NAME: u64, S, Via, const SAME: bool> Inherited<C>
    for Found<T, NAME, S, Via, SAME>
where
    C: Inherits<T>,
    T: ClassType + Declares<NAME, S, Via>,
    Via: ?Sized,
{
    type Owner = T;

    const BODY: Option<Body> = match T::METHOD {
        MethodDescriptor {
            code: Some(code), reads_selector: false, bit, shape, receiver, ..
        } => Some(Body { code, bit, shape, receiver }),
        _ => None,
    };
}

// SAFETY: there is no body.
unsafe impl<C, T, const NAME: u64, S, Via, const SAME: bool> Inherited<C>
    for Found<Defaulted<T>, NAME, S, Via, SAME>
{
    type Owner = Object;
}

// SAFETY: there is no body.
unsafe impl<C> Inherited<C> for NotFound {
    type Owner = Object;
}

impl Body {
    /// Whether the code is known to take a class object where `T` is `ClassData`, or else an `Owner`.
    #[inline(always)]
    fn takes<T: This, Owner: ClassType>(self) -> bool {
        match (self.receiver, T::CLASS) {
            (Some(own), Some(_)) => ptr::fn_addr_eq(own, Owner::descriptor as ClassRef),
            (own, class) => own.is_none() && class.is_none(),
        }
    }
}

impl Site {
    /// `super.name(..)`, which runs the ancestor's body directly while that is as declared.
    #[inline(always)]
    #[track_caller]
    pub fn call_super<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm, C, S, I, A, R>(
        &self,
        _: I,
        this: &'s S::This,
        values: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Output<'s, 'a, 'b, 'c, 'd, A, R>
    where
        C: ClassType,
        S: Side<C>,
        I: Inherited<C>,
        A: MethodTypes<R>,
        R: 'static,
    {
        let superclass = C::descriptor().published.get().and_then(ClassData::superclass);
        if let Some(body) = I::BODY
            && is_shape_of::<A, R>(body.shape)
            && body.takes::<S::This, I::Owner>()
            && superclass.is_some_and(|class| side::<S::This>(class).guard.is_clear(body.bit))
        {
            let (code, this) = (body.code.get(), ptr::from_ref(this).cast());
            // SAFETY: the code has these types, and by `Inherited` it takes `this`.
            return unsafe {
                relabel(A::Static::call::<A::StaticOutput>(code, this, relabel(values), UNREAD))
            };
        }
        self.send_super::<C, S, A, R>(this, values)
    }

    /// Out of line, so that a short method that calls `super` is still small enough to inline.
    #[cold]
    #[inline(never)]
    #[track_caller]
    fn send_super<
        'm,
        's: 'm,
        'a: 'm,
        'b: 'm,
        'c: 'm,
        'd: 'm,
        C: ClassType,
        S: Side<C>,
        A: MethodTypes<R>,
        R: 'static,
    >(
        &self,
        this: &'s S::This,
        values: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Output<'s, 'a, 'b, 'c, 'd, A, R> {
        self.msg_send::<A, R>(super_of::<C, S>(this), None, values, learn_nothing)
    }
}
