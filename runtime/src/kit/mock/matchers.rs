//! Comparing a call's arguments with the expected ones.

use std::fmt::{self, Debug};

use super::showing::show;
use crate::modes::{Arguments, Borrowing, Mode, Parameters};
use crate::raw::{Parameter, ValueAt, for_each_arity};

/// Equal to every value: the wildcard of [`Expectation::with`](super::Expectation::with).
///
/// ```
/// # use objrt::prelude::*;
/// let mock = Mock::partial(&Id::new(Object::new()));
/// mock.expect(method!(Object::is_equal)).with((objrt::mock::Anything,)).returns(true);
/// assert!(mock.is_equal(&Object::class()));
/// ```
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
///
/// ```
/// assert_eq!(objrt::mock::RefTo(7), &7);
/// ```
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
///
/// ```
/// # use objrt::{mock::{Anything, Matchers}, modes::{Own, Ref}};
/// assert!(Matchers::<(Ref<str>, Own<u8>)>::matches(&("age", Anything), &("age", 7)));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be compared with the method's arguments",
    note = "write a tuple with a value, or `Anything`, for each argument: `(\"key\",)` for one"
)]
pub trait Matchers<A: Parameters>: Send + Sync + 'static {
    /// Whether each value equals its argument.
    fn matches<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        &self,
        args: &Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> bool;

    /// The values, as a failure message shows them.
    fn describe(&self) -> String;
}

macro_rules! matchers {
    () => {};
    ($($param:ident $value:ident $index:tt)*) => {
        matchers!(@impl [$($param: Mode,)*] ($($param,)*); $($param $value $index)*);
        matchers!(@impl [$($param: Parameter,)* F: 'static,] Borrowing<($($param,)*), F>; $($param $value $index)*);
    };
    (@impl [$($generics:tt)*] $params:ty; $($param:ident $value:ident $index:tt)*) => {
        #[allow(non_camel_case_types, reason = "the list has no other names to spare")]
        impl<$($generics)* $($value),*> Matchers<$params> for ($($value,)*)
        where
            $($value: for<'m, 's, 'a, 'b, 'c, 'd> PartialEq<<$param as ValueAt<'m, 's, 'a, 'b, 'c, 'd>>::Value>,)*
            $($value: Debug + Send + Sync + 'static,)*
        {
            fn matches<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
                &self,
                args: &Arguments<'m, 's, 'a, 'b, 'c, 'd, $params>,
            ) -> bool {
                $(self.$index == args.$index)&&*
            }

            fn describe(&self) -> String {
                [$(show(&self.$index)),*].join(", ")
            }
        }
    };
}

for_each_arity!(matchers);
