//! Decides when a hook starts the index in the background.

use crate::home::Home;
use crate::open::is_vast;
use crate::settings::Settings;
use crate::upkeep;
use foreword_agent::{Lag, Reply, StatusFile};
use foreword_index::WorkTree;
use std::time::Duration;

/// Reads come in bursts, and one update serves them all.
const PAUSE: Duration = Duration::from_secs(10);

/// Whether the tree may be indexed unasked. A tree that the user has indexed may.
pub fn is_allowed(tree: &WorkTree, settings: &Settings) -> bool {
    settings.autoindexes()
        && (tree.was_indexed() || tree.git_common_dir().is_some() && !is_vast(tree))
}

/// For a read that found the snapshot missing or outdated.
pub fn catch_up(home: &Home, tree: &WorkTree, settings: &Settings, reply: &mut Reply) {
    let board = StatusFile::of(&home.state, tree.root());
    if !tell_refusal(home, tree, settings, reply)
        && is_allowed(tree, settings)
        && board.is_due("asked", PAUSE)
    {
        let work = upkeep::Work {
            index: true,
            promote: None,
        };
        work.spawn(home, tree.root())
            .unwrap_or_else(|error| super::log(&error));
    }
}

/// Whether the tree is too much to index unasked. The user is told once.
pub fn tell_refusal(home: &Home, tree: &WorkTree, settings: &Settings, reply: &mut Reply) -> bool {
    let board = StatusFile::of(&home.state, tree.root());
    let reason = match board.lag() {
        _ if !settings.autoindexes() || tree.was_indexed() => return false,
        _ if is_vast(tree) => "is your home or the root folder".to_owned(),
        Some(Lag::Refused(reason)) => reason,
        _ => return false,
    };
    if board.is_due("told-refusal", Duration::MAX) {
        let root = tree.root().display();
        reply.messages.push(format!("foreword: {root} {reason}, so it is not indexed unasked. To index it, run: foreword index \"{root}\""));
    }
    true
}
