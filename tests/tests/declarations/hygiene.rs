//! A `macro_rules!` macro's variable and its caller's are two, even if they are spelled alike.

use objrt::prelude::*;

macro_rules! calculators {
    ($theirs:ident, $class:ident) => {
        #[objc_protocol]
        trait Subtracts {
            fn required(&self, $theirs: u8, value: u8) -> u8;

            #[optional]
            fn fallback(&self, $theirs: u8, value: u8) -> u8 {
                $theirs - value
            }
        }

        #[objc_class]
        struct Calculator {
            #[property]
            $theirs: Prop<u8>,
        }

        #[objc_class]
        impl Calculator {
            #[constructor]
            fn new($theirs: u8, value: u8) -> Self {
                Self { base: Object::new(), $theirs: Prop::new($theirs - value) }
            }

            fn own(&self, $theirs: u8, value: u8) -> u8 {
                $theirs - value
            }

            fn of_class(#[receiver] $class: Class, class: u8) -> String {
                format!("{} {class}", $class)
            }

            async fn later(&self, $theirs: u8, value: u8) -> u8 {
                $theirs - value
            }
        }

        #[objc_class]
        impl Subtracts for Calculator {
            fn required(&self, $theirs: u8, value: u8) -> u8 {
                msg_send![self, own: $theirs, value: value => u8]
            }
        }

        #[objc_category(Extra)]
        impl Calculator {
            fn extra(&self, $theirs: u8, value: u8) -> u8 {
                let imp = imp!(|_: &Calculator, $theirs: u8, value: u8| -> u8 { $theirs - value });
                msg_send![imp.on(self), extra: $theirs, value: value => u8]
            }
        }

        #[objc_class(extends = Calculator)]
        struct Scientific;

        #[objc_class]
        impl Scientific {
            fn own(&self, $theirs: u8, value: u8) -> u8 {
                super.own($theirs, value) * 10
            }

            fn of_class(#[receiver] $class: Class, class: u8) -> String {
                super.of_class($class, class + 1)
            }
        }
    };
}

calculators!(value, class);

#[tokio::test]
async fn parameters_that_are_spelled_alike_stay_apart() {
    let calculator = Id::new(Calculator::new(9, 2));
    assert_eq!(calculator.value(), 7);
    assert_eq!(calculator.own(9, 2), 7);
    assert_eq!(calculator.later(9, 2).await, 7);
    assert_eq!(calculator.extra(9, 2), 7);
    assert_eq!(Scientific::of_class(1), "Scientific 2");

    let scientific = Id::new(Scientific { base: Calculator::new(0, 0) });
    let subtracts: Id<dyn Subtracts> = scientific.into_protocol();
    assert_eq!((subtracts.required(9, 2), subtracts.fallback(9, 2)), (70, 7));
}

#[test]
fn a_mutable_reference_that_a_macro_passes_on_is_reborrowed() {
    macro_rules! bump {
        ($to:expr, $count:expr) => {
            msg_send![$to, bump: $count]
        };
    }

    let imp = imp!(|_: &Object, count: &mut u8| *count += 1);
    let (object, count) = (Id::new(Object::new()), &mut 0_u8);
    bump!(imp.on(&object), count);
    bump!(imp.on(&object), count);
    assert_eq!(*count, 2);
}
