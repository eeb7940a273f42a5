//! Selects the tests that a change may break. In doubt, a test is selected.

use super::impact::{Link, Spread};
use crate::snapshot::{File, Snapshot, Symbol};
use crate::symbols::{dotted, with_members};
use crate::uses::needs_no_import;
use crate::{DefFlags, EdgeKind, FileFlags, FileId, Kind};
use foreword_base::paths::{is_under, split};
use foreword_base::text::printable;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    /// Also the tests that only import the change, however indirectly.
    Wide,
    /// The tests that reach the change through calls, other uses, fixtures and built types.
    Narrow,
}

/// A file of tests to run.
#[derive(Serialize)]
pub(crate) struct Test {
    pub path: String,
    pub why: Why,
    /// The tests in it that reach the change. Empty if any of them may.
    pub cases: Vec<String>,
    #[serde(skip)]
    pub language: String,
}

/// The strongest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Why {
    Uses,
    /// It leads to the building of a type, whose affected method may run with no call in sight.
    BuildsType,
    SameName,
    Imports,
    /// A `conftest.py` above it is affected, or a data file near it has changed.
    Folder,
}

impl<'a> Spread<'a> {
    /// The files of tests that have no resolved link to the change, but one through a built type.
    pub fn tests_through_types(&self) -> Vec<String> {
        let tests = self.tests(Selection::Narrow).into_iter();
        tests
            .filter(|test| test.why == Why::BuildsType)
            .map(|test| test.path)
            .collect()
    }

    pub(super) fn tests(&self, selection: Selection) -> Vec<Test> {
        // Each file with its reason, its distance, and its cases unless any may be affected.
        let mut found = BTreeMap::<FileId, (Why, usize, Option<BTreeSet<String>>)>::new();
        for reached in self
            .reached
            .iter()
            .filter(|reached| reached.symbol.is_test())
        {
            let symbol = reached.symbol;
            let cases = cases_of(symbol);
            if cases.as_ref().is_some_and(Vec::is_empty) {
                continue;
            }
            let why = if reached.link == Link::Resolved {
                Why::Uses
            } else {
                Why::BuildsType
            };
            let fresh = (why, reached.depth, Some(BTreeSet::new()));
            match (&mut found.entry(symbol.file().id).or_insert(fresh).2, cases) {
                (Some(names), Some(cases)) => names.extend(cases),
                (names, _) => *names = None,
            }
        }
        if selection == Selection::Wide {
            let possible = self
                .possible_callers()
                .into_iter()
                .filter(|owner| owner.is_test());
            let possible = possible.map(|owner| (owner.file(), Why::SameName));
            for (order, (file, why)) in possible.chain(self.affected_files()).enumerate() {
                found.entry(file.id).or_insert((why, order, None));
            }
        }
        let mut found: Vec<_> = found.into_iter().collect();
        found.sort_by_key(|(_, (why, distance, _))| (*why, *distance));
        let tests = found.into_iter().filter_map(|(id, (why, _, cases))| {
            let file = self
                .query
                .snapshot
                .file(id)
                .filter(|&file| is_runnable(file))?;
            let (path, language) = (file.path().to_owned(), file.language().to_owned());
            Some(Test {
                path,
                why,
                cases: cases.into_iter().flatten().collect(),
                language,
            })
        });
        tests.collect()
    }

    /// Each file that loads an affected one, nearest first.
    fn affected_files(&self) -> Vec<(File<'a>, Why)> {
        let snapshot = self.query.snapshot;
        let under = |folder: &str| -> Vec<File<'a>> {
            let folder = folder.trim_end_matches('/');
            snapshot
                .files()
                .filter(|file| is_under(file.path(), folder))
                .collect()
        };
        let python_under = |folder| {
            under(folder)
                .into_iter()
                .filter(|it| it.language() == "python")
        };
        let mut queue: VecDeque<_> = (self.files.iter().copied())
            .chain(self.reached.iter().map(|reached| reached.symbol.file()))
            .map(|file| (file, Why::Imports))
            .collect();
        let others = self.other_paths.iter().map(String::as_str);
        for (folder, name) in self
            .files
            .iter()
            .map(|file| file.path())
            .chain(others)
            .map(split)
        {
            match name {
                // Python runs a package's own file before any module inside the package.
                "__init__.py" => queue.extend(python_under(folder).map(|it| (it, Why::Imports))),
                "conftest.py" => queue.extend(python_under(folder).map(|it| (it, Why::Folder))),
                _ if is_configuration(name) => {
                    queue.extend(under(folder).into_iter().map(|it| (it, Why::Folder)))
                }
                _ => {}
            }
        }
        for folder in self
            .other_paths
            .iter()
            .filter_map(|path| test_folder(path))
            .collect::<BTreeSet<_>>()
        {
            queue.extend(under(folder).into_iter().map(|file| (file, Why::Folder)));
        }
        let mut is_seen = vec![false; snapshot.files().len()];
        let mut affected = Vec::new();
        while let Some((file, why)) = queue.pop_front() {
            if std::mem::replace(&mut is_seen[file.id.index()], true) {
                continue;
            }
            affected.push((file, why));
            queue.extend(file.importers().map(|import| (import.file, why)));
            if needs_no_import(file) {
                let edges = file.symbols().flat_map(Symbol::incoming);
                let edges = edges.filter(|edge| !is_seen[edge.source.file().id.index()]);
                queue.extend(edges.map(|edge| (edge.source.file(), why)));
            }
            if let (folder, "conftest.py") = split(file.path()) {
                queue.extend(python_under(folder).map(|file| (file, Why::Folder)));
            }
        }
        affected
    }
}

