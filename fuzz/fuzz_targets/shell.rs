//! Splits a command line, finds the files that it reads, and strips the content that it writes.
#![no_main]

use foreword_agent::{files_read, without_content};
use std::hint::black_box;
use std::path::Path;

libfuzzer_sys::fuzz_target!(|line: &str| {
    for command in foreword_shell::simple_commands(line) {
        black_box(command.program());
        black_box(command.only_looks());
    }
    black_box(without_content(line, &[]));
    black_box(files_read(line, Path::new("/project")));
});
