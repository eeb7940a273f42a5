//! Holds a snapshot to a repository's own rules.

mod kept;
mod rules;
mod verdict;

pub use rules::{BadRules, Excuse, Rule};
pub use verdict::Verdict;

use crate::FileFlags;
use crate::cycles::ImportGraph;
use crate::diff::Changes;
use crate::patterns::PathSet;
use crate::query::route_name;
use crate::snapshot::{File, Snapshot};
use crate::uses::{FileUse, file_uses};
use foreword_base::paths::{self, is_under};
use rules::{Demand, Patterns, Unit};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;
use verdict::Violation;

/// What the rules are applied to.
pub struct Check<'a> {
    pub snapshot: &'a Snapshot<'a>,
    /// Ends in `snapshot`. The rules about what is removed need it.
    pub changes: Option<&'a Changes<'a>>,
    /// Whether a violation passes that the start of `changes` has too.
    pub only_new: bool,
}

/// One rule at work.
struct Judge<'a> {
    check: &'a Check<'a>,
    rule: &'a Rule,
    excuses: Vec<Pardon<'a>>,
    verdict: &'a mut Verdict,
}

struct Pardon<'a> {
    excuse: &'a Excuse,
    paths: PathSet,
    is_used: Cell<bool>,
}

impl Check<'_> {
    pub fn run(&self, rules: &[Rule], excuses: &[Excuse]) -> Result<Verdict, BadRules> {
        let mut names = FxHashSet::default();
        if let Some(twin) = rules.iter().find(|rule| !names.insert(rule.name.as_str())) {
            return Err(BadRules::SameName(twin.name.clone()));
        }
        if rules.is_empty() {
            return Err(BadRules::None);
        }
        if let Some(stray) = excuses.iter().find(|it| !names.contains(it.rule.as_str())) {
            return Err(BadRules::NoSuchRule(stray.rule.clone()));
        }
        let mut verdict = Verdict {
            rules: rules.len(),
            ..Verdict::default()
        };
        for rule in rules {
            let excuses = excuses.iter().filter(|excuse| excuse.rule == rule.name);
            let excuses = excuses.map(Pardon::new).collect::<Result<_, _>>()?;
            Judge {
                check: self,
                rule,
                excuses,
                verdict: &mut verdict,
            }
            .run()?;
        }
        let routes = self.changes.map(Changes::endpoints).unwrap_or_default();
        [verdict.endpoints_added, verdict.endpoints_removed] =
            routes.map(|routes| routes.into_iter().map(route_name).collect());
        let changed = self
            .changes
            .into_iter()
            .flat_map(|it| &it.files)
            .filter_map(|it| it.1);
        for (file, problem) in changed.filter_map(|file| Some((file, file.problem()?))) {
            let is_skipped = file.flags().contains(FileFlags::SKIPPED);
            let state = if is_skipped {
                "not checked"
            } else {
                "checked only in part"
            };
            verdict.warn(format!("{} is {state}: {problem}", file.path()));
        }
        Ok(verdict)
    }
}

fn compile(patterns: &[String]) -> Result<PathSet, BadRules> {
    PathSet::new(patterns).map_err(|(pattern, reason)| BadRules::Pattern { pattern, reason })
}

impl<'a> Pardon<'a> {
    fn new(excuse: &'a Excuse) -> Result<Self, BadRules> {
        if excuse.reason.trim().is_empty() || excuse.path.0.is_empty() {
            return Err(BadRules::NoReason(excuse.rule.clone()));
        }
        Ok(Self {
            excuse,
            paths: compile(&excuse.path.0)?,
            is_used: Cell::new(false),
        })
    }
}

