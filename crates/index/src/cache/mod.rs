//! This user's caches. All of them can be made again, so damage costs time and nothing else.
//!
//! `projects/` has a folder for each repository, with the facts of its files, the stamps and
//! links of each work tree, and the snapshots of revisions. `repositories/` has what was fetched.

pub(crate) mod facts;
pub(crate) mod pack;
pub(crate) mod stamps;

use crate::listing::{self, Hash};
use crate::{Error, Result, Source, WorkTree, disk};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};
use std::{fs, io};

const PROJECTS: &str = "projects";
const REPOSITORIES: &str = "repositories";
/// Names what a folder is for. Its time tells when the folder was last used.
const ORIGIN: &str = "origin";
/// How many files of each kind a project keeps.
const KEPT: [(&str, usize); 4] = [("snapshot", 8), ("seen", 8), ("stamps", 32), ("links", 32)];

/// Labels what this very build wrote. Two builds may differ and still claim one version.
pub(crate) static BUILD: LazyLock<Hash> = LazyLock::new(|| {
    // Linkers put a build id in the header, and copies of one binary share it.
    let mut head = Vec::with_capacity(4096);
    let size = std::env::current_exe()
        .and_then(fs::File::open)
        .and_then(|binary| {
            io::Read::read_to_end(&mut io::Read::take(&binary, 4096), &mut head)?;
            Ok(binary.metadata()?.len())
        });
    listing::hash_of([
        format!("{} {:?}", foreword_grammars::VERSION, size.ok()).as_bytes(),
        &head,
    ])
});

#[derive(Clone, Debug)]
pub struct Cache {
    pub folder: PathBuf,
    /// The size in bytes above which the least recently used entries are removed.
    pub limit: u64,
}

/// All that is cached for one repository.
#[derive(Debug)]
pub struct CacheEntry {
    /// A URL without credentials, or a folder.
    pub origin: String,
    pub is_fetched: bool,
    pub bytes: u64,
    pub used: SystemTime,
    folders: Vec<PathBuf>,
}

impl Cache {
    pub(crate) fn project(&self, project: &Path) -> PathBuf {
        self.folder.join(PROJECTS).join(disk::name_for(project))
    }

    pub(crate) fn repository(&self, url: &str) -> PathBuf {
        self.folder.join(REPOSITORIES).join(disk::name_for(url))
    }

    /// Creates one of the folders above, and marks it as just used.
    pub(crate) fn enter(folder: &Path, origin: &str) -> io::Result<()> {
        let marker = fs::File::options().write(true).open(folder.join(ORIGIN));
        if marker
            .and_then(|file| file.set_modified(SystemTime::now()))
            .is_ok()
        {
            return Ok(());
        }
        // The code of private repositories is kept here.
        foreword_base::files::make_private_folder(folder)?;
        fs::write(folder.join(ORIGIN), origin)
    }

    /// The origin of the entry that serves a work tree.
    pub fn origin_of(tree: &WorkTree) -> String {
        shown(&Source::Tree(tree.clone()).project())
    }

    /// The most recently used first.
    pub fn entries(&self) -> Vec<CacheEntry> {
        let read = |kind: &str| -> Vec<_> {
            let folders = fs::read_dir(self.folder.join(kind))
                .into_iter()
                .flatten()
                .flatten();
            folders
                .map(|it| CacheEntry::at(it.path(), kind == REPOSITORIES))
                .collect()
        };
        let mut entries = read(REPOSITORIES);
        for project in read(PROJECTS) {
            // The facts of a fetched repository count as part of it.
            let name = Path::new(&project.origin)
                .parent()
                .and_then(Path::file_name);
            match entries
                .iter_mut()
                .find(|it| it.is_fetched && it.folders[0].file_name() == name)
            {
                Some(fetched) => {
                    fetched.bytes += project.bytes;
                    fetched.used = fetched.used.max(project.used);
                    fetched.folders.extend(project.folders);
                }
                None => entries.push(project),
            }
        }
        for entry in entries.iter_mut().filter(|entry| !entry.is_fetched) {
            entry.origin = shown(Path::new(&entry.origin));
        }
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.used));
        entries
    }

    /// Removes old files of `project`, then whole entries until the limit is met. The entry of
    /// `project` stays even if it alone is larger.
    pub(crate) fn trim(&self, project: &Path) {
        for (extension, kept) in KEPT {
            let mut files = files_in(project, extension);
            files.sort_by_cached_key(|path| std::cmp::Reverse(modified(path)));
            files
                .iter()
                .skip(kept)
                .for_each(|path| drop(fs::remove_file(path)));
        }
        for file in fs::read_dir(project).into_iter().flatten().flatten() {
            if file
                .file_name()
                .to_string_lossy()
                .starts_with(foreword_base::files::DRAFT_PREFIX)
                && modified(&file.path())
                    .elapsed()
                    .is_ok_and(|age| age > Duration::from_secs(600))
            {
                let _ = fs::remove_file(file.path());
            }
        }
        let entries = self.entries();
        let mut total: u64 = entries.iter().map(|entry| entry.bytes).sum();
        for entry in entries
            .iter()
            .rev()
            .filter(|it| !it.folders.iter().any(|it| it == project))
        {
            if total > self.limit && entry.remove().is_ok() {
                total -= entry.bytes;
            }
        }
    }
}

impl CacheEntry {
    fn at(folder: PathBuf, is_fetched: bool) -> Self {
        let marker = folder.join(ORIGIN);
        let origin = fs::read_to_string(&marker).unwrap_or_else(|_| folder.display().to_string());
        let (bytes, used) = (size_of_folder(&folder), modified(&marker));
        Self {
            origin,
            is_fetched,
            bytes,
            used,
            folders: vec![folder],
        }
    }

    /// Fails while a fetch is writing to it.
    pub fn remove(&self) -> Result<()> {
        for folder in &self.folders {
            if let Ok(lock) = fs::File::open(folder.join("lock"))
                && let Err(fs::TryLockError::WouldBlock) = lock.try_lock()
            {
                return Err(Error::io("remove", folder)(io::Error::other(
                    "it is in use",
                )));
            }
            match fs::remove_dir_all(folder) {
                Err(error) if disk::is_missing(&error) => {}
                removed => removed.map_err(Error::io("remove", folder))?,
            }
        }
        Ok(())
    }
}

/// A repository is known by its main work tree rather than by its git folder.
fn shown(project: &Path) -> String {
    project
        .parent()
        .filter(|_| project.ends_with(".git"))
        .unwrap_or(project)
        .display()
        .to_string()
}

pub(crate) fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == extension))
        .collect()
}

fn modified(path: &Path) -> SystemTime {
    path.metadata()
        .and_then(|it| it.modified())
        .unwrap_or(SystemTime::UNIX_EPOCH)
}

fn size_of_folder(folder: &Path) -> u64 {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let sizes = entries.filter_map(|entry| {
        let metadata = entry.metadata().ok()?;
        Some(if metadata.is_dir() {
            size_of_folder(&entry.path())
        } else {
            metadata.len()
        })
    });
    sizes.sum()
}
