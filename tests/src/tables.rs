//! A table view's protocols, for tests to adopt and refine from another crate.

use objrt::prelude::*;

/// Supplies the rows.
#[objc_protocol]
pub trait Source {
    /// How many rows there are.
    #[selector("numberOfRows")]
    fn rows(&self) -> u32;

    /// What goes above them.
    #[optional]
    fn heading(&self, prefix: &str) -> String {
        format!("{prefix}{} rows", self.rows())
    }

    /// How many rows fit on a page.
    #[optional]
    fn page_size() -> u32 {
        10
    }
}

/// Hears of what the user does.
#[objc_protocol]
pub trait Delegate {
    /// Returns whether to select the row.
    fn tapped(&self, row: u32) -> bool;
}

/// A source that fetches its rows.
#[objc_protocol]
pub trait Remote: Source {
    /// The text of a row.
    async fn fetch(&self, row: u32) -> String;
}

/// A class that has adopted one of the protocols already.
#[objc_class]
#[derive(Debug, Default)]
pub struct List;

#[objc_class]
impl Source for List {
    fn rows(&self) -> u32 {
        3
    }
}

#[objc_category(pub Emptiness)]
impl List {
    /// Whether there are no rows.
    fn is_blank(&self) -> bool {
        self.rows() == 0
    }
}

#[objc_protocol]
trait Cached {
    fn cached_rows(&self) -> u32;
}

#[objc_class]
impl Cached for List {
    fn cached_rows(&self) -> u32 {
        1
    }
}
