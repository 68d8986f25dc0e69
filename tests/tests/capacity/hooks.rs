//! Hooks cost the sends and the objects that they are for, and no others.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{Drops, alone, sized, subclass};

use crate::{Node, adding, instance, returning};

fn with_methods(name: &str, count: usize) -> (Class, Vec<Sel>) {
    let class = subclass(name, Node::class());
    let selectors: Vec<_> = (0..count).map(|index| Sel::new(&format!("number{index}"))).collect();
    for (index, &selector) in selectors.iter().enumerate() {
        class.add_method(selector, returning(index)).unwrap();
    }
    (class, selectors)
}

fn number(object: &Object, selector: Sel) -> usize {
    object.perform(selector, []).unwrap().downcast().unwrap()
}

#[test]
fn a_send_passes_only_the_hooks_of_the_active_scopes() {
    let class = subclass("Scoped", Node::class());
    let (shared, count) = (instance(class), sized(5_000, 100_000));
    let hooks: [fn(usize, &Node) -> Hook; 3] = [
        |index, node| adding(index).in_class(HasClass::class(&**node)),
        |index, node| adding(index).on(node),
        |index, node| {
            let everything = Pointcut::tree(HasClass::class(&**node));
            Hook::matching(everything, move |invocation| invocation.set_result(index))
        },
    ];
    for hook in hooks {
        let install = |index| {
            let scope = Scope::new();
            let token = hook(index, &shared).within(&scope).install().unwrap();
            (scope, token)
        };
        let scopes: Vec<_> = (0..count).map(install).collect();
        for (index, (scope, _)) in scopes.iter().enumerate() {
            assert_eq!([scope.run(|| shared.number()), shared.number()], [index, 0]);
        }
    }
}

#[test]
fn a_new_scope_costs_the_same_however_many_others_there_are() {
    alone(|| {
        let class = subclass("ScopedInTurn", Node::class());
        let (object, mut tokens) = (instance(class), Vec::with_capacity(3_000));
        let mut bytes_for = |count| {
            let add_and_send = |index| {
                let scope = Scope::new();
                tokens.push(adding(index).in_class(class).within(&scope).install().unwrap());
                assert_eq!(scope.run(|| object.number()), index);
            };
            allocation_counter::measure(|| (0..count).for_each(add_and_send)).bytes_total
        };
        let (early, _, late) = (bytes_for(100), bytes_for(2_000), bytes_for(100));
        assert!(late < 2 * early, "{early} bytes, and then {late}");
    });
}

#[test]
fn observed_objects_that_come_and_go_take_steady_memory_and_give_it_back() {
    alone(|| {
        let (class, selectors) = with_methods("Churned", 200);
        let churn = |rounds| {
            let mut live = VecDeque::new();
            for round in 0..rounds {
                let node = instance(class);
                let token = property!(Node::next).observe(&node, |_, _, _| {});
                assert_eq!(number(&node, selectors[round * 7 % 200]), round * 7 % 200);
                node.set_next(None);
                live.push_back((node, token));
                live.drain(..live.len().saturating_sub(200));
            }
        };
        churn(200);
        let usage = allocation_counter::measure(|| churn(sized(5_000, 200_000)));
        assert!(usage.bytes_max < 200 * 3_000, "200 objects took {} bytes", usage.bytes_max);
        assert!(usage.bytes_current < 50_000, "{} bytes stayed", usage.bytes_current);
    });
}

#[test]
fn objects_with_ever_new_sets_of_hooks_take_bounded_memory() {
    alone(|| {
        let (class, selectors) = with_methods("Varied", 16);
        let hook_subset = |subset: usize| {
            let object = instance(class);
            let is_hooked = |index: usize| subset >> index & 1 == 1;
            for (_, &selector) in
                selectors.iter().enumerate().filter(|&(index, _)| is_hooked(index))
            {
                let hook =
                    Hook::selector(class, selector, |invocation| invocation.set_result(99_usize));
                hook.on(&object).install().unwrap().keep();
            }
            for (index, &selector) in selectors.iter().enumerate() {
                assert_eq!(number(&object, selector), if is_hooked(index) { 99 } else { index });
            }
        };
        (0..300).for_each(|round| hook_subset(round * 211));
        let usage =
            allocation_counter::measure(|| (300..1_500).for_each(|round| hook_subset(round * 211)));
        assert!(usage.bytes_current < 50_000, "{} bytes stayed", usage.bytes_current);
    });
}

#[test]
fn one_object_takes_many_hooks_and_observers() {
    alone(|| {
        let count = sized(5_000, 100_000);
        let (class, selectors) = with_methods("Crowded", count);
        let (object, heard) = (instance(class), Arc::new(AtomicUsize::new(0)));
        let mut tokens = Vec::new();
        let usage = allocation_counter::measure(|| {
            for &selector in &selectors {
                let heard = heard.clone();
                let observer = move |_: &Node, _: &_, _: &_| _ = heard.fetch_add(1, Relaxed);
                tokens.push(property!(Node::next).observe(&object, observer));
                let hook =
                    Hook::selector(class, selector, |invocation| invocation.set_result(0_usize));
                tokens.push(hook.on(&object).install().unwrap());
            }
        });
        assert!(usage.bytes_total < 4_000 * count as u64, "{} bytes", usage.bytes_total);
        object.set_next(None);
        assert_eq!(heard.load(Relaxed), count);
        assert!(selectors.iter().all(|&selector| number(&object, selector) == 0));
        drop(tokens);
        assert_eq!(number(&object, selectors[7]), 7);
    });
}

#[test]
fn installing_a_pointcut_costs_the_same_however_many_there_are() {
    let top = subclass("Woven", Node::class());
    let classes: Vec<_> = (0..100).map(|index| subclass(format!("Woven{index}"), top)).collect();
    let tokens: Vec<_> = (0..sized(1_000, 5_000))
        .map(|index| {
            let pointcut = Pointcut::tree(top).named(&format!("number{}", "*".repeat(index % 7)));
            let pointcut = pointcut.named(&format!("other{index}"));
            let pointcut = if index == 0 { pointcut } else { pointcut.except("number") };
            Hook::matching(pointcut, |invocation| invocation.set_result(1_usize)).install().unwrap()
        })
        .collect();
    assert_eq!(instance(classes[5]).number(), 1);
    drop(tokens);
    assert_eq!(instance(classes[5]).number(), 0);
}

#[test]
fn a_hook_is_dropped_when_the_deepest_of_many_sends_through_it_has_ended() {
    let (object, drops) = (instance(subclass("Recursive", Node::class())), Drops::default());
    let (token, depth) = (Arc::new(std::sync::Mutex::new(None)), AtomicUsize::new(0));
    let (captured, own_token, seen) = (drops.track(), token.clone(), drops.clone());
    let hook = Hook::instead(method!(Node::number), move |this, ()| {
        let _ = &captured;
        if depth.fetch_add(1, Relaxed) == 40 {
            let token: Option<Token> = own_token.lock().unwrap().take();
            thread::spawn(|| drop(token)).join().unwrap();
        }
        this.number() + 1 + seen.count()
    });
    *token.lock().unwrap() = Some(hook.on(&object).install().unwrap());
    assert_eq!((object.number(), drops.count()), (41, 1));
}
