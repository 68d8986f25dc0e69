//! The semantics, written as plainly as can be: every send walks the classes and hooks afresh.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::iter::successors;

use objrt_tests::support::note;

use super::classes::ran;
use super::program::*;

/// Equal just when the runtime's `Imp`s are.
#[derive(Clone, PartialEq)]
enum Imp {
    Says(String),
    /// Also calls `alpha` in the superclass of this side.
    CallsSuper(&'static str, Side),
    Forward,
    SetsLevel,
}

struct Class {
    superclass: Option<usize>,
    /// The nearest compiled class.
    layout: usize,
}

#[derive(Clone, Copy)]
struct Object {
    class: usize,
    level: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Class(Side),
    Receiver(Receiver),
    Tree(usize),
}

#[derive(Clone, Copy)]
struct Hook {
    id: usize,
    owner: Owner,
    /// `None` stands for all of the plain names.
    name: Option<Name>,
    is_pointcut: bool,
    priority: i32,
    is_once: bool,
}

/// A send that failed gives `None`.
type Reply = Option<String>;

pub struct Reference {
    classes: Vec<Class>,
    methods: HashMap<(Side, Name), Imp>,
    objects: [Object; OBJECTS.len()],
    hooks: Vec<Hook>,
    /// Each observer's id and object.
    observers: Vec<(usize, usize)>,
    /// The ids of the hooks and observers whose tokens are held.
    tokens: Vec<usize>,
    is_tracing: bool,
    /// The argument of the setter that is being sent.
    new_level: u32,
}

impl Reference {
    pub fn new() -> Self {
        let says = |text: &str| Imp::Says(text.into());
        let side = |class, is_meta| Side { class, is_meta };
        let mut methods = HashMap::from([
            ((side(0, false), Name::Setter), Imp::SetsLevel),
            ((side(LEAF, false), Name::Alpha), Imp::CallsSuper("Leaf.alpha", side(LEAF, false))),
            ((side(LEAF, false), Name::Beta), says("Leaf.beta")),
        ]);
        for is_meta in [false, true] {
            let (base, mid) = (side(0, is_meta), side(1, is_meta));
            methods.insert((base, Name::Alpha), says("Base.alpha"));
            methods.insert((base, Name::Beta), says("Base.beta"));
            methods.insert((mid, Name::Alpha), Imp::CallsSuper("Mid.alpha", mid));
        }
        let compiled = |layout: usize| Class { superclass: layout.checked_sub(1), layout };
        Self {
            classes: (0..COMPILED).map(compiled).collect(),
            methods,
            objects: OBJECTS.map(|class| Object { class, level: 0 }),
            hooks: Vec::new(),
            observers: Vec::new(),
            tokens: Vec::new(),
            is_tracing: false,
            new_level: 0,
        }
    }

    pub fn class_count(&self) -> usize {
        self.classes.len()
    }

    fn superclass(&self, side: Side) -> Option<Side> {
        Some(Side { class: self.classes[side.class].superclass?, ..side })
    }

    fn ancestry(&self, side: Side) -> impl Iterator<Item = Side> {
        successors(Some(side), |&side| self.superclass(side))
    }

    fn descends(&self, class: usize, from: usize) -> bool {
        self.ancestry(Side { class, is_meta: false }).any(|side| side.class == from)
    }

    fn class_of(&self, receiver: Receiver) -> Side {
        match receiver {
            Receiver::Object(object) => Side { class: self.objects[object].class, is_meta: false },
            Receiver::Class(class) => Side { class, is_meta: true },
        }
    }

    fn find(&self, start: Side, name: Name) -> Option<(Side, Imp)> {
        self.ancestry(start).find_map(|side| Some((side, self.methods.get(&(side, name))?.clone())))
    }

