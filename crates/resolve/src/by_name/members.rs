//! Finds what a namespace or a type declares or inherits, as far as a file can see it.

use super::lookup::{Lookup, MAX_NAMESAKES, Meaning, Sought, Want, has_members, is_type};
use super::table::{Entry, Space};
use foreword_graph::facts::{self, Key};
use foreword_graph::{DefFlags, Kind, Visibility};
use std::rc::Rc;

impl<'t> Lookup<'t> {
    /// A member of a type or of its bases.
    pub fn inherited(&mut self, space: Space, sought: Sought<'t>) -> Option<Meaning> {
        let Some(own) = self.declared(space, sought) else {
            return self.in_bases(space, sought);
        };
        // An overload in a base that is not overridden here may be the one that is meant.
        if let (Want::Callee(count), Meaning::Declared(near)) = (sought.want, &own)
            && (count.is_some() || self.language.has_overloads)
            && let Some(Meaning::Declared(mut far)) = self.in_bases(space, sought)
        {
            if far.len() <= near.len() {
                let has_overloads = self.language.has_overloads;
                far.retain(|&it| has_overloads && near.iter().all(|&own| self.differ(own, it)));
            }
            return Some(Meaning::Declared([&near[..], &far[..]].concat()));
        }
        Some(own)
    }

    /// Of several bases that have the member, only those with a body count.
    pub fn in_bases(&mut self, space: Space, sought: Sought<'t>) -> Option<Meaning> {
        let mut found: Vec<Vec<Entry>> = Vec::new();
        for &base in self.bases(space).iter().flatten() {
            match self.step(|this| this.inherited(base, sought)) {
                Some(Meaning::Declared(entries)) if !found.contains(&entries) => {
                    found.push(entries)
                }
                Some(Meaning::Unknown) => return Some(Meaning::Unknown),
                _ => {}
            }
        }
        if found.len() > 1 && found.iter().any(|it| self.has_body(it)) {
            found.retain(|it| self.has_body(it));
        }
        (!found.is_empty()).then(|| Meaning::Declared(found.concat()))
    }

    pub fn has_body(&mut self, entries: &[Entry]) -> bool {
        entries.iter().any(|&it| {
            self.def(it)
                .is_none_or(|it| !it.flags.contains(DefFlags::ABSTRACT))
        })
    }

    /// The direct bases, with none for one that is not in the repository.
    pub fn bases(&mut self, space: Space) -> Rc<[Option<Space>]> {
        if let Some(known) = self.bases.get(&space) {
            return known.clone();
        }
        // While they are sought there are none, which ends every cycle.
        self.bases.insert(space, Rc::new([]));
        let (parts, mut bases) = (
            self.table.parts.get(&space).map_or(&[][..], Vec::as_slice),
            Vec::new(),
        );
        let is_foreign = !parts.is_empty() && parts.iter().all(|&it| self.kind(it) == Kind::Impl);
        bases.extend((is_foreign && !self.table.outer.contains_key(&space)).then_some(None));
        for &part in parts {
            let facts = self.facts(part.file);
            for &base in facts
                .list(facts.def(part.def).bases)
                .iter()
                .filter(|_| self.sees(part))
                .collect::<Vec<_>>()
            {
                let base = self.eval(part.file, base, Want::Type);
                bases.push(self.type_space(base));
            }
        }
        bases.retain(|&base| base != Some(space));
        self.bases
            .entry(space)
            .insert_entry(bases.into())
            .get()
            .clone()
    }

    pub fn has_unknown_base(&mut self, space: Space) -> bool {
        let is_known =
            |this: &mut Self, base| this.step(|this| (!this.has_unknown_base(base)).then_some(()));
        self.bases(space)
            .iter()
            .any(|base| base.and_then(|base| is_known(self, base)).is_none())
    }

    /// What one space itself declares under a name, as far as it fits what is sought.
    pub fn declared(&mut self, space: Space, sought: Sought<'t>) -> Option<Meaning> {
        let entries = self.visible(space, sought.name.key);
        if entries.len() > MAX_NAMESAKES {
            return Some(Meaning::Unknown);
        }
        let mut rank = |entry| self.rank(entry, space, sought);
        let ranked: Vec<_> = entries
            .iter()
            .filter_map(|&it| Some((rank(it)?, it)))
            .collect();
        let Some(best) = ranked.iter().map(|(rank, _)| *rank).min() else {
            let child = space.child(sought.name.text);
            let is_namespace = !matches!(sought.want, Want::Callee(_))
                && self.table.outer.contains_key(&child)
                && (self.language.isolates_modules || !self.table.parts.contains_key(&child));
            return is_namespace.then_some(Meaning::Namespace(child));
        };
        Some(Meaning::Declared(
            ranked
                .into_iter()
                .filter(|it| it.0 == best)
                .map(|it| it.1)
                .collect(),
        ))
    }

