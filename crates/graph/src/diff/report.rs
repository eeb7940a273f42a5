//! The changes between two snapshots as text, JSON, or Markdown for a pull request.

use super::{Changes, outermost};
use crate::query::{Impact, Limited, Place, Query, Route};
use crate::snapshot::{File, Import, Symbol};
use crate::{DefFlags, Visibility};
use foreword_base::text::{counted, printable};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// A member that shares its owner's fate is not listed.
#[derive(Serialize)]
pub struct Report {
    files_changed: usize,
    endpoints_removed: Limited<Route>,
    endpoints_added: Limited<Route>,
    removed: Limited<Place>,
    exports_removed: Limited<Export>,
    signatures: Limited<Pair>,
    moved: Limited<Pair>,
    added: Limited<Place>,
    edited: Limited<Place>,
    imports_added: Limited<ImportLine>,
    imports_removed: Limited<ImportLine>,
    reach: Impact,
}

#[derive(Serialize)]
struct Pair {
    old: Place,
    new: Place,
    /// What differs, in words.
    change: String,
}

/// A name that a file passed on from elsewhere.
#[derive(Serialize)]
struct Export {
    path: String,
    name: String,
}

#[derive(Serialize)]
struct ImportLine {
    path: String,
    line: u32,
    /// A file of the repository, or else the module as written.
    target: String,
}

/// A list under a title.
struct Section {
    title: &'static str,
    total: usize,
    lines: Vec<String>,
}

impl Changes<'_> {
    /// Each list has at most `limit` entries.
    pub fn report(&self, limit: usize) -> Report {
        let places = |all: &[Symbol]| Limited::new(outermost(all, |it| it), limit, Place::of);
        let [imports_added, imports_removed] = self
            .imports()
            .map(|imports| Limited::new(imports, limit, ImportLine::new));
        let [endpoints_added, endpoints_removed] = self
            .endpoints()
            .map(|routes| Limited::new(routes, limit, Route::of));
        let query = Query {
            snapshot: self.new,
            folder: "",
        };
        let is_sure = |old: &Symbol| !self.is_obscured(old.file().path());
        let removed: Vec<_> = self.removed.iter().copied().filter(is_sure).collect();
        let moved: Vec<_> = self
            .moved
            .iter()
            .copied()
            .filter(|(old, _)| is_sure(old))
            .collect();
        let is_changed =
            |old: File| self.new.file_at(old.path()).map(File::hash) != Some(old.hash());
        let export = |(file, name): (File, _)| Export {
            path: file.path().to_owned(),
            name,
        };
        Report {
            files_changed: self.files.len(),
            endpoints_removed,
            endpoints_added,
            removed: places(&removed),
            exports_removed: Limited::new(self.lost_exports(is_changed), limit, export),
            signatures: Limited::new(self.signatures.clone(), limit, Pair::of_signatures),
            moved: Limited::new(outermost(&moved, |(_, new)| new), limit, Pair::of_move),
            added: places(&self.added),
            edited: places(&self.edited),
            imports_added,
            imports_removed,
            reach: query.spread_of(self, &[]).impact(usize::MAX, limit),
        }
    }
}

impl Pair {
    fn of_signatures((old, new): (Symbol, Symbol)) -> Self {
        let mut differences = Vec::new();
        if old.visibility() != new.visibility() {
            let word = |visibility: Visibility| <&str>::from(visibility);
            differences.push(format!("was {}", word(old.visibility())));
        }
        for (flag, word) in [(DefFlags::ASYNC, "async"), (DefFlags::STATIC, "static")] {
            match (old.flags().contains(flag), new.flags().contains(flag)) {
                (true, false) => differences.push(format!("was {word}")),
                (false, true) => differences.push(format!("now {word}")),
                _ => {}
            }
        }
        let is_class = new.kind().is_class_like();
        let (old, new) = (Place::of(old), Place::of(new));
        if (old.kind, &old.params) != (new.kind, &new.params) {
            differences.push(format!("was {}", old.signature()));
        }
        if differences.is_empty() {
            let what = if is_class {
                "bases or type parameters"
            } else {
                "types or defaults"
            };
            differences.push(format!("other {what}"));
        }
        Self {
            old,
            new,
            change: differences.join(", "),
        }
    }

