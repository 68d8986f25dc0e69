use objrt::prelude::*;

#[objc_protocol]
trait Store: Clone + std::hash::Hash { //~ //~
    fn flush(&self);
}

fn flush(store: Id<dyn Store>) {
    store.flush();
}

fn main() {}
