//! Alone in its process, because the guard replaces the panic hook.

use foreword_agent::{Fault, guarded};
use std::time::Duration;

#[test]
fn a_panic_or_a_stall_becomes_a_fault() {
    let (long, stack) = (Duration::from_secs(60), 1 << 20);
    let done = guarded(long, stack, || 7);
    let panicked = guarded(long, stack, || -> u8 { panic!("broken") });
    let stalled = guarded(Duration::ZERO, stack, || {
        loop {
            std::thread::park();
        }
    });
    drop(std::panic::take_hook());
    assert!(matches!(done, Ok(7)));
    assert!(matches!(panicked, Err(Fault::Panic(message)) if message.contains("broken")));
    assert!(matches!(stalled, Err(Fault::Deadline(_))));
}
