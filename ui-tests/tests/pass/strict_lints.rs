//! Each feature once, under the crate's lints.

use objrt::prelude::*;

#[derive(Clone, Copy, Debug, Encode)]
#[repr(C)]
pub struct Point {
    pub x: f64,
    #[deprecated]
    pub depth: f64,
}

#[objc_protocol]
pub trait Named {
    fn name(&self, formal: bool) -> String;

    async fn title(&self, suffix: &str) -> String {
        std::future::ready(self.name(true) + suffix).await
    }

    #[optional]
    fn initials(&self, separator: char) -> String {
        separator.into()
    }
}

#[objc_class]
#[derive(Debug, Default)]
pub struct Person {
    #[property]
    age: Prop<u8>,
    #[property(weak)]
    friend: Prop<Weak<Person>>,
}

#[objc_class]
impl Person {
    #[constructor]
    fn aged(age: u8) -> Self {
        Self { age: Prop::new(age), ..Self::default() }
    }

    pub fn older(&self, years: u8, _unused: Option<&str>) -> u8 {
        self.age() + years
    }

    fn only_sent(#[receiver] cls: Class, #[cmd] sel: Sel) -> String {
        format!("{cls} {sel}")
    }

    fn widest(&self, one: u8, two: u8, three: u8, four: u8, five: u8, six: u8) -> Option<u8> {
        Some(one + two + three + four + five + six)
    }

    fn ignores_self(&self) {}

    fn declared(&self, text: &str);

    async fn later(&self, years: u8) -> u8 {
        std::future::ready(years).await
    }

    async fn lends(&self, text: &str, into: &mut Vec<&str>, other: Option<&u8>) -> usize {
        into.push("more");
        std::future::ready(text.len() + into.len() + other.iter().len()).await
    }

    async fn borrows(&self, _unused: &str) -> &u8 {
        std::future::ready(&1).await
    }

    #[cfg(any())]
    fn absent(&self, missing: Missing) {}

    #[load]
    fn load() {}

    #[dealloc]
    fn dealloc(&self) {
        self.set_age(0);
    }

    #[forwarding_target_for_selector]
    fn target(&self, _sel: Sel) -> Option<Id<Object>> {
        self.friend().map(Id::upcast)
    }

    #[forward_invocation]
    fn forward(&self, _inv: &mut Invocation) -> Result<(), SendError> {
        Ok(())
    }
}

#[objc_class]
impl Named for Person {
    fn name(&self, formal: bool) -> String {
        if formal { "Ms Ann" } else { "Ann" }.into()
    }
}

#[objc_class(extends = Person)]
#[derive(Debug, Default)]
struct Student;

#[objc_class(extension, handle = STUDIES)]
impl Student {
    #[overrides]
    fn older(&self, years: u8, unused: Option<&str>) -> u8 {
        super.older(years, unused) + msg_send![super, age => u8] + 1
    }
}

#[objc_category(Manners)]
impl Person {
    fn bow(&self, depth: u8) -> u8 {
        depth
    }
}

#[test]
fn declarations_and_sends_raise_no_lint() {
    let person: Id<Person> = Id::new(Student::default()).upcast();
    assert_eq!(person.older(2, None), 3);
    assert_eq!(person.bow(4), 4);
    assert_eq!(person.name(true) + &person.initials('.'), "Ms Ann.");
    assert_eq!(msg_send![Student::class(), only_sent => String], "Student only_sent");
    assert!(try_msg_send![person, declared: "text"].is_ok());

    let double = imp!(|_this: &Person, #[cmd] _sel: Sel, x: u8| -> u8 { x * 2 });
    Person::class().add_method(sel!(double:), double).unwrap();
    assert_eq!(msg_send![person, double: 2_u8 => u8], 4);
    assert_eq!(Point::encoding().to_string(), "{Point=dd}");
    assert_eq!(method!(Student::older).selector(), sel!(older:unused:));
    assert_eq!(property!(Person::age).setter().selector(), sel!(set_age:));
}

#[objc_proxy(GreeterProxy)]
pub trait Greeter: std::fmt::Display + Send + Sync {
    #[tag(polite)]
    fn greet(&self, other: &str) -> &str;

    async fn wave(&self, left: &str, right: &str) -> usize {
        std::future::ready(left.len() + right.len()).await
    }
}
