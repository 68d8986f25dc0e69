//! Proxies for the traits of other crates.

use std::future::{Ready, ready};
use std::io::{self, Read, Write};
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use objrt::prelude::*;
use objrt_tests::support::notes;

use crate::watch;

#[objc_proxy(WriteProxy, remote = Write)]
trait WriteMethods {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize>;
    fn flush(&mut self) -> io::Result<()>;
}

#[objc_proxy(ReadProxy, remote = io::Read)]
trait ReadMethods {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize>;
}

#[test]
fn a_method_that_is_not_listed_keeps_its_default_which_sends_messages() {
    let (mut from, to) = io::pipe().map(|(from, to)| (ReadProxy::new(from), to)).unwrap();
    let mut to = WriteProxy::new(to);
    let short = Hook::before(method!(WriteProxy::write), |_, (bytes,)| *bytes = &bytes[..1]);
    let _hooks = [short.on(&to).install().unwrap(), watch(&to)];
    to.write_all(b"ab").unwrap();
    drop(to);
    let mut text = String::new();
    from.read_to_string(&mut text).unwrap();
    assert_eq!((&*text, notes()), ("ab", vec!["write:".to_owned(); 2]));
}

#[test]
fn an_iterator_has_its_item_as_a_parameter_unless_that_is_fixed() {
    #[objc_proxy(AnyItems, remote = Iterator)]
    trait Items {
        type Item;
        fn next(&mut self) -> Option<Self::Item>;
        fn size_hint(&self) -> (usize, Option<usize>);
    }
    #[objc_proxy(Bytes, remote = Iterator<Item = u8>)]
    trait ByteItems {
        fn next(&mut self) -> Option<Self::Item>;
    }

    let letters: AnyItems<char> = AnyItems::new('a'..'d');
    let hook =
        Hook::after(method!(AnyItems::<char>::next), |_, item| _ = item.take_if(|c| *c == 'c'));
    let _hook = hook.on(&letters).install().unwrap();
    assert_eq!(letters.size_hint(), (3, Some(3)));
    assert_eq!(String::from_iter(letters), "ab");
    assert_eq!(Bytes::new(1..4).sum::<u8>(), 6);
}

#[test]
fn a_pinned_receiver_reaches_the_implementor() {
    #[objc_proxy(FutureProxy, remote = Future)]
    trait FutureMethods {
        type Output;
        fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output>;
    }

    let future = FutureProxy::new(Box::pin(async { 5 }));
    let _watch = watch(&future);
    assert_eq!(pin!(future).poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(5));
    assert_eq!(notes(), ["poll:"]);
}

#[test]
fn a_service_in_the_manner_of_tower() {
    trait Service<Request, Extra> {
        type Response;
        type Future: Future<Output = Self::Response>;
        fn call(&mut self, request: Request, extra: Extra) -> Self::Future;
        fn describe<T: From<u8>>(&self) -> T;
    }
    #[objc_proxy(ServiceProxy, remote = Service<R, ()>)]
    trait ServiceMethods<R> {
        type Response;
        type Future: Future<Output = Self::Response>;
        fn call(&mut self, request: R, extra: ()) -> Self::Future;
        fn describe<T: From<u8>>(&self) -> T {
            1.into()
        }
    }
    impl Service<u8, ()> for u8 {
        type Response = u8;
        type Future = Ready<u8>;
        fn call(&mut self, request: u8, (): ()) -> Ready<u8> {
            ready(*self + request)
        }
        fn describe<T: From<u8>>(&self) -> T {
            0.into()
        }
    }

    let mut service = ServiceProxy::new(1_u8);
    assert_eq!((service.call(2, ()).into_inner(), service.describe::<u16>()), (3, 1));
}
