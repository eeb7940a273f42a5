//! The code that a prompt or a question names in passing.

use foreword_grammars::Language;
use foreword_graph::Kind;
use foreword_graph::snapshot::{File, Snapshot, Symbol};
use foreword_memory::{Thing, mentions};

const MAX_TEXT_BYTES: usize = 4000;
const MAX_NAMES: usize = 12;
/// A name that more things have says too little.
const MAX_NAMESAKES: usize = 3;

/// The words that can only be names of symbols: `load_cart`, `Cart.add`, or `Cart` within a sentence.
pub fn symbol_names(text: &str) -> Vec<String> {
    let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    let written = mentions(text)
        .filter(|(thing, _)| *thing == Thing::Symbol)
        .map(|(_, name)| name);
    let words: Vec<_> = text.split_whitespace().collect();
    let inner = words
        .windows(2)
        .filter(|pair| !pair[0].ends_with(['.', '?', '!', ':']))
        .map(|pair| pair[1]);
    let inner = inner.map(|word| word.trim_end_matches([',', '.', '?', '!']));
    let capitalised = inner.filter(|it| {
        it.len() > 2 && it.starts_with(char::is_uppercase) && it.chars().all(char::is_alphanumeric)
    });
    let alone = words.iter().copied().filter(|_| words.len() == 1);
    let mut names = Vec::new();
    for name in written
        .chain(capitalised)
        .chain(alone)
        .map(|name| name.replace("::", "."))
    {
        names.extend((names.len() < MAX_NAMES && !names.contains(&name)).then_some(name));
    }
    names
}

/// In one pass over the snapshot, and in the order of `names`.
pub fn symbols<'a>(snapshot: &'a Snapshot<'a>, names: &[String]) -> Vec<Symbol<'a>> {
    let parts: Vec<_> = names
        .iter()
        .map(|name| name.rsplit_once('.').unwrap_or(("", name)))
        .collect();
    let mut found = vec![Vec::new(); names.len()];
    for symbol in snapshot.symbols().take_while(|_| !names.is_empty()) {
        let name = symbol.name();
        for (at, (owner, _)) in parts
            .iter()
            .enumerate()
            .filter(|(_, it)| it.1 == name && !name.is_empty())
        {
            let owner = owner.rsplit('.').next().unwrap_or_default();
            let mut owners = symbol
                .qualified_name()
                .split('.')
                .chain(symbol.file().path().split(['/', '.']));
            if symbol.kind() != Kind::Impl
                && (owner.is_empty() || owners.any(|it| it.eq_ignore_ascii_case(owner)))
            {
                found[at].push(symbol);
            }
        }
    }
    for namesakes in &mut found {
        if namesakes.iter().any(|it| !it.is_test()) {
            namesakes.retain(|it| !it.is_test());
        }
    }
    let mut symbols = Vec::<Symbol>::new();
    for symbol in found
        .into_iter()
        .filter(|it| it.len() <= MAX_NAMESAKES)
        .flatten()
    {
        symbols.extend(
            symbols
                .iter()
                .all(|it| it.id != symbol.id)
                .then_some(symbol),
        );
    }
    symbols
}
pub fn file_names(text: &str) -> impl Iterator<Item = &str> {
    let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    let words = text.split(|it: char| !it.is_alphanumeric() && !"_./-+".contains(it));
    let names = words.map(|word| word.trim_end_matches('.').trim_start_matches("./"));
    names
        .filter(|name| Language::of(name).is_some())
        .take(MAX_NAMES)
}

/// The one file whose path is `name` or ends with it.
pub fn file<'a>(snapshot: &'a Snapshot<'a>, name: &str) -> Option<File<'a>> {
    snapshot.file_at(name).or_else(|| {
        let mut files = snapshot.files().filter(|it| {
            it.path()
                .strip_suffix(name)
                .is_some_and(|it| it.ends_with('/'))
        });
        files.next().filter(|_| files.next().is_none())
    })
}
