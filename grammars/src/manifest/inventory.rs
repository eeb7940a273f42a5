//! Collects the dependencies, entry points and problems that each ecosystem finds in its files.

use super::kind::LockKind;
use super::lock::{Lock, Member};
use super::parsing::Malformed;
use crate::manifest::file::Manifest;
use foreword_base::paths;
use foreword_graph::survey::{
    DeclaredPackage, EntryPoint, EntryPointKind, ManifestProblem, Manifests,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// The constraint of a dependency that names none.
pub const ANY_VERSION: &str = "*";

/// The files of a repository, which the caller lists and reads.
#[derive(Clone, Copy)]
pub struct RepositoryFiles<'a> {
    /// All files, code or not, sorted.
    pub paths: &'a [String],
    /// Gives the text of one of `paths`, or the reason why it cannot be read.
    pub read: &'a dyn Fn(&str) -> Result<String, String>,
}

impl RepositoryFiles<'_> {
    pub(crate) fn contains(&self, path: &str) -> bool {
        let found = self.paths.binary_search_by(|file| file.as_str().cmp(path));
        found.is_ok()
    }

    /// The text of the file `name` in `folder`, if it is there and can be read.
    pub(crate) fn text_in(&self, folder: &str, name: &str) -> Option<String> {
        let path = paths::join(folder, name)?;
        if !self.contains(&path) {
            return None;
        }
        (self.read)(&path).ok()
    }
}

/// What has been found so far.
pub struct Inventory<'a> {
    pub files: RepositoryFiles<'a>,
    found: Manifests,
    /// By path. One that cannot be read is empty.
    locks: FxHashMap<String, Rc<Lock>>,
    /// The paths of the manifests that have been read.
    visited: FxHashSet<String>,
}

/// Adds what one manifest declares to an inventory.
pub type Lister = fn(&mut Inventory, Manifest) -> Result<(), Malformed>;

/// A kind of lock file with its parser.
pub type LockFormat = (LockKind, fn(&str) -> Result<Lock, Malformed>);

/// The nearest lock file above a manifest. It is empty if there is none.
#[derive(Default)]
pub struct NearestLock<'p> {
    pub lock: Rc<Lock>,
    pub kind: Option<LockKind>,
    /// The lock file's folder.
    pub folder: &'p str,
    /// The manifest's folder, as a path from the lock file's.
    pub member_folder: &'p str,
}

impl NearestLock<'_> {
    /// The lock, if it holds for the package with this name. One in a folder below it may be no
    /// member of its workspace, and then gets an empty lock.
    pub fn for_package(self, name: &str) -> Rc<Lock> {
        if self.member_folder.is_empty() || self.lock.has_member(&Member::Named(name.to_owned())) {
            return self.lock;
        }
        Rc::default()
    }
}

impl<'a> Inventory<'a> {
    pub fn new(files: RepositoryFiles<'a>) -> Self {
        Self {
            files,
            found: Manifests::default(),
            locks: FxHashMap::default(),
            visited: FxHashSet::default(),
        }
    }

    pub fn finish(self) -> Manifests {
        self.found
    }

    /// Reads a manifest and hands it to `lister`, unless it has been visited before.
    pub fn visit(&mut self, path: &str, lister: Lister) {
        if !self.visited.insert(path.to_owned()) {
            return;
        }
        let Some(text) = self.read(path) else {
            return;
        };
        if let Err(malformed) = lister(self, Manifest { path, text: &text }) {
            self.report(path, malformed);
        }
    }

    pub fn visited_count(&self) -> usize {
        self.visited.len()
    }

    /// Seeks a lock file in the manifest's folder and upwards. Within one folder, the first of
    /// `formats` wins.
    pub fn nearest_lock<'p>(
        &mut self,
        manifest_path: &'p str,
        formats: &[LockFormat],
    ) -> NearestLock<'p> {
        let manifest_folder = paths::folder(manifest_path);
        for folder in paths::upwards(manifest_folder) {
            for &(kind, parse) in formats {
                let mut path = folder.to_owned();
                paths::push(&mut path, kind.file_name());
                if self.files.contains(&path) {
                    return NearestLock {
                        lock: self.lock_at(path, parse),
                        kind: Some(kind),
                        folder,
                        member_folder: manifest_folder[folder.len()..].trim_start_matches('/'),
                    };
                }
            }
        }
        NearestLock::default()
    }

    /// Parses a lock file when it is first asked for, so that a fault in it is reported once.
    fn lock_at(&mut self, path: String, parse: fn(&str) -> Result<Lock, Malformed>) -> Rc<Lock> {
        if let Some(lock) = self.locks.get(&path) {
            return Rc::clone(lock);
        }

        let mut lock = Rc::default();
        if let Some(text) = self.read(&path) {
            match parse(&text) {
                Ok(parsed) => lock = Rc::new(parsed),
                Err(malformed) => self.report(&path, malformed),
            }
        }
        self.locks.insert(path, Rc::clone(&lock));
        lock
    }

    pub fn add_dependency(&mut self, declared: DeclaredPackage) {
        self.found.declared.push(declared);
    }

    pub fn add_command(&mut self, name: &str, target: String) {
        self.add_entry_point(EntryPointKind::Command, name, target);
    }

    pub fn add_library(&mut self, name: &str, target: String) {
        self.add_entry_point(EntryPointKind::Library, name, target);
    }

    fn add_entry_point(&mut self, kind: EntryPointKind, name: &str, target: String) {
        let name = name.to_owned();
        self.found
            .entry_points
            .push(EntryPoint { kind, name, target });
    }

    pub fn report(&mut self, path: &str, malformed: Malformed) {
        // Many manifests may share one file.
        let mut known = self.found.problems.iter();
        if known.any(|problem| problem.path == path && problem.line == malformed.line) {
            return;
        }
        self.found.problems.push(ManifestProblem {
            path: path.to_owned(),
            line: malformed.line,
            reason: without_quoted_value(&malformed.reason),
        });
    }

    /// The text of a file. One that cannot be read is reported.
    fn read(&mut self, path: &str) -> Option<String> {
        match (self.files.read)(path) {
            Ok(text) => Some(text),
            Err(reason) => {
                self.found.problems.push(ManifestProblem {
                    path: path.to_owned(),
                    line: None,
                    reason,
                });
                None
            }
        }
    }
}

/// A parser's message without the value that it quotes, which may hold a token.
fn without_quoted_value(message: &str) -> String {
    if let Some((before, rest)) = message.split_once('"')
        && let Some((_value, after)) = rest.rsplit_once('"')
    {
        return format!("{}{after}", before.trim_end());
    }
    message.trim().to_owned()
}
