//! The log of the faults that the hook hides from the agent.

use foreword_base::files;
use foreword_base::text::printable;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

/// At this size the log is renamed to `*.log.old`, which replaces the one before.
const MAX_LOG_BYTES: u64 = 64 << 10;
const MAX_LINE_BYTES: usize = 600;

/// Appends one dated line to the log at `path`.
pub fn append_to_log(path: &Path, cause: &str) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|log| log.len() >= MAX_LOG_BYTES) {
        // This fails if another hook has just done it.
        let _ = fs::rename(path, path.with_extension("log.old"));
    }

    // The formatter panics on a time before 1970.
    let now = SystemTime::now().max(SystemTime::UNIX_EPOCH);
    let time = humantime::format_rfc3339_seconds(now);
    let cause = cause[..cause.floor_char_boundary(MAX_LINE_BYTES)].replace('\n', " ");
    let line = format!("{time} {}\n", printable(&cause));
    files::open_private(File::options().append(true), path)?.write_all(line.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_stays_small_and_keeps_the_latest() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("state/hook.log");
        for count in 0..1000 {
            append_to_log(&path, &format!("fault {count}\n{}", "x".repeat(5000))).unwrap();
        }

        let files = fs::read_dir(path.parent().unwrap()).unwrap();
        let total: u64 = files
            .map(|file| file.unwrap().metadata().unwrap().len())
            .sum();
        assert!(total < 2 * MAX_LOG_BYTES + 2000, "{total}");

        let log = fs::read_to_string(path).unwrap();
        assert!(log.lines().last().unwrap().contains("fault 999 x"));
    }
}
