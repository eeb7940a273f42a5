//! Turns what a file's references mean into edges.

use super::lookup::{Lookup, Meaning, Sought, Want, count, is_type, labels};
use super::table::{Entry, Imported, Space};
use foreword_base::paths;
use foreword_graph::facts::{DefId, Expr, ExprId, ImportId, Key, Name, RefId, Role};
use foreword_graph::links::{FileLinks, Link, Located};
use foreword_graph::{DefFlags, EdgeKind, FileId, Kind, Origin};
use rustc_hash::FxHashSet;

/// Of a call with more possible targets, none is recorded.
const MAX_CANDIDATES: usize = 8;

type Targets = Vec<(EdgeKind, Entry)>;

impl<'t> Lookup<'t> {
    pub fn link(mut self) -> FileLinks {
        let (facts, source) = (
            self.table.facts(self.file),
            &self.table.sources[self.file.index()],
        );
        let mut links = FileLinks {
            flags: foreword_grammars::file_flags(source.path, source.language),
            imports: (0..facts.imports.len())
                .map(|at| self.located(ImportId::at(at)))
                .collect(),
            ..FileLinks::default()
        };
        let (file, mut uses) = (self.file, FxHashSet::default());
        let mut add = |source, reference, (kind, target): (EdgeKind, Entry)| {
            let is_own = (target.file, target.def) == (file, source);
            if kind != EdgeKind::Uses || !is_own && uses.insert((source, target)) {
                links.edges.push(Link {
                    source,
                    reference,
                    kind,
                    file: target.file,
                    target: target.def,
                });
            }
        };
        for (index, reference) in facts.refs.iter().enumerate() {
            let targets = match reference.role {
                Role::Call => self
                    .call(reference.expr)
                    .map(|it| self.doubted(it, reference.owner)),
                Role::Reads => Some(self.read(reference.expr)),
                role => Some(
                    self.mention(reference.expr, role, reference.owner)
                        .into_iter()
                        .collect(),
                ),
            };
            let is_ambiguous =
                |targets: &Targets| targets.iter().any(|it| it.0 == EdgeKind::Candidate);
            links.unresolved.extend(
                targets
                    .as_ref()
                    .is_none_or(is_ambiguous)
                    .then_some(RefId::at(index)),
            );
            targets
                .into_iter()
                .flatten()
                .for_each(|it| add(reference.owner, RefId::at(index), it));
        }
        for (method, _) in facts.symbols().filter(|(_, def)| def.kind == Kind::Method) {
            for (source, target) in self.overrides(method) {
                add(source, RefId::NONE, target);
            }
        }
        links.consulted = self.consulted.into_iter().collect();
        links.consulted.sort_unstable();
        links
    }

    /// Makes a function's call of itself a mere candidate, where that is too often wrong.
    fn doubted(&self, mut targets: Targets, caller: DefId) -> Targets {
        for (kind, target) in targets
            .iter_mut()
            .filter(|_| self.language.doubts_recursion)
        {
            if *kind == EdgeKind::Calls && (target.file, target.def) == (self.file, caller) {
                *kind = EdgeKind::Candidate;
            }
        }
        targets
    }

    fn located(&mut self, id: ImportId) -> Located {
        let facts = self.table.facts(self.file);
        let import = &facts.imports[id.index()];
        let internal = |file| Located {
            origin: Origin::Internal,
            file,
        };
        if let Imported::File(file, _) = self.table.files[self.file.index()].imports[id.index()] {
            return internal(file);
        }
        // Nothing is named through a blank import, so one file has to stand for the package.
        if let Imported::Package(space) = self.table.files[self.file.index()].imports[id.index()] {
            let blank = facts
                .bindings_of(import.scope, Key::of("_"))
                .of(facts.bindings);
            let is_blank = blank.iter().any(|it| it.value == import.expr);
            let first = self.table.first_files.get(&space).filter(|_| is_blank);
            return internal(first.copied().unwrap_or(FileId::NONE));
        }
        let wants = [Want::Type, Want::Callee(None)].into_iter();
        let found = wants
            .map(|want| self.reference(import.expr, want))
            .find(|it| *it != Meaning::Unknown);
        let origin = match found {
            Some(Meaning::Declared(entries)) => {
                return internal(self.one_of(&entries).map_or(FileId::NONE, |it| it.file));
            }
            _ if facts.text(import.package).is_empty() => Origin::Missing,
            None if (self.language.is_standard)(facts.text(import.specifier)) => Origin::Stdlib,
            None => Origin::External,
            Some(_) => Origin::Internal,
        };
        Located {
            origin,
            file: FileId::NONE,
        }
    }

