//! What a message would do, worked out without sending it.
//!
//! This retraces `send::lookup`, `send::resolve` and `send::forward` over the method lists, and
//! so must change when their order does.

use std::fmt::{self, Display, Formatter};

use crate::class::cache::runtime_methods::RuntimeMethod;
use crate::class::handle::MessageName;
use crate::class::hooks::chain::LocalHooks;
use crate::class::state::{self, State};
use crate::raw::{ClassData, UNPLACED};
use crate::send::lookup;
use crate::{Class, Imp, InstalledHook, Method, Object, Sel};

/// The way that one message would go. [`Object::explain`] makes it, and it displays as a line for
/// each stage, in order.
///
/// ```
/// # use objrt::prelude::*;
/// let explanation = Id::new(Object::new()).explain(sel!(hash));
/// assert_eq!(explanation.method.unwrap().class(), Object::class());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The receiver's class, unless the receiver [is not placed](Object::is_placed).
    pub class: Option<Class>,
    /// The selector.
    pub selector: Sel,
    /// The classes that would first be sent `initialize`, ancestors first, each with the method
    /// that would answer.
    pub initializers: Vec<(Class, Method)>,
    /// The resolvers that would be asked for the method, in order.
    pub resolvers: Vec<Method>,
    /// The hooks that would run, outermost first.
    pub hooks: Vec<InstalledHook>,
    /// The method that would answer, if there is one yet.
    pub method: Option<Method>,
    /// The forwarding methods that would be asked, in order, until one takes the message.
    /// `Object`'s own, which all decline, are left out.
    pub forwarders: Vec<Method>,
    /// Further lines of text about the method, or about its absence.
    remarks: Vec<String>,
}

impl Object {
    /// What would answer `selector`: which class or category, swizzled or hooked from which line,
    /// or which resolver and forwarders would be asked. For a class method, ask the class.
    ///
    /// It sends nothing, so no resolver, forwarder or `#[initialize]` runs. The only code of yours
    /// that it calls is a pointcut's [`filter`](crate::Pointcut::filter).
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// let object = Id::new(Object::new());
    /// let explanation = object.explain(sel!(description));
    /// assert!(explanation.to_string().contains("runs -[Object description], declared at"));
    /// assert!(object.explain(sel!(fly)).method.is_none());
    /// ```
    #[must_use = "this prints nothing"]
    pub fn explain(&self, selector: Sel) -> Explanation {
        let mut explanation = Explanation {
            class: self.is_placed().then(|| self.isa().visible()),
            selector,
            initializers: Vec::new(),
            resolvers: Vec::new(),
            hooks: Vec::new(),
            method: None,
            forwarders: Vec::new(),
            remarks: Vec::new(),
        };
        if self.is_placed() {
            explanation.trace(self);
        }
        explanation
    }
}

impl Explanation {
    fn trace(&mut self, receiver: &Object) {
        let (class, selector) = (receiver.isa(), self.selector);
        let state = state::lock();
        let found = state.find(class, selector);
        self.initializers = initializers(&state, class);
        self.method = found.and_then(|found| Method::current(found.class, found.entry));
        match found {
            Some(found) => {
                let body = (found.entry.changed_at)
                    .and_then(|_| Method::with_body(&state, class, found.imp));
                self.remarks.extend(body.map(|own| format!("it has the body of {}", origin(&own))));
                let shadowed = Method::shadowed(found.class.visible(), found.entry);
                self.remarks.extend(shadowed.map(|own| format!("it shadows {}", origin(&own))));
                let is_unsendable = found.imp.function().is_some_and(|own| own.is_unsendable);
                if is_unsendable && !receiver.is_on_own_thread() {
                    let remark = "it fails, because the object is unsendable and another thread's";
                    self.remarks.push(remark.into());
                }
            }
            None => self.trace_miss(&state, class),
        }
        if self.is_forwarded() {
            self.forwarders = forwarders(&state, class);
        }
        let mut hooks = state.class_hooks(class, selector, found.map(|found| found.class));
        drop(state);

        hooks.ask_predicates(class.visible(), selector);
        let mut local = LocalHooks::default();
        let listed = hooks.select(receiver, &mut local).iter().filter(|hook| hook.is_listed());
        self.hooks = listed.map(|hook| hook.about.clone()).collect();
    }

