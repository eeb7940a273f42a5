//! Splits identifiers such as `load_cart` and `HTTPServer` into their words.

/// The kind of text that an identifier was taken from. It decides how readily a word ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Running text, where `IDs` and `IPv6` are single words. Words end at underscores and before
    /// ASCII capitals only. Stored indexes depend on this rule.
    Prose,
    /// The name of a symbol. Words end at all punctuation, and before capitals of any script.
    Code,
}

/// The words of an identifier, in their own case: `HTTPServer_v2` gives `HTTP`, `Server` and `v2`.
pub fn split_identifier(identifier: &str, profile: Profile) -> Vec<&str> {
    let mut words = Vec::with_capacity(1);
    for run in identifier.split(|letter| profile.is_separator(letter)) {
        if run.is_empty() {
            continue;
        }
        let mut start = 0;
        for (at, capital) in run.match_indices(char::is_uppercase) {
            let after = &run[at + capital.len()..];
            if at > 0 && profile.starts_word(&run[..at], capital, after) {
                words.push(&run[start..at]);
                start = at;
            }
        }
        words.push(&run[start..]);
    }
    words
}

impl Profile {
    fn is_separator(self, letter: char) -> bool {
        match self {
            Self::Prose => letter == '_',
            Self::Code => !letter.is_alphanumeric(),
        }
    }

    /// Whether a new word starts at `capital`, which stands between `before` and `after`.
    fn starts_word(self, before: &str, capital: &str, after: &str) -> bool {
        match self {
            Self::Prose => {
                let follows_small = before.ends_with(|letter: char| letter.is_ascii_lowercase());
                let small_after = after.bytes().take_while(u8::is_ascii_lowercase).count();
                capital.is_ascii() && (follows_small || small_after >= 2)
            }
            Self::Code => {
                !before.ends_with(char::is_uppercase) || after.starts_with(char::is_lowercase)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_end_at_underscores_and_changes_of_case() {
        for profile in [Profile::Prose, Profile::Code] {
            let words = split_identifier("__parseHTTPHeader_v2", profile);
            assert_eq!(words, ["parse", "HTTP", "Header", "v2"]);
            assert!(split_identifier("_", profile).is_empty());
        }
    }

    #[test]
    fn code_is_split_more_readily_than_prose() {
        for (identifier, prose, code) in [
            ("IDs", "IDs", "I Ds"),
            ("utf8BOM", "utf8BOM", "utf8 BOM"),
            ("größeÄndern", "größeÄndern", "größe Ändern"),
            ("cart.total-price", "cart.total-price", "cart total price"),
        ] {
            let words = |profile| split_identifier(identifier, profile).join(" ");
            assert_eq!(words(Profile::Prose), prose);
            assert_eq!(words(Profile::Code), code);
        }
    }
}
