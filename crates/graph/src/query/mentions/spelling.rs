//! Finds the lines that spell a name outside comments, with no parser.
//!
//! What is not surely a comment counts, since a mention too many is harmless and one too few is
//! not.

use crate::LanguageId;

/// What stands around a name, from the likeliest to be a use that the graph missed to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    String,
    Code,
    /// An extractor has most likely seen it, and found that it calls a library.
    Call,
}

pub struct SpeltLine {
    pub number: u32,
    pub setting: Setting,
}

/// `language` is None for a template or a file of settings.
pub fn spelt_lines(
    text: &str,
    spellings: &[String],
    language: Option<LanguageId>,
) -> Vec<SpeltLine> {
    let mut comments = Comments::new(language);
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = comments.skip_block(line.trim());
        let settings = spellings
            .iter()
            .flat_map(|spelling| whole_words(line, spelling))
            .filter_map(|(before, after)| setting_of(before, after, comments.line_markers));
        if let Some(setting) = settings.min() {
            lines.push(SpeltLine { number, setting });
        }
    }
    lines
}

/// What stands before and after each place where `word` is no part of a longer one.
fn whole_words<'t>(line: &'t str, word: &'t str) -> impl Iterator<Item = (&'t str, &'t str)> {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    line.match_indices(word)
        .filter(|_| !word.is_empty())
        .map(|(start, word)| (&line[..start], &line[start + word.len()..]))
        .filter(move |(before, after)| {
            !before.ends_with(is_letter) && !after.starts_with(is_letter)
        })
}

/// None in a comment.
fn setting_of(before: &str, after: &str, line_markers: &[&str]) -> Option<Setting> {
    let mut open_quote = None;
    let mut follows_space = true;
    let mut letters = before.char_indices();
    while let Some((at, letter)) = letters.next() {
        match (open_quote, letter) {
            (Some(_), '\\') => _ = letters.next(),
            (Some(quote), _) if quote == letter => open_quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'' | '`') => open_quote = Some(letter),
            (None, _) => {
                let starts_comment = |marker: &&str| before[at..].starts_with(marker);
                if follows_space && line_markers.iter().any(starts_comment) {
                    return None;
                }
            }
        }
        follows_space = letter.is_whitespace();
    }

    // A quote that never closes is an apostrophe or a lifetime.
    if open_quote.is_some_and(|quote| after.contains(quote)) {
        return Some(Setting::String);
    }
    if after.starts_with('(') {
        return Some(Setting::Call);
    }
    Some(Setting::Code)
}

/// Follows the comments that take whole lines.
struct Comments {
    line_markers: &'static [&'static str],
    /// How such a comment starts and ends.
    blocks: &'static [(&'static str, &'static str)],
    has_docstrings: bool,
    /// The end of the comment that is open.
    open_until: Option<&'static str>,
    /// Whether a string on the next line would be the first statement of a file or a block.
    is_at_start: bool,
}

const C_BLOCK: (&str, &str) = ("/*", "*/");
const HTML_BLOCK: (&str, &str) = ("<!--", "-->");
const DOCSTRINGS: [(&str, &str); 3] = [("\"\"\"", "\"\"\""), ("r\"\"\"", "\"\"\""), ("'''", "'''")];

impl Comments {
    fn new(language: Option<LanguageId>) -> Self {
        use LanguageId::*;
        let (line_markers, blocks): (&[&str], &[(&str, &str)]) = match language {
            Some(
                C | Cpp | CSharp | Go | Java | JavaScript | Kotlin | Proto | Rust | Swift
                | TypeScript,
            ) => (&["//"], &[C_BLOCK]),
            Some(Astro | Svelte | Vue) => (&["//"], &[C_BLOCK, HTML_BLOCK]),
            Some(Php) => (&["//", "# "], &[C_BLOCK]),
            Some(Python) => (&["#"], &DOCSTRINGS),
            // `#{name}` is code in a string that spans lines.
            Some(Elixir | Ruby | Shell) => (&["# "], &[]),
            Some(Lua) => (&["--"], &[]),
            Some(Markdown | Unknown) | None => (&["# ", "// "], &[HTML_BLOCK, ("{#", "#}")]),
        };
        Self {
            line_markers,
            blocks,
            has_docstrings: language == Some(Python),
            open_until: None,
            is_at_start: true,
        }
    }

    /// What is left of the next line, without a block that it starts with or stands in.
    fn skip_block<'t>(&mut self, line: &'t str) -> &'t str {
        let mut rest = line;
        if self.open_until.is_none() && (self.is_at_start || !self.has_docstrings) {
            for &(start, end) in self.blocks {
                if let Some(inside) = line.strip_prefix(start) {
                    self.open_until = Some(end);
                    rest = inside;
                }
            }
        }
        if let Some(end) = self.open_until {
            let Some((_, after)) = rest.split_once(end) else {
                return "";
            };
            self.open_until = None;
            rest = after;
        }

        if !line.is_empty() && !line.starts_with('#') {
            self.is_at_start = rest.ends_with(':');
        }
        rest
    }
}
