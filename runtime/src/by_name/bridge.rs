//! Calls to and from another language, given only how its values come apart and go together.

use std::error::Error;
use std::iter;

use smallvec::SmallVec;

use crate::raw::scalars::Scalar;
use crate::types::limits::MAX_JSON_DEPTH;
use crate::{ClassType, Id, Invocation, Object, Passing, Sel, SendError, Unpacked, Value};

/// Connects another language to every method, for calls in both directions. Implement `unpack`,
/// `pack`, `refill` and `error`; the other fns are built on those. The repository's `examples/lua`
/// does so for Lua.
///
/// ```
/// use objrt::prelude::*;
/// use objrt::{Bridge, Unpacked};
///
/// /// A language in which everything is text.
/// struct Shell;
///
/// impl Bridge for Shell {
///     type Value = String;
///     type Error = SendError;
///
///     fn unpack(&self, word: &String) -> Result<Unpacked<String>, SendError> {
///         Ok(word.parse().map_or_else(|_| Unpacked::Text(word.clone()), Unpacked::Integer))
///     }
///
///     fn pack(&self, value: Unpacked<String>) -> Result<String, SendError> {
///         Ok(format!("{value:?}"))
///     }
///
///     fn refill(&self, _old: &String, _new: String) -> Result<(), SendError> {
///         Err(SendError::other("a word cannot change"))
///     }
///
///     fn error(&self, error: SendError) -> SendError {
///         error
///     }
/// }
///
/// let text = Value::from("four").to_object().unwrap();
/// assert_eq!(Shell.send(&text, sel!(length), &[])?, "Integer(4)");
/// # Ok::<(), SendError>(())
/// ```
pub trait Bridge {
    /// A value of the other language.
    type Value;

    /// An error of the other language.
    type Error: Error + Send + Sync + 'static;

    /// Takes a value apart, by one level. It may be asked more than once for one argument.
    ///
    /// # Errors
    ///
    /// If the value cannot go to Rust.
    fn unpack(&self, value: &Self::Value) -> Result<Unpacked<Self::Value>, Self::Error>;

    /// Makes a value from its parts.
    ///
    /// # Errors
    ///
    /// If the language has no such value.
    fn pack(&self, value: Unpacked<Self::Value>) -> Result<Self::Value, Self::Error>;

    /// Copies `new` into `old`. `old` was passed for a `&mut` parameter, and `new` is what the
    /// method left there.
    ///
    /// # Errors
    ///
    /// If such a value cannot change.
    fn refill(&self, old: &Self::Value, new: Self::Value) -> Result<(), Self::Error>;

    /// The language's form of an error of the runtime's.
    fn error(&self, error: SendError) -> Self::Error;

    /// Converts a value of the other language, with all its parts, to a [`Value`].
    ///
    /// # Errors
    ///
    /// As for `unpack`, or if it is nested past [`MAX_JSON_DEPTH`], as one that holds itself is.
    fn import(&self, value: &Self::Value) -> Result<Value, Self::Error> {
        import(self, value, MAX_JSON_DEPTH)
    }

    /// Converts a [`Value`], with all its parts, to a value of the other language.
    ///
    /// # Errors
    ///
    /// As for `pack` and [`Value::unpack`].
    fn export(&self, value: Value) -> Result<Self::Value, Self::Error> {
        let unpacked = value.unpack().map_err(|error| self.error(error))?;
        self.pack(unpacked.try_map(|part| self.export(part))?)
    }

    /// Sends a message, as [`Object::perform_mut`] does.
    ///
    /// # Errors
    ///
    /// If a value cannot cross, or the send fails.
    #[inline]
    #[track_caller]
    fn send(
        &self,
        receiver: &Object,
        selector: Sel,
        args: &[Self::Value],
    ) -> Result<Self::Value, Self::Error> {
        let arg = |index: usize| match self.unpack(&args[index]) {
            Ok(Unpacked::Bool(flag)) => Some(Scalar::Bool(flag)),
            Ok(Unpacked::Integer(integer)) => Some(Scalar::Integer(integer)),
            Ok(Unpacked::Float(float)) => Some(Scalar::Float(float)),
            _ => None,
        };
        let function = receiver.isa().cached_function(selector);
        match function
            .and_then(|function| function.call_scalars(receiver, selector, args.len(), arg))
        {
            Some(Scalar::Unit) => self.pack(Unpacked::Nil),
            Some(Scalar::Bool(flag)) => self.pack(Unpacked::Bool(flag)),
            Some(Scalar::Integer(integer)) => self.pack(Unpacked::Integer(integer)),
            Some(Scalar::Float(float)) => self.pack(Unpacked::Float(float)),
            None => self.call(args, |args| receiver.perform_mut(selector, args)),
        }
    }

