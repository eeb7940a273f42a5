//! Runs a language's query, and puts what it finds in the order of the source.

use super::Description;
use crate::syntax::MAX_DEPTH;
use foreword_graph::Kind;
use std::cmp::Reverse;
use std::ops::ControlFlow;
use strum::EnumString;
use tree_sitter::{Node, Query, QueryCursor, QueryCursorOptions, StreamingIterator, Tree};

/// What a pattern finds. At one place, they are taken in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Finding {
    Package,
    /// Named by its kind, as `@class`.
    #[strum(disabled)]
    Definition(Kind),
    Statics,
    Scope,
    Inherits,
    #[strum(serialize = "import.item")]
    ImportItem,
    #[strum(serialize = "import.all")]
    ImportAll,
    #[strum(serialize = "import.package")]
    ImportPackage,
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
    /// A name that is a call unless it is a variable or another pattern accounts for it.
    Bare,
    /// A name that is read, unless it is a local variable or another pattern accounts for it.
    Use,
    Ignore,
    /// Code in which nothing is called.
    Inert,
}

/// The details of a finding.
#[derive(Clone, Copy, PartialEq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Part {
    Name,
    Owner,
    Parameters,
    Body,
    Static,
    Private,
    Of,
    Value,
    Base,
    Arguments,
    /// An argument outside the list.
    Extra,
    /// A list of arguments that is read for its labels, and not counted.
    Labelled,
    /// What a call names a parameter by, if not by its name.
    Label,
    /// Marks a call that is assigned to, and so means the method `name=`.
    Assigned,
    Alias,
}

#[derive(Clone, Copy)]
enum Capture {
    Finding(Finding),
    Part(Part),
    /// Starts with an underscore, and only serves a predicate.
    Helper,
}

pub struct Compiled {
    pub language: tree_sitter::Language,
    query: Query,
    captures: Vec<Capture>,
}

pub struct Found<'t> {
    pub finding: Finding,
    pub node: Node<'t>,
    /// Of two of a kind, the first counts.
    parts: Vec<(Part, Node<'t>)>,
}

impl<'t> Found<'t> {
    pub fn part(&self, part: Part) -> Option<Node<'t>> {
        self.parts
            .iter()
            .find(|(known, _)| *known == part)
            .map(|&(_, node)| node)
    }

    pub fn count(&self, part: Part) -> usize {
        self.parts
            .iter()
            .filter(|(known, _)| *known == part)
            .count()
    }

    pub fn name(&self) -> Node<'t> {
        self.part(Part::Name).unwrap_or(self.node)
    }

    /// A call counts from its name, so that the calls in its receiver come first.
    pub fn position(&self) -> usize {
        match self.finding {
            Finding::Call | Finding::New | Finding::Use => self.name().start_byte(),
            _ => self.node.start_byte(),
        }
    }

    fn identity(&self) -> impl Ord + use<> {
        let finding = match self.finding {
            Finding::Definition(_) => Finding::Definition(Kind::File),
            Finding::New => Finding::Call,
            Finding::ImportAll | Finding::ImportPackage | Finding::ImportFile => {
                Finding::ImportItem
            }
            Finding::ImportLibrary => Finding::ImportItem,
            other => other,
        };
        (
            self.position(),
            Reverse(self.node.end_byte()),
            finding,
            self.name().start_byte(),
        )
    }
}

impl Compiled {
    pub fn new(description: &Description) -> Self {
        let (language, name) = ((description.grammar)(), description.id.name());
        let query = Query::new(&language, description.query)
            .unwrap_or_else(|error| panic!("the query of {name} is wrong: {error}"));
        let capture = |text: &&str| {
            let finding = text
                .parse()
                .ok()
                .or(text.parse().ok().map(Finding::Definition));
            (finding
                .map(Capture::Finding)
                .or(text.parse().ok().map(Capture::Part)))
            .or(text.starts_with('_').then_some(Capture::Helper))
            .unwrap_or_else(|| panic!("the query of {name} has an unknown capture @{text}"))
        };
        Self {
            captures: query.capture_names().iter().map(capture).collect(),
            query,
            language,
        }
    }

    /// Of several patterns that find one thing, the first decides, and the others add details.
    /// Gives up, like the parser, after many times the usual number of steps.
    pub fn find<'t>(&self, tree: &'t Tree, input: &[u8]) -> Option<Vec<Found<'t>>> {
        let mut rounds = input.len() / 8 + 1000;
        let mut progress = |_: &tree_sitter::QueryCursorState| {
            rounds = rounds.saturating_sub(1);
            if rounds == 0 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = QueryCursorOptions::new().progress_callback(&mut progress);
        let mut cursor = QueryCursor::new();
        cursor
            .set_max_start_depth(Some(MAX_DEPTH as u32))
            .set_match_limit(256);
        let mut matches =
            cursor.matches_with_options(&self.query, tree.root_node(), input, options);
        let mut all = Vec::new();
        while let Some(matched) = matches.next() {
            let captures = || {
                matched
                    .captures()
                    .iter()
                    .map(|it| (self.captures[it.index as usize], it.node))
            };
            for (capture, node) in captures() {
                let Capture::Finding(finding) = capture else {
                    continue;
                };
                let mut parts = Vec::with_capacity(matched.captures().len() - 1);
                parts.extend(captures().filter_map(|(capture, node)| match capture {
                    Capture::Part(part) => Some((part, node)),
                    _ => None,
                }));
                all.push((
                    matched.pattern_index,
                    Found {
                        finding,
                        node,
                        parts,
                    },
                ));
            }
        }
        drop(matches);
        all.sort_by_cached_key(|(pattern, found)| (found.identity(), *pattern));
        all.dedup_by(|(_, later), (_, first)| {
            let is_same = later.identity() == first.identity();
            if is_same {
                first.parts.append(&mut later.parts);
            }
            is_same
        });
        (rounds > 0).then(|| all.into_iter().map(|(_, found)| found).collect())
    }
}