impl<'a> Judge<'a> {
    fn run(mut self) -> Result<(), BadRules> {
        let needs = |wanted| {
            Err(BadRules::Incomplete {
                rule: self.rule.name.clone(),
                wanted,
            })
        };
        match &self.rule.demand {
            Demand::NoImport { from, to, packages } => {
                if from.0.is_empty() || to.0.is_empty() && packages.0.is_empty() {
                    return needs("`from`, and `to` or `packages`");
                }
                let (from, to) = (self.files(from)?, self.files(to)?);
                // Unanchored, `react` would also name `@testing-library/react`.
                let anchored = |name: &String| {
                    let (sign, name) = name.split_at(usize::from(name.starts_with('!')));
                    format!("{sign}/{}", name.trim_start_matches('/').replace('-', "_"))
                };
                let packages = compile(&Vec::from_iter(packages.0.iter().map(anchored)))?;
                self.forbid(|used| {
                    from.contains(used.file.path())
                        && match used.target {
                            Some(target) => to.contains(target.path()),
                            None => packages.contains(&used.package.replace('-', "_")),
                        }
                });
            }
            Demand::Layers { layers } if layers.len() < 2 => return needs("two layers or more"),
            Demand::Layers { layers } => {
                let layers: Vec<_> = layers
                    .iter()
                    .map(|it| self.files(it))
                    .collect::<Result<_, _>>()?;
                let level = |file: File| layers.iter().position(|it| it.contains(file.path()));
                self.forbid(|used| {
                    level(used.file)
                        .zip(used.target.and_then(level))
                        .is_some_and(|(from, to)| from > to)
                });
            }
            Demand::NoCycles { paths, between } => {
                self.forbid_cycles(&self.scope(paths)?, *between)
            }
            Demand::KeepPublic { paths } => match self.check.changes {
                Some(changes) => self.keep_public(changes, &self.scope(paths)?),
                None => return needs("a revision to compare with"),
            },
            Demand::KeepEndpoints { paths } => match self.check.changes {
                Some(changes) => self.keep_endpoints(changes, &self.scope(paths)?),
                None => return needs("a revision to compare with"),
            },
        }
        // An excuse for a removal has done its work once the removal is in the base.
        for unused in self
            .excuses
            .iter()
            .filter(|it| !it.is_used.get() && !self.rule.needs_base())
        {
            let (rule, paths) = (&self.rule.name, unused.excuse.path.0.join(", "));
            self.verdict
                .warnings
                .push(format!("the excuse for {paths} from {rule} is not needed"));
        }
        Ok(())
    }

    /// Each pattern must match something, because a misspelt one would pass for ever.
    fn files(&self, patterns: &Patterns) -> Result<PathSet, BadRules> {
        let before = self
            .check
            .changes
            .filter(|_| self.rule.needs_base())
            .map(|it| it.old);
        for pattern in patterns
            .0
            .iter()
            .filter(|pattern| !pattern.starts_with('!'))
        {
            let set = compile(std::slice::from_ref(pattern))?;
            let mut files = [self.check.snapshot]
                .into_iter()
                .chain(before)
                .flat_map(Snapshot::files);
            if !files.any(|file| set.contains(file.path())) {
                let (rule, pattern) = (self.rule.name.clone(), pattern.clone());
                return Err(BadRules::NoMatch { rule, pattern });
            }
        }
        compile(&patterns.0)
    }

    /// Without a pattern that selects files, all are selected.
    fn scope(&self, paths: &Patterns) -> Result<PathSet, BadRules> {
        let all = paths
            .0
            .iter()
            .all(|pattern| pattern.starts_with('!'))
            .then(|| "*".to_owned());
        self.files(&Patterns(
            all.into_iter().chain(paths.0.iter().cloned()).collect(),
        ))
    }

    fn uses(&self, snapshot: &'a Snapshot<'a>) -> impl Iterator<Item = FileUse<'a>> + use<'a> {
        let with_tests = self.rule.tests;
        snapshot
            .files()
            .flat_map(file_uses)
            .filter(move |used| with_tests || !used.is_test)
    }

    fn base(&self) -> Option<&'a Changes<'a>> {
        self.check.changes.filter(|_| self.check.only_new)
    }

    /// The two ends of each use in the base, under their present names.
    fn base_uses(&self, counts: impl Fn(&FileUse) -> bool) -> FxHashSet<(&'a str, &'a str)> {
        let Some(base) = self.base() else {
            return FxHashSet::default();
        };
        let ends =
            |used: FileUse<'a>| (base.path_now(used.file.path()), base.path_now(used.name()));
        self.uses(base.old).filter(counts).map(ends).collect()
    }

    fn is_excused(&self, path: &str, target: &str) -> bool {
        let covers = |it: &&Pardon| {
            let is_target = |named: &String| is_under(target, named.trim_end_matches('/'));
            it.paths.contains(path) && it.excuse.target.as_ref().is_none_or(is_target)
        };
        self.excuses
            .iter()
            .filter(covers)
            .map(|it| it.is_used.set(true))
            .count()
            > 0
    }

