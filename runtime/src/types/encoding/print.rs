//! Writes an encoding as text.

use std::fmt::{self, Display, Formatter};

use super::{BitField, Encoding, Field, Qualifier, Record};

impl Display for Encoding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Char => f.write_str("c"),
            Self::UChar => f.write_str("C"),
            Self::Short => f.write_str("s"),
            Self::UShort => f.write_str("S"),
            Self::Int => f.write_str("i"),
            Self::UInt => f.write_str("I"),
            Self::Long => f.write_str("l"),
            Self::ULong => f.write_str("L"),
            Self::LongLong => f.write_str("q"),
            Self::ULongLong => f.write_str("Q"),
            Self::Int128 => f.write_str("t"),
            Self::UInt128 => f.write_str("T"),
            Self::Float => f.write_str("f"),
            Self::Double => f.write_str("d"),
            Self::LongDouble => f.write_str("D"),
            Self::Bool => f.write_str("B"),
            Self::Void => f.write_str("v"),
            Self::CString => f.write_str("*"),
            Self::Object => f.write_str("@"),
            Self::Class => f.write_str("#"),
            Self::Sel => f.write_str(":"),
            Self::Unknown => f.write_str("?"),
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
            Self::Blank => f.write_str(" "),
            Self::Omitted => Ok(()),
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
        f.write_str(match self {
            Self::Const => "r",
            Self::In => "n",
            Self::InOut => "N",
            Self::Out => "o",
            Self::ByCopy => "O",
            Self::ByRef => "R",
            Self::OneWay => "V",
        })
    }
}
