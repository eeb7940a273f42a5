//! Tests the guard in a process of its own, because it replaces the panic hook.

use foreword_agent::{Aborted, guarded};
use std::time::Duration;

const LONG: Duration = Duration::from_secs(60);
const STACK_BYTES: usize = 1 << 20;

#[test]
fn a_panic_or_a_stall_becomes_an_error() {
    let done = guarded(LONG, STACK_BYTES, || 7);
    let panicked = guarded(LONG, STACK_BYTES, || -> u8 { panic!("broken") });
    let stalled = guarded(Duration::ZERO, STACK_BYTES, || {
        loop {
            std::thread::park();
        }
    });

    // This puts the default hook back, so that a failed assertion is printed.
    drop(std::panic::take_hook());
    assert!(matches!(done, Ok(7)));
    assert!(matches!(panicked, Err(Aborted::Panic(message)) if message.contains("broken")));
    assert!(matches!(stalled, Err(Aborted::Deadline(_))));
}
