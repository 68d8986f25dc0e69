use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked, note, notes};

use crate::{instance, subclass};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Size(u64, u64, u64);

#[objc_class]
#[derive(Default)]
struct Page {
    /// What it is called.
    #[property]
    title: Prop<String>,
    #[property(readonly)]
    number: Prop<u32>,
    #[property(weak)]
    previous: Prop<Weak<Page>>,
    #[property]
    next: Prop<Option<Id<Page>>>,
    #[property]
    size: Prop<Size>,
    #[property]
    ink: Prop<Tracked>,
}

#[objc_class(extends = Page)]
#[derive(Default)]
struct Cover {
    #[property]
    r#type: Prop<char>,
}

#[objc_class]
impl Cover {
    fn set_title(&self, title: String) {
        super.set_title(title.to_uppercase());
    }
}

#[test]
fn accessors_are_messages() {
    let page = Id::new(Page::default());
    msg_send![page, set_title: String::from("One")];
    assert_eq!(page.title(), "One");
    page.set_size(Size(1, 2, 3));
    assert_eq!(msg_send![page, size => Size], Size(1, 2, 3));
}

#[test]
fn a_subclass_overrides_an_accessor_and_the_storage_bypasses_it() {
    let page: Id<Page> = Id::new(Cover::default()).upcast();
    page.set_title("front".into());
    assert_eq!(page.title(), "FRONT");
    page.title.set("back".into());
    assert_eq!(page.title(), "back");
}

#[test]
fn the_class_itself_can_write_an_accessor() {
    #[objc_class]
    #[derive(Default)]
    struct Volume {
        #[property(readonly)]
        level: Prop<u8>,
    }

    #[objc_class]
    impl Volume {
        fn set_level(&self, level: u8) {
            self.level.set(level.min(10));
        }
    }

    let volume = Id::new(Volume::default());
    volume.set_level(11);
    assert_eq!(volume.level(), 10);
}

#[test]
fn a_read_only_property_has_no_setter() {
    let page = Id::new(Page { number: Prop::new(7), ..Page::default() });
    assert_eq!(page.number(), 7);
    assert!(!page.responds_to(sel!(set_number:)));
}

#[test]
fn a_strong_property_keeps_its_object_and_a_weak_one_does_not() {
    let (first, second) = (Id::new(Page::default()), Id::new(Page::default()));
    first.set_next(Some(second.clone()));
    second.set_previous(Some(first.clone()));
    assert!(Id::ptr_eq(&second.previous().unwrap(), &first));
    assert_eq!((Id::strong_count(&first), Id::strong_count(&second)), (1, 2));
    drop(first);
    assert!(second.previous().is_none());
    assert_eq!(Id::strong_count(&second), 1);
}

#[test]
fn each_value_drops_once() {
    let (drops, page) = (Drops::default(), Id::new(Page::default()));
    page.set_ink(drops.track());
    page.ink.with(|_| {
        page.set_ink(drops.track());
        assert_eq!(drops.count(), 0, "the old value is still lent");
    });
    assert_eq!(drops.count(), 1);
    drop(page);
    assert_eq!(drops.count(), 2);
}

#[test]
fn lookup_walks_superclasses_and_the_list_does_not() {
    let own: Vec<_> = Cover::class().properties().iter().map(|own| own.name()).collect();
    assert_eq!(own, ["type"]);
    assert!(Page::class().property("type").is_none());
    assert!(Page::class().metaclass().property("title").is_none());

    let built = subclass("BuiltCover", Cover::class());
    assert!(built.properties().is_empty());
    let title = built.property("title").unwrap();
    assert_eq!((title.getter(), title.setter()), (sel!(title), Some(sel!(set_title:))));
    assert!(title.ty().is::<String>() && !title.is_weak());
    assert_eq!(title.doc(), "What it is called.");
    assert_eq!(built.property("number").unwrap().setter(), None);
    let previous = built.property("previous").unwrap();
    assert!(previous.is_weak() && previous.ty().is::<Option<Id<Page>>>());
}

#[test]
fn attributes_are_written_as_objective_c_writes_them() {
    let attributes = |name| Page::class().property(name).unwrap().attributes();
    assert_eq!(attributes("number"), "TI,R");
    assert_eq!(attributes("previous"), "T@,W,Sset_previous:");
    assert_eq!(attributes("next"), "T@,&,Sset_next:");
    assert_eq!(attributes("title"), "T?,Sset_title:");
}

#[test]
fn a_hook_on_the_setter_can_read_and_write_the_property() {
    let page = instance(subclass("HookedPage", Page::class())).downcast::<Page>().unwrap();
    let hook = Hook::new(method!(Page::set_title), |this, args, next| {
        note(this.title());
        next.call(args);
        if this.title() == "new" {
            this.set_title("newer".into());
        }
    });
    let _token = hook.on(&page).install().unwrap();
    page.set_title("new".into());
    assert_eq!((notes(), page.title()), (vec!["".into(), "new".into()], "newer".into()));
}

#[test]
fn a_values_clone_and_drop_can_use_the_property() {
    #[derive(Default)]
    struct Nosy(Weak<Host>);

    impl Nosy {
        fn peek(&self, when: &str) {
            if let Some(host) = self.0.upgrade() {
                host.guest.with(|_| note(when));
            }
        }
    }

    impl Clone for Nosy {
        fn clone(&self) -> Self {
            self.peek("clone");
            Self::default()
        }
    }

    impl Drop for Nosy {
        fn drop(&mut self) {
            self.peek("drop");
        }
    }

    #[objc_class]
    #[derive(Default)]
    struct Host {
        #[property]
        guest: Prop<Nosy>,
    }

    let host = Id::new(Host::default());
    host.set_guest(Nosy(Id::downgrade(&host)));
    host.set_guest(host.guest());
    assert_eq!(notes(), ["clone", "drop"]);
}

#[test]
fn a_reader_never_sees_half_of_a_write() {
    let page = Id::new(Page::default());
    thread::scope(|scope| {
        scope.spawn(|| {
            for n in 0..5_000 {
                page.set_size(Size(n, n, n));
                page.set_next(Some(Id::new(Page { number: Prop::new(1), ..Page::default() })));
            }
        });
        for _ in 0..5_000 {
            let Size(a, b, c) = page.size();
            assert!(a == b && b == c);
            assert!(page.next().is_none_or(|next| next.number() == 1));
        }
    });
}
