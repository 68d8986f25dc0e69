//! What one expectation matches, and how it answers.

use std::fmt;
use std::panic::Location;
use std::sync::{Arc, Mutex};

use super::answers::{
    Answer, Borrowed, Changing, Computed, FnMut1, FnOnce1, Lends, Local, Once, OwnsResult,
};
use super::ledger::Ledger;
use super::matchers::Matchers;
use super::quota::{Quota, Sequence, Times};
use crate::Sel;
use crate::modes::{Arguments, AwaitedOutput, Borrowing, MethodTypes, Output, Resolves};
use crate::raw::{Confined, Family, Fn1, OutputAt};
use crate::support::futures::Ready;

type Predicate<A> =
    dyn for<'m, 's, 'a, 'b, 'c, 'd> Fn(&Arguments<'m, 's, 'a, 'b, 'c, 'd, A>) -> bool + Send + Sync;

/// What an [`Expectation`] has been told. The mock's ledger keeps the latest version.
pub(super) struct Expected<A: MethodTypes<R>, R> {
    pub quota: Arc<Quota>,
    pub predicates: Vec<Arc<Predicate<A>>>,
    pub answer: Option<Arc<dyn Answer<A, R>>>,
}

/// A call that a [`Mock`](super::Mock) expects. It is in force already; these methods refine it.
///
/// Without an answer, the call gets the result type's `Default`, or in a partial mock the real
/// method.
///
/// ```
/// # use objrt::prelude::*;
/// let mock = Mock::partial(&Id::new(Object::new()));
/// mock.expect(method!(Object::hash)).times(1).returns(7);
/// assert_eq!(mock.hash(), 7);
/// ```
pub struct Expectation<'mock, A: MethodTypes<R>, R> {
    expected: Arc<Expected<A, R>>,
    ledger: &'mock Ledger,
    /// Where `expected` is in the ledger.
    index: usize,
}

impl<'mock, A: MethodTypes<R>, R: 'static> Expectation<'mock, A, R> {
    /// Enters a new expectation in `ledger`.
    #[track_caller]
    pub(super) fn new(ledger: &'mock Ledger, selector: Sel) -> Self {
        let quota = Arc::new(Quota::new(selector, Location::caller()));
        let (predicates, answer) = Default::default();
        let expected = Arc::new(Expected { quota, predicates, answer });
        Self { index: ledger.add(expected.quota.clone(), expected.clone()), expected, ledger }
    }

    /// Matches only calls whose arguments equal this tuple's values.
    /// [`Anything`](super::Anything) equals any argument, and
    /// [`RefTo(value)`](super::RefTo) a borrowed one.
    pub fn with(self, args: impl Matchers<A>) -> Self {
        let description = args.describe();
        self.restrict(description, Arc::new(move |actual| args.matches(actual)))
    }

    /// Matches only calls whose tuple of arguments `predicate` accepts.
    pub fn matching(
        self,
        predicate: impl for<'m, 's, 'a, 'b, 'c, 'd> Fn(&Arguments<'m, 's, 'a, 'b, 'c, 'd, A>) -> bool
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.restrict("<predicate>".to_owned(), Arc::new(predicate))
    }

    /// Like [`matching`](Self::matching), for a closure that need not be `Send` or `Sync`. It
    /// matches no call from another thread.
    pub fn matching_local(
        self,
        predicate: impl for<'m, 's, 'a, 'b, 'c, 'd> Fn(&Arguments<'m, 's, 'a, 'b, 'c, 'd, A>) -> bool
        + 'static,
    ) -> Self {
        let predicate = Confined::new(predicate);
        self.matching(move |args| predicate.get().is_some_and(|predicate| predicate(args)))
    }

    fn restrict(self, description: String, predicate: Arc<Predicate<A>>) -> Self {
        self.expected.quota.describe_args(description);
        self.revise(|expected| expected.predicates.push(predicate))
    }

    fn revise(mut self, change: impl FnOnce(&mut Expected<A, R>)) -> Self {
        let Expected { quota, predicates, answer } = &*self.expected;
        let mut expected = Expected {
            quota: quota.clone(),
            predicates: predicates.clone(),
            answer: answer.clone(),
        };
        change(&mut expected);
        self.expected = Arc::new(expected);
        self.ledger.replace(self.index, self.expected.clone());
        self
    }

    /// Sets how many calls there must be: a number, or a range.
    ///
    /// # Panics
    ///
    /// If the range is empty.
    #[track_caller]
    pub fn times(self, times: impl Into<Times>) -> Self {
        let times = times.into();
        self.ledger.change_quota(self.index, |quota| quota.set_times(times));
        self
    }

    /// Refuses every matching call, whatever other expectations say.
    pub fn never(self) -> Self {
        self.times(0)
    }

    /// Makes this the next step of `sequence`. It takes no call until the earlier steps have had
    /// enough, nor once a later step has had one.
    pub fn in_sequence(self, sequence: &Sequence) -> Self {
        self.ledger.change_quota(self.index, |quota| quota.join(sequence));
        self
    }

    /// Answers with what `answer` makes of the tuple of arguments.
    pub fn returning<F>(self, answer: F) -> Self
    where
        F: for<'m, 's, 'a, 'b, 'c, 'd> Fn1<
                Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
                Output<'s, 'a, 'b, 'c, 'd, A, R>,
            > + Send
            + Sync
            + 'static,
    {
        self.answering(Arc::new(Computed(answer)))
    }

    /// Like [`returning`](Self::returning), for a closure that changes what it has captured. Calls
    /// from several threads take turns, and one that the closure itself causes is refused.
    pub fn returning_mut<F>(self, answer: F) -> Self
    where
        F: for<'m, 's, 'a, 'b, 'c, 'd> FnMut1<
                Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
                Output<'s, 'a, 'b, 'c, 'd, A, R>,
            > + Send
            + 'static,
    {
        self.answering(Arc::new(Changing(Mutex::new(answer))))
    }

    /// Expects exactly one call, and answers it with a closure that gives up what it has captured.
    pub fn returning_once<F>(self, answer: F) -> Self
    where
        F: for<'m, 's, 'a, 'b, 'c, 'd> FnOnce1<
                Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
                Output<'s, 'a, 'b, 'c, 'd, A, R>,
            > + Send
            + 'static,
    {
        self.times(1).answering(Arc::new(Once(Mutex::new(Some(answer)))))
    }

    /// Like [`returning`](Self::returning), for a closure that need not be `Send` or `Sync`. The
    /// mock refuses a call that comes to this answer from another thread.
    pub fn returning_local<F>(self, answer: F) -> Self
    where
        F: for<'m, 's, 'a, 'b, 'c, 'd> Fn1<
                Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
                Output<'s, 'a, 'b, 'c, 'd, A, R>,
            > + 'static,
    {
        self.answering(Arc::new(Local(Confined::new(answer))))
    }

    fn answering(self, answer: Arc<dyn Answer<A, R>>) -> Self {
        self.revise(|expected| expected.answer = Some(answer))
    }
}

