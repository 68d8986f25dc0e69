//! The programs that show hooks, guards and observers.

/// Each line must have the pieces of its pattern, which `*` separates, in order.
#[track_caller]
fn assert_prints(program: &str, patterns: &[&str]) {
    let lines = crate::output(program, &[]);
    assert_eq!(lines.len(), patterns.len(), "{lines:#?}");
    for (line, pattern) in lines.iter().zip(patterns) {
        let rest =
            pattern.split('*').try_fold(&**line, |rest, piece| Some(rest.split_once(piece)?.1));
        assert!(rest == Some("") || (rest.is_some() && pattern.ends_with('*')), "{line}");
    }
}

#[test]
fn the_editor_undoes_and_redoes_and_lets_its_delegate_go() {
    let expected = [
        "edit",
        r#"window shows "Notes": """#,
        r#"window shows "Notes": "milk""#,
        r#"window shows "Notes": "milk, eggs""#,
        r#"window keeps the title "Notes""#,
        "undo twice",
        r#"window shows "Notes": "milk""#,
        r#"window shows "Notes": """#,
        "redo",
        r#"window shows "Notes": "milk""#,
        "edit, which leaves nothing to redo",
        r#"window shows "Notes": "milk, tea""#,
        "nothing to do",
        "close the window, and undo",
        r#""milk", with delegate None"#,
    ];
    assert_prints(env!("CARGO_BIN_EXE_editor"), &expected);
}

#[test]
fn an_aspects_library_works_beside_forwarding_and_built_in_hooks() {
    let expected = [
        "with advice before and after",
        r#"before -[Screen show:] with "Home""#,
        "showing Home",
        "after, with the result 4",
        "beside the class's own forwarding, and inside a built-in hook",
        "the screen ignores `blink`",
        r#"before -[Screen show:] with "Settings""#,
        "showing Settings",
        "after, with the result 8",
        "with advice instead",
        "after, with the result 0",
        "with none",
        "showing Home",
    ];
    assert_prints(env!("CARGO_BIN_EXE_aspects_library"), &expected);
}
