//! Rust types and signatures encode as their C counterparts do. Expectations are clang 19's.

#![cfg(target_pointer_width = "64")]
// The types exist only to be encoded.
#![allow(dead_code)]

use std::alloc::Layout;
use std::ffi::{c_char, c_void};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, AtomicI8, AtomicI16, AtomicI32, AtomicPtr};

use objrt::encoding::{Encoding, MethodEncoding};
use objrt::{Class, Encode, Id, Object, Sel};

macro_rules! c_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Encode)]
        #[repr(C)]
        $item
    )*};
}

c_types! {
    enum Plain { A }
    pub struct CGPoint { x: f64, y: f64 }
    pub struct CGSize { w: f64, h: f64 }
    pub struct CGRect { origin: CGPoint, size: CGSize }
    pub struct _NSRange { location: u64, length: u64 }
    struct Pad { c: i8, d: f64, s: i16 }
    struct Arr { v: [i32; 4] }
    struct Mat { m: [[f32; 3]; 2] }
    struct Poly { p: [CGPoint; 3], closed: bool }
    struct Wide { c: i8, w: i128 }
    struct Cb { f: extern "C" fn(i32), ctx: *mut c_void }
    struct Flex { n: i32, d: [i8; 0] }
    struct Empty {}
    #[encode(name = "?")] struct Anon { a: i32, b: f32 }
    #[repr(packed)] struct Packed { c: i8, i: i32 }
    union Num { i: i32, d: f64 }
    pub union Bytes { b: [i8; 5], s: i16 }
    struct Tagged { tag: i8, u: Num }
    struct Node { v: i32, next: *mut Node }
    struct Ref { p: *mut CGPoint }
    struct One { c: i8 }
    pub struct Rgb { r: u8, g: u8, b: u8 }
    struct Big { v: [i64; 8] }
    struct Consts { s: *const c_char, p: *const i32, q: *const CGPoint, v: *const c_void }
    struct Rows { p: *mut [CGPoint; 2] }
    struct Modes { m: Mode, p: *mut Mode }
}

#[derive(Clone, Copy, Encode)]
#[repr(u8)]
pub enum Mode {
    A,
}

macro_rules! assert_methods {
    ($(($($argument:ty),*) -> $result:ty => $text:literal,)*) => {$(
        let arguments = [$((<$argument>::encoding(), size_of::<$argument>())),*];
        let method = MethodEncoding::new(<$result>::encoding(), arguments);
        assert_eq!(method.to_string(), $text);
        assert_eq!(Ok(method), $text.parse());
    )*};
}

#[test]
fn types() {
    assert_encodings! {
        () => "v",
        i8 => "c",
        u8 => "C",
        i16 => "s",
        u16 => "S",
        i32 => "i",
        u32 => "I",
        i64 => "q",
        u64 => "Q",
        isize => "q",
        usize => "Q",
        i128 => "t",
        u128 => "T",
        f32 => "f",
        f64 => "d",
        AtomicI32 => "Ai",
        bool => "B",
        Mode => "C",
        Plain => "i",
        *mut c_char => "*",
        *const c_char => "r*",
        *mut u8 => "*",
        *mut *mut c_char => "^*",
        *mut c_void => "^v",
        *const c_void => "r^v",
        *mut i32 => "^i",
        *const i32 => "r^i",
        *mut *const i32 => "r^^i",
        *mut bool => "^B",
        [i32; 4] => "[4i]",
        *mut [i32; 4] => "^[4i]",
        extern "C" fn(i32) -> () => "^?",
        CGPoint => "{CGPoint=dd}",
        CGRect => "{CGRect={CGPoint=dd}{CGSize=dd}}",
        _NSRange => "{_NSRange=QQ}",
        Pad => "{Pad=cds}",
        Arr => "{Arr=[4i]}",
        Mat => "{Mat=[2[3f]]}",
        Poly => "{Poly=[3{CGPoint=dd}]B}",
        Wide => "{Wide=ct}",
        Cb => "{Cb=^?^v}",
        Flex => "{Flex=i[0c]}",
        Empty => "{Empty=}",
        Anon => "{?=if}",
        Packed => "{Packed=ci}",
        Num => "(Num=id)",
        Bytes => "(Bytes=[5c]s)",
        Tagged => "{Tagged=c(Num=id)}",
        Node => "{Node=i^{Node}}",
        Ref => "{Ref=^{CGPoint}}",
        *mut CGRect => "^{CGRect={CGPoint=dd}{CGSize=dd}}",
        *const CGPoint => "r^{CGPoint=dd}",
        *mut *mut CGPoint => "^^{CGPoint}",
        *mut *mut *mut CGPoint => "^^^{CGPoint}",
        *mut Node => "^{Node=i^{Node}}",
        *mut Num => "^(Num=id)",
        [*mut CGPoint; 2] => "[2^{CGPoint}]",
    }
}

