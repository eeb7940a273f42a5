//! The main folders of a repository, the imports between them, and their cycles.

use super::grouping::{group_by_depth, group_by_size};
use crate::FileId;
use crate::cycles::ImportGraph;
use crate::snapshot::{File, Snapshot};
use crate::uses::file_uses;
use foreword_base::paths::display_folder;
use foreword_base::text::{counted, printable};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

/// In a list of folders, each names this many of those that it imports.
const MAX_IMPORTS_NAMED: usize = 8;

#[derive(Default)]
pub(super) struct MainFolders {
    /// The largest first, and the folders of tests last.
    pub folders: Vec<Folder>,
    /// The cycles that loading the product's code runs into.
    pub knots: Vec<Knot>,
}

/// Holds its own files, and those of the folders inside it that are not listed themselves.
#[derive(Serialize)]
pub(super) struct Folder {
    pub path: String,
    pub files: usize,
    lines: u64,
    /// Whether it holds nothing but tests.
    #[serde(rename = "test")]
    is_test: bool,
    /// The most imported first. Test code counts only in a folder of tests.
    pub imports: Vec<ImportedFolder>,
}

#[derive(Serialize)]
pub(super) struct ImportedFolder {
    pub folder: String,
    /// How many files import from it.
    pub files: usize,
}

/// Folders that all import each other, directly or not.
#[derive(Serialize)]
pub(super) struct Knot {
    folders: Vec<String>,
    /// One cycle among them. Its first folder is also its last.
    cycle: Vec<String>,
}

impl MainFolders {
    /// The folders inside `within`: to a depth, or without one, as their sizes suggest.
    pub fn new(snapshot: &Snapshot, within: &str, depth: Option<usize>) -> Self {
        let files: Vec<_> = snapshot.files_under(within).collect();
        let groups = match depth {
            Some(depth) => group_by_depth(&files, within, depth),
            None => group_by_size(&files, within),
        };

        let mut imports = FolderImports::default();
        for (&path, files) in &groups {
            imports
                .folder_of
                .extend(files.iter().map(|file| (file.id, display_folder(path))));
        }
        let mut folders = Vec::new();
        for (&path, files) in &groups {
            folders.push(imports.describe(display_folder(path), files));
        }
        folders.sort_by_key(|folder| (folder.is_test, Reverse(folder.lines)));

        Self {
            folders,
            knots: imports.knots(),
        }
    }
}

/// Counts the imports between folders.
#[derive(Default)]
struct FolderImports<'a> {
    folder_of: FxHashMap<FileId, &'a str>,
    /// The imports of product code that run on loading, among the folders described so far.
    eager_edges: Vec<(&'a str, &'a str)>,
}

impl<'a> FolderImports<'a> {
    fn describe(&mut self, path: &'a str, files: &[File]) -> Folder {
        let is_test = files.iter().all(|file| file.is_test());

        let mut importers = BTreeMap::<&str, FxHashSet<FileId>>::new();
        for used in files.iter().flat_map(|&file| file_uses(file)) {
            let Some(&target) = used
                .target
                .file()
                .and_then(|file| self.folder_of.get(&file.id))
            else {
                continue;
            };
            if target == path || (used.is_test && !is_test) {
                continue;
            }
            importers.entry(target).or_default().insert(used.file.id);
            if used.is_eager && !is_test {
                self.eager_edges.push((path, target));
            }
        }

        let mut imports: Vec<_> = importers
            .into_iter()
            .map(|(folder, files)| ImportedFolder {
                folder: folder.to_owned(),
                files: files.len(),
            })
            .collect();
        imports.sort_by_key(|imported| Reverse(imported.files));
        Folder {
            path: path.to_owned(),
            files: files.len(),
            lines: files.iter().map(|file| u64::from(file.lines())).sum(),
            is_test,
            imports,
        }
    }

    fn knots(self) -> Vec<Knot> {
        let graph = ImportGraph::new(self.eager_edges.into_iter());
        let owned = |paths: &[&str]| paths.iter().map(|&path| path.to_owned()).collect();
        graph
            .knots()
            .iter()
            .map(|knot| Knot {
                folders: owned(knot),
                cycle: owned(&graph.cycle_in(knot)),
            })
            .collect()
    }
}

impl Folder {
    /// `web/ (3 files, 90 lines) → shop/ 2 +1`, naming at most `max_imports` folders.
    pub fn line(&self, max_imports: usize) -> String {
        let files = counted(self.files, "file");
        let lines = counted(self.lines as usize, "line");
        let mut text = format!("{}/ ({files}, {lines})", printable(&self.path));

        for (position, imported) in self.imports.iter().take(max_imports).enumerate() {
            let separator = if position == 0 { " →" } else { "," };
            text += &format!(
                "{separator} {}/ {}",
                printable(&imported.folder),
                imported.files
            );
        }
        if self.imports.len() > max_imports {
            text += &format!(" +{}", self.imports.len() - max_imports);
        }
        text
    }
}

impl Display for Folder {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "  {}", self.line(MAX_IMPORTS_NAMED))
    }
}

impl Display for Knot {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "  {}/", printable(&self.cycle.join("/ → ")))?;
        // The cycle names its first folder twice, so this holds if the knot has further folders.
        if self.folders.len() >= self.cycle.len() {
            write!(out, " (in a knot of {} folders)", self.folders.len())?;
        }
        Ok(())
    }
}
