use objrt::prelude::*;

#[objc_class]
struct Crowded<const N: usize>; //~

macro_rules! extensions {
    ($($name:ident)*) => {$(
        #[objc_class(extension)]
        impl<const N: usize> Crowded<N> {
            fn $name(&self) {}
        }
    )*};
}

extensions!(a b c d e f g h i j k l m n o p q);

fn main() {}
