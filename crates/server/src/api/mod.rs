//! What travels between a client and the server. The doc comments are the OpenAPI description.
//!
//! A request with an unknown field is refused, since a misspelt `end_user` would otherwise show
//! one person's memories to the team.

mod checks;

pub use checks::check_dataset;
pub(crate) use checks::check_name;

use foreword_memory::{Entry, Time};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

pub(crate) const MAX_BODY_BYTES: usize = 8 << 20;
pub const MAX_BATCH: usize = 1000;
pub const MAX_RESULTS: usize = 200;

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

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"text": "Reserve stock before charging", "tags": ["billing"]})))]
pub struct Remember {
    #[schema(min_length = 1)]
    pub text: String,
    /// Give one to make a retry safe.
    #[serde(default)]
    pub id: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub anchors: Vec<Anchor>,
    /// Only for a standing rule that the user gave.
    #[serde(default)]
    pub pinned: bool,
    /// The id of an outdated note.
    #[serde(default)]
    pub replaces: Option<String>,
    #[serde(default)]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub expires: Option<Time>,
    #[serde(default)]
    pub author: String,
    /// Keeps it apart for one user of the caller's own application.
    #[serde(default)]
    pub end_user: Option<String>,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"query": "why is stock reserved first", "limit": 3})))]
pub struct Recall {
    pub query: String,
    /// By default 10.
    #[serde(default)]
    #[schema(maximum = 200)]
    pub limit: Option<usize>,
    /// A memory must have all of these.
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub kinds: Vec<Kind>,
    /// What held then, instead of now.
    #[serde(default)]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub as_of: Option<Time>,
    /// Only what clearly bears on the query, for adding to a prompt unasked.
    #[serde(default)]
    pub relevant_only: bool,
    /// Leaves out this session's turns, which the asker has already.
    #[serde(default)]
    pub skip_session: Option<String>,
    /// Leaves out only those since this time.
    #[serde(default)]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub skip_since: Option<Time>,
    /// Searches this end user's memories in place of the caller's own. The team's are searched too.
    #[serde(default)]
    pub end_user: Option<String>,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(examples(json!({"pinned": true})))]
pub struct List {
    /// By default 10.
    #[schema(maximum = 200)]
    pub limit: Option<usize>,
    pub tags: Vec<String>,
    pub kinds: Vec<Kind>,
    /// Only standing rules.
    pub pinned: bool,
    /// Only these, whether or not they still hold. The other conditions do not apply.
    #[schema(max_items = 200)]
    pub ids: Vec<String>,
    /// Only this session's turns.
    pub session: Option<String>,
    pub end_user: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Results {
    pub results: Vec<Hit>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Hit {
    #[serde(flatten)]
    pub memory: Memory,
    /// How many repeats it stands for.
    pub count: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f32>,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(examples(json!({"memories": [{"id": "t1", "kind": "prompt", "session": "s1", "text": "Why?"}]})))]
pub struct Sync {
    /// Stored, each in place of the caller's own with its id. Another user's id is refused.
    #[schema(max_items = 1000)]
    pub memories: Vec<Memory>,
    /// New versions. One whose memory has been forgotten is dropped.
    #[schema(max_items = 1000)]
    pub changes: Vec<Memory>,
    /// Whether the team may see the sessions' turns.
    pub shared: bool,
    pub end_user: Option<String>,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Synced {
    /// How many were new or changed. They can be recalled at once.
    pub stored: usize,
    /// How many changed nothing.
    pub known: usize,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"session": "s1"})))]
