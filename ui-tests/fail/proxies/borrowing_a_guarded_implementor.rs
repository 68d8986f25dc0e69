use objrt::prelude::*;

#[objc_proxy(BufferProxy)]
trait Buffer {
    fn clear(&mut self);
    fn text(&self) -> &str; //~
    fn lines(&mut self) -> impl Iterator<Item = String>; //~
    fn share(self: std::sync::Arc<Self>); //~
    fn kind(&self) -> &'static str;
    fn first<'a>(&self, of: &'a str) -> &'a str;
}

fn main() {}
