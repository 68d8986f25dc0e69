//! Random programs, run by the runtime and by an interpreter that has no caches.
//!
//! For a longer or another run, set `PROPTEST_CASES` and `PROPTEST_RNG_SEED`.

mod classes;
mod program;
mod real;
mod reference;

use objrt_tests::support::{notes, sized};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use self::program::{Receiver, Step};
use self::real::Real;
use self::reference::Reference;

fn compare(steps: &[Step]) -> Result<(), TestCaseError> {
    let (mut real, mut reference) = (Real::new(), Reference::new());
    for (id, Step { change, probes }) in steps.iter().enumerate() {
        prop_assert_eq!(real.apply(id, change), reference.apply(id, change), "step {}", id);
        for probe in probes {
            for receiver in Receiver::all(reference.class_count()) {
                let found = (real.probe(receiver, probe), notes());
                let expected = (reference.probe(receiver, probe), notes());
                prop_assert_eq!(found, expected, "step {}, {:?} to {:?}", id, probe, receiver);
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(Config {
        cases: sized(128, 3_000) as u32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_program_gives_the_results_and_hook_order_of_the_reference(steps in program::any()) {
        let _alone = crate::alone();
        compare(&steps)?;
    }
}

/// The programs' methods have one signature that can be cached, and a selector may have many.
#[test]
fn a_change_reaches_the_senders_of_every_signature() {
    use objrt::prelude::*;

    let _alone = crate::alone();
    let class = crate::subclass(Object::class()).register().unwrap();
    let (object, sink) = (class.instantiate(vec![]).unwrap(), Id::<classes::Sink>::default());
    let imps =
        [imp!(|_: &Object, _: &Object| -> u8 { 0 }), imp!(|_: &Object, _: &Object| -> u8 { 1 })];
    for (expected, imp) in (0..).zip(imps) {
        class.replace_method(sel!(meet:), imp).unwrap();
        let answers =
            [msg_send![object, meet: &object => u8], msg_send![object, meet: &sink => u8]];
        assert_eq!(answers, [expected; 2]);
    }
}
