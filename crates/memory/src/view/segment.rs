//! A segment of the recall view: the nodes of some journals, with an inverted index, as flat
//! arrays that are read in place. A damaged one may give wrong answers, but never a panic.

use crate::journal::{self, Listed};
use crate::promote::{Link, Node, Thing};
use crate::{Entry, Kind};
use bytemuck::{Pod, Zeroable, cast_slice};
use foreword_base::Span;
use foreword_base::hash::hash;
use foreword_base::sections::{self, Aligned, Sections};
use foreword_text::{Class, Tokenizer, phrase_key};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

/// Change it with the layout, the tokenizer or the keys. A view of another version is rebuilt.
pub const VERSION: u8 = 2;
const MAGIC: [u8; 8] = [b'f', b'w', b'v', b'i', b'e', b'w', b'0', b'0' + VERSION];
pub const NONE: u32 = u32::MAX;
/// The keys that list the standing rules, the anchored entries and a vocabulary's terms.
pub const PINNED: u64 = 1;
pub const ANCHORED: u64 = 2;
pub const VOCABULARY: u64 = 3;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    magic: [u8; 8],
    checksum: u64,
    /// The checksum of the base that this segment adds to, or 0.
    pub base: u64,
    /// The sum of the lengths of the documents.
    pub terms: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Journal {
    pub name: u64,
    pub length: u64,
    pub docs: Span,
}

/// What ranking needs of a node.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Doc {
    pub time: i64,
    pub until: i64,
    pub id: u64,
    pub fingerprint: u64,
    pub session: u64,
    pub json: Span,
    /// The files and symbols that it involves.
    pub code: Span,
    pub before: u32,
    pub after: u32,
    pub count: u32,
    pub length: u16,
    kind: u8,
    pub flags: u8,
}

impl Doc {
    pub const TEMPORARY: u8 = 1;
    pub const IMPORTED: u8 = 2;
    /// It ends in a question mark, so what follows is its answer.
    pub const ASKS: u8 = 4;

    pub fn kind(&self) -> Kind {
        Kind::from_repr(self.kind).unwrap_or(Kind::Tool)
    }

    pub fn is(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

/// A document, and how often it holds a term.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Posting(u32);

impl Posting {
    const COUNT_BITS: u32 = 4;

    pub fn new(doc: u32, count: u8) -> Self {
        Self(doc << Self::COUNT_BITS | u32::from(count))
    }

    pub fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(u32::from_le_bytes(bytes))
    }

    pub fn to_bytes(self) -> [u8; 4] {
        self.0.to_le_bytes()
    }

    pub fn doc(self) -> u32 {
        self.0 >> Self::COUNT_BITS
    }

    pub fn count(self) -> u8 {
        (self.0 % (1 << Self::COUNT_BITS)) as u8
    }
}

/// Sorted keys, each with its documents in order.
#[derive(Clone, Copy, Default)]
pub struct Table<'a> {
    keys: &'a [u64],
    spans: &'a [Span],
    postings: &'a [Posting],
}

impl<'a> Table<'a> {
    pub fn get(&self, key: u64) -> &'a [Posting] {
        let span = self
            .keys
            .binary_search(&key)
            .ok()
            .and_then(|at| self.spans.get(at));
        span.map_or(&[], |span| span.of(self.postings))
    }
}

#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub header: &'a Header,
    body: &'a [u8],
    /// Sorted by the hash of the name.
    pub journals: &'a [Journal],
    pub docs: &'a [Doc],
    pub code: &'a [u64],
    json: &'a [u8],
    pub words: Table<'a>,
    /// By [`key`]: tags, failure, files, symbols and the like.
    pub links: Table<'a>,
    /// Notes and fixes by path and by mark. It is small, for the line map's sake.
    pub anchors: Table<'a>,
}

pub fn key(thing: impl std::fmt::Display, name: &str) -> u64 {
    hash(&format!("{thing} {name}"))
}

impl<'a> Segment<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        fn table<'a>(sections: &mut Sections<'a>) -> Option<Table<'a>> {
            Some(Table {
                keys: sections.take_plain()?,
                spans: sections.take_plain()?,
                postings: sections.take_plain()?,
            })
        }
        let (head, body) = bytes.split_at_checked(size_of::<Header>())?;
        let header = bytemuck::try_from_bytes::<Header>(head)
            .ok()
            .filter(|it| it.magic == MAGIC)?;
        let sections = &mut Sections::new(body)?;
        Some(Self {
            header,
            body,
            journals: sections.take_plain()?,
            docs: sections.take_plain()?,
            code: sections.take_plain()?,
            json: sections.take_plain()?,
            words: table(sections)?,
            links: table(sections)?,
            anchors: table(sections)?,
        })
    }

    pub fn id(&self) -> u64 {
        self.header.checksum
    }

    pub fn is_intact(&self) -> bool {
        xxh3_64(self.body) == self.header.checksum
    }

    pub fn journal(&self, name: u64) -> Option<&'a Journal> {
        self.journals.get(
            self.journals
                .binary_search_by_key(&name, |it| it.name)
                .ok()?,
        )
    }

    pub fn entry(&self, doc: &Doc) -> Option<Entry> {
        serde_json::from_slice(doc.json.of(self.json)).ok()
    }
}

#[derive(Default)]
pub struct Builder {
    tokenizer: Tokenizer,
    journals: Vec<Journal>,
    docs: Vec<Doc>,
    code: Vec<u64>,
    json: Vec<u8>,
    tables: [TableBuilder; 3],
}

#[derive(Default)]
struct TableBuilder(FxHashMap<u64, Vec<Posting>>);

