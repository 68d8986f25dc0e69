//! The errors of reading [`Data`], which say what kind of value was found and never the value.

use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected, value};

use super::trial::Heard;
use super::{Data, path};
use crate::types::mismatch::Mismatch;
use crate::types::number::Number;

/// A type's own message is searched for each value that was sent, so a long one is left out.
const MAX_SEARCHED_LEN: usize = 1024;

#[derive(Debug)]
pub(crate) struct Misread(Box<(String, Cause)>);

enum Cause {
    /// A value equal to this was refused.
    Value(Data<'static>),
    /// The text is a type's own, and may quote anything.
    Custom,
    Other,
}

impl fmt::Debug for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Misread {
    fn new(heard: impl Fn() -> Heard, text: impl Display, cause: Cause) -> Self {
        super::trial::note(heard);
        Self(Box::new((text.to_string(), cause)))
    }

    fn refusal(problem: &str, found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let number = |number: Number| Cause::Value(Data::Number(number));
        let text = |text: String| Cause::Value(Data::Text(text.into()));
        let (kind, cause): (&dyn Display, _) = match found {
            Unexpected::Bool(flag) => (&"boolean", Cause::Value(Data::Bool(flag))),
            Unexpected::Unsigned(integer) => (&"integer", number(integer.into())),
            Unexpected::Signed(integer) => (&"integer", number(integer.into())),
            Unexpected::Float(float) => (&"floating point", number(float.into())),
            Unexpected::Char(letter) => (&"character", text(letter.into())),
            Unexpected::Str(string) => (&"string", text(string.into())),
            Unexpected::Unit => (&"null", Cause::Value(Data::Null)),
            // serde spells out a 128-bit integer here.
            Unexpected::Other(other) if other.starts_with("integer") => (&"integer", Cause::Other),
            Unexpected::Other(_) => (&found, Cause::Custom),
            _ => (&found, Cause::Other),
        };
        let text = format_args!("{problem}: {kind}, expected {expected}");
        Self::new(|| Heard::of(found, expected), text, cause)
    }

    /// The error, with the way from `root` to its cause. The reader had got as far as `at`.
    #[cold]
    pub(super) fn locate(self, root: &Data<'_>, mut at: &Data<'_>) -> Mismatch {
        let (mut reason, cause) = *self.0;
        let detour = path::take_detour(&reason);
        match cause {
            // serde reads some data from a buffer of its own, where the cursor cannot follow.
            Cause::Value(culprit) if detour.is_empty() => {
                while let [(_, only)] =
                    at.children().filter(|(_, own)| holds(own, &culprit)).collect::<Vec<_>>()[..]
                {
                    at = only;
                }
            }
            Cause::Custom if reason.len() > MAX_SEARCHED_LEN => reason = "invalid value".into(),
            Cause::Custom => blank_out(&mut reason, at),
            Cause::Value(_) | Cause::Other => {}
        }
        Mismatch { path: path::between(root, at) + &detour, reason }
    }
}

fn holds(data: &Data<'_>, culprit: &Data<'_>) -> bool {
    data == culprit || data.children().any(|(_, own)| holds(own, culprit))
}

/// Replaces each text and number of `sent` that stands in `reason` as a word of its own.
fn blank_out(reason: &mut String, sent: &Data<'_>) {
    let spellings = match sent {
        Data::Text(text) if text.is_empty() || text.len() > MAX_SEARCHED_LEN => return,
        Data::Text(text) => [text.escape_debug().to_string(), text.to_string()],
        Data::Number(number) => [number.to_string(), number.normalized().to_string()],
        _ => return sent.children().for_each(|(_, inner)| blank_out(reason, inner)),
    };
    for spelling in spellings {
        let starts: Vec<_> = reason.rmatch_indices(&spelling).map(|(start, _)| start).collect();
        for (start, end) in starts.into_iter().map(|start| (start, start + spelling.len())) {
            if !reason[..start].ends_with(char::is_alphanumeric)
                && !reason[end..].starts_with(char::is_alphanumeric)
            {
                reason.replace_range(start..end, "…");
            }
        }
    }
}

impl Display for Misread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.0)
    }
}

impl std::error::Error for Misread {}

impl de::Error for Misread {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(|| Heard::Custom, message, Cause::Custom)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::refusal("invalid type", found, expected)
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::refusal("invalid value", found, expected)
    }

    fn invalid_length(len: usize, expected: &dyn Expected) -> Self {
        Self::new(|| Heard::Length, value::Error::invalid_length(len, expected), Cause::Other)
    }

    fn unknown_variant(name: &str, expected: &'static [&'static str]) -> Self {
        let text = value::Error::unknown_variant("", expected).to_string().replacen(" ``", "", 1);
        Self::new(|| Heard::Custom, text, Cause::Value(Data::Text(name.to_owned().into())))
    }

    fn unknown_field(name: &str, expected: &'static [&'static str]) -> Self {
        Self::new(|| Heard::Custom, value::Error::unknown_field(name, expected), Cause::Other)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(|| Heard::Missing(name), value::Error::missing_field(name), Cause::Other)
    }
}
