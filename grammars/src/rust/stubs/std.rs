// The standard library, as far as types flow through it. This file is data and is never compiled.
// References are left out. A method with no result is listed so that it hides a namesake behind
// a pointer or in a trait. `Tried` is what `?` gives.

use Option::{None, Some};
use Result::{Err, Ok};
use Iterator as DoubleEndedIterator;
use Iterator as ExactSizeIterator;
use HashMap as BTreeMap;
use HashMap as IndexMap;
use HashSet as BTreeSet;
use HashSet as IndexSet;
use OnceLock as OnceCell;
use LazyLock as LazyCell;
use LazyLock as Lazy;
use Guard as MutexGuard;
use Guard as RwLockReadGuard;
use Guard as RwLockWriteGuard;
use Guard as Ref;
use Guard as RefMut;

trait Clone { fn clone(self) -> Self; }
impl<T> Clone for T {}
trait ToOwned { fn to_owned(self) -> Self; }
impl<T> ToOwned for T {}
trait ToString { fn to_string(self) -> String; }
impl<T> ToString for T {}
trait Default { fn default() -> Self; }
impl<T> Default for T {}
trait From<T> { fn from(value: T) -> Self; }
impl<T> From for T {}
trait Into<T> { fn into(self) -> T; }
trait AsRef<T> { fn as_ref(self) -> T; }
trait AsMut<T> { fn as_mut(self) -> T; }
trait Borrow<T> { fn borrow(self) -> T; }
trait Deref { type Target; fn deref(self) -> Self::Target; }
trait DerefMut: Deref { fn deref_mut(self) -> Self::Target; }
trait Future { type Output; fn poll(self, context: _) -> Poll<Self::Output>; }
trait IntoFuture { type Output; fn into_future(self) -> impl Future<Output = Self::Output>; }
trait IntoIterator { type Item; fn into_iter(self) -> impl Iterator<Item = Self::Item>; }
impl<I: Iterator> IntoIterator for I {}

