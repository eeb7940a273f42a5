//! Hashes a file's metadata into a stamp, which stands for its content until it is written again.

use crate::hash::{Hash, hash_parts};
use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The longest tick of a file system's clock that records parts of a second.
const FINE_TICK: Duration = Duration::from_millis(50);
/// The longest tick of one that records whole seconds. FAT counts in twos.
const COARSE_TICK: Duration = Duration::from_millis(2050);

/// A second write within one tick of the file system's clock could leave the same times, so a file
/// that young has no stamp.
pub fn stamp(path: &str, metadata: &Metadata, now: SystemTime) -> Option<Hash> {
    let modified = metadata.modified().ok()?;
    let modified = modified.duration_since(UNIX_EPOCH).unwrap_or_default();
    let changed = status_changed(metadata).unwrap_or(modified);
    if !has_ticked_since(changed, now) || !has_ticked_since(modified, now) {
        return None;
    }

    let numbers = [
        metadata.len(),
        modified.as_nanos() as u64,
        changed.as_nanos() as u64,
        inode(metadata).unwrap_or_default(),
    ];
    Some(hash_parts([path.as_bytes(), bytemuck::bytes_of(&numbers)]))
}

/// Whether the clock that gave `time`, counted from the epoch, has surely moved on by `now`.
fn has_ticked_since(time: Duration, now: SystemTime) -> bool {
    let tick = if time.subsec_nanos() == 0 {
        COARSE_TICK
    } else {
        FINE_TICK
    };
    now.duration_since(UNIX_EPOCH)
        .is_ok_and(|now| time.saturating_add(tick) < now)
}

/// The time of the last change of any kind. Unlike the time of modification, it cannot be set back.
#[cfg(unix)]
fn status_changed(metadata: &Metadata) -> Option<Duration> {
    use std::os::unix::fs::MetadataExt;
    let seconds = metadata.ctime().try_into().unwrap_or_default();
    Some(Duration::new(seconds, metadata.ctime_nsec() as u32))
}

#[cfg(not(unix))]
fn status_changed(_: &Metadata) -> Option<Duration> {
    None
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> Option<u64> {
    Some(std::os::unix::fs::MetadataExt::ino(metadata))
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_no_stamp_until_its_clock_has_ticked() {
        let at = |millis| UNIX_EPOCH + Duration::from_millis(millis);

        let fine = Duration::from_millis(10_123);
        assert!(!has_ticked_since(fine, at(5_000)));
        assert!(!has_ticked_since(fine, at(10_130)));
        assert!(has_ticked_since(fine, at(10_200)));

        let coarse = Duration::from_secs(10);
        assert!(!has_ticked_since(coarse, at(11_900)));
        assert!(has_ticked_since(coarse, at(12_100)));
    }
}
