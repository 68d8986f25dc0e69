//! The fns that the runtime calls directly, which are not messages.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Attribute, FnArg, ReceiverKind, ReturnType, Type};

use super::items::{Function, helper_name, spell_check};
use super::method::{Method, Receiver};
use crate::syntax::errors::Errors;
use crate::syntax::text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Load,
    Dealloc,
    Constructor,
}

pub struct Special {
    pub role: Role,
    pub attr: Attribute,
    pub function: Function,
    /// The fn read as a method, for its arguments.
    pub method: Method,
}

impl Role {
    pub fn of(function: &Function) -> Option<(Self, &Attribute)> {
        function.attrs.helpers.iter().find_map(|attr| {
            let role = match helper_name(attr)? {
                "load" => Self::Load,
                "dealloc" => Self::Dealloc,
                "constructor" => Self::Constructor,
                _ => return None,
            };
            Some((role, attr))
        })
    }

    pub fn attribute(self) -> &'static str {
        ["load", "dealloc", "constructor"][self as usize]
    }
}

impl Special {
    pub fn parse(function: &Function, class: &Type, errors: &mut Errors) -> Option<Self> {
        let (role, attr) = Role::of(function)?;
        errors.clean(|errors| {
            spell_check(attr, errors);
            let name = role.attribute();
            if attr.meta.require_path_only().is_err() {
                errors.add(attr, format!("`#[{name}]` takes no arguments"));
            }
            for other in function.attrs.helpers.iter().filter(|other| !std::ptr::eq(*other, attr)) {
                errors.add(
                    other,
                    format!("a `#[{name}]` fn is not a message, so this does not apply; remove it"),
                );
            }
            let mut method = Method::named(function);
            if errors.clean(|errors| check_shape(role, function, class, errors)).is_some() {
                method.read_signature(&function.sig, Some(class), errors);
            }
            if method.cmd.is_some() || matches!(method.receiver, Receiver::Class(Some(_))) {
                errors.add(
                    &function.sig.inputs,
                    format!("a `#[{name}]` fn has no selector or receiver to take"),
                );
            }
            if let Some(body) = &function.body {
                super::supers::forbid(body, role, errors);
            }
            Self { role, attr: attr.clone(), function: function.clone(), method }
        })
    }

    /// The inherent constant through which the class's descriptor finds a dealloc hook or
    /// constructor.
    pub fn constant(&self, class: &Type) -> TokenStream {
        let (name, cfg) = (&self.method.name, &self.method.attrs.cfg);
        let span = Span::call_site().located_at(name.span());
        let constant = match self.role {
            Role::Load => return TokenStream::new(),
            Role::Dealloc => quote_spanned! {span=>
                const __one_dealloc_hook: __rt::Option<fn(&Self)> = __rt::Option::Some(Self::#name);
            },
            Role::Constructor => {
                let (bindings, modes) = (self.method.bindings(), self.method.modes());
                let text = self.method.text();
                let new = quote_spanned!(name.span()=> new);
                quote_spanned! {span=>
                    const __one_constructor: __rt::Option<&'static __rt::MethodDescriptor> =
                        __rt::Option::Some(&__rt::MethodDescriptor::#new::<__rt::ClassData, #modes, _>(
                            __rt::Option::Some(|_, #(#bindings,)* _| __rt::construct(<#class>::#name(#(#bindings),*))),
                            "",
                            0,
                            #text,
                        ));
                }
            }
        };
        quote!(#cfg #[doc(hidden)] pub #constant)
    }
}

fn check_shape(role: Role, function: &Function, class: &Type, errors: &mut Errors) {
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
        Role::Load => (sig.inputs.is_empty() && output == "()", format!("fn {name}()")),
        Role::Dealloc => {
            (takes_self && sig.inputs.len() == 1 && output == "()", format!("fn {name}(&self)"))
        }
        Role::Constructor => (
            sig.receiver().is_none() && (output == "Self" || output == text::of(class)),
            format!("fn {name}(..) -> Self"),
        ),
    };
    let attribute = role.attribute();
    if !is_right || sig.asyncness.is_some() {
        errors.add(sig, format!("`#[{attribute}]` needs the signature `{right}`"));
    } else if function.body.is_none() {
        errors.add(sig, format!("a `#[{attribute}]` fn needs a body"));
    }
}
