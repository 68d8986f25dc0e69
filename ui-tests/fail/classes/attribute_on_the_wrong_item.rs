use objrt::prelude::*;

#[objc_class]
fn run() {} //~

#[objc_class]
trait Store {} //~

#[objc_protocol]
struct Person; //~

#[objc_category(Manners)]
struct Guest; //~

fn main() {}
