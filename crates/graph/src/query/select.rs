//! Turns what a user typed into symbols: `name`, `Type.name`, `module.name`, `FILE:LINE`,
//! `FILE:name` or `FILE`.

use super::calls::Site;
use super::{Limited, Place, Query};
use crate::module_path::module_path;
use crate::snapshot::{Edge, File, Symbol};
use crate::symbols::{bodies_of, dotted, identity, lineage, with_members};
use crate::{DefFlags, EdgeKind, Kind, Visibility};
use foreword_base::paths::split;
use foreword_base::text::{counted, printable};
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};

const MAX_CHOICES: usize = 20;
const MAX_SUGGESTIONS: usize = 5;

/// One thing to ask about. Its overloads, accessors and `cfg` alternatives all belong to it.
pub struct Target<'a> {
    /// Not empty. The first has the body, if any has.
    pub(super) symbols: Vec<Symbol<'a>>,
}

/// Why a name gave no target.
#[derive(Debug, Serialize)]
pub struct Miss {
    error: Reason,
    name: String,
    /// What an ambiguous name could mean, or what is near an unknown one.
    choices: Limited<Place>,
    /// The calls of an unknown name, as they are left after a rename.
    unresolved: Limited<Site>,
    /// For a line that its file does not have, that file's last.
    #[serde(skip_serializing_if = "Option::is_none")]
    last_line: Option<u32>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Reason {
    Ambiguous,
    Unknown,
}

impl<'a> Query<'a> {
    pub fn select(&self, text: &str) -> Result<Target<'a>, Miss> {
        let mut found = self.by_place(text).unwrap_or_else(|| self.by_name(text));
        let defined = |symbol| Some(bodies_of(self.snapshot, symbol)).filter(|it| !it.is_empty());
        if found.len() <= MAX_CHOICES {
            found = found
                .into_iter()
                .flat_map(|it| defined(it).unwrap_or(vec![it]))
                .collect();
        }
        let mut seen = FxHashSet::default();
        found.retain(|&symbol| seen.insert(identity(symbol)));
        let (error, limit) = match found[..] {
            [symbol] => return Ok(Target::of(symbol)),
            [] => (Reason::Unknown, MAX_SUGGESTIONS),
            _ => (Reason::Ambiguous, MAX_CHOICES),
        };
        found.sort_by_key(|symbol| (symbol.is_test(), Reverse(symbol.incoming_count())));
        let last_line = self.last_line(text).filter(|_| error == Reason::Unknown);
        if error == Reason::Unknown && last_line.is_none() {
            found = self.near(text);
        }
        let choices = Limited::new(found, limit, Place::of);
        let last = segments(text).pop().filter(|_| error == Reason::Unknown);
        let calls = self.snapshot.unresolved_named(last);
        let unresolved = Limited::new(calls.collect(), MAX_CHOICES, Site::of);
        Err(Miss {
            error,
            name: text.to_owned(),
            choices,
            unresolved,
            last_line,
        })
    }

    /// The length of the file in `FILE:LINE`.
    fn last_line(&self, text: &str) -> Option<u32> {
        let is_line = |rest: &str| rest[1..].starts_with(|it: char| it.is_ascii_digit());
        let mut splits = text
            .match_indices(':')
            .map(|(colon, _)| text.split_at(colon));
        let (path, _) = splits.find(|(_, rest)| is_line(rest))?;
        self.files(path).into_iter().map(File::lines).max()
    }

