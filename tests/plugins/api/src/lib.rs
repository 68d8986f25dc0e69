//! What the host and its plugins share. Each `cfg` makes it another host's.

#![forbid(unsafe_code)]

use std::sync::{LazyLock, Mutex};

use objrt::prelude::*;

static NOTES: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub fn note(text: impl Into<String>) {
    NOTES.lock().unwrap().push(text.into());
}

pub fn take_notes() -> Vec<String> {
    std::mem::take(&mut NOTES.lock().unwrap())
}

/// What a plugin's `#[load]` calls, so that a test can act in the middle of a load.
pub static DURING_LOAD: Mutex<Option<fn()>> = Mutex::new(None);

#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    #[cfg(not(wider_type))]
    pub x: i32,
    #[cfg(wider_type)]
    pub x: i64,
}

#[objc_class]
#[derive(Default)]
pub struct Creature {
    #[cfg(more_fields)]
    pub height: u64,
    #[property]
    pub energy: Prop<u32>,
    #[cfg(not(field_retyped))]
    pub weight: u32,
    #[cfg(field_retyped)]
    pub weight: f32,
    pub trail: Vec<Position>,
}

#[objc_class]
impl Creature {
    #[cfg(more_methods)]
    pub fn height(&self) -> u32 {
        1
    }

    pub fn speak(&self) -> String {
        "...".into()
    }

    pub fn sleep(&self) -> String {
        "zzz".into()
    }

    pub fn stumble(&self) -> Option<u32> {
        panic!("the host's own mistake")
    }
}

#[objc_protocol]
pub trait Hunter {
    fn prey(&self) -> String;

    fn boast(&self) -> String {
        format!("I catch {}", self.prey())
    }
}

/// No plugin's declarations lead to this class.
#[objc_class]
#[derive(Default)]
pub struct Weather {
    #[cfg(not(unnamed_class))]
    pub wind: u64,
    #[cfg(unnamed_class)]
    pub wind: u128,
    pub degrees: u64,
}

#[objc_class]
impl Weather {
    pub fn degrees(&self) -> u64 {
        self.degrees
    }
}

macro_rules! forecast {
    ($($more:tt)*) => {
        #[objc_category(pub Forecast)]
        impl Weather {
            $($more)*

            fn tomorrow(&self) -> u64 {
                self.degrees + 1
            }
        }
    };
}

#[cfg(not(other_category))]
forecast!();
#[cfg(other_category)]
forecast!(
    fn yesterday(&self) {}
);

pub fn weather() -> Id<Weather> {
    Id::new(Weather { degrees: 20, ..Weather::default() })
}

#[objc_class]
pub struct Crate<T: Send + Sync + ToString> {
    pub item: T,
}

#[objc_class]
impl<T: Send + Sync + ToString> Crate<T> {
    pub fn label(&self) -> String {
        self.item.to_string()
    }
}

/// Plugins hook its methods, and each hook adds to the result.
#[objc_class]
#[derive(Default)]
pub struct Gate;

#[objc_class]
impl Gate {
    pub fn stamps(&self) -> String {
        String::new()
    }

    pub async fn later_stamps(&self) -> String {
        String::new()
    }
}

/// A scope for a plugin's hook, and a place for the token of another.
pub static NIGHT: LazyLock<Scope> = LazyLock::new(Scope::new);
pub static TOKEN: Mutex<Option<Token>> = Mutex::new(None);
