//! Telling the runtime, and the type system, which methods a block or protocol has.

use std::collections::HashSet;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::Method;
use crate::outline::{if_plugins, member};
use crate::syntax::generics::Generics;
use crate::syntax::tokens::Push;
use crate::syntax::{text, types};

/// The impls of the runtime's `Table` and `Declares`.
#[derive(Default)]
pub struct Table {
    generics: TokenStream,
    /// With the `where` clause.
    owner: TokenStream,
    via: TokenStream,
    names: TokenStream,
    descriptors: TokenStream,
    declarations: TokenStream,
    outlines: TokenStream,
}

impl Table {
    /// `via` is the type that tells this table from the owner's others.
    pub fn new(generics: &Generics, owner: impl ToTokens, via: TokenStream) -> Self {
        let bounds = generics.bounds();
        Self { generics: quote!(#generics), owner: quote!(#owner #bounds), via, ..Self::default() }
    }

    pub fn add(
        &mut self,
        method: &Method,
        hash: &Literal,
        types: &TokenStream,
        descriptor: TokenStream,
    ) {
        let (cfg, side, Self { generics, owner, via, .. }) =
            (&method.attrs.cfg, method.side(), &*self);
        let scope = method.attrs.scope();
        let side = match method.asyncness {
            Some(_) => quote!(__rt::Async<__rt::#side>),
            None => quote!(__rt::#side),
        };
        let asynchronous = method.asynchronous();
        let declaration = quote!(#scope impl #generics __rt::Declares<#hash, (#side, #types), #via> for #owner {});
        self.names.push(quote!(#cfg #hash,));
        self.descriptors.push(quote!(#scope #descriptor #asynchronous,));
        self.declarations.push(declaration);
    }

    /// Outlines the method that was added last.
    pub fn outline(&mut self, method: &Method, generics: &Generics) {
        self.outlines.push(if_plugins(|| {
            let (scope, types) = (method.attrs.scope(), method.message_types());
            let member = member(&method.name.to_string(), quote!((#types)), generics);
            quote!(#scope #member,)
        }));
    }

    /// `setup` is the statements that the descriptors need before them.
    pub fn expand(&self, setup: TokenStream) -> TokenStream {
        let Self { generics, owner, via, names, descriptors, declarations, outlines } = self;
        let outline = if_plugins(|| {
            quote! {
                const OUTLINE: __rt::BlockOutline = {
                    use __rt::Unoutlined as _;
                    __rt::BlockOutline { owner: __rt::outline!(Self), methods: &[#outlines] }
                };
            }
        });
        quote! {
            impl #generics __rt::Table<#via> for #owner {
                const NAMES: &'static [__rt::U64] = &[#names];
                const METHODS: &'static [__rt::MethodDescriptor] = { #setup &[#descriptors] };
                #outline
            }
            #declarations
        }
    }
}

/// A `fn()` that probes each type that the methods name, once.
pub fn learn_types<'a>(methods: impl Iterator<Item = &'a Method>) -> TokenStream {
    let mut seen = HashSet::new();
    let mut statements = TokenStream::new();
    for method in methods {
        let (scope, condition) = (method.attrs.scope(), method.attrs.cfg.to_string());
        for ty in method.types().filter(|ty| seen.insert((condition.clone(), text::of_type(ty)))) {
            statements.extend(types::learn(&ty).map(|learn| quote!(#scope { #learn })));
        }
        let is_new = |own: &&TokenStream| seen.insert((condition.clone(), own.to_string()));
        let families = method.spelling.families().filter(is_new).map(types::learn_family);
        for learn in families.chain(method.learn_async()) {
            statements.push(quote!(#scope { #learn }));
        }
    }
    match statements.is_empty() {
        true => quote!(__rt::learn_nothing),
        false => quote!(|| { #statements }),
    }
}
