//! Picks the episodes that say where a session stands.

use super::split::Episode;
use super::summary::Detail;
use crate::derive::agent_call::AgentCall;
use crate::entry::Entry;
use crate::speech::asks_to_resume;

/// An episode, for an agent that is to go on with it.
pub struct Piece {
    pub summary: Entry,
    /// The ids of its prompts and answers.
    pub turns: Vec<String>,
    /// Whether it changed files, for a request that says what for.
    pub is_task: bool,
}

/// The last `count` episodes, oldest first. If none of those changed a file, the last one that did
/// comes before them.
pub fn last_pieces(entries: &[Entry], count: usize) -> Vec<Piece> {
    let calls: Vec<_> = entries.iter().filter_map(AgentCall::of).collect();
    let mut episodes = Episode::split(entries, &calls);
    episodes.retain(|episode| {
        episode.telling_turns().next().is_some() && (has_edits(episode) || !only_resumes(episode))
    });

    let (earlier, last) = episodes.split_at(episodes.len().saturating_sub(count));
    let mut shown: Vec<_> = last.iter().collect();
    if !last.iter().any(has_edits) {
        shown.splice(..0, earlier.iter().rfind(|episode| has_edits(episode)));
    }
    let pieces = shown.into_iter().map(|episode| Piece {
        summary: episode.summary(Detail::HandOver),
        turns: episode.speech().map(|turn| turn.id.clone()).collect(),
        is_task: has_edits(episode) && !only_resumes(episode),
    });
    pieces
        .filter(|piece| !piece.summary.text.is_empty())
        .collect()
}

fn has_edits(episode: &Episode) -> bool {
    episode.actions().any(AgentCall::is_edit)
}

fn only_resumes(episode: &Episode) -> bool {
    let mut prompts = episode.telling_turns().filter_map(|turn| turn.prompt);
    prompts
        .next()
        .is_some_and(|first| asks_to_resume(&first.text, true))
        && prompts.next().is_none()
}
