//! A bridge between Lua and any objrt class, with no code for any particular type.

use std::mem::take;
use std::sync::OnceLock;

use mlua::prelude::*;
use objrt::prelude::*;
use objrt::{Bridge, Unpacked};

/// Each class that scripts may use, with the Rust names of the methods that they may reach.
pub type Exposed = Vec<(Class, &'static [&'static str])>;

/// An object or a class, in Lua.
struct Handle(Id<Object>);

type Args = LuaVariadic<LuaValue>;

/// Starts a Lua that has a global for each class, and no way to the operating system.
pub fn start(exposed: Exposed) -> LuaResult<Lua> {
    let libraries = LuaStdLib::STRING | LuaStdLib::TABLE | LuaStdLib::MATH;
    let lua = Lua::new_with(libraries, LuaOptions::new())?;
    lua.load("dofile, loadfile, load = nil").exec()?;
    lua.register_userdata_type::<Handle>(|handle| {
        handle.add_method("new", new);
        handle.add_method("subclass", subclass);
        handle.add_method("override", replace);
        handle.add_method("observe", observe);
        for &name in exposed.iter().flat_map(|own| own.1) {
            handle.add_method(name, method(name));
        }
        handle.add_meta_method("__tostring", |_, this, ()| Ok(this.0.to_string()));
        handle.add_meta_method("__eq", |_, this, other: LuaUserDataRef<Handle>| {
            Ok(this.0 == other.0)
        });
    })?;
    for &(class, _) in &exposed {
        lua.globals().set(class.name(), Script(&lua).export(class.into())?)?;
    }
    lua.set_app_data(exposed);
    Ok(lua)
}

/// The class that `this` is or has, if the host exposes it or an ancestor, with `name` if given.
fn exposed(lua: &Lua, this: &Object, name: Option<&str>) -> LuaResult<Class> {
    let class = this.as_class().unwrap_or_else(|| this.class());
    let all = lua.app_data_ref::<Exposed>().expect("`start` has set it");
    let mut lists = all.iter().filter(|own| class.is_subclass_of(own.0));
    let is_exposed = lists.any(|own| name.is_none_or(|name| own.1.contains(&name)));
    let refusal = || format!("{class} exposes no method {:?}", name.unwrap_or("new"));
    is_exposed.then_some(class).ok_or_else(|| LuaError::runtime(refusal()))
}

fn find(lua: &Lua, this: &Object, class: Class, name: &str) -> LuaResult<Method> {
    exposed(lua, this, Some(name))?;
    class.method_named(name).ok_or_else(|| LuaError::runtime(format!("{class} has no {name:?}")))
}

/// `object:name(..)` and `Class:name(..)`. Each name remembers its selector in a few classes.
fn method(name: &str) -> impl Fn(&Lua, &Handle, LuaMultiValue) -> LuaResult<LuaValue> {
    let known = <[OnceLock<(Class, Sel)>; 16]>::default();
    move |lua, Handle(this), mut args| {
        let class = this.class();
        let selector = match known.iter().map_while(OnceLock::get).find(|own| own.0 == class) {
            Some(own) => own.1,
            None => {
                let selector = find(lua, this, class, name)?.selector();
                known.iter().find(|free| free.set((class, selector)).is_ok());
                selector
            }
        };
        Script(lua).send(this, selector, args.make_contiguous())
    }
}

/// `Class:new(..)`
fn new(lua: &Lua, this: &Handle, args: Args) -> LuaResult<LuaValue> {
    let class = exposed(lua, &this.0, None)?;
    Script(lua).call(&args, |args| class.instantiate(args.iter_mut().map(take)).map(Value::from))
}

/// `Class:subclass("Name")`
fn subclass(lua: &Lua, this: &Handle, name: String) -> LuaResult<LuaValue> {
    let class = ClassBuilder::new(name, exposed(lua, &this.0, None)?).register();
    Script(lua).export(class.into_lua_err()?.into())
}

/// `Class:override("name", function(self, super, ..) end)`. In a class that has the method itself
/// this is a patch, and `super(self, ..)` runs what was there before.
fn replace(lua: &Lua, this: &Handle, (name, body): (String, LuaFunction)) -> LuaResult<()> {
    let (class, owner) = (exposed(lua, &this.0, None)?, lua.clone());
    let old = find(lua, &this.0, class, &name)?;
    let selector = old.selector();
    let next = lua.create_function(move |lua, (this, args): (LuaUserDataRef<Handle>, Args)| {
        Script(lua).call(&args, |args| match old.class() == class {
            true => old.imp().perform(&this.0, selector, args),
            false => this.0.perform_super(class, selector, args),
        })
    })?;
    let imp = Imp::from_invocation(move |message| {
        Script(&owner)
            .answer(message, |this, args| body.call((this, &next, Args::from(args.to_vec()))))
    });
    class.replace_method(selector, imp).map(drop).into_lua_err()
}

