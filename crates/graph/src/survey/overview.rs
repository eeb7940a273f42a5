//! A short tour of a repository, within a budget.

use super::deps::packages;
use super::folders::{Folder, folders};
use super::{Launch, Manifests};
use crate::query::{Limited, Place, Query, Route};
use crate::snapshot::{Endpoint, File, Symbol};
use crate::symbols::{dotted, lineage};
use crate::{EdgeKind, FileFlags, Kind};
use foreword_base::paths::{is_under, split};
use foreword_base::text::{counted, printable};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

/// Paths and names take more tokens than prose does.
const BYTES_PER_TOKEN: usize = 3;
/// Kept free in each list for its title and its count.
const TITLE_BYTES: usize = 64;
/// A folder's line and its box in the diagram have at most this many arrows.
const ARROWS: usize = 3;
const MAX_BOXES: usize = 24;
const MAX_ROUTES: usize = 15;

#[derive(Serialize)]
pub struct Overview {
    name: String,
    files: usize,
    lines: u64,
    languages: Vec<Language>,
    folders: Limited<Main>,
    entry_points: Limited<Launch>,
    endpoints: Limited<Route>,
    /// Stands in for the items of `endpoints` where those are many.
    endpoint_files: Limited<Served>,
    most_used: Limited<Used>,
    packages: Limited<Imported>,
}

#[derive(Serialize)]
struct Language {
    name: String,
    files: usize,
    lines: u64,
}

#[derive(Serialize)]
struct Main(Folder);

#[derive(Serialize)]
struct Used {
    #[serde(flatten)]
    symbol: Place,
    /// How many other files use it or one of its members.
    files: usize,
}

#[derive(Serialize)]
struct Served {
    /// The file that holds the handlers.
    path: String,
    /// What the routes' paths start with.
    prefix: String,
    routes: usize,
}

#[derive(Serialize)]
struct Imported {
    name: String,
    files: usize,
}

impl<'a> Query<'a> {
    /// The text form takes about `tokens` at most. Only the folder `within` is toured.
    pub fn overview(
        &self,
        name: &str,
        manifests: &Manifests,
        within: &str,
        tokens: usize,
    ) -> Overview {
        let files = || {
            self.snapshot
                .files()
                .filter(|file| is_under(file.path(), within))
        };
        let mut sizes = BTreeMap::<_, (usize, u64)>::new();
        for file in files() {
            let size = sizes.entry(file.language()).or_default();
            *size = (size.0 + 1, size.1 + u64::from(file.lines()));
        }
        let language = |(name, (files, lines)): (&str, _)| Language {
            name: name.into(),
            files,
            lines,
        };
        let mut languages: Vec<_> = sizes.into_iter().map(language).collect();
        languages.sort_by_key(|language| Reverse(language.lines));
        let own = || {
            files().filter(|file| {
                !file
                    .flags()
                    .intersects(FileFlags::TEST | FileFlags::VENDORED)
            })
        };
        let imported = packages(self.snapshot, manifests, within, 0).into_iter();
        let imported = imported.map(|it| Imported {
            name: it.name,
            files: it.files.total,
        });
        let imported = imported.filter(|it| it.files > 0).collect();
        let (folders, _) = folders(self.snapshot, within, None);
        let mut routes: Vec<_> = own().flat_map(File::routes).collect();
        routes.retain(|route| !route.source().is_test());
        let endpoint_files = if routes.len() > MAX_ROUTES {
            by_file(&routes)
        } else {
            Vec::new()
        };
        routes.sort_by_key(|route| route.path());
        let listed = if endpoint_files.is_empty() {
            MAX_ROUTES
        } else {
            0
        };
        let mut overview = Overview {
            endpoints: Limited::new(routes, listed, Route::of),
            endpoint_files: Limited::new(endpoint_files, usize::MAX, |it| it),
            name: if within.is_empty() { name } else { within }.to_owned(),
            files: languages.iter().map(|language| language.files).sum(),
            lines: languages.iter().map(|language| language.lines).sum(),
            languages,
            folders: Limited::new(folders, usize::MAX, Main),
            entry_points: Limited::new(entry_points(manifests, within, own()), usize::MAX, |it| it),
            most_used: most_used(own()),
            packages: Limited::new(imported, usize::MAX, |it| it),
        };
        overview.fit(tokens.saturating_mul(BYTES_PER_TOKEN));
        overview
    }
}

