use objrt::prelude::*;

trait Named {
    fn name(&self) -> String;
}

#[objc_proxy(GuestProxy)]
trait Guest: Named + Send {} //~

#[objc_proxy(ParserProxy)]
trait Parser<'text> {} //~

#[objc_proxy(RawProxy)]
unsafe trait Raw {} //~

#[objc_proxy(LenderProxy)]
trait Lender {
    type Item<'a>; //~
    fn next(&self) -> Self::Item<'static>;
}

#[objc_proxy(SharedProxy, unsendable)] //~
trait Shared: Send + Sync {}

#[objc_proxy] //~
trait Nameless {}

#[objc_proxy(TypoProxy, remot = Named)] //~
trait Typo {}

#[objc_proxy(PointProxy)]
struct Point; //~

fn guest(proxy: GuestProxy) -> String {
    proxy.name()
}

fn main() {}
