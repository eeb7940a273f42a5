//! One line of `facts.jsonl`, with its fields in enola's order and its properties sorted.

use foreword_base::hash::hex;
use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

/// A fact as JSON, with its line end.
pub type Line = Box<[u8]>;

/// About the most that a fact's line takes without its relations, and for each relation.
const FACT_BYTES: usize = 512;
const RELATION_BYTES: usize = 160;

#[derive(Serialize)]
pub struct Fact<'a> {
    pub kind: &'static str,
    pub name: &'a str,
    pub file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u32>,
    pub repo: &'a str,
    #[serde(serialize_with = "as_map")]
    pub props: Vec<(&'static str, Prop<'a>)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relations: Vec<Relation<'a>>,
    pub id: FactId,
}

/// The value of a property.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Prop<'a> {
    Text(&'a str),
    Flag(bool),
    Number(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Relation<'a> {
    pub kind: &'static str,
    /// The name of another fact, or of something outside the repository.
    pub target: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_id: Option<FactId>,
}

/// The first half of the SHA-256 of a fact's repository, kind, name and file, with a zero byte
/// between each two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FactId([u8; 16]);

impl<'a> Fact<'a> {
    pub fn set(&mut self, key: &'static str, value: Prop<'a>) {
        self.props.push((key, value));
    }

    pub fn into_line(mut self) -> Line {
        self.props.sort_unstable_by_key(|&(key, _)| key);
        self.relations.sort_unstable();
        self.relations.dedup();

        let mut line = Vec::with_capacity(FACT_BYTES + RELATION_BYTES * self.relations.len());
        serde_json::to_writer(&mut line, &self).expect("a fact is plain data");
        line.push(b'\n');
        // All lines are kept until they are sorted, so each is copied to a block of its exact size.
        line.as_slice().into()
    }
}

fn as_map<S: Serializer>(props: &[(&str, Prop)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(props.iter().copied())
}

impl FactId {
    pub fn of(repo: &str, kind: &str, name: &str, file: &str) -> Self {
        let mut hasher = Sha256::new();
        for part in [repo, "\0", kind, "\0", name, "\0", file] {
            hasher.update(part);
        }
        let hash = hasher.finalize();
        Self(*hash.first_chunk().expect("SHA-256 has 32 bytes"))
    }
}

impl Serialize for FactId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&hex(&self.0))
    }
}
