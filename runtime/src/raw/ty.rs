//! Rust types as the runtime sees them, and making values of a type that is known only at run time.

use std::alloc::Layout;
use std::any::{self, TypeId};
use std::mem;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::value::is_inline;
use super::{Absence, AnyRef, AnyValue, Facts, Raw, Storage, move_value};
use crate::sync::{Interner, Permanent};
use crate::types::stand_in::default_object_count;
use crate::{SendError, StandIn};

/// A Rust type that appears in a message. It displays without module paths.
///
/// ```
/// assert_eq!(objrt::Type::of::<Vec<String>>().to_string(), "Vec<String>");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(Permanent<TypeData>);

struct TypeData {
    id: TypeId,
    /// The id of `&'static T`.
    reference_id: TypeId,
    name: &'static str,
    drop: Option<unsafe fn(Raw)>,
    is_thin: bool,
    size: Size,
    facts: Facts,
    borrow: Option<Borrow>,
}

/// What is known of a type that has lifetimes.
#[derive(Clone, Copy)]
struct Borrow {
    /// The type that it is when they are all `'static`.
    at_static: Type,
    of_receiver: bool,
}

/// Set once the type has been named as a sized one.
#[derive(Default)]
struct Size {
    layout: OnceLock<Layout>,
    fits_inline: AtomicBool,
}

/// What tells a type from others of the same representation.
pub(super) struct Identity {
    id: TypeId,
    reference_id: TypeId,
    name: &'static str,
}

impl Identity {
    #[inline]
    pub fn of<T: 'static>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            reference_id: TypeId::of::<&T>(),
            name: any::type_name::<T>(),
        }
    }
}

/// The part of a [`TypeData`] that only generic code can supply.
struct Description {
    reference_id: TypeId,
    name: &'static str,
    drop: Option<unsafe fn(Raw)>,
    is_thin: bool,
}

impl Description {
    fn of<T: ?Sized + 'static>() -> Self {
        unsafe fn drop_value<T: ?Sized>(value: Raw) {
            // SAFETY: `Type::drop_value` passes on its caller's promise.
            unsafe { value.get::<T>().drop_in_place() }
        }
        Self {
            reference_id: TypeId::of::<&T>(),
            name: any::type_name::<T>(),
            drop: const { if mem::needs_drop::<T>() { Some(drop_value::<T> as _) } else { None } },
            is_thin: size_of::<&T>() == size_of::<&()>(),
        }
    }
}

static TYPES: Interner<TypeData> = Interner::new();

