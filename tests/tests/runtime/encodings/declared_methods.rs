//! The methods of a real class have the encodings that clang gives their counterparts.

#![cfg(target_pointer_width = "64")]

use std::ffi::{c_char, c_void};

use objrt::prelude::*;

use super::rust_types::{_NSRange, Bytes, CGPoint, CGRect, Mode, Rgb};

#[objc_class]
struct Text;

#[objc_class]
struct Sample;

/// Each method's doc comment is its counterpart's declaration in `clang.tsv`.
#[objc_class]
impl Sample {
    /// - (void)m
    fn nothing(&self) {}
    /// - (id)m
    fn object(&self) -> Option<Id<Object>> {
        None
    }
    /// - (Class)m
    fn kind(&self) -> Class {
        self.class()
    }
    /// + (id)m
    fn make() -> Id<Text> {
        Id::new(Text { base: Object::new() })
    }
    /// + (void)m:(NSString *)a0
    fn announce(#[receiver] _cls: Class, _: &Text) {}
    /// - (void)m:(id)a0 p1:(id)a1
    fn objects(&self, _: Option<&Object>, _: Id<Text>) {}
    /// - (long)m:(NSString *)a0 p1:(NSString *)a1
    fn compare(&self, #[cmd] _sel: Sel, _: &Text, _: &Text) -> isize {
        0
    }
    /// - (BOOL)m:(SEL)a0
    fn knows(&self, _: Sel) -> bool {
        true
    }
    /// - (BOOL)m:(Class)a0
    fn likes(&self, _: Class) -> bool {
        true
    }
    /// - (id)m:(SEL)a0 p1:(id)a1 p2:(id)a2
    fn relay(&self, _: Sel, first: &Object, _: &Object) -> Id<Object> {
        first.retain()
    }
    /// - (void)m:(BOOL)a0 p1:(id)a1
    fn flag(&self, _: bool, _: &Object) {}
    /// - (BOOL)m:(id)a0 p1:(id *)a1
    fn check(&self, _: &Object, _: &mut Option<Id<Object>>) -> bool {
        true
    }
    /// - (void)m:(char)a0 p1:(short)a1 p2:(int)a2 p3:(long long)a3
    fn integers(&self, _: i8, _: i16, _: i32, _: i64) {}
    /// - (const char *)m:(const char *)a0
    fn text(&self, text: *const c_char) -> *const c_char {
        text
    }
    /// - (void)m:(void *)a0 p1:(unsigned long)a1
    fn buffer(&self, _: *mut c_void, _: usize) {}
    /// - (void)m:(enum Mode)a0
    fn mode(&self, _: Mode) {}
    /// - (struct CGRect)m:(struct CGRect)a0 p1:(struct CGPoint)a1
    fn shift(&self, rect: CGRect, _: CGPoint) -> CGRect {
        rect
    }
    /// - (struct _NSRange)m:(id)a0 p1:(struct _NSRange)a1
    fn find(&self, _: &Text, range: _NSRange) -> _NSRange {
        range
    }
    /// - (void)m:(struct Rgb)a0 p1:(int)a1
    fn paint(&self, _: Rgb, _: i32) {}
    /// - (void)m:(union Bytes)a0 p1:(id)a1
    fn store(&self, _: Bytes, _: &Object) {}
    /// - (void)m:(struct CGRect *)a0
    fn grow(&self, _: &mut CGRect) {}
    /// - (void)m:(struct CGPoint **)a0
    fn locate(&self, _: &mut *mut CGPoint) {}
}

#[test]
fn declared_methods_match_clang() {
    let clang = |declaration: String| {
        let mut rows = include_str!("clang.tsv").lines().map(|row| row.split('\t').skip(1));
        rows.find_map(|mut row| (row.next()? == declaration).then(|| row.next())?)
    };
    let methods = [Sample::class().methods(), Sample::class().metaclass().methods()].concat();
    assert_eq!(methods.len(), 22);
    for method in methods {
        assert_eq!(Some(&*method.type_encoding()), clang(method.doc()), "for {method}");
    }
}

/// The encoding of the one parameter of a closure.
macro_rules! parameter {
    ($ty:ty) => {
        imp!(|_: &Object, _value: $ty| ()).signature().unwrap().encoding().to_string()
    };
}

#[test]
fn a_reference_encodes_as_the_pointer_does() {
    assert_eq!(parameter!(&mut Mode), "v24@0:8^C16");
    assert_eq!(parameter!(&Mode), "v24@0:8r^C16");
    assert_eq!(parameter!(Option<&Mode>), "v24@0:8r^C16");
    assert_eq!(parameter!(&mut u8), "v24@0:8*16");
    assert_eq!(parameter!(&CGPoint), "v24@0:8r^{CGPoint=dd}16");
    assert_eq!(parameter!(&mut *const i32), "v24@0:8r^^i16");
}

#[test]
fn other_rust_types_are_opaque() {
    assert_eq!(parameter!(String), "v40@0:8?16");
    assert_eq!(parameter!(&str), "v32@0:8?16");
    assert_eq!(parameter!(&mut String), "v24@0:8^v16");
}
