//! Results of every size and alignment, through a compiled method and each kind of interception.

use std::fmt::Debug;

use objrt::MethodRef;
use objrt::modes::{Instance, Ref};
use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked, note, notes};

use crate::agent_for;

#[derive(Debug, PartialEq)]
struct Nothing;

impl Drop for Nothing {
    fn drop(&mut self) {
        note("dropped");
    }
}

#[derive(Debug)]
struct Words<const COUNT: usize>([u64; COUNT], #[expect(dead_code, reason = "it counts")] Tracked);

#[derive(Debug)]
#[repr(align(512))]
struct Aligned(Words<2>);

fn words<const COUNT: usize>(drops: &Drops) -> Words<COUNT> {
    Words(std::array::from_fn(|index| u64::MAX - index as u64), drops.track())
}

#[objc_class]
#[derive(Default)]
struct Factory;

#[objc_class]
impl Factory {
    fn nothing(&self, _drops: &Drops) -> Nothing {
        Nothing
    }

    fn small(&self, drops: &Drops) -> Words<1> {
        words(drops)
    }

    fn large(&self, drops: &Drops) -> Words<31> {
        words(drops)
    }

    fn aligned(&self, drops: &Drops) -> Aligned {
        Aligned(words(drops))
    }

    fn text(&self, _drops: &Drops) -> String {
        "some text that is on the heap".to_owned()
    }
}

/// Makes eight sends, checks each result, and returns how many tracked values were dropped.
fn send_every_way<R: Debug + 'static>(
    method: MethodRef<Factory, Instance, (Ref<Drops>,), R>,
    is_right: fn(&R) -> bool,
) -> Result<usize, ClassError> {
    let (factory, drops) = (Id::new(Factory::default()), Drops::default());
    let agent = agent_for(&factory);
    let check = move |result: &R| {
        assert!(is_right(result) && std::ptr::from_ref(result).is_aligned(), "{result:?}");
    };
    let send = || [factory.as_ref(), agent.as_ref()].map(|to| check(&method.send(to, (&drops,))));
    send();
    let _typed = Hook::after(method, move |_, result| check(result)).on(&factory).install()?;
    send();
    let untyped = |priority| {
        let hook = Hook::selector(Factory::class(), method.selector(), Invocation::proceed);
        hook.on(&factory).priority(priority).install()
    };
    let _inner = untyped(-1)?;
    send();
    let _outer = untyped(1)?;
    send();
    Ok(drops.count())
}

#[test]
fn each_result_arrives_whole_and_drops_once() -> Result<(), ClassError> {
    fn is_whole<const COUNT: usize>(found: &Words<COUNT>) -> bool {
        found.0 == words::<COUNT>(&Drops::default()).0
    }

    assert_eq!([size_of::<Nothing>(), size_of::<Words<1>>(), size_of::<Words<31>>()], [0, 16, 256]);
    send_every_way(method!(Factory::nothing), |_| true)?;
    assert_eq!(notes(), ["dropped"; 8]);
    assert_eq!(send_every_way(method!(Factory::small), is_whole)?, 8);
    assert_eq!(send_every_way(method!(Factory::large), is_whole)?, 8);
    assert_eq!(send_every_way(method!(Factory::aligned), |found| is_whole(&found.0))?, 8);
    send_every_way(method!(Factory::text), |text| text == "some text that is on the heap")?;
    Ok(())
}
