//! An editor expands a macro at every keystroke, so most of what one sees is broken.
//!
//! No expansion has `unsafe` in it, because the user chooses where its paths lead.

use proc_macro2::{Group, TokenStream, TokenTree};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{attribute, encode, expr};

const STRUCT: &str = r#"
    /// A class.
    #[derive(Default)] #[repr(C)]
    pub struct Subject {
        #[property] title: Prop<String>,
        #[cfg_attr(unix, property(weak))] pub r#parent: Prop<Weak<Self>>,
    }"#;

const BLOCK: &str = r#"
    impl Subject {
        #![allow(unused)]
        const LIMIT: u8 = 3;
        #[selector("note:level:")] #[export]
        pub fn note(&self, text: &str, _level: Option<&u8>) -> Id<Self> { super.note(text, None) }
        fn species(#[receiver] cls: Class, #[cmd] sel: Sel) { msg_send![super, species]; }
        async fn fetch(&self, (a, b): (u8, u8)) -> Vec<u8>;
        #[forward_invocation]
        fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> { self.base.run() }
        #[constructor] fn new(age: u8) -> Self { todo!() }
        #[load] fn load() {}
    }"#;

const ADOPTION: &str = "impl Store for Subject { fn put(&self, key: &str) -> bool { true } }";

const TRAIT: &str = r#"
    pub trait Subject: Parent + Send {
        #[selector("put:")] fn put(&self, key: &str) -> bool;
        #[optional] fn limit(scale: u8) -> u8 { scale }
    }"#;

const ENCODED: &str = r#"
    #[repr(C)] #[encode(name = "S", bound(T: Encode), crate = objrt)]
    struct Subject<T> { next: *mut Self, value: [T; 2] }"#;

/// What a keystroke or a paste may put in.
const FRAGMENTS: &str = "# ! , ; : :: . & 'a < > = -> => | _ () [] {} 1 \"\" \
                         fn self Self super mut dyn impl r#fn é #[cmd]";

#[derive(Clone, Debug)]
enum Edit {
    /// Drops the rest of the enclosing group.
    Truncate,
    Delete,
    Repeat,
    Insert(&'static str),
}

type Edits = Vec<(Index, Edit)>;

fn edits() -> impl Strategy<Value = Edits> {
    let insert = select(FRAGMENTS.split(' ').collect::<Vec<_>>()).prop_map(Edit::Insert);
    let edit = prop_oneof![Just(Edit::Truncate), Just(Edit::Delete), Just(Edit::Repeat), insert];
    prop::collection::vec((any::<Index>(), edit), 0..4)
}

fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let with_contents = |token: TokenTree| match &token {
        TokenTree::Group(group) => [vec![token.clone()], flatten(group.stream())].concat(),
        _ => vec![token],
    };
    tokens.into_iter().flat_map(with_contents).collect()
}

/// Edits the token that is `countdown` places on in [`flatten`]'s order.
fn apply(tokens: TokenStream, countdown: &mut isize, edit: &Edit) -> TokenStream {
    let mut edited = TokenStream::new();
    for token in tokens {
        *countdown -= 1;
        match (*countdown == -1, edit, token) {
            (true, Edit::Truncate, _) => break,
            (true, Edit::Delete, _) => {}
            (true, Edit::Repeat, token) => edited.extend([token.clone(), token]),
            (true, Edit::Insert(text), token) => {
                edited.extend([text.parse().unwrap(), TokenStream::from(token)])
            }
            (false, _, TokenTree::Group(group)) => {
                let inner = apply(group.stream(), countdown, edit);
                edited.extend([TokenTree::from(Group::new(group.delimiter(), inner))]);
            }
            (false, _, token) => edited.extend([token]),
        }
    }
    edited
}

fn mangle(source: &str, edits: &Edits) -> TokenStream {
    edits.iter().fold(source.parse().unwrap(), |tokens: TokenStream, (at, edit)| {
        let mut countdown = at.index(flatten(tokens.clone()).len().max(1)).cast_signed();
        apply(tokens, &mut countdown, edit)
    })
}

fn has_word(tokens: &TokenStream, word: &str) -> bool {
    flatten(tokens.clone())
        .iter()
        .any(|token| matches!(token, TokenTree::Ident(own) if own == word))
}

type Attribute = fn(TokenStream, TokenStream) -> TokenStream;

/// Each attribute with valid options and a valid item, and the names that must outlive any edit
/// that leaves them in the input.
const ITEMS: [(Attribute, &str, &str, &[&str]); 6] = [
    (
        attribute::objc_class,
        "extends = Base, name = \"S\", unsendable",
        STRUCT,
        &["Subject", "title"],
    ),
    (attribute::objc_class, "", BLOCK, &["Subject", "note", "species", "fetch", "forward", "new"]),
    (attribute::objc_class, "extension, handle = pub MORE", BLOCK, &["Subject", "note", "fetch"]),
    (attribute::objc_class, "crate = ::runtime", ADOPTION, &["Subject", "put"]),
    (attribute::objc_category, "pub Name, priority = 2", ADOPTION, &["Subject"]),
    (attribute::objc_protocol, "crate = runtime", TRAIT, &["Subject"]),
];

type Expression = fn(TokenStream) -> TokenStream;

const EXPRESSIONS: [(Expression, &str); 5] = [
    (
        |input| expr::expand(input, expr::send::msg_send),
        "objrt a.b, note: \"x\", level: 1 + 2, : c => Vec<u8>",
    ),
    (|input| expr::expand(input, expr::sel::sel), "objrt note:r#in::"),
    (
        |input| expr::expand(input, expr::imp::imp),
        "objrt move |this: &A, #[cmd] s: Sel, x: &mut u8| -> u8 { *x }",
    ),
    (|input| expr::expand(input, expr::method_ref::method), "objrt <a::B as C>::name"),
    (|input| expr::expand(input, expr::method_ref::property), "objrt a::B::name"),
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1984),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_attribute_still_emits_its_item(
        (expand, options, item, names) in select(&ITEMS[..]),
        edits in edits(),
        in_options in prop::bool::weighted(0.2),
    ) {
        let (options, item) = match in_options {
            true => (mangle(options, &edits), item.parse().unwrap()),
            false => (options.parse().unwrap(), mangle(item, &edits)),
        };
        let output = expand(options, item.clone());
        for name in names.iter().filter(|name| has_word(&item, name)) {
            prop_assert!(has_word(&output, name), "`{}` is lost from {}", name, item);
        }
        prop_assert!(!edits.is_empty() || !has_word(&output, "compile_error"), "{}", output);
        prop_assert!(!has_word(&output, "unsafe"), "{}", output);
        // The user's crate may forbid any lint.
        prop_assert!(has_word(&item, "allow") || !has_word(&output, "allow"), "{}", output);
    }

    #[test]
    fn an_expression_is_sent_or_refused(
        (expand, input) in select(&EXPRESSIONS[..]),
        edits in edits(),
    ) {
        let output = expand(mangle(input, &edits));
        prop_assert_ne!(has_word(&output, "__rt"), has_word(&output, "compile_error"));
        prop_assert!(!edits.is_empty() || has_word(&output, "__rt"), "{}", output);
        prop_assert!(!has_word(&output, "unsafe"), "{}", output);
    }

    #[test]
    fn the_derive_gives_an_impl_or_an_error(edits in edits()) {
        let output = encode::derive(mangle(ENCODED, &edits));
        prop_assert!(has_word(&output, "impl") || has_word(&output, "compile_error"));
        prop_assert!(!has_word(&output, "unsafe"), "{}", output);
    }
}
