//! Keeps a bare repository for each URL in the cache, and fetches single commits into it.

use super::pulse::Pulse;
use super::transfer::{Failure, Transfer};
use super::{Remote, Repository, Revision, failed};
use crate::{Cache, Error, Progress, Result, Step, cache, disk};
use std::fs::{self, TryLockError};
use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Each fetch adds a pack. With more than this, starting afresh drops the old commits.
const MAX_PACKS: usize = 24;
const MAX_BYTES: usize = 2 << 30;

#[derive(Clone, Copy)]
pub struct Fetch<'a> {
    pub cache: &'a Cache,
    /// Asks the remote even for a revision that was fetched before.
    pub refresh: bool,
    /// How long the remote may stay silent.
    pub timeout: Duration,
    pub progress: Progress<'a>,
}

impl Remote {
    /// The commit that a branch, a tag or an id names there, without its history.
    pub fn revision(&self, name: &str, fetch: Fetch) -> Result<Revision> {
        let folder = fetch.cache.repository(&self.url);
        let store = folder.join("git");
        // The name is the user's text, which need not be fit for a reference or a file.
        let reference = format!("refs/fetched/{}", disk::name_for(name));
        let fetched = || {
            let revision = Repository::open(&store)?.revision(&reference)?;
            Ok(Revision {
                name: name.to_owned(),
                ..revision
            })
        };
        let entered = Cache::enter(&folder, &self.url);
        if let Some(Ok(revision)) = (!fetch.refresh).then(fetched) {
            return Ok(revision);
        }
        entered.map_err(Error::io("write to the cache", &folder))?;
        let lock = disk::open_lock(&folder.join("lock")).map_err(Error::io("lock", &folder))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            (fetch.progress)(Step::Waiting, 0, 0);
            lock.lock().map_err(Error::io("lock", &folder))?;
        }
        let packs = || cache::files_in(&store.join("objects").join("pack"), "pack").len();
        let attempt = || {
            let commit = self.transfer(&store, name, fetch)?;
            let path = store.join(&reference);
            let written = fs::create_dir_all(store.join("refs/fetched")).and_then(|()| {
                foreword_base::files::replace(&path, |file| writeln!(file, "{commit}"))
            });
            written.map_err(Error::io("write", &path))?;
            fetched()
        };
        let is_reused = (1..=MAX_PACKS).contains(&packs());
        if !is_reused {
            let _ = fs::remove_dir_all(&store);
        }
        let result = match attempt() {
            // A killed run or a bad disk may have left the copy unfit to build on.
            Err(Error::Git { .. } | Error::NotGit(_)) if is_reused => {
                fs::remove_dir_all(&store).map_err(Error::io("remove", &store))?;
                attempt()
            }
            result => result,
        };
        if packs() == 0 {
            drop(lock);
            let _ = fs::remove_dir_all(&folder);
        }
        result
    }

    /// Talks to the remote on another thread, which is left behind if it makes no progress.
    fn transfer(&self, store: &Path, name: &str, fetch: Fetch) -> Result<gix::ObjectId> {
        let pulse = Pulse::default();
        let transfer = Transfer {
            remote: self.clone(),
            store: store.to_owned(),
            name: name.to_owned(),
            timeout: fetch.timeout,
            pulse: pulse.clone(),
        };
        let (sender, receiver) = mpsc::channel();
        let action = format!("fetch {}", self.url);
        std::thread::Builder::new()
            .spawn(move || sender.send(transfer.run()))
            .map_err(failed(&action))?;
        let (mut beats, mut since) = (0, Instant::now());
        let failure = loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Ok(Ok(commit)) => return Ok(commit),
                Ok(Err(failure)) => break failure,
                Err(RecvTimeoutError::Disconnected) => break Failure::Other("a fault".to_owned()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            (fetch.progress)(Step::Fetching, pulse.bytes(), 0);
            if pulse.beats() != beats {
                (beats, since) = (pulse.beats(), Instant::now());
            }
            if pulse.bytes() > MAX_BYTES {
                break Failure::TooLarge;
            } else if since.elapsed() > fetch.timeout {
                break Failure::Silent;
            }
        };
        pulse.stop();
        let url = self.url.clone();
        let (problem, advice) = match failure {
            Failure::Other(cause) => return Err(Error::Git { action, cause }),
            Failure::UnknownRevision(advice) => {
                let advice = format!("{url} {advice}");
                return Err(Error::UnknownRevision {
                    name: name.to_owned(),
                    advice,
                });
            }
            Failure::Unreachable(cause) => (
                format!("the host is unreachable ({cause})"),
                "check the URL and the network",
            ),
            Failure::Silent => (
                format!("the host did not answer for {} s", fetch.timeout.as_secs()),
                "check the network, or raise the setting `fetch_timeout`",
            ),
            Failure::Refused => (
                "the login was refused, or none was found".to_owned(),
                "foreword never prompts, so use an ssh agent or a git credential helper, or clone \
                 the repository with git and index the folder",
            ),
            Failure::Ssh(cause) => (
                format!("ssh ended early ({cause})"),
                "check the URL, and connect once with ssh if the host's key is new",
            ),
            Failure::LoginInTheClear => (
                "a login is not sent over plain http".to_owned(),
                "use an https URL",
            ),
            Failure::NoRepository => (
                "there is no git repository there".to_owned(),
                "check the URL, and that you may read it",
            ),
            Failure::TooLarge => (
                format!("the commit is larger than {} GiB", MAX_BYTES >> 30),
                "clone the repository with git and index the folder",
            ),
        };
        Err(Error::Fetch {
            url,
            problem,
            advice,
        })
    }
}