trait Iterator {
    type Item;
    fn next(self) -> Option<Self::Item>;
    fn next_back(self) -> Option<Self::Item>;
    fn last(self) -> Option<Self::Item>;
    fn nth(self, n: _) -> Option<Self::Item>;
    fn min(self) -> Option<Self::Item>;
    fn max(self) -> Option<Self::Item>;
    fn min_by_key(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn max_by_key(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn min_by(self, f: impl Fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn max_by(self, f: impl Fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn reduce(self, f: impl Fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn find(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn rfind(self, f: impl Fn(Self::Item)) -> Option<Self::Item>;
    fn find_map<B>(self, f: impl Fn(Self::Item) -> Option<B>) -> Option<B>;
    fn map<B>(self, f: impl Fn(Self::Item) -> B) -> impl Iterator<Item = B>;
    fn filter_map<B>(self, f: impl Fn(Self::Item) -> Option<B>) -> impl Iterator<Item = B>;
    fn map_while<B>(self, f: impl Fn(Self::Item) -> Option<B>) -> impl Iterator<Item = B>;
    fn flat_map<U>(self, f: impl Fn(Self::Item) -> U) -> impl Iterator<Item = U::Item>;
    fn flatten(self) -> impl Iterator<Item = Self::Item::Item>;
    fn filter(self, f: impl Fn(Self::Item)) -> impl Iterator<Item = Self::Item>;
    fn inspect(self, f: impl Fn(Self::Item)) -> impl Iterator<Item = Self::Item>;
    fn take_while(self, f: impl Fn(Self::Item)) -> impl Iterator<Item = Self::Item>;
    fn skip_while(self, f: impl Fn(Self::Item)) -> impl Iterator<Item = Self::Item>;
    fn take(self, n: _) -> impl Iterator<Item = Self::Item>;
    fn skip(self, n: _) -> impl Iterator<Item = Self::Item>;
    fn step_by(self, n: _) -> impl Iterator<Item = Self::Item>;
    fn chain(self, other: _) -> impl Iterator<Item = Self::Item>;
    fn rev(self) -> impl Iterator<Item = Self::Item>;
    fn cloned(self) -> impl Iterator<Item = Self::Item>;
    fn copied(self) -> impl Iterator<Item = Self::Item>;
    fn cycle(self) -> impl Iterator<Item = Self::Item>;
    fn fuse(self) -> impl Iterator<Item = Self::Item>;
    fn by_ref(self) -> Self;
    fn peekable(self) -> Peekable<Self>;
    fn enumerate(self) -> impl Iterator<Item = (usize, Self::Item)>;
    fn zip<U>(self, other: U) -> impl Iterator<Item = (Self::Item, U::Item)>;
    fn collect<B = Vec<Self::Item>>(self) -> B;
    fn partition(self, f: impl Fn(Self::Item)) -> (Vec<Self::Item>, Vec<Self::Item>);
    fn fold<B>(self, first: B, f: impl Fn(B, Self::Item) -> B) -> B;
    fn try_fold<B, R>(self, first: B, f: impl Fn(B, Self::Item) -> R) -> R;
    fn for_each(self, f: impl Fn(Self::Item));
    fn try_for_each<R>(self, f: impl Fn(Self::Item) -> R) -> R;
    fn any(self, f: impl Fn(Self::Item));
    fn all(self, f: impl Fn(Self::Item));
    fn position(self, f: impl Fn(Self::Item));
    fn rposition(self, f: impl Fn(Self::Item));
    fn count(self);
    fn sum<S>(self) -> S;
}
struct Peekable<I> {}
impl<I> Iterator for Peekable<I> { type Item = I::Item; }
impl<I> Peekable<I> {
    fn peek(self) -> Option<I::Item>;
    fn next_if(self, f: impl Fn(I::Item)) -> Option<I::Item>;
}
struct Range<T> { start: T, end: T }
impl<T> Iterator for Range<T> { type Item = T; }
struct Items<T> {}
impl<T> Iterator for Items<T> { type Item = T; }
impl<T> Items<T> { fn as_slice(self) -> [T]; }
mod slice { use super::{Items as Iter, Items as IterMut}; fn from_ref<T>(item: T) -> [T]; }
mod vec { use super::{Items as IntoIter, Items as Drain}; }
mod iter {
    fn once<T>(item: T) -> Items<T>;
    fn repeat<T>(item: T) -> Items<T>;
    fn repeat_with<T>(f: impl Fn() -> T) -> Items<T>;
    fn from_fn<T>(f: impl Fn() -> Option<T>) -> Items<T>;
    fn successors<T>(first: Option<T>, f: impl Fn(T)) -> Items<T>;
    fn zip<A, B>(a: A, b: B) -> Items<(A::Item, B::Item)>;
}

enum Option<T> { None, Some(T) }
impl<T> Option<T> {
    type Tried = T;
    type Item = T;
    fn unwrap(self) -> T;
    fn unwrap_unchecked(self) -> T;
    fn expect(self, why: _) -> T;
    fn unwrap_or(self, other: _) -> T;
    fn unwrap_or_else(self, f: _) -> T;
    fn unwrap_or_default(self) -> T;
    fn insert(self, value: _) -> T;
    fn get_or_insert(self, value: _) -> T;
    fn get_or_insert_with(self, f: _) -> T;
    fn get_or_insert_default(self) -> T;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn as_deref(self) -> Self;
    fn as_deref_mut(self) -> Self;
    fn as_pin_mut(self) -> Option<Pin<T>>;
    fn as_pin_ref(self) -> Option<Pin<T>>;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn take(self) -> Self;
    fn take_if(self, f: impl Fn(T)) -> Self;
    fn replace(self, value: _) -> Self;
    fn or(self, other: _) -> Self;
    fn or_else(self, f: _) -> Self;
    fn filter(self, f: impl Fn(T)) -> Self;
    fn inspect(self, f: impl Fn(T)) -> Self;
    fn and<U>(self, other: U) -> U;
    fn and_then<U>(self, f: impl Fn(T) -> Option<U>) -> Option<U>;
    fn map<U>(self, f: impl Fn(T) -> U) -> Option<U>;
    fn map_or<U>(self, other: U, f: impl Fn(T) -> U) -> U;
    fn map_or_else<U>(self, other: impl Fn() -> U, f: impl Fn(T) -> U) -> U;
    fn zip<U>(self, other: Option<U>) -> Option<(T, U)>;
    fn ok_or<E>(self, error: E) -> Result<T, E>;
    fn ok_or_else<E>(self, f: impl Fn() -> E) -> Result<T, E>;
    fn flatten(self) -> T;
    fn transpose(self) -> Result<Option<T::Tried>>;
    fn iter(self) -> Items<T>;
    fn iter_mut(self) -> Items<T>;
    fn into_iter(self) -> Items<T>;
    fn is_some_and(self, f: impl Fn(T));
    fn is_none_or(self, f: impl Fn(T));
    fn is_some(self);
    fn is_none(self);
}

enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> Result<T, E> {
    type Tried = T;
    type Item = T;
    fn unwrap(self) -> T;
    fn expect(self, why: _) -> T;
    fn unwrap_or(self, other: _) -> T;
    fn unwrap_or_else(self, f: impl Fn(E)) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_err(self) -> E;
    fn expect_err(self, why: _) -> E;
    fn ok(self) -> Option<T>;
    fn err(self) -> Option<E>;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn as_deref(self) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn inspect(self, f: impl Fn(T)) -> Self;
    fn inspect_err(self, f: impl Fn(E)) -> Self;
    fn map<U>(self, f: impl Fn(T) -> U) -> Result<U, E>;
    fn map_err<F>(self, f: impl Fn(E) -> F) -> Result<T, F>;
    fn map_or<U>(self, other: U, f: impl Fn(T) -> U) -> U;
    fn map_or_else<U>(self, other: impl Fn(E) -> U, f: impl Fn(T) -> U) -> U;
    fn and_then<U>(self, f: impl Fn(T) -> Result<U>) -> Result<U, E>;
    fn or(self, other: _) -> Result<T>;
    fn or_else(self, f: impl Fn(E)) -> Result<T>;
    fn transpose(self) -> Option<Result<T::Tried, E>>;
    fn into_iter(self) -> Items<T>;
    fn is_ok_and(self, f: impl Fn(T));
    fn is_err_and(self, f: impl Fn(E));
    fn is_ok(self);
    fn is_err(self);
}
// Libraries add these two to both types, through traits such as `anyhow::Context`.
trait Annotated { fn context(self, why: _) -> Result<Self::Tried>; fn with_context(self, f: _) -> Result<Self::Tried>; }
impl<T> Annotated for Option<T> {}
impl<T, E> Annotated for Result<T, E> {}

enum Poll<T> { Ready(T), Pending }
impl<T> Poll<T> {
    type Tried = Poll<T::Tried>;
    // What `ready!` gives.
    fn when_ready(self) -> T;
    fn map<U>(self, f: impl Fn(T) -> U) -> Poll<U>;
    fn map_ok<U>(self, f: impl Fn(T::Tried) -> U) -> Poll<Result<U>>;
    fn map_err(self, f: _) -> Poll<Result<T::Tried>>;
}
mod future {
    fn poll_fn<T>(f: impl Fn(_) -> Poll<T>) -> impl Future<Output = T>;
    fn ready<T>(value: T) -> impl Future<Output = T>;
}

struct str {}
impl str {
    fn parse<T>(self) -> Result<T>;
    fn to_owned(self) -> String;
    fn trim(self) -> str;
    fn as_bytes(self) -> [u8];
    fn lines(self) -> Items<str>;
    fn split(self, at: _) -> Items<str>;
    fn len(self);
    fn is_empty(self);
}
struct String {}
impl String { fn new() -> Self; fn as_str(self) -> str; }
impl Deref for String { type Target = str; }

struct Slice<T> {}
impl<T> Slice<T> {
    type Item = T;
    type Output = T;
    fn iter(self) -> Items<T>;
    fn iter_mut(self) -> Items<T>;
    fn into_iter(self) -> Items<T>;
    fn get(self, at: _) -> Option<T>;
    fn get_mut(self, at: _) -> Option<T>;
    fn get_unchecked(self, at: _) -> T;
    fn get_unchecked_mut(self, at: _) -> T;
    fn first(self) -> Option<T>;
    fn first_mut(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn last_mut(self) -> Option<T>;
    fn split_first(self) -> Option<(T, Self)>;
    fn split_last(self) -> Option<(T, Self)>;
    fn split_at(self, at: _) -> (Self, Self);
    fn split_at_mut(self, at: _) -> (Self, Self);
    fn chunks(self, size: _) -> Items<Self>;
    fn chunks_mut(self, size: _) -> Items<Self>;
    fn chunks_exact(self, size: _) -> Items<Self>;
    fn windows(self, size: _) -> Items<Self>;
    fn as_slice(self) -> Self;
    fn to_vec(self) -> Vec<T>;
    fn into_vec(self) -> Vec<T>;
    fn map<U>(self, f: impl Fn(T) -> U) -> [U];
    fn sort_by(self, f: impl Fn(T, T));
    fn sort_unstable_by(self, f: impl Fn(T, T));
    fn sort_by_key(self, f: impl Fn(T));
    fn sort_unstable_by_key(self, f: impl Fn(T));
    fn sort_by_cached_key(self, f: impl Fn(T));
    fn binary_search_by(self, f: impl Fn(T));
    fn binary_search_by_key(self, key: _, f: impl Fn(T));
    fn partition_point(self, f: impl Fn(T));
    fn len(self);
    fn is_empty(self);
    fn contains(self, item: _);
}
struct Vec<T> {}
impl<T> Deref for Vec<T> { type Target = [T]; }
impl<T> Vec<T> {
    fn new() -> Self;
    fn with_capacity(size: _) -> Self;
    fn pop(self) -> Option<T>;
    fn remove(self, at: _) -> T;
    fn swap_remove(self, at: _) -> T;
    fn drain(self, range: _) -> Items<T>;
    fn split_off(self, at: _) -> Self;
    fn as_mut_slice(self) -> [T];
    fn into_boxed_slice(self) -> Box<[T]>;
    fn retain(self, f: impl Fn(T));
    fn retain_mut(self, f: impl Fn(T));
    fn dedup_by(self, f: impl Fn(T, T));
    fn dedup_by_key(self, f: impl Fn(T));
    fn push(self, item: T);
    fn insert(self, at: _, item: T);
    fn extend(self, items: _);
    fn extend_from_slice(self, items: _);
    fn clear(self);
    fn truncate(self, len: _);
    fn reserve(self, more: _);
    fn len(self);
    fn is_empty(self);
}
struct VecDeque<T> {}
impl<T> Deref for VecDeque<T> { type Target = Vec<T>; }
impl<T> VecDeque<T> {
    fn new() -> Self;
    fn with_capacity(size: _) -> Self;
    fn pop_front(self) -> Option<T>;
    fn pop_back(self) -> Option<T>;
    fn front(self) -> Option<T>;
    fn front_mut(self) -> Option<T>;
    fn back(self) -> Option<T>;
    fn back_mut(self) -> Option<T>;
    fn remove(self, at: _) -> Option<T>;
    fn push_back(self, item: T);
    fn push_front(self, item: T);
}
struct BinaryHeap<T> {}
impl<T> Deref for BinaryHeap<T> { type Target = Vec<T>; }
impl<T> BinaryHeap<T> { fn new() -> Self; fn peek(self) -> Option<T>; }
struct HashSet<T> {}
impl<T> HashSet<T> {
    type Item = T;
    fn new() -> Self;
    fn iter(self) -> Items<T>;
    fn into_iter(self) -> Items<T>;
    fn drain(self) -> Items<T>;
    fn get(self, item: _) -> Option<T>;
    fn take(self, item: _) -> Option<T>;
    fn retain(self, f: impl Fn(T));
    fn insert(self, item: T);
    fn len(self);
}
struct HashMap<K, V> {}
impl<K, V> HashMap<K, V> {
    type Item = (K, V);
    type Output = V;
    fn new() -> Self;
    fn with_capacity(size: _) -> Self;
    fn get(self, key: _) -> Option<V>;
    fn get_mut(self, key: _) -> Option<V>;
    fn get_key_value(self, key: _) -> Option<(K, V)>;
    fn insert(self, key: K, value: V) -> Option<V>;
    fn remove(self, key: _) -> Option<V>;
    fn swap_remove(self, key: _) -> Option<V>;
    fn shift_remove(self, key: _) -> Option<V>;
    fn first_key_value(self) -> Option<(K, V)>;
    fn last_key_value(self) -> Option<(K, V)>;
    fn pop_first(self) -> Option<(K, V)>;
    fn entry(self, key: _) -> Entry<K, V>;
    fn iter(self) -> Items<(K, V)>;
    fn iter_mut(self) -> Items<(K, V)>;
    fn into_iter(self) -> Items<(K, V)>;
    fn drain(self) -> Items<(K, V)>;
    fn range(self, range: _) -> Items<(K, V)>;
    fn keys(self) -> Items<K>;
    fn into_keys(self) -> Items<K>;
    fn values(self) -> Items<V>;
    fn values_mut(self) -> Items<V>;
    fn into_values(self) -> Items<V>;
    fn retain(self, f: impl Fn(K, V));
    fn contains_key(self, key: _);
    fn len(self);
    fn is_empty(self);
}
enum Entry<K, V> { Occupied(OccupiedEntry<K, V>), Vacant(OccupiedEntry<K, V>) }
impl<K, V> Entry<K, V> {
    fn or_insert(self, value: _) -> V;
    fn or_insert_with(self, f: _) -> V;
    fn or_default(self) -> V;
    fn and_modify(self, f: impl Fn(V)) -> Self;
}
struct OccupiedEntry<K, V> {}
impl<K, V> OccupiedEntry<K, V> {
    fn key(self) -> K;
    fn get(self) -> V;
    fn get_mut(self) -> V;
    fn into_mut(self) -> V;
    fn insert(self, value: _) -> V;
    fn remove(self) -> V;
}

// `&T` as the type of an `impl` block, and a raw pointer.
struct Reference<T> {}
impl<T> Deref for Reference<T> { type Target = T; }
struct Pointer<T> {}
impl<T> Deref for Pointer<T> { type Target = T; }
impl<T> Pointer<T> {
    fn as_ref(self) -> Option<T>;
    fn as_mut(self) -> Option<T>;
    fn cast<U>(self) -> Pointer<U>;
    fn cast_mut(self) -> Self;
    fn add(self, count: _) -> Self;
    fn sub(self, count: _) -> Self;
    fn offset(self, count: _) -> Self;
    fn read(self) -> T;
    fn write(self, value: _);
    fn is_null(self);
}
struct NonNull<T> {}
impl<T> NonNull<T> {
    fn new(pointer: *mut T) -> Option<Self>;
    fn new_unchecked(pointer: *mut T) -> Self;
    fn from(value: T) -> Self;
    fn as_ref(self) -> T;
    fn as_mut(self) -> T;
    fn as_ptr(self) -> *mut T;
    fn cast<U>(self) -> NonNull<U>;
}
struct Box<T> {}
impl<T> Deref for Box<T> { type Target = T; }
impl<T> Box<T> {
    fn new(value: T) -> Self;
    fn pin(value: T) -> Pin<Self>;
    fn leak(boxed: Self) -> T;
    fn into_raw(boxed: Self) -> *mut T;
    fn from_raw(pointer: *mut T) -> Self;
    fn as_ref(self) -> T;
    fn as_mut(self) -> T;
    fn downcast<U>(self) -> Result<Box<U>>;
}
struct Arc<T> {}
impl<T> Deref for Arc<T> { type Target = T; }
impl<T> Arc<T> {
    fn new(value: T) -> Self;
    fn new_cyclic(f: impl Fn(Weak<T>) -> T) -> Self;
    fn pin(value: T) -> Pin<Self>;
    fn clone(self: Self) -> Self;
    fn downgrade(this: Self) -> Weak<T>;
    fn try_unwrap(this: Self) -> Result<T, Self>;
    fn into_inner(this: Self) -> Option<T>;
    fn unwrap_or_clone(this: Self) -> T;
    fn get_mut(this: Self) -> Option<T>;
    fn make_mut(this: Self) -> T;
    fn into_raw(this: Self) -> *const T;
    fn from_raw(pointer: *const T) -> Self;
    fn as_ref(self) -> T;
}
struct Rc<T> {}
impl<T> Deref for Rc<T> { type Target = T; }
impl<T> Rc<T> {
    fn new(value: T) -> Self;
    fn clone(self: Self) -> Self;
    fn downgrade(this: Self) -> Weak<T>;
    fn try_unwrap(this: Self) -> Result<T, Self>;
    fn get_mut(this: Self) -> Option<T>;
    fn make_mut(this: Self) -> T;
    fn as_ref(self) -> T;
}
struct Weak<T> {}
impl<T> Weak<T> { fn upgrade(self) -> Option<Arc<T>>; }
struct Pin<P> {}
impl<P> Deref for Pin<P> { type Target = P; }
impl<P> Pin<P> {
    fn new(pointer: P) -> Self;
    fn new_unchecked(pointer: P) -> Self;
    fn into_inner(pin: Self) -> P;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn as_deref_mut(self) -> Pin<P::Target>;
    fn get_ref(self) -> P;
    fn get_mut(self) -> P;
    fn get_unchecked_mut(self) -> P;
    fn map_unchecked_mut<U>(self, f: impl Fn(P) -> U) -> Pin<U>;
    fn set(self, value: _);
}
enum Cow<T> { Borrowed(T), Owned(T) }
impl<T> Deref for Cow<T> { type Target = T; }
impl<T> Cow<T> { fn into_owned(self) -> T; fn to_mut(self) -> T; fn as_ref(self) -> T; }
struct ManuallyDrop<T> {}
impl<T> Deref for ManuallyDrop<T> { type Target = T; }
impl<T> ManuallyDrop<T> { fn new(value: T) -> Self; fn into_inner(slot: Self) -> T; fn take(slot: Self) -> T; }
struct AssertUnwindSafe<T>(T);
impl<T> Deref for AssertUnwindSafe<T> { type Target = T; }
struct Reverse<T>(T);
struct MaybeUninit<T> {}
impl<T> MaybeUninit<T> {
    fn assume_init(self) -> T;
    fn assume_init_ref(self) -> T;
    fn assume_init_mut(self) -> T;
    fn assume_init_read(self) -> T;
    fn as_ptr(self) -> *const T;
    fn as_mut_ptr(self) -> *mut T;
}

struct Guard<T> {}
impl<T> Deref for Guard<T> { type Target = T; }
struct PoisonError<T> {}
impl<T> PoisonError<T> { fn into_inner(self) -> T; }
type LockResult<T> = Result<T, PoisonError<T>>;
struct Mutex<T> {}
impl<T> Mutex<T> {
    fn new(value: T) -> Self;
    fn lock(self) -> LockResult<Guard<T>>;
    fn try_lock(self) -> Result<Guard<T>>;
    fn get_mut(self) -> LockResult<T>;
    fn into_inner(self) -> LockResult<T>;
}
struct RwLock<T> {}
impl<T> RwLock<T> {
    fn new(value: T) -> Self;
    fn read(self) -> LockResult<Guard<T>>;
    fn write(self) -> LockResult<Guard<T>>;
    fn try_read(self) -> Result<Guard<T>>;
    fn try_write(self) -> Result<Guard<T>>;
    fn get_mut(self) -> LockResult<T>;
    fn into_inner(self) -> LockResult<T>;
}
struct Condvar {}
impl Condvar {
    fn wait<G>(self, guard: G) -> Result<G>;
    fn wait_timeout<G>(self, guard: G, time: _) -> Result<(G, _)>;
}
struct RefCell<T> {}
impl<T> RefCell<T> {
    fn new(value: T) -> Self;
    fn borrow(self) -> Guard<T>;
    fn borrow_mut(self) -> Guard<T>;
    fn try_borrow(self) -> Result<Guard<T>>;
    fn try_borrow_mut(self) -> Result<Guard<T>>;
    fn get_mut(self) -> T;
    fn into_inner(self) -> T;
    fn replace(self, value: _) -> T;
    fn take(self) -> T;
}
struct Cell<T> {}
impl<T> Cell<T> {
    fn new(value: T) -> Self;
    fn get(self) -> T;
    fn get_mut(self) -> T;
    fn into_inner(self) -> T;
    fn replace(self, value: _) -> T;
    fn take(self) -> T;
    fn set(self, value: _);
}
struct UnsafeCell<T> {}
impl<T> UnsafeCell<T> {
    fn new(value: T) -> Self;
    fn get(self) -> *mut T;
    fn get_mut(self) -> T;
    fn into_inner(self) -> T;
}
struct AtomicPtr<T> {}
impl<T> AtomicPtr<T> {
    fn load(self, order: _) -> *mut T;
    fn swap(self, new: _, order: _) -> *mut T;
    fn compare_exchange(self, old: _, new: _, success: _, failure: _) -> Result<*mut T, *mut T>;
}
struct OnceLock<T> {}
impl<T> OnceLock<T> {
    fn new() -> Self;
    fn get(self) -> Option<T>;
    fn get_mut(self) -> Option<T>;
    fn get_or_init(self, f: _) -> T;
    fn get_or_try_init(self, f: _) -> Result<T>;
}
struct LazyLock<T> {}
impl<T> Deref for LazyLock<T> { type Target = T; }
impl<T> LazyLock<T> { fn new(f: impl Fn() -> T) -> Self; }
struct LocalKey<T> {}
impl<T> LocalKey<T> {
    fn with<R>(self, f: impl Fn(T) -> R) -> R;
    fn try_with<R>(self, f: impl Fn(T) -> R) -> Result<R>;
}
impl<T> LocalKey<RefCell<T>> {
    fn with_borrow<R>(self, f: impl Fn(T) -> R) -> R;
    fn with_borrow_mut<R>(self, f: impl Fn(T) -> R) -> R;
}
impl<T> LocalKey<Cell<T>> { fn get(self) -> T; fn take(self) -> T; }

trait Any { fn downcast_ref<T>(self) -> Option<T>; fn downcast_mut<T>(self) -> Option<T>; }
mod mem {
    fn take<T>(place: T) -> T;
    fn replace<T>(place: T, value: T) -> T;
}
mod ptr { fn read<T>(pointer: *const T) -> T; }
mod cmp { fn min<T>(a: T, b: T) -> T; fn max<T>(a: T, b: T) -> T; }
mod panic { fn catch_unwind<R>(f: impl Fn() -> R) -> Result<R>; }
mod thread {
    fn spawn<T>(f: impl Fn() -> T) -> JoinHandle<T>;
    fn scope<T>(f: impl Fn(_) -> T) -> T;
    struct JoinHandle<T> {}
    impl<T> JoinHandle<T> { fn join(self) -> Result<T>; }
}
mod mpsc {
    fn channel<T>() -> (_, Receiver<T>);
    struct Receiver<T> {}
    impl<T> Receiver<T> {
        type Item = T;
        fn recv(self) -> Result<T>;
        fn try_recv(self) -> Result<T>;
        fn recv_timeout(self, time: _) -> Result<T>;
        fn iter(self) -> Items<T>;
    }
}
use Result as Fallible;
