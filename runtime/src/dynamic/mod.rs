//! Calls whose selector and arguments arrive as data.

mod instantiate;
pub(crate) mod stored;
pub(crate) mod value;
