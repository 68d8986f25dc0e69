//! Runs a program on the runtime, and afterwards puts the classes back as they were.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use objrt::modes::Subject;
use objrt::prelude::*;
use objrt::{MethodRef, Step};
use objrt_tests::support::note;

use super::classes::{Base, Courier, Leaf, Mid, Sink, ran};
use super::program::{Body, COMPILED, Change, Name, OBJECTS, Place, Probe, Receiver, Side, Way};

/// Classes are permanent and slow down changes to their ancestors, so programs reuse old ones once
/// there are this many to spare.
const MAX_SPARES: usize = 48;

static SPARES: Mutex<Vec<Class>> = Mutex::new(Vec::new());

pub struct Real {
    classes: Vec<Class>,
    declared: Vec<Method>,
    objects: [Id<Base>; OBJECTS.len()],
    tokens: Vec<Token>,
    trace: Option<Token>,
}

impl Real {
    pub fn new() -> Self {
        let classes = vec![Base::class(), Mid::class(), Leaf::class()];
        let sides = classes.iter().flat_map(|&class| [class, class.metaclass()]);
        Self {
            declared: sides.flat_map(Class::methods).collect(),
            objects: OBJECTS.map(|class| instance(classes[class])),
            classes,
            tokens: Vec::new(),
            trace: None,
        }
    }

    fn side(&self, Side { class, is_meta }: Side) -> Class {
        if is_meta { self.classes[class].metaclass() } else { self.classes[class] }
    }

    fn object(&self, receiver: Receiver) -> &Object {
        match receiver {
            Receiver::Object(object) => &self.objects[object],
            Receiver::Class(class) => &self.classes[class],
        }
    }

    /// Makes the change, and returns whether it is accepted.
    pub fn apply(&mut self, id: usize, change: &Change) -> bool {
        let count = self.classes.len();
        let class = |index: proptest::sample::Index| self.classes[index.index(count)];
        let side = |side: Side<_>| self.side(side.among(count));
        match *change {
            Change::Add(own, name, body) => {
                return side(own).add_method(selector(name), imp(id, name, body)).is_ok();
            }
            Change::Replace(own, name, body) => {
                return side(own).replace_method(selector(name), imp(id, name, body)).is_ok();
            }
            Change::Remove(own, name) => return side(own).remove_method(selector(name)).is_ok(),
            Change::Exchange(own, a, b) => {
                return side(own).exchange_methods(selector(a), selector(b)).is_ok();
            }
            Change::SetSuperclass { class: own, superclass } => {
                return class(own).set_superclass(class(superclass)).is_ok();
            }
            Change::SetClass { object, class: new } => {
                return self.objects[object].set_class(class(new)).is_ok();
            }
            Change::NewClass { superclass } => self.classes.push(new_class(class(superclass))),
            Change::NewObject { object, class: own } => self.objects[object] = instance(class(own)),
            Change::Hook { place, priority, is_typed, is_once } => {
                let hook = self.hook(id, place, is_typed).priority(priority);
                self.tokens.push(if is_once { hook.once() } else { hook }.install().unwrap());
            }
            Change::Observe { object } => {
                let tell = move |_: &Base, old: &u32, new: &u32| {
                    note(format!("observer {id}: {old} to {new}"));
                };
                self.tokens.push(property!(Base::level).observe(&self.objects[object], tell));
            }
            Change::Undo(_) if self.tokens.is_empty() => return false,
            Change::Undo(token) => drop(self.tokens.remove(token.index(self.tokens.len()))),
            Change::Trace(is_on) => self.trace = is_on.then(trace),
        }
        true
    }

