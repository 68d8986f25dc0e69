//! `#[derive(Encode)]`.

mod bounds;
mod form;
mod options;

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Field, Member};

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

    let fields = fields(&input.data);
    let (members, types) =
        (fields.iter().enumerate().map(member), fields.iter().map(|own| &own.ty));
    let (proof, shape) = match form {
        Form::Struct | Form::Transparent => {
            let name = match form {
                Form::Struct => quote!(Some(#name)),
                _ => quote!(None),
            };
            let proof = quote! {
                const __PROOF: #objrt::encoding::Proof<Self> = #objrt::__private::prove_struct!(
                    #objrt::__private::Option::#name, #(#members: #types),*
                );
            };
            (Some(proof), quote!(of::<Self>()))
        }
        Form::Union => {
            (None, quote!(union(#name, &[#(#objrt::encoding::Member::of::<#types>()),*])))
        }
        Form::Enum(Some(integer)) => (None, quote!(enumeration::<::core::primitive::#integer>())),
        Form::Enum(None) => (None, quote!(c_enumeration::<Self>())),
    };

    let mut generics = input.generics.clone();
    let bounds = choices.bounds.unwrap_or_else(|| {
        let types = bounds::encoded_parameters(input);
        let bound = |ty| syn::parse_quote!(#ty: #objrt::Encode);
        types.into_iter().map(bound).collect()
    });
    generics.make_where_clause().predicates.extend(bounds);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

    quote! {
        #[automatically_derived]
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
        impl #impl_generics #objrt::encoding::Derived for #ident #type_generics #where_clause {}
    }
}

fn member((index, field): (usize, &&Field)) -> Member {
    field.ident.clone().map_or(Member::from(index), Member::from)
}

/// The fields that are encoded. An enum has none, or is an error.
fn fields(data: &Data) -> Vec<&Field> {
    match data {
        Data::Struct(data) => data.fields.iter().collect(),
        Data::Union(data) => data.fields.named.iter().collect(),
        Data::Enum(_) => Vec::new(),
    }
}
