//! Who calls a symbol, and what it calls.

use super::endpoints::ClientCall;
use super::{Limited, Place, Query, Route, Target};
use crate::snapshot::{Edge, Endpoint, Symbol, Unresolved};
use crate::symbols::{dotted, is_constructor, with_members};
use crate::{EdgeKind, Kind, SymbolId};
use foreword_base::text::{counted, printable};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// A line of text lists no more call sites than this.
const MAX_LINES: usize = 100;

/// How far to follow calls, and how much to list.
#[derive(Clone, Copy)]
pub struct Reach {
    pub depth: usize,
    pub limit: usize,
    /// Whether unresolved calls are listed as well as counted.
    pub with_unresolved: bool,
}

#[derive(Serialize)]
pub struct Calls {
    symbol: Place,
    direction: Direction,
    /// As a tree: each entry is followed by those that are one step deeper.
    pub(super) calls: Limited<Call>,
    /// What names the symbol without calling it. Empty for callees.
    pub(super) uses: Limited<Call>,
    /// The routes that it handles. Empty for callees.
    pub(super) endpoints: Limited<Route>,
    /// For callers, the requests for those routes. For callees, the requests that it sends.
    client_calls: Limited<ClientCall>,
    /// For callers, the calls with this name and no known target. For callees, its own such calls.
    pub(super) unresolved: Limited<Site>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    Callers,
    Callees,
}

#[derive(Serialize)]
pub(super) struct Call {
    #[serde(flatten)]
    symbol: Place,
    depth: usize,
    /// `overrides` marks an implementation of the entry above.
    pub edge: EdgeKind,
    /// In the caller's file.
    call_lines: Vec<u32>,
    /// The declared method or the variable that the call names, if that is not the callee itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    through: Option<String>,
    #[serde(skip)]
    direction: Direction,
}

#[derive(Debug, Serialize)]
pub(super) struct Site {
    name: String,
    path: String,
    line: u32,
    caller: String,
}

/// All edges of one kind between two symbols.
pub(super) struct Step<'a> {
    pub to: Symbol<'a>,
    pub edge: EdgeKind,
    pub lines: Vec<u32>,
    pub through: Option<Symbol<'a>>,
}

impl<'a> Query<'a> {
    pub fn callers(&self, target: &Target<'a>, reach: Reach) -> Calls {
        let (main, direction) = (target.main(), Direction::Callers);
        let start = if main.name().is_empty() {
            target.with_members()
        } else {
            target.symbols.clone()
        };
        let is_use = |edge: &Edge| {
            !is_call(edge) && !matches!(edge.kind, EdgeKind::Candidate | EdgeKind::Attaches)
        };
        let uses = start
            .iter()
            .flat_map(|symbol| symbol.incoming())
            .filter(is_use);
        let uses = uses.filter(|&edge| alias_called(edge).is_none());
        let mut uses = grouped(uses.map(|edge| (edge.source, edge, None)));
        uses.retain(|step| is_news(step, main));
        let mut known: FxHashSet<_> = uses.iter().map(|step| step.to.id).collect();
        for import in main
            .file()
            .importers()
            .filter(|_| main.kind() == Kind::File)
        {
            let importer = import
                .file
                .symbols()
                .next()
                .filter(|it| known.insert(it.id));
            let (edge, lines) = (EdgeKind::Imports, vec![import.line]);
            uses.extend(importer.map(|to| Step {
                to,
                edge,
                lines,
                through: None,
            }));
        }
        uses.sort_by_key(|step| (step.edge == EdgeKind::Imports, step.to.is_test()));
        let name = main.name();
        // A constructor is called by its class's name.
        let class = main.parent().filter(|_| is_constructor(main));
        let names = [name, class.map_or(name, Symbol::name)];
        let unresolved = self
            .snapshot
            .unresolved_named(names)
            .filter(|call| !name.is_empty() && call.source.file().family() == main.file().family());
        let handles = |it: Symbol| start.iter().any(|symbol| symbol.id == it.id);
        let routes = main
            .file()
            .routes()
            .filter(|route| route.handler().is_some_and(handles));
        let requests = self
            .snapshot
            .endpoints()
            .filter(|it| it.route().and_then(Endpoint::handler).is_some_and(handles));
        Calls {
            client_calls: Limited::new(requests.collect(), reach.limit, ClientCall::of),
            endpoints: Limited::new(routes.collect(), reach.limit, Route::of),
            symbol: Place::of(main),
            direction,
            calls: tree(&start, direction, reach),
            uses: Limited::new(uses, reach.limit, |step| Call::new(&step, 1, direction)),
            unresolved: sites(unresolved.collect(), reach),
        }
    }