    /// `None` if the text names no file.
    fn by_place(&self, text: &str) -> Option<Vec<Symbol<'a>>> {
        let mut splits = text
            .match_indices(':')
            .map(|(colon, _)| text.split_at(colon));
        let in_files = |(path, rest): (&str, &'_ str)| {
            let files = self.files(path);
            let rest = rest.trim_start_matches(':');
            (!files.is_empty()).then(|| files.into_iter().flat_map(|it| within(it, rest)).collect())
        };
        in_files((text, "")).or_else(|| splits.find_map(in_files))
    }

    /// The file at `path` from the current folder or the root, or else those that end in it.
    fn files(&self, path: &str) -> Vec<File<'a>> {
        if !path.contains('.') {
            return Vec::new();
        }
        if let Some(file) = self
            .readings(path)
            .find_map(|path| self.snapshot.file_at(&path))
        {
            return vec![file];
        }
        let ending = format!("/{}", path.replace('\\', "/"));
        self.snapshot
            .files()
            .filter(|file| file.path().ends_with(&ending))
            .collect()
    }

    /// What a path may mean, named from the root. One that starts with `/` starts at the root.
    pub(super) fn readings(&self, path: &str) -> impl Iterator<Item = String> {
        let folders = [self.folder, ""]
            .into_iter()
            .skip(usize::from(path.starts_with('/')));
        folders.filter_map(move |folder| {
            let mut parts = Vec::new();
            for part in folder.split('/').chain(path.split(['/', '\\'])) {
                match part {
                    "" | "." => {}
                    ".." => drop(parts.pop()?),
                    _ => parts.push(part),
                }
            }
            Some(parts.join("/"))
        })
    }

    fn by_name(&self, text: &str) -> Vec<Symbol<'a>> {
        let segments = segments(text);
        let all = self.snapshot.symbols();
        let found: Vec<_> = all
            .filter(|&symbol| is_named(symbol, text, &segments))
            .collect();
        if !found.is_empty() {
            return found;
        }
        let others = [Self::by_export, Self::inherited, Self::components].into_iter();
        others
            .map(|find| find(self, &segments))
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// A component is named after its file.
    fn components(&self, segments: &[&str]) -> Vec<Symbol<'a>> {
        let is_named = |file: &File| {
            let name = split(file.path()).1.rsplit_once('.');
            name.is_some_and(|(stem, _)| segments == [stem]) && file.is_component()
        };
        self.snapshot
            .files()
            .filter(is_named)
            .flat_map(|file| file.symbols().next())
            .collect()
    }

    /// `Type.name`, where the nearest base or trait that has the member defines it, or `variable.name`
    /// for a variable that holds a new instance.
    fn inherited(&self, segments: &[&str]) -> Vec<Symbol<'a>> {
        let [owner @ .., name] = segments else {
            return Vec::new();
        };
        let text = owner.join(".");
        let mut types: Vec<_> = self
            .snapshot
            .symbols()
            .filter(|&it| is_named(it, &text, owner))
            .collect();
        if types.is_empty() {
            types = self.by_export(owner);
        }
        let mut seen = FxHashSet::default();
        while !types.is_empty() {
            let is_base = |edge: &Edge| match edge.source.kind() {
                Kind::Variable | Kind::Constant => edge.kind == EdgeKind::Instantiates,
                _ => matches!(edge.kind, EdgeKind::Extends | EdgeKind::Implements),
            };
            let parts = with_members(&types)
                .into_iter()
                .filter(|it| it.kind() == Kind::Impl)
                .chain(types);
            let bases = parts.flat_map(Symbol::outgoing).filter(is_base);
            types = bases
                .map(|edge| edge.target)
                .filter(|base| seen.insert(base.id))
                .collect();
            let is_member = |it: &Symbol| {
                it.name() == *name && it.parent().is_some_and(|owner| seen.contains(&owner.id))
            };
            let found: Vec<_> = with_members(&types).into_iter().filter(is_member).collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// A name as its users write it, such as `tokio::spawn`, skips the modules that hide the item.
    fn by_export(&self, segments: &[&str]) -> Vec<Symbol<'a>> {
        let [first, rest @ .., last] = segments else {
            return Vec::new();
        };
        // A package's name need not be that of its folder.
        let mut imports = self.snapshot.files().flat_map(File::imports);
        let inside = imports.find_map(|it| it.target.filter(|_| it.package == *first));
        let home = inside
            .and_then(|file| file.path().rsplit_once("src/"))
            .map(|(home, _)| home);
        let fits = |symbol: &Symbol| {
            let path = symbol.file().path();
            let mut wanted = rest.iter().chain([last]).rev();
            let mut folders = module_path(path).rsplit('/');
            lineage(*symbol).all(|owner| wanted.next() == Some(&owner.name()))
                && wanted.all(|segment| folders.any(|folder| folder == *segment))
                && (home.is_some_and(|home| path.starts_with(home))
                    || folders.any(|it| it == *first))
        };
        let named = self
            .snapshot
            .symbols()
            .filter(|it| it.name() == *last && it.kind() != Kind::Impl);
        let mut found: Vec<_> = named.filter(fits).collect();
        let is_offered = |it: &Symbol| it.visibility() == Visibility::Public && !it.is_test();
        if found.iter().any(is_offered) {
            found.retain(is_offered);
        }
        // Of several, the one that the package's own file imports is meant.
        let is_index = |file: File| {
            ["__init__.py", "index.ts", "lib.rs"]
                .iter()
                .any(|name| file.path().ends_with(name))
        };
        let is_reexported = |it: &Symbol| {
            it.incoming()
                .any(|edge| edge.kind == EdgeKind::Imports && is_index(edge.source.file()))
        };
        if found.iter().any(is_reexported) {
            found.retain(is_reexported);
        }
        found
    }

    fn near(&self, text: &str) -> Vec<Symbol<'a>> {
        let (path, _) = text.split_once(':').unwrap_or((text, ""));
        let extension = path
            .rsplit_once('.')
            .map(|(_, extension)| format!(".{extension}"));
        let is_file = extension.is_some_and(|extension| {
            self.snapshot
                .files()
                .any(|file| file.path().ends_with(&extension))
        }) && self.files(path).is_empty();
        let last = |path: &str| path.rsplit('/').next().unwrap_or(path).to_lowercase();
        let wanted = last(if is_file {
            path
        } else {
            segments(text).pop().unwrap_or(text)
        });
        let mut near = Vec::new();
        for symbol in self.snapshot.symbols() {
            let name = match symbol.kind() {
                Kind::File if is_file => last(symbol.file().path()),
                Kind::File | Kind::Impl => continue,
                _ if is_file => continue,
                _ => symbol.name().to_lowercase(),
            };
            let allowed = (wanted.len() / 3).clamp(1, 3);
            let is_close = name.len().abs_diff(wanted.len()) <= allowed;
            let distance = is_close.then(|| strsim::osa_distance(&name, &wanted));
            let distance = distance.filter(|&distance| distance <= allowed);
            let part = || (wanted.len() > 2 && name.contains(&wanted)).then_some(name.len());
            near.extend(distance.or_else(part).map(|distance| (distance, symbol)));
        }
        near.sort_by_key(|(distance, it)| (*distance, it.is_test(), Reverse(it.incoming_count())));
        near.into_iter()
            .map(|(_, symbol)| symbol)
            .take(MAX_SUGGESTIONS)
            .collect()
    }
}

