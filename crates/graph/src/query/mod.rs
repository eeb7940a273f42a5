//! Questions about a snapshot. Each answer can be serialised, and its `Display` is the text form.

mod calls;
mod endpoints;
mod find;
mod impact;
mod path;
mod runners;
mod select;
mod show;
mod tests_to_run;

pub use calls::{Calls, Reach};
pub use endpoints::{Endpoints, RouteSearch};
pub use find::{Found, Search};
pub use impact::{Impact, Spread, Unanalysed};
pub use path::CallPath;
pub use runners::Runner;
pub use select::{Miss, Target};
pub use show::Shown;
pub use tests_to_run::Selection;

pub(crate) use endpoints::{Route, route_name};

use crate::Kind;
use crate::snapshot::{Snapshot, Symbol};
use crate::symbols::dotted;
use foreword_base::text::{line_range, printable};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// A snapshot, and where in its repository the questions are asked.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub snapshot: &'a Snapshot<'a>,
    /// Named from the root. A relative path is tried from here first.
    pub folder: &'a str,
}

/// A symbol as answers name it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Place {
    /// `Type.method`. Empty for the code at a file's top level.
    pub name: String,
    pub kind: Kind,
    pub path: String,
    /// The line of its name.
    pub line: u32,
    pub end_line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub params: Option<String>,
    #[serde(skip_serializing_if = "is_false")]
    pub test: bool,
}

fn is_false(value: &bool) -> bool {
    !value
}

impl Place {
    pub(crate) fn of(symbol: Symbol) -> Self {
        let is_callable = matches!(symbol.kind(), Kind::Function | Kind::Method);
        Self {
            name: dotted(symbol).into_owned(),
            kind: symbol.kind(),
            path: symbol.file().path().to_owned(),
            line: symbol.name_line(),
            end_line: symbol.last_line(),
            params: is_callable.then(|| symbol.params().to_owned()),
            test: symbol.is_test(),
        }
    }

    pub(crate) fn label(&self) -> String {
        if self.kind == Kind::File {
            "(top level)".into()
        } else {
            printable(&self.name).into()
        }
    }

    /// `add(item, count)` or `class Cart`.
    pub(crate) fn signature(&self) -> String {
        match &self.params {
            Some(params) => format!("{}({})", self.label(), printable(params)),
            None if self.kind == Kind::File => self.label(),
            None => format!("{} {}", self.kind.name(), self.label()),
        }
    }

    /// `shop/cart.py:41`, which names it in another question.
    pub(crate) fn location(&self) -> String {
        format!("{}:{}", printable(&self.path), self.line)
    }

    /// `Cart.add (shop/cart.py:41)`.
    fn mention(&self) -> String {
        match self.kind {
            Kind::File => printable(&self.path).into(),
            _ => format!("{} ({})", self.label(), self.location()),
        }
    }
}

impl Display for Place {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let lines = line_range(self.line, self.end_line);
        write!(
            out,
            "{}:{lines} {}",
            printable(&self.path),
            self.signature()
        )
    }
}

/// The first entries of a list, and the length of the whole.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Limited<T> {
    pub total: usize,
    pub items: Vec<T>,
}

impl<T> Limited<T> {
    pub(crate) fn new<S>(all: Vec<S>, limit: usize, describe: impl FnMut(S) -> T) -> Self {
        Self {
            total: all.len(),
            items: all.into_iter().take(limit).map(describe).collect(),
        }
    }

    pub(crate) fn left_out(&self) -> usize {
        self.total - self.items.len()
    }
}

impl<T: Display> Display for Limited<T> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.items
            .iter()
            .try_for_each(|item| writeln!(out, "{item}"))?;
        match self.left_out() {
            0 => Ok(()),
            more => writeln!(out, "… {more} more; raise the limit to see them"),
        }
    }
}
