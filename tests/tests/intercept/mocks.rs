//! Mocks of protocols, of classes and of live objects.

use std::thread;

use objrt::mock::{Anything, RefTo, Sequence};
use objrt::prelude::*;
use objrt_tests::support::{Drops, note, notes, panic_message};

use crate::{Agent, Greeter, assert_mentions, greeter, hooks_on, noting, ready};

#[objc_protocol]
trait Closable {
    fn close(&self);
}

#[objc_protocol]
trait Store: Closable {
    fn put(&self, key: &str, value: u32) -> bool;
    fn get(&self, key: String) -> Option<u32>;
    fn read(&self, into: &mut Vec<u8>) -> Result<usize, String>;
    fn register(&self, owner: Id<Object>);
    async fn fetch(&self, id: u32) -> String;

    #[optional]
    fn capacity(&self) -> usize {
        10
    }
}

fn store() -> Mock<dyn Store> {
    Mock::new()
}

fn failure<T: ?Sized>(mock: Mock<T>) -> String {
    mock.verify().unwrap_err().to_string()
}

#[test]
fn a_protocol_mock_answers_as_told() {
    let store = Mock::<dyn Store>::new();
    store.expect(method!(<dyn Store>::put)).times(1).returning(|_| true);
    store.expect(method!(<dyn Store>::get)).returning(|(key,)| key.parse().ok());
    store.expect(method!(<dyn Store>::read)).returning(|(into,)| {
        into.push(7);
        Ok(1)
    });
    store.expect(method!(<dyn Store>::fetch)).resolving(|(id,)| format!("#{id}"));
    store.expect(method!(<dyn Closable>::close));

    let (subject, mut bytes): (Id<dyn Store>, _) = (store.clone(), Vec::new());
    assert!(subject.put("a", 1));
    assert_eq!(msg_send![subject, get: String::from("5") => Option<u32>], Some(5));
    assert_eq!((subject.read(&mut bytes), bytes), (Ok(1), vec![7]));
    assert_eq!(ready(subject.fetch(3)), "#3");
    subject.close();
}

#[test]
fn a_protocol_mock_conforms_and_has_the_optional_methods_that_are_stubbed() {
    let (plain, stubbed) = (store(), store());
    stubbed.stub(method!(<dyn Store>::capacity)).returns(3);
    assert_eq!((plain.capacity(), stubbed.capacity()), (10, 3));
    assert!(plain.responds_to(sel!(close)) && !plain.responds_to(sel!(capacity)));
    assert!(plain.clone().upcast::<Object>().downcast::<dyn Closable>().is_ok());
    assert_eq!(plain.class(), stubbed.class());
}

#[test]
fn a_mock_responds_to_each_optional_method_that_is_stubbed_through_one_hook() {
    #[objc_protocol]
    trait Tap {
        #[optional]
        fn open(&self) {}
        #[optional]
        fn shut(&self) {}
        #[optional]
        fn drip(&self) {}
    }

    let tap = Mock::<dyn Tap>::new();
    tap.stub(method!(<dyn Tap>::open));
    let hooks = hooks_on(tap.class());
    tap.stub(method!(<dyn Tap>::shut));
    assert_eq!(hooks_on(tap.class()), hooks + 1);
    let selectors = [sel!(open), sel!(shut), sel!(drip)];
    assert_eq!(selectors.map(|selector| tap.responds_to(selector)), [true, true, false]);
}

#[test]
fn matchers_choose_among_expectations() {
    let (store, put) = (store(), method!(<dyn Store>::put));
    store.stub(put).returns(false);
    store.stub(put).with(("a", Anything)).returns(true);
    store.stub(put).matching(|&(_, value)| value > 100).returns(true);
    store.stub(method!(<dyn Store>::get)).with(("a",)).returns(Some(1));
    assert_eq!([store.put("a", 1), store.put("b", 1), store.put("b", 101)], [true, false, true]);
    assert_eq!(store.get("a".into()), Some(1));
}

