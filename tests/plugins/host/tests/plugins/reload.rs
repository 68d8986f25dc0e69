//! What a reload changes, and what it keeps.

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::task::{Context, Poll, Waker};
use std::time::Duration;
use std::{future, thread};

use api::{Creature, Forecast, Hunter, note, take_notes};
use objrt::MethodFuture;
use objrt::prelude::*;
use serde_json::json;

use crate::{Callback, alone, creature, make, names};

#[test]
fn objects_keep_their_identity_fields_hooks_and_observers() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let (fox, other) = (creature("Fox"), creature("Fox"));
        let class = fox.class();
        fox.set_energy(5);
        fox.set_value_for_key("den", Value::from("hill")).unwrap();
        let shout = Hook::new(method!(Creature::speak), |_, (), next| next.call(()) + "!");
        let _on_object = shout.on(&fox).install().unwrap();
        let _on_class = Hook::selector(class, sel!(version), |invocation| {
            note("version");
            invocation.proceed()
        })
        .install();
        let _observer = property!(Creature::energy)
            .observe(&fox, |_, old, new| note(format!("{old} to {new}")));
        assert_eq!((fox.speak(), other.speak()), ("... yip1!".into(), "... yip1".into()));

        slot.reload(&mut plugin, "animals-v2").unwrap();
        take_notes();
        assert_eq!((fox.speak(), other.speak()), ("... yip2!".into(), "... yip2".into()));
        assert_eq!((fox.class(), Class::named("Fox")), (class, Ok(class)));
        assert_eq!(fox.value_for_key("den").unwrap().as_str(), Some("hill"));
        assert_eq!(msg_send![fox, sum => u32], 202);
        fox.set_energy(6);
        assert_eq!(take_notes(), ["version", "5 to 6"]);
        assert_eq!(msg_send![class, species => String], "vulpes 2");
        assert!(msg_send![fox, is_kin: make("Fox") => bool]);
    });
}

#[test]
fn typed_calls_and_super_calls_from_old_code_run_the_new_methods() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let fox = make("Fox");
        let first = msg_send![fox, callback => Callback];
        (0..3).for_each(|_| assert_eq!(first(), "1: ... yip1, ... yip1, true"));
        slot.reload(&mut plugin, "animals-v2").unwrap();
        let second = msg_send![fox, callback => Callback];
        for _ in 0..3 {
            assert_eq!(first(), "1: ... yip2, ... yip2, true");
            assert_eq!(second(), "2: ... yip2, ... yip2, true");
        }
        slot.reload(&mut plugin, "animals").unwrap();
        (0..3).for_each(|_| assert_eq!(second(), "2: ... yip1, ... yip1, true"));
    });
}

#[test]
fn methods_and_classes_come_and_go() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let (fox, dodo) = (creature("Fox"), creature("Dodo"));
        let old_code = msg_send![fox, old_sum => Callback];
        assert!(!fox.responds_to(sel!(added)) && fox.responds_to(sel!(removed)));
        assert_eq!(fox.downcast_ref::<dyn Hunter>().unwrap().boast(), "the best");

        slot.reload(&mut plugin, "animals-v2").unwrap();
        assert!(fox.responds_to(sel!(added)) && !fox.responds_to(sel!(removed)));
        assert!(try_msg_send![fox, removed => u32].is_err());
        assert!(std::panic::catch_unwind(|| msg_send![make("Fox"), removed => u32]).is_err());
        assert_eq!(old_code(), "10", "only the old build's code still reaches the method");
        assert!(try_msg_send![dodo, gills => bool].is_err());
        assert_eq!(fox.downcast_ref::<dyn Hunter>().unwrap().boast(), "I catch 2 mice");
        assert_eq!(names(Creature::class().subclasses()), ["Fox", "Owl", "Twin"]);
        assert!(Class::named("Dodo").is_err());
        assert_eq!((dodo.speak(), dodo.sleep()), ("doo".into(), "snore 2".into()));
        assert_eq!(Creature::class().category_conflicts(), []);
        assert!(fox.class().methods().iter().all(|method| !method.is_shadowed()));

        slot.reload(&mut plugin, "animals").unwrap();
        assert_eq!(Class::named("Dodo"), Ok(dodo.class()));
        assert!(Class::named("Owl").is_err());
        assert_eq!(fox.downcast_ref::<dyn Hunter>().unwrap().boast(), "the best");
    });
}

