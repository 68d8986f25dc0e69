//! Listing the blocks of a generic class, at compile time.
//!
//! The linker cannot list a generic block, whose code exists only for the instantiations that ask
//! for it. So the class's descriptor has to ask, although no macro sees all the blocks.
//!
//! Each block has a key of eight octal digits, from a hash, and implements [`Listed`] for every
//! prefix of it. The class walks the tree of prefixes: a [`Cursor`] derefs from one to the next,
//! until `seek` resolves at a prefix that some block has.
//!
//! The walk leaves the class's parameters to be inferred until it ends. It therefore also finds a
//! block with bounds that the struct lacks, and fails to compile where it would have lost the block.

#![allow(missing_docs, reason = "public only for the macros")]

use std::marker::PhantomData;
use std::ops::Deref;

use crate::class::block::Block;

/// The key of the block `Via` starts with `Prefix`.
pub trait Listed<Prefix, Via> {}

/// The block `Via`, unless it is the plain one, which the class's descriptor has already. The name
/// is for the user, who reads it in the error about a bound that only the block has.
pub trait EachBoundOfABlockGoesOnTheStructToo<Via> {
    const BLOCK: Option<&'static Block>;
}

pub use EachBoundOfABlockGoesOnTheStructToo as GenericBlock;

/// The prefix that is `Before` and then the digit `N`, which has the place `PLACE`.
#[derive(Debug)]
pub struct Digit<const N: u8, const PLACE: u8, Before>(Before);

/// What follows the last prefix.
#[derive(Debug)]
pub struct End;

pub trait Across {
    /// The first prefix after all those that start with this one.
    type Next;
}

pub trait Down {
    /// The first prefix that is a digit longer, unless this is a whole key.
    type First;
}

macro_rules! octal {
    ($($this:literal $next:literal),*) => {$(
        impl<const PLACE: u8, Before> Across for Digit<$this, PLACE, Before> {
            type Next = Digit<$next, PLACE, Before>;
        }

        impl<const N: u8, Before> Down for Digit<N, $this, Before> {
            type First = Digit<0, $next, Self>;
        }
    )*};
}

octal!(0 1, 1 2, 2 3, 3 4, 4 5, 5 6, 6 7);

impl<const PLACE: u8, Before: Across> Across for Digit<7, PLACE, Before> {
    type Next = Before::Next;
}

impl<const N: u8, Before> Down for Digit<N, 7, Before> {
    type First = Self;
}

impl Across for () {
    type Next = End;
}

/// A walk of the blocks of `C` that has `Found` some, and is looking for `Via` from `At` on.
#[derive(Debug)]
pub struct Cursor<C, At, Via, Found>(PhantomData<(C, At, Via, Found)>);

impl<C, Via> Cursor<C, Digit<0, 0, ()>, Via, ()> {
    pub const START: Self = Self(PhantomData);
}

impl<C, At: Across, Via, Found> Deref for Cursor<C, At, Via, Found> {
    type Target = Cursor<C, At::Next, Via, Found>;

    fn deref(&self) -> &Self::Target {
        &Cursor(PhantomData)
    }
}

impl<C: Listed<At, Via>, At: Across + Down, Via, Found> Cursor<C, At, Via, Found> {
    pub fn seek(&self) -> Cursor<C, At::First, Via, Found> {
        Cursor(PhantomData)
    }

    pub fn take<Next>(&self) -> Cursor<C, At::Next, Next, (Via, Found)> {
        Cursor(PhantomData)
    }
}

impl<C, Found> Cursor<C, End, (), Found> {
    pub fn seek(&self) -> Self {
        Cursor(PhantomData)
    }

    pub fn take<Next>(&self) -> Cursor<C, End, Next, Found> {
        Cursor(PhantomData)
    }
}

/// A walk that has found every block of the class `C`.
#[diagnostic::on_unimplemented(
    message = "a generic class has at most sixteen generic `#[objc_class]` blocks",
    label = "merge some of this class's extensions"
)]
pub trait Finished<C> {
    fn blocks() -> Vec<&'static Block>;
}

impl<C> Finished<C> for Cursor<C, End, (), ()> {
    fn blocks() -> Vec<&'static Block> {
        Vec::new()
    }
}

impl<C: GenericBlock<Via>, Via, Found> Finished<C> for Cursor<C, End, (), (Via, Found)>
where
    Cursor<C, End, (), Found>: Finished<C>,
{
    fn blocks() -> Vec<&'static Block> {
        let mut blocks = Cursor::<C, End, (), Found>::blocks();
        blocks.extend(C::BLOCK);
        blocks
    }
}

/// The blocks that a walk finds. Only its type is needed, so it never runs.
pub fn listed_blocks<C, Walk: Finished<C>>(_: impl FnOnce() -> Walk) -> Vec<&'static Block> {
    Walk::blocks()
}

/// The type of a generic class's `__CRATE`, which is private to the class's crate.
#[derive(Debug)]
pub struct ThisCrate;

#[derive(Debug)]
pub struct AnotherCrate;

/// What another crate finds instead of a generic class's own `__CRATE`.
pub trait Foreign {
    const __CRATE: AnotherCrate = AnotherCrate;
}

impl<T> Foreign for T {}

#[diagnostic::on_unimplemented(
    message = "a generic block must be in the crate that declares the class `{C}`",
    label = "this is not a generic class of this crate",
    note = "write a block for each instantiation that needs one, or put the methods in a generic subclass"
)]
pub trait CanList<C>: Sized {}

#[diagnostic::do_not_recommend]
impl<C> CanList<C> for ThisCrate {}

/// Compiles only where the class `C` can find the caller's block.
pub const fn can_list<C>(_: &impl CanList<C>) {}
