//! The main plugin of the tests. `v2` is its next version, and each other `cfg` is one more edit.

#![forbid(unsafe_code)]

use std::fmt;
use std::sync::OnceLock;

use api::{Crate, Creature, Hunter, note};
use objrt::prelude::*;

objrt::plugin!(
    on_reload = || note(format!("reloaded {VERSION}")),
    on_unload = || note(format!("unloaded {VERSION}")),
);

const VERSION: u32 = if cfg!(v2) { 2 } else { 1 };

static LOADED: OnceLock<u32> = OnceLock::new();

pub type Callback = Box<dyn Fn() -> String + Send + Sync>;

/// It is behind a pointer in its field.
#[derive(Clone, Default)]
pub struct Print {
    #[cfg(not(field_type_grows))]
    pub size: u32,
    #[cfg(field_type_grows)]
    pub size: [u32; 2],
}

#[derive(Clone, Default)]
pub enum Mood {
    #[cfg(variant_added)]
    Wary,
    #[default]
    Calm,
    Hungry,
}

/// It is behind a reference in its signature.
#[cfg_attr(argument_realigned, repr(align(8)))]
pub struct Scent(pub [u8; 8]);

#[cfg(argument_drops)]
impl Drop for Scent {
    fn drop(&mut self) {}
}

/// It is only in an expression.
#[derive(Clone, Debug)]
pub struct Secret(#[cfg(not(value_grows))] pub u8, #[cfg(value_grows)] pub [u64; 9]);

/// It is new in the second version, where one refused build has it smaller.
#[cfg(v2)]
#[derive(Clone, Debug, Default)]
pub struct Feather(#[cfg(not(signature))] pub [u64; 9]);

#[cfg_attr(not(superclass), objc_class(extends = Creature))]
#[cfg_attr(superclass, objc_class(extends = Owl))]
#[derive(Default)]
pub struct Fox {
    #[cfg(field_added)]
    pub tail: u8,
    #[cfg(not(field_retyped))]
    pub age: u32,
    #[cfg(field_retyped)]
    pub age: f32,
    #[property]
    pub den: Prop<String>,
    pub prints: Vec<Option<Print>>,
    pub mood: Prop<Mood>,
}

#[objc_class]
impl Fox {
    #[load]
    fn load() {
        note(format!("load {VERSION}"));
        let during = *api::DURING_LOAD.lock().unwrap();
        during.inspect(|during| during());
        LOADED.set(VERSION).unwrap();
    }

    #[cfg(v2)]
    #[dealloc]
    fn dealloc(&self) {
        note("dealloc 2");
    }

    #[cfg(v2)]
    fn added(&self) -> String {
        format!("{:?}", Value::new(self.feather()).downcast::<Feather>().unwrap())
    }

    #[cfg(v2)]
    fn feather(&self) -> Feather {
        Feather::default()
    }

    fn version(&self) -> u32 {
        *LOADED.get().expect("no method runs before its build's `#[load]`")
    }

    fn speak(&self) -> String {
        format!("{} yip{VERSION}", super.speak())
    }

    #[cfg(not(v2))]
    fn removed(&self) -> u32 {
        10
    }

    /// Typed calls, to a method that the next version lacks and to a category, among others.
    fn sum(&self) -> u32 {
        #[cfg(not(v2))]
        return self.removed() + self.legs() + self.version();
        #[cfg(v2)]
        (self.legs() + self.version())
    }

    #[cfg(not(signature))]
    fn eat(&self, grams: u32) -> u32 {
        grams
    }

    #[cfg(signature)]
    fn eat(&self, grams: u64) -> u32 {
        grams as u32
    }

    fn sniff(&self, scent: &Scent) -> u8 {
        drop(Value::new(Secret(Default::default())));
        scent.0[0]
    }

    fn name(&self) -> &str {
        if cfg!(v2) { "two" } else { "one" }
    }

    /// Code of this build, for the host to keep.
    fn callback(&self) -> Callback {
        let this = self.retain();
        let cub = Id::new(Cub::default());
        Box::new(move || {
            let is_fox = Id::new(Fox::default()).upcast::<Object>().downcast::<Fox>().is_ok();
            format!("{VERSION}: {}, {}, {is_fox}", this.speak(), cub.speak_as_of_old())
        })
    }

    fn old_sum(&self) -> Callback {
        let this = self.retain();
        #[cfg(not(v2))]
        return Box::new(move || this.removed().to_string());
        #[cfg(v2)]
        Box::new(move || this.sum().to_string())
    }

    fn is_kin(&self, other: Id<Fox>) -> bool {
        other.age == self.age
    }

    fn bite(&self) -> Option<u32> {
        panic!("the plugin's mistake")
    }

    #[cfg_attr(not(v2), export)]
    fn secret(&self) -> u32 {
        VERSION
    }

    #[export]
    fn public(&self) -> u32 {
        VERSION
    }

    async fn wait(&self, gate: objrt::MethodFuture<()>) -> String {
        let before = self.version();
        gate.await;
        format!("{VERSION}: {before} then {}, {}", self.version(), self.sum())
    }

    #[cfg(not(v2))]
    async fn nap(&self, dream: &str) -> String {
        format!("{dream} {VERSION}")
    }

    #[cfg(not(v2))]
    async fn doze(&self) -> String {
        self.nap("hens").await
    }

    async fn choke(&self) -> Option<u32> {
        panic!("the future's mistake")
    }

    fn stores(&self) -> Vec<Id<Object>> {
        let cache = Id::new(Cache { base: Object::new(), item: 7_u8 });
        vec![cache.upcast(), Id::new(Crate { base: Object::new(), item: Tag }).upcast()]
    }

    fn species() -> String {
        format!("vulpes {VERSION}")
    }
}

impl fmt::Debug for Fox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fox {VERSION}")
    }
}

