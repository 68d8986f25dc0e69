//! Reading and checking a protocol's trait.

use proc_macro2::TokenStream;
use syn::ItemTrait;

use super::{Protocol, supertraits};
use crate::method::items::{self, Function, Item};
use crate::method::seen::Seen;
use crate::method::stand_in::StandIn;
use crate::method::supers::{self, Use};
use crate::method::{Method, tags};
use crate::syntax::errors::Errors;
use crate::syntax::generics::{Generics, refuse_lifetimes};
use crate::syntax::options::{CRATE, Options};
use crate::syntax::text;

impl Protocol {
    pub fn parse(options: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<Self> {
        let runtime =
            Options::parse(options, &[CRATE], "`#[objc_protocol]`", errors).runtime(errors);
        let (header, contents) = items::hollow(item);
        let mut header: ItemTrait = errors.note(syn::parse2(header))?;
        errors.clean(|errors| check_header(&header, errors))?;
        let supertraits = supertraits::read(&mut header, errors);
        let tags = tags::take(&mut header.attrs, errors);
        let generics = Generics::new(&header.generics);
        let mut protocol = Self {
            runtime,
            header,
            generics,
            supertraits,
            methods: Vec::new(),
            stand_ins: Vec::new(),
        };
        let mut seen = Seen::default();
        for item in items::parse(contents, errors) {
            match item {
                Item::Fn(function) if seen.has_name(&function, errors) => {}
                Item::Fn(function) => match read_method(&function, &mut seen, errors) {
                    Some(mut method) => {
                        method.respell(&protocol.generics, errors);
                        method.tags.extend_from_slice(&tags);
                        protocol.methods.push(method);
                    }
                    None => protocol.stand_ins.push(StandIn::new(*function, errors).provided()),
                },
                Item::Other(tokens) => {
                    errors.add(tokens, "a protocol holds only methods; move this out of it")
                }
                Item::Broken(broken) => protocol.stand_ins.push(broken.provided()),
            }
        }
        Some(protocol)
    }
}

fn check_header(header: &ItemTrait, errors: &mut Errors) {
    refuse_lifetimes(&header.generics, "protocol", errors);
    if let Some(token) = &header.unsafety {
        let message = "a protocol cannot be `unsafe`, because any object can be put behind it; \
                       remove this";
        errors.add(token, message);
    }
}

fn read_method(function: &Function, seen: &mut Seen, errors: &mut Errors) -> Option<Method> {
    let method = Method::parse(function, None, errors)?;
    errors.clean(|errors| {
        seen.check_selector(&method, errors);
        check_method(&method, errors);
    })?;
    Some(method)
}

fn check_method(method: &Method, errors: &mut Errors) {
    method.check_selector_words(errors);
    if let Some(hook) = method.hook {
        let message =
            format!("`#[{}]` goes in a class's `impl` block, not in a protocol", hook.attribute);
        errors.add(&method.name, message);
    }
    if let Some(attr) = &method.overrides {
        errors.add(attr, "a protocol's method overrides nothing; remove `#[overrides]`");
    }
    if let Some(attr) = &method.export {
        errors
            .add(attr, "each class chooses what it exports; move `#[export]` to the `impl` block");
    }
    for param in method.cmd.iter().chain(method.class_param()) {
        let message = "this parameter is no part of the message; write it only where a class \
                       implements the method";
        errors.add(param, message);
    }
    for arg in method.args.iter().filter(|arg| arg.lowered.is_some()) {
        let message = format!(
            "a protocol is used as `dyn`, where no argument can be `impl Trait`; write `{}`",
            text::of_type(&arg.param.ty)
        );
        errors.add(arg.written_type(), message);
    }
    let Some(body) = &method.body else { return };
    if let (Some(attr), Some(_)) = (&method.optional, method.asyncness) {
        let message = "an optional `async fn` cannot have a body; remove `#[optional]` to make the \
                       body a default, or write `;`";
        errors.add(attr, message);
    }
    supers::rewrite(body, &mut |found| {
        if let Use::Call { keyword, .. } | Use::Receiver { keyword } | Use::Stray { keyword } =
            found
        {
            let message = "a body in a protocol serves every class, so it has no `super`; move \
                           this call to the class's `impl` block";
            errors.add(keyword, message);
        }
        TokenStream::new()
    });
}
