//! All that depends on some symbols, or on the changes between two snapshots.

use super::calls::declarations;
use super::endpoints::{ClientCall, Route};
use super::tests_to_run::{Fixtures, Selection, Test};
use super::{Limited, Place, Query, Target};
use crate::diff::Changes;
use crate::snapshot::{Endpoint, File, Symbol};
use crate::symbols::{dotted, is_constructor, lineage};
use crate::{EdgeKind, FileFlags, Kind};
use foreword_base::text::{counted, printable};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::collections::{BTreeSet, VecDeque};
use std::fmt::{self, Display, Formatter};

/// What a change starts from, and all that it reaches.
pub struct Spread<'a> {
    pub(super) query: Query<'a>,
    /// What was asked about, or what has changed.
    subjects: Vec<Symbol<'a>>,
    /// The subjects and their members, then the resolved links, nearest first, and then the rest.
    pub(super) reached: Vec<Reached<'a>>,
    is_reached: Vec<bool>,
    /// The routes whose handler is reached, and the requests for them.
    endpoints: Vec<Endpoint<'a>>,
    /// The files that hold a subject, or that imported a file which is gone.
    pub(super) files: Vec<File<'a>>,
    /// Files that are gone, or that are not code.
    pub(super) other_paths: Vec<String>,
    unanalysed: Vec<Unanalysed>,
}

#[derive(Clone, Copy)]
pub(super) struct Reached<'a> {
    pub symbol: Symbol<'a>,
    pub depth: usize,
    /// The symbol, one step nearer to the change, that it depends on.
    via: Option<Symbol<'a>>,
    /// Where it does so.
    line: u32,
    pub link: Link,
}

/// How sure it is that a symbol depends on the change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    Resolved,
    /// It builds or extends a type whose method may then run with no call in sight.
    BuildsType,
    /// It depends on a symbol that is linked in that way.
    BehindType,
}

impl<'a> Reached<'a> {
    fn new(symbol: Symbol<'a>, depth: usize, via: Option<Symbol<'a>>, line: u32) -> Self {
        Self {
            symbol,
            depth,
            via,
            line,
            link: Link::Resolved,
        }
    }
}

#[derive(Serialize)]
pub struct Impact {
    changed: Limited<Place>,
    pub(crate) dependents: Limited<Dependent>,
    /// The files that hold a dependent, or import what has changed.
    pub(crate) files: Limited<String>,
    pub(crate) endpoints: Limited<Route>,
    pub(crate) client_calls: Limited<ClientCall>,
    pub(crate) tests: Limited<Test>,
    /// How many calls with the name of a changed symbol have no known target.
    pub(crate) unresolved: usize,
    pub(crate) unanalysed: Limited<Unanalysed>,
}

#[derive(Serialize)]
pub(crate) struct Dependent {
    #[serde(flatten)]
    symbol: Place,
    depth: usize,
    /// What it depends on, one step nearer to the change.
    via: String,
    use_line: u32,
    /// It does not name `via`, but builds or extends its type.
    builds_type: bool,
}

/// A changed file whose effect cannot be told.
#[derive(Clone, Serialize)]
pub struct Unanalysed {
    path: String,
    reason: String,
}

