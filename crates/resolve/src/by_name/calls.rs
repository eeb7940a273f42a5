//! Finds the targets of a call, and picks among the declarations of one name.

use super::lookup::{Base, Lookup};
use super::meaning::{Meaning, NameQuery, Usage};
use super::signatures::CallShape;
use super::table::{Entry, Namespace, is_type};
use foreword_base::paths;
use foreword_graph::facts::{Expr, ExprId, Name};
use foreword_graph::{DefFlags, EdgeKind, Kind};
use rustc_hash::FxHashSet;

/// Of a call with more possible targets, none is recorded.
const MAX_CANDIDATES: usize = 8;

/// The far end of an edge.
#[derive(Clone, Copy)]
pub struct EdgeTarget {
    pub kind: EdgeKind,
    pub entry: Entry,
}

impl<'t> Lookup<'t> {
    /// The edges of a call in this file. None if its target is unknown.
    pub fn call_targets(&mut self, call: ExprId) -> Option<Vec<EdgeTarget>> {
        let facts = self.table.facts(self.file);
        let expr = facts.expr(call);
        let (Expr::Call { callee, args } | Expr::New { callee, args }) = expr else {
            return None;
        };
        let shape = CallShape::of(self.file, facts, args);
        let usage = match expr {
            Expr::New { .. } => Usage::Type,
            _ => Usage::Callee(shape.argument_count),
        };

        match self.eval_reference(callee, usage) {
            // `this(...)` and `new self`.
            Meaning::Instance(class) | Meaning::Namespace(class)
                if matches!(facts.expr(callee), Expr::Receiver(_)) =>
            {
                Some(self.constructor_targets(class, &shape))
            }
            // `super(...)`.
            Meaning::Bases(class, _) => match *self.bases(class).first()? {
                Base::Known(base) => Some(self.constructor_targets(base, &shape)),
                Base::Unknown => None,
            },
            meaning => {
                let entries = meaning.into_entries()?;
                if let Expr::Name { name, .. } = facts.expr(callee) {
                    self.is_doubtful |=
                        self.has_rival_near_argument(facts.name(name), &entries, &shape);
                }
                self.declared_call_targets(entries, &shape)
            }
        }
    }

    fn declared_call_targets(
        &mut self,
        mut entries: Vec<Entry>,
        shape: &CallShape,
    ) -> Option<Vec<EdgeTarget>> {
        match self.kind(entries[0]) {
            // In such a language a type is never instantiated, so an unknown function is meant.
            Kind::Type if self.language.has_clauses => None,
            kind if is_type(kind) => {
                let class = self.main_declaration(&entries)?;
                let mut targets = match self.namespace_of_type(Meaning::Declared(entries)) {
                    Some(namespace) => self.constructor_targets(namespace, shape),
                    None => Vec::new(),
                };
                targets.push(EdgeTarget {
                    kind: EdgeKind::Instantiates,
                    entry: class,
                });
                Some(targets)
            }
            Kind::Function | Kind::Method | Kind::Macro => {
                self.keep_fitting(&mut entries, shape);
                // Swift's `self.init(...)`.
                if !shape.labels.is_empty() {
                    self.is_doubtful |= self.has_implicit_constructor(&entries, shape);
                }
                let targets = self.function_targets(entries);
                (!targets.is_empty()).then_some(targets)
            }
            // Where a bare name may be a call, it is more often a variable, and so no unknown call.
            _ if self.language.rebinds => Some(Vec::new()),
            _ => None,
        }
    }

    fn constructor_targets(&mut self, class: Namespace, shape: &CallShape) -> Vec<EdgeTarget> {
        let mut constructors = self.constructors(class, shape.argument_count);
        // A static constructor runs without being called.
        constructors.retain(|&entry| {
            self.def(entry)
                .is_some_and(|def| !def.flags.contains(DefFlags::STATIC))
        });
        self.keep_fitting(&mut constructors, shape);
        self.is_doubtful |= self.has_implicit_constructor(&constructors, shape);
        self.function_targets(constructors)
    }

    pub fn constructors(&mut self, class: Namespace, argument_count: Option<usize>) -> Vec<Entry> {
        if let Some(name) = self.language.constructor {
            let meaning = self
                .declared_or_inherited(class, NameQuery::method(Name::new(name), argument_count));
            return meaning.and_then(Meaning::into_entries).unwrap_or_default();
        }

        // Otherwise a constructor is a method that is named after its class.
        if !self.language.implies_this {
            return Vec::new();
        }
        let Some(part) = self.table.parts(class).first() else {
            return Vec::new();
        };
        let facts = self.facts(part.file);
        let class_name = facts.name(facts.def(part.def).name);
        let mut constructors = self.visible_entries(class, class_name.key).to_vec();
        constructors.retain(|&entry| {
            self.kind(entry) == Kind::Method && self.takes_argument_count(entry, argument_count)
        });
        constructors
    }

