//! `#[derive(Encode)]`.

mod bounds;
mod form;
mod options;

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, Data, DataStruct, DeriveInput, Field};

use self::form::Form;
use self::options::Choices;
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;

/// The attributes of a type or a field that quieten a lint in the impls, which name both.
const LENIENT: [&str; 3] = ["allow", "expect", "deprecated"];

/// Expands the derive.
///
/// The impl is emitted even after a mistake, so that uses of the type report nothing more, and so
/// that rustc checks the fields in the same compile.
pub fn derive(input: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut errors = Errors::default();
    let form = Form::of(&input, &mut errors);
    let expansion = expand(&input, &form, Choices::parse(&input, &form, &mut errors));
    quote!(#expansion #errors)
}

fn expand(input: &DeriveInput, form: &Form, choices: Choices) -> TokenStream {
    let ident = &input.ident;
    let objrt = choices.objrt;
    let name = choices.name.unwrap_or_else(|| ident.unraw().to_string());

    let types = fields(&input.data).into_iter().map(|field| &field.ty);
    let shape = match form {
        Form::Struct | Form::Transparent => quote!(of::<Self>()),
        Form::Union => quote!(union(#name, &[#(#objrt::encoding::Member::of::<#types>()),*])),
        Form::Enum(Some(integer)) => quote!(enumeration::<::core::primitive::#integer>()),
        Form::Enum(None) => quote!(c_enumeration::<Self>()),
    };
    let proof = match (&input.data, form) {
        (Data::Struct(data), Form::Struct) => Some(proof(data, quote!(Some(#name)), &objrt)),
        (Data::Struct(data), _) => Some(proof(data, quote!(None), &objrt)),
        _ => None,
    };

    let mut generics = input.generics.clone();
    let bounds = choices.bounds.unwrap_or_else(|| {
        let types = bounds::encoded_parameters(input);
        let bound = |ty| syn::parse_quote!(#ty: #objrt::Encode);
        types.into_iter().map(bound).collect()
    });
    generics.make_where_clause().predicates.extend(bounds);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

    let field_attrs = fields(&input.data).into_iter().flat_map(|field| &field.attrs);
    let is_lenient = |attr: &&Attribute| LENIENT.iter().any(|name| attr.path().is_ident(name));
    let allowed =
        Attrs::of(input.attrs.iter().chain(field_attrs).filter(is_lenient)).for_mentions();

    quote! {
        #[automatically_derived]
        #allowed
        impl #impl_generics #objrt::Encode for #ident #type_generics #where_clause {
            #proof

            fn encoding() -> #objrt::encoding::Encoding {
                <Self as #objrt::Encode>::__shape().into_encoding()
            }

            fn __shape() -> #objrt::encoding::Shape {
                #objrt::encoding::Shape::#shape
            }
        }

        #[automatically_derived]
        #allowed
        impl #impl_generics #objrt::encoding::Derived for #ident #type_generics #where_clause {}
    }
}

/// Has the runtime check a struct's fields, from which it then takes the encoding. A transparent
/// struct has no `name`.
fn proof(data: &DataStruct, name: TokenStream, objrt: &TokenStream) -> TokenStream {
    let (members, types) = (data.fields.members(), data.fields.iter().map(|field| &field.ty));
    quote! {
        const __PROOF: #objrt::encoding::Proof<Self> = #objrt::__private::prove_struct!(
            #objrt::__private::Option::#name, #(#members: #types),*
        );
    }
}

/// The fields that are encoded. An enum has none, or is an error.
fn fields(data: &Data) -> Vec<&Field> {
    match data {
        Data::Struct(data) => data.fields.iter().collect(),
        Data::Union(data) => data.fields.named.iter().collect(),
        Data::Enum(_) => Vec::new(),
    }
}