    /// The calls made by the target and by all that is defined inside it.
    pub fn callees(&self, target: &Target<'a>, reach: Reach) -> Calls {
        let inside: FxHashSet<_> = target
            .with_members()
            .iter()
            .map(|symbol| symbol.id)
            .collect();
        let unresolved = self
            .snapshot
            .unresolved()
            .filter(|call| inside.contains(&call.source.id));
        let requests = self
            .snapshot
            .endpoints()
            .filter(|it| it.is_request() && inside.contains(&it.source().id));
        Calls {
            client_calls: Limited::new(requests.collect(), reach.limit, ClientCall::of),
            symbol: Place::of(target.main()),
            direction: Direction::Callees,
            calls: tree(&target.symbols, Direction::Callees, reach),
            uses: Limited {
                total: 0,
                items: Vec::new(),
            },
            endpoints: Limited {
                total: 0,
                items: Vec::new(),
            },
            unresolved: sites(unresolved.collect(), reach),
        }
    }
}

/// That a file uses its own symbols tells nothing about who needs the file.
fn is_news(step: &Step, asked: Symbol) -> bool {
    asked.kind() != Kind::File || step.to.file().id != asked.file().id
}

fn is_call(edge: &Edge) -> bool {
    edge.kind.is_call()
}

/// The variable through which a use of a function calls it, as in `alias = function; alias()`.
fn alias_called(used: Edge<'_>) -> Option<Symbol<'_>> {
    /// Each is a variable that names the next.
    const MAX_LINKS: usize = 8;
    let is_variable = |it: Symbol| matches!(it.kind(), Kind::Variable | Kind::Constant);
    if used.kind != EdgeKind::Uses || !used.target.kind().is_function() {
        return None;
    }
    let holds = |variable: &Symbol| {
        let mut names = vec![*variable];
        (0..MAX_LINKS).any(|next| {
            let edges = names
                .get(next)
                .copied()
                .into_iter()
                .flat_map(Symbol::outgoing);
            let mut named = edges
                .filter(|edge| edge.kind == EdgeKind::Uses)
                .map(|it| it.target);
            named.any(|it| {
                names.extend(is_variable(it).then_some(it));
                it.id == used.target.id
            })
        })
    };
    let calls = used
        .source
        .outgoing_at(used.line)
        .filter(|edge| edge.kind == EdgeKind::Calls);
    calls
        .map(|edge| edge.target)
        .filter(|&it| is_variable(it))
        .find(holds)
}

/// The methods that `symbol` overrides or implements, nearest first.
pub(super) fn declarations(symbol: Symbol<'_>) -> Vec<Symbol<'_>> {
    let (mut found, mut next) = (vec![symbol], 0);
    while let Some(&method) = found.get(next) {
        for edge in method.outgoing_of(EdgeKind::Overrides) {
            if found.iter().all(|known| known.id != edge.target.id) {
                found.push(edge.target);
            }
        }
        next += 1;
    }
    found.split_off(1)
}

pub(super) fn steps_back<'a>(symbols: &[Symbol<'a>]) -> Vec<Step<'a>> {
    let calls = |symbol: Symbol<'a>, through| {
        symbol
            .incoming()
            .filter(is_call)
            .map(move |edge| (edge.source, edge, through))
    };
    let direct = symbols.iter().flat_map(|&symbol| calls(symbol, None));
    let methods = symbols.iter().filter(|symbol| !is_constructor(**symbol));
    let declared = methods.flat_map(|&symbol| declarations(symbol));
    // An override that calls the method it overrides does not thereby call itself.
    let indirect = (declared.flat_map(|declared| calls(declared, Some(declared)))).filter(
        |(source, edge, _)| {
            source.name() != edge.target.name() || !is_override(*source, edge.target)
        },
    );
    let aliased = symbols
        .iter()
        .flat_map(|symbol| symbol.incoming())
        .filter_map(|edge| {
            Some((
                edge.source,
                Edge {
                    kind: EdgeKind::Calls,
                    ..edge
                },
                Some(alias_called(edge)?),
            ))
        });
    let mut steps = grouped(direct.chain(indirect).chain(aliased));
    steps.sort_by_key(|step| (step.through.is_some(), step.to.is_test()));
    steps
}

