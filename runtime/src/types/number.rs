//! Numbers of any primitive type, and the one set of rules by which they become each other.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::raw::{AnyRef, AnyValue, Type};

/// The value of any primitive number.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Natural(u128),
    Negative(i128),
    Float(f64),
    /// A float that a parser made, and that is too large to be sure of as an integer.
    #[cfg_attr(not(feature = "serde"), expect(dead_code))]
    Rounded(f64),
}

/// A primitive number type.
pub(crate) trait Numeric: Into<Number> + Copy + 'static {
    /// The same number, if this type has it. A float goes to the nearest float, unless that is
    /// infinity or zero and it was not.
    fn from_number(number: Number) -> Option<Self>;
}

impl Number {
    /// A float that was parsed. From 2⁵² on every `f64` is whole, so neither a fraction nor the
    /// parser's own error would show.
    #[cfg(feature = "serde")]
    #[inline]
    pub fn parsed(float: f64) -> Self {
        if float.abs() < (1_u64 << 52) as f64 { Self::Float(float) } else { Self::Rounded(float) }
    }

    /// What equal numbers have in common.
    fn key(self) -> Self {
        if let Self::Rounded(float) = self { Self::Float(float) } else { self }.normalized()
    }

    /// The same number, held as an integer if one can hold it.
    #[inline]
    pub fn normalized(self) -> Self {
        // `as` saturates. `u128::MAX as f64` is one past the range, and `i128::MIN as f64` in it.
        match self {
            Self::Float(float) if float.fract() != 0.0 => self,
            Self::Float(float) if (0.0..u128::MAX as f64).contains(&float) => {
                Self::Natural(float as u128)
            }
            Self::Float(float) if (i128::MIN as f64..0.0).contains(&float) => {
                Self::Negative(float as i128)
            }
            _ => self,
        }
    }
}

/// The `f64` that prints as `narrow` does: 19.99, where `as` gives 19.989999771118164.
pub(crate) fn widen(narrow: f32) -> f64 {
    // Rounding twice takes 7.038531e-26 to its neighbour, so that number keeps its long form.
    let short = format!("{narrow:e}").parse().ok();
    short.filter(|&wide: &f64| wide as f32 == narrow).unwrap_or(narrow.into())
}

/// By value, whatever the types.
impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        match (self.key(), other.key()) {
            (Self::Natural(a), Self::Natural(b)) => a == b,
            (Self::Negative(a), Self::Negative(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b,
            _ => false,
        }
    }
}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.key() {
            Self::Natural(number) => number.hash(state),
            Self::Negative(number) => number.hash(state),
            Self::Float(number) | Self::Rounded(number) => number.to_bits().hash(state),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Natural(number) => number.fmt(f),
            Self::Negative(number) => number.fmt(f),
            Self::Float(number) | Self::Rounded(number) => fmt::Debug::fmt(number, f),
        }
    }
}

macro_rules! numbers {
    (integers: $($integer:ty)*; floats: $($float:ty)*) => {
        $(
            impl From<$integer> for Number {
                #[inline]
                fn from(integer: $integer) -> Self {
                    u128::try_from(integer).map_or(Self::Negative(integer as i128), Self::Natural)
                }
            }

            impl Numeric for $integer {
                #[inline]
                fn from_number(number: Number) -> Option<Self> {
                    match number.normalized() {
                        Number::Natural(integer) => integer.try_into().ok(),
                        Number::Negative(integer) => integer.try_into().ok(),
                        Number::Float(_) | Number::Rounded(_) => None,
                    }
                }
            }
        )*
        $(
            impl From<$float> for Number {
                #[inline]
                fn from(float: $float) -> Self {
                    Self::Float(float.into())
                }
            }

            impl Numeric for $float {
                #[inline]
                fn from_number(number: Number) -> Option<Self> {
                    // An integer is exact if its digits fit, less the zeros at each end.
                    let is_exact = |size: u128| {
                        size.leading_zeros() + size.trailing_zeros() + Self::MANTISSA_DIGITS >= 128
                    };
                    match number {
                        Number::Natural(integer) => is_exact(integer).then(|| integer as Self),
                        Number::Negative(integer) => {
                            is_exact(integer.unsigned_abs()).then(|| integer as Self)
                        }
                        Number::Float(float) | Number::Rounded(float) => {
                            let nearest = float as Self;
                            let fits = nearest.is_finite() == float.is_finite()
                                && (nearest == 0.0) == (float == 0.0);
                            fits.then_some(nearest)
                        }
                    }
                }
            }
        )*
        numbers!(@types $($integer)* $($float)*);
    };
    (@types $($ty:ty)*) => {
        impl AnyRef<'_> {
            pub(crate) fn number(self) -> Option<Number> {
                None$(.or_else(|| self.get::<$ty>().map(|&number| number.into())))*
            }
        }

        impl Type {
            pub(crate) fn is_number(self) -> bool {
                $(self.is::<$ty>())||*
            }

            /// `number` as a value of this type, if that is a number type which has it.
            pub(crate) fn make_number(self, number: Number) -> Option<AnyValue> {
                $(if self.is::<$ty>() {
                    return <$ty>::from_number(number).map(|own| AnyValue::typed(self, own));
                })*
                None
            }
        }
    };
}

numbers!(integers: i32 i64 u64 u32 usize u8 u16 i8 i16 isize i128 u128; floats: f64 f32);
