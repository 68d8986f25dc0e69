//! An object in memory: its layout, its placing on the heap, and its end after the last release.
//!
//! ```text
//! | padding | counts | side | isa | superclass's fields | subclass's fields |
//!           └─── Header ────┴ Object
//! ```
//!
//! A reference to a class's fields has no right to the header or to a subclass's fields. Placing
//! an object therefore exposes its allocation's provenance, and [`Object::as_ptr`] takes it up.

use std::alloc::{self, Layout};
use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::confined::drop_returned;
use super::counts::Counts;
use super::{BLANK, ClassData, ClassDescriptor, ClassType, FilledRef};
use crate::class::dealloc;
use crate::class::hooks::object::ObjectHooks;
use crate::object::associated::Associations;
use crate::object::leak::{self, LeakCause};
use crate::sync::{Defer, Mutex, ThreadId, lock};

/// Completes an error message about a value that has no class.
pub(crate) const UNPLACED: &str = "a value that `Id::new` has not placed, or that is being dropped; \
                                   to use a new object, give its class an `#[init]` fn";

/// The root class, and the first field of every object. Objective-C's `NSObject`.
///
/// A value of any class is inert until [`Id::new`](crate::Id::new) places it: before that it cannot
/// be retained or downcast, and a message to it is an error. An `#[init]` fn runs just after.
///
/// `Debug` and `Display` print the object's [`description`](Self::description).
///
/// ```
/// # use objrt::prelude::*;
/// let object = Id::new(Object::new());
/// assert!(object.responds_to(sel!(description)) && !object.responds_to(sel!(fly)));
/// ```
#[repr(C)]
pub struct Object {
    isa: FilledRef<ClassData>,
}

#[repr(C)]
pub(super) struct Header {
    pub(super) counts: Counts,
    /// Null or a boxed [`SideData`]. Once the value is dropped, the class's descriptor, from which
    /// the last weak reference learns the allocation's layout.
    side: AtomicPtr<()>,
}

/// The parts of an object that few objects need, allocated when one is first used.
#[derive(Default)]
pub(crate) struct SideData {
    /// The thread that an object of an unsendable class belongs to.
    owner: Option<ThreadId>,
    pub hooks: OnceLock<Arc<ObjectHooks>>,
    pub associations: Associations,
    /// By address, the values that borrows of the object may point into. None is ever removed.
    kept: Mutex<HashMap<usize, Arc<dyn Send + Sync>>>,
    /// During the `dealloc` message, how many classes of the lineage have not run `#[dealloc]`.
    due_deallocs: AtomicUsize,
}

impl Header {
    #[inline]
    fn new(owner: Option<ThreadId>) -> Self {
        let side = match owner {
            None => ptr::null_mut(),
            Some(_) => Box::into_raw(Box::new(SideData { owner, ..SideData::default() })),
        };
        Self { counts: Counts::new(), side: AtomicPtr::new(side.cast()) }
    }

    /// # Safety
    ///
    /// `object` was placed, its memory is not yet freed, and the pointer may reach all of that.
    #[inline]
    pub(super) unsafe fn of<'a>(object: NonNull<Object>) -> &'a Self {
        // SAFETY: every placed object has its header just before it.
        unsafe { object.cast::<Self>().sub(1).as_ref() }
    }
}

impl Object {
    /// A root that is yet to be placed: the `base` of a class with no other superclass.
    #[inline]
    pub const fn new() -> Self {
        Self { isa: FilledRef::new(&BLANK) }
    }

