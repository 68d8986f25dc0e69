//! A class or protocol, printed like an Objective-C header with Rust's types.

use std::fmt::{self, Display, Formatter};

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
        ClassDump(Self::new(self.data().plain())).to_string()
    }
}

impl Protocol {
    /// The protocol, written like an Objective-C header.
    #[must_use = "this prints nothing"]
    pub fn dump(self) -> String {
        ProtocolDump(self).to_string()
    }
}

struct ClassDump(Class);

impl Display for ClassDump {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (class, categories) = (self.0, self.0.categories());
        let mut protocols = class.protocols();
        protocols.retain(|own| !categories.iter().any(|other| other.protocols().contains(own)));

        write_doc(f, "", &class.doc())?;
        write!(f, "@interface {class}")?;
        if let Some(superclass) = class.superclass() {
            write!(f, " : {superclass}")?;
        }
        write_protocols(f, &protocols)?;
        write_fields(f, class)?;
        for property in class.properties() {
            write_property(f, property)?;
        }
        for method in class.members() {
            if method.category().is_none() && !is_plain_accessor(&method) {
                write_method(f, &method)?;
            }
        }
        writeln!(f, "@end")?;

        for category in categories {
            write!(f, "\n@interface {class} ({})", category.name())?;
            write_protocols(f, &category.protocols())?;
            category.methods().iter().try_for_each(|method| write_method(f, method))?;
            writeln!(f, "@end")?;
        }
        Ok(())
    }
}

struct ProtocolDump(Protocol);

impl Display for ProtocolDump {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_doc(f, "", &self.0.doc())?;
        write!(f, "@protocol {}", self.0)?;
        write_protocols(f, &self.0.parents().collect::<Vec<_>>())?;
        let (optional, required): (Vec<_>, Vec<_>) =
            self.0.methods().iter().partition(|method| method.is_optional());
        for (heading, methods) in [("", required), ("@optional\n", optional)] {
            f.write_str(if methods.is_empty() { "" } else { heading })?;
            for method in methods {
                write_doc(f, "", &method.doc())?;
                let (signature, names) = (method.signature(), method.param_names());
                write_prototype(
                    f,
                    method.is_class_method(),
                    method.selector(),
                    &signature,
                    &names,
                )?;
                writeln!(f)?;
            }
        }
        writeln!(f, "@end")
    }
}

/// Whether the `@property` line says all that there is to say of `method`.
fn is_plain_accessor(method: &Method) -> bool {
    let is_accessor =
        |own: &Property| [Some(own.getter()), own.setter()].contains(&Some(method.selector()));
    remark(method).is_none() && method.class().properties().iter().any(is_accessor)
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

fn write_doc(f: &mut Formatter<'_>, indent: &str, doc: &str) -> fmt::Result {
    doc.lines().try_for_each(|line| writeln!(f, "{indent}{}", format!("/// {line}").trim_end()))
}

/// Ends the line.
fn write_protocols(f: &mut Formatter<'_>, protocols: &[Protocol]) -> fmt::Result {
    let names: Vec<_> = protocols.iter().map(|protocol| protocol.name()).collect();
    match names.is_empty() {
        true => writeln!(f),
        false => writeln!(f, " <{}>", names.join(", ")),
    }
}

fn write_fields(f: &mut Formatter<'_>, class: Class) -> fmt::Result {
    let is_property = |name| class.properties().iter().any(|own| own.name() == name);
    let fields: Vec<_> = class.fields().iter().filter(|own| !is_property(own.name())).collect();
    if fields.is_empty() {
        return Ok(());
    }
    writeln!(f, "{{")?;
    for field in fields {
        write_doc(f, "    ", &field.doc())?;
        writeln!(f, "    {} {};", field.ty(), field.name())?;
    }
    writeln!(f, "}}")
}

fn write_property(f: &mut Formatter<'_>, property: &Property) -> fmt::Result {
    let attributes = match (property.setter(), property.is_weak()) {
        (Some(_), false) => "",
        (Some(_), true) => "(weak) ",
        (None, false) => "(readonly) ",
        (None, true) => "(readonly, weak) ",
    };
    write_doc(f, "", &property.doc())?;
    writeln!(f, "@property {attributes}{} {};", property.ty(), property.name())
}

fn write_method(f: &mut Formatter<'_>, method: &Method) -> fmt::Result {
    write_doc(f, "", &method.doc())?;
    let (selector, signature) = (method.selector(), method.signature());
    write_prototype(f, method.is_class_method(), selector, &signature, &method.param_names())?;
    match remark(method) {
        Some(remark) => writeln!(f, " // {remark}"),
        None => writeln!(f),
    }
}

/// Writes `- (String)greet:(&str)other;`, with `?` for each type that is not known.
fn write_prototype(
    f: &mut Formatter<'_>,
    is_class_method: bool,
    selector: Sel,
    signature: &Signature,
    param_names: &[&str],
) -> fmt::Result {
    f.write_str(if is_class_method { "+ " } else { "- " })?;
    match signature.result() {
        Some(result) if result.is::<()>() => f.write_str("(void)")?,
        Some(result) => write!(f, "({result})")?,
        None => f.write_str("(?)")?,
    }
    let Some(words) = selector.name().strip_suffix(':') else {
        return write!(f, "{selector};");
    };
    for (index, word) in words.split(':').enumerate() {
        write!(f, "{}{word}:", if index == 0 { "" } else { " " })?;
        match signature.params().and_then(|params| params.get(index)) {
            Some(param) => write!(f, "({param})")?,
            None => f.write_str("(?)")?,
        }
        match param_names.get(index).filter(|name| !name.is_empty()) {
            Some(name) => f.write_str(name)?,
            None => write!(f, "arg{index}")?,
        }
    }
    f.write_str(";")
}
