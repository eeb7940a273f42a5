//! Lays out one titled list of a report, as text or as Markdown.

use crate::answer::Limited;
use std::fmt::{self, Display, Formatter};

/// In Markdown, a longer list starts folded.
const MAX_OPEN_LINES: usize = 10;

pub(super) struct Section {
    title: &'static str,
    lines: Limited<String>,
}

impl Section {
    pub fn new<T: Display>(title: &'static str, list: &Limited<T>) -> Self {
        let lines = Limited {
            total: list.total,
            items: list.items.iter().map(T::to_string).collect(),
        };
        Self { title, lines }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// A `<details>` element, after a blank line.
    pub fn markdown(&self) -> String {
        let open = if self.lines.items.len() <= MAX_OPEN_LINES {
            " open"
        } else {
            ""
        };
        let mut text = format!(
            "\n<details{open}><summary>{} ({})</summary>\n\n",
            self.title, self.lines.total
        );
        for line in &self.lines.items {
            text += &format!("- {}\n", code_span(line));
        }
        if self.lines.left_out() > 0 {
            text += &format!("- … {} more\n", self.lines.left_out());
        }
        text + "\n</details>\n"
    }
}

/// Quotes a line so that Markdown reads nothing in it: the fence is longer than any run of
/// backticks inside.
fn code_span(line: &str) -> String {
    let backtick_runs = line.split(|letter| letter != '`');
    let longest_run = backtick_runs.map(str::len).max().unwrap_or(0);
    if longest_run == 0 {
        return format!("`{line}`");
    }
    let fence = "`".repeat(longest_run + 1);
    format!("{fence} {line} {fence}")
}

impl Display for Section {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "{} ({}):", self.title, self.lines.total)?;
        for line in &self.lines.items {
            writeln!(out, "  {line}")?;
        }
        if self.lines.left_out() > 0 {
            write!(out, "  ")?;
            self.lines.write_left_out(out)?;
        }
        Ok(())
    }
}
