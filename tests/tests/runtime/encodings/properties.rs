//! Properties of the parser over generated input.

use std::fmt::Display;

use objrt::encoding::{BitField, Encoding, Field, MethodEncoding, ParseError, Qualifier, Record};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::parsing::clang_rows;

/// Trees whose text has one reading. That rules out a bare `?`, which would join a preceding `@`.
fn tree() -> impl Strategy<Value = Encoding> {
    let leaf = prop_oneof![
        4 => r"[cCsSiIlLqQtTfdDBv*@#:]|@\?|\^\?".prop_map(|code| code.parse().unwrap()),
        1 => "[A-Z]{0,3}(<P>)?".prop_map(Encoding::TypedObject),
    ];
    leaf.prop_recursive(5, 48, 4, |inner| {
        let boxed = inner.clone().prop_map(Box::new);
        let qualifier = select(&[Qualifier::Const, Qualifier::Out, Qualifier::ByRef][..]);
        prop_oneof![
            boxed.clone().prop_map(Encoding::Pointer),
            boxed.clone().prop_map(Encoding::Atomic),
            boxed.clone().prop_map(Encoding::Complex),
            (any::<u64>(), boxed.clone()).prop_map(|(len, of)| Encoding::Array(len, of)),
            (qualifier, boxed).prop_map(|(qualifier, of)| Encoding::Qualified(qualifier, of)),
            vec(inner.clone(), 1..4).prop_map(Encoding::TypedBlock),
            record(inner.clone()).prop_map(Encoding::Struct),
            record(inner).prop_map(Encoding::Union),
        ]
    })
}

fn record(inner: BoxedStrategy<Encoding>) -> impl Strategy<Value = Record> {
    let bits = |width| {
        let placement = None;
        Encoding::BitField(BitField { width, placement })
    };
    let field = prop_oneof![4 => inner, 1 => (0..64_u32).prop_map(bits)];
    let name = r"\?|[A-Zé_]{1,3}(<int \(\*\)\(\), 3>)?";
    let fields = option::of(vec(field, 0..4));
    (name, fields, option::of("[a-z]{0,2}")).prop_map(|(name, fields, field_name)| {
        let field = |encoding| {
            let name = field_name.clone();
            Field { name, encoding }
        };
        let fields = fields.map(|fields| fields.into_iter().map(field).collect());
        Record { name, fields }
    })
}

/// Valid text, with up to three characters replaced by noise.
fn damaged() -> impl Strategy<Value = String> {
    let rows = [clang_rows("type"), clang_rows("method")].concat();
    let valid = prop_oneof![
        select(rows).prop_map(|[text, ..]| text.to_owned()),
        tree().prop_map(|tree| tree.to_string()),
    ];
    let noise = r#"[\[\]{}()<>="'^@?:bir0-9é ]{0,3}"#;
    (valid, any::<Index>(), 0..4_usize, noise).prop_map(|(text, at, removed, noise)| {
        let at = at.index(text.chars().count() + 1);
        let (before, after) = (text.chars().take(at), text.chars().skip(at + removed));
        before.chain(noise.chars()).chain(after).collect()
    })
}

fn assert_faithful(text: &str, parsed: Result<impl Display, ParseError>) {
    match parsed {
        Ok(parsed) => assert_eq!(parsed.to_string(), text),
        Err(error) => assert!(text.is_char_boundary(error.position())),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 512,
        rng_seed: RngSeed::Fixed(1984),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn trees_survive_printing(tree in tree()) {
        prop_assert_eq!(tree.to_string().parse(), Ok(tree));
    }

    #[test]
    fn methods_survive_printing(result in tree(), arguments in vec((tree(), 0..64_usize), 0..4)) {
        let method = MethodEncoding::new(result, arguments.clone());
        prop_assert!(method.arguments().eq(arguments.iter().map(|(encoding, _)| encoding)));
        prop_assert_eq!(method.to_string().parse(), Ok(method));
    }

    #[test]
    fn a_record_cut_short_is_an_error(record in record(tree().boxed()), at in any::<Index>()) {
        let text = Encoding::Struct(record).to_string();
        let cut: String = text.chars().take(at.index(text.chars().count())).collect();
        prop_assert!(Encoding::parse(&cut).is_err());
    }

    #[test]
    fn any_text_prints_back_or_is_refused(text in prop_oneof![4 => damaged(), 1 => ".*"]) {
        assert_faithful(&text, Encoding::parse(&text));
        assert_faithful(&text, MethodEncoding::parse(&text));
    }
}
