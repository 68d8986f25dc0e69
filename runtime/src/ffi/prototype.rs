//! A method's signature as C sees it.

use std::hash::{Hash, Hasher};
use std::{fmt, iter, ptr};

use super::c_type::CType;
use super::crossing::Crossing;
use super::failure::EarlyFailure;
use super::interface::Interface;
use crate::class::handle::MessageName;
use crate::encoding::Encoding;
use crate::raw::MAX_ARGS;
use crate::sync::Interner;
use crate::{Class, Param, Passing, Sel, SendError, Signature};

/// Prototypes are interned, one for each signature, so they compare by address.
pub(super) struct Prototype {
    pub signature: Signature,
    /// The arguments that follow the receiver and the selector.
    pub params: Vec<&'static Crossing>,
    pub result: &'static Crossing,
    pub interface: Interface,
}

/// Why a signature has no prototype.
pub(super) enum NoPrototype {
    RustOnly(Param),
    Unsupported(Encoding),
    TooManyArguments,
}

impl Prototype {
    pub fn of(signature: &Signature) -> Result<&'static Self, NoPrototype> {
        static KNOWN: Interner<Prototype> = Interner::new();
        let types = signature.params().zip(signature.result());
        let name = (types, types.is_none().then(|| signature.encoding()));
        let is_match = |own: &Self| own.signature == *signature;
        if let Some(known) = KNOWN.get(&name, is_match) {
            return Ok(known);
        }
        let (params, result) = crossings(signature)?;
        let interface = Interface::new(params.iter().map(|own| &own.c_type), &result.c_type);
        let make = || Self { signature: signature.clone(), params, result, interface };
        Ok(KNOWN.intern(&name, is_match, make))
    }

    /// The prototype for a message from C to an instance of `class`.
    pub fn of_message(
        signature: &Signature,
        class: Class,
        selector: Sel,
    ) -> Result<&'static Self, EarlyFailure> {
        Self::of(signature).map_err(|why| {
            let message = MessageName(class, selector);
            let text = format!("{message}: C cannot send this message: {why}");
            EarlyFailure::new(SendError::other(text), signature)
        })
    }

    /// The prototype with no arguments and the result of `signature`, if that can cross. A C
    /// function may ignore its arguments, so a stub of this prototype suits any caller that expects
    /// that result.
    pub fn of_result(signature: &Signature) -> Option<&'static Self> {
        let bare = match signature.result() {
            Some(result) => Signature::new(Vec::new(), result),
            None => Signature::parse(&format!("{}@:", signature.encoding().result())).ok()?,
        };
        Self::of(&bare).ok()
    }

    /// Whether messages with this prototype can go to a C function with the prototype `function`.
    pub fn fits(&self, function: &Self) -> bool {
        self.params.len() == function.params.len()
            && self.result.fits(&function.result.c_type)
            && iter::zip(&self.params, &function.params).all(|(own, to)| own.fits(&to.c_type))
    }
}

impl PartialEq for Prototype {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Prototype {}

impl Hash for Prototype {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self, state);
    }
}

fn crossings(
    signature: &Signature,
) -> Result<(Vec<&'static Crossing>, &'static Crossing), NoPrototype> {
    if signature.arg_count() > MAX_ARGS {
        return Err(NoPrototype::TooManyArguments);
    }
    let is_value = |crossing: &&Crossing| crossing.c_type != CType::Void;
    if let Some((params, result)) = signature.params().zip(signature.result()) {
        let param =
            |&param| Crossing::of(param).filter(is_value).ok_or(NoPrototype::RustOnly(param));
        let params = params.iter().map(param).collect::<Result<_, _>>()?;
        let result = Param::new(Passing::Owned, result);
        return Ok((params, Crossing::of(result).ok_or(NoPrototype::RustOnly(result))?));
    }
    let encoding = signature.encoding();
    let unsupported = |encoding: &Encoding| NoPrototype::Unsupported(encoding.clone());
    let param = |own| Crossing::encoded(own).filter(is_value).ok_or_else(|| unsupported(own));
    let params = encoding.arguments().map(param).collect::<Result<_, _>>()?;
    let result = Some(encoding.result())
        .filter(|result| !matches!(result.unqualified(), Encoding::Array(..)))
        .and_then(Crossing::encoded);
    Ok((params, result.ok_or_else(|| unsupported(encoding.result()))?))
}

impl fmt::Display for NoPrototype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RustOnly(param) => write!(f, "`{param}` is not a type that can cross to C"),
            Self::Unsupported(Encoding::Unknown) => f.write_str("a type is unknown (`?`)"),
            Self::Unsupported(encoding) => write!(f, "`{encoding}` cannot be passed by value"),
            Self::TooManyArguments => write!(f, "a method takes at most {MAX_ARGS} arguments"),
        }
    }
}
