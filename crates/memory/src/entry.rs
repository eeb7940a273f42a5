//! One record of memory. The same JSON is a line of a journal and a line of an export, so the
//! names and the order of the fields are a released format.

use crate::ids;
use crate::run::Outcome;
use crate::text::one_line;
use crate::time::Time;
use foreword_base::hash::hash;
use serde::{Deserialize, Serialize};

/// How much of each name [`Entry::origin`] shows.
const NAME_BYTES: usize = 80;

/// A field that does not apply is empty, and is left out of the JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub id: String,
    pub kind: Kind,
    pub time: Time,
    pub text: String,
    /// The id of the agent's session, or of an imported conversation.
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
    /// Whether it is a standing rule, which the agent is told whatever it asks.
    #[serde(skip_serializing_if = "is_default")]
    pub pinned: bool,
    /// Whether it expires when its session ends.
    #[serde(skip_serializing_if = "is_default")]
    pub temporary: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub expires: Option<Time>,
    /// When a later note or passage took its place, or when a fix was seen to fail.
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
    /// The ids of the entries that it was derived from. Those of a fix are the changes, the
    /// failure, and the pass.
    #[serde(skip_serializing_if = "is_default")]
    pub from: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub concept: Option<Concept>,
    /// When it was read from an agent's transcript. Its age counts from then.
    #[serde(skip_serializing_if = "is_default")]
    pub imported: Option<Time>,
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

/// The view stores a variant's number, so a new one goes at the end.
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
    /// Text that was remembered on purpose, or imported.
    #[default]
    Note,
    /// A piece of a remembered document.
    Passage,
    Prompt,
    Answer,
    /// A tool call, with the lines that say how it went.
    Tool,
    /// What made a failed command pass.
    Fix,
    /// Marks where the agent's context was compacted.
    Compaction,
    /// Marks where a session ended.
    End,
    /// A term of a vocabulary.
    Term,
    /// The summary of one piece of work.
    Episode,
    /// How things are done here, as several sessions or the user have shown.
    Rule,
}

