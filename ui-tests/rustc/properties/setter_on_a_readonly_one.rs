use objrt::prelude::*;

#[objc_class]
struct Doc {
    #[property(readonly)]
    title: Prop<String>,
}

fn rename(doc: &Doc) {
    doc.set_title(String::new()); //~
    property!(Doc::title); //~
}

fn main() {}
