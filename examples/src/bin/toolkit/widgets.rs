//! Labels, buttons, and a list of any type of row.

use std::fmt::Display;

use objrt::prelude::*;

use crate::painter::Painter;
use crate::view::View;

#[objc_class(extends = View, unsendable)]
pub struct Label {
    #[property]
    pub text: Prop<String>,
}

#[objc_class]
impl Label {
    #[constructor]
    pub fn new(name: &str, text: impl Into<String>) -> Self {
        Self { base: View::new(name, []), text: Prop::new(text.into()) }
    }

    pub fn draw(&self, painter: &mut Painter<'_>) {
        self.text.with(|text| painter.line(text));
    }
}

#[objc_class(extends = Label, unsendable)]
pub struct Button {
    action: Sel,
}

#[objc_class]
impl Button {
    #[constructor]
    pub fn new(name: &str, action: Sel) -> Self {
        Self { base: Label::new(name, format!("[ {name} ]")), action }
    }

    /// Sends the action up the responder chain.
    pub fn click(&self) -> Result<(), SendError> {
        self.perform(self.action, []).map(drop)
    }
}

#[objc_protocol]
pub trait ListDelegate<T> {
    fn did_select(&self, row: &T);

    fn can_select(&self, _row: &T) -> bool {
        true
    }
}

#[objc_class(extends = View, unsendable)]
pub struct List<T: Display> {
    rows: Vec<T>,
    #[property]
    pub selection: Prop<Option<usize>>,
    #[property(weak)]
    pub delegate: Prop<Weak<dyn ListDelegate<T>>>,
}

#[objc_class]
impl<T: Display> List<T> {
    #[constructor]
    pub fn new(name: &str, rows: impl IntoIterator<Item = T>) -> Self {
        let (selection, delegate) = Default::default();
        Self { base: View::new(name, []), rows: Vec::from_iter(rows), selection, delegate }
    }

    pub fn selected(&self) -> Option<&T> {
        self.rows.get(self.selection()?)
    }

    pub fn select_first(&self, is_wanted: impl Fn(&T) -> bool) {
        let Some(delegate) = self.delegate() else { return };
        let is_chosen = |row| is_wanted(row) && delegate.can_select(row);
        self.set_selection(self.rows.iter().position(is_chosen));
        self.selected().inspect(|row| delegate.did_select(row));
    }

    pub fn draw(&self, painter: &mut Painter<'_>) {
        for (index, row) in self.rows.iter().enumerate() {
            let mark = if self.selection() == Some(index) { '>' } else { ' ' };
            painter.line(format_args!("{mark} {row}"));
        }
    }
}
