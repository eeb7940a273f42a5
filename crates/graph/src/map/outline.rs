//! What a map is made from: one file's definitions, tied to the snapshot where that still holds.

use super::{NAME_BYTES, PATH_BYTES};
use crate::facts::Facts;
use crate::snapshot::{File, Import, Symbol};
use crate::uses::written_imports;
use crate::{DefFlags, FileFlags, ImportFlags, Kind, Origin, SymbolId, Visibility};
use foreword_base::text::{capped, capped_path, counted, line_range};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

const PARAMS_BYTES: usize = 60;

pub struct Outline<'a> {
    pub(super) path: &'a str,
    pub lines: u32,
    size: u32,
    pub(super) is_partial: bool,
    /// In the order of the file, each after its parent.
    pub(super) items: Vec<Item<'a>>,
    pub(super) imports: Vec<(Origin, &'a str)>,
    /// The file as it was indexed, which may be an earlier version.
    pub(super) indexed: Option<File<'a>>,
    /// The indexed symbols of this file that still exist, and whether each has the same body.
    pub(super) surviving: FxHashMap<SymbolId, bool>,
    /// Each symbol's qualified name and the hash of its body, which notes are anchored to.
    pub bodies: Vec<(&'a str, u64)>,
    /// Where the snapshot may lag: whether the file at a path is still there.
    pub is_on_disk: Option<&'a dyn Fn(&str) -> bool>,
}

pub(super) struct Item<'a> {
    pub parent: Option<usize>,
    pub kind: Kind,
    pub name: &'a str,
    pub qualifier: &'a str,
    pub params: Cow<'a, str>,
    pub first_line: u32,
    pub last_line: u32,
    pub flags: DefFlags,
    pub visibility: Visibility,
    /// Its counterparts in the snapshot: several for overloads, none if it is new.
    pub symbols: Vec<Symbol<'a>>,
    /// Each as a method and a path.
    pub routes: Vec<String>,
}

impl<'a> Outline<'a> {
    /// The outline of a file that has not changed since it was indexed.
    pub fn of_indexed(file: File<'a>) -> Self {
        let mut outline = Self {
            path: file.path(),
            lines: file.lines(),
            size: file.size(),
            is_partial: file.problem().is_some(),
            items: Vec::new(),
            is_on_disk: None,
            imports: Vec::new(),
            indexed: Some(file),
            surviving: file.symbols().map(|symbol| (symbol.id, true)).collect(),
            bodies: file
                .symbols()
                .skip(1)
                .map(|it| (it.qualified_name(), it.body_hash()))
                .collect(),
        };
        let mut places = FxHashMap::default();
        for symbol in file.symbols().filter(|symbol| symbol.kind() != Kind::File) {
            let place = outline.add(Item {
                parent: symbol
                    .parent()
                    .and_then(|parent| places.get(&parent.id).copied()),
                kind: symbol.kind(),
                name: symbol.name(),
                qualifier: symbol.qualifier(),
                params: symbol.params().into(),
                first_line: symbol.first_line(),
                last_line: symbol.last_line(),
                flags: symbol.flags(),
                visibility: symbol.visibility(),
                symbols: vec![symbol],
                routes: Vec::new(),
            });
            places.insert(symbol.id, place);
        }
        let imports = written_imports(file).filter(|import| outline.shows_import(import.flags));
        outline.imports = imports.map(destination).collect();
        outline.add_routes(None);
        outline
    }

    /// The outline of a file that is new, or differs from its `indexed` version.
    pub fn of_parsed(path: &'a str, facts: Facts<'a>, indexed: Option<File<'a>>) -> Self {
        let mut outline = Self {
            path,
            lines: facts.summary.lines,
            size: facts.summary.size,
            is_partial: facts.summary.problem.get().is_some(),
            items: Vec::new(),
            is_on_disk: None,
            imports: Vec::new(),
            indexed,
            surviving: FxHashMap::default(),
            bodies: Vec::new(),
        };
        let earlier = indexed.into_iter().flat_map(File::symbols);
        let earlier: FxHashMap<_, _> = earlier.map(|old| (old.qualified_name(), old)).collect();
        let mut places = FxHashMap::default();
        for (id, def) in facts.symbols().filter(|(_, def)| def.kind != Kind::File) {
            outline
                .bodies
                .push((facts.text(def.qualified), def.body_hash));
            let old = earlier.get(facts.text(def.qualified)).copied();
            outline
                .surviving
                .extend(old.map(|old| (old.id, old.body_hash() == def.body_hash)));
            let place = outline.add(Item {
                parent: places.get(&def.owner).copied(),
                kind: def.kind,
                name: facts.text(def.name),
                qualifier: facts.text(def.qualifier),
                params: facts.param_names(def).into(),
                first_line: def.first_line,
                last_line: def.last_line,
                flags: def.flags,
                visibility: def.visibility,
                symbols: old.into_iter().collect(),
                routes: Vec::new(),
            });
            places.insert(id, place);
        }
        outline.join_imports(facts);
        outline.add_routes(Some(facts));
        outline
    }

