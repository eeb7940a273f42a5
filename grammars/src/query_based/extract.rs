//! Turns what a query found into facts, in one sweep over the file.

use super::Description;
use super::captures::{Compiled, Finding, Found, Part};
use super::definitions::Signature;
use crate::lower::{Lower, Outside};
use crate::syntax::{self, MAX_DEPTH};
use foreword_graph::facts::{Block, DefId, ExprId, FileFacts};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use tree_sitter::Node;

pub struct Extractor<'s> {
    pub language: &'static Description,
    pub out: Lower<'s>,
    /// What is open at this point, the innermost last.
    pub frames: Vec<Frame>,
    /// The calls so far, by their place, for receivers and values that are calls.
    pub calls: FxHashMap<Range<usize>, ExprId>,
    /// Each variable whose value may turn out to be a call, with the value's place.
    pub values: Vec<(Holder, Range<usize>)>,
    /// The variables whose value is still being read, each with where that ends. The last ends first.
    pub unborn: Vec<(usize, usize)>,
    /// The names that need no further use in the latest top-level definition: its variables, and
    /// those that it has used.
    pub used: FxHashSet<&'s str>,
    /// What the build may leave out.
    conditional: Vec<Range<usize>>,
    /// The node of the latest variable or constant, which may declare more.
    pub last_variable: Option<(usize, DefId)>,
    /// The block that holds the latest run of methods defined outside their type, the newest
    /// definition that is known to lie in it, and the type.
    pub last_block: Option<(DefId, usize, Vec<&'s str>)>,
}

/// A variable is a definition if it is part of the outline.
#[derive(Clone, Copy)]
pub enum Holder {
    Binding(usize),
    Definition(DefId),
}

pub struct Frame {
    pub end: usize,
    pub opened: Opened,
}

pub enum Opened {
    Definition(Outside, Option<Signature>),
    Block(Block),
    /// The methods inside belong to the class, and not to its instances.
    Statics,
}

pub fn extract(language: &'static Description, query: &Compiled, text: &str) -> Option<FileFacts> {
    let input = (language.repair)(text);
    let tree = syntax::tree(&query.language, &input)?;
    let found = query.find(&tree, &input)?;
    let root = tree.root_node();
    let mut extractor = Extractor {
        language,
        out: Lower::with_problems(text, too_deep(root), first_error(root)),
        frames: Vec::new(),
        calls: FxHashMap::default(),
        values: Vec::new(),
        unborn: Vec::new(),
        used: FxHashSet::default(),
        conditional: (language.conditional_parts)(text),
        last_variable: None,
        last_block: None,
    };
    let yields = |it: &Found| matches!(it.finding, Finding::Bare | Finding::Use);
    let others = found
        .iter()
        .filter(|it| !yields(it))
        .map(|it| it.name().byte_range());
    let claimed = if found.iter().any(yields) {
        others.collect()
    } else {
        FxHashSet::default()
    };
    let mut inert = found
        .iter()
        .filter(|it| it.finding == Finding::Inert)
        .peekable();
    let mut inert_until = 0;
    for found in &found {
        let position = found.position();
        extractor.close_up_to(position);
        while let Some(it) = inert.next_if(|it| it.position() <= position) {
            inert_until = inert_until.max(it.node.end_byte());
        }
        let is_reference = yields(found) || matches!(found.finding, Finding::Call | Finding::New);
        let is_claimed = yields(found) && claimed.contains(&found.name().byte_range());
        let is_inert = is_reference && position < inert_until;
        if !is_claimed && !is_inert {
            extractor.take(found);
        }
    }
    extractor.close_up_to(usize::MAX);
    for (holder, place) in extractor.values {
        let Some(&call) = extractor.calls.get(&place) else {
            continue;
        };
        match holder {
            Holder::Binding(index) => extractor.out.bindings_mut()[index].value = call,
            Holder::Definition(def) => extractor.out.def_mut(def).returned = call,
        }
    }
    Some(extractor.out.finish())
}

impl<'s> Extractor<'s> {
    fn take(&mut self, found: &Found) {
        let end = found.node.end_byte();
        match found.finding {
            Finding::Package => self.package(found.node),
            Finding::Definition(kind) => self.define(kind, found),
            Finding::Statics => self.frames.push(Frame {
                end,
                opened: Opened::Statics,
            }),
            Finding::Scope if self.is_open_function(found.node) => {}
            Finding::Scope => {
                let opened = Opened::Block(self.out.open_block());
                self.frames.push(Frame { end, opened });
            }
            Finding::Ignore | Finding::Inert => {}
            Finding::Use => self.value_use(found),
            Finding::Inherits => self.inherit(found.node),
            Finding::Generic | Finding::Field | Finding::Parameter | Finding::Local => {
                self.variable(found)
            }
            Finding::New | Finding::Call | Finding::Bare => self.call(found),
            _ => self.import(found, found.part(Part::Alias)),
        }
    }

    /// In `name = function (...)`, the scope around the parameters is the definition itself.
    fn is_open_function(&self, scope: Node) -> bool {
        matches!(self.frames.last(), Some(Frame { opened: Opened::Definition(_, Some(signature)), .. })
            if scope.start_byte() < signature.place.start && signature.place.end <= scope.end_byte())
    }

    fn close_up_to(&mut self, position: usize) {
        while let Some((_, binding)) = self.unborn.pop_if(|(end, _)| *end <= position) {
            self.out.bindings_mut()[binding].from = self.out.tick();
        }
        while let Some(frame) = self.frames.pop_if(|frame| frame.end <= position) {
            self.close(frame);
        }
    }

    pub fn close(&mut self, frame: Frame) {
        match frame.opened {
            Opened::Definition(outside, signature) => {
                if let Some(signature) = signature {
                    signature.finish(&mut self.out, self.language);
                }
                self.out.leave(outside);
            }
            Opened::Block(block) => drop(self.out.close_block(block)),
            Opened::Statics => {}
        }
    }

    pub fn is_conditional(&self, node: Node) -> bool {
        let next = self
            .conditional
            .partition_point(|it| it.end <= node.start_byte());
        self.conditional
            .get(next)
            .is_some_and(|it| it.start <= node.start_byte())
    }

    pub fn text(&self, node: Node) -> &'s str {
        self.out.source.get(node.byte_range()).unwrap_or_default()
    }
}

fn first_error(root: Node) -> Option<u32> {
    let mut cursor = root.has_error().then(|| root.walk())?;
    while !cursor.node().is_error() && cursor.goto_first_child() {
        while !cursor.node().has_error() && cursor.goto_next_sibling() {}
    }
    Some(cursor.node().start_byte() as u32)
}

/// Where the query stops looking. Only a node with that many descendants can reach so deep.
fn too_deep(root: Node) -> Option<u32> {
    let (mut cursor, mut depth) = (root.walk(), 0);
    while depth <= MAX_DEPTH {
        if depth + cursor.node().descendant_count() > MAX_DEPTH && cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            depth = depth.checked_sub(1)?;
            cursor.goto_parent();
        }
    }
    Some(cursor.node().start_byte() as u32)
}
