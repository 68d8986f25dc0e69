//! The tree that stands for one encoded type.

/// The encoding of one C or Objective-C type.
///
/// The tree mirrors the text, so whatever [`parse`](Self::parse) accepts prints back unchanged.
/// The reverse is not promised for a tree built by hand: names are printed as they are, and the
/// format has ambiguities of its own, such as `@?` for an object followed by an unknown type.
///
/// ```
/// use objrt::encoding::Encoding;
///
/// let Encoding::Struct(point) = Encoding::parse("{CGPoint=dd}")? else { unreachable!() };
/// assert_eq!(point.name, "CGPoint");
/// assert_eq!(point.fields.unwrap()[1].encoding, Encoding::Double);
/// # Ok::<(), objrt::encoding::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// `c`: `char` or `signed char`.
    Char,
    /// `C`: `unsigned char`.
    UChar,
    /// `s`: `short`.
    Short,
    /// `S`: `unsigned short`.
    UShort,
    /// `i`: `int`.
    Int,
    /// `I`: `unsigned int`.
    UInt,
    /// `l`: a 32-bit `long`. A 64-bit one is [`LongLong`](Self::LongLong).
    Long,
    /// `L`: a 32-bit `unsigned long`. A 64-bit one is [`ULongLong`](Self::ULongLong).
    ULong,
    /// `q`: `long long`.
    LongLong,
    /// `Q`: `unsigned long long`.
    ULongLong,
    /// `t`: `__int128`.
    Int128,
    /// `T`: `unsigned __int128`.
    UInt128,
    /// `f`: `float`.
    Float,
    /// `d`: `double`.
    Double,
    /// `D`: `long double`.
    LongDouble,
    /// `B`: `_Bool`.
    Bool,
    /// `v`: `void`.
    Void,
    /// `*`: a pointer to `char`, signed or not.
    CString,
    /// `@`: an object.
    Object,
    /// `#`: a class.
    Class,
    /// `:`: a selector.
    Sel,
    /// `?`: a function, or a Rust type that C cannot describe.
    Unknown,
    /// `@?`: a block.
    Block,
    /// `@"NSString<NSCopying>"`: an object, with the class and protocols between the quotes.
    TypedObject(String),
    /// `@?<v@?i>`: a block, with its result, then the block itself, then its arguments.
    TypedBlock(Vec<Encoding>),
    /// `^i`: a pointer. [`pointer_to`](Self::pointer_to) builds one as clang would.
    Pointer(Box<Encoding>),
    /// `[4i]`: an array, with its length.
    Array(u64, Box<Encoding>),
    /// `{CGPoint=dd}`: a struct.
    Struct(Record),
    /// `(Number=id)`: a union.
    Union(Record),
    /// `b3`: a bit-field.
    BitField(BitField),
    /// `jd`: a complex number.
    Complex(Box<Encoding>),
    /// `Ai`: an atomic value.
    Atomic(Box<Encoding>),
    /// `r*`: a type after a qualifier.
    Qualified(Qualifier, Box<Encoding>),
    /// A space, which clang writes for a number type that has no code, such as `_Float16`.
    Blank,
    /// No text at all, which clang writes for vectors, `_BitInt` and C++ member pointers.
    ///
    /// It is read only where the next character reveals the gap, as in `{Matrix=[4]}`. A gap at
    /// the end cannot be told from text cut short, and is an error.
    Omitted,
}

/// The name and fields of a struct or union.
///
/// ```
/// # use objrt::encoding::{Encoding, Record};
/// let opaque = Record { name: "File".into(), fields: None };
/// assert_eq!(Encoding::Struct(opaque).to_string(), "{File}");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    /// The tag, with any C++ template arguments. It is `?` for an anonymous type.
    pub name: String,
    /// The fields, or `None` if only the name is given, as in `^^{CGPoint}`.
    pub fields: Option<Vec<Field>>,
}

/// One field of a [`Record`].
///
/// ```
/// # use objrt::encoding::{Encoding, Field};
/// let Ok(Encoding::Struct(size)) = Encoding::parse(r#"{Size="w"i}"#) else { panic!() };
/// assert_eq!(size.fields.unwrap(), [Field { name: Some("w".into()), encoding: Encoding::Int }]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// The name, as in `{CGPoint="x"d"y"d}`. A record names all of its fields or none.
    pub name: Option<String>,
    /// The type.
    pub encoding: Encoding,
}

/// A field that is measured in bits.
///
/// ```
/// # use objrt::encoding::{BitField, Encoding};
/// assert_eq!(Encoding::BitField(BitField { width: 3, placement: None }).to_string(), "b3");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BitField {
    /// The number of bits.
    pub width: u32,
    /// The offset in bits and the declared type, which only GNU runtimes record: `b8I3`.
    pub placement: Option<(u64, Box<Encoding>)>,
}

/// A note on how a type is used, which does not change its layout.
///
/// ```
/// # use objrt::encoding::{Encoding, Qualifier};
/// assert!(matches!(Encoding::parse("r*"), Ok(Encoding::Qualified(Qualifier::Const, _))));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Qualifier {
    /// `r`: `const`. Before a pointer it applies to the innermost pointee.
    Const,
    /// `n`: `in`.
    In,
    /// `N`: `inout`.
    InOut,
    /// `o`: `out`.
    Out,
    /// `O`: `bycopy`.
    ByCopy,
    /// `R`: `byref`.
    ByRef,
    /// `V`: `oneway`.
    OneWay,
}

/// The types that are written as one character, except `@`, which may start a longer code.
pub(super) static LEAVES: &[(char, Encoding)] = &[
    ('c', Encoding::Char),
    ('C', Encoding::UChar),
    ('s', Encoding::Short),
    ('S', Encoding::UShort),
    ('i', Encoding::Int),
    ('I', Encoding::UInt),
    ('l', Encoding::Long),
    ('L', Encoding::ULong),
    ('q', Encoding::LongLong),
    ('Q', Encoding::ULongLong),
    ('t', Encoding::Int128),
    ('T', Encoding::UInt128),
    ('f', Encoding::Float),
    ('d', Encoding::Double),
    ('D', Encoding::LongDouble),
    ('B', Encoding::Bool),
    ('v', Encoding::Void),
    ('*', Encoding::CString),
    ('#', Encoding::Class),
    (':', Encoding::Sel),
    ('?', Encoding::Unknown),
    (' ', Encoding::Blank),
];

pub(super) static QUALIFIERS: &[(char, Qualifier)] = &[
    ('r', Qualifier::Const),
    ('n', Qualifier::In),
    ('N', Qualifier::InOut),
    ('o', Qualifier::Out),
    ('O', Qualifier::ByCopy),
    ('R', Qualifier::ByRef),
    ('V', Qualifier::OneWay),
];

impl Encoding {
    /// Returns the type without the qualifiers in front of it.
    pub fn unqualified(&self) -> &Self {
        let mut encoding = self;
        while let Self::Qualified(_, inner) = encoding {
            encoding = inner;
        }
        encoding
    }
}
