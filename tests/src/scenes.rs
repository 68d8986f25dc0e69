//! Classes that can be saved, for other crates to extend.

use objrt::prelude::*;
use serde::{Deserialize, Serialize};

/// A node of a scene.
#[objc_class]
#[derive(Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Node {
    #[property]
    name: Prop<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    layer: Option<u8>,
}

impl Node {
    /// A node with these fields, both of which are private.
    pub fn new(name: &str, layer: Option<u8>) -> Self {
        Self { base: Object::new(), name: name.to_owned().into(), layer }
    }
}

/// A node that holds one value.
#[objc_class(extends = Node)]
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Holder<T: Send + Sync> {
    /// The value.
    pub item: T,
}
