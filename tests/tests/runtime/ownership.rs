//! By-value arguments and results drop exactly once, whatever becomes of the message.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use objrt::prelude::*;

use crate::relay::{redirect, relay};

/// Its count shows a leak as one too many, and a double drop as one too few.
type Parcel = Arc<()>;

/// Panics when dropped.
struct Bomb(#[allow(dead_code)] Parcel);

impl Drop for Bomb {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            panic!("boom");
        }
    }
}

#[objc_class]
#[derive(Default)]
struct Depot;

#[objc_class]
impl Depot {
    fn pass(&self, first: Parcel, _second: Parcel) -> Parcel {
        first
    }
    fn crate_up(&self, parcel: Parcel) -> [Parcel; 64] {
        std::array::from_fn(|_| parcel.clone())
    }
    fn look(&self, _parcel: &Parcel) {}
    fn lose(&self, _parcel: Parcel) -> Parcel {
        panic!("lost");
    }

    #[resolve_instance_method]
    fn resolve(_: Class, sel: Sel) -> bool {
        assert!(sel != sel!(stump:));
        false
    }
}

#[derive(Debug, PartialEq)]
enum Ending {
    Returns,
    Fails,
    Panics,
}

/// Runs `send` cold and warm, with a source of parcels, and checks that none is left or lost.
#[track_caller]
fn check<R>(ending: Ending, send: impl Fn(&dyn Fn() -> Parcel) -> Result<R, SendError>) {
    let spares = vec![Parcel::default(); 100];
    for _ in 0..3 {
        let run = || send(&|| spares[0].clone()).map(drop);
        let actual = match catch_unwind(AssertUnwindSafe(run)) {
            Ok(Ok(())) => Ending::Returns,
            Ok(Err(_)) => Ending::Fails,
            Err(_) => Ending::Panics,
        };
        assert_eq!((&actual, Arc::strong_count(&spares[0])), (&ending, spares.len()));
    }
}

fn to_depot(inv: &mut Invocation) -> Result<(), SendError> {
    inv.invoke_with_target(&Id::<Depot>::default())
}

fn copy_of_first(inv: &Invocation) -> Parcel {
    inv.arg::<Parcel>(0).unwrap().clone()
}

#[test]
fn on_every_route_to_a_method() {
    let depot = Id::<Depot>::default();
    let routes: [Id<Object>; 4] = [
        depot.clone().upcast(),
        redirect(&depot).upcast(),
        relay(to_depot).upcast(),
        relay(move |inv| inv.invoke_with_target_cloned(&depot)).upcast(),
    ];
    for to in routes {
        check(Ending::Returns, |new| try_msg_send![to, pass: new(), second: new() => Parcel]);
        check(Ending::Returns, |new| try_msg_send![to, pass: new(), second: new()]);
        check(Ending::Returns, |new| try_msg_send![to, crate_up: new()]);
        check(Ending::Fails, |new| try_msg_send![to, pass: new(), second: 0 => Parcel]);
        check(Ending::Fails, |new| try_msg_send![to, pass: new(), second: new() => u8]);
        check(Ending::Fails, |new| try_msg_send![to, unknown: new()]);
        check(Ending::Panics, |new| Ok(msg_send![to, unknown: new() => Parcel]));
        check(Ending::Panics, |new| try_msg_send![to, lose: new() => Parcel]);
        check(Ending::Panics, |new| try_msg_send![to, stump: new()]);
    }
}

#[test]
fn in_typed_calls() {
    let (depot, unplaced) = (Id::<Depot>::default(), Depot::default());
    check(Ending::Returns, |new| Ok(depot.pass(new(), new())));
    check(Ending::Panics, |new| Ok(depot.lose(new())));
    check(Ending::Panics, |new| Ok(unplaced.pass(new(), new())));
}

#[test]
fn when_nothing_receives_them() {
    let nobody: Option<Class> = None;
    check(Ending::Returns, |new| try_msg_send![nobody, take: new()]);
    check(Ending::Fails, |new| try_msg_send![nobody, take: new() => Sel]);
    check(Ending::Fails, |new| try_msg_send![Depot::default(), take: new()]);
    check(Ending::Returns, |new| try_msg_send![relay(|_| Ok(())), take: new()]);
    check(Ending::Fails, |new| try_msg_send![relay(|_| Ok(())), take: new() => Parcel]);
    check(Ending::Fails, |new| try_msg_send![relay(Invocation::invoke), take: new()]);
}

