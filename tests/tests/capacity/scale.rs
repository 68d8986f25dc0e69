//! Many classes, selectors and objects, and great depths.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{Drops, sized};

use crate::{Node, adding, instance, returning, subclass};

fn with_stack<R: Send>(bytes: usize, body: impl FnOnce() -> R + Send) -> R {
    let builder = thread::Builder::new().stack_size(bytes);
    thread::scope(|scope| builder.spawn_scoped(scope, body).unwrap().join().unwrap())
}

#[test]
fn ten_thousand_classes_keep_their_own_methods_and_share_a_hook() {
    let parent = subclass("Crowd", Node::class());
    let member = |number| {
        let class = subclass(format!("Member{number}"), parent);
        if number % 2 == 1 {
            class.add_method(sel!(number), returning(number)).unwrap();
        }
        instance(class)
    };
    let members: Vec<_> = (0..10_000).map(member).collect();
    let all_answer = |inherited: usize| {
        let expected = |number: usize| if number % 2 == 1 { number } else { inherited };
        members.iter().enumerate().all(|(number, member)| member.number() == expected(number))
    };
    assert!(all_answer(0));
    let _hook = adding(7).in_class(parent).install().unwrap();
    assert!(all_answer(7));
    assert_eq!(Class::named("Member9999").unwrap(), members[9_999].class());
}

#[test]
fn one_class_answers_a_hundred_thousand_selectors() {
    let count = sized(20_000, 100_000);
    let selectors: Vec<_> = (0..count).map(|number| Sel::new(&format!("word{number}"))).collect();
    // Against the order in which they were made, half at first and half later.
    let mut methods = selectors.iter().enumerate().rev();
    let builder = ClassBuilder::new("Dictionary", Node::class());
    let add = |builder: ClassBuilder, (number, &own)| builder.method(own, returning(number));
    let class = methods.by_ref().take(count / 2).fold(builder, add).register().unwrap();
    methods.for_each(|(number, &own)| class.add_method(own, returning(number)).unwrap());

    let object = instance(class);
    for (number, &selector) in selectors.iter().enumerate() {
        assert_eq!(object.perform(selector, []).unwrap().downcast::<usize>().unwrap(), number);
    }
}

#[test]
fn past_the_cap_on_cached_misses_the_resolver_is_asked_each_time() {
    const CAP: usize = 4096;
    static ASKED: AtomicUsize = AtomicUsize::new(0);
    let resolver = imp!(|_: Class, _: Sel| -> bool {
        ASKED.fetch_add(1, Ordering::Relaxed);
        false
    });
    let class = ClassBuilder::new("Forgetful", Node::class());
    let class = class.class_method(sel!(resolveInstanceMethod:), resolver).register().unwrap();
    let missing: Vec<_> = (0..CAP + 10).map(|n| Sel::new(&format!("missing{n}"))).collect();
    let askings = || {
        assert!(!missing.iter().any(|&selector| class.instances_respond_to(selector)));
        ASKED.swap(0, Ordering::Relaxed)
    };
    assert_eq!([askings(), askings()], [CAP + 10, 10]);

    class.add_method(missing[CAP + 9], returning(1)).unwrap();
    assert!(class.instances_respond_to(missing[CAP + 9]));
}

#[test]
fn a_hierarchy_a_thousand_deep_works_on_a_small_stack() {
    with_stack(256 << 10, || {
        let mut line = vec![subclass("Generation0", Node::class())];
        for depth in 1..1_000 {
            line.push(subclass(format!("Generation{depth}"), line[depth - 1]));
        }
        let (top, youngest) = (line[0], instance(line[999]));
        assert!(youngest.is_kind_of(top));
        top.add_method(sel!(number), returning(1)).unwrap();
        let hook = adding(10).in_class(line[500]).install().unwrap();
        assert_eq!(youngest.number(), 11);
        drop(hook);

        assert!(top.set_superclass(line[999]).is_err());
        line[1].set_superclass(Node::class()).unwrap();
        assert!(!youngest.is_kind_of(top));
        assert_eq!(youngest.number(), 0);

        let stub = |invocation: &mut Invocation| invocation.set_result(5_usize);
        let _pointcut = Hook::matching(Pointcut::tree(line[1]), stub).install().unwrap();
        assert_eq!(youngest.number(), 5);
        assert_eq!(line[1].descendants().len(), 998);
    });
}

#[test]
fn a_chain_of_a_million_objects_drops_on_a_small_stack_however_it_is_linked() {
    static NEXT: AssociatedKey<Id<Node>> = AssociatedKey::new();
    static TRACKED: AssociatedKey<objrt_tests::support::Tracked> = AssociatedKey::new();
    let by_hook = |node: &Node, next: Id<Node>| {
        let hook = Hook::instead(method!(Node::number), move |_, ()| next.number());
        hook.on(node).install().unwrap().keep();
    };
    type Link = fn(&Node, Id<Node>);
    let links: [(Link, usize); 3] = [
        (|node, next| node.set_next(Some(next)), sized(100_000, 1_000_000)),
        (|node, next| node.set_associated(&NEXT, next), sized(10_000, 1_000_000)),
        (by_hook, sized(2_000, 100_000)),
    ];
    let class = subclass("Link", Node::class());
    for (link, length) in links {
        let (drops, tail) = (Drops::default(), instance(class));
        tail.set_associated(&TRACKED, drops.track());
        let head = (1..length).fold(tail, |next, _| {
            let node = instance(class);
            link(&node, next);
            node
        });
        assert_eq!(drops.count(), 0);
        with_stack(512 << 10, || drop(head));
        assert_eq!(drops.count(), 1);
    }
}

#[test]
fn five_thousand_calls_recurse_through_a_proxy() {
    #[objc_class]
    #[derive(Default)]
    struct Summer;

    #[objc_class]
    impl Summer {
        fn sum(&self, n: u64, via: &Object) -> u64 {
            if n == 0 { 0 } else { n + msg_send![via, sum: n - 1, via: via => u64] }
        }
    }

    let summer = Id::new(Summer::default());
    let proxy = Id::new(WeakProxy::new(&summer));
    let stack = if cfg!(debug_assertions) { 64 << 20 } else { 8 << 20 };
    assert_eq!(with_stack(stack, || summer.sum(5_000, &proxy)), 5_000 * 5_001 / 2);
}

/// It takes seconds to count this far, even when optimized.
#[cfg(feature = "full-size")]
#[test]
fn a_reference_past_the_limit_panics_and_leaves_the_object_whole() {
    use std::mem::forget;

    use objrt_tests::support::panic_message;

    const LIMIT: usize = 1 << 30;
    // Reachable, so that a leak detector does not report it.
    static IMMORTAL: std::sync::OnceLock<Id<Node>> = std::sync::OnceLock::new();
    let node = IMMORTAL.get_or_init(Id::default);
    let (weak, spare) = (Id::downgrade(node), node.clone());
    let too_many = "an object cannot have more than 1073741824 strong or weak references";

    (2..LIMIT).for_each(|_| forget(node.clone()));
    assert_eq!(panic_message(|| node.clone()), too_many);
    assert_eq!(panic_message(|| weak.upgrade()), too_many);
    assert_eq!(Id::strong_count(node), LIMIT);

    // The strong references share one weak count.
    (2..LIMIT).for_each(|_| forget(weak.clone()));
    assert_eq!(panic_message(|| weak.clone()), too_many);
    assert_eq!(panic_message(|| Id::downgrade(node)), too_many);

    drop(spare);
    assert_eq!(weak.upgrade().unwrap().number(), 0);
}
