//! A small UI toolkit, written as it would be with traits: a tree of views that draws through a
//! borrowed painter, a responder chain, a delegate, a generic list and a binding.

#![forbid(unsafe_code)]

mod painter;
mod view;
mod widgets;

use std::cell::Cell;
use std::fmt;

use objrt::prelude::*;

use self::painter::Painter;
use self::view::View;
use self::widgets::{Button, Label, List, ListDelegate};

struct Dish {
    name: &'static str,
    price: u32,
}

impl fmt::Display for Dish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.price)
    }
}

#[objc_class(extends = View, unsendable)]
struct Window {
    menu: Id<List<Dish>>,
    budget: Cell<u32>,
}

#[objc_class]
impl Window {
    #[init]
    fn become_delegate(&self) {
        self.menu.set_delegate(Some(self.retain().upcast()));
    }

    fn draw(&self, painter: &mut Painter<'_>) {
        painter.line(format_args!("== {}: {} left ==", super.name(), self.budget.get()));
        super.draw(&mut painter.inset());
    }

    /// The button's action, which reaches the window through the views between them.
    fn order(&self) {
        if let Some(dish) = self.menu.selected() {
            self.budget.set(self.budget.get() - dish.price);
            self.menu.set_selection(None);
        }
    }
}

#[objc_class]
impl ListDelegate<Dish> for Window {
    fn did_select(&self, dish: &Dish) {
        println!("selected {dish}");
    }

    fn can_select(&self, dish: &Dish) -> bool {
        dish.price <= self.budget.get()
    }
}

fn show(window: &View) {
    let mut screen = Vec::new();
    window.draw(&mut Painter::new(&mut screen));
    println!("{}", screen.join("\n"));
}

fn main() -> Result<(), SendError> {
    let dishes =
        [("steak", 30), ("soup", 6), ("salad", 8)].map(|(name, price)| Dish { name, price });
    let menu = Id::new(List::new("menu", dishes));
    let status = Id::new(Label::new("status", "nothing chosen"));
    let button = Id::new(Button::new("order", sel!(order)));
    let footer = Id::new(View::new("footer", [status.clone().upcast(), button.upcast()]));
    let base = View::new("Lunch", [menu.clone().upcast(), footer]);
    let window = Id::new(Window { base, menu, budget: Cell::new(20) });

    let binding = property!(List::<Dish>::selection);
    let _binding = binding.observe_local(&window.menu, move |menu, _, _| {
        status.set_text(menu.selected().map_or("nothing chosen", |dish| dish.name).to_owned());
    });

    let mut count = 0;
    window.walk(&mut |_| count += 1);
    println!("{count} views");

    window.menu.select_first(|dish| dish.name.starts_with('s'));
    show(&window);
    let button = window.find("order").and_then(|view| view.downcast_ref::<Button>());
    button.expect("the footer has it").click()?;
    show(&window);
    Ok(())
}
