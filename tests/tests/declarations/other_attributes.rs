//! Another attribute macro sees a method's name and parameters as they are written.

use std::fmt::Debug;
use std::panic::Location;

use objrt::MethodFuture;
use objrt::prelude::*;
use objrt_tests::support::{note, notes};
use objrt_tests::tables::{Delegate, List};
use tracing::field::Field;
use tracing::span::{self, Attributes, Record};
use tracing::subscriber::{DefaultGuard, set_default};
use tracing::{Event, Metadata, Subscriber, instrument};

/// Notes each span as `name field=value..`.
struct Spans;

impl Subscriber for Spans {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes<'_>) -> span::Id {
        let mut text = span.metadata().name().to_owned();
        span.record(&mut |field: &Field, value: &dyn Debug| text += &format!(" {field}={value:?}"));
        note(text);
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

fn watch() -> DefaultGuard {
    set_default(Spans)
}

#[objc_class]
#[derive(Default)]
struct Shop;

#[objc_class]
impl Shop {
    #[constructor]
    #[instrument]
    fn new(floors: u8) -> Self {
        Self::default()
    }

    #[instrument(skip(self, note), fields(note = note.len()))]
    fn sell(&self, mut count: u8, note: &str) -> u8 {
        count += 1;
        count
    }

    #[instrument(skip(self), err)]
    async fn restock(&self, count: u8) -> Result<u8, String> {
        Ok(count)
    }

    #[cfg_attr(test, instrument)]
    fn open(hour: u8) -> u8 {
        hour
    }

    #[instrument(skip(cls), fields(%cls))]
    async fn audit(year: u16, #[receiver] cls: Class, #[cmd] sel: Sel) -> String {
        format!("{cls} {sel} {year}")
    }

    #[forwarding_target_for_selector]
    #[instrument(skip_all, fields(%sel))]
    fn stand_in(&self, sel: Sel) -> Option<Id<Object>> {
        Some(Id::new(List::default()).upcast())
    }
}

#[objc_class(extends = Shop)]
#[derive(Default)]
struct Kiosk;

#[objc_class]
impl Kiosk {
    #[instrument(skip(self))]
    fn sell(&self, count: u8, note: &str) -> u8 {
        super.sell(count * 2, note)
    }

    #[instrument]
    fn open(hour: u8) -> u8 {
        super.open(hour + 1)
    }
}

#[tokio::test]
async fn in_a_class() {
    let _watching = watch();
    let shop = Id::new(Shop::new(2));
    assert_eq!(shop.sell(1, "gift"), 2);
    assert_eq!(shop.restock(3).await, Ok(3));
    assert_eq!(msg_send![Shop::class(), open: 9_u8 => u8], 9);
    assert_eq!(notes(), ["new floors=2", "sell count=1 note=4", "restock count=3", "open hour=9"]);
}

#[tokio::test]
async fn with_parameters_that_are_no_arguments() {
    let _watching = watch();
    let audit = msg_send![Kiosk::class(), audit: 1999_u16 => MethodFuture<String>];
    assert_eq!(audit.await, "Kiosk audit: 1999");
    assert_eq!(notes(), [format!("audit year=1999 sel={:?} cls=Kiosk", sel!(audit:))]);
}

#[test]
fn in_a_forwarding_hook() {
    let _watching = watch();
    assert_eq!(msg_send![Id::new(Shop::default()), numberOfRows => u32], 3);
    assert_eq!(notes(), ["stand_in sel=numberOfRows"]);
}

#[test]
fn in_overrides_that_call_super() {
    let _watching = watch();
    assert_eq!(Id::new(Kiosk::default()).sell(2, "x"), 5);
    assert_eq!(Kiosk::open(9), 10);
    let spans = ["sell count=2 note=\"x\"", "sell count=4 note=1", "open hour=9", "open hour=10"];
    assert_eq!(notes(), spans);
}

#[objc_class]
impl Delegate for Shop {
    #[instrument(skip(self))]
    fn tapped(&self, row: u32) -> bool {
        row == 0 || self.tapped(row - 1)
    }
}

#[test]
fn in_a_protocols_block_and_a_category_that_call_themselves() {
    #[objc_category(Scrolling)]
    impl List {
        #[instrument(skip(self))]
        fn scroll(&self, by: u32) -> u32 {
            if by == 0 { 0 } else { self.scroll(by - 1) + 1 }
        }
    }

    let _watching = watch();
    assert!(Id::new(Shop::default()).tapped(1));
    assert_eq!(Id::new(List::default()).scroll(1), 1);
    assert_eq!(notes(), ["tapped row=1", "tapped row=0", "scroll by=1", "scroll by=0"]);
}

#[test]
fn on_a_protocols_own_body_which_alone_it_wraps() {
    #[objc_protocol]
    trait Priced {
        #[optional]
        #[instrument(skip(self), fields(twice = count * 2))]
        fn price(&self, count: u8) -> u8 {
            count
        }

        #[optional]
        #[instrument]
        fn tax(rate: u8) -> u8 {
            rate
        }
    }

    #[objc_class]
    impl Priced for Shop {}

    #[objc_class]
    impl Priced for Kiosk {
        fn price(&self, _count: u8) -> u8 {
            0
        }
    }

    let _watching = watch();
    assert_eq!(Id::new(Kiosk::default()).upcast::<dyn Priced>().price(2), 0);
    assert_eq!((Id::new(Shop::default()).price(2), Shop::tax(5)), (2, 5));
    assert_eq!(notes(), ["price count=2 twice=4", "tax rate=5"]);
}

#[test]
fn a_protocols_own_body_does_not_track_its_caller() {
    #[objc_protocol]
    trait Located {
        #[optional]
        fn lines(&self) -> (u32, u32) {
            (Location::caller().line(), line!())
        }
    }

    let (blamed, own) = Id::new(Object::new()).assume_protocol::<dyn Located>().lines();
    assert_eq!(blamed, own);
}
