//! The shortest chain of calls from one symbol to another.

use super::calls::{Step, steps_on};
use super::{Place, Query, Target};
use crate::snapshot::Symbol;
use crate::text::{counted, printable};
use crate::{EdgeKind, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::collections::VecDeque;
use std::fmt::{self, Display, Formatter};

#[derive(Serialize)]
pub struct CallPath {
    from: Place,
    to: Place,
    found: bool,
    steps: Vec<Hop>,
    /// Whether the search stopped at its greatest depth with calls left to follow.
    cut: bool,
}

#[derive(Serialize)]
struct Hop {
    from: Place,
    to: Place,
    /// `overrides` leads from a declared method to an implementation.
    edge: EdgeKind,
    /// In the file of `from`.
    call_lines: Vec<u32>,
}

impl<'a> Query<'a> {
    /// A class or file stands for all that it holds.
    pub fn path(&self, from: &Target<'a>, to: &Target<'a>, depth: usize) -> CallPath {
        let goals: FxHashSet<_> = to.with_members().iter().map(|symbol| symbol.id).collect();
        let mut queue: VecDeque<_> = from.with_members().into_iter().map(|it| (it, 0)).collect();
        let mut came_by: FxHashMap<SymbolId, Option<(Symbol, Step)>> =
            queue.iter().map(|(symbol, _)| (symbol.id, None)).collect();
        let (from, to) = (Place::of(from.main()), Place::of(to.main()));
        let mut path = CallPath { from, to, found: false, steps: Vec::new(), cut: false };
        while let Some((symbol, distance)) = queue.pop_front() {
            for step in steps_on(&[symbol]).into_iter().chain(inner_functions(symbol)) {
                if distance >= depth {
                    path.cut |= !came_by.contains_key(&step.to.id);
                } else if goals.contains(&step.to.id) {
                    let last = Some((symbol, &step));
                    let back = std::iter::successors(last, |(symbol, _)| {
                        came_by[&symbol.id].as_ref().map(|(earlier, step)| (*earlier, step))
                    });
                    path.steps = back.map(|(symbol, step)| Hop::new(symbol, step)).collect();
                    path.steps.reverse();
                    return CallPath { found: true, cut: false, ..path };
                } else {
                    came_by.entry(step.to.id).or_insert_with(|| {
                        queue.push_back((step.to, distance + 1));
                        Some((symbol, step))
                    });
                }
            }
        }
        path
    }
}

/// The functions defined inside `symbol` that it hands on as values, such as a callback.
fn inner_functions(symbol: Symbol<'_>) -> impl Iterator<Item = Step<'_>> {
    let uses = symbol.outgoing().filter(move |edge| {
        edge.kind == EdgeKind::Uses
            && edge.target.kind().is_function()
            && edge.target.parent().is_some_and(|parent| parent.id == symbol.id)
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
        Self { from, to, edge: step.edge, call_lines: step.lines.clone() }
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
        for Hop { from, to, edge, call_lines } in &self.steps {
            let (path, line) = (printable(&from.path), call_lines.first().unwrap_or(&from.line));
            let verb = if *edge == EdgeKind::Overrides { "is implemented by" } else { edge.into() };
            writeln!(out, "{path}:{line} {} {verb} {}", from.label(), to.label())?;
        }
        Ok(())
    }
}