    /// Converts `args`, and gives them to `run`, which makes a call such as
    /// [`Object::perform_super`]. Each argument that `run` does not take is then
    /// [refilled](Self::refill).
    ///
    /// # Errors
    ///
    /// If a value cannot cross, or `run` fails.
    #[inline(never)]
    fn call(
        &self,
        args: &[Self::Value],
        run: impl FnOnce(&mut [Value]) -> Result<Value, SendError>,
    ) -> Result<Self::Value, Self::Error> {
        let mut values = SmallVec::<[Value; 4]>::new();
        for arg in args {
            values.push(self.import(arg)?);
        }
        let result = run(&mut values).map_err(|error| self.error(error))?;
        for (arg, value) in iter::zip(args, values).filter(|(_, value)| !value.ty().is::<()>()) {
            if !value.is_nil() || !matches!(self.unpack(arg)?, Unpacked::Nil) {
                self.refill(arg, self.export(value)?)?;
            }
        }
        self.export(result)
    }

    /// Answers a message with `body`, which gets the receiver and the arguments. What it does to an
    /// argument reaches a sender that passed a `&mut`.
    ///
    /// # Errors
    ///
    /// If a value cannot cross, or `body` fails. For a method whose result can hold a `SendError`,
    /// the error is [that result](Invocation::set_error_result) instead.
    fn answer(
        &self,
        message: &mut Invocation,
        body: impl FnOnce(Self::Value, &[Self::Value]) -> Result<Self::Value, Self::Error>,
    ) -> Result<(), SendError> {
        let run = || {
            let export = |value| self.export(value).map_err(SendError::other);
            let args =
                message.arg_values()?.into_iter().map(export).collect::<Result<Vec<_>, _>>()?;
            let import = |value| self.import(value).map_err(SendError::other);
            let before = (message.arg_types().enumerate())
                .filter(|(_, param)| param.passing() == Passing::Mutable)
                .map(|(index, _)| Ok((index, import(&args[index])?)))
                .collect::<Result<Vec<_>, SendError>>()?;
            let result = body(export(message.target().retain().into())?, &args);
            let result = result.and_then(|own| self.import(&own)).map_err(SendError::other)?;
            for (index, before) in before {
                // An argument that is written back loses whatever did not cross.
                if !is_same(before, import(&args[index])?) {
                    message.write_arg_value(index, import(&args[index])?)?;
                }
            }
            message.set_result_value(result)
        };
        run().or_else(|error| message.set_error_result(error))
    }
}

fn import<B: ?Sized + Bridge>(
    bridge: &B,
    value: &B::Value,
    depth: usize,
) -> Result<Value, B::Error> {
    let too_deep =
        || SendError::other(format!("a value is nested more than {MAX_JSON_DEPTH} deep"));
    let part =
        |part| import(bridge, &part, depth.checked_sub(1).ok_or_else(|| bridge.error(too_deep()))?);
    Ok(match bridge.unpack(value)?.try_map(part)? {
        Unpacked::Nil => Value::nil(),
        Unpacked::Bool(flag) => flag.into(),
        Unpacked::Integer(integer) => Value::of_number(integer.into()),
        Unpacked::Float(float) => float.into(),
        Unpacked::Text(text) => text.into(),
        Unpacked::Object(object) => object.as_class().map_or_else(|| object.into(), Value::from),
        Unpacked::Sequence(items) => Value::new(items),
        Unpacked::Map(entries) => Value::map(entries),
        Unpacked::Result(result) => Value::new(result),
        Unpacked::Other(value) => value,
    })
}

/// Whether two imported values are known to be the same.
fn is_same(one: Value, other: Value) -> bool {
    use Unpacked::{Bool, Float, Integer, Map, Nil, Object, Sequence, Text};
    let (Ok(one), Ok(other)) = (one.unpack(), other.unpack()) else { return false };
    match (one, other) {
        (Nil, Nil) => true,
        (Bool(one), Bool(other)) => one == other,
        (Integer(one), Integer(other)) => one == other,
        (Float(one), Float(other)) => one.to_bits() == other.to_bits(),
        (Text(one), Text(other)) => one == other,
        (Object(one), Object(other)) => Id::ptr_eq(&one, &other),
        (Sequence(one), Sequence(other)) => {
            one.len() == other.len() && iter::zip(one, other).all(|(a, b)| is_same(a, b))
        }
        (Map(one), Map(other)) => {
            one.len() == other.len()
                && iter::zip(one, other).all(|(a, b)| is_same(a.0, b.0) && is_same(a.1, b.1))
        }
        (Unpacked::Result(Ok(one)), Unpacked::Result(Ok(other)))
        | (Unpacked::Result(Err(one)), Unpacked::Result(Err(other))) => is_same(one, other),
        _ => false,
    }
}
