//! What `#[derive(Encode)]` accepts.

#![forbid(unsafe_code)]
// The types exist only to be encoded.
#![allow(dead_code)]

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use objrt::Encode;

#[test]
fn mutually_recursive_types() {
    #[derive(Encode)]
    #[repr(C)]
    struct A(*mut B, B);

    #[derive(Encode)]
    #[repr(C)]
    struct B(*mut A);

    assert_encodings! {
        A => "{A=^{B}{B=^{A}}}",
        B => "{B=^{A}}",
        *mut A => "^{A=^{B}{B=^{A}}}",
    }
}

#[test]
fn transparent_structs_are_their_field() {
    #[derive(Encode)]
    #[repr(transparent)]
    struct Tagged<T>(PhantomData<String>, T, [u8; 0]);

    #[derive(Encode)]
    #[repr(C)]
    struct List(Tagged<*const List>);

    #[derive(Encode)]
    #[repr(i8)]
    enum Sign {
        Minus = -1,
    }

    #[derive(Encode)]
    #[repr(transparent)]
    struct Nothing;

    assert_encodings! {
        Tagged<f64> => "d",
        Tagged<*const List> => "r^{List=^{List}}",
        *mut Tagged<i8> => "*",
        *mut Tagged<Sign> => "^c",
        Nothing => "v",
    }
}

#[test]
fn a_cycle_without_a_name_ends_in_void() {
    #[derive(Encode)]
    #[repr(transparent)]
    struct Link(*mut Link);

    assert_encodings! {
        Link => "^^v",
    }
}

#[test]
fn generics_are_bounded_only_where_they_are_encoded() {
    #[derive(Encode)]
    #[repr(C)]
    struct Tree<'a, T, Marker, const N: usize = 2>
    where
        T: Copy,
    {
        values: [T; N],
        parent: Option<NonNull<Self>>,
        child: *mut Tree<'a, T, Marker, N>,
        visit: extern "C" fn(Marker),
        marker: PhantomData<&'a Marker>,
    }

    #[derive(Encode)]
    #[repr(C)]
    union Item<I: Iterator> {
        short: ManuallyDrop<I::Item>,
        long: ManuallyDrop<<I as Iterator>::Item>,
    }

    assert_encodings! {
        Tree<'static, f32, String> => "{Tree=[2f]^{Tree}^{Tree}^?}",
        Item<std::ops::Range<u16>> => "(Item=SS)",
    }
}

#[test]
fn bounds_can_be_replaced() {
    #[derive(Encode)]
    #[repr(transparent)]
    struct Handle<T>(u32, PhantomData<T>);

    #[derive(Encode)]
    #[repr(C)]
    #[encode(bound(T: Encode))]
    struct Entry<K, T>(Handle<K>, T);

    assert_encodings! {
        Entry<String, bool> => "{Entry=IB}",
    }
}

#[test]
fn names() {
    #[derive(Encode)]
    #[repr(C)]
    #[allow(non_camel_case_types)]
    struct r#type {
        r#fn: u8,
    }

    #[derive(Encode)]
    #[repr(C)]
    struct Größe(u8);

    #[derive(Encode)]
    #[repr(C, align(16))]
    #[encode(name = "_NSRange")]
    struct Range(u64, u64);

    assert_encodings! {
        r#type => "{type=C}",
        Größe => "{Größe=C}",
        *mut *mut Range => "^^{_NSRange}",
    }
}

#[test]
fn declared_by_a_macro() {
    macro_rules! declare {
        ($repr:ty, $field:ty) => {
            #[derive(Encode)]
            #[repr($repr)]
            enum Level {
                Low,
            }

            #[derive(Encode)]
            #[repr(C)]
            struct Setting<T>(Level, $field, #[cfg(any())] String);
        };
    }
    declare!(u16, T);

    assert_encodings! {
        Setting<f32> => "{Setting=Sf}",
    }
}

#[no_implicit_prelude]
#[allow(non_camel_case_types)]
mod hostile {
    use ::objrt as renamed;

    struct u8;
    struct str;
    struct Encode;
    struct Shape;
    mod core {}
    mod objrt {}

    #[derive(renamed::Encode)]
    #[repr(u8)]
    pub enum Kind {
        A,
    }

    #[derive(renamed::Encode)]
    #[encode(crate = renamed, name = "Tame")]
    #[repr(C)]
    pub struct Wild<T>(Kind, T);

    impl<T> Wild<T> {
        fn encoding() {}
        fn __shape() {}
    }
}

#[test]
fn expansions_need_nothing_in_scope() {
    assert_encodings! {
        hostile::Wild<i32> => "{Tame=Ci}",
    }
}
