//! Splits a command line, finds the files that it reads, and strips the content that it writes.
#![no_main]

use foreword_agent::{shell, without_content};

libfuzzer_sys::fuzz_target!(|line: &str| {
    for command in shell::commands(line) {
        std::hint::black_box((command.program(), command.only_looks()));
    }
    without_content(line);
    shell::reads(line, "/project".as_ref());
});
