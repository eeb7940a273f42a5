//! Private keys in PEM or PGP armour, also where the text holds only their start or their end.

use super::secret::{Secret, SecretKind};
use memchr::memmem;

const LABEL: &str = "PRIVATE KEY";
/// How far before the label its `BEGIN` or `END` may stand.
const MAX_LEAD_BYTES: usize = 40;

/// The word that opens the line of a label, with its offset.
enum Boundary {
    Begin(usize),
    End(usize),
}

pub fn find(text: &str, secrets: &mut Vec<Secret>) {
    let mut open_since = None;
    let mut previous_end = 0;
    for label in memmem::find_iter(text.as_bytes(), LABEL) {
        match boundary_before(text, label) {
            Some(Boundary::Begin(at)) => {
                let with_dashes = text[..at].trim_end_matches('-').len();
                open_since.get_or_insert(with_dashes);
            }
            Some(Boundary::End(at)) => {
                let start = open_since
                    .take()
                    .unwrap_or_else(|| start_of_body(text, previous_end, at));
                let after = text[label + LABEL.len()..]
                    .trim_start_matches(" BLOCK")
                    .trim_start_matches('-');
                previous_end = text.len() - after.len();
                secrets.push(Secret::new(start..previous_end, SecretKind::PrivateKey));
            }
            None => {}
        }
    }
    if let Some(start) = open_since {
        secrets.push(Secret::new(start..text.len(), SecretKind::PrivateKey));
    }
}

/// Whichever of `BEGIN` and `END` is nearer to the label.
fn boundary_before(text: &str, label: usize) -> Option<Boundary> {
    let lead_start = text.floor_char_boundary(label.saturating_sub(MAX_LEAD_BYTES));
    let find = |word| {
        text[lead_start..label]
            .rfind(word)
            .map(|offset| lead_start + offset)
    };
    match (find("BEGIN "), find("END ")) {
        (Some(begin), Some(end)) if begin > end => Some(Boundary::Begin(begin)),
        (_, Some(end)) => Some(Boundary::End(end)),
        (begin, None) => begin.map(Boundary::Begin),
    }
}

/// Where the base 64 before `end` starts, but not before `earliest`. This is for a key without its
/// first line, as `tail` shows it.
fn start_of_body(text: &str, earliest: usize, end: usize) -> usize {
    let is_body = |letter: char| letter.is_ascii_alphanumeric() || "+/=-\r\n\\".contains(letter);
    earliest + text[earliest.min(end)..end].trim_end_matches(is_body).len()
}
