//! An invocation keeps no memory once its send is over, however that ended.

use objrt::prelude::*;
use objrt_tests::support::alone;

/// Forwards a message to itself for ever, under two selectors in turn.
#[objc_class]
struct Flipper {
    selectors: [Sel; 2],
}

#[objc_class]
impl Flipper {
    #[forward_invocation]
    fn flip(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        let is_first = invocation.selector() == self.selectors[0];
        invocation.set_selector(self.selectors[usize::from(is_first)]);
        invocation.invoke()
    }
}

/// Sends one message round a cycle of these selectors, and checks that the error names them.
fn go_round(selectors: [Sel; 2]) {
    let flipper = Id::new(Flipper { base: Object::new(), selectors });
    let outcome = try_msg_send![flipper, start];
    let Err(SendError::ForwardingCycle { hops, .. }) = outcome else { panic!("{outcome:?}") };
    assert_eq!(hops.len(), 3);
    assert!(selectors.iter().all(|&selector| hops.iter().any(|hop| hop.selector == selector)));
}

#[test]
fn distinct_forwarding_cycles_keep_no_memory() {
    alone(|| {
        let selectors: Vec<Sel> = (0..30).map(|index| Sel::new(&format!("flip{index}"))).collect();
        // The class remembers each selector that it lacks, once.
        selectors.windows(2).for_each(|pair| go_round([pair[0], pair[1]]));

        let usage = allocation_counter::measure(|| {
            for (index, &first) in selectors.iter().enumerate() {
                selectors[..index].iter().for_each(|&second| go_round([first, second]));
            }
        });
        // The hops of these 435 cycles come to 20 KB.
        assert!(usage.bytes_current < 4096, "{} bytes were left behind", usage.bytes_current);
    });
}