#[objc_class]
impl Hunter for Fox {
    fn prey(&self) -> String {
        format!("{VERSION} mice")
    }

    #[cfg(not(v2))]
    fn boast(&self) -> String {
        "the best".into()
    }
}

#[objc_protocol]
pub trait Sly: fmt::Debug {
    fn trick(&self) -> u32 {
        VERSION
    }

    #[cfg(v2)]
    fn new_trick(&self) -> u32 {
        20
    }
}

#[objc_class]
impl Sly for Fox {}

#[objc_class(extends = Fox)]
#[derive(Default)]
pub struct Cub;

#[objc_class]
impl Cub {
    #[constructor]
    fn new() -> Self {
        Self { base: Fox { den: Prop::new(format!("den {VERSION}")), ..Fox::default() } }
    }

    fn speak_as_of_old(&self) -> String {
        super.speak()
    }

    fn show(&self) -> String {
        format!("{:?}", self.retain().into_protocol::<dyn Sly, _>())
    }
}

#[cfg(not(v2))]
#[objc_class(extends = Creature)]
#[derive(Default)]
pub struct Dodo;

#[cfg(not(v2))]
#[objc_class]
impl Dodo {
    fn speak(&self) -> String {
        "doo".into()
    }
}

#[cfg(v2)]
#[objc_class(extends = Creature)]
#[derive(Default)]
pub struct Owl;

#[cfg(v2)]
#[objc_class]
impl Hunter for Owl {
    fn prey(&self) -> String {
        "voles".into()
    }
}

#[objc_class]
#[derive(Default)]
pub struct Cache<T: Send + Sync + Default + ToString> {
    item: T,
}

#[objc_class]
impl<T: Send + Sync + Default + ToString> Cache<T> {
    fn label(&self) -> String {
        self.join(&self.item.to_string(), VERSION)
    }

    #[cfg_attr(v2, selector("join:edition:"))]
    fn join(&self, item: &str, version: u32) -> String {
        format!("{item} in {version}")
    }
}

pub struct Tag;

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tag {VERSION}")
    }
}

#[objc_class(unsendable)]
#[derive(Default)]
pub struct Burrow {
    visits: std::cell::Cell<u32>,
}

#[objc_class]
impl Burrow {
    fn visit(&self) -> u32 {
        self.visits.replace(self.visits.get() + VERSION) + VERSION
    }
}

/// In the second version this category is on an earlier line, which must not make it lose to itself.
macro_rules! anatomy {
    () => {
        #[objc_category(pub Anatomy)]
        impl Creature {
            fn legs(&self) -> u32 {
                VERSION * 100
            }

            fn sleep(&self) -> String {
                format!("snore {VERSION}")
            }

            #[cfg(not(v2))]
            fn gills(&self) -> bool {
                false
            }

            fn trip(&self) -> Option<u32> {
                panic!("the category's mistake")
            }
        }
    };
}

#[cfg(v2)]
anatomy!();
#[cfg(not(v2))]
anatomy!();

#[objc_protocol]
pub trait Fickle {
    fn turn(&self) -> String {
        "fog".into()
    }
}

#[objc_category(Moods)]
impl Fickle for api::Weather {}

/// A `#[load]` that changes a class of the host's in each way.
#[objc_category(Loud)]
impl api::Weather {
    #[load]
    fn load() {
        let class = api::Weather::class();
        class.exchange_methods(sel!(degrees), sel!(loud_degrees)).unwrap();
        class.add_method(sel!(season), imp!(|_: &Object| -> u32 { VERSION })).unwrap();
        let hook = Hook::selector(class, sel!(tomorrow), |invocation| {
            note(format!("hook {VERSION}"));
            invocation.proceed()
        });
        hook.install().unwrap().keep();
        let guard = CrashGuard::new().matching(Pointcut::tree(class));
        guard.on_report(|_| note(format!("guard {VERSION}"))).install().keep();
        #[cfg(load_panics)]
        panic!("no room at the inn");
    }

    fn loud_degrees(&self) -> u64 {
        self.loud_degrees() + u64::from(VERSION) * 1000
    }
}
