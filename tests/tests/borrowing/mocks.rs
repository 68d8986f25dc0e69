//! Mocks and guards of methods that borrow.

use objrt::mock::Anything;
use objrt::prelude::*;
use objrt_tests::pages::{Page, Titled, drawn};
use objrt_tests::support::{Drops, Tracked, panic_message};

#[test]
fn a_mock_takes_and_gives_borrows() {
    let mock = Mock::<dyn Titled>::new();
    mock.expect(method!(<dyn Titled>::title)).returns(format!("made {}", 1));
    mock.expect(method!(<dyn Titled>::subtitle)).returns(Some("literal"));
    mock.expect(method!(<dyn Titled>::words)).returning(|()| Box::new(["w"].into_iter()));
    mock.expect(method!(<dyn Titled>::sign)).with((Anything, 1)).returns(9);
    mock.expect(method!(<dyn Titled>::sign)).matching(|(_, times)| *times == 2).returning(
        |(pen, _)| {
            pen.lines.push("mocked".into());
            0
        },
    );
    assert_eq!((mock.title(), mock.subtitle()), ("made 1", Some("literal")));
    assert_eq!(mock.words().next(), Some("w"));
    assert_eq!(drawn(|pen| assert_eq!([mock.sign(pen, 1), mock.sign(pen, 2)], [9, 0])), ["mocked"]);
}

#[test]
fn a_mock_compares_and_returns_borrowed_arguments() {
    let mock = Mock::of(Page::default());
    mock.expect(method!(Page::longer)).with(("a", "b")).returning(|(_, b)| b);
    assert_eq!(mock.longer(&String::from("a"), "b"), "b");
    assert!(panic_message(|| mock.longer("x", "y")).contains(r#"longer:b:("x", "y")"#));
    assert!(mock.verify().is_err());
}

#[test]
fn a_lenient_mock_lends_defaults() {
    let mock = Mock::of(Page::new("real")).lenient();
    assert_eq!((mock.text(), &*mock.shown()), ("", ""));
}

#[objc_protocol]
trait Holder {
    fn held(&self) -> &Tracked;

    fn maybe(&self) -> Option<&Tracked>;

    fn surely(&self) -> Result<&Tracked, SendError>;
}

#[test]
fn what_a_mock_has_lent_lives_until_its_object_dies() {
    let (drops, mock) = (Drops::default(), Mock::<dyn Holder>::new());
    mock.expect(method!(<dyn Holder>::held)).returns(drops.track());
    let object = mock.clone();
    let held = (object.held(), object.held());
    drop(mock);
    assert_eq!((drops.count(), format!("{:?}", held.0)), (0, format!("{:?}", held.1)));
    drop(object);
    assert_eq!(drops.count(), 1);
}

#[test]
fn a_guard_answers_with_none_or_an_error_and_invents_no_borrow() {
    let scope = Scope::new();
    let _guard = CrashGuard::new().within(&scope).on_report(|_| {}).install();
    let object: Id<dyn Holder> = Id::new(Object::new()).assume_protocol();
    scope.run(|| {
        assert!(object.maybe().is_none() && object.surely().is_err());
        assert!(panic_message(|| object.held()).contains("unrecognized selector"));
    });
    let guard = CrashGuard::new().with_fallback(method!(<dyn Titled>::title), |_| "untitled");
    let _guard = guard.within(&scope).on_report(|_| {}).install();
    let titled: Id<dyn Titled> = Id::new(Object::new()).assume_protocol();
    assert_eq!(scope.run(|| titled.title()), "untitled");
}
