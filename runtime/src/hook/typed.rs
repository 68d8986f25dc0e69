//! Hooks that take a method's arguments as Rust values.

use std::fmt;
use std::marker::PhantomData;

use crate::modes::{Arguments, MethodTypes, Output, Subject};
use crate::raw::{Fn2, Fn3, InvocationFn, Link, Linking, Outlives, TypedHook};
use crate::send::failure::throw_failure;
use crate::{Continuation, Object, Referent, Sel, SendError};

/// Names a closure's bound, which holds for all the lifetimes that a method can have.
macro_rules! closure_traits {
    ($($(#[$doc:meta])* $name:ident: $bound:path $(, $threads:ident)*;)*) => {$(
        $(#[$doc])*
        pub trait $name<T: ?Sized + 'static, S: Subject<T>, A: MethodTypes<R>, R>:
            for<'n, 'm, 's, 'a, 'b, 'c, 'd> $bound $(+ $threads)* + 'static
        {
        }

        impl<T: ?Sized + 'static, S: Subject<T>, A: MethodTypes<R>, R, F> $name<T, S, A, R> for F
        where
            F: for<'n, 'm, 's, 'a, 'b, 'c, 'd> $bound $(+ $threads)* + 'static,
        {
        }
    )*};
}

closure_traits! {
    /// A closure `|this, args, next| -> Output`, for [`Hook::new`](crate::Hook::new).
    ///
    /// ```
    /// # use objrt::{modes::{Around, Instance}, *};
    /// fn on_hash(around: impl Around<Object, Instance, (), u64>) -> Hook {
    ///     Hook::new(method!(Object::hash), around)
    /// }
    /// let _token = on_hash(|_, (), next| next.call(()) % 8).install().unwrap();
    /// assert!(Id::new(Object::new()).hash() < 8);
    /// ```
    Around: Fn3<
        S::This<'s>,
        Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
        Continuation<S::Link<'n>, A, R, A::Receiver<'s>>,
        Output<'s, 'a, 'b, 'c, 'd, A, R>,
    >, Send, Sync;

    /// An [`Around`] that need not be `Send` or `Sync`, for
    /// [`Hook::new_local`](crate::Hook::new_local).
    ///
    /// ```
    /// # use objrt::prelude::*;
    /// let rc = std::rc::Rc::new(7);
    /// let hook = Hook::new_local(method!(Object::hash), move |_, (), _next| *rc);
    /// assert!(hook.install().is_err()); // it is not `on` an `unsendable` object
    /// ```
    LocalAround: Fn3<
        S::This<'s>,
        Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
        Continuation<S::Link<'n>, A, R, A::Receiver<'s>>,
        Output<'s, 'a, 'b, 'c, 'd, A, R>,
    >;

    /// A closure `|this, args, next| -> Result<Output, SendError>`, for
    /// [`Hook::try_new`](crate::Hook::try_new).
    ///
    /// ```
    /// # use objrt::prelude::*;
    /// let refuse = Hook::try_new(method!(Object::hash), |_, (), _next| Err(SendError::other("no")));
    /// let _token = refuse.install().unwrap();
    /// assert!(try_msg_send![Id::new(Object::new()), hash => u64].is_err());
    /// ```
    TryAround: Fn3<
        S::This<'s>,
        Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
        Continuation<S::Link<'n>, A, R, A::Receiver<'s>>,
        Result<Output<'s, 'a, 'b, 'c, 'd, A, R>, SendError>,
    >, Send, Sync;

    /// A closure `|this, args| -> Output`, for [`Hook::instead`](crate::Hook::instead).
    ///
    /// ```
    /// # use objrt::prelude::*;
    /// let _token = Hook::instead(method!(Object::hash), |_this, ()| 7).install().unwrap();
    /// assert_eq!(Id::new(Object::new()).hash(), 7);
    /// ```
    Instead: Fn2<S::This<'s>, Arguments<'m, 's, 'a, 'b, 'c, 'd, A>, Output<'s, 'a, 'b, 'c, 'd, A, R>>, Send, Sync;
}

impl<L: Link, A: MethodTypes<R>, R: 'static, This> Continuation<L, A, R, This> {
    /// Goes on with these arguments, and returns the result.
    ///
    /// # Panics
    ///
    /// If the rest of the send fails, as one to a method that is only declared can. If the sender
    /// takes errors, this unwinds only out of the hook, and the sender gets the error. Under
    /// `panic = "abort"` it aborts, so use [`try_call`](Self::try_call) there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn call<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        &self,
        args: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Output<'s, 'a, 'b, 'c, 'd, A, R>
    where
        This: Outlives<'s>,
    {
        match self.try_call(args) {
            Ok(result) => result,
            Err(error) => self.fail(error),
        }
    }

    #[cold]
    #[track_caller]
    fn fail<'s, 'a, 'b, 'c, 'd>(&self, error: SendError) -> Output<'s, 'a, 'b, 'c, 'd, A, R>
    where
        This: Outlives<'s>,
    {
        if cfg!(panic = "unwind") && self.sender_takes_errors() {
            throw_failure(error);
        }
        match self.rescue(error) {
            Ok(result) => result,
            Err(error) => error.raise(),
        }
    }
}

impl<L, A, R, This> fmt::Debug for Continuation<L, A, R, This> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Next").finish_non_exhaustive()
    }
}

struct LinkOf<T: ?Sized, S>(PhantomData<T>, PhantomData<S>);

impl<T: ?Sized, S: Subject<T>> Linking for LinkOf<T, S> {
    type Link<'n> = S::Link<'n>;
}

/// The two ways into `hook`: from an invocation, and directly.
pub(super) fn entries<T: ?Sized + Referent, S: Subject<T>, A: MethodTypes<R>, R: 'static>(
    hook: impl TryAround<T, S, A, R>,
) -> (Box<InvocationFn>, TypedHook) {
    TypedHook::entries::<LinkOf<T, S>, A, R, _>(move |target, args, next| {
        hook(
            S::view(target).ok_or_else(|| wrong_receiver::<T>(target, next.selector()))?,
            args,
            next,
        )
    })
}

#[cold]
fn wrong_receiver<T: ?Sized + Referent>(target: &Object, selector: Sel) -> SendError {
    if !target.is_placed() {
        return SendError::Unplaced { selector };
    }
    let (class, expected) = (target.isa().visible(), std::any::type_name::<T>());
    match target.is_on_own_thread() {
        true => SendError::WrongReceiver { class, selector, expected },
        false => target.wrong_thread(selector),
    }
}
