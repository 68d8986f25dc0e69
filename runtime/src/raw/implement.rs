//! The `unsafe impl`s behind a class and a protocol.
//!
//! An attribute cannot know that the path which it is given leads to this crate, or even that
//! `::core` is the real one. So it emits no `unsafe`, and calls these macros, which reach all that
//! they rely on through `$crate`. Safe code can call them too, so each must be sound for any input:
//! it checks what it is told, names each type once, and puts no argument in an `unsafe` block.
//!
//! Generics come in parsed pieces, because loose tokens could close one impl and open another. First
//! are the parameters, as `T` or `N [const usize]`. Then come the bounds, one at a time: the
//! lifetimes of its `for<..>`, the type, and a trait, a lifetime or the `Sized` of `?Sized`. Bounds
//! are repeated, so no impl relies on its own being the same as another's.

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
///
/// A generic class has no `$spec`, and implements `GenericClass` instead.
#[doc(hidden)]
#[macro_export]
macro_rules! __class {
    (
        $([built_in $($no_tokens:lifetime)?])?
        $class:ident $(
            [$($param:ident $([$keyword:ident $kind:ty])?),*]
            [$([$($late:lifetime)*] $bounded:ty [$($bound:path)?] [$($outlives:lifetime)?] [$($maybe:path)?]),*]
        )?,
        $base:ty, root: $root:ident, unsendable: $unsendable:tt,
        methods: $methods:expr, $is_class:block, $is_thread_safe:block $(, $spec:expr)?
    ) => {
        impl<$($($($keyword)? $param $(: $kind)?,)*)?> $crate::__private::Deref for $class $(<$($param),*>)?
        where
            $($(for<$($late),*> $bounded: $($bound)? $($outlives)? $(?$maybe)?,)*)?
        {
            type Target = $base;

            #[inline]
            fn deref(&self) -> &Self::Target {
                &self.base
            }
        }

        // SAFETY: the checks in `@descriptor` and `__check` prove what the trait asks. They see the
        // struct as it finally is, in case another attribute changes it.
        $(#[$crate::__private::generated] $($no_tokens)?)?
        unsafe impl<$($($($keyword)? $param $(: $kind)?,)*)?> $crate::ClassType for $class $(<$($param),*>)?
        where
            $($(for<$($late),*> $bounded: $($bound)? $($outlives)? $(?$maybe)?,)*)?
        {
            type Base = $crate::__private::Checked<$base, $is_class>;

            const GUARD_BITS: $crate::__private::GuardBit =
                <Self::Base as $crate::ClassType>::GUARD_BITS + $methods;

            const __OWN: $crate::__private::OwnCode<Self> = {
                use $crate::__private::Unsupplied as _;
                $crate::__private::OwnCode {
                    init: $crate::__private::Supplied::<Self>::INIT,
                    debug: $crate::__private::Supplied::<Self>::DEBUG,
                    display: $crate::__private::Supplied::<Self>::DISPLAY,
                    error: $crate::__private::Supplied::<Self>::ERROR,
                }
            };

            const __MODULE: $crate::__private::Option<&'static $crate::__private::Str> =
                $crate::__private::Option::Some(::core::module_path!());

            $crate::__class_members!();
            $crate::__class!(@place $root);
            $crate::__class!(@unsendable $unsendable);
            $crate::__class!(@descriptor $class [$($($param)*)?] $($spec)?);

            #[inline]
            fn __check(&self) {
                let _: *const Self::Base = &raw const self.base;
                // This borrow does not compile if the struct is packed and the base misaligned.
                let _ = &self.base;
                $crate::__class!(@fields $root, self);
                $crate::__class!(@threads $unsendable, $is_thread_safe);
            }
        }

        // SAFETY: a type starts with itself.
        $(#[$crate::__private::generated] $($no_tokens)?)?
        unsafe impl<$($($($keyword)? $param $(: $kind)?,)*)?> $crate::Inherits<Self> for $class $(<$($param),*>)?
        where
            $($(for<$($late),*> $bounded: $($bound)? $($outlives)? $(?$maybe)?,)*)?
        {
        }

        // SAFETY: a class starts with its base, and so with all that the base starts with.
        $(#[$crate::__private::generated] $($no_tokens)?)?
        unsafe impl<$($($($keyword)? $param $(: $kind)?,)*)? __A: $crate::ClassType> $crate::Inherits<__A>
            for $class $(<$($param),*>)?
        where
            <Self as $crate::ClassType>::Base: $crate::Inherits<__A>,
            $base: $crate::Inherits<__A>,
            $($(for<$($late),*> $bounded: $($bound)? $($outlives)? $(?$maybe)?,)*)?
        {
        }
    };

    (@descriptor $class:ident [] $spec:expr) => {
        #[inline]
        fn descriptor() -> &'static $crate::__private::ClassDescriptor {
            static __DESCRIPTOR: $crate::__private::ClassDescriptor = {
                $crate::__class!(@layout $class);
                $crate::__private::ClassDescriptor::new::<$class>($spec)
            };
            __DESCRIPTOR.original()
        }
    };
    (@descriptor $class:ident [$($param:ident)+]) => {
        const __IS_GENERIC: $crate::__private::Bool = true;

        const DEPTH: $crate::__private::Usize = {
            $crate::__class!(@layout Self);
            <Self::Base as $crate::ClassType>::DEPTH + 1
        };

        #[inline]
        fn descriptor() -> &'static $crate::__private::ClassDescriptor {
            $crate::__private::ClassDescriptor::of::<Self>()
        }
    };

    (@layout $class:ty) => {
        $crate::__private::require(
            $crate::__private::offset_of!($class, base) == 0,
            "a class starts with its field `base`",
        )
    };

    (@place No) => {
        type Super = Self::Base;
    };
    (@place $root:ident) => {
        type Super = $crate::__private::Top;
        const ROOT: $crate::__private::Root = $crate::__private::Root::$root;
    };

    (@fields No, $this:ident) => {};
    (@fields WithFields, $this:ident) => {
        let Self { base: $crate::Object { .. }, .. } = $this;
    };
    // A class object passes for an instance of a fieldless root, so the pattern refuses every
    // other field, even one of no size.
    (@fields Fieldless, $this:ident) => {
        let Self { base: $crate::Object { .. } } = $this;
    };

    (@unsendable false) => {
        type Threads = <Self::Base as $crate::ClassType>::Threads;
    };
    (@unsendable true) => {
        type Threads = $crate::__private::Threads<true>;

        const UNSENDABLE: $crate::__private::Bool = true;
    };

    (@threads true, $is_thread_safe:block) => {};
    (@threads false, $is_thread_safe:block) => {
        $crate::__private::thread_safe::<$crate::__private::Checked<Self, $is_thread_safe>>();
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

/// No other module can name this trait, and so none can implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Send + Sync`, so it cannot be a class",
    label = "not `Send + Sync`",
    note = "bound each type parameter by `Send + Sync`, and use `Arc`, `Mutex`, an atomic or `Prop`; or keep the class on one thread with `#[objc_class(unsendable)]`"
)]
pub trait ThreadSafe {}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync> ThreadSafe for T {}

/// Compiles only if `T` is `Send + Sync`.
pub const fn thread_safe<T: ThreadSafe>() {}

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
            type Threads = $crate::__private::Threads<true>;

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
    (
        $protocol:ident $(
            [$($param:ident $([$keyword:ident $kind:ty])?),*]
            [$([$($late:lifetime)*] $bounded:ty [$($bound:path)?] [$($outlives:lifetime)?] [$($maybe:path)?]),*]
        )?,
        $marker:ty, $descriptor:expr
    ) => {
        // This impl has no bounds, because a future's check for `Send` cannot prove `'static`.
        // SAFETY: an `AnyConformer` is an `Object` and nothing more.
        unsafe impl<$($($($keyword)? $param $(: $kind)?,)*)?> $crate::__private::Shares
            for dyn $protocol $(<$($param),*>)? + '_
        where
            $($($($bounded: ?$maybe,)?)*)?
        {
            type Fields = $crate::Object;
        }

        // SAFETY: every object starts with an `Object`, and so passes for an `AnyConformer`.
        unsafe impl<$($($($keyword)? $param $(: $kind)?,)*)?> $crate::Referent for dyn $protocol $(<$($param),*>)?
        where
            $($(for<$($late),*> $bounded: $($bound)? $($outlives)? $(?$maybe)?,)*)?
        {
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
        unsafe impl<$($($($keyword)? $param $(: $kind)?,)*)?> $crate::ProtocolType for dyn $protocol $(<$($param),*>)?
        where
            $($(for<$($late),*> $bounded: $($bound)? $($outlives)? $(?$maybe)?,)*)?
        {
            #[inline]
            fn descriptor() -> &'static $crate::__private::ProtocolDescriptor {
                $descriptor
            }
        }

        // SAFETY: a protocol can view any object.
        unsafe impl<$($($($keyword)? $param $(: $kind)?,)*)? __T> $crate::Upcast<__T> for dyn $protocol $(<$($param),*>)?
        where
            __T: ?$crate::__private::Sized + $protocol $(<$($param),*>)?,
            $($(for<$($late),*> $bounded: $($bound)? $($outlives)? $(?$maybe)?,)*)?
        {
        }

        // SAFETY: an `Id` of a protocol points to an object.
        unsafe impl<$($($($keyword)? $param $(: $kind)?,)*)?> $crate::Inherits<$crate::Object>
            for dyn $protocol $(<$($param),*>)?
        where
            $($(for<$($late),*> $bounded: $($bound)? $($outlives)? $(?$maybe)?,)*)?
        {
        }
    };
}
