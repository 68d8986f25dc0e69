use objrt::prelude::*;

#[derive(Default)]
struct Plain;

#[objc_class(extends = Plain)] //~
#[derive(Default)]
struct Student;

#[objc_class]
impl Student {
    fn study(&self) {}
    fn rest(&self) {}
}

fn main() {
    Id::new(Student::default()).study();
}
