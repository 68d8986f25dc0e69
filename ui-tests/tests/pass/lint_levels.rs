//! `allow`, `expect` and `deprecated` on an item reach all that is generated from it.

use objrt::prelude::*;

#[deprecated]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Wick(#[allow(dead_code)] u8);

#[objc_class]
#[derive(Default)]
#[deprecated]
struct Candle {
    #[property]
    lit: Prop<bool>,
}

#[objc_class]
#[allow(deprecated)]
impl Candle {
    fn lumens(&self) -> u8 {
        12
    }
}

#[objc_protocol]
#[deprecated]
trait Burns {
    fn hours(&self) -> u8;

    #[optional]
    #[deprecated = "for a reason of its own"]
    fn minutes(&self) -> u8 {
        self.hours() * 60
    }
}

#[objc_class(handle = CANDLE_BURNS)]
#[expect(deprecated)]
impl Burns for Candle {
    fn hours(&self) -> u8 {
        2
    }
}

#[objc_category(Snuffing)]
impl Candle {
    #![allow(deprecated)]

    fn snuff(&self) {
        self.set_lit(false);
    }
}

#[objc_class(extends = Candle)]
#[derive(Default)]
#[expect(deprecated, non_snake_case, reason = "a struct's levels are its accessors' too")]
struct Taper {
    #[property]
    innerWick: Prop<Wick>,
}

#[objc_protocol]
#[allow(deprecated)]
trait Flickers: Burns {}

#[objc_protocol]
trait Trimmed {
    #[expect(deprecated)]
    fn trim(&self, wick: Wick) -> Wick;

    #[optional]
    #[expect(deprecated, unused_variables)]
    fn spare(&self, unused: u8) -> Wick {
        Wick(1)
    }
}

#[objc_class]
#[derive(Default)]
struct Lamp {
    #[property]
    #[expect(deprecated)]
    wick: Prop<Wick>,
    #[allow(deprecated)]
    spares: Vec<Wick>,
    #[property]
    #[deprecated]
    oil: Prop<u8>,
    #[property]
    _reserved: Prop<u8>,
}

#[objc_class]
impl Lamp {
    #[constructor]
    #[deprecated]
    #[allow(deprecated)]
    fn with(wick: Wick) -> Self {
        Self { spares: vec![wick], ..Self::default() }
    }

    #[expect(deprecated, non_snake_case)]
    async fn swapWick(&self, newWick: Wick) -> Wick {
        std::future::ready(newWick).await
    }

    #[allow(deprecated)]
    fn declared(&self, wick: &Wick);

    fn on_a_parameter(&self, #[expect(unused_variables)] unused: u8) -> usize {
        self.spares.len()
    }

    fn in_the_body(&self, wick: Wick) -> Option<Wick> {
        #![allow(deprecated)]
        Some(wick).filter(|wick| *wick != self.wick())
    }

    #[load]
    #[deprecated]
    fn load() {}

    #[dealloc]
    #[deprecated]
    fn dealloc(&self) {
        self.set_wick(self.wick());
    }
}

#[objc_class(extension)]
#[deprecated]
impl Lamp {
    fn polish(&self) -> bool {
        true
    }
}

#[objc_category(Refilling)]
#[deprecated]
impl Lamp {
    fn refill(&self) -> u8 {
        5
    }
}

#[objc_class]
impl Trimmed for Lamp {
    #[allow(deprecated)]
    fn trim(&self, wick: Wick) -> Wick {
        wick
    }
}

#[objc_class(extends = Lamp)]
#[derive(Default)]
struct Lantern;

#[objc_class]
impl Lantern {
    #[allow(deprecated)]
    fn trim(&self, wick: Wick) -> Wick {
        super.trim(Wick(wick.0 + 1))
    }
}

#[deprecated]
type Length = f64;

#[derive(Encode)]
#[repr(C)]
struct Flame(#[expect(deprecated)] Length);

#[test]
#[expect(deprecated)]
fn deprecated_items_still_work() {
    let taper = Id::new(Taper::default());
    taper.snuff();
    assert_eq!((taper.lumens(), taper.minutes(), taper.innerWick()), (12, 120, Wick(0)));

    let lamp: Id<Lamp> = Id::new(Lantern { base: Lamp::with(Wick(0)) }).upcast();
    lamp.set_oil(lamp.refill());
    assert_eq!((lamp.oil(), lamp.polish()), (5, true));
    assert_eq!((lamp.trim(lamp.spare(0)), lamp.on_a_parameter(0)), (Wick(2), 1));
    assert_eq!(Flame::encoding().to_string(), "{Flame=d}");
}

/// Rust asks nothing of an `impl` whose signatures the trait has chosen.
#[objc_protocol]
#[allow(
    non_snake_case,
    clippy::borrowed_box,
    clippy::box_collection,
    clippy::fn_params_excessive_bools,
    clippy::option_option,
    clippy::ptr_arg,
    clippy::ref_option,
    clippy::result_large_err,
    clippy::trivially_copy_pass_by_ref,
    clippy::type_complexity,
    clippy::wrong_self_convention
)]
trait Awkward {
    fn intoFlags(&self, one: bool, two: bool, three: bool, four: bool) -> Option<Option<bool>>;
    fn from_borrows(&self, list: &Vec<u8>, boxed: &Box<u8>, maybe: &Option<u8>, small: &u8) -> u8;
    fn nested(
        &self,
        boxed: Box<Vec<u8>>,
    ) -> Result<Vec<Vec<Box<(u8, u8, u8, Vec<Vec<u8>>)>>>, [u8; 512]>;
}

#[objc_class]
impl Awkward for Lamp {
    fn intoFlags(&self, one: bool, two: bool, three: bool, four: bool) -> Option<Option<bool>> {
        Some(Some(one && two && three && four))
    }

    fn from_borrows(&self, list: &Vec<u8>, boxed: &Box<u8>, maybe: &Option<u8>, small: &u8) -> u8 {
        list[0] + **boxed + maybe.unwrap_or(*small)
    }

    fn nested(
        &self,
        boxed: Box<Vec<u8>>,
    ) -> Result<Vec<Vec<Box<(u8, u8, u8, Vec<Vec<u8>>)>>>, [u8; 512]> {
        Err([boxed[0]; 512])
    }
}
