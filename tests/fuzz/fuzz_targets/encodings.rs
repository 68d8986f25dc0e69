//! Any text is refused at a real position, or prints back as it was and can be measured.

#![no_main]

use std::fmt::Display;

use objrt::Signature;
use objrt::encoding::{Encoding, MethodEncoding, ParseError};

fn faithful<T: Display>(text: &str, parsed: Result<T, ParseError>) -> Option<T> {
    match &parsed {
        Ok(parsed) => assert_eq!(parsed.to_string(), text),
        Err(error) => assert!(text.is_char_boundary(error.position()), "{error}"),
    }
    parsed.inspect_err(|error| assert!(!error.to_string().is_empty())).ok()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(layout) = faithful(text, Encoding::parse(text)).and_then(|own| own.layout()) {
        assert_eq!(layout.size() % layout.align(), 0);
    }
    if let Some(method) = faithful(text, MethodEncoding::parse(text)) {
        assert_eq!(Signature::parse(text).unwrap().arg_count(), method.arguments().len());
        for (index, argument) in method.arguments().enumerate() {
            std::hint::black_box((argument.layout(), method.argument_offset(index)));
        }
    }
});
