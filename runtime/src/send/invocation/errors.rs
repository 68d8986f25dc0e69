//! The errors that an invocation makes about itself.

use super::Invocation;
use crate::raw::{AnyRef, Function, SlotState};
use crate::types::number::Number;
use crate::{BorrowError, Class, Param, Sel, SendError, Type};

impl Invocation {
    /// Has `make` name the target's class and the selector, unless the target has no class.
    #[cold]
    pub(crate) fn error(&self, make: impl FnOnce(Class, Sel) -> SendError) -> SendError {
        let selector = self.selector();
        match self.target().is_placed() {
            true => make(self.target().isa().visible(), selector),
            false => SendError::Unplaced { selector },
        }
    }

    #[cold]
    pub(crate) fn missing_trait(
        &self,
        ty: Type,
        name: &'static str,
        purpose: &'static str,
    ) -> SendError {
        SendError::MissingTrait { selector: self.selector(), ty, name, purpose }
    }

    /// `function` cannot run on the target, or not on this thread.
    #[cold]
    pub(crate) fn unsuited(&self, function: &Function) -> SendError {
        let expected = function.receiver.map_or("Class", |class| class.name);
        self.error(|class, selector| match function.runs_on(class.data()) {
            true => SendError::WrongThread { class, selector },
            false => SendError::WrongReceiver { class, selector, expected },
        })
    }

    #[cold]
    pub(crate) fn wrong_count(&self, expected: usize) -> SendError {
        let found = self.arg_count();
        self.error(|class, selector| SendError::ArgumentCount { class, selector, expected, found })
    }

    #[cold]
    pub(crate) fn unset(&self, index: usize) -> SendError {
        self.error(|class, selector| SendError::ArgumentUnset { class, selector, index })
    }

    /// The argument at `index` cannot fill `param`.
    #[cold]
    pub(crate) fn refused_arg(&self, index: usize, param: Param) -> SendError {
        let slot = self.slots().get(index).filter(|slot| slot.state() != SlotState::Moved);
        let Some(slot) = slot else { return self.unset(index) };
        if slot.ty() != param.ty() && slot.ty().at_static() == param.ty().at_static() {
            return self.refused_borrow(BorrowError::OtherLifetimes);
        }
        let number = slot.converter().and(self.slots().value(index)).and_then(AnyRef::number);
        self.out_of_range(index, param, number)
            .unwrap_or_else(|| self.wrong_arg(index, param, slot.param()))
    }

    /// The argument at `index` is not there, or is not known to be `Clone`.
    #[cold]
    pub(crate) fn not_cloned(&self, index: usize) -> SendError {
        match self.slots().value(index) {
            Some(value) => self.missing_trait(value.ty(), "Clone", "copying an argument"),
            None => self.unset(index),
        }
    }

    /// The error for a `number` that `expected` refused, if `expected` takes other numbers.
    #[cold]
    pub(crate) fn out_of_range(
        &self,
        index: usize,
        expected: Param,
        number: Option<Number>,
    ) -> Option<SendError> {
        let expected = expected.ty().payload();
        let number = number.filter(|_| expected.is_number())?.to_string().into();
        Some(self.error(|class, selector| SendError::ArgumentRange {
            class,
            selector,
            index,
            expected,
            number,
        }))
    }

    #[cold]
    pub(crate) fn wrong_arg(&self, index: usize, expected: Param, found: Param) -> SendError {
        self.error(|class, selector| SendError::ArgumentType {
            class,
            selector,
            index,
            expected,
            found,
        })
    }

    #[cold]
    pub(crate) fn no_result(&self) -> SendError {
        let expected = self.result_type();
        self.error(|class, selector| SendError::NoResult { class, selector, expected })
    }

    /// The sender does not take a result of the type `found`.
    #[cold]
    pub(crate) fn refused_result(&self, found: Type) -> SendError {
        match self.result_type() {
            Some(expected) if expected.at_static() == found.at_static() => {
                self.refused_borrow(BorrowError::OtherLifetimes)
            }
            Some(expected) => self.wrong_result(expected, found),
            None if found.is_borrowing() && !self.reply().discards() => {
                self.refused_borrow(BorrowError::Result(found))
            }
            None if self.reply().discards() => self.unawaited(found),
            None => self.missing_trait(found, "Send + Sync", "returning the result as a `Value`"),
        }
    }

    #[cold]
    pub(crate) fn unawaited(&self, future: Type) -> SendError {
        self.error(|class, selector| SendError::Unawaited { class, selector, future })
    }

    #[cold]
    pub(crate) fn not_async(&self) -> SendError {
        self.error(|class, selector| SendError::NotAsync { class, selector })
    }

    #[cold]
    pub(crate) fn refused_borrow(&self, cause: BorrowError) -> SendError {
        self.error(|class, selector| SendError::Borrowed { class, selector, cause })
    }

    /// The error for reading or setting a result of the type `own`: `other`, unless that borrows.
    #[cold]
    pub(super) fn unless_borrowed(&self, own: Option<Type>, other: SendError) -> SendError {
        match own.filter(|own| own.is_borrowing()) {
            Some(own) => self.refused_borrow(BorrowError::Result(own)),
            None => other,
        }
    }

    #[cold]
    pub(super) fn wrong_result(&self, expected: Type, found: Type) -> SendError {
        self.error(|class, selector| SendError::ResultType { class, selector, expected, found })
    }
}
