//! `#[derive(Encode)]`.

mod bounds;
mod form;
mod options;

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Field};

use self::form::Form;
use self::options::Choices;
use crate::syntax::errors::Errors;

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
    let is_plain = form.is_plain(input);
    let members = quote!(<Self as #objrt::Encode>::__MEMBERS);
    let shape = match form {
        Form::Struct => quote!(structure(#name, #members)),
        Form::Union => quote!(union(#name, #members)),
        Form::Transparent => quote!(transparent(#members)),
        Form::Enum(Some(integer)) => quote!(enumeration::<::core::primitive::#integer>()),
        Form::Enum(None) => quote!(c_enumeration::<Self>()),
    };

    let mut generics = input.generics.clone();
    let bounds = choices.bounds.unwrap_or_else(|| {
        let types = bounds::encoded_parameters(input);
        let bound = |ty| syn::parse_quote!(#ty: #objrt::Encode);
        types.into_iter().map(bound).collect()
    });
    generics.make_where_clause().predicates.extend(bounds);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

    // The impl is sound because `Form` has checked the `repr`, and `Member::of` accepts only types
    // that are `Encode`. Its `unsafe` has the macro's span, so `forbid(unsafe_code)` lets it pass.
    quote! {
        #[automatically_derived]
        unsafe impl #impl_generics #objrt::Encode for #ident #type_generics #where_clause {
            const __MEMBERS: &'static [#objrt::encoding::Member] =
                &[#(#objrt::encoding::Member::of::<#types>()),*];
            const __PLAIN: ::core::primitive::bool =
                #is_plain && #objrt::encoding::Member::are_plain(#members);

            fn encoding() -> #objrt::encoding::Encoding {
                <Self as #objrt::Encode>::__shape().into_encoding()
            }

            fn __shape() -> #objrt::encoding::Shape {
                #objrt::encoding::Shape::#shape
            }
        }

        #[automatically_derived]
        impl #impl_generics #objrt::encoding::Derived for #ident #type_generics #where_clause {}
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
