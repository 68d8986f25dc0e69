//! What one expectation matches, and how it answers.

use std::fmt;
use std::panic::Location;
use std::sync::{Arc, Mutex};

use super::answers::{Answer, Borrowed, Computed, Lends, Local, OwnsResult};
use super::ledger::Ledger;
use super::matchers::Matchers;
use super::quota::{Quota, Sequence, Times};
use crate::Sel;
use crate::kit::lock;
use crate::modes::{Arguments, AwaitedOutput, Borrowing, MethodTypes, Output, Resolves};
use crate::raw::{Confined, Family, Fn1, OutputAt};
use crate::support::futures::Ready;

type Predicate<A> =
    dyn for<'m, 's, 'a, 'b, 'c, 'd> Fn(&Arguments<'m, 's, 'a, 'b, 'c, 'd, A>) -> bool + Send + Sync;

/// What an [`Expectation`] has been told, which stays in the mock's ledger.
pub(super) struct Expected<A: MethodTypes<R>, R> {
    pub quota: Arc<Quota>,
    predicates: Mutex<Vec<Arc<Predicate<A>>>>,
    answer: Mutex<Option<Arc<dyn Answer<A, R>>>>,
}

impl<A: MethodTypes<R>, R> Expected<A, R> {
    pub fn matches<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        &self,
        args: &Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> bool {
        let predicates = lock(&self.predicates).clone();
        predicates.iter().all(|predicate| predicate(args))
    }

    pub fn answer(&self) -> Option<Arc<dyn Answer<A, R>>> {
        lock(&self.answer).clone()
    }
}

/// A call that a [`Mock`](super::Mock) expects. It is in force already; these methods refine it.
///
/// Without an answer, the call gets the result type's `Default`, or in a partial mock the real
/// method.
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

    fn restrict(self, description: String, predicate: Arc<Predicate<A>>) -> Self {
        self.expected.quota.describe_args(description);
        lock(&self.expected.predicates).push(predicate);
        self
    }

    /// Sets how many calls there must be: a number, or a range.
    ///
    /// # Panics
    ///
    /// If the range is empty.
    #[track_caller]
    pub fn times(self, times: impl Into<Times>) -> Self {
        self.ledger.set_times(self.index, times.into());
        self
    }

    /// Refuses every matching call, whatever other expectations say.
    pub fn never(self) -> Self {
        self.times(0)
    }

    /// Makes this the next step of `sequence`. It takes no call until the earlier steps have had
    /// enough, nor once a later step has had one.
    pub fn in_sequence(self, sequence: &Sequence) -> Self {
        self.expected.quota.join(sequence);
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
        let _earlier = lock(&self.expected.answer).replace(answer);
        self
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
        let value = Mutex::new(Some(value));
        self.times(1).returning(move |_| {
            let value = lock(&value).take();
            value.expect("`returns_once` has one value, so `times` should not allow more calls")
        })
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
