//! A short tour.

#![forbid(unsafe_code)]

use objrt::prelude::*;
use std::sync::atomic::AtomicU32;

#[objc_class]
#[derive(Default, Debug)]
struct Person {
    name: String,
    meals: AtomicU32,
    #[property]
    title: Prop<String>,
}

#[objc_class]
impl Person {
    pub fn greet(&self, other: &str) -> String {
        format!("{} greets {other}", self.name)
    }
    pub fn note(&self, text: &str, level: u8) {
        println!("{text}{level}{:?}", self.meals)
    }
    #[selector("eatMeal")]
    pub fn eat(&self) {}
    pub fn species(#[receiver] cls: Class) -> String {
        cls.to_string()
    }
    pub fn run(&self);
    async fn fetch(&self, n: u8) -> u8 {
        n
    }
    #[constructor]
    fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
    #[dealloc]
    fn bye(&self) {
        println!("bye {self:?}")
    }
    #[load]
    fn load() {
        println!("load")
    }
    #[initialize]
    fn init(cls: Class) {
        println!("init {cls}")
    }

    #[resolve_instance_method]
    fn resolve(cls: Class, sel: Sel) -> bool {
        sel == sel!(run) && cls.add_method(sel, imp!(|this: &Person| this.eat())).is_ok()
            || super.resolve(sel)
    }
}

#[objc_class(extends = Person)]
#[derive(Default)]
struct Student {}

#[objc_class]
impl Student {
    fn greet(&self, other: &str) -> String {
        format!("{}!", super.greet(other))
    }
    fn species() -> String {
        super.species() + &msg_send![super, species => String]
    }
}

#[objc_protocol]
trait Store {
    fn put(&self, x: i32) -> bool;
    #[optional]
    fn flush(&self, n: u8) -> u8 {
        n
    }
    #[optional]
    fn gone(&self);
    fn make() -> u8;
}
#[objc_protocol]
trait Db: Store {
    #[selector("doIt:")]
    fn go(&self, x: &str);
}
#[objc_class]
impl Store for Person {
    fn put(&self, x: i32) -> bool {
        x > 0
    }
    fn make() -> u8 {
        1
    }
}
#[objc_class]
impl Db for Person {
    fn go(&self, x: &str) {
        println!("{x}")
    }
}
#[objc_category(Manners)]
impl Object {
    fn bow(&self) -> String {
        self.description()
    }
    #[load]
    fn l() {}
    fn cm() {}
}

#[objc_class]
struct Agent {
    client: Id<Person>,
}

#[objc_class]
impl Agent {
    #[forwarding_target_for_selector]
    fn target(&self, sel: Sel) -> Option<Id<Object>> {
        (sel == sel!(run)).then(|| self.client.clone().upcast())
    }
    #[forward_invocation]
    fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
        if inv.selector() == sel!(greet:) {
            inv.set_arg(0, String::from("everyone"))?;
        }
        inv.invoke_with_target(&self.client)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let person: Id<Person> = Id::new(Student::default()).upcast();
    println!("{} {}", person.greet("Ann"), Student::species());
    let agent = Id::new(Agent { base: Object::new(), client: person.clone() });
    println!("{}", msg_send![agent, greet: "Ann" => String]);
    for e in MessageLog::record(|| msg_send![agent, run]).1 {
        println!("{e}")
    }
    println!("{}", try_msg_send![agent, fly].unwrap_err());
    println!("{}", try_msg_send![person, note: "a", level: 3].unwrap_err());
    let token = Hook::new(method!(Person::greet), |_this, (other,), next| {
        next.call((other,)).to_uppercase()
    })
    .on(&person)
    .install()?;
    println!("{} {} {:?}", person.greet("x"), person.bow(), method!(<Object as Manners>::bow));
    drop(token);
    let db: Id<dyn Db> = person.clone().upcast();
    db.go("go");
    msg_send![db, doIt: "x"];
    println!("{} {} {}", db.put(1), db.flush(4), db.responds_to(sel!(gone)));
    person.set_title("t".into());
    println!(
        "{:?} {}",
        property!(Person::title),
        Class::named("Person")?.instantiate(vec!["Bo".into()])?
    );
    println!("{}", Person::class().instance_method(sel!(note:level:)).unwrap().type_encoding());
    Ok(())
}
