//! Checking the methods of one block or protocol against each other.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use proc_macro2::Ident;
use quote::ToTokens;

use super::Method;
use super::items::Function;
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;

/// The names and selectors so far. Items under different `cfg`s may repeat them.
#[derive(Default)]
pub struct Seen(HashMap<(String, String), Ident>);

impl Seen {
    /// Gives `key` to `owner`, or returns the fn that already has it.
    pub fn claim(&mut self, key: String, attrs: &Attrs, owner: &Ident) -> Option<Ident> {
        match self.0.entry((key, attrs.cfg.to_string())) {
            Entry::Occupied(earlier) => return Some(earlier.get().clone()),
            Entry::Vacant(free) => free.insert(owner.clone()),
        };
        None
    }

    /// Reports the fn if an earlier one has its name.
    pub fn has_name(&mut self, function: &Function, errors: &mut Errors) -> bool {
        let name = &function.sig.ident;
        let earlier = self.claim(name.to_string(), &function.attrs, name);
        if earlier.is_some() {
            errors.add(name, format!("`{name}` is defined twice; rename or remove one"));
        }
        earlier.is_some()
    }

    pub fn check_export(&mut self, method: &Method, errors: &mut Errors) {
        let (Some(attr), name) = (&method.export, &method.exported.name) else { return };
        let key = format!("export {} {name}", method.side());
        if let Some(earlier) = self.claim(key, &method.attrs, &method.name) {
            errors.add(attr, format!("`{earlier}` is already exported as `{name}`; rename one"));
        }
    }

    pub fn check_selector(&mut self, method: &Method, errors: &mut Errors) {
        let (name, selector) = (&method.name, &method.selector);
        let sign = if method.is_class_method() { '+' } else { '-' };
        let Some(earlier) = self.claim(format!("{sign}{selector}"), &method.attrs, name) else {
            return;
        };
        let message = match method.hook {
            Some(hook) => {
                format!("`{earlier}` is already the `#[{}]` hook; merge the two", hook.attribute)
            }
            None => format!(
                "`{earlier}` already has the selector `{selector}`; give one of them another \
                 `#[selector]`"
            ),
        };
        let literal = method.selector_literal.as_ref();
        errors.add(literal.map_or(name.to_token_stream(), ToTokens::to_token_stream), message);
    }
}
