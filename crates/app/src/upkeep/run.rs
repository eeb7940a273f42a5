//! What the detached child does, for the project in the current folder.

use super::work::Work;
use crate::home::Home;
use crate::memory::{Memory, import_rejections};
use crate::notice::{self, NoticeStore};
use crate::notices::Notices;
use crate::open::Project;
use anyhow::Result;
use foreword_agent::{Job, Lag, StatusFile};
use foreword_grammars::Language;
use foreword_graph::snapshot::Snapshot;
use foreword_index::WorkTree;
use foreword_memory::AgeCheck;
use foreword_server::ClientError;
use std::path::Path;
use std::time::SystemTime;

/// Does every part of `work`, even if one fails, and returns the first failure. Nobody reads the
/// child's stderr, so each failure also goes to `log` when it happens.
pub fn run(work: Work, log: fn(&anyhow::Error), notices: &mut (dyn Notices + Send)) -> Result<()> {
    if let Some(window) = &work.notice_for {
        return prepare_notice(window).inspect_err(log);
    }
    let dataset = work.promote.as_deref();

    if let Some((dataset, path)) = dataset.zip(work.transcript.as_deref()) {
        let imported = open_memory(dataset).and_then(|memory| import_rejections(&memory, path));
        let _ = imported.inspect_err(log);
    }

    // Promotion comes first, so that memory does not wait for a first index. It follows moved code
    // the next time.
    let promoted = match dataset {
        Some(dataset) => promote(dataset).inspect_err(log),
        None => Ok(()),
    };

    // Shipping runs beside indexing, so that neither a slow server nor a first index holds up the
    // other.
    std::thread::scope(|scope| {
        let shipping = scope.spawn(|| match dataset {
            Some(dataset) => ship(dataset, notices).inspect_err(log),
            None => Ok(()),
        });
        let indexed = if work.index {
            index().inspect_err(log)
        } else {
            Ok(())
        };
        let shipped = shipping.join().unwrap_or(Ok(()));

        promoted.and(shipped).and(indexed)
    })
}

fn open_memory(dataset: &str) -> Result<Memory> {
    Memory::at(Home::find()?, Path::new("."), None, Some(dataset))
}

fn promote(dataset: &str) -> Result<()> {
    let memory = open_memory(dataset)?;
    for store in memory.visible().iter().filter(|store| store.exists()) {
        // A process that is already waiting for the store will promote the same journals.
        let Some(mut writer) = store.writer_unless_queued()? else {
            continue;
        };
        let mapped = memory.tree.snapshot(&memory.home.state).ok();
        let snapshot = mapped
            .as_ref()
            .and_then(|mapped| Snapshot::read(mapped.bytes()).ok())
            .filter(|snapshot| snapshot.verify().is_ok());
        memory.sync_store(&mut writer, snapshot.as_ref(), AgeCheck::WhenDue)?;
    }

    memory.sessions.prune();
    memory.mask_again_where_due()
}

fn ship(dataset: &str, notices: &mut dyn Notices) -> Result<()> {
    let memory = open_memory(dataset)?;
    let Some(remote) = &memory.remote else {
        return Ok(());
    };
    if remote.fault().is_some() {
        return Ok(());
    }
    let Some(mut outbox) = memory.store.outbox_unless_queued()? else {
        return Ok(());
    };

    match remote.sync(&mut outbox, notices) {
        Err(error) if !shows_in_status_line(&error) => Err(error),
        _ => Ok(()),
    }
}

fn shows_in_status_line(error: &anyhow::Error) -> bool {
    matches!(
        error.downcast_ref(),
        Some(ClientError::Unreachable(_) | ClientError::Unauthorised(_))
    )
}

fn prepare_notice(window: &str) -> Result<()> {
    let tree = WorkTree::at(Path::new("."))?;
    let status = StatusFile::of(&Home::find()?.state, tree.root());
    match status.turn_for(Job::Notice)? {
        Some(_lock) => notice::prepare(&tree, window),
        None => Ok(()),
    }
}

/// Updates the snapshot, and records a failure for the status line.
fn index() -> Result<()> {
    let home = Home::find()?;
    let tree = WorkTree::at(Path::new("."))?;
    let status = StatusFile::of(&home.state, tree.root());
    let Some(_lock) = status.turn_for(Job::Index)? else {
        return Ok(());
    };
    status.prune();

    let updated = update_snapshot(&tree, &status);
    if let Err(error) = &updated {
        let _ = status.set_lag(&Lag::Failed(error.to_string()));
    }
    updated
}

fn update_snapshot(tree: &WorkTree, status: &StatusFile) -> Result<()> {
    let project = Project::on_disk(None, None, None)?;

    let limit = project.settings.code_autoindex_files;
    if !tree.was_indexed() && has_more_sources(tree.root(), limit) {
        status.set_lag(&Lag::Refused(format!("has more than {limit} source files")))?;
        return Ok(());
    }

    // With this lag and no snapshot, the status line says "indexing".
    if !tree.snapshot_path().exists() {
        status.set_lag(&Lag::Changed)?;
    }
    let started = SystemTime::now();
    let index = project.update(project.options())?;
    let notices = NoticeStore::of(&project.home, &project.settings, tree);
    if project.settings.tells_after_edits()
        && let Some(_lock) = status.turn_if_free(Job::Notice)
        && !notices.has_baseline()
    {
        // Without it, the first notice compares with the work tree's own snapshot.
        let _ = notices.set_baseline(index.bytes(), started);
    }
    // The hooks use the words and the history, and never build them.
    project.prepare_words(&index, project.options());
    project.history();
    match index.unpublished {
        Some(error) => Err(error.into()),
        None => Ok(()),
    }
}

fn has_more_sources(root: &Path, limit: usize) -> bool {
    let is_source = |path: &Path| path.to_str().and_then(Language::of).is_some();
    ignore::Walk::new(root)
        .flatten()
        .filter(|entry| is_source(entry.path()))
        .nth(limit)
        .is_some()
}
