//! Forwarding that goes round in circles, and forwarding that is merely long.

use std::sync::OnceLock;

use objrt::prelude::*;
use objrt_tests::vehicles::Car;

use crate::relay::{redirect, relay};

/// Sends `call` to its peer as a target, and anything else as an invocation.
#[objc_class]
#[derive(Default)]
struct Ping {
    peer: OnceLock<Weak<Object>>,
}

#[objc_class]
impl Ping {
    #[forwarding_target_for_selector]
    fn target(&self, sel: Sel) -> Option<Id<Object>> {
        self.peer.get()?.upgrade().filter(|_| sel == sel!(call))
    }

    #[forward_invocation]
    fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
        let peer = self.peer.get().and_then(Weak::upgrade).unwrap();
        // The retry would take exponential time if each failure refilled the budget.
        inv.invoke_with_target(&peer).or_else(|_| inv.invoke_with_target(&peer))
    }
}

#[objc_class(extends = Ping)]
#[derive(Default)]
struct Pong;

fn hops(result: Result<(), SendError>) -> Vec<String> {
    match result {
        Err(SendError::ForwardingCycle { hops, .. }) => {
            hops.iter().map(|h| h.to_string()).collect()
        }
        other => panic!("expected a cycle, but got {other:?}"),
    }
}

#[test]
fn a_cycle_is_an_error_that_lists_one_turn() {
    let (ping, pong) = (Id::<Ping>::default(), Id::<Pong>::default());
    ping.peer.set(Id::downgrade(&pong.clone().upcast())).unwrap();
    pong.peer.set(Id::downgrade(&ping.clone().upcast())).unwrap();
    for (sel, result) in [("call", try_msg_send![ping, call]), ("ring", try_msg_send![ping, ring])]
    {
        let mut hops = hops(result);
        assert_eq!(hops.pop().as_ref(), hops.first());
        hops.sort();
        assert_eq!(hops, [format!("-[Ping {sel}]"), format!("-[Pong {sel}]")]);
    }
    assert_eq!([Id::strong_count(&ping), Id::strong_count(&pong)], [1, 1]);
}

#[test]
fn invoking_an_unchanged_invocation_is_a_cycle() {
    let stubborn = relay(Invocation::invoke);
    assert_eq!(hops(try_msg_send![stubborn, again]), ["-[Relay again]"; 2]);
    let cloning = relay(Invocation::invoke_cloned);
    assert_eq!(hops(try_msg_send![cloning, again: 1_u8]), ["-[Relay again:]"; 2]);
}

#[test]
fn a_cycle_on_the_slowest_path_does_not_overflow_the_stack() {
    let cloning = relay(Invocation::invoke_cloned);
    let (result, _) = MessageLog::record(|| try_msg_send![cloning, again: 1_u8]);
    assert_eq!(hops(result), ["-[Relay again:]"; 2]);
}

#[test]
fn an_implementation_that_invokes_itself_is_a_cycle() {
    #[objc_class]
    #[derive(Default)]
    struct Echo;

    Echo::class().add_method(sel!(echo), Imp::from_invocation(Invocation::invoke)).unwrap();
    assert_eq!(hops(try_msg_send![Id::<Echo>::default(), echo]), ["-[Echo echo]"; 2]);
}

#[test]
fn endless_new_targets_are_an_error() {
    #[objc_class]
    #[derive(Default)]
    struct Hydra;

    #[objc_class]
    impl Hydra {
        #[forwarding_target_for_selector]
        fn target(&self, _: Sel) -> Option<Id<Object>> {
            Some(Id::<Self>::default().upcast())
        }
    }

    assert!(hops(try_msg_send![Id::<Hydra>::default(), cut]).contains(&"-[Hydra cut]".into()));
}

#[test]
fn long_lines_of_forwarders_work() {
    let car: Id<Object> = Id::<Car>::default().upcast();
    let redirected = (0..10_000).fold(car, |next, _| redirect(&next).upcast());
    let relayed = (0..50)
        .fold(redirected, |next, _| relay(move |inv| inv.invoke_with_target(&next)).upcast());
    assert_eq!(msg_send![relayed, numberOfWheels => u32], 4);
}

#[test]
fn a_message_passes_exactly_the_stated_number_of_targets() {
    let car: Id<Object> = Id::<Car>::default().upcast();
    let longest = (0..65_536).fold(car, |next, _| redirect(&next).upcast());
    for _ in 0..2 {
        assert_eq!(try_msg_send![longest, numberOfWheels => u32], Ok(4));
        assert!(!hops(try_msg_send![redirect(&longest), numberOfWheels]).is_empty());
    }
}

#[test]
fn a_forwarder_may_invoke_any_number_of_times_in_a_row() {
    let car = Id::<Car>::default();
    let repeater = relay(move |inv| (0..1000).try_for_each(|_| inv.invoke_with_target(&car)));
    assert_eq!(msg_send![repeater, numberOfWheels => u32], 4);
}

#[test]
fn recursion_through_a_proxy_is_no_cycle() {
    #[objc_class]
    #[derive(Default)]
    struct Adder;

    #[objc_class]
    impl Adder {
        fn sum(&self, n: u64, via: &Object) -> u64 {
            if n == 0 { 0 } else { n + msg_send![via, sum: n - 1, via: via => u64] }
        }
    }

    let adder = Id::<Adder>::default();
    let proxy = relay(move |inv| inv.invoke_with_target(&adder));
    let sum = move || msg_send![proxy, sum: 1000_u64, via: &proxy => u64];
    let roomy = std::thread::Builder::new().stack_size(256 << 20);
    assert_eq!(roomy.spawn(sum).unwrap().join().unwrap(), 500_500);
}
