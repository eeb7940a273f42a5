//! A chain of calls, or the reason that there is none, as JSON and as text.

use crate::EdgeKind;
use crate::answer::{SymbolInfo, UnresolvedInfo};
use foreword_base::text::{counted, printable};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

#[derive(Serialize)]
pub struct CallPath {
    pub(super) from: SymbolInfo,
    pub(super) to: SymbolInfo,
    #[serde(rename = "found")]
    pub(super) is_found: bool,
    pub(super) steps: Vec<Hop>,
    /// Whether the search stopped at its greatest depth with calls left to follow.
    #[serde(rename = "cut")]
    pub(super) is_cut: bool,
    /// If no chain is found, the unresolved calls through which one may go on.
    pub(super) gaps: Vec<UnresolvedInfo>,
}

/// One link of the chain.
#[derive(Serialize)]
pub(super) struct Hop {
    pub from: SymbolInfo,
    pub to: SymbolInfo,
    /// `overrides` leads from a declared method to an implementation.
    pub edge: EdgeKind,
    /// The lines in the file of `from`.
    pub call_lines: Vec<u32>,
    /// The route that `from` requests and `to` handles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<String>,
}

impl Display for CallPath {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let ends = format!("from {} to {}", self.from.mention(), self.to.mention());
        if self.is_found {
            writeln!(out, "{} {ends}", counted(self.steps.len(), "step"))?;
        } else if self.is_cut {
            writeln!(out, "no chain of calls {ends} within the depth; raise it")?;
        } else {
            writeln!(out, "no chain of resolved calls leads {ends}")?;
        }

        if !self.gaps.is_empty() {
            writeln!(out, "one may lead through these unresolved calls:")?;
        }
        for call in &self.gaps {
            writeln!(out, "{call}")?;
        }
        for hop in &self.steps {
            writeln!(out, "{hop}")?;
        }
        Ok(())
    }
}

/// `shop/api.py:12 checkout calls Cart.add`.
impl Display for Hop {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let path = printable(&self.from.path);
        let line = self.call_lines.first().unwrap_or(&self.from.line);
        let verb = match &self.route {
            Some(route) => format!("requests {} from", printable(route)),
            None if self.edge == EdgeKind::Overrides => "is implemented by".to_owned(),
            None => self.edge.name().to_owned(),
        };
        write!(
            out,
            "{path}:{line} {} {verb} {}",
            self.from.label(),
            self.to.label()
        )
    }
}
