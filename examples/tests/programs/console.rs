//! The console, reading commands from a pipe.

use std::io::Write;
use std::process::{Command, Stdio};

struct Run {
    out: String,
    errors: String,
    succeeded: bool,
}

fn console(input: impl AsRef<[u8]>) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_console"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        out: text(output.stdout),
        errors: text(output.stderr),
        succeeded: output.status.success(),
    }
}

/// The lines that `input`, which must have no mistake, prints.
#[track_caller]
fn printed(input: &str) -> Vec<String> {
    let run = console(input);
    assert!(run.succeeded, "{}", run.errors);
    run.out.lines().map(str::to_owned).collect()
}

#[test]
fn objects_are_created_sent_messages_and_set_by_key() {
    let script = r#"
        new ann Student Ann Yale
        new bob Person "Bob B."
        new agent Agent @ann
        send agent greet: Cy
        set ann mentor @bob
        set agent mentor.age 41
        get bob age
        get bob mentor.name
        call bob age_in {"years": 250}
        send Person species
        quit
        objects
    "#;
    let created = ["ann = <Student Ann>", "bob = <Person Bob B.>", "agent = <Agent for Ann>"];
    let answers = ["Ann greets Cy from Yale", "41", "nil", "291", "human"];
    assert_eq!(printed(script), [&created[..], &answers].concat());
}

#[test]
fn classes_exports_and_sends_are_described() {
    let out = printed("classes\ninspect Student\nexports Student\nhelp").join("\n");
    for part in
        ["Student: Person", "school", "greet(other: &str) -> String\n    Says hello.", "unhook"]
    {
        assert!(out.contains(part), "{part} is not in {out}");
    }
    let out = printed("new ann Student Ann Yale\nexplain ann greet:").join("\n");
    assert!(out.contains("-[Student greet:]"), "{out}");
}

#[test]
fn a_hook_prints_until_it_is_removed() {
    let lines =
        printed("new a Person A\nhook a age_in:\nsend a age_in: 2\nunhook\nsend a age_in: 3");
    assert_eq!(lines[1..], ["  -> -[Person age_in:](2)", "  <- 2", "2", "3"]);
}

#[test]
fn a_trace_shows_the_messages_that_methods_send() {
    let lines = printed("new a Person A\ntrace on\nsend a greet: B\ntrace off\nget a name");
    assert_eq!(
        lines[1..],
        ["  - Person Person greet:", "  - Person Person name", "A greets B", "A"]
    );
}

#[test]
fn input_is_read_as_people_type_it() {
    let script = "\u{feff}# a comment\r\n\r\n  NEW\tzoë   Person  “Zoë  李” \r\n \r\n\
                  send zoë greet:\u{a0}O'Brien\r\nsend zoë greet: 'D'Arcy Nan'\rsend zoë greet: Nan";
    let greetings = ["O'Brien", "D'Arcy Nan", "Nan"].map(|name| format!("Zoë  李 greets {name}"));
    assert_eq!(printed(script)[1..], greetings);
}

#[test]
fn each_mistake_is_reported_with_its_line_and_changes_nothing() {
    let mistakes = [
        ("dance", "unknown command \"dance\""),
        ("send", "missing object or class"),
        ("send nobody name", "no object or class named \"nobody\""),
        ("send a gret: B", "did you mean `greet:`"),
        ("send a greet:", "(missing `other`)"),
        ("send a greet: \"B", "no closing quote"),
        ("set a age 256", "256 does not fit in `u8`"),
        ("set a age 1.5", "1.5 does not fit in `u8`"),
        ("set a age 99999999999999999999", "is too large"),
        ("set a age 1 2", "unexpected \"2\""),
        ("new a Student A", "(missing `school`)"),
        ("call a set_age [9]", "exports no method"),
        ("call a greet {", "bad JSON"),
        ("hook a flyAway", "no class has the selector"),
    ];
    let run = console(format!("new a Person A\n{}\nget a age", mistakes.map(|it| it.0).join("\n")));
    assert_eq!((run.out.as_str(), run.succeeded), ("a = <Person A>\n0\n", false));
    assert_eq!(run.errors.lines().count(), mistakes.len() + 1);
    for ((number, (_, cause)), error) in (2..).zip(mistakes).zip(run.errors.lines()) {
        assert!(error.starts_with(&format!("line {number}: ")) && error.contains(cause), "{error}");
    }
}

#[test]
fn input_that_is_not_utf8_stops_the_script() {
    let run = console(b"\nnew a Person Zo\xeb\nobjects");
    assert!(run.errors.starts_with("line 2: ") && run.errors.contains("UTF-8"), "{}", run.errors);
    assert_eq!((run.out.as_str(), run.succeeded), ("", false));
}