/// Whether a file of this name decides how all code in its folder is built or tested.
fn is_configuration(name: &str) -> bool {
    const NAMES: [&str; 11] = [
        "Cargo.toml",
        "go.mod",
        "go.sum",
        "package.json",
        "package-lock.json",
        "pnpm-lock.yaml",
        "pyproject.toml",
        "pytest.ini",
        "setup.cfg",
        "setup.py",
        "tox.ini",
    ];
    let starts = [
        "requirements",
        "tsconfig",
        "jest.config.",
        "vitest.config.",
        "vite.config.",
    ];
    NAMES.contains(&name) || name.ends_with(".lock") || starts.iter().any(|it| name.starts_with(it))
}

/// The innermost folder of tests around `path`.
fn test_folder(path: &str) -> Option<&str> {
    let mut folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
    folders.find(|folder| matches!(split(folder).1, "test" | "tests" | "__tests__" | "spec"))
}

fn is_case(symbol: Symbol) -> bool {
    symbol
        .flags()
        .contains(DefFlags::TEST_CASE | DefFlags::TEST)
}

/// The names of the tests that run `symbol` with no call in sight, or `None` for the whole file.
fn cases_of(symbol: Symbol) -> Option<Vec<String>> {
    let name = |symbol| dotted(symbol).into_owned();
    let class = |it: &Symbol| it.kind() == Kind::Class;
    let is_hook = ["setup", "teardown", "asyncsetup", "asyncteardown"]
        .iter()
        .any(|start| symbol.name().to_lowercase().starts_with(start));
    let holds_cases = |class| with_members(&[class]).into_iter().any(is_case);
    match symbol.parent().filter(class) {
        _ if symbol.file().is_script() || symbol.kind() == Kind::File => None,
        // A subclass runs what it inherits, perhaps in another file.
        Some(class) if class.incoming().any(|edge| edge.kind == EdgeKind::Extends) => None,
        _ if is_case(symbol) => Some(vec![name(symbol)]),
        Some(class) if is_hook => Some(vec![name(class)]),
        None if is_hook => None,
        _ if class(&symbol) && holds_cases(symbol) => Some(vec![name(symbol)]),
        _ => Some(Vec::new()),
    }
}

/// Whether a runner starts it, as opposed to a file of helpers.
fn is_runnable(file: File) -> bool {
    let name = split(file.path()).1;
    let has_test_name = match file.language() {
        "python" => name.starts_with("test") || name.ends_with("_test.py"),
        "rust" => false,
        _ => name.contains(".test.") || name.contains(".spec.") || file.importer_count() == 0,
    };
    file.flags().contains(FileFlags::TEST) && has_test_name || file.symbols().any(is_case)
}

/// Ties pytest's fixtures to the tests and fixtures that name them as parameters.
pub(super) struct Fixtures<'a> {
    snapshot: &'a Snapshot<'a>,
    /// Filled when the first fixture is met.
    by_parameter: Option<FxHashMap<&'a str, Vec<Symbol<'a>>>>,
}

impl<'a> Fixtures<'a> {
    pub fn new(snapshot: &'a Snapshot<'a>) -> Self {
        Self {
            snapshot,
            by_parameter: None,
        }
    }

    pub fn users(&mut self, fixture: Symbol<'a>) -> Vec<Symbol<'a>> {
        if !fixture.flags().contains(DefFlags::FIXTURE) {
            return Vec::new();
        }
        let by_parameter = self.by_parameter.get_or_insert_with(|| {
            let mut users = FxHashMap::<_, Vec<_>>::default();
            let takes = |it: &Symbol| {
                it.flags()
                    .intersects(DefFlags::TEST_CASE | DefFlags::FIXTURE)
            };
            for user in self.snapshot.symbols().filter(takes) {
                user.params()
                    .split(", ")
                    .for_each(|name| users.entry(name).or_default().push(user));
            }
            users
        });
        let home = fixture.file();
        let is_local = home.symbols().any(is_case) && home.importer_count() == 0;
        let sees = |user: &&Symbol| match split(home.path()) {
            (folder, "conftest.py") => user.file().path().starts_with(folder),
            // Any other file of fixtures is a plugin, which all tests see.
            _ => !is_local || user.file().id == home.id,
        };
        by_parameter
            .get(fixture.name())
            .into_iter()
            .flatten()
            .filter(sees)
            .copied()
            .collect()
    }
}

impl Display for Test {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        const NAMED: usize = 3;
        write!(out, "{}", printable(&self.path))?;
        let cases: Vec<_> = self
            .cases
            .iter()
            .take(NAMED)
            .map(|case| printable(case))
            .collect();
        match self.cases.len() {
            0 => {}
            1..=NAMED => write!(out, ": {}", cases.join(", "))?,
            all => write!(out, ": {} +{}", cases.join(", "), all - NAMED)?,
        }
        match self.why {
            Why::Uses => Ok(()),
            Why::BuildsType => write!(out, " (through building a type)"),
            Why::SameName => write!(out, " (an unresolved call has the name)"),
            Why::Imports => write!(out, " (through imports)"),
            Why::Folder => write!(out, " (through its folder)"),
        }
    }
}
