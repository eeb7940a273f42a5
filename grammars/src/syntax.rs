//! Parses with tree-sitter and copies the named nodes into a flat array, in one cursor walk.
//!
//! The walk uses no recursion and leaves out what lies deeper than [`MAX_DEPTH`], so that
//! extractors may recurse. Reading the array is also far cheaper than asking tree-sitter for
//! children and fields. Keywords and operators are not nodes here: they are the text between them.

use std::cell::{Cell, RefCell};
use std::ops::{ControlFlow, Range};
use std::str::FromStr;
use strum::EnumString;
use tree_sitter::{ParseOptions, Parser};

pub const MAX_DEPTH: usize = 1000;

/// A parser's memory follows its steps, of which a round has a hundred. Usual code of the largest
/// size takes a quarter of this.
const MAX_ROUNDS: usize = 100_000;

/// Some scanners look to the end of the file at every token, which is one step however far it
/// goes. Handing out the text in pieces of this size lets that work be counted too.
const PIECE: usize = 512;

/// The node kinds that one extractor tells apart. The default stands for all others.
pub trait Kinds: Copy + Default + PartialEq + FromStr {
    /// Whether the extractor has no use for this kind's children.
    fn is_leaf(self) -> bool;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
#[expect(clippy::enum_variant_names, reason = "the grammars name a field `field`")]
pub enum Field {
    #[default]
    None,
    Alias, Alternative, Argument, Arguments, Attribute, Body, Bounds, Condition, Consequence,
    Constraint, Constructor, Declaration, DefaultType, Definition, Field, Function, Guard, Index,
    Key, Left, List, Macro, ModuleName, Name, Object, Parameter, Parameters, Path, Pattern,
    Property, ReturnType, Right, Source, Subject, Superclasses, Trait, Type,
    TypeArguments, TypeParameters, Value,
}

/// A tree-sitter language with its numbers translated.
pub struct Grammar<K> {
    language: tree_sitter::Language,
    kinds: Vec<(Class, K)>,
    fields: Vec<Field>,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Token,
    Comment,
    Named,
}

impl<K: Kinds> Grammar<K> {
    pub fn new(language: impl Into<tree_sitter::Language>) -> Self {
        let language = language.into();
        let kinds = (0..language.node_kind_count() as u16).map(|id| {
            match language
                .node_kind_for_id(id)
                .filter(|_| language.node_kind_is_named(id))
            {
                None => (Class::Token, K::default()),
                Some("comment" | "line_comment" | "block_comment" | "line_continuation") => {
                    (Class::Comment, K::default())
                }
                Some(name) => (Class::Named, name.parse().unwrap_or_default()),
            }
        });
        let fields = (0..=language.field_count() as u16).map(|id| {
            language
                .field_name_for_id(id)
                .and_then(|name| name.parse().ok())
                .unwrap_or_default()
        });
        Self {
            kinds: kinds.collect(),
            fields: fields.collect(),
            language,
        }
    }

