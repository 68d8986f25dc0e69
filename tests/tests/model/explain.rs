use objrt::prelude::*;
use objrt_tests::support::{note, notes};

use crate::{assert_says, instance, name_of, named_subclass, returning, subclass, texts};

/// The explanation's lines, each up to its first location.
fn outline(object: &Object, selector: Sel) -> Vec<String> {
    let text = object.explain(selector).to_string();
    texts(text.lines().map(|line| line.split(" at ").next().unwrap()))
}

#[objc_class]
#[derive(Default)]
struct Lamp;

#[objc_class]
impl Lamp {
    fn on(&self) {}
    fn off(&self) {}
    fn dim(&self) {}
}

#[objc_category(Dimmer)]
impl Lamp {
    fn dim(&self) {}
}

#[test]
fn it_names_the_class_or_category_that_would_answer() {
    let lamp = instance(subclass("DeskLamp", Lamp::class()));
    let on = Lamp::class().instance_method(sel!(on)).unwrap();
    assert_eq!(
        lamp.explain(sel!(on)).to_string(),
        format!("-[DeskLamp on]\n  runs -[Lamp on], declared at {}", on.declared_at().unwrap()),
    );
    assert_eq!(lamp.explain(sel!(on)).method, Some(on));
    assert_eq!(
        outline(&lamp, sel!(dim))[1..],
        ["  runs -[Lamp(Dimmer) dim], declared", "    it shadows -[Lamp dim], declared"],
    );
}

#[test]
fn it_names_the_line_that_swizzled_and_whose_body_would_run() {
    let class = subclass("MiswiredLamp", Lamp::class());
    let (exchanged, line) = (class.exchange_methods(sel!(on), sel!(off)), line!());
    exchanged.unwrap();
    let explanation = instance(class).explain(sel!(on));
    assert_says(&explanation, &format!("at {}:{line}:", file!()));
    assert_says(&explanation, "it has the body of -[Lamp off], declared at");
}

#[test]
fn it_lists_the_hooks_in_the_order_that_they_run() {
    let parent = named_subclass("Stage", Object::class());
    let class = subclass("SmallStage", parent);
    let (object, sibling) = (instance(class), instance(class));
    let noting = |label| {
        move |invocation: &mut Invocation| {
            note(label);
            invocation.proceed()
        }
    };
    let on = |class, label| Hook::selector(class, sel!(name), noting(label)).label(label);
    let woven = |accepts: bool, label| {
        Hook::matching(Pointcut::tree(parent).filter(move |_, _| accepts), noting(label))
            .label(label)
    };
    let _tokens = [
        on(parent, "parent"),
        on(class, "class"),
        woven(true, "woven"),
        woven(false, "filtered out"),
        on(class, "object").on(&object),
        on(parent, "urgent").priority(1),
    ]
    .map(|hook| hook.install().unwrap());

    for (object, count) in [(object, 5), (sibling, 4)] {
        let explanation = object.explain(sel!(name));
        assert_says(
            &explanation,
            "-[SmallStage name]\n  enters the hook \"urgent\" on -[Stage name]",
        );
        assert!(notes().is_empty());
        name_of(&object);
        assert_eq!(texts(explanation.hooks.iter().flat_map(|hook| &hook.label)), notes());
        assert_eq!(explanation.hooks.len(), count);
    }
}

#[objc_class]
#[derive(Default)]
struct Medium;

#[objc_class]
impl Medium {
    fn summon(&self);

    #[initialize]
    fn initialize(_class: Class) {
        note("initialize");
    }

    #[resolve_instance_method]
    fn resolve(_class: Class, _selector: Sel) -> bool {
        note("resolve");
        false
    }

    #[forwarding_target_for_selector]
    fn target(&self, _selector: Sel) -> Option<Id<Object>> {
        note("target");
        None
    }

    #[forward_invocation]
    fn forward(&self, _invocation: &mut Invocation) -> Result<(), SendError> {
        note("forward");
        Ok(())
    }
}

#[test]
fn it_foretells_a_miss_without_running_any_of_it() {
    let medium = Id::new(Medium::default());
    let (lines, sent) = MessageLog::record(|| outline(&medium, sel!(summon)));
    assert!(sent.is_empty() && notes().is_empty());
    assert_eq!(
        lines,
        [
            "-[Medium summon]",
            "  initializes Medium with +[Medium initialize], declared",
            "  finds no method",
            "    there is no body for -[Medium summon], declared",
            "  asks the resolver +[Medium resolveInstanceMethod:], declared",
            "  asks -[Medium forwardingTargetForSelector:], declared",
            "  asks -[Medium forwardInvocation:], declared",
            "  fails as unrecognized, unless one of those answers",
        ],
    );
    medium.summon();
    assert_eq!(notes(), ["initialize", "resolve", "target", "forward"]);

    let again = medium.explain(sel!(summon));
    assert!(again.initializers.is_empty() && again.resolvers.is_empty());
    assert_says(again, "the resolver has had its turn");
}

#[test]
fn a_class_explains_its_class_messages() {
    let resolver = || imp!(|_: Class, _: Sel| -> bool { false });
    let class = ClassBuilder::new("Oracle", Object::class())
        .class_method(sel!(resolveClassMethod:), resolver())
        .class_method(sel!(resolveInstanceMethod:), resolver())
        .register()
        .unwrap();
    assert_eq!(texts(class.explain(sel!(ask)).resolvers), ["+[Oracle resolveClassMethod:]"]);
    assert_eq!(outline(&class, sel!(hash)), ["+[Oracle hash]", "  runs -[Object hash], declared"]);
}

#[test]
fn it_says_when_a_send_can_only_fail() {
    let class = subclass("Mute", Object::class());
    let lines = outline(&instance(class), sel!(name));
    assert_eq!(lines, ["-[Mute name]", "  finds no method", "  fails as unrecognized"]);

    class.add_method(sel!(name), Imp::forward()).unwrap();
    let lines = outline(&instance(class), sel!(name));
    assert_eq!(lines[1..], ["  is forwarded by -[Mute name], added", "  fails as unrecognized"]);

    class.replace_method(sel!(name), returning("")).unwrap();
    assert_eq!(outline(&instance(class), sel!(name))[1..], ["  runs -[Mute name], added"]);
    assert_says(Object::new().explain(sel!(name)), "`Id::new` has not placed");
}
