//! Panics that a crash guard contains.

use objrt::prelude::*;
use objrt_tests::support::{note, notes, panic_message};

use crate::assert_mentions;
use crate::guard::{only, under};

#[objc_class]
#[derive(Default)]
struct Shop;

const PANIC_LINE: u32 = line!() + 4;

#[inline(never)]
fn query_the_database<T>() -> T {
    panic!("the database is down")
}

#[objc_class]
impl Shop {
    fn price(&self, _item: String) -> u64 {
        query_the_database()
    }

    fn discount(&self) -> Option<u64> {
        query_the_database()
    }

    fn reserve(&self) -> std::io::Result<()> {
        query_the_database()
    }

    fn checkout(&self) -> Result<u64, SendError> {
        Ok(100 - self.discount().unwrap_or(0))
    }

    fn browse(&self) {
        self.discount();
        note("went on");
    }

    fn order(&self) -> bool {
        self.reserve().is_ok()
    }

    fn count_down(&self, from: u8) -> Option<u8> {
        match from {
            0 => query_the_database(),
            _ => Some(self.count_down(from - 1).unwrap_or(0)),
        }
    }

    fn secret(&self) -> Option<u8> {
        Some(7)
    }

    fn leak(&self) -> Result<Option<u8>, SendError> {
        Ok(self.secret())
    }
}

fn shop() -> Id<Shop> {
    Id::default()
}

fn guard() -> CrashGuard {
    CrashGuard::new().catching_panics(Pointcut::tree(Shop::class()))
}

#[test]
fn a_panic_in_the_outermost_covered_method_is_answered_as_a_failed_send_is() {
    let reports = under(guard().with_arg_values(), || {
        assert_eq!(shop().discount(), None);
        assert_mentions(&shop().reserve().unwrap_err().to_string(), &["panicked: the database"]);
        assert_eq!(panic_message(|| shop().price("tea".into())), "the database is down");
    });
    assert_eq!(Vec::from_iter(reports.iter().map(|own| own.is_rescued())), [true, true, false]);
    assert_mentions(&reports[2].to_string(), &["-[Shop price:](String = \"tea\")"]);
    under(guard().with_defaults(), || assert_eq!(shop().price("tea".into()), 0));
}

#[test]
fn only_the_pointcuts_methods_are_covered() {
    let guard = CrashGuard::new().catching_panics(Pointcut::tree(Shop::class()).except("discount"));
    assert!(under(guard, || _ = panic_message(|| shop().discount())).is_empty());
}

#[test]
fn no_covered_method_goes_on_as_if_a_step_that_panicked_had_worked() {
    for guard in [guard, || guard().with_defaults()] {
        let report = only(under(guard(), || assert!(shop().checkout().is_err())));
        assert_eq!(report.selector(), sel!(checkout));
        assert_eq!(only(under(guard(), || shop().browse())).selector(), sel!(browse));
        assert_eq!(notes(), [""; 0]);
        only(under(guard(), || assert_eq!(shop().count_down(20), None)));
    }
}

#[test]
fn the_nearest_result_takes_the_panic() {
    assert_eq!(only(under(guard(), || assert!(!shop().order()))).selector(), sel!(reserve));
}

#[test]
fn another_guards_method_is_a_covered_caller_too_but_a_second_guard_on_one_send_is_not() {
    let covering =
        |name| CrashGuard::new().catching_panics(Pointcut::tree(Shop::class()).named(name));
    let checkout = || assert!(shop().checkout().is_err());
    only(under(covering("checkout"), || assert!(under(covering("discount"), checkout).is_empty())));
    let discount = || assert_eq!(shop().discount(), None);
    assert!(under(guard(), || _ = only(under(guard(), discount))).is_empty());
}

#[test]
fn a_fallback_answers_even_a_covered_caller() {
    let guard = guard().with_fallback(method!(Shop::discount), |_| Some(5));
    only(under(guard, || assert_eq!(shop().checkout(), Ok(95))));
}

#[test]
fn a_report_has_the_place_and_the_stack_of_the_panic() {
    for guard in [guard(), guard().with_backtrace()] {
        let report = only(under(guard, || _ = shop().checkout()));
        let place = format!("{}:{PANIC_LINE}:", file!());
        assert!(report.panic_location().unwrap().starts_with(&place));
        assert_mentions(&report.to_string(), &[&place]);
        assert_mentions(&report.backtrace().unwrap().to_string(), &["query_the_database"]);
    }
}

#[test]
fn a_sender_that_takes_errors_gets_the_panic_as_one_and_it_is_reported() {
    let reports = under(guard(), || {
        let error = shop().perform_named("price:", ["tea".into()]).unwrap_err();
        assert_mentions(&error.to_string(), &["-[Shop price:] panicked: the database is down"]);
        assert!(try_msg_send![shop(), discount => Option<u64>].is_err());
        assert!(shop().perform(sel!(browse), []).is_err());
    });
    assert_eq!(reports.len(), 3);
}

#[test]
fn a_refusal_passes_every_hook_and_every_covered_caller() -> Result<(), ClassError> {
    let (shop, secret) = (shop(), method!(Shop::secret));
    let _deny =
        Hook::try_new(secret, |_, _, _| Err(SendError::other("denied"))).on(&shop).install()?;
    let timer = Hook::new(secret, |_, args, next| next.call(args));
    let _timer = timer.priority(1).on(&shop).install()?;
    let reports = under(guard().with_defaults(), || {
        assert_eq!(panic_message(|| shop.secret()), "denied");
        assert_eq!(panic_message(|| shop.leak()), "denied");
        assert_eq!(try_msg_send![shop, secret].unwrap_err().to_string(), "denied");
    });
    assert!(reports.is_empty());
    only(under(guard(), || assert_eq!(shop.discount(), None)));
    Ok(())
}
