//! Finds the symbols and files that a prompt or a query mentions.

use foreword_grammars::Language;
use foreword_graph::Kind;
use foreword_graph::snapshot::{File, Snapshot, Symbol};
use foreword_memory::{EntityKind, mentions};

/// Only the start of a text is searched.
const MAX_TEXT_BYTES: usize = 4000;
const MAX_NAMES: usize = 12;
/// A name that more symbols have is left out, since it does not tell which one is meant.
const MAX_NAMESAKES: usize = 3;

/// The words that look like names of symbols: `load_cart`, `Cart.add`, `Cart` in the middle of a
/// sentence, or a text's only word. `::` becomes `.`.
pub fn symbol_names(text: &str) -> Vec<String> {
    let text = start_of(text);
    let words: Vec<_> = text.split_whitespace().collect();

    let mut candidates: Vec<_> = mentions(text)
        .filter(|(thing, _)| *thing == EntityKind::Symbol)
        .map(|(_, name)| name)
        .collect();
    for pair in words.windows(2) {
        let starts_sentence = pair[0].ends_with(['.', '?', '!', ':']);
        let word = pair[1].trim_end_matches([',', '.', '?', '!']);
        if !starts_sentence && is_capitalised(word) {
            candidates.push(word);
        }
    }
    if let [only_word] = words[..] {
        candidates.push(only_word);
    }

    let mut names = Vec::new();
    for candidate in candidates {
        let name = candidate.replace("::", ".");
        if names.len() < MAX_NAMES && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

fn is_capitalised(word: &str) -> bool {
    word.len() > 2
        && word.starts_with(char::is_uppercase)
        && word.chars().all(char::is_alphanumeric)
}

/// The symbols with these names, in the order of `names`. It takes one pass over the snapshot.
pub fn symbols<'a>(snapshot: &'a Snapshot<'a>, names: &[String]) -> Vec<Symbol<'a>> {
    if names.is_empty() {
        return Vec::new();
    }

    let mut searches: Vec<_> = names.iter().map(|name| NameSearch::new(name)).collect();
    for symbol in snapshot.symbols() {
        let name = symbol.name();
        if name.is_empty() {
            continue;
        }
        for search in &mut searches {
            if search.name == name && symbol.kind() != Kind::Impl && search.fits_owner(symbol) {
                search.found.push(symbol);
            }
        }
    }

    let mut symbols = Vec::<Symbol>::new();
    for symbol in searches.into_iter().flat_map(NameSearch::into_results) {
        if symbols.iter().all(|known| known.id != symbol.id) {
            symbols.push(symbol);
        }
    }
    symbols
}

/// The search for one dotted name.
struct NameSearch<'n, 'a> {
    /// The last part of the dotted name.
    name: &'n str,
    /// The part before the last: a type, a module or a folder.
    owner: Option<&'n str>,
    found: Vec<Symbol<'a>>,
}

impl<'n, 'a> NameSearch<'n, 'a> {
    fn new(dotted: &'n str) -> Self {
        let mut parts = dotted.rsplit('.');
        Self {
            name: parts.next().unwrap_or_default(),
            owner: parts.next().filter(|owner| !owner.is_empty()),
            found: Vec::new(),
        }
    }

    /// Whether the owner, if there is one, is part of the symbol's qualified name or of its path.
    fn fits_owner(&self, symbol: Symbol) -> bool {
        let Some(owner) = self.owner else {
            return true;
        };
        let name_parts = symbol.qualified_name().split('.');
        let path_parts = symbol.file().path().split(['/', '.']);
        name_parts
            .chain(path_parts)
            .any(|part| part.eq_ignore_ascii_case(owner))
    }

    /// Tests count only if nothing else has the name.
    fn into_results(mut self) -> Vec<Symbol<'a>> {
        if self.found.iter().any(|symbol| !symbol.is_test()) {
            self.found.retain(|symbol| !symbol.is_test());
        }
        if self.found.len() > MAX_NAMESAKES {
            return Vec::new();
        }
        self.found
    }
}

/// The words that look like paths of source files.
pub fn file_names(text: &str) -> impl Iterator<Item = &str> {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_./-+".contains(letter);
    start_of(text)
        .split(move |letter| !is_in_path(letter))
        .map(|word| word.trim_end_matches('.').trim_start_matches("./"))
        .filter(|name| Language::of(name).is_some())
        .take(MAX_NAMES)
}

/// The file whose path is `name`, or else the only one whose path ends with `/name`.
pub fn file<'a>(snapshot: &'a Snapshot<'a>, name: &str) -> Option<File<'a>> {
    if let Some(file) = snapshot.file_at(name) {
        return Some(file);
    }

    let mut candidates = snapshot.files().filter(|file| {
        let folder = file.path().strip_suffix(name);
        folder.is_some_and(|folder| folder.ends_with('/'))
    });
    let first = candidates.next()?;
    if candidates.next().is_some() {
        return None;
    }
    Some(first)
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]
}