    fn report(&mut self, path: &str, line: Option<u32>, target: &str, mut message: String) {
        if self.is_excused(path, target) {
            self.verdict.excused += 1;
            return;
        }
        if !self.rule.reason.is_empty() {
            message += &format!(": {}", self.rule.reason);
        }
        let (rule, path, target) = (self.rule.name.clone(), path.to_owned(), target.to_owned());
        self.verdict.violations.push(Violation {
            rule,
            path,
            line,
            target,
            message,
        });
    }

    fn forbid(&mut self, is_forbidden: impl Fn(&FileUse) -> bool) {
        let before = self.base_uses(&is_forbidden);
        let mut seen = FxHashSet::default();
        for used in self.uses(self.check.snapshot).filter(is_forbidden) {
            let (path, target) = (used.file.path(), used.name());
            if !seen.insert((path, target)) {
                continue;
            }
            if before.contains(&(path, target)) && !self.is_excused(path, target) {
                self.verdict.inherited += 1;
            } else {
                self.report(path, Some(used.line), target, format!("imports {target}"));
            }
        }
    }

    fn forbid_cycles(&mut self, scope: &PathSet, between: Unit) {
        let unit = |path: &'a str| {
            if between == Unit::Files {
                path
            } else {
                paths::display_folder(paths::folder(path))
            }
        };
        let ends = |used: &FileUse<'a>| (unit(used.file.path()), unit(used.name()));
        let counts = |used: &FileUse| {
            used.is_eager
                && scope.contains(used.file.path())
                && used
                    .target
                    .is_some_and(|target| scope.contains(target.path()))
        };
        let mut uses: Vec<_> = self.uses(self.check.snapshot).filter(counts).collect();
        keep_cyclic(&mut uses, ends);
        // An excused import is taken out, which opens every cycle through it.
        let cyclic = uses.len();
        uses.retain(|used| !self.is_excused(used.file.path(), used.name()));
        self.verdict.excused += cyclic - uses.len();
        let (graph, knots) = keep_cyclic(&mut uses, ends);
        let before = self
            .base_uses(counts)
            .into_iter()
            .map(|(from, to)| (unit(from), unit(to)));
        let mut known: FxHashSet<_> = before.collect();
        for knot in knots {
            let inside = || {
                uses.iter()
                    .filter(|used| knot.binary_search(&ends(used).0).is_ok())
            };
            let mut cycles = Vec::new();
            if self.base().is_none() {
                cycles.push(graph.cycle_in(&knot));
            } else {
                // A new cycle has a new edge.
                for (from, to) in inside().map(ends) {
                    if !known.contains(&(from, to)) {
                        let cycle = graph.cycle_along(from, to).unwrap_or_default();
                        known.extend(cycle.windows(2).map(|step| (step[0], step[1])));
                        cycles.push(cycle);
                    }
                }
            }
            self.verdict.inherited += usize::from(cycles.is_empty());
            for cycle in cycles {
                let starts = |used: &&FileUse<'a>| cycle.starts_with(&<[_; 2]>::from(ends(used)));
                let Some(used) = inside().find(starts) else {
                    continue;
                };
                let mut message = format!("import cycle {}", cycle.join(" → "));
                if knot.len() >= cycle.len() {
                    message += &format!(" (in a knot of {})", knot.len());
                }
                self.report(used.file.path(), Some(used.line), used.name(), message);
            }
        }
    }
}

/// Keeps the uses that lie on a cycle, and gives their graph and its knots.
fn keep_cyclic<'a>(
    uses: &mut Vec<FileUse<'a>>,
    ends: impl Fn(&FileUse<'a>) -> (&'a str, &'a str),
) -> (ImportGraph<'a>, Vec<Vec<&'a str>>) {
    let graph = ImportGraph::new(uses.iter().map(&ends));
    let knots = graph.knots();
    let knot_of: FxHashMap<_, _> = (knots.iter().enumerate())
        .flat_map(|(index, knot)| knot.iter().map(move |&member| (member, index)))
        .collect();
    uses.retain(|used| {
        let (from, to) = ends(used);
        from != to
            && knot_of
                .get(from)
                .is_some_and(|knot| knot_of.get(to) == Some(knot))
    });
    (graph, knots)
}
