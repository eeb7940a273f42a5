//! Builds a segment from nodes. This decides under which keys an entry is found.

use super::keys::{
    ANCHORED, EPISODES, PINNED, VOCABULARY, author_key, edge_key, episode_of_turn_key,
    episode_term_key, place_key, symbol_key, symbol_name_key,
};
use super::segment::{Doc, Header, JournalRow, OptionalDoc, OptionalHash};
use crate::derive::{Contents, Edge, EntityKind, Node};
use crate::entry::{Entry, Kind};
use crate::journal::{self, JournalFile};
use crate::rules::Rule;
use bytemuck::cast_slice;
use foreword_base::Span;
use foreword_base::hash::hash;
use foreword_base::sections::{self, Aligned};
use foreword_text::{PostingLists, TermClass, Tokenizer, phrase_key};

/// Its fields become those of a [`Segment`](super::segment::Segment).
#[derive(Default)]
pub struct SegmentBuilder {
    tokenizer: Tokenizer,
    pub(super) journals: Vec<JournalRow>,
    pub(super) docs: Vec<Doc>,
    pub(super) code_keys: Vec<u64>,
    pub(super) json: Vec<u8>,
    pub(super) words: PostingLists,
    pub(super) links: PostingLists,
    pub(super) anchors: PostingLists,
}

impl SegmentBuilder {
    /// Adds all nodes of one journal.
    pub fn add_journal(&mut self, file: &JournalFile, nodes: &[Node]) {
        let first = self.docs.len();
        let is_imported = journal::is_import(&file.name);
        for node in nodes {
            let before = node.follows.map(|index| first as u32 + index);
            self.add_doc(node, before, is_imported);
        }
        self.journals.push(JournalRow {
            name_hash: hash(&file.name),
            length: file.length,
            docs: Span::between(first, self.docs.len()),
        });
    }

    /// Adds an entry of no journal, and returns the number of its document. `before` is such a
    /// number too.
    pub fn add_entry(&mut self, entry: Entry, before: Option<u32>) -> u32 {
        let is_imported = entry.is_of_transcript();
        self.add_doc(&Node::new(entry), before, is_imported)
    }

    pub fn add_rule(&mut self, rule: &Rule) {
        let number = self.add_entry(rule.entry(), None);
        for trigger in &rule.triggers {
            self.links.add(trigger.key(), number);
        }
    }

    /// The sum of the lengths of the documents that are ranked by [`Self::words`].
    pub fn total_length(&self) -> u64 {
        let by_words = self.docs.iter().filter(|doc| doc.kind() != Kind::Episode);
        by_words.map(|doc| u64::from(doc.length)).sum()
    }

    /// The lists of words and links in one table, for a store that keeps no segments.
    pub fn into_lists(mut self) -> PostingLists {
        self.words.replace_lists(self.links);
        self.words
    }

    /// `base_id` is the id of the segment that this one adds to.
    pub fn finish(mut self, base_id: Option<u64>) -> Aligned {
        let total_length = self.total_length();
        self.journals.sort_by_key(|row| row.name_hash);
        let tables = [self.words, self.links, self.anchors].map(PostingLists::flatten);

        let mut sections: Vec<&[u8]> = vec![
            cast_slice(&self.journals),
            cast_slice(&self.docs),
            cast_slice(&self.code_keys),
            &self.json,
        ];
        for table in &tables {
            sections.extend(table.sections());
        }

        let mut bytes = sections::join(size_of::<Header>(), &sections);
        let (header, body) = bytes.bytes_mut().split_at_mut(size_of::<Header>());
        header.copy_from_slice(bytemuck::bytes_of(&Header::new(
            body,
            base_id,
            total_length,
        )));
        bytes
    }