    /// The edge of a reference that is no call.
    fn mention(&mut self, expr: ExprId, role: Role, owner: DefId) -> Option<(EdgeKind, Entry)> {
        let mut meaning = self.reference(expr, Want::Type);
        if role == Role::Import && meaning == Meaning::Unknown {
            meaning = self.reference(expr, Want::Callee(None));
        }
        let Meaning::Declared(entries) = meaning else {
            return None;
        };
        let target = self.one_of(&entries)?;
        let is_contract = |kind| matches!(kind, Kind::Interface | Kind::Trait);
        let owner = self.table.facts(self.file).def(owner).kind;
        let kind = match role {
            Role::Import => EdgeKind::Imports,
            Role::Attaches => EdgeKind::Attaches,
            Role::Extends if is_contract(self.kind(target)) && !is_contract(owner) => {
                EdgeKind::Implements
            }
            Role::Extends => EdgeKind::Extends,
            _ => EdgeKind::Uses,
        };
        Some((kind, target))
    }

    /// The use of a function or a variable by its name.
    fn read(&mut self, expr: ExprId) -> Targets {
        let Meaning::Declared(entries) = self.reference(expr, Want::Callee(None)) else {
            return Vec::new();
        };
        let mut targets = if is_type(self.kind(entries[0])) {
            Vec::new()
        } else {
            self.functions(entries)
        };
        targets.retain(|(kind, _)| *kind == EdgeKind::Calls);
        targets
            .into_iter()
            .map(|(_, entry)| (EdgeKind::Uses, entry))
            .collect()
    }

    /// The one symbol that several declarations of a name stand for, if that is certain.
    fn one_of(&mut self, entries: &[Entry]) -> Option<Entry> {
        let mut entries = entries.to_vec();
        entries.retain(|&it| self.def(it).is_some());
        // C's `typedef struct s {...} s` declares the name twice.
        if entries.iter().any(|&it| self.kind(it).is_class_like()) {
            entries.retain(|&it| self.kind(it).is_class_like());
        }
        self.prefer_own(&mut entries);
        let first = *entries.first()?;
        if entries.len() == 1 || !self.language.reopens_types || !is_type(self.kind(first)) {
            return (entries.len() == 1).then_some(first);
        }
        // Of the parts of one type, the main one is in the file that is named after it.
        let plain = |text: &str| text.replace('_', "").to_lowercase();
        let name = plain(self.facts(first.file).text(self.def(first)?.name));
        entries.into_iter().find(|it| {
            let file = paths::file_name(self.table.sources[it.file.index()].path);
            file.rsplit_once('.')
                .is_some_and(|(stem, _)| plain(stem) == name)
        })
    }

    /// Namesakes in other files are most often those of other programs, unless they are overloads.
    fn prefer_own(&mut self, entries: &mut Vec<Entry>) {
        let own: Vec<_> = entries
            .iter()
            .copied()
            .filter(|it| it.file == self.file)
            .collect();
        if self.language.reopens_types || own.is_empty() {
            return;
        }
        let own: Vec<_> = own.into_iter().map(|it| self.overload(it)).collect();
        entries.retain(|&it| it.file == self.file || !own.contains(&self.overload(it)));
    }

    /// What tells a function from its overloads, in a language that has them.
    fn overload(&mut self, entry: Entry) -> Option<(Space, u64)> {
        let def = self
            .def(entry)
            .filter(|it| it.kind.is_function() && self.language.has_overloads)?;
        Some((self.space(entry.file, def.parent), def.signature_hash))
    }

    /// None if the target is unknown.
    fn call(&mut self, call: ExprId) -> Option<Targets> {
        let facts = self.table.facts(self.file);
        let (callee, args, is_new) = match facts.expr(call) {
            Expr::Call { callee, args } => (callee, args, false),
            Expr::New { callee, args } => (callee, args, true),
            _ => return None,
        };
        let (count, labels) = (count(facts, args), labels(facts, args));
        let mut entries = match self.reference(
            callee,
            if is_new {
                Want::Type
            } else {
                Want::Callee(count)
            },
        ) {
            Meaning::Declared(entries) => entries,
            // `this(...)`, `super(...)` and `new self`.
            Meaning::Instance(class) | Meaning::Namespace(class)
                if matches!(facts.expr(callee), Expr::Receiver(_)) =>
            {
                return Some(self.constructors(class, count, &labels));
            }
            Meaning::Bases(class, _) => {
                let base = (*self.bases(class).first()?)?;
                return Some(self.constructors(base, count, &labels));
            }
            _ => return None,
        };
        match self.kind(entries[0]) {
            Kind::Type if self.language.has_clauses => None,
            kind if is_type(kind) => {
                let class = self.one_of(&entries)?;
                let space = self.type_space(Meaning::Declared(entries));
                let mut targets =
                    space.map_or(Vec::new(), |space| self.constructors(space, count, &labels));
                targets.push((EdgeKind::Instantiates, class));
                Some(targets)
            }
            Kind::Function | Kind::Method | Kind::Macro => {
                self.keep_labelled(&mut entries, &labels);
                Some(self.functions(entries)).filter(|it| !it.is_empty())
            }
            // Where a bare name may be a call, it is more often a variable.
            _ => self.language.rebinds.then(Vec::new),
        }
    }

