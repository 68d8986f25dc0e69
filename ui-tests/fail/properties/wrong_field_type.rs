use objrt::prelude::*;

#[objc_class]
struct Doc {
    #[property]
    title: String, //~
    #[property(weak)]
    parent: Prop<Id<Doc>>, //~
}

fn rename(doc: &Doc) {
    doc.set_title(doc.title() + "!");
}

fn main() {}
