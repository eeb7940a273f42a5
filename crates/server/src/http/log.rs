//! The server's log, on stderr. It holds only the server's own failures.

use crate::failure::Failure;
use foreword_memory::Time;
use std::io::Write;

pub fn log(failure: &Failure) {
    let _ = writeln!(std::io::stderr(), "{} {failure}", Time::now());
}
