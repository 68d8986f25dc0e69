//! A method's signature as C sees it.

use std::hash::{Hash, Hasher};
use std::{fmt, iter, ptr};

use super::c_type::CType;
use super::crossing::Crossing;
use super::failure::Unread;
use super::interface::Interface;
use crate::class::handle::MessageName;
use crate::encoding::Encoding;
use crate::raw::MAX_ARGS;
use crate::sync::Interner;
use crate::{Class, Param, Passing, Sel, SendError, Signature};

/// Permanent, and one for each signature.
pub(super) struct Prototype {
    pub signature: Signature,
    /// Less the receiver and the selector.
    pub params: Vec<&'static Crossing>,
    pub result: &'static Crossing,
    pub interface: Interface,
}

/// Why a signature has no prototype.
pub(super) enum Unfit {
    RustOnly(Param),
    Unsupported(Encoding),
    TooManyArguments,
}

impl Prototype {
    pub fn of(signature: &Signature) -> Result<&'static Self, Unfit> {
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
    ) -> Result<&'static Self, Unread> {
        Self::of(signature).map_err(|unfit| {
            let message = MessageName(class, selector);
            let text = format!("{message}: C cannot send this message: {unfit}");
            Unread::new(SendError::other(text), signature)
        })
    }

    /// The prototype with no arguments and the result of `signature`, if that can cross. A C
    /// function may ignore its arguments, so this one serves to give that result to any caller.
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

fn crossings(signature: &Signature) -> Result<(Vec<&'static Crossing>, &'static Crossing), Unfit> {
    if signature.arg_count() > MAX_ARGS {
        return Err(Unfit::TooManyArguments);
    }
    let is_value = |crossing: &&Crossing| crossing.c_type != CType::Void;
    if let Some((params, result)) = signature.params().zip(signature.result()) {
        let param = |&param| Crossing::of(param).filter(is_value).ok_or(Unfit::RustOnly(param));
        let params = params.iter().map(param).collect::<Result<_, _>>()?;
        let result = Param::new(Passing::Owned, result);
        return Ok((params, Crossing::of(result).ok_or(Unfit::RustOnly(result))?));
    }
    let encoding = signature.encoding();
    let unsupported = |encoding: &Encoding| Unfit::Unsupported(encoding.clone());
    let param = |own| Crossing::encoded(own).filter(is_value).ok_or_else(|| unsupported(own));
    let params = encoding.arguments().map(param).collect::<Result<_, _>>()?;
    let result = Some(encoding.result())
        .filter(|result| !matches!(result.unqualified(), Encoding::Array(..)))
        .and_then(Crossing::encoded);
    Ok((params, result.ok_or_else(|| unsupported(encoding.result()))?))
}

impl fmt::Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RustOnly(param) => write!(f, "`{param}` is not a type that can cross to C"),
            Self::Unsupported(Encoding::Unknown) => f.write_str("a type is unknown (`?`)"),
            Self::Unsupported(encoding) => write!(f, "`{encoding}` cannot be passed by value"),
            Self::TooManyArguments => write!(f, "a method takes at most {MAX_ARGS} arguments"),
        }
    }
}
