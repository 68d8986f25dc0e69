//! Two constants could share an address, and so a value.

use objrt::prelude::*;

const NAME: AssociatedKey<String> = AssociatedKey::new();

fn name(object: &Object) -> Option<String> {
    object.associated(&NAME) //~
}

fn main() {}