impl Type {
    /// The type `T`.
    #[inline]
    pub fn of<T: ?Sized + 'static>() -> Self {
        Self::intern(TypeId::of::<T>(), Description::of::<T>)
    }

    // Not generic, so that each type adds little code to the user's crate.
    #[inline(never)]
    fn intern(id: TypeId, describe: fn() -> Description) -> Self {
        let make = || {
            let Description { reference_id, name, drop, is_thin } = describe();
            let (size, facts) = Default::default();
            TypeData { id, reference_id, name, drop, is_thin, size, facts, borrow: None }
        };
        Self(Permanent::new(TYPES.intern(id, |data| data.id == id, make)))
    }

    /// The type `T`, of which the runtime will hold values.
    #[inline]
    pub(crate) fn sized<T: 'static>() -> Self {
        #[cfg(feature = "plugins")]
        super::image::mention::<T>();
        Self::of::<T>().with_layout(Layout::new::<T>())
    }

    #[inline]
    pub(super) fn with_layout(self, layout: Layout) -> Self {
        let size = &self.0.get().size;
        size.layout.get_or_init(|| {
            size.fits_inline.store(is_inline(layout), Ordering::Relaxed);
            layout
        });
        // The loader refuses such a plugin where it can list the types that expressions name.
        #[cfg(feature = "plugins")]
        assert!(self.layout() == layout, "a plugin has changed the layout of `{self:#}`");
        self
    }

    /// Present for every type of which the runtime holds, or is asked to make, a value.
    #[inline]
    pub(crate) fn layout(self) -> Layout {
        *self.0.get().size.layout.get().expect("owned types come from Type::sized")
    }

    /// A quicker `is_inline(self.layout())`.
    #[inline]
    pub(super) fn fits_inline(self) -> bool {
        self.0.get().size.fits_inline.load(Ordering::Relaxed)
    }

    /// Another type, which shares this one's code and so adds none to the user's crate.
    ///
    /// # Safety
    ///
    /// Both types are laid out and dropped alike, whatever their values.
    pub(super) unsafe fn twin(self, Identity { id, reference_id, name }: Identity) -> Self {
        let (size, facts) = Default::default();
        let make = || TypeData { id, reference_id, name, size, facts, ..*self.0.get() };
        Self(Permanent::new(TYPES.intern(id, |data| data.id == id, make)))
            .with_layout(self.layout())
    }

    /// This type with lifetimes in place of `'static`. It starts with no facts.
    ///
    /// # Safety
    ///
    /// No Rust type that a message can have has this `id`, and it stands for one family of types.
    pub(super) unsafe fn borrowing(self, id: TypeId, of_receiver: bool) -> Self {
        struct NoType;
        let (reference_id, (size, facts)) = (TypeId::of::<NoType>(), Default::default());
        let borrow = Some(Borrow { at_static: self, of_receiver });
        let make = || TypeData { id, reference_id, size, facts, borrow, ..*self.0.get() };
        Self(Permanent::new(TYPES.intern(id, |data| data.id == id, make)))
    }

    /// Whether the type has lifetimes, as `Formatter<'_>` and a result of `&str` do. An
    /// [`Invocation`](crate::Invocation) can pass such a value on and print it, and nothing else.
    #[inline]
    pub fn is_borrowing(self) -> bool {
        self.0.get().borrow.is_some()
    }

    pub(crate) fn borrows_receiver(self) -> bool {
        self.0.get().borrow.is_some_and(|borrow| borrow.of_receiver)
    }

    /// The type with `'static` for its lifetimes.
    pub(crate) fn at_static(self) -> Self {
        self.0.get().borrow.map_or(self, |borrow| borrow.at_static)
    }

    /// Whether this is `T`.
    #[inline]
    pub fn is<T: ?Sized + 'static>(self) -> bool {
        self.0.get().id == TypeId::of::<T>()
    }

    /// Whether this is the future of an `async fn` method.
    #[inline]
    pub fn is_future(self) -> bool {
        self.needs_drop() && self.future().is_some()
    }

    /// The compiler's name for the type, with module paths.
    pub fn full_name(self) -> &'static str {
        self.0.get().name
    }

    /// Whether this is `&'static T` for the given `T`.
    pub(crate) fn is_static_reference_to(self, pointee: Self) -> bool {
        self.0.get().id == pointee.0.get().reference_id
    }

    pub(super) fn needs_drop(self) -> bool {
        self.0.get().drop.is_some()
    }

    /// Whether a pointer to this type is one word.
    pub(crate) fn is_thin(self) -> bool {
        self.0.get().is_thin
    }

    #[inline]
    pub(crate) fn facts(self) -> &'static Facts {
        &self.0.get().facts
    }

    /// # Safety
    ///
    /// `value` points to a value of this type, which the caller owns and does not use again.
    #[inline]
    pub(crate) unsafe fn drop_value(self, value: Raw) {
        if let Some(drop) = self.0.get().drop {
            // SAFETY: `drop` was made for this type.
            unsafe { drop(value) }
        }
    }

    /// Writes a stand-in to `out`, and returns whether there is one.
    ///
    /// # Safety
    ///
    /// `out` is room for a value of this type.
    #[inline]
    pub(crate) unsafe fn write_stand_in(
        self,
        allowed: StandIn,
        cause: impl FnOnce() -> SendError,
        out: *mut (),
    ) -> bool {
        // SAFETY: each function was made for this type.
        unsafe {
            match self.absence() {
                Some(Absence::Empty(write)) => write(out),
                Some(Absence::Error(error)) => error.write(cause(), out),
                Some(Absence::Impossible) => return false,
                None => {
                    return match self.future() {
                        Some(future) => future.write_stand_in(allowed, Box::new(cause), out),
                        None => allowed == StandIn::Default && self.write_plain_default(out),
                    };
                }
            }
        }
        true
    }

    /// Writes the type's `Default`, or a future of its output's, and returns whether there is one.
    ///
    /// # Safety
    ///
    /// As for [`Self::write_stand_in`].
    #[inline]
    pub(super) unsafe fn write_default(self, out: *mut ()) -> bool {
        // SAFETY: each function was made for this type.
        unsafe {
            match self.default_fn() {
                Some(default) => default(out),
                None => return self.future().is_some_and(|future| future.write_default(out)),
            }
        }
        true
    }

    /// Whether the type has a `Default` that makes no object.
    pub(super) fn has_plain_default(self) -> bool {
        let storage = Storage::new(self);
        // SAFETY: the storage is room for this type, and is dropped as a value only if it has one.
        unsafe { self.write_plain_default(storage.as_ptr()).then(|| storage.assume_init()) }
            .is_some()
    }

    /// # Safety
    ///
    /// As for [`Self::write_stand_in`].
    #[inline]
    unsafe fn write_plain_default(self, out: *mut ()) -> bool {
        let Some(default) = self.default_fn() else { return false };
        let objects_before = default_object_count();
        // SAFETY: `default` was made for this type.
        unsafe { default(out) };
        let is_plain = default_object_count() == objects_before;
        if !is_plain {
            // SAFETY: the value has just been written, and the caller is told that it is not there.
            unsafe { self.drop_value(Raw::new(out)) };
        }
        is_plain
    }
}

