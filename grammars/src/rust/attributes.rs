//! What the attributes before an item say about it.

use super::Node;

/// How much of a `cfg` is kept to tell namesakes apart.
const MAX_QUALIFIER_BYTES: usize = 80;

#[derive(Default)]
pub struct Attributes<'t> {
    /// Where the first one starts.
    pub start: Option<usize>,
    /// Each without its `#[` and `]`.
    list: Vec<&'t str>,
}

impl<'t> Attributes<'t> {
    pub fn add(&mut self, node: Node<'t>) {
        self.start.get_or_insert(node.start());
        let inner = node
            .text()
            .trim_start_matches(['#', '!', ' '])
            .strip_prefix('[');
        self.list.extend(
            inner
                .and_then(|inner| inner.strip_suffix(']'))
                .map(str::trim),
        );
    }

    /// Each as its path and what follows that.
    pub fn all(&self) -> impl Iterator<Item = (&'t str, &'t str)> {
        self.list.iter().map(|text| {
            let (path, rest) = text.split_at(text.find(['(', '=']).unwrap_or(text.len()));
            (path.trim_end(), rest)
        })
    }

    /// What follows each attribute whose path ends in `name`.
    pub fn named(&self, name: &'static str) -> impl Iterator<Item = &'t str> {
        self.all()
            .filter(move |(path, _)| path.rsplit(':').next() == Some(name))
            .map(|(_, rest)| rest)
    }

    pub fn has(&self, name: &'static str) -> bool {
        self.named(name).next().is_some()
    }

    pub fn is_test_case(&self) -> bool {
        !self.list.is_empty()
            && ["test", "rstest", "test_case", "bench", "wasm_bindgen_test"]
                .iter()
                .any(|name| self.has(name))
    }

    /// Whether the item is compiled only for tests.
    pub fn is_test(&self) -> bool {
        self.named("cfg").any(|condition| {
            let condition: String = condition.split_whitespace().collect();
            let terms = condition
                .strip_prefix("(all(")
                .unwrap_or(condition.trim_start_matches('('));
            let mut depth = 0;
            terms.split(',').any(|term| {
                let is_test = depth == 0 && term.trim_end_matches(')') == "test";
                depth += term.matches('(').count() as isize - term.matches(')').count() as isize;
                is_test
            })
        }) || self.is_test_case()
    }

    pub fn cfg(&self) -> Option<String> {
        self.named("cfg")
            .next()
            .map(|condition| compact(&format!("cfg{condition}")))
    }

    /// The files that `#[path]` names, also inside `cfg_attr`.
    pub fn paths(&self) -> impl Iterator<Item = &'t str> {
        let conditional = self
            .named("cfg_attr")
            .filter_map(|rest| Some(rest.rsplit_once("path")?.1.trim_start()));
        let values = self
            .named("path")
            .chain(conditional)
            .filter(|rest| rest.starts_with('='));
        values.filter_map(|rest| rest.split('"').nth(1))
    }
}

/// Source text as part of a qualified name: short, on one line, and with no dot or comment.
pub fn compact(text: &str) -> String {
    let mut short = String::new();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut rest = Some(text);
    let code = std::iter::from_fn(|| {
        let text = rest.take()?;
        let is_comment = |&(at, _): &(usize, &str)| text[at + 1..].starts_with(['/', '*']);
        let Some((at, _)) = text.match_indices('/').find(is_comment) else {
            return Some(text);
        };
        // Block comments nest, so all up to the last end goes.
        let after = if text[at..].starts_with("//") {
            text[at..].split_once('\n')
        } else {
            text[at..].rsplit_once("*/")
        };
        rest = after.map(|(_, after)| after);
        Some(&text[..at])
    });
    for word in code.flat_map(str::split_whitespace) {
        if short.ends_with(is_word) && word.starts_with(is_word) {
            short.push(' ');
        }
        short.extend(word.chars().filter(|c| !matches!(c, '"' | '.')));
        if short.len() > MAX_QUALIFIER_BYTES {
            short.truncate(short.floor_char_boundary(MAX_QUALIFIER_BYTES));
            break;
        }
    }
    short
}