/// What the manifests name, and then the files that look like programs.
fn entry_points<'a>(
    manifests: &Manifests,
    within: &str,
    files: impl Iterator<Item = File<'a>>,
) -> Vec<Launch> {
    let mut found = manifests.launches.clone();
    found.retain(|launch| is_under(&launch.target, within));
    for file in files.filter(|file| file.language() != "rust") {
        let name = split(file.path()).1;
        let mut calls = file.symbols().take(1).flat_map(Symbol::outgoing);
        let is_script = matches!(name, "__main__.py" | "manage.py")
            || calls.any(|edge| edge.kind == EdgeKind::Calls && edge.target.name() == "main");
        let is_main =
            |it: Symbol| it.kind().is_function() && it.name().eq_ignore_ascii_case("main");
        let is_program =
            matches!(file.family(), "c" | "csharp" | "go" | "java") && file.symbols().any(is_main);
        if (is_script || is_program) && found.iter().all(|launch| launch.target != file.path()) {
            let kind = if is_program { "program" } else { "script" };
            found.push(Launch {
                kind,
                name: String::new(),
                target: file.path().into(),
            });
        }
    }
    found.sort_by_key(|launch| (launch.kind, launch.target.matches('/').count()));
    found
}

/// `routes` are in the order of their handlers' files. The file with the most comes first.
fn by_file(routes: &[Endpoint]) -> Vec<Served> {
    let path = |route: &Endpoint| {
        route
            .handler()
            .unwrap_or(route.source())
            .file()
            .path()
            .to_owned()
    };
    let served = |group: &[Endpoint]| {
        let mut prefix = group[0].path().trim_end_matches('/');
        while !group.iter().all(|route| is_under(route.path(), prefix)) {
            prefix = prefix.rsplit_once('/').map_or("", |(shorter, _)| shorter);
        }
        Served {
            path: path(&group[0]),
            prefix: format!("{prefix}/"),
            routes: group.len(),
        }
    };
    let mut files: Vec<_> = routes
        .chunk_by(|one, other| path(one) == path(other))
        .map(served)
        .collect();
    files.sort_by_key(|file| Reverse(file.routes));
    files
}

/// Tests count as users, since in a library they alone show what is meant for the outside.
fn most_used<'a>(files: impl Iterator<Item = File<'a>>) -> Limited<Used> {
    const MOST: usize = 200;
    // A method counts for its type, and `cfg` alternatives count as one.
    let stands_for = |symbol: Symbol<'a>| {
        let is_telling = |item: &Symbol| {
            let kind = item.kind();
            kind.is_function() || kind.is_class_like() || kind == Kind::Macro
        };
        let outer = lineage(symbol)
            .filter(|it| it.kind() != Kind::Module)
            .last()?;
        let attached = outer
            .outgoing()
            .find(|edge| edge.kind == EdgeKind::Attaches);
        // The functions on a plain object or table stand for themselves.
        let own = lineage(symbol).filter(is_telling).last();
        attached
            .map(|edge| edge.target)
            .filter(is_telling)
            .or(own)
            .filter(|item| !item.is_test())
    };
    let mut users = BTreeMap::<_, (Symbol, Vec<_>)>::new();
    for symbol in files
        .flat_map(File::symbols)
        .filter(|it| it.incoming_count() > 0)
    {
        let Some(item) = stands_for(symbol) else {
            continue;
        };
        let edges = symbol.incoming().filter(|edge| {
            !matches!(
                edge.kind,
                EdgeKind::Candidate | EdgeKind::Imports | EdgeKind::Overrides
            )
        });
        let others = edges
            .map(|edge| edge.source.file().id)
            .filter(|&it| it != item.file().id);
        users
            .entry((item.file().id, dotted(item)))
            .or_insert((item, Vec::new()))
            .1
            .extend(others);
    }
    let count = |(item, mut files): (Symbol<'a>, Vec<_>)| {
        let uses = files.len();
        files.sort_unstable();
        files.dedup();
        (files.len(), uses, item)
    };
    let mut used: Vec<_> = users
        .into_values()
        .map(count)
        .filter(|it| it.0 > 0)
        .collect();
    used.sort_by_key(|&(files, uses, _)| Reverse((files, uses)));
    Limited::new(used, MOST, |(files, _, item)| Used {
        symbol: Place::of(item),
        files,
    })
}

fn costs<T: Display>(list: &Limited<T>) -> Vec<usize> {
    list.items
        .iter()
        .map(|item| item.to_string().len() + 3)
        .collect()
}

