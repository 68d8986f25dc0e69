//! What a proxied trait can say.

use std::fmt::{Display, Write};
use std::num::ParseIntError;

use objrt::prelude::*;
use objrt_tests::repos::{Codec, CodecProxy};
use objrt_tests::support::notes;

use crate::{names, watch};

#[test]
fn arguments_and_results_can_borrow() {
    struct Pen<'a>(&'a mut String);

    #[objc_proxy(PageProxy)]
    trait Page {
        fn title(&self) -> &str;
        fn longer<'a>(&self, a: &'a str, b: &'a str) -> &'a str;
        fn draw(&self, pen: &mut Pen<'_>, (left, right): (char, char)) {
            pen.0.extend([left, right]);
        }
        fn words(&self) -> impl Iterator<Item = &str>;
        fn print(&self, to: &mut impl Write, prefix: impl AsRef<str>, end: impl Into<String>);
        fn count(&self, wanted: impl Fn(char) -> bool, _: u8) -> usize;
        fn after<'a>(&'a self, mark: &'a str) -> impl Display;
    }
    impl Page for String {
        fn title(&self) -> &str {
            self
        }
        fn longer<'a>(&self, a: &'a str, b: &'a str) -> &'a str {
            if a.len() > b.len() { a } else { b }
        }
        fn words(&self) -> impl Iterator<Item = &str> {
            self.split(' ')
        }
        fn print(&self, to: &mut impl Write, prefix: impl AsRef<str>, end: impl Into<String>) {
            write!(to, "{}{self}{}", prefix.as_ref(), end.into()).unwrap();
        }
        fn count(&self, wanted: impl Fn(char) -> bool, _: u8) -> usize {
            self.matches(wanted).count()
        }
        fn after<'a>(&'a self, mark: &'a str) -> impl Display {
            self.split(mark).last().unwrap()
        }
    }

    let (page, mut text) = (PageProxy::new(String::from("a b ")), String::new());
    let trim = Hook::new(method!(PageProxy::title), |_, (), next| next.call(()).trim());
    let _hooks = [trim.on(&page).install().unwrap(), watch(&page)];
    assert_eq!((page.title(), page.longer("x", "yz"), page.words().count()), ("a b", "yz", 3));
    page.draw(&mut Pen(&mut text), ('<', '>'));
    page.print(&mut text, "-", ".");
    assert_eq!((&*text, page.count(|c| c == ' ', 0)), ("<>-a b .", 2));
    assert_eq!(notes(), ["title", "longer:b:", "words", "draw::", "print:prefix:end:", "count::"]);
    assert_eq!(page.after("a ").to_string(), "b ");
}

#[test]
fn parameters_and_associated_types_are_the_proxys_parameters() {
    struct Parser;
    impl Codec<String> for Parser {
        type Output = u8;
        type Error = ParseIntError;

        fn convert(&self, input: &String) -> Result<u8, ParseIntError> {
            input.parse()
        }
    }
    type Parsing = CodecProxy<String, u8, ParseIntError>;

    let parser = CodecProxy::new(Parser);
    let hook =
        Hook::after(method!(Parsing::convert), |_, result| *result = result.clone().or(Ok(0)));
    let _hook = hook.on(&parser).install().unwrap();
    assert_eq!((parser.convert(&"7".into()), parser.convert(&"x".into())), (Ok(7), Ok(0)));
    assert_eq!(Parsing::class().name(), "CodecProxy<String, u8, ParseIntError>");

    let mock = Mock::<CodecProxy<char, bool, std::fmt::Error>>::new();
    let convert = method!(CodecProxy::<char, bool, std::fmt::Error>::convert);
    mock.expect(convert).returning(|(input,)| Ok(input.is_numeric()));
    assert_eq!(mock.proxy().convert(&'1'), Ok(true));
}

