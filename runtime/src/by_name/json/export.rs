//! The methods that a class exports, and finding one by name.

use std::{fmt, iter};

use super::codec::{Call, Codec};
use super::options::{DefaultArgument, ExportOptions};
use crate::class::block::doc_text;
use crate::class::state;
use crate::raw::{MethodDescriptor, Revision, Site};
use crate::sync::Interner;
use crate::types::limits;
use crate::{CallError, Class, Object, Param, Sel, SendError, Type};

/// A method marked `#[export]`, as one class has it. It displays as the line that a `help`
/// command would show: `greet(other: &str) -> String`. Needs the feature `serde`.
///
/// ```
/// # use objrt::prelude::*;
/// #[objc_class]
/// struct Printer;
///
/// #[objc_class]
/// impl Printer {
///     #[export]
///     fn print(&self, copies: u8) {}
/// }
///
/// assert_eq!(Printer::class().exports()[0].to_string(), "print(copies: u8)");
/// ```
#[derive(Clone, Copy)]
pub struct Export(pub(super) &'static ExportData);

pub(super) struct ExportData {
    class: Class,
    revision: Revision,
    name: &'static str,
    pub param_names: Vec<&'static str>,
    method: &'static MethodDescriptor,
    pub codec: Codec,
    pub site: Site,
}

/// The exports, by class and name. Only names that a class does export are ever added.
static EXPORTS: Interner<ExportData> = Interner::new();

impl Class {
    /// The `#[export]` methods of this class's instances, inherited ones included, by name. For
    /// exported class methods, ask the [metaclass](Self::metaclass). Needs the feature `serde`.
    pub fn exports(self) -> Vec<Export> {
        let owner = (self, self.data().revision());
        let methods = self.exported_methods().into_iter();
        let mut exports: Vec<_> = methods.map(|method| Export::intern(owner, method)).collect();
        exports.sort_by_key(|export| export.name());
        exports.dedup_by_key(|export| export.name());
        exports
    }

    /// The declarations that say `#[export]`, nearest first.
    fn exported_methods(self) -> Vec<(&'static MethodDescriptor, Codec)> {
        let state = state::lock();
        let ancestry = self.data().plain().ancestry();
        let blocks = ancestry.flat_map(|class| state[class].blocks.iter().rev());
        (blocks.flat_map(|block| (block.methods)()))
            .filter(|method| method.is_class_method() == self.is_metaclass())
            .filter_map(|method| Some((method, *method.attachments.get::<Codec>()?)))
            .collect()
    }
}

fn name_of(method: &MethodDescriptor) -> &'static str {
    method.attachments.get::<ExportOptions>().map_or_else(|| method.name(), |options| options.name)
}

impl Export {
    #[inline(always)]
    pub(super) fn find(receiver: &Object, name: &str) -> Result<Self, SendError> {
        limits::check_name(name)?;
        let class = receiver.isa().visible();
        let key = (class, class.data().revision(), name);
        match EXPORTS.get(key, |own| (own.class, own.revision, own.name) == key) {
            Some(export) => Ok(Self(export)),
            None => Self::search(receiver, name),
        }
    }

    #[cold]
    fn search(receiver: &Object, name: &str) -> Result<Self, SendError> {
        let class = crate::by_name::class_of(receiver)?;
        let revision = class.data().revision();
        match class.exported_methods().into_iter().find(|(method, _)| name_of(method) == name) {
            Some(method) => Ok(Self::intern((class, revision), method)),
            None => Err(CallError::NotExported { class, name: name.to_owned() }.into()),
        }
    }

    fn intern(
        (class, revision): (Class, Revision),
        (method, codec): (&'static MethodDescriptor, Codec),
    ) -> Self {
        let name = name_of(method);
        let make = || {
            let param_names = match method.attachments.get::<ExportOptions>() {
                Some(options) => options.params.iter().map(|param| param.0).collect(),
                None => method.param_names().collect(),
            };
            let site = Site::new(method.selector);
            ExportData { class, revision, name, param_names, method, codec, site }
        };
        let key = (class, revision, name);
        Self(EXPORTS.intern(key, |own| (own.class, own.revision, own.name) == key, make))
    }

    /// The name by which it is called, which is that of its Rust fn unless the attribute renames it.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The selector that a call sends.
    pub fn selector(self) -> Sel {
        Sel::from_static(self.0.method.selector)
    }

    /// The name and type of each parameter.
    pub fn params(self) -> Vec<(&'static str, Param)> {
        let types = &self.0.method.shape().params;
        iter::zip(self.0.param_names.iter().copied(), types.iter().copied()).collect()
    }

    /// The default of the parameter at `index`, as it is written in the source, if it has one.
    pub fn default_of(self, index: usize) -> Option<&'static str> {
        Some(self.default_argument(index)?.source)
    }

    pub(super) fn default_argument(self, index: usize) -> Option<DefaultArgument> {
        self.0.method.attachments.get::<ExportOptions>()?.params.get(index)?.1
    }

    /// The type of the result. For an `async fn`, it is the future's output.
    pub fn result(self) -> Type {
        (self.0.codec.result)()
    }

    /// Whether it is an `async fn`, which only `perform_json_async` can call.
    pub fn is_async(self) -> bool {
        matches!(self.0.codec.call, Call::Async(_))
    }

    /// Its doc comment, which may be empty.
    pub fn doc(self) -> String {
        doc_text(self.0.method.doc)
    }

    #[cold]
    pub(super) fn error(self, make: impl FnOnce(Class, &'static str) -> CallError) -> SendError {
        make(self.0.class, self.name()).into()
    }
}

impl fmt::Display for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params = self.params().into_iter().enumerate().map(|(index, (name, ty))| {
            let default = self.default_of(index).map(|source| format!(" = {source}"));
            format!("{name}: {ty}{}", default.unwrap_or_default())
        });
        let prefix = if self.is_async() { "async " } else { "" };
        write!(f, "{prefix}{}({})", self.name(), params.collect::<Vec<_>>().join(", "))?;
        match self.result() {
            result if result.is::<()>() => Ok(()),
            result => write!(f, " -> {result}"),
        }
    }
}

impl fmt::Debug for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Export({self})")
    }
}
