//! A file's outline as it is on disk, with its notes. The hook and `map` share it.

use crate::home::Home;
use crate::memory::published_view;
use crate::settings::Settings;
use foreword_agent::ContextWindow;
use foreword_grammars::{Language, content_hash, extract};
use foreword_graph::map::{Disk, Note, Outline};
use foreword_graph::snapshot::{File, Snapshot};
use foreword_graph::{FileFlags, FileId};
use foreword_index::WorkTree;
use foreword_memory::FileOnDisk;
use std::cell::RefCell;
use std::collections::HashMap;

/// Hands `then` the outline of the file as `bytes` have it. The file is parsed only if `indexed`
/// lags behind them. The error is the reason why the file is skipped.
pub fn with_outline<T>(
    name: &str,
    language: Language,
    bytes: &[u8],
    indexed: Option<File>,
    presence: Option<&Presence>,
    then: impl FnOnce(&Outline) -> T,
) -> Result<T, String> {
    let parsed;
    let mut outline = match indexed {
        Some(file) if file.hash() == content_hash(bytes) => outline_of(file)?,
        _ => {
            parsed = extract(language, bytes);
            let facts = parsed.view();
            if facts.summary.flags.contains(FileFlags::SKIPPED) {
                return Err(facts.text(facts.summary.problem).to_owned());
            }
            Outline::of_parsed(name, facts, indexed)
        }
    };
    outline.disk = presence.map(|presence| presence as &dyn Disk);
    Ok(then(&outline))
}

/// The outline of a file as it was indexed. The error is the reason why the file was skipped.
pub fn outline_of(file: File<'_>) -> Result<Outline<'_>, String> {
    if file.flags().contains(FileFlags::SKIPPED) {
        return Err(file.problem().unwrap_or_default().to_owned());
    }
    Ok(Outline::of_indexed(file))
}

/// The size that the settings fix for the hook's maps. The setting 0 lets it follow the read.
pub fn fixed_budget(settings: &Settings) -> Option<usize> {
    (settings.map_budget > 0).then_some(settings.map_budget)
}

/// Tells which of a lagging snapshot's files are still in the work tree, and which are unchanged.
pub struct Presence<'a> {
    tree: &'a WorkTree,
    /// The answers so far to each of the two questions.
    existing: RefCell<HashMap<FileId, bool>>,
    unchanged: RefCell<HashMap<FileId, bool>>,
}

impl<'a> Presence<'a> {
    pub fn new(tree: &'a WorkTree) -> Self {
        Self {
            tree,
            existing: RefCell::default(),
            unchanged: RefCell::default(),
        }
    }

    /// Whether the file has the content that was indexed. This reads it, once.
    pub fn is_as_indexed(&self, file: File) -> bool {
        let compare = || match self.tree.read(file.path()) {
            Ok(Some(bytes)) => content_hash(&bytes) == file.hash(),
            Ok(None) | Err(_) => false,
        };
        *self
            .unchanged
            .borrow_mut()
            .entry(file.id)
            .or_insert_with(compare)
    }

    /// Whether a file that was looked up is gone or changed, which shows that the snapshot lags.
    pub fn missed_any(&self) -> bool {
        [&self.existing, &self.unchanged]
            .iter()
            .any(|answers| answers.borrow().values().any(|holds| !holds))
    }
}

impl Disk for Presence<'_> {
    fn has(&self, file: File) -> bool {
        let exists = || self.tree.root().join(file.path()).exists();
        *self
            .existing
            .borrow_mut()
            .entry(file.id)
            .or_insert_with(exists)
    }

    fn is_as_indexed(&self, file: File) -> bool {
        Presence::is_as_indexed(self, file)
    }
}

/// A file whose line map is being made.
pub struct MappedFile<'a> {
    /// The repository path.
    pub name: &'a str,
    /// The hash of the file's content.
    pub content: [u8; 16],
    pub outline: &'a Outline<'a>,
    pub snapshot: Option<&'a Snapshot<'a>>,
}

impl MappedFile<'_> {
    /// This runs before every new read, so it only opens what is published,
    /// and a fault costs the notes and not the map.
    pub fn notes(
        &self,
        home: &Home,
        tree: &WorkTree,
        settings: &Settings,
        window: Option<ContextWindow>,
    ) -> Vec<Note> {
        let session = window.map(ContextWindow::session);
        let Some((view, project)) = published_view(home, tree, settings, session) else {
            return Vec::new();
        };
        view.notes_on(&FileOnDisk {
            root: tree.root(),
            snapshot: self.snapshot,
            project: &project,
            session,
            path: self.name,
            content: self.content,
            symbols: &self.outline.bodies,
        })
    }
}
