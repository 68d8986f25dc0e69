//! The class hierarchy as a Mermaid flowchart.
//!
//! Nodes get generated ids, and names appear only inside escaped labels. So a class that is called
//! `end` or `__init__` is neither a keyword nor Markdown.

use std::fmt::{self, Display, Formatter};

use foldhash::HashMap;

use crate::{Class, Protocol};

impl Class {
    /// This class, its descendants and the protocols that they adopt, as the source of a
    /// [Mermaid](https://mermaid.js.org) diagram. Classes that share a name show their paths.
    #[must_use = "this prints nothing"]
    pub fn mermaid(self) -> String {
        Diagram([vec![self], self.descendants()].concat()).to_string()
    }
}

struct Diagram(Vec<Class>);

impl Display for Diagram {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let classes = || self.0.iter().copied().enumerate();
        let ids: HashMap<_, _> = classes().map(|(id, class)| (class.data().index, id)).collect();
        let mut namesakes = HashMap::<_, usize>::default();
        classes().for_each(|(_, class)| *namesakes.entry(class.name()).or_default() += 1);
        let mut protocols = HashMap::<Protocol, usize>::default();

        writeln!(f, "flowchart BT")?;
        for (id, class) in classes() {
            let label = match class.module_path().filter(|_| namesakes[class.name()] > 1) {
                Some(module) => &format!("{module}::{class}"),
                None => class.name(),
            };
            writeln!(f, "    c{id}[{}]", Label(label))?;
            if let Some(superclass) = class.superclass().and_then(|own| ids.get(&own.data().index))
            {
                writeln!(f, "    c{id} --> c{superclass}")?;
            }
            for protocol in class.protocols() {
                let unused = protocols.len();
                let index = *protocols.entry(protocol).or_insert(unused);
                if index == unused {
                    writeln!(f, "    p{index}([{}])", Label(protocol.name()))?;
                }
                writeln!(f, "    c{id} -.-> p{index}")?;
            }
        }
        Ok(())
    }
}

/// Quoted text, with an entity code for everything but letters and digits.
struct Label<'a>(&'a str);

impl Display for Label<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("\"")?;
        for c in self.0.chars() {
            match c.is_alphanumeric() {
                true => write!(f, "{c}")?,
                false => write!(f, "#{};", u32::from(c))?,
            }
        }
        f.write_str("\"")
    }
}
