//! What every question works with, and the look-ups that several share.

use crate::answer::{Error, Result};
use crate::codebase::Codebase;
use foreword_graph::LanguageId;
use foreword_graph::map::Note;
use foreword_graph::query::{Query, Subject};
use foreword_graph::snapshot::File;
use std::collections::BTreeMap;
use std::path::Path;

pub struct Context<'a> {
    pub codebase: &'a dyn Codebase,
    /// The codebase's snapshot, and the folder from which the question is asked.
    pub query: Query<'a>,
    pub notes_on: NotesOn<'a>,
}

/// Gives what memory has on a file and on its symbols.
pub type NotesOn<'a> = &'a dyn Fn(File) -> Vec<Note>;

impl<'a> Context<'a> {
    /// The one symbol or file that `name` means.
    pub fn select(&self, name: &str) -> Result<Subject<'a>> {
        Ok(self.query.select(&self.anchor_at_root(name))?)
    }

    /// The same, but a field comes before anything else of its name.
    pub fn select_field(&self, name: &str) -> Result<Subject<'a>> {
        Ok(self.query.select_field(&self.anchor_at_root(name))?)
    }

    pub fn select_all(&self, names: &[String]) -> Result<Vec<Subject<'a>>> {
        names.iter().map(|name| self.select(name)).collect()
    }

    /// The repository path of a folder or file that holds indexed code. With no path, the root.
    pub fn locate(&self, path: Option<&str>) -> Result<String> {
        let Some(path) = path else {
            return Ok(String::new());
        };
        self.query
            .locate(&self.anchor_at_root(path))
            .ok_or_else(|| no_indexed_code(path))
    }

    /// Agents name files by their absolute paths, which the snapshot does not know. This gives
    /// such a path as `/shop/cart.py`, which a query reads from the root and from nowhere else.
    fn anchor_at_root(&self, name: &str) -> String {
        let path = Path::new(name);
        if path.is_absolute()
            && let Some(from_root) = self.codebase.path_from_root(path)
        {
            return format!("/{from_root}");
        }
        name.to_owned()
    }

    /// Names the languages in which no routes or packages are looked for, since an empty answer
    /// would otherwise read as a fact. One with a tenth of the files or fewer is not named.
    pub fn remark_on_uncovered_languages(&self, what: &str) {
        let files = self.query.snapshot.files();
        let total = files.len();

        let mut counts = BTreeMap::<&str, usize>::new();
        for file in files {
            *counts.entry(file.language()).or_default() += 1;
        }
        counts
            .retain(|name, count| *count * 10 > total && is_uncovered(LanguageId::from_name(name)));
        if counts.is_empty() {
            return;
        }

        let names = Vec::from_iter(counts.into_keys()).join(", ");
        self.codebase
            .remark(&format!("No {what} are sought in these languages: {names}"));
    }
}

pub fn no_indexed_code(path: &str) -> Error {
    Error::NotFound(format!("there is no indexed code in {path}"))
}

/// Whether code in this language may have routes and packages that foreword does not find.
fn is_uncovered(language: LanguageId) -> bool {
    use LanguageId::*;
    match language {
        C | Cpp | Elixir | Kotlin | Lua | Php | Ruby | Shell | Swift => true,
        Astro | CSharp | Go | Java | JavaScript | Python | Rust | Svelte | TypeScript | Vue => {
            false
        }
        Markdown | Proto | Unknown => false,
    }
}