    /// Parses `input`, which is `text` or a copy of the same length that the grammar likes better.
    pub fn parse<'s>(&self, text: &'s str, input: &[u8]) -> Option<Syntax<'s, K>> {
        Some(self.flatten(
            &tree(&self.language, input)?,
            text,
            input.len(),
            0..text.len(),
            0,
        ))
    }

    /// The same, but gives up at the first error, since recovering from one is slow.
    pub fn parse_exact<'s>(&self, text: &'s str, input: &[u8]) -> Option<Syntax<'s, K>> {
        Some(self.flatten(
            &exact_tree(&self.language, input)?,
            text,
            input.len(),
            0..text.len(),
            0,
        ))
    }

    /// Parses a part of `text` as if it stood between `before` and `after`, unless it has an error.
    pub fn parse_part<'s>(
        &self,
        text: &'s str,
        before: &str,
        part: Range<usize>,
        after: &str,
    ) -> Option<Syntax<'s, K>> {
        let input = [before, text.get(part.clone())?, after].concat();
        Some(self.flatten(
            &exact_tree(&self.language, input.as_bytes())?,
            text,
            input.len(),
            part,
            before.len(),
        ))
    }

    /// `tree` is that of `size` bytes, in which `part` of `text` starts after `lead`.
    fn flatten<'s>(
        &self,
        tree: &tree_sitter::Tree,
        text: &'s str,
        size: usize,
        part: Range<usize>,
        lead: usize,
    ) -> Syntax<'s, K> {
        let place = |offset: usize| (part.start + offset.saturating_sub(lead)).min(part.end) as u32;
        let nodes = Vec::with_capacity(size / 8);
        let mut syntax = Syntax {
            text,
            nodes,
            error: None,
            too_deep: None,
            depth: 0,
        };
        let has_error = tree.root_node().has_error();
        let mut suspect = 0..size;
        let mut cursor = tree.walk();
        let mut open: Vec<usize> = Vec::new();
        loop {
            let node = cursor.node();
            // Error nodes have a number beyond the table.
            let unknown = (Class::Named, K::default());
            let (class, kind) = self
                .kinds
                .get(node.kind_id() as usize)
                .copied()
                .unwrap_or(unknown);
            if has_error && syntax.error.is_none() && (node.is_error() || node.is_missing()) {
                syntax.error = Some(place(node.start_byte()));
            }
            if has_error && node.has_error() && suspect.contains(&node.start_byte()) {
                suspect = node.byte_range();
            }
            if class != Class::Token {
                let field = cursor
                    .field_id()
                    .map_or(Field::None, |id| self.fields[id.get() as usize]);
                let (start, end) = (place(node.start_byte()), place(node.end_byte()));
                let index = syntax.nodes.len();
                let is_comment = class == Class::Comment;
                syntax.nodes.push(Raw {
                    start,
                    end,
                    next: index as u32 + 1,
                    kind,
                    field,
                    is_comment,
                });
                if open.len() == MAX_DEPTH {
                    syntax.too_deep.get_or_insert(start);
                } else if !is_comment && !kind.is_leaf() && cursor.goto_first_child() {
                    open.push(index);
                    syntax.depth = syntax.depth.max(open.len());
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else {
                    // An error may hide in a token that the cursor does not show.
                    syntax.error = syntax.error.or(has_error.then(|| place(suspect.start)));
                    return syntax;
                };
                syntax.nodes[parent].next = syntax.nodes.len() as u32;
                cursor.goto_parent();
            }
        }
    }

    /// The names among `names` that the grammar does not have.
    #[cfg(test)]
    pub fn unknown_kinds<'n>(&self, names: &[&'n str]) -> Vec<&'n str> {
        let unknown =
            |name: &&str| *name != "other" && self.language.id_for_node_kind(name, true) == 0;
        names.iter().copied().filter(unknown).collect()
    }
}

pub fn tree(language: &tree_sitter::Language, input: &[u8]) -> Option<tree_sitter::Tree> {
    run_parser(language, input, true)
}

fn exact_tree(language: &tree_sitter::Language, input: &[u8]) -> Option<tree_sitter::Tree> {
    run_parser(language, input, false).filter(|tree| !tree.root_node().has_error())
}

/// Gives up after some twenty times the usual work. Steps are counted, not timed, so that
/// every machine gives up on the same files.
fn run_parser(
    language: &tree_sitter::Language,
    input: &[u8],
    recovers: bool,
) -> Option<tree_sitter::Tree> {
    thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
    let mut rounds = (input.len() / 8 + 1000).min(MAX_ROUNDS);
    let pieces = Cell::new(input.len() / PIECE * 20 + 20_000);
    let mut read = |offset: usize, _| {
        pieces.set(pieces.get().saturating_sub(1));
        let rest = input
            .get(offset..)
            .filter(|_| pieces.get() > 0)
            .unwrap_or_default();
        &rest[..rest.len().min(PIECE)]
    };
    let mut progress = |state: &tree_sitter::ParseState| {
        rounds -= 1;
        if rounds == 0 || pieces.get() == 0 || !recovers && state.has_error() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(language).ok()?;
        let options = ParseOptions::new().progress_callback(&mut progress);
        parser
            .parse_with_options(&mut read, None, Some(options))
            .filter(|_| pieces.get() > 0)
    })
}

