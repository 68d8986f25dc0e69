//! Placing a value on the heap, and taking it apart after its last release.

use std::alloc::{self, Layout};
use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering;

use super::{BLANK, ClassData, ClassDescriptor, ClassType, Header, Object, SideData};
use crate::class::dealloc;
use crate::object::leak::{self, LeakCause};
use crate::sync::{Defer, ThreadId};

/// The layout of an allocation that holds a header and a `T`. The value starts at [`offset`].
pub(crate) const fn layout_of<T>() -> Layout {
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

#[inline]
pub(crate) fn place<T: ClassType>(value: T) -> NonNull<Object> {
    let class = T::class();
    let object = allocate(value, T::UNSENDABLE.then(ThreadId::current)).cast::<Object>();
    // SAFETY: a `T` starts with its `Object`, and has just been placed.
    unsafe { object.as_ref().set_isa(class.data()) };
    object
}

/// Places a class object. Its first count is never released.
pub(crate) fn place_class(class: ClassData) -> &'static ClassData {
    // SAFETY: the allocation is never freed.
    unsafe { allocate(class, None).as_ref() }
}

/// # Safety
///
/// The caller owns a strong count of `object`, and gives it up.
#[inline]
pub(crate) unsafe fn release(object: NonNull<Object>) {
    // SAFETY: the count keeps the object alive until it is released; if it was the last one, the
    // object is the caller's to destroy.
    unsafe {
        if Header::of(object).counts.release() {
            destroy(object);
        }
    }
}

/// # Safety
///
/// The caller owns a weak count of `object`, and gives it up.
#[inline]
pub(crate) unsafe fn release_weak(object: NonNull<Object>) {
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
    // SAFETY: that count is still held.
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
        // SAFETY: the queue keeps the allocation. Marking it makes weak references fail at once.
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

/// Runs at the deepest level, where whatever each object releases joins the queue in its turn.
fn drain_queue() {
    while let Some(object) = QUEUED.with_borrow_mut(|queued| queued.pop()) {
        let rest = Defer(drain_queue);
        // SAFETY: only objects that are due to be destroyed are queued.
        unsafe { tear_down(object) };
        mem::forget(rest);
    }
    QUEUED.with_borrow_mut(|queued| queued.shrink_to_fit());
}

/// # Safety
///
/// As for [`destroy`].
unsafe fn tear_down(pointer: NonNull<Object>) {
    // SAFETY: the object is whole until `drop_value`, after which these are not used.
    let (object, header) = unsafe { (pointer.as_ref(), Header::of(pointer)) };
    let class = object.isa();
    if class.descriptor.unsendable && !object.is_on_own_thread() {
        header.counts.begin_dying();
        return leak::report(object, LeakCause::WrongThread);
    }
    let sends_dealloc = class.sends_dealloc();
    if !class.has_dealloc && !sends_dealloc {
        // SAFETY: the caller's promise.
        return unsafe { drop_value(pointer) };
    }
    header.counts.begin_dying();
    let _finish = Defer(|| match header.counts.has_escaped() {
        true => leak::report(object, LeakCause::EscapedDealloc),
        // SAFETY: the hooks have given back every count that they took.
        false => unsafe { drop_value(pointer) },
    });
    if !sends_dealloc {
        // SAFETY: the lineage is the object's own, and this is its thread.
        return unsafe { run_dealloc(pointer, class.lineage) };
    }
    if let Some(side) = class.has_dealloc.then(|| object.make_side()).flatten() {
        side.due_hooks.store(class.lineage.len(), Ordering::Relaxed);
    }
    // The method may panic, or never call `super`.
    let _rest = Defer(|| run_due_hooks(object, 0));
    dealloc::send(object);
}

/// Whether the last release of `object` has begun.
#[allow(dead_code, reason = "only some features ask")]
pub(crate) fn is_dying(object: &Object) -> bool {
    object.header().is_some_and(|header| header.counts.is_dying())
}

/// Runs the hooks that a dying object still owes, but for the first `kept` classes of its lineage.
pub(crate) fn run_due_hooks(object: &Object, kept: usize) {
    let side = object.side().filter(|_| object.is_on_own_thread());
    let due = side.map_or(0, |side| side.due_hooks.fetch_min(kept, Ordering::Relaxed));
    if let Some(classes) = object.isa().lineage.get(kept..due) {
        // SAFETY: the classes are the object's own, and this is its thread.
        unsafe { run_dealloc(object.as_ptr(), classes) }
    }
}

/// Runs each class's hook, subclass first, even if one panics.
///
/// # Safety
///
/// This thread may use `object` as an instance of each class in `lineage`.
unsafe fn run_dealloc(object: NonNull<Object>, lineage: &[&ClassDescriptor]) {
    if let [ancestors @ .., class] = lineage {
        // SAFETY: the caller's promise.
        let _rest = Defer(|| unsafe { run_dealloc(object, ancestors) });
        if let Some(dealloc) = class.dealloc {
            // SAFETY: the hook takes a reference to its own class.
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
        let _hooks = class.is_hidden.then(|| Defer(|| class.recycle()));
        if let Some(drop) = descriptor.drop {
            drop(object.as_ptr().cast());
        }
    }
}
