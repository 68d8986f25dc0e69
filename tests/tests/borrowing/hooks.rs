//! Typed hooks see the real lifetimes.

use objrt::modes::{MethodTypes, Subject};
use objrt::prelude::*;
use objrt::{MethodRef, Referent};
use objrt_tests::pages::{Page, Titled, drawn};
use objrt_tests::support::{note, notes};

use crate::page;

#[test]
fn a_hook_returns_a_borrow_of_the_receiver_or_of_the_result() {
    let page = page(" a! ");
    let trim = Hook::new(method!(Page::text), |_, args, next| next.call(args).trim());
    let cut = Hook::after(method!(Page::text), |_, text| *text = text.trim_end_matches(['!', ' ']));
    let own = Hook::instead(method!(<dyn Titled>::title), |this, ()| this.words().nth(1).unwrap());
    let hooks = [trim, cut, own].map(|hook| hook.on(&page).install().unwrap());
    let (text, title) = (page.text(), page.title());
    drop(hooks);
    assert_eq!((text, title), ("a", "a!"));
}

#[test]
fn a_hook_goes_on_with_borrows_of_its_own_as_often_as_it_likes() {
    let page = page("a");
    let draw = Hook::new(method!(Page::draw), |_, (pen, prefix), next| {
        next.call((pen, &prefix.repeat(2)));
        next.call((pen, prefix));
    });
    let walk = Hook::new(method!(Page::walk), |_, (visit,), next| {
        let mut count = 0;
        next.call((&mut |page| {
            count += 1;
            visit(page);
        },));
        note(count.to_string());
    });
    let longer = Hook::before(method!(Page::longer), |_, (a, b)| std::mem::swap(a, b));
    let _hooks = [draw, walk, longer].map(|hook| hook.on(&page).install().unwrap());
    assert_eq!(drawn(|pen| page.walk(&mut |page| page.draw(pen, "-"))), ["--a", "-a"]);
    assert_eq!((notes(), page.longer("x", "y")), (vec!["1".to_owned()], "y"));
}

#[test]
fn one_generic_hook_serves_methods_that_borrow_and_those_that_do_not() {
    fn noting<T: ?Sized + Referent, S: Subject<T>, A: MethodTypes<R>, R: 'static>(
        method: MethodRef<T, S, A, R>,
    ) -> Hook {
        Hook::new(method, |_, args, next| {
            note(next.selector().name());
            next.call(args)
        })
    }
    let page = page("a");
    let hooks = [noting(method!(Page::collect)), noting(method!(Page::hash))];
    let _hooks = hooks.map(|hook| hook.on(&page).install().unwrap());
    let mut texts = Vec::new();
    page.collect(&mut texts);
    page.hash();
    assert_eq!(texts, ["a"]);
    assert_eq!(notes(), ["collect:", "hash"]);
}

#[test]
fn typed_and_untyped_hooks_take_turns() {
    let page = page(" a ");
    let untyped = || Hook::matching(Pointcut::all(), |call| call.proceed());
    let typed = || Hook::new(method!(Page::text), |_, args, next| &next.call(args)[1..]);
    let hooks = [untyped(), typed(), untyped(), typed().once()];
    let _hooks = hooks.map(|hook| hook.on(&page).install().unwrap());
    assert_eq!((page.text(), page.text()), (" ", "a "));
    assert_eq!(method!(Page::text).try_send(&page, ()), Ok("a "));
}
