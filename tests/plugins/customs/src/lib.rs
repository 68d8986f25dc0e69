//! A small plugin with hooks, and with traits behind `dyn`. Each `cfg` is one edit.

#![forbid(unsafe_code)]

use api::Gate;
use objrt::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

objrt::plugin!();

const VERSION: u32 = if cfg!(v2) { 2 } else { 1 };

fn stamp(mark: char) -> Hook {
    Hook::after(method!(Gate::stamps), move |_, text| *text += &format!("{mark}{VERSION}"))
}

#[objc_category(Customs)]
impl api::Weather {
    #[load]
    fn load() {
        let pause = || {
            let during = *api::DURING_LOAD.lock().unwrap();
            during.inspect(|during| during());
        };
        pause();
        stamp('a').install().unwrap().keep();
        pause();
        *api::TOKEN.lock().unwrap() = Some(stamp('b').install().unwrap());
        stamp('c').within(&api::NIGHT).install().unwrap().keep();
        let later = method!(Gate::later_stamps);
        let hook = Hook::after_await(later, |_, text| *text += &format!("d{VERSION}"));
        hook.install().unwrap().keep();
        let rescuer = objrt::on_failed_send(|call, _| {
            api::note(format!("rescuer {VERSION}"));
            call.set_result(VERSION).map(|()| true)
        });
        rescuer.keep();
        pause();
    }
}

macro_rules! seal {
    ($($supertrait:path)?) => {
        #[objc_proxy(SealProxy)]
        trait Seal: Send + Sync $(+ $supertrait)? {
            #[cfg(proxy_method)]
            fn width(&self) -> usize {
                8
            }

            fn text(&self) -> String {
                format!("wax {VERSION}")
            }
        }
    };
}

#[cfg(not(proxy_supertrait))]
seal!();
#[cfg(proxy_supertrait)]
seal!(std::fmt::Debug);

#[derive(Debug)]
struct Wax;

impl Seal for Wax {}

#[objc_protocol]
trait Paper {
    #[cfg(protocol_method)]
    fn pages(&self) -> u32 {
        1
    }
}

/// Its vtable, with that of `Paper`, is in a message.
#[objc_protocol]
trait Passport: Paper {}

/// It is only ever behind an `Id`, so its methods may change.
#[objc_protocol]
trait Visitor {
    #[cfg(v2)]
    fn wave(&self) {}
}

#[objc_class]
struct Desk {
    seal: SealProxy,
    _next: Option<Id<dyn Visitor>>,
}

#[objc_class]
impl Desk {
    #[constructor]
    fn new() -> Self {
        Self { base: Object::new(), seal: SealProxy::new(Wax), _next: None }
    }

    fn text(&self) -> String {
        format!("{} at desk {VERSION}", self.seal.text())
    }

    fn check(&self, _passport: &dyn Passport) {}

    #[load]
    fn load() {
        Class::register_saved::<Parcel<u8>>();
    }

    fn parcel(&self) -> Id<Object> {
        Id::new(Parcel { base: Object::new(), contents: 7_u8 }).upcast()
    }
}

/// It is saved with the version of the code that saves it.
#[objc_class]
struct Parcel<T: Send + Sync + 'static> {
    contents: T,
}

impl<T: Send + Sync + Serialize + 'static> Serialize for Parcel<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.contents, VERSION).serialize(serializer)
    }
}

impl<'de, T: Send + Sync + Deserialize<'de> + 'static> Deserialize<'de> for Parcel<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (contents, _version) = <(T, u32)>::deserialize(deserializer)?;
        Ok(Self { base: Object::new(), contents })
    }
}

#[cfg(not(moved))]
#[objc_class]
struct Booth;

#[cfg(moved)]
mod hall {
    #[objrt::objc_class]
    struct Booth;
}
