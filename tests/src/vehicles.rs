//! A small class tree, for tests to extend from another crate.

use objrt::prelude::*;

use crate::support::note;

/// The top of the tree.
#[objc_class]
#[derive(Debug, Default)]
pub struct Vehicle {
    owner: String,
}

#[objc_class]
impl Vehicle {
    /// A vehicle that belongs to `owner`.
    #[constructor]
    pub fn new(owner: &str) -> Self {
        Self { base: Object::new(), owner: owner.to_owned() }
    }

    /// Puts together the answers to two other messages.
    pub fn summary(&self) -> String {
        format!("{}'s {} on {} wheels", self.owner, self.noun(), self.wheels())
    }

    /// How many wheels it has.
    #[selector("numberOfWheels")]
    pub fn wheels(&self) -> u32 {
        0
    }

    fn noun(&self) -> String {
        "vehicle".into()
    }

    /// Where vehicles of the receiving class go.
    pub fn habitat(#[receiver] cls: Class) -> String {
        format!("a {cls} goes anywhere")
    }

    /// Left for subclasses to implement.
    pub fn honk(&self) -> String;

    #[dealloc]
    fn scrap(&self) {
        note("Vehicle");
    }
}

/// A subclass in the same crate.
#[objc_class(extends = Vehicle)]
#[derive(Debug, Default)]
pub struct Car;

#[objc_class]
impl Car {
    /// Four more than any vehicle.
    #[selector("numberOfWheels")]
    pub fn wheels(&self) -> u32 {
        super.wheels() + 4
    }
}
