//! Each kind of field and fn, in a generic class.

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;
use std::sync::Mutex;

use objrt::prelude::*;
use objrt_tests::stacks::{Counted, Source, Stack};

use crate::{Item, stack_of};

static EVENTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

#[objc_class]
struct Logged<T: Display + Send + Sync> {
    value: T,
}

#[objc_class]
impl<T: Display + Send + Sync> Logged<T> {
    #[constructor]
    fn new(value: impl Into<T>) -> Result<Self, String> {
        Ok(Self { base: Object::new(), value: value.into() })
    }

    #[initialize]
    fn initialize(class: Class) {
        EVENTS.lock().unwrap().push(class.to_string());
    }

    #[init]
    fn start(&self) {
        self.log("init");
    }

    fn log(&self, event: &str) {
        EVENTS.lock().unwrap().push(format!("{event} {}", self.value));
    }
}

#[objc_class(extension)]
impl<T: Display + Send + Sync> Logged<T> {
    #[dealloc]
    fn end(&self) {
        self.log("dealloc");
    }
}

#[test]
fn each_instantiation_sets_up_and_ends_its_objects() {
    drop(Id::new(Logged::<char>::new('x').unwrap()));
    drop(Logged::<u32>::class().instantiate([Value::from(7_u32)]).unwrap());
    let events = ["Logged<char>", "init x", "dealloc x", "Logged<u32>", "init 7", "dealloc 7"];
    assert_eq!(*EVENTS.lock().unwrap(), events);
}

#[objc_class]
#[derive(Default)]
struct List<T: Item> {
    items: Vec<T>,
    #[property(weak)]
    parent: Prop<Weak<Self>>,
}

#[objc_class]
impl<T: Item> List<T> {
    fn first(&self) -> Option<&T> {
        self.items.first()
    }

    fn each(&self, visit: &mut dyn FnMut(&T)) {
        self.items.iter().for_each(visit);
    }

    fn matching(&self, is_match: impl Fn(&T) -> bool) -> usize {
        self.items.iter().filter(|item| is_match(item)).count()
    }

    fn all(&self) -> impl Iterator<Item = &T> {
        self.items.iter()
    }

    async fn get(&self, index: usize) -> T {
        tokio::task::yield_now().await;
        self.items[index].clone()
    }

    fn by_expressions(&self) -> [Option<T>; 4] {
        let last = imp!(|this: &Self| -> Option<T> { this.items.last().cloned() });
        assert_eq!(property!(Self::parent).getter().selector(), sel!(parent));
        [
            msg_send![self, first => Option<&T>].cloned(),
            msg_send![last.on(self), last => Option<T>],
            method!(Self::first).send(self, ()).cloned(),
            method!(List::<T>::first).send(self, ()).cloned(),
        ]
    }
}

#[objc_class(extends = List<T>)]
struct Hiding<T: Item>;

#[objc_class]
impl<T: Item> Hiding<T> {
    fn first(&self) -> Option<&T> {
        super.first().filter(|_| self.items.len() > 2)
    }

    fn matching(&self, is_match: impl Fn(&T) -> bool) -> usize {
        super.matching(is_match) + 1
    }
}

fn list_of<T: Item>(items: impl Into<Vec<T>>) -> List<T> {
    List { base: Object::new(), items: items.into(), parent: Prop::default() }
}

#[test]
fn methods_borrow_and_take_impl_trait() {
    let (list, mut sum) = (Id::new(list_of([1, 2])), 0);
    list.each(&mut |item| sum += item);
    assert_eq!((list.first(), sum, list.all().count()), (Some(&1), 3, 2));

    let hiding: Id<List<i32>> = Id::new(Hiding { base: list_of([1, 3]) }).upcast();
    assert_eq!((hiding.first(), hiding.matching(|item| *item == sum)), (None, 2));
    hiding.set_parent(Some(list.clone()));
    assert_eq!(hiding.parent(), Some(list));
}

#[test]
fn expression_macros_name_the_parameters() {
    assert_eq!(Id::new(list_of([1, 2])).by_expressions(), [1, 2, 1, 1].map(Some));
    assert_eq!(Id::new(list_of(['a', 'b'])).by_expressions(), ['a', 'b', 'a', 'a'].map(Some));
}

#[tokio::test]
async fn a_task_holds_instantiations_whose_arguments_have_lifetimes() {
    let task = tokio::spawn(async {
        let words = Id::new(list_of::<&'static str>(["a"]));
        let source: Id<dyn Source<&'static str>> = stack_of(["b"]).upcast();
        let nested: Id<Stack<Id<dyn Counted>>> = stack_of([stack_of([1]).upcast()]);
        let first = words.get(0).await;
        (first, source.next(), nested.count())
    });
    assert_eq!(task.await.unwrap(), ("a", Some("b"), 1));
}

#[objc_class(unsendable)]
struct Slot<T> {
    value: RefCell<T>,
}

#[objc_class]
impl<T> Slot<T> {
    fn replace(&self, value: T) -> T {
        self.value.replace(value)
    }

    fn poke(&self) {}
}

#[test]
fn an_unsendable_class_takes_any_argument_and_checks_the_thread() {
    let slot = Id::new(Slot { base: Object::new(), value: RefCell::new(Rc::new(1)) });
    assert_eq!(*slot.replace(Rc::new(2)), 1);
    assert_eq!(*msg_send![slot, replace: Rc::new(3) => Rc<i32>], 2);
    let object: &Object = &slot;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            assert!(object.downcast_ref::<Slot<Rc<i32>>>().is_none());
            assert!(try_msg_send![object, poke].is_err());
        });
    });
}

#[objc_class(extends = Stack<T>)]
struct Exporting<T: Item + serde::Serialize>;

#[objc_class]
impl<T: Item + serde::Serialize> Exporting<T> {
    #[export]
    fn at(&self, index: usize) -> T {
        self.items().remove(index)
    }
}

#[test]
fn calls_by_name_use_what_the_bounds_give() {
    #[derive(Clone, Debug, serde::Serialize)]
    struct Unnamed;

    let object = Id::new(Exporting { base: Stack::default() });
    object.push(Unnamed);
    let item = object.perform(sel!(at:), vec![Value::from(0_usize)]).unwrap();
    assert!(format!("{item:?}").contains("Unnamed"));
}
