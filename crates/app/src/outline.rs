//! A file's outline as it is on disk, with its notes. The hook and `map` share it.

use crate::home::Home;
use crate::memory::published_view;
use crate::settings::Settings;
use foreword_agent::ContextWindow;
use foreword_grammars::{Language, content_hash, extract};
use foreword_graph::FileFlags;
use foreword_graph::map::Outline;
use foreword_graph::snapshot::{File, Snapshot};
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
    let is_on_disk = |path: &str| presence.is_none_or(|presence| presence.has(path));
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
    outline.is_on_disk = Some(&is_on_disk);
    Ok(then(&outline))
}

/// The outline of a file as it was indexed. The error is the reason why the file was skipped.
pub fn outline_of(file: File<'_>) -> Result<Outline<'_>, String> {
    if file.flags().contains(FileFlags::SKIPPED) {
        return Err(file.problem().unwrap_or_default().to_owned());
    }
    Ok(Outline::of_indexed(file))
}

/// The budget that the hook keeps to. The setting 0 lets it follow the file's size.
pub fn budget(settings: &Settings, outline: &Outline) -> usize {
    match settings.map_budget {
        0 => outline.usual_budget(),
        budget => budget,
    }
}

/// Tells which of a lagging snapshot's files are still in the work tree.
pub struct Presence<'a> {
    tree: &'a WorkTree,
    /// The paths that were looked up, each with whether it exists.
    known: RefCell<HashMap<String, bool>>,
}

impl<'a> Presence<'a> {
    pub fn new(tree: &'a WorkTree) -> Self {
        Self {
            tree,
            known: RefCell::default(),
        }
    }

    fn has(&self, path: &str) -> bool {
        let mut known = self.known.borrow_mut();
        let exists = || self.tree.root().join(path).exists();
        *known.entry(path.to_owned()).or_insert_with(exists)
    }

    /// Whether a file that was looked up is gone, which shows that the snapshot lags.
    pub fn missed_any(&self) -> bool {
        self.known.borrow().values().any(|exists| !exists)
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
    /// A line for each note. This runs before every read, so it only opens what is published,
    /// and a fault costs the notes and not the map.
    pub fn notes(
        &self,
        home: &Home,
        tree: &WorkTree,
        settings: &Settings,
        window: Option<ContextWindow>,
    ) -> Vec<String> {
        let session = window.map(ContextWindow::session);
        let Some((view, project)) = published_view(home, tree, settings, session) else {
            return Vec::new();
        };
        view.notes_on(&FileOnDisk {
            root: tree.root(),
            snapshot: self.snapshot,
            project: &project,
            path: self.name,
            content: self.content,
            symbols: &self.outline.bodies,
        })
    }
}
