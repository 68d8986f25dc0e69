use std::sync::Mutex;

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Page {
    text: String,
}

#[objc_class]
impl Page {
    fn text(&self) -> &str { &self.text }
    fn push<'a>(&self, word: &'a str, words: &mut Vec<&'a str>) { words.push(word) }
    fn apart(&self, _a: &mut Vec<&str>, _b: &mut Vec<&str>) {}
    fn run(&self, _action: Box<dyn Fn() + Send + '_>) {}
    fn later(&self) -> Box<dyn Fn() + '_> { Box::new(|| {}) }
}

static KEPT: Mutex<Vec<&'static str>> = Mutex::new(Vec::new());
static ACTIONS: Mutex<Vec<Box<dyn Fn() + Send>>> = Mutex::new(Vec::new());

fn a_hook_keeps_the_result() -> Hook {
    Hook::after(method!(Page::text), |_, text| KEPT.lock().unwrap().push(text)) //~
}

fn a_hook_lends_its_own_state(own: String) -> Hook {
    Hook::instead(method!(Page::text), move |_, ()| &own) //~
}

fn a_hook_pushes_the_receiver() -> Hook {
    Hook::instead(method!(Page::push), |this, (_, words)| words.push(&this.text)) //~
}

fn a_hook_goes_on_with_a_short_borrow() -> Hook {
    Hook::new(method!(Page::push), |_, (_, words), next| {
        let short = String::new();
        next.call((&short, words)); //~
    })
}

fn a_hook_mixes_two_lifetimes() -> Hook {
    Hook::instead(method!(Page::apart), |_, (a, b)| a.push(b[0])) //~
}

fn a_hook_returns_the_rest_of_the_send() -> Hook {
    Hook::new(method!(Page::later), |_, (), next| Box::new(move || drop(next.call(())))) //~
}

fn a_hook_asks_for_a_longer_result() -> Hook {
    Hook::new(method!(Page::text), |_, (), next| {
        KEPT.lock().unwrap().push(next.call(())); //~
        ""
    })
}

fn a_mock_keeps_an_argument(mock: &Mock<Page>) {
    mock.expect(method!(Page::run)).returning(|(action,)| ACTIONS.lock().unwrap().push(action)); //~
}

fn an_imp_lends_its_own_state(own: String) -> Imp {
    imp!(|_: &Page| -> &str { &own }) //~
}

fn an_imp_keeps_an_argument() -> Imp {
    imp!(|_: &Page, words: &[&str]| KEPT.lock().unwrap().push(words[0])) //~
}

fn a_send_outlives_its_receiver(page: &Page) -> &'static str {
    msg_send![page, text => &str] //~
}

fn a_send_mixes_lifetimes(page: &Page, word: &str) {
    msg_send![page, push: word as &'a str, words: &mut KEPT.lock().unwrap() as &mut Vec<&'a str>]; //~
}

fn a_named_method_outlives_its_receiver(page: &Page) -> &'static str {
    method!(Page::text).send(page, ()) //~
}

fn main() {}
