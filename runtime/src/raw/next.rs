//! The rest of a send, as a typed hook holds it.

#![allow(missing_docs, reason = "the items that users name have their documentation")]

use std::marker::PhantomData;
use std::sync::Arc;

use smallvec::SmallVec;

use super::lifetimes::{Erased, relabel};
use super::{Arguments, Invariant, Message, MethodTypes, Outlives, Output, Sender};
use super::{ShapeOf, TypedSend};
use crate::class::hooks::chain::Rest;
use crate::class::hooks::interceptor::Interceptor;
use crate::raw::shape::Shape;
use crate::send::invocation::hops::SavedHops;
use crate::{Id, Imp, Object, Sel, SendError};

/// The rest of a send, as a typed hook sees it: any further hooks, and then the method. It is
/// either a [`Next`] or an [`AsyncNext`].
///
/// A hook may call it once, several times, or not at all. `This` is for a result that borrows from
/// the receiver, and says how long that lives.
///
/// ```
/// # use objrt::prelude::*;
/// let object = Id::new(Object::new());
/// let hook = Hook::try_new(method!(Object::hash), |_, args, next| {
///     assert_eq!(next.selector(), sel!(hash));
///     next.try_call(args)
/// });
/// let _token = hook.on(&object).install().unwrap();
/// object.hash();
/// ```
pub struct Continuation<L, A, R, This = ()> {
    link: L,
    /// The shape of `A` and `R`.
    shape: &'static Shape,
    types: Invariant<(A, R, This)>,
}

/// What a hook on an ordinary method gets. It borrows the send, and so cannot outlive the hook.
///
/// ```
/// # use objrt::prelude::*;
/// let shout = Hook::new(method!(Object::description), |_, (), next| next.call(()).to_uppercase());
/// let _token = shout.install().unwrap();
/// assert!(Id::new(Object::new()).description().starts_with("<OBJECT"));
/// ```
pub type Next<'n, A, R, This = ()> = Continuation<OnStack<'n>, A, R, This>;

/// What a hook on an `async fn` gets. It is owned, `Clone` and `Send`, so the hook can move it into
/// its future.
///
/// ```
/// # use objrt::prelude::*;
/// # use std::task::{Context, Poll::Ready, Waker};
/// # fn block_on<T>(mut future: impl Future<Output = T> + Unpin) -> T {
/// #     let poll = std::pin::Pin::new(&mut future).poll(&mut Context::from_waker(Waker::noop()));
/// #     if let Ready(output) = poll { output } else { unreachable!() }
/// # }
/// #[objc_protocol]
/// trait Job {
///     async fn run(&self) -> u8;
/// }
///
/// let (job, run) = (Mock::<dyn Job>::new(), method!(<dyn Job>::run));
/// job.stub(run).resolves(7);
/// let hook = Hook::new(run, |_, (), next| Box::pin(async move { next.call(()).await + 1 }));
/// let _token = hook.on(&job).install().unwrap();
/// assert_eq!(block_on(job.run()), 8);
/// ```
pub type AsyncNext<A, R, This = ()> = Continuation<Detached, A, R, This>;

/// The rest of a send that is under way.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, reason = "no user has one")]
pub struct OnStack<'n> {
    pub(super) send: &'n TypedSend<'n>,
    pub(super) rest: &'n Rest<'n>,
}

/// The rest of a send that may have returned.
#[derive(Clone)]
#[allow(missing_debug_implementations, reason = "no user has one")]
pub struct Detached {
    pub(super) message: OwnedMessage,
    rest: OwnedRest,
}

/// Stack space in which a [`Detached`] send is under way again.
#[derive(Default)]
#[allow(missing_debug_implementations, reason = "no user has one")]
pub struct Room<'a>(Option<(TypedSend<'a>, Rest<'a>)>);

/// A [`Message`] that retains its target.
#[derive(Clone)]
pub(super) struct OwnedMessage {
    pub target: Id<Object>,
    pub selector: Sel,
    pub sender: Sender,
    pub is_super_send: bool,
    pub hops: SavedHops,
}

#[derive(Clone)]
pub(super) struct OwnedRest {
    hooks: SmallVec<[Arc<Interceptor>; 2]>,
    imp: Imp,
}

impl OwnedMessage {
    #[inline]
    pub fn borrow(&self) -> Message<'_> {
        Message { target: &self.target, selector: self.selector, sender: self.sender }
    }
}

