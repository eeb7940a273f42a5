//! Turns the matches of a query into a file's facts, in one sweep from its start to its end.
//!
//! This file holds the sweep and its state. `definitions`, `variables`, `receivers`, `references`
//! and `imports` handle one group of constructs each.

use super::captures::{CompiledQuery, Construct, Match};
use super::description::Description;
use super::parameters::ParameterList;
use crate::lower::{Lower, Outside};
use crate::syntax::{self, MAX_DEPTH};
use foreword_graph::facts::{Block, DefId, ExprId, FileFacts};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use tree_sitter::Node;

/// The facts of a file, or nothing if the parser or the query gives up on it.
pub fn extract(
    language: &'static Description,
    query: &CompiledQuery,
    text: &str,
) -> Option<FileFacts> {
    let input = (language.repair)(text);
    let parsed = syntax::parse_recovering(&query.grammar, input, (language.newer_syntax)())?;
    let matches = query.run(&parsed.tree, &parsed.input)?;

    let root = parsed.tree.root_node();
    let error = first_error(root).into_iter().chain(parsed.left_out).min();
    let mut extractor = Extractor {
        language,
        out: Lower::with_problems(text, first_too_deep(root), error),
        frames: Vec::new(),
        calls: FxHashMap::default(),
        initialisers: Vec::new(),
        not_yet_in_scope: Vec::new(),
        used: FxHashSet::default(),
        conditional_parts: (language.conditional_parts)(text),
        has_rebound_receiver: false,
        last_variable: None,
        last_method_run: None,
    };
    extractor.sweep(&matches);
    Some(extractor.finish())
}

pub struct Extractor<'s> {
    pub language: &'static Description,
    pub out: Lower<'s>,
    /// The definitions and blocks around the current position, the innermost last.
    pub frames: Vec<Frame>,
    /// The calls so far by their range, to find a receiver or a value that is itself a call.
    pub calls: FxHashMap<Range<usize>, ExprId>,
    /// Each variable with the range of its value. The sweep meets the variable first, so whether
    /// the value is a call is known only at the end.
    pub initialisers: Vec<(Variable, Range<usize>)>,
    /// The local variables whose value the sweep is still in. The last one ends first.
    pub not_yet_in_scope: Vec<PendingBinding>,
    /// The names for which the current outermost function needs no further use recorded: its own
    /// variables, and the names that it has used already.
    pub used: FxHashSet<&'s str>,
    /// The parts of the file that a build may leave out, in order.
    conditional_parts: Vec<Range<usize>>,
    /// Once it is set, what `this` means depends on where it stands, as for any other name.
    pub has_rebound_receiver: bool,
    /// Set if the latest definition is a variable or a constant, whose node may declare more.
    pub last_variable: Option<VariableDeclaration>,
    pub last_method_run: Option<MethodRun<'s>>,
}

#[derive(Clone, Copy)]
pub enum Variable {
    /// The index of a binding, for a variable that is no part of the outline.
    Binding(usize),
    Definition(DefId),
}

/// A local variable or function that comes into scope at the end of its own value.
pub struct PendingBinding {
    pub value_end: usize,
    pub binding: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub struct VariableDeclaration {
    pub node_id: usize,
    pub variable: DefId,
}

/// Methods of one type that are defined outside it, one after the other.
pub struct MethodRun<'s> {
    /// The `impl` block that stands around them in the outline.
    pub block: DefId,
    /// The definitions from the block up to this index are known to lie in the block.
    pub checked_up_to: usize,
    /// The qualified name of the type.
    pub owner: Vec<&'s str>,
}

/// Something that the sweep has entered, and leaves at the offset `end`.
pub struct Frame {
    pub end: usize,
    pub opened: Opened,
}

pub enum Opened {
    Definition(Outside, Option<ParameterList>),
    Block(Block),
    /// The methods inside belong to the class, and not to its instances.
    Statics,
}

impl<'s> Extractor<'s> {
    fn sweep(&mut self, matches: &[Match]) {
        let claimed = claimed_names(matches);
        let mut inert_parts = matches
            .iter()
            .filter(|matched| matched.construct == Construct::Inert)
            .peekable();
        let mut inert_until = 0;

        for matched in matches {
            let position = matched.position();
            self.close_up_to(position);
            while let Some(inert) = inert_parts.next_if(|inert| inert.position() <= position) {
                inert_until = inert_until.max(inert.node.end_byte());
            }

            let is_inert = position < inert_until;
            let is_skipped = match matched.construct {
                Construct::Call | Construct::New => is_inert,
                Construct::Bare | Construct::Use => {
                    is_inert || claimed.contains(&matched.name().byte_range())
                }
                _ => false,
            };
            if !is_skipped {
                self.lower(matched);
            }
        }
        self.close_up_to(usize::MAX);
    }

