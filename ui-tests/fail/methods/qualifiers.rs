use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    const fn zero() -> u8 { 0 } //~
    unsafe fn peek(&self) {} //~
    extern "C" fn callback(&self) {} //~
    fn exit(&self) -> ! { panic!() } //~
    fn log(&self, #[cfg(unix)] _level: u8) {} //~
}

fn main() {}