impl AnyRef<'_> {
    /// The error, if the value is an `async fn`'s output and an `Err`.
    pub fn error(self) -> Option<Self> {
        let result = self.ty().as_result()?;
        // SAFETY: `peek` was made for this type, and points into the value.
        unsafe { Some(Self::new(result.error, (result.peek)(self.raw())?)) }
    }

    /// What the value refers to, if it is a reference that a future keeps. The inner `None` is nil.
    pub fn referent(self) -> Option<Option<Self>> {
        let referent = self.ty().referent()?;
        // SAFETY: `peek` was made for this type, and what it points to outlives the reference.
        unsafe { Some((referent.peek)(self.raw()).map(|raw| Self::new(referent.param.ty(), raw))) }
    }

    /// The value, less any `Some` around it, or `None` if it is nil.
    pub fn present(self) -> Option<Self> {
        match self.ty().as_option() {
            // SAFETY: `peek` was made for this type, and points into the value.
            Some(option) => unsafe { Some(Self::new(option.payload, (option.peek)(self.raw())?)) },
            None => (!self.ty().is::<()>()).then_some(self),
        }
    }

    /// The value as a `wanted`, if nothing is lost: a number becomes another type of number, nil
    /// becomes `None`, and a value goes into or comes out of `Some`.
    ///
    /// Whatever the value owns is then in both places, so the storage is to be read only if the
    /// original is forgotten.
    pub fn convert(self, wanted: Type) -> Option<Storage> {
        if let Some(number) = wanted.is_number().then(|| self.number()).flatten() {
            let number = wanted.make_number(number).filter(|number| number.ty() == wanted);
            return number.map(AnyValue::into_storage);
        }
        // SAFETY: each branch fills the storage with a `wanted`, from a value of the type it names.
        unsafe {
            let filled =
                |write: &dyn Fn(*mut ())| Some(AnyValue::with(wanted, write).into_storage());
            if self.moves_into(wanted) {
                return filled(&|out| move_value(wanted, self.raw().get(), out));
            }
            match (self.present(), wanted.as_option()) {
                (None, Some(option)) => filled(&|out| (option.write)(None, out)),
                (Some(_), Some(option)) => {
                    let payload = self.convert(option.payload)?;
                    filled(&|out| (option.write)(Some(payload.raw()), out))
                }
                (Some(payload), None) if payload.ty() != self.ty() => payload.convert(wanted),
                _ => None,
            }
        }
    }
}

impl AnyValue {
    /// The value as a `wanted`, or back as it was.
    #[inline]
    pub fn convert(self, wanted: Type) -> Result<Self, Self> {
        if self.ty() == wanted {
            return Ok(self);
        }
        let Some(storage) = self.borrow().convert(wanted) else { return Err(self) };
        drop(self.into_storage());
        // SAFETY: the storage takes over from the original, which has just been forgotten.
        Ok(unsafe { Self::read(wanted, storage.as_ptr()) })
    }
}
