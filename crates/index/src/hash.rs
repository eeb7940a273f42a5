//! The 128-bit hashes that identify contents, cache entries and snapshots.

pub type Hash = [u8; 16];

/// Hashes several parts, each with its length, so that `["ab", "c"]` differs from `["a", "bc"]`.
pub fn hash_parts(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Hash {
    let mut bytes = Vec::new();
    for part in parts {
        let part = part.as_ref();
        bytes.extend_from_slice(&(part.len() as u32).to_le_bytes());
        bytes.extend_from_slice(part);
    }
    xxhash_rust::xxh3::xxh3_128(&bytes).to_be_bytes()
}
