//! The supertraits that a proxy implements with no listing. A macro knows them only by name.

use syn::{Path, TypeParamBound};

use crate::syntax::errors::Errors;
use crate::syntax::text;

const KNOWN: [&str; 11] = [
    "Any",
    "Clone",
    "Debug",
    "Display",
    "Error",
    "RefUnwindSafe",
    "Send",
    "Sized",
    "Sync",
    "Unpin",
    "UnwindSafe",
];

pub struct Supertraits {
    pub known: Vec<Path>,
    /// The names of the traits that the user has listed, the proxied one among them.
    listed: Vec<String>,
}

pub fn name(path: &Path) -> String {
    path.segments.last().map_or_else(String::new, |last| last.ident.to_string())
}

impl Supertraits {
    pub fn read(bounds: Vec<TypeParamBound>, listed: Vec<String>, errors: &mut Errors) -> Self {
        let mut known = Vec::new();
        for bound in bounds {
            let TypeParamBound::Trait(syn::TraitBound { path, .. }) = bound else { continue };
            match name(&path) {
                name if listed.contains(&name) => {}
                name if KNOWN.contains(&name.as_str()) => known.push(path),
                _ => errors.add(&path, unlisted(&text::of(&path))),
            }
        }
        Self { known, listed }
    }

    pub fn has(&self, wanted: &str) -> bool {
        let is_implied = |own: &str| own == "Error" && ["Debug", "Display"].contains(&wanted);
        let mut names = self.known.iter().map(name);
        names.any(|own| own == wanted || is_implied(&own)) && !self.lists(wanted)
    }

    pub fn lists(&self, wanted: &str) -> bool {
        self.listed.iter().any(|own| own == wanted)
    }
}

fn unlisted(path: &str) -> String {
    format!(
        "the proxy must implement `{path}` too, and the attribute cannot see its methods; list them \
         after the proxy's name, as `inherits({path} {{ fn name(&self) -> String; }})`, or write \
         `inherits({path})` if a blanket impl or one of your own covers the proxy"
    )
}
