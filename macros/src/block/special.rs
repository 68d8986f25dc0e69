//! The fns that the runtime calls directly, which are not messages.

use proc_macro2::{Group, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, FnArg, ReceiverKind, ReturnType, Type};

use super::{Block, by_name};
use crate::method::Method;
use crate::method::helpers::{check_bare, helper_name, spell_check};
use crate::method::items::Function;
use crate::method::supers::{self, Use};
use crate::syntax::errors::Errors;
use crate::syntax::tokens::{generated_at, respan};
use crate::syntax::{text, types};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Load,
    Init,
    Dealloc,
    Constructor,
}

pub struct Special {
    pub role: Role,
    pub attr: Attribute,
    pub function: Function,
    /// The fn read as a method, for its arguments as a call by name supplies them.
    pub method: Method,
    /// For each argument, the fn if any that it passes through on its way to a constructor.
    adapters: Vec<Option<TokenStream>>,
}

impl Role {
    pub fn of(function: &Function) -> Option<(Self, &Attribute)> {
        function.attrs.helpers.iter().find_map(|attr| {
            let (name, roles) =
                (helper_name(attr)?, [Self::Load, Self::Init, Self::Dealloc, Self::Constructor]);
            let role = roles.into_iter().find(|role| role.attribute() == name)?;
            Some((role, attr))
        })
    }

    pub fn attribute(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Init => "init",
            Self::Dealloc => "dealloc",
            Self::Constructor => "constructor",
        }
    }

    fn with_article(self) -> String {
        let article = if self == Self::Init { "an" } else { "a" };
        format!("{article} `#[{}]`", self.attribute())
    }
}

impl Special {
    pub fn parse(function: &Function, class: &Type, errors: &mut Errors) -> Option<Self> {
        let (role, attr) = Role::of(function)?;
        errors.clean(|errors| {
            spell_check(attr, errors);
            let one = role.with_article();
            check_bare(attr, role.attribute(), errors);
            for other in function.attrs.helpers.iter().filter(|other| !std::ptr::eq(*other, attr)) {
                errors.add(
                    other,
                    format!("{one} fn is not a message, so this does not apply; remove it"),
                );
            }
            let mut method = Method::named(function);
            // The result is in no message, so the rules for one's types do not apply to it.
            let mut sig = syn::Signature { output: ReturnType::Default, ..function.sig.clone() };
            let adapters = errors
                .clean(|errors| check_shape(role, function, errors))
                .and_then(|()| errors.clean(|errors| by_name::lower(&mut sig, errors)));
            if adapters.is_some() {
                method.read_signature(&sig, Some(class), errors);
            }
            if method.cmd.is_some() || method.class_param().is_some() {
                errors.add(
                    &function.sig.inputs,
                    format!("{one} fn has no selector or receiver to take"),
                );
            }
            if let Some(body) = &function.body {
                forbid_super(body, role, errors);
            }
            let adapters = adapters.unwrap_or_default();
            Self { role, attr: attr.clone(), function: function.clone(), method, adapters }
        })
    }

    /// The item through which the runtime finds the fn.
    pub fn registration(&self, block: &Block) -> TokenStream {
        let Method { name, attrs, .. } = &self.method;
        // If another block has one too, the error should be at this fn.
        let span = self.method.span();
        let (class, generics, bounds) =
            (respan(&block.class, span), &block.generics, block.generics.bounds());
        let item = match self.role {
            Role::Load => {
                let (cfg, class) = (&attrs.cfg, quote!(<__Class as __rt::ClassType>::descriptor));
                return quote!(#cfg __rt::link!(LinkedLoad(#class)););
            }
            Role::Init => quote_spanned! {span=>
                impl #generics __rt::OneInitFnPerClass for #class #bounds {
                    const INIT: fn(&Self) = Self::#name;
                }
            },
            Role::Dealloc => quote_spanned! {span=>
                impl #generics __rt::OneDeallocFnPerClass for #class #bounds {
                    const DEALLOC: fn(&Self) = Self::#name;
                }
            },
            Role::Constructor => {
                let descriptor = self.constructor_descriptor(block);
                quote_spanned! {span=>
                    impl #generics __rt::OneConstructorPerClass for #class #bounds {
                        const CONSTRUCTOR: &'static __rt::MethodDescriptor = &#descriptor;
                    }
                }
            }
        };
        let scope = attrs.for_mentions();
        quote!(#scope #item)
    }

    fn constructor_descriptor(&self, block: &Block) -> TokenStream {
        let method = &self.method;
        let (name, bindings, text) = (&method.name, method.bindings(), method.text());
        let types = method.spelling.types(quote!(_));
        let args = bindings.iter().zip(&self.adapters).map(|(binding, adapter)| match adapter {
            Some(adapter) => quote!(#adapter(#binding)),
            None => quote!(#binding),
        });
        // If the result is of a wrong type, the error should be where that is written.
        let span = match &self.function.sig.output {
            ReturnType::Type(_, ty) => generated_at(ty.span()),
            ReturnType::Default => method.span(),
        };
        let class = block.this_class_at(span);
        let object = quote_spanned! {span=>
            __rt::ConstructorResult::<#class>::place(Self::#name(#(#args),*))
        };
        let code = quote!(|_, (#(#bindings,)*), _| #object);
        // The user's own span makes the recorded location the fn's.
        quote_spanned! {name.span()=>
            __rt::MethodDescriptor::adapted::<__rt::ClassData, #types, _>(#code, "", 0, #text)
        }
    }
}

fn check_shape(role: Role, function: &Function, errors: &mut Errors) {
    let sig = &function.sig;
    let takes_self = matches!(
        sig.inputs.first(),
        Some(FnArg::Receiver(own)) if matches!(own.kind, ReceiverKind::Reference(_, _, None))
    );
    let output = match &sig.output {
        ReturnType::Default => "()".to_owned(),
        ReturnType::Type(_, ty) => text::of(ty),
    };
    let name = &sig.ident;
    let (is_right, right) = match role {
        Role::Load => (sig.inputs.is_empty() && output == "()", format!("`fn {name}()`")),
        Role::Init | Role::Dealloc => {
            (takes_self && sig.inputs.len() == 1 && output == "()", format!("`fn {name}(&self)`"))
        }
        Role::Constructor => (
            sig.receiver().is_none() && may_construct(&sig.output),
            format!("`fn {name}(..) -> Self`, or `-> Result<Self, E>`"),
        ),
    };
    let attribute = role.attribute();
    if !is_right || sig.asyncness.is_some() {
        errors.add(sig, format!("`#[{attribute}]` needs the signature {right}"));
    } else if function.body.is_none() {
        errors.add(sig, format!("{} fn needs a body", role.with_article()));
    }
}

/// Refuses the likely mistakes. Any other type may be an alias, which only the compiler can judge.
fn may_construct(output: &ReturnType) -> bool {
    let ReturnType::Type(_, ty) = output else { return false };
    ["Id", "Option"].iter().all(|name| types::generic_argument(ty, name).is_none())
}

fn forbid_super(body: &Group, role: Role, errors: &mut Errors) {
    supers::rewrite(body, &mut |found| {
        if let Use::Call { keyword, .. } | Use::Receiver { keyword } | Use::Stray { keyword } =
            found
        {
            let advice = match role {
                Role::Load => "each class's runs on its own",
                Role::Init => "the superclass's has already run",
                Role::Dealloc => "the superclass's runs after it",
                Role::Constructor => "fill `base` with the superclass's constructor",
            };
            errors.add(keyword, format!("{} fn has no `super`: {advice}", role.with_article()));
        }
        TokenStream::new()
    });
}
