//! Finds cycles among files or folders.

use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graphmap::DiGraphMap;

/// Which paths import which.
pub(crate) struct ImportGraph<'a>(DiGraphMap<&'a str, ()>);

impl<'a> ImportGraph<'a> {
    pub fn new(edges: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        Self(edges.filter(|(from, to)| from != to).collect())
    }

    /// The largest groups whose members all reach each other, each sorted, the largest first.
    pub fn knots(&self) -> Vec<Vec<&'a str>> {
        let mut knots = kosaraju_scc(&self.0);
        knots.retain(|knot| knot.len() > 1);
        knots.iter_mut().for_each(|knot| knot.sort_unstable());
        knots.sort_by_key(|knot| (std::cmp::Reverse(knot.len()), knot[0]));
        knots
    }

    /// The shortest cycle that starts with this edge. Its first member is also its last.
    pub fn cycle_along(&self, from: &'a str, to: &'a str) -> Option<Vec<&'a str>> {
        let (_, back) = astar(&self.0, to, |node| node == from, |_| 1u32, |_| 0)?;
        Some([from].into_iter().chain(back).collect())
    }

    /// A short cycle inside a knot.
    pub fn cycle_in(&self, knot: &[&'a str]) -> Vec<&'a str> {
        let edges = knot
            .iter()
            .flat_map(|&from| self.0.neighbors(from).map(move |to| (from, to)));
        let mut edges = edges.filter(|(_, to)| knot.binary_search(to).is_ok());
        let mutual = edges
            .clone()
            .find(|&(from, to)| self.0.contains_edge(to, from));
        let edge = mutual.or_else(|| edges.next());
        edge.and_then(|(from, to)| self.cycle_along(from, to))
            .unwrap_or_default()
    }
}
