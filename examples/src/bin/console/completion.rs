//! Tab completion of commands, objects, classes, selectors, keys and exports.

use objrt::prelude::*;
use rustyline::completion::Completer;

use crate::domain;
use crate::session::{COMMANDS, Objects};

pub struct Completion(pub Objects);

impl Completion {
    /// What can follow the words `before`.
    fn candidates(&self, before: &[&str]) -> Option<Vec<String>> {
        let Some((name, args)) = before.split_first() else {
            return Some(COMMANDS.iter().map(|command| command.name.to_owned()).collect());
        };
        let command = COMMANDS.iter().find(|command| command.name == *name)?;
        let classes = domain::classes().map(|class| class.to_string()).into_iter();
        let objects = self.0.0.keys().cloned();
        let target = || Some(self.0.find(args.first()?).ok()?.class());
        let ancestry = || std::iter::successors(target(), |class| class.superclass());
        Some(match command.usage.split(' ').nth(args.len()).unwrap_or("VALUE") {
            "CLASS" => classes.collect(),
            "TARGET" => objects.chain(classes).collect(),
            "SELECTOR" => {
                ancestry().flat_map(Class::methods).map(|it| it.selector().to_string()).collect()
            }
            "PATH" => ancestry().flat_map(Class::properties).map(|it| it.name().into()).collect(),
            "EXPORT" => target()?.exports().iter().map(|it| it.name().into()).collect(),
            "VALUE" | "VALUE..." => objects.map(|name| format!("@{name}")).collect(),
            _ => Vec::new(),
        })
    }

    /// Where the last word of `line` starts, and what it could become.
    fn finish(&self, line: &str) -> (usize, Vec<String>) {
        let word = line.rsplit(char::is_whitespace).next().unwrap_or_default();
        let start = line.len() - word.len();
        let before: Vec<_> = line[..start].split_whitespace().collect();
        let mut candidates = self.candidates(&before).unwrap_or_default();
        candidates.retain(|candidate| candidate.starts_with(word));
        candidates.sort();
        candidates.dedup();
        (start, candidates)
    }
}

impl Completer for Completion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.finish(&line[..cursor]))
    }
}

impl rustyline::Helper for Completion {}
impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Session;

    #[test]
    fn each_word_completes_by_its_place_in_the_command() {
        let mut session = Session::default();
        session.run("new zoë Student Zoë Yale").unwrap();
        let completion = Completion(session.named_objects().clone());
        let finish = |line| completion.finish(line).1;
        assert_eq!(finish("ex"), ["explain", "exports"]);
        assert_eq!(finish("new bob St"), ["Student"]);
        assert_eq!(completion.finish("send  zoë gr"), (11, vec!["greet:".into()]));
        assert_eq!(finish("send Student sp"), ["species"]);
        assert_eq!(finish("get zoë s"), ["school"]);
        assert_eq!(finish("call zoë "), ["age_in", "greet"]);
        assert_eq!(finish("set zoë mentor @"), ["@zoë"]);
        assert!(finish("send nobody ").is_empty());
    }
}
