//! Every file of a work tree, whether it is code or not, and which of them differ from a commit.

use super::git_dir::GitDir;
use super::rules::Rules;
use super::{OWN_FOLDER, WorkTree};
use crate::{Error, Filter, Result, Revision, disk};
use gix::ObjectId;
use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::time::UNIX_EPOCH;

const MAX_COMPARED_BYTES: u64 = 256 << 20;

impl WorkTree {
    /// The regular files that git tracks or does not ignore, less those that `filter` excludes.
    pub(crate) fn files(&self, filter: &Filter) -> BTreeSet<String> {
        let mut files = BTreeSet::new();
        let mut folders = vec![(String::new(), Rules::default())];
        while let Some((prefix, mut rules)) = folders.pop() {
            let folder = self.root.join(&prefix);
            match GitDir::of(&folder) {
                Some(git) if git.is_linked() && !prefix.is_empty() => continue,
                Some(git) => rules = Rules::of_repository(&git, &prefix),
                None => {}
            }
            rules = rules.with_file(&folder.join(".gitignore"), &prefix);
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else {
                    continue;
                };
                let path = format!("{prefix}{}", name.to_string_lossy());
                if name == ".git"
                    || path.ends_with(OWN_FOLDER)
                    || rules.ignore(&path, kind.is_dir())
                    || filter.reason(&path, kind.is_dir()).is_some()
                {
                    continue;
                }
                if kind.is_dir() {
                    folders.push((path + "/", rules.clone()));
                } else if kind.is_file() {
                    files.insert(path);
                }
            }
        }
        let Some(index) = self.git_index() else {
            return files;
        };
        for name in index
            .entries()
            .iter()
            .filter_map(|it| str::from_utf8(it.path(&index)).ok())
        {
            let is_file = || {
                self.root
                    .join(name)
                    .symlink_metadata()
                    .is_ok_and(|it| it.is_file())
            };
            let mut folders = name.match_indices('/').map(|(end, _)| (&name[..end], true));
            if !files.contains(name)
                && folders.all(|(folder, is_folder)| filter.reason(folder, is_folder).is_none())
                && filter.reason(name, false).is_none()
                && is_file()
            {
                files.insert(name.to_owned());
            }
        }
        files
    }

    pub(crate) fn read_up_to(&self, name: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let (path, mut bytes) = (self.root.join(name), Vec::new());
        // A tracked file's folder may have become a link.
        if !disk::real_path(&path).is_ok_and(|real| real.starts_with(&self.root)) {
            return Err(Error::Link(path));
        }
        let read =
            disk::open_regular(&path).and_then(|it| it.take(limit + 1).read_to_end(&mut bytes));
        Ok((read.map_err(Error::io("read", &path))? as u64 <= limit).then_some(bytes))
    }

    fn git_index(&self) -> Option<gix::index::File> {
        GitDir::of(&self.root)?.index().ok().flatten()
    }

    /// The files that are added, removed or edited since `base`, outside inner repositories.
    pub(crate) fn changed_files(&self, base: &Revision) -> Result<BTreeSet<String>> {
        let (filter, index) = (Filter::default(), self.git_index());
        let (mut changed, before) = (self.files(&filter), base.files(&filter)?);
        for (name, id) in before {
            let entry = index
                .as_ref()
                .and_then(|index| index.entry_by_path(name.as_str().into()));
            let entry = entry.filter(|entry| entry.id == id);
            let written = index
                .as_ref()
                .map_or(0, |index| index.timestamp().unix_seconds());
            // Git's own record spares the read, and knows what filters such as LFS make of a file.
            let is_recorded = entry.is_some_and(|entry| {
                entry
                    .flags
                    .contains(gix::index::entry::Flags::SKIP_WORKTREE)
                    || i64::from(entry.stat.mtime.secs) < written && self.has_stat(&name, entry)
            });
            if is_recorded || changed.contains(&name) && self.holds_blob(&name, id) {
                changed.remove(&name);
            } else {
                changed.insert(name);
            }
        }
        changed.retain(|name| !self.is_in_inner_repository(name));
        Ok(changed)
    }

    fn has_stat(&self, name: &str, entry: &gix::index::Entry) -> bool {
        let Ok(file) = self.root.join(name).symlink_metadata() else {
            return false;
        };
        let time = file
            .modified()
            .ok()
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let recorded = (entry.stat.mtime.secs, entry.stat.mtime.nsecs);
        file.len() == u64::from(entry.stat.size)
            && time.is_some_and(|time| (time.as_secs() as u32, time.subsec_nanos()) == recorded)
    }

    /// Whatever its line ends. A file too large to read counts as different.
    fn holds_blob(&self, name: &str, id: ObjectId) -> bool {
        let Ok(Some(bytes)) = self.read_up_to(name, MAX_COMPARED_BYTES) else {
            return false;
        };
        let is_blob = |bytes: &[u8]| {
            gix::objs::compute_hash(id.kind(), gix::objs::Kind::Blob, bytes)
                .is_ok_and(|it| it == id)
        };
        is_blob(&bytes) || is_blob(&gix::bstr::ByteSlice::replace(&bytes[..], "\r\n", "\n"))
    }
}
