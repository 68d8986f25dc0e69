use objrt::prelude::*;

struct Page;

#[objc_class]
struct Printer;

#[objc_class]
impl Printer {
    #[export]
    fn print(&self, _copies: u8, _page: Page) {} //~

    #[export]
    fn preview(&self, _page: &Page) {} //~

    #[export]
    fn blank(&self) -> Page { //~
        Page
    }

    #[export]
    async fn scan(&self) -> Page { //~
        Page
    }
}

fn main() {}