impl<P: 'static, F: Family> Expectation<'_, Borrowing<P, F>, ()>
where
    Borrowing<P, F>: MethodTypes<()>,
{
    /// Answers with a borrow of `value`: a `String` or a literal for a `&str`, a `Vec` for a slice,
    /// and so on inside an `Option` or a `Result`. The object keeps the value for as long as it lives.
    pub fn returns<V>(self, value: V) -> Self
    where
        V: for<'s, 'a, 'b, 'c, 'd> Lends<'s, Output<'s, 'a, 'b, 'c, 'd, Borrowing<P, F>, ()>>,
    {
        self.answering(Arc::new(Borrowed(Arc::new(value))))
    }
}

impl<A, R: 'static> Expectation<'_, A, R>
where
    A: OwnsResult
        + MethodTypes<R>
        + for<'s, 'a, 'b, 'c, 'd> OutputAt<'s, 'a, 'b, 'c, 'd, R, Output = R>,
{
    /// Answers with a clone of `value`.
    pub fn returns(self, value: R) -> Self
    where
        R: Clone + Send + Sync,
    {
        self.returning(move |_| value.clone())
    }

    /// Expects exactly one call, and answers it with `value`, which need not be `Clone`.
    pub fn returns_once(self, value: R) -> Self
    where
        R: Send,
    {
        self.returning_once(move |_| value)
    }
}

impl<A, R: 'static> Expectation<'_, A, R>
where
    A: MethodTypes<R> + for<'s, 'a, 'b, 'c, 'd> OutputAt<'s, 'a, 'b, 'c, 'd, R, Output: Resolves>,
{
    /// Answers an `async fn` with a future that is ready with what `answer` makes.
    pub fn resolving<F>(self, answer: F) -> Self
    where
        F: for<'m, 's, 'a, 'b, 'c, 'd> Fn1<
                Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
                AwaitedOutput<'s, 'a, 'b, 'c, 'd, A, R>,
            > + Send
            + Sync
            + 'static,
    {
        self.returning(move |args| Resolves::ready(answer(args)))
    }

    /// Answers an `async fn` with a future that is ready with a clone of `value`.
    pub fn resolves<T: Clone + Send + Sync + 'static>(self, value: T) -> Self
    where
        A: for<'s, 'a, 'b, 'c, 'd> OutputAt<'s, 'a, 'b, 'c, 'd, R, Output: Ready<T>>,
    {
        self.returning(move |_| Ready::ready_with(value.clone()))
    }
}

impl<A: MethodTypes<R>, R> fmt::Debug for Expectation<'_, A, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Expectation({})", self.expected.quota)
    }
}

// An expectation's changes are each made whole, under the ledger's lock.
impl<A: MethodTypes<R>, R> std::panic::UnwindSafe for Expectation<'_, A, R> {}
impl<A: MethodTypes<R>, R> std::panic::RefUnwindSafe for Expectation<'_, A, R> {}
