//! The UI toolkit.

#[test]
fn a_click_goes_up_the_responder_chain_and_the_binding_follows() {
    assert_eq!(
        crate::output(env!("CARGO_BIN_EXE_toolkit"), &[]),
        [
            "5 views",
            "selected soup (6)",
            "== Lunch: 20 left ==",
            "    steak (30)",
            "  > soup (6)",
            "    salad (8)",
            "  soup",
            "  [ order ]",
            "== Lunch: 14 left ==",
            "    steak (30)",
            "    soup (6)",
            "    salad (8)",
            "  nothing chosen",
            "  [ order ]",
        ]
    );
}
