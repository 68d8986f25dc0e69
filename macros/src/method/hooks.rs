//! The attributes that make a method one that the runtime itself sends.

pub struct Hook {
    pub attribute: &'static str,
    pub selector: &'static str,
    /// Whether instances have the hook too, and not only classes.
    pub on_instances: bool,
    /// The signature, after the receiver.
    pub rest: &'static str,
    /// The runtime's name for those types.
    pub types: &'static str,
}

pub const HOOKS: [Hook; 7] = [
    Hook {
        attribute: "initialize",
        selector: "initialize",
        on_instances: false,
        rest: ")",
        types: "Initialize",
    },
    Hook {
        attribute: "resolve_instance_method",
        selector: "resolveInstanceMethod:",
        on_instances: false,
        rest: ", sel: Sel) -> bool",
        types: "Resolver",
    },
    Hook {
        attribute: "resolve_class_method",
        selector: "resolveClassMethod:",
        on_instances: false,
        rest: ", sel: Sel) -> bool",
        types: "Resolver",
    },
    Hook {
        attribute: "forwarding_target_for_selector",
        selector: "forwardingTargetForSelector:",
        on_instances: true,
        rest: ", sel: Sel) -> Option<Id<Object>>",
        types: "ForwardingTarget",
    },
    Hook {
        attribute: "method_signature_for_selector",
        selector: "methodSignatureForSelector:",
        on_instances: true,
        rest: ", sel: Sel) -> Option<Signature>",
        types: "MethodSignature",
    },
    Hook {
        attribute: "forward_invocation",
        selector: "forwardInvocation:",
        on_instances: true,
        rest: ", inv: &mut Invocation) -> Result<(), SendError>",
        types: "ForwardInvocation",
    },
    Hook {
        attribute: "does_not_recognize_selector",
        selector: "doesNotRecognizeSelector:",
        on_instances: true,
        rest: ", sel: Sel)",
        types: "DoesNotRecognize",
    },
];

impl Hook {
    pub fn arg_count(&self) -> usize {
        self.selector.matches(':').count()
    }

    pub fn wrong_signature(&self, name: &str) -> String {
        let Self { attribute, rest, .. } = self;
        match self.on_instances {
            true => format!(
                "`#[{attribute}]` needs the signature `fn {name}(&self{rest}`, or `cls: Class` in \
                 place of `&self` for class methods"
            ),
            false => format!("`#[{attribute}]` needs the signature `fn {name}(cls: Class{rest}`"),
        }
    }
}
