//! The class hierarchy as a Mermaid flowchart.
//!
//! Nodes get generated ids, and names appear only inside escaped labels. So a class that is called
//! `end` or `__init__` is neither a keyword nor Markdown.

use foldhash::HashMap;

use crate::{Class, Protocol};

impl Class {
    /// This class, its descendants and the protocols that they adopt, as the source of a
    /// [Mermaid](https://mermaid.js.org) diagram. Classes that share a name show their paths.
    #[must_use = "this prints nothing"]
    pub fn mermaid(self) -> String {
        let classes = [vec![self], self.descendants()].concat();
        let ids: HashMap<Self, usize> = classes.iter().copied().zip(0..).collect();
        let mut namesakes = HashMap::<_, usize>::default();
        classes.iter().for_each(|class| *namesakes.entry(class.name()).or_default() += 1);
        let mut protocols = HashMap::<Protocol, usize>::default();

        let mut text = String::from("flowchart BT\n");
        for (id, class) in classes.into_iter().enumerate() {
            let name = match class.module_path().filter(|_| namesakes[class.name()] > 1) {
                Some(module) => &format!("{module}::{class}"),
                None => class.name(),
            };
            text += &format!("    c{id}[\"{}\"]\n", escape(name));
            if let Some(superclass) = class.superclass().and_then(|own| ids.get(&own)) {
                text += &format!("    c{id} --> c{superclass}\n");
            }
            for protocol in class.protocols() {
                let unused = protocols.len();
                let index = *protocols.entry(protocol).or_insert(unused);
                if index == unused {
                    text += &format!("    p{index}([\"{}\"])\n", escape(protocol.name()));
                }
                text += &format!("    c{id} -.-> p{index}\n");
            }
        }
        text
    }
}

/// Puts an entity code for everything but letters and digits.
fn escape(name: &str) -> String {
    let code = |c: char| format!("#{};", u32::from(c));
    name.chars().map(|c| if c.is_alphanumeric() { c.into() } else { code(c) }).collect()
}
