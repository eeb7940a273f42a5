//! The callers or the callees of a symbol, as JSON and as text.

use crate::EdgeKind;
use crate::answer::{Limited, RequestInfo, RouteInfo, SymbolInfo, UnresolvedInfo};
use crate::query::call_steps::CallStep;
use crate::symbols::dotted;
use foreword_base::text::{counted, printable};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// A line of text lists no more call sites than this.
const MAX_CALL_LINES: usize = 100;

#[derive(Serialize)]
pub struct Calls {
    pub(super) symbol: SymbolInfo,
    pub(super) direction: Direction,
    /// As a tree: each entry is followed by those that are one step deeper.
    pub(crate) calls: Limited<Call>,
    /// What names the symbol without calling it. Empty for callees.
    pub(crate) uses: Limited<Call>,
    /// The routes that it handles. Empty for callees.
    pub(crate) endpoints: Limited<RouteInfo>,
    /// For callers, the requests for those routes. For callees, the requests that it sends.
    pub(super) client_calls: Limited<RequestInfo>,
    /// For callers, the calls with this name and no known target. For callees, its own such calls.
    pub(crate) unresolved: Limited<UnresolvedInfo>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Direction {
    Callers,
    Callees,
}

/// One caller, callee or other user.
#[derive(Serialize)]
pub(crate) struct Call {
    #[serde(flatten)]
    symbol: SymbolInfo,
    /// One for a direct caller or callee.
    depth: usize,
    /// `overrides` marks an implementation of the entry above.
    pub edge: EdgeKind,
    /// The lines in the caller's file.
    call_lines: Vec<u32>,
    /// The declared method or the variable that the call names, if that is not the callee itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    through: Option<String>,
    #[serde(skip)]
    direction: Direction,
}

impl Call {
    pub(super) fn new(step: &CallStep, depth: usize, direction: Direction) -> Self {
        Self {
            symbol: SymbolInfo::of(step.to),
            depth,
            edge: step.edge,
            call_lines: step.lines.clone(),
            through: step.through.map(|symbol| dotted(symbol).into_owned()),
            direction,
        }
    }

    /// `12,15`, with a count such as `,+3` at the end if there are very many.
    fn lines_text(&self) -> String {
        let mut parts: Vec<_> = self
            .call_lines
            .iter()
            .take(MAX_CALL_LINES)
            .map(u32::to_string)
            .collect();
        let more = self.call_lines.len() - parts.len();
        if more > 0 {
            parts.push(format!("+{more}"));
        }
        parts.join(",")
    }
}

impl Display for Calls {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let noun = match self.direction {
            Direction::Callers => "caller",
            Direction::Callees => "callee",
        };
        writeln!(
            out,
            "{}: {}",
            self.symbol.mention(),
            counted(self.calls.total, noun)
        )?;
        write!(out, "{}", self.calls)?;

        self.endpoints.write_counted(out, "endpoint")?;
        self.client_calls.write_counted(out, "client call")?;
        self.uses.write_counted(out, "other use")?;

        let unresolved = counted(self.unresolved.total, "unresolved call");
        match self.direction {
            Direction::Callers => write!(out, "{unresolved} with this name")?,
            Direction::Callees => write!(out, "{unresolved} in it")?,
        }
        if self.unresolved.is_empty() {
            writeln!(out)
        } else if self.unresolved.items.is_empty() {
            writeln!(out, "; list with --unresolved")
        } else {
            write!(out, ":\n{}", self.unresolved)
        }
    }
}

/// A caller as `shop/api.py:12,15 checkout`, and a callee as `shop/cart.py:41 Cart.add at 12,15`.
impl Display for Call {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let indent = "  ".repeat(self.depth - 1);
        let name = self.symbol.label();
        let lines = self.lines_text();
        match self.direction {
            Direction::Callers => write!(
                out,
                "{indent}{}:{lines} {name}",
                printable(&self.symbol.path)
            )?,
            Direction::Callees => {
                write!(out, "{indent}{} {name}", self.symbol.location())?;
                if !lines.is_empty() {
                    write!(out, " at {lines}")?;
                }
            }
        }

        if let Some(through) = &self.through {
            write!(out, " (through {})", printable(through))?;
        } else if !matches!(self.edge, EdgeKind::Calls | EdgeKind::Uses) {
            write!(out, " ({})", self.edge.name())?;
        }
        Ok(())
    }
}
