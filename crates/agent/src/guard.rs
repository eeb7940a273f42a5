//! Keeps a slow or broken hook from holding the agent up.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, panic, thread};

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("gave up after {} ms", .0.as_millis())]
    Deadline(Duration),
    #[error("bug: {0}")]
    Panic(String),
    #[error("cannot start a thread: {0}")]
    Thread(#[from] io::Error),
}

/// Runs `work` on a thread of its own and waits for at most `deadline`.
///
/// This is for a process that exits right afterwards: work that is late is not stopped, and the
/// process's panic messages no longer go to stderr.
pub fn guarded<T: Send + 'static>(
    deadline: Duration,
    stack_bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Fault> {
    let (sender, receiver) = mpsc::channel();
    let on_panic = sender.clone();
    panic::set_hook(Box::new(move |info| {
        drop(on_panic.send(Err(Fault::Panic(info.to_string()))))
    }));
    thread::Builder::new()
        .stack_size(stack_bytes)
        .spawn(move || {
            drop(sender.send(Ok(work())));
            // Ending a thread takes time that the process's own end would wait for.
            thread::park();
        })?;
    receiver
        .recv_timeout(deadline)
        .unwrap_or_else(|error| match error {
            RecvTimeoutError::Timeout => Err(Fault::Deadline(deadline)),
            RecvTimeoutError::Disconnected => Err(Fault::Panic("the work ended early".into())),
        })
}