type Script = fn(&mut Invocation) -> Result<(), SendError>;

/// Things that a forwarder can do with `pass:second:`, each of which leaves a result.
const EDITS: [Script; 8] = [
    to_depot,
    |inv| inv.take_arg::<Parcel>(1).and_then(|parcel| inv.set_result(parcel)),
    |inv| inv.set_arg(1, copy_of_first(inv)).and_then(|()| to_depot(inv)),
    |inv| inv.set_result(copy_of_first(inv)).and_then(|()| to_depot(inv)),
    |inv| {
        inv.set_arg(1, Some(copy_of_first(inv))).unwrap_err();
        inv.set_arg(2, copy_of_first(inv)).unwrap_err();
        to_depot(inv)
    },
    |inv| {
        let spare = copy_of_first(inv);
        to_depot(inv)?;
        inv.set_arg(0, spare)?;
        to_depot(inv).unwrap_err();
        inv.take_result::<Parcel>().and_then(|result| inv.set_result(result))
    },
    |inv| {
        (0..20).for_each(|_| inv.push_arg(copy_of_first(inv)));
        to_depot(inv).unwrap_err();
        inv.set_result(copy_of_first(inv))
    },
    |inv| {
        // Only a sender that takes any result accepts this one, which is too large for the stack.
        _ = inv.set_result::<[Parcel; 64]>(std::array::from_fn(|_| copy_of_first(inv)));
        inv.set_result(copy_of_first(inv))
    },
];

#[test]
fn after_any_edit_whether_the_forwarder_then_returns_fails_or_panics() {
    let endings: [(fn() -> Ending, Script); 3] = [
        (|| Ending::Returns, |_| Ok(())),
        (|| Ending::Fails, |_| Err(SendError::other("no"))),
        (|| Ending::Panics, |_| panic!("no")),
    ];
    for (edit, (ending, end)) in EDITS.into_iter().flat_map(|edit| endings.map(|end| (edit, end))) {
        let to = relay(move |inv| edit(inv).map(|()| end(inv)).unwrap());
        check(ending(), |new| try_msg_send![to, pass: new(), second: new() => Parcel]);
        check(ending(), |new| try_msg_send![to, pass: new(), second: new()]);
    }
}

#[test]
fn when_pushed_or_lent() {
    let renaming = |sel, pushes| {
        relay(move |inv| {
            inv.set_selector(sel);
            (0..pushes).for_each(|_| inv.push_arg(copy_of_first(inv)));
            to_depot(inv)
        })
    };
    check(Ending::Returns, |new| try_msg_send![renaming(sel!(pass:second:), 1), go: new()]);
    check(Ending::Fails, |new| try_msg_send![renaming(sel!(pass:second:), 2), go: new()]);
    let lender = relay(|inv| inv.set_arg(0, copy_of_first(inv)).and_then(|()| to_depot(inv)));
    check(Ending::Returns, |new| try_msg_send![lender, look: &new()]);
}

#[test]
fn when_one_of_them_panics_as_it_drops() {
    let ignoring = relay(|_| Ok(()));
    let answering = relay(|inv| inv.set_result(copy_of_first(inv)));
    let overwriting = relay(|inv| {
        inv.set_result(Bomb(copy_of_first(inv)))?;
        inv.set_result(copy_of_first(inv))
    });
    let pushing = relay(|inv| {
        inv.push_arg(Bomb(copy_of_first(inv)));
        inv.push_arg(copy_of_first(inv));
        Ok(())
    });
    check(Ending::Panics, |new| try_msg_send![ignoring, a: new(), b: Bomb(new()), c: new()]);
    check(Ending::Panics, |new| try_msg_send![None::<Class>, a: Bomb(new()), b: new()]);
    check(Ending::Panics, |new| try_msg_send![answering, a: new(), b: Bomb(new()) => Parcel]);
    check(Ending::Panics, |new| try_msg_send![overwriting, a: new()]);
    check(Ending::Panics, |new| try_msg_send![pushing, a: new()]);
}
