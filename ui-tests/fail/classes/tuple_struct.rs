use objrt::prelude::*;

#[objc_class]
struct Meters(f64); //~

#[objc_class]
impl Meters {
    fn get(&self) -> f64 { self.0 }
}

fn main() {
    Id::new(Meters(1.0)).get();
}
