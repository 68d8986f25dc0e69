//! Choosing methods by annotation.

use objrt::prelude::*;
use objrt_tests::repos::RepoProxy;
use objrt_tests::support::{note, notes};

use crate::names;

#[objc_protocol]
#[tag(closing)]
trait Closable {
    #[tag(risky)]
    fn close(&self);
    fn close_softly(&self) {}
}

#[objc_protocol]
trait Lockable: Closable {}

#[objc_class]
#[derive(Default)]
struct Bank;

#[objc_class]
impl Bank {
    #[tag(money, audited)]
    fn pay(&self, _amount: u32) {}

    #[cfg_attr(test, tag(audited))]
    #[cfg_attr(not(test), tag(never))]
    fn balance(&self) {}

    fn close(&self) {}

    #[tag(audited)]
    fn open() {}

    #[tag(audited)]
    fn later(&self);
}

#[tag(admin)]
#[objc_class(extension)]
#[tag(r#type)]
impl Bank {
    fn reset(&self) {}

    #[tag(admin, public)]
    fn status<'a>(&self, text: &'a str) -> &'a str {
        text
    }
}

#[objc_class(extends = Bank)]
#[derive(Default)]
struct Branch;

#[objc_class]
impl Branch {
    #[tag(local)]
    fn pay(&self, amount: u32) {
        super.pay(amount);
    }
}

fn tags(class: Class, selector: Sel) -> Vec<&'static str> {
    class.instance_method(selector).unwrap().tags()
}

fn noting(pointcut: Pointcut, object: &Object) -> Token {
    let hook = Hook::matching(pointcut, |invocation| {
        note(invocation.selector().to_string());
        invocation.proceed()
    });
    hook.on(object).install().unwrap()
}

#[test]
fn a_method_has_its_own_tags_its_blocks_and_those_of_what_it_overrides() {
    assert_eq!(tags(Bank::class(), sel!(pay:)), ["audited", "money"]);
    assert_eq!(tags(Branch::class(), sel!(pay:)), ["audited", "local", "money"]);
    assert_eq!(tags(Bank::class(), sel!(balance)), ["audited"]);
    assert_eq!(tags(Branch::class(), sel!(status:)), ["admin", "public", "type"]);
    assert_eq!(tags(Bank::class(), sel!(close)), [""; 0]);
    assert!(Branch::class().dump().contains("#[tag(audited, local, money)]\n- (void)pay:"));
}

#[test]
fn a_hook_by_tag_runs_once_for_an_override_and_not_for_other_methods() {
    let branch = Id::new(Branch::default());
    let _hook =
        noting(Pointcut::all().tagged("money").tagged("admin").except_tagged("public"), &branch);
    branch.pay(1);
    branch.balance();
    branch.reset();
    branch.status("");
    assert_eq!(notes(), ["pay:", "reset"]);
}

#[test]
fn a_protocols_tags_reach_its_conformers_even_late_ones() {
    #[objc_class(extends = Bank)]
    #[derive(Default)]
    struct Vault;

    let (vault, scope) = (Id::new(Vault::default()), Scope::new());
    let hook = Hook::matching(Pointcut::all().tagged("risky"), |_| Err(SendError::other("no")));
    let _hook = hook.within(&scope).install().unwrap();
    scope.run(|| vault.close());
    Vault::class().add_protocol(Protocol::of::<dyn Lockable>());
    assert!(scope.run(|| try_msg_send![vault, close]).is_err());
    assert!(scope.run(|| std::panic::catch_unwind(|| vault.close())).is_err());
    assert_eq!(tags(Vault::class(), sel!(close_softly)), ["closing"]);

    let protocol = Protocol::of::<dyn Closable>();
    assert_eq!(protocol.instance_method(sel!(close)).unwrap().tags(), ["closing", "risky"]);
    assert!(protocol.dump().contains("#[tag(closing, risky)]\n- (void)close;"));
}

#[test]
fn a_category_or_a_swizzle_keeps_the_tags_of_the_method_that_it_replaces() {
    #[objc_class]
    #[derive(Default)]
    struct Door;
    #[objc_class]
    impl Door {
        #[tag(guarded)]
        fn unlock(&self) {}
        #[tag(guarded)]
        fn remove(&self) {}
    }
    #[objc_category(Patched)]
    #[tag(patch)]
    impl Door {
        fn unlock(&self) {}
    }

    Door::class().replace_method(sel!(remove), imp!(|_this: &Door| {})).unwrap();
    assert_eq!(tags(Door::class(), sel!(unlock)), ["guarded", "patch"]);
    assert_eq!(tags(Door::class(), sel!(remove)), ["guarded"]);
}

#[test]
fn a_pointcut_lists_the_methods_that_its_hook_would_surround() {
    let branch = || Pointcut::tree(Branch::class());
    assert_eq!(
        names(&branch().tagged("audited").instance_methods().methods()),
        ["-[Bank balance]", "-[Bank later]", "-[Branch pay:]"]
    );
    assert_eq!(names(&branch().class_methods().methods()), ["+[Bank open]"]);
    assert_eq!(
        names(&Pointcut::all().tagged("money").methods()),
        ["-[Bank pay:]", "-[Branch pay:]"]
    );
    assert_eq!(names(&branch().named("status").methods()), ["-[Bank status:]"]);
    assert_eq!(names(&branch().named("hash").instance_methods().methods()), ["-[Object hash]"]);
    let filtered = branch().tagged("admin").filter(|_, selector| selector.arg_count() == 0);
    assert_eq!(names(&filtered.methods()), ["-[Bank reset]"]);
    assert!(Pointcut::all().tagged("misspelt").methods().is_empty());
}

#[test]
fn a_traits_tags_are_on_its_proxys_methods() {
    assert_eq!(tags(RepoProxy::class(), sel!(put:value:)), ["audited", "storage"]);
    let unaudited = Pointcut::all().tagged("storage").except_tagged("audited");
    assert_eq!(names(&unaudited.methods()), ["-[RepoProxy get:]", "-[RepoProxy has:]"]);
    assert!(unaudited.to_string().ends_with(r#"tagged ["storage"], except tagged ["audited"]"#));
}
