//! The static description of an `impl` block and its methods, which the macros emit.

#![allow(missing_docs, reason = "public only for the macros")]

use std::ops::Deref;
use std::panic::Location;

use super::abi;
use super::{Args, ClassData, ClassDescriptor, Code, ErasedCall, as_object};
use crate::class::attachments::Attachments;
use crate::class::cache::guard_bits::GuardBit;
use crate::types::shape::Shape;
use crate::{ClassType, Id, Object, Protocol};

/// Returns a class's descriptor. Statics refer to each other through these.
pub type ClassRef = fn() -> &'static ClassDescriptor;

/// The type that a method's code takes as its receiver: a class, or [`ClassData`].
///
/// # Safety
///
/// `Self` is the class `CLASS`, or `ClassData` if that is `None`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a class",
    label = "not a class",
    note = "a class is a struct with `#[objc_class]` above it"
)]
pub unsafe trait This: 'static {
    const CLASS: Option<ClassRef>;

    /// Keeps the receiver alive for an `async fn`.
    type Kept: Deref<Target = Self>;

    fn object(&self) -> &Object;

    fn keep(&self) -> Self::Kept;
}

// SAFETY: it names its own descriptor.
#[diagnostic::do_not_recommend]
unsafe impl<T: ClassType> This for T {
    const CLASS: Option<ClassRef> = Some(T::descriptor);

    type Kept = Id<T>;

    fn keep(&self) -> Id<T> {
        self.retain()
    }

    #[inline(always)]
    fn object(&self) -> &Object {
        as_object(self)
    }
}

// SAFETY: it names no class.
#[diagnostic::do_not_recommend]
unsafe impl This for ClassData {
    const CLASS: Option<ClassRef> = None;

    type Kept = &'static Self;

    fn keep(&self) -> &'static Self {
        self.handle().data()
    }

    #[inline(always)]
    fn object(&self) -> &Object {
        &self.object
    }
}

#[derive(Clone, Copy, Debug)]
pub struct MethodDescriptor {
    pub(crate) selector: &'static str,
    /// Absent if the method is only declared.
    pub(crate) code: Option<Code>,
    pub(crate) call: ErasedCall,
    pub(crate) shape: fn() -> &'static Shape,
    /// Absent for a class method.
    pub(crate) receiver: Option<ClassRef>,
    pub(crate) bit: GuardBit,
    /// Whether the body has a `#[cmd]` parameter.
    pub(crate) reads_selector: bool,
    /// The signature as it was written, from `fn` on.
    pub(crate) source: &'static str,
    /// Separated by commas.
    param_names: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) location: &'static Location<'static>,
    pub(crate) attachments: Attachments,
}

impl MethodDescriptor {
    #[track_caller]
    pub const fn new<T: This, A: Args, R: 'static>(
        body: Option<A::Function<T, R>>,
        selector: &'static str,
        bit: GuardBit,
        [source, param_names, doc]: [&'static str; 3],
    ) -> Self {
        Self {
            selector,
            code: match body {
                Some(body) => Some(Code::new::<A, T, R>(body)),
                None => None,
            },
            call: abi::call_code::<A, R>,
            shape: Shape::of::<A, R>,
            receiver: T::CLASS,
            bit,
            reads_selector: false,
            source,
            param_names,
            doc,
            location: Location::caller(),
            attachments: Attachments::NONE,
        }
    }

    pub const fn reading_selector(mut self) -> Self {
        self.reads_selector = true;
        self
    }

    pub(crate) fn param_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.param_names.split_terminator(',')
    }

    /// The name of the Rust fn.
    pub(crate) fn name(&self) -> &'static str {
        let head = self.source.split('(').next().unwrap_or_default();
        head.rsplit([' ', '#']).next().unwrap_or_default()
    }
}

/// Where two blocks define one selector, the greater kind wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BlockKind {
    Plain,
    Extension,
    Category { priority: i32, name: &'static str },
}

#[derive(Debug)]
pub struct Block {
    pub class: ClassRef,
    pub kind: BlockKind,
    pub module: &'static str,
    pub line: u32,
    /// A fn, so that `cargo check` need not evaluate the list.
    pub methods: fn() -> &'static [MethodDescriptor],
    pub protocols: &'static [fn() -> Protocol],
    /// At most one, once `cfg` has had its say.
    pub loads: &'static [fn()],
    /// Probes the types that the methods name.
    pub learn: fn(),
}

impl Block {
    /// A total order that owes nothing to the linker.
    pub(crate) fn precedence(&self) -> impl Ord + use<> {
        // `impl P for T { fn f(&self) { self.f() } }` is how Rust delegates to the type's own `f`,
        // and it would call itself if it won.
        let is_conformance = self.kind == BlockKind::Extension && !self.protocols.is_empty();
        (!is_conformance, self.kind, self.module, self.line)
    }

    pub(crate) fn category(&self) -> Option<&'static str> {
        match self.kind {
            BlockKind::Category { name, .. } => Some(name),
            _ => None,
        }
    }
}

/// Joins the lines of a doc comment as rustdoc would, less the space after each `///`.
pub(crate) fn doc_text(doc: &str) -> String {
    let lines = doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line));
    lines.collect::<Vec<_>>().join("\n")
}