    fn trace_miss(&mut self, state: &State, class: &'static ClassData) {
        let mut entries = state.entries(class, self.selector);
        let declared = entries.find_map(|(owner, entry)| Method::declared_only(owner, entry));
        self.remarks.extend(declared.map(|own| format!("there is no body for {}", origin(&own))));
        self.resolvers = resolvers(state, class);
        if !self.resolvers.is_empty() && lookup::is_known_missing(class, self.selector) {
            self.resolvers.clear();
            self.remarks.push("the resolver has had its turn, and added none".into());
        }
    }

    fn is_forwarded(&self) -> bool {
        self.method.as_ref().is_none_or(|method| method.imp() == Imp::forward())
    }

    fn write_remarks(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.remarks.iter().try_for_each(|remark| write!(f, "\n    {remark}"))
    }
}

/// The method that an instance of `class` has for `role`, unless that is `Object`'s default.
fn own_method(state: &State, class: &'static ClassData, role: RuntimeMethod) -> Option<Method> {
    let found =
        state.find(class, role.selector()).filter(|_| state.runtime_methods(class).is_own(role))?;
    Method::current(found.class, found.entry)
}

fn initializers(state: &State, class: &'static ClassData) -> Vec<(Class, Method)> {
    let mut due: Vec<_> = (class.plain().ancestry())
        .filter(|class| !state.has_begun_initializing(class))
        .filter_map(|class| {
            Some((
                class.visible(),
                own_method(state, class.object.isa(), RuntimeMethod::Initialize)?,
            ))
        })
        .collect();
    due.reverse();
    due
}

fn resolvers(state: &State, class: &'static ClassData) -> Vec<Method> {
    let of_class = own_method(state, class.plain().object.isa(), RuntimeMethod::ResolveClassMethod);
    let of_instance =
        own_method(state, class.visible().isa(), RuntimeMethod::ResolveInstanceMethod);
    of_class.filter(|_| class.is_meta()).into_iter().chain(of_instance).collect()
}

fn forwarders(state: &State, class: &'static ClassData) -> Vec<Method> {
    use RuntimeMethod::{DoesNotRecognize, ForwardInvocation, ForwardingTarget, MethodSignature};
    let roles = [ForwardingTarget, MethodSignature, ForwardInvocation, DoesNotRecognize];
    roles.into_iter().filter_map(|role| own_method(state, class, role)).collect()
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(class) = self.class else {
            return write!(f, "`{}` would fail: the receiver is {UNPLACED}", self.selector);
        };
        MessageName(class, self.selector).fmt(f)?;
        for (class, method) in &self.initializers {
            write!(f, "\n  initializes {class} with {}", origin(method))?;
        }
        if self.method.is_none() {
            f.write_str("\n  finds no method")?;
            self.write_remarks(f)?;
        }
        for method in &self.resolvers {
            write!(f, "\n  asks the resolver {}", origin(method))?;
        }
        for hook in &self.hooks {
            write!(f, "\n  enters the {hook}")?;
        }
        if let Some(method) = &self.method {
            let verb = if self.is_forwarded() { "is forwarded by" } else { "runs" };
            write!(f, "\n  {verb} {}", origin(method))?;
            self.write_remarks(f)?;
        }
        for method in &self.forwarders {
            write!(f, "\n  asks {}", origin(method))?;
        }
        if self.is_forwarded() {
            f.write_str("\n  fails as unrecognized")?;
            if !(self.resolvers.is_empty() && self.hooks.is_empty() && self.forwarders.is_empty()) {
                f.write_str(", unless one of those answers")?;
            }
        }
        Ok(())
    }
}

/// Gives `-[Person(Manners) bow], declared at src/manners.rs:8:8`.
fn origin(method: &Method) -> String {
    let (class, selector) = (method.class(), method.selector());
    let name = match method.category() {
        Some(category) => format!("{}[{class}({category}) {selector}]", class.sign()),
        None => method.to_string(),
    };
    match (method.declared_at(), method.changed_at()) {
        (Some(declared), Some(changed)) => {
            format!("{name}, declared at {declared}, changed at {changed}")
        }
        (Some(declared), None) => format!("{name}, declared at {declared}"),
        (None, Some(added)) => format!("{name}, added at {added}"),
        (None, None) => name,
    }
}
