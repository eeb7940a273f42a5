//! Runs a language's tree-sitter query, and puts its matches in the order of the source.
//!
//! Each pattern of a query has one main capture, a [`Construct`] such as `@call`, and any number
//! of captures for its [`Part`]s, such as `@name`. `docs/adding-a-language.md` explains them all.

use super::description::Description;
use crate::syntax::MAX_DEPTH;
use foreword_graph::Kind;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::ops::ControlFlow;
use strum::EnumString;
use tree_sitter::{
    Node, Query, QueryCursor, QueryCursorOptions, QueryCursorState, QueryMatch, StreamingIterator,
    Tree,
};

/// The most matches that tree-sitter keeps in progress at once.
const MAX_OPEN_MATCHES: u32 = 256;

/// What a pattern finds. Matches at the same place are taken in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Construct {
    Package,
    /// Captured under the name of its kind, as `@class`.
    #[strum(disabled)]
    Definition(Kind),
    Statics,
    Scope,
    /// From here to the end of the scope around it, `this` may be another object.
    Receiver,
    /// Shows what the function around it runs a block on.
    Runs,
    Inherits,
    /// A mixin whose methods come before those of the type itself.
    Prepends,
    #[strum(serialize = "import.item")]
    ImportItem,
    #[strum(serialize = "import.all")]
    ImportAll,
    #[strum(serialize = "import.file")]
    ImportFile,
    #[strum(serialize = "import.library")]
    ImportLibrary,
    Generic,
    Field,
    Parameter,
    Local,
    New,
    Call,
    /// A name that is a call, unless it is a variable or another pattern accounts for it.
    Bare,
    /// A name that is read, unless it is a local variable or another pattern accounts for it.
    Use,
    /// A name that is neither called nor read.
    Ignore,
    /// Code in which nothing is called or read.
    Inert,
}

/// A detail of a construct.
#[derive(Clone, Copy, PartialEq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Part {
    Name,
    /// The type or variable that a method belongs to, if it is defined outside that.
    Owner,
    Parameters,
    Body,
    Static,
    Private,
    /// Marks a function that exists only once its definition has run.
    Sequential,
    /// A function's name holds from the end of this node to the end of its block.
    Confined,
    /// The declared type of a variable, or the result type of a function.
    Of,
    Value,
    /// The receiver of a call, or the shared prefix of several imports.
    Base,
    Arguments,
    /// An argument outside the list, such as a trailing lambda.
    Extra,
    /// A list of arguments that is read for its labels.
    Labelled,
    /// What a call names a parameter by, if not by its name.
    Label,
    /// Marks a call that is assigned to, and so means the method `name=`.
    Assigned,
    Alias,
    /// The call that a block is given to.
    Taker,
}

/// What a capture's name in a query stands for.
#[derive(Clone, Copy)]
enum Capture {
    Construct(Construct),
    Part(Part),
    /// Starts with an underscore, and only serves a predicate.
    Helper,
}

impl Capture {
    fn named(name: &str) -> Option<Self> {
        if let Ok(construct) = name.parse() {
            return Some(Self::Construct(construct));
        }
        if let Ok(kind) = name.parse() {
            return Some(Self::Construct(Construct::Definition(kind)));
        }
        if let Ok(part) = name.parse() {
            return Some(Self::Part(part));
        }
        name.starts_with('_').then_some(Self::Helper)
    }
}

/// One construct in the source, with its parts.
pub struct Match<'t> {
    pub construct: Construct,
    pub node: Node<'t>,
    parts: Vec<(Part, Node<'t>)>,
    /// The index of the pattern in the query.
    pattern: usize,
}

