//! Drawing on a grid of characters.

use std::fmt::Display;

/// Borrows the screen, and knows where the view that it is drawing begins.
pub struct Painter<'screen> {
    rows: &'screen mut Vec<String>,
    indent: usize,
}

impl<'screen> Painter<'screen> {
    pub fn new(rows: &'screen mut Vec<String>) -> Self {
        Self { rows, indent: 0 }
    }

    pub fn line(&mut self, text: impl Display) {
        self.rows.push(format!("{:indent$}{text}", "", indent = self.indent));
    }

    /// A painter for a view's contents.
    pub fn inset(&mut self) -> Painter<'_> {
        Painter { rows: self.rows, indent: self.indent + 2 }
    }
}
