//! A program that depends on the zoo but never names it, so that it is not linked.

#![forbid(unsafe_code)]

fn main() {
    let error = objrt::Class::named("Otter").unwrap_err();
    assert!(error.to_string().contains("use that_crate as _;"));
}