#[test]
fn expectations_are_used_up_in_turn_before_a_stub() {
    let (store, get) = (store(), method!(<dyn Store>::get));
    store.expect(get).times(2).returns(Some(1));
    store.stub(get).returns(None);
    store.expect(get).times(1).returns(Some(2));
    assert_eq!([(); 4].map(|()| store.get(String::new())), [Some(1), Some(1), Some(2), None]);
}

#[test]
fn a_missing_call_panics_on_drop_and_shows_both_sides() {
    let line = line!() + 3;
    let text = panic_message(|| {
        let store = store().lenient();
        store.expect(method!(<dyn Store>::put)).with(("a", Anything)).times(2..=3);
        store.put("a", 1);
        store.put("b", 2);
    });
    let expected = format!(r#"put:value:("a", _): wanted 2 to 3, got 1, at {}:{line}"#, file!());
    let actual = format!(r#"put:value:("b", 2) at {}:{}"#, file!(), line + 2);
    assert_mentions(&text, &["mock of Store", "too few calls", &expected, &actual]);
}

#[test]
fn a_refused_call_fails_at_once_and_again_at_the_end() {
    type Call = fn(&dyn Store);
    let cases: [(Call, &str); 5] = [
        (|store| store.close(), "nothing is expected of that method"),
        (|store| _ = store.put("other", 1), "no expectation matches its arguments"),
        (|store| _ = store.put("once", 1) & store.put("once", 1), "one too many for exactly 1"),
        (|store| _ = store.get("never".into()), "one too many for exactly 0"),
        (|store| _ = store.read(&mut Vec::new()), "no `Default`"),
    ];
    for (call, why) in cases {
        let store = store();
        store.expect(method!(<dyn Store>::put)).with(("once", 1)).times(1);
        store.expect(method!(<dyn Store>::get)).with(("never",)).never();
        store.stub(method!(<dyn Store>::get));
        store.stub(method!(<dyn Store>::read));
        assert_mentions(
            &panic_message(|| call(&**store)),
            &[why, "expected calls", "actual calls"],
        );
        assert_mentions(&failure(store), &[why]);
    }
}

#[test]
fn a_crash_guard_does_not_hide_a_refusal() {
    let (store, scope) = (store(), Scope::new());
    let _guard = CrashGuard::new().within(&scope).install();
    assert_mentions(&panic_message(|| scope.run(|| store.close())), &["refused"]);
    assert_mentions(&failure(store), &["`close`"]);
}

#[test]
fn a_sequence_orders_calls_across_mocks() {
    let run = |calls: &[usize]| {
        let (mocks, sequence) = ([store(), store()], Sequence::new());
        for mock in &mocks {
            mock.expect(method!(<dyn Closable>::close)).in_sequence(&sequence);
        }
        calls.iter().for_each(|&index| _ = try_msg_send![*mocks[index], close]);
        mocks.map(|mock| mock.verify().err().map(|error| error.to_string()))
    };
    assert_eq!(run(&[0, 0, 1]), [None, None]);
    assert_mentions(run(&[1, 0, 1])[1].as_ref().unwrap(), &["must come after close()"]);
    assert_mentions(run(&[0, 1, 0])[0].as_ref().unwrap(), &["must come before close()"]);
}

#[test]
fn an_empty_range_of_calls_is_refused() {
    let store = store();
    let text = panic_message(|| store.stub(method!(<dyn Closable>::close)).times(0..0));
    assert_mentions(&text, &["empty"]);
}

#[test]
fn a_class_mock_runs_none_of_its_methods() {
    let person = Mock::of(Greeter::default());
    person.expect(method!(Greeter::greet)).returning(|(other,)| format!("yo {other}"));
    person.stub(method!(Object::description)).returns("a mock".into());
    assert_eq!((person.greet("Ann"), person.to_string()), ("yo Ann".into(), "a mock".into()));
    assert!(try_msg_send![*person, double: 1_i64].is_err());
    assert_mentions(&failure(person), &["mock of Greeter", "double:(1)"]);

    let lenient = Mock::of(Greeter::default()).lenient();
    assert_eq!((lenient.double(4), lenient.class()), (0, Greeter::class()));
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn a_partial_mock_changes_only_what_is_stubbed_and_only_while_it_lives() {
    let person = greeter();
    let _hook = noting(method!(Greeter::double), "hook").on(&person).install().unwrap();
    let mock = Mock::partial(&person);
    mock.stub(method!(Greeter::double)).with((1,)).returns(-1);
    mock.expect(method!(Greeter::greet)).times(1);
    assert_eq!((person.double(1), person.double(2), &*person.greet("A")), (-1, 4, "hello A"));
    drop(mock);
    assert_eq!(person.double(1), 2);
    assert_eq!(notes(), ["hook", "hook", "double", "greet", "hook", "double"]);
}

#[test]
fn a_forwarder_that_asks_itself_for_its_target_can_be_mocked() {
    #[objc_class(extends = Agent)]
    #[derive(Default)]
    struct Asking;
    #[objc_class]
    impl Asking {
        #[forwarding_target_for_selector]
        fn ask(&self, _: Sel) -> Option<Id<Object>> {
            self.client()
        }
    }

    let mock = Mock::partial(&Id::new(Asking::default()));
    mock.expect(method!(Asking::client)).returns(Some(greeter().upcast()));
    assert_eq!(msg_send![*mock, double: 2_i64 => i64], 4);
}

#[test]
fn a_mock_keeps_nothing_alive_even_if_its_test_panics() {
    #[objc_protocol]
    trait Registry {
        fn register(&self, owner: Id<Object>);
    }
    #[objc_class]
    struct Subject {
        registry: Id<dyn Registry>,
    }

    let (drops, class) = (Drops::default(), Mock::<dyn Registry>::new().class());
    let mut weak = Weak::new();
    let text = panic_message(|| {
        let (registry, captured) = (Mock::<dyn Registry>::new(), drops.track());
        let expectation = registry.expect(method!(<dyn Registry>::register)).times(5);
        expectation.returning(move |_| _ = &captured);
        let subject = Id::new(Subject { base: Object::new(), registry: registry.clone() });
        subject.registry.register(subject.clone().upcast());
        weak = Id::downgrade(&subject);
        assert_eq!(Id::strong_count(&subject), 1);
        assert!(hooks_on(class) > 0);
        panic!("the test's own failure");
    });
    assert_eq!(text, "the test's own failure");
    assert!(weak.upgrade().is_none());
    assert_eq!((drops.count(), hooks_on(class)), (1, 0));
}

#[test]
fn a_mock_may_be_passed_to_itself_and_called_from_its_own_answer() {
    let store = store();
    let this = store.clone();
    store.expect(method!(<dyn Store>::register)).returning(move |_| this.close());
    store.expect(method!(<dyn Closable>::close)).returning(|()| note("closed"));
    store.register(store.clone().upcast());
    assert_eq!(notes(), ["closed"]);
    let survivor = store.clone();
    drop(store);
    assert_eq!(Id::strong_count(&survivor), 1);
    assert_mentions(&panic_message(|| survivor.close()), &["`close`", "has ended"]);
}

#[test]
fn threads_share_a_mocks_count_exactly() {
    let store = store();
    store.expect(method!(<dyn Closable>::close)).times(100);
    let accepted: usize = thread::scope(|threads| {
        let call = || (0..40).filter(|_| try_msg_send![*store, close].is_ok()).count();
        [(); 3].map(|()| threads.spawn(call)).map(|thread| thread.join().unwrap()).iter().sum()
    });
    assert_eq!(accepted, 100);
    assert_mentions(&failure(store), &["one too many", "(88 earlier)"]);
}

#[test]
fn a_method_of_another_signature_cannot_be_mocked() {
    #[objc_protocol]
    trait Doubler {
        fn double(&self, number: u8) -> u8;
    }

    let mock = Mock::partial(&greeter().assume_protocol::<dyn Doubler>());
    let text = panic_message(|| mock.expect(method!(<dyn Doubler>::double)));
    assert_mentions(&text, &["cannot mock", "fn(i64) -> i64"]);
}

#[test]
fn a_mock_an_observer_and_a_hook_share_one_setter() -> Result<(), ClassError> {
    #[objc_class]
    #[derive(Default)]
    struct Lamp {
        #[property]
        watts: Prop<u8>,
    }

    let (lamp, setter) = (Id::new(Lamp::default()), method!(Lamp::set_watts));
    let mock = Mock::partial(&lamp);
    mock.expect(setter).with((20,)).times(1);
    let _observer = property!(Lamp::watts).observe(&lamp, |_, _, new| note(new.to_string()));
    let _hook = Hook::before(setter, |_, (watts,)| *watts *= 2).install()?;
    lamp.set_watts(10);
    drop(mock);
    lamp.set_watts(15);
    assert_eq!(notes(), ["20", "30"]);
    Ok(())
}

#[test]
fn a_proxy_can_be_partly_mocked() {
    let real = store().lenient();
    let proxy = Id::new(WeakProxy::new(&real)).assume_protocol::<dyn Store>();
    let mock = Mock::partial(&proxy);
    mock.expect(method!(<dyn Store>::capacity)).returns(1);
    real.expect(method!(<dyn Store>::put)).returns(true);
    assert_eq!((proxy.capacity(), proxy.put("a", 1)), (1, true));
}

#[test]
fn a_mock_receives_messages_by_selector() {
    let store = store();
    store.expect(method!(<dyn Store>::put)).times(..2).returns(true);
    assert!(msg_send![store, put: "age", value: 7_u32 => bool]);
    assert!(try_msg_send![store, put: "age", value: 7_u32 => bool].is_err());
    assert!(store.verify().is_err());
}

#[test]
fn borrowed_arguments_match_owned_values_and_a_result_need_not_be_clone() {
    #[derive(Debug, PartialEq)]
    struct Order(u32);

    #[objc_protocol]
    trait Till {
        fn amend(&self, old: &Order, new: &mut Order) -> Order;
    }

    let till = Mock::<dyn Till>::new();
    for n in [1, 2] {
        till.expect(method!(<dyn Till>::amend))
            .with((RefTo(Order(n)), RefTo(Order(0))))
            .returns_once(Order(n * 10));
    }
    assert_eq!(till.amend(&Order(2), &mut Order(0)), Order(20));
    assert_mentions(
        &till.verify().unwrap_err().to_string(),
        &["(Order(1), Order(0))", "exactly 1"],
    );
}

#[test]
fn an_ended_mock_never_runs_a_real_method() {
    let (strict, lenient) = (Mock::of(Greeter::default()), Mock::of(Greeter::default()).lenient());
    for mock in [&strict, &lenient] {
        mock.stub(method!(Greeter::double)).returns(7);
    }
    let survivors = [strict.clone(), lenient.clone()];
    drop((strict, lenient));
    assert_mentions(&panic_message(|| survivors[0].double(1)), &["`double:`", "has ended"]);
    assert!(try_msg_send![survivors[0], greet: "Ann"].is_err());
    assert_eq!((survivors[1].double(1), survivors[1].greet("Ann")), (0, String::new()));
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn a_lenient_mock_gives_an_async_method_its_outputs_default() {
    assert_eq!(ready(store().lenient().fetch(1)), "");
}

#[test]
fn a_mocked_objects_dealloc_reaches_no_real_method_and_is_not_refused() {
    #[objc_class(extends = Greeter)]
    #[derive(Default)]
    struct Polite;
    #[objc_class]
    impl Polite {
        #[dealloc]
        fn leave(&self) {
            note(format!("{:?}", self.greet("all")));
        }
    }

    drop(Mock::of(Polite::default()));
    assert_eq!(notes(), [r#""""#]);
}

#[test]
fn showing_an_argument_or_a_matcher_is_no_call() {
    #[objc_class(extends = Greeter)]
    #[derive(Default)]
    struct Talker;
    #[objc_class]
    impl Talker {
        fn description(&self) -> String {
            self.greet("log")
        }
    }
    #[derive(Clone, PartialEq)]
    struct Badge(Id<Talker>);
    impl std::fmt::Debug for Badge {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str(&self.0.shout("badge".into()))
        }
    }
    #[objc_protocol]
    trait Table {
        fn seat(&self, guest: &Talker, others: Vec<Id<Talker>>, badge: Badge);
    }

    let talker = Id::new(Talker::default());
    let (guest, table) = (Mock::partial(&talker).strict(), Mock::<dyn Table>::new());
    guest.expect(method!(Talker::shout)).returns("FAKE".into());
    let (others, badge) = (vec![talker.clone()], Badge(talker.clone()));
    table
        .expect(method!(<dyn Table>::seat))
        .with((Anything, others.clone(), badge.clone()))
        .times(2);
    table.seat(&talker, others, badge);
    assert_eq!(notes(), [""; 0]);
    assert_mentions(&failure(guest), &["too few calls of shout:", "actual calls: none"]);
    assert_mentions(&failure(table), &["(<Talker: 0x", "[<Talker: 0x", "BADGE"]);
}

#[test]
fn a_checkpoint_checks_the_calls_so_far_and_starts_afresh() {
    let (mut store, get) = (store(), method!(<dyn Store>::get));
    store.expect(get).returns(Some(1));
    store.stub(method!(<dyn Store>::capacity)).returns(3);
    assert_eq!((store.get("a".into()), store.capacity()), (Some(1), 3));
    store.checkpoint();

    store.expect(get).times(2).returns(Some(2));
    assert_eq!((store.get("b".into()), store.capacity()), (Some(2), 10));
    let text = panic_message(|| store.checkpoint());
    assert!(text.contains("too few calls") && !text.contains(r#""a""#), "{text}");

    assert_mentions(&panic_message(|| store.get("c".into())), &["nothing is expected"]);
    assert_mentions(&failure(store), &["expected calls: none"]);
}

#[test]
fn an_answer_may_change_or_give_up_what_it_has_captured() {
    let (store, mut count, text) = (store(), 0, String::from("once"));
    store.expect(method!(<dyn Store>::get)).returning_mut(move |_| {
        count += 1;
        Some(count)
    });
    store.expect(method!(<dyn Store>::read)).returning_once(move |(into,)| {
        into.push(1);
        Err(text)
    });
    thread::scope(|threads| (0..4).for_each(|_| _ = threads.spawn(|| store.get(String::new()))));
    assert_eq!(store.get(String::new()), Some(5));
    assert_eq!(store.read(&mut Vec::new()), Err("once".into()));
}

#[test]
fn an_answer_that_cannot_run_again_refuses_the_call() {
    let (looping, spent) = (store(), store());
    let this = looping.clone();
    looping.expect(method!(<dyn Closable>::close)).returning_mut(move |()| this.close());
    spent.expect(method!(<dyn Closable>::close)).returning_once(|()| {}).times(2);
    spent.close();
    for (mock, why) in [(looping, "is already running"), (spent, "was for one call")] {
        assert_mentions(&panic_message(|| mock.close()), &[why]);
        assert_mentions(&failure(mock), &[why]);
    }
}

#[test]
fn a_local_predicate_matches_only_on_its_thread() {
    let (store, wanted) = (store().lenient(), std::rc::Rc::new(7));
    let put = store.expect(method!(<dyn Store>::put));
    put.matching_local(move |&(_, value)| value == *wanted).returns(true);
    let elsewhere = thread::scope(|threads| threads.spawn(|| store.put("a", 7)).join().unwrap());
    assert_eq!([store.put("a", 7), store.put("a", 8), elsewhere], [true, false, false]);
}