/// The symbols of `file` that a line or a name stands for.
fn within<'a>(file: File<'a>, text: &str) -> Vec<Symbol<'a>> {
    if text.is_empty() {
        return file.symbols().take(1).collect();
    }
    // A range or a column may follow the line, as answers and compilers print them.
    if let Some(line) = text
        .split(['-', ':', ','])
        .next()
        .and_then(|line| line.parse().ok())
    {
        let around = file
            .symbols()
            .filter(|it| (it.first_line()..=it.last_line()).contains(&line));
        let named_here = around
            .clone()
            .find(|it| it.kind() != Kind::File && it.name_line() == line);
        return named_here.or_else(|| around.last()).into_iter().collect();
    }
    let segments = segments(text);
    let mut found: Vec<_> = file
        .symbols()
        .filter(|&it| is_named(it, text, &segments))
        .collect();
    let is_whole = |symbol: &Symbol| dotted(*symbol) == segments.join(".");
    if found.iter().any(is_whole) {
        found.retain(is_whole);
    }
    found
}

pub(super) fn segments(text: &str) -> Vec<&str> {
    let parts = text.trim().trim_end_matches("()").split(['.', ':']);
    let parts = parts
        .filter(|part| !part.is_empty())
        .skip_while(|&part| part == "crate");
    let mut parts: Vec<_> = parts.collect();
    if let [_, .., "prototype", _] = parts[..] {
        parts.remove(parts.len() - 2);
    }
    parts
}

/// Whether the symbol's name, preceded by its owners and its module's path, ends in `segments`.
pub(super) fn is_named(symbol: Symbol, text: &str, segments: &[&str]) -> bool {
    let qualified = symbol.qualified_name();
    if !segments
        .last()
        .is_some_and(|last| qualified.ends_with(last))
        || matches!(symbol.kind(), Kind::File | Kind::Impl)
    {
        return false;
    }
    let module = module_path(symbol.file().path()).rsplit('/');
    let mut names = lineage(symbol).map(Symbol::name).chain(module);
    qualified == text
        || segments
            .iter()
            .rev()
            .all(|&segment| names.next() == Some(segment))
}

impl<'a> Target<'a> {
    fn of(symbol: Symbol<'a>) -> Self {
        let wanted = identity(symbol);
        let namesakes = symbol
            .file()
            .symbols()
            .filter(|other| other.name() == symbol.name());
        let mut symbols: Vec<_> = namesakes
            .filter(|&other| identity(other) == wanted)
            .collect();
        symbols.sort_by_key(|symbol| symbol.flags().contains(DefFlags::OVERLOAD));
        if symbols.is_empty() {
            symbols.push(symbol);
        }
        Self { symbols }
    }

    pub fn main(&self) -> Symbol<'a> {
        self.symbols[0]
    }

    /// Its symbols and all that they hold.
    pub(super) fn with_members(&self) -> Vec<Symbol<'a>> {
        with_members(&self.symbols)
    }
}

impl Miss {
    /// Whether nothing has the name, as opposed to several things.
    pub fn is_unknown(&self) -> bool {
        self.error == Reason::Unknown
    }
}

impl Display for Miss {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (name, count) = (printable(&self.name), self.choices.total);
        if let Some(last) = self.last_line {
            return write!(
                out,
                "`{name}` is outside the file, which has the lines 1 to {last}"
            );
        }
        match self.error {
            Reason::Ambiguous => {
                write!(out, "`{name}` has {count} meanings; name one as FILE:LINE")?
            }
            Reason::Unknown if count == 0 => {
                write!(
                    out,
                    "no indexed symbol or file is named `{name}`; search with `find`"
                )?;
            }
            Reason::Unknown => {
                write!(out, "no indexed symbol or file is named `{name}`; near it:")?
            }
        }
        self.choices
            .items
            .iter()
            .try_for_each(|choice| write!(out, "\n{choice}"))?;
        if let more @ 1.. = self.choices.left_out() {
            write!(out, "\n… {more} more; `find` lists them all")?;
        }
        if self.unresolved.total > 0 {
            write!(
                out,
                "\n{} with this name:",
                counted(self.unresolved.total, "unresolved call")
            )?;
        }
        self.unresolved
            .items
            .iter()
            .try_for_each(|call| write!(out, "\n{call}"))
    }
}

impl std::error::Error for Miss {}
