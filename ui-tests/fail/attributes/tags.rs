use objrt::prelude::*;

#[objc_class]
#[tag(entity)] //~
struct Bank;

#[objc_class]
impl Bank {
    #[tag("quoted")] //~
    fn pay(&self) {}

    #[tag] //~
    fn close(&self) {}

    #[init]
    #[tag(early)] //~
    fn set_up(&self) {}
}

#[tag(plain)] //~
trait Plain {}

#[objc_proxy(VaultProxy)]
trait Vault {
    #[tag(guarded)] //~
    fn take<T: Default>(&self) -> T {
        T::default()
    }
}

fn main() {}
