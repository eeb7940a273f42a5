//! Turns tree-sitter's tree into a [`Syntax`], whose kinds and fields are enums.

use super::node::{Field, NodeKinds, RawNode, Syntax};
use super::parser::{exact_tree, tree};
use super::recovery::parse_recovering;
use super::respelling::Respelling;
use std::borrow::Cow;
use std::ops::Range;
use tree_sitter::{Language, Tree};

/// How deeply nodes may nest. The children of a deeper node are left out.
pub const MAX_DEPTH: usize = 1000;

/// A tree-sitter language, with tables that translate its numbers.
pub struct Grammar<K> {
    language: Language,
    /// Indexed by tree-sitter's id of a node kind.
    classes: Vec<NodeClass<K>>,
    /// Indexed by tree-sitter's id of a field.
    fields: Vec<Field>,
}

/// How the nodes of one kind are copied.
#[derive(Clone, Copy)]
enum NodeClass<K> {
    /// A keyword or punctuation, which is left out.
    Token,
    /// Copied only so that its text is not mistaken for tokens.
    Comment,
    Named(K),
}

impl<K: NodeKinds> Grammar<K> {
    pub fn new(language: impl Into<Language>) -> Self {
        let language = language.into();
        let classes = (0..language.node_kind_count() as u16)
            .map(|id| NodeClass::of(&language, id))
            .collect();
        let field = |id| language.field_name_for_id(id)?.parse().ok();
        let fields = (0..=language.field_count() as u16)
            .map(|id| field(id).unwrap_or_default())
            .collect();
        Self {
            language,
            classes,
            fields,
        }
    }

    /// Parses `input`, which is `text` or a repaired copy of the same length. The nodes read their
    /// text from `text`. Returns nothing if the parser's budget runs out.
    pub fn parse<'s>(&self, text: &'s str, input: &[u8]) -> Option<Syntax<'s, K>> {
        let tree = tree(&self.language, input)?;
        Some(self.flatten(&tree, text, &InputLayout::whole(text)))
    }

    /// As [`Self::parse`], but after an error it respells `newer_syntax`, and leaves out unfinished
    /// code that would hide what follows it.
    pub fn parse_recovering<'s>(
        &self,
        text: &'s str,
        input: Cow<[u8]>,
        newer_syntax: &[Respelling],
    ) -> Option<Syntax<'s, K>> {
        let parsed = parse_recovering(&self.language, input, newer_syntax)?;
        let mut syntax = self.flatten(&parsed.tree, text, &InputLayout::whole(text));
        syntax.error = syntax.error.into_iter().chain(parsed.left_out).min();
        Some(syntax)
    }

    /// As [`Self::parse`], but gives up at the first error, since recovering from one is slow.
    pub fn parse_exact<'s>(&self, text: &'s str, input: &[u8]) -> Option<Syntax<'s, K>> {
        let tree = exact_tree(&self.language, input)?;
        Some(self.flatten(&tree, text, &InputLayout::whole(text)))
    }

    /// Parses `part` of `text` as if it stood between `before` and `after`, unless it has an error.
    /// This reads code that the first parse took for a string or for a macro's tokens.
    pub fn parse_part<'s>(
        &self,
        text: &'s str,
        before: &str,
        part: Range<usize>,
        after: &str,
    ) -> Option<Syntax<'s, K>> {
        let input = [before, text.get(part.clone())?, after].concat();
        let tree = exact_tree(&self.language, input.as_bytes())?;
        let layout = InputLayout {
            len: input.len(),
            prefix_len: before.len(),
            part,
        };
        Some(self.flatten(&tree, text, &layout))
    }

    /// Copies the nodes of `tree` in source order, each parent before its children.
    fn flatten<'s>(&self, tree: &Tree, text: &'s str, layout: &InputLayout) -> Syntax<'s, K> {
        let mut syntax = Syntax {
            text,
            nodes: Vec::with_capacity(layout.len / 8),
            error: None,
            too_deep: None,
            depth: 0,
        };
        let has_error = tree.root_node().has_error();
        let mut errors = ErrorSearch::new(layout.len);
        let mut cursor = tree.walk();
        // The indices of the nodes around the cursor.
        let mut ancestors: Vec<usize> = Vec::new();

        'walk: loop {
            if has_error {
                errors.visit(cursor.node());
            }

            let index = syntax.nodes.len();
            if let Some(node) = self.copy_node(&cursor, index, layout) {
                syntax.nodes.push(node);
                if ancestors.len() == MAX_DEPTH {
                    syntax.too_deep.get_or_insert(node.start);
                } else if !node.is_comment && !node.kind.is_leaf() && cursor.goto_first_child() {
                    ancestors.push(index);
                    syntax.depth = syntax.depth.max(ancestors.len());
                    continue;
                }
            }

            while !cursor.goto_next_sibling() {
                let Some(parent) = ancestors.pop() else {
                    break 'walk;
                };
                syntax.nodes[parent].subtree_end = syntax.nodes.len() as u32;
                cursor.goto_parent();
            }
        }

        if has_error {
            syntax.error = Some(layout.offset_in_text(errors.offset()));
        }
        syntax
    }

    /// The node at the cursor, to be stored at `index` and with no children yet. A token has none.
    #[inline]
    fn copy_node(
        &self,
        cursor: &tree_sitter::TreeCursor,
        index: usize,
        layout: &InputLayout,
    ) -> Option<RawNode<K>> {
        let node = cursor.node();
        let class = self.classes.get(node.kind_id() as usize);
        let kind = match class {
            Some(NodeClass::Token) => return None,
            Some(NodeClass::Named(kind)) => *kind,
            // The id of an error node lies beyond the table.
            Some(NodeClass::Comment) | None => K::default(),
        };
        let field = match cursor.field_id() {
            Some(id) => self.fields[id.get() as usize],
            None => Field::Other,
        };
        Some(RawNode {
            start: layout.offset_in_text(node.start_byte()),
            end: layout.offset_in_text(node.end_byte()),
            subtree_end: index as u32 + 1,
            kind,
            field,
            is_comment: matches!(class, Some(NodeClass::Comment)),
        })
    }

    /// The names among `names` that the grammar has no node kind for.
    #[cfg(test)]
    pub fn unknown_kinds<'n>(&self, names: &[&'n str]) -> Vec<&'n str> {
        let is_known = |name: &str| {
            let is_named = !K::KEPT_TOKENS.contains(&name);
            name == "other" || self.language.id_for_node_kind(name, is_named) != 0
        };
        names
            .iter()
            .copied()
            .filter(|name| !is_known(name))
            .collect()
    }
}

