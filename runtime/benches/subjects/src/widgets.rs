//! One whole program, twice: the layout pass over a tree of widgets.

use objrt::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Copy)]
pub struct Style {
    padding: u32,
    is_hidden: bool,
}

impl Size {
    fn of_text(chars: u32, max_width: u32) -> Self {
        let columns = (max_width / 8).max(1);
        Self { width: chars.min(columns) * 8, height: chars.div_ceil(columns) * 16 }
    }

    fn padded(self, padding: u32) -> Self {
        Self { width: self.width + 2 * padding, height: self.height + 2 * padding }
    }

    fn beside(self, other: Self) -> Self {
        Self { width: self.width + other.width, height: self.height.max(other.height) }
    }

    fn above(self, other: Self) -> Self {
        Self { width: self.width.max(other.width), height: self.height + other.height }
    }
}

enum Kind<W> {
    Label(u32),
    Button(u32),
    Image(Size),
    Row(Vec<W>),
    Column(Vec<W>),
}

/// The same pseudo-random tree, of about a thousand widgets, for any `make`.
fn tree<W>(state: &mut u64, depth: u32, make: fn(Style, Kind<W>) -> W) -> W {
    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    let roll = (*state >> 40) as u32;
    let style = Style { padding: roll % 4, is_hidden: depth < 2 && roll.is_multiple_of(19) };
    let mut children = || (0..3 + roll % 3).map(|_| tree(state, depth - 1, make)).collect();
    let kind = match (depth, roll / 64 % 6) {
        (0, 0..3) => Kind::Label(roll % 40),
        (0, 3..5) => Kind::Button(roll % 12),
        (0, _) => Kind::Image(Size { width: 32, height: 24 }),
        (_, 0..3) => Kind::Row(children()),
        (_, _) => Kind::Column(children()),
    };
    make(style, kind)
}

pub mod on_traits {
    use super::{Kind, Size, Style};

    pub trait Widget {
        fn style(&self) -> &Style;
        fn content_size(&self, max_width: u32) -> Size;

        fn padding(&self) -> u32 {
            self.style().padding
        }

        fn is_hidden(&self) -> bool {
            self.style().is_hidden
        }

        fn size(&self, max_width: u32) -> Size {
            self.content_size(max_width).padded(self.padding())
        }
    }

    struct Label(Style, u32);
    struct Button(Label);
    struct Image(Style, Size);
    struct Row(Style, Vec<Box<dyn Widget>>);
    struct Column(Style, Vec<Box<dyn Widget>>);

    impl Widget for Label {
        fn style(&self) -> &Style {
            &self.0
        }

        fn content_size(&self, max_width: u32) -> Size {
            Size::of_text(self.1, max_width)
        }
    }

    impl Widget for Button {
        fn style(&self) -> &Style {
            self.0.style()
        }

        fn content_size(&self, max_width: u32) -> Size {
            self.0.content_size(max_width).padded(6)
        }
    }

    impl Widget for Image {
        fn style(&self) -> &Style {
            &self.0
        }

        fn content_size(&self, _: u32) -> Size {
            self.1
        }
    }

    impl Widget for Row {
        fn style(&self) -> &Style {
            &self.0
        }

        fn content_size(&self, max_width: u32) -> Size {
            let shown = self.1.iter().filter(|child| !child.is_hidden());
            shown.fold(Size::default(), |all, child| all.beside(child.size(max_width / 2)))
        }
    }

    impl Widget for Column {
        fn style(&self) -> &Style {
            &self.0
        }

        fn content_size(&self, max_width: u32) -> Size {
            let shown = self.1.iter().filter(|child| !child.is_hidden());
            shown.fold(Size::default(), |all, child| all.above(child.size(max_width)))
        }
    }

    pub fn tree() -> Box<dyn Widget> {
        super::tree(&mut 1, 5, |style, kind| match kind {
            Kind::Label(chars) => Box::new(Label(style, chars)),
            Kind::Button(chars) => Box::new(Button(Label(style, chars))),
            Kind::Image(size) => Box::new(Image(style, size)),
            Kind::Row(children) => Box::new(Row(style, children)),
            Kind::Column(children) => Box::new(Column(style, children)),
        })
    }
}

pub mod on_classes {
    use super::*;

    #[objc_class]
    pub struct Widget {
        style: Style,
    }

    #[objc_class]
    impl Widget {
        pub fn content_size(&self, max_width: u32) -> Size;

        pub fn padding(&self) -> u32 {
            self.style.padding
        }

        pub fn is_hidden(&self) -> bool {
            self.style.is_hidden
        }

        pub fn size(&self, max_width: u32) -> Size {
            self.content_size(max_width).padded(self.padding())
        }
    }

    #[objc_class(extends = Widget)]
    struct Label {
        chars: u32,
    }

    #[objc_class]
    impl Label {
        fn content_size(&self, max_width: u32) -> Size {
            Size::of_text(self.chars, max_width)
        }
    }

    #[objc_class(extends = Label)]
    struct Button;

    #[objc_class]
    impl Button {
        fn content_size(&self, max_width: u32) -> Size {
            super.content_size(max_width).padded(6)
        }
    }

    #[objc_class(extends = Widget)]
    struct Image {
        pixels: Size,
    }

    #[objc_class]
    impl Image {
        fn content_size(&self, _: u32) -> Size {
            self.pixels
        }
    }

    #[objc_class(extends = Widget)]
    struct Row {
        children: Vec<Id<Widget>>,
    }

    #[objc_class]
    impl Row {
        fn content_size(&self, max_width: u32) -> Size {
            let shown = self.children.iter().filter(|child| !child.is_hidden());
            shown.fold(Size::default(), |all, child| all.beside(child.size(max_width / 2)))
        }
    }

    #[objc_class(extends = Widget)]
    struct Column {
        children: Vec<Id<Widget>>,
    }

    #[objc_class]
    impl Column {
        fn content_size(&self, max_width: u32) -> Size {
            let shown = self.children.iter().filter(|child| !child.is_hidden());
            shown.fold(Size::default(), |all, child| all.above(child.size(max_width)))
        }
    }

    pub fn tree() -> Id<Widget> {
        super::tree(&mut 1, 5, |style, kind| {
            let base = Widget { base: Object::new(), style };
            match kind {
                Kind::Label(chars) => Id::new(Label { base, chars }).upcast(),
                Kind::Button(chars) => Id::new(Button { base: Label { base, chars } }).upcast(),
                Kind::Image(pixels) => Id::new(Image { base, pixels }).upcast(),
                Kind::Row(children) => Id::new(Row { base, children }).upcast(),
                Kind::Column(children) => Id::new(Column { base, children }).upcast(),
            }
        })
    }
}
