use objrt::prelude::*;

struct Socket;

#[objc_class]
struct Server {
    #[property]
    socket: Prop<Socket>, //~
}

fn main() {}
