//! The lock-free hash table under every cache and index.
//!
//! # Protocol
//!
//! A **reader** loads `mask`, then `buckets`, then a bucket's key, then its value, each with
//! acquire. It takes no lock and writes nothing. Readers in assembly use [`TableLayout`].
//!
//! A **writer** holds `storage`. It fills a bucket by storing the value and then the key, with
//! release, so a reader that sees the key sees a value meant for it. A bucket never passes to
//! another key. Clearing it sets a bit in the key, which readers take for a collision, and leaves
//! the value; so a hit needs no test of the value. To grow, the writer copies the entries to a
//! larger array, then publishes `buckets` and after it `mask`.
//!
//! Replacing and clearing move nothing, and do without `storage`. Growth therefore copies with
//! acquire. Such a write is lost if it races with another or with growth, so callers that care hold
//! the class state's lock.
//!
//! The **races**:
//!
//! - A reader that sees the new mask also sees the new array, so it stays in bounds.
//! - A reader that pairs the old mask with the new array may miss an entry that is there. It
//!   reloads both at each step, so it cannot circle for ever, and [`Table::find_locked`] gives
//!   callers a miss that they can trust.
//! - A reader may still be in the old array. Arrays are therefore kept as long as the table; they
//!   at least double, so the old ones together are smaller than the current one. Such a reader
//!   began before the growth, and so before any write that the old array lacks.

use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use crate::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
use crate::sync::{Mutex, lock, unlikely};

/// A value that fits in a bucket.
pub(crate) trait Word: Copy + Send + Sync + 'static {
    fn into_raw(self) -> NonNull<()>;

    /// # Safety
    ///
    /// `raw` came from [`Word::into_raw`] of the same type.
    unsafe fn from_raw(raw: NonNull<()>) -> Self;
}

impl<T: Sync> Word for &'static T {
    #[inline]
    fn into_raw(self) -> NonNull<()> {
        NonNull::from(self).cast()
    }

    #[inline]
    unsafe fn from_raw(raw: NonNull<()>) -> Self {
        // SAFETY: the caller says that `raw` was a `&'static T`.
        unsafe { raw.cast().as_ref() }
    }
}

/// A nonzero key, scaled so that masking it gives a bucket's offset in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct TableKey(usize);

impl TableKey {
    #[inline]
    pub const fn from_hash(hash: u64) -> Self {
        Self(hash as usize & !CLEARED | 1)
    }

    /// One of two further keys for each that a [`TableKeys`] hands out. All three differ in their
    /// low bits, and fall in different buckets.
    #[inline(always)]
    pub const fn sibling<const N: usize>(self) -> Self {
        const { assert!(N == 1 || N == 2) };
        Self(self.0 ^ (N * (BUCKET * 3 + BUCKET / 4)))
    }

    /// The key's place among those that one [`TableKeys`] has handed out.
    #[inline]
    pub fn number(self) -> usize {
        self.0 / BUCKET
    }

    /// The buckets to try for this key, without end, among `count`, which is a power of two.
    #[inline]
    pub fn path(self, count: usize) -> impl Iterator<Item = usize> {
        let mut position = self.0.wrapping_sub(STRIDE);
        std::iter::repeat_with(move || {
            position = position.wrapping_add(STRIDE);
            (position / BUCKET) & (count - 1)
        })
    }
}

/// An atomic [`TableKey`], at first one that tables refuse. Stores release and loads acquire.
#[derive(Debug)]
pub(crate) struct AtomicKey(AtomicUsize);

impl AtomicKey {
    pub const fn new() -> Self {
        Self(AtomicUsize::new(VACANT | CLEARED))
    }

    #[inline(always)]
    pub fn get(&self) -> TableKey {
        TableKey(self.0.load(Ordering::Acquire))
    }

    pub fn set(&self, key: TableKey) {
        self.0.store(key.0, Ordering::Release);
    }
}

/// Hands out consecutive keys, which fall into consecutive buckets and so rarely collide.
pub(crate) struct TableKeys(std::sync::atomic::AtomicUsize);

impl TableKeys {
    pub const fn new() -> Self {
        Self(std::sync::atomic::AtomicUsize::new(BUCKET))
    }

