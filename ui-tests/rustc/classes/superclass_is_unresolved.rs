use objrt::prelude::*;

#[objc_class(extends = Persn)] //~ //~
struct Student;

#[objc_class]
impl Student {
    fn study(&self) {}
}

fn main() {}
