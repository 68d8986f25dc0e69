//! A whole async service with authorization, timing and a retry: as hooks, and as wrappers.

use std::io::Error;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use objrt::prelude::*;
use objrt_bench_subjects::service::*;

use crate::harness::Table;

fn place(orders: &impl Orders, x: u64) -> u64 {
    let mut order = orders.place("ann", ["tea", "coffee", "milk"][x as usize % 3]);
    loop {
        if let Poll::Ready(receipt) = order.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return x + receipt.expect("a second attempt succeeds").len() as u64;
        }
    }
}

fn typed_hooks() -> [Hook; 3] {
    let place = method!(OrdersProxy::place);
    [
        Hook::new(place, |_, args, next| match args.0 {
            "guest" => Box::pin(async { Err(Error::other("denied")) }),
            _ => next.call(args),
        }),
        Hook::new(place, |_, args, next| Box::pin(timed(next.call(args)))),
        Hook::new(method!(PaymentsProxy::charge), |_, args, next| {
            Box::pin(async move {
                match next.call(args).await {
                    Err(_) => next.call(args).await,
                    paid => paid,
                }
            })
        }),
    ]
}

fn untyped_hooks() -> [Hook; 3] {
    let orders = || Pointcut::tree(OrdersProxy::class());
    [
        Hook::matching(orders(), |invocation| match invocation.arg::<str>(0)? {
            "guest" => invocation.set_error_result(SendError::other("denied")),
            _ => invocation.proceed(),
        }),
        Hook::matching(orders(), |invocation| {
            invocation.continue_async(async |mut call| timed(call.proceed()).await)
        }),
        Hook::matching(Pointcut::tree(PaymentsProxy::class()), |invocation| {
            invocation.continue_async(async |mut call| {
                let first = call.proceed_cloned().await?;
                if first.is_err() { call.proceed().await } else { Ok(first) }
            })
        }),
    ]
}

pub fn rows(table: &mut Table) {
    let checkout = Checkout::new(Retried(Arc::new(Bank::default())));
    table.row("service, wrappers", &Authorized(Arc::new(Timed(Arc::new(checkout)))), place);

    let orders = OrdersProxy::new(Checkout::new(PaymentsProxy::new(Bank::default())));
    for (name, hooks) in [("typed", typed_hooks()), ("untyped", untyped_hooks())] {
        let _hooks = hooks.map(|hook| hook.install().expect("the hook fits"));
        table.row(&format!("service, {name} hooks"), &orders, place);
    }
}