    /// Makes the change, and returns whether it is accepted.
    pub fn apply(&mut self, id: usize, change: &Change) -> bool {
        let count = self.classes.len();
        match *change {
            Change::NewClass { superclass } => {
                let superclass = superclass.index(count);
                let layout = self.classes[superclass].layout;
                self.classes.push(Class { superclass: Some(superclass), layout });
            }
            Change::NewObject { object, class } => {
                self.objects[object] = Object { class: class.index(count), level: 0 };
                self.hooks.retain(|hook| hook.owner != Owner::Receiver(Receiver::Object(object)));
                self.observers.retain(|&(_, observed)| observed != object);
            }
            Change::Add(side, name, _) if self.methods.contains_key(&(side.among(count), name)) => {
                return false;
            }
            Change::Add(side, name, body) | Change::Replace(side, name, body) => {
                let imp = match body {
                    Body::Stateless(which) => Imp::Says(format!("stateless {which}")),
                    Body::Forward if Name::PLAIN.contains(&name) => Imp::Forward,
                    _ => Imp::Says(format!("imp {id}")),
                };
                self.methods.insert((side.among(count), name), imp);
            }
            Change::Remove(side, name) => {
                return self.methods.remove(&(side.among(count), name)).is_some();
            }
            Change::Exchange(side, a, b) => {
                return self.exchange(side.among(count), a, b).is_some();
            }
            Change::SetSuperclass { class, superclass } => {
                let (class, new) = (class.index(count), superclass.index(count));
                let old_layout = self.classes[class].superclass.map(|old| self.classes[old].layout);
                if self.descends(new, class) || old_layout != Some(self.classes[new].layout) {
                    return false;
                }
                self.classes[class].superclass = Some(new);
            }
            Change::SetClass { object, class } => {
                let (object, class) = (&mut self.objects[object], class.index(count));
                if self.classes[object.class].layout != self.classes[class].layout {
                    return false;
                }
                object.class = class;
            }
            Change::Hook { place, priority, is_once, .. } => {
                let (owner, name, is_pointcut) = match place {
                    Place::Class(side, name) => {
                        (Owner::Class(side.among(count)), Some(name), false)
                    }
                    Place::Receiver(one, name) => {
                        (Owner::Receiver(one.among(count)), Some(name), false)
                    }
                    Place::Tree(root, name) => (Owner::Tree(root.index(count)), name, true),
                    Place::Filtered(root, name) => {
                        (Owner::Tree(root.index(count)), Some(name), true)
                    }
                    Place::AllOf(one) => (Owner::Receiver(one.among(count)), None, true),
                };
                self.hooks.push(Hook { id, owner, name, is_pointcut, priority, is_once });
                self.tokens.push(id);
            }
            Change::Observe { object } => {
                self.observers.push((id, object));
                self.tokens.push(id);
            }
            Change::Undo(_) if self.tokens.is_empty() => return false,
            Change::Undo(token) => {
                let id = self.tokens.remove(token.index(self.tokens.len()));
                self.hooks.retain(|hook| hook.id != id);
                self.observers.retain(|&(observer, _)| observer != id);
            }
            Change::Trace(is_on) => self.is_tracing = is_on,
        }
        true
    }

    fn exchange(&mut self, side: Side, a: Name, b: Name) -> Option<()> {
        for (name, (_, imp)) in [(a, self.find(side, b)?), (b, self.find(side, a)?)] {
            // A class keeps no override of its own for what it would inherit anyway.
            let inherited = self.superclass(side).and_then(|parent| self.find(parent, name));
            let is_compiled =
                side.class < COMPILED && Self::new().methods.contains_key(&(side, name));
            match !is_compiled && inherited.is_some_and(|(_, inherited)| inherited == imp) {
                true => self.methods.remove(&(side, name)),
                false => self.methods.insert((side, name), imp),
            };
        }
        Some(())
    }

