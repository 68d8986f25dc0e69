//! A method's signature as C sees it.

use std::{fmt, iter};

use libffi::middle::{Cif, Type as FfiType};

use super::c_type::CType;
use super::crossing::Crossing;
use crate::class::handle::MessageName;
use crate::encoding::Encoding;
use crate::sync::Interner;
use crate::types::slot::MAX_ARGS;
use crate::{Class, Param, Passing, Sel, SendError, Signature};

/// Permanent, and one for each signature.
pub(super) struct Prototype {
    pub signature: Signature,
    /// Less the receiver and the selector.
    pub params: Vec<&'static Crossing>,
    pub result: &'static Crossing,
    pub cif: Cif,
}

// SAFETY: libffi only reads a call interface once it has been prepared.
unsafe impl Sync for Prototype {}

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
        let cif = cif(&params, result);
        let make = || Self { signature: signature.clone(), params, result, cif };
        Ok(KNOWN.intern(&name, is_match, make))
    }

    /// A call interface that a libffi closure can own.
    pub fn new_cif(&self) -> Cif {
        cif(&self.params, self.result)
    }

    /// Whether messages with this prototype can go to a C function with the prototype `function`.
    pub fn fits(&self, function: &Self) -> bool {
        self.params.len() == function.params.len()
            && self.result.fits(&function.result.c_type)
            && iter::zip(&self.params, &function.params).all(|(own, to)| own.fits(&to.c_type))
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

fn cif(params: &[&Crossing], result: &Crossing) -> Cif {
    let mut types = vec![FfiType::pointer(), FfiType::pointer()];
    types.extend(params.iter().map(|param| param.c_type.to_ffi()));
    Cif::new(types, result.c_type.to_ffi())
}

impl Unfit {
    /// The error for a message from C.
    pub fn refuse(&self, class: Class, selector: Sel) -> SendError {
        let message = MessageName(class, selector);
        SendError::other(format!("{message}: C cannot send this message: {self}"))
    }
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
