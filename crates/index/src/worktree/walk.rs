//! Lists a work tree: the files that git tracks, and the untracked ones that it does not ignore.
//!
//! Folders are read in parallel under git's ignore rules. Git's index is opened only to look for
//! tracked files behind those rules.

use super::git_dir::GitDir;
use super::rules::Rules;
use super::{OWN_FOLDER, WorkTree};
use crate::listing::{self, Hash, Listed, Listing};
use crate::{Filter, Result, disk};
use std::fs::{self, DirEntry, Metadata};
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

struct Walk<'a> {
    root: &'a Path,
    filter: &'a Filter,
    started: SystemTime,
    found: Mutex<Found>,
}

#[derive(Default)]
struct Found {
    listing: Listing,
    /// Ignored files, and ignored folders with a slash at the end.
    ignored: Vec<String>,
    /// The root of each repository, as a prefix.
    repositories: Vec<(String, GitDir)>,
}

impl WorkTree {
    pub(crate) fn list(&self, filter: &Filter) -> Result<Listing> {
        fs::read_dir(&self.root).map_err(crate::Error::io("read", &self.root))?;
        let started = SystemTime::now();
        let walk = Walk {
            root: &self.root,
            filter,
            started,
            found: Mutex::default(),
        };
        rayon::scope(|scope| walk.folder(scope, String::new(), Rules::default()));
        let mut found = std::mem::take(&mut *walk.found.lock().expect("no walker panics"));
        for (prefix, git) in &found.repositories {
            walk.add_tracked(prefix, git, &found.ignored, &mut found.listing);
        }
        found.listing.finish()
    }
}

impl Walk<'_> {
    /// `prefix` is empty or ends in a slash.
    fn folder<'s>(&'s self, scope: &rayon::Scope<'s>, prefix: String, rules: Rules) {
        let mut here = Found::default();
        let inner = self.read_folder(&prefix, rules, &mut here);
        let mut found = self.found.lock().expect("no walker panics");
        found.listing.append(here.listing);
        found.ignored.extend(here.ignored);
        found.repositories.extend(here.repositories);
        if found.listing.sources.len() <= listing::MAX_FILES {
            drop(found);
            for (prefix, rules) in inner {
                scope.spawn(move |scope| self.folder(scope, prefix, rules));
            }
        }
    }

    /// Returns the folders to enter next.
    fn read_folder(
        &self,
        prefix: &str,
        mut rules: Rules,
        here: &mut Found,
    ) -> Vec<(String, Rules)> {
        let (folder, name) = (self.root.join(prefix), prefix.trim_end_matches('/'));
        let entries = match fs::read_dir(&folder) {
            Ok(entries) => entries
                .flatten()
                .map(|it| (it.file_name(), it))
                .collect::<Vec<_>>(),
            Err(error) => {
                if !disk::is_missing(&error) {
                    here.listing.leave_out(name, disk::unreadable(&error));
                }
                return Vec::new();
            }
        };
        let holds = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        if let Some(git) = holds(".git").then(|| GitDir::of(&folder)).flatten() {
            if git.is_linked() && !prefix.is_empty() {
                here.listing.leave_out(name, "another work tree");
                return Vec::new();
            }
            rules = Rules::of_repository(&git, prefix);
            here.repositories.push((prefix.to_owned(), git));
        }
        if holds(".gitignore") {
            rules = rules.with_file(&folder.join(".gitignore"), prefix);
        }
        if holds(".gitmodules") {
            self.note_empty_submodules(prefix, &mut here.listing);
        }
        here.listing.folders.push(name.to_owned());
        let (mut inner, mut path) = (Vec::new(), prefix.to_owned());
        for (name, entry) in entries.iter().filter(|(name, _)| name != ".git") {
            path.truncate(prefix.len());
            path.push_str(&name.to_string_lossy());
            if self.visit(&path, entry, name.to_str().is_some(), &rules, here) {
                inner.push((format!("{path}/"), rules.clone()));
            }
        }
        inner
    }

    /// Files one entry, and tells whether it is a folder to enter.
    fn visit(
        &self,
        path: &str,
        entry: &DirEntry,
        is_utf8: bool,
        rules: &Rules,
        here: &mut Found,
    ) -> bool {
        let Ok(kind) = entry.file_type() else {
            return false;
        };
        let is_folder = kind.is_dir();
        let matters = match is_folder {
            true => !path.ends_with(OWN_FOLDER),
            false => listing::matters(path) || kind.is_symlink() && entry.path().is_dir(),
        };
        if !matters {
            return false;
        }
        if rules.ignore(path, is_folder) {
            here.ignored.push(if is_folder {
                format!("{path}/")
            } else {
                path.to_owned()
            });
        } else if !is_utf8 {
            here.listing.leave_out(path, "the name is not UTF-8");
        } else if here.listing.admits(self.filter, path, is_folder) {
            if is_folder {
                return true;
            }
            self.add(path, entry.metadata(), &mut here.listing);
        }
        false
    }

    fn add(&self, path: &str, metadata: std::io::Result<Metadata>, listing: &mut Listing) {
        match metadata {
            Ok(it) if it.is_symlink() => listing.leave_out(path, "symbolic link"),
            Ok(it) if !it.is_file() => listing.leave_out(path, "not a regular file"),
            Ok(it) => listing.add(Listed {
                path: path.to_owned(),
                size: it.len(),
                stamp: stamp(path, &it, self.started),
                object: None,
            }),
            Err(error) if disk::is_missing(&error) => {}
            Err(error) => listing.leave_out(path, disk::unreadable(&error)),
        }
    }

    /// Adds the files that git tracks although a rule ignores them.
    fn add_tracked(&self, prefix: &str, git: &GitDir, ignored: &[String], listing: &mut Listing) {
        let mut ignored = ignored
            .iter()
            .filter_map(|path| path.strip_prefix(prefix))
            .peekable();
        if ignored.peek().is_none() {
            return;
        }
        let tracked = match git.tracked() {
            Ok(tracked) => tracked,
            Err(reason) => return listing.leave_out(&format!("{prefix}.git/index"), reason),
        };
        for start in ignored {
            let first = tracked.partition_point(|name| name.as_str() < start);
            let is_behind = |name: &&String| match start.ends_with('/') {
                true => name.starts_with(start),
                false => *name == start,
            };
            for name in tracked[first..].iter().take_while(is_behind) {
                let path = format!("{prefix}{name}");
                let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
                if folders.all(|folder| listing.admits(self.filter, folder, true))
                    && listing.admits(self.filter, &path, false)
                    && let Some((folder, _)) = path.rsplit_once('/').or(Some(("", "")))
                    // Neither a link nor `..` may lead out of the tree.
                    && let full = self.root.join(folder)
                    && disk::real_path(&full).is_ok_and(|real| real == full)
                {
                    listing.folders.push(folder.to_owned());
                    self.add(&path, self.root.join(&path).symlink_metadata(), listing);
                }
            }
        }
    }

    fn note_empty_submodules(&self, prefix: &str, listing: &mut Listing) {
        let folder = self.root.join(prefix);
        let Ok(bytes) = disk::read_regular(&folder.join(".gitmodules")) else {
            return;
        };
        for line in String::from_utf8_lossy(&bytes).lines() {
            if let Some((key, value)) = line.split_once('=')
                && key.trim() == "path"
                && let path = value.trim().trim_matches('"')
                && folder
                    .join(path)
                    .read_dir()
                    .is_ok_and(|mut it| it.next().is_none())
            {
                listing.leave_out(&format!("{prefix}{path}"), crate::git::SUBMODULE);
            }
        }
    }
}

