//! Classes whose fields must stay on one thread.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::mpsc;
use std::thread;

use objrt::prelude::*;
use objrt::{Leak, LeakCause};
use objrt_tests::support::panic_message;
use objrt_tests::vehicles::Vehicle;

use crate::relay::redirect;

#[objc_class(extends = Vehicle, unsendable)]
#[derive(Default)]
struct Tram {
    asked: Rc<Cell<u32>>,
}

#[objc_class]
impl Tram {
    #[selector("numberOfWheels")]
    fn wheels(&self) -> u32 {
        self.asked.set(self.asked.get() + 1);
        8
    }

    fn count(tram: &Tram) -> u32 {
        tram.asked.get()
    }
}

fn elsewhere<R: Send>(body: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| scope.spawn(body).join().unwrap())
}

#[test]
fn a_warm_send_from_another_thread_is_refused() {
    let vehicle: Id<Vehicle> = Id::<Tram>::default().upcast();
    let proxy = redirect(&vehicle);
    let send = |to: &Object| try_msg_send![to, numberOfWheels => u32];
    for _ in 0..3 {
        assert_eq!([vehicle.wheels(), send(&vehicle).unwrap(), send(&proxy).unwrap()], [8; 3]);
    }
    elsewhere(|| {
        assert!(matches!(send(&vehicle), Err(SendError::WrongThread { .. })));
        assert!(matches!(send(&proxy), Err(SendError::WrongThread { .. })));
        assert!(panic_message(|| vehicle.wheels()).contains("unsendable"));
    });
    assert_eq!(vehicle.downcast_ref::<Tram>().unwrap().asked.get(), 9);
}

#[test]
fn another_thread_reaches_only_the_sendable_superclass() {
    let object: Id<Object> = Id::<Tram>::default().upcast();
    let pass = || try_msg_send![Tram::class(), count: &object => u32];
    assert_eq!([pass().unwrap(), pass().unwrap()], [0, 0]);
    elsewhere(|| {
        assert!(object.downcast_ref::<Tram>().is_none());
        assert!(object.clone().downcast::<Tram>().is_err());
        assert!(pass().is_err());
        assert!(object.downcast_ref::<Vehicle>().is_some());
        assert_eq!(msg_send![object, noun => String], "vehicle");
    });
}

#[test]
fn a_last_release_on_another_thread_leaks_and_is_reported() {
    let (report, reports) = mpsc::channel();
    let _token = Leak::on_report(move |leak| {
        if leak.class == Tram::class() {
            report.send(leak.cause).unwrap();
        }
    });
    let tram = Id::<Tram>::default();
    let (field, weak) = (tram.asked.clone(), Id::downgrade(&tram));
    let object: Id<Object> = tram.upcast();
    elsewhere(|| drop(object));
    assert_eq!(reports.try_iter().collect::<Vec<_>>(), [LeakCause::WrongThread]);
    assert_eq!((Rc::strong_count(&field), weak.upgrade()), (2, None));
}
