//! The callers, callees and users of what a file holds.
//!
//! Each edge that is read may touch two cold pages of the snapshot, so a long list is sampled:
//! the cost of a map does not grow with a symbol's popularity.

use super::outline::{Item, Outline};
use super::{NAME_BYTES, PATH_BYTES};
use crate::module_path::module_path;
use crate::snapshot::{File, Symbol};
use crate::symbols::is_constructor;
use crate::{EdgeKind, FileFlags, FileId, ImportFlags, Kind, Origin};
use foreword_base::paths::split;
use foreword_base::text::{capped, capped_path};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// A folder with a longer name is written `./` in the paths of files inside it.
const SHORT_FOLDER_BYTES: usize = 16;

/// Related symbols, the most telling first.
#[derive(Default)]
pub(super) struct Related<'a> {
    pub symbols: Vec<Symbol<'a>>,
    /// How many of them are in other files.
    pub elsewhere: usize,
    /// The number of edges, if only a sample of them was read.
    pub sampled_from: Option<usize>,
}

/// The files that use this one, the heaviest user first.
#[derive(Default)]
pub(super) struct Users {
    pub code: Vec<String>,
    pub tests: Vec<String>,
    pub is_sample: bool,
}

impl<'a> Outline<'a> {
    fn is_here(&self, symbol: Symbol) -> bool {
        self.indexed.is_some_and(|file| file.id == symbol.file().id)
    }

    fn exists(&self, file: File) -> bool {
        self.is_on_disk
            .is_none_or(|is_on_disk| is_on_disk(file.path()))
    }

    /// How many of `related`, at the front, are product code in other files.
    pub(super) fn in_other_code(&self, related: &Related) -> usize {
        related
            .symbols
            .iter()
            .take_while(|it| !it.is_test() && !self.is_here(**it))
            .count()
    }

