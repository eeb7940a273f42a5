// Tokio's locks, channels and tasks, in the form that `std.rs` explains.

use Guard as MutexGuard;
use Guard as OwnedMutexGuard;
use Guard as RwLockReadGuard;
use Guard as RwLockWriteGuard;

struct Guard<T> {}
impl<T> Deref for Guard<T> { type Target = T; }
struct Mutex<T> {}
impl<T> Mutex<T> {
    fn new(value: T) -> Self;
    async fn lock(self) -> Guard<T>;
    async fn lock_owned(self) -> Guard<T>;
    fn blocking_lock(self) -> Guard<T>;
    fn try_lock(self) -> Result<Guard<T>>;
    fn get_mut(self) -> T;
    fn into_inner(self) -> T;
}
struct RwLock<T> {}
impl<T> RwLock<T> {
    fn new(value: T) -> Self;
    async fn read(self) -> Guard<T>;
    async fn write(self) -> Guard<T>;
    fn blocking_read(self) -> Guard<T>;
    fn blocking_write(self) -> Guard<T>;
    fn try_read(self) -> Result<Guard<T>>;
    fn try_write(self) -> Result<Guard<T>>;
}
struct JoinHandle<T> {}
impl<T> Future for JoinHandle<T> { type Output = Result<T>; }
fn spawn<F>(future: F) -> JoinHandle<F::Output>;
fn spawn_blocking<T>(f: impl Fn() -> T) -> JoinHandle<T>;
async fn timeout<F>(time: _, future: F) -> Result<F::Output>;
mod mpsc {
    use Receiver as UnboundedReceiver;
    fn channel<T>(size: _) -> (_, Receiver<T>);
    fn unbounded_channel<T>() -> (_, Receiver<T>);
    struct Receiver<T> {}
    impl<T> Receiver<T> {
        async fn recv(self) -> Option<T>;
        fn blocking_recv(self) -> Option<T>;
        fn try_recv(self) -> Result<T>;
        fn poll_recv(self, context: _) -> Poll<Option<T>>;
    }
}
mod broadcast {
    struct Receiver<T> {}
    impl<T> Receiver<T> { async fn recv(self) -> Result<T>; fn try_recv(self) -> Result<T>; }
}
mod oneshot {
    fn channel<T>() -> (_, Receiver<T>);
    struct Receiver<T> {}
    impl<T> Future for Receiver<T> { type Output = Result<T>; }
}
mod watch {
    struct Receiver<T> {}
    impl<T> Receiver<T> { fn borrow(self) -> super::Guard<T>; fn borrow_and_update(self) -> super::Guard<T>; }
}
