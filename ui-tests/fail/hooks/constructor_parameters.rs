use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct View;

#[objc_class]
impl View {
    #[constructor]
    fn new(
        _title: impl std::fmt::Display, //~
        _draw: impl Fn() + Clone, //~
    ) -> Self {
        Self::default()
    }
}

fn main() {
    View::new(1, || {});
}
