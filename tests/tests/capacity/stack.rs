//! What must fit in the stack that a new thread has.

use std::hint::black_box;
use std::thread;

use objrt::prelude::*;

/// Sends every message to itself again, from under a frame of 100 KB if it is greedy.
#[objc_class]
#[derive(Default)]
struct Ring {
    is_greedy: bool,
}

#[objc_class]
impl Ring {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        if self.is_greedy { invoke_greedily(invocation) } else { invocation.invoke() }
    }
}

#[inline(never)]
fn invoke_greedily(invocation: &mut Invocation) -> Result<(), SendError> {
    let mut room = [0_u8; 100_000];
    black_box(&mut room);
    invocation.invoke().inspect(|()| _ = black_box(&room))
}

fn assert_cycle(ring: Id<Ring>) {
    let outcome = thread::spawn(move || try_msg_send![ring, again]).join().unwrap();
    let Err(SendError::ForwardingCycle { hops, .. }) = outcome else { panic!("{outcome:?}") };
    assert_eq!(Vec::from_iter(hops.iter().map(ToString::to_string)), ["-[Ring again]"; 2]);
}

#[test]
fn a_cycle_is_an_error_whatever_each_turn_passes() -> Result<(), ClassError> {
    for selector in [sel!(forwardInvocation:), sel!(again)] {
        for count in [1, 20, 200] {
            let ring = Id::new(Ring::default());
            for _ in 0..count {
                let hook = Hook::selector(Ring::class(), selector, Invocation::proceed);
                hook.on(&ring).install()?.keep();
            }
            assert_cycle(ring);
        }
    }
    assert_cycle(Id::new(Ring { base: Object::new(), is_greedy: true }));
    Ok(())
}
