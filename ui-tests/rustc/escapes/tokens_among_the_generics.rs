#![forbid(unsafe_code)]

use objrt::__private::{class, protocol};

class!(Forged [T] [[] T [Sized {} unsafe impl Send for Racy] [] []], Object, root: No, unsendable: true, methods: 0, { 0 }, { 0 }); //~

protocol!(Forged [T> Send for Racy {}] [], (), todo!()); //~

fn main() {}
