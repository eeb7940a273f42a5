//! One record of memory. The same JSON is a line of a journal and a line of an export.

use crate::Time;
use foreword_base::hash::hash;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub id: String,
    pub kind: Kind,
    pub time: Time,
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub session: String,
    #[serde(skip_serializing_if = "is_default")]
    pub author: String,
    /// The user of a team server who stored it there.
    #[serde(skip_serializing_if = "is_default")]
    pub user: String,
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub anchors: Vec<Anchor>,
    /// A standing rule.
    #[serde(skip_serializing_if = "is_default")]
    pub pinned: bool,
    /// Ends with its session.
    #[serde(skip_serializing_if = "is_default")]
    pub temporary: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub expires: Option<Time>,
    /// When a later note or passage took its place.
    #[serde(skip_serializing_if = "is_default")]
    pub superseded: Option<Time>,
    /// The id of the note that it took the place of.
    #[serde(skip_serializing_if = "is_default")]
    pub replaces: String,
    /// The document that a passage is from.
    #[serde(skip_serializing_if = "is_default")]
    pub source: String,
    /// The id of the passage before this one in its document.
    #[serde(skip_serializing_if = "is_default")]
    pub follows: String,
    /// The project that its paths belong to, in a dataset that several share.
    #[serde(skip_serializing_if = "is_default")]
    pub project: String,
    /// A hash of the worktree and branch in which it was captured.
    #[serde(skip_serializing_if = "is_default")]
    pub place: String,
    #[serde(skip_serializing_if = "is_default")]
    pub call: Option<Call>,
    /// The ids of the entries that a fix was derived from.
    #[serde(skip_serializing_if = "is_default")]
    pub from: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub concept: Option<Concept>,
}

/// What a vocabulary says of one of its terms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Concept {
    /// The preferred one first.
    pub labels: Vec<String>,
    /// The preferred labels of the terms one step below.
    pub narrower: Vec<String>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::FromRepr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum Kind {
    #[default]
    Note,
    Passage,
    Prompt,
    Answer,
    Tool,
    Fix,
    /// Marks where the agent's context was compacted.
    Compaction,
    /// Marks where a session ended.
    End,
    /// Of a vocabulary.
    Term,
}

/// What is known of a tool call, or of the command that a fix made pass.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    #[serde(skip_serializing_if = "is_default")]
    pub tool: String,
    #[serde(skip_serializing_if = "is_default")]
    pub command: String,
    #[serde(skip_serializing_if = "is_default")]
    pub failed: bool,
    /// The lines of the output that say what went wrong.
    #[serde(skip_serializing_if = "is_default")]
    pub error: String,
    /// Whether it changed files, or the machine.
    #[serde(skip_serializing_if = "is_default")]
    pub changed: bool,
    /// The gist of an edit.
    #[serde(skip_serializing_if = "is_default")]
    pub edit: String,
}

/// The code that an entry is about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Anchor {
    /// From the project's root.
    pub path: String,
    /// The qualified name, or nothing for the whole file.
    #[serde(skip_serializing_if = "is_default")]
    pub symbol: String,
    /// Of the body or the file when the entry was written.
    #[serde(skip_serializing_if = "is_default")]
    pub hash: String,
    /// The hashes by which the code is known again after a move.
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Vec<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Entry {
    pub fn new(kind: Kind, text: String) -> Self {
        Self {
            id: id_from(random()),
            kind,
            time: Time::now(),
            text,
            ..Self::default()
        }
    }

    /// When it stops holding.
    pub fn until(&self) -> Time {
        self.expires
            .into_iter()
            .chain(self.superseded)
            .min()
            .unwrap_or(Time(i64::MAX))
    }

    /// Who said it. A name that a client gave is shown with the user whose key stored it.
    pub fn speaker(&self) -> String {
        match (&*self.author, &*self.user) {
            (name, "") | ("", name) => name.to_owned(),
            (author, user) if author == user => user.to_owned(),
            (author, user) => format!("{author} via {user}"),
        }
    }

    /// ` by ada of guide.md on Cart.add`, as far as it has those.
    pub fn origin(&self) -> String {
        let anchor = self
            .anchors
            .first()
            .filter(|_| self.kind == Kind::Note)
            .map_or("", Anchor::name);
        let parts = [
            ("by", &*self.speaker()),
            ("of", &self.source),
            ("on", anchor),
        ]
        .map(|(word, name)| (word, crate::one_line(name, 80)));
        parts
            .iter()
            .filter(|it| !it.1.is_empty())
            .flat_map(|(word, name)| [" ", word, " ", name])
            .collect()
    }

    /// Takes the place of an older note in all that it does not say itself.
    pub fn inherit(&mut self, old: &Self) {
        self.pinned |= old.pinned;
        if self.tags.is_empty() {
            self.tags.clone_from(&old.tags);
        }
        if self.anchors.is_empty() {
            self.anchors.clone_from(&old.anchors);
        }
    }

    /// On a team server, a note that names a session is a line of an imported conversation.
    pub fn is_of_transcript(&self) -> bool {
        self.kind == Kind::Note && !self.session.is_empty()
    }

    /// The same for entries that repeat each other.
    pub fn fingerprint(&self) -> u64 {
        let mut said = format!("{} {} {}", self.kind, self.source, self.temporary);
        said.extend(
            self.anchors
                .iter()
                .flat_map(|it| [" ", &it.path, " ", &it.symbol]),
        );
        said.extend(self.text.split_whitespace().flat_map(|word| [" ", word]));
        hash(&said)
    }

    /// Every field that holds the user's words.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let call = self
            .call
            .iter_mut()
            .flat_map(|it| [&mut it.command, &mut it.error, &mut it.edit]);
        let anchors = self
            .anchors
            .iter_mut()
            .flat_map(|it| [&mut it.path, &mut it.symbol]);
        let own = [&mut self.text, &mut self.author, &mut self.source];
        let labels = self
            .concept
            .iter_mut()
            .flat_map(|it| it.labels.iter_mut().chain(&mut it.narrower));
        own.into_iter()
            .chain(&mut self.tags)
            .chain(call)
            .chain(anchors)
            .chain(labels)
    }
}

impl Kind {
    /// Whether it only marks a moment in a session.
    pub fn is_marker(self) -> bool {
        matches!(self, Self::Compaction | Self::End)
    }
}

impl Anchor {
    /// `Cart.total`, or the path for a whole file.
    pub fn name(&self) -> &str {
        if self.symbol.is_empty() {
            &self.path
        } else {
            &self.symbol
        }
    }
}

pub(crate) fn hex(number: u64) -> String {
    format!("{number:016x}")
}

pub(crate) fn random() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one((std::process::id(), std::time::SystemTime::now()))
}

/// Twelve letters and digits that are hard to mix up.
pub(crate) fn id_from(bits: u64) -> String {
    let letters = b"0123456789abcdefghjkmnpqrstvwxyz";
    (0..12)
        .map(|place| letters[(bits >> (5 * place)) as usize % 32] as char)
        .collect()
}
