//! Parses the JSON that agents write.

use serde::de::DeserializeOwned;

const ESCAPE_BYTES: usize = r"\ud83d".len();

/// JavaScript cuts a text inside an emoji and writes the half as an escape, which serde_json
/// refuses. Such a half is read as U+FFFD.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(bytes).or_else(|_| {
        let text = String::from_utf8_lossy(bytes).into_owned();
        serde_json::from_slice(&without_lone_surrogates(text.into_bytes()))
    })
}

fn without_lone_surrogates(mut bytes: Vec<u8>) -> Vec<u8> {
    let mut index = 0;
    while index < bytes.len() {
        if bytes[index] != b'\\' {
            index += 1;
            continue;
        }
        let next = index + ESCAPE_BYTES;
        match (code_unit_at(&bytes, index), code_unit_at(&bytes, next)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => index = next + ESCAPE_BYTES,
            (Some(0xd800..0xe000), _) => {
                bytes[index..next].copy_from_slice(br"\ufffd");
                index = next;
            }
            // This also passes over an escaped backslash.
            _ => index += 2,
        }
    }
    bytes
}

fn code_unit_at(bytes: &[u8], index: usize) -> Option<u16> {
    let digits = bytes
        .get(index..index + ESCAPE_BYTES)?
        .strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lone_half_is_replaced() {
        let json = br#""\ud83d \ud83d\ude00 \ude00 \\ud83d \ud83d""#;
        assert_eq!(
            parse::<String>(json).unwrap(),
            "\u{fffd} 😀 \u{fffd} \\ud83d \u{fffd}"
        );
    }
}
