//! Tying a generic block to its class. The runtime's `support/listing.rs` explains the walk.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::{Block, Kind};
use crate::syntax::generics::Generics;
use crate::syntax::selector::hash;
use crate::syntax::text;
use crate::syntax::tokens::{Push, generated_at};

const DIGITS: u64 = 8;
const MAX_BLOCKS: usize = 16;

/// An expression for the blocks of the generic class `ident`, which is `Self`.
pub fn walk(ident: &Ident, generics: &Generics) -> TokenStream {
    // With one span for every step, the compiler reports a missing bound once.
    let span = generated_at(ident.span());
    let inferred = generics.names().into_iter().map(|_| quote!(_));
    let seeks = (0..DIGITS).map(|_| quote_spanned!(span=> .seek()));
    let step = quote_spanned!(span=> let __at = __at #(#seeks)* .take(););
    let steps = std::iter::repeat_n(step, MAX_BLOCKS);
    quote_spanned! {span=>
        __rt::listed_blocks::<Self, _>(|| {
            let __at = __rt::Cursor::<#ident<#(#inferred),*>, _, _, _>::START;
            #(#steps)*
            __at.seek()
        })
    }
}

impl Block {
    /// The impls through which the walk finds this block, whose `descriptor` it is to add.
    pub(super) fn list(&self, descriptor: Option<&TokenStream>) -> TokenStream {
        let (key, mut prefix, mut items) = (self.key(), quote!(()), TokenStream::new());
        for place in 0..DIGITS {
            let digit = Literal::u64_unsuffixed((key >> (24 + 3 * place)) % 8);
            let place = Literal::u64_unsuffixed(place);
            prefix = quote!(__rt::Digit<#digit, #place, #prefix>);
            let head = self.implement(quote!(__rt::Listed<#prefix, __Block>));
            items.push(quote!(#head {}));
        }
        let block = match descriptor {
            Some(descriptor) => quote!(Some(&#descriptor)),
            None => quote!(None),
        };
        let head = self.implement(quote!(__rt::GenericBlock<__Block>));
        let span = generated_at(self.class.span());
        let is_visible = quote_spanned!(span=> __rt::can_list::<Self>(&Self::__CRATE));
        quote! {
            #items
            #head {
                const BLOCK: __rt::Option<&'static __rt::Block> = {
                    use __rt::Foreign as _;
                    #is_visible;
                    __rt::Option::#block
                };
            }
        }
    }

    /// A hash of what tells the block from its class's others.
    fn key(&self) -> u64 {
        let kind = if matches!(self.kind, Kind::Plain) { "plain" } else { "" };
        let specials = self.specials.iter().map(|special| &special.method);
        let names = self.methods.iter().chain(specials).map(|own| own.plain_name() + " ");
        let (names, rest) = (names.collect::<String>(), &self.verbatim);
        hash(&[&text::of(&self.protocol), &names, &text::of(quote!(#(#rest)*)), kind])
    }
}
