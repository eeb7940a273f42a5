//! Keeps a slow or broken hook from holding the agent up.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, panic, thread};

/// Runs `work` on a thread of its own and waits for at most `deadline`.
///
/// This is for a process that exits right afterwards: work that is late is not stopped, and the
/// process's panic messages no longer go to stderr.
pub fn guarded<T: Send + 'static>(
    deadline: Duration,
    stack_bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Aborted> {
    // A send fails only after the deadline, when nobody listens.
    let (sender, receiver) = mpsc::channel();
    let panic_sender = sender.clone();
    panic::set_hook(Box::new(move |panic| {
        let _ = panic_sender.send(Err(Aborted::Panic(panic.to_string())));
    }));

    let worker = thread::Builder::new().stack_size(stack_bytes);
    worker.spawn(move || {
        let _ = sender.send(Ok(work()));
        // Ending a thread takes time that the process's own end would wait for.
        thread::park();
    })?;

    match receiver.recv_timeout(deadline) {
        Ok(result) => result,
        Err(RecvTimeoutError::Timeout) => Err(Aborted::Deadline(deadline)),
        Err(RecvTimeoutError::Disconnected) => Err(Aborted::Panic("the work ended early".into())),
    }
}

/// Why [`guarded`] work gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Aborted {
    #[error("gave up after {} ms", .0.as_millis())]
    Deadline(Duration),
    #[error("bug: {0}")]
    Panic(String),
    #[error("cannot start a thread: {0}")]
    Thread(#[from] io::Error),
}