impl<'a> Query<'a> {
    /// A class or file stands for all that it holds.
    pub fn spread(&self, targets: &[Target<'a>]) -> Spread<'a> {
        let mut spread = Spread::new(*self, targets.iter().map(Target::main).collect());
        for symbol in targets.iter().flat_map(Target::with_members) {
            spread.reach(Reached::new(symbol, 0, None, 0));
        }
        targets
            .iter()
            .for_each(|target| spread.add_file(target.main().file()));
        spread.follow()
    }

    /// `changes` must end in this snapshot. `paths` are all changed files, code or not.
    pub fn spread_of(&self, changes: &Changes<'a>, paths: &[String]) -> Spread<'a> {
        let mut spread = Spread::new(*self, changes.touched());
        for symbol in spread.subjects.clone() {
            spread.reach(Reached::new(symbol, 0, None, 0));
        }
        // What used a symbol that is gone, or no longer fits its calls, is known only to the old snapshot.
        let mut counterparts = changes.counterparts();
        let pairs = changes.moved.iter().chain(&changes.signatures);
        for gone in changes.removed.iter().chain(pairs.map(|(old, _)| old)) {
            let is_kept = counterparts(*gone).is_some();
            let counts = |kind: EdgeKind| {
                if is_kept {
                    kind.is_call()
                } else {
                    kind != EdgeKind::Candidate
                }
            };
            for edge in gone.incoming().filter(|edge| counts(edge.kind)) {
                if let Some(symbol) = counterparts(edge.source) {
                    let line = line_now(edge.source, symbol, edge.line);
                    let still = symbol.outgoing().find(|it| it.target.name() == gone.name());
                    let line = still.map_or(line, |it| it.line);
                    spread.reach(Reached::new(symbol, 1, Some(*gone), line));
                }
            }
        }
        // So is who requested a route that is gone.
        let [_, gone] = changes.endpoints();
        let gone: FxHashSet<_> = gone.iter().map(|route| route.index).collect();
        for request in changes.old.endpoints() {
            let route = request.route().filter(|route| gone.contains(&route.index));
            if let Some((route, symbol)) =
                route.zip(route.and_then(|_| counterparts(request.source())))
            {
                let via = route.handler().or(Some(route.source()));
                let line = line_now(request.source(), symbol, request.line());
                spread.reach(Reached::new(symbol, 1, via, line));
            }
        }
        for &(old, new) in &changes.files {
            match (old, new) {
                (_, Some(new)) => spread.add_file(new),
                (Some(old), None) => {
                    let importers = old.importers().map(|import| import.file.path());
                    spread
                        .files
                        .extend(importers.filter_map(|path| self.snapshot.file_at(path)));
                    spread.other_paths.push(old.path().to_owned());
                }
                (None, None) => {}
            }
        }
        let is_code = |path| {
            changes
                .old
                .file_at(path)
                .or(self.snapshot.file_at(path))
                .is_some()
        };
        for path in paths.iter().filter(|path| !is_code(path)) {
            spread.other_paths.push(path.clone());
            let reason = "not indexed code".to_owned();
            spread.unanalysed.push(Unanalysed {
                path: path.clone(),
                reason,
            });
        }
        spread.follow()
    }
}

impl<'a> Spread<'a> {
    fn new(query: Query<'a>, subjects: Vec<Symbol<'a>>) -> Self {
        Self {
            query,
            subjects,
            reached: Vec::new(),
            is_reached: vec![false; query.snapshot.symbol_count()],
            endpoints: Vec::new(),
            files: Vec::new(),
            other_paths: Vec::new(),
            unanalysed: Vec::new(),
        }
    }

    fn add_file(&mut self, file: File<'a>) {
        self.files.push(file);
        if let Some(problem) = file.problem() {
            let is_skipped = file.flags().contains(FileFlags::SKIPPED);
            let reason = format!(
                "{}: {problem}",
                if is_skipped { "skipped" } else { "in part" }
            );
            self.unanalysed.push(Unanalysed {
                path: file.path().to_owned(),
                reason,
            });
        }
    }

    fn reach(&mut self, reached: Reached<'a>) {
        if !std::mem::replace(&mut self.is_reached[reached.symbol.id.index()], true) {
            self.reached.push(reached);
        }
    }

    fn follow(mut self) -> Self {
        let mut fixtures = Fixtures::new(self.query.snapshot);
        let mut by_handler = FxHashMap::<_, Vec<_>>::default();
        for endpoint in self.query.snapshot.endpoints() {
            if let Some(handler) = endpoint.route().unwrap_or(endpoint).handler() {
                by_handler.entry(handler.id).or_default().push(endpoint);
            }
        }
        // Builders wait, so that a symbol with a resolved link as well is known by that.
        let (mut next, mut builders) = (0, VecDeque::new());
        loop {
            let Some(&Reached {
                symbol: via,
                depth,
                link,
                ..
            }) = self.reached.get(next)
            else {
                let Some(builder) = builders.pop_front() else {
                    return self;
                };
                self.reach(builder);
                continue;
            };
            let link = if link == Link::Resolved {
                link
            } else {
                Link::BehindType
            };
            let step = |(symbol, line), link| Reached {
                symbol,
                depth: depth + 1,
                via: Some(via),
                line,
                link,
            };
            // A class that handles a route does so with its methods.
            let served = lineage(via)
                .take(2)
                .filter(|it| it.id == via.id || it.kind().is_class_like());
            for endpoint in served.filter_map(|it| by_handler.remove(&it.id)).flatten() {
                self.endpoints.push(endpoint);
                if endpoint.is_request() {
                    self.reach(step((endpoint.source(), endpoint.line()), link));
                }
            }
            let given = fixtures
                .users(via)
                .into_iter()
                .map(|user| (user, user.name_line()));
            for dependent in dependents(via, depth == 0).into_iter().chain(given) {
                self.reach(step(dependent, link));
            }
            builders.extend(
                type_builders(via)
                    .into_iter()
                    .map(|it| step(it, Link::BuildsType)),
            );
            next += 1;
        }
    }

    fn changed(&self) -> impl Iterator<Item = Symbol<'a>> {
        self.reached
            .iter()
            .take_while(|reached| reached.depth == 0)
            .map(|reached| reached.symbol)
    }

    /// The owners of the calls that have no known target, and the name of a changed symbol.
    pub(super) fn possible_callers(&self) -> Vec<Symbol<'a>> {
        let callable = |it: &Symbol| it.kind().is_function() || it.kind().is_class_like();
        let named = self
            .changed()
            .filter(callable)
            .map(|it| (it.name(), it.file().family()));
        let names: FxHashSet<_> = named.collect();
        let calls = self
            .query
            .snapshot
            .unresolved_named(names.iter().map(|(name, _)| *name));
        let calls = calls.filter(|call| names.contains(&(call.name, call.source.file().family())));
        calls.map(|call| call.source).collect()
    }

    /// The changed files whose effect on the tests is unknown.
    pub fn unanalysed(&self) -> &[Unanalysed] {
        &self.unanalysed
    }

    /// `depth` bounds the dependents that are listed, and never the tests.
    pub fn impact(&self, depth: usize, limit: usize) -> Impact {
        let is_listed = |it: &&Reached| (1..=depth).contains(&it.depth);
        let mut dependents: Vec<_> = self.reached.iter().filter(is_listed).collect();
        dependents.sort_by_key(|it| (it.symbol.is_test(), it.depth, it.symbol.id));
        let imports = self.changed().flat_map(Symbol::incoming);
        let imports = imports.filter(|edge| edge.kind == EdgeKind::Imports);
        let whole = self.changed().filter(|symbol| symbol.kind() == Kind::File);
        let files: BTreeSet<_> = (dependents.iter().map(|it| it.symbol.file()))
            .chain(imports.map(|edge| edge.source.file()))
            .chain(
                whole
                    .flat_map(|it| it.file().importers())
                    .map(|import| import.file),
            )
            .map(File::path)
            .collect();
        let endpoints = self
            .endpoints
            .iter()
            .filter(|it| it.is_request() || !it.source().is_test());
        let (requests, routes) = endpoints.copied().partition(|it| it.is_request());
        Impact {
            endpoints: Limited::new(routes, limit, Route::of),
            client_calls: Limited::new(requests, limit, ClientCall::of),
            changed: Limited::new(self.subjects.clone(), limit, Place::of),
            dependents: Limited::new(dependents, limit, Dependent::new),
            files: Limited::new(files.into_iter().collect(), limit, str::to_owned),
            tests: Limited::new(self.tests(Selection::Wide), limit, |test| test),
            unresolved: self.possible_callers().len(),
            unanalysed: Limited::new(self.unanalysed.clone(), limit, |file| file),
        }
    }
}

/// A line of `old` holds only while its file is the same.
fn line_now(old: Symbol, new: Symbol, line: u32) -> u32 {
    if old.file().hash() == new.file().hash() {
        line
    } else {
        new.name_line()
    }
}

/// What depends directly on `symbol`, each with the line where it does.
fn dependents(symbol: Symbol<'_>, is_changed: bool) -> Vec<(Symbol<'_>, u32)> {
    use EdgeKind::*;
    let mut found = Vec::new();
    let mut add = |target, kinds: &[EdgeKind]| {
        let edges = Symbol::incoming(target).filter(|edge| kinds.contains(&edge.kind));
        found.extend(edges.map(|edge| (edge.source, edge.line)));
    };
    add(symbol, &[Calls, Instantiates, Uses, Extends, Implements]);
    // An override must follow a change to the method itself, but not to what that one calls.
    if is_changed && !is_constructor(symbol) {
        add(symbol, &[Overrides]);
    }
    let declared = if is_constructor(symbol) {
        Vec::new()
    } else {
        declarations(symbol)
    };
    declared
        .iter()
        .for_each(|&declared| add(declared, &[Calls, Uses]));
    // A function runs, or hands out, the functions defined inside it.
    let outer = symbol.parent().filter(|parent| parent.kind().is_function());
    found.extend(outer.map(|outer| (outer, symbol.name_line())));
    found
}

/// What builds or extends the type of a method that runs with no call in sight.
fn type_builders(method: Symbol<'_>) -> Vec<(Symbol<'_>, u32)> {
    use EdgeKind::*;
    let is_unseen =
        is_implicit(method) && (is_constructor(method) || declarations(method).is_empty());
    let Some(owner) = method.parent().filter(|_| is_unseen) else {
        return Vec::new();
    };
    let types = owner.outgoing_of(Attaches).map(|edge| edge.target);
    let edges = types.chain([owner]).flat_map(Symbol::incoming);
    let edges = edges.filter(|edge| matches!(edge.kind, Instantiates | Extends));
    edges.map(|edge| (edge.source, edge.line)).collect()
}

/// Whether the language or a library calls it with no call in sight, as for `__eq__` or `Drop`.
fn is_implicit(method: Symbol) -> bool {
    let of_trait = |block: Symbol| block.kind() == Kind::Impl && !block.qualifier().is_empty();
    let name = method.name();
    method.kind() == Kind::Method
        && (is_constructor(method)
            || name.starts_with("__") && name.ends_with("__")
            || method.parent().is_some_and(of_trait))
}

impl Dependent {
    fn new(reached: &Reached) -> Self {
        let via = reached.via.map(|via| match via.kind() {
            Kind::File => via.file().path().to_owned(),
            _ => dotted(via).into_owned(),
        });
        let Reached {
            symbol,
            depth,
            line: use_line,
            link,
            ..
        } = *reached;
        let (via, builds_type) = (via.unwrap_or_default(), link == Link::BuildsType);
        Self {
            symbol: Place::of(symbol),
            depth,
            via,
            use_line,
            builds_type,
        }
    }
}

impl Display for Dependent {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (path, via) = (printable(&self.symbol.path), printable(&self.via));
        let note = if self.builds_type {
            " (builds or extends its type)"
        } else {
            ""
        };
        write!(
            out,
            "{path}:{} {} → {via}{note}",
            self.use_line,
            self.symbol.label()
        )
    }
}

