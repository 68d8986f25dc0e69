//! Mocks of ordinary traits.

use std::thread;

use objrt::mock::Anything;
use objrt::prelude::*;
use objrt_tests::repos::{Memory, Repo, RepoProxy};
use objrt_tests::support::panic_message;

fn fill(mut repo: impl Repo) -> usize {
    repo.put("a", 1) + repo.put("b", 2)
}

#[test]
fn a_mock_needs_no_implementor_and_all_its_proxies_count() {
    let mock = Mock::<RepoProxy>::new();
    mock.expect(method!(RepoProxy::put)).with(("a", Anything)).times(2).returns(10);
    mock.stub(method!(RepoProxy::put)).returning(|(_, value)| value as usize);
    let other = mock.proxy();
    assert_eq!(fill(mock.proxy()) + thread::spawn(|| fill(other)).join().unwrap(), 24);
}

#[test]
fn a_strict_mock_runs_no_default_body_and_names_the_caller() {
    let mock = Mock::<RepoProxy>::new();
    let (line, text) = (line!(), panic_message(|| mock.proxy().has("a")));
    assert!(text.starts_with("the mock of RepoProxy refused a call of `has:`"), "{text}");
    assert!(text.contains(&format!("has:(\"a\") at {}:{line}", file!())), "{text}");
    assert!(mock.verify().is_err());
}

#[test]
fn a_proxy_may_outlive_its_mock() {
    let (strict, lenient) =
        (Mock::<RepoProxy>::new().proxy(), Mock::<RepoProxy>::new().lenient().proxy());
    assert!(panic_message(|| strict.get("a")).contains("has ended"));
    assert_eq!(fill(lenient), 0);
}

#[test]
fn a_live_proxy_can_be_partly_mocked() {
    let mut repo = RepoProxy::new(Memory::default());
    let mock = Mock::partial(&repo);
    mock.expect(method!(RepoProxy::get)).with(("b",)).returns(Some(9));
    repo.put("a", 1);
    assert_eq!((repo.get("a"), repo.get("b")), (Some(1), Some(9)));
}
