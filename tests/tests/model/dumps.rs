use objrt::prelude::*;

use crate::{returning, subclass};

#[objc_protocol]
trait Printable {}

/// Can be saved.
#[objc_protocol]
trait Savable: Printable {
    /// Writes it out.
    fn save(&self, path: &str, force: bool) -> bool;
    #[optional]
    fn extension() -> String;
}

/// A text.
#[objc_class]
struct Essay {
    /// Never empty.
    lines: Vec<String>,
    #[property]
    title: Prop<String>,
    /// Where it came from.
    #[property(readonly, weak)]
    source: Prop<Weak<Essay>>,
}

#[objc_class]
impl Essay {
    fn blank() -> bool {
        true
    }

    /// Counts words.
    ///
    /// Slowly.
    fn count(&self, word: Option<&str>) -> usize {
        self.lines.len() + usize::from(word.is_some())
    }

    fn publish(&self);

    fn tone(&self) {}
}

#[objc_class]
impl Printable for Essay {}

#[objc_category(Style)]
impl Essay {
    fn tone(&self) {}
}

#[objc_category(Disk)]
impl Savable for Essay {
    fn save(&self, path: &str, force: bool) -> bool {
        force || path.is_empty()
    }
}

#[test]
fn a_class_dump_reads_like_a_header() {
    let expected = "\
/// A text.
@interface Essay : Object <Printable>
{
    /// Never empty.
    Vec<String> lines;
}
@property String title;
/// Where it came from.
@property (readonly, weak) Option<Id<Essay>> source;
+ (bool)blank;
/// Counts words.
///
/// Slowly.
- (usize)count:(Option<&str>)word;
- (void)publish; // declared only
- (void)tone; // shadowed
@end

@interface Essay (Style)
- (void)tone;
@end

@interface Essay (Disk) <Savable>
- (bool)save:(&str)path force:(bool)force;
@end
";
    assert_eq!(Essay::class().dump(), expected);
    assert_eq!(Essay::class().metaclass().dump(), expected);
}

#[test]
fn a_dump_shows_what_was_added_at_run_time() {
    let class = ClassBuilder::root("Patched").register().unwrap();
    class.add_method(sel!(name), returning("")).unwrap();
    class.add_method(sel!(take:and:), Imp::forward()).unwrap();
    let at = |selector| class.instance_method(selector).unwrap().changed_at().unwrap();
    let expected = format!(
        "@interface Patched\n\
         - (String)name; // added at {}\n\
         - (?)take:(?)arg0 and:(?)arg1; // added at {}\n\
         @end\n",
        at(sel!(name)),
        at(sel!(take:and:)),
    );
    assert_eq!(class.dump(), expected);
}

#[test]
fn a_protocol_dump_sets_the_optional_methods_apart() {
    let expected = "\
/// Can be saved.
@protocol Savable <Printable>
/// Writes it out.
- (bool)save:(&str)path force:(bool)force;
@optional
+ (String)extension;
@end
";
    assert_eq!(Protocol::of::<dyn Savable>().dump(), expected);
}

#[test]
fn a_diagram_keeps_names_out_of_its_syntax() {
    let top = subclass("flowchart", Object::class());
    for class in [subclass("end", top), subclass("__init__", top)] {
        class.add_protocol(Protocol::of::<dyn Printable>());
    }
    let expected = r##"flowchart BT
    c0["flowchart"]
    c1["#95;#95;init#95;#95;"]
    c1 --> c0
    p0(["Printable"])
    c1 -.-> p0
    c2["end"]
    c2 --> c0
    c2 -.-> p0
"##;
    assert_eq!(top.mermaid(), expected);
}

#[objc_class]
struct Stem;

#[objc_class(extends = Stem, name = "Stem")]
struct Offshoot;

#[test]
fn a_diagram_gives_namesakes_their_own_nodes_and_paths() {
    let label = r#"["model#58;#58;dumps#58;#58;Stem"]"#;
    let expected = format!("flowchart BT\n    c0{label}\n    c1{label}\n    c1 --> c0\n");
    assert_eq!(Stem::class().mermaid(), expected);
}
