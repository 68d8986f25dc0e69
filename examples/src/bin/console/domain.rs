//! The classes to play with.

use objrt::prelude::*;

/// Someone who greets people, and may have a mentor.
#[objc_class]
#[derive(Default)]
pub struct Person {
    #[property]
    name: Prop<String>,
    #[property]
    age: Prop<u8>,
    #[property(weak)]
    mentor: Prop<Weak<Person>>,
}

#[objc_class]
impl Person {
    #[constructor]
    fn new(name: String) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Says hello.
    #[export]
    fn greet(&self, other: &str) -> String {
        format!("{} greets {other}", self.name())
    }

    /// The age after so many years.
    #[export]
    fn age_in(&self, years: u8) -> u16 {
        u16::from(self.age()) + u16::from(years)
    }

    fn species() -> String {
        "human".into()
    }

    fn description(&self) -> String {
        format!("<{} {}>", self.class(), self.name.get())
    }
}

/// A person who mentions their school.
#[objc_class(extends = Person)]
pub struct Student {
    #[property]
    school: Prop<String>,
}

#[objc_class]
impl Student {
    #[constructor]
    fn enrol(name: String, school: String) -> Self {
        Self { base: Person::new(name), school: school.into() }
    }

    fn greet(&self, other: &str) -> String {
        format!("{} from {}", super.greet(other), self.school())
    }
}

/// Has no methods of its own, and forwards everything to its client.
#[objc_class]
pub struct Agent {
    #[property]
    client: Prop<Id<Person>>,
}

#[objc_class]
impl Agent {
    #[constructor]
    fn new(client: Id<Person>) -> Self {
        Self { base: Object::new(), client: client.into() }
    }

    #[forwarding_target_for_selector]
    fn target(&self, _selector: Sel) -> Option<Id<Object>> {
        Some(self.client.get().upcast())
    }

    fn description(&self) -> String {
        format!("<Agent for {}>", self.client.get().name.get())
    }
}

pub fn classes() -> [Class; 4] {
    [Object::class(), Person::class(), Student::class(), Agent::class()]
}
