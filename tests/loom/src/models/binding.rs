//! A site's first send, while another thread sends from the same site.

use super::{Payload, race};
use crate::runtime::binding::Binding;
use crate::runtime::table::{Table, TableKey, TableKeys};
use crate::shim::check;

const TYPES: usize = 1;
const NAME: u32 = 7;

/// A site that is not bound, and a cache that another site has already filled for the same key.
struct Unbound {
    site: Binding,
    code: Table<&'static Payload>,
    slot: TableKey,
}

impl Unbound {
    fn new() -> Self {
        let (code, slot) = (Table::new(), TableKeys::new().next());
        code.set(slot, Payload::permanent(0));
        Self { site: Binding::new(), code, slot }
    }

    fn bind(&self) {
        self.site.bind(TYPES, self.slot, Some(Payload::permanent(NAME)));
    }

    /// The selector that the cached code would be called with, if the site finds any code.
    fn send(&self) -> Option<u32> {
        let (slot, selector) = self.site.slot_and_selector();
        self.code.get(slot).map(|_| selector.expect("code was found without a selector").read())
    }
}

#[test]
fn a_typed_site_that_finds_code_has_its_selector() {
    check(|| {
        let (site, (), seen) = race(Unbound::new(), Unbound::bind, Unbound::send);
        assert!(matches!(seen, None | Some(NAME)));
        assert_eq!(site.send(), Some(NAME));
    });
}

#[test]
fn a_site_that_knows_its_types_has_their_slot() {
    check(|| {
        let send = |unbound: &Unbound| unbound.site.has_types(TYPES).then(|| unbound.send());
        let (_, (), seen) = race(Unbound::new(), Unbound::bind, send);
        assert!(matches!(seen, None | Some(Some(NAME))));
    });
}
