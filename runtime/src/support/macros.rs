//! The macros that are expressions. Each passes `$crate` to its procedural half.

/// Sends a message by selector, and panics if that fails.
///
/// ```
/// use objrt::prelude::*;
///
/// #[objc_class]
/// #[derive(Default)]
/// struct Person;
///
/// #[objc_class]
/// impl Person {
///     fn greet(&self, other: &str, times: usize) -> String {
///         format!("hello {other}! ").repeat(times)
///     }
/// }
///
/// let someone: Id<Object> = Id::new(Person::default()).upcast();
/// let text = msg_send![someone, greet: "Ann", times: 1_usize => String];
/// assert_eq!(text, "hello Ann! ");
/// ```
///
/// | Part | Can be |
/// |---|---|
/// | receiver | any [`Receiver`](crate::Receiver), or `super` inside a method |
/// | arguments | up to twelve `'static` values, `&T`, `&mut T` or `Option<&T>` |
/// | `=> Type` | the result's type; without it, any result but a future is dropped |
///
/// Types are checked at run time and must match exactly, so a literal needs its suffix. Objects
/// widen to their superclasses, and `&String`, `&Vec<T>` and `&Id<T>` go as `&str`, `&[T]` and
/// `&T`. A `None` receiver runs nothing and gives a [stand-in](crate::StandIn::Default): the
/// result's `Default` or an `Err`, but never a new object.
///
/// # Panics
///
/// With the text of a [`SendError`](crate::SendError), at the caller's line.
#[macro_export]
macro_rules! msg_send {
    ($($message:tt)*) => {
        $crate::__private::msg_send!($crate $($message)*)
    };
}

/// Like [`msg_send!`], but returns a failure as a [`SendError`](crate::SendError), with no
/// unwinding.
///
/// ```
/// use objrt::prelude::*;
///
/// let object = Id::new(Object::new());
/// assert!(matches!(try_msg_send![object, fly], Err(SendError::Unrecognized { .. })));
/// ```
#[macro_export]
macro_rules! try_msg_send {
    ($($message:tt)*) => {
        $crate::__private::try_msg_send!($crate $($message)*)
    };
}

/// A typed call to a class method that the class may have inherited. Rust finds `Cat::label()` only
/// if `Cat` itself declares it. For an `impl Trait` parameter it takes the concrete type, such as a
/// `String` for `impl Into<String>`.
///
/// ```
/// use objrt::prelude::*;
///
/// #[objc_class]
/// struct Animal;
///
/// #[objc_class]
/// impl Animal {
///     fn label(#[receiver] class: Class, count: u8) -> String {
///         format!("{count} × {class}")
///     }
/// }
///
/// #[objc_class(extends = Animal)]
/// struct Cat;
///
/// assert_eq!(class_call!(Cat::label(2)), "2 × Cat");
/// ```
///
/// # Panics
///
/// As any typed call does, if the send fails.
#[macro_export]
macro_rules! class_call {
    ($($call:tt)*) => {
        $crate::__private::class_call!($crate $($call)*)
    };
}

/// A selector, checked at compile time and interned once. Objective-C's `@selector`.
///
/// ```
/// assert_eq!(objrt::sel!(note:level:).name(), "note:level:");
/// ```
#[macro_export]
macro_rules! sel {
    ($($selector:tt)*) => {
        $crate::__private::sel!($crate $($selector)*)
    };
}

/// An [`Imp`](crate::Imp) from a closure whose parameters' types are written out.
///
/// The first parameter is the receiver: a reference to a class's type, or a
/// [`Class`](crate::Class) for a class method. One marked `#[cmd]` gets the selector. The closure
/// captures by value, and must be `Send + Sync + 'static`.
///
/// ```
/// use objrt::prelude::*;
///
/// let name = imp!(|class: Class, #[cmd] sel: Sel| -> String { format!("+[{class} {sel}]") });
/// Object::class().metaclass().add_method(sel!(whoAmI), name)?;
/// assert_eq!(msg_send![Object::class(), whoAmI => String], "+[Object whoAmI]");
/// # Ok::<(), ClassError>(())
/// ```
#[macro_export]
macro_rules! imp {
    ($($closure:tt)*) => {
        $crate::__private::imp!($crate $($closure)*)
    };
}

/// Names a method, with its types, for a hook or a mock: a [`MethodRef`](crate::MethodRef).
///
/// | Write | For a method of |
/// |---|---|
/// | `method!(Person::greet)` | a class, or one that it inherits |
/// | `method!(<dyn Store>::put)` | a protocol |
/// | `method!(<Person as Manners>::bow)` | a category |
///
/// ```
/// use objrt::prelude::*;
///
/// assert_eq!(method!(Object::is_equal).selector(), sel!(isEqual:));
/// ```
#[macro_export]
macro_rules! method {
    ($($path:tt)*) => {
        $crate::__private::method!($crate $($path)*)
    };
}

/// Names a property that has a setter, with its type: a [`PropertyRef`](crate::PropertyRef).
///
/// ```
/// use objrt::prelude::*;
///
/// #[objc_class]
/// struct Doc {
///     #[property]
///     title: Prop<String>,
/// }
///
/// assert_eq!(property!(Doc::title).setter().selector(), sel!(set_title:));
/// ```
#[macro_export]
macro_rules! property {
    ($($path:tt)*) => {
        $crate::__private::property!($crate $($path)*)
    };
}