    fn add_doc(&mut self, node: &Node, before: Option<u32>, is_imported: bool) -> u32 {
        let entry = &node.entry;
        let number = self.docs.len() as u32;
        let length = match &node.contents {
            Some(contents) => self.index_episode(contents, number),
            None => self.index_words(entry, number),
        };
        let code_keys = self.index_edges(&node.edges, number);
        self.index_properties(entry, number);

        // A tool call is no turn of its thread, and no note on the code that it touched.
        if entry.kind != Kind::Tool {
            self.index_anchors(entry, number);
            if let Some(previous) = before.and_then(|before| self.docs.get_mut(before as usize)) {
                previous.after = OptionalDoc::new(Some(number));
            }
        }

        let json_start = self.json.len();
        serde_json::to_writer(&mut self.json, entry).expect("an entry is plain data");
        let id_hash = hash(&entry.id);
        self.docs.push(Doc {
            time: entry.time.0,
            until: entry.valid_until().0,
            id_hash,
            // Imported lines are never merged, even if they say the same.
            fingerprint: if is_imported {
                id_hash
            } else {
                entry.fingerprint()
            },
            session: OptionalHash::of(&entry.session),
            json: Span::between(json_start, self.json.len()),
            code_keys,
            before: OptionalDoc::new(before),
            after: OptionalDoc::new(None),
            count: node.count,
            length,
            kind: entry.kind as u8,
            flags: flags(entry, is_imported),
        });
        number
    }

    /// Returns the document's length in terms.
    fn index_words(&mut self, entry: &Entry, number: u32) -> u16 {
        let anchor_names = entry
            .anchors
            .iter()
            .flat_map(|anchor| [&anchor.path, &anchor.symbol]);
        let mut length = 0u16;
        for text in [&entry.text]
            .into_iter()
            .chain(&entry.tags)
            .chain(anchor_names)
        {
            self.tokenizer.for_each_term(text, |term, class| {
                self.words.add(term, number);
                if class != TermClass::Letter {
                    length = length.saturating_add(1);
                }
            });
        }
        length
    }

    /// Returns the episode's length in terms.
    fn index_episode(&mut self, contents: &Contents, number: u32) -> u16 {
        self.links.add(EPISODES, number);
        for turn in &contents.turns {
            self.links.add(episode_of_turn_key(turn), number);
        }
        let mut length = 0u16;
        self.tokenizer.for_each_term(&contents.text, |term, class| {
            if class != TermClass::Letter {
                self.links.add(episode_term_key(term), number);
                length = length.saturating_add(1);
            }
        });
        length
    }

    /// Returns where the keys of the document's files and symbols are.
    fn index_edges(&mut self, edges: &[Edge], number: u32) -> Span {
        let start = self.code_keys.len();
        for edge in edges {
            // No reader looks these up.
            if matches!(edge.target, EntityKind::Session | EntityKind::Command) {
                continue;
            }
            let key = edge_key(edge.target, &edge.name);
            self.links.add(key, number);
            if edge.target.is_code() && !self.code_keys[start..].contains(&key) {
                self.code_keys.push(key);
            }
        }
        Span::between(start, self.code_keys.len())
    }

    fn index_properties(&mut self, entry: &Entry, number: u32) {
        self.tokenizer.for_each_term(&entry.author, |term, _| {
            self.links.add(author_key(term), number)
        });
        if let Some(concept) = &entry.concept {
            for label in &concept.labels {
                self.links.add(VOCABULARY, number);
                self.links
                    .add(phrase_key(&self.tokenizer.phrase(label)), number);
            }
        }
        if entry.pinned {
            self.links.add(PINNED, number);
        }
        if !entry.place.is_empty() {
            self.links.add(place_key(&entry.place), number);
        }
    }

    fn index_anchors(&mut self, entry: &Entry, number: u32) {
        for anchor in &entry.anchors {
            // An episode is never stored, so its anchors are not renewed.
            if entry.kind != Kind::Episode {
                self.anchors.add(ANCHORED, number);
            }
            self.anchors.add(hash(&anchor.path), number);
            self.anchors
                .add(symbol_key(&anchor.path, &anchor.symbol), number);
            let bare_name = anchor.symbol.rsplit('.').next().unwrap_or_default();
            for name in [anchor.name(), bare_name] {
                self.anchors.add(symbol_name_key(name), number);
            }
            for mark in anchor.mark_hashes() {
                self.anchors.add(mark, number);
            }
        }
    }
}

fn flags(entry: &Entry, is_imported: bool) -> u8 {
    let mut flags = 0;
    if entry.temporary {
        flags |= Doc::TEMPORARY;
    }
    if is_imported {
        flags |= Doc::IMPORTED;
    }
    if ends_with_question(&entry.text) {
        flags |= Doc::QUESTION;
    }
    flags
}

/// Whether the last mark that ends a sentence is a question mark.
fn ends_with_question(text: &str) -> bool {
    let last_mark = text
        .chars()
        .rfind(|letter| ['?', '？', '.', '!', '。'].contains(letter));
    matches!(last_mark, Some('?' | '？'))
}
