//! The size and alignment that follow from an encoding.

use std::alloc::Layout;
use std::ffi::c_void;

use super::{Encoding, Record};

impl Encoding {
    /// Returns the layout that a C compiler for this target gives the type by default.
    ///
    /// Packing and raised alignment leave no trace in an encoding, and neither does an
    /// [omitted](Self::Omitted) field without a name, so the real type may differ.
    ///
    /// The result is `None` if the text does not tell (`void`, unknown types, bit-fields, records
    /// given only by name, and whatever contains one of those), or if the size would overflow.
    ///
    /// ```
    /// use objrt::encoding::Encoding;
    ///
    /// let layout = Encoding::parse("{Pair=ci}")?.layout().unwrap();
    /// assert_eq!((layout.size(), layout.align()), (8, 4));
    /// assert_eq!(Encoding::parse("{Pair}")?.layout(), None);
    /// # Ok::<(), objrt::encoding::ParseError>(())
    /// ```
    pub fn layout(&self) -> Option<Layout> {
        match self {
            Self::Char | Self::UChar | Self::Bool => Some(Layout::new::<u8>()),
            Self::Short | Self::UShort => Some(Layout::new::<u16>()),
            Self::Int | Self::UInt | Self::Long | Self::ULong => Some(Layout::new::<u32>()),
            Self::LongLong | Self::ULongLong => Some(Layout::new::<u64>()),
            Self::Int128 | Self::UInt128 => Some(Layout::new::<u128>()),
            Self::Float => Some(Layout::new::<f32>()),
            Self::Double => Some(Layout::new::<f64>()),
            Self::LongDouble => long_double(),
            Self::CString
            | Self::Object
            | Self::Class
            | Self::Sel
            | Self::Block
            | Self::TypedObject(_)
            | Self::TypedBlock(_)
            | Self::Pointer(_) => Some(Layout::new::<*const c_void>()),
            Self::Array(len, element) => repeat(element.layout()?, *len),
            Self::Complex(part) => repeat(part.layout()?, 2),
            Self::Struct(record) => {
                combine(record, |so_far, next| Some(so_far.extend(next).ok()?.0))
            }
            Self::Union(record) => combine(record, overlay),
            Self::Atomic(value) => atomic(value.layout()?),
            Self::Qualified(_, inner) => inner.layout(),
            Self::Void | Self::Unknown | Self::BitField(_) | Self::Blank | Self::Omitted => None,
        }
    }
}

fn repeat(element: Layout, len: u64) -> Option<Layout> {
    let size = element.size().checked_mul(len.try_into().ok()?)?;
    Layout::from_size_align(size, element.align()).ok()
}

fn combine(record: &Record, add: fn(Layout, Layout) -> Option<Layout>) -> Option<Layout> {
    let mut layout = Layout::new::<()>();
    for field in record.fields.as_ref()? {
        layout = add(layout, field.encoding.layout()?)?;
    }
    Some(layout.pad_to_align())
}

fn overlay(a: Layout, b: Layout) -> Option<Layout> {
    Layout::from_size_align(a.size().max(b.size()), a.align().max(b.align())).ok()
}

/// An atomic is aligned to its size. Compilers disagree on odd and large sizes.
fn atomic(value: Layout) -> Option<Layout> {
    let size = value.size();
    let agreed = size <= 2 * size_of::<usize>();
    Layout::from_size_align(size, size).ok().filter(|_| agreed)
}

/// Rust has no `long double` to measure, so this knows only the common targets.
fn long_double() -> Option<Layout> {
    if cfg!(any(
        target_env = "msvc",
        target_arch = "arm",
        all(target_arch = "aarch64", any(target_vendor = "apple", windows)),
    )) {
        Some(Layout::new::<f64>())
    } else if cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64",)) {
        Layout::from_size_align(16, 16).ok()
    } else {
        None
    }
}
