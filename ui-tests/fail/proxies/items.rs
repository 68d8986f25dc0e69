use objrt::prelude::*;

#[objc_proxy(StoreProxy)]
trait Store {
    const LIMIT: usize; //~
    fn open() -> u8; //~
    fn get<T>(&self) -> T; //~
    fn hash_with(&self, hasher: impl std::hash::BuildHasher); //~
    fn merge(&self, other: &Self); //~
    unsafe fn raw(&self); //~
    fn shared(self: std::rc::Rc<Self>); //~
    fn copied(&self) where Self: Clone; //~
    fn keys(&self, prefix: &str) -> impl Iterator<Item = u8>; //~
    async fn value(&self, key: &str) -> &str; //~
    #[track_caller] //~
    fn check(&self);
}

#[objc_proxy(CacheProxy)]
trait Cache<K> {
    type Value;
    fn get<T>(&self, key: K) -> T; //~
}

#[objc_proxy(ExtendProxy, remote = Extend<u8>)]
trait ExtendMethods {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, items: I); //~
}

fn used(store: impl Store) -> impl Store {
    let _ = (method!(StoreProxy::get), StoreProxy::class(), CacheProxy::<u8, u8>::class());
    StoreProxy::new(store)
}

fn main() {}
