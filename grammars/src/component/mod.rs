//! Vue, Svelte and Astro files, whose scripts go through the TypeScript extractor.

mod markup;

use crate::{Language, Strings};
use foreword_graph::facts::FileFacts;
use markup::Markup;
use std::ops::Range;

/// Each script keeps its lines. The markup between gives way to the calls and names that it holds.
pub fn extract(text: &str, language: Language, strings: Strings) -> Option<FileFacts> {
    let front = front_matter(text).filter(|_| language == Language::Astro);
    let after_front = front.as_ref().map_or(0, |it| it.end);
    let scripts: Vec<_> = front
        .map(|code| ("", code))
        .into_iter()
        .chain(scripts(text, after_front))
        .collect();
    let has_tag = |word: &str| scripts.iter().any(|(tag, _)| tag.contains(word));
    let starts = [0]
        .into_iter()
        .chain(scripts.iter().map(|(_, code)| code.end));
    let ends = scripts
        .iter()
        .map(|(_, code)| code.start)
        .chain([text.len()]);
    let between: Vec<_> = starts
        .zip(ends)
        .map(|(start, end)| &text[start..end])
        .collect();
    // Without `setup`, a Vue template sees the component's members, and not its script's names.
    let markup = Markup::new(
        language,
        &between,
        language != Language::Vue || has_tag("setup"),
    );
    let mut code = String::with_capacity(text.len());
    for (place, part) in between.iter().enumerate() {
        markup.lower(part, &mut code);
        let script = scripts
            .get(place)
            .map_or("", |(_, code)| &text[code.clone()]);
        match language {
            Language::Svelte => push_without_store_marks(script, &mut code),
            _ => code += script,
        }
    }
    let is_tsx = has_tag("tsx") || has_tag("jsx");
    if is_tsx {
        Language::Tsx
    } else {
        Language::TypeScript
    }
    .extract(&code, strings)
}

/// Svelte's `$cart` reads the store `cart`. A rune such as `$state` is always called.
fn push_without_store_marks(script: &str, code: &mut String) {
    let mut done = 0;
    for (at, _) in script.match_indices('$') {
        let rest = &script[at + 1..];
        let is_store = || {
            let after = rest.trim_start_matches(markup::is_letter);
            let is_rune = ["state.", "derived.", "effect.", "props.", "inspect."]
                .iter()
                .any(|it| rest.starts_with(it));
            !is_rune && !after.starts_with(['(', '<'])
        };
        if !script[..at].ends_with(|it| markup::is_letter(it) || "\\'\"`/".contains(it))
            && rest.starts_with(char::is_alphabetic)
            && is_store()
        {
            code.extend([&script[done..at], " "]);
            done = at + 1;
        }
    }
    *code += &script[done..];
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
        let Some(rest) = text[at..].strip_prefix("script") else {
            continue;
        };
        if rest.starts_with(|it: char| it == '>' || it.is_whitespace()) {
            let tag = &rest[..end_of_tag(rest)?];
            let start = text.len() - rest.len() + tag.len() + 1;
            at = if tag.ends_with('/') {
                start
            } else {
                start + text[start..].find("</script")?
            };
            return Some((tag, start..at));
        }
    };
    let is_data = |tag: &str| {
        ["json", "importmap", "template"]
            .iter()
            .any(|it| tag.contains(it))
    };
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