/// Stands for a file's content until it is written again. A second write within one tick of the
/// file system's clock could leave the same times, so a file that young has no stamp.
fn stamp(path: &str, metadata: &Metadata, now: SystemTime) -> Option<Hash> {
    let modified = metadata
        .modified()
        .ok()?
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    // Unlike the time of modification, the time of the last change cannot be set back.
    #[cfg(unix)]
    let (changed, inode) = {
        use std::os::unix::fs::MetadataExt;
        let seconds = metadata.ctime().try_into().unwrap_or_default();
        (
            Duration::new(seconds, metadata.ctime_nsec() as u32),
            metadata.ino(),
        )
    };
    #[cfg(not(unix))]
    let (changed, inode) = (modified, 0u64);
    if !is_settled(changed, now) || !is_settled(modified, now) {
        return None;
    }
    let numbers = [
        metadata.len(),
        modified.as_nanos() as u64,
        changed.as_nanos() as u64,
        inode,
    ];
    Some(listing::hash_of([
        path.as_bytes(),
        bytemuck::bytes_of(&numbers),
    ]))
}

fn is_settled(time: Duration, now: SystemTime) -> bool {
    // Whole seconds betray a coarse clock, and FAT counts in twos.
    let tick = Duration::from_millis(if time.subsec_nanos() == 0 { 2050 } else { 50 });
    now.duration_since(UNIX_EPOCH)
        .is_ok_and(|now| time.saturating_add(tick) < now)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_no_stamp_until_its_clock_has_ticked() {
        let at = |millis| UNIX_EPOCH + Duration::from_millis(millis);
        let (fine, coarse) = (Duration::from_millis(10_123), Duration::from_secs(10));
        assert!(!is_settled(fine, at(10_130)) && is_settled(fine, at(10_200)));
        assert!(!is_settled(coarse, at(11_900)) && is_settled(coarse, at(12_100)));
        assert!(!is_settled(fine, at(5_000)));
    }
}