impl Overview {
    /// The lists take turns, each as often as its share, until the next entry of none fits.
    fn fit(&mut self, budget: usize) {
        let lists = [
            (4, costs(&self.folders)),
            (2, costs(&self.entry_points)),
            (2, costs(&self.most_used)),
            (2, costs(&self.packages)),
            (2, costs(&self.endpoints)),
            (2, costs(&self.endpoint_files)),
        ];
        let mut room = budget.saturating_sub(self.heading().len());
        let mut counts = lists.each_ref().map(|_| 0);
        loop {
            let before = counts;
            for ((share, costs), count) in lists.iter().zip(&mut counts) {
                for _ in 0..*share {
                    let title = if *count == 0 { TITLE_BYTES } else { 0 };
                    if let Some(left) = costs
                        .get(*count)
                        .and_then(|cost| room.checked_sub(cost + title))
                    {
                        (room, *count) = (left, *count + 1);
                    }
                }
            }
            if counts == before {
                break;
            }
        }
        self.folders.items.truncate(counts[0]);
        self.entry_points.items.truncate(counts[1]);
        self.most_used.items.truncate(counts[2]);
        self.packages.items.truncate(counts[3]);
        self.endpoints.items.truncate(counts[4]);
        self.endpoint_files.items.truncate(counts[5]);
    }

    fn heading(&self) -> String {
        let share = |it: &Language| {
            format!(
                "{} {}%",
                it.name,
                (200 * it.lines / self.lines.max(1)).div_ceil(2)
            )
        };
        let shares: Vec<_> = self.languages.iter().map(share).collect();
        let (files, lines) = (
            counted(self.files, "file"),
            counted(self.lines as usize, "line"),
        );
        let shares = if shares.is_empty() {
            "no code".to_owned()
        } else {
            shares.join(", ")
        };
        format!("{}: {files}, {lines}; {shares}\n", printable(&self.name))
    }

    /// The main folders as a Mermaid flowchart, each with its strongest imports.
    pub fn mermaid(&self) -> String {
        let folders: Vec<_> = self
            .folders
            .items
            .iter()
            .take(MAX_BOXES)
            .map(|it| &it.0)
            .collect();
        let mut text = "flowchart TD\n".to_owned();
        for (place, folder) in folders.iter().enumerate() {
            let escape = |letter: char| match letter.is_alphanumeric() || "/_.- ".contains(letter) {
                true => letter.to_string(),
                false => format!("#{};", u32::from(letter)),
            };
            let label: String = printable(&folder.path).chars().map(escape).collect();
            text += &format!(
                "  f{place}[\"{label}/<br>{}\"]\n",
                counted(folder.files, "file")
            );
        }
        for (from, folder) in folders.iter().enumerate() {
            for link in folder.imports.iter().take(ARROWS) {
                let to = folders.iter().position(|other| other.path == link.folder);
                text.extend(to.map(|to| format!("  f{from} -->|{}| f{to}\n", link.files)));
            }
        }
        text
    }
}

impl Display for Main {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.0.line(ARROWS))
    }
}

impl Display for Launch {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let name = if self.name.is_empty() {
            String::new()
        } else {
            format!(" {}", self.name)
        };
        out.write_str(&printable(&format!("{}{name}: {}", self.kind, self.target)))
    }
}

impl Display for Used {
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

impl Display for Served {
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

impl Display for Imported {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{} {}", printable(&self.name), self.files)
    }
}

fn write_list<T: Display>(
    out: &mut Formatter,
    title: &str,
    list: &Limited<T>,
    between: &str,
) -> fmt::Result {
    let items: Vec<_> = list.items.iter().map(T::to_string).collect();
    match (items.len(), list.total) {
        (0, _) => Ok(()),
        (shown, total) if shown == total => writeln!(out, "{title}:\n  {}", items.join(between)),
        (shown, total) => writeln!(
            out,
            "{title} ({shown} of {total}):\n  {}",
            items.join(between)
        ),
    }
}

impl Display for Overview {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.heading())?;
        write_list(
            out,
            "Folders → imports, by importing files",
            &self.folders,
            "\n  ",
        )?;
        write_list(out, "Entry points", &self.entry_points, "\n  ")?;
        write_list(out, "Endpoints", &self.endpoints, "\n  ")?;
        let title = format!("{}, by file", counted(self.endpoints.total, "endpoint"));
        write_list(out, &title, &self.endpoint_files, "\n  ")?;
        write_list(out, "Most used, by using files", &self.most_used, "\n  ")?;
        write_list(out, "Packages, by importing files", &self.packages, ", ")
    }
}
