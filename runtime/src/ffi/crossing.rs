//! Which Rust types can stand for which C types.

use std::ffi::c_void;
use std::fmt;
use std::mem::MaybeUninit;

use super::c_type::CType;
use super::plain;
use crate::encoding::Encoding;
use crate::raw::{Form, ObjectType, Probe};
use crate::sync::Interner;
use crate::{Class, Id, Invocation, Object, Param, Passing, Sel, SendError, Type};

/// A Rust type, paired with a C type that can stand for it.
pub(super) struct Crossing {
    pub param: Param,
    pub encoding: Encoding,
    pub c_type: CType,
    pub repr: Repr,
    /// The size of the C type. An array has decayed to a pointer.
    pub size: usize,
}

/// How Rust holds the C value.
#[derive(Clone, Copy)]
pub(super) enum Repr {
    /// The same bits: see [`plain`].
    Plain,
    /// A reference to a plain type.
    Reference,
    Object(ObjectType),
    /// An `id` for which no Rust declaration gives a class.
    AnyObject,
    Class,
    Sel,
    /// A [`CStruct`].
    Opaque,
}

/// A struct for which Rust has no type. It can only be passed on to C.
#[derive(Clone)]
pub(super) struct CStruct {
    pub c_type: &'static CType,
    pub words: Box<[MaybeUninit<u64>]>,
}

/// Why a value cannot cross. It displays as the end of a sentence about that value.
pub(super) enum Refusal {
    Null(Param),
    Misaligned(Param),
    WrongClass(Class, Param),
    WrongType(Param, &'static Encoding),
    Unplaced,
}

impl Crossing {
    fn new(param: Param, encoding: Encoding, c_type: CType, repr: Repr) -> Self {
        let size = match c_type {
            CType::Void => 0,
            CType::Pointer { .. } => size_of::<*const ()>(),
            _ => encoding.layout().map_or(0, |layout| layout.size()),
        };
        Self { param, encoding, c_type, repr, size }
    }

    /// The crossing for a Rust type, if C has an equivalent.
    pub fn of(param: Param) -> Option<&'static Self> {
        static KNOWN: Interner<Crossing> = Interner::new();
        let is_match = |own: &Self| own.param == param;
        KNOWN.get(param, is_match).or_else(|| {
            let repr = Repr::of(param)?;
            let encoding = param.encoding().0;
            let c_type = CType::of(&encoding)?;
            Some(KNOWN.intern(param, is_match, || Self::new(param, encoding, c_type, repr)))
        })
    }

    /// The crossing for a C type that is known only by its encoding.
    pub fn encoded(encoding: &Encoding) -> Option<&'static Self> {
        static KNOWN: Interner<Crossing> = Interner::new();
        let c_type = CType::of(encoding)?;
        let (ty, repr) = match c_type {
            CType::Object => (Type::sized::<Option<Id<Object>>>(), Repr::AnyObject),
            CType::Class => (Type::sized::<Class>(), Repr::Class),
            CType::Sel => (Type::sized::<Sel>(), Repr::Sel),
            _ => plain::type_for(encoding).map(|ty| (ty, Repr::Plain)).unwrap_or_else(|| {
                Probe::<CStruct>::learn_clone();
                (Type::sized::<CStruct>(), Repr::Opaque)
            }),
        };
        let param = Param::new(Passing::Owned, ty);
        let make = || Self::new(param, encoding.clone(), c_type, repr);
        Some(KNOWN.intern(encoding, |own| own.encoding == *encoding, make))
    }

    /// The Rust type that carries a null of this C type to a function that takes one.
    pub fn null_type(&self) -> Type {
        match self.c_type {
            CType::Object => Type::sized::<Option<Id<Object>>>(),
            CType::Class => Type::sized::<Option<Class>>(),
            CType::Sel => Type::sized::<Option<Sel>>(),
            _ => Type::sized::<*mut c_void>(),
        }
    }

    /// Whether the C value can be null although the Rust type cannot.
    pub fn lacks_null(&self) -> bool {
        match self.repr {
            Repr::Plain | Repr::Opaque => false,
            _ if self.param.passing() == Passing::Optional => false,
            Repr::Reference | Repr::AnyObject => true,
            Repr::Object(object) => object.form != Form::Nullable,
            Repr::Class | Repr::Sel => self.param.ty() != self.null_type(),
        }
    }

    /// Whether C may take or give this Rust type as `other`.
    pub fn fits(&self, other: &CType) -> bool {
        match (&self.c_type, other) {
            (CType::Object | CType::Class, CType::Object | CType::Class) => true,
            (CType::Pointer { pointee: own, .. }, CType::Pointer { pointee, is_const }) => {
                // A raw pointer fits any pointer. A reference needs the same pointee, and a shared
                // one needs it to be `const`.
                let passing = self.param.passing();
                passing == Passing::Owned
                    || (own == pointee && (*is_const || passing == Passing::Mutable))
            }
            (own, other) => own == other,
        }
    }
}

impl Repr {
    fn of(param: Param) -> Option<Self> {
        let ty = param.ty();
        let object = ty.as_object();
        let is_bare = object.is_some_and(|object| object.form == Form::Bare);
        match (param.passing(), object) {
            (Passing::Owned, Some(object)) if !is_bare => Some(Self::Object(object)),
            (Passing::Shared | Passing::Optional, Some(own)) if is_bare => Some(Self::Object(own)),
            (Passing::Owned, None) if ty.payload().is::<Class>() => Some(Self::Class),
            (Passing::Owned, None) if ty.payload().is::<Sel>() => Some(Self::Sel),
            (passing, _) => match (passing, plain::encoding_of(ty)?) {
                // C passes no array by value.
                (Passing::Owned, Encoding::Array(..)) => None,
                (Passing::Owned, _) => Some(Self::Plain),
                (_, pointee) => {
                    CType::of(&pointee).filter(|own| *own != CType::Void).map(|_| Self::Reference)
                }
            },
        }
    }
}

impl Refusal {
    #[cold]
    pub fn of_argument(&self, invocation: &Invocation, index: usize) -> SendError {
        SendError::other(format!("{invocation}: argument {index} {self}"))
    }

    #[cold]
    pub fn of_result(&self, invocation: &Invocation) -> SendError {
        SendError::other(format!("{invocation}: the result {self}"))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null(param) => write!(f, "is null, which `{param}` cannot be"),
            Self::Misaligned(param) => write!(f, "is not aligned as `{param}` must be"),
            Self::WrongClass(class, param) => {
                write!(f, "is an instance of {class}, which this thread cannot use as `{param}`")
            }
            Self::WrongType(param, encoding) => {
                write!(f, "has the wrong type: `{param}` cannot cross as C's `{encoding}`")
            }
            Self::Unplaced => write!(f, "is {}", crate::raw::UNPLACED),
        }
    }
}