    /// The class that answers this object's messages, which may be a hidden one.
    #[inline(always)]
    pub(crate) fn isa(&self) -> &'static ClassData {
        self.isa.get()
    }

    /// # Safety
    ///
    /// `class` is blank and nothing else refers to the object; or the object is placed, and has
    /// the fields that `class` expects.
    #[inline]
    pub(super) unsafe fn set_isa(&self, class: &'static ClassData) {
        self.isa.set(class);
    }

    /// Whether [`Id::new`](crate::Id::new) has placed this value, and it is not yet being dropped.
    #[inline]
    pub fn is_placed(&self) -> bool {
        !ptr::eq(self.isa(), &BLANK)
    }

    #[inline]
    #[track_caller]
    pub(crate) fn expect_placed(&self, action: &str) {
        assert!(self.is_placed(), "cannot {action} {UNPLACED}");
    }

    /// Whether the object's last release has begun.
    #[allow(dead_code, reason = "only some features ask")]
    pub(crate) fn is_dying(&self) -> bool {
        self.header().is_some_and(|header| header.counts.is_dying())
    }

    /// Moves the object to `class`.
    ///
    /// # Panics
    ///
    /// Unless instances of the old and new classes have the same fields.
    pub(crate) fn switch_isa(&self, class: &'static ClassData) {
        assert!(self.is_placed() && self.isa().has_layout_of(class));
        // SAFETY: just checked.
        unsafe { self.set_isa(class) }
    }

    /// A pointer that, if the object is placed, may reach its whole allocation.
    #[inline]
    pub(crate) fn as_ptr(&self) -> NonNull<Self> {
        NonNull::with_exposed_provenance(NonNull::from(self).addr())
    }

    /// The receiver to pass to a method's code, which may read a subclass's fields through it.
    #[inline(always)]
    pub(crate) fn as_this(&self) -> *const () {
        ptr::with_exposed_provenance(ptr::from_ref(self).addr())
    }

    #[inline]
    fn header(&self) -> Option<&Header> {
        // SAFETY: only placed objects have a class, and this one lives as long as `self`.
        self.is_placed().then(|| unsafe { Header::of(self.as_ptr()) })
    }

    #[inline]
    pub(crate) fn side(&self) -> Option<&SideData> {
        let side = self.header()?.side.load(Ordering::Acquire);
        // SAFETY: while the object has a class, this is null or a `SideData` that it owns.
        unsafe { side.cast::<SideData>().as_ref() }
    }

    /// Keeps `value` until the object has been dropped, and lends it for as long as the object is.
    ///
    /// # Panics
    ///
    /// If the object is not placed.
    pub(crate) fn keep<T: Send + Sync + 'static>(&self, value: &Arc<T>) -> &T {
        let (side, address) = (self.make_side().expect(UNPLACED), Arc::as_ptr(value));
        lock(&side.kept).entry(address.addr()).or_insert_with(|| value.clone());
        // SAFETY: the side data now owns a count of the value, and outlives every `&self`.
        unsafe { &*address }
    }

    /// Like [`Self::side`], but allocates the side data of a placed object that has none.
    pub(crate) fn make_side(&self) -> Option<&SideData> {
        if self.side().is_none() {
            let slot = &self.header()?.side;
            let new = Box::into_raw(Box::<SideData>::default());
            let (success, failure) = (Ordering::Release, Ordering::Acquire);
            if (slot.compare_exchange(ptr::null_mut(), new.cast(), success, failure)).is_err() {
                // SAFETY: another thread was first, so this box was never shared.
                drop(unsafe { Box::from_raw(new) });
            }
        }
        self.side()
    }

    /// The thread that the object belongs to, if its class is unsendable.
    #[inline]
    pub(crate) fn owner(&self) -> Option<ThreadId> {
        self.side()?.owner
    }

    /// Whether the object is unsendable, and this is its thread.
    #[inline(always)]
    pub(crate) fn is_confined_here(&self) -> bool {
        self.owner().is_some_and(ThreadId::is_current)
    }

    /// Whether this thread may use the fields of the object's unsendable classes.
    #[inline(always)]
    pub(crate) fn is_on_own_thread(&self) -> bool {
        self.owner().is_none_or(ThreadId::is_current)
    }
}

/// The layout of an allocation that holds a header and a `T`. The value starts at [`offset`].
pub(super) const fn layout_of<T>() -> Layout {
    let align =
        if align_of::<T>() > align_of::<Header>() { align_of::<T>() } else { align_of::<Header>() };
    match Layout::from_size_align(offset(align) + size_of::<T>(), align) {
        Ok(layout) => layout,
        Err(_) => panic!("the class is too large to allocate"),
    }
}

#[inline]
const fn offset(align: usize) -> usize {
    const { assert!(size_of::<Header>().is_power_of_two()) };
    if align > size_of::<Header>() { align } else { size_of::<Header>() }
}

/// Moves `value` behind a new header, with one strong count.
#[inline]
fn allocate<T>(value: T, owner: Option<ThreadId>) -> NonNull<T> {
    let layout = const { layout_of::<T>() };
    let header = Header::new(owner);
    // SAFETY: the layout has room for a header, then a `T` at this offset.
    unsafe {
        let Some(start) = NonNull::new(alloc::alloc(layout)) else {
            alloc::handle_alloc_error(layout)
        };
        let place = start.add(offset(layout.align())).cast::<T>();
        place.cast::<Header>().sub(1).write(header);
        place.write(value);
        place.expose_provenance();
        place
    }
}

