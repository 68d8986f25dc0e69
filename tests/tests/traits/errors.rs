//! Refusing a call whose error type is associated, or is not `From<SendError>`.

use std::io;

use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked};

#[objc_proxy(VaultProxy)]
trait Vault: Send + Sync {
    type Error: Send;

    fn open(&self) -> Result<[i16; 9], Self::Error>;
    fn label(&self) -> Result<&str, Self::Error>;
    async fn count(&self, shelf: &str) -> Result<[i8; 3], Self::Error>;
    fn size(&self) -> u8;
}

struct Empty<E>(std::marker::PhantomData<fn() -> E>);

impl<E: Send> Vault for Empty<E> {
    type Error = E;

    fn open(&self) -> Result<[i16; 9], E> {
        Ok([0; 9])
    }

    fn label(&self) -> Result<&str, E> {
        Ok("empty")
    }

    async fn count(&self, _: &str) -> Result<[i8; 3], E> {
        Ok([0; 3])
    }

    fn size(&self) -> u8 {
        0
    }
}

/// The errors of each kind of method under `hook`.
fn errors<E: Send + 'static>(hook: Hook) -> [E; 3] {
    let vault = VaultProxy::new(Empty(std::marker::PhantomData));
    let _token = hook.on(&vault).install().unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    [vault.open().err(), vault.label().err(), runtime.block_on(vault.count("top")).err()]
        .map(Option::unwrap)
}

#[test]
fn an_associated_error_of_the_standard_library_needs_no_bound() {
    let refuse =
        || Hook::matching(Pointcut::all(), |call| call.set_error_result(SendError::other("shut")));
    assert_eq!(errors::<String>(refuse()), ["shut"; 3]);
    assert_eq!(errors::<io::Error>(refuse()).map(|error| error.to_string()), ["shut"; 3]);
}

#[test]
fn one_hook_refuses_methods_of_any_ok_type_with_an_error_of_its_own() {
    let drops = Drops::default();
    let counted = drops.clone();
    let refused = errors::<Tracked>(Hook::matching(Pointcut::all(), move |call| {
        call.set_err(counted.track())
    }));
    assert_eq!(drops.count(), 0);
    drop(refused);
    assert_eq!(drops.count(), 3);
}

#[test]
fn an_error_of_another_type_is_refused_and_dropped() {
    let (vault, drops) = (VaultProxy::new(Empty::<u8>(std::marker::PhantomData)), Drops::default());
    let counted = drops.clone();
    let hook = Hook::matching(Pointcut::all(), move |call| {
        assert!(matches!(call.set_err(counted.track()), Err(SendError::ResultType { .. })));
        call.proceed()
    });
    let _token = hook.on(&vault).install().unwrap();
    assert_eq!((vault.label(), vault.size(), drops.count()), (Ok("empty"), 0, 2));
}

#[test]
fn a_hook_on_the_name_of_a_method_in_place_of_its_selector_is_refused() {
    let hook = |selector| {
        Hook::selector(VaultProxy::<u16>::class(), selector, Invocation::proceed).install()
    };
    let error = hook(sel!(count)).unwrap_err().to_string();
    assert!(
        error.ends_with("has no selector `count`; the method of that name has `count:`"),
        "{error}"
    );
    assert!([sel!(count:), sel!(open), sel!(later)].map(hook).iter().all(Result::is_ok));
}