impl<'t> Match<'t> {
    /// The first node that was captured as `wanted`.
    pub fn part(&self, wanted: Part) -> Option<Node<'t>> {
        self.all(wanted).next()
    }

    /// Several patterns may capture one node, which counts once.
    pub fn count(&self, wanted: Part) -> usize {
        let nodes: FxHashSet<_> = self.all(wanted).map(|node| node.id()).collect();
        nodes.len()
    }

    fn all(&self, wanted: Part) -> impl Iterator<Item = Node<'t>> {
        self.parts
            .iter()
            .filter(move |(part, _)| *part == wanted)
            .map(|&(_, node)| node)
    }

    /// The `@name`, or else the whole construct.
    pub fn name(&self) -> Node<'t> {
        self.part(Part::Name).unwrap_or(self.node)
    }

    /// The offset by which matches are sorted. A call counts from its name, so that the calls in
    /// its receiver come first.
    pub fn position(&self) -> usize {
        match self.construct {
            Construct::Call | Construct::New | Construct::Use => self.name().start_byte(),
            _ => self.node.start_byte(),
        }
    }

    /// Equal for the matches of several patterns that find the same thing. As a sort key, it puts
    /// an outer construct before those that it holds.
    fn identity(&self) -> impl Ord + use<> {
        // Two patterns may disagree on the kind of a definition, call or import.
        let group = match self.construct {
            Construct::Definition(_) => Construct::Definition(Kind::File),
            Construct::New => Construct::Call,
            Construct::ImportAll | Construct::ImportFile | Construct::ImportLibrary => {
                Construct::ImportItem
            }
            other => other,
        };
        (
            self.position(),
            Reverse(self.node.end_byte()),
            group,
            self.name().start_byte(),
        )
    }
}

/// A language's grammar and query, ready to run.
pub struct CompiledQuery {
    pub grammar: tree_sitter::Language,
    query: Query,
    /// Indexed by tree-sitter's number of a capture.
    captures: Vec<Capture>,
}

impl CompiledQuery {
    /// Panics if the query does not fit the grammar, which a test rules out for every language.
    pub fn new(description: &Description) -> Self {
        let language = description.id.name();
        let grammar = (description.grammar)();
        let query = Query::new(&grammar, description.query)
            .unwrap_or_else(|error| panic!("the query of {language} is wrong: {error}"));

        let mut captures = Vec::new();
        for name in query.capture_names() {
            let Some(capture) = Capture::named(name) else {
                panic!("the query of {language} has an unknown capture @{name}");
            };
            captures.push(capture);
        }
        Self {
            grammar,
            query,
            captures,
        }
    }

    /// The constructs in a file, in order. Like the parser, this gives up after many times the
    /// usual number of steps.
    pub fn run<'t>(&self, tree: &'t Tree, input: &[u8]) -> Option<Vec<Match<'t>>> {
        let mut rounds_left = input.len() / 8 + 1000;
        let mut count_round = |_: &QueryCursorState| {
            rounds_left = rounds_left.saturating_sub(1);
            if rounds_left == 0 {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        let options = QueryCursorOptions::new().progress_callback(&mut count_round);
        let mut cursor = QueryCursor::new();
        cursor.set_max_start_depth(Some(MAX_DEPTH as u32));
        cursor.set_match_limit(MAX_OPEN_MATCHES);

        let mut matches = Vec::new();
        let mut stream = cursor.matches_with_options(&self.query, tree.root_node(), input, options);
        while let Some(raw) = stream.next() {
            self.add_matches(raw, &mut matches);
        }
        drop(stream);
        if rounds_left == 0 {
            return None;
        }

        sort_and_merge(&mut matches);
        Some(matches)
    }

    /// Adds a match for each construct that one of tree-sitter's matches captured.
    fn add_matches<'t>(&self, raw: &QueryMatch<'_, 't>, matches: &mut Vec<Match<'t>>) {
        for main in raw.captures() {
            let Capture::Construct(construct) = self.captures[main.index as usize] else {
                continue;
            };
            let mut parts = Vec::with_capacity(raw.captures().len() - 1);
            for other in raw.captures() {
                if let Capture::Part(part) = self.captures[other.index as usize] {
                    parts.push((part, other.node));
                }
            }
            matches.push(Match {
                construct,
                node: main.node,
                parts,
                pattern: raw.pattern_index,
            });
        }
    }
}

/// Of several patterns that find one thing, the first decides what it is, and the others add parts.
fn sort_and_merge(matches: &mut Vec<Match>) {
    matches.sort_by_cached_key(|matched| (matched.identity(), matched.pattern));
    matches.dedup_by(|later, first| {
        let is_same = later.identity() == first.identity();
        if is_same {
            first.parts.append(&mut later.parts);
        }
        is_same
    });
}
