//! Which Rust types can stand for which C types.

use std::ffi::c_void;
use std::fmt;
use std::mem::MaybeUninit;

use super::c_type::CType;
use super::plain;
use crate::encoding::Encoding;
use crate::raw::{Form, ObjectType, Probe};
use crate::sync::Interner;
use crate::{Class, Id, Object, Param, Passing, Sel, Type};

/// A Rust type, paired with a C type that can stand for it.
pub(super) struct Crossing {
    pub param: Param,
    pub encoding: Encoding,
    pub c_type: CType,
    pub carrier: Carrier,
    /// The size of the C type. An array has decayed to a pointer.
    pub size: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Carrier {
    Plain,
    /// A reference to a plain type.
    Reference,
    Object(ObjectType),
    /// An object of which only the encoding speaks.
    AnyObject,
    Class,
    Sel,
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
    fn new(param: Param, encoding: Encoding, c_type: CType, carrier: Carrier) -> Self {
        let size = match c_type {
            CType::Pointer { .. } => size_of::<*const ()>(),
            _ => encoding.layout().map_or(0, |layout| layout.size()),
        };
        Self { param, encoding, c_type, carrier, size }
    }

    /// The crossing for a Rust type, if C has its like.
    pub fn of(param: Param) -> Option<&'static Self> {
        static KNOWN: Interner<Crossing> = Interner::new();
        let is_match = |own: &Self| own.param == param;
        KNOWN.get(param, is_match).or_else(|| {
            let carrier = Carrier::of(param)?;
            let encoding = param.encoding().0;
            let c_type = CType::of(&encoding)?;
            Some(KNOWN.intern(param, is_match, || Self::new(param, encoding, c_type, carrier)))
        })
    }

    /// The crossing for a C type that no Rust declaration goes with.
    pub fn encoded(encoding: &Encoding) -> Option<&'static Self> {
        static KNOWN: Interner<Crossing> = Interner::new();
        let c_type = CType::of(encoding)?;
        let (ty, carrier) = match c_type {
            CType::Object => (Type::sized::<Option<Id<Object>>>(), Carrier::AnyObject),
            CType::Class => (Type::sized::<Class>(), Carrier::Class),
            CType::Sel => (Type::sized::<Sel>(), Carrier::Sel),
            _ => plain::type_for(encoding).map(|ty| (ty, Carrier::Plain)).unwrap_or_else(|| {
                Probe::<CStruct>::learn_clone();
                (Type::sized::<CStruct>(), Carrier::Opaque)
            }),
        };
        let param = Param::new(Passing::Owned, ty);
        let make = || Self::new(param, encoding.clone(), c_type, carrier);
        Some(KNOWN.intern(encoding, |own| own.encoding == *encoding, make))
    }

    /// Whether any Rust object type would do, so that none should be insisted on.
    pub fn is_any_object(&self) -> bool {
        matches!(self.carrier, Carrier::AnyObject)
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

    /// Whether C has a null of this type, for which the Rust type has no value of its own.
    pub fn lacks_null(&self) -> bool {
        match self.carrier {
            Carrier::Plain | Carrier::Opaque => false,
            _ if self.param.passing() == Passing::Optional => false,
            Carrier::Reference | Carrier::AnyObject => true,
            Carrier::Object(object) => object.form != Form::Nullable,
            Carrier::Class | Carrier::Sel => self.param.ty() != self.null_type(),
        }
    }

    /// Whether C may take or give this Rust type as `other`.
    pub fn fits(&self, other: &CType) -> bool {
        match (&self.c_type, other) {
            (CType::Object | CType::Class, CType::Object | CType::Class) => true,
            (CType::Pointer { pointee: own, .. }, CType::Pointer { pointee, is_const }) => {
                // A raw pointer promises nothing; a reference lends one value, and maybe to read.
                let passing = self.param.passing();
                passing == Passing::Owned
                    || (own == pointee && (*is_const || passing == Passing::Mutable))
            }
            (own, other) => own == other,
        }
    }
}

impl Carrier {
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
