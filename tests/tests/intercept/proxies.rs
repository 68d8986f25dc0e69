//! The proxy root class, and the weak, lazy and multicast proxies.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked, note, notes, panic_message};

use crate::{Greeter, agent_for, assert_mentions, greeter};

#[objc_protocol]
trait Listener {
    fn hear(&self, word: String, receipt: Tracked) -> String;
}

#[objc_class]
struct Ear {
    name: &'static str,
}

#[objc_class]
impl Listener for Ear {
    fn hear(&self, word: String, _receipt: Tracked) -> String {
        note(format!("{} {word}", self.name));
        self.name.to_owned()
    }
}

fn ear(name: &'static str) -> Id<Ear> {
    Id::new(Ear { base: Object::new(), name })
}

#[test]
fn a_proxy_forwards_even_the_root_classs_questions() {
    let person = greeter();
    let proxy = Id::new(WeakProxy::new(&person));
    assert!(proxy.responds_to(sel!(greet:)) && !proxy.responds_to(sel!(fly)));
    assert!(proxy.is_kind_of(Greeter::class()));
    assert_eq!(proxy.to_string(), person.to_string());
    let signature = |object: &Object| object.method_signature_for_selector(sel!(greet:));
    assert_eq!(signature(&proxy), signature(&person));
    assert_eq!(proxy.class(), WeakProxy::class());
    assert!(proxy.clone().upcast::<Object>().downcast::<Greeter>().is_err());
}

#[test]
fn the_proxy_root_starts_its_own_tree() {
    assert_eq!(Class::named("WeakProxy").unwrap().superclass(), Some(Proxy::class()));
    assert_eq!(Proxy::class().superclass(), None);
    assert!(!Proxy::class().responds_to(sel!(fly)));
    let (bare, other) = (Id::new(Proxy::default()), Id::new(Proxy::default()));
    assert_mentions(&panic_message(|| bare.description()), &["-[Proxy description]: unrecognized"]);
    assert!(bare == bare.clone() && bare != other && bare.hash() != other.hash());
}

#[test]
fn a_proxy_with_no_target_still_answers_the_root_classs_questions() {
    let proxy = Id::new(WeakProxy::new(&greeter()));
    assert!(proxy.target().is_none() && !proxy.responds_to(sel!(greet:)));
    assert!(!proxy.is_kind_of(Greeter::class()) && !proxy.is_member_of(Greeter::class()));
    assert!(!proxy.conforms_to(Protocol::of::<dyn Listener>()));
    assert!(proxy.method_signature_for_selector(sel!(greet:)).is_none());
    assert!(proxy.description().starts_with("<WeakProxy: "));
}

#[test]
fn a_running_call_keeps_a_weak_proxys_target_alive() -> Result<(), ClassError> {
    let person = greeter();
    let (proxy, weak) = (Id::new(WeakProxy::new(&person)), Id::downgrade(&person));
    let (owner, watcher) = (Mutex::new(Some(person.clone())), weak.clone());
    let hook = Hook::before(method!(Greeter::double), move |_, _| {
        owner.lock().unwrap().take();
        assert!(watcher.upgrade().is_some());
    });
    hook.on(&person).install()?.keep();
    drop(person);
    assert_eq!(msg_send![proxy, double: 2_i64 => i64], 4);
    assert!(weak.upgrade().is_none());
    Ok(())
}

#[test]
fn a_proxy_behind_a_protocol_can_be_hooked() -> Result<(), ClassError> {
    let target = ear("left");
    let proxy = Id::new(WeakProxy::new(&target)).assume_protocol::<dyn Listener>();
    let hook = Hook::after(method!(<dyn Listener>::hear), |_, name| name.push('!'));
    let _token = hook.on(&proxy).install()?;
    assert_eq!(proxy.hear("a".into(), Tracked::default()), "left!");
    assert_eq!(target.hear("a".into(), Tracked::default()), "left");
    Ok(())
}

