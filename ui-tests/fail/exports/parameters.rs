use objrt::prelude::*;

#[objc_class]
struct Printer;

#[objc_class]
impl Printer {
    #[export]
    fn fill(&self, page: &mut String) { //~
        page.push('.');
    }

    #[export]
    fn move_to(&self, (x, y): (u8, u8)) -> u8 { //~
        x + y
    }

    #[export] //~
    async fn spool(&self, text: &[&str]) -> usize {
        text.len()
    }
}

fn main() {}
