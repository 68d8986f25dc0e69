//! Untyped code passes borrows on, and can do nothing that would outlive them.

use objrt::BorrowError;
use objrt::prelude::*;
use objrt_tests::pages::{Page, Pen, Titled, drawn};
use objrt_tests::support::{note, notes};

use crate::{cause, page};

fn hook(page: &Page, body: fn(&mut Invocation) -> Result<(), SendError>) -> Token {
    Hook::matching(Pointcut::all(), body).on(page).install().unwrap()
}

#[test]
fn an_argument_is_printed_and_passed_on_but_not_read_replaced_or_stored() {
    let page = page("a");
    let _hook = hook(&page, |call| {
        if call.selector() == sel!(draw:prefix:) {
            for refusal in [
                cause(call.arg::<Pen<'static>>(0)),
                cause(call.arg_mut::<Pen<'static>>(0)),
                cause(call.take_arg::<Pen<'static>>(0)),
                cause(call.clear_arg(0)),
                cause(call.to_stored()),
            ] {
                assert!(matches!(refusal, BorrowError::Argument(0, _)));
            }
            note(format!("{call:?}"));
            call.set_arg(1, call.arg::<str>(1)?.repeat(2))?;
        }
        call.proceed()
    });
    assert_eq!(drawn(|pen| page.draw(pen, "-")), ["--a"]);
    assert_eq!(notes(), [r#"-[Page draw:prefix:](Pen { lines: [] }, "-")"#]);
}

#[test]
fn an_argument_that_the_result_borrows_stays_as_it_is() {
    let page = page("a");
    let _hook = hook(&page, |call| {
        assert!(matches!(cause(call.set_arg(0, String::new())), BorrowError::Argument(0, _)));
        assert!(matches!(cause(call.set_arg(0, "literal")), BorrowError::Argument(0, _)));
        assert!(matches!(cause(call.arg::<&str>(1)), BorrowError::Argument(1, _)));
        call.proceed_cloned()?;
        call.proceed()
    });
    assert_eq!(page.longer("a", &String::from("bb")), "bb");
}

#[test]
fn a_result_is_printed_and_let_through_but_not_read_or_set() {
    let page = page("a");
    let _hook = hook(&page, |call| {
        call.proceed()?;
        for refusal in [cause(call.result::<&str>()), cause(call.result::<str>())] {
            assert!(matches!(refusal, BorrowError::Result(_)));
        }
        assert!(matches!(cause(call.take_result::<&str>()), BorrowError::Result(_)));
        note(format!("{:?}", call.debug_result()));
        assert!(matches!(cause(call.set_result("other")), BorrowError::Result(_)));
        Ok(())
    });
    let _typed = Hook::new(method!(Page::text), |_, (), next| next.call(())).on(&page).install();
    assert_eq!(page.text(), "a");
    assert_eq!(notes(), [r#""a""#]);
}

#[test]
fn a_call_by_name_gets_no_borrow() {
    let page = page("a");
    let error = page.perform(sel!(text), []).unwrap_err();
    assert!(error.to_string().contains("a `&str`, is borrowed"), "{error}");
    assert!(page.value_for_key("text").is_err());
}

/// Makes a new page for each message, which nothing keeps alive afterwards.
#[objc_class]
#[derive(Default)]
struct Fleeting {
    forwards_whole: bool,
}

#[objc_class]
impl Fleeting {
    #[forwarding_target_for_selector]
    fn target(&self, _: Sel) -> Option<Id<Object>> {
        (!self.forwards_whole).then(|| page("fleeting").upcast())
    }

    #[forward_invocation]
    fn forward(&self, call: &mut Invocation) -> Result<(), SendError> {
        let page = page("fleeting");
        let _hook = Hook::instead(method!(Page::shown), |this, ()| this.text.as_str().into())
            .on(&page)
            .install()?;
        call.invoke_with_target(&page)
    }
}

#[test]
fn a_forwarder_passes_arguments_on_but_lends_nothing_of_another_object() {
    let warm = page("warm");
    assert_eq!(msg_send![warm, text => &str], "warm");
    for forwards_whole in [false, true, false, true] {
        let proxy = Id::new(Fleeting { forwards_whole, ..Fleeting::default() });
        let titled: Id<dyn Titled> = proxy.clone().assume_protocol();
        assert_eq!(drawn(|pen| _ = titled.sign(pen, 1)), ["fleeting"]);
        assert_eq!(method!(Page::longer).send(&proxy, ("a", "bb")), "bb");

        assert_eq!(cause(try_msg_send![proxy, text => &str]), BorrowError::Forwarded);
        assert_eq!(cause(method!(Page::shown).try_send(&proxy, ())), BorrowError::Forwarded);
        let collected = method!(Page::collect).try_send(&proxy, (&mut Vec::new(),));
        assert_eq!(cause(collected), BorrowError::Forwarded);
    }
}

#[test]
fn a_multicast_proxy_lends_one_pen_to_each_target() {
    let (proxy, pages) = (Id::new(MulticastProxy::new()), [page("a"), page("b")]);
    pages.iter().for_each(|page| proxy.add_target(page));
    assert_eq!(drawn(|pen| method!(Page::draw).send(&proxy, (pen, ""))), ["a", "b"]);
}
