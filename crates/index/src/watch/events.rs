//! Subscribes to the file system's events for a work tree, and waits for a burst of them to end.

use super::relevance::{Change, WatchedPaths};
use crate::worktree::{OWN_FOLDER, WorkTree};
use notify::{Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// A burst has ended once it has paused for this long.
const BURST_PAUSE: Duration = Duration::from_millis(40);
/// A burst that goes on for longer is not waited out.
const LONGEST_BURST: Duration = Duration::from_secs(1);
/// The longest wait for an event, since some file systems accept a watch and then send none.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// The shortest pause between updates when there are no events.
pub const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Watches on a fixed set of folders.
pub struct EventWatch {
    wake_ups: Receiver<()>,
    is_outdated: Arc<AtomicBool>,
    _watcher: RecommendedWatcher,
}

impl EventWatch {
    /// `folders` are named from the root.
    pub fn start(tree: &WorkTree, folders: &[String]) -> notify::Result<Self> {
        let root = tree.root();
        let watched = WatchedPaths {
            folders: folders.iter().map(|name| root.join(name)).collect(),
            own_folder: root.join(OWN_FOLDER),
            git_files: tree.git_rule_files(),
        };
        let watches = watches_for(root, &watched);

        // One waiting wake-up stands for any number of events.
        let (sender, wake_ups) = mpsc::sync_channel(1);
        let is_outdated = Arc::new(AtomicBool::new(false));
        let outdated_flag = Arc::clone(&is_outdated);
        let handler = move |event: notify::Result<Event>| {
            let Some(change) = watched.change_of(event) else {
                return;
            };
            if change == Change::Folders {
                outdated_flag.store(true, Relaxed);
            }
            let _ = sender.try_send(());
        };

        // Without the mask, reading a file to index it would be an event.
        let config = notify::Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(handler, config)?;
        for (folder, mode) in watches {
            // A folder that is missing or cannot be read needs no watch.
            if let Err(error) = watcher.watch(&folder, mode)
                && folder.read_dir().is_ok()
            {
                return Err(error);
            }
        }

        Ok(Self {
            wake_ups,
            is_outdated,
            _watcher: watcher,
        })
    }

    /// Whether a folder came or went, or events were lost, so that a watch may be missing.
    pub fn is_outdated(&self) -> bool {
        self.is_outdated.load(Relaxed)
    }

    /// Returns after the next burst of events, or after [`LONGEST_WAIT`].
    pub fn wait(&self) {
        match self.wake_ups.recv_timeout(LONGEST_WAIT) {
            Ok(()) => self.wait_out_burst(),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                self.is_outdated.store(true, Relaxed);
                std::thread::sleep(POLL_INTERVAL);
            }
        }
    }

    fn wait_out_burst(&self) {
        let started = Instant::now();
        while started.elapsed() < LONGEST_BURST {
            if self.wake_ups.recv_timeout(BURST_PAUSE).is_err() {
                return;
            }
        }
    }
}

/// inotify pays for each folder, so it gets only those that were listed. The other systems pay for
/// each watch, and cover a whole tree with one.
fn watches_for(root: &Path, watched: &WatchedPaths) -> Vec<(PathBuf, RecursiveMode)> {
    let mut watches = Vec::new();
    if cfg!(any(target_os = "macos", windows)) {
        watches.push((root.to_owned(), RecursiveMode::Recursive));
    } else {
        for folder in &watched.folders {
            watches.push((folder.clone(), RecursiveMode::NonRecursive));
        }
    }
    for git_folder in watched.git_files.iter().filter_map(|file| file.parent()) {
        watches.push((git_folder.to_owned(), RecursiveMode::NonRecursive));
    }
    watches
}

/// Words a failure of [`EventWatch::start`] for the user.
pub fn why_no_events(error: &notify::Error) -> String {
    match &error.kind {
        notify::ErrorKind::MaxFilesWatch => {
            "the system's limit on watches is reached; raise fs.inotify.max_user_watches".to_owned()
        }
        _ => format!("the system sends no events: {error}"),
    }
}
