use objrt::prelude::*;

#[objc_proxy(ClockProxy)]
trait Clock {
    fn now(&self) -> u8 {
        0
    }
}

#[objc_proxy(AlarmProxy)]
trait Alarm {
    fn set(&mut self) {}
}

impl Clock for std::cell::Cell<u8> {}
impl Alarm for std::rc::Rc<u8> {}

fn main() {
    ClockProxy::new(std::cell::Cell::new(0_u8)); //~
    AlarmProxy::new(std::rc::Rc::new(0_u8)); //~
    Mock::<ClockProxy>::new().expect(method!(AlarmProxy::set)); //~
    method!(ClockProxy::later); //~
}

fn copy(alarm: &AlarmProxy) {
    _ = alarm.clone(); //~
}
