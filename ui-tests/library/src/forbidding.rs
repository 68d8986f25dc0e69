//! Exported declarations under `forbid`, which no `allow` in an expansion could override.
//!
//! Several would raise a lint if they were private, as the fns that hold their bodies are.

#![forbid(unused, dead_code, deprecated, unreachable_code, unreachable_pub)]
#![forbid(non_camel_case_types, non_snake_case, unused_imports, unused_qualifications)]
#![forbid(clippy::all, clippy::pedantic, clippy::nursery)]

use runtime::prelude::*;
use runtime::MethodFuture;

/// A protocol with each kind of method.
#[objc_protocol(crate = runtime)]
pub trait Gauge: std::fmt::Debug + Send {
    /// A required method.
    fn read(&self, scale: &u8, label: String) -> Option<u8>;

    /// One with a body.
    #[optional]
    fn limit(&self, _scale: &u8, label: String, _: bool) -> Option<usize> {
        Some(label.len())
    }

    /// A class method with a body.
    #[optional]
    #[must_use]
    fn unit() -> char {
        'm'
    }

    /// One with no body.
    #[optional]
    fn reset(&self, _hard: bool);

    /// One that is asynchronous.
    async fn settle(&self, ticks: u8) -> u8;

    /// One with a default.
    fn spare(&self, small: &u8, _label: String, _: bool) -> Option<u8> {
        Some(*small)
    }

    /// An asynchronous one with a default.
    async fn rest(&self) {}

    /// A class method with a default, which is on its way out.
    #[deprecated]
    #[must_use]
    fn digits() -> usize {
        Self::unit().len_utf8()
    }

    /// One that is on its way out, and that nothing uses.
    #[deprecated]
    fn peek(&self) -> u8;
}

/// A class whose properties have names that a lint would question in a fn.
#[objc_class(crate = runtime)]
#[derive(Debug, Default)]
pub struct Meter {
    #[property]
    size: Prop<usize>,
    #[property]
    from_zero: Prop<bool>,
    #[property]
    into_mains: Prop<bool>,
    #[property(weak)]
    next: Prop<Weak<Self>>,
    #[property(readonly)]
    new: Prop<bool>,
}

#[objc_class(crate = runtime)]
impl Meter {
    /// A meter of this length.
    #[constructor]
    #[must_use]
    pub fn of(len: usize) -> Self {
        Self { size: Prop::new(len), ..Self::default() }
    }

    /// Needs neither its receiver nor its `Option`.
    #[must_use]
    pub fn wrapped(&self, small: &u8, maybe: &Option<String>) -> Option<u8> {
        Some(small + u8::from(maybe.is_some()))
    }

    /// Takes its own class, and a trait object.
    #[must_use]
    pub fn compare(&self, other: &Self, shown: &dyn std::fmt::Display) -> Id<Self> {
        other.set_size(shown.to_string().len());
        self.retain()
    }

    /// Only declared.
    pub fn calibrate(&self, _to: u8);

    /// On its way out.
    #[deprecated]
    pub fn tap(&self) {
        self.set_size(0);
    }

    pub(crate) fn only_sent(&self) -> usize {
        self.size()
    }

    fn named(#[receiver] cls: Class, #[cmd] sel: Sel) -> String {
        format!("{cls} {sel}")
    }

    #[initialize]
    fn initialize(_cls: Class) {}

    #[resolve_instance_method]
    fn resolve(cls: Class, sel: Sel) -> bool {
        let imp = imp!(|_: &Self, _to: u8| {});
        sel == sel!(calibrate:) && cls.add_method(sel, imp).is_ok()
    }

    #[forward_invocation]
    fn forward(&self, _inv: &mut Invocation) -> Result<(), SendError> {
        Ok(())
    }

    #[init]
    fn zero(&self) {
        self.set_from_zero(true);
    }

    #[dealloc]
    fn dealloc(&self) {
        self.set_size(0);
    }
}

