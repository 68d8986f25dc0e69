//! Five messages, each of which goes further down Objective-C's dispatch than the one before.

#![forbid(unsafe_code)]

use objrt::prelude::*;

#[objc_class]
struct Person {
    name: String,
}

#[objc_class]
impl Person {
    fn greet(&self, other: &str) -> String {
        format!("{} greets {other}", self.name)
    }

    /// Only declared. The resolver supplies it when it is first sent.
    fn sing(&self) -> String;

    #[resolve_instance_method]
    fn resolve(cls: Class, sel: Sel) -> bool {
        let sing = imp!(|this: &Person| -> String { format!("{} sings", this.name) });
        sel == sel!(sing) && cls.add_method(sel, sing).is_ok()
    }
}

/// Has no methods of its own, and answers for its client.
#[objc_class]
struct Agent {
    client: Id<Person>,
}

#[objc_class]
impl Agent {
    #[forwarding_target_for_selector]
    fn target(&self, sel: Sel) -> Option<Id<Object>> {
        (sel == sel!(sing)).then(|| self.client.clone().upcast())
    }

    #[forward_invocation]
    fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
        inv.set_arg(0, "everyone")?;
        inv.invoke_with_target(&self.client)
    }
}

fn main() {
    let person = Id::new(Person { base: Object::new(), name: "Ada".into() });
    let agent = Id::new(Agent { base: Object::new(), client: person.clone() });

    println!("Each step is shown with its line of the message log: where the lookup began,");
    println!("which class has the method, and the selector. `+` marks a class method.");

    // The first send fills the cache.
    msg_send![person, greet: "Bob"];
    show("1. A cached send: [person greet:\"Bob\"]", || msg_send![person, greet: "Bob" => String]);

    show("2. A resolver adds a method: [person sing]", || person.sing());

    show("3. A forwarding target: [agent sing]", || msg_send![agent, sing => String]);

    show(
        "4. A rewritten invocation: [agent greet:\"Bob\"]",
        || msg_send![agent, greet: "Bob" => String],
    );

    show("5. An unrecognized selector: [person sign]", || {
        try_msg_send![person, sign => String].unwrap_or_else(|error| error.to_string())
    });
}

/// Prints each step that `send` passes, and then its answer.
fn show(title: &str, send: impl FnOnce() -> String) {
    println!("\n{title}");
    let (answer, events) = MessageLog::record(send);
    for event in events {
        println!("   {:<30} {event}", event.step);
    }
    println!("   => {answer}");
}
