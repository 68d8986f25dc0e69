//! What a body that takes `impl AsRef<T>` is given, once the typed call has made that concrete.

use std::fmt;

/// A `&T`, which is itself `AsRef<T>` only if `T` is.
pub struct Referred<'a, T: ?Sized>(pub &'a T);

impl<T: ?Sized> AsRef<T> for Referred<'_, T> {
    #[inline]
    fn as_ref(&self) -> &T {
        self.0
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Referred<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A `Box<dyn AsRef<T>>`, which is itself only `AsRef<dyn AsRef<T>>`.
#[derive(Debug)]
pub struct Referrer<B: ?Sized>(pub Box<B>);

impl<T: ?Sized, B: ?Sized + AsRef<T>> AsRef<T> for Referrer<B> {
    #[inline]
    fn as_ref(&self) -> &T {
        (*self.0).as_ref()
    }
}