#[test]
fn objects_classes_and_selectors() {
    #[derive(Encode)]
    #[repr(C)]
    struct Objs(Id<Object>, Class, Sel, *mut c_char);

    assert_encodings! {
        Id<Object> => "@",
        Option<Id<Object>> => "@",
        Class => "#",
        Option<Class> => "#",
        Sel => ":",
        Option<Sel> => ":",
        *mut Id<Object> => "^@",
        *mut Sel => "^:",
        Objs => "{Objs=@#:*}",
    }
}

#[test]
fn const_is_that_of_the_innermost_pointee_and_shows_only_outermost() {
    assert_encodings! {
        *mut *const c_char => "r^*",
        *const *mut c_char => "^*",
        *const *mut i32 => "^^i",
        *const *const i32 => "r^^i",
        *mut *mut *const i32 => "r^^^i",
        *mut *const CGPoint => "r^^{CGPoint}",
        *const extern "C" fn(i32) -> () => "^^?",
        *const [i32; 2] => "r^[2i]",
        *mut [*const i32; 2] => "^[2^i]",
        *const [*mut i32; 2] => "r^[2^i]",
        [*const c_char; 2] => "[2*]",
        Consts => "{Consts=*^i^{CGPoint}^v}",
    }
}

#[test]
fn arrays_neither_hide_nor_reveal_fields() {
    assert_encodings! {
        [CGPoint; 2] => "[2{CGPoint=dd}]",
        *mut [Node; 2] => "^[2{Node=i^{Node}}]",
        *mut *mut [CGPoint; 2] => "^^[2{CGPoint}]",
        *mut [*mut CGPoint; 2] => "^[2^{CGPoint}]",
        Rows => "{Rows=^[2{CGPoint}]}",
    }
}

#[test]
fn a_pointer_to_a_byte_sized_enum_is_no_string() {
    assert_encodings! {
        *mut Mode => "^C",
        *const Mode => "r^C",
        Modes => "{Modes=C^C}",
    }
}

#[test]
fn atomics() {
    assert_encodings! {
        AtomicBool => "AB",
        *mut AtomicI8 => "^Ac",
        *const AtomicI32 => "r^Ai",
        AtomicPtr<c_char> => "A*",
        AtomicPtr<CGPoint> => "A^{CGPoint}",
        *mut AtomicPtr<CGPoint> => "^A^{CGPoint}",
    }
}

#[test]
fn every_kind_of_pointer() {
    type Longest = extern "C-unwind" fn(u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8) -> u8;
    assert_encodings! {
        NonNull<u8> => "*",
        Option<NonNull<CGPoint>> => "^{CGPoint=dd}",
        Option<unsafe extern "C" fn()> => "^?",
        Longest => "^?",
    }
}

#[test]
fn pointers_built_at_run_time_follow_the_same_rules() {
    for (pointee, constant, pointer) in [
        ("C", true, "r*"),
        ("@", true, "r^@"),
        ("#", true, "r^#"),
        (":", true, "^:"),
        ("^i", true, "^^i"),
        ("r*", false, "r^*"),
        ("[2{P=dd}]", false, "^[2{P=dd}]"),
        ("r^[2(U=id)]", false, "r^^[2(U)]"),
    ] {
        let built = Encoding::pointer_to(pointee.parse().unwrap(), constant);
        assert_eq!(built.to_string(), pointer);
    }
}

