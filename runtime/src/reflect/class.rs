//! What a class is made of.

use std::panic::Location;

use crate::class::block::doc_text;
use crate::class::{linked, state};
use crate::raw::{ClassData, ClassDescriptor};
use crate::types::sort;
use crate::{Class, Field, Method, Property, Protocol};

impl Class {
    /// The descriptor of this class, or of the one whose metaclass this is, if it was compiled.
    fn compiled(self) -> Option<&'static ClassDescriptor> {
        let class = self.data().plain();
        class.descriptor().class().data().is(class).then(|| class.descriptor().latest())
    }

    /// The compiled classes whose fields an instance has, nearest first.
    fn compiled_ancestry(self) -> impl Iterator<Item = &'static ClassDescriptor> {
        self.data()
            .lineage()
            .iter()
            .rev()
            .map(|own| own.latest())
            .filter(move |_| !self.is_metaclass())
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

    /// The field with this name, inherited or not.
    pub fn field(self, name: &str) -> Option<&'static Field> {
        self.compiled_ancestry().flat_map(|class| class.fields).find(|field| field.name() == name)
    }

    /// The class's own properties, in order.
    pub fn properties(self) -> &'static [Property] {
        self.compiled().filter(|_| !self.is_metaclass()).map_or(&[], |class| class.properties)
    }

    /// The property with this name, inherited or not.
    pub fn property(self, name: &str) -> Option<&'static Property> {
        let mut properties = self.compiled_ancestry().flat_map(|class| class.properties);
        properties.find(|property| property.name() == name)
    }

    /// The protocols that the class or its categories have adopted, by name. Those that it
    /// [conforms to](Self::conforms_to) only by inheritance are left out.
    pub fn protocols(self) -> Vec<Protocol> {
        let mut protocols = state::lock()[self.data().plain()].protocols.clone();
        sort::by_key(&mut protocols, |protocol| (protocol.name(), protocol.module_path()));
        protocols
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
        sort::by_key(&mut methods, Method::selector);
        methods
    }

    /// The class's own class methods: the [`methods`](Self::methods) of its metaclass.
    pub fn class_methods(self) -> Vec<Method> {
        self.metaclass().methods()
    }

    /// The instance methods that the class declares with no body and has no implementation for,
    /// by selector. A send of one is resolved or forwarded.
    pub fn declared_only_methods(self) -> Vec<Method> {
        let state = state::lock();
        let entries = state[self.data()].methods.iter();
        let mut methods: Vec<_> = entries
            .filter(|entry| state.find(self.data(), entry.selector).is_none())
            .filter_map(|entry| Method::declared_only(self.data(), entry))
            .collect();
        sort::by_key(&mut methods, Method::selector);
        methods
    }

    /// Every method that the class or its metaclass has or declares, class methods first.
    pub(super) fn members(self) -> Vec<Method> {
        let of_side = |side: Self| {
            let mut methods = [side.methods(), side.declared_only_methods()].concat();
            sort::by_key(&mut methods, Method::selector);
            methods
        };
        [self.metaclass(), self].into_iter().flat_map(of_side).collect()
    }

    /// The direct subclasses, by name, whether or not they have been used yet.
    pub fn subclasses(self) -> Vec<Self> {
        self.realize_below();
        self.realized_subclasses()
    }

    /// The subclasses, their subclasses and so on, each before its own descendants.
    pub fn descendants(self) -> Vec<Self> {
        self.realize_below();
        let (mut descendants, mut pending) = (Vec::new(), vec![self]);
        while let Some(class) = pending.pop() {
            descendants.push(class);
            pending.extend(class.realized_subclasses().into_iter().rev());
        }
        descendants.split_off(1)
    }

    /// Realizes each linked class that would descend from this one. `set_superclass` can put
    /// compiled classes under a built one, so the search starts at the nearest compiled class.
    fn realize_below(self) {
        let nearest = self.data().plain().descriptor();
        for class in linked::classes().filter(|class| class.starts_with(nearest)) {
            class.class();
        }
    }

    fn realized_subclasses(self) -> Vec<Self> {
        // A root's metaclass is also below it, but is no class of the user's.
        let is_listed =
            |class: &&ClassData| !class.is_hidden && class.is_meta() == self.is_metaclass();
        let mut classes: Vec<_> =
            state::lock().subclasses(self.data()).filter(is_listed).map(Self::new).collect();
        #[cfg(feature = "plugins")]
        classes.retain(|class| !state::lock()[class.data()].replaced.is_withdrawn);
        sort::by(&mut classes, Ord::cmp);
        classes
    }
}
