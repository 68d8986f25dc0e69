//! Proxies of ordinary traits beside `dyn Trait`, and mocks beside mockall's.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use objrt::prelude::*;
use objrt_bench_subjects::traits::*;

use crate::harness::Table;

mockall::mock! {
    Peer {}

    impl Reader for Peer {
        fn read(&self, x: u64) -> u64;
    }
}

pub fn rows(table: &mut Table) {
    proxies(table);
    mocks(table);
}

fn fetch(fetcher: &(impl Fetcher + ?Sized), x: u64) -> u64 {
    match fetcher.fetch(x).as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(x) => x,
        Poll::Pending => unreachable!("the method never waits"),
    }
}

fn proxies(table: &mut Table) {
    let reader: Arc<dyn Reader> = Arc::new(Offset(1));
    table.row("proxy call", &ReaderProxy::new(Offset(1)), |this, x| this.read(x));
    table.row("proxy call, Arc<dyn Trait>", &reader, |this, x| this.read(x));

    let writer: Mutex<Box<dyn Writer>> = Mutex::new(Box::new(Offset(1)));
    let proxy = RefCell::new(WriterProxy::new(Offset(1)));
    table.row("proxy call to &mut self", &proxy, |this, x| this.borrow_mut().write(x));
    table.row("proxy call to &mut self, Mutex<Box<dyn Trait>>", &writer, |this, x| {
        this.lock().expect("nothing panics").write(x)
    });

    let fetcher: Arc<dyn Fetcher> = Arc::new(Offset(1));
    table.row("proxy call to an async fn", &FetcherProxy::new(Offset(1)), fetch);
    table.row("proxy call to an async fn, async-trait", &fetcher, |this, x| fetch(&**this, x));
}

fn mocks(table: &mut Table) {
    let own = || {
        let mock = Mock::<ReaderProxy>::new();
        mock.expect(method!(ReaderProxy::read)).returning(|(x,)| x + 1);
        mock
    };
    let peer = || {
        let mut mock = MockPeer::new();
        mock.expect_read().times(1..).returning(|x| x + 1);
        mock
    };
    let (mock, peers) = (own(), peer());
    // A filter may skip the rows, and each mock expects a call.
    let proxy = mock.proxy();
    proxy.read(peers.read(0));
    table.row("mock call", &proxy, |this, x| this.read(x));
    table.row("mock call, mockall", &peers, |this, x| this.read(x));

    table.row("mock made, expected and verified", &(), |(), x| own().proxy().read(x));
    table.row("mock made, expected and verified, mockall", &(), |(), x| peer().read(x));
}
