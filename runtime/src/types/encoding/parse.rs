//! Reads an encoding from text, by recursive descent.

use std::str::FromStr;

use super::tree::{LEAVES, QUALIFIERS};
use super::{BitField, Encoding, Field, ParseError, ParseErrorKind, Record};

/// The most types that may enclose another in parsed text: the `i` of `^[2i]` is 2 deep.
///
/// The limit bounds the stack that parsing, printing, comparing and dropping a tree need.
pub const MAX_DEPTH: usize = 256;

/// The longest text that is parsed, in bytes.
pub const MAX_LEN: usize = 1 << 20;

impl Encoding {
    /// Reads the encoding of exactly one type.
    ///
    /// # Errors
    ///
    /// Fails if the text is malformed, or exceeds [`MAX_DEPTH`] or [`MAX_LEN`].
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let mut parser = Parser::new(text)?;
        let encoding = parser.encoding(&[])?;
        match parser.peek() {
            None => Ok(encoding),
            Some(_) => Err(parser.expected("the end of the text")),
        }
    }
}

impl FromStr for Encoding {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text)
    }
}

/// A position in a text. Cloning it is how the grammar looks ahead.
#[derive(Clone)]
pub(super) struct Parser<'a> {
    rest: &'a str,
    len: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str) -> Result<Self, ParseError> {
        if text.len() > MAX_LEN {
            let chars = text.char_indices().map(|(start, _)| start);
            return Err(ParseError {
                kind: ParseErrorKind::TooLong,
                position: chars.take_while(|&at| at <= MAX_LEN).last().unwrap_or(0),
            });
        }
        Ok(Self { rest: text, len: text.len(), depth: 0 })
    }

    /// Reads one type. `delimiters` are the characters that can end it without starting another.
    pub(super) fn encoding(&mut self, delimiters: &[char]) -> Result<Encoding, ParseError> {
        if self.rest.starts_with(delimiters) {
            return Ok(Encoding::Omitted);
        }
        let start = self.clone();
        match self.next() {
            Some('@') => self.object(delimiters),
            Some('[') => self.array(),
            Some('{') => self.record('}').map(Encoding::Struct),
            Some('(') => self.record(')').map(Encoding::Union),
            Some('b') => self.bit_field().map(Encoding::BitField),
            Some('^') => self.boxed(delimiters).map(Encoding::Pointer),
            Some('j') => self.boxed(delimiters).map(Encoding::Complex),
            Some('A') => self.boxed(delimiters).map(Encoding::Atomic),
            code => match decode(QUALIFIERS, code) {
                Some(qualifier) => Ok(Encoding::Qualified(qualifier, self.boxed(delimiters)?)),
                None => decode(LEAVES, code).ok_or_else(|| start.expected("a type")),
            },
        }
    }

    /// Reads a type inside another. All recursion passes through here.
    fn nested(&mut self, delimiters: &[char]) -> Result<Encoding, ParseError> {
        if self.depth == MAX_DEPTH {
            return Err(self.error(ParseErrorKind::TooDeep));
        }
        self.depth += 1;
        let encoding = self.encoding(delimiters);
        self.depth -= 1;
        encoding
    }

    fn boxed(&mut self, delimiters: &[char]) -> Result<Box<Encoding>, ParseError> {
        self.nested(delimiters).map(Box::new)
    }

    fn object(&mut self, delimiters: &[char]) -> Result<Encoding, ParseError> {
        if self.eat('?') {
            return self.block();
        }
        if self.peek() != Some('"') {
            return Ok(Encoding::Object);
        }
        let mut ahead = self.clone();
        let name = ahead.quoted()?;
        // Among named fields, a string that a type follows is the name of the next field.
        if delimiters.contains(&'"') && !ahead.rest.starts_with(delimiters) {
            return Ok(Encoding::Object);
        }
        *self = ahead;
        Ok(Encoding::TypedObject(name))
    }

    fn block(&mut self) -> Result<Encoding, ParseError> {
        if !self.eat('<') {
            return Ok(Encoding::Block);
        }
        let mut signature = vec![self.nested(&[])?];
        while !self.eat('>') {
            self.require_more("a type or `>`")?;
            signature.push(self.nested(&['>'])?);
        }
        Ok(Encoding::TypedBlock(signature))
    }

    fn array(&mut self) -> Result<Encoding, ParseError> {
        let len = self.number("an array length")?;
        let element = self.boxed(&[']'])?;
        self.require(']', "`]`")?;
        Ok(Encoding::Array(len, element))
    }

    fn record(&mut self, close: char) -> Result<Record, ParseError> {
        let name = self.record_name(close)?;
        let fields = if self.eat(close) {
            None
        } else {
            self.require('=', "`=` or a closing bracket")?;
            Some(self.fields(close)?)
        };
        Ok(Record { name, fields })
    }

    fn record_name(&mut self, close: char) -> Result<String, ParseError> {
        let start = self.rest;
        if self.take_while(|c| !"=<{}()\"".contains(c)).is_empty() {
            return Err(self.expected("a name"));
        }
        if self.peek() == Some('<') {
            self.template_arguments(close)?;
        }
        Ok(start[..start.len() - self.rest.len()].to_owned())
    }

    /// Skips C++ template arguments, which are arbitrary source text.
    ///
    /// Angle brackets need not pair up (`F<&operator<>`), so this looks for the `>` that ends the
    /// name: one outside other brackets, before the fields or the end of the record.
    fn template_arguments(&mut self, close: char) -> Result<(), ParseError> {
        let mut brackets = 0_usize;
        while let Some(c) = self.next() {
            match (c, self.rest.as_bytes()) {
                // A bracket in a character literal.
                ('\'', [b'(' | b')' | b'{' | b'}', b'\'', ..]) => self.rest = &self.rest[2..],
                ('(' | '{', _) => brackets += 1,
                (')' | '}', _) => brackets = brackets.saturating_sub(1),
                // `operator>=` as an argument.
                ('>', [b'=', b'>' | b',', ..]) => {}
                ('>', _) if brackets == 0 && self.rest.starts_with(['=', close]) => return Ok(()),
                _ => {}
            }
        }
        Err(self.expected("the end of the template arguments"))
    }

    fn fields(&mut self, close: char) -> Result<Vec<Field>, ParseError> {
        let named = self.peek() == Some('"');
        let delimiters: &[char] = if named { &[close, '"'] } else { &[close] };
        let mut fields = Vec::new();
        while !self.eat(close) {
            self.require_more("a field or a closing bracket")?;
            let name = named.then(|| self.quoted()).transpose()?;
            let encoding = self.nested(delimiters)?;
            fields.push(Field { name, encoding });
        }
        Ok(fields)
    }

    fn bit_field(&mut self) -> Result<BitField, ParseError> {
        // Only in the GNU form does a second number follow the next code.
        let mut ahead = self.clone();
        let offset = ahead.number("a bit-field width")?;
        let placement = match decode(LEAVES, ahead.next()) {
            Some(declared) if ahead.at_number() => {
                *self = ahead;
                Some((offset, Box::new(declared)))
            }
            _ => None,
        };
        let width = self.number("a bit-field width")?;
        Ok(BitField { width, placement })
    }

    fn quoted(&mut self) -> Result<String, ParseError> {
        self.require('"', "a quoted name")?;
        let name = self.take_while(|c| c != '"');
        self.require('"', "a closing quote")?;
        Ok(name.to_owned())
    }

    pub(super) fn number<T: FromStr>(&mut self, what: &'static str) -> Result<T, ParseError> {
        let start = self.clone();
        let digits = self.take_while(|c| c.is_ascii_digit());
        match digits.as_bytes() {
            [] => Err(start.expected(what)),
            [b'0', _, ..] => Err(start.error(ParseErrorKind::LeadingZero)),
            _ => digits.parse().map_err(|_| start.error(ParseErrorKind::NumberTooLarge)),
        }
    }

    pub(super) fn at_number(&self) -> bool {
        self.peek().is_some_and(|c| c.is_ascii_digit())
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.next().is_some()
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !accept(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    fn require(&mut self, wanted: char, what: &'static str) -> Result<(), ParseError> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(what)) }
    }

    fn require_more(&self, what: &'static str) -> Result<(), ParseError> {
        match self.peek() {
            Some(_) => Ok(()),
            None => Err(self.expected(what)),
        }
    }

    pub(super) fn expected(&self, expected: &'static str) -> ParseError {
        let found = self.peek();
        self.error(ParseErrorKind::Unexpected { expected, found })
    }

    fn error(&self, kind: ParseErrorKind) -> ParseError {
        let position = self.len - self.rest.len();
        ParseError { kind, position }
    }
}

/// What `code` stands for in `table`.
fn decode<T: Clone>(table: &[(char, T)], code: Option<char>) -> Option<T> {
    table.iter().find(|(own, _)| Some(*own) == code).map(|(_, meaning)| meaning.clone())
}
