//! Comparing a call's arguments with the expected ones.

use std::fmt::{self, Debug};

use super::showing::show;
use crate::modes::{Args, Mode};

/// Equal to every value: the wildcard of [`Expectation::with`](super::Expectation::with).
#[derive(Clone, Copy)]
pub struct Anything;

impl<T: ?Sized> PartialEq<T> for Anything {
    fn eq(&self, _: &T) -> bool {
        true
    }
}

impl Debug for Anything {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}

/// Equal to a reference to its value: what [`Expectation::with`](super::Expectation::with) takes
/// for a `&T` or `&mut T` parameter, where `T` and `&T` cannot be compared directly.
#[derive(Clone, Copy)]
pub struct RefTo<V>(pub V);

impl<V: PartialEq<T>, T: ?Sized> PartialEq<&T> for RefTo<V> {
    fn eq(&self, argument: &&T) -> bool {
        self.0 == **argument
    }
}

impl<V: PartialEq<T>, T: ?Sized> PartialEq<&mut T> for RefTo<V> {
    fn eq(&self, argument: &&mut T) -> bool {
        self.0 == **argument
    }
}

impl<V: Debug> Debug for RefTo<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A tuple with one value for each of the parameters `A`, which can be compared with it by `==`.
///
/// A matcher of your own is any `Debug` type that implements `PartialEq` for the parameter.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be compared with the method's arguments",
    note = "write a tuple with a value, or `Anything`, for each argument: `(\"key\",)` for one"
)]
pub trait Matchers<A: Args>: Send + Sync + 'static {
    /// Whether each value equals its argument.
    fn matches(&self, args: &A::Values<'_>) -> bool;

    /// The values, as a failure message shows them.
    fn describe(&self) -> String;
}

macro_rules! matchers {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $value:ident $mode:ident $index:tt $($rest:tt)*) => {
        matchers!(@impl $($done)* $value $mode $index);
        matchers!([$($done)* $value $mode $index] $($rest)*);
    };
    (@impl $($value:ident $mode:ident $index:tt)*) => {
        impl<$($value, $mode: Mode),*> Matchers<($($mode,)*)> for ($($value,)*)
        where
            $($value: for<'a> PartialEq<$mode::Value<'a>> + Debug + Send + Sync + 'static,)*
        {
            fn matches(&self, args: &<($($mode,)*) as Args>::Values<'_>) -> bool {
                $(self.$index == args.$index)&&*
            }

            fn describe(&self) -> String {
                [$(show(&self.$index)),*].join(", ")
            }
        }
    };
}

matchers! {
    [] V0 A0 0 V1 A1 1 V2 A2 2 V3 A3 3 V4 A4 4 V5 A5 5
    V6 A6 6 V7 A7 7 V8 A8 8 V9 A9 9 V10 A10 10 V11 A11 11
}
