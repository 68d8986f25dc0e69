//! Puts proxies between the parts of an order service, hooks them, and places some orders.

#![forbid(unsafe_code)]

use shop::aspects::{self, IS_STAFF};
use shop::backends::{Bank, Database};
use shop::checkout::Checkout;
use shop::ports::{Orders, OrdersProxy, PaymentsProxy, StockProxy};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    tracing_subscriber::fmt().without_time().with_ansi(false).with_target(false).init();
    let database = Database::default();
    let (stock, payments) = (StockProxy::new(database.clone()), PaymentsProxy::new(Bank));
    let orders = OrdersProxy::new(Checkout { stock, payments });
    for aspect in aspects::all(database.clone()) {
        aspect.install()?.keep();
    }

    println!("a guest restocks: {:?}", show(orders.restock("tea", 5).await));
    println!("staff restock: {:?}", show(IS_STAFF.scope(true, orders.restock("tea", 5)).await));

    let _outage = aspects::outage(2).priority(-1).install()?;
    for card in ["visa", "expired", "slow"] {
        let orders = orders.clone();
        let outcome = tokio::spawn(async move { orders.place("tea", card).await }).await?;
        println!("paying by {card}: {:?}, with {} left", show(outcome), database.count("tea"));
    }
    Ok(())
}

fn show(outcome: std::io::Result<u32>) -> Result<u32, String> {
    outcome.map_err(|error| error.to_string())
}
