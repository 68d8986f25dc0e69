//! Reading encodings, and printing them back.

use objrt::encoding::{Encoding, MAX_DEPTH, MAX_LEN, MethodEncoding, ParseErrorKind};

/// The rows of one kind, each as its encoding, size and alignment.
pub fn clang_rows(kind: &str) -> Vec<[&'static str; 3]> {
    let rows: Vec<_> = include_str!("clang.tsv")
        .lines()
        .map(|line| line.split('\t').collect::<Vec<_>>())
        .filter(|columns| columns[0] == kind)
        .map(|columns| columns[2..].try_into().unwrap())
        .collect();
    assert!(!rows.is_empty());
    rows
}

#[track_caller]
fn round_trip(text: &str) -> Encoding {
    let encoding = Encoding::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(encoding.to_string(), text);
    encoding
}

#[track_caller]
fn round_trip_method(text: &str) -> MethodEncoding {
    let method = MethodEncoding::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(method.to_string(), text);
    method
}

/// The name of a record, and the text of each of its fields.
#[track_caller]
fn record(text: &str) -> (String, Vec<String>) {
    let (Encoding::Struct(record) | Encoding::Union(record)) = round_trip(text) else {
        panic!("{text} is no record");
    };
    let fields = record.fields.iter().flatten().map(ToString::to_string);
    (record.name.clone(), fields.collect())
}

#[test]
fn clangs_output_round_trips_and_gives_clangs_layouts() {
    let types = clang_rows("type").into_iter();
    let methods = clang_rows("method").into_iter();
    let types = types.map(|row| (round_trip(row[0]), row));
    let results = methods.map(|row| (round_trip_method(row[0]).result().clone(), row));

    for (encoding, [text, size, align]) in types.chain(results) {
        if size != "-" && cfg!(target_pointer_width = "64") {
            let layout = encoding.layout().expect(text);
            let expected = (size.parse().unwrap(), align.parse().unwrap());
            assert_eq!((layout.size(), layout.align()), expected, "for {text}");
        }
    }
}

#[test]
fn some_encodings_have_no_layout() {
    let overflowing = "[18446744073709551615[18446744073709551615i]]";
    for text in ["v", "?", "{P}", "{B=b1b7i}", "[2{A=?}]", "[4]", overflowing] {
        assert_eq!(round_trip(text).layout(), None, "for {text}");
    }
}

