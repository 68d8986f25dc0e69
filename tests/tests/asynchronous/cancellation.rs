//! A future can be dropped at any await.

use std::task::{Context, Waker};

use objrt::prelude::*;
use objrt_tests::stores::pause;
use objrt_tests::support::{Drops, Tracked};

use crate::{finish, hook_all};

#[objc_class]
struct Worker {
    _alive: Tracked,
}

#[objc_class]
impl Worker {
    async fn work(&self, input: Tracked, _name: &str) -> Result<Tracked, SendError> {
        pause().await;
        Ok(input)
    }
}

#[test]
fn nothing_leaks_and_nothing_stays_entered() {
    for polls in 0.. {
        let [workers, inputs, hooks] = [(); 3].map(|()| Drops::default());
        let (worker, scope) =
            (Id::new(Worker { base: Object::new(), _alive: workers.track() }), Scope::new());
        let (mock, held) = (Mock::partial(&worker), hooks.track());
        mock.stub(method!(Worker::work));
        let covered = || Pointcut::tree(Worker::class());
        let guard = CrashGuard::new().matching(covered()).catching_panics(covered()).install();
        let typed = Hook::new(method!(Worker::work), |_, args, next| {
            Box::pin(async move {
                pause().await;
                (next.call(args).await, pause().await).0
            })
        });
        let typed = typed.on(&worker).within(&scope).priority(1).install().unwrap();
        let untyped = hook_all(&worker, move |invocation| {
            let _held = &held;
            invocation.continue_async(async |mut call| {
                pause().await;
                (call.proceed().await, pause().await).0
            })
        });

        let mut work = Box::pin(scope.wrap(worker.work(inputs.track(), "name")));
        let context = &mut Context::from_waker(Waker::noop());
        let is_done = (0..polls).any(|_| work.as_mut().poll(context).is_ready());
        drop(work);
        assert_eq!((inputs.count(), scope.is_active()), (1, false));
        assert!(finish(worker.work(inputs.track(), "name")).is_ok());
        mock.verify().unwrap();
        drop((guard, typed, untyped, worker));
        assert_eq!([workers.count(), inputs.count(), hooks.count()], [1, 2, 1]);
        if is_done {
            return assert_eq!(polls, 6);
        }
    }
}
