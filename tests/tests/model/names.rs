use objrt::prelude::*;

use crate::{assert_says, subclass};

macro_rules! twin {
    ($module:ident) => {
        mod $module {
            use objrt::prelude::*;

            #[objc_class]
            #[derive(Default)]
            pub struct Twin;

            #[objc_class]
            impl Twin {
                pub fn side(&self) -> &'static str {
                    stringify!($module)
                }
            }
        }
    };
}

twin!(left);
twin!(right);

#[objc_class(name = "NSAlias")]
struct Aliased;

#[test]
fn a_class_is_found_by_name_before_its_type_is_used() {
    let class = Class::named("NSAlias").unwrap();
    assert_eq!(class, Aliased::class());
    assert_eq!(Class::named("model::names::NSAlias").unwrap(), class);
    assert!(Class::named("Aliased").is_err());
}

#[test]
fn an_unknown_name_suggests_near_ones_and_how_to_link_a_crate() {
    let error = Class::named("NSAliaz").unwrap_err();
    assert_says(&error, "no class is named `NSAliaz` (nearest: NSAlias");
    assert_says(&error, "use that_crate as _;");
    assert_says(&error, "Class::register");
    for name in ["", "::", "elsewhere::NSAlias"] {
        assert!(matches!(Class::named(name), Err(ClassError::UnknownClass { .. })));
    }
}

#[test]
fn namesakes_both_work_and_their_short_name_lists_both_paths() {
    assert_eq!(Id::new(left::Twin::default()).side(), "left");
    assert_eq!(Id::new(right::Twin::default()).side(), "right");
    let error = Class::named("Twin").unwrap_err();
    assert_says(error, "model::names::left::Twin, model::names::right::Twin");
    assert_eq!(Class::named("model::names::right::Twin").unwrap(), right::Twin::class());
}

#[test]
fn all_lists_each_class_once_and_no_metaclass() {
    let built = subclass("Listed", Object::class());
    assert_eq!(Class::register::<Aliased>(), Class::register::<Aliased>());
    let all = Class::all();
    for class in [built, Aliased::class(), Object::class(), left::Twin::class()] {
        assert_eq!(all.iter().filter(|&&own| own == class).count(), 1, "{class}");
    }
    assert!(all.is_sorted_by_key(|class| class.name()));
    assert!(!all.iter().any(|class| class.is_metaclass()));
}