    fn constructors(&mut self, class: Space, count: Option<usize>, labels: &[&str]) -> Targets {
        let parts = self.table.parts.get(&class).map_or(&[][..], Vec::as_slice);
        let mut found = match (self.language.constructor, parts.first()) {
            (Some(name), _) => {
                let sought = Sought {
                    name: Name::new(name),
                    want: Want::Callee(count),
                    on_instance: true,
                };
                match self.inherited(class, sought) {
                    Some(Meaning::Declared(entries)) => entries,
                    _ => Vec::new(),
                }
            }
            (None, Some(&part)) if self.language.implies_this => {
                let facts = self.facts(part.file);
                let mut entries = self
                    .visible(class, facts.name(facts.def(part.def).name).key)
                    .to_vec();
                entries.retain(|&it| self.kind(it) == Kind::Method && self.accepts(it, count));
                entries
            }
            _ => Vec::new(),
        };
        // A static constructor runs unasked.
        found.retain(|&it| {
            self.def(it)
                .is_some_and(|it| !it.flags.contains(DefFlags::STATIC))
        });
        self.keep_labelled(&mut found, labels);
        self.functions(found)
    }

    fn functions(&mut self, mut entries: Vec<Entry>) -> Targets {
        entries.retain(|&it| self.def(it).is_some());
        let is_certain = entries.iter().any(|&it| self.surely_sees(it));
        if self.language.needs_import {
            entries = self.with_bodies(entries);
        } else {
            self.prefer_own(&mut entries);
        }
        if self.language.has_clauses {
            self.keep_first_clauses(&mut entries);
        }
        let kind = if entries.len() == 1 && is_certain {
            EdgeKind::Calls
        } else {
            EdgeKind::Candidate
        };
        let is_few = entries.len() <= MAX_CANDIDATES;
        entries
            .into_iter()
            .filter(|_| is_few)
            .map(|entry| (kind, entry))
            .collect()
    }

    /// A call of a protocol's function ends at the protocol, and not at its implementations.
    fn keep_first_clauses(&mut self, entries: &mut Vec<Entry>) {
        let mut seen = FxHashSet::default();
        let mut place = |entry: Entry| {
            let facts = self.facts(entry.file);
            let def = facts.def(entry.def);
            (
                entry.file,
                def.parent,
                def.params.len,
                facts.def(def.parent).kind,
            )
        };
        let has_module = entries.iter().any(|&it| place(it).3 == Kind::Module);
        entries
            .retain(|&it| seen.insert(place(it)) && (!has_module || place(it).3 == Kind::Module));
    }

    /// Replaces each prototype with the bodies that a linker could give it, in any file.
    fn with_bodies(&mut self, entries: Vec<Entry>) -> Vec<Entry> {
        let mut found = Vec::new();
        for &entry in &entries {
            let facts = self.facts(entry.file);
            let def = facts.def(entry.def);
            let mut bodies = Vec::new();
            if def.flags.contains(DefFlags::ABSTRACT) {
                let key = (self.space(entry.file, def.parent), facts.name(def.name).key);
                bodies.extend(self.table.entries.get(&key).into_iter().flatten().filter(
                    |&&body| {
                        let is_body = self.def(body).is_some_and(|it| {
                            it.kind.is_function()
                                && !it.flags.contains(DefFlags::ABSTRACT)
                                && it.params.len == def.params.len
                        });
                        let is_private =
                            self.is_private_to_file(entry) || self.is_private_to_file(body);
                        is_body && (!is_private || entries.contains(&body))
                    },
                ));
                if bodies.iter().any(|it| entries.contains(it)) && def.kind == Kind::Function {
                    bodies.retain(|it| entries.contains(it));
                }
            }
            for target in if bodies.is_empty() {
                vec![entry]
            } else {
                bodies
            } {
                found.extend((!found.contains(&target)).then_some(target));
            }
            if found.len() > MAX_CANDIDATES {
                break;
            }
        }
        found
    }
}
