//! What a class is made of.

use std::panic::Location;

use crate::class::block::doc_text;
use crate::class::descriptor::ClassDescriptor;
use crate::class::state;
use crate::{Class, Field, Method, Property};

impl Class {
    /// The descriptor of this class, or of the one whose metaclass this is, if it was compiled.
    fn compiled(self) -> Option<&'static ClassDescriptor> {
        let class = self.data().plain();
        Some(class.descriptor).filter(|descriptor| descriptor.class().data().is(class))
    }

    /// The module that declares the class, unless it was built at run time.
    pub fn module_path(self) -> Option<&'static str> {
        Some(self.compiled()?.module)
    }

    /// Where the class's struct is, unless it was built at run time.
    pub fn declared_at(self) -> Option<&'static Location<'static>> {
        Some(self.compiled()?.location)
    }

    /// The class's doc comment, which may be empty.
    pub fn doc(self) -> String {
        doc_text(self.compiled().map_or("", |class| class.doc))
    }

    /// The class's own fields, in order, without `base`.
    pub fn fields(self) -> &'static [Field] {
        self.compiled().filter(|_| !self.is_metaclass()).map_or(&[], |class| class.fields)
    }

    /// The class's own properties, in order.
    pub fn properties(self) -> &'static [Property] {
        self.compiled().filter(|_| !self.is_metaclass()).map_or(&[], |class| class.properties)
    }

    /// The property with this name, inherited or not.
    pub fn property(self, name: &str) -> Option<&'static Property> {
        let classes = self.data().lineage.iter().rev().filter(|_| !self.is_metaclass());
        classes.flat_map(|class| class.properties).find(|property| property.name() == name)
    }

    /// The class's own instance methods, by selector. After each come any that it
    /// [shadows](Method::is_shadowed). No resolver is asked.
    pub fn methods(self) -> Vec<Method> {
        let state = state::lock();
        let entries = state[self.data()].methods.iter();
        let mut methods: Vec<_> = entries
            .flat_map(|entry| {
                Method::current(self.data(), entry).into_iter().chain(Method::shadowed(self, entry))
            })
            .collect();
        methods.sort_by_key(Method::selector);
        methods
    }
}
