//! Makes one list of the three kinds of match: by words, episodes, and notes on the query's code.

use super::episodes::{self, RankedEpisode};
use super::filter::Filter;
use super::hits::Hit;
use super::long_text::{is_long, score_of};
use super::on_code::CodeLinks;
use super::query::Query;
use super::requests::gist_of;
use crate::entry::{Entry, Kind};
use crate::episode::with_answer;
use crate::excerpt::excerpt;
use crate::failure::{error_in, signature};
use crate::rules::RuleKind;
use crate::speech::is_pleasantry;
use crate::view::View;
use crate::view::keys::episode_of_turn_key;

/// Unasked, an episode that scores less than this share of the best one is left out.
const MIN_EPISODE_SHARE: f32 = 0.85;
const MAX_UNASKED_EPISODES: usize = 2;
/// An episode that is found by its answer shows this much of the part that matches.
const EXCERPT_BYTES: usize = 300;
/// A longer prompt describes work, and shares a few words with too many turns.
const MAX_QUESTION_BYTES: usize = 160;

impl View {
    /// The best matches, best first. Repeats are merged.
    pub fn recall(&self, text: &str, filter: &Filter, limit: usize) -> Vec<Hit> {
        let mut hits = self.by_words(text, filter, limit);
        let code = CodeLinks::of(text, filter);
        let says_enough = is_long(text) || Query::parse(text, filter).is_some();
        let (notes, episodes) = self.checked(|view| {
            let layers = view.layers();
            let mut episodes = Vec::new();
            if says_enough {
                episodes = episodes::rank(&layers, text, &code, filter, limit.div_ceil(2));
            }
            (code.notes(&layers, filter), episodes)
        });
        let episodes = chosen_episodes(episodes, text, filter);
        if filter.unasked {
            hits = self.with_episodes_for_turns(hits, text, filter);
        }

        // Scores of different rankings do not compare, so each takes that of its neighbour. The
        // order then lasts when the hits are merged with a team server's.
        let leading = hits
            .iter()
            .take_while(|hit| leads_episodes(hit, text))
            .count();
        insert(&mut hits, leading, episodes);
        let leading_notes = hits
            .iter()
            .take_while(|hit| hit.entry.kind == Kind::Note)
            .count();
        insert(&mut hits, leading_notes.min(1), notes);
        hits.truncate(limit);
        hits
    }

    /// An agent is told episodes, and not their turns. A turn that a short prompt finds brings its
    /// episode.
    fn with_episodes_for_turns(&self, hits: Vec<Hit>, text: &str, filter: &Filter) -> Vec<Hit> {
        let mut told = Vec::<Hit>::new();
        for hit in hits {
            let entry = &hit.entry;
            if !matches!(entry.kind, Kind::Prompt | Kind::Answer) {
                // A command is told when it is due, and not because a prompt shares its words.
                let is_command =
                    RuleKind::of(entry).is_some_and(|kind| kind != RuleKind::Correction);
                let is_chance = entry.kind == Kind::Fix
                    && text.len() > MAX_QUESTION_BYTES
                    && !states_error_of(text, entry);
                if !is_command && !is_chance {
                    told.push(hit);
                }
                continue;
            }
            let key = episode_of_turn_key(&entry.id);
            let any_episode = Filter::of_kind(Kind::Episode);
            let Some(mut episode) = self.checked(|view| view.linked(key, &any_episode)).pop()
            else {
                if !is_pleasantry(&entry.text) {
                    told.push(hit);
                }
                continue;
            };
            let is_new = told.iter().all(|known| known.entry.id != episode.entry.id);
            if text.len() > MAX_QUESTION_BYTES || !is_new || !filter.admits(&episode.entry) {
                continue;
            }
            if entry.kind == Kind::Answer {
                let answer = excerpt(&entry.text, text, EXCERPT_BYTES);
                episode.entry.text = with_answer(&episode.entry.text, &answer);
            }
            episode.score = hit.score;
            told.push(episode);
        }
        told
    }
}

/// Whether the text holds the very error that a fix is of.
fn states_error_of(text: &str, fix: &Entry) -> bool {
    let error = error_in(&gist_of(text));
    error.zip(fix.call.as_ref()).is_some_and(|(error, call)| {
        signature(&error, &call.command) == signature(&call.error, &call.command)
    })
}

/// Who asks by a long text, or for episodes, gets the best there are. Otherwise one must be
/// relevant.
fn chosen_episodes(ranked: Vec<RankedEpisode>, text: &str, filter: &Filter) -> Vec<Hit> {
    let takes_any = !filter.unasked && (is_long(text) || filter.kinds.contains(&Kind::Episode));
    let best = ranked.first().map_or(0.0, |best| score_of(&best.hit));
    let chosen = ranked
        .into_iter()
        .filter(|episode| takes_any || episode.is_relevant);
    let mut hits: Vec<_> = chosen.map(|episode| episode.hit).collect();
    if filter.unasked {
        hits.retain(|hit| score_of(hit) >= MIN_EPISODE_SHARE * best);
        hits.truncate(MAX_UNASKED_EPISODES);
    }
    hits
}

/// What was stored on purpose comes before the episodes, and for a short query so does a fix.
fn leads_episodes(hit: &Hit, text: &str) -> bool {
    match hit.entry.kind {
        Kind::Note | Kind::Passage | Kind::Rule | Kind::Episode => true,
        _ => !is_long(text) && hit.entry.kind == Kind::Fix,
    }
}

/// Puts those of `more` that are new at `position`, with the score of a neighbour.
fn insert(hits: &mut Vec<Hit>, position: usize, mut more: Vec<Hit>) {
    more.retain(|new| hits.iter().all(|hit| hit.entry.id != new.entry.id));
    let neighbour = hits.get(position.saturating_sub(1));
    let score = neighbour.map_or(1.0, score_of);
    for hit in &mut more {
        hit.score = Some(score);
    }
    hits.splice(position..position, more);
}
