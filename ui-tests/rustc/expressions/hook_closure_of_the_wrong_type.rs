use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn greet(&self, other: &str) -> String {
        format!("hello {other}")
    }
}

fn main() {
    Hook::new(method!(Person::greet), |_this, (_other,), _next| 7); //~
    Hook::new(method!(Person::greet), |_this, (_other,), next| next.call((7,))); //~
    Hook::new(method!(Person::greet), |_this, (_a, _b), _next| String::new()); //~
    Hook::new(method!(Person::greet), |_this, _next| String::new()); //~
}
