//! How one value goes between Rust and C, and what is checked on the way.

use std::mem::{self, ManuallyDrop, MaybeUninit};
use std::{fmt, ptr};

use super::c_type::CType;
use super::ownership::{self, RawId};
use super::plain;
use crate::encoding::Encoding;
use crate::object::cast::{Form, ObjectType};
use crate::sync::Interner;
use crate::types::any_value::Room;
use crate::types::facts::Probe;
use crate::types::slot::{Raw, Slot, SlotState};
use crate::{Class, ClassType, Id, Object, Param, Passing, Sel, Type};

/// A Rust type, paired with a C type that can stand for it.
pub(super) struct Crossing {
    pub param: Param,
    pub encoding: Encoding,
    pub c_type: CType,
    carrier: Carrier,
}

#[derive(Clone, Copy)]
enum Carrier {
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
    c_type: &'static CType,
    words: Box<[MaybeUninit<u64>]>,
}

/// Where a value is kept if it has no place on the other side.
#[derive(Default)]
pub(super) struct Spill {
    pointer: *const (),
    /// Owned by the slot that points to it.
    opaque: Option<ManuallyDrop<CStruct>>,
    number: Option<Room>,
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
    /// The crossing for a Rust type, if C has its like.
    pub fn of(param: Param) -> Option<&'static Self> {
        static KNOWN: Interner<Crossing> = Interner::new();
        let is_match = |own: &Self| own.param == param;
        KNOWN.get(param, is_match).or_else(|| {
            let carrier = Carrier::of(param)?;
            let encoding = param.encoding().0;
            let new = Self { param, c_type: CType::of(&encoding)?, encoding, carrier };
            Some(KNOWN.intern(param, is_match, || new))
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
        let make = || Self { param, encoding: encoding.clone(), c_type, carrier };
        Some(KNOWN.intern(encoding, |own| own.encoding == *encoding, make))
    }

    /// The size of the C type. An array has decayed to a pointer.
    pub fn size(&self) -> usize {
        match (&self.c_type, self.carrier) {
            (_, Carrier::Opaque) => self.encoding.layout().map_or(0, |layout| layout.size()),
            (CType::Object | CType::Pointer { .. }, _) => size_of::<*const ()>(),
            _ => self.param.ty().facts().layout().size(),
        }
    }

    /// Whether any Rust object type would do, so that none should be insisted on.
    pub fn is_any_object(&self) -> bool {
        matches!(self.carrier, Carrier::AnyObject)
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

    /// Checks a value that C lends, and makes a slot for it. An owned object is retained.
    ///
    /// # Safety
    ///
    /// `value` points to a writable C value that [fits](Self::fits). It, what it points to, and
    /// `spill` outlive the slot, which the caller must treat as the owner of its value.
    pub unsafe fn receive(
        &'static self,
        value: *mut (),
        spill: &mut Spill,
    ) -> Result<Slot, Refusal> {
        let param = self.param;
        let in_place = |param| Ok(Slot::new(param, Some(Raw::new(value))));
        // SAFETY: the caller's promise. All but the first two carriers are pointers in C.
        unsafe {
            let pointer = match self.carrier {
                Carrier::Plain => return in_place(param),
                Carrier::Opaque => {
                    let opaque = spill.opaque.insert(ManuallyDrop::new(self.copy_struct(value)));
                    return Ok(Slot::new(param, Some(Raw::new(&raw mut **opaque))));
                }
                _ => value.cast::<*mut ()>().read(),
            };
            if pointer.is_null() {
                return self.receive_null(value);
            }
            let borrowed = Ok(Slot::new(param, Some(Raw::new(pointer))));
            let object = || &*pointer.cast::<Object>();
            let wrong_class = || Err(Refusal::WrongClass(object().isa().visible(), param));
            match self.carrier {
                Carrier::Reference if pointer.addr() % param.ty().facts().layout().align() != 0 => {
                    Err(Refusal::Misaligned(param))
                }
                Carrier::Reference => borrowed,
                Carrier::Sel | Carrier::Plain | Carrier::Opaque => in_place(param),
                _ if !object().is_placed() => Err(Refusal::Unplaced),
                Carrier::Class if object().as_class().is_none() => wrong_class(),
                Carrier::Class => in_place(param),
                Carrier::Object(ty) if !ty.kind.includes(object()) => wrong_class(),
                Carrier::Object(ty) if ty.form == Form::Bare => borrowed,
                Carrier::Object(_) => {
                    mem::forget(object().retain());
                    in_place(param)
                }
                Carrier::AnyObject => {
                    mem::forget(object().retain());
                    Ok(Slot::lendable(Type::sized::<Id<Object>>(), Raw::new(value)))
                }
            }
        }
    }

    fn receive_null(&self, value: *mut ()) -> Result<Slot, Refusal> {
        match self.carrier {
            _ if self.param.passing() == Passing::Optional => Ok(Slot::new(self.param, None)),
            Carrier::AnyObject => Ok(Slot::lendable(self.param.ty(), Raw::new(value))),
            Carrier::Object(ObjectType { form: Form::Nullable, .. }) => {
                Ok(Slot::new(self.param, Some(Raw::new(value))))
            }
            _ => Err(Refusal::Null(self.param)),
        }
    }

    /// # Safety
    ///
    /// `value` points to the C type.
    unsafe fn copy_struct(&'static self, value: *const ()) -> CStruct {
        let mut words = Box::new_uninit_slice(self.size().div_ceil(size_of::<u64>()));
        // SAFETY: both have that many bytes.
        unsafe { ptr::copy(value.cast::<u8>(), words.as_mut_ptr().cast(), self.size()) };
        CStruct { c_type: &self.c_type, words }
    }

    /// Checks that what `slot` holds can go to C as this C type, and points to it in that form.
    ///
    /// # Safety
    ///
    /// `slot` has not been moved from. The pointer lasts while its value and `spill` do.
    pub unsafe fn lend(
        &'static self,
        slot: &Slot,
        spill: &mut Spill,
    ) -> Result<*const (), Refusal> {
        let wrong_type = Refusal::WrongType(slot.param(), &self.encoding);
        // SAFETY: a slot that is set points to its type.
        unsafe {
            if slot.ty.is::<CStruct>() {
                let opaque = slot.pointee.as_ref::<CStruct>();
                let words = opaque.words.as_ptr().cast();
                return (*opaque.c_type == self.c_type).then_some(words).ok_or(wrong_type);
            }
            if slot.converts && self.param.ty().is_number() {
                let number = slot.ty.convert(slot.pointee, self.param.ty()).ok_or(wrong_type)?;
                return Ok(spill.number.insert(number).as_ptr());
            }
            let Some(own) = Self::of(slot.param()).filter(|own| own.fits(&self.c_type)) else {
                return Err(wrong_type);
            };
            spill.pointer = match own.carrier {
                _ if slot.state == SlotState::Nil => ptr::null(),
                Carrier::Reference => slot.pointee.get(),
                Carrier::Object(ty) => match ty.object(slot.pointee) {
                    None => ptr::null(),
                    Some(object) if !object.is_placed() => return Err(Refusal::Unplaced),
                    Some(object) if self.c_type == CType::Class && object.as_class().is_none() => {
                        return Err(Refusal::WrongClass(object.isa().visible(), self.param));
                    }
                    Some(object) => object.as_ptr().as_ptr().cast(),
                },
                _ => return Ok(slot.pointee.get()),
            };
        }
        Ok((&raw const spill.pointer).cast())
    }

    /// The object at `value`, if this C type is one whose references are counted.
    ///
    /// # Safety
    ///
    /// `value` points to the C type.
    pub unsafe fn counted(&self, value: *const ()) -> RawId {
        // SAFETY: the caller's promise.
        (self.c_type == CType::Object).then(|| unsafe { value.cast::<RawId>().read() })?
    }

    /// Like [`lend`](Self::lend), but stores the value as a closure's result, which C then owns.
    ///
    /// # Safety
    ///
    /// As for `lend`, and `out` is libffi's room for the C type.
    pub unsafe fn give(&'static self, slot: &Slot, out: *mut ()) -> Result<(), Refusal> {
        let mut spill = Spill::default();
        // SAFETY: the caller's promise; the slot keeps an object alive.
        unsafe {
            let value = self.lend(slot, &mut spill)?;
            ownership::borrow(self.counted(value)).and_then(ownership::retain);
            self.c_type.store_result(value, self.size(), out);
        }
        Ok(())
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
            (Passing::Owned, None) if ty.is::<Class>() => Some(Self::Class),
            (Passing::Owned, None) if ty.is::<Sel>() => Some(Self::Sel),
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
            Self::Unplaced => write!(f, "is {}", crate::object::traits::UNPLACED),
        }
    }
}
