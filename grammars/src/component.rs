//! Vue, Svelte and Astro files, whose scripts go through the TypeScript extractor.

use crate::{Language, Strings};
use foreword_graph::facts::FileFacts;
use std::ops::Range;

/// All else is blanked out, so that each script keeps its lines.
pub fn extract(text: &str, language: Language, strings: Strings) -> Option<FileFacts> {
    let mut blank: Vec<_> = text.bytes().map(|it| if it == b'\n' { it } else { b' ' }).collect();
    let front = front_matter(text).filter(|_| language == Language::Astro);
    let mut dialect = Language::TypeScript;
    let after_front = front.as_ref().map_or(0, |it| it.end);
    for (tag, code) in front.map(|code| ("", code)).into_iter().chain(scripts(text, after_front)) {
        if tag.contains("tsx") || tag.contains("jsx") {
            dialect = Language::Tsx;
        }
        blank[code.clone()].copy_from_slice(&text.as_bytes()[code]);
    }
    dialect.extract(
        &String::from_utf8(blank).expect("scripts begin and end between characters"),
        strings,
    )
}

fn front_matter(text: &str) -> Option<Range<usize>> {
    let start = text.len() - text.trim_start().strip_prefix("---")?.len();
    Some(start..start + text[start..].find("\n---")?)
}

/// The attributes and the place of each `<script>` that holds code, outside comments.
fn scripts(text: &str, mut at: usize) -> impl Iterator<Item = (&str, Range<usize>)> {
    let next = move || loop {
        at += text[at..].find('<')? + 1;
        if text[at..].starts_with("!--") {
            at += text[at..].find("-->")?;
        }
        let Some(rest) = text[at..].strip_prefix("script") else { continue };
        if rest.starts_with(|it: char| it == '>' || it.is_whitespace()) {
            let tag = &rest[..end_of_tag(rest)?];
            let start = text.len() - rest.len() + tag.len() + 1;
            at = if tag.ends_with('/') { start } else { start + text[start..].find("</script")? };
            return Some((tag, start..at));
        }
    };
    let is_data = |tag: &str| ["json", "importmap", "template"].iter().any(|it| tag.contains(it));
    std::iter::from_fn(next).filter(move |(tag, _)| !(tag.contains("type=") && is_data(tag)))
}

/// An attribute such as `generic="T extends A<B>"` may hold the sign that ends a tag.
fn end_of_tag(rest: &str) -> Option<usize> {
    let mut quote = None;
    rest.find(|letter| {
        match quote {
            Some(open) if open == letter => quote = None,
            None if letter == '"' || letter == '\'' => quote = Some(letter),
            _ => {}
        }
        quote.is_none() && letter == '>'
    })
}