    /// An import that was there before still leads where it did. A new one is shown as written.
    fn join_imports(&mut self, facts: Facts<'a>) {
        let mut earlier = FxHashMap::<_, Vec<_>>::default();
        for import in self.indexed.into_iter().flat_map(File::imports) {
            earlier
                .entry(import.specifier)
                .or_default()
                .push(destination(import));
        }
        for import in facts.imports {
            let specifier = facts.text(import.specifier);
            if self.shows_import(import.flags) {
                // With `from . import a, b` one specifier has several ends, and any may be gone.
                let known = earlier
                    .get(specifier)
                    .filter(|all| all.iter().all(|to| *to == all[0]));
                self.imports
                    .push(known.map_or((Origin::Missing, specifier), |all| all[0]));
            }
        }
    }

    fn shows_import(&self, flags: ImportFlags) -> bool {
        !flags.contains(ImportFlags::CHILD)
            && (self.is_test() || !flags.contains(ImportFlags::TEST))
    }

    pub(super) fn is_test(&self) -> bool {
        self.indexed
            .is_some_and(|file| file.flags().contains(FileFlags::TEST))
    }

    /// Adds an item and gives its place. Overloads, and a getter with its setter, become one.
    fn add(&mut self, item: Item<'a>) -> usize {
        match self.items.last_mut() {
            Some(last) if last.is_continued_by(&item) => {
                if !item.flags.contains(DefFlags::SETTER) {
                    (last.params, last.flags) = (item.params, item.flags);
                }
                last.last_line = item.last_line;
                last.symbols.extend(item.symbols);
            }
            _ => self.items.push(item),
        }
        self.items.len() - 1
    }

    /// The whole outline, and `text` as its map, for programs.
    pub fn to_json(&self, text: &str) -> serde_json::Value {
        let symbols = self.items.iter().enumerate().map(|(place, item)| {
            serde_json::json!({
                "name": self.dotted(place),
                "kind": item.kind,
                "line": item.first_line,
                "end_line": item.last_line,
                "params": item.is_callable().then_some(&item.params),
            })
        });
        let symbols: Vec<_> = symbols.collect();
        serde_json::json!({"path": self.path, "lines": self.lines, "map": text, "symbols": symbols})
    }

    /// A tenth of the file's size, from 400 to 2,400.
    pub fn usual_budget(&self) -> usize {
        (self.size as usize / 10).clamp(400, 2400)
    }

    /// Whether there is nothing to tell beyond the file's length.
    pub fn is_empty(&self) -> bool {
        let is_imported = self.indexed.is_some_and(|file| file.importer_count() > 0);
        self.items.is_empty() && self.imports.is_empty() && !is_imported
    }

    /// The item and those around it, innermost first.
    pub(super) fn lineage(&self, place: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(place), |&place| self.items[place].parent)
    }

    pub(super) fn dotted(&self, place: usize) -> String {
        let names = self
            .lineage(place)
            .map(|place| capped(self.items[place].name, NAME_BYTES));
        let mut names: Vec<_> = names.take(4).collect();
        names.reverse();
        names.join(".")
    }

    pub(super) fn heading(&self, budget: usize) -> String {
        let path = capped_path(self.path, (budget / 3).min(2 * PATH_BYTES));
        let partial = if self.is_partial {
            ", partly parsed"
        } else {
            ""
        };
        format!(
            "{path}, {}{partial} (foreword)",
            counted(self.lines as usize, "line")
        )
    }
}

fn destination(import: Import<'_>) -> (Origin, &str) {
    let outside = matches!(import.origin, Origin::External | Origin::Stdlib);
    let name = match import.target {
        Some(target) => target.path(),
        None if outside && !import.package.is_empty() => import.package,
        None => import.specifier,
    };
    (import.origin, name)
}

impl Item<'_> {
    fn is_continued_by(&self, next: &Item) -> bool {
        let is_accessor = self.kind == Kind::Property && next.kind == Kind::Property;
        (self.parent, self.name) == (next.parent, next.name)
            && (is_accessor || self.flags.contains(DefFlags::OVERLOAD) && next.kind.is_function())
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.kind, Kind::Function | Kind::Method)
    }

    /// `class Cart 18-240` or `add(item, count) 41-66`, under the given name.
    pub fn title(&self, name: &str, with_params: bool) -> String {
        let lines = line_range(self.first_line, self.last_line);
        let keyword = match self.kind {
            _ if self.is_callable() && with_params => {
                return format!("{name}({}) {lines}", self.short_params());
            }
            Kind::Function | Kind::Method | Kind::Property | Kind::Section => {
                return format!("{name} {lines}");
            }
            Kind::Impl if !self.qualifier.is_empty() => {
                return format!(
                    "impl {} for {name} {lines}",
                    capped(self.qualifier, NAME_BYTES)
                );
            }
            Kind::Module => "mod",
            Kind::Constant => "const",
            Kind::Variable => "var",
            kind => kind.name(),
        };
        format!("{keyword} {name} {lines}")
    }

    fn short_params(&self) -> String {
        let head = &self.params[..self.params.floor_char_boundary(PARAMS_BYTES)];
        match head.rsplit_once(", ") {
            Some((kept, _)) if head.len() < self.params.len() => {
                format!("{}, …", capped(kept, PARAMS_BYTES))
            }
            _ => capped(&self.params, PARAMS_BYTES).into_owned(),
        }
    }
}
