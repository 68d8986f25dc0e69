//! The service and its aspects, tested with mocks of its traits.

use std::io::ErrorKind;
use std::process::Command;

use objrt::mock::Sequence;
use objrt::prelude::*;
use shop::aspects;
use shop::backends::Database;
use shop::checkout::Checkout;
use shop::ports::{Orders, OrdersProxy, PaymentsProxy, Stock, StockProxy};

#[tokio::test]
async fn an_item_is_reserved_before_it_is_paid_for() {
    let (stock, payments) = (Mock::<StockProxy>::new(), Mock::<PaymentsProxy>::new());
    let steps = Sequence::new();
    let reserve = stock.expect(method!(StockProxy::adjust)).with(("tea", -1));
    reserve.in_sequence(&steps).resolving(|_| Ok(0));
    let charge = payments.expect(method!(PaymentsProxy::charge)).with(("visa", 450));
    charge.in_sequence(&steps).resolving(|_| Ok(()));

    let checkout = Checkout { stock: stock.proxy(), payments: payments.proxy() };
    assert_eq!(checkout.place("tea", "visa").await.unwrap(), 450);
}

#[tokio::test]
async fn a_provider_that_stays_down_is_tried_four_times_and_the_order_is_rolled_back() {
    let (database, payments, scope) =
        (Database::default(), Mock::<PaymentsProxy>::new(), Scope::new());
    database.adjust("tea", 1).await.unwrap();
    let charge = payments.expect(method!(PaymentsProxy::charge));
    charge.times(4).resolving(|_| Err(ErrorKind::ConnectionRefused.into()));
    let _aspects =
        aspects::all(database.clone()).map(|hook| hook.within(&scope).install().unwrap());

    let orders = OrdersProxy::new(Checkout { stock: database.clone(), payments: payments.proxy() });
    let error = scope.wrap(orders.place("tea", "visa")).await.unwrap_err();
    assert_eq!((error.kind(), database.count("tea")), (ErrorKind::ConnectionRefused, 1));
}

#[test]
fn authorization_covers_restocking() {
    let covered: Vec<_> = aspects::protected().methods().iter().map(Method::to_string).collect();
    assert_eq!(covered, ["-[OrdersProxy restock:count:]"]);
}

#[test]
fn the_program_logs_each_step_in_its_spans() {
    let output = Command::new(env!("CARGO_BIN_EXE_service")).output().unwrap();
    let expected = r#"a guest restocks: Err("staff only")
staff restock: Ok(5)
 INFO call{method=place:card:}: reserved tea left=4
 WARN call{method=place:card:}:call{method=charge:cents:}: retrying in 1ms
 WARN call{method=place:card:}:call{method=charge:cents:}: retrying in 2ms
 INFO call{method=place:card:}:call{method=charge:cents:}: charged visa cents=450
paying by visa: Ok(450), with 4 left
 INFO call{method=place:card:}: reserved tea left=3
 INFO call{method=place:card:}: rolled back
paying by expired: Err("declined"), with 4 left
 INFO call{method=place:card:}: reserved tea left=3
 INFO call{method=place:card:}: rolled back
paying by slow: Err("deadline has elapsed"), with 4 left
"#;
    assert_eq!(String::from_utf8(output.stdout).unwrap(), expected);
}
