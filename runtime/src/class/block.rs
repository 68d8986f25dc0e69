//! The static description of an `impl` block, which the macros emit.

#![allow(missing_docs, reason = "public only for the macros")]

use super::defaults::Adoption;
use crate::raw::{ClassRef, MethodDescriptor};

/// Where two blocks define one selector, the greater kind wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BlockKind {
    /// The default bodies of protocols.
    Defaults,
    Plain,
    Extension,
    Category {
        priority: i32,
        name: &'static str,
    },
}

#[derive(Debug)]
pub struct Block {
    pub class: ClassRef,
    pub kind: BlockKind,
    pub module: &'static str,
    pub line: u32,
    /// A fn, so that `cargo check` need not evaluate the list.
    pub methods: fn() -> &'static [MethodDescriptor],
    pub protocols: &'static [Adoption],
    /// The block's `#[load]` fn, if it has one that `cfg` leaves in.
    pub loads: &'static [fn()],
    /// Probes the types that the methods name.
    pub learn: fn(),
    #[cfg(feature = "plugins")]
    pub outline: crate::support::outline::BlockOutline,
}

impl Block {
    /// Orders the blocks of a class, so that the winner of a selector never depends on the linker.
    pub(crate) fn precedence(&self) -> impl Ord + use<> {
        // `impl P for T { fn f(&self) { self.f() } }` is how Rust delegates to the type's own `f`,
        // and that method would call itself if the conformance won.
        let is_conformance = self.kind == BlockKind::Extension && !self.protocols.is_empty();
        (!is_conformance && self.kind != BlockKind::Defaults, self.kind, self.module, self.line)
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