fn is_override(method: Symbol, declared: Symbol) -> bool {
    declarations(method)
        .iter()
        .any(|found| found.id == declared.id)
}

/// What `symbols` call, and then the methods that implement or override the first of them.
pub(super) fn steps_on<'a>(symbols: &[Symbol<'a>]) -> Vec<Step<'a>> {
    let calls = symbols
        .iter()
        .flat_map(|symbol| symbol.outgoing())
        .filter(is_call);
    let overrides = symbols
        .iter()
        .take(1)
        .filter(|symbol| !is_constructor(**symbol));
    let overrides = overrides.flat_map(|symbol| symbol.incoming());
    let overrides = overrides.filter(|edge| edge.kind == EdgeKind::Overrides);
    let aliased = symbols
        .iter()
        .flat_map(|symbol| symbol.outgoing())
        .filter_map(|edge| {
            Some((
                edge.target,
                Edge {
                    kind: EdgeKind::Calls,
                    ..edge
                },
                Some(alias_called(edge)?),
            ))
        });
    let mut steps = grouped(
        (calls.map(|edge| (edge.target, edge, None)))
            .chain(aliased)
            .chain(overrides.map(|edge| (edge.source, edge, None))),
    );
    steps
        .iter_mut()
        .filter(|it| it.edge == EdgeKind::Overrides)
        .for_each(|it| it.lines.clear());
    steps
}

fn grouped<'a>(
    edges: impl Iterator<Item = (Symbol<'a>, Edge<'a>, Option<Symbol<'a>>)>,
) -> Vec<Step<'a>> {
    let (mut steps, mut places) = (Vec::<Step>::new(), FxHashMap::default());
    for (to, edge, through) in edges {
        let key = (to.id, edge.kind, through.map(|symbol| symbol.id));
        let place = *places.entry(key).or_insert_with(|| {
            steps.push(Step {
                to,
                edge: edge.kind,
                lines: Vec::new(),
                through,
            });
            steps.len() - 1
        });
        steps[place].lines.push(edge.line);
    }
    for step in &mut steps {
        step.lines.sort_unstable();
        step.lines.dedup();
    }
    steps
}

/// Searches level by level, so that the limit cuts the deepest entries, and lists depth first.
fn tree(start: &[Symbol], direction: Direction, reach: Reach) -> Limited<Call> {
    let mut seen: FxHashSet<SymbolId> = start.iter().map(|symbol| symbol.id).collect();
    let first = match direction {
        Direction::Callers => steps_back(start)
            .into_iter()
            .filter(|it| is_news(it, start[0]))
            .collect(),
        Direction::Callees => {
            let inside = with_members(start);
            let members: FxHashSet<_> = inside[start.len()..].iter().map(|it| it.id).collect();
            let mut steps = steps_on(&inside);
            // What a class or file calls within itself is no news about it.
            if !start.iter().any(|symbol| symbol.kind().is_function()) {
                steps.retain(|step| !members.contains(&step.to.id) && !seen.contains(&step.to.id));
            }
            steps
        }
    };
    let mut nodes: Vec<_> = first.into_iter().map(|step| (step, 1, None)).collect();
    let mut next = 0;
    while let Some(&(Step { to, .. }, depth, _)) = nodes.get(next) {
        if depth < reach.depth && seen.insert(to.id) {
            let steps = match direction {
                Direction::Callers => steps_back(&[to]),
                Direction::Callees => steps_on(&[to]),
            };
            nodes.extend(steps.into_iter().map(|step| (step, depth + 1, Some(next))));
        }
        next += 1;
    }
    let total = nodes.len();
    nodes.truncate(reach.limit);
    let mut children = FxHashMap::<Option<usize>, Vec<usize>>::default();
    for (place, (_, _, parent)) in nodes.iter().enumerate().rev() {
        children.entry(*parent).or_default().push(place);
    }
    let (mut items, mut stack) = (Vec::new(), children.remove(&None).unwrap_or_default());
    while let Some(place) = stack.pop() {
        items.push(Call::new(&nodes[place].0, nodes[place].1, direction));
        stack.extend(children.remove(&Some(place)).unwrap_or_default());
    }
    Limited { total, items }
}

