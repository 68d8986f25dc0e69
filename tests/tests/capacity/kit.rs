//! Very many guards, multicast targets and expectations.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use allocation_counter::measure;
use objrt::CrashReport;
use objrt::mock::Sequence;
use objrt::prelude::*;
use objrt_tests::support::{alone, sized};

use crate::Node;

/// So many that quadratic work would not finish.
const MANY: usize = sized(50_000, 500_000);

#[objc_protocol]
trait Till {
    fn ring(&self, amount: usize) -> usize;
    fn close(&self);
}

#[test]
fn adding_a_guard_copies_no_other() {
    alone(|| {
        let (scope, reports) = (Scope::new(), Arc::new(AtomicUsize::new(0)));
        let guard = |_| {
            let reports = reports.clone();
            let count = move |_: &CrashReport| _ = reports.fetch_add(1, Ordering::Relaxed);
            CrashGuard::new().within(&scope).on_report(count).install()
        };
        let mut guards = Vec::new();
        let [first, second] = [(); 2]
            .map(|()| measure(|| guards.push(Token::all((0..2_000).map(guard)))).bytes_total);
        assert!(second < first * 3 / 2, "{first} bytes, and then {second}");
        scope.run(|| msg_send![Id::new(Node::default()), fly]);
        assert_eq!(reports.load(Ordering::Relaxed), 4_000);
    });
}

#[test]
fn a_multicast_proxy_keeps_many_targets_in_order() {
    let nodes: Vec<_> = (0..MANY).map(|_| Id::new(Node::default())).collect();
    let proxy = MulticastProxy::new();
    nodes.iter().rev().chain(&nodes).for_each(|node| proxy.add_target(node));
    nodes[MANY / 2..].iter().for_each(|node| proxy.remove_target(node));
    let targets = proxy.targets();
    assert_eq!(targets.len(), MANY / 2);
    assert!(targets.iter().rev().zip(&nodes).all(|(target, node)| target.is_same_object(node)));
}

#[test]
fn a_multicast_proxy_forgets_dead_targets_without_being_sent_anything() {
    alone(|| {
        let proxy = MulticastProxy::new();
        let add_doomed = |_| proxy.add_target(&Id::new(Node::default()));
        add_doomed(0);
        let left = measure(|| (0..MANY).for_each(add_doomed)).bytes_current;
        assert!(left < 4096, "{left} bytes were left behind");
    });
}

#[test]
fn many_expectations_are_met_in_turn_with_one_comparison_each() {
    static COMPARISONS: AtomicUsize = AtomicUsize::new(0);
    let till = Mock::<dyn Till>::new();
    for number in 0..MANY {
        let is_match = move |&(amount,): &(usize,)| {
            COMPARISONS.fetch_add(1, Ordering::Relaxed);
            amount == number
        };
        till.expect(method!(<dyn Till>::ring)).matching(is_match).returns_once(number);
    }
    till.stub(method!(<dyn Till>::close));
    for number in 0..MANY {
        assert_eq!(till.ring(number), number);
        till.close();
    }
    assert_eq!(COMPARISONS.load(Ordering::Relaxed), MANY);
}

#[test]
fn a_long_sequence_orders_two_mocks() {
    let (tills, sequence) = ([Mock::<dyn Till>::new(), Mock::new()], Sequence::new());
    for step in 0..MANY {
        tills[step % 2].expect(method!(<dyn Till>::ring)).in_sequence(&sequence).returns(step);
    }
    assert!((0..MANY).all(|step| tills[step % 2].ring(0) == step));
}

#[test]
fn a_sequence_forgets_the_steps_of_mocks_that_have_gone() {
    alone(|| {
        let sequence = Sequence::new();
        let round = |_| {
            let till = Mock::<dyn Till>::new();
            till.expect(method!(<dyn Till>::close)).in_sequence(&sequence);
            till.close();
        };
        (0..100).for_each(round);
        let left = measure(|| (0..sized(2_000, 100_000)).for_each(round)).bytes_current;
        assert!(left < 16_384, "{left} bytes were left behind");
    });
}