/// Makes `value` an object, with one strong count.
#[inline]
pub(super) fn place<T: ClassType>(value: T) -> NonNull<Object> {
    #[cfg(feature = "plugins")]
    super::mention_class::<T>();
    let class = T::descriptor().class();
    let object = allocate(value, T::UNSENDABLE.then(ThreadId::current)).cast::<Object>();
    // SAFETY: a `T` starts with its `Object`, and has just been placed.
    unsafe { object.as_ref().set_isa(class.data()) };
    object
}

/// Places a class object. Its first count is never released.
pub(super) fn place_class(class: ClassData) -> &'static ClassData {
    // SAFETY: the allocation is never freed.
    unsafe { allocate(class, None).as_ref() }
}

/// # Safety
///
/// The caller owns a strong count of `object`, and gives it up.
#[inline]
pub(super) unsafe fn release(object: NonNull<Object>) {
    // SAFETY: the count keeps the object alive until it is released; if it was the last one, the
    // object is the caller's to destroy.
    unsafe {
        if Header::of(object).counts.release() {
            destroy(object);
        }
    }
}

#[cfg(feature = "serde")]
impl super::Id<Object> {
    /// Releases an object that was never set up. If that ends it, it is not told of that either.
    pub(crate) fn discard(self) {
        if self.is_on_own_thread() {
            let object = ManuallyDrop::new(self).as_ptr();
            // SAFETY: the count is given up here. If it was the last one, nobody else can reach the
            // object, and this thread may drop it.
            unsafe { Header::of(object).counts.release().then(|| drop_value(object)) };
        }
    }
}

/// # Safety
///
/// The caller owns a weak count of `object`, and gives it up.
#[inline]
pub(super) unsafe fn release_weak(object: NonNull<Object>) {
    // SAFETY: the count keeps the header alive. If it was the last one, the value is gone and
    // `retire` has stored the descriptor, whose layout is the allocation's.
    unsafe {
        let header = Header::of(object);
        if header.counts.release_weak() {
            let descriptor = header.side.load(Ordering::Relaxed);
            let layout = (*descriptor.cast::<ClassDescriptor>()).layout;
            let start = object.cast::<u8>().sub(offset(layout.align()));
            alloc::dealloc(start.as_ptr(), layout);
        }
    }
}

/// Gives up the weak count that the strong references shared.
///
/// # Safety
///
/// The value and its side data have been dropped, and `descriptor` is that of its class.
#[inline]
unsafe fn retire(object: NonNull<Object>, descriptor: &'static ClassDescriptor) {
    let descriptor = ptr::from_ref(descriptor).cast_mut().cast();
    // SAFETY: the strong references' weak count keeps the header, until it is released here.
    unsafe {
        Header::of(object).side.store(descriptor, Ordering::Relaxed);
        release_weak(object);
    }
}

/// Drops nest this deep before they queue, so that a long chain cannot overflow the stack.
const MAX_DROP_DEPTH: usize = 64;