#[objc_class(handle = pub METER_GAUGES, crate = runtime)]
impl Gauge for Meter {
    fn read(&self, scale: &u8, label: String) -> Option<u8> {
        Some(scale + u8::from(label.is_empty()))
    }

    async fn settle(&self, ticks: u8) -> u8 {
        ticks
    }

    fn peek(&self) -> u8 {
        0
    }
}

#[objc_class(extends = Meter, crate = runtime)]
#[derive(Default)]
struct Odometer;

#[objc_class(extension, handle = ODOMETER_MORE, crate = runtime)]
impl Odometer {
    #[constructor]
    fn named_for(name: impl AsRef<str>, check: impl Fn(&str) -> bool) -> Result<Self, String> {
        check(name.as_ref()).then(Self::default).ok_or_else(String::new)
    }

    fn wrapped(&self, small: &u8, maybe: &Option<String>) -> Option<u8> {
        super
            .wrapped(small, maybe)
            .or_else(|| msg_send![super, read: small, label: String::new() => Option<u8>])
    }

    fn compare(&self, other: &Meter, shown: &dyn std::fmt::Display) -> Id<Meter> {
        super.compare(other, shown)
    }
}

#[objc_category(Unused, crate = runtime)]
impl Meter {
    #[load]
    fn load() {}

    fn never_called(&self, small: &u8) -> Option<u8> {
        Some(*small)
    }
}

#[objc_protocol(crate = runtime)]
trait Private {
    fn never_sent(&self);

    #[optional]
    fn nor_this(&self) {}

    fn nor_its_default(&self) {}
}

/// Uses each macro that is an expression.
#[must_use]
pub fn describe(meter: &Meter) -> String {
    let (size, wrapped) = (property!(Meter::size), method!(Meter::wrapped));
    let reading = try_msg_send![meter, settle: 1_u8 => MethodFuture<u8>].is_ok();
    format!("{} {} {reading}", size.getter().selector(), wrapped.selector())
}

/// A generic protocol.
#[objc_protocol(crate = runtime)]
pub trait Supply<T, const N: usize = 1>
where
    T: Clone,
{
    /// A required method.
    fn take(&self) -> Option<T>;

    /// One with a default.
    fn take_all(&self) -> [Option<T>; N] {
        std::array::from_fn(|_| self.take())
    }

    /// One with a body.
    #[optional]
    fn spare_one(&self) -> Option<T> {
        None
    }
}

/// A generic class.
#[objc_class(crate = runtime)]
#[derive(Debug)]
pub struct Shelf<T: Clone + Send + Sync + 'static> {
    /// What is on it.
    #[property]
    item: Prop<Option<T>>,
}

#[objc_class(crate = runtime)]
impl<T: Clone + Send + Sync> Shelf<T> {
    /// An override.
    #[must_use]
    pub fn description(&self) -> String {
        super.description() + &super.hash().to_string()
    }
}

#[objc_class(crate = runtime)]
impl<T: Clone + Send + Sync> Supply<T> for Shelf<T> {
    fn take(&self) -> Option<T> {
        self.item()
    }
}

/// An ordinary trait with each kind of method.
#[objc_proxy(ValveProxy, crate = runtime)]
#[tag(plumbing)]
pub trait Valve<T: Send>: std::fmt::Debug + Send + Sync {
    /// What it reports.
    type Reading;

    /// One that borrows.
    fn read(&self, scale: &u8, label: Option<&str>) -> Option<Self::Reading>;

    /// One that changes the implementor.
    #[tag(moves)]
    fn turn(&mut self, by: T, note: impl Into<String>);

    /// One that is asynchronous, with a default.
    async fn settle(&self, ticks: &u8, _label: String, _: bool) -> u8 {
        std::future::ready(*ticks).await
    }

    /// One that consumes the implementor.
    fn remove(self);
}

/// A listing.
#[objc_proxy(SinkProxy, remote = std::fmt::Write, crate = runtime)]
pub trait Sink {
    /// Its one method.
    fn write_str(&mut self, text: &str) -> std::fmt::Result;
}
