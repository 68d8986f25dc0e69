//! The `unsafe impl`s behind a class and a protocol.
//!
//! An attribute cannot know that the path which it is given leads to this crate, or even that
//! `::core` is the real one. So it emits no `unsafe`, and calls these macros, which reach all that
//! they rely on through `$crate`. Safe code can call them too, so each must be sound for any input:
//! it checks what it is told, names each type once, and puts no argument in an `unsafe` block.

#![allow(missing_docs, reason = "public only for the macros")]

/// Makes `$class` a class, or fails to compile.
///
/// `[built_in]` marks the impls as a procedural macro's output. No other attribute may reach them,
/// because it could rewrite them.
///
/// `$methods` is the number of guard bits that its accessors and plain `impl` block take.
///
/// The two blocks are constants for `Checked`. They hold the attribute's own checks, whose errors
/// are better worded and placed, and which silence the errors of the checks here.
#[doc(hidden)]
#[macro_export]
macro_rules! __class {
    (
        $([built_in $($no_tokens:lifetime)?])?
        $class:ident, $base:ty, root: $root:ident, unsendable: $unsendable:tt,
        methods: $methods:expr, $is_class:block, $is_thread_safe:block, $spec:expr
    ) => {
        // Named out here, where `__A` cannot capture a name of the user's.
        type __Extends = $base;
        type __Base = $crate::__private::Checked<__Extends, $is_class>;

        // The struct is checked as it finally is, in case another attribute changes it.
        static __DESCRIPTOR: $crate::__private::ClassDescriptor = {
            $crate::__private::require(
                $crate::__private::offset_of!($class, base) == 0,
                "a class starts with its field `base`",
            );
            $crate::__private::ClassDescriptor::new::<$class>($spec)
        };

        impl $crate::__private::Deref for $class {
            type Target = __Extends;

            #[inline]
            fn deref(&self) -> &__Extends {
                let _: *const __Extends = &raw const self.base;
                $crate::__class!(@fields $root, $class, self);
                $crate::__class!(@threads $unsendable, $class, $is_thread_safe);
                // This borrow does not compile if the struct is packed and the base misaligned.
                &self.base
            }
        }

        // SAFETY: the checks in `__DESCRIPTOR` and in `deref` prove what the trait asks.
        $(#[$crate::__private::generated] $($no_tokens)?)?
        unsafe impl $crate::ClassType for $class {
            type Base = __Base;

            const GUARD_BITS: $crate::__private::GuardBit =
                <__Base as $crate::ClassType>::GUARD_BITS + $methods;

            const __OWN: $crate::__private::OwnCode<Self> = {
                use $crate::__private::Unsupplied as _;
                $crate::__private::OwnCode {
                    init: $crate::__private::Supplied::<Self>::INIT,
                    debug: $crate::__private::Supplied::<Self>::DEBUG,
                    display: $crate::__private::Supplied::<Self>::DISPLAY,
                    error: $crate::__private::Supplied::<Self>::ERROR,
                }
            };

            $crate::__class!(@place $root);
            $crate::__class!(@unsendable $unsendable);

            #[inline]
            fn descriptor() -> &'static $crate::__private::ClassDescriptor {
                &__DESCRIPTOR
            }
        }

        // SAFETY: a type starts with itself.
        $(#[$crate::__private::generated] $($no_tokens)?)?
        unsafe impl $crate::Inherits<$class> for $class {}

        // SAFETY: the class starts with its base, and so with all that the base starts with.
        $(#[$crate::__private::generated] $($no_tokens)?)?
        unsafe impl<__A: $crate::ClassType> $crate::Inherits<__A> for $class
        where
            __Extends: $crate::Inherits<__A>,
        {
        }
    };

    (@place No) => {
        type Super = __Base;
    };
    (@place $root:ident) => {
        type Super = $crate::__private::Top;
        const ROOT: $crate::__private::Root = $crate::__private::Root::$root;
    };

    (@fields No, $class:ident, $this:ident) => {};
    (@fields WithFields, $class:ident, $this:ident) => {
        let $class { base: $crate::Object { .. }, .. } = $this;
    };
    // A class object passes for an instance of a fieldless root, so the pattern refuses every
    // other field, even one of no size.
    (@fields Fieldless, $class:ident, $this:ident) => {
        let $class { base: $crate::Object { .. } } = $this;
    };

    (@unsendable false) => {};
    (@unsendable true) => {
        const UNSENDABLE: $crate::__private::Bool = true;
    };

    (@threads true, $class:ident, $is_thread_safe:block) => {};
    (@threads false, $class:ident, $is_thread_safe:block) => {
        let _: $crate::__private::ThreadSafe<$crate::__private::Checked<$class, $is_thread_safe>>;
    };
}

/// `T`, if the constant compiles. If it does not, the compiler reports that once, and then says
/// nothing about code that uses this type.
pub type Checked<T, const OK: usize> = <[(); OK] as Pass<T>>::Type;

/// No other module can name this trait, and so none can make a `Checked<T, _>` that is not `T`.
pub trait Pass<T: ?Sized> {
    type Type: ?Sized;
}

impl<T: ?Sized> Pass<T> for [(); 0] {
    type Type = T;
}

/// Fails to compile, at the caller, unless the condition holds.
#[track_caller]
pub const fn require(condition: bool, message: &str) {
    assert!(condition, "{}", message);
}

/// A type that cannot be named unless `T` is `Send + Sync`.
#[derive(Debug)]
pub struct ThreadSafe<T: Send + Sync>(T);

/// Makes a type that has been refused pass for a class, so that its uses give no further errors.
///
/// This never compiles: `$error` is a `compile_error!`, or else the constant panics.
#[doc(hidden)]
#[macro_export]
macro_rules! __refused_class {
    ($error:expr, $base:ty, [$($generics:tt)*] [$($with_ancestor:tt)*] $($class:tt)*) => {
        const _: () = {
            $error;
            $crate::__private::require(false, "this type cannot be a class")
        };

        // SAFETY: no program has this impl.
        unsafe impl $($generics)* $crate::ClassType for $($class)* {
            type Base = $base;
            type Super = $base;

            fn descriptor() -> &'static $crate::__private::ClassDescriptor {
                $error
            }
        }

        // SAFETY: no program has this impl either.
        unsafe impl $($with_ancestor)* $crate::Inherits<__A> for $($class)* {}
    };
}

/// Makes `dyn $protocol` a protocol, if `AnyConformer<$marker>` implements the trait.
#[doc(hidden)]
#[macro_export]
macro_rules! __protocol {
    ($protocol:ident, $marker:ty, $descriptor:expr) => {
        // SAFETY: an `AnyConformer` is an `Object` and nothing more.
        unsafe impl $crate::__private::Shares for dyn $protocol + '_ {
            type Fields = $crate::Object;
        }

        // SAFETY: every object starts with an `Object`, and so passes for an `AnyConformer`.
        unsafe impl $crate::Referent for dyn $protocol {
            type Parent = $crate::__private::Top;

            #[inline]
            fn kind() -> $crate::__private::Kind {
                $crate::__private::Kind::Protocol($crate::Protocol::of::<Self>())
            }

            #[inline]
            fn view(__object: *const $crate::Object) -> *const Self {
                __object as *const $crate::__private::AnyConformer<$marker>
            }
        }

        // SAFETY: `view` is sound for every object, as above.
        unsafe impl $crate::ProtocolType for dyn $protocol {
            #[inline]
            fn descriptor() -> &'static $crate::__private::ProtocolDescriptor {
                $descriptor
            }
        }

        // SAFETY: a protocol can view any object.
        unsafe impl<__T: ?$crate::__private::Sized + $protocol> $crate::Upcast<__T>
            for dyn $protocol
        {
        }

        // SAFETY: an `Id` of a protocol points to an object.
        unsafe impl $crate::Inherits<$crate::Object> for dyn $protocol {}
    };
}