    /// Each key names something permanent that is larger than a bucket, so this cannot wrap.
    pub fn next(&self) -> TableKey {
        TableKey(self.0.fetch_add(BUCKET, Ordering::Relaxed))
    }
}

/// Keys are multiples of its size, which is fixed so that they have the same spare bits on every target.
#[derive(Default)]
#[repr(C, align(16))]
struct Bucket {
    key: AtomicUsize,
    value: AtomicPtr<()>,
}

const BUCKET: usize = size_of::<Bucket>();
const VACANT: usize = 0;
/// Set in the key of a cleared bucket, and in no key that a table is given.
const CLEARED: usize = 2;
/// Odd, so a probe visits every bucket; large, so it leaves a run of consecutive keys at once.
const STRIDE: usize = 0x0037_79b1 * BUCKET;

#[repr(C)]
pub(crate) struct Table<V> {
    /// The offset in bytes of the last bucket.
    mask: AtomicUsize,
    buckets: AtomicPtr<Bucket>,
    storage: Mutex<Storage>,
    values: PhantomData<V>,
}

/// What a reader that is written in assembly must know. The first four are offsets in bytes.
#[allow(dead_code, reason = "most builds have no assembly")]
pub(crate) struct TableLayout {
    pub mask: usize,
    pub buckets: usize,
    pub key: usize,
    pub value: usize,
    pub vacant: usize,
    pub stride: usize,
}

#[allow(dead_code, reason = "most builds have no assembly")]
impl<V> Table<V> {
    pub const LAYOUT: TableLayout = TableLayout {
        mask: std::mem::offset_of!(Self, mask),
        buckets: std::mem::offset_of!(Self, buckets),
        key: std::mem::offset_of!(Bucket, key),
        value: std::mem::offset_of!(Bucket, value),
        vacant: VACANT,
        stride: STRIDE,
    };
}

struct Storage {
    len: usize,
    /// Every array so far, the current one last.
    arrays: Vec<Vec<Bucket>>,
}

impl<V: Word> Table<V> {
    pub const fn new() -> Self {
        static NO_ENTRIES: Bucket =
            Bucket { key: AtomicUsize::new(VACANT), value: AtomicPtr::new(ptr::null_mut()) };
        Self {
            mask: AtomicUsize::new(0),
            buckets: AtomicPtr::new((&raw const NO_ENTRIES).cast_mut()),
            storage: Mutex::new(Storage { len: 0, arrays: Vec::new() }),
            values: PhantomData,
        }
    }

    #[inline(always)]
    fn bucket(&self, position: usize) -> &Bucket {
        let offset = position & self.mask.load(Ordering::Acquire);
        let buckets = self.buckets.load(Ordering::Acquire);
        // SAFETY: the array is at least as new as the mask, and lives as long as the table.
        unsafe { &*buckets.byte_add(offset) }
    }

