//! A route, read while it is reset and filled again.

use std::sync::Arc;

use super::{Payload, race};
use crate::runtime::hazard::Retired;
use crate::runtime::route::{Answer, Cached, Route};
use crate::shim::check_alone as check;

fn function(value: u32) -> Answer {
    Answer::Function(Payload::permanent(value))
}

fn chain(value: u32) -> Answer {
    Answer::Chain(Arc::new(Payload::new(value)))
}

fn refill(route: &Route, answer: &Answer) {
    route.reset(true, &mut Retired::default());
    route.fill(answer);
}

fn leading_to(answer: &Answer) -> Route {
    let route = Route::new();
    route.fill(answer);
    route
}

fn read(route: &Route) -> Option<u32> {
    Some(match route.cached()? {
        Cached::Forward => 0,
        Cached::Function(function) => function.read(),
        Cached::Chain(chain) => chain.load()?.read(),
    })
}

#[test]
fn a_new_function_is_seen_whole_and_an_older_one_never() {
    check(|| {
        let (_, (), seen) = race(leading_to(&function(1)), |own| refill(own, &function(2)), read);
        assert!(matches!(seen, None | Some(1 | 2)));
    });
    check(|| {
        let route = leading_to(&function(1));
        refill(&route, &chain(2));
        let (_, (), seen) = race(route, |route| refill(route, &function(3)), read);
        assert!(matches!(seen, None | Some(2 | 3)));
    });
}

#[test]
fn a_send_that_forwards_sees_what_the_resolver_did() {
    check(|| {
        let resolve = |(route, effect): &(Route, Payload)| {
            effect.write(1);
            route.fill(&Answer::Forward);
        };
        let send = |(route, effect): &(Route, Payload)| Some((read(route)?, effect.read()));
        let (_, (), seen) = race((Route::new(), Payload::new(0)), resolve, send);
        assert!(matches!(seen, None | Some((0, 1))));
    });
}

#[test]
fn a_known_miss_comes_with_what_the_resolver_did() {
    check(|| {
        let resolve = |(route, effect): &(Route, Payload)| {
            effect.write(1);
            route.set_present(false);
        };
        let ask = |(route, effect): &(Route, Payload)| Some((route.is_present()?, effect.read()));
        let (_, (), seen) = race((Route::new(), Payload::new(0)), resolve, ask);
        assert!(matches!(seen, None | Some((false, 1))));
    });
}
