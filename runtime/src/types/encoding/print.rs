//! Writes an encoding as text.

use std::fmt::{self, Display, Formatter};

use super::tree::{LEAVES, QUALIFIERS};
use super::{BitField, Encoding, Field, Qualifier, Record};

impl Display for Encoding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Object => f.write_str("@"),
            Self::Block => f.write_str("@?"),
            Self::TypedObject(name) => write!(f, "@\"{name}\""),
            Self::TypedBlock(signature) => {
                f.write_str("@?<")?;
                signature.iter().try_for_each(|part| part.fmt(f))?;
                f.write_str(">")
            }
            Self::Pointer(pointee) => write!(f, "^{pointee}"),
            Self::Array(len, element) => write!(f, "[{len}{element}]"),
            Self::Struct(record) => write!(f, "{{{record}}}"),
            Self::Union(record) => write!(f, "({record})"),
            Self::BitField(bits) => write!(f, "b{bits}"),
            Self::Complex(part) => write!(f, "j{part}"),
            Self::Atomic(value) => write!(f, "A{value}"),
            Self::Qualified(qualifier, inner) => write!(f, "{qualifier}{inner}"),
            Self::Omitted => Ok(()),
            leaf => write_code(f, LEAVES, leaf),
        }
    }
}

/// Writes what stands between the brackets.
impl Display for Record {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if let Some(fields) = &self.fields {
            f.write_str("=")?;
            fields.iter().try_for_each(|field| field.fmt(f))?;
        }
        Ok(())
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.name {
            write!(f, "\"{name}\"")?;
        }
        self.encoding.fmt(f)
    }
}

/// Writes what follows the `b`.
impl Display for BitField {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some((offset, declared)) = &self.placement {
            write!(f, "{offset}{declared}")?;
        }
        write!(f, "{}", self.width)
    }
}

impl Display for Qualifier {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_code(f, QUALIFIERS, self)
    }
}

fn write_code<T: PartialEq>(
    f: &mut Formatter<'_>,
    table: &[(char, T)],
    meaning: &T,
) -> fmt::Result {
    let (code, _) = table.iter().find(|(_, own)| own == meaning).expect("the table is complete");
    write!(f, "{code}")
}
