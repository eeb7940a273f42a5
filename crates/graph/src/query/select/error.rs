//! The answer for a name that means nothing, or several things.

use crate::answer::{Limited, SymbolInfo, UnresolvedInfo};
use foreword_base::text::{counted, printable};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// Why a name gave no target.
#[derive(Debug, Serialize)]
pub struct SelectError {
    #[serde(rename = "error")]
    pub(super) reason: Reason,
    pub(super) name: String,
    /// What an ambiguous name could mean, or what is similar to an unknown one.
    pub(super) choices: Limited<SymbolInfo>,
    /// The calls of an unknown name, as they are left after a rename.
    pub(super) unresolved: Limited<UnresolvedInfo>,
    /// For a line that its file does not have, that file's last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) last_line: Option<u32>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Reason {
    Ambiguous,
    Unknown,
}

impl SelectError {
    /// Whether nothing has the name, as opposed to several things.
    pub fn is_unknown(&self) -> bool {
        self.reason == Reason::Unknown
    }
}

/// An error message, so it has no closing line end.
impl Display for SelectError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let name = printable(&self.name);
        if let Some(last) = self.last_line {
            return write!(
                out,
                "`{name}` is outside the file, which has the lines 1 to {last}"
            );
        }

        let count = self.choices.total;
        match self.reason {
            Reason::Ambiguous => {
                write!(out, "`{name}` has {count} meanings; name one as FILE:LINE")?
            }
            Reason::Unknown => {
                let hint = if count == 0 {
                    "search with `find`"
                } else {
                    "near it:"
                };
                write!(out, "no indexed symbol or file is named `{name}`; {hint}")?;
            }
        }
        for choice in &self.choices.items {
            write!(out, "\n{choice}")?;
        }
        let more = self.choices.left_out();
        if more > 0 {
            write!(out, "\n… {more} more; `find` lists them all")?;
        }

        if !self.unresolved.is_empty() {
            let calls = counted(self.unresolved.total, "unresolved call");
            write!(out, "\n{calls} with this name:")?;
        }
        for call in &self.unresolved.items {
            write!(out, "\n{call}")?;
        }
        Ok(())
    }
}

impl std::error::Error for SelectError {}
