//! The methods of the root class.

use std::panic::Location;
use std::ptr;

use crate::class::saving::Saving;
use crate::class::supplied::Supplied;
use crate::raw::{ClassSpec, Probe};
use crate::send::describe::Anonymous;
use crate::send::{forward, lookup};
use crate::{Class, Id, Invocation, Object, Protocol, Sel, SendError, Signature, objc_class};

/// What `#[objc_class]` would say of the struct `Object`.
pub(crate) const SPEC: ClassSpec<Object> = ClassSpec {
    name: "Object",
    module: "objrt",
    doc: "The root class.",
    location: Location::caller(),
    fields: &[],
    properties: &[],
    blocks: [None, Supplied::<Object>::BLOCK],
    dealloc: None,
    constructor: None,
    default: Probe::<Object>::default_instance,
    saving: Saving::NONE,
};

/// These are messages like any other: a class overrides one by writing a method of the same name.
/// A class object answers them too.
#[objc_class]
impl Object {
    /// Text that describes the object: by default `<Person: 0x…>`, and for a class its name.
    pub fn description(&self) -> String {
        Anonymous(self).to_string()
    }

    /// Whether the object equals `other`: by default, whether it is `other`.
    #[selector("isEqual:")]
    pub fn is_equal(&self, other: &Object) -> bool {
        self.is_same_object(other)
    }

    /// A hash that is the same for equal objects: by default, the address.
    pub fn hash(&self) -> u64 {
        ptr::from_ref(self).addr() as u64
    }

    /// Whether the object has a method for `selector`, once the resolver has had its turn.
    /// Forwarding plays no part.
    #[selector("respondsToSelector:")]
    pub fn responds_to(&self, selector: Sel) -> bool {
        lookup::responds(self.isa(), selector)
    }

    /// Whether the object is an instance of `class` or of a descendant.
    #[selector("isKindOfClass:")]
    pub fn is_kind_of(&self, class: Class) -> bool {
        self.isa().is_kind_of(class.data())
    }

    /// Whether the object is an instance of exactly `class`.
    #[selector("isMemberOfClass:")]
    pub fn is_member_of(&self, class: Class) -> bool {
        self.isa().visible() == class
    }

    /// Whether the object's class conforms to `protocol`.
    #[selector("conformsToProtocol:")]
    pub fn conforms_to(&self, protocol: Protocol) -> bool {
        self.isa().conforms_to(protocol)
    }

    /// Another object to send an unknown message to: by default, none.
    #[forwarding_target_for_selector]
    pub fn forwarding_target_for_selector(&self, _selector: Sel) -> Option<Id<Object>> {
        None
    }

    /// The signature of a message that the object takes: by default, that of its method.
    #[method_signature_for_selector]
    pub fn method_signature_for_selector(&self, selector: Sel) -> Option<Signature> {
        signature_of(self, selector)
    }

    /// Handles an unknown message whole.
    ///
    /// # Errors
    ///
    /// By default it always fails, as unrecognized.
    #[forward_invocation]
    pub fn forward_invocation(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        Err(forward::unrecognized(self, invocation.selector()))
    }

    /// Told that a send is about to fail as unrecognized, which it then does.
    ///
    /// # Panics
    ///
    /// By default, if it is user code that sends this, with the usual "unrecognized selector".
    #[does_not_recognize_selector]
    #[__track_direct_caller]
    pub fn does_not_recognize_selector(&self, selector: Sel) {
        forward::give_up(self, selector);
    }

    /// Does nothing. It is here so that a `dealloc` that is added at run time can call `super`.
    #[selector("dealloc")]
    fn root_dealloc(&self) {}

    #[initialize]
    fn class_initialize(_class: Class) {}

    #[resolve_instance_method]
    fn class_resolve_instance_method(_class: Class, _selector: Sel) -> bool {
        false
    }

    #[resolve_class_method]
    fn class_resolve_class_method(_class: Class, _selector: Sel) -> bool {
        false
    }

    #[forwarding_target_for_selector]
    fn class_forwarding_target(_class: Class, _selector: Sel) -> Option<Id<Object>> {
        None
    }

    #[method_signature_for_selector]
    fn class_method_signature(class: Class, selector: Sel) -> Option<Signature> {
        signature_of(&class, selector)
    }

    #[forward_invocation]
    fn class_forward_invocation(
        class: Class,
        invocation: &mut Invocation,
    ) -> Result<(), SendError> {
        Err(forward::unrecognized(&class, invocation.selector()))
    }

    #[does_not_recognize_selector]
    fn class_does_not_recognize(class: Class, selector: Sel) {
        forward::give_up(&class, selector);
    }
}

fn signature_of(object: &Object, selector: Sel) -> Option<Signature> {
    // Asks the `isa`, even a hidden class, because that is where the failed lookup is cached.
    Some(Class::new(object.isa()).instance_method(selector)?.signature())
}
