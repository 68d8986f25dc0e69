//! A small hooking library built as Objective-C's Aspects is, to show that it takes only the public
//! API: the method moves to an alias, its selector is set to forward, and `forwardInvocation:` runs
//! the advice. For real use there is [`Hook`], which needs none of this.

#![forbid(unsafe_code)]

use objrt::prelude::*;

mod aspects {
    use std::collections::HashMap;
    use std::sync::{Arc, Mutex};

    use objrt::prelude::*;

    #[derive(Clone, Copy, PartialEq)]
    pub enum Position {
        Before,
        Instead,
        After,
    }

    type Advice = Arc<dyn Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync>;

    /// The advice on one class, by selector.
    type Table = Arc<Mutex<HashMap<Sel, Vec<(Position, Advice)>>>>;

    static TABLE: AssociatedKey<Table> = AssociatedKey::new();

    /// Runs `advice` at `position` whenever an instance of `class` is sent `selector`.
    pub fn advise(
        class: Class,
        selector: Sel,
        position: Position,
        advice: impl Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync + 'static,
    ) -> Result<Token, SendError> {
        let missing = || SendError::other(format!("{class} has no method `{selector}`"));
        let original = class.instance_method(selector).ok_or_else(missing)?.imp();
        let table = match class.associated(&TABLE) {
            Some(table) => table,
            None => take_over_forwarding(class)?,
        };
        let advice: Advice = Arc::new(advice);
        table.lock().unwrap().entry(selector).or_default().push((position, advice.clone()));
        if original != Imp::forward() {
            class.replace_method(alias(selector), original)?;
            class.replace_method(selector, Imp::forward())?;
        }
        Ok(Token::new(move || withdraw(class, selector, &table, &advice)))
    }

    fn withdraw(class: Class, selector: Sel, table: &Table, advice: &Advice) {
        let mut table = table.lock().unwrap();
        let rest = table.entry(selector).or_default();
        rest.retain(|(_, other)| !Arc::ptr_eq(other, advice));
        if rest.is_empty() {
            let original = class.remove_method(alias(selector)).expect("`advise` made the alias");
            class.replace_method(selector, original).expect("it came from there");
            table.remove(&selector);
        }
    }

    fn alias(selector: Sel) -> Sel {
        Sel::new(&format!("aspects_{selector}"))
    }

    fn take_over_forwarding(class: Class) -> Result<Table, ClassError> {
        let forwarder = sel!(forwardInvocation:);
        let previous = class.instance_method(forwarder).expect("`Object` has one").imp();
        let table = Table::default();
        class.set_associated(&TABLE, table.clone());

        let shared = table.clone();
        let imp = imp!(|this: &Object, invocation: &mut Invocation| -> Result<(), SendError> {
            let advice = shared.lock().unwrap().get(&invocation.selector()).cloned();
            match advice {
                Some(advice) => run(&advice, invocation),
                // The class may do forwarding of its own.
                None => msg_send![
                    previous.on(this), forwardInvocation: invocation => Result<(), SendError>
                ],
            }
        });
        class.replace_method(forwarder, imp)?;
        Ok(table)
    }

    fn run(advice: &[(Position, Advice)], invocation: &mut Invocation) -> Result<(), SendError> {
        let at = |position| advice.iter().filter(move |(own, _)| *own == position);
        let run_all = |position, invocation: &mut Invocation| {
            at(position).try_for_each(|(_, advice)| advice(invocation))
        };
        run_all(Position::Before, invocation)?;
        if at(Position::Instead).next().is_some() {
            run_all(Position::Instead, invocation)?;
        } else {
            let selector = invocation.selector();
            invocation.set_selector(alias(selector));
            invocation.invoke_cloned()?;
            invocation.set_selector(selector);
        }
        run_all(Position::After, invocation)
    }
}

use aspects::{Position, advise};

#[objc_class]
#[derive(Default)]
struct Screen;

#[objc_class]
impl Screen {
    fn show(&self, title: &str) -> usize {
        println!("  showing {title}");
        title.len()
    }

    #[forward_invocation]
    fn ignore(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        println!("  the screen ignores `{}`", invocation.selector());
        invocation.set_default_result()
    }
}

fn main() -> Result<(), SendError> {
    let (screen, class, show) = (Id::new(Screen::default()), Screen::class(), sel!(show:));

    println!("with advice before and after");
    let before = advise(class, show, Position::Before, |invocation| {
        println!("  before {invocation} with {:?}", invocation.arg::<str>(0)?);
        Ok(())
    })?;
    let after = advise(class, show, Position::After, |invocation| {
        println!("  after, with the result {}", invocation.result::<usize>()?);
        Ok(())
    })?;
    screen.show("Home");

    println!("beside the class's own forwarding, and inside a built-in hook");
    msg_send![screen, blink];
    let hook = Hook::before(method!(Screen::show), |_, (title,)| *title = "Settings").install()?;
    screen.show("Home");
    drop((before, hook));

    println!("with advice instead");
    let instead =
        advise(class, show, Position::Instead, |invocation| invocation.set_result(0_usize))?;
    screen.show("Home");

    println!("with none");
    drop((instead, after));
    screen.show("Home");
    Ok(())
}