    /// How well an entry fits, the best first, if it does at all.
    fn rank(&mut self, entry: Entry, space: Space, sought: Sought) -> Option<u8> {
        let Some(def) = self.def(entry) else {
            return (sought.want != Want::Type).then_some(u8::from(sought.want != Want::Operand));
        };
        let is_callable = matches!(def.kind, Kind::Function | Kind::Method | Kind::Macro);
        if is_callable && self.language.separates_statics && def.kind == Kind::Method {
            let is_mixin = self.facts(entry.file).def(def.parent).kind == Kind::Trait;
            let is_static = def.flags.contains(DefFlags::STATIC);
            if is_static == sought.on_instance {
                // A module's functions can also be called on the module.
                return (is_mixin && !is_static && sought.want != Want::Type).then_some(3);
            }
        }
        // A constructor that bears the name of its class is reached only through the class.
        let is_constructor = || {
            self.table
                .outer
                .get(&space)
                .is_some_and(|it| it.child(sought.name.text) == space)
        };
        match sought.want {
            Want::Type => is_type(def.kind).then_some(0),
            Want::Operand => (!is_callable).then_some(u8::from(is_type(def.kind))),
            Want::Callee(_) if def.kind == Kind::Method && is_constructor() => None,
            Want::Callee(count) if is_callable => self.accepts(entry, count).then_some(0),
            Want::Callee(_) => Some(1 + u8::from(is_type(def.kind))),
        }
    }

    pub fn accepts(&mut self, function: Entry, count: Option<usize>) -> bool {
        let facts = self.facts(function.file);
        let params = facts.params(facts.def(function.def));
        let required = params.iter().filter(|it| it.flags.is_empty()).count();
        let has_rest = params
            .iter()
            .any(|it| it.flags.contains(facts::ParamFlags::REST));
        count.is_none_or(|count| count >= required && (has_rest || count <= params.len()))
    }

    /// Drops the functions that lack a label which the call gives.
    pub fn keep_labelled(&mut self, entries: &mut Vec<Entry>, labels: &[&str]) {
        entries.retain(|&entry| {
            let facts = self.facts(entry.file);
            let Some(def) = self.def(entry).filter(|it| it.kind.is_function()) else {
                return true;
            };
            let label = |param: &facts::Param| match facts.expr(param.default) {
                facts::Expr::Builtin { name } => facts.text(name),
                _ => facts.text(param.name).trim_matches('`'),
            };
            labels
                .iter()
                .all(|&wanted| facts.params(def).iter().any(|it| label(it) == wanted))
        });
    }

    pub fn visible(&mut self, space: Space, name: Key) -> Rc<[Entry]> {
        let Some(all) = self.table.entries.get(&(space, name)) else {
            return Rc::new([]);
        };
        if let Some(known) = self.visible.get(&(space, name)) {
            return known.clone();
        }
        let visible: Rc<[_]> = all
            .iter()
            .copied()
            .filter(|&entry| self.sees(entry))
            .collect();
        self.visible.entry((space, name)).or_insert(visible).clone()
    }

    fn sees(&mut self, entry: Entry) -> bool {
        if entry.file == self.file {
            return true;
        }
        if self.language.needs_import {
            return self.inclusion(entry).is_some();
        }
        !self.is_private_to_file(entry)
    }

    /// What a header includes or declares only under a condition may stand in for a library's own
    /// function.
    pub fn surely_sees(&mut self, entry: Entry) -> bool {
        let is_conditional = self
            .def(entry)
            .is_some_and(|it| it.flags.contains(DefFlags::CONDITIONAL));
        !self.language.needs_import
            || self.inclusion(entry) == Some(true) && (entry.file == self.file || !is_conditional)
    }

    fn inclusion(&mut self, entry: Entry) -> Option<bool> {
        let (table, file) = (self.table, self.file);
        self.included
            .get_or_insert_with(|| table.included_by(file))
            .get(&entry.file)
            .copied()
    }

    pub fn is_private_to_file(&mut self, entry: Entry) -> bool {
        let facts = self.facts(entry.file);
        self.def(entry).is_some_and(|def| {
            def.visibility == Visibility::Private && !has_members(facts.def(def.parent).kind)
        })
    }
}
