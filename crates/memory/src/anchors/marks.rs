//! The marks by which a file or a symbol is recognised after a move.

use crate::entry::Anchor;
use crate::ids;
use foreword_graph::snapshot::Symbol;

impl Anchor {
    /// An anchor on a whole file that has this content hash.
    pub fn on_content(path: &str, content: [u8; 16]) -> Self {
        let hash = ids::to_hex(content_mark(content));
        Self {
            path: path.to_owned(),
            symbol: String::new(),
            marks: vec![hash.clone()],
            hash,
        }
    }

    /// An anchor on a symbol whose body has this hash.
    pub fn on_body(path: &str, symbol: &str, body_hash: u64) -> Self {
        Self {
            path: path.to_owned(),
            symbol: symbol.to_owned(),
            hash: ids::to_hex(body_hash),
            marks: Vec::new(),
        }
    }

    pub(super) fn has_mark(&self, mark: u64) -> bool {
        self.mark_hashes().any(|own| own == mark)
    }

    /// Whether a file that has this many of the marks of an anchor on a whole file is that file.
    /// It needs half of them, not counting the mark of the content, which any edit changes.
    pub(super) fn is_matched_by(&self, marks_found: usize) -> bool {
        marks_found > 0 && 2 * marks_found + 1 >= self.marks.len()
    }
}

/// The lower half of a file's content hash.
pub fn content_mark(content: [u8; 16]) -> u64 {
    u128::from_le_bytes(content) as u64
}

pub fn mark_of(symbol: Symbol) -> u64 {
    if is_file(symbol) {
        content_mark(symbol.file().hash())
    } else {
        symbol.body_hash()
    }
}

/// Whether it is the symbol that stands for a whole file.
pub fn is_file(symbol: Symbol) -> bool {
    symbol.kind() == foreword_graph::Kind::File
}
