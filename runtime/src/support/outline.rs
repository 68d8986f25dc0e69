//! Types and declarations as one image's compiler saw them.
//!
//! A rebuilt type keeps its `TypeId` whatever the types of its fields now are, so the loader compares these.
//! They are constants: a generic fn that measured a type might be linked to the host's copy of it, and
//! a [`Type`](crate::Type) would be interned even if its plugin were then refused.

#![allow(missing_docs, reason = "public only for the macros")]

use std::any::{self, TypeId};
use std::marker::PhantomData;
use std::mem;

use crate::Protocol;
use crate::class::block::Block;
use crate::raw::{ClassDescriptor, ClassRef};

#[derive(Clone, Copy, Debug)]
pub struct Outline {
    id: fn() -> TypeId,
    name: fn() -> &'static str,
    /// Absent if the type is unsized.
    pub(crate) extent: Option<Extent>,
    /// Present for a class, a protocol, and a proxy's handle and target.
    pub(crate) members: Option<MembersFn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub(crate) size: usize,
    pub(crate) align: usize,
    pub(crate) needs_drop: bool,
}

pub type MembersFn = fn() -> &'static Members;

#[derive(Debug)]
pub struct Members {
    pub declared: Declared,
    /// The options or supertraits that cannot change, as text.
    pub header: &'static str,
    /// `base` first. A protocol has its supertraits here.
    pub fields: &'static [Member],
    /// A class's accessors and plain block, in the order of their guard bits, or a protocol's methods.
    /// A target has its class's methods, and then the receiver of each fn in its vtable.
    pub methods: [&'static [Member]; 2],
}

#[derive(Debug)]
pub enum Declared {
    Class(ClassRef),
    /// The second fn makes a descriptor of this image's code, whichever image's is registered.
    Instantiation(ClassRef, fn() -> ClassDescriptor),
    Protocol(fn() -> Protocol),
    /// A proxy, whose one field leads to its class.
    Handle,
    /// The hidden trait through which this proxy calls its implementor.
    Target(Outline),
}

/// A field or a method.
#[derive(Debug)]
pub struct Member {
    pub name: &'static str,
    /// The types that are written inside its type or signature, and last the whole of that.
    pub types: &'static [Outline],
}

/// A block's class, and its methods in the order of their descriptors.
#[derive(Clone, Copy, Debug)]
pub struct BlockOutline {
    pub owner: Outline,
    pub methods: &'static [Member],
}

impl Outline {
    pub const fn new<T: ?Sized + 'static>(
        extent: Option<Extent>,
        members: Option<MembersFn>,
    ) -> Self {
        Self { id: TypeId::of::<T>, name: any::type_name::<T>, extent, members }
    }

    pub(crate) fn id(&self) -> TypeId {
        (self.id)()
    }

    pub(crate) fn name(&self) -> &'static str {
        (self.name)()
    }
}

impl Declared {
    /// The type that users know this one by, if it is hidden.
    pub(crate) fn known_as(&self) -> Option<Outline> {
        if let Self::Target(proxy) = self { Some(*proxy) } else { None }
    }
}

impl Member {
    /// The name of a field's whole type, or of a method's parameters and result.
    pub(crate) fn type_name(&self) -> &'static str {
        self.types.last().map_or("", Outline::name)
    }
}

impl BlockOutline {
    pub const NONE: Self = Self { owner: Outline::new::<()>(None, None), methods: &[] };

    pub const fn methods_of(block: Option<&Block>) -> &'static [Member] {
        match block {
            Some(block) => block.outline.methods,
            None => &[],
        }
    }
}

pub trait Outlined {
    fn members() -> &'static Members;
}

/// Each constant exists only where its bounds hold; elsewhere the one in [`Unoutlined`] is found.
#[derive(Debug)]
pub struct OutlineProbe<T: ?Sized>(PhantomData<T>);

impl<T> OutlineProbe<T> {
    pub const EXTENT: Option<Extent> = Some(Extent {
        size: size_of::<T>(),
        align: align_of::<T>(),
        needs_drop: mem::needs_drop::<T>(),
    });
}

impl<T: ?Sized + Outlined> OutlineProbe<T> {
    pub const MEMBERS: Option<MembersFn> = Some(T::members);
}

pub trait Unoutlined {
    const EXTENT: Option<Extent> = None;
    const MEMBERS: Option<MembersFn> = None;
}

impl<T: ?Sized> Unoutlined for OutlineProbe<T> {}

/// Needs [`Unoutlined`] in scope.
#[doc(hidden)]
#[macro_export]
macro_rules! __outline {
    ($ty:ty) => {
        $crate::__private::Outline::new::<$ty>(
            $crate::__private::OutlineProbe::<$ty>::EXTENT,
            $crate::__private::OutlineProbe::<$ty>::MEMBERS,
        )
    };
}

/// The item of `ClassType` through which generic code outlines a class.
#[doc(hidden)]
#[macro_export]
macro_rules! __class_members {
    () => {
        const __MEMBERS: $crate::__private::Option<$crate::__private::MembersFn> = {
            use $crate::__private::Unoutlined as _;
            let _import_is_used = $crate::__private::OutlineProbe::<()>::MEMBERS;
            $crate::__private::OutlineProbe::<Self>::MEMBERS
        };
    };
}
