use objrt::prelude::*;

#[objc_class]
struct Printer;

#[objc_class]
impl Printer {
    #[export(title = "halt")] //~
    fn stop(&self) {}

    #[export(rename_all = "camel")] //~
    fn warm_up(&self) {}

    #[export(name = "")] //~
    fn hum(&self) {}

    #[export]
    fn feed(&self, _sheets: u8, #[export(name = "sheets")] _more: u8) {} //~

    #[export]
    fn print(&self, #[export(defalt = 1)] _copies: u8) {} //~

    #[export(name = "reset")]
    fn restart(&self) {}

    #[export] //~
    fn reset(&self) {}
}

fn main() {}
