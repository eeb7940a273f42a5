//! One line of `facts.jsonl`, with its fields in enola's order and its props sorted.

use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

#[derive(Default, Serialize)]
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
    pub id: Id,
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Prop<'a> {
    Text(&'a str),
    Flag(bool),
    Number(u32),
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Relation<'a> {
    pub kind: &'static str,
    pub target: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_id: Option<Id>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id([u8; 16]);

impl Id {
    pub fn of(repo: &str, kind: &str, name: &str, file: &str) -> Self {
        let mut hasher = Sha256::new();
        for part in [repo, "\0", kind, "\0", name, "\0", file] {
            hasher.update(part);
        }
        Self(
            *hasher
                .finalize()
                .first_chunk()
                .expect("SHA-256 has 32 bytes"),
        )
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let digit = |index: usize| (self.0[index / 2] >> (4 - index % 2 * 4)) & 15;
        let hex: [u8; 32] = std::array::from_fn(|it| b"0123456789abcdef"[digit(it) as usize]);
        serializer.serialize_str(str::from_utf8(&hex).expect("digits are ASCII"))
    }
}

impl Fact<'_> {
    pub fn into_line(mut self) -> Box<[u8]> {
        self.props.sort_unstable_by_key(|&(key, _)| key);
        self.relations.sort_unstable();
        self.relations.dedup();
        let mut line = Vec::with_capacity(512 + 160 * self.relations.len());
        serde_json::to_writer(&mut line, &self).expect("a fact is plain data");
        line.push(b'\n');
        line.as_slice().into()
    }
}

fn as_map<S: Serializer>(props: &[(&str, Prop)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(props.iter().copied())
}