    fn of_move((old, new): (Symbol, Symbol)) -> Self {
        let (old, new) = (Place::of(old), Place::of(new));
        let change = match (old.path == new.path, old.name == new.name) {
            (true, _) => format!("was {}", old.label()),
            (false, true) => format!("was in {}", printable(&old.path)),
            (false, false) => format!("was {} in {}", old.label(), printable(&old.path)),
        };
        Self { old, new, change }
    }
}

impl Display for Pair {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.new, self.change)
    }
}

impl Display for Export {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{} {}", printable(&self.path), printable(&self.name))
    }
}

impl ImportLine {
    fn new(import: Import) -> Self {
        let target = import
            .target
            .map_or(import.specifier, |target| target.path())
            .to_owned();
        Self {
            path: import.file.path().to_owned(),
            line: import.line,
            target,
        }
    }
}

impl Display for ImportLine {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(
            out,
            "{}:{} → {}",
            printable(&self.path),
            self.line,
            printable(&self.target)
        )
    }
}

impl Section {
    fn new<T: Display>(title: &'static str, list: &Limited<T>) -> Self {
        Self {
            title,
            total: list.total,
            lines: list.items.iter().map(T::to_string).collect(),
        }
    }
}

impl Report {
    /// Those that are not empty, the most likely to break something first.
    fn sections(&self) -> Vec<Section> {
        let sections = [
            Section::new("Endpoints removed", &self.endpoints_removed),
            Section::new("Endpoints added", &self.endpoints_added),
            Section::new("Removed", &self.removed),
            Section::new("No longer exported", &self.exports_removed),
            Section::new("Signature changed", &self.signatures),
            Section::new("Moved or renamed", &self.moved),
            Section::new("Added", &self.added),
            Section::new("Body changed", &self.edited),
            Section::new("Imports added", &self.imports_added),
            Section::new("Imports removed", &self.imports_removed),
        ];
        let mut sections: Vec<_> = sections.into_iter().filter(|it| it.total > 0).collect();
        if !sections.is_empty() {
            sections.push(Section::new("Dependents", &self.reach.dependents));
            sections.push(Section::new("Endpoints reached", &self.reach.endpoints));
            sections.push(Section::new(
                "Client calls reached",
                &self.reach.client_calls,
            ));
            sections.push(Section::new("Test files", &self.reach.tests));
        }
        sections.push(Section::new("Not fully analysed", &self.reach.unanalysed));
        sections.retain(|section| section.total > 0);
        sections
    }

    fn summary(&self) -> String {
        let files = counted(self.files_changed, "file");
        match (self.files_changed, self.sections().is_empty()) {
            (0, true) => "No change in the code.".to_owned(),
            (_, true) => format!("{files} changed, but no symbol or import."),
            _ => format!("{files} changed."),
        }
    }

    pub fn markdown(&self) -> String {
        /// A longer list starts folded.
        const OPEN_LINES: usize = 10;
        let mut text = format!("### Code changes\n\n{}\n", self.summary());
        for Section {
            title,
            total,
            lines,
        } in self.sections()
        {
            let open = if lines.len() <= OPEN_LINES {
                " open"
            } else {
                ""
            };
            text += &format!("\n<details{open}><summary>{title} ({total})</summary>\n\n");
            lines
                .iter()
                .for_each(|line| text += &format!("- {}\n", code_span(line)));
            if total > lines.len() {
                text += &format!("- … {} more\n", total - lines.len());
            }
            text += "\n</details>\n";
        }
        text
    }
}

/// Markdown reads nothing inside a span whose fence is longer than any run of backticks in it.
fn code_span(line: &str) -> String {
    match line
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0)
    {
        0 => format!("`{line}`"),
        longest => format!("{0} {line} {0}", "`".repeat(longest + 1)),
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "{}", self.summary())?;
        for Section {
            title,
            total,
            lines,
        } in self.sections()
        {
            writeln!(out, "{title} ({total}):")?;
            lines
                .iter()
                .try_for_each(|line| writeln!(out, "  {line}"))?;
            if total > lines.len() {
                writeln!(
                    out,
                    "  … {} more; raise the limit to see them",
                    total - lines.len()
                )?;
            }
        }
        Ok(())
    }
}