#[test]
fn a_classs_other_code_is_replaced_too() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let (cub, burrow) = (make("Cub"), make("Burrow"));
        assert_eq!(msg_send![cub, show => String], "Fox 1");
        assert_eq!(msg_send![burrow, visit => u32], 1);
        slot.reload(&mut plugin, "animals-v2").unwrap();
        assert_eq!(msg_send![cub, show => String], "Fox 2");
        assert_eq!(make("Cub").value_for_key("den").unwrap().as_str(), Some("den 2"));
        assert_eq!(msg_send![burrow, visit => u32], 3);
        let elsewhere = || try_msg_send![burrow, visit => u32].is_err();
        assert!(thread::scope(|scope| scope.spawn(elsewhere).join().unwrap()));
        take_notes();
        drop(cub);
        assert_eq!(take_notes(), ["dealloc 2"]);
    });
}

#[test]
fn a_protocol_stays_one_protocol_and_gets_new_defaults() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let (sly, fox, plain) = (plugin.protocols()[1], make("Fox"), make("Creature"));
        Creature::class().add_protocol(sly);
        assert_eq!([&fox, &plain].map(|own| msg_send![own, trick => u32]), [1, 1]);
        slot.reload(&mut plugin, "animals-v2").unwrap();
        assert_eq!((plugin.protocols()[1], Protocol::named("Sly")), (sly, Ok(sly)));
        assert_eq!(sly.methods().len(), 2);
        assert_eq!([&fox, &plain].map(|own| msg_send![own, trick => u32]), [2, 2]);
        assert_eq!(msg_send![fox, new_trick => u32], 20);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn instantiations_of_generic_classes_are_replaced() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let stores = || msg_send![make("Fox"), stores => Vec<Id<Object>>];
        let labels =
            |all: &[Id<Object>]| names(all.iter().map(|own| msg_send![own, label => String]));
        let old = stores();
        assert_eq!(labels(&old), ["7 in 1", "tag 1"]);
        slot.reload(&mut plugin, "animals-v2").unwrap();
        assert_eq!(labels(&old), ["7 in 2", "tag 2"]);
        assert_eq!(stores()[0].class(), old[0].class());
    });
}

#[test]
fn a_generic_class_is_saved_by_the_latest_build() {
    alone(|slot| {
        let mut plugin = slot.load("customs");
        let parcel = msg_send![make("Desk"), parcel => Id<Object>];
        assert_eq!(json!(parcel), json!({"Parcel<u8>": [7, 1]}));
        slot.reload(&mut plugin, "customs-v2").unwrap();
        assert_eq!(json!(parcel), json!({"Parcel<u8>": [7, 2]}));
    });
}

#[test]
fn each_build_hears_of_it_and_takes_what_its_loads_installed_with_it() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let weather = api::weather();
        assert_eq!(take_notes(), ["load 1"]);
        for (version, next) in [(1, "animals-v2"), (2, "animals"), (1, "animals-v2")] {
            assert_eq!(weather.degrees(), u64::from(version) * 1000 + 20);
            assert_eq!(msg_send![weather, season => u32], version);
            weather.tomorrow();
            msg_send![weather, hail];
            assert_eq!(take_notes(), [format!("hook {version}"), format!("guard {version}")]);
            slot.reload(&mut plugin, next).unwrap();
            let new = 3 - version;
            let heard =
                [format!("load {new}"), format!("reloaded {new}"), format!("unloaded {version}")];
            assert_eq!(take_notes(), heard);
        }
    });
}

#[test]
fn the_hosts_own_changes_to_a_plugins_class_stay() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let fox = creature("Fox");
        let class = fox.class();
        class.replace_method(sel!(speak), imp!(|_: &Object| -> String { "hush".into() })).unwrap();
        class.exchange_methods(sel!(version), sel!(sum)).unwrap();
        class.exchange_methods(sel!(version), sel!(sum)).unwrap();
        class.exchange_methods(sel!(prey), sel!(sleep)).unwrap();
        let built = ClassBuilder::new("Fennec", class).register().unwrap().instantiate([]).unwrap();
        slot.reload(&mut plugin, "animals-v2").unwrap();
        assert_eq!((fox.speak(), fox.sleep()), ("hush".into(), "2 mice".into()));
        assert_eq!(msg_send![fox, prey => String], "snore 2");
        assert_eq!(msg_send![built, version => u32], 2);
    });
}

#[test]
fn a_mock_and_a_borrowing_method_work_across_a_reload() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let fox = creature("Fox");
        let mock = Mock::partial(&fox);
        mock.expect(method!(Creature::sleep)).times(2).returns("awake".to_owned());
        assert_eq!(fox.sleep(), "awake");
        assert_eq!(msg_send![fox, name => &str], "one");
        slot.reload(&mut plugin, "animals-v2").unwrap();
        assert_eq!((fox.sleep(), fox.speak()), ("awake".into(), "... yip2".into()));
        assert_eq!(msg_send![fox, name => &str], "two");
    });
}

