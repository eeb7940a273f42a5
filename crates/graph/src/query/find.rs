//! Finds symbols by name.

use super::select::{is_named, segments};
use super::{Limited, Place, Query};
use crate::snapshot::Symbol;
use crate::{DefFlags, FileFlags, Kind};
use foreword_base::paths::is_under;
use serde::Serialize;
use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};

pub struct Search<'s> {
    /// A name, a part of one, or several words.
    pub text: &'s str,
    /// Only in this folder or file, named from the root. Empty for all.
    pub within: &'s str,
    /// Only these kinds. Empty for all.
    pub kinds: &'s [Kind],
    pub with_tests: bool,
    /// The folder, named from the root, whose symbols rank first.
    pub package: &'s str,
    pub limit: usize,
}

#[derive(Serialize)]
pub struct Found {
    symbols: Limited<Place>,
}

/// How well a symbol matches, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    /// The same words, in another case or with other separators.
    SameWords,
    /// Each word starts a word of the name.
    Words,
    /// Each word stands somewhere in the name.
    Parts,
    /// Some words are only in the names around it.
    Owners,
    /// Some words are only in its path.
    Path,
}

impl<'a> Query<'a> {
    pub fn find(&self, search: &Search) -> Found {
        let (segments, words) = (segments(search.text), split_words(search.text));
        let mut found = Vec::new();
        for file in self
            .snapshot
            .files()
            .filter(|file| is_under(file.path(), search.within))
        {
            let is_foreign = file
                .flags()
                .intersects(FileFlags::GENERATED | FileFlags::VENDORED);
            let is_elsewhere = !is_under(file.path(), search.package);
            let mut symbols = file
                .symbols()
                .filter(|&symbol| search.admits(symbol))
                .peekable();
            while let Some(symbol) = symbols.next() {
                // Of a run of overloads only the last is listed.
                if symbol.flags().contains(DefFlags::OVERLOAD)
                    && symbols
                        .peek()
                        .is_some_and(|next| next.name() == symbol.name())
                {
                    continue;
                }
                let is_exact = is_named(symbol, search.text, &segments);
                let Some(fit) = is_exact
                    .then_some(Fit::Exact)
                    .or_else(|| fit(symbol, &words))
                else {
                    continue;
                };
                let rank = (
                    is_foreign,
                    fit > Fit::SameWords,
                    is_elsewhere,
                    symbol.is_test(),
                    fit,
                );
                found.push((
                    (rank, Reverse(symbol.incoming_count()), symbol.name().len()),
                    symbol,
                ));
            }
        }
        found.sort_by_key(|(rank, _)| *rank);
        Found {
            symbols: Limited::new(found, search.limit, |(_, symbol)| Place::of(symbol)),
        }
    }

    /// The name from the root of a folder or file that holds indexed code.
    pub fn locate(&self, path: &str) -> Option<String> {
        self.readings(path).find(|path| {
            self.snapshot
                .files()
                .any(|file| is_under(file.path(), path))
        })
    }
}

impl Search<'_> {
    fn admits(&self, symbol: Symbol) -> bool {
        let kind = symbol.kind();
        let is_wanted = match self.kinds {
            [] => !matches!(kind, Kind::File | Kind::Impl),
            kinds => kinds.contains(&kind),
        };
        is_wanted && (self.with_tests || !symbol.is_test())
    }
}

fn fit(symbol: Symbol, words: &[String]) -> Option<Fit> {
    let name = symbol.name();
    let flat = || name.replace('_', "").to_lowercase();
    if !words.iter().any(|word| holds(name, word)) {
        // `additem` finds `add_item`.
        let is_joined = matches!(words, [word] if name.len() > word.len() && name.contains('_')
            && holds(name, &word[..word.ceil_char_boundary(2)]) && flat().contains(word));
        return is_joined.then(|| {
            if flat() == words[0] {
                Fit::SameWords
            } else {
                Fit::Parts
            }
        });
    }
    let all_in = |texts: &[&str]| {
        words
            .iter()
            .all(|word| texts.iter().any(|it| holds(it, word)))
    };
    if all_in(&[name]) {
        let own = split_words(name);
        let starts = |word: &String| own.iter().any(|own| own.starts_with(word));
        return Some(match words.iter().all(starts) {
            _ if own.concat() == words.concat() => Fit::SameWords,
            true => Fit::Words,
            false => Fit::Parts,
        });
    }
    let qualified = symbol.qualified_name();
    (all_in(&[qualified]).then_some(Fit::Owners))
        .or_else(|| all_in(&[qualified, symbol.file().path()]).then_some(Fit::Path))
}

/// Whether `text` holds `word`, which is in lower case and not empty, in any case.
fn holds(text: &str, word: &str) -> bool {
    if !word.is_ascii() {
        return text.to_lowercase().contains(word);
    }
    text.as_bytes()
        .windows(word.len())
        .any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
}

/// The words of a name in lower case: `parseHTTPHeader_v2` gives `parse http header v2`.
fn split_words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in text
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|run| !run.is_empty())
    {
        let letters: Vec<char> = run.chars().collect();
        let mut word = String::new();
        for (index, letter) in letters.iter().enumerate() {
            let starts_word = index > 0
                && letter.is_uppercase()
                && (!letters[index - 1].is_uppercase()
                    || letters
                        .get(index + 1)
                        .is_some_and(|next| next.is_lowercase()));
            if starts_word {
                words.push(std::mem::take(&mut word));
            }
            word.extend(letter.to_lowercase());
        }
        words.push(word);
    }
    words
}

impl Display for Found {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if self.symbols.total == 0 {
            writeln!(out, "no symbol matches")
        } else {
            self.symbols.fmt(out)
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_split_at_case_and_punctuation() {
        assert_eq!(
            super::split_words("parseHTTPHeader_v2"),
            ["parse", "http", "header", "v2"]
        );
        assert_eq!(super::split_words("Größe::MAX"), ["größe", "max"]);
    }
}
