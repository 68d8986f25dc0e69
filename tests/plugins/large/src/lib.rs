//! A thousand methods, in fifty classes, and one to call them.

objrt::plugin!();

macro_rules! classes {
    ($methods:tt $($class:ident)*) => { $(classes!(@one $class $methods);)* };
    (@one $class:ident [$($method:ident)*]) => {
        #[objrt::objc_class(extends = api::Creature)]
        #[derive(Default)]
        pub struct $class;

        #[objrt::objc_class]
        impl $class {
            $(pub fn $method(&self, step: u64) -> u64 { step + 1 })*
        }
    };
}

classes! {
    [a b c d e f g h i j k l m n o p q r s t]
    A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 C0 C1 C2 C3 C4 C5 C6 C7 C8 C9
    D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 E0 E1 E2 E3 E4 E5 E6 E7 E8 E9
}

/// Typed calls in a loop, for the benchmark.
#[objrt::objc_class]
#[derive(Default)]
pub struct Looper;

#[objrt::objc_class]
impl Looper {
    pub fn run(&self, calls: u64) -> u64 {
        let object = objrt::Id::new(A0::default());
        (0..calls).fold(0, |step, _| std::hint::black_box(&*object).a(step))
    }
}
