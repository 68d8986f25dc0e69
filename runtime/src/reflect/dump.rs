//! A class or protocol, printed like an Objective-C header with Rust's types.

use crate::{Class, Method, Property, Protocol, Sel, Signature};

impl Class {
    /// The class as it is now, written like an Objective-C header: fields, properties and methods
    /// with their doc comments, and then each category.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// #[objc_class]
    /// struct Person;
    ///
    /// #[objc_class]
    /// impl Person {
    ///     fn note(&self, text: &str, level: u8) {}
    /// }
    ///
    /// assert_eq!(
    ///     Person::class().dump(),
    ///     "@interface Person : Object\n- (void)note:(&str)text level:(u8)level;\n@end\n",
    /// );
    /// ```
    #[must_use = "this prints nothing"]
    pub fn dump(self) -> String {
        let (class, categories) = (Self::new(self.data().plain()), self.categories());
        let mut protocols = class.protocols();
        protocols.retain(|own| !categories.iter().any(|other| other.protocols().contains(own)));
        let superclass = class.superclass().map(|own| format!(" : {own}")).unwrap_or_default();

        let mut text = comment("", &class.doc());
        text += &format!("@interface {class}{superclass}{}\n", protocol_list(protocols));
        text += &fields(class);
        text.extend(class.properties().iter().map(property));
        let is_listed = |own: &&Method| own.category().is_none() && !is_plain_accessor(own);
        text.extend(class.members().iter().filter(is_listed).map(method));
        text += "@end\n";
        for category in categories {
            let protocols = protocol_list(category.protocols());
            text += &format!("\n@interface {class} ({}){protocols}\n", category.name());
            text.extend(category.methods().iter().map(method));
            text += "@end\n";
        }
        text
    }
}

impl Protocol {
    /// The protocol, written like an Objective-C header.
    #[must_use = "this prints nothing"]
    pub fn dump(self) -> String {
        let mut text = comment("", &self.doc());
        text += &format!("@protocol {self}{}\n", protocol_list(self.parents()));
        let (optional, required): (Vec<_>, Vec<_>) =
            self.methods().iter().partition(|method| method.is_optional());
        for (heading, methods) in [("", required), ("@optional\n", optional)] {
            text += if methods.is_empty() { "" } else { heading };
            for method in methods {
                let (signature, names) = (method.signature(), method.param_names());
                text += &(comment("", &method.doc()) + &tags(&method.tags()));
                text += &prototype(method.is_class_method(), method.selector(), &signature, &names);
                text += "\n";
            }
        }
        text + "@end\n"
    }
}

/// Whether the `@property` line says all that there is to say of `method`.
fn is_plain_accessor(method: &Method) -> bool {
    let is_accessor =
        |own: &Property| [Some(own.getter()), own.setter()].contains(&Some(method.selector()));
    remark(method).is_none()
        && method.tags().is_empty()
        && method.class().properties().iter().any(is_accessor)
}

fn remark(method: &Method) -> Option<String> {
    match (method.changed_at(), method.declared_at()) {
        _ if method.is_shadowed() => Some("shadowed".into()),
        _ if method.is_declared_only() => Some("declared only".into()),
        (Some(location), Some(_)) => Some(format!("changed at {location}")),
        (Some(location), None) => Some(format!("added at {location}")),
        (None, _) => None,
    }
}

fn comment(indent: &str, doc: &str) -> String {
    doc.lines().map(|line| format!("{indent}/// {line}").trim_end().to_owned() + "\n").collect()
}

fn tags(names: &[&str]) -> String {
    if names.is_empty() { String::new() } else { format!("#[tag({})]\n", names.join(", ")) }
}

fn protocol_list(protocols: impl IntoIterator<Item = Protocol>) -> String {
    let names: Vec<_> = protocols.into_iter().map(Protocol::name).collect();
    if names.is_empty() { String::new() } else { format!(" <{}>", names.join(", ")) }
}

/// The fields that are not properties, in braces if there are any.
fn fields(class: Class) -> String {
    let is_property = |name| class.properties().iter().any(|own| own.name() == name);
    let mut lines = String::new();
    for field in class.fields().iter().filter(|own| !is_property(own.name())) {
        lines += &comment("    ", &field.doc());
        lines += &format!("    {} {};\n", field.ty(), field.name());
    }
    if lines.is_empty() { lines } else { format!("{{\n{lines}}}\n") }
}

fn property(property: &Property) -> String {
    let attributes = match (property.setter(), property.is_weak()) {
        (Some(_), false) => "",
        (Some(_), true) => "(weak) ",
        (None, false) => "(readonly) ",
        (None, true) => "(readonly, weak) ",
    };
    let doc = comment("", &property.doc());
    format!("{doc}@property {attributes}{} {};\n", property.ty(), property.name())
}

fn method(method: &Method) -> String {
    let (signature, names) = (method.signature(), method.param_names());
    let prototype = prototype(method.is_class_method(), method.selector(), &signature, &names);
    let remark = remark(method).map(|remark| format!(" // {remark}")).unwrap_or_default();
    format!("{}{}{prototype}{remark}\n", comment("", &method.doc()), tags(&method.tags()))
}

/// Gives `- (String)greet:(&str)other;`, with `?` for each type that is not known.
fn prototype(of_class: bool, selector: Sel, signature: &Signature, names: &[&str]) -> String {
    let sign = if of_class { '+' } else { '-' };
    let result = match signature.result() {
        Some(result) if result.is::<()>() => "void".into(),
        Some(result) => result.to_string(),
        None => "?".into(),
    };
    let Some(words) = selector.name().strip_suffix(':') else {
        return format!("{sign} ({result}){selector};");
    };
    let parts = words.split(':').enumerate().map(|(index, word)| {
        let param = signature.params().and_then(|params| params.get(index));
        let param = param.map_or("?".into(), ToString::to_string);
        match names.get(index).filter(|name| !name.is_empty()) {
            Some(name) => format!("{word}:({param}){name}"),
            None => format!("{word}:({param})arg{index}"),
        }
    });
    format!("{sign} ({result}){};", parts.collect::<Vec<_>>().join(" "))
}
