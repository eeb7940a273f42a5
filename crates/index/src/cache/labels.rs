//! The labels that say who wrote a pack, so that no other writer's data is taken for our own.

use crate::hash::{Hash, hash_parts};
use std::fs::File;
use std::io::{self, Read};
use std::sync::LazyLock;

/// Linkers put a build id in this much of a binary's start, and copies of one binary share it.
const BINARY_HEAD_BYTES: u64 = 4096;

/// Labels what this very build wrote. Two builds may differ and still claim one version.
pub fn build_label() -> Hash {
    static LABEL: LazyLock<Hash> = LazyLock::new(|| {
        let mut head = Vec::with_capacity(BINARY_HEAD_BYTES as usize);
        let size = read_binary_head(&mut head).ok();
        let version_and_size = format!("{} {size:?}", foreword_grammars::VERSION);
        hash_parts([version_and_size.as_bytes(), &head])
    });
    *LABEL
}

/// Labels facts that travel between machines, which hold for all builds of one release.
pub fn release_label() -> Hash {
    hash_parts([
        env!("CARGO_PKG_VERSION"),
        &foreword_grammars::VERSION.to_string(),
    ])
}

/// Reads the start of the running binary into `head`, and gives the binary's size.
fn read_binary_head(head: &mut Vec<u8>) -> io::Result<u64> {
    let binary = File::open(std::env::current_exe()?)?;
    (&binary).take(BINARY_HEAD_BYTES).read_to_end(head)?;
    Ok(binary.metadata()?.len())
}
