//! `async fn` methods, beside `async-trait` and a boxed tower layer. Every future is ready at once.

use std::convert::Infallible;
use std::hint::black_box;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use objrt::BoxFuture;
use objrt::prelude::*;
use objrt_bench_subjects::asynchronous::{CachedIndex, Index, Lookup, PlainIndex, PlainLookup};
use tower::util::BoxService;
use tower::{Service, service_fn};

use crate::harness::Table;

#[inline(always)]
fn finish<F: Future>(future: F) -> F::Output {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => output,
        Poll::Pending => unreachable!("no subject waits"),
    }
}

/// Keeps the compiler from seeing through the box, which an executor would not let it do.
#[inline(always)]
pub fn boxed<T>(future: BoxFuture<'_, T>) -> T {
    finish(black_box(future))
}

async fn timed<F: Future>(work: F) -> F::Output {
    let start = Instant::now();
    let output = work.await;
    black_box(start.elapsed());
    output
}

struct Timing<S>(S);

impl<S: Service<u64, Future: Send + 'static>> Service<u64> for Timing<S> {
    type Response = S::Response;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<S::Response, S::Error>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, x: u64) -> Self::Future {
        Box::pin(timed(self.0.call(x)))
    }
}

pub fn rows(table: &mut Table) {
    let plain: Arc<dyn PlainLookup> = Arc::new(PlainIndex(1));
    table.row("async call, async-trait", &plain, |this, x| boxed(this.next(x)));

    let next = |this: &Index, x| boxed(this.next(x));
    let (index, cached) = (Id::new(Index::default()), Id::new(CachedIndex::default()));
    table.row("async call, own", &*index, next);
    table.row("async call, overridden", &*cached.upcast::<Index>(), next);
    let lookup = index.clone().upcast::<dyn Lookup>();
    table.row("async call, borrowing, through a protocol", &lookup, |this, x| {
        boxed(this.find("key", x))
    });

    let service = service_fn(move |x| {
        let plain = plain.clone();
        async move { Ok::<_, Infallible>(plain.next(x).await) }
    });
    let mut layered = BoxService::new(Timing(service));
    table.row("async timing, a boxed tower layer", &(), |(), x| {
        _ = layered.poll_ready(&mut Context::from_waker(Waker::noop()));
        let Ok(x) = boxed(layered.call(x));
        x
    });

    let typed = Hook::new(method!(Index::next), |_, args, next| Box::pin(timed(next.call(args))));
    let untyped = Hook::matching(Pointcut::tree(Index::class()), |invocation| {
        invocation.continue_async(async |mut call| timed(call.proceed()).await)
    });
    for (name, hook) in [("one hook", typed), ("one untyped hook", untyped)] {
        let _hook = hook.install().expect("the hook fits");
        table.row(&format!("async timing, {name}"), &*index, next);
    }
}
