// The locks of `parking_lot`, in the form that `std.rs` explains.

use Guard as MutexGuard;
use Guard as RwLockReadGuard;
use Guard as RwLockWriteGuard;

struct Guard<T> {}
impl<T> Deref for Guard<T> { type Target = T; }
struct Mutex<T> {}
impl<T> Mutex<T> {
    fn new(value: T) -> Self;
    fn lock(self) -> Guard<T>;
    fn try_lock(self) -> Option<Guard<T>>;
    fn get_mut(self) -> T;
    fn into_inner(self) -> T;
}
struct RwLock<T> {}
impl<T> RwLock<T> {
    fn new(value: T) -> Self;
    fn read(self) -> Guard<T>;
    fn write(self) -> Guard<T>;
    fn try_read(self) -> Option<Guard<T>>;
    fn try_write(self) -> Option<Guard<T>>;
    fn get_mut(self) -> T;
    fn into_inner(self) -> T;
}
