//! Building a class from its descriptor on first use, and attaching blocks to it.

use std::ptr;

use super::block::Block;
use super::method_list::Declaration;
use super::state::{self, State};
use super::{linked, load};
use crate::Sel;
use crate::raw::{ClassData, ClassDescriptor, Function, Imp, OBJECT};
use crate::types::sort;

/// Builds the class of `descriptor` and runs the pending `#[load]`s. Returns whether all have run.
pub(crate) fn build_and_load(descriptor: &'static ClassDescriptor) -> bool {
    state::lock().build(descriptor);
    load::run_pending()
}

impl State {
    /// The class of `descriptor`, which is built, after its ancestors, if it has not been.
    pub(super) fn build(&mut self, descriptor: &'static ClassDescriptor) -> &'static ClassData {
        if self.classes.is_empty() {
            self.start();
        }
        let unbuilt = descriptor.bases().take_while(|base| base.built().is_none());
        for descriptor in unbuilt.collect::<Vec<_>>().into_iter().rev() {
            self.build_one(descriptor);
        }
        descriptor.built().expect("just built")
    }

    /// Gathers what the linker has collected, before the first class is built.
    fn start(&mut self) {
        for extension in linked::extensions() {
            let class = (extension.block.class)().address();
            self.unattached.entry(class).or_default().push(extension);
        }
        self.build_one(&OBJECT);
        for class in linked::classes_with_loads() {
            self.build(class);
        }
    }

    fn build_one(&mut self, descriptor: &'static ClassDescriptor) {
        let class = self.add_class(|index| ClassData::compiled(descriptor, index));
        (descriptor.learn)();
        self.names.declare(descriptor);

        let linked = self.unattached.remove(&descriptor.address());
        let linked = linked.into_iter().flatten().map(|linked| &linked.block);
        let mut blocks: Vec<_> = descriptor.own_blocks().chain(linked).collect();
        sort::by_key(&mut blocks, |block| block.precedence());
        for block in blocks {
            self.attach(class, block);
        }
        self.add_defaults(class);
        self.refresh(class);
        self.refresh(class.metaclass());
    }

    /// Gives `class` the methods and protocols of `block`, or returns false if it has them.
    /// The caller flushes the class and its metaclass.
    pub(super) fn attach(&mut self, class: &'static ClassData, block: &'static Block) -> bool {
        if self[class].blocks.iter().any(|own| ptr::eq(*own, block)) {
            return false;
        }
        self[class].blocks.push(block);
        (block.learn)();
        for adoption in block.protocols {
            self.adopt(class, (adoption.protocol)());
        }
        for method in (block.methods)() {
            let owner = if method.is_class_method() { class.metaclass() } else { class };
            let declaration = Declaration { method, block, function: Function::compiled(method) };
            self.declare(owner, declaration);
        }
        if !block.loads.is_empty() {
            self.queue_load(block);
        }
        true
    }

    /// Records a compiled method. It becomes the implementation unless another block outranks it.
    pub(super) fn declare(&mut self, class: &ClassData, new: Declaration) {
        let selector = Sel::from_static(new.method.selector);
        let usage = self.usage_mut(selector);
        usage.is_defined = true;
        usage.is_guarded |= new.function.is_some();
        let entry = self[class].methods.entry(selector);
        let above = entry.declarations.insert(new);
        let is_outranked = above.iter().any(|old| old.function.is_some());
        let Some(function) = new.function.filter(|_| !is_outranked) else {
            entry.shape.get_or_insert_with(|| new.method.shape());
            return;
        };
        entry.shape = Some(function.shape);
        entry.changed_at = None;
        let old = entry.imp.replace(Imp::permanent(function));
        self.discard_imp(old);
    }
}
