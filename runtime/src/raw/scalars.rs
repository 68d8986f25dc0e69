//! Calling a function that takes and gives only numbers and bools, with no `Value` in between.
//!
//! This shortcut beside `Invocation::call` halves the cost of such a call from Lua.

use std::mem::MaybeUninit;

use super::{Function, MAX_ARGS, Raw, Slot, Type};
use crate::raw::shape::Passing;
use crate::types::number::{Number, Numeric, widen};
use crate::{Object, Sel};

#[derive(Clone, Copy)]
pub(crate) enum Scalar {
    Unit,
    Bool(bool),
    Integer(i128),
    Float(f64),
}

/// Room for any of the types below.
type Cell = MaybeUninit<u64>;

macro_rules! scalars {
    ($($integer:ty)*) => {
        #[inline(always)]
        fn is_scalar(ty: Type) -> bool {
            $(ty.is::<$integer>() ||)* ty.is::<f64>() || ty.is::<f32>() || ty.is::<bool>() || ty.is::<()>()
        }

        impl Scalar {
            /// Fills `cell` with a `ty`, if that type has this value.
            #[inline(always)]
            fn write(self, ty: Type, cell: &mut Cell) -> Option<()> {
                match self {
                    $(Self::Integer(integer) if ty.is::<$integer>() => put(cell, <$integer>::try_from(integer).ok()?),)*
                    Self::Bool(flag) if ty.is::<bool>() => put(cell, flag),
                    Self::Integer(integer) => return write_float(integer.into(), ty, cell),
                    Self::Float(float) => return write_float(float.into(), ty, cell),
                    _ => return None,
                }
                Some(())
            }

            /// # Safety
            ///
            /// `cell` holds a `ty`, which is a scalar type.
            #[inline(always)]
            unsafe fn read(ty: Type, cell: &Cell) -> Self {
                let cell = cell.as_ptr();
                // SAFETY: each branch reads the type that it has just found the cell to hold.
                unsafe {
                    match () {
                        $(() if ty.is::<$integer>() => Self::Integer(cell.cast::<$integer>().read() as i128),)*
                        () if ty.is::<f64>() => Self::Float(cell.cast::<f64>().read()),
                        () if ty.is::<f32>() => Self::Float(widen(cell.cast::<f32>().read())),
                        () if ty.is::<bool>() => Self::Bool(cell.cast::<bool>().read()),
                        () => Self::Unit,
                    }
                }
            }
        }
    };
}

scalars!(i64 u64 i32 u32 usize u8 u16 i8 i16 isize);

#[inline(always)]
fn put<T: Copy>(cell: &mut Cell, value: T) {
    const { assert!(size_of::<T>() <= size_of::<Cell>() && align_of::<T>() <= align_of::<Cell>()) };
    // SAFETY: a `T` fits.
    unsafe { cell.as_mut_ptr().cast::<T>().write(value) }
}

#[inline(always)]
fn write_float(number: Number, ty: Type, cell: &mut Cell) -> Option<()> {
    match ty.is::<f64>() {
        true => f64::from_number(number).map(|float| put(cell, float)),
        false => f32::from_number(number).filter(|_| ty.is::<f32>()).map(|float| put(cell, float)),
    }
}

impl Function {
    /// Calls the function, if its types are scalars and it takes the `count` that `arg` gives.
    #[inline(always)]
    pub(crate) fn call_scalars(
        &self,
        target: &Object,
        selector: Sel,
        count: usize,
        arg: impl Fn(usize) -> Option<Scalar>,
    ) -> Option<Scalar> {
        let (params, result) = (&self.shape.params, self.shape.result);
        (count == params.len() && is_scalar(result) && self.suits(target)).then_some(())?;
        let mut cells = [Cell::uninit(); MAX_ARGS];
        let mut slots = [const { MaybeUninit::<Slot>::uninit() }; MAX_ARGS];
        for (index, ((&param, cell), slot)) in
            params.iter().zip(&mut cells).zip(&mut slots).enumerate()
        {
            (param.passing() == Passing::Owned && is_scalar(param.ty())).then_some(())?;
            arg(index)?.write(param.ty(), cell)?;
            slot.write(Slot::new(param, Some(Raw::new(cell.as_mut_ptr()))));
        }
        let mut out = Cell::uninit();
        // SAFETY: no function has more than `MAX_ARGS` parameters, so each has a slot that points to
        // its type. The target suits the function, and `out` is room for its scalar result.
        unsafe {
            self.call(target, slots.as_ptr().cast(), selector, out.as_mut_ptr().cast());
            Some(Scalar::read(result, &out))
        }
    }
}
