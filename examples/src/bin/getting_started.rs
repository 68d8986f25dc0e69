//! The program that `docs/getting-started.md` builds, step by step.

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Till {
    #[property]
    total: Prop<u32>,
}

#[objc_class]
impl Till {
    fn price(&self, item: &str) -> u32 {
        if item == "cake" { 400 } else { 200 }
    }

    fn sell(&self, item: &str) {
        self.set_total(self.total() + self.price(item));
    }
}

fn main() {
    let till = Id::new(Till::default());
    till.sell("cake");
    assert_eq!(till.total(), 400);
    assert_eq!(msg_send![till, price: "tea" => u32], 200);

    let half_price = Hook::after(method!(Till::price), |_till, price| *price /= 2);
    let token = half_price.on(&till).install().unwrap();
    till.sell("cake");
    assert_eq!(till.total(), 600);

    drop(token);
    assert_eq!(till.price("cake"), 400);
}

#[test]
fn a_sale_adds_the_price() {
    let till = Id::new(Till::default());
    let mock = Mock::partial(&till);
    mock.expect(method!(Till::price)).with(("soup",)).times(2).returns(35);

    till.sell("soup");
    till.sell("soup");
    assert_eq!(till.total(), 70);
}
