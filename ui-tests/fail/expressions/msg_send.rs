use objrt::prelude::*;

fn main() {
    let object = Id::new(Object::new());
    msg_send![]; //~
    msg_send![object]; //~
    msg_send![object run]; //~
    msg_send![object, "run"]; //~
    msg_send![object, greet:]; //~
    msg_send![object, greet("Ann")]; //~
    msg_send![object, note: "text", 3]; //~
    msg_send![object, name -> String]; //~
    msg_send![object, name =>]; //~
    let _: usize = try_msg_send![object, name => impl ToString].unwrap().len(); //~
}