/// What is known of a tool call. A fix has that of the command which it made pass, and a prompt
/// that of the call which the user rejected with these words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    #[serde(skip_serializing_if = "is_default")]
    pub tool: String,
    #[serde(skip_serializing_if = "is_default")]
    pub command: String,
    #[serde(skip_serializing_if = "is_default")]
    pub failed: bool,
    /// How a command ended. Read it through [`Entry::outcome`].
    #[serde(skip_serializing_if = "is_default")]
    pub outcome: Option<Outcome>,
    /// Where a command ran, from the project's root.
    #[serde(skip_serializing_if = "is_default")]
    pub folder: String,
    /// The lines of the output that say what went wrong.
    #[serde(skip_serializing_if = "is_default")]
    pub error: String,
    /// Whether it changed files, or the machine.
    #[serde(skip_serializing_if = "is_default")]
    pub changed: bool,
    /// The gist of an edit.
    #[serde(skip_serializing_if = "is_default")]
    pub edit: String,
    /// The words of the command that named a file or folder when it ran.
    #[serde(skip_serializing_if = "is_default")]
    pub paths: Vec<String>,
    /// If it set the agent's plan, the steps that are not done.
    #[serde(skip_serializing_if = "is_default")]
    pub open_steps: Option<Vec<String>>,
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
    /// The hash of the symbol's body, or of the file, when the entry was written.
    #[serde(skip_serializing_if = "is_default")]
    pub hash: String,
    /// The hashes by which the code is recognised after a move.
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Vec<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Entry {
    /// An entry with a random id, at the present time.
    pub fn new(kind: Kind, text: String) -> Self {
        Self {
            id: ids::random_entry_id(),
            kind,
            time: Time::now(),
            text,
            ..Self::default()
        }
    }

    /// When it expires or is superseded, whichever is first. If neither, the latest time there is.
    pub fn valid_until(&self) -> Time {
        let expires = self.expires.unwrap_or(Time::NEVER);
        let superseded = self.superseded.unwrap_or(Time::NEVER);
        expires.min(superseded)
    }

    /// Whether it is the reason that the user gave for rejecting a tool call.
    pub fn is_rejection(&self) -> bool {
        self.kind == Kind::Prompt && self.call.is_some()
    }

    /// The time from which its age counts.
    pub(crate) fn stored_since(&self) -> Time {
        self.imported.unwrap_or(self.time)
    }

    /// How a tool call ended. One that was stored without an outcome is judged by what was kept of
    /// its output, since its `failed` may be that of a pipe.
    pub fn outcome(&self) -> Outcome {
        let Some(call) = &self.call else {
            return Outcome::Unknown;
        };
        if let Some(outcome) = call.outcome {
            return outcome;
        }
        let status = if call.failed {
            Outcome::Failed
        } else {
            Outcome::Passed
        };
        if call.command.is_empty() {
            return status;
        }
        let output = self.text.split_once(&call.command);
        Outcome::of_command(&call.command, status, output.unwrap_or_default().1)
    }

    /// Who said it. A name that a client gave is shown with the user whose key stored it.
    pub fn speaker(&self) -> String {
        if self.user.is_empty() || self.user == self.author {
            self.author.clone()
        } else if self.author.is_empty() {
            self.user.clone()
        } else {
            format!("{} via {}", self.author, self.user)
        }
    }

    /// ` by ada of guide.md on Cart.add`, as far as it has a speaker, a source and, if it is a
    /// note, an anchor.
    pub fn origin(&self) -> String {
        let mut origin = String::new();
        let mut add = |preposition: &str, name: &str| {
            let name = one_line(name, NAME_BYTES);
            if !name.is_empty() {
                origin.extend([" ", preposition, " ", &name]);
            }
        };
        add("by", &self.speaker());
        add("of", &self.source);
        if self.kind == Kind::Note
            && let Some(anchor) = self.anchors.first()
        {
            add("on", anchor.name());
        }
        origin
    }

    /// Takes over the pin of the note that it replaces, and its tags and anchors if it has none.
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

    /// Whether its paths are those of `project`. An entry that names no project belongs to any.
    pub(crate) fn belongs_to(&self, project: &str) -> bool {
        self.project.is_empty() || self.project == project
    }

    /// A hash that is equal for entries which repeat each other, whatever their white space.
    pub fn fingerprint(&self) -> u64 {
        let mut content = format!("{} {} {}", self.kind, self.source, self.temporary);
        for anchor in &self.anchors {
            content.extend([" ", &anchor.path, " ", &anchor.symbol]);
        }
        for word in self.text.split_whitespace() {
            content.extend([" ", word]);
        }
        hash(&content)
    }

    /// Every field that holds the user's words, and so must be redacted and forgotten.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let mut texts = vec![&mut self.text, &mut self.author, &mut self.source];
        texts.extend(&mut self.tags);
        if let Some(call) = &mut self.call {
            texts.extend([&mut call.command, &mut call.error, &mut call.edit]);
            texts.push(&mut call.folder);
            texts.extend(&mut call.paths);
            texts.extend(call.open_steps.iter_mut().flatten());
        }
        for anchor in &mut self.anchors {
            texts.extend([&mut anchor.path, &mut anchor.symbol]);
        }
        if let Some(concept) = &mut self.concept {
            texts.extend(&mut concept.labels);
            texts.extend(&mut concept.narrower);
        }
        texts.into_iter()
    }
}

impl Kind {
    /// Whether it only marks a moment in a session.
    pub fn is_marker(self) -> bool {
        matches!(self, Self::Compaction | Self::End)
    }

    /// Whether it only sums up other entries. No journal holds it, and it goes when they do.
    pub fn is_summary(self) -> bool {
        matches!(self, Self::Episode | Self::Rule)
    }
}

impl Anchor {
    /// `Cart.total`, or the path for a whole file.
    pub fn name(&self) -> &str {
        if self.is_whole_file() {
            &self.path
        } else {
            &self.symbol
        }
    }

    pub fn is_whole_file(&self) -> bool {
        self.symbol.is_empty()
    }

    /// The marks as numbers. One that is not hex is skipped.
    pub(crate) fn mark_hashes(&self) -> impl Iterator<Item = u64> {
        self.marks.iter().filter_map(|mark| ids::from_hex(mark))
    }
}