pub struct Syntax<'s, K> {
    text: &'s str,
    nodes: Vec<Raw<K>>,
    /// The offset of the first syntax error.
    pub error: Option<u32>,
    /// The offset of the first node whose children were left out.
    pub too_deep: Option<u32>,
    pub depth: usize,
}

struct Raw<K> {
    start: u32,
    end: u32,
    /// The first node that is not a descendant.
    next: u32,
    kind: K,
    field: Field,
    is_comment: bool,
}

impl<K: Kinds> Syntax<'_, K> {
    pub fn root(&self) -> Node<'_, K> {
        Node {
            syntax: self,
            index: 0,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t, K> {
    syntax: &'t Syntax<'t, K>,
    index: u32,
}

impl<'t, K: Kinds> Node<'t, K> {
    #[inline]
    fn raw(self) -> &'t Raw<K> {
        &self.syntax.nodes[self.index as usize]
    }

    #[inline]
    pub fn kind(self) -> K {
        self.raw().kind
    }

    /// The field of its parent that it fills.
    pub fn role(self) -> Field {
        self.raw().field
    }

    pub fn start(self) -> usize {
        self.raw().start as usize
    }

    pub fn end(self) -> usize {
        self.raw().end as usize
    }

    #[inline]
    pub fn text(self) -> &'t str {
        self.between(self.start(), self.end())
    }

    fn between(self, start: usize, end: usize) -> &'t str {
        self.syntax.text.get(start..end).unwrap_or_default()
    }

    #[inline]
    fn children_and_comments(self) -> impl Iterator<Item = Self> + Clone {
        let (mut index, end) = (self.index + 1, self.raw().next);
        std::iter::from_fn(move || {
            let child = (index < end).then_some(Node {
                syntax: self.syntax,
                index,
            })?;
            index = child.raw().next;
            Some(child)
        })
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.children_and_comments()
            .filter(|child| !child.raw().is_comment)
    }

    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    #[inline]
    pub fn field(self, field: Field) -> Option<Self> {
        self.children().find(|child| child.role() == field)
    }

    pub fn fields(self, field: Field) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.role() == field)
    }

    /// The children of the child in `field`.
    pub fn inside(self, field: Field) -> impl Iterator<Item = Self> {
        self.field(field).into_iter().flat_map(Self::children)
    }

    pub fn child(self, kind: K) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    /// The text before each child and after the last, with its offset.
    pub fn gaps(self) -> impl Iterator<Item = (usize, &'t str)> {
        let mut start = self.start();
        let children = self
            .children_and_comments()
            .map(|child| (child.start(), child.end()));
        children.chain([(self.end(), 0)]).map(move |(end, next)| {
            let gap = (start, self.between(start, end));
            start = next;
            gap
        })
    }

    /// Whether a keyword or `*` is one of its own tokens.
    pub fn has(self, token: &str) -> bool {
        self.gaps().any(|(_, gap)| match token {
            "*" => gap.contains('*'),
            _ => {
                gap.len() >= token.len()
                    && gap
                        .split(|c: char| !c.is_alphabetic())
                        .any(|word| word == token)
            }
        })
    }

    /// Its first own token, such as the operator of a binary expression.
    pub fn operator(self) -> &'t str {
        self.gaps()
            .map(|(_, gap)| gap.trim_ascii())
            .find(|gap| !gap.is_empty())
            .unwrap_or_default()
    }
}