thread_local! {
    static DROP_DEPTH: Cell<usize> = const { Cell::new(0) };
    // Without a destructor, so that objects can be released while the thread exits.
    static QUEUED: RefCell<ManuallyDrop<Vec<NonNull<Object>>>> =
        const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

/// # Safety
///
/// The last strong count of `object` has just been released.
unsafe fn destroy(object: NonNull<Object>) {
    // SAFETY: the object is still whole, and nobody else can reach it.
    unsafe {
        let class = object.as_ref().isa();
        let has_side = !Header::of(object).side.load(Ordering::Relaxed).is_null();
        if class.drops_silently() && !has_side {
            retire(object, class.descriptor);
        } else {
            destroy_or_queue(object);
        }
    }
}

/// # Safety
///
/// As for [`destroy`].
#[inline(never)]
unsafe fn destroy_or_queue(object: NonNull<Object>) {
    let depth = DROP_DEPTH.get();
    if depth >= MAX_DROP_DEPTH {
        // SAFETY: the object is not freed until it leaves the queue. Marking it dying makes its
        // weak references fail meanwhile.
        unsafe { Header::of(object) }.counts.begin_dying();
        return QUEUED.with_borrow_mut(|queued| queued.push(object));
    }
    DROP_DEPTH.set(depth + 1);
    // Not back to `depth`, because stackful coroutines can end their drops in any order.
    let _restore = Defer(|| DROP_DEPTH.set(DROP_DEPTH.get().saturating_sub(1)));
    let _drain = Defer(|| {
        if depth + 1 == MAX_DROP_DEPTH {
            drain_queue();
        }
    });
    // SAFETY: the caller's promise.
    unsafe { tear_down(object) }
}

/// Destroys the queued objects. This runs at [`MAX_DROP_DEPTH`], so the objects that they release
/// join the queue, and the stack grows no further.
fn drain_queue() {
    while let Some(object) = QUEUED.with_borrow_mut(|queued| queued.pop()) {
        let rest = Defer(drain_queue);
        // SAFETY: only objects that are due to be destroyed are queued.
        unsafe { tear_down(object) };
        mem::forget(rest);
    }
    QUEUED.with_borrow_mut(|queued| queued.shrink_to_fit());
}

/// Sends `dealloc` and runs the `#[dealloc]` fns, then drops the value or reports a leak.
///
/// # Safety
///
/// As for [`destroy`].
unsafe fn tear_down(pointer: NonNull<Object>) {
    // SAFETY: the object is whole until `drop_value`, after which neither reference is used.
    let (object, header) = unsafe { (pointer.as_ref(), Header::of(pointer)) };
    let class = object.isa();
    if class.descriptor.unsendable && !object.is_on_own_thread() {
        header.counts.begin_dying();
        return leak::report(object, LeakCause::WrongThread);
    }
    // The object's hooks and values do not outlive it, even those that another thread removed.
    let _returned = class.descriptor.unsendable.then(|| Defer(drop_returned));
    let sends_dealloc = class.sends_dealloc();
    if !class.has_dealloc && !sends_dealloc {
        // SAFETY: the caller's promise.
        return unsafe { drop_value(pointer) };
    }
    header.counts.begin_dying();
    let _finish = Defer(|| match header.counts.has_escaped() {
        true => leak::report(object, LeakCause::EscapedDealloc),
        // SAFETY: every count that was taken since `begin_dying` has been given back.
        false => unsafe { drop_value(pointer) },
    });
    if !sends_dealloc {
        // SAFETY: the lineage is the object's own, and this is its thread.
        return unsafe { run_dealloc(pointer, class.lineage) };
    }
    if let Some(side) = class.has_dealloc.then(|| object.make_side()).flatten() {
        side.due_deallocs.store(class.lineage.len(), Ordering::Relaxed);
    }
    // The `dealloc` method may panic, or never call `super`.
    let _rest = Defer(|| run_due_deallocs(object, 0));
    dealloc::send(object);
}

/// During the `dealloc` message, runs each `#[dealloc]` fn of `object` that has not run yet, except
/// those of the first `kept` classes of its lineage.
pub(crate) fn run_due_deallocs(object: &Object, kept: usize) {
    let side = object.side().filter(|_| object.is_on_own_thread());
    let due = side.map_or(0, |side| side.due_deallocs.fetch_min(kept, Ordering::Relaxed));
    if let Some(classes) = object.isa().lineage.get(kept..due) {
        // SAFETY: the classes are the object's own, and this is its thread.
        unsafe { run_dealloc(object.as_ptr(), classes) }
    }
}

/// Runs each class's `#[dealloc]` fn, subclass first, even if one panics.
///
/// # Safety
///
/// This thread may use `object` as an instance of each class in `lineage`.
unsafe fn run_dealloc(object: NonNull<Object>, lineage: &[&ClassDescriptor]) {
    if let [ancestors @ .., class] = lineage {
        // SAFETY: the caller's promise.
        let _rest = Defer(|| unsafe { run_dealloc(object, ancestors) });
        if let Some(dealloc) = class.latest().dealloc {
            // SAFETY: the fn takes a reference to an instance of `class`.
            unsafe { dealloc(object.as_ptr().cast()) }
        }
    }
}

/// # Safety
///
/// Nothing refers to `object`, and this thread may drop it.
unsafe fn drop_value(object: NonNull<Object>) {
    // SAFETY: the value is dropped once, as its own class, and the side data was its own. `Drop`
    // gets `&mut self` and could move the root out, so the root is blanked first.
    unsafe {
        let class = object.as_ref().isa();
        let descriptor = class.descriptor;
        let _retire = Defer(|| retire(object, descriptor));
        let side = Header::of(object).side.load(Ordering::Relaxed);
        let _side = NonNull::new(side).map(|side| Box::from_raw(side.cast::<SideData>().as_ptr()));
        object.as_ref().set_isa(&BLANK);
        if let Some(drop) = descriptor.latest().drop {
            drop(object.as_ptr().cast());
        }
    }
}
