//! Has a [notice](crate::notice) prepared after a tool call that changed files, and hands it over.

use super::line_map::served_maps;
use super::window::SessionWindow;
use crate::notice::NoticeStore;
use crate::upkeep;
use anyhow::Result;
use foreword_agent::{Job, Reply, StatusFile, ToolCall, ToolKind, ToolOutcome};
use foreword_base::hash::file_name_for;
use foreword_grammars::{Language, content_hash};
use foreword_graph::snapshot::Snapshot;
use foreword_index::WorkTree;
use std::process::Child;
use std::time::{Duration, Instant};

/// How long the agent waits for a notice. A later one comes with the next event.
const PATIENCE: Duration = Duration::from_millis(300);
const POLL: Duration = Duration::from_millis(2);

/// How long a command is held up to see whether it changed a file. Past that, a child looks.
const LOOKING_TIME: Duration = Duration::from_millis(3);

/// What a quick look shows of the effect of a tool call.
#[derive(PartialEq)]
enum Effect {
    None,
    Changed,
    Unknown,
}

/// A notice that is worth a short wait.
pub struct Pending {
    child: Child,
    tree: WorkTree,
    started: Instant,
}

/// Starts the work on a notice if `call` may have changed source files. If it has, the hook can do
/// other work before it waits for the notice.
pub fn start(window: &SessionWindow, call: &ToolCall) -> Result<Option<Pending>> {
    let memory = window.memory;
    if !memory.settings.tells_after_edits() || !call.may_change() {
        return Ok(None);
    }
    let edited_tree = call.paths.iter().find_map(|path| WorkTree::of_file(path));
    let tree = edited_tree.as_ref().map_or(&memory.tree, |(tree, _)| tree);
    if !tree.was_indexed() {
        return Ok(None);
    }

    let effect = effect_of(call, window, tree);
    if effect == Effect::None {
        return Ok(None);
    }
    let work = upkeep::Work {
        notice_for: Some(tag_of(window)),
        ..upkeep::Work::default()
    };
    let child = work.start(&memory.home, tree.root())?;
    Ok((effect == Effect::Changed).then(|| Pending {
        child,
        tree: tree.clone(),
        started: Instant::now(),
    }))
}

impl Pending {
    pub fn hand_over(mut self, window: &SessionWindow, reply: &mut Reply) {
        while self.started.elapsed() < PATIENCE && matches!(self.child.try_wait(), Ok(None)) {
            std::thread::sleep(POLL);
        }
        hand_over_in(window, &self.tree, reply);
    }
}

/// Adds the notice that waits for this window, if there is one.
pub fn hand_over(window: &SessionWindow, reply: &mut Reply) -> Result<()> {
    if window.memory.settings.tells_after_edits() {
        hand_over_in(window, &window.memory.tree, reply);
    }
    Ok(())
}

fn hand_over_in(window: &SessionWindow, tree: &WorkTree, reply: &mut Reply) {
    let memory = window.memory;
    let store = NoticeStore::of(&memory.home, &memory.settings, tree);
    if !store.has_notice() {
        return;
    }
    // A child that is at work will replace the notice with one that covers it.
    let status = StatusFile::of(&memory.home.state, tree.root());
    let Some(_lock) = status.turn_if_free(Job::Notice) else {
        return;
    };
    let Some(notice) = store
        .waiting()
        .filter(|notice| notice.window == tag_of(window))
    else {
        return;
    };
    let is_as_seen = |(path, content): &(String, Option<[u8; 16]>)| {
        let on_disk = tree.read(path).unwrap_or_default();
        on_disk.map(|bytes| content_hash(&bytes)) == *content
    };
    if !notice.files.iter().all(is_as_seen) {
        return store.drop_notice();
    }
    store.claim(&notice);

    let served = served_maps(&memory.home, &memory.settings);
    let mut is_first_edit = false;
    for symbol in &notice.edited {
        is_first_edit |= served.claim(window.id, &format!("tests of {symbol}"));
    }
    // While the baseline stays, each notice has the same findings again.
    let mut texts = Vec::new();
    if notice.moves_baseline || served.claim(window.id, &notice.breakage) {
        texts.push(notice.breakage);
    }
    if is_first_edit {
        texts.push(notice.tests);
    }
    texts.retain(|text| !text.is_empty());
    if !texts.is_empty() {
        reply.context.push(texts.join("\n"));
    }
}

fn effect_of(call: &ToolCall, window: &SessionWindow, tree: &WorkTree) -> Effect {
    if call.kind == ToolKind::Edit {
        let mut names = call.paths.iter().filter_map(|path| path.to_str());
        if call.outcome != ToolOutcome::Failed && names.any(|name| Language::of(name).is_some()) {
            return Effect::Changed;
        }
        return Effect::None;
    }

    let started = Instant::now();
    let memory = window.memory;
    let store = NoticeStore::of(&memory.home, &memory.settings, tree);
    let Some(baseline) = store.baseline(&memory.home, tree) else {
        return Effect::None;
    };
    let Ok(snapshot) = Snapshot::read(baseline.mapped.bytes()) else {
        return Effect::None;
    };

    // A file that is only new breaks nothing. Those that the command names are the likeliest.
    let possible_paths = call.possible_paths();
    let named = possible_paths
        .iter()
        .filter(|named| Language::of(named.word).is_some())
        .filter_map(|named| snapshot.file_at(&tree.relative(&named.path)?));
    for file in named.chain(snapshot.files()) {
        let metadata = tree.root().join(file.path()).metadata();
        match metadata.and_then(|metadata| metadata.modified()) {
            Ok(modified) if modified < baseline.time => {}
            _ => return Effect::Changed,
        }
        if started.elapsed() > LOOKING_TIME {
            return Effect::Unknown;
        }
    }
    Effect::None
}

fn tag_of(window: &SessionWindow) -> String {
    file_name_for(window.id.key().as_bytes())
}