    fn lower(&mut self, matched: &Match) {
        let node = matched.node;
        match matched.construct {
            Construct::Package => self.package(node),
            Construct::Definition(kind) => self.define(kind, matched),
            Construct::Statics => self.frames.push(Frame {
                end: node.end_byte(),
                opened: Opened::Statics,
            }),
            Construct::Scope => self.open_scope(node),
            Construct::Receiver => self.rebind_receiver(matched),
            Construct::Runs => self.note_block_receiver(matched),
            Construct::Inherits => self.inherit(node),
            Construct::Prepends => self.prepend(node),
            Construct::ImportItem | Construct::ImportAll => self.import_by_name(matched),
            Construct::ImportFile | Construct::ImportLibrary => self.import_file(matched),
            Construct::Generic | Construct::Field | Construct::Parameter | Construct::Local => {
                self.variable(matched);
            }
            Construct::New | Construct::Call | Construct::Bare => self.call(matched),
            Construct::Use => self.value_use(matched),
            Construct::Ignore | Construct::Inert => {}
        }
    }

    /// Gives each variable whose value turned out to be a call that call as its value.
    fn finish(mut self) -> FileFacts {
        for (variable, value) in self.initialisers {
            let Some(&call) = self.calls.get(&value) else {
                continue;
            };
            match variable {
                Variable::Binding(index) => self.out.bindings_mut()[index].value = call,
                Variable::Definition(def) => self.out.def_mut(def).returned = call,
            }
        }
        self.out.finish()
    }

    fn open_scope(&mut self, node: Node) {
        // In `name = function (...)`, the scope around the parameters is the definition itself.
        if let Some(Opened::Definition(_, Some(parameters))) = self.innermost()
            && node.start_byte() < parameters.range.start
            && parameters.range.end <= node.end_byte()
        {
            return;
        }
        self.frames.push(Frame {
            end: node.end_byte(),
            opened: Opened::Block(self.out.open_block()),
        });
    }

    /// Ends all that ends at or before `position`.
    fn close_up_to(&mut self, position: usize) {
        let has_ended = |pending: &mut PendingBinding| pending.value_end <= position;
        while let Some(pending) = self.not_yet_in_scope.pop_if(has_ended) {
            self.out.bindings_mut()[pending.binding].from = self.out.tick();
        }
        while let Some(frame) = self.frames.pop_if(|frame| frame.end <= position) {
            self.close(frame);
        }
    }

    pub fn close(&mut self, frame: Frame) {
        match frame.opened {
            Opened::Definition(outside, parameters) => {
                if let Some(parameters) = parameters {
                    parameters.finish(&mut self.out, self.language);
                }
                self.out.leave(outside);
            }
            Opened::Block(block) => {
                self.out.close_block(block);
            }
            Opened::Statics => {}
        }
    }

    pub fn innermost(&self) -> Option<&Opened> {
        self.frames.last().map(|frame| &frame.opened)
    }

    /// Whether a build may leave the node out, as under C's `#ifdef`.
    pub fn is_conditional(&self, node: Node) -> bool {
        let start = node.start_byte();
        let parts = &self.conditional_parts;
        let next = parts.partition_point(|part| part.end <= start);
        parts.get(next).is_some_and(|part| part.start <= start)
    }

    pub fn text(&self, node: Node) -> &'s str {
        self.out.source.get(node.byte_range()).unwrap_or_default()
    }
}

/// The ranges of the names that other patterns account for, to which `@bare` and `@use` give way.
fn claimed_names(matches: &[Match]) -> FxHashSet<Range<usize>> {
    let gives_way = |matched: &Match| matches!(matched.construct, Construct::Bare | Construct::Use);
    if !matches.iter().any(gives_way) {
        return FxHashSet::default();
    }
    matches
        .iter()
        .filter(|matched| !gives_way(matched))
        .map(|matched| matched.name().byte_range())
        .collect()
}

/// The offset of the first syntax error.
fn first_error(root: Node) -> Option<u32> {
    if !root.has_error() {
        return None;
    }
    let mut cursor = root.walk();
    while !cursor.node().is_error() && cursor.goto_first_child() {
        while !cursor.node().has_error() && cursor.goto_next_sibling() {}
    }
    Some(cursor.node().start_byte() as u32)
}

/// The offset of the first node below [`MAX_DEPTH`], where the query stops looking.
fn first_too_deep(root: Node) -> Option<u32> {
    let mut cursor = root.walk();
    let mut depth = 0;
    while depth <= MAX_DEPTH {
        // A node with few descendants cannot reach that deep, so the walk passes over it.
        let may_reach = depth + cursor.node().descendant_count() > MAX_DEPTH;
        if may_reach && cursor.goto_first_child() {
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
