//! The commands.

use std::collections::BTreeMap;

use objrt::prelude::*;

use crate::words::{Argument, Words};
use crate::{Result, domain};

pub struct Command {
    pub name: &'static str,
    /// What follows the name. Completion goes by these words.
    pub usage: &'static str,
    help: &'static str,
    run: fn(&mut Session, Words<'_>) -> Result,
}

macro_rules! commands {
    ($($name:ident $usage:literal $help:literal)*) => {
        &[$(Command { name: stringify!($name), usage: $usage, help: $help, run: Session::$name }),*]
    };
}

pub const COMMANDS: &[Command] = commands! {
    classes "" "list the classes"
    objects "" "list the objects"
    inspect "TARGET" "show a class's fields and methods"
    new "NAME CLASS VALUE..." "create an object"
    send "TARGET SELECTOR VALUE..." "send any message"
    get "TARGET PATH" "read a key path"
    set "TARGET PATH VALUE" "set a key path"
    exports "TARGET" "list the methods that `call` can reach"
    call "TARGET EXPORT JSON" "call an export with JSON arguments"
    explain "TARGET SELECTOR" "say what a send would do"
    trace "on|off" "log every message"
    hook "TARGET SELECTOR" "print a method's arguments and results"
    unhook "" "remove the hooks"
    help "" "show this"
    quit "" "leave"
};

/// The objects that the user has named.
#[derive(Clone, Default)]
pub struct Objects(pub BTreeMap<String, Id<Object>>);

impl Objects {
    /// The object, or failing that the class, with this name.
    pub fn find(&self, name: &str) -> Result<Id<Object>> {
        let name = name.strip_prefix('@').unwrap_or(name);
        let class = || Class::named(name).ok().map(|class| class.retain());
        let found = self.0.get(name).cloned().or_else(class);
        Ok(found.ok_or_else(|| format!("there is no object or class named {name:?}"))?)
    }

    fn value(&self, words: &mut Words<'_>) -> Result<Value> {
        match words.argument()? {
            Argument::Literal(value) => Ok(value),
            Argument::Reference(name) => self.find(name).map(Value::from),
        }
    }

