//! Splits a macro's tokens at commas, semicolons and arrows, into pieces that can be parsed alone.

use super::syntax::{Node, NodeKind};
use std::ops::Range;

/// One argument of a macro, such as the `user = %cart.owner()` of a call of `info!`.
pub struct Piece {
    pub whole: Range<usize>,
    /// The part that may be an expression. It leaves out a leading `name =` or `name:`, a `%` or
    /// `?` as `tracing` takes them, and the `if` of a guard.
    pub value: Range<usize>,
    /// Whether it has brackets, without which it holds no call.
    pub has_brackets: bool,
}

/// The source range of a token tree without its own brackets.
pub fn between_brackets(tree: Node) -> Range<usize> {
    let start = tree.start() + 1;
    start..tree.end().saturating_sub(1).max(start)
}

/// The pieces of a token tree that are not empty. What inner brackets hold is never split.
pub fn split_into_pieces(tree: Node, source: &str) -> Vec<Piece> {
    let all = between_brackets(tree);
    let mut splitter = Splitter {
        source,
        bracket_ends: tree
            .children_of_kind(NodeKind::TokenTree)
            .map(Node::end)
            .collect(),
        pieces: Vec::new(),
        start: all.start,
        value_start: None,
        is_arm_body: false,
    };
    // Punctuation is never a node, so all the separators are in the gaps.
    for gap in tree.gaps() {
        splitter.end_block_arm(gap.start);
        splitter.read_punctuation(gap.start, gap.text.as_bytes());
    }
    splitter.end_piece(all.end);
    splitter.pieces
}

struct Splitter<'s> {
    source: &'s str,
    /// Where each inner token tree ends, in order.
    bracket_ends: Vec<usize>,
    pieces: Vec<Piece>,
    /// Where the current piece starts.
    start: usize,
    /// Just after the current piece's first `=` or `:`.
    value_start: Option<usize>,
    /// Whether the current piece follows a `=>`.
    is_arm_body: bool,
}

impl Splitter<'_> {
    /// Ends the current piece at `end` if it is the block after a `=>`, which needs no comma.
    fn end_block_arm(&mut self, end: usize) {
        if !self.is_arm_body {
            return;
        }
        let body = self.source.get(self.start..end).unwrap_or_default();
        if body.trim_start().starts_with('{') && body.ends_with('}') {
            self.end_piece(end);
        }
    }

    fn read_punctuation(&mut self, offset: usize, bytes: &[u8]) {
        for (index, &byte) in bytes.iter().enumerate() {
            let at = offset + index;
            let is_arrow = bytes[index..].starts_with(b"=>");
            if is_arrow && at >= self.start {
                self.end_piece(at);
                self.start = at + "=>".len();
                self.is_arm_body = true;
            } else if matches!(byte, b',' | b';') && at >= self.start {
                self.end_piece(at);
                self.start = at + 1;
            } else if !self.is_arm_body && is_lone_equals_or_colon(bytes, index) {
                self.value_start.get_or_insert(at + 1);
            }
        }
    }

    /// Ends the current piece at `end`, and starts the next there.
    fn end_piece(&mut self, end: usize) {
        let start = std::mem::replace(&mut self.start, end).min(end);
        let value_start = self.value_start.take();
        self.is_arm_body = false;

        let text = self
            .source
            .get(value_start.unwrap_or(start)..end)
            .unwrap_or_default()
            .trim_start();
        let mut value = text.trim_start_matches(['%', '?']);
        if !value.contains('{')
            && let Some(guard) = value.strip_prefix("if ")
        {
            value = guard;
        }
        if value.is_empty() {
            return;
        }

        let has_prefix = value_start.is_some() || value.len() < text.len();
        let value_start = if has_prefix { end - value.len() } else { start };
        let next_bracket = self
            .bracket_ends
            .partition_point(|&bracket_end| bracket_end <= start);
        let has_brackets = self
            .bracket_ends
            .get(next_bracket)
            .is_some_and(|&bracket_end| bracket_end <= end);
        self.pieces.push(Piece {
            whole: start..end,
            value: value_start..end,
            has_brackets,
        });
    }
}

/// Whether the byte at `index` is a `=` or `:` that is no part of an operator such as `<=` or `::`.
fn is_lone_equals_or_colon(bytes: &[u8], index: usize) -> bool {
    let byte = bytes[index];
    let is_doubled = bytes.get(index + 1) == Some(&byte);
    let ends_operator = index > 0 && b"=:<>!+-*/|&".contains(&bytes[index - 1]);
    matches!(byte, b'=' | b':') && !is_doubled && !ends_operator
}
