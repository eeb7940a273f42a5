//! Symbols and unresolved calls as answers show them.

use crate::Kind;
use crate::snapshot::{Symbol, Unresolved};
use crate::symbols::dotted;
use foreword_base::text::{line_range, printable};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// A symbol as an entry of an answer.
#[derive(Clone, Debug, Serialize)]
pub struct SymbolInfo {
    /// `Type.method`. Empty for the code at a file's top level.
    pub name: String,
    pub kind: Kind,
    pub path: String,
    /// The line of its name.
    pub line: u32,
    pub end_line: u32,
    /// Only for a function or a method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub params: Option<String>,
    #[serde(rename = "test", skip_serializing_if = "std::ops::Not::not")]
    pub is_test: bool,
}

impl SymbolInfo {
    pub fn of(symbol: Symbol) -> Self {
        let kind = symbol.kind();
        Self {
            name: dotted(symbol).into_owned(),
            kind,
            path: symbol.file().path().to_owned(),
            line: symbol.name_line(),
            end_line: symbol.last_line(),
            params: kind.shows_params().then(|| symbol.params().to_owned()),
            is_test: symbol.is_test(),
        }
    }

    /// `Cart.add`, or `(top level)` for a file.
    pub fn label(&self) -> String {
        if self.kind == Kind::File {
            return "(top level)".to_owned();
        }
        printable(&self.name).into_owned()
    }

    /// `add(item, count)` or `class Cart`.
    pub fn signature(&self) -> String {
        match &self.params {
            Some(params) => format!("{}({})", self.label(), printable(params)),
            None if self.kind == Kind::File => self.label(),
            None => format!("{} {}", self.kind.name(), self.label()),
        }
    }

    /// `shop/cart.py:41`, which names it in another question.
    pub fn location(&self) -> String {
        format!("{}:{}", printable(&self.path), self.line)
    }

    /// `Cart.add (shop/cart.py:41)`, or the path for a file.
    pub fn mention(&self) -> String {
        if self.kind == Kind::File {
            return printable(&self.path).into_owned();
        }
        format!("{} ({})", self.label(), self.location())
    }
}

/// `shop/cart.py:41-66 Cart.add(item, count)`.
impl Display for SymbolInfo {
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

/// A call whose target is unknown or ambiguous.
#[derive(Debug, Serialize)]
pub(crate) struct UnresolvedInfo {
    name: String,
    path: String,
    line: u32,
    /// As [`SymbolInfo::label`] gives it.
    caller: String,
}

impl UnresolvedInfo {
    pub fn of(call: Unresolved) -> Self {
        Self {
            name: call.name.to_owned(),
            path: call.source.file().path().to_owned(),
            line: call.line,
            caller: SymbolInfo::of(call.source).label(),
        }
    }
}

/// `shop/cart.py:44 save in Cart.add`.
impl Display for UnresolvedInfo {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let path = printable(&self.path);
        let name = printable(&self.name);
        write!(out, "{path}:{} {name} in {}", self.line, self.caller)
    }
}
