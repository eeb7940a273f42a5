//! Tells when a work tree is worth another look.
//!
//! An event only wakes the caller, who then compares the whole disk with the snapshot. So a lost,
//! merged or misreported event costs time, never correctness.

use crate::worktree::OWN_FOLDER;
use crate::{Error, Index, Result, WorkTree, disk, listing};
use notify::{Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// A burst has ended once it has paused for this long, and is cut off at the longest delay.
const QUIET: Duration = Duration::from_millis(40);
const LONGEST_DELAY: Duration = Duration::from_secs(1);
/// Between looks when events are expected, since some file systems send none.
const SAFETY_INTERVAL: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// Files that are not indexed, but decide which are.
const RULE_FILES: [&str; 4] = [".git", ".gitignore", ".gitmodules", "foreword.toml"];

pub struct Watcher {
    tree: WorkTree,
    /// The folders of the last listing, named from the root.
    folders: Vec<String>,
    events: Option<Events>,
    state: WatchState,
    record: PathBuf,
    /// When the caller began its last look.
    woken: Instant,
    _lock: File,
}

/// What `status` says about the watcher of a work tree.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct WatchState {
    pub running: bool,
    /// Why it polls instead of waiting for events.
    pub polling: Option<String>,
    /// Why its last update failed.
    pub failure: Option<String>,
}

struct Events {
    wakes: mpsc::Receiver<()>,
    /// Set when a folder came or went, or events were lost, so that a watch may be missing.
    is_outdated: Arc<AtomicBool>,
    _watcher: RecommendedWatcher,
}

impl Watcher {
    /// Fails if another process watches this work tree. `state` is the user's state folder.
    pub fn start(tree: &WorkTree, state: &Path, polls: bool) -> Result<Self> {
        let record = record_path(tree, state);
        let path = record.with_extension("lock");
        let lock = fs::create_dir_all(state.join("watchers")).and_then(|()| disk::open_lock(&path));
        let lock = lock.map_err(Error::io("write", &path))?;
        // `status` holds the lock for a moment.
        let is_taken = |_| {
            let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
            is_taken.then(|| std::thread::sleep(QUIET)).is_some()
        };
        if (0..5).all(is_taken) {
            return Err(Error::Watched(tree.root().to_owned()));
        }
        let polling = polls.then(|| "asked to".to_owned());
        let watcher = Self {
            tree: tree.clone(),
            folders: Vec::new(),
            events: None,
            state: WatchState {
                running: true,
                polling,
                failure: None,
            },
            record,
            woken: Instant::now(),
            _lock: lock,
        };
        watcher.save();
        Ok(watcher)
    }

    /// Records how the last update went, and tells whether that is news.
    pub fn report(&mut self, failure: Option<String>) -> bool {
        let is_news = self.state.failure != failure;
        self.state.failure = failure;
        if is_news {
            self.save();
        }
        is_news
    }

    /// Returns when the files may differ from `index`, which is None after a failed update.
    /// Gives the reason if it has just had to fall back to polling.
    pub fn wait(&mut self, index: Option<Index>) -> Option<String> {
        let mut folders = index.map_or_else(|| self.folders.clone(), |index| index.folders);
        folders.extend([String::new(), ".enola".to_owned()]);
        folders.sort_unstable();
        folders.dedup();
        let is_current = |events: &Events| !events.is_outdated.load(Relaxed);
        let mut notice = None;
        match self
            .events
            .as_ref()
            .filter(|it| is_current(it) && folders == self.folders)
        {
            Some(events) => events.wait(),
            // A large tree is polled less often, to leave the machine mostly idle.
            None if self.state.polling.is_some() => {
                std::thread::sleep(POLL_INTERVAL.max(self.woken.elapsed() * 10));
            }
            // Whatever changed before the new watches were in place is found by looking again.
            None => {
                self.events = None;
                match Events::of(&self.tree, &folders) {
                    Ok(events) => self.events = Some(events),
                    Err(error) => {
                        notice = Some(reason(&error));
                        self.state.polling = notice.clone();
                        self.save();
                    }
                }
            }
        }
        (self.folders, self.woken) = (folders, Instant::now());
        notice
    }

    /// The record serves `status` alone, so watching goes on without it.
    fn save(&self) {
        let _ = foreword_base::files::replace(&self.record, |file| {
            Ok(serde_json::to_writer(file, &self.state)?)
        });
    }
}

impl WatchState {
    /// None if the work tree was never watched.
    pub fn of(tree: &WorkTree, state: &Path) -> Option<Self> {
        let record = record_path(tree, state);
        let lock = File::open(record.with_extension("lock")).ok()?;
        let running = matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));
        Some(Self {
            running,
            ..serde_json::from_slice(&fs::read(record).ok()?).ok()?
        })
    }
}

