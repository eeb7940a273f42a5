//! Splits a command line, and finds the files that it reads.
#![no_main]

use foreword_agent::shell;

libfuzzer_sys::fuzz_target!(|line: &str| {
    for command in shell::commands(line) {
        std::hint::black_box((command.program(), command.only_looks()));
    }
    shell::reads(line, "/project".as_ref());
});
