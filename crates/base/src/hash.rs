//! Fast hashes that are the same on every machine, and their spelling.
//!
//! Stored ids and file names are made from them, so their values must never change. They give no
//! protection against an attacker.

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

pub fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

/// A file name that stands for `identity`: 32 hex digits.
pub fn file_name_for(identity: &[u8]) -> String {
    hex(&xxh3_128(identity).to_be_bytes())
}

/// Two small hex digits for each byte.
pub fn hex(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut text = String::with_capacity(2 * bytes.len());
    for &byte in bytes {
        text.push(char::from(DIGITS[usize::from(byte >> 4)]));
        text.push(char::from(DIGITS[usize::from(byte & 0xf)]));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_keep_the_values_that_xxh3_publishes() {
        assert_eq!(hash(""), 0x2d06_8005_38d3_94c2);
        assert_eq!(file_name_for(b""), "99aa06d3014798d86001c324468d497f");
    }

    #[test]
    fn hex_keeps_leading_zeros() {
        assert_eq!(hex(&[0, 0x0a, 0xff]), "000aff");
    }
}
