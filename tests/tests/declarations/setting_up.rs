//! `#[init]` fns, and constructors that fail or take `impl Trait`.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use objrt::prelude::*;
use objrt_tests::shapes::Tile;
use objrt_tests::support::{Drops, Tracked, instance, note, notes, panic_message, subclass};

#[objc_class(extends = Tile)]
#[derive(Default)]
struct Glazed;

#[objc_class(extends = Glazed)]
#[derive(Default)]
struct Painted;

#[objc_class(extension)]
impl Painted {
    #[init]
    fn begin(&self) {
        self.set_trail(self.trail() + ", painted");
    }
}

#[test]
fn inits_run_once_with_ancestors_first_however_the_object_is_made() {
    assert_eq!(Id::new(Glazed::default()).trail(), "tile of Glazed");
    assert_eq!(Id::new(Painted::default()).trail(), "tile of Painted, painted");
    assert_eq!(Id::<Painted>::default().trail(), "tile of Painted, painted");
    assert_eq!(msg_send![instance(Painted::class()), trail => String], "tile of Painted, painted");
}

#[test]
fn an_init_sees_the_class_that_was_built_at_run_time_and_does_not_run_again() {
    let object = instance(subclass("Mosaic", Painted::class()));
    object.set_class(Painted::class()).unwrap();
    assert_eq!(msg_send![object, trail => String], "tile of Mosaic, painted");
    assert!(!object.responds_to(sel!(begin)));
}

#[test]
fn the_error_for_an_unplaced_value_points_to_init() {
    assert!(panic_message(|| Tile::default().trail()).contains("`#[init]`"));
    assert!(panic_message(|| Tile::default().retain()).contains("`#[init]`"));
}

#[objc_class]
#[derive(Default)]
struct Child {
    #[property(weak)]
    parent: Prop<Weak<Parent>>,
}

#[objc_class]
struct Parent {
    child: Id<Child>,
    act: fn(&Parent),
    _tracked: Tracked,
}

#[objc_class]
impl Parent {
    #[init]
    fn adopt(&self) {
        self.child.set_parent(Some(self.retain()));
        (self.act)(self);
    }

    #[dealloc]
    fn leave(&self) {
        note("parent's dealloc");
    }
}

#[objc_class(extends = Parent)]
struct Strict;

#[objc_class]
impl Strict {
    #[init]
    fn begin(&self) {
        note("strict's init");
    }

    #[dealloc]
    fn end(&self) {
        panic!("never began");
    }
}

fn parent(child: &Id<Child>, drops: &Drops, act: fn(&Parent)) -> Parent {
    Parent { base: Object::new(), child: child.clone(), act, _tracked: drops.track() }
}

#[test]
fn an_init_hands_out_back_pointers() {
    let child = Id::default();
    let parent = Id::new(parent(&child, &Drops::default(), |_| {}));
    assert_eq!(Id::strong_count(&parent), 1);
    assert_eq!(child.parent(), Some(parent));
}

#[test]
fn a_panic_in_an_init_releases_the_object() {
    let (child, drops) = (Id::default(), Drops::default());
    assert_eq!(panic_message(|| Id::new(parent(&child, &drops, |_| panic!("no")))), "no");
    assert_eq!((drops.count(), child.parent(), Id::strong_count(&child)), (1, None, 1));
    assert_eq!(notes(), ["parent's dealloc"]);
}

#[test]
fn a_second_panic_in_a_dealloc_neither_aborts_nor_hides_the_first() {
    let drops = Drops::default();
    let base = parent(&Id::default(), &drops, |_| panic!("no"));
    assert_eq!(panic_message(|| Id::new(Strict { base })), "no");
    assert_eq!((drops.count(), notes()), (1, vec!["parent's dealloc".to_owned()]));
}

#[test]
fn a_strong_reference_from_a_failed_init_keeps_the_object() {
    thread_local!(static KEPT: RefCell<Option<Id<Parent>>> = const { RefCell::new(None) });
    let (child, drops) = (Id::default(), Drops::default());
    let act = |this: &Parent| {
        KEPT.set(Some(this.retain()));
        panic!("no");
    };
    panic_message(|| Id::new(parent(&child, &drops, act)));
    assert!(drops.count() == 0 && child.parent().is_some() && notes().is_empty());
    KEPT.take();
    assert!(drops.count() == 1 && child.parent().is_none() && notes().len() == 1);
}

