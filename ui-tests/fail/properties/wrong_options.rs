use objrt::prelude::*;

#[objc_class]
struct Doc {
    #[property(read_only)] //~
    title: Prop<String>,
    #[property(nonatomic)] //~
    pages: Prop<u32>,
    #[property = "weak"] //~
    author: Prop<String>,
    #[property]
    #[property] //~
    year: Prop<u32>,
    #[property]
    class: Prop<u8>, //~
}

fn main() {}
