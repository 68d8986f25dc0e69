//! A shop whose rules a script extends and repairs while it runs.

mod shop;

use objrt::prelude::*;

use self::shop::{Cart, Line};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cart = Id::new(Cart::default());
    cart.add(Line { item: "tea".into(), price: 4.5, quantity: 2 });
    println!("before the script, 10% off 9.0 is {:.2}", cart.discounted(10));

    let lua = objrt_lua::start(shop::exposed())?;
    lua.load(include_str!("shop.lua")).set_name("=shop.lua").exec()?;

    println!("after the script, 10% off 9.0 is {:.2}", cart.discounted(10));
    let member = Class::named("MemberCart")?.instantiate([])?;
    let member = member.downcast_ref::<Cart>().ok_or("a member's cart is a cart")?;
    member.add(Line { item: "cups".into(), price: 10.0, quantity: 3 });
    println!("Rust calls the script's class: {:.2}", member.total());
    let error = cart.check_out("cash").err().ok_or("the script refuses cash")?;
    println!("Rust gets the script's error: {}", error.lines().next().unwrap_or_default());
    Ok(())
}
