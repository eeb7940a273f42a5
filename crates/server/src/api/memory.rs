//! A memory as it travels, and its conversion from and to a stored entry.

use foreword_memory::{Entry, Time};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// One record. It has no field for a file's content, a diff or a tool's output.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Memory {
    /// Chosen by the client, so that sending it twice stores it once.
    #[schema(min_length = 1, max_length = 200)]
    pub id: String,
    #[schema(min_length = 1)]
    pub text: String,
    #[serde(default)]
    pub kind: Kind,
    /// By default the time of arrival.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub time: Option<Time>,
    /// Turns of one session follow each other in the order in which they arrive.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub session: String,
    /// Who said it, as the client names them.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub author: String,
    /// Whose key stored it. The server sets this.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub user: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// The code that it is about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub anchors: Vec<Anchor>,
    /// A standing rule.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pinned: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub expires: Option<Time>,
    /// When a later note took its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub superseded: Option<Time>,
    /// The id of the note that it took the place of.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub replaces: String,
    /// The ids of the memories that it was derived from. It is forgotten with them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub from: Vec<String>,
    /// What a vocabulary says of a `term`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub concept: Option<Concept>,
}

/// Notes and terms reach the team. The other kinds make up sessions, which are private.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Note,
    Prompt,
    Answer,
    Tool,
    Fix,
    Term,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Anchor {
    /// From the repository's root.
    pub path: String,
    /// The qualified name, or nothing for the whole file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub symbol: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Concept {
    /// Synonyms, the preferred one first.
    pub labels: Vec<String>,
    /// The preferred labels of the terms one step below.
    #[serde(default)]
    pub narrower: Vec<String>,
}

impl Kind {
    const ALL: [Self; 6] = [
        Self::Note,
        Self::Prompt,
        Self::Answer,
        Self::Tool,
        Self::Fix,
        Self::Term,
    ];

    /// None for a kind that never leaves its machine.
    pub fn of(stored: foreword_memory::Kind) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.stored() == stored)
    }

    pub fn stored(self) -> foreword_memory::Kind {
        use foreword_memory::Kind;
        match self {
            Self::Note => Kind::Note,
            Self::Prompt => Kind::Prompt,
            Self::Answer => Kind::Answer,
            Self::Tool => Kind::Tool,
            Self::Fix => Kind::Fix,
            Self::Term => Kind::Term,
        }
    }
}

impl From<Entry> for Memory {
    fn from(entry: Entry) -> Self {
        let anchors = entry.anchors.into_iter().map(|anchor| Anchor {
            path: anchor.path,
            symbol: anchor.symbol,
        });
        let concept = entry.concept.map(|concept| Concept {
            labels: concept.labels,
            narrower: concept.narrower,
        });
        Self {
            id: entry.id,
            text: entry.text,
            kind: Kind::of(entry.kind).unwrap_or_default(),
            time: Some(entry.time),
            session: entry.session,
            author: entry.author,
            user: entry.user,
            tags: entry.tags,
            anchors: anchors.collect(),
            pinned: entry.pinned,
            expires: entry.expires,
            superseded: entry.superseded,
            replaces: entry.replaces,
            from: entry.from,
            concept,
        }
    }
}

impl From<Memory> for Entry {
    fn from(memory: Memory) -> Self {
        let anchor = |Anchor { path, symbol }| foreword_memory::Anchor {
            path,
            symbol,
            ..foreword_memory::Anchor::default()
        };
        let concept = |Concept { labels, narrower }| foreword_memory::Concept { labels, narrower };
        Self {
            id: memory.id,
            text: memory.text,
            kind: memory.kind.stored(),
            time: memory.time.unwrap_or_else(Time::now),
            session: memory.session,
            author: memory.author,
            user: memory.user,
            tags: memory.tags,
            anchors: memory.anchors.into_iter().map(anchor).collect(),
            pinned: memory.pinned,
            expires: memory.expires,
            superseded: memory.superseded,
            replaces: memory.replaces,
            from: memory.from,
            concept: memory.concept.map(concept),
            ..Self::default()
        }
    }
}
