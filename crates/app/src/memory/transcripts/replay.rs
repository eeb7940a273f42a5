//! Turns a recorded session into the entries that the hook would have stored.

use super::find::RecordedSession;
use crate::capture::{Policy, ProjectFiles, SessionState, Stamp, capture};
use foreword_agent::{EventKind, OwnCall, RecordedEvent, Skipped, Transcript};
use foreword_base::paths;
use foreword_grammars::content_hash;
use foreword_memory::{Entry, Time, entry_id_for};
use std::io;
use std::path::{Path, PathBuf};

/// Which events are stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    All,
    PromptsAndRejections,
}

pub struct Replay<'a> {
    pub policy: &'a Policy,
    /// See [`Stamp::project`].
    pub project: &'a str,
    pub wanted: Wanted,
}

/// The project as an event's record shows it. Today's files are not those that the event met.
struct RecordedFiles<'a> {
    root: &'a Path,
    event: &'a RecordedEvent,
}

impl Replay<'_> {
    /// The entries in order, and the lines that were skipped.
    pub fn session(&self, session: &RecordedSession) -> io::Result<(Vec<Entry>, Skipped)> {
        let mut entries = Vec::new();
        let mut skipped = Skipped::default();
        for transcript in &session.transcripts {
            let skipped_here = self.transcript(transcript, session, &mut entries)?;
            skipped.torn += skipped_here.torn;
            skipped.unknown += skipped_here.unknown;
        }
        // A subagent's calls go between those of the main thread.
        entries.sort_by_key(|entry| entry.time);
        Ok((entries, skipped))
    }

    fn transcript(
        &self,
        transcript: &Transcript,
        session: &RecordedSession,
        entries: &mut Vec<Entry>,
    ) -> io::Result<Skipped> {
        let mut time = Time::default();
        let mut is_muted = false;
        let changed = transcript.path.metadata()?.modified()?;
        transcript.read(|event| {
            // A file's times are not always in order, but its lines are.
            time = time.max(event.time.parse().unwrap_or_default());
            if time == Time::default() {
                time = changed.into();
            }
            let is_typed = matches!(
                event.kind,
                EventKind::Prompt(_) | EventKind::Rejected { .. }
            );
            let is_wanted = is_typed || self.wanted == Wanted::All;
            is_muted &= !matches!(event.kind, EventKind::Prompt(_));

            let stamp = Stamp {
                id: entry_id_for(&format!("transcript {}", event.key)),
                time,
                session: session.id.clone(),
                project: self.project.to_owned(),
            };
            let files = RecordedFiles {
                root: &session.root,
                event: &event,
            };
            let captured = capture(&event.kind, is_wanted.then_some(self.policy), stamp, &files);
            is_muted |= captured.own_call == Some(OwnCall::Forget);
            let state = SessionState {
                is_muted,
                has_journal: false,
            };
            entries.extend(captured.entry.filter(|entry| state.admits(entry)));
        })
    }
}

impl ProjectFiles for RecordedFiles<'_> {
    fn root(&self) -> &Path {
        self.root
    }

    fn branch(&self) -> Option<String> {
        self.event.branch.clone()
    }

    /// A link to a private file is most likely still what it was.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.root.join(path).canonicalize().ok()
    }

    fn repository_path(&self, file: &Path) -> Option<String> {
        self.repository_folder(file)
            .filter(|path| !path.is_empty() && !file.is_dir())
    }

    fn repository_folder(&self, folder: &Path) -> Option<String> {
        let inside = folder.strip_prefix(self.root).ok()?;
        paths::join("", &inside.to_str()?.replace('\\', "/"))
    }

    fn content_hash(&self, _: &str) -> Option<[u8; 16]> {
        Some(content_hash(self.event.edited_text.as_ref()?.as_bytes()))
    }

    fn text(&self, _: &str) -> Option<String> {
        self.event.edited_text.clone()
    }
}
