//! What the service gains from outside. No hook but [`outage`] names a method or its types.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use objrt::prelude::*;
use tokio::time::{sleep, timeout};
use tracing::Instrument;

use crate::backends::Database;
use crate::ports::PaymentsProxy;

tokio::task_local! {
    /// Whether the task works for a member of staff.
    pub static IS_STAFF: bool;
}

/// The methods that [`authorization`] protects.
pub fn protected() -> Pointcut {
    Pointcut::all().tagged("staff")
}

/// Refuses anyone who is not known to be staff.
pub fn authorization() -> Hook {
    Hook::matching(protected(), |invocation| match IS_STAFF.try_get() {
        Ok(true) => invocation.proceed(),
        _ => invocation.set_error_result(SendError::other("staff only")),
    })
}

/// Puts each call in a span, which covers its awaited work.
pub fn spans() -> Hook {
    Hook::matching(Pointcut::all(), |invocation| {
        let span = tracing::info_span!("call", method = %invocation.selector());
        match invocation.is_async() {
            true => {
                invocation.continue_async(async |mut call| call.proceed().instrument(span).await)
            }
            false => span.in_scope(|| invocation.proceed()),
        }
    })
}

/// Rolls back a call that fails, panics or is cancelled.
pub fn transactions(database: Database) -> Hook {
    Hook::matching(Pointcut::all().tagged("transactional"), move |invocation| {
        let database = database.clone();
        invocation.continue_async(async move |mut call| {
            let transaction = database.begin().await;
            let output = call.proceed().await?;
            if !output.is_err() {
                transaction.commit();
            }
            Ok(output)
        })
    })
}

/// Tries a remote call again after each pause, for as long as it cannot connect.
pub fn retries(pauses: [Duration; 3]) -> Hook {
    Hook::matching(Pointcut::all().tagged("remote"), move |invocation| {
        invocation.continue_async(async move |mut call| {
            for pause in pauses {
                let output = call.proceed_cloned().await?;
                if output.error().map(io::Error::kind) != Some(ErrorKind::ConnectionRefused) {
                    return Ok(output);
                }
                tracing::warn!("retrying in {pause:?}");
                sleep(pause).await;
            }
            call.proceed().await
        })
    })
}

/// Gives up on a remote call that takes longer than `limit`.
pub fn deadline(limit: Duration) -> Hook {
    Hook::matching(Pointcut::all().tagged("remote"), move |invocation| {
        invocation.continue_async(async move |mut call| {
            match timeout(limit, call.proceed()).await {
                Ok(output) => output,
                Err(elapsed) => call.error_output(SendError::other(elapsed)).await,
            }
        })
    })
}

/// Makes the next `count` charges fail to connect.
pub fn outage(count: u32) -> Hook {
    let attempts = AtomicU32::new(0);
    Hook::new(method!(PaymentsProxy::charge), move |_, args, next| {
        match attempts.fetch_add(1, Relaxed) < count {
            true => Box::pin(async { Err(ErrorKind::ConnectionRefused.into()) }),
            false => next.call(args),
        }
    })
}

/// All but [`outage`], outermost first.
pub fn all(database: Database) -> [Hook; 5] {
    let pauses = [1, 2, 4].map(Duration::from_millis);
    [
        spans().label("spans"),
        authorization().label("authorization"),
        transactions(database).label("transactions"),
        retries(pauses).label("retries"),
        deadline(Duration::from_millis(200)).label("deadline"),
    ]
}
