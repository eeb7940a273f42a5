//! Writes into a work tree: never through a link, and never so that `git status` changes.

use super::git_dir::GitDir;
use super::{OWN_FOLDER, WorkTree};
use crate::listing::Hash;
use crate::{Error, Result, disk};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The right to publish in one work tree. The system takes it back from a process that dies.
pub struct Writer<'a> {
    tree: &'a WorkTree,
    /// Whether another writer had to finish first.
    pub waited: bool,
    _lock: File,
}

impl WorkTree {
    /// Creates a folder, named from the root.
    pub fn create_folder(&self, name: &str) -> Result<PathBuf> {
        let mut path = self.root.clone();
        for part in name.split('/') {
            path.push(part);
            if path.is_symlink() {
                return Err(Error::Link(path));
            }
            fs::create_dir_all(&path).map_err(Error::io("create the folder", &path))?;
        }
        Ok(path)
    }

    /// Calls `on_wait` if another writer is at work, and waits for it.
    pub(crate) fn writer(&self, on_wait: impl FnOnce()) -> Result<Writer<'_>> {
        let folder = self.create_folder(OWN_FOLDER)?;
        let rules = folder.join(".gitignore");
        if disk::read_regular(&rules)
            .ok()
            .is_none_or(|rules| rules != b"*\n")
        {
            foreword_base::files::replace(&rules, |file| file.write_all(b"*\n"))
                .map_err(Error::io("write", &rules))?;
        }
        let path = folder.join("lock");
        let lock = disk::open_lock(&path).map_err(Error::io("write", &path))?;
        // Some network drives have no locks. Renaming keeps the snapshot whole there too.
        let waited = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        if waited {
            on_wait();
            lock.lock().map_err(Error::io("lock", &path))?;
        }
        Ok(Writer {
            tree: self,
            waited,
            _lock: lock,
        })
    }
}

impl Writer<'_> {
    /// `state` is the user's state folder.
    pub fn publish(&self, state: &Path, bytes: &[u8], checksum: Hash) -> Result<()> {
        let path = self.tree.snapshot_path();
        // One name serves all writers, so a killed one leaves nothing that piles up.
        let draft = path.with_extension("new");
        let _ = fs::remove_file(&draft);
        let mut file = File::create_new(&draft).map_err(Error::io("write", &draft))?;
        let published = (|| {
            file.write_all(bytes).map_err(Error::io("write", &draft))?;
            // Some systems settle a file's time only when it is closed.
            drop(file);
            let trusted = File::open(&draft).and_then(|it| self.tree.trust(state, &it, checksum));
            trusted.map_err(Error::io("write to the state folder", state))?;
            fs::rename(&draft, &path).map_err(Error::io("replace", &path))
        })();
        published.inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}

/// Has git ignore the files `names` in `folder`, without changing a file of the user's.
pub fn keep_out_of_git(folder: &Path, names: &[&str]) -> Result<()> {
    let tree = WorkTree::at(folder)?;
    let (Some(git), Some(inside)) = (GitDir::of(&tree.root), tree.relative(folder)) else {
        return Ok(());
    };
    let inside = if inside.is_empty() {
        inside
    } else {
        inside + "/"
    };
    let unfinished = format!("{}*", foreword_base::files::DRAFT_PREFIX);
    if names
        .iter()
        .all(|name| tree.ignores(&format!("{inside}{name}")))
    {
        return Ok(());
    }
    let rules = |prefix: &str, extra: &[&str]| -> String {
        let names = names
            .iter()
            .chain(extra)
            .map(|name| format!("/{prefix}{name}\n"));
        format!("# Written by foreword.\n{}", names.collect::<String>())
    };
    let own = folder.join(".gitignore");
    if !inside.is_empty() && own.symlink_metadata().is_err() {
        let rules = rules("", &[&unfinished, ".gitignore"]);
        return foreword_base::files::replace(&own, |file| file.write_all(rules.as_bytes()))
            .map_err(Error::io("write", &own));
    }
    let escape = |c: char| "\\*?[".contains(c).then_some('\\').into_iter().chain([c]);
    let rules = rules(
        &inside.chars().flat_map(escape).collect::<String>(),
        &[&unfinished],
    );
    let path = git.exclude_file();
    let append = || -> io::Result<()> {
        if fs::read_to_string(&path).is_ok_and(|text| text.contains(&rules)) {
            return Ok(());
        }
        fs::create_dir_all(git.common.join("info"))?;
        write!(
            File::options().create(true).append(true).open(&path)?,
            "\n{rules}"
        )
    };
    append().map_err(Error::io("write", &path))
}
