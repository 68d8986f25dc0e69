//! A document editor's model: properties, observers, a weak delegate, and undo and redo by stored
//! invocations.

#![forbid(unsafe_code)]

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use objrt::prelude::*;
use objrt::{PropertyRef, StoredInvocation};

#[objc_protocol]
trait DocumentDelegate {
    fn document_changed(&self, document: &Document);

    #[optional]
    fn should_rename(&self, _title: &str) -> bool {
        true
    }
}

#[objc_class]
#[derive(Default)]
struct Document {
    #[property]
    title: Prop<String>,
    #[property]
    body: Prop<String>,
    #[property(weak)]
    delegate: Prop<Weak<dyn DocumentDelegate>>,
}

#[objc_class]
impl Document {
    fn rename(&self, title: &str) {
        if self.delegate().is_none_or(|delegate| delegate.should_rename(title)) {
            self.set_title(title.to_owned());
        }
    }

    fn append(&self, text: &str) {
        self.set_body(self.body() + text);
    }
}

/// The window owns the document, and the document refers back to it weakly.
#[objc_class]
struct Window {
    document: Id<Document>,
}

#[objc_class]
impl DocumentDelegate for Window {
    fn document_changed(&self, document: &Document) {
        println!("  window shows {:?}: {:?}", document.title(), document.body());
    }

    fn should_rename(&self, title: &str) -> bool {
        let is_allowed = !title.is_empty();
        if !is_allowed {
            println!("  window keeps the title {:?}", self.document.title());
        }
        is_allowed
    }
}

/// Stores whatever it is sent, as the way to reverse the change that has just been made.
#[objc_class(extends = Proxy)]
#[derive(Default)]
struct UndoManager {
    document: Weak<Document>,
    undos: Mutex<Vec<StoredInvocation>>,
    redos: Mutex<Vec<StoredInvocation>>,
    is_undoing: AtomicBool,
    is_redoing: AtomicBool,
}

#[objc_class]
impl UndoManager {
    #[forward_invocation]
    fn record(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        let Some(document) = self.document.upgrade() else { return Ok(()) };
        let mut reversal = invocation.to_stored()?;
        reversal.set_weak_target(&document);
        if self.is_undoing.load(Relaxed) {
            self.redos.lock().unwrap().push(reversal);
            return Ok(());
        }
        if !self.is_redoing.load(Relaxed) {
            self.redos.lock().unwrap().clear();
        }
        self.undos.lock().unwrap().push(reversal);
        Ok(())
    }
}

impl UndoManager {
    fn undo(&self) -> Result<(), SendError> {
        replay_last(&self.undos, &self.is_undoing)
    }

    fn redo(&self) -> Result<(), SendError> {
        replay_last(&self.redos, &self.is_redoing)
    }
}

/// Replaying is a change like any other, so it records its own reversal.
fn replay_last(stack: &Mutex<Vec<StoredInvocation>>, flag: &AtomicBool) -> Result<(), SendError> {
    let Some(reversal) = stack.lock().unwrap().pop() else {
        println!("  nothing to do");
        return Ok(());
    };
    flag.store(true, Relaxed);
    let outcome = reversal.replay();
    flag.store(false, Relaxed);
    outcome.map(drop)
}

/// Makes a property undoable, and tells the delegate of its changes.
fn track(property: PropertyRef<Document, String>, document: &Document, undo: Id<UndoManager>) {
    let observer = property.observe(document, move |document, old, _new| {
        property.setter().send(&undo, (old.clone(),));
        if let Some(delegate) = document.delegate() {
            delegate.document_changed(document);
        }
    });
    // It ends with the document.
    observer.keep();
}

fn main() -> Result<(), SendError> {
    let document = Id::new(Document::default());
    let window = Id::new(Window { base: Object::new(), document: document.clone() });
    document.set_delegate(Some(window.clone().upcast()));
    let undo = Id::new(UndoManager { document: Id::downgrade(&document), ..Default::default() });
    track(property!(Document::title), &document, undo.clone());
    track(property!(Document::body), &document, undo.clone());

    println!("edit");
    document.rename("Notes");
    document.append("milk");
    document.append(", eggs");
    document.rename("");
    println!("undo twice");
    undo.undo()?;
    undo.undo()?;
    println!("redo");
    undo.redo()?;
    println!("edit, which leaves nothing to redo");
    document.append(", tea");
    undo.redo()?;

    println!("close the window, and undo");
    drop(window);
    undo.undo()?;
    println!("  {:?}, with delegate {:?}", document.body(), document.delegate());
    Ok(())
}
