//! Each resolver answers a new selector with the implementation of an existing method.

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Student;

#[objc_class]
impl Student {
    fn read(&self) {
        println!("reading");
    }

    fn welcome() {
        println!("welcome");
    }

    #[resolve_instance_method]
    fn resolve(cls: Class, sel: Sel) -> bool {
        sel == sel!(study) && alias(cls, sel, sel!(read))
    }

    /// Class methods are the instance methods of the metaclass.
    #[resolve_class_method]
    fn resolve_class(cls: Class, sel: Sel) -> bool {
        sel == sel!(enrol) && alias(cls.metaclass(), sel, sel!(welcome))
    }
}

fn alias(class: Class, new: Sel, existing: Sel) -> bool {
    class.instance_method(existing).is_some_and(|method| {
        println!("{new} becomes {method}, of type {}", method.type_encoding());
        class.add_method(new, method.imp()).is_ok()
    })
}

pub fn run() {
    super::traced(|| try_msg_send![Id::<Student>::default(), study]);
    super::traced(|| try_msg_send![Student::class(), enrol]);
}
