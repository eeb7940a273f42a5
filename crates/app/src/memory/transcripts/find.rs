//! Finds transcripts, and decides which are a project's.

use crate::NotFound;
use crate::notices::Notices;
use anyhow::{Result, ensure};
use foreword_agent::install::Installation;
use foreword_agent::{Agent, Transcript};
use foreword_base::text::printable;
use foreword_index::WorkTree;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The files of one session: its own, and those of its subagents.
pub struct RecordedSession {
    pub id: String,
    pub transcripts: Vec<Transcript>,
    /// Where the project's root was for it.
    pub root: PathBuf,
}

#[derive(Default)]
pub struct FoundSessions {
    pub sessions: Vec<RecordedSession>,
    /// How many sessions ran elsewhere.
    pub of_other_projects: usize,
}

/// The sessions that ran in `tree` or another of its repository's work trees. They are sought in
/// `place`, which is a folder or a file, or else where the agents keep them.
pub fn find(
    tree: &WorkTree,
    place: Option<&Path>,
    notices: &mut dyn Notices,
) -> Result<FoundSessions> {
    let places = match place {
        Some(place) => {
            ensure!(
                place.exists(),
                NotFound(format!("there is no folder {}", place.display()))
            );
            vec![place.to_owned()]
        }
        None => usual_folders(),
    };
    let mut by_session = BTreeMap::<String, Vec<Transcript>>::new();
    for path in places.iter().flat_map(|place| files_in(place)) {
        match Transcript::open(&path) {
            Ok(Some(transcript)) => by_session
                .entry(transcript.origin.session.clone())
                .or_default()
                .push(transcript),
            Ok(None) => {}
            Err(error) => notices.warn(format!(
                "cannot read {}: {error}",
                printable(&path.to_string_lossy())
            )),
        }
    }

    let starts: BTreeSet<_> = by_session
        .values()
        .map(|files| files[0].origin.folder.clone())
        .collect();
    let mut roots: BTreeMap<_, _> = starts
        .iter()
        .filter_map(|start| Some((start, root_for(start, tree)?)))
        .collect();
    // The user names the folder of a project that has moved, or that ran on another machine.
    if let Some(outermost) = starts.first()
        && place.is_some()
        && roots.is_empty()
        && !outermost.exists()
        && starts.iter().all(|start| start.starts_with(outermost))
    {
        roots.extend(starts.iter().map(|start| (start, outermost.clone())));
    }

    let mut found = FoundSessions::default();
    for (id, transcripts) in by_session {
        match roots.get(&transcripts[0].origin.folder) {
            Some(root) => found.sessions.push(RecordedSession {
                id,
                transcripts,
                root: root.clone(),
            }),
            None => found.of_other_projects += 1,
        }
    }
    Ok(found)
}

/// The root of the work tree in which a session started, if that is one of the project's.
pub fn root_for(start: &Path, tree: &WorkTree) -> Option<PathBuf> {
    // A folder that has been removed counts as a part of the nearest one that has not.
    let existing = start.ancestors().find(|folder| folder.is_dir())?;
    let real = existing.canonicalize().ok()?;
    let Some(git) = tree.git_common_dir() else {
        let is_in_repository = WorkTree::at(&real).is_ok_and(|own| own.git_common_dir().is_some());
        return (real.starts_with(tree.root()) && !is_in_repository)
            .then(|| tree.root().to_owned());
    };
    let own = WorkTree::at(&real).ok()?;
    if own.git_common_dir() != Some(git) {
        return None;
    }
    // Its paths are spelt as the agent saw them, which may be through a link.
    let depth = real.strip_prefix(own.root()).ok()?.components().count();
    existing.ancestors().nth(depth).map(Path::to_owned)
}

fn usual_folders() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for agent in Agent::ALL {
        if let Some(format) = agent.adapter().transcripts()
            && let Some(installation) = Installation::of_user(agent)
        {
            folders.extend(format.folders(&installation.folder()));
        }
    }
    folders
}

/// Shorter paths come first, so that a session's own file stands before its subagents'.
fn files_in(place: &Path) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(place)
        .standard_filters(false)
        .build();
    let mut files: Vec<_> = walk.flatten().map(ignore::DirEntry::into_path).collect();
    files.retain(|path| Transcript::has_extension(path) && path.is_file());
    files.sort_by_key(|path| (path.components().count(), path.clone()));
    files
}
