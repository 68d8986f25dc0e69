//! `try_msg_send!` fails without a panic, so it works where a panic would end the process:
//!
//! ```text
//! cargo run --bin no_unwinding --config 'profile.dev.panic="abort"'
//! ```

#![forbid(unsafe_code)]

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Kiosk {
    #[property]
    price: Prop<u32>,
}

#[objc_class]
impl Kiosk {
    fn sell(&self, count: u32) -> u32 {
        count * self.price.get()
    }

    fn refund(&self) -> u32 {
        self.price.get()
    }

    #[forward_invocation]
    fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
        match inv.selector().name() {
            "shrug" => Ok(()),
            "dither" => inv.invoke(),
            _ => super.forward(inv),
        }
    }

    #[does_not_recognize_selector]
    fn apologize(&self, sel: Sel) {
        println!("sorry, no {sel} here");
        super.apologize(sel);
    }
}

fn main() -> Result<(), SendError> {
    let kiosk = Id::<Kiosk>::default();
    // A refusal comes back through the library's hooks and observers as a value.
    let refuse =
        |selector| Hook::selector(Kiosk::class(), selector, |_| Err(SendError::other("denied")));
    let _tokens = [
        refuse(sel!(refund)).install()?,
        refuse(sel!(price)).install()?,
        Hook::before(method!(Kiosk::refund), |_, _| {}).priority(1).install()?,
        Hook::after(method!(Kiosk::refund), |_, _| {}).priority(2).install()?,
        property!(Kiosk::price).observe(&kiosk, |_, _, _| {}),
    ];
    try_msg_send![kiosk, set_price: 3_u32]?;
    let attempts = [
        try_msg_send![kiosk, refund => u32],
        try_msg_send![kiosk, fly => u32],
        try_msg_send![Kiosk::class(), fly => u32],
        try_msg_send![kiosk, sell: "two" => u32],
        try_msg_send![kiosk, shrug => u32],
        try_msg_send![kiosk, dither => u32],
        try_msg_send![Kiosk::default(), sell: 2_u32 => u32],
    ];
    for attempt in attempts {
        println!("{}", attempt.expect_err("each of these sends is wrong"));
    }
    let strategy = if cfg!(panic = "abort") { "abort" } else { "unwind" };
    println!("still running with panic={strategy}: {}", kiosk.sell(2));
    Ok(())
}
