//! Reading an `impl` block's header, options and items.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{ItemImpl, LitInt, Token, Type, Visibility};

use super::special::{Role, Special};
use super::{Block, Kind, Macro};
use crate::method::items::{self, Function, Item};
use crate::method::seen::Seen;
use crate::method::stand_in::StandIn;
use crate::method::{Method, supers, tags};
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;
use crate::syntax::generics::{Generics, refuse_lifetimes};
use crate::syntax::options::{CRATE, Known, Options};
use crate::syntax::tokens::replace_self;
use crate::syntax::{text, types};

const EXTENSION: Known = Known("extension");
const HANDLE: Known = Known("handle = pub NAME");
const PRIORITY: Known = Known("priority = 1");

fn visible_name(input: ParseStream) -> syn::Result<(Visibility, Ident)> {
    Ok((input.parse()?, input.parse()?))
}

impl Block {
    /// A plain block with no items yet.
    pub fn new(mut header: ItemImpl) -> Self {
        // The bounds are repeated on a hidden trait, where `Self` is not the class.
        let resolve = |own: &syn::WhereClause| replace_self(own.to_token_stream(), &header.self_ty);
        let bounds = header.generics.where_clause.as_ref().map(resolve);
        header.generics.where_clause = bounds.and_then(|bounds| syn::parse2(bounds).ok());
        Self {
            runtime: TokenStream::new(),
            attrs: Attrs::of(&header.attrs),
            generics: Generics::new(&header.generics),
            class: types::bare(&header.self_ty).clone(),
            kind: Kind::Plain,
            protocol: header.trait_.clone().map(|(path, _)| path),
            header,
            handle: None,
            tags: Vec::new(),
            methods: Vec::new(),
            specials: Vec::new(),
            stand_ins: Vec::new(),
            broken: Vec::new(),
            verbatim: Vec::new(),
        }
    }

    pub fn parse(
        under: Macro,
        options: TokenStream,
        item: TokenStream,
        errors: &mut Errors,
    ) -> Option<Self> {
        let (header, contents) = items::hollow(item);
        let mut header: ItemImpl = errors.note(syn::parse2(header))?;
        errors.clean(|errors| check_header(under, &header, errors))?;
        let tags = tags::take(&mut header.attrs, errors);
        let mut block = Self { tags, ..Self::new(header) };
        match under {
            Macro::Class => block.read_class_options(options, errors),
            Macro::Category => block.read_category_options(options, errors)?,
        }
        block.read_items(contents, errors);
        Some(block)
    }

    fn read_class_options(&mut self, tokens: TokenStream, errors: &mut Errors) {
        let place = "`#[objc_class]` on an `impl` block";
        let options = Options::parse(tokens, &[EXTENSION, HANDLE, CRATE], place, errors);
        self.runtime = options.runtime(errors);
        // The class's plain block is the one that all of its instantiations have.
        let is_for_one = !self.is_generic() && !arguments_of(&self.class).is_empty();
        if options.flag(EXTENSION).is_some() || self.protocol.is_some() || is_for_one {
            self.kind = Kind::Extension;
            self.handle = options.value_with(HANDLE, visible_name, errors);
            if let Some((_, name)) = self.handle.take_if(|_| !self.generics.is_empty()) {
                errors.add(name, "a generic block is registered with its class; remove `handle`");
            }
        } else if let Some(handle) = options.flag(HANDLE) {
            let message = "a class's plain block is registered with the class; remove `handle`, or \
                           add `extension`";
            errors.add(handle, message);
        }
    }

    fn read_category_options(&mut self, tokens: TokenStream, errors: &mut Errors) -> Option<()> {
        let name_and_rest = |input: ParseStream| {
            let name = visible_name(input)?;
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
            Ok((name, input.parse()?))
        };
        let parsed = name_and_rest.parse2(tokens.clone()).map_err(|_| {
            syn::Error::new_spanned(
                tokens,
                "a category starts with its name: `#[objc_category(pub Name)]`",
            )
        });
        let ((vis, name), rest) = errors.note(parsed)?;
        let options = Options::parse(rest, &[PRIORITY, CRATE], "`#[objc_category]`", errors);
        self.runtime = options.runtime(errors);
        let priority =
            options.value_with(PRIORITY, |input| input.parse::<LitInt>()?.base10_parse(), errors);
        self.kind = Kind::Category { name: name.clone(), priority: priority.unwrap_or(0) };
        self.handle = Some((vis, name));
        Some(())
    }

    pub fn read_items(&mut self, contents: Vec<TokenTree>, errors: &mut Errors) {
        let mut seen = Seen::default();
        for item in items::parse(contents, errors) {
            match item {
                Item::Fn(function) if seen.has_name(&function, errors) => {}
                Item::Fn(function) => {
                    // A protocol's `impl` has no room for a fn that is not one of its methods.
                    let fits = self.protocol.is_none() || Role::of(&function).is_none();
                    if self.read_fn(&function, &mut seen, errors).is_none() && fits {
                        self.stand_ins.push(StandIn::new(*function, errors));
                    }
                }
                Item::Other(tokens) if self.check_other(&tokens, errors) => {
                    self.verbatim.push(tokens)
                }
                Item::Other(_) => {}
                Item::Broken(broken) => self.broken.push(broken),
            }
        }
    }

