//! What the macros' expansions call. None of it is stable, but all of it is sound to use, apart from
//! the hidden items of the crate in `collector`, which `docs/safety.md` trusts.

#![allow(missing_docs)]

pub use std::borrow::ToOwned;
pub use std::boxed::Box;
pub use std::marker::{PhantomData, Sized};
pub use std::mem::offset_of;
pub use std::ops::Deref;
pub use std::option::Option;
pub use std::panic::Location;
pub use std::primitive::{bool as Bool, str as Str, u64 as U64, usize as Usize};
pub use std::sync::{Arc, OnceLock};
pub use std::vec::Vec;

#[cfg(feature = "serde")]
pub use serde;

pub use objrt_macros::{
    ClassDeserialize, ClassEq, ClassHash, ClassPartialEq, ClassSerialize, class_call, generated,
    imp, method, msg_send, property, rename, sel, try_msg_send, without_allows,
};

#[cfg(feature = "serde")]
pub use crate::by_name::json::codec::{IsJsonParam, IsJsonResult};
#[cfg(feature = "serde")]
pub use crate::by_name::json::options::{DefaultArgument, ExportOptions, HasDefaultArgument};
#[cfg(not(feature = "serde"))]
pub use crate::by_name::no_json::{
    DefaultArgument, ExportOptions, HasDefaultArgument, IsJsonParam, IsJsonResult,
};
pub use crate::class::block::{Block, BlockKind};
pub use crate::class::cache::guard_bits::{GuardBit, hashed_guard_bit};
pub use crate::class::defaults::{Adoption, ClassDefaults};
pub use crate::class::protocol::{ProtocolCache, ProtocolDescriptor, learn_protocol};
pub use crate::class::saving::Saving;
pub use crate::class::supertraits::IsSupertrait;
pub use crate::class::supplied::*;
#[cfg(feature = "c-api")]
pub use crate::ffi::thunk::{FindThunk, NoThunk, ThunkProbe};
pub use crate::mock::{MethodsOf, Mock, Mockable};
pub use crate::object::prop::downgrade;
pub use crate::raw::{
    AnyConformer, Args, Checked, ClassData, ClassDescriptor, ClassSpec, Kind, LinkedClass,
    LinkedExtension, LinkedLoad, LinkedProtocol, MethodDescriptor, Mut, Opt, Own, Probe, Ref, Root,
    Shares, Sites, This, Unimplemented, as_object, closure_imp, collector, require, super_of,
    thread_safe,
};
pub use crate::raw::{
    Arguments, Borrowing, FamilyProbe, GenericClass, Lent, Lifetimes, Many, MethodTypes, One,
    Output, OutputOf, OwnCode, Retaining, Site, SitesOf, TypedSite, as_conformer, learn_outlasting,
    outlasts,
};
#[cfg(feature = "serde")]
pub use crate::saved::{
    inherit_read::{ReadOwnFields, read_subclass},
    inherit_write::{WriteOwnFields, write_subclass},
    read::DeserializeClass,
    write::SerializeClass,
};
pub use crate::send::query::implements;
pub use crate::send::receiver::Destination;
pub use crate::send::site::{UNREAD, as_declared, class_data, class_object, learn_nothing};
pub use crate::support::checks::{
    Adopts, Compared, Differs, HasMethods, IsClass, IsClassParameter, IsCmdParameter, IsProtocol,
    IsSendable, IsSubclass, IsSuperclass, IsThreadSafe, MethodOwner, Same, StandsFor, hook_types,
    require_own_class,
};
pub use crate::support::classify::Classify;
pub use crate::support::construct::ConstructorResult;
pub use crate::support::declared::{Declares, Describer, Table};
pub use crate::support::defaults::{HasDefault, Provides};
pub use crate::support::derives::{
    BaseEq, BaseHash, BasePartialEq, FieldsAreEq, assert_base_eq, assert_eq,
};
pub use crate::support::futures::{FutureOf, Threads};
pub use crate::support::listing::{
    Cursor, Digit, Foreign, GenericBlock, Listed, ThisCrate, can_list, listed_blocks,
};
pub use crate::support::lowered::{Referred, Referrer};
pub use crate::support::method_ref::property_ref;
pub use crate::support::named::{AsWritten, Named};
pub use crate::support::overrides::{
    Async, DeclaredAs, Find, ForBlock, Instance, Meta, NotFound, Otherwise, Search, Top,
    in_category,
};
pub use crate::support::proxied::{CanBeSent, CanBeShared, Guarded, Inline, Shared, Unshared};
pub use crate::support::verdict::{
    Outcome, Verdict, calls_super, may_override, must_override, stop, unreached, verdict,
};
pub use crate::types::selector::LazySel;
pub use crate::{
    __class as class, __learn as learn, __learn_async as learn_async,
    __learn_family as learn_family, __link as link, __protocol as protocol,
    __prove_struct as prove_struct, __refused_class as refused_class,
    __with_c_thunk as with_c_thunk, BoxFuture, Class, ClassType, Conformer, Extension, Field, Id,
    MethodFuture, Object, Prop, Property, Protocol, ProtocolMethod, ProxyType, Receiver, Sel,
};
pub use crate::{__learn_part as learn_part, __saving as saving, __with_serde as with_serde};

#[cfg(feature = "plugins")]
pub use crate::{
    __outline as outline,
    plugin::entry::{Entry, LinkedPlugin, Stamp, stamp},
    raw::{LinkedOutline, mention_class},
    support::outline::*,
};

/// Without plugins, a class has no outline.
#[cfg(not(feature = "plugins"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __class_members {
    () => {};
}

/// Without the C interface, a method has no thunk.
#[cfg(not(feature = "c-api"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_c_thunk {
    ($types:tt $($descriptor:tt)*) => { $($descriptor)* };
}
