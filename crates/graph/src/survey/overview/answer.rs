//! A tour of a repository, as JSON and as text.

use crate::answer::{Limited, RouteInfo, SymbolInfo};
use crate::survey::folders::Folder;
use crate::survey::manifests::EntryPoint;
use foreword_base::text::{counted, printable};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// A folder's line and its box in the diagram have at most this many arrows.
pub(super) const MAX_ARROWS: usize = 3;

/// What stands between the entries of a list that has one on each line.
const NEW_LINE: &str = "\n  ";

#[derive(Serialize)]
pub struct Overview {
    pub(super) name: String,
    pub(super) files: usize,
    pub(super) lines: u64,
    pub(super) languages: Vec<LanguageSize>,
    pub(super) folders: Limited<MainFolder>,
    pub(super) entry_points: Limited<EntryPoint>,
    pub(super) endpoints: Limited<RouteInfo>,
    /// Stands in for the items of `endpoints` where those are many.
    pub(super) endpoint_files: Limited<RouteFile>,
    pub(super) most_used: Limited<UsedSymbol>,
    pub(super) packages: Limited<ImportedPackage>,
}

#[derive(Serialize)]
pub(super) struct LanguageSize {
    pub name: String,
    pub files: usize,
    pub lines: u64,
}

/// A folder whose line names fewer imports than in a list of all folders.
#[derive(Serialize)]
pub(super) struct MainFolder(pub Folder);

/// A file that holds the handlers of routes.
#[derive(Serialize)]
pub(super) struct RouteFile {
    pub path: String,
    /// What the routes' paths start with.
    pub prefix: String,
    pub routes: usize,
}

#[derive(Serialize)]
pub(super) struct UsedSymbol {
    #[serde(flatten)]
    pub symbol: SymbolInfo,
    /// How many other files use it or one of its members.
    pub files: usize,
}

#[derive(Serialize)]
pub(super) struct ImportedPackage {
    pub name: String,
    /// How many files import it.
    pub files: usize,
}

impl Overview {
    /// The first line: `shop: 12 files, 840 lines; python 90%, shell 10%`.
    pub(super) fn heading(&self) -> String {
        let mut shares = Vec::new();
        for language in &self.languages {
            // Counting in halves rounds to the nearest percent.
            let half_percents = 200 * language.lines / self.lines.max(1);
            shares.push(format!("{} {}%", language.name, half_percents.div_ceil(2)));
        }
        if shares.is_empty() {
            shares.push("no code".to_owned());
        }

        let files = counted(self.files, "file");
        let lines = counted(self.lines as usize, "line");
        format!(
            "{}: {files}, {lines}; {}\n",
            printable(&self.name),
            shares.join(", ")
        )
    }
}

impl Display for Overview {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let route_files_title = format!("{}, by file", counted(self.endpoints.total, "endpoint"));
        out.write_str(&self.heading())?;
        write_list(
            out,
            "Folders → imports, by importing files",
            &self.folders,
            NEW_LINE,
        )?;
        write_list(out, "Entry points", &self.entry_points, NEW_LINE)?;
        write_list(out, "Endpoints", &self.endpoints, NEW_LINE)?;
        write_list(out, &route_files_title, &self.endpoint_files, NEW_LINE)?;
        write_list(out, "Most used, by using files", &self.most_used, NEW_LINE)?;
        write_list(out, "Packages, by importing files", &self.packages, ", ")
    }
}

/// Writes the title and the entries, or nothing if no entry is kept.
fn write_list<T: Display>(
    out: &mut Formatter,
    title: &str,
    list: &Limited<T>,
    separator: &str,
) -> fmt::Result {
    if list.items.is_empty() {
        return Ok(());
    }
    out.write_str(title)?;
    if list.left_out() > 0 {
        write!(out, " ({} of {})", list.items.len(), list.total)?;
    }
    let entries: Vec<_> = list.items.iter().map(T::to_string).collect();
    writeln!(out, ":{NEW_LINE}{}", entries.join(separator))
}

impl Display for MainFolder {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.0.line(MAX_ARROWS))
    }
}

impl Display for RouteFile {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(
            out,
            "{} under {} in {}",
            self.routes,
            printable(&self.prefix),
            printable(&self.path)
        )
    }
}

impl Display for UsedSymbol {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(
            out,
            "{} {} {}",
            self.symbol.location(),
            self.symbol.label(),
            self.files
        )
    }
}

impl Display for ImportedPackage {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{} {}", printable(&self.name), self.files)
    }
}
