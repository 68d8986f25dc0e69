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

static KEPT: std::sync::Mutex<&str> = std::sync::Mutex::new("");

fn main() {
    Hook::new(method!(Person::greet), |_this, (other,), _next| {
        *KEPT.lock().unwrap() = other; //~
        String::new()
    });
}
