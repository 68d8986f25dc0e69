use objrt::prelude::*;

#[objc_protocol]
trait Store {
    const LIMIT: usize; //~

    type Key; //~

    fn flush(&self) { super.flush() } //~

    #[optional] //~
    async fn sync(&self) {}

    #[forward_invocation]
    fn forward(&self, inv: &mut Invocation) -> Result<(), SendError>; //~

    fn put(&self, #[cmd] sel: Sel); //~

    fn clear(&mut self); //~
}

fn flush(store: Id<dyn Store>) {
    store.flush();
}

fn main() {}
