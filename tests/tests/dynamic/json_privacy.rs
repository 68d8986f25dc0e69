//! Text from outside neither reaches nor learns of a method that is not exported.

use objrt::CallError;
use objrt::prelude::*;
use objrt_tests::support::{note, notes};
use serde_json::json;

use crate::refusal;

#[objc_class]
#[derive(Default)]
struct Vault {
    #[property]
    code: Prop<u32>,
}

#[objc_class]
impl Vault {
    #[export]
    fn status(&self) -> bool {
        true
    }

    /// Nothing answers this.
    #[export]
    fn unlock(&self);

    /// Its forwarder sends a private method the wrong arguments.
    #[export]
    fn audit(&self);

    #[export]
    fn force(&self) -> bool {
        panic!("the code is {}", self.code())
    }

    #[export]
    async fn drill(&self) -> bool {
        self.force()
    }

    pub fn unlock_secretly(&self, password: u8) {
        note(format!("unlocked {password}"));
    }

    #[resolve_instance_method]
    fn resolve(_: Class, selector: Sel) -> bool {
        note(format!("resolve {selector}"));
        false
    }

    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        note("forwarded");
        if invocation.selector() != sel!(audit) {
            return Err(SendError::unrecognized(self, invocation.selector()));
        }
        invocation.set_selector(sel!(unlock_secretly:));
        invocation.invoke()
    }
}

#[test]
fn only_exports_are_reached_and_the_rest_look_like_names_that_do_not_exist() {
    let vault = Id::new(Vault::default());
    for name in ["code", "set_code", "description", "hash", "forward", "zzz", ""] {
        let error = refusal(vault.perform_json(name, json!([])));
        assert_eq!(error, format!("Vault exports no method {name:?}"));
    }
    assert!(vault.perform_json("unlock_secretly", json!([1])).is_err());
    assert!(vault.perform_json("unlock_secretly:", json!([1])).is_err());
    assert!(Vault::class().perform_json("initialize", json!([])).is_err());
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn only_exports_are_suggested() {
    let error = Id::new(Vault::default()).perform_json("unlock_secretl", json!([])).unwrap_err();
    assert_eq!(
        error.to_string(),
        "Vault exports no method \"unlock_secretl\"; did you mean `unlock`?"
    );
    assert!(!format!("{error:?}").contains("secretly"));
    assert_eq!(Sel::lookup("unlock_secretl"), None);
}

#[test]
fn a_failed_send_keeps_its_cause_for_the_program_alone() {
    for name in ["unlock", "audit"] {
        let error = Id::new(Vault::default()).perform_json(name, json!([])).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("Vault::{name}: the receiver could not answer the message")
        );
        assert!(!format!("{error:?}").contains("secretly"));
        assert!(std::error::Error::source(&error).is_none());
        let SendError::Call(error) = error else { panic!("{error}") };
        let CallError::Undelivered { cause, .. } = *error else { panic!("{error}") };
        assert!(cause.reveal().to_string().contains("unlock_secretly:"));
    }
}

#[tokio::test]
async fn a_contained_panic_keeps_its_text_for_the_program_alone() {
    let vault = Id::new(Vault { code: Prop::new(4711), ..Vault::default() });
    let scope = Scope::new();
    let guard = CrashGuard::new().on_report(|_| {}).within(&scope);
    let _guard = guard.catching_panics(Pointcut::tree(Vault::class())).install();
    let now = scope.run(|| vault.perform_json("force", json!([])));
    let later = scope.wrap(vault.perform_json_async("drill", json!([]))).await;
    for error in [now.unwrap_err(), later.unwrap_err()] {
        assert!(!format!("{error} {error:?}").contains("4711"), "{error}");
        let SendError::Call(error) = error else { panic!("{error}") };
        let CallError::Undelivered { cause, .. } = *error else { panic!("{error}") };
        assert!(cause.reveal().to_string().contains("the code is 4711"));
    }
}
