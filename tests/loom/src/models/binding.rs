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
    cache_key: TableKey,
}

impl Unbound {
    fn new() -> Self {
        let (code, cache_key) = (Table::new(), TableKeys::new().next());
        code.set(cache_key, Payload::permanent(0));
        Self { site: Binding::new(), code, cache_key }
    }

    fn bind(&self) {
        self.site.bind(TYPES, self.cache_key, Some(Payload::permanent(NAME)));
    }

    /// The selector that the cached code would be called with, if the site finds any code.
    fn send(&self) -> Option<u32> {
        let (cache_key, selector) = self.site.cache_key_and_selector();
        self.code
            .get(cache_key)
            .map(|_| selector.expect("code was found without a selector").read())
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
fn a_site_that_knows_its_types_has_their_cache_key() {
    check(|| {
        let send = |unbound: &Unbound| unbound.site.has_types(TYPES).then(|| unbound.send());
        let (_, (), seen) = race(Unbound::new(), Unbound::bind, send);
        assert!(matches!(seen, None | Some(Some(NAME))));
    });
}
