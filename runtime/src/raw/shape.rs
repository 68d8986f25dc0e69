//! The Rust types of a method's parameters and result.

use std::any::TypeId;
use std::{fmt, ptr};

use super::{Args, Interner, Type};
use crate::encoding::{Encoding, MethodEncoding};

/// How an argument reaches its method.
///
/// ```
/// # use objrt::prelude::*;
/// let other = method!(Object::is_equal).signature().params().unwrap()[0];
/// assert_eq!(other.passing(), objrt::Passing::Shared);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    /// As `T`.
    Owned,
    /// As `&T`.
    Shared,
    /// As `&mut T`.
    Mutable,
    /// As `Option<&T>`.
    Optional,
}

/// The type of a parameter or argument. It displays as Rust would write it.
///
/// ```
/// # use objrt::prelude::*;
/// let other = method!(Object::is_equal).signature().params().unwrap()[0];
/// assert_eq!(other.to_string(), "&Object");
/// assert!(other.ty().is::<Object>());
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Param {
    ty: Type,
    passing: Passing,
}

impl Param {
    #[inline]
    pub(crate) fn new(passing: Passing, ty: Type) -> Self {
        Self { ty, passing }
    }

    /// The type, less any reference around it: `str` for `&str`.
    #[inline]
    pub fn ty(self) -> Type {
        self.ty
    }

    /// Whether it is owned or borrowed.
    #[inline]
    pub fn passing(self) -> Passing {
        self.passing
    }

    /// Whether an argument of this type can go to `param` as it is, whatever its value.
    pub(crate) fn fits(self, param: Self) -> bool {
        self.passing == param.passing
            && match self.passing {
                Passing::Owned => self.ty.widens_to(param.ty),
                Passing::Shared | Passing::Optional => self.ty.starts_with(param.ty),
                Passing::Mutable => self.ty == param.ty,
            }
    }

    /// The encoding, and the size that the parameter takes in a frame.
    pub(crate) fn encoding(self) -> (Encoding, usize) {
        let word = size_of::<usize>();
        match self.passing {
            Passing::Owned => (self.ty.encoding(), self.ty.layout().size()),
            _ if self.ty.is_class() => (Encoding::Object, word),
            _ if !self.ty.is_thin() => (Encoding::Unknown, 2 * word),
            passing => (self.ty.pointer_encoding(passing != Passing::Mutable), word),
        }
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after) = match self.passing {
            Passing::Owned => ("", ""),
            Passing::Shared => ("&", ""),
            Passing::Mutable => ("&mut ", ""),
            Passing::Optional => ("Option<&", ">"),
        };
        f.write_str(before)?;
        fmt::Display::fmt(&self.ty, f)?;
        f.write_str(after)
    }
}

impl fmt::Debug for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The Rust types of a method or message, which a public [`Signature`](crate::Signature) wraps.
///
/// A `&'static Shape` is interned, so an exact match is one comparison of addresses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub(crate) params: Vec<Param>,
    pub(crate) result: Type,
    pub(crate) lifetimes: Lifetimes,
    /// Whether the result or an argument may go on borrowing the receiver after the call.
    pub(crate) borrows_receiver: bool,
}

/// How many of a shape's types have lifetimes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lifetimes {
    None,
    /// The type itself says all that there is to say.
    InOne,
    /// The id is that of the whole signature, and so says which of them share a lifetime.
    InSeveral(TypeId),
}

static SHAPES: Interner<Shape> = Interner::new();

impl Shape {
    /// Never inlined, so that a crate has one copy, and so one address, for each `A` and `R`.
    #[inline(never)]
    pub(crate) fn of<A: Args, R: 'static>() -> &'static Self {
        A::shape::<R>()
    }

    /// `sharing` identifies a signature that may have lifetimes.
    pub(crate) fn new(params: Vec<Param>, result: Type, sharing: Option<TypeId>) -> Self {
        let types = || params.iter().map(|param| param.ty).chain([result]);
        let lifetimes = match (types().filter(|ty| ty.is_borrowing()).count(), sharing) {
            (0, _) => Lifetimes::None,
            (2.., Some(sharing)) => Lifetimes::InSeveral(sharing),
            _ => Lifetimes::InOne,
        };
        Self { borrows_receiver: types().any(Type::borrows_receiver), params, result, lifetimes }
    }

    pub(super) fn intern(
        params: &[fn() -> Param],
        result: Type,
        sharing: Option<TypeId>,
    ) -> &'static Self {
        let shape = Self::new(params.iter().map(|param| param()).collect(), result, sharing);
        SHAPES.intern((&shape.params, result), |known| *known == shape, || shape.clone())
    }

    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }

    /// Whether a caller of this shape can jump straight to code of the shape `callee`.
    #[inline]
    pub(crate) fn fits(&self, callee: &Self) -> bool {
        let fits = |(arg, param): (&Param, Param)| arg.fits(param);
        self.is(callee)
            || (self.params.len() == callee.params.len()
                && callee.result.widens_to(self.result)
                && callee.takes(self.lifetimes)
                && std::iter::zip(&self.params, callee.params_for(self.lifetimes)).all(fits))
    }

    /// Whether code of this shape keeps the promises that a sender's lifetimes make.
    pub(crate) fn takes(&self, sender: Lifetimes) -> bool {
        sender == Lifetimes::None || sender == self.lifetimes
    }

    /// The parameters, as a sender must fill them. One that has no lifetimes chooses `'static` for
    /// all of the method's, but cannot choose the receiver's.
    pub(crate) fn params_for(&self, sender: Lifetimes) -> impl Iterator<Item = Param> + Clone {
        self.params.iter().map(move |&param| {
            match sender == Lifetimes::None && !param.ty.borrows_receiver() {
                true => Param { ty: param.ty.at_static(), ..param },
                false => param,
            }
        })
    }

    pub(crate) fn encoding(&self) -> MethodEncoding {
        MethodEncoding::new(
            self.result.encoding(),
            self.params.iter().map(|param| param.encoding()),
        )
    }
}

/// Displays as `fn(&str) -> String`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params: Vec<String> = self.params.iter().map(Param::to_string).collect();
        write!(f, "fn({})", params.join(", "))?;
        if self.result.is::<()>() { Ok(()) } else { write!(f, " -> {}", self.result) }
    }
}
