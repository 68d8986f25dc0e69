//! Asking the runtime what it has. Nothing here sends a message.

pub(crate) mod category;
mod class;
mod dump;
pub(crate) mod explain;
mod mermaid;
mod pointcut;
