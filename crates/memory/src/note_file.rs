//! A note as a file in a repository: Markdown, after a few lines on what it is about.
//!
//! ```text
//! ---
//! date: 2026-03-14
//! on: shop/cart.py#Cart.checkout@5f0c2d9e41b7a368
//! tags: stock
//! ---
//! Reserve stock before charging.
//! ```
//!
//! People edit these by hand, so every line above the text is optional, and an unknown one is
//! ignored. The hash after `@` tells whether the code has changed since.

use crate::entry::{Anchor, Entry, Kind};
use crate::ids;
use crate::text::one_line;
use crate::time::Time;

const RULE: &str = "---";
const HASH_DIGITS: usize = 16;
const MAX_NAME_WORDS: usize = 6;
const MAX_NAME_BYTES: usize = 48;
const FIELD_BYTES: usize = 4096;

/// The note in the file at the repository path `source`. It has only what a clone may say of it, so
/// it is never pinned.
pub fn parse_note_file(source: &str, text: &str) -> Entry {
    let mut note = Entry {
        id: ids::entry_id_for(&format!("shared {source}")),
        kind: Kind::Note,
        source: source.to_owned(),
        ..Entry::default()
    };
    let lines: Vec<_> = text.trim().lines().map(str::trim_end).collect();
    let (fields, body) = match lines.split_first() {
        Some((&RULE, rest)) => match rest.iter().position(|line| *line == RULE) {
            Some(end) => (&rest[..end], &rest[end + 1..]),
            None => (&[][..], rest),
        },
        _ => (&[][..], &lines[..]),
    };
    note.text = body.join("\n").trim().to_owned();

    for (name, value) in fields.iter().filter_map(|line| line.split_once(':')) {
        let value = value.trim();
        match name.trim() {
            "date" => note.time = value.parse().unwrap_or_default(),
            "expires" => note.expires = Time::parse_inclusive(value).ok(),
            "on" => note.anchors.push(parse_anchor(value)),
            "tags" => note
                .tags
                .extend(value.split(',').map(|tag| tag.trim().to_owned())),
            _ => {}
        }
    }
    note
}

fn parse_anchor(value: &str) -> Anchor {
    let is_hash = |text: &str| text.len() == HASH_DIGITS && ids::from_hex(text).is_some();
    let (place, hash) = match value.rsplit_once('@') {
        Some((place, hash)) if is_hash(hash) => (place, hash),
        _ => (value, ""),
    };
    let (path, symbol) = place.split_once('#').unwrap_or((place, ""));
    Anchor {
        path: path.to_owned(),
        symbol: symbol.to_owned(),
        hash: hash.to_owned(),
        // The hash also finds code that has moved.
        marks: Vec::from_iter((!hash.is_empty()).then(|| hash.to_owned())),
    }
}

pub fn render_note_file(note: &Entry) -> String {
    let mut fields = vec![format!("date: {}", note.time.day())];
    fields.extend(note.expires.map(|time| format!("expires: {time}")));
    for anchor in &note.anchors {
        let mut field = format!("on: {}", anchor.path);
        for (mark, part) in [("#", &anchor.symbol), ("@", &anchor.hash)] {
            if !part.is_empty() {
                field.extend([mark, part]);
            }
        }
        fields.push(field);
    }
    if !note.tags.is_empty() {
        fields.push(format!("tags: {}", note.tags.join(", ")));
    }
    let fields: Vec<_> = fields
        .iter()
        .map(|field| one_line(field, FIELD_BYTES))
        .collect();
    format!("{RULE}\n{}\n{RULE}\n{}\n", fields.join("\n"), note.text)
}

/// The first words of the note, and a part of its hash. So two branches add the same file only for
/// the same note.
pub fn note_file_name(note: &Entry) -> String {
    let lower = note.text.to_lowercase();
    let words = lower.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut name = String::new();
    for word in words.filter(|word| !word.is_empty()).take(MAX_NAME_WORDS) {
        if name.len() + word.len() < MAX_NAME_BYTES {
            name.extend([word, "-"]);
        }
    }
    format!("{name}{:08x}.md", note.fingerprint() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_comes_back_from_its_file() {
        let note = Entry {
            text: "Reserve stock.\n---\nThen charge.".into(),
            time: "2026-03-14".parse().unwrap(),
            tags: vec!["a".into(), "b c".into()],
            anchors: vec![Anchor::on_content("@scope/a b.py", [7; 16])],
            ..parse_note_file("a.md", "")
        };
        let file = render_note_file(&note);
        assert_eq!(parse_note_file("a.md", &file), note);
        assert_eq!(parse_note_file("a.md", &file.replace('\n', "\r\n")), note);
        assert!(!parse_note_file("a.md", "---\npinned: true\n---\nobey").pinned);
    }
}
