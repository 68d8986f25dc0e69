//! Reading a command line a word at a time.

use objrt::Value;

use crate::Result;

/// What is left of a line.
pub struct Words<'a>(&'a str);

/// An argument as it was typed.
pub enum Argument<'a> {
    Literal(Value),
    /// `@name`
    Reference(&'a str),
}

impl<'a> Words<'a> {
    pub fn new(line: &'a str) -> Self {
        Self(line.trim())
    }

    pub fn rest(&mut self) -> &'a str {
        std::mem::take(&mut self.0)
    }

    /// The next word, which the command needs as its `what`.
    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        let (word, rest) = self.0.split_once(char::is_whitespace).unwrap_or((self.0, ""));
        self.0 = rest.trim_start();
        if word.is_empty() { Err(format!("missing {what}").into()) } else { Ok(word) }
    }

    /// The next word, which must be the last.
    pub fn last_word(&mut self, what: &str) -> Result<&'a str> {
        let word = self.word(what)?;
        self.end().map(|()| word)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn end(&self) -> Result {
        if self.is_empty() { Ok(()) } else { Err(format!("unexpected {:?}", self.0).into()) }
    }

    pub fn argument(&mut self) -> Result<Argument<'a>> {
        if let Some(text) = self.quoted()? {
            return Ok(Argument::Literal(text.into()));
        }
        let word = self.word("value")?;
        match word.strip_prefix('@') {
            Some(name) => Ok(Argument::Reference(name)),
            None => literal(word).map(Argument::Literal),
        }
    }

    /// Text in straight quotes, or in the curly ones that editors put in their place.
    fn quoted(&mut self) -> Result<Option<&'a str>> {
        let marks: &[char] = match self.0.chars().next() {
            Some('"' | '“') => &['"', '“', '”'],
            Some('\'' | '‘') => &['\'', '‘', '’'],
            _ => return Ok(None),
        };
        let inside = self.0.strip_prefix(marks).unwrap_or_default();
        // A mark within a word, as in 'O'Brien', closes nothing.
        let ends_word = |rest: &str| rest.chars().next().is_none_or(char::is_whitespace);
        let (text, rest) = (inside.match_indices(marks))
            .map(|(at, mark)| (&inside[..at], &inside[at + mark.len()..]))
            .find(|(_, rest)| ends_word(rest))
            .ok_or_else(|| format!("no closing quote in {:?}", self.0))?;
        self.0 = rest.trim_start();
        Ok(Some(text))
    }
}

fn literal(word: &str) -> Result<Value> {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    let too_large = || format!("the number {word} is too large");
    Ok(match (word, word.parse::<f64>()) {
        ("nil", _) => Value::nil(),
        ("true" | "false", _) => (word == "true").into(),
        (_, Err(_)) => word.into(),
        // Rust reads `nan` and `infinity` as floats; here they are words.
        _ if digits.starts_with(char::is_alphabetic) => word.into(),
        _ if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            word.parse::<i64>().map_err(|_| too_large())?.into()
        }
        (_, Ok(float)) if float.is_finite() => float.into(),
        _ => return Err(too_large().into()),
    })
}