    fn hook(&self, id: usize, place: Place, is_typed: bool) -> Hook {
        let count = self.classes.len();
        let untyped = move |invocation: &mut Invocation| around(id, || invocation.proceed());
        let of_method = |class: Class, name| match (is_typed, class.is_metaclass(), name) {
            (true, false, Name::Alpha) => typed(id, method!(Base::alpha)),
            (true, false, Name::Beta) => typed(id, method!(Base::beta)),
            (true, false, Name::Gamma) => typed(id, method!(Base::gamma)),
            (true, true, Name::Alpha) => typed(id, method!(Base::class_alpha)),
            _ => Hook::selector(class, selector(name), untyped),
        };
        let tree = |root: proptest::sample::Index| Pointcut::tree(self.classes[root.index(count)]);
        match place {
            Place::Class(side, name) => {
                let class = self.side(side.among(count));
                of_method(class, name).in_class(class)
            }
            Place::Receiver(receiver, name) => {
                let object = self.object(receiver.among(count));
                let class = object.as_class().map_or_else(|| object.class(), Class::metaclass);
                of_method(class, name).on(object)
            }
            Place::Tree(root, name) => {
                Hook::matching(tree(root).named(name.map_or("*a", Name::text)), untyped)
            }
            Place::Filtered(root, name) => {
                Hook::matching(tree(root).filter(move |_, sel| sel == selector(name)), untyped)
            }
            Place::AllOf(receiver) => Hook::matching(Pointcut::all().named("*a"), untyped)
                .on(self.object(receiver.among(count))),
        }
    }

    /// Gives `None` for a message that is not recognized.
    pub fn probe(&self, receiver: Receiver, probe: &Probe) -> Option<String> {
        let object = self.object(receiver);
        match *probe {
            Probe::Send(name, way) => {
                let outcome = catch_unwind(AssertUnwindSafe(|| send(object, name, way)));
                let failure = match outcome {
                    Ok(Ok(text)) => return Some(text),
                    Ok(Err(SendError::Unrecognized { .. })) => return None,
                    Ok(Err(error)) => error.to_string(),
                    Err(payload) => *payload.downcast().unwrap(),
                };
                Some(failure).filter(|failure| !failure.contains("unrecognized selector"))
            }
            Probe::Set(level) => object.downcast_ref::<Base>().map(|object| {
                object.set_level(level);
                object.level().to_string()
            }),
            Probe::RespondsTo(name) => Some(object.responds_to(selector(name)).to_string()),
            Probe::IsKindOf(class) => {
                let is_meta = matches!(receiver, Receiver::Class(_));
                let class = self.side(Side { class, is_meta }.among(self.classes.len()));
                Some(object.is_kind_of(class).to_string())
            }
        }
    }
}

impl Drop for Real {
    fn drop(&mut self) {
        let names =
            Name::PLAIN.into_iter().chain([Name::ForwardingTarget, Name::ForwardInvocation]);
        for name in names {
            for side in self.classes.iter().flat_map(|&class| [class, class.metaclass()]) {
                let _ = side.remove_method(selector(name));
            }
        }
        for method in &self.declared {
            method.class().replace_method(method.selector(), method.imp()).unwrap();
        }
        Mid::class().set_superclass(Base::class()).unwrap();
        Leaf::class().set_superclass(Mid::class()).unwrap();
        for class in self.classes.split_off(COMPILED) {
            class.set_superclass(layout(class)).unwrap();
            SPARES.lock().unwrap().push(class);
        }
    }
}

fn selector(name: Name) -> Sel {
    Sel::new(name.text())
}

fn instance(class: Class) -> Id<Base> {
    class.instantiate(vec![]).unwrap().downcast().unwrap()
}

fn layout(class: Class) -> Class {
    let compiled = [Leaf::class(), Mid::class(), Base::class()];
    compiled.into_iter().find(|&compiled| class.is_subclass_of(compiled)).unwrap()
}

fn new_class(superclass: Class) -> Class {
    let mut spares = SPARES.lock().unwrap();
    let spare = spares.iter().position(|&spare| layout(spare) == layout(superclass));
    let Some(spare) = spare.filter(|_| spares.len() >= MAX_SPARES) else {
        return crate::subclass(superclass).register().unwrap();
    };
    let class = spares.remove(spare);
    class.set_superclass(superclass).unwrap();
    class
}