    /// The first bucket on the path of `key` that `accept` takes, given the key that it holds.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn probe(&self, key: TableKey, accept: impl Fn(usize, &Bucket) -> bool) -> Option<&Bucket> {
        let mut position = key.0;
        loop {
            let bucket = self.bucket(position);
            let found = bucket.key.load(Ordering::Acquire);
            if accept(found, bucket) {
                return Some(bucket);
            }
            unlikely();
            if found == VACANT {
                return None;
            }
            position = position.wrapping_add(STRIDE);
        }
    }

    /// The value in `bucket`, in which the caller has seen a key.
    #[inline(always)]
    fn value(bucket: &Bucket) -> V {
        // SAFETY: a `V::into_raw` is stored before the key, and only another ever replaces it.
        unsafe { V::from_raw(NonNull::new_unchecked(bucket.value.load(Ordering::Acquire))) }
    }

    /// The value under `key`. May miss while another thread grows the table.
    #[inline(always)]
    pub fn get(&self, key: TableKey) -> Option<V> {
        Some(Self::value(self.probe(key, |found, _| found == key.0)?))
    }

    /// Like [`Table::get`], but looks only in the key's first bucket, which takes less code.
    #[inline(always)]
    pub fn peek(&self, key: TableKey) -> Option<V> {
        let bucket = self.bucket(key.0);
        if bucket.key.load(Ordering::Acquire) == key.0 { Some(Self::value(bucket)) } else { None }
    }

    /// Like [`Table::get`], where keys are hashes and `is_match` tells their values apart.
    #[inline(always)]
    pub fn find(&self, key: TableKey, is_match: impl Fn(V) -> bool) -> Option<V> {
        let accept = |found, bucket: &Bucket| found == key.0 && is_match(Self::value(bucket));
        self.probe(key, accept).map(Self::value)
    }

    /// Like [`Table::find`], but a miss is certain, and stores what `missing` then gives.
    pub fn find_locked(
        &self,
        key: TableKey,
        is_match: impl Fn(V) -> bool,
        missing: impl FnOnce() -> Option<V>,
    ) -> Option<V> {
        let mut storage = lock(&self.storage);
        self.find(key, is_match).or_else(|| {
            let value = missing()?;
            self.add(&mut storage, key, value);
            Some(value)
        })
    }

    pub fn set(&self, key: TableKey, value: V) {
        match self.probe(key, |found, _| found & !CLEARED == key.0) {
            Some(bucket) => bucket.fill(key.0, value.into_raw().as_ptr()),
            None => self.add(&mut lock(&self.storage), key, value),
        }
    }

    pub fn clear(&self, key: TableKey) {
        if let Some(bucket) = self.probe(key, |found, _| found & !CLEARED == key.0) {
            bucket.clear(key.0);
        }
    }

    pub fn clear_all(&self) {
        lock(&self.storage).entries().for_each(|(key, bucket)| bucket.clear(key));
    }

    pub fn for_each(&self, visit: impl FnMut(V)) {
        let storage = lock(&self.storage);
        let live = storage.entries().filter(|(key, _)| key & CLEARED == 0);
        live.map(|(_, bucket)| Self::value(bucket)).for_each(visit);
    }

    fn add(&self, storage: &mut Storage, key: TableKey, value: V) {
        assert!(key.0 & CLEARED == 0, "the key is that of an unset `AtomicKey`");
        storage.len += 1;
        // Half full is fine while keys get their first choice of bucket; a quarter when not.
        let collides = self.bucket(key.0).key.load(Ordering::Relaxed) != VACANT;
        if storage.len * if collides { 4 } else { 2 } > storage.current().len() {
            self.grow(storage);
        }
        place(storage.current(), key.0, value.into_raw().as_ptr());
    }

    fn grow(&self, storage: &mut Storage) {
        let capacity = match storage.current().len() {
            0 => 8,
            small @ ..128 => small * 4,
            large => large * 2,
        };
        let new: Vec<Bucket> = std::iter::repeat_with(Bucket::default).take(capacity).collect();
        for (key, bucket) in storage.entries() {
            place(&new, key, bucket.value.load(Ordering::Acquire));
        }
        let buckets = new.as_ptr().cast_mut();
        storage.arrays.push(new);
        self.buckets.store(buckets, Ordering::Release);
        self.mask.store((capacity - 1) * BUCKET, Ordering::Release);
    }
}

impl Storage {
    fn current(&self) -> &[Bucket] {
        self.arrays.last().map_or(&[], Vec::as_slice)
    }

    /// The buckets that have a key, cleared or not.
    fn entries(&self) -> impl Iterator<Item = (usize, &Bucket)> {
        let all = self.current().iter().map(|bucket| (bucket.key.load(Ordering::Relaxed), bucket));
        all.filter(|&(key, _)| key != VACANT)
    }
}

impl Bucket {
    fn fill(&self, key: usize, value: *mut ()) {
        self.value.store(value, Ordering::Release);
        self.key.store(key, Ordering::Release);
    }

    /// The store is relaxed, because a cleared key leads a reader to no value.
    fn clear(&self, key: usize) {
        self.key.store(key | CLEARED, Ordering::Relaxed);
    }
}

/// Fills the first vacant bucket on the path of `key`.
fn place(buckets: &[Bucket], key: usize, value: *mut ()) {
    let mut path = TableKey(key).path(buckets.len()).map(|index| &buckets[index]);
    let vacant = path.find(|bucket| bucket.key.load(Ordering::Relaxed) == VACANT);
    vacant.expect("a path has no end").fill(key, value);
}
