//! The derives that must treat a class's field `base`, or a `Prop`, apart from its other fields.
//!
//! `#[objc_class]` puts a derive of its own in the place of each. That one sees the struct as it
//! finally is, after `cfg` and any other attribute.

mod comparing;
mod props;
mod serde;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Data, DeriveInput, Field, Meta, Path, Token, TypePath};

use crate::syntax::attrs::Conditional;
use crate::syntax::tokens::generated_at;

/// Returns a struct's attributes with its derives replaced, and the attribute for its `base`.
pub fn replace(
    item: &DeriveInput,
    runtime: &TokenStream,
    is_subclass: bool,
) -> (Vec<Attribute>, TokenStream) {
    let (mut flat, mut replaced, mut with_serde) = (Vec::new(), Vec::new(), Vec::new());
    item.attrs.iter().for_each(|attr| Conditional::flatten(attr.clone(), &[], &mut flat));
    for own in flat {
        let mut push = |attr| replaced.push(own.with(attr).into_attribute());
        let parse = Punctuated::<Path, Token![,]>::parse_terminated;
        let derives = own.attr.path().is_ident("derive").then(|| own.attr.parse_args_with(parse));
        let Some(Ok(mut paths)) = derives else {
            push(own.attr.clone());
            continue;
        };
        let mut originals = Vec::new();
        for path in &mut paths {
            let Some(name) = path.segments.last().map(|last| last.ident.clone()) else { continue };
            let first = &path.segments[0].ident;
            let is_std = *first == name || first == "std" || first == "core";
            let is_replaced = match &*name.to_string() {
                "PartialEq" | "Eq" | "Hash" => is_std,
                "Serialize" | "Deserialize" => {
                    let conditions = &own.conditions;
                    with_serde.push(quote!(all(#(#conditions),*)));
                    is_subclass || props::may_need_adapters(item)
                }
                _ => false,
            };
            if is_replaced {
                let ours = format_ident!("Class{name}", span = generated_at(name.span()));
                originals.push(std::mem::replace(path, syn::parse_quote!(#runtime::#ours)));
            }
        }
        match originals.is_empty() {
            true => push(own.attr.clone()),
            false => push(syn::parse_quote!(#[derive(#paths)])),
        }
        for path in originals {
            push(syn::parse_quote!(#[objrt_derive(#path, #runtime)]));
        }
    }
    // `flatten` is for other derives that read serde's attributes, such as a schema's.
    let option = if is_subclass { quote!(flatten) } else { quote!(skip) };
    let on_base = quote!(#[cfg_attr(any(#(#with_serde),*), serde(#option))]);
    (replaced, if with_serde.is_empty() { TokenStream::new() } else { on_base })
}

/// A class's struct, as a replaced derive gets it.
struct Derive<'a> {
    input: &'a DeriveInput,
    /// The derive that the user wrote.
    original: Path,
    base: &'a Field,
    fields: Vec<&'a Field>,
}

/// Expands the derive that replaced `name`.
pub fn expand(name: &str, input: TokenStream) -> TokenStream {
    let Ok(input) = syn::parse2::<DeriveInput>(input) else { return TokenStream::new() };
    let parse = |input: ParseStream| {
        let (original, _) = (input.parse::<Path>()?, input.parse::<Token![,]>()?);
        Ok((original, input.parse::<TokenStream>()?))
    };
    let notes = input.attrs.iter().filter(|attr| attr.path().is_ident("objrt_derive"));
    let mut notes = notes.filter_map(|attr| attr.parse_args_with(parse).ok());
    let note = notes.find(|(path, _)| path.segments.last().is_some_and(|last| last.ident == name));
    let (Some((original, runtime)), Data::Struct(data)) = (note, &input.data) else {
        return TokenStream::new();
    };
    let mut fields = data.fields.iter();
    let Some(base) = fields.next() else { return TokenStream::new() };
    let derive = Derive { input: &input, original, base, fields: fields.collect() };
    let items = match name {
        "Serialize" | "Deserialize" => derive.serde(name == "Serialize"),
        _ => derive.comparing(name),
    };
    let lints = input.attrs.iter().filter(|attr| attr.path().is_ident("allow"));
    quote! {
        #(#lints)*
        const _: () = {
            use #runtime as __rt;
            #items
        };
    }
}

impl Derive<'_> {
    /// The type parameters in a field's type, and their associated types, outside `PhantomData`.
    fn parameters_in<'f>(&self, field: &'f Field) -> Vec<&'f TypePath> {
        struct Search<'a, 'f>(Vec<&'a Ident>, Vec<&'f TypePath>);

        impl<'f> Visit<'f> for Search<'_, 'f> {
            fn visit_type_path(&mut self, ty: &'f TypePath) {
                let segments = &ty.path.segments;
                if ty.qself.is_none() && self.0.contains(&&segments[0].ident) {
                    self.1.push(ty);
                } else if segments.last().is_none_or(|last| last.ident != "PhantomData") {
                    visit::visit_type_path(self, ty);
                }
            }
        }
        let names = self.input.generics.type_params().map(|param| &param.ident);
        let mut search = Search(names.collect(), Vec::new());
        search.visit_type(&field.ty);
        search.1
    }

    /// `impl<..> name for Class<..> where ..`, with `bounds` if the class is generic.
    fn header(
        &self,
        lifetime: Option<TokenStream>,
        name: TokenStream,
        bounds: &[TokenStream],
    ) -> TokenStream {
        let DeriveInput { ident, generics, .. } = self.input;
        let mut extended = generics.clone();
        if let Some(lifetime) = lifetime {
            extended.params.insert(0, syn::parse_quote!(#lifetime));
        }
        let (params, arguments) = (extended.split_for_impl().0, generics.split_for_impl().1);
        let written = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let bounds = bounds.iter().filter(|_| !generics.params.is_empty());
        quote! {
            #[automatically_derived]
            impl #params #name for #ident #arguments where #(#written,)* #(#bounds,)*
        }
    }
}

/// The options of each `#[serde(..)]` among `attrs`.
fn serde_options(attrs: &[Attribute]) -> Vec<Meta> {
    let lists = attrs.iter().filter(|attr| attr.path().is_ident("serde"));
    let parse = Punctuated::<Meta, Token![,]>::parse_terminated;
    lists.filter_map(|attr| attr.parse_args_with(parse).ok()).flatten().collect()
}