impl Events {
    fn of(tree: &WorkTree, folders: &[String]) -> notify::Result<Self> {
        let folders: FxHashSet<_> = folders.iter().map(|name| tree.root().join(name)).collect();
        let scope = Scope {
            folders,
            own: tree.root().join(OWN_FOLDER),
            git: tree.git_rule_files(),
        };
        let git_folders = scope.git.iter().filter_map(|file| file.parent());
        // inotify pays for each folder, so it gets only those that were listed. The other systems
        // pay for each watch, and cover a whole tree with one.
        let mut watches: Vec<_> = match cfg!(any(target_os = "macos", windows)) {
            true => vec![(tree.root().to_owned(), RecursiveMode::Recursive)],
            false => (scope
                .folders
                .iter()
                .map(|it| (it.clone(), RecursiveMode::NonRecursive)))
            .collect(),
        };
        watches.extend(git_folders.map(|it| (it.to_owned(), RecursiveMode::NonRecursive)));

        // One waiting wake-up stands for any number of events.
        let (sender, wakes) = mpsc::sync_channel(1);
        let is_outdated = Arc::new(AtomicBool::new(false));
        let flag = is_outdated.clone();
        let handler = move |event: notify::Result<Event>| match scope.judge(event) {
            News::None => {}
            news => {
                flag.fetch_or(news == News::Folders, Relaxed);
                let _ = sender.try_send(());
            }
        };
        // Without the mask, reading a file to index it would be an event.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(handler, config.with_follow_symlinks(false))?;
        for (folder, mode) in watches {
            match watcher.watch(&folder, mode) {
                Err(error) if folder.read_dir().is_ok() => return Err(error),
                _ => {}
            }
        }
        Ok(Self {
            wakes,
            is_outdated,
            _watcher: watcher,
        })
    }

    fn wait(&self) {
        match self.wakes.recv_timeout(SAFETY_INTERVAL) {
            Ok(()) => {
                let started = Instant::now();
                while started.elapsed() < LONGEST_DELAY && self.wakes.recv_timeout(QUIET).is_ok() {}
            }
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                self.is_outdated.store(true, Relaxed);
                std::thread::sleep(POLL_INTERVAL);
            }
        }
    }
}

/// The paths whose events count.
struct Scope {
    folders: FxHashSet<PathBuf>,
    own: PathBuf,
    git: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum News {
    None,
    Files,
    Folders,
}

impl Scope {
    fn judge(&self, event: notify::Result<Event>) -> News {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            return News::Folders;
        };
        let kind = event.kind;
        let is_rename = matches!(
            kind,
            notify::EventKind::Modify(notify::event::ModifyKind::Name(_))
        );
        let moves = kind.is_create() || kind.is_remove() || is_rename;
        let judge = |path: &PathBuf| {
            let is_listed = || path.parent().is_some_and(|it| self.folders.contains(it));
            let matters = || {
                RULE_FILES.iter().any(|name| path.ends_with(name))
                    || listing::matters(&path.to_string_lossy().replace('\\', "/"))
                    || moves && path.is_dir()
            };
            if kind.is_access() || path.starts_with(&self.own) && !kind.is_remove() {
                News::None
            } else if self.folders.contains(path) {
                if moves { News::Folders } else { News::None }
            } else if *path == self.own || self.git.contains(path) || is_listed() && matters() {
                News::Files
            } else {
                News::None
            }
        };
        event.paths.iter().map(judge).max().unwrap_or(News::None)
    }
}

fn reason(error: &notify::Error) -> String {
    match &error.kind {
        notify::ErrorKind::MaxFilesWatch => {
            "the system's limit on watches is reached; raise fs.inotify.max_user_watches".to_owned()
        }
        _ => format!("the system sends no events: {error}"),
    }
}

fn record_path(tree: &WorkTree, state: &Path) -> PathBuf {
    state.join("watchers").join(disk::name_for(tree.root()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use notify::EventKind;
    use notify::event::{AccessKind, Flag, ModifyKind, RemoveKind};

    #[test]
    fn only_events_that_can_change_the_snapshot_are_news() {
        let folders = ["/p", "/p/src", "/p/.enola"]
            .into_iter()
            .map(PathBuf::from)
            .collect();
        let git = vec!["/p/.git/index".into()];
        let scope = Scope {
            folders,
            own: "/p/.enola/foreword".into(),
            git,
        };
        let judge = |kind, path: &str| scope.judge(Ok(Event::new(kind).add_path(path.into())));
        let write = EventKind::Modify(ModifyKind::Any);
        for path in [
            "/p/src/a.py",
            "/p/.gitignore",
            "/p/.enola/foreword.toml",
            "/p/.git/index",
        ] {
            assert_eq!(judge(write, path), News::Files, "{path}");
            assert_eq!(
                judge(EventKind::Access(AccessKind::Any), path),
                News::None,
                "{path}"
            );
        }
        for path in [
            "/p/.enola/foreword/snapshot",
            "/p/target/a.rs",
            "/p/src/a.log",
        ] {
            assert_eq!(judge(write, path), News::None, "{path}");
        }
        assert_eq!(
            judge(EventKind::Remove(RemoveKind::Any), "/p/src"),
            News::Folders
        );
        let overflow = Event::new(EventKind::Other).set_flag(Flag::Rescan);
        assert_eq!(scope.judge(Ok(overflow)), News::Folders);
    }
}