impl Display for Unanalysed {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(
            out,
            "{} ({})",
            printable(&self.path),
            printable(&self.reason)
        )
    }
}

impl Display for Impact {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match &self.changed.items[..] {
            [] if self.dependents.total + self.tests.total + self.unanalysed.total == 0 => {
                return writeln!(out, "no indexed code has changed");
            }
            [] => {}
            [only] if self.changed.total == 1 => write!(out, "{}: ", only.mention())?,
            _ => write!(
                out,
                "{}:\n{}",
                counted(self.changed.total, "symbol"),
                self.changed
            )?,
        }
        let (count, files) = (self.dependents.total, counted(self.files.total, "file"));
        write!(
            out,
            "{}, {files} affected\n{}",
            counted(count, "dependent"),
            self.dependents
        )?;
        if self.dependents.total == 0 {
            write!(out, "{}", self.files)?;
        }
        if self.unresolved > 0 {
            writeln!(
                out,
                "{} with the same name",
                counted(self.unresolved, "unresolved call")
            )?;
        }
        if self.endpoints.total > 0 {
            write!(
                out,
                "{}:\n{}",
                counted(self.endpoints.total, "endpoint"),
                self.endpoints
            )?;
        }
        if self.client_calls.total > 0 {
            let count = counted(self.client_calls.total, "client call");
            write!(out, "{count}:\n{}", self.client_calls)?;
        }
        let colon = if self.tests.total > 0 { ":" } else { "" };
        write!(
            out,
            "{}{colon}\n{}",
            counted(self.tests.total, "test file"),
            self.tests
        )?;
        if self.unanalysed.total > 0 {
            write!(
                out,
                "not analysed, so any test may depend on them:\n{}",
                self.unanalysed
            )?;
        }
        Ok(())
    }
}
