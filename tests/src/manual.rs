//! Compiles and runs every Rust snippet in the README and the manual.

macro_rules! pages {
    ($($name:ident = $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme = "README.md",
}
