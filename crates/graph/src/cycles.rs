//! Finds cycles of imports among files or folders.
//!
//! A *knot*, as messages call it, is a strongly connected component of two or more members.

use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graphmap::DiGraphMap;
use std::cmp::Reverse;

/// Which paths import which.
pub(crate) struct ImportGraph<'a>(DiGraphMap<&'a str, ()>);

impl<'a> ImportGraph<'a> {
    /// Each edge leads from the importer to the imported. Those from a path to itself are dropped.
    pub fn new(edges: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        Self(edges.filter(|(from, to)| from != to).collect())
    }

    /// The knots, each sorted, the largest first.
    pub fn knots(&self) -> Vec<Vec<&'a str>> {
        let mut knots = kosaraju_scc(&self.0);
        knots.retain(|knot| knot.len() > 1);
        for knot in &mut knots {
            knot.sort_unstable();
        }
        knots.sort_by_key(|knot| (Reverse(knot.len()), knot[0]));
        knots
    }

    /// The shortest cycle that starts with this edge. Its first member is also its last.
    pub fn cycle_along(&self, from: &'a str, to: &'a str) -> Option<Vec<&'a str>> {
        let (_, mut cycle) = astar(&self.0, to, |node| node == from, |_| 1u32, |_| 0)?;
        cycle.insert(0, from);
        Some(cycle)
    }

    /// A short cycle inside a sorted knot: two members that import each other if there are any,
    /// and otherwise the shortest cycle along the knot's first edge.
    pub fn cycle_in(&self, knot: &[&'a str]) -> Vec<&'a str> {
        let mut edges = knot
            .iter()
            .flat_map(|&from| self.0.neighbors(from).map(move |to| (from, to)))
            .filter(|(_, to)| knot.binary_search(to).is_ok());
        let mutual = edges
            .clone()
            .find(|&(from, to)| self.0.contains_edge(to, from));

        let Some((from, to)) = mutual.or_else(|| edges.next()) else {
            return Vec::new();
        };
        self.cycle_along(from, to).unwrap_or_default()
    }
}
