use objrt::prelude::*;
use objrt_tests::support::{note, notes};

#[objc_protocol]
trait WindowDelegate {
    #[optional]
    fn should_close(&self, _window: &Window) -> bool {
        true
    }
    #[optional]
    fn did_close(&self) {}
}

#[objc_class]
#[derive(Default)]
struct Window {
    #[property(weak)]
    delegate: Prop<Weak<dyn WindowDelegate>>,
}

#[objc_class]
impl Window {
    fn close(&self) -> bool {
        let Some(delegate) = self.delegate() else { return true };
        let closes = delegate.should_close(self);
        if closes {
            delegate.did_close();
        }
        closes
    }
}

#[objc_class]
#[derive(Default)]
struct Witness;

#[objc_class]
impl WindowDelegate for Witness {
    fn did_close(&self) {
        note("closed");
    }
}

#[test]
fn a_delegate_hears_only_what_it_implements_and_is_not_kept_alive() {
    let (window, witness) = (Id::new(Window::default()), Id::new(Witness::default()));
    window.set_delegate(Some(witness.clone().upcast()));
    assert!(window.close());
    assert_eq!(notes(), ["closed"]);
    drop(witness);
    assert!(window.delegate().is_none() && window.close());
    assert!(notes().is_empty());
}

#[test]
fn an_optional_method_reaches_a_proxy_that_says_it_responds() {
    #[objc_class]
    struct Relay {
        target: Id<Witness>,
    }

    #[objc_class]
    impl Relay {
        #[selector("respondsToSelector:")]
        fn responds_to(&self, selector: Sel) -> bool {
            self.target.responds_to(selector)
        }

        #[forwarding_target_for_selector]
        fn target(&self, _selector: Sel) -> Option<Id<Object>> {
            Some(self.target.clone().upcast())
        }
    }

    let relay = Id::new(Relay { base: Object::new(), target: Id::default() });
    let window = Id::new(Window::default());
    window.set_delegate(Some(relay.clone().assume_protocol()));
    assert!(window.close());
    assert_eq!(notes(), ["closed"]);
}
