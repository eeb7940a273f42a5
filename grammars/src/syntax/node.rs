//! The flat syntax tree, and the ways to move around in it.

use std::ops::Range;
use std::str::FromStr;
use strum::EnumString;

/// A parsed file, or a parsed part of one. Offsets count bytes from the start of the file.
pub struct Syntax<'s, K> {
    pub(super) text: &'s str,
    /// In source order, each parent before its children.
    pub(super) nodes: Vec<RawNode<K>>,
    /// The offset of the first syntax error.
    pub error: Option<u32>,
    /// The offset of the first node that lies so deep that its children were left out.
    pub too_deep: Option<u32>,
    /// How deeply its nodes nest.
    pub depth: usize,
}

#[derive(Clone, Copy)]
pub(super) struct RawNode<K> {
    pub start: u32,
    pub end: u32,
    /// The index of the first later node that is not a descendant.
    pub subtree_end: u32,
    pub kind: K,
    /// The field of its parent that it fills.
    pub field: Field,
    pub is_comment: bool,
}

/// An enum of the node kinds that one extractor tells apart, parsed from the grammar's names for
/// them. Its default stands for all other kinds, and for errors.
pub trait NodeKinds: Copy + Default + PartialEq + FromStr {
    /// The keywords that count as nodes, where the grammar has a mere token for a whole expression.
    const KEPT_TOKENS: &[&str] = &[];

    /// Whether the extractor has no use for this kind's children, which are then not copied.
    fn is_leaf(self) -> bool;
}

/// The fields that any extractor asks for, under the grammars' names for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
#[expect(clippy::enum_variant_names, reason = "the grammars name a field `field`")]
pub enum Field {
    /// No field, or one that is not listed here.
    #[default]
    Other,
    Accessors, Alias, Alternative, Argument, Arguments, Array, Attribute, Body, Bounds, Condition,
    Consequence, Constraint, Constructor, Declaration, Declarator, DefaultType, Definition,
    Dimensions, Element, Expression, Field, Function, Guard, Index, Initializer, Key, Left, List,
    Macro, ModuleName, Name, Object, Operand, Package, Parameter, Parameters, Path, Pattern,
    Property, Qualifier, Rank, Receiver, Result, ReturnType, Returns, Right, Scope, Source, Subject,
    Subscript, Superclasses, Trait, Type, TypeArguments, TypeParameters, Value,
}

impl<K: NodeKinds> Syntax<'_, K> {
    pub fn root(&self) -> Node<'_, K> {
        Node {
            syntax: self,
            index: 0,
        }
    }
}

/// A named node. Its children are named nodes too: never tokens, and never comments.
#[derive(Clone, Copy)]
pub struct Node<'t, K> {
    syntax: &'t Syntax<'t, K>,
    index: u32,
}

/// Text that belongs to a node and to none of its children: its own keywords and punctuation.
#[derive(Clone, Copy)]
pub struct Gap<'t> {
    pub start: usize,
    pub text: &'t str,
}

impl<'t, K: NodeKinds> Node<'t, K> {
    pub(super) fn at(syntax: &'t Syntax<'t, K>, index: u32) -> Self {
        Self { syntax, index }
    }

    #[inline]
    fn raw(self) -> &'t RawNode<K> {
        &self.syntax.nodes[self.index as usize]
    }

    #[inline]
    pub fn kind(self) -> K {
        self.raw().kind
    }

    /// The field of its parent that it fills.
    pub fn field_in_parent(self) -> Field {
        self.raw().field
    }

    pub fn start(self) -> usize {
        self.raw().start as usize
    }

    pub fn end(self) -> usize {
        self.raw().end as usize
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    #[inline]
    pub fn text(self) -> &'t str {
        self.text_in(self.range())
    }

    fn text_in(self, range: Range<usize>) -> &'t str {
        self.syntax.text.get(range).unwrap_or_default()
    }

    #[inline]
    fn children_and_comments(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.raw().subtree_end;
        let mut index = self.index + 1;
        std::iter::from_fn(move || {
            if index >= end {
                return None;
            }
            let child = Node { index, ..self };
            index = child.raw().subtree_end;
            Some(child)
        })
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.children_and_comments()
            .filter(|child| !child.raw().is_comment)
    }

    pub fn first_child(self) -> Option<Self> {
        self.children().next()
    }

    pub fn second_child(self) -> Option<Self> {
        self.children().nth(1)
    }

    pub fn last_child(self) -> Option<Self> {
        self.children().last()
    }

    /// The first child of this kind.
    pub fn child(self, kind: K) -> Option<Self> {
        self.children_of_kind(kind).next()
    }

    pub fn children_of_kind(self, kind: K) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind() == kind)
    }

    /// The first child that fills `field`.
    #[inline]
    pub fn field(self, field: Field) -> Option<Self> {
        self.children()
            .find(|child| child.field_in_parent() == field)
    }

    /// All the children that fill `field`.
    pub fn fields(self, field: Field) -> impl Iterator<Item = Self> {
        self.children()
            .filter(move |child| child.field_in_parent() == field)
    }

    /// The text of the child that fills `field`, which is empty if there is none.
    pub fn field_text(self, field: Field) -> &'t str {
        self.field(field).map_or("", Self::text)
    }

    /// The children of the child that fills `field`, such as each argument of a call.
    pub fn children_in(self, field: Field) -> impl Iterator<Item = Self> {
        self.field(field).into_iter().flat_map(Self::children)
    }

    /// The gap before each child or comment, and the gap after the last. A gap may be empty.
    pub fn gaps(self) -> impl Iterator<Item = Gap<'t>> {
        let children = self.children_and_comments().map(Self::range);
        let own_end = self.end()..self.end();
        let mut start = self.start();
        children.chain([own_end]).map(move |next| {
            let gap = Gap {
                start,
                text: self.text_in(start..next.start),
            };
            start = next.end;
            gap
        })
    }

    /// Whether `keyword` is one of its own tokens, as `async` is of `async def f(): ...`.
    pub fn has_keyword(self, keyword: &str) -> bool {
        self.gaps().any(|gap| {
            let mut words = gap.text.split(|letter: char| !letter.is_alphabetic());
            // Most gaps are a byte or two, and the length rules them out cheaply.
            gap.text.len() >= keyword.len() && words.any(|word| word == keyword)
        })
    }

    /// Whether `sign` is among its own tokens, as `*` is in `yield* items`.
    pub fn has_sign(self, sign: char) -> bool {
        self.gaps().any(|gap| gap.text.contains(sign))
    }

    /// The first run of its own tokens, such as the operator of a binary expression.
    pub fn first_tokens(self) -> &'t str {
        self.gaps()
            .map(|gap| gap.text.trim_ascii())
            .find(|tokens| !tokens.is_empty())
            .unwrap_or_default()
    }
}