fn imp(id: usize, name: Name, body: Body) -> Imp {
    let text = format!("imp {id}");
    match (name, body) {
        (Name::ForwardingTarget, Body::Closure) => {
            let sink = Id::<Sink>::default();
            imp!(|_: &Object, _: Sel| -> Option<Id<Object>> { Some(sink.clone().upcast()) })
        }
        (Name::ForwardingTarget, _) => imp!(|_: &Object, _: Sel| -> Option<Id<Object>> {
            Some(Id::<Sink>::default().upcast())
        }),
        (Name::ForwardInvocation, _) => {
            imp!(|_: &Object, invocation: &mut Invocation| -> Result<(), SendError> {
                invocation.set_result(ran("forwarded"))
            })
        }
        (_, Body::Stateless(false)) => imp!(|_: &Object| -> String { ran("stateless false") }),
        (_, Body::Stateless(true)) => imp!(|_: &Object| -> String { ran("stateless true") }),
        (_, Body::Closure) => imp!(|_: &Object| -> String { ran(&text) }),
        (_, Body::Untyped) => Imp::from_invocation(move |inv| inv.set_result(ran(&text))),
        (_, Body::Forward) => Imp::forward(),
    }
}

fn around<R>(id: usize, rest: impl FnOnce() -> Result<R, SendError>) -> Result<R, SendError> {
    note(format!("enter {id}"));
    rest().inspect(|_| note(format!("leave {id}")))
}

fn typed<S: Subject<Base>>(id: usize, method: MethodRef<Base, S, (), String>) -> Hook {
    Hook::try_new(method, move |_, (), next| around(id, || next.try_call(())))
}

fn trace() -> Token {
    MessageLog::start(|event| {
        if Name::PLAIN.map(Name::text).contains(&event.selector.name()) {
            note(format!("log {}, super: {}", event.selector, event.step == Step::SuperSend));
        }
    })
}

/// Gives each name a call site of its own.
macro_rules! by_name {
    ($send:ident, $to:expr, $name:expr $(, $result:ty)?) => {
        match $name {
            Name::Alpha => $send![$to, alpha $(=> $result)?],
            Name::Beta => $send![$to, beta $(=> $result)?],
            Name::Gamma => $send![$to, gamma $(=> $result)?],
            _ => $send![$to, delta $(=> $result)?],
        }
    };
}

fn send(to: &Object, name: Name, way: Way) -> Result<String, SendError> {
    let go = |names_target| Id::new(Courier { base: Object::new(), to: to.retain(), names_target });
    let by_selector = || by_name!(msg_send, to, name, String);
    match way {
        Way::Typed => Ok(call_as_base(to, name).unwrap_or_else(by_selector)),
        Way::TypedAsOwnClass => {
            let typed = call_as_own_class(to, name).or_else(|| call_as_base(to, name));
            Ok(typed.unwrap_or_else(by_selector))
        }
        Way::BySelector => Ok(by_selector()),
        Way::Trying => by_name!(try_msg_send, to, name, String),
        Way::Discarding => by_name!(try_msg_send, to, name).map(|()| String::new()),
        Way::Performed => Ok(to.perform(selector(name), [])?.downcast().unwrap()),
        Way::ThroughTarget => by_name!(try_msg_send, go(true), name, String),
        Way::ThroughInvocation => by_name!(try_msg_send, go(false), name, String),
    }
}

fn call_as_base(to: &Object, name: Name) -> Option<String> {
    match (to.downcast_ref::<Base>(), name) {
        (Some(base), Name::Alpha) => Some(base.alpha()),
        (Some(base), Name::Beta) => Some(base.beta()),
        (Some(base), Name::Gamma) => Some(base.gamma()),
        (None, Name::Alpha) => (to.as_class()? == Base::class()).then(Base::class_alpha),
        (None, Name::Beta) => (to.as_class()? == Base::class()).then(Base::class_beta),
        _ => None,
    }
}

fn call_as_own_class(to: &Object, name: Name) -> Option<String> {
    match (to.downcast_ref::<Leaf>(), to.downcast_ref::<Mid>(), name) {
        (Some(leaf), _, Name::Alpha) => Some(leaf.alpha()),
        (Some(leaf), _, Name::Beta) => Some(leaf.beta()),
        (_, Some(mid), Name::Alpha) => Some(mid.alpha()),
        (_, _, Name::Alpha) => (to.as_class()? == Mid::class()).then(Mid::class_alpha),
        _ => None,
    }
}