impl<K: NodeKinds> NodeClass<K> {
    fn of(language: &Language, id: u16) -> Self {
        match language.node_kind_for_id(id) {
            Some(name) if !language.node_kind_is_named(id) && !K::KEPT_TOKENS.contains(&name) => {
                Self::Token
            }
            Some(name) if is_comment(name) => Self::Comment,
            Some(name) => Self::Named(name.parse().unwrap_or_default()),
            None => Self::Token,
        }
    }
}

/// Whether nodes of this kind may stand anywhere, and are no code. C#'s directives are among them.
fn is_comment(kind: &str) -> bool {
    kind.ends_with("comment") && kind != "html_comment"
        || kind.starts_with("preproc_")
        || kind == "line_continuation"
}

/// How the parser's input was made from a file's text: a prefix, a part of the text, and a suffix.
struct InputLayout {
    len: usize,
    prefix_len: usize,
    part: Range<usize>,
}

impl InputLayout {
    fn whole(text: &str) -> Self {
        Self {
            len: text.len(),
            prefix_len: 0,
            part: 0..text.len(),
        }
    }

    /// An offset in the prefix or suffix maps to the nearer end of the part.
    #[inline]
    fn offset_in_text(&self, offset: usize) -> u32 {
        let in_part = offset.saturating_sub(self.prefix_len);
        (self.part.start + in_part).min(self.part.end) as u32
    }
}

/// Finds the first syntax error of a tree that has one, from the nodes in source order.
struct ErrorSearch {
    /// Where the first error node or missing node starts.
    first: Option<usize>,
    /// The innermost node so far that has an error somewhere inside.
    suspect: Range<usize>,
}

impl ErrorSearch {
    fn new(input_len: usize) -> Self {
        Self {
            first: None,
            suspect: 0..input_len,
        }
    }

    fn visit(&mut self, node: tree_sitter::Node) {
        if self.first.is_none() && (node.is_error() || node.is_missing()) {
            self.first = Some(node.start_byte());
        }
        if node.has_error() && self.suspect.contains(&node.start_byte()) {
            self.suspect = node.byte_range();
        }
    }

    /// An error may hide in a token that the cursor does not show. The suspect then stands for it.
    fn offset(&self) -> usize {
        self.first.unwrap_or(self.suspect.start)
    }
}
