//! Raw and non-ASCII names, and names that the expansion might want for itself.

#![allow(non_camel_case_types)]

use objrt::prelude::*;

#[objc_protocol]
trait r#dyn {
    fn r#loop(&self) -> u8;
}

#[objc_class]
#[derive(Default)]
struct Café {
    #[property]
    r#type: Prop<u8>,
}

#[objc_class]
impl Café {
    fn r#move(&self, r#from: u8, r#in: u8) -> u8 {
        r#from + r#in
    }

    fn größe(&self, _länge: u8, höhe: u8) -> u8 {
        höhe
    }

    fn send(&self, this: u8, to: u8, value: u8) -> u8 {
        this + to + value
    }
}

#[objc_class]
impl r#dyn for Café {
    fn r#loop(&self) -> u8 {
        self.r#type()
    }
}

#[test]
fn selectors_drop_the_raw_prefix_and_keep_other_letters() {
    let café = Id::new(Café::default());
    café.set_type(7);
    assert_eq!(Café::class().name(), "Café");
    assert_eq!(msg_send![café, loop => u8], café.r#loop());
    assert_eq!(msg_send![café, move: 1_u8, r#in: 2_u8 => u8], 3);
    assert_eq!(method!(Café::größe).selector().name(), "größe:höhe:");
    assert_eq!(café.send(1, 2, 3), 6);
}
