//! Makes ids, and spells hashes. Both are stored, so their form must not change.

use foreword_base::hash::{hash, hex};

/// Crockford's base 32, which leaves out the letters that are easy to mix up.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
pub const ENTRY_ID_BYTES: usize = 12;

pub fn random_entry_id() -> String {
    entry_id(random())
}

/// The id of an entry that must get the same one each time that it is derived or read.
pub fn entry_id_for(identity: &str) -> String {
    entry_id(hash(identity))
}

/// Five bits for each character, the lowest first.
fn entry_id(bits: u64) -> String {
    (0..ENTRY_ID_BYTES)
        .map(|index| char::from(ALPHABET[(bits >> (5 * index)) as usize % ALPHABET.len()]))
        .collect()
}

/// From the operating system, because hooks that start at the same moment must not share a seed.
pub fn random() -> u64 {
    getrandom::u64().expect("the operating system gives random numbers")
}

/// Sixteen hex digits.
pub fn to_hex(number: u64) -> String {
    hex(&number.to_be_bytes())
}

pub fn from_hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok()
}

/// Sixteen hex digits that stand for `text`, and are safe as a file name.
pub fn hex_hash(text: &str) -> String {
    to_hex(hash(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_and_hashes_keep_their_stored_form() {
        assert_eq!(entry_id(31 << 5 | 10), "az0000000000");
        assert_eq!(to_hex(0xab), "00000000000000ab");
        assert_eq!(from_hex(&to_hex(u64::MAX)), Some(u64::MAX));
        assert_ne!(random_entry_id(), random_entry_id());
    }
}
