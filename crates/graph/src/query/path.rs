//! The shortest chain of calls from one symbol to another.

use super::calls::{Site, Step, steps_back, steps_on};
use super::{Place, Query, Target, route_name};
use crate::snapshot::{Endpoint, Symbol};
use crate::{EdgeKind, SymbolId};
use foreword_base::text::{counted, printable};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::collections::VecDeque;
use std::fmt::{self, Display, Formatter};

const MAX_GAPS: usize = 5;

#[derive(Serialize)]
pub struct CallPath {
    from: Place,
    to: Place,
    found: bool,
    steps: Vec<Hop>,
    /// Whether the search stopped at its greatest depth with calls left to follow.
    cut: bool,
    /// If none is found, the unresolved calls through which one may go on.
    gaps: Vec<Site>,
}

#[derive(Serialize)]
struct Hop {
    from: Place,
    to: Place,
    /// `overrides` leads from a declared method to an implementation.
    edge: EdgeKind,
    /// In the file of `from`.
    call_lines: Vec<u32>,
    /// The route that `from` requests and `to` handles.
    #[serde(skip_serializing_if = "Option::is_none")]
    route: Option<String>,
}

impl<'a> Query<'a> {
    /// A class or file stands for all that it holds.
    pub fn path(&self, from: &Target<'a>, to: &Target<'a>, depth: usize) -> CallPath {
        let goals: FxHashSet<_> = to.with_members().iter().map(|symbol| symbol.id).collect();
        let mut queue: VecDeque<_> = from.with_members().into_iter().map(|it| (it, 0)).collect();
        let mut came_by: FxHashMap<SymbolId, Option<(Symbol, Step)>> =
            queue.iter().map(|(symbol, _)| (symbol.id, None)).collect();
        let (from, to) = (Place::of(from.main()), Place::of(to.main()));
        let mut path = CallPath {
            from,
            to,
            found: false,
            steps: Vec::new(),
            cut: false,
            gaps: Vec::new(),
        };
        let mut requests = FxHashMap::<_, Vec<_>>::default();
        for request in self.snapshot.endpoints().filter(|it| it.route().is_some()) {
            requests
                .entry(request.source().id)
                .or_default()
                .push(request);
        }
        let sent = |symbol: Symbol| requests.get(&symbol.id).into_iter().flatten().copied();
        let hop = |(symbol, step): (Symbol<'a>, &Step<'a>)| {
            let reaches = |it: &Endpoint| it.handler().is_some_and(|it| it.id == step.to.id);
            let mut routes = sent(symbol).filter_map(Endpoint::route);
            Hop {
                route: routes.find(reaches).map(route_name),
                ..Hop::new(symbol, step)
            }
        };
        while let Some((symbol, distance)) = queue.pop_front() {
            let handlers = sent(symbol).filter_map(|request| {
                let (to, lines) = (request.route()?.handler()?, vec![request.line()]);
                Some(Step {
                    to,
                    edge: EdgeKind::Calls,
                    lines,
                    through: None,
                })
            });
            for step in steps_on(&[symbol])
                .into_iter()
                .chain(inner_functions(symbol))
                .chain(handlers)
            {
                if distance >= depth {
                    path.cut |= !came_by.contains_key(&step.to.id);
                } else if goals.contains(&step.to.id) {
                    let last = Some((symbol, &step));
                    let back = std::iter::successors(last, |(symbol, _)| {
                        came_by[&symbol.id]
                            .as_ref()
                            .map(|(earlier, step)| (*earlier, step))
                    });
                    path.steps = back.map(hop).collect();
                    path.steps.reverse();
                    return CallPath {
                        found: true,
                        cut: false,
                        ..path
                    };
                } else {
                    came_by.entry(step.to.id).or_insert_with(|| {
                        queue.push_back((step.to, distance + 1));
                        Some((symbol, step))
                    });
                }
            }
        }
        if !path.cut {
            path.gaps = self.gaps(|symbol| came_by.contains_key(&symbol.id), goals);
        }
        path
    }

    /// The unresolved calls within reach that have the name of something that leads to a goal.
    fn gaps(
        &self,
        is_reached: impl Fn(Symbol) -> bool,
        mut seen: FxHashSet<SymbolId>,
    ) -> Vec<Site> {
        let mut level: Vec<_> = seen
            .iter()
            .filter_map(|&id| self.snapshot.symbol(id))
            .collect();
        let (mut distances, mut distance) = (FxHashMap::default(), 0);
        while !level.is_empty() {
            level
                .iter()
                .for_each(|it| _ = distances.entry(it.name()).or_insert(distance));
            let callers = steps_back(&level).into_iter().map(|step| step.to);
            level = callers
                .filter(|it| !it.is_test() && seen.insert(it.id))
                .collect();
            distance += 1;
        }
        let calls = self
            .snapshot
            .unresolved()
            .filter(|call| is_reached(call.source) && !call.source.is_test());
        let mut calls: Vec<_> = calls
            .filter_map(|it| Some((*distances.get(it.name)?, it)))
            .collect();
        calls.sort_by_key(|(distance, _)| *distance);
        calls
            .into_iter()
            .take(MAX_GAPS)
            .map(|(_, call)| Site::of(call))
            .collect()
    }
}

/// The functions defined inside `symbol` that it hands on as values, such as a callback.
fn inner_functions(symbol: Symbol<'_>) -> impl Iterator<Item = Step<'_>> {
    let uses = symbol.outgoing().filter(move |edge| {
        edge.kind == EdgeKind::Uses
            && edge.target.kind().is_function()
            && edge
                .target
                .parent()
                .is_some_and(|parent| parent.id == symbol.id)
    });
    uses.map(|edge| Step {
        to: edge.target,
        edge: edge.kind,
        lines: vec![edge.line],
        through: None,
    })
}

impl Hop {
    fn new(from: Symbol, step: &Step) -> Self {
        let (from, to) = (Place::of(from), Place::of(step.to));
        Self {
            from,
            to,
            edge: step.edge,
            call_lines: step.lines.clone(),
            route: None,
        }
    }
}

impl Display for CallPath {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let ends = format!("from {} to {}", self.from.mention(), self.to.mention());
        match (self.found, self.cut) {
            (true, _) => writeln!(out, "{} {ends}", counted(self.steps.len(), "step"))?,
            (false, true) => writeln!(out, "no chain of calls {ends} within the depth; raise it")?,
            (false, false) => writeln!(out, "no chain of resolved calls leads {ends}")?,
        }
        if !self.gaps.is_empty() {
            writeln!(out, "one may lead through these unresolved calls:")?;
        }
        self.gaps
            .iter()
            .try_for_each(|call| writeln!(out, "{call}"))?;
        for Hop {
            from,
            to,
            edge,
            call_lines,
            route,
        } in &self.steps
        {
            let (path, line) = (
                printable(&from.path),
                call_lines.first().unwrap_or(&from.line),
            );
            let verb = match (route, edge) {
                (Some(route), _) => format!("requests {} from", printable(route)),
                (None, EdgeKind::Overrides) => "is implemented by".to_owned(),
                (None, edge) => <&str>::from(edge).to_owned(),
            };
            writeln!(out, "{path}:{line} {} {verb} {}", from.label(), to.label())?;
        }
        Ok(())
    }
}