    /// Reads at most `most` of the edges that end at `item`.
    pub(super) fn callers(&self, item: &Item<'a>, most: usize) -> Related<'a> {
        let mut found = Vec::new();
        let mut is_sample = false;
        let share = most.div_ceil(item.symbols.len().max(1));
        for symbol in &item.symbols {
            is_sample |= symbol.incoming_count() > share;
            for edge in symbol.incoming_sample(share) {
                let is_call = match edge.kind {
                    EdgeKind::Calls | EdgeKind::Instantiates => true,
                    EdgeKind::Uses | EdgeKind::Extends | EdgeKind::Implements => false,
                    _ => continue,
                };
                let (source, is_here) = (edge.source, self.is_here(edge.source));
                // Within the file only calls are worth their room, and only while the caller
                // has the text that was resolved.
                let is_current = || self.surviving.get(&source.id) == Some(&true);
                if !is_here || is_call && !is_kin(source, *symbol) && is_current() {
                    found.push(((source.is_test(), is_here, !is_call, source.id), source));
                }
            }
        }
        found.sort_by_key(|(rank, _)| *rank);
        let mut related = self.distinct(found.into_iter().map(|(_, source)| source));
        related.sampled_from = is_sample.then(|| item.uses());
        related
    }

    pub(super) fn callees(&self, item: &Item<'a>, most: usize) -> Related<'a> {
        let unchanged = item
            .symbols
            .iter()
            .filter(|old| self.surviving.get(&old.id) == Some(&true));
        let mut found: Vec<Symbol> = Vec::new();
        let edges: Vec<_> = unchanged
            .flat_map(|symbol| symbol.outgoing())
            .take(most)
            .collect();
        for line in edges.chunk_by(|a, b| a.line == b.line) {
            let made = || {
                line.iter()
                    .filter(|edge| edge.kind == EdgeKind::Instantiates)
            };
            // The class stands for the call to its constructor.
            let is_implied = |target| made().next().is_some() && is_constructor(target);
            let calls = line.iter().filter(|edge| edge.kind == EdgeKind::Calls);
            let calls =
                calls.filter(|edge| !is_implied(edge.target) && !is_kin(edge.source, edge.target));
            found.extend(made().chain(calls).map(|edge| edge.target));
        }
        found.retain(|target| !self.is_here(*target) || self.surviving.contains_key(&target.id));
        found.sort_by_key(|target| self.is_here(*target));
        self.distinct(found.into_iter())
    }

    fn distinct(&self, symbols: impl Iterator<Item = Symbol<'a>>) -> Related<'a> {
        let mut seen = FxHashSet::default();
        let is_listed =
            |it: &Symbol| seen.insert(it.id) && (self.is_here(*it) || self.exists(it.file()));
        let symbols: Vec<_> = symbols.filter(is_listed).collect();
        let elsewhere = symbols
            .iter()
            .filter(|symbol| !self.is_here(**symbol))
            .count();
        Related {
            symbols,
            elsewhere,
            sampled_from: None,
        }
    }

    /// Joins the file's importers with the files of `callers`, which may go through a re-export.
    pub(super) fn users<'r>(
        &self,
        callers: impl Iterator<Item = &'r Related<'a>>,
        most: usize,
    ) -> Users
    where
        'a: 'r,
    {
        let Some(file) = self.indexed else {
            return Users::default();
        };
        let mut users = Users {
            is_sample: file.importer_count() > most,
            ..Users::default()
        };
        let mut weights = FxHashMap::<(FileId, bool), (File, usize)>::default();
        let mut count = |user: File<'a>, is_test: bool| {
            weights.entry((user.id, is_test)).or_insert((user, 0)).1 += 1;
        };
        let imports = file
            .importer_sample(most)
            .filter(|import| self.exists(import.file));
        for import in imports.filter(|import| !import.flags.contains(ImportFlags::CHILD)) {
            let in_test = import.flags.contains(ImportFlags::TEST);
            count(
                import.file,
                in_test || import.file.flags().contains(FileFlags::TEST),
            );
        }
        for related in callers {
            users.is_sample |= related.sampled_from.is_some();
            related
                .symbols
                .iter()
                .for_each(|caller| count(caller.file(), caller.is_test()));
        }
        let mut ranked: Vec<_> = weights
            .into_iter()
            .filter(|((id, _), _)| *id != file.id)
            .collect();
        ranked.sort_by_key(|&(key, (_, weight))| (Reverse(weight), key));
        for ((_, is_test), (user, _)) in ranked {
            let list = if is_test {
                &mut users.tests
            } else {
                &mut users.code
            };
            list.push(self.short_path(user.path()));
        }
        users
    }

    /// The project's own files first and the standard library last.
    pub(super) fn import_names(&self) -> Vec<String> {
        let mut seen = FxHashSet::default();
        // A specifier is a string, which could hold a URL's credentials or a sentence.
        let is_name = |name: &str| !name.contains("://") && !name.contains([' ', '?']);
        let mut imports = self.imports.clone();
        imports.retain(|&(origin, name)| {
            (origin == Origin::Internal || is_name(name))
                && !["", "__future__", self.path].contains(&name)
                && seen.insert(name)
        });
        imports.sort_by_key(|&(origin, _)| (origin == Origin::Stdlib, origin != Origin::Internal));
        imports
            .iter()
            .map(|(_, name)| self.short_path(name))
            .collect()
    }

    fn short_path(&self, path: &str) -> String {
        let (folder, _) = split(self.path);
        match path
            .strip_prefix(folder)
            .filter(|_| folder.len() > SHORT_FOLDER_BYTES)
        {
            Some(rest) => format!("./{}", capped_path(rest, PATH_BYTES)),
            None => capped_path(path, PATH_BYTES).into_owned(),
        }
    }

    /// The shortest name that tells where `symbol` is, seen from `item`. Queries accept it.
    pub(super) fn label(&self, symbol: Symbol, item: &Item) -> String {
        let path = || symbol.file().path();
        if symbol.kind() == Kind::File {
            return self.short_path(path());
        }
        let name = capped(symbol.name(), NAME_BYTES);
        let own_parent = item.parent.map(|parent| self.items[parent].name);
        let prefix = match symbol.parent().filter(|parent| parent.kind() != Kind::File) {
            Some(parent) if self.is_here(symbol) && own_parent == Some(parent.name()) => "",
            Some(parent) => parent.name(),
            None if self.is_here(symbol) || symbol.kind().is_class_like() => "",
            None => split(module_path(path())).1,
        };
        if prefix.is_empty() || prefix == name {
            return name.into_owned();
        }
        format!("{}.{name}", capped(prefix, NAME_BYTES))
    }
}

/// Whether a call stays within one function: it recurses, or runs a function defined inside it.
fn is_kin(caller: Symbol, callee: Symbol) -> bool {
    caller.id == callee.id
        || caller.kind().is_function() && callee.parent().is_some_and(|it| it.id == caller.id)
}

impl Item<'_> {
    pub fn uses(&self) -> usize {
        self.symbols
            .iter()
            .map(|symbol| symbol.incoming_count())
            .sum()
    }
}
