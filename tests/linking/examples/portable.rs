//! A send of each kind, with no threads, unwinding or output, so that it also runs on WebAssembly.

#![forbid(unsafe_code)]

mod shared;

use objrt::prelude::*;
use zoo::Keeper;

#[objc_class(extends = Keeper)]
#[derive(Default)]
struct Vet {
    #[property]
    visits: Prop<u64>,
}

#[objc_class]
impl Vet {
    fn shout(&self) -> String {
        super.shout() + "!"
    }

    fn dose(&self, animal: &str, grams: f64) -> String {
        format!("{grams} g for the {animal}")
    }
}

#[objc_category(Billing)]
impl Vet {
    fn fee(&self) -> u32 {
        40
    }
}

#[objc_class]
struct Receptionist {
    vet: Id<Vet>,
}

#[objc_class]
impl Receptionist {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        invocation.set_arg(0, "seal")?;
        invocation.invoke_with_target(&self.vet)
    }
}

fn main() {
    // WebAssembly's linker keeps all of this crate's declarations, but not all of a dependency's.
    assert!(Class::named("Receptionist").is_ok());
    zoo::register();
    shared::assert_all_found();

    let vet = Id::new(Vet::default());
    assert_eq!(vet.clone().upcast::<Keeper>().shout(), "sit!");
    assert_eq!(msg_send![vet, dose: "otter", grams: 1.5 => String], "1.5 g for the otter");
    assert!(try_msg_send![vet, dose: "otter", grams: 1].is_err());
    assert_eq!(msg_send![vet, fee => u32], 40);
    assert_eq!(try_msg_send![vet, fee => u32].unwrap(), 40);

    let hook = Hook::new(method!(Vet::dose), |_, args, next| next.call(args).to_uppercase());
    let token = hook.on(&vet).install().unwrap();
    assert_eq!(vet.dose("otter", 2.0), "2 G FOR THE OTTER");
    drop(token);

    vet.set_value_for_key("visits", Value::from(u64::MAX)).unwrap();
    assert_eq!(vet.visits(), u64::MAX);

    let weak = Id::downgrade(&vet);
    let receptionist = Id::new(Receptionist { base: Object::new(), vet });
    assert_eq!(msg_send![receptionist, dose: "otter", grams: 3.0 => String], "3 g for the seal");
    drop(receptionist);
    assert!(weak.upgrade().is_none());
}