#[test]
fn a_lazy_proxy_makes_one_target_and_retries_after_a_panic() {
    let attempts = Arc::new(AtomicUsize::new(0));
    let counted = attempts.clone();
    let proxy = Id::new(LazyProxy::new(move || {
        assert!(counted.fetch_add(1, SeqCst) > 0, "not yet");
        greeter()
    }));
    assert_eq!(attempts.load(SeqCst), 0);
    assert_eq!(panic_message(|| msg_send![proxy, double: 1_i64]), "not yet");
    assert_eq!(msg_send![proxy, double: 1_i64 => i64], 2);
    assert_eq!(attempts.load(SeqCst), 2);
}

#[test]
fn threads_that_race_to_a_lazy_proxy_share_one_target() {
    let proxy = Id::new(LazyProxy::new(|| {
        thread::yield_now();
        greeter()
    }));
    thread::scope(|threads| {
        let racers = [(); 4].map(|()| threads.spawn(|| proxy.description()));
        let seen = racers.map(|racer| racer.join().unwrap());
        assert_eq!(seen, [(); 4].map(|()| proxy.target().unwrap().description()));
    });
}

#[test]
fn a_lazy_proxy_refuses_a_message_from_its_own_maker() {
    static PROXY: OnceLock<Id<LazyProxy>> = OnceLock::new();
    let proxy = PROXY.get_or_init(|| {
        Id::new(LazyProxy::new(|| {
            note(try_msg_send![PROXY.get(), description].unwrap_err().to_string());
            greeter()
        }))
    });
    assert!(proxy.responds_to(sel!(greet:)));
    assert_mentions(&notes()[0], &["-[LazyProxy description]", "makes this proxy's target"]);
}

#[test]
fn a_multicast_reaches_each_live_target_that_understands() {
    let (all, drops) = (Id::new(MulticastProxy::new().with_defaults()), Drops::default());
    let (left, right, far, deaf) = (ear("left"), ear("right"), ear("far"), greeter());
    let agent = agent_for(&far);
    for target in [left.as_ref(), right.as_ref(), left.as_ref(), agent.as_ref(), deaf.as_ref()] {
        all.add_target(target);
    }
    let listener = all.clone().assume_protocol::<dyn Listener>();
    assert_eq!(listener.hear("a".into(), drops.track()), "far");
    assert_eq!(notes(), ["left a", "right a", "far a"]);
    assert!(all.responds_to(sel!(hear:receipt:)) && all.responds_to(sel!(greet:)));
    assert!(all.conforms_to(Protocol::of::<dyn Listener>()) && !all.responds_to(sel!(fly)));
    assert!(matches!(try_msg_send![all, fly], Err(SendError::Unrecognized { .. })));

    drop((left, agent, deaf));
    let before = drops.count();
    assert_eq!(listener.hear("b".into(), drops.track()), "right");
    assert_eq!(drops.count() - before, 1, "a sole target needs no clone");
    all.remove_target(&right);
    assert_eq!(listener.hear("c".into(), drops.track()), "");
    assert_eq!(notes(), ["right b"]);
}

#[test]
fn a_multicast_of_what_cannot_be_cloned_reaches_nobody() {
    struct Unique;

    let (all, targets) = (Id::new(MulticastProxy::new()), [ear("left"), ear("right")]);
    targets.iter().for_each(|target| all.add_target(target));
    let error = try_msg_send![all, hear: String::new(), receipt: Unique].unwrap_err();
    assert_mentions(&error.to_string(), &["`Unique: Clone`"]);
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn a_multicast_that_contains_itself_is_a_cycle() {
    let all = Id::new(MulticastProxy::new());
    all.add_target(&all);
    assert!(matches!(try_msg_send![all, fly], Err(SendError::ForwardingCycle { .. })));
    assert!(try_msg_send![all, respondsToSelector: sel!(fly) => bool].is_err());
}