impl TableBuilder {
    fn add(&mut self, key: u64, doc: u32) {
        let postings = self.0.entry(key).or_default();
        match postings.last_mut().filter(|last| last.doc() == doc) {
            Some(last) => last.0 += u32::from(last.count() < (1 << Posting::COUNT_BITS) - 1),
            None => postings.push(Posting::new(doc, 1)),
        }
    }

    fn finish(self) -> (Vec<u64>, Vec<Span>, Vec<Posting>) {
        let mut rows: Vec<_> = self.0.into_iter().collect();
        rows.sort_unstable_by_key(|row| row.0);
        let (mut keys, mut spans, mut all) = (Vec::new(), Vec::new(), Vec::new());
        for (key, postings) in rows {
            keys.push(key);
            spans.push(Span::between(all.len(), all.len() + postings.len()));
            all.extend(postings);
        }
        (keys, spans, all)
    }
}

impl Builder {
    pub fn add(&mut self, journal: &Listed, nodes: &[Node]) {
        let first = self.docs.len();
        nodes
            .iter()
            .for_each(|node| self.add_node(node, first as u32, journal::is_import(&journal.name)));
        let docs = Span::between(first, self.docs.len());
        self.journals.push(Journal {
            name: hash(&journal.name),
            length: journal.length,
            docs,
        });
    }

    /// Adds a node of no journal. What it follows is a place in this segment.
    pub fn add_alone(&mut self, node: &Node) {
        self.add_node(node, 0, node.entry.is_of_transcript());
    }

    /// The lists of words and links together, and the sum of the documents' lengths.
    pub fn into_lists(self) -> (FxHashMap<u64, Vec<Posting>>, u64) {
        let [mut words, links, _] = self.tables;
        words.0.extend(links.0);
        (
            words.0,
            self.docs.iter().map(|doc| u64::from(doc.length)).sum(),
        )
    }

    fn add_node(
        &mut self,
        Node {
            entry,
            follows,
            links,
            count,
        }: &Node,
        first: u32,
        is_imported: bool,
    ) {
        let (doc, [words, linked, anchored]) = (self.docs.len() as u32, &mut self.tables);
        let mut length = 0u16;
        let names = entry.anchors.iter().flat_map(|it| [&it.path, &it.symbol]);
        for text in [&entry.text].into_iter().chain(&entry.tags).chain(names) {
            self.tokenizer.terms(text, &mut |term, class| {
                words.add(term, doc);
                length = length.saturating_add(u16::from(class != Class::Letter));
            });
        }
        self.tokenizer
            .terms(&entry.author, &mut |term, _| linked.add(!term, doc));
        let code = self.code.len();
        for Link(_, thing, name) in links
            .iter()
            .filter(|it| !matches!(it.1, Thing::Session | Thing::Command))
        {
            let key = key(thing, name);
            linked.add(key, doc);
            if matches!(thing, Thing::File | Thing::Symbol) && !self.code[code..].contains(&key) {
                self.code.push(key);
            }
        }
        for label in entry.concept.iter().flat_map(|it| &it.labels) {
            linked.add(VOCABULARY, doc);
            linked.add(phrase_key(&self.tokenizer.phrase(label)), doc);
        }
        if entry.pinned {
            linked.add(PINNED, doc);
        }
        if !entry.place.is_empty() {
            linked.add(key("place", &entry.place), doc);
        }
        for anchor in entry.anchors.iter().filter(|_| entry.kind != Kind::Tool) {
            anchored.add(ANCHORED, doc);
            anchored.add(hash(&anchor.path), doc);
            anchor
                .marks
                .iter()
                .filter_map(|it| u64::from_str_radix(it, 16).ok())
                .for_each(|mark| anchored.add(mark, doc));
        }
        let before = follows.map_or(NONE, |place| first + place);
        if let Some(before) = self
            .docs
            .get_mut(before as usize)
            .filter(|_| entry.kind != Kind::Tool)
        {
            before.after = doc;
        }
        let json = self.json.len();
        serde_json::to_writer(&mut self.json, entry).expect("an entry is plain data");
        let flag = |flag, is_set| if is_set { flag } else { 0 };
        let asks = entry.text.rfind(['?', '？']) > entry.text.rfind(['.', '!', '。']);
        self.docs.push(Doc {
            time: entry.time.0,
            until: entry.until().0,
            id: hash(&entry.id),
            fingerprint: if is_imported {
                hash(&entry.id)
            } else {
                entry.fingerprint()
            },
            session: if entry.session.is_empty() {
                0
            } else {
                hash(&entry.session)
            },
            json: Span::between(json, self.json.len()),
            code: Span::between(code, self.code.len()),
            before,
            after: NONE,
            count: *count,
            length,
            kind: entry.kind as u8,
            flags: flag(Doc::TEMPORARY, entry.temporary)
                | flag(Doc::IMPORTED, is_imported)
                | flag(Doc::ASKS, asks),
        });
    }

    pub fn finish(mut self, base: u64) -> Aligned {
        self.journals.sort_by_key(|journal| journal.name);
        let tables = self.tables.map(TableBuilder::finish);
        let mut parts = vec![
            cast_slice(&self.journals),
            cast_slice(&self.docs),
            cast_slice(&self.code),
            &self.json[..],
        ];
        parts.extend(
            tables
                .iter()
                .flat_map(|it| [cast_slice(&it.0), cast_slice(&it.1), cast_slice(&it.2)]),
        );
        let mut bytes = sections::join(size_of::<Header>(), &parts);
        let (head, body) = bytes.bytes_mut().split_at_mut(size_of::<Header>());
        let terms = self.docs.iter().map(|doc| u64::from(doc.length)).sum();
        head.copy_from_slice(bytemuck::bytes_of(&Header {
            magic: MAGIC,
            checksum: xxh3_64(body),
            base,
            terms,
        }));
        bytes
    }
}
