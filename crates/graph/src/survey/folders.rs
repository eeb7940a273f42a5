//! Divides a repository into a few main folders, and counts the imports between them.

use crate::FileFlags;
use crate::cycles::ImportGraph;
use crate::snapshot::{File, Snapshot};
use crate::uses::file_uses;
use foreword_base::paths::is_under;
use foreword_base::text::{counted, printable};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

/// Beyond this many in all, the smallest parts of a folder stay in it.
const MAX_FOLDERS: usize = 32;

/// Holds its own files, and those of the folders inside it that are not listed themselves.
#[derive(Serialize)]
pub(super) struct Folder {
    pub path: String,
    pub files: usize,
    pub lines: u64,
    /// Whether it holds nothing but tests.
    pub test: bool,
    /// The most imported first. Test code counts only in a folder of tests.
    pub imports: Vec<Link>,
}

#[derive(Serialize)]
pub(super) struct Link {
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

/// The folders inside `within`, the largest first, and the cycles that loading them runs into.
pub(super) fn folders(
    snapshot: &Snapshot,
    within: &str,
    depth: Option<usize>,
) -> (Vec<Folder>, Vec<Knot>) {
    let files = snapshot
        .files()
        .filter(|file| is_under(file.path(), within));
    let groups = divide(files.collect(), within, depth);
    let home: FxHashMap<_, _> = groups
        .iter()
        .flat_map(|(&path, files)| files.iter().map(move |it| (it.id, name(path))))
        .collect();
    let (mut folders, mut eager) = (Vec::new(), Vec::new());
    for (&path, files) in &groups {
        let test = files
            .iter()
            .all(|file| file.flags().contains(FileFlags::TEST));
        let mut importers = BTreeMap::<_, FxHashSet<_>>::new();
        for used in files
            .iter()
            .flat_map(|&file| file_uses(file))
            .filter(|it| test || !it.is_test)
        {
            let target = used.target.and_then(|target| home.get(&target.id));
            let Some(&target) = target.filter(|&&target| target != name(path)) else {
                continue;
            };
            importers.entry(target).or_default().insert(used.file.id);
            eager.extend((used.is_eager && !test).then_some((name(path), target)));
        }
        let link = |(folder, files): (&str, FxHashSet<_>)| Link {
            folder: folder.into(),
            files: files.len(),
        };
        let mut imports: Vec<_> = importers.into_iter().map(link).collect();
        imports.sort_by_key(|link| Reverse(link.files));
        let lines = files.iter().map(|file| u64::from(file.lines())).sum();
        folders.push(Folder {
            path: name(path).to_owned(),
            files: files.len(),
            lines,
            test,
            imports,
        });
    }
    folders.sort_by_key(|folder| (folder.test, Reverse(folder.lines)));
    let graph = ImportGraph::new(eager.into_iter());
    let owned = |paths: &[&str]| paths.iter().map(|&path| path.to_owned()).collect();
    let knot = |knot: &Vec<_>| Knot {
        folders: owned(knot),
        cycle: owned(&graph.cycle_in(knot)),
    };
    (folders, graph.knots().iter().map(knot).collect())
}

fn name(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}

type Groups<'a> = BTreeMap<&'a str, Vec<File<'a>>>;

/// Without a depth, the largest folder is divided again and again, while the list stays short.
fn divide<'a>(files: Vec<File<'a>>, within: &'a str, depth: Option<usize>) -> Groups<'a> {
    if let Some(depth) = depth {
        return group(&files, within, depth);
    }
    let weight = |files: &[File]| -> u64 {
        let code = files.iter().filter(|file| {
            !file
                .flags()
                .intersects(FileFlags::TEST | FileFlags::VENDORED)
        });
        code.map(|file| u64::from(file.lines())).sum()
    };
    let (total, mut groups) = (weight(&files), group(&files, within, 1));
    let mut settled = FxHashSet::from_iter([within]);
    loop {
        let open = groups.iter().filter(|(path, _)| !settled.contains(*path));
        let largest = open.map(|(&path, files)| (weight(files), path)).max();
        let Some((_, path)) = largest.filter(|&(weight, _)| weight * 3 > total) else {
            return groups;
        };
        settled.insert(path);
        let mut parts = Vec::from_iter(group(&groups.remove(path).unwrap_or_default(), path, 1));
        parts.sort_by_cached_key(|(_, files)| Reverse(weight(files)));
        let room = MAX_FOLDERS.saturating_sub(groups.len()).max(2);
        let named = if parts.len() <= room { room } else { room - 1 };
        for (place, (part, files)) in parts.into_iter().enumerate() {
            groups
                .entry(if place < named { part } else { path })
                .or_default()
                .extend(files);
        }
    }
}

/// Groups files by their folder, up to `depth` steps inside `top`.
fn group<'a>(files: &[File<'a>], top: &str, depth: usize) -> Groups<'a> {
    let mut groups = Groups::new();
    for &file in files {
        let ends = file.path().match_indices('/').map(|(end, _)| end);
        let end = ends
            .filter(|&end| end > top.len())
            .take(depth)
            .last()
            .unwrap_or(top.len());
        groups
            .entry(file.path().get(..end).unwrap_or_default())
            .or_default()
            .push(file);
    }
    groups
}

impl Folder {
    /// Names at most `most` of the folders that it imports.
    pub fn line(&self, most: usize) -> String {
        let (files, lines) = (
            counted(self.files, "file"),
            counted(self.lines as usize, "line"),
        );
        let mut text = format!("{}/ ({files}, {lines})", printable(&self.path));
        for (place, link) in self.imports.iter().take(most).enumerate() {
            let lead = if place == 0 { " →" } else { "," };
            text += &format!("{lead} {}/ {}", printable(&link.folder), link.files);
        }
        if self.imports.len() > most {
            text += &format!(" +{}", self.imports.len() - most);
        }
        text
    }
}

impl Display for Folder {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "  {}", self.line(8))
    }
}

impl Display for Knot {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "  {}/", printable(&self.cycle.join("/ → ")))?;
        if self.folders.len() >= self.cycle.len() {
            write!(out, " (in a knot of {} folders)", self.folders.len())?;
        }
        Ok(())
    }
}
