//! The programs that show dispatch.

use crate::output;

#[test]
fn the_tour_names_every_step() {
    let expected: Vec<_> = include_str!("tour.txt").lines().collect();
    assert_eq!(output(env!("CARGO_BIN_EXE_tour"), &[]), expected);
}

#[test]
fn every_kind_of_failed_send_comes_back_as_an_error() {
    let expected = [
        "sorry, no fly here",
        "denied",
        "-[Kiosk fly]: unrecognized selector sent to instance 0x…",
        "+[Kiosk fly]: unrecognized selector sent to class 0x…",
        "-[Kiosk sell:]: argument 0 has the wrong type",
        "-[Kiosk shrug]: no result was set",
        "forwarding cycle",
        "`sell:` was sent to a value that `Id::new` has not placed",
        "still running",
    ];
    let lines = output(env!("CARGO_BIN_EXE_no_unwinding"), &[]);
    assert_eq!(lines.len(), expected.len(), "{lines:#?}");
    for (line, start) in lines.iter().zip(expected) {
        assert!(line.starts_with(start), "{line}");
    }
}
