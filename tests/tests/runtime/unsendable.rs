//! An unsendable class behind a sendable superclass, whose typed calls any thread can make.

use std::cell::Cell;
use std::rc::Rc;
use std::thread;

use objrt::prelude::*;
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
}

#[test]
fn another_thread_reaches_only_the_methods_of_the_superclass() {
    let vehicle: Id<Vehicle> = Id::<Tram>::default().upcast();
    let proxy = redirect(&vehicle);
    let send = |to: &Object| try_msg_send![to, numberOfWheels => u32];
    for _ in 0..3 {
        assert_eq!([vehicle.wheels(), send(&vehicle).unwrap(), send(&proxy).unwrap()], [8; 3]);
    }
    let elsewhere = || {
        assert!(matches!(send(&vehicle), Err(SendError::WrongThread { .. })));
        assert!(matches!(send(&proxy), Err(SendError::WrongThread { .. })));
        assert!(panic_message(|| vehicle.wheels()).contains("unsendable"));
        assert_eq!(msg_send![vehicle, noun => String], "vehicle");
    };
    thread::scope(|scope| scope.spawn(elsewhere).join().unwrap());
    assert_eq!(vehicle.downcast_ref::<Tram>().unwrap().asked.get(), 9);
}