#[test]
fn class_names_are_told_from_field_names() {
    let (_, fields) = record(r#"{O="s"@"Str""o"@"q"@"<Q>""p"^@"i"i"b"@?"z"@"Str"}"#);
    let expected = [
        r#""s"@"Str""#,
        r#""o"@"#,
        r#""q"@"<Q>""#,
        r#""p"^@"#,
        r#""i"i"#,
        r#""b"@?"#,
        r#""z"@"Str""#,
    ];
    assert_eq!(fields, expected);
    assert_eq!(record(r#"{O=@"Str"i}"#).1, [r#"@"Str""#, "i"]);
    assert_eq!(record(r#"(?="i"i""{?="a"@})"#).1.len(), 2);
}

#[test]
fn cpp_names() {
    for name in [
        "T1<int, 3>",
        "W<void (*)(int)>",
        "W<void (*)(W<int>)>",
        "W<(anonymous namespace)::An>",
        "W<(lambda at <stdin>:3:57)>",
        "Ch<'='>",
        "Ch<'}'>",
        r"Ch<'\''>",
        "Au<Pt{1, 2}>",
        "Au<&n::Op::operator==>",
        "Au<&n::Op::operator<>",
        "Au<&n::Op::operator>>",
        "Au<&n::Op::operator>=>",
    ] {
        for text in [format!("{{{name}=i}}"), format!("({name}=i)")] {
            assert_eq!(record(&text), (name.into(), vec!["i".into()]));
        }
        for text in [format!("{{{name}}}"), format!("({name})")] {
            assert_eq!(record(&text), (name.into(), vec![]));
        }
    }
}

#[test]
fn bit_fields_of_both_runtimes() {
    assert_eq!(record("{B=b3b0ib40}").1, ["b3", "b0", "i", "b40"]);
    assert_eq!(record("{B=b0i3b32q40i}").1, ["b0i3", "b32q40", "i"]);
}

#[test]
fn types_that_clang_has_no_code_for() {
    assert_eq!(record("{Half= i}").1, [" ", "i"]);
    assert_eq!(record("{Matrix=[4]^}").1, ["[4]", "^"]);
    assert_eq!(record(r#"{V="v""i"i}"#).1, [r#""v""#, r#""i"i"#]);
    assert_eq!(*round_trip_method("16@0:8").result(), Encoding::Omitted);
    assert_eq!(round_trip_method("v28@0:8^16i24").arguments().len(), 2);
}

#[test]
fn extended_method_encodings() {
    let block = r#"@?<@"<Q>"@?@"Str"i@?<v@?^{P=dd}>>"#;
    let method = round_trip_method(&format!(r#"@"Str"32@0:8{block}16@"Str<Q>"24"#));
    let arguments = [round_trip(block), Encoding::TypedObject("Str<Q>".into())];
    assert!(method.arguments().eq(&arguments));
    assert!(matches!(&arguments[0], Encoding::TypedBlock(parts) if parts.len() == 5));

    let qualified = round_trip_method("Vv44@0:8nO@16NRr^*24i32or^i36");
    assert_eq!(*qualified.result().unqualified(), Encoding::Void);
    assert_eq!(qualified.arguments().len(), 4);
}

#[test]
fn offsets_are_optional() {
    let bare = round_trip_method("v@:@@");
    let framed = round_trip_method("v32@0:8@16@24");
    assert!(bare.arguments().eq(framed.arguments()));
    assert_eq!((bare.frame_size(), bare.argument_offset(1)), (None, None));
    assert_eq!(framed.frame_size(), Some(32));
    assert_eq!(framed.argument_offset(1), Some(24));
    assert_eq!(framed.argument_offset(2), None);
}

#[test]
fn errors_give_the_cause_and_the_position() {
    let types = [
        ("", "0: expected a type, but the text ends"),
        ("^", "1: expected a type, but the text ends"),
        ("ii", "1: expected the end of the text, found 'i'"),
        ("[i]", "1: expected an array length, found 'i'"),
        ("[4ii]", "3: expected `]`, found 'i'"),
        ("[04i]", "1: the number has a leading zero"),
        ("[18446744073709551616i]", "1: the number is too large"),
        ("b", "1: expected a bit-field width, but the text ends"),
        ("{=i}", "1: expected a name, found '='"),
        ("{é=é}", "4: expected a type, found 'é'"),
        ("{A=i)", "4: expected a type, found ')'"),
        ("{A)", "2: expected `=` or a closing bracket, found ')'"),
        ("{A=\"x\"ii}", "7: expected a quoted name, found 'i'"),
        ("@\"A", "3: expected a closing quote, but the text ends"),
        ("@?<v", "4: expected a type or `>`, but the text ends"),
    ];
    let methods = [
        ("v", "1: expected the receiver, `@`, but the text ends"),
        ("vi:", "1: expected the receiver, `@`, found 'i'"),
        ("v@@", "2: expected the selector, `:`, found '@'"),
        ("v@: @", "3: expected a type, found ' '"),
        ("v@:i16", "4: expected a type, found '1'"),
        ("v16@:8", "4: expected a frame offset, found ':'"),
    ];
    let types = types.map(|(text, message)| (Encoding::parse(text).err(), message));
    let methods = methods.map(|(text, message)| (MethodEncoding::parse(text).err(), message));
    for (error, message) in types.into_iter().chain(methods) {
        let expected = format!("invalid type encoding at byte {message}");
        assert_eq!(error.expect(message).to_string(), expected);
    }
}

#[test]
fn nesting_is_limited() {
    let kinds = [("^", ""), ("r", ""), ("[1", "]"), ("{A=", "}"), ("@?<", ">")];
    for (open, close) in kinds {
        let nest = |depth| format!("{}i{}", open.repeat(depth), close.repeat(depth));
        assert!(round_trip(&nest(MAX_DEPTH)).layout().is_some());
        for depth in [MAX_DEPTH + 1, 100_000] {
            let error = Encoding::parse(&nest(depth)).unwrap_err();
            assert_eq!(*error.kind(), ParseErrorKind::TooDeep);
            assert_eq!(error.position(), (MAX_DEPTH + 1) * open.len());
        }
    }
}

#[test]
fn length_is_limited() {
    let name = "a".repeat(MAX_LEN - 2);
    round_trip(&format!("{{{name}}}"));

    let error = Encoding::parse(&format!("{{{name}é}}")).unwrap_err();
    assert_eq!(*error.kind(), ParseErrorKind::TooLong);
    assert_eq!(error.position(), MAX_LEN - 1);
}
