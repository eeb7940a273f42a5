//! The layout of a segment: the nodes of some journals with an inverted index, as flat arrays that
//! are read in place. What is damaged reads as absent, and [`Sealed`] then says so.
//!
//! It is a [`Header`], and then sections in the order of [`Segment::read`].

use crate::entry::{Entry, Kind};
use crate::time::Time;
use bytemuck::{Pod, Zeroable};
use foreword_base::Span;
use foreword_base::hash::hash;
use foreword_base::sealed::{Checked, Sealed};
use foreword_text::PostingTable;
use xxhash_rust::xxh3::xxh3_64;

/// Raise it with the layout, the tokenizer or the keys. A view of another version is rebuilt.
pub const VERSION: u8 = 4;
const MAGIC: [u8; 8] = [b'f', b'w', b'v', b'i', b'e', b'w', b'0', b'0' + VERSION];

#[derive(Clone, Copy)]
pub struct Segment<'a> {
    header: &'a Header,
    /// Sorted by the hash of the name.
    pub journals: &'a [JournalRow],
    /// A document's *number* is its index here.
    pub docs: Checked<'a, Doc>,
    code_keys: Checked<'a, u64>,
    json: Checked<'a, u8>,
    /// By the terms of an entry's text, tags and anchors.
    pub words: PostingTable<'a>,
    /// By the [keys](super::keys) of edges, authors and the like, and by a vocabulary's labels.
    pub links: PostingTable<'a>,
    /// Notes, fixes and episodes, by an anchor's path, symbol and marks. It is a small table of
    /// its own because the hook reads it for each line map.
    pub anchors: PostingTable<'a>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    magic: [u8; 8],
    /// A hash of the body, or a random number if that was never in memory whole.
    id: u64,
    /// The id of the base that this segment adds to, or 0.
    base_id: u64,
    /// The sum of the lengths of the documents.
    total_length: u64,
}

/// A journal that the segment holds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct JournalRow {
    pub name_hash: u64,
    /// The journal's length when it was read.
    pub length: u64,
    pub docs: Span,
}

/// A document: what filtering and ranking need of a node, so that only hits have their JSON parsed.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Doc {
    pub(super) time: i64,
    pub(super) until: i64,
    pub id_hash: u64,
    /// Equal for documents that are shown as one.
    pub fingerprint: u64,
    pub(super) session: OptionalHash,
    pub(super) json: Span,
    pub(super) code_keys: Span,
    pub(super) before: OptionalDoc,
    pub(super) after: OptionalDoc,
    /// How many entries were merged into it.
    pub count: u32,
    /// In terms.
    pub length: u16,
    pub(super) kind: u8,
    pub(super) flags: u8,
}

/// The hash of a name, or 0 for an empty name.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct OptionalHash(u64);

/// The number of a document, or `u32::MAX` for none.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct OptionalDoc(u32);

impl<'a> Segment<'a> {
    /// `None` if it is of another version, or its header or its list of journals is damaged. That
    /// list is checked whole, since it says which documents of older segments are outdated.
    pub fn read(bytes: &'a Sealed<impl AsRef<[u8]>>) -> Option<Self> {
        let (header, mut sections) = bytes.split::<Header>()?;
        if header.magic != MAGIC {
            return None;
        }
        Some(Self {
            header,
            journals: sections.take()?.intact()?,
            docs: sections.take()?,
            code_keys: sections.take()?,
            json: sections.take()?,
            words: PostingTable::read(&mut sections)?,
            links: PostingTable::read(&mut sections)?,
            anchors: PostingTable::read(&mut sections)?,
        })
    }

    pub fn id(&self) -> u64 {
        self.header.id
    }

    pub fn adds_to(&self, base: &Segment) -> bool {
        self.header.base_id == base.id()
    }

    /// The sum of the lengths of the documents.
    pub fn total_length(&self) -> u64 {
        self.header.total_length
    }

    pub fn journal(&self, name_hash: u64) -> Option<&'a JournalRow> {
        let index = self
            .journals
            .binary_search_by_key(&name_hash, |row| row.name_hash)
            .ok()?;
        self.journals.get(index)
    }

    /// `None` if its JSON is damaged.
    pub fn entry(&self, doc: &Doc) -> Option<Entry> {
        serde_json::from_slice(self.json.span(doc.json)).ok()
    }

    /// The keys, in [`Self::links`], of the files and symbols that a document involves.
    pub fn code_keys(&self, doc: &Doc) -> &'a [u64] {
        self.code_keys.span(doc.code_keys)
    }
}

impl Header {
    pub fn new(body: &[u8], base_id: Option<u64>, total_length: u64) -> Self {
        Self::with_id(xxh3_64(body), base_id, total_length)
    }

    pub fn with_id(id: u64, base_id: Option<u64>, total_length: u64) -> Self {
        Self {
            magic: MAGIC,
            id,
            base_id: base_id.unwrap_or(0),
            total_length,
        }
    }
}

impl Doc {
    pub(super) const TEMPORARY: u8 = 1;
    pub(super) const IMPORTED: u8 = 2;
    pub(super) const QUESTION: u8 = 4;

    pub fn time(&self) -> Time {
        Time(self.time)
    }

    /// See [`Entry::until`].
    pub fn valid_until(&self) -> Time {
        Time(self.until)
    }

    /// A damaged kind reads as the one that ranks lowest.
    pub fn kind(&self) -> Kind {
        Kind::from_repr(self.kind).unwrap_or(Kind::Tool)
    }

    /// The hash of its session's id.
    pub fn session(&self) -> Option<u64> {
        self.session.get()
    }

    /// The number of the document before it in its thread.
    pub fn before(&self) -> Option<u32> {
        self.before.get()
    }

    /// The number of the document after it in its thread, which is never a tool call.
    pub fn after(&self) -> Option<u32> {
        self.after.get()
    }

    pub fn is_temporary(&self) -> bool {
        self.flags & Self::TEMPORARY != 0
    }

    pub fn is_imported(&self) -> bool {
        self.flags & Self::IMPORTED != 0
    }

    /// Whether its last sentence is a question, so that what follows is the answer.
    pub fn is_question(&self) -> bool {
        self.flags & Self::QUESTION != 0
    }
}

impl OptionalHash {
    const NONE: u64 = 0;

    pub fn of(name: &str) -> Self {
        Self(if name.is_empty() {
            Self::NONE
        } else {
            hash(name)
        })
    }

    fn get(self) -> Option<u64> {
        (self.0 != Self::NONE).then_some(self.0)
    }
}

impl OptionalDoc {
    const NONE: u32 = u32::MAX;

    pub fn new(number: Option<u32>) -> Self {
        Self(number.unwrap_or(Self::NONE))
    }

    fn get(self) -> Option<u32> {
        (self.0 != Self::NONE).then_some(self.0)
    }
}
