//! Opens the project's snapshot for memory, and ties notes to the code in it.

use super::open::Memory;
use crate::NotFound;
use crate::notices::Notices;
use crate::open::{Opened, Target};
use anyhow::Result;
use foreword_graph::query::Query;
use foreword_graph::snapshot::{Snapshot, Symbol};
use foreword_graph::symbols::without_fields;
use foreword_memory::{Anchor, AnchorIndex};
use foreword_search::{Corpus, Role, named_symbols, rank};
use std::path::Path;

/// For each way of finding the code that a text is about.
const MAX_FOUND: usize = 12;

impl Memory {
    /// The up-to-date snapshot, if the project has been indexed. Memory works without one, so a
    /// failure is only a warning.
    pub(super) fn code_if_indexed(&self, notices: &mut dyn Notices) -> Option<Opened> {
        if !self.tree.was_indexed() {
            return None;
        }
        match self.open_code() {
            Ok(opened) => Some(opened),
            Err(error) => {
                notices.warn(format!("{error:#}"));
                None
            }
        }
    }

    /// An anchor for each name of a file or symbol. It indexes the project if need be.
    pub(super) fn anchors(&self, names: &[String]) -> Result<Vec<Anchor>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }

        let opened = self.open_code()?;
        let snapshot = opened.snapshot();
        let code = AnchorIndex::new(&snapshot);
        let folder = self.tree.relative(&self.folder).unwrap_or_default();
        let query = Query {
            snapshot: &snapshot,
            folder: &folder,
        };

        let mut anchors = Vec::new();
        for name in names {
            if let Some(path) = self.file_named(name) {
                anchors.push(file_anchor(path, &snapshot, &code));
                continue;
            }
            match query.select(&self.name_from_root(name)) {
                // A note on a field belongs to its type, whose row in a map shows it.
                Ok(selected) => anchors.push(code.anchor(without_fields(selected.main()))),
                Err(miss) if miss.is_unknown() => return Err(NotFound(miss.to_string()).into()),
                Err(miss) => return Err(miss.into()),
            }
        }
        Ok(anchors)
    }

    /// The symbols that a text names, and those that a search is sure of for it. It reads the
    /// index as it is, and finds nothing without one.
    pub(super) fn code_found_for(&self, text: &str) -> Vec<Anchor> {
        let Ok(mapped) = self.tree.snapshot(&self.home.state) else {
            return Vec::new();
        };
        let layers = foreword_index::stored_words(&self.settings.cache(&self.home), &self.tree);
        let (Ok(snapshot), Some(words)) = (Snapshot::read(mapped.bytes()), layers.words()) else {
            return Vec::new();
        };
        let corpus = Corpus {
            words: &words,
            snapshot: &snapshot,
        };
        let query = foreword_search::Query::parse(text);
        let ranking = rank(corpus, &query, MAX_FOUND, &|role| role != Role::Foreign);
        let likely = ranking.sure_hits().into_iter().filter_map(|hit| hit.symbol);
        named_symbols(corpus, &query)
            .take(MAX_FOUND)
            .chain(likely)
            .map(anchor_by_name)
            .collect()
    }

    fn open_code(&self) -> Result<Opened> {
        let target = Target {
            repo: Some(self.tree.root().into()),
            rev: None,
        };
        target.open()
    }

    /// The path from the root, if `name` is a file of the project.
    fn file_named(&self, name: &str) -> Option<String> {
        let path = self.folder.join(name);
        if !path.is_file() {
            return None;
        }
        self.tree.relative(&path)
    }

    /// Agents write `FILE:LINE` with an absolute path, which the snapshot does not know.
    fn name_from_root(&self, name: &str) -> String {
        let path = Path::new(name);
        if path.is_absolute()
            && let Some(relative) = self.tree.relative(path)
        {
            return format!("/{relative}");
        }
        name.to_owned()
    }
}

/// A file that is not indexed is anchored by its path alone.
fn file_anchor<'a>(path: String, snapshot: &'a Snapshot<'a>, code: &AnchorIndex<'a>) -> Anchor {
    // A file's first symbol stands for the file itself.
    let file = snapshot.file_at(&path);
    match file.and_then(|file| file.symbols().next()) {
        Some(symbol) => code.anchor(symbol),
        None => Anchor {
            path,
            ..Anchor::default()
        },
    }
}

/// What [`Filter::code`](foreword_memory::Filter::code) needs of a symbol.
pub fn anchor_by_name(symbol: Symbol) -> Anchor {
    Anchor {
        path: symbol.file().path().to_owned(),
        symbol: symbol.qualified_name().to_owned(),
        ..Anchor::default()
    }
}
