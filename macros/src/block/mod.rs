//! `impl` blocks: plain ones, extensions, protocol conformances and categories.

mod bodies;
mod by_name;
mod checks;
mod expand;
pub mod listing;
mod methods;
mod names;
mod parse;
mod register;
mod special;

use proc_macro2::{Ident, TokenStream};
use syn::{ItemImpl, Path, Type, Visibility};

use self::special::Special;
use crate::method::Method;
use crate::method::broken::Broken;
use crate::method::stand_in::{self, StandIn};
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;
use crate::syntax::generics::Generics;

pub struct Block {
    pub runtime: TokenStream,
    /// The `impl` as it was written, less its items.
    pub header: ItemImpl,
    pub attrs: Attrs,
    pub generics: Generics,
    pub class: Type,
    pub kind: Kind,
    pub protocol: Option<Path>,
    /// The static through which the block can be registered by hand.
    pub handle: Option<(Visibility, Ident)>,
    /// Each of its methods has these too.
    pub tags: Vec<String>,
    pub methods: Vec<Method>,
    pub specials: Vec<Special>,
    pub stand_ins: Vec<StandIn>,
    pub broken: Vec<Broken>,
    /// Constants, and other items that are no fns.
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
pub enum Macro {
    Class,
    Category,
}

pub fn expand(under: Macro, options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let expansion = match Block::parse(under, options, item.clone(), &mut errors) {
        Some(block) => block.expand(),
        None => stand_in::block(item, &errors),
    };
    quote::quote!(#expansion #errors)
}