    /// A call of the one function among `entries`, or else a candidate for each of a few.
    pub fn function_targets(&mut self, mut entries: Vec<Entry>) -> Vec<EdgeTarget> {
        entries.retain(|&entry| self.def(entry).is_some());
        let is_always_seen = entries.iter().any(|&entry| self.always_sees(entry));

        if self.language.needs_import {
            entries = self.replace_prototypes(&entries);
        } else {
            self.prefer_own_file(&mut entries);
        }
        if self.language.has_clauses {
            self.keep_first_clauses(&mut entries);
        }

        let kind = match entries.len() {
            1 if is_always_seen && !self.is_doubtful => EdgeKind::Calls,
            ..=MAX_CANDIDATES => EdgeKind::Candidate,
            _ => return Vec::new(),
        };
        entries
            .into_iter()
            .map(|entry| EdgeTarget { kind, entry })
            .collect()
    }

    /// Keeps the first clause of each function. Functions of a module beat all others, so a call
    /// of a protocol's function ends at the protocol, and not at its implementations.
    fn keep_first_clauses(&mut self, entries: &mut Vec<Entry>) {
        if entries.iter().any(|&entry| self.is_in_module(entry)) {
            entries.retain(|&entry| self.is_in_module(entry));
        }
        let mut functions = FxHashSet::default();
        entries.retain(|&entry| {
            let def = self.facts(entry.file).def(entry.def);
            functions.insert((entry.file, def.parent, def.params.len))
        });
    }

    fn is_in_module(&mut self, entry: Entry) -> bool {
        let facts = self.facts(entry.file);
        facts.def(facts.def(entry.def).parent).kind == Kind::Module
    }

    /// Replaces each prototype with the bodies that a linker could give it, if there are any. It
    /// stops once there are too many to record.
    fn replace_prototypes(&mut self, visible: &[Entry]) -> Vec<Entry> {
        let mut targets = Vec::new();
        for &entry in visible {
            let mut bodies = self.bodies_of(entry, visible);
            if bodies.is_empty() {
                bodies.push(entry);
            }
            for body in bodies {
                if !targets.contains(&body) {
                    targets.push(body);
                }
            }
            if targets.len() > MAX_CANDIDATES {
                break;
            }
        }
        targets
    }

    /// The bodies of a prototype, in any file. There are none for anything else.
    fn bodies_of(&mut self, prototype: Entry, visible: &[Entry]) -> Vec<Entry> {
        let facts = self.facts(prototype.file);
        let def = facts.def(prototype.def);
        if !def.flags.contains(DefFlags::ABSTRACT) {
            return Vec::new();
        }

        let namespace = self.table.namespace_of(prototype.file, def.parent);
        let mut bodies = Vec::new();
        for &namesake in self.table.entries(namespace, facts.name(def.name).key) {
            let is_body = self.def(namesake).is_some_and(|other| {
                other.kind.is_function()
                    && !other.flags.contains(DefFlags::ABSTRACT)
                    && other.params.len == def.params.len
            });
            // A linker does not join what is private to a file.
            let is_private =
                self.is_private_to_file(prototype) || self.is_private_to_file(namesake);
            if is_body && (!is_private || visible.contains(&namesake)) {
                bodies.push(namesake);
            }
        }

        // A function's body that the caller sees beats those of other programs.
        if def.kind == Kind::Function && bodies.iter().any(|body| visible.contains(body)) {
            bodies.retain(|body| visible.contains(body));
        }
        bodies
    }

    /// The one symbol that several declarations of a name stand for, if that is certain.
    pub fn main_declaration(&mut self, entries: &[Entry]) -> Option<Entry> {
        let mut entries = entries.to_vec();
        entries.retain(|&entry| self.def(entry).is_some());
        // C's `typedef struct s {...} s` declares the name twice.
        if entries
            .iter()
            .any(|&entry| self.kind(entry).is_class_like())
        {
            entries.retain(|&entry| self.kind(entry).is_class_like());
        }
        self.prefer_own_file(&mut entries);

        let first = *entries.first()?;
        if entries.len() == 1 {
            return Some(first);
        }
        if !self.language.reopens_types || !is_type(self.kind(first)) {
            return None;
        }

        // Of the parts of one type, the main one is in the file that is named after it.
        let facts = self.facts(first.file);
        let type_name = normalized(facts.text(facts.def(first.def).name));
        entries.into_iter().find(|part| {
            let file_name = paths::file_name(self.table.source(part.file).path);
            file_name
                .rsplit_once('.')
                .is_some_and(|(stem, _)| normalized(stem) == type_name)
        })
    }

    /// If this file declares the name, drops the namesakes in other files, which most often belong
    /// to other programs. Overloads with another signature stay.
    fn prefer_own_file(&mut self, entries: &mut Vec<Entry>) {
        if self.language.reopens_types {
            return;
        }
        let file = self.file;
        let own_entries = entries.iter().filter(|entry| entry.file == file);
        let own_overloads: Vec<_> = own_entries.map(|&entry| self.overload_key(entry)).collect();
        if !own_overloads.is_empty() {
            entries.retain(|&entry| {
                entry.file == file || !own_overloads.contains(&self.overload_key(entry))
            });
        }
    }

    /// What tells a function from its overloads, in a language that has them: its namespace and
    /// the hash of its signature.
    fn overload_key(&mut self, entry: Entry) -> Option<(Namespace, u64)> {
        let def = self.def(entry)?;
        if !def.kind.is_function() || !self.language.has_overloads {
            return None;
        }
        Some((
            self.table.namespace_of(entry.file, def.parent),
            def.signature_hash,
        ))
    }
}

/// The same for `ShopCart` and `shop_cart`.
fn normalized(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}
