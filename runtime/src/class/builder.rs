//! Making classes at run time.

use std::panic::Location;

use super::mutate::{self, Edit};
use super::state;
use crate::raw::ClassData;
use crate::types::sort;
use crate::{Class, ClassError, Imp, Object, Protocol, Sel};

/// Builds a class at run time. Objective-C's `objc_allocateClassPair` and
/// `objc_registerClassPair`.
///
/// The class has the fields of its nearest compiled ancestor, and keeps any further state in
/// [associated values](crate::AssociatedKey). [`Class::instantiate`] makes its instances.
///
/// ```
/// use objrt::prelude::*;
///
/// let class = ClassBuilder::new("Greeter", Object::class())
///     .method(sel!(greet), imp!(|_: &Object| -> String { "hello".into() }))
///     .register()?;
/// let greeter = class.instantiate(vec![])?;
/// assert_eq!(msg_send![greeter, greet => String], "hello");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "the class does not exist until `register` is called"]
pub struct ClassBuilder {
    name: String,
    superclass: Option<Class>,
    methods: Vec<NewMethod>,
    protocols: Vec<Protocol>,
}

#[derive(Debug)]
struct NewMethod {
    is_class_method: bool,
    selector: Sel,
    imp: Imp,
    caller: &'static Location<'static>,
}

impl ClassBuilder {
    /// Starts a subclass of `superclass`.
    pub fn new(name: impl Into<String>, superclass: Class) -> Self {
        Self { superclass: Some(superclass), ..Self::root(name) }
    }

    /// Starts a root class, which inherits no methods.
    pub fn root(name: impl Into<String>) -> Self {
        Self { name: name.into(), superclass: None, methods: Vec::new(), protocols: Vec::new() }
    }

    /// Gives the class an instance method. Of two with one selector, the later wins.
    #[track_caller]
    pub fn method(self, selector: Sel, imp: Imp) -> Self {
        self.with_method(false, selector, imp)
    }

    /// Gives the class a class method.
    #[track_caller]
    pub fn class_method(self, selector: Sel, imp: Imp) -> Self {
        self.with_method(true, selector, imp)
    }

    #[track_caller]
    fn with_method(mut self, is_class_method: bool, selector: Sel, imp: Imp) -> Self {
        let caller = Location::caller();
        self.methods.push(NewMethod { is_class_method, selector, imp, caller });
        self
    }

    /// Makes the class adopt `protocol`, with the default of each instance method that it lacks.
    pub fn protocol(mut self, protocol: Protocol) -> Self {
        self.protocols.push(protocol);
        self
    }

    /// Creates the class, which is permanent.
    ///
    /// # Errors
    ///
    /// If the name is taken or is not an identifier, the superclass is a metaclass, or a method
    /// would be refused by [`Class::add_method`].
    pub fn register(mut self) -> Result<Class, ClassError> {
        let mut methods = std::mem::take(&mut self.methods);
        let outcome = self.register_with(&mut methods);
        // Were refused methods dropped on the way out, a panic in a drop would leak the error.
        drop(methods);
        outcome
    }

    /// Takes the `methods` if it succeeds, and leaves them to the caller if it fails.
    fn register_with(self, methods: &mut Vec<NewMethod>) -> Result<Class, ClassError> {
        let root = Object::class();
        let Self { name, superclass, protocols, .. } = self;
        // Keeps only the latest method for each selector.
        methods.reverse();
        sort::by_key(methods, |method| (method.is_class_method, method.selector.key()));
        methods.dedup_by_key(|method| (method.is_class_method, method.selector));
        if !crate::types::name::is_identifier(&name) {
            return Err(ClassError::MalformedName { name });
        }
        if let Some(class) = superclass.filter(|class| class.is_metaclass()) {
            return Err(ClassError::Metaclass { class });
        }
        let side = |class: Class, method: &NewMethod| match method.is_class_method {
            true => class.metaclass(),
            false => class,
        };

        let mut state = state::lock();
        if state.names.is_taken(&name) {
            return Err(ClassError::NameTaken { name });
        }
        let check = |method: &NewMethod| {
            let (selector, imp) = (method.selector, &method.imp);
            match superclass {
                Some(superclass) => {
                    Ok(state.check(side(superclass, method).data(), selector, imp)?.shape)
                }
                None => mutate::check_imp(side(root, method), selector, imp)
                    .map(|()| imp.function().map(|function| function.shape)),
            }
        };
        let shapes = methods.iter().map(check).collect::<Result<Vec<_>, _>>()?;
        let superclass = superclass.map(Class::data);
        let class = state.add_class(|index| ClassData::dynamic(name.leak(), superclass, index));
        state.names.add_built(class);
        for protocol in protocols {
            state.adopt(class, protocol);
        }
        state[class].methods.reserve(methods.len());
        for (method, shape) in methods.drain(..).zip(shapes) {
            let (class, selector) = (side(Class::new(class), &method).data(), method.selector);
            state.put(&Edit { class, selector, shape }, Some(method.imp), method.caller);
        }
        state.add_defaults(class);
        state.refresh(class);
        state.refresh(class.metaclass());
        Ok(Class::new(class))
    }
}