pub struct Share {
    #[schema(min_length = 1)]
    pub session: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Shared {
    /// How many turns the team can now see that it could not.
    pub shared: usize,
}

/// A memory must meet every condition that is given, and one must be.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(examples(json!({"matching": "staging.example.com", "dry_run": true})))]
pub struct Forget {
    #[schema(max_items = 1000)]
    pub ids: Vec<String>,
    /// Text that it holds, whatever the case.
    pub matching: Option<String>,
    pub session: Option<String>,
    pub tag: Option<String>,
    /// All that the caller stored, and nothing that others did.
    pub all: bool,
    /// Spares what others stored, as `all` does.
    pub only_own: bool,
    /// Keeps the memories, and replaces only the `matching` text.
    pub mask: bool,
    /// Only shows what would go.
    pub dry_run: bool,
    /// Looks among this end user's memories alone.
    pub end_user: Option<String>,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Forgotten {
    pub forgotten: usize,
    /// How many went with them, because they repeat or quote them or were derived from them.
    pub related: usize,
    /// On a dry run, up to 1000 of them, the chosen ones first.
    pub memories: Vec<Memory>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// Only this end user's memories.
    pub end_user: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Datasets {
    /// Whose key it is.
    pub user: String,
    pub datasets: Vec<Dataset>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Dataset {
    pub name: String,
    pub writable: bool,
    /// The team's and the caller's own.
    pub memories: u64,
}

#[derive(Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct Revision {
    /// A name of the team's choice. The server never fetches it.
    #[param(min_length = 1, max_length = 200)]
    pub repo: String,
    #[param(pattern = "^[0-9a-f]{7,64}$")]
    pub commit: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Snapshot {
    pub repo: String,
    pub commit: String,
    #[schema(value_type = String, format = DateTime)]
    pub time: Time,
    pub user: String,
    pub bytes: u64,
    pub sha256: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Snapshots {
    /// The last uploaded first.
    pub snapshots: Vec<Snapshot>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"question": "overview"})))]
pub struct Ask {
    pub question: Question,
    /// A file for `map`, words for `find` and `endpoints`, two symbols for `path`, and else symbols
    /// as name, Type.name or FILE:LINE.
    #[serde(default)]
    pub subjects: Vec<String>,
    /// Needed if the dataset has several.
    #[serde(default)]
    pub repo: Option<String>,
    /// Its start is enough. By default the last uploaded.
    #[serde(default)]
    pub commit: Option<String>,
    /// Only in this folder.
    #[serde(default)]
    pub within: Option<String>,
    /// How many steps to follow.
    #[serde(default)]
    pub depth: Option<usize>,
    #[serde(default)]
    #[schema(maximum = 200)]
    pub limit: Option<usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Map,
    Find,
    Callers,
    Callees,
    Path,
    Impact,
    Endpoints,
    Overview,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Answer {
    pub repo: String,
    /// The line numbers hold at this commit.
    pub commit: String,
    /// What the command of the same name prints.
    pub text: String,
    /// What it prints with `--json`.
    #[schema(value_type = Object)]
    pub result: serde_json::Value,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Problem {
    /// The cause, and the next step.
    pub error: String,
}

impl Kind {
    pub fn of(kind: foreword_memory::Kind) -> Option<Self> {
        let all = [
            Self::Note,
            Self::Prompt,
            Self::Answer,
            Self::Tool,
            Self::Fix,
            Self::Term,
        ];
        all.into_iter().find(|it| it.stored() == kind)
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
        let anchors = entry.anchors.into_iter();
        Self {
            id: entry.id,
            text: entry.text,
            kind: Kind::of(entry.kind).unwrap_or_default(),
            time: Some(entry.time),
            session: entry.session,
            author: entry.author,
            user: entry.user,
            tags: entry.tags,
            anchors: anchors
                .map(|it| Anchor {
                    path: it.path,
                    symbol: it.symbol,
                })
                .collect(),
            pinned: entry.pinned,
            expires: entry.expires,
            superseded: entry.superseded,
            replaces: entry.replaces,
            from: entry.from,
            concept: entry.concept.map(|it| Concept {
                labels: it.labels,
                narrower: it.narrower,
            }),
        }
    }
}

impl From<Memory> for Entry {
    fn from(memory: Memory) -> Self {
        let anchor = |Anchor { path, symbol }| foreword_memory::Anchor {
            path,
            symbol,
            ..<_>::default()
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
