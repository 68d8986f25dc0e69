#![forbid(unsafe_code)]

use objrt::__private::{ClassDescriptor, ClassSpec, Destination, Location, class, refused_class};
use objrt::Receiver;
use objrt::prelude::*;

const fn spec<T>() -> ClassSpec<T> {
    ClassSpec {
        name: "Forged",
        module: "",
        doc: "",
        location: Location::caller(),
        fields: &[],
        properties: &[],
        blocks: [None, None],
        dealloc: None,
        constructor: None,
        default: || None,
        saving: objrt::__private::Saving::NONE,
    }
}

macro_rules! receivers {
    ($($name:ident)*) => {$(
        impl Receiver for $name {
            fn __destination(&self) -> Destination<'_> {
                unimplemented!()
            }
        }
    )*};
}

receivers!(Shifted Boxed Uninhabited Refused);

#[repr(C)]
struct Shifted {
    first: u64,
    base: Object,
}

const _: () = {
    class!(Shifted, Object, root: No, unsendable: true, methods: 0, { 0 }, { 0 }, spec()); //~
};

struct Boxed {
    base: Box<Object>,
}

const _: () = {
    class!(Boxed, Object, root: No, unsendable: true, methods: 0, { 0 }, { 0 }, spec()); //~
};

#[repr(C)]
struct Uninhabited {
    base: Object,
    never: std::convert::Infallible,
}

const _: () = {
    class!(Uninhabited, Object, root: Fieldless, unsendable: true, methods: 0, { 0 }, { 0 }, spec()); //~
};

struct Refused;

static ANOTHERS: ClassDescriptor = ClassDescriptor::new::<Object>(spec());

refused_class!(const { &ANOTHERS }, Object, [] [<__A: ClassType>] Refused); //~

fn main() {}
