//! Follows the links from code to memories: from the symbols and files that a query names, and
//! from those that a search of the code has found for it.

use super::filter::{DocFilter, Filter};
use super::hits::Hit;
use super::requests::gist_of;
use crate::derive::mentions;
use crate::entry::Kind;
use crate::view::Layer;
use crate::view::keys::{symbol_key, symbol_name_key};
use foreword_text::count_in;

/// A text with more names is a listing or a log, and only its first ones count.
const MAX_NAMES: usize = 12;
/// Notes are sought among the latest so many entries on each name.
const MAX_LINKED: usize = 32;
const MAX_NOTES: usize = 3;

/// The keys, in the tables of anchors, of the code that a query is about.
pub struct CodeLinks(Vec<u64>);

impl CodeLinks {
    pub fn of(text: &str, filter: &Filter) -> Self {
        let mut keys = Vec::new();
        for (_, name) in mentions(&gist_of(text)) {
            let key = symbol_name_key(&name.replace("::", "."));
            if keys.len() < MAX_NAMES && !keys.contains(&key) {
                keys.push(key);
            }
        }
        let found = filter.code.iter();
        keys.extend(found.map(|code| symbol_key(&code.path, &code.symbol)));
        Self(keys)
    }

    pub fn lead_to(&self, layer: &Layer, number: u32) -> bool {
        let is_listed = |key: &u64| count_in(layer.segment.anchors.get(*key), number) > 0;
        self.0.iter().any(is_listed)
    }

    /// The notes on that code, in its order and then newest first. They have no score.
    pub fn notes(&self, layers: &[Layer], filter: &Filter) -> Vec<Hit> {
        let doc_filter = DocFilter::new(filter);
        let mut notes = Vec::<Hit>::new();
        for &key in &self.0 {
            for layer in layers {
                for posting in layer.segment.anchors.get(key).iter().rev().take(MAX_LINKED) {
                    let number = posting.doc();
                    if notes.len() < MAX_NOTES
                        && let Some(doc) = layer.doc(number).filter(|doc| doc.kind() == Kind::Note)
                        && doc_filter.admits(layer, number)
                        && let Some(note) = Hit::read(layer, doc)
                        && note.entry.belongs_to(&filter.project)
                        && notes.iter().all(|known| known.entry.id != note.entry.id)
                    {
                        notes.push(note);
                    }
                }
            }
        }
        notes
    }
}
