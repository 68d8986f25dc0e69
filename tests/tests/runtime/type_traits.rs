//! What a type can do depends neither on which code has run nor on what the type is called.

use objrt::prelude::*;

fn clones<T: Send + Sync + 'static>(value: T) -> bool {
    Value::new(value).try_clone().is_some()
}

fn default_from_none<T: Default + 'static>() -> T {
    msg_send![None::<Id<Object>>, anything => T]
}

#[test]
fn a_generic_send_takes_its_traits_from_its_bounds() {
    #[derive(Debug, Default, PartialEq)]
    struct First(u8);
    #[derive(Debug, Default, PartialEq)]
    struct Second(String);

    assert_eq!(default_from_none::<First>(), First(0));
    assert_eq!(default_from_none::<Second>(), Second(String::new()));
}

#[test]
fn a_type_that_nothing_names_has_no_traits() {
    #[derive(Clone)]
    struct Unnamed;

    assert!(!clones(Unnamed));
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
mod before_the_expression_runs {
    use super::*;

    #[test]
    fn a_result_type_is_known() {
        #[derive(Clone)]
        struct Ticket;

        assert!(clones(Ticket));
        assert!(try_msg_send![Id::new(Object::new()), ticket => Ticket].is_err());
    }

    #[test]
    fn an_imps_types_are_known() {
        #[derive(Clone)]
        struct Coin;
        #[derive(Clone)]
        struct Gum;

        assert!(clones(Coin) && clones(Gum));
        assert!(imp!(|_: &Object, _coin: Coin| -> Gum { Gum }).signature().is_some());
    }

    #[test]
    fn a_generic_functions_types_are_known() {
        #[derive(Clone)]
        struct Stamp;

        fn fetch<Item: Clone + 'static>() -> Option<Item> {
            try_msg_send![Id::new(Object::new()), fetch => Item].ok()
        }

        assert!(clones(Stamp));
        assert!(fetch::<Stamp>().is_none());
    }

    #[test]
    fn a_values_type_is_known_to_be_thread_safe() {
        struct Parcel;

        let class = ClassBuilder::new("ParcelDesk", Object::class()).register().unwrap();
        let weigh = Imp::from_invocation(|invocation| invocation.arg_value(0).map(drop));
        class.metaclass().add_method(sel!(weigh:), weigh).unwrap();
        let outcome = || try_msg_send![class, weigh: Parcel].map_err(|error| error.to_string());
        let before = outcome();
        drop(Value::new(Parcel));
        assert_eq!(outcome(), before);
    }
}

mod namesakes {
    use objrt::{Id, msg_send, objc_class};

    #[derive(Debug, Default, PartialEq)]
    struct Class(u8);
    #[derive(Debug, Default, PartialEq)]
    struct Object(u8);
    #[derive(Debug, Default, PartialEq)]
    struct String(u8);
    #[derive(Clone)]
    struct Sel;

    #[objc_class]
    struct Timetable;

    #[objc_class]
    impl Timetable {
        fn choose(&self, choice: Sel) -> Sel {
            choice
        }
    }

    #[test]
    fn a_type_may_share_its_name_with_a_well_known_one() {
        let nobody = None::<Id<Timetable>>;
        assert_eq!(msg_send![nobody, next => Class], Class(0));
        assert_eq!(msg_send![nobody, next => Object], Object(0));
        assert_eq!(msg_send![nobody, next => String], String(0));
        assert!(super::clones(Sel));
    }
}