#[test]
fn a_method_that_is_no_longer_exported_cannot_be_called_by_json() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let fox = make("Fox");
        let call = |name| fox.perform_json(name, json!([])).ok();
        assert_eq!((call("secret"), call("public")), (Some(json!(1)), Some(json!(1))));
        slot.reload(&mut plugin, "animals-v2").unwrap();
        assert_eq!((call("secret"), call("public")), (None, Some(json!(2))));
    });
}

#[test]
fn a_pending_future_finishes_its_old_body_and_sends_to_the_new_methods() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let (fox, is_open) = (make("Fox"), Arc::new(AtomicBool::new(false)));
        let wait = || {
            let is_open = is_open.clone();
            let gate: MethodFuture<()> = Box::pin(future::poll_fn(move |_| {
                if is_open.load(Ordering::Relaxed) { Poll::Ready(()) } else { Poll::Pending }
            }));
            msg_send![fox, wait: gate => MethodFuture<String>]
        };
        let context = &mut Context::from_waker(Waker::noop());
        let mut pending = pin!(wait());
        assert!(pending.as_mut().poll(context).is_pending());
        slot.reload(&mut plugin, "animals-v2").unwrap();
        is_open.store(true, Ordering::Relaxed);
        assert_eq!(pending.poll(context), Poll::Ready("1: 1 then 2, 202".into()));
        assert_eq!(pin!(wait()).poll(context), Poll::Ready("2: 2 then 2, 202".into()));
    });
}

#[test]
fn async_methods_finish_after_their_removal_and_come_under_hooks_and_guards() {
    fn finish<T>(mut future: MethodFuture<T>) -> Poll<T> {
        future.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }

    alone(|slot| {
        let mut plugin = slot.load("animals");
        let fox = make("Fox");
        let doze = || msg_send![fox, doze => MethodFuture<String>];
        assert_eq!(finish(doze()), Poll::Ready("hens 1".into()));
        let unpolled = doze();
        slot.reload(&mut plugin, "animals-v2").unwrap();
        assert_eq!(finish(unpolled), Poll::Ready("hens 1".into()));

        let _guard =
            CrashGuard::new().catching_panics(plugin.pointcut()).on_report(|_| ()).install();
        let _hook = Hook::selector(fox.class(), sel!(wait:), |invocation| {
            note(format!("async: {}", invocation.is_async()));
            invocation.proceed()
        })
        .install();
        let gate: MethodFuture<()> = Box::pin(async {});
        let unpolled = msg_send![fox, wait: gate => MethodFuture<String>];
        slot.reload(&mut plugin, "animals").unwrap();
        take_notes();
        assert_eq!(finish(unpolled), Poll::Ready("1: 1 then 1, 111".into()));
        assert_eq!(take_notes(), ["async: true"]);
        assert_eq!(finish(msg_send![fox, choke => MethodFuture<Option<u32>>]), Poll::Ready(None));
    });
}

#[test]
fn another_threads_send_waits_for_the_new_builds_load() {
    static SENDER: Mutex<Option<(mpsc::Sender<()>, mpsc::Receiver<u32>)>> = Mutex::new(None);

    alone(|slot| {
        let mut plugin = slot.load("animals");
        let (fox, (start, started), (answer, answers)) =
            (make("Fox"), mpsc::channel(), mpsc::channel());
        assert_eq!(msg_send![fox, version => u32], 1);
        thread::spawn(move || {
            started.recv().unwrap();
            answer.send(msg_send![fox, version => u32])
        });
        *SENDER.lock().unwrap() = Some((start, answers));
        *api::DURING_LOAD.lock().unwrap() = Some(|| {
            // This thread's own sends go through, and must not open a way for the other's.
            assert_eq!(creature("Fox").speak(), "... yip2");
            let sender = SENDER.lock().unwrap();
            let (start, answers) = sender.as_ref().unwrap();
            start.send(()).unwrap();
            let waited = answers.recv_timeout(Duration::from_millis(200));
            assert_eq!(waited, Err(mpsc::RecvTimeoutError::Timeout));
        });
        slot.reload(&mut plugin, "animals-v2").unwrap();
        assert_eq!(SENDER.lock().unwrap().as_ref().unwrap().1.recv(), Ok(2));
    });
}

#[test]
fn classes_are_matched_by_path_when_a_crates_type_ids_change() {
    alone(|slot| {
        let mut plugin = slot.load("simple");
        let snail = creature("Snail");
        snail.set_value_for_key("pace", Value::from(4_u32)).unwrap();
        slot.reload(&mut plugin, "simple-other-ids").unwrap();
        assert_eq!(
            (snail.speak(), Class::named("Snail")),
            ("slower at 4".into(), Ok(snail.class()))
        );
        let object: &Object = &snail;
        assert!(msg_send![make("Snail"), is_snail: object => bool]);
        assert_eq!(msg_send![snail, degrees => u64], 41);
    });
}
