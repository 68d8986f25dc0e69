//! Sets a `cfg` for each word of `<CRATE>_VARIANT`. Like an edit, and unlike a feature, that leaves
//! the crate's identity, and so its `TypeId`s, as they were.

fn main() {
    let variable = format!("{}_VARIANT", std::env::var("CARGO_PKG_NAME").unwrap().to_uppercase());
    println!("cargo::rerun-if-env-changed={variable}");
    for word in std::env::var(variable).unwrap_or_default().split_terminator('+') {
        println!("cargo::rustc-cfg={word}");
    }
}
