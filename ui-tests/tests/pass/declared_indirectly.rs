//! Classes that a `macro_rules!` macro or a fn declares.

use objrt::prelude::*;

macro_rules! animal {
    ($vis:vis $name:ident: $base:ty, $field:ident: $ty:ty, |$this:ident, $times:ident| $body:block) => {
        #[objc_class(extends = $base)]
        #[derive(Default)]
        $vis struct $name {
            #[property]
            $field: Prop<$ty>,
        }

        #[objc_class]
        impl $name {
            #[constructor]
            fn with(value: $ty) -> Self {
                Self { base: <$base>::default(), $field: Prop::new(value) }
            }

            $vis fn speak(&$this, $times: usize) -> String $body
        }
    };
}

animal!(pub(crate) Dog: Object, sound: String, |self, times| { self.sound().repeat(times) });
animal!(Puppy: Dog, age: u8, |self, times| { super.speak(times) + &self.age().to_string() });

#[test]
fn a_macro_can_supply_any_part_of_a_class() {
    let puppy = Id::new(Puppy { base: Dog::with("yip".into()), ..Puppy::with(2) });
    assert_eq!(puppy.upcast::<Dog>().speak(2), "yipyip2");
}

macro_rules! whole_items {
    ($class:item $name:ident { $($method:item)* }) => {
        #[objc_class]
        $class

        #[objc_class]
        impl $name {
            $($method)*
        }
    };
}

whole_items! {
    #[derive(Default)]
    struct Cat;

    Cat {
        #[selector("livesLeft")]
        fn lives(&self) -> u8 { 9 }
    }
}

#[test]
fn a_macro_can_pass_whole_items() {
    assert_eq!(msg_send![Id::new(Cat::default()), livesLeft => u8], 9);
}

#[test]
fn a_fn_can_declare_a_class_protocol_and_category() {
    #[objc_protocol]
    trait Sized2D {
        fn area(&self) -> u32;
    }

    #[objc_class]
    struct Tile {
        side: u32,
    }

    #[objc_class]
    impl Sized2D for Tile {
        fn area(&self) -> u32 {
            self.side * self.side
        }
    }

    #[objc_category(Stacking)]
    impl Tile {
        fn volume(&self, height: u32) -> u32 {
            self.area() * height
        }
    }

    assert_eq!(Id::new(Tile { base: Object::new(), side: 3 }).volume(2), 18);
}
