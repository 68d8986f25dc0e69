//! `impl` blocks: plain ones, extensions, protocol conformances and categories.

pub mod expand;
pub mod expand_method;
pub mod hooks;
pub mod items;
pub mod method;
pub mod parse;
mod special;
pub mod supers;

use proc_macro2::{Ident, TokenStream};
use syn::{Attribute, Path, Type, Visibility};

use self::method::Method;
use self::special::Special;
use crate::syntax::errors::Errors;

pub struct Block {
    pub runtime: TokenStream,
    pub attrs: Vec<Attribute>,
    pub class: Type,
    pub kind: Kind,
    pub protocol: Option<Path>,
    /// The static through which the block can be registered by hand.
    pub handle: Option<(Visibility, Ident)>,
    pub methods: Vec<Method>,
    pub specials: Vec<Special>,
    /// Constants, and fns with mistakes, which are emitted as they are so that their uses compile.
    pub verbatim: Vec<TokenStream>,
}

pub enum Kind {
    Plain,
    /// The accessors that a struct's `#[property]` fields call for.
    Properties,
    Extension,
    Category {
        name: Ident,
        priority: i32,
    },
}

/// Which attribute a block is under.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attr {
    Class,
    Category,
}

pub fn expand(attr: Attr, options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let expansion = match Block::parse(attr, options, item.clone(), &mut errors) {
        Some(block) => block.expand(),
        None => items::without_helpers(item),
    };
    quote::quote!(#expansion #errors)
}
