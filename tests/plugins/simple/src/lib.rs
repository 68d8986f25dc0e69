//! A small plugin, whose signatures have none of its own types.

#![forbid(unsafe_code)]

use api::Forecast;
#[cfg(with_copy)]
use copied as _;
use objrt::prelude::*;

#[cfg(not(silent))]
objrt::plugin!();

#[objc_class(extends = api::Creature)]
#[derive(Default)]
pub struct Snail {
    #[property]
    pub pace: Prop<u32>,
    pub rival: Option<Id<Snail>>,
}

#[objc_class]
impl Snail {
    #[load]
    fn load() {
        #[cfg(with_toolbox)]
        toolbox::open();
    }

    fn speak(&self) -> String {
        format!(
            "{} at {}",
            if cfg!(feature = "other-ids") { "slower" } else { "slow" },
            self.pace()
        )
    }

    fn is_snail(&self, other: &Object) -> bool {
        other.downcast_ref::<Snail>().is_some()
    }

    fn degrees(&self) -> u64 {
        api::weather().degrees() + api::weather().tomorrow()
    }
}
