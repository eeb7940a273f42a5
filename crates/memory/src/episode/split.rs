//! Divides the entries of sessions into turns, and the turns into episodes.

use crate::derive::agent_call::AgentCall;
use crate::entry::{Entry, Kind};
use crate::ids;
use crate::speech::{is_follow_up, is_pleasantry};
use rustc_hash::FxHashMap;

/// With more, a summary could not do justice to them.
const MAX_TURNS: usize = 12;

pub struct Episode<'a> {
    /// In order, and at least one.
    pub turns: Vec<Turn<'a>>,
}

/// A prompt, and what the agent did and said up to the next.
#[derive(Default)]
pub struct Turn<'a> {
    /// `None` if it was not recorded.
    pub prompt: Option<&'a Entry>,
    pub actions: Vec<&'a AgentCall<'a>>,
    /// A turn has several if a machine prompted the agent again.
    pub answers: Vec<&'a Entry>,
}

impl<'a> Episode<'a> {
    /// Session by session, and in order. `actions` are those of `entries`.
    pub fn split(entries: &'a [Entry], actions: &'a [AgentCall<'a>]) -> Vec<Self> {
        let mut episodes = Vec::new();
        for turns in turns_by_session(entries, actions) {
            let first = episodes.len();
            for turn in turns {
                match episodes[first..].last_mut() {
                    Some(last) if turn.goes_on_with(last) => last.turns.push(turn),
                    _ => episodes.push(Self { turns: vec![turn] }),
                }
            }
        }
        episodes
    }

    pub fn id(&self) -> String {
        ids::entry_id_for(&format!("episode {}", self.first().id))
    }

    /// Whether a summary says more than its turns would. That of a lone question does not.
    pub fn is_worth_a_summary(&self) -> bool {
        let is_work = |action: &AgentCall| action.is_edit() || action.run.is_some();
        self.actions().any(is_work) || self.telling_turns().count() > 1
    }

    /// Without those that only greet or thank.
    pub fn telling_turns(&self) -> impl DoubleEndedIterator<Item = &Turn<'a>> {
        self.turns.iter().filter(|turn| !turn.is_pleasantry())
    }

    pub fn actions(&self) -> impl DoubleEndedIterator<Item = &'a AgentCall<'a>> {
        self.turns
            .iter()
            .flat_map(|turn| turn.actions.iter().copied())
    }

    pub fn entries(&self) -> impl Iterator<Item = &'a Entry> {
        self.turns.iter().flat_map(Turn::entries)
    }

    /// Its prompts and answers.
    pub fn speech(&self) -> impl Iterator<Item = &'a Entry> {
        self.entries().filter(|entry| entry.kind != Kind::Tool)
    }

    pub fn first(&self) -> &'a Entry {
        self.entries().next().expect("a turn holds an entry")
    }
}

impl<'a> Turn<'a> {
    pub fn has_edits(&self) -> bool {
        self.actions.iter().any(|action| action.is_edit())
    }

    fn entries(&self) -> impl Iterator<Item = &'a Entry> {
        let calls = self.actions.iter().map(|action| action.entry);
        let answers = self.answers.iter().copied();
        self.prompt.into_iter().chain(calls).chain(answers)
    }

    fn is_pleasantry(&self) -> bool {
        self.actions.is_empty()
            && self
                .prompt
                .is_some_and(|prompt| is_pleasantry(&prompt.text))
    }

    fn goes_on_with(&self, episode: &Episode) -> bool {
        let Some(prompt) = self.prompt else {
            return true;
        };
        if self.is_pleasantry() {
            return true;
        }
        let has_request = episode.telling_turns().next().is_some();
        has_request
            && episode.turns.len() < MAX_TURNS
            && (prompt.is_rejection() || is_follow_up(&prompt.text))
    }
}

fn turns_by_session<'a>(entries: &'a [Entry], actions: &'a [AgentCall<'a>]) -> Vec<Vec<Turn<'a>>> {
    let mut sessions = Vec::<Vec<Turn>>::new();
    let mut index_by_id = FxHashMap::default();
    let mut actions = actions.iter().peekable();
    for entry in entries {
        let action = actions.next_if(|action| std::ptr::eq(action.entry, entry));
        let is_speech = matches!(entry.kind, Kind::Prompt | Kind::Answer);
        // A team server has only a part of each session, and its clients make the episodes.
        let is_on_server = !entry.user.is_empty();
        if (action.is_none() && !is_speech) || entry.session.is_empty() || is_on_server {
            continue;
        }

        let index = *index_by_id.entry(&entry.session).or_insert(sessions.len());
        if index == sessions.len() {
            sessions.push(Vec::new());
        }
        let turns = &mut sessions[index];
        if entry.kind == Kind::Prompt || turns.is_empty() {
            turns.push(Turn::default());
        }
        let last = turns.len() - 1;
        let turn = &mut turns[last];
        match entry.kind {
            Kind::Prompt => turn.prompt = Some(entry),
            Kind::Answer => turn.answers.push(entry),
            _ => turn.actions.extend(action),
        }
    }
    sessions
}
