//! The tree of views, which is also the responder chain.

use objrt::prelude::*;

use crate::painter::Painter;

#[objc_class(unsendable)]
#[derive(Default)]
pub struct View {
    name: String,
    children: Vec<Id<View>>,
    #[property(weak)]
    pub parent: Prop<Weak<View>>,
}

impl View {
    pub fn new(name: &str, children: impl IntoIterator<Item = Id<Self>>) -> Self {
        Self { name: name.to_owned(), children: Vec::from_iter(children), ..Self::default() }
    }
}

#[objc_class]
impl View {
    #[init]
    fn adopt_children(&self) {
        for child in self.children() {
            child.set_parent(Some(self.retain()));
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn children(&self) -> impl Iterator<Item = &View> {
        self.children.iter().map(|child| &**child)
    }

    pub fn find(&self, name: &str) -> Option<&View> {
        match self.name() == name {
            true => Some(self),
            false => self.children().find_map(|child| child.find(name)),
        }
    }

    pub fn walk(&self, visit: &mut dyn FnMut(&View)) {
        visit(self);
        self.children().for_each(|child| child.walk(visit));
    }

    pub fn draw(&self, painter: &mut Painter<'_>) {
        self.children().for_each(|child| child.draw(painter));
    }

    /// An action that this view does not know goes to its parent.
    #[forwarding_target_for_selector]
    fn next_responder(&self, _: Sel) -> Option<Id<Object>> {
        self.parent().map(Id::upcast)
    }
}