fn sites(calls: Vec<Unresolved>, reach: Reach) -> Limited<Site> {
    Limited::new(
        calls,
        if reach.with_unresolved {
            reach.limit
        } else {
            0
        },
        Site::of,
    )
}

impl Site {
    pub fn of(call: Unresolved) -> Self {
        Self {
            name: call.name.to_owned(),
            path: call.source.file().path().to_owned(),
            line: call.line,
            caller: Place::of(call.source).label(),
        }
    }
}

impl Call {
    fn new(step: &Step, depth: usize, direction: Direction) -> Self {
        Self {
            symbol: Place::of(step.to),
            depth,
            edge: step.edge,
            call_lines: step.lines.clone(),
            through: step.through.map(|declared| dotted(declared).into_owned()),
            direction,
        }
    }
}

impl Display for Call {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let lines: Vec<_> = self
            .call_lines
            .iter()
            .take(MAX_LINES)
            .map(u32::to_string)
            .collect();
        let more = self
            .call_lines
            .len()
            .checked_sub(MAX_LINES + 1)
            .map(|it| format!(",+{}", it + 1));
        let lines = lines.join(",") + &more.unwrap_or_default();
        let (indent, name) = ("  ".repeat(self.depth - 1), self.symbol.label());
        match self.direction {
            Direction::Callers => write!(
                out,
                "{indent}{}:{lines} {name}",
                printable(&self.symbol.path)
            )?,
            Direction::Callees if lines.is_empty() => {
                write!(out, "{indent}{} {name}", self.symbol.location())?
            }
            Direction::Callees => {
                write!(out, "{indent}{} {name} at {lines}", self.symbol.location())?
            }
        }
        match (&self.through, self.edge) {
            (Some(declared), _) => write!(out, " (through {})", printable(declared)),
            (None, EdgeKind::Calls | EdgeKind::Uses) => Ok(()),
            (None, edge) => write!(out, " ({})", <&str>::from(edge)),
        }
    }
}

impl Display for Site {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (path, name) = (printable(&self.path), printable(&self.name));
        write!(out, "{path}:{} {name} in {}", self.line, self.caller)
    }
}

impl Display for Calls {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let is_callers = self.direction == Direction::Callers;
        let count = counted(
            self.calls.total,
            if is_callers { "caller" } else { "callee" },
        );
        write!(out, "{}: {count}\n{}", self.symbol.mention(), self.calls)?;
        if self.endpoints.total > 0 {
            write!(
                out,
                "{}:\n{}",
                counted(self.endpoints.total, "endpoint"),
                self.endpoints
            )?;
        }
        if self.client_calls.total > 0 {
            write!(
                out,
                "{}:\n{}",
                counted(self.client_calls.total, "client call"),
                self.client_calls
            )?;
        }
        if self.uses.total > 0 {
            write!(
                out,
                "{}:\n{}",
                counted(self.uses.total, "other use"),
                self.uses
            )?;
        }
        let count = counted(self.unresolved.total, "unresolved call");
        let place = if is_callers {
            "with this name"
        } else {
            "in it"
        };
        match (self.unresolved.total, self.unresolved.items.len()) {
            (0, _) => writeln!(out, "{count} {place}"),
            (_, 0) => writeln!(out, "{count} {place}; list with --unresolved"),
            _ => write!(out, "{count} {place}:\n{}", self.unresolved),
        }
    }
}