#[test]
fn an_init_uses_the_fields_of_an_unsendable_class() {
    #[objc_class(extends = Tile, unsendable)]
    struct Local {
        seen: Rc<RefCell<String>>,
    }

    #[objc_class]
    impl Local {
        #[constructor]
        fn new(text: impl Into<String>) -> Result<Self, Rc<str>> {
            Ok(Self { base: Tile::default(), seen: Rc::new(RefCell::new(text.into())) })
        }

        #[init]
        fn look(&self) {
            self.seen.borrow_mut().push_str(&self.trail());
        }
    }

    let local = Local::class().instantiate(["a ".into()]).unwrap().downcast::<Local>().unwrap();
    assert_eq!(*local.seen.borrow(), "a tile of Local");
}

#[tokio::test]
async fn the_messages_of_an_init_pass_hooks_and_guards_in_a_task() {
    #[objc_class(extends = Tile)]
    #[derive(Default)]
    struct Watched;

    #[objc_class]
    impl Watched {
        #[init]
        fn ask(&self) {
            assert_eq!(msg_send![self, unknown => Option<u8>], None);
        }
    }

    let hook = Hook::before(method!(Tile::set_trail), |_, (text,)| text.push('!'));
    let _hook = hook.in_class(Watched::class()).install().unwrap();
    let guard = CrashGuard::new().matching(Pointcut::tree(Watched::class()));
    let _guard = guard.on_report(|_| {}).install();
    let task = tokio::spawn(async { Id::<Watched>::default() });
    assert_eq!(task.await.unwrap().trail(), "tile of Watched!");
}

#[test]
fn a_mock_of_a_class_is_set_up_before_it_is_strict() {
    let mock = Mock::of(Painted::default());
    assert_eq!(mock.trail.get(), "tile of Painted, painted");
    mock.verify().unwrap();
}

struct Settings(u8);

#[objc_class(extends = Tile)]
struct Report {
    text: String,
}

#[objc_class]
impl Report {
    #[constructor]
    fn new(
        title: impl Into<String>,
        path: impl AsRef<Path>,
        lines: impl IntoIterator<Item = impl AsRef<str>>,
        footer: Option<impl Into<String>>,
        style: impl Fn(&str) -> String + 'static,
    ) -> io::Result<Self> {
        let mut text = title.into();
        if text.is_empty() {
            return Err(io::Error::other("no title"));
        }
        text.extend(lines.into_iter().map(|line| style(line.as_ref())));
        text.extend(
            [path.as_ref().display().to_string()].into_iter().chain(footer.map(Into::into)),
        );
        Ok(Self { base: Tile::default(), text })
    }
}

fn report(class: Class, title: &str) -> Result<Id<Object>, SendError> {
    let style: Box<dyn Fn(&str) -> String + Send + Sync> = Box::new(str::to_uppercase);
    let (path, lines) = (Value::new(PathBuf::from("/p")), Value::new(vec!["a".to_owned()]));
    class.instantiate([title.into(), path, lines, "!".into(), Value::new(style)])
}

#[test]
fn a_constructor_is_generic_for_rust_and_concrete_by_name() {
    assert_eq!(Report::new("t", "/p", ["a"], Some('!'), str::to_uppercase).unwrap().text, "tA/p!");
    let made = report(Report::class(), "t").unwrap().downcast::<Report>().unwrap();
    assert_eq!((made.text.as_str(), made.trail().as_str()), ("tA/p!", "tile of Report"));
}

#[test]
fn instantiate_gives_the_text_of_a_constructors_error() {
    let error = report(subclass("Memo", Report::class()), "").unwrap_err();
    assert_eq!(error.to_string(), "cannot instantiate Memo: no title");
    assert!(matches!(error, SendError::ConstructorFailed { text, .. } if text == "no title"));
}

#[test]
fn a_constructor_takes_other_bounds_and_its_error_may_borrow() {
    #[objc_class]
    struct Sum;

    #[objc_class]
    impl Sum {
        #[constructor]
        fn new(
            complaint: &str,
            settings: impl AsRef<Settings>,
            name: impl AsRef<str> + Send + 'static,
            bytes: impl AsRef<[u8]> + Copy,
            last: impl FnOnce() -> u8,
        ) -> Result<Sum, &str> {
            note(format!(
                "{} {} {:?} {}",
                settings.as_ref().0,
                name.as_ref(),
                bytes.as_ref(),
                last()
            ));
            Err(complaint)
        }
    }

    let last: Box<dyn FnOnce() -> u8 + Send + Sync> = Box::new(|| 3);
    let args = [
        "no".into(),
        Value::new(Settings(1)),
        "n".into(),
        Value::new(vec![2_u8]),
        Value::new(last),
    ];
    assert_eq!(
        Sum::class().instantiate(args).unwrap_err().to_string(),
        "cannot instantiate Sum: no"
    );
    assert_eq!(notes(), ["1 n [2] 3"]);
}
