//! One expansion, pretty-printed, so that a change to it shows in review.

use std::{env, fs};

use quote::quote;

use crate::attribute::objc_class;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/student.expanded.txt");

/// `SNAPSHOT=overwrite` records it again.
#[test]
fn a_class_expands_as_recorded() {
    let class = objc_class(
        quote!(extends = Person),
        quote!(
            pub struct Student {
                school: String,
            }
        ),
    );
    let block = objc_class(
        quote!(),
        quote! {
            impl Student {
                /// Greets with enthusiasm.
                pub fn greet(&self, other: &str) -> String { super.greet(other) + "!" }
                pub fn capacity() -> u32 { 30 }
            }
        },
    );
    let text = prettyplease::unparse(&syn::parse2(quote!(#class #block)).unwrap());
    if env::var_os("SNAPSHOT").is_some_and(|mode| mode == "overwrite") {
        fs::write(PATH, &text).unwrap();
    }
    assert_eq!(text, fs::read_to_string(PATH).unwrap().replace("\r\n", "\n"));
}