    fn values(&self, mut words: Words<'_>) -> Result<Vec<Value>> {
        std::iter::from_fn(|| (!words.is_empty()).then(|| self.value(&mut words))).collect()
    }
}

#[derive(Default)]
pub struct Session {
    objects: Objects,
    hooks: Vec<Token>,
    trace: Option<Token>,
    has_ended: bool,
}

impl Session {
    pub fn named_objects(&self) -> &Objects {
        &self.objects
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn run(&mut self, line: &str) -> Result {
        let mut words = Words::new(line);
        if words.is_empty() || line.trim_start().starts_with('#') {
            return Ok(());
        }
        let name = words.word("command")?;
        let command = COMMANDS.iter().find(|command| command.name.eq_ignore_ascii_case(name));
        let command = command.ok_or_else(|| format!("unknown command {name:?}; try `help`"))?;
        (command.run)(self, words)
    }

    fn target(&self, words: &mut Words<'_>) -> Result<Id<Object>> {
        self.objects.find(words.word("object or class")?)
    }

    /// The class that the last word names, or whose instance it does.
    fn last_class(&self, mut words: Words<'_>) -> Result<Class> {
        let target = self.target(&mut words)?;
        words.end()?;
        Ok(target.as_class().unwrap_or_else(|| target.class()))
    }

    fn target_and_selector(&self, mut words: Words<'_>) -> Result<(Id<Object>, Sel)> {
        let (target, name) = (self.target(&mut words)?, words.last_word("selector")?);
        Ok((
            target,
            Sel::lookup(name).ok_or_else(|| format!("no class has the selector {name:?}"))?,
        ))
    }

    fn classes(&mut self, words: Words<'_>) -> Result {
        words.end()?;
        for class in domain::classes() {
            let parent = class.superclass().map_or(String::new(), |parent| format!(": {parent}"));
            println!("{:<18}{}", format!("{class}{parent}"), class.doc());
        }
        Ok(())
    }

    fn objects(&mut self, words: Words<'_>) -> Result {
        words.end()?;
        self.objects.0.iter().for_each(|(name, object)| println!("{name} = {object}"));
        Ok(())
    }

    fn inspect(&mut self, words: Words<'_>) -> Result {
        println!("{}", self.last_class(words)?.dump().trim_end());
        Ok(())
    }

    #[expect(clippy::new_ret_no_self, clippy::wrong_self_convention, reason = "it is the command")]
    fn new(&mut self, mut words: Words<'_>) -> Result {
        let (name, class) = (words.word("name")?, Class::named(words.word("class")?)?);
        let name = name.strip_prefix('@').unwrap_or(name);
        if Class::named(name).is_ok() {
            return Err(format!("{name:?} is a class; write `new NAME CLASS`").into());
        }
        let object = class.instantiate(self.objects.values(words)?)?;
        println!("{name} = {object}");
        self.objects.0.insert(name.to_owned(), object);
        Ok(())
    }

    fn send(&mut self, mut words: Words<'_>) -> Result {
        let (target, selector) = (self.target(&mut words)?, words.word("selector")?);
        println!("{}", target.perform_named(selector, self.objects.values(words)?)?);
        Ok(())
    }

    fn get(&mut self, mut words: Words<'_>) -> Result {
        let (target, path) = (self.target(&mut words)?, words.last_word("key path")?);
        println!("{}", target.value_for_key_path(path)?);
        Ok(())
    }

    fn set(&mut self, mut words: Words<'_>) -> Result {
        let (target, path) = (self.target(&mut words)?, words.word("key path")?);
        let value = self.objects.value(&mut words)?;
        words.end()?;
        Ok(target.set_value_for_key_path(path, value)?)
    }

    fn exports(&mut self, words: Words<'_>) -> Result {
        for export in self.last_class(words)?.exports() {
            println!("{export}\n    {}", export.doc());
        }
        Ok(())
    }

    fn call(&mut self, mut words: Words<'_>) -> Result {
        let (target, name) = (self.target(&mut words)?, words.word("export")?);
        let args = match words.rest() {
            "" => serde_json::Value::Null,
            json => serde_json::from_str(json).map_err(|error| format!("bad JSON: {error}"))?,
        };
        println!("{}", target.perform_json(name, args)?);
        Ok(())
    }

    fn explain(&mut self, words: Words<'_>) -> Result {
        let (target, selector) = self.target_and_selector(words)?;
        println!("{}", target.explain(selector).to_string().trim_end());
        Ok(())
    }

    fn trace(&mut self, mut words: Words<'_>) -> Result {
        self.trace = match words.last_word("`on` or `off`")?.to_lowercase().as_str() {
            "on" => Some(MessageLog::start(|event| println!("  {event}"))),
            "off" => None,
            other => return Err(format!("expected `on` or `off`, found {other:?}").into()),
        };
        Ok(())
    }

    /// On a class, the hook applies to all its instances.
    fn hook(&mut self, words: Words<'_>) -> Result {
        let (target, selector) = self.target_and_selector(words)?;
        let watch = |invocation: &mut Invocation| {
            println!("  -> {invocation:?}");
            invocation.proceed()?;
            println!("  <- {:?}", invocation.debug_result());
            Ok(())
        };
        let hook = match target.as_class() {
            Some(class) if class.instances_respond_to(selector) => {
                Hook::selector(class, selector, watch)
            }
            Some(class) => Hook::selector(class.metaclass(), selector, watch),
            None => Hook::selector(target.class(), selector, watch).on(&target),
        };
        self.hooks.push(hook.label("console").install()?);
        Ok(())
    }

    fn unhook(&mut self, words: Words<'_>) -> Result {
        words.end().map(|()| self.hooks.clear())
    }

    fn help(&mut self, _: Words<'_>) -> Result {
        for Command { name, usage, help, .. } in COMMANDS {
            println!("{:<32}{help}", format!("{name} {usage}"));
        }
        println!("A TARGET is an object or a class.");
        println!("A VALUE is a number, true, false, nil, a word, \"quoted text\" or @object.");
        println!("Try: new ann Student Ann Yale, and then: send ann greet: Bob");
        Ok(())
    }

    fn quit(&mut self, words: Words<'_>) -> Result {
        words.end().map(|()| self.has_ended = true)
    }
}
