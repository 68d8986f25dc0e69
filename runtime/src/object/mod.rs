//! The safe side of objects: their traits, their properties and the state attached to them.

pub(crate) mod associated;
mod confinement;
mod encode;
pub(crate) mod leak;
pub(crate) mod prop;
pub(crate) mod traits;
pub(crate) mod watch;