/// `object:observe("key", function(object, old, new) end)`, for as long as the object lives.
fn observe(lua: &Lua, this: &Handle, (key, observer): (String, LuaFunction)) -> LuaResult<()> {
    let (_, owner) = (exposed(lua, &this.0, Some(&key))?, lua.clone());
    let token = this.0.observe_key(&key, move |object, old, new| {
        let args = [object.retain().into(), old, new].map(|arg| Script(&owner).export(arg));
        let outcome = LuaResult::<Args>::from_iter(args).and_then(|args| observer.call(args));
        outcome.unwrap_or_else(|error| eprintln!("an observer failed: {error}"))
    });
    token.map(Token::keep).into_lua_err()
}

/// A table is a sequence if its keys are 1, 2, 3 and so on.
fn unpack_table(table: &LuaTable) -> LuaResult<Unpacked<LuaValue>> {
    let mut entries = Vec::<(LuaValue, LuaValue)>::with_capacity(8);
    table.for_each(|key, item| {
        entries.push((key, item));
        Ok(())
    })?;
    entries.sort_by_key(|entry| entry.0.as_integer());
    Ok(match entries.iter().zip(1..).all(|(entry, index)| entry.0.as_integer() == Some(index)) {
        true => Unpacked::Sequence(entries.into_iter().map(|entry| entry.1).collect()),
        false => Unpacked::Map(entries),
    })
}

struct Script<'a>(&'a Lua);

impl Bridge for Script<'_> {
    type Value = LuaValue;
    type Error = LuaError;

    #[inline(always)]
    fn unpack(&self, value: &LuaValue) -> LuaResult<Unpacked<LuaValue>> {
        Ok(match value {
            LuaValue::Nil => Unpacked::Nil,
            LuaValue::Boolean(flag) => Unpacked::Bool(*flag),
            LuaValue::Integer(integer) => Unpacked::Integer((*integer).into()),
            LuaValue::Number(float) => Unpacked::Float(*float),
            LuaValue::String(text) => Unpacked::Text(text.to_str()?.to_owned()),
            LuaValue::UserData(data) => Unpacked::Object(data.borrow::<Handle>()?.0.clone()),
            LuaValue::Table(table) => unpack_table(table)?,
            _ => Err(LuaError::runtime(format!("a {} cannot go to Rust", value.type_name())))?,
        })
    }

    /// An `Ok` is its value, an `Err` is `{ Err = .. }`, and what is not data is its description.
    #[inline(always)]
    fn pack(&self, value: Unpacked<LuaValue>) -> LuaResult<LuaValue> {
        match value {
            Unpacked::Nil => Ok(LuaNil),
            Unpacked::Bool(flag) => Ok(LuaValue::Boolean(flag)),
            Unpacked::Integer(wide) => i64::try_from(wide).into_lua_err().map(LuaValue::Integer),
            Unpacked::Float(float) => Ok(LuaValue::Number(float)),
            Unpacked::Text(text) => text.into_lua(self.0),
            Unpacked::Object(object) => {
                self.0.create_any_userdata(Handle(object))?.into_lua(self.0)
            }
            Unpacked::Sequence(items) => items.into_lua(self.0),
            Unpacked::Map(entries) => self.0.create_table_from(entries).map(LuaValue::Table),
            Unpacked::Result(Ok(value)) => Ok(value),
            Unpacked::Result(Err(why)) => {
                self.0.create_table_from([("Err", why)]).map(LuaValue::Table)
            }
            Unpacked::Other(value) => value.to_string().into_lua(self.0),
        }
    }

    fn refill(&self, old: &LuaValue, new: LuaValue) -> LuaResult<()> {
        let (old, new) = (self.0.convert::<LuaTable>(old)?, self.0.convert::<LuaTable>(new)?);
        old.clear()
            .and_then(|()| new.for_each(|key: LuaValue, item: LuaValue| old.raw_set(key, item)))
    }

    fn error(&self, error: SendError) -> LuaError {
        error.into_lua_err()
    }
}
