//! The compiled classes that programs start from. Each method says that it ran.

use objrt::prelude::*;
use objrt_tests::support::note;

#[objc_class]
#[derive(Default)]
pub struct Base {
    #[property]
    pub level: Prop<u32>,
}

#[objc_class]
impl Base {
    pub fn alpha(&self) -> String {
        ran("Base.alpha")
    }

    pub fn beta(&self) -> String {
        ran("Base.beta")
    }

    pub fn gamma(&self) -> String;

    #[selector("alpha")]
    pub fn class_alpha() -> String {
        ran("Base.alpha")
    }

    #[selector("beta")]
    pub fn class_beta() -> String {
        ran("Base.beta")
    }
}

#[objc_class(extends = Base)]
#[derive(Default)]
pub struct Mid;

#[objc_class]
impl Mid {
    pub fn alpha(&self) -> String {
        ran("Mid.alpha") + &super.alpha()
    }

    #[selector("alpha")]
    pub fn class_alpha() -> String {
        ran("Mid.alpha") + &super.class_alpha()
    }
}

#[objc_class(extends = Mid)]
#[derive(Default)]
pub struct Leaf;

#[objc_class]
impl Leaf {
    pub fn alpha(&self) -> String {
        ran("Leaf.alpha") + &msg_send![super, alpha => String]
    }

    pub fn beta(&self) -> String {
        ran("Leaf.beta")
    }

    #[resolve_instance_method]
    fn resolve(cls: Class, sel: Sel) -> bool {
        let resolved = imp!(|_: &Object| -> String { ran("resolved") });
        sel == sel!(gamma) && cls.add_method(sel, resolved).is_ok()
    }
}

/// The forwarding target of the classes that are given one.
#[objc_class]
#[derive(Default)]
pub struct Sink;

#[objc_class]
impl Sink {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        invocation.set_result(ran("sink"))
    }
}

/// Passes each message on, by naming its target or by invoking it.
#[objc_class]
pub struct Courier {
    pub to: Id<Object>,
    pub names_target: bool,
}

#[objc_class]
impl Courier {
    #[forwarding_target_for_selector]
    fn target(&self, _: Sel) -> Option<Id<Object>> {
        self.names_target.then(|| self.to.clone())
    }

    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        invocation.invoke_with_target(&self.to)
    }
}

/// Notes that a body ran, and gives its share of the result.
pub fn ran(body: &str) -> String {
    note(body);
    format!("{body};")
}
