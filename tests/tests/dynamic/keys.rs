//! Key-value access.

use objrt::limits::{MAX_NAME_LEN, MAX_PATH_KEYS};
use objrt::prelude::*;
use objrt_tests::support::{note, notes};

use crate::refusal;

#[objc_class]
#[derive(Default)]
struct Author {
    #[property]
    name: Prop<String>,
    #[property]
    age: Prop<u8>,
    #[property]
    größe: Prop<Option<f32>>,
}

#[objc_class]
#[derive(Default)]
struct Book {
    #[property]
    title: Prop<String>,
    #[property]
    owner: Prop<Option<Id<Author>>>,
    #[property(weak)]
    sequel: Prop<Weak<Book>>,
    #[property(readonly)]
    edition: Prop<u32>,
}

#[objc_class]
impl Book {
    fn burn(&self) {
        note("burnt");
    }

    /// A plain method with the name of another class's property.
    fn age(&self) {
        note("aged");
    }
}

#[objc_class(extends = Book)]
#[derive(Default)]
struct Atlas;

#[objc_class]
impl Atlas {
    fn title(&self) -> String {
        format!("Atlas of {}", super.title())
    }
}

#[objc_class]
struct Loan {
    book: Id<Book>,
}

#[objc_class]
impl Loan {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        invocation.invoke_with_target(&self.book)
    }
}

fn owned_book() -> Id<Book> {
    let book = Id::new(Book::default());
    book.set_owner(Some(Id::new(Author::default())));
    book
}

#[test]
fn a_key_is_read_and_set_through_its_messages() {
    let atlas = Id::new(Atlas::default());
    let hook = Hook::before(method!(Book::set_title), |_, (title,)| note(format!("to {title}")));
    let _token = hook.on(&atlas).install().unwrap();
    atlas.set_value_for_key("title", Value::from("Peru")).unwrap();
    assert_eq!(notes(), ["to Peru"]);
    assert_eq!(atlas.value_for_key("title").unwrap().as_str(), Some("Atlas of Peru"));
}

#[test]
fn an_observer_sees_a_converted_value_and_nothing_of_a_refused_one() {
    let book = owned_book();
    let observer = |_: &Author, old: &u8, new: &u8| note(format!("{old} to {new}"));
    let _token = property!(Author::age).observe(&book.owner().unwrap(), observer);
    book.set_value_for_key_path("owner.age", 30.0.into()).unwrap();
    assert!(book.set_value_for_key_path("owner.age", 300.into()).is_err());
    assert_eq!(notes(), ["0 to 30"]);
}

#[test]
fn a_path_follows_strong_and_weak_properties() {
    let (book, sequel) = (owned_book(), owned_book());
    book.set_value_for_key_path("sequel", sequel.clone().into()).unwrap();
    book.set_value_for_key_path("sequel.owner.name", "Ann".into()).unwrap();
    assert_eq!(sequel.owner().unwrap().name(), "Ann");
    let name = book.value_for_key_path("sequel.owner.name").unwrap();
    assert_eq!(name.downcast::<String>().unwrap(), "Ann");
    assert!(book.value_for_key_path("owner").unwrap().downcast::<Id<Author>>().is_ok());
}

#[test]
fn nil_on_the_way_reads_as_nil_and_cannot_be_set_through() {
    let book = owned_book();
    book.set_value_for_key("owner", Value::nil()).unwrap();
    assert!(book.value_for_key_path("owner.name").unwrap().is_nil());
    assert_eq!(
        refusal(book.set_value_for_key_path("owner.name", "Ann".into())),
        "the key path ends at \"owner\", which is nil"
    );
}

#[test]
fn a_number_is_set_only_if_the_property_holds_it_exactly() {
    let author = Id::new(Author::default());
    author.set_value_for_key("age", 41.into()).unwrap();
    author.set_value_for_key("größe", 1.75.into()).unwrap();
    for bad in [256.into(), (-1).into(), 41.5.into(), "41".into(), Value::nil()] {
        assert!(refusal(author.set_value_for_key("age", bad)).starts_with("-[Author set_age:]"));
    }
    assert!(refusal(author.set_value_for_key("größe", 1e300.into())).contains("out of range"));
    assert_eq!((author.age(), author.größe()), (41, Some(1.75)));
}

#[test]
fn a_bad_key_or_path_says_what_is_wrong() {
    let book = owned_book();
    let get = |path| refusal(book.value_for_key_path(path));
    assert_eq!(get("owner.nam"), "Author has no property \"nam\"; did you mean `name`?");
    assert_eq!(
        get("title.x"),
        "the key path ends at \"title\", which is a `String` and not an object"
    );
    assert_eq!(get("a\nb"), "Book has no property \"a\\nb\"");
    for path in ["", ".", "owner.", ".owner", "owner..name"] {
        assert!(get(path).ends_with("has an empty key"));
    }
    let error = refusal(book.set_value_for_key("edition", 2.into()));
    assert_eq!(error, "the property \"edition\" of Book is read-only");
    assert!(
        refusal(book.set_value_for_key("name", "x".into())).starts_with("Book has no property")
    );
}

#[test]
fn a_key_never_runs_a_plain_method() {
    let book = owned_book();
    for key in ["burn", "age", "description", "set_title:"] {
        assert!(refusal(book.value_for_key(key)).starts_with("Book has no property"));
    }
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn a_proxy_forwards_keys() {
    let loan = Id::new(Loan { base: Object::new(), book: owned_book() });
    loan.set_value_for_key_path("owner.age", 7.into()).unwrap();
    loan.set_value_for_key("title", "Emma".into()).unwrap();
    assert_eq!(loan.book.title(), "Emma");
    assert_eq!(loan.value_for_key_path("owner.age").unwrap().as_u64(), Some(7));
    assert!(loan.value_for_key("burn").is_err());
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn a_path_is_followed_up_to_the_limit_and_refused_past_it() {
    let book = Id::new(Book::default());
    book.set_sequel(Some(book.clone()));
    let path = |keys: usize| "sequel.".repeat(keys - 1) + "edition";
    assert_eq!(book.value_for_key_path(&path(MAX_PATH_KEYS)).unwrap().as_u64(), Some(0));
    assert!(refusal(book.value_for_key_path(&path(MAX_PATH_KEYS + 1))).contains("too many keys"));
    assert!(refusal(book.value_for_key_path(&path(1_000_000))).contains("too many bytes"));
    assert!(refusal(book.value_for_key(&"k".repeat(MAX_NAME_LEN + 1))).contains("too many bytes"));
}

#[test]
fn a_readonly_property_with_a_setter_written_by_hand_is_set_by_key() -> Result<(), SendError> {
    #[objc_class]
    #[derive(Default)]
    struct Tag {
        #[property(readonly)]
        caption: Prop<String>,
        #[property(readonly)]
        edition: Prop<u32>,
    }
    #[objc_class]
    impl Tag {
        fn set_caption(&self, caption: &str) {
            self.caption.set(caption.trim().into());
        }

        fn set_edition(&self, _edition: u32) {}
    }

    let tag = Id::new(Tag::default());
    tag.set_value_for_key("caption", " a ".into())?;
    assert_eq!(tag.caption(), "a");
    Id::new(WeakProxy::new(&tag)).set_value_for_key("caption", " b ".into())?;
    assert_eq!(tag.caption(), "b");

    let book = Id::new(Book::default());
    for object in [book.as_ref(), Id::new(WeakProxy::new(&book)).as_ref()] {
        let error = object.set_value_for_key("edition", Value::from(2)).unwrap_err();
        assert!(error.to_string().contains("read-only"), "{error}");
    }
    Ok(())
}