impl OwnedRest {
    #[inline]
    pub fn new(rest: Rest<'_>) -> Self {
        let mut hooks = SmallVec::new();
        rest.hooks.iter().for_each(|hook| hooks.push(hook.clone()));
        Self { hooks, imp: rest.imp.clone() }
    }

    #[inline]
    pub fn borrow(&self) -> Rest<'_> {
        Rest { hooks: &self.hooks, imp: &self.imp }
    }
}

#[allow(private_interfaces, reason = "no code outside can use a value of a private type")]
mod sealed {
    use super::{Detached, Message, OnStack};

    pub trait Sealed {
        fn message(&self) -> Message<'_>;
    }

    impl Sealed for OnStack<'_> {
        #[inline]
        fn message(&self) -> Message<'_> {
            self.send.message
        }
    }

    impl Sealed for Detached {
        #[inline]
        fn message(&self) -> Message<'_> {
            self.message.borrow()
        }
    }
}

/// How a [`Continuation`] holds its send.
pub trait Link: sealed::Sealed {
    #[doc(hidden)]
    fn open<'a>(&'a self, room: &'a mut Room<'a>) -> OnStack<'a>;
}

/// A link that can be made from a send that lasts for `'n`.
pub trait LinkFrom<'n>: Link {
    #[doc(hidden)]
    fn new(send: OnStack<'n>) -> Self;
}

impl Link for OnStack<'_> {
    #[inline(always)]
    fn open<'a>(&'a self, _: &'a mut Room<'a>) -> OnStack<'a> {
        *self
    }
}

impl<'n> LinkFrom<'n> for OnStack<'n> {
    #[inline(always)]
    fn new(send: Self) -> Self {
        send
    }
}

impl Link for Detached {
    #[inline]
    fn open<'a>(&'a self, room: &'a mut Room<'a>) -> OnStack<'a> {
        let (send, rest) = room.0.insert((TypedSend::detached(&self.message), self.rest.borrow()));
        OnStack { send, rest }
    }
}

impl LinkFrom<'_> for Detached {
    #[inline]
    fn new(OnStack { send, rest }: OnStack<'_>) -> Self {
        let mut message = send.to_owned();
        // Only a sender that polls the future is still there to take an error.
        message.sender.takes_errors &= message.sender.is_polled;
        Self { message, rest: OwnedRest::new(*rest) }
    }
}

impl<L: Link, A: MethodTypes<R>, R: 'static, This> Continuation<L, A, R, This> {
    /// # Safety
    ///
    /// `shape` is that of `A` and `R`. If they borrow from the receiver, the link's target is the
    /// object that the sender named, and `This` says how long the sender has borrowed it.
    #[inline(always)]
    pub(super) unsafe fn new(link: L, shape: &'static Shape) -> Self {
        Self { link, shape, types: PhantomData }
    }

    /// Like [`call`](Self::call), but returns a failure.
    ///
    /// # Errors
    ///
    /// If the rest of the send fails.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn try_call<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        &self,
        args: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Result<Output<'s, 'a, 'b, 'c, 'd, A, R>, SendError>
    where
        This: Outlives<'s>,
    {
        let mut room = Room::default();
        let OnStack { send, rest } = self.link.open(&mut room);
        // SAFETY: the shape is that of these types, and the target outlives `'s`.
        unsafe {
            let types = ShapeOf::<Erased<A, R>, A::StaticOutput>::assume(self.shape);
            Ok(relabel(send.resume(*rest, types, relabel(args))?))
        }
    }

    /// Offers a failure to the rescuers, which have no arguments left to borrow from.
    pub(crate) fn rescue<'s, 'a, 'b, 'c, 'd>(
        &self,
        error: SendError,
    ) -> Result<Output<'s, 'a, 'b, 'c, 'd, A, R>, SendError>
    where
        This: Outlives<'s>,
    {
        let mut room = Room::default();
        let send = self.link.open(&mut room).send;
        // SAFETY: as in `try_call`.
        unsafe { relabel(send.rescue::<Erased<A, R>, A::StaticOutput>(error)) }
    }

    /// The object that the message is for, for code that is generic over its type.
    #[inline]
    pub fn target(&self) -> &Object {
        self.message().target
    }

    /// The selector that was sent.
    pub fn selector(&self) -> Sel {
        self.message().selector
    }

    #[inline]
    fn message(&self) -> Message<'_> {
        self.link.message()
    }

    pub(crate) fn sender_takes_errors(&self) -> bool {
        self.message().sender.takes_errors
    }
}

impl<A, R, This> Clone for AsyncNext<A, R, This> {
    fn clone(&self) -> Self {
        Self { link: self.link.clone(), ..*self }
    }
}
