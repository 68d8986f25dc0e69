//! A lazy description of a Rust type, from which its encoding is built.
//!
//! The encoding of `struct Node { next: *mut Node }` cannot be made from the finished encoding of
//! its field, which would need the struct's own. A [`Shape`] names its parts without visiting
//! them, so the walk can stop where clang does. `#[derive(Encode)]` expands to these calls.

use super::nesting::Detail;
use super::{Encode, Encoding, Field, Member, Record};

/// One level of a type's structure.
#[derive(Debug)]
pub enum Shape {
    /// A type whose whole encoding is at hand.
    Known(Encoding),
    /// An enum, with its integer type. Unlike that integer, it is never a character.
    Enum(Encoding),
    /// A pointer, and whether it is `*const`.
    Pointer(Member, bool),
    /// An array, with its length.
    Array(u64, Member),
    /// An atomic value.
    Atomic(Member),
    /// A struct, with its name.
    Struct(&'static str, Vec<Member>),
    /// A union, with its name.
    Union(&'static str, Vec<Member>),
}

/// Marks the types that derive [`Encode`], so that an impl can cover them and no others.
pub trait Derived {}

impl Member {
    /// Whether this is `()`, `PhantomData` or the like, which a C declaration would leave out.
    fn is_marker(&self) -> bool {
        self.layout.size() == 0 && matches!((self.shape)(), Shape::Known(Encoding::Void))
    }
}

impl Shape {
    /// Describes a `repr(C)` struct.
    pub(crate) fn structure(name: &'static str, members: &[Member]) -> Self {
        Self::Struct(name, without_markers(members).collect())
    }

    /// Describes a `repr(C)` union.
    pub fn union(name: &'static str, members: &[Member]) -> Self {
        Self::Union(name, without_markers(members).collect())
    }

    /// Describes a `repr(transparent)` struct, which is its one field that takes up space.
    pub(crate) fn transparent(members: &[Member]) -> Self {
        match without_markers(members).max_by_key(|member| member.layout.size()) {
            Some(member) => (member.shape)(),
            None => Self::Known(Encoding::Void),
        }
    }

    /// Describes an enum that is represented by the integer `Repr`.
    pub fn enumeration<Repr: Encode>() -> Self {
        Self::Enum(Repr::encoding())
    }

    /// Describes the `repr(C)` enum `T`.
    ///
    /// That is an `int`, unless the target or a large discriminant makes it another size. Clang
    /// writes `i` even then, but [`Encode`] promises the true layout.
    pub fn c_enumeration<T>() -> Self {
        Self::Enum(match size_of::<T>() {
            1 => Encoding::Char,
            2 => Encoding::Short,
            4 => Encoding::Int,
            _ => Encoding::LongLong,
        })
    }

    /// Builds the encoding of a type that is not part of another.
    pub fn into_encoding(self) -> Encoding {
        // An outermost pointer is the only one that shows its pointee's fields.
        match self {
            Self::Pointer(pointee, constant) => pointer(pointee, constant, Detail::Fields, &[]),
            other => other.build(Detail::Fields, &[]),
        }
    }

    /// Builds the encoding of a pointer to this type, and has `build` encode the pointee.
    pub(crate) fn behind_pointer(
        self,
        constant: bool,
        build: impl FnOnce(Self) -> Encoding,
    ) -> Encoding {
        match self {
            Self::Enum(integer) => Encoding::Pointer(Box::new(integer)).const_if(constant),
            shape => Encoding::pointer_to(build(shape), constant),
        }
    }

    /// Builds the encoding of a part. `followed` names the pointees on the way to it.
    fn build(self, detail: Detail, followed: &[&'static str]) -> Encoding {
        let part = |member: Member, detail| {
            let encoding = (member.shape)().build(detail, followed);
            encoding.abbreviate(detail)
        };
        let record = |name: &str, members: Vec<Member>| {
            // A record's own name ends any cycle through it, so each field starts afresh.
            let fields = members.into_iter().map(|member| Field {
                name: None,
                encoding: (member.shape)().build(detail, &[]).abbreviate(detail),
            });
            Record {
                name: name.to_owned(),
                fields: (detail == Detail::Fields).then(|| fields.collect()),
            }
        };
        match self {
            Self::Known(encoding) | Self::Enum(encoding) => encoding,
            Self::Pointer(pointee, constant) => pointer(pointee, constant, Detail::Name, followed),
            Self::Array(len, element) => Encoding::Array(len, Box::new(part(element, detail))),
            Self::Atomic(value) => Encoding::Atomic(Box::new(part(value, Detail::Name))),
            Self::Struct(name, members) => Encoding::Struct(record(name, members)),
            Self::Union(name, members) => Encoding::Union(record(name, members)),
        }
    }
}

fn pointer(pointee: Member, constant: bool, detail: Detail, followed: &[&'static str]) -> Encoding {
    // A transparent struct can point to itself with no name to stop at. C would use `void *`.
    if followed.contains(&(pointee.type_name)()) {
        return Encoding::pointer_to(Encoding::Void, constant);
    }
    let followed = [followed, &[(pointee.type_name)()]].concat();
    (pointee.shape)().behind_pointer(constant, |shape| shape.build(detail, &followed))
}

fn without_markers(members: &[Member]) -> impl Iterator<Item = Member> {
    members.iter().copied().filter(|member| !member.is_marker())
}
