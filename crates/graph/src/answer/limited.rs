//! A list that says how long it would be without its limit.

use foreword_base::text::counted;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// The indent and the line end of an entry in a titled list.
const ENTRY_MARGIN_BYTES: usize = 3;

/// The first entries of a list, and the length of the whole.
#[derive(Clone, Debug, Serialize)]
pub struct Limited<T> {
    pub total: usize,
    pub items: Vec<T>,
}

impl<T> Limited<T> {
    /// The first `limit` of `all`.
    pub fn new(mut all: Vec<T>, limit: usize) -> Self {
        let total = all.len();
        all.truncate(limit);
        Self { total, items: all }
    }

    /// Makes an entry of each of the first `limit` of `all`, and only counts the others.
    pub fn describing<S>(all: Vec<S>, limit: usize, describe: impl FnMut(S) -> T) -> Self {
        Self {
            total: all.len(),
            items: all.into_iter().take(limit).map(describe).collect(),
        }
    }

    pub fn whole(all: Vec<T>) -> Self {
        Self::new(all, usize::MAX)
    }

    pub fn empty() -> Self {
        Self::whole(Vec::new())
    }

    /// Whether the whole list is empty, and not just the part that is kept.
    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    pub fn left_out(&self) -> usize {
        self.total - self.items.len()
    }

    /// Writes the line that counts the entries beyond the limit, if there are any.
    pub fn write_left_out(&self, out: &mut Formatter) -> fmt::Result {
        match self.left_out() {
            0 => Ok(()),
            more => writeln!(out, "… {more} more; raise the limit to see them"),
        }
    }
}

impl<T: Display> Limited<T> {
    /// The bytes that each entry takes as an indented line.
    pub fn line_costs(&self) -> impl Iterator<Item = usize> {
        self.items
            .iter()
            .map(|item| item.to_string().len() + ENTRY_MARGIN_BYTES)
    }

    /// Keeps the first entries that fit into `room` as indented lines.
    pub fn keep_within(&mut self, room: usize) {
        let mut used = 0;
        let mut count = 0;
        for cost in self.line_costs() {
            used += cost;
            if used > room {
                break;
            }
            count += 1;
        }
        self.items.truncate(count);
    }

    /// Writes `2 nouns:` and the entries, or nothing if the list is empty.
    pub fn write_counted(&self, out: &mut Formatter, noun: &str) -> fmt::Result {
        if self.is_empty() {
            return Ok(());
        }
        write!(out, "{}:\n{self}", counted(self.total, noun))
    }
}

/// One entry a line.
impl<T: Display> Display for Limited<T> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for item in &self.items {
            writeln!(out, "{item}")?;
        }
        self.write_left_out(out)
    }
}