    pub fn probe(&mut self, receiver: Receiver, probe: &Probe) -> Reply {
        let class = self.class_of(receiver);
        match *probe {
            Probe::Send(name, Way::Discarding) => self.send(receiver, name).map(|_| String::new()),
            Probe::Send(name, _) => self.send(receiver, name),
            Probe::Set(level) => {
                let Receiver::Object(object) = receiver else { return None };
                self.new_level = level;
                self.send(receiver, Name::Setter)?;
                Some(self.objects[object].level.to_string())
            }
            Probe::RespondsTo(name) => Some(self.resolve(class, name).is_some().to_string()),
            Probe::IsKindOf(other) => {
                Some(self.descends(class.class, other.index(self.classes.len())).to_string())
            }
        }
    }

    fn resolve(&mut self, start: Side, name: Name) -> Option<(Side, Imp)> {
        let has_resolver = !start.is_meta && self.descends(start.class, LEAF);
        if name == Name::Gamma && has_resolver && self.find(start, name).is_none() {
            self.methods.insert((start, name), Imp::Says("resolved".into()));
        }
        self.find(start, name)
    }

    fn send(&mut self, receiver: Receiver, name: Name) -> Reply {
        self.deliver(receiver, name, self.class_of(receiver), false)
    }

    fn deliver(&mut self, receiver: Receiver, name: Name, start: Side, is_super: bool) -> Reply {
        let found = self.resolve(start, name);
        if self.is_tracing && found.is_some() && Name::PLAIN.contains(&name) {
            note(format!("log {}, super: {is_super}", name.text()));
        }
        let (implementer, imp) = found.unzip();
        let mut classes: Vec<Side> = self.ancestry(start).collect();
        if let Some(last) = classes.iter().position(|&side| Some(side) == implementer) {
            classes.truncate(last + 1);
        }
        // The receiver's own hooks come first, and then each class's; pointcuts go with its class.
        let level = |hook: &Hook| match hook.owner {
            Owner::Class(side) => Some(1 + classes.iter().position(|&own| own == side)?),
            _ if is_super => None,
            Owner::Receiver(one) => (one == receiver).then_some(usize::from(hook.is_pointcut)),
            Owner::Tree(root) => self.descends(start.class, root).then_some(1),
        };
        let mut hooks = self.hooks.clone();
        hooks.retain(|hook| hook.name.map_or(Name::PLAIN.contains(&name), |own| own == name));
        hooks.retain(|hook| level(hook).is_some());
        hooks.sort_by_key(|hook| (Reverse(hook.priority), level(hook), hook.id));
        self.run_hooks(&hooks, receiver, imp.unwrap_or(Imp::Forward))
    }

    fn run_hooks(&mut self, hooks: &[Hook], receiver: Receiver, imp: Imp) -> Reply {
        let [hook, rest @ ..] = hooks else { return self.run(receiver, imp) };
        if hook.is_once {
            self.hooks.retain(|other| other.id != hook.id);
        }
        note(format!("enter {}", hook.id));
        let reply = self.run_hooks(rest, receiver, imp)?;
        note(format!("leave {}", hook.id));
        Some(reply)
    }

    fn run(&mut self, receiver: Receiver, imp: Imp) -> Reply {
        match (imp, receiver) {
            (Imp::Says(text), _) => Some(ran(&text)),
            (Imp::CallsSuper(text, side), _) => {
                let start = self.superclass(side)?;
                Some(ran(text) + &self.deliver(receiver, Name::Alpha, start, true)?)
            }
            (Imp::SetsLevel, Receiver::Object(object)) => {
                let old = std::mem::replace(&mut self.objects[object].level, self.new_level);
                for (id, _) in self.observers.iter().filter(|&&(_, own)| own == object) {
                    note(format!("observer {id}: {old} to {}", self.new_level));
                }
                Some(String::new())
            }
            _ => {
                let has = |name| self.find(self.class_of(receiver), name).is_some();
                match has(Name::ForwardingTarget) {
                    true => Some(ran("sink")),
                    false => has(Name::ForwardInvocation).then(|| ran("forwarded")),
                }
            }
        }
    }
}