#[test]
fn layouts_are_rusts_own() {
    macro_rules! assert_layouts {
        ($($ty:ty),*) => {$(
            assert_eq!(<$ty>::encoding().layout(), Some(Layout::new::<$ty>()));
        )*};
    }
    assert_layouts!(Plain, Pad, Poly, Wide, Flex, Empty, Bytes, Tagged, Node, AtomicI16);
}

#[test]
fn methods() {
    assert_methods! {
        () -> () => "v16@0:8",
        () -> u64 => "Q16@0:8",
        () -> f64 => "d16@0:8",
        (i8) -> () => "v20@0:8c16",
        (u8, u8) -> () => "v24@0:8C16C20",
        (i16) -> () => "v20@0:8s16",
        (bool) -> () => "v20@0:8B16",
        (i8, i16, i32, i64) -> () => "v36@0:8c16s20i24q28",
        (i32) -> i32 => "i20@0:8i16",
        (i32, i32) -> i32 => "i24@0:8i16i20",
        (i32, f64) -> () => "v28@0:8i16d20",
        (u32, u64) -> u64 => "Q28@0:8I16Q20",
        (f32) -> f32 => "f20@0:8f16",
        (f64, f64) -> f64 => "d32@0:8d16d24",
        (f32, f64, f32) -> () => "v32@0:8f16d20f28",
        (i128) -> i128 => "t32@0:8t16",
        (i8, u128) -> () => "v36@0:8c16T20",
        (*const c_char) -> *const c_char => "r*24@0:8r*16",
        (*mut c_void, u64) -> () => "v32@0:8^v16Q24",
        (*const c_void) -> () => "v24@0:8r^v16",
        (extern "C" fn(i32)) -> () => "v24@0:8^?16",
        (Mode) -> () => "v20@0:8C16",
        () -> CGPoint => "{CGPoint=dd}16@0:8",
        () -> CGRect => "{CGRect={CGPoint=dd}{CGSize=dd}}16@0:8",
        (CGRect) -> () => "v48@0:8{CGRect={CGPoint=dd}{CGSize=dd}}16",
        (CGRect, CGPoint) -> CGRect => "{CGRect={CGPoint=dd}{CGSize=dd}}64@0:8{CGRect={CGPoint=dd}{CGSize=dd}}16{CGPoint=dd}48",
        (One) -> () => "v17@0:8{One=c}16",
        (Rgb, i32) -> () => "v23@0:8{Rgb=CCC}16i19",
        (i8, Pad, i8) -> () => "v48@0:8c16{Pad=cds}20c44",
        (Big) -> Big => "{Big=[8q]}80@0:8{Big=[8q]}16",
        (Empty, i32) -> () => "v20@0:8{Empty=}16i16",
        (Num) -> Num => "(Num=id)24@0:8(Num=id)16",
        (*mut CGRect) -> () => "v24@0:8^{CGRect={CGPoint=dd}{CGSize=dd}}16",
        (*mut *mut CGPoint) -> () => "v24@0:8^^{CGPoint}16",
        (Node) -> *mut Node => "^{Node=i^{Node}}32@0:8{Node=i^{Node}}16",
        (i32, i32, i32, i32, i32, i32, i32, i32, f64, f64) -> f64 => "d64@0:8i16i20i24i28i32i36i40i44d48d56",
        ([i32; 4]) -> () => "v24@0:8[4i]16",
        (AtomicI8, i32) -> () => "v21@0:8Ac16i17",
        (AtomicI16, i32) -> () => "v22@0:8As16i18",
    }
}

#[test]
fn frame_offsets_saturate() {
    let huge = (Big::encoding(), usize::MAX);
    let method = MethodEncoding::new(Encoding::Void, [huge.clone(), huge]);
    assert_eq!(method.frame_size(), Some(usize::MAX));
}
