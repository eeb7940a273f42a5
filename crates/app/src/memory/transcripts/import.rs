//! Stores what is new in a project's transcripts.

use super::find::{RecordedSession, find, root_for};
use super::replay::{Replay, Wanted};
use crate::capture::Policy;
use crate::memory::open::Memory;
use crate::memory::write::promote_or_warn;
use crate::notices::Notices;
use crate::reporter;
use crate::summary::memories;
use anyhow::{Result, ensure};
use foreword_agent::Transcript;
use foreword_base::text::{counted, printable};
use foreword_index::{Phase, WorkTree};
use foreword_memory::{Dataset, Entry, Kind, SessionImport, Store};
use rayon::prelude::*;
use serde::Serialize;
use std::fmt;
use std::path::Path;

/// So many sessions are read side by side, and are in memory at once.
const BATCH: usize = 32;
/// A running session's transcript is read after each turn, unless it is larger than this.
const MAX_RUNNING_BYTES: u64 = 32 << 20;

#[derive(Default, Serialize)]
pub struct ImportedSessions {
    /// The sessions that had anything new.
    sessions: usize,
    /// The new memories.
    imported: usize,
    /// The memories that were stored or forgotten before.
    known: usize,
    other_projects: usize,
    torn_lines: usize,
    unknown_records: usize,
    /// The sessions whose files could not be read.
    unreadable: usize,
}

/// Reads this project's sessions from `place`, or else from where the agents keep them.
pub fn import_transcripts(
    memory: &Memory,
    place: Option<&Path>,
    notices: &mut dyn Notices,
) -> Result<ImportedSessions> {
    ensure!(
        memory.settings.capture,
        "the setting `capture` is off, so no session is stored; turn it on for this command"
    );
    let policy = Policy::of(&memory.settings)?;
    let mut found = find(&memory.tree, place, notices)?;
    let mut counts = ImportedSessions {
        other_projects: found.of_other_projects,
        ..ImportedSessions::default()
    };
    if found.sessions.is_empty() {
        return Ok(counts);
    }

    let project = memory.entry(Kind::Prompt, String::new()).project;
    let replay = Replay {
        policy: &policy,
        project: &project,
        wanted: Wanted::All,
    };
    // What was said before the project was connected does not go to the team.
    let store = match memory.store.dataset {
        Dataset::Team { .. } => memory
            .stores
            .store(Dataset::Project(memory.project.clone())),
        _ => memory.store.clone(),
    };
    let stores = stores_of_hook(memory);
    let mut writer = store.writer()?;
    let mut import = SessionImport::new(&stores)?;

    // A fork repeats the events of its parent. So the sessions that the hook saw come first, and
    // rule out theirs.
    found.sessions.sort_by_cached_key(|session| {
        !memory.sessions.get(&session.id).is_known() && !import.has_had(&session.id)
    });
    let progress = reporter::start_progress();
    for (number, batch) in found.sessions.chunks(BATCH).enumerate() {
        let replayed: Vec<_> = batch
            .par_iter()
            .map(|session| replay.session(session))
            .collect();
        for (index, (session, replayed)) in batch.iter().zip(replayed).enumerate() {
            progress(
                Phase::Importing,
                number * BATCH + index,
                found.sessions.len(),
            );
            let (entries, skipped) = match replayed {
                Ok(replayed) => replayed,
                Err(error) => {
                    let path = session.transcripts[0].path.to_string_lossy();
                    notices.warn(format!("cannot read {}: {error}", printable(&path)));
                    counts.unreadable += 1;
                    continue;
                }
            };
            let total = entries.len();
            let added = if was_left_out(memory, &stores, &session.id) {
                import.leave_out(&entries);
                0
            } else {
                import.add(&mut writer, entries)?
            };
            counts.sessions += usize::from(added > 0);
            counts.imported += added;
            counts.known += total - added;
            counts.torn_lines += skipped.torn;
            counts.unknown_records += skipped.unknown;
        }
    }
    import.finish(&writer)?;
    promote_or_warn(&mut writer, notices);

    let limit = memory.settings.capture_size;
    if limit > 0 && store.bytes()? >> 20 >= limit {
        notices.warn(format!(
            "the sessions take more than {limit} MiB, so the oldest will expire; raise `capture_size` to keep them"
        ));
    }
    Ok(counts)
}

/// Stores the reasons that the user gave for rejecting tool calls in a running session.
pub fn import_rejections(memory: &Memory, path: &Path) -> Result<()> {
    let is_small = path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() <= MAX_RUNNING_BYTES);
    if !memory.settings.capture || !is_small {
        return Ok(());
    }
    let Some(transcript) = Transcript::open(path)? else {
        return Ok(());
    };
    let Some(root) = root_for(&transcript.origin.folder, &memory.tree) else {
        return Ok(());
    };
    let session = RecordedSession {
        id: transcript.origin.session.clone(),
        transcripts: vec![transcript],
        root,
    };
    let replay = Replay {
        policy: &Policy::of(&memory.settings)?,
        project: &memory.entry(Kind::Prompt, String::new()).project,
        wanted: Wanted::PromptsAndRejections,
    };
    let (entries, _) = replay.session(&session)?;
    if !entries.iter().any(Entry::is_rejection) || !memory.store.has_session(&session.id) {
        return Ok(());
    }

    let stores = [memory.store.clone()];
    let mut writer = memory.store.writer()?;
    let mut import = SessionImport::new(&stores)?;
    import.add_rejections(&mut writer, entries)?;
    Ok(import.finish(&writer)?)
}

/// How many sessions of the work tree the agents have recorded.
pub fn count_transcripts(tree: &WorkTree) -> usize {
    find(tree, None, &mut Vec::new()).map_or(0, |found| found.sessions.len())
}

/// The stores into which the hook may have captured this project's sessions.
fn stores_of_hook(memory: &Memory) -> Vec<Store> {
    let mut stores = memory.visible();
    for store in memory.stores_of(&memory.project) {
        if stores.iter().all(|known| known.dataset != store.dataset) {
            stores.push(store);
        }
    }
    stores
}

/// Whether the hook saw the session and none of it is stored here. Then capture was off, or it went
/// to another dataset, or it was forgotten.
fn was_left_out(memory: &Memory, stores: &[Store], session: &str) -> bool {
    memory.sessions.get(session).is_known()
        && !stores.iter().any(|store| store.has_session(session))
}

impl fmt::Display for ImportedSessions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.imported, self.known) {
            (0, 0) => write!(f, "No session of this project was found")?,
            (0, _) => write!(f, "Nothing is new")?,
            _ => write!(
                f,
                "Imported {} from {}",
                memories(self.imported),
                counted(self.sessions, "session")
            )?,
        }
        if self.known > 0 {
            write!(f, "; {} stored or forgotten before", self.known)?;
        }
        write!(f, ".")?;

        let mut skipped = Vec::new();
        for (count, noun, rest) in [
            (self.other_projects, "session", " of other projects"),
            (self.unreadable, "unreadable session", ""),
            (self.torn_lines, "torn line", ""),
            (self.unknown_records, "unknown record", ""),
        ] {
            if count > 0 {
                skipped.push(counted(count, noun) + rest);
            }
        }
        if !skipped.is_empty() {
            write!(f, " Skipped {}.", skipped.join(", "))?;
        }
        if self.imported > 0 {
            write!(
                f,
                "\n`foreword memory rules` shows what was learnt, and `foreword recall` searches it."
            )?;
        }
        Ok(())
    }
}