    fn read_fn(&mut self, function: &Function, seen: &mut Seen, errors: &mut Errors) -> Option<()> {
        let is_in_trait = self.interface_trait().is_some();
        if Role::of(function).is_some() {
            let mut special = Special::parse(function, &self.class, errors)?;
            special.method.is_in_trait = is_in_trait;
            errors.clean(|errors| self.check_special(&special, errors))?;
            let attribute = special.role.attribute();
            if seen.claim(format!("#{attribute}"), &function.attrs, &function.sig.ident).is_some() {
                errors.add(
                    &special.attr,
                    format!("a block has at most one `#[{attribute}]` fn; merge them"),
                );
                return None;
            }
            self.specials.push(special);
            return Some(());
        }
        let mut method =
            Method { is_in_trait, ..Method::parse(function, Some(&self.class), errors)? };
        self.describe_future(&mut method);
        method.respell(&self.generics, errors);
        method.tags.extend_from_slice(&self.tags);
        errors.clean(|errors| {
            self.check_method(&method, errors);
            seen.check_selector(&method, errors);
            seen.check_export(&method, errors);
        })?;
        self.methods.push(method);
        Some(())
    }

    fn check_method(&self, method: &Method, errors: &mut Errors) {
        if let Some(attr) = &method.optional {
            errors.add(
                attr,
                "`#[optional]` goes on the method in the protocol's trait; remove it here",
            );
        }
        if let (Some(hook), None) = (method.hook, &method.body) {
            errors.add(&method.name, format!("a `#[{}]` fn needs a body", hook.attribute));
        }
        if let (Some(attr), Some(_)) = (&method.overrides, method.hook) {
            errors.add(attr, "a hook always overrides the inherited one; remove `#[overrides]`");
        }
        if let (Some(literal), Some(_)) = (&method.selector_literal, &self.protocol) {
            errors.add(literal, "the protocol gives the selector; remove `#[selector]`");
        }
        if self.protocol.is_none() {
            method.check_selector_words(errors);
        }
        if let Some(body) = &method.body {
            supers::check(body, method, errors);
        }
    }

    fn check_special(&self, special: &Special, errors: &mut Errors) {
        if special.role == Role::Load && self.is_generic() {
            let message = "a `#[load]` fn runs before any instantiation of a generic class exists; \
                           use `#[initialize]`, which runs for each one";
            return errors.add(&special.attr, message);
        }
        let attribute = special.role.attribute();
        let advice = match (&self.protocol, &self.kind, special.role) {
            (Some(_), ..) => "a protocol's",
            (_, Kind::Category { .. }, Role::Constructor | Role::Init) => "a category",
            (_, Kind::Category { .. }, Role::Dealloc) => {
                "a category; an associated value's `Drop` runs when its object goes"
            }
            _ => return,
        };
        let message =
            format!("`#[{attribute}]` goes in the class's own `impl` block, not in {advice}");
        errors.add(&special.attr, message);
    }

    /// Returns whether to keep the item.
    fn check_other(&self, tokens: &TokenStream, errors: &mut Errors) -> bool {
        let is_category = matches!(self.kind, Kind::Category { .. });
        match syn::parse2(tokens.clone()) {
            Ok(syn::ImplItem::Macro(call)) => {
                let message = "the attribute cannot see the methods that a macro would make; have \
                               the macro make a whole `#[objc_class(extension)]` block";
                errors.add(call, message);
            }
            Ok(item) if is_category => {
                errors.add(item, "a category holds only methods; move this out of it");
                return false;
            }
            _ => {}
        }
        true
    }
}

/// The `<..>` that a class's path ends in.
fn arguments_of(class: &Type) -> Vec<&syn::GenericArgument> {
    let Type::Path(class) = types::bare(class) else { return Vec::new() };
    match class.path.segments.last().map(|last| &last.arguments) {
        Some(syn::PathArguments::AngleBracketed(own)) => own.args.iter().collect(),
        _ => Vec::new(),
    }
}

/// A class can list only the generic blocks that all of its instantiations have.
fn check_generics(under: Macro, header: &ItemImpl, errors: &mut Errors) {
    let mut params: Vec<_> = Generics::new(&header.generics).names().iter().map(text::of).collect();
    let unbraced = |argument| text::of(argument).replace(['{', '}'], "");
    let mut arguments: Vec<_> = arguments_of(&header.self_ty).into_iter().map(unbraced).collect();
    params.sort();
    arguments.sort();
    if header.generics.lifetimes().next().is_some() {
        refuse_lifetimes(&header.generics, "class", errors);
    } else if under == Macro::Category {
        let message = "a category cannot be generic, because the linker cannot list its \
                       instantiations; write it for one, or write `#[objc_class(extension)]` in the \
                       class's own crate";
        errors.add(&header.generics, message);
    } else if params != arguments {
        let message = "a generic block is for every instantiation of its class, so its parameters \
                       must be exactly the class's arguments, as in `impl<K, V> Map<K, V>`; or write \
                       a block with no parameters for each instantiation";
        errors.add(&header.self_ty, message);
    }
}

fn check_header(under: Macro, header: &ItemImpl, errors: &mut Errors) {
    if !matches!(types::bare(&header.self_ty), Type::Path(_)) {
        errors.add(&header.self_ty, "expected the name of a class");
    } else if !header.generics.params.is_empty() {
        check_generics(under, header, errors);
    }
    if let Some(token) = &header.unsafety {
        errors.add(token, "a protocol is never `unsafe`; remove this");
    }
}
