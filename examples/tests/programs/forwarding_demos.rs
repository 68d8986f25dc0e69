//! Each demo passes its hooks in the order that Objective-C's runtime does.

use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_forwarding_demos");

/// Makes a test of each demo's whole output.
macro_rules! demos {
    ($($name:ident: [$($line:literal,)*])*) => {
        $(
            #[test]
            fn $name() {
                assert_eq!(super::output(PROGRAM, &[stringify!($name)]), [$($line),*]);
            }
        )*

        #[test]
        fn with_no_name_every_demo_plays() {
            let lines = super::output(PROGRAM, &[]);
            assert_eq!(lines, [$(concat!("# ", stringify!($name)), $($line,)* ""),*]);
        }
    };
}

demos! {
    catch_all_resolver: [
        "+ Screen Screen resolveInstanceMethod:",
        "- Screen Screen app_report:detail:",
        "caught -[Screen app_report:detail:]",
    ]
    resolved_aliases: [
        "+ Student Student resolveInstanceMethod:",
        "study becomes -[Student read], of type v16@0:8",
        "- Student Student study",
        "reading",
        "+ Student Student resolveClassMethod:",
        "enrol becomes +[Student welcome], of type v16@0:8",
        "+ Student Student enrol",
        "welcome",
    ]
    resolver_asked_twice: [
        "asked to resolve wake",
        "asked to resolve wake",
        "-[Sleeper wake]: unrecognized selector sent to instance 0x…",
        "asked to resolve wake",
        "-[Sleeper wake]: unrecognized selector sent to instance 0x…",
    ]
    default_hooks: [
        "+ Statue Statue resolveInstanceMethod:",
        "- Statue Object forwardingTargetForSelector:",
        "- Statue Object methodSignatureForSelector:",
        "+ Statue Statue resolveInstanceMethod:",
        "- Statue Object doesNotRecognizeSelector:",
        "-[Statue wave]: unrecognized selector sent to instance 0x…",
    ]
    hooks_that_call_super: [
        "resolveInstanceMethod: help",
        "forwardingTargetForSelector: help",
        "methodSignatureForSelector: help",
        "resolveInstanceMethod: help",
        "-[Bystander help]: unrecognized selector sent to instance 0x…",
    ]
    forwarding_target: [
        "+ Screen Object resolveInstanceMethod:",
        "- Screen Screen forwardingTargetForSelector:",
        "- Helpdesk Object respondsToSelector:",
        "- Helpdesk Helpdesk report:detail:",
        "helpdesk: blank, no light",
    ]
    typed_call_to_a_stand_in: [
        "+ Owner Object resolveInstanceMethod:",
        "- Owner Owner forwardingTargetForSelector:",
        "- Dog Dog fetch",
        "the dog fetches",
    ]
    forwarded_invocation: [
        "+ Printer Object resolveInstanceMethod:",
        "- Printer Object forwardingTargetForSelector:",
        "- Printer Printer methodSignatureForSelector:",
        "- Printer Printer forwardInvocation:",
        "- Helpdesk Helpdesk report:detail:",
        "helpdesk: jammed, tray 2",
    ]
    refused_signature: [
        "+ Scanner Object resolveInstanceMethod:",
        "- Scanner Object forwardingTargetForSelector:",
        "- Scanner Scanner methodSignatureForSelector:",
        "- Scanner Scanner doesNotRecognizeSelector:",
        "giving up on report:detail:",
        "-[Scanner report:detail:]: unrecognized selector sent to instance 0x…",
    ]
    rewritten_arguments: [
        "+ Alarm Object resolveInstanceMethod:",
        "- Alarm Object forwardingTargetForSelector:",
        "- Alarm Alarm methodSignatureForSelector:",
        "- Alarm Alarm forwardInvocation:",
        "- Helpdesk Helpdesk report:detail:",
        "helpdesk: SMOKE, KITCHEN",
    ]
    retargeted_to_a_class: [
        "+ Diner Object resolveInstanceMethod:",
        "- Diner Object forwardingTargetForSelector:",
        "- Diner Diner methodSignatureForSelector:",
        "- Diner Diner forwardInvocation:",
        "now +[Chef cook:](\"soup\")",
        "+ Chef Chef cook:",
        "cooking soup",
    ]
    class_side_forwarding: [
        "+ Library Object resolveClassMethod:",
        "+ Object Object resolveInstanceMethod:",
        "+ Library Object forwardingTargetForSelector:",
        "+ Library Library methodSignatureForSelector:",
        "+ Library Library forwardInvocation:",
        "+[Library browse] becomes read",
        "+ Library Object resolveClassMethod:",
        "+ Object Object resolveInstanceMethod:",
        "+ Library Object forwardingTargetForSelector:",
        "+ Library Library methodSignatureForSelector:",
        "+ Object Object methodSignatureForSelector:",
        "+ Library Object resolveClassMethod:",
        "+ Object Object resolveInstanceMethod:",
        "+ Library Object doesNotRecognizeSelector:",
        "+[Library read]: unrecognized selector sent to class 0x…; nearest selectors: open",
        "+ Library Object resolveClassMethod:",
        "+ Object Object resolveInstanceMethod:",
        "+ Library Object forwardingTargetForSelector:",
        "+ Library Library methodSignatureForSelector:",
        "+ Library Library forwardInvocation:",
        "+[Library unlock] becomes open",
        "+ Library Library open",
        "the library opens",
    ]
}

#[test]
fn an_unknown_name_fails_and_lists_the_demos() {
    let output = Command::new(PROGRAM).arg("juggling").output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("choose from: catch_all_resolver, "));
}
