use objrt::prelude::*;

fn main() {
    method!(description); //~
    method!(Object.description); //~
    method!(Object::description()); //~
    property!(title); //~
}
