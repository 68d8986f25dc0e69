//! An expansion relies on no name in the user's scope.

#![no_implicit_prelude]
#![allow(dead_code, non_camel_case_types, unused_macros)]

macro_rules! shadow {
    ($($name:ident)*) => {$(struct $name {})*};
}

shadow! {
    Option Some None Result Ok Err Box Sized Send Sync Default Deref Object Class Sel Id
    bool str usize u64 u16 core std objrt
}

macro_rules! assert {
    () => {};
}
macro_rules! concat {
    () => {};
}
macro_rules! line {
    () => {};
}
macro_rules! module_path {
    () => {};
}

#[::objrt::objc_protocol]
trait Counted {
    fn count(&self) -> u8;

    #[optional]
    fn limit() -> u8 {
        9
    }
}

#[::objrt::objc_class]
struct Counter {
    #[property]
    start: ::objrt::Prop<u8>,
    #[property(weak)]
    next: ::objrt::Prop<::objrt::Weak<Counter>>,
}

#[::objrt::objc_class]
impl Counter {
    #[constructor]
    fn new(start: u8) -> Self {
        let next = ::objrt::Prop::new(::objrt::Weak::new());
        Self { base: ::objrt::Object::new(), start: ::objrt::Prop::new(start), next }
    }

    #[doc = ::core::concat!("Doubles", ".")]
    fn hash(&self) -> ::core::primitive::u64 {
        super.hash() / 2
    }

    async fn later(&self) {
        ::core::future::ready(()).await;
    }

    #[initialize]
    fn initialize(_cls: ::objrt::Class) {}

    #[dealloc]
    fn dealloc(&self) {
        self.set_start(0);
    }
}

#[::objrt::objc_class]
impl Counted for Counter {
    fn count(&self) -> u8 {
        self.start()
    }
}

#[::objrt::objc_category(Doubling)]
impl Counter {
    #[load]
    fn load() {}

    fn double(&self) -> u8 {
        self.count() * 2
    }
}

#[derive(::objrt::Encode)]
#[repr(usize)]
enum Mode {
    Plain,
}

#[::core::prelude::v1::test]
fn shadowed_names_change_nothing() {
    let counter = ::objrt::Id::new(Counter::new(4));
    let add = ::objrt::imp!(|this: &Counter, more: u8| -> u8 { this.double() + more });
    ::core::assert_eq!(::objrt::msg_send![add.on(&counter), add: 1_u8 => u8], 9);
    ::core::assert_eq!(::objrt::method!(Counter::start).selector(), ::objrt::sel!(start));
}

#[::objrt::objc_proxy(TallyProxy)]
#[tag(counting)]
trait Tally: ::core::error::Error + ::core::marker::Send + ::core::marker::Sync {
    fn total(&self) -> &u8;

    async fn later(&self, more: &u8) -> u8 {
        *more
    }
}

#[::objrt::objc_proxy(CursorProxy)]
trait Cursor: ::core::clone::Clone {
    type Step;

    fn advance(&mut self) -> Self::Step;
    fn finish(self);
}