#[test]
fn generics_keep_their_bounds_defaults_and_constants() {
    #[objc_proxy(GridProxy)]
    trait Grid<K: ?Sized, const N: usize = 2>
    where
        Self: Send,
        Self::Row: Clone,
    {
        type Cell: Copy;
        type Row: AsRef<[Self::Cell]>;
        fn row(&mut self, key: &K, at: [u8; N]) -> Self::Row;
    }
    impl Grid<str> for () {
        type Cell = u8;
        type Row = Vec<u8>;
        fn row(&mut self, key: &str, at: [u8; 2]) -> Vec<u8> {
            [key.as_bytes(), &at].concat()
        }
    }

    assert_eq!(GridProxy::new(()).row("a", [1, 2]), [97, 1, 2]);
}

#[test]
#[allow(clippy::wrong_self_convention, clippy::new_ret_no_self, reason = "odd names are the point")]
fn a_method_may_have_a_name_that_objects_use() {
    macro_rules! with_methods {
        ($($name:ident)*) => {
            #[objc_proxy(OddProxy)]
            trait Odd {
                $(fn $name(&self) -> &'static str { stringify!($name) })*
            }
            impl Odd for () {}

            let odd = OddProxy::new(());
            let _watch = watch(&odd);
            $(
                assert_eq!(Odd::$name(&odd), stringify!($name));
                assert_eq!(notes(), [method!(OddProxy::$name).selector().name()]);
                let _hook = Hook::instead(method!(OddProxy::$name), |_, ()| "hooked").install();
                assert_eq!((Odd::$name(&odd), notes().len()), ("hooked", 1));
            )*
            let by_name = Pointcut::tree(OddProxy::class()).named("initialize").instance_methods();
            assert_eq!(names(&by_name.methods()), ["-[OddProxy initialize_]"]);
            assert!(format!("{odd:?}").starts_with("<OddProxy: 0x"));
        };
    }
    with_methods!(
        hash class clone description retain dealloc initialize is_equal responds_to explain
        to_string eq into as_ref upcast downcast new deref implementor descriptor r#type
    );
}

#[test]
fn what_cannot_be_a_message_runs_on_the_proxy() {
    #[objc_proxy(StockProxy, defines(
        const UNIT: &'static str = "any";
        fn empty() -> Self {
            Self::new(0)
        }
    ))]
    trait Stock {
        const UNIT: &'static str;
        const LIMIT: u8 = 9;

        fn empty() -> Self;
        fn count(&self) -> u8;
        fn half(&self) -> u8
        where
            Self: Sized;

        fn count_as<T: From<u8>>(&self) -> T {
            self.count().into()
        }

        fn exceeds(&self, other: &Self) -> bool {
            self.count() > other.count()
        }
    }
    impl Stock for u8 {
        const UNIT: &'static str = "kg";

        fn empty() -> Self {
            0
        }
        fn count(&self) -> u8 {
            *self
        }
        fn half(&self) -> u8 {
            self / 2
        }
    }

    let stock = StockProxy::new(8);
    let _watch = watch(&stock);
    assert_eq!((stock.count_as::<u32>(), stock.half()), (8, 4));
    assert!(stock.exceeds(&StockProxy::empty()));
    assert_eq!(notes(), ["count", "half", "count"]);
    assert_eq!((StockProxy::UNIT, StockProxy::LIMIT), ("any", 9));
}

#[test]
fn a_methods_attributes_reach_the_proxy() {
    #[objc_proxy(DialProxy)]
    trait Dial {
        #[cfg(not(test))]
        fn read(&mut self) -> Missing;
        #[cfg(test)]
        #[cfg_attr(test, tag(fast))]
        #[selector("currentValue")]
        #[must_use]
        fn read(&self) -> u8;

        #[deprecated]
        #[inline]
        fn peek(&self) -> u8 {
            0
        }
    }
    impl Dial for u8 {
        fn read(&self) -> u8 {
            *self
        }
    }

    assert_eq!(DialProxy::new(3).read(), 3);
    let fast = Pointcut::tree(DialProxy::class()).tagged("fast");
    assert_eq!(names(&fast.methods()), ["-[DialProxy currentValue]"]);
}
