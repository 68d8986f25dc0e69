//! Instantiations, their names, their subclasses and their blocks.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::Barrier;

use objrt::prelude::*;
use objrt_tests::stacks::Stack;

use crate::{Item, stack_of};

#[test]
fn a_superclass_may_have_several_arguments() {
    #[objc_class]
    struct Both<A: Send + Sync, B: Send + Sync> {
        _parts: (A, B),
    }
    #[objc_class(extends = Both<fn() -> u8, char>, name = "Paired")]
    struct Sub;

    assert_eq!(Sub::class().superclass(), Some(Both::<fn() -> u8, char>::class()));
    assert_eq!(Sub::class().name(), "Paired");
}

#[test]
fn each_instantiation_is_a_class() {
    let (bytes, words) = (stack_of([1_u8]), stack_of([String::from("a")]));
    assert_eq!([bytes.class().name(), words.class().name()], ["Stack<u8>", "Stack<String>"]);
    assert_eq!(Class::named("Stack<String>").unwrap(), words.class());
    assert_eq!(Class::named("objrt_tests::stacks::Stack<u8>").unwrap(), bytes.class());
    assert_eq!(msg_send![bytes, top => Option<u8>], Some(1));
    assert!(try_msg_send![words, pushValue: 1_u8].is_err());
    assert!(words.set_class(bytes.class()).is_err());

    let object: Id<Object> = words.upcast();
    assert!(object.downcast_ref::<Stack<u8>>().is_none());
    assert_eq!(object.downcast::<Stack<String>>().unwrap().top().unwrap(), "a");
}

#[test]
fn arguments_with_one_short_name_are_told_apart_by_their_paths() {
    mod left {
        #[derive(Clone, Debug)]
        pub struct Key;
    }
    mod right {
        #[derive(Clone, Debug)]
        pub struct Key;
    }
    let left = Stack::<left::Key>::class();
    assert_eq!(Class::named("Stack<Key>").unwrap(), left);
    let right = Stack::<right::Key>::class();
    assert_ne!(left, right);
    let Err(ClassError::AmbiguousName { paths, .. }) = Class::named("Stack<Key>") else { panic!() };
    assert_eq!(Vec::from_iter(paths.iter().map(|path| Class::named(path).unwrap())), [left, right]);
}

#[objc_class(name = "Ring")]
struct Buffer<T: ?Sized = str, const N: usize = 4, const MARK: char = '-'>
where
    for<'a> &'a T: Debug,
{
    of: PhantomData<fn(&T)>,
}

#[objc_class]
impl<const N: usize, const MARK: char, T: ?Sized> Buffer<T, N, MARK>
where
    for<'a> &'a T: Debug,
{
    fn show(value: &T) -> [String; N] {
        std::array::from_fn(|_| format!("{MARK}{value:?}"))
    }
}

#[test]
fn parameters_may_be_constants_unsized_or_defaulted() {
    assert_eq!(<Buffer>::show("a").len(), 4);
    assert_eq!(<Buffer>::class().name(), "Ring");
    let class = Buffer::<fn() -> u8, 1, '>'>::class();
    assert_eq!(Class::named("Ring<fn() -> u8, 1, '>'>").unwrap(), class);
    assert_eq!(msg_send![Buffer::<u8, 1, '>'>::class(), show: &7_u8 => [String; 1]], [">7"]);
}

#[objc_class(extends = Stack<T>)]
struct Twice<T: Item>;

#[objc_class]
impl<T: Item> Twice<T> {
    fn new() -> Self {
        Self { base: Stack::default() }
    }

    #[overrides]
    fn push(&self, value: T, #[cmd] selector: Sel) {
        assert_eq!(selector, sel!(pushValue:));
        super.push(value.clone());
        msg_send![super, pushValue: value];
    }

    fn inherited_top(&self) -> Option<T> {
        super.top()
    }

    fn kind() -> String {
        super.kind() + "!"
    }
}

#[objc_class(extends = Twice<u8>)]
struct Doubling;

#[objc_class]
impl Doubling {
    fn push(&self, item: u8) {
        super.push(item * 2);
    }
}

#[test]
fn generic_and_concrete_classes_extend_each_other() {
    let doubling: Id<Stack<u8>> = Id::new(Doubling { base: Twice::new() }).upcast();
    let letters = Id::new(Twice::new());
    for _ in 0..2 {
        doubling.push(2);
        letters.push('a');
    }
    assert_eq!((doubling.items(), letters.items()), (vec![4; 4], vec!['a'; 4]));
    assert_eq!(letters.inherited_top(), Some('a'));
    assert_eq!(letters.class().superclass(), Some(Stack::<char>::class()));
    assert_eq!(Twice::<char>::kind(), "Twice<char>!");
    assert_eq!(msg_send![doubling.class(), kind => String], "Doubling!");
    assert!(doubling.downcast::<Twice<u8>>().is_ok());
}

#[objc_category(Summing)]
impl Stack<u16> {
    fn sum(&self) -> u16 {
        self.items().iter().sum()
    }
}

#[objc_class]
impl Twice<u16> {
    fn only_here(&self) {}
}

#[test]
fn a_block_may_be_for_one_instantiation() {
    assert_eq!(msg_send![stack_of([1_u16, 2]), sum => u16], 3);
    assert!(!stack_of([1_u32]).responds_to(sel!(sum)));
    assert!(Twice::<u16>::class().instances_respond_to(sel!(only_here)));
    assert!(!Twice::<u32>::class().instances_respond_to(sel!(only_here)));
}

#[objc_class]
struct Crowded<const N: usize>;

macro_rules! extensions {
    ($($name:ident)*) => {
        $(
            #[objc_class(extension)]
            impl<const N: usize> Crowded<N> {
                fn $name() -> usize {
                    N
                }
            }
        )*

        #[test]
        fn a_class_finds_as_many_blocks_as_it_may_have() {
            $(assert_eq!(msg_send![Crowded::<3>::class(), $name => usize], 3);)*
        }
    };
}

extensions!(a b c d e f g h i j k l m n o p);

#[test]
fn racing_threads_get_one_class() {
    let barrier = Barrier::new(4);
    let class = || {
        barrier.wait();
        stack_of([[0_i8; 7]]).class()
    };
    let classes = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(class)).map(|thread| thread.join().unwrap())
    });
    assert_eq!(classes, [Stack::<[i8; 7]>::class(); 4]);
}

#[objc_class(unsendable)]
#[derive(Default)]
struct Unbounded<T: Clone + Default> {
    #[property]
    item: Prop<T>,
}

#[objc_class(extends = Unbounded<T>, unsendable)]
#[derive(Default)]
struct BelowUnbounded<T: Clone + Default> {}

#[test]
fn a_struct_need_not_say_that_its_parameters_are_static() {
    let below = Id::new(BelowUnbounded::<u8>::default());
    below.set_item(3);
    assert_eq!(below.item(), 3);
}
