//! Protocols, categories and overrides whose other half is in another crate.

use objrt::prelude::*;
use objrt_tests::tables::{Delegate, Emptiness, List, Remote, Source};

#[objc_protocol]
trait Titled {
    fn title(&self) -> String;
}

#[objc_protocol]
trait Controller: Source + Delegate + Titled {
    #[optional]
    fn tap_last(&self) -> bool {
        self.tapped(self.rows() - 1)
    }
}

#[objc_class]
#[derive(Default)]
struct Screen;

#[objc_class]
impl Source for Screen {
    fn rows(&self) -> u32 {
        2
    }

    fn page_size() -> u32 {
        25
    }
}

#[objc_class]
impl Delegate for Screen {
    fn tapped(&self, row: u32) -> bool {
        row < self.rows()
    }
}

#[objc_class]
impl Remote for Screen {
    async fn fetch(&self, row: u32) -> String {
        format!("row {row}")
    }
}

#[objc_class]
impl Titled for Screen {
    fn title(&self) -> String {
        self.heading("all ")
    }
}

#[objc_class]
impl Controller for Screen {}

#[tokio::test]
async fn a_class_adopts_protocols_of_its_own_crate_and_of_another() {
    let screen = Id::new(Screen::default());
    assert_eq!(screen.clone().upcast::<dyn Remote>().fetch(1).await, "row 1");
    assert_eq!(msg_send![screen, numberOfRows => u32], 2);
    assert_eq!(Screen::page_size(), 25);

    let controller: Id<dyn Controller> = screen.upcast();
    assert!(controller.tap_last());
    assert_eq!(controller.title(), "all 2 rows");
    assert!(!controller.upcast::<dyn Delegate>().tapped(2));
}

#[test]
fn another_crates_class_adopts_several_protocols_of_this_one() {
    #[objc_protocol]
    trait Sorted {
        fn is_sorted(&self) -> bool;
    }

    #[objc_protocol]
    trait Counted: Source {
        fn count(&self) -> u32;
    }

    #[objc_class]
    impl Sorted for List {
        fn is_sorted(&self) -> bool {
            !self.is_blank()
        }
    }

    #[objc_category(Counting)]
    impl Counted for List {
        fn count(&self) -> u32 {
            self.rows()
        }
    }

    let list = Id::new(List::default());
    assert!(list.clone().upcast::<dyn Sorted>().is_sorted());
    assert_eq!(list.upcast::<dyn Counted>().count(), 3);
    assert_eq!(List::page_size(), 10);
}

#[test]
fn a_class_adopts_two_protocols_of_one_name() {
    #[objc_protocol]
    trait Source {
        fn columns(&self) -> u32;
    }

    #[objc_class]
    impl Source for List {
        fn columns(&self) -> u32 {
            self.rows() + 1
        }
    }

    assert_eq!(Id::new(List::default()).upcast::<dyn Source>().columns(), 4);
}

#[test]
fn categories_adopt_several_protocols_of_another_crate() {
    #[objc_class]
    #[derive(Default)]
    struct Menu;

    #[objc_category(Rows)]
    impl Source for Menu {
        fn rows(&self) -> u32 {
            4
        }
    }

    #[objc_category(Taps)]
    impl Delegate for Menu {
        fn tapped(&self, row: u32) -> bool {
            row < self.rows()
        }
    }

    let menu: Id<Object> = Id::new(Menu::default()).upcast();
    assert!(menu.downcast_ref::<dyn Delegate>().unwrap().tapped(3));
    assert_eq!(menu.downcast_ref::<dyn Source>().unwrap().rows(), 4);
}

#[test]
fn a_subclass_adopts_a_protocol_again_beside_another() {
    #[objc_class(extends = List)]
    #[derive(Default)]
    struct Longer;

    #[objc_class]
    impl Source for Longer {
        fn rows(&self) -> u32 {
            super.rows() + 1
        }
    }

    #[objc_class]
    impl Delegate for Longer {
        fn tapped(&self, row: u32) -> bool {
            row < self.rows()
        }
    }

    let longer = Id::new(Longer::default());
    assert!(longer.tapped(3));
    assert_eq!(longer.upcast::<List>().heading(""), "4 rows");
}

#[test]
fn a_subclass_overrides_what_a_protocol_or_a_category_gave_its_superclass() {
    #[objc_class(extends = List)]
    #[derive(Default)]
    struct Hidden;

    #[objc_class]
    impl Hidden {
        #[overrides]
        #[selector("numberOfRows")]
        fn rows(&self) -> u32 {
            super.rows() * 2
        }

        fn is_blank(&self) -> bool {
            !msg_send![super, is_blank => bool]
        }

        /// The protocol of this one is private to its crate.
        #[overrides]
        fn cached_rows(&self) -> u32 {
            super.cached_rows() + 1
        }
    }

    let list: Id<List> = Id::new(Hidden::default()).upcast();
    assert!(list.is_blank());
    assert_eq!(msg_send![list, cached_rows => u32], 2);
    assert_eq!(list.into_protocol::<dyn Source, _>().rows(), 6);
}
