//! Finds what a namespace or a type declares or inherits.

use super::lookup::{Base, Lookup, MAX_NAMESAKES};
use super::meaning::{Access, Meaning, NameQuery, Usage};
use super::table::{Entry, Namespace, is_type};
use foreword_graph::facts::{Def, Name};
use foreword_graph::{DefFlags, Kind};
use std::rc::Rc;

/// How well a declaration fits the usage of its name, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    /// A variable that is called, or a type where a variable would fit too.
    Second,
    /// A type that is called.
    Instantiated,
    /// An instance method of a mixin that is called on the mixin itself.
    OnMixin,
}

impl<'t> Lookup<'t> {
    /// What `base.name` means.
    pub fn member(&mut self, base: Meaning, name: Name<'t>, usage: Usage) -> Option<Meaning> {
        let (owner, access) = match base {
            Meaning::Unknown | Meaning::Reassigned(_) => return None,
            Meaning::Namespace(namespace) => (namespace, Access::Static),
            Meaning::Instance(class) => (class, Access::Instance),
            Meaning::Bases(class, access) => {
                return self.member_of_super(
                    class,
                    NameQuery {
                        name,
                        usage,
                        access,
                    },
                );
            }
            Meaning::Declared(ref entries) if is_type(self.kind(entries[0])) => {
                (self.namespace_of_type(base)?, Access::Static)
            }
            Meaning::Declared(entries) => {
                let [variable] = entries[..] else {
                    return None;
                };
                (self.class_of_variable(variable)?, Access::Instance)
            }
        };
        self.declared_or_inherited(
            owner,
            NameQuery {
                name,
                usage,
                access,
            },
        )
    }

    /// `super` runs a body. If the known bases have none, a library's base has it.
    fn member_of_super(&mut self, class: Namespace, query: NameQuery<'t>) -> Option<Meaning> {
        match self.inherited(class, query)? {
            Meaning::Declared(entries) if !self.has_body(&entries) => None,
            meaning => Some(meaning),
        }
    }

    /// The type whose members a variable has. None if that type passes calls on to another.
    pub fn class_of_variable(&mut self, variable: Entry) -> Option<Namespace> {
        let class = self
            .declared_type(variable)
            .or_else(|| self.own_members(variable))?;
        if let Some(forwarder) = self.language.forwarder {
            let query = NameQuery::method(Name::new(forwarder), None);
            if self.declared_or_inherited(class, query).is_some() {
                return None;
            }
        }
        Some(class)
    }

    /// The namespace of a variable on which its own file defines functions, as on a Lua table.
    fn own_members(&mut self, variable: Entry) -> Option<Namespace> {
        if self.def(variable)?.kind != Kind::Variable {
            return None;
        }
        let namespace = self.namespace_named_after(variable);
        let parts = self.table.parts(namespace);
        let is_extended_here =
            !parts.is_empty() && parts.iter().all(|part| part.file == variable.file);
        (is_extended_here && !self.table.is_declared(namespace)).then_some(namespace)
    }

    /// A member of a type or of its bases.
    pub fn declared_or_inherited(
        &mut self,
        class: Namespace,
        query: NameQuery<'t>,
    ) -> Option<Meaning> {
        if self.language.reopens_types
            && query.access == Access::Instance
            && matches!(query.usage, Usage::Callee(_))
            && let Some(meaning) = self.in_prepended(class, query)
        {
            return Some(meaning);
        }
        let mut own = match self.declared(class, query) {
            Some(Meaning::Declared(own)) => own,
            Some(other) => return Some(other),
            None => return self.inherited(class, query),
        };

        // An overload in a base that is not overridden here may be the one that is meant.
        let has_overloads = self.language.has_overloads;
        if let Usage::Callee(argument_count) = query.usage
            && (argument_count.is_some() || has_overloads)
            && let Some(Meaning::Declared(mut inherited)) = self.inherited(class, query)
        {
            // If the bases have more of them than the type, they cannot all be overridden.
            if inherited.len() <= own.len() {
                inherited.retain(|&base_method| {
                    has_overloads
                        && own
                            .iter()
                            .all(|&method| self.params_differ(method, base_method))
                });
            }
            own.extend(inherited);
        }
        Some(Meaning::Declared(own))
    }

    /// A method of the mixins that come before a class. One from a library may have any.
    fn in_prepended(&mut self, class: Namespace, query: NameQuery<'t>) -> Option<Meaning> {
        let mut found = Vec::new();
        for &mixin in self.prepended(class).iter() {
            let Base::Known(mixin) = mixin else {
                self.is_doubtful = true;
                continue;
            };
            let meaning = self.step(|this| this.declared_or_inherited(mixin, query));
            found.extend(meaning.and_then(Meaning::into_entries).unwrap_or_default());
        }
        (!found.is_empty()).then_some(Meaning::Declared(found))
    }

    fn prepended(&mut self, class: Namespace) -> Rc<[Base]> {
        if let Some(known) = self.prepended.get(&class) {
            return known.clone();
        }
        self.prepended.insert(class, Rc::new([]));
        let mut mixins = Vec::new();
        for &part in self.table.parts(class) {
            let facts = self.facts(part.file);
            for &mixin in facts.list(facts.def(part.def).decorators) {
                let mixin = self.eval_type(part.file, mixin);
                mixins.push(mixin.map_or(Base::Unknown, Base::Known));
            }
        }
        let mixins: Rc<[Base]> = mixins.into();
        self.prepended.insert(class, mixins.clone());
        mixins
    }

    /// A member of the bases. If several have it, only those with a body count.
    pub fn inherited(&mut self, class: Namespace, query: NameQuery<'t>) -> Option<Meaning> {
        let mut by_base: Vec<Vec<Entry>> = Vec::new();
        for &base in self.bases(class).iter() {
            let Base::Known(base) = base else {
                continue;
            };
            match self.step(|this| this.declared_or_inherited(base, query)) {
                Some(Meaning::Declared(entries)) if !by_base.contains(&entries) => {
                    by_base.push(entries)
                }
                Some(Meaning::Unknown) => return Some(Meaning::Unknown),
                _ => {}
            }
        }

        if by_base.is_empty() {
            return None;
        }
        if by_base.len() > 1 && by_base.iter().any(|entries| self.has_body(entries)) {
            by_base.retain(|entries| self.has_body(entries));
        }
        Some(Meaning::Declared(by_base.concat()))
    }

    fn has_body(&mut self, entries: &[Entry]) -> bool {
        entries
            .iter()
            .any(|&entry| !self.has_flag(entry, DefFlags::ABSTRACT))
    }

    /// The direct bases that all visible parts of a type list.
    pub fn bases(&mut self, class: Namespace) -> Rc<[Base]> {
        if let Some(known) = self.bases.get(&class) {
            return known.clone();
        }
        // While they are worked out there are none, which ends every cycle.
        self.bases.insert(class, Rc::new([]));

        let parts = self.table.parts(class);
        let mut bases = Vec::new();
        // A library's type that the repository only extends has members that are not known.
        let is_only_extended =
            !parts.is_empty() && parts.iter().all(|&part| self.kind(part) == Kind::Impl);
        if is_only_extended && !self.table.is_declared(class) {
            bases.push(Base::Unknown);
        }
        for &part in parts {
            let facts = self.facts(part.file);
            let listed = facts.list(facts.def(part.def).bases);
            if listed.is_empty() || !self.sees(part) {
                continue;
            }
            for &base in listed {
                bases.push(
                    self.eval_type(part.file, base)
                        .map_or(Base::Unknown, Base::Known),
                );
            }
        }
        bases.retain(|&base| base != Base::Known(class));

        let bases: Rc<[Base]> = bases.into();
        self.bases.insert(class, bases.clone());
        bases
    }

    /// Whether a type derives from one that is not in the repository, or a limit hides its bases.
    pub fn has_unknown_base(&mut self, class: Namespace) -> bool {
        self.bases(class).iter().any(|&base| match base {
            Base::Known(base) => self
                .step(|this| Some(this.has_unknown_base(base)))
                .unwrap_or(true),
            Base::Unknown => true,
        })
    }

    /// The declarations in one namespace that fit the query best, or else a namespace inside it.
    pub fn declared(&mut self, namespace: Namespace, query: NameQuery<'t>) -> Option<Meaning> {
        let entries = self.visible_entries(namespace, query.name.key);
        if entries.len() > MAX_NAMESAKES {
            return Some(Meaning::Unknown);
        }

        let mut best_fit = None;
        let mut best = Vec::new();
        let mut has_class = false;
        for &entry in entries.iter() {
            let Some(fit) = self.fit(entry, namespace, query) else {
                continue;
            };
            has_class |= fit == Fit::Instantiated && self.kind(entry) != Kind::Interface;
            if best_fit.is_none_or(|best_fit| fit < best_fit) {
                best_fit = Some(fit);
                best.clear();
            }
            if best_fit == Some(fit) {
                best.push(entry);
            }
        }
        // The constructors of a class are overloads of a function that bears its name.
        self.is_doubtful |=
            has_class && best_fit == Some(Fit::Exact) && self.language.has_overloads;
        if !best.is_empty() {
            return Some(Meaning::Declared(best));
        }

        // A type that this file cannot see is no namespace for it either.
        let child = namespace.child(query.name.text);
        let is_namespace = !matches!(query.usage, Usage::Callee(_))
            && self.table.is_declared(child)
            && (self.language.isolates_modules || self.table.parts(child).is_empty());
        is_namespace.then_some(Meaning::Namespace(child))
    }

    /// How well an entry of `namespace` fits the query, if it does at all.
    fn fit(&mut self, entry: Entry, namespace: Namespace, query: NameQuery) -> Option<Fit> {
        let Some(def) = self.def(entry) else {
            return match query.usage {
                Usage::Type => None,
                Usage::Operand => Some(Fit::Exact),
                Usage::Callee(_) => Some(Fit::Second),
            };
        };

        if def.kind == Kind::Method
            && self.language.separates_statics
            && access_of(def) != query.access
        {
            // A mixin's functions can also be called on the mixin.
            let is_in_mixin = self.facts(entry.file).def(def.parent).kind == Kind::Trait;
            let is_reached =
                is_in_mixin && query.access == Access::Static && query.usage != Usage::Type;
            return is_reached.then_some(Fit::OnMixin);
        }

        let is_callable = matches!(def.kind, Kind::Function | Kind::Method | Kind::Macro);
        match query.usage {
            Usage::Type => is_type(def.kind).then_some(Fit::Exact),
            Usage::Operand if is_callable => None,
            Usage::Operand if is_type(def.kind) => Some(Fit::Second),
            Usage::Operand => Some(Fit::Exact),
            // A constructor that bears the name of its class is reached only through the class.
            Usage::Callee(_)
                if def.kind == Kind::Method && self.is_named(namespace, query.name) =>
            {
                None
            }
            Usage::Callee(count) if is_callable => self
                .takes_argument_count(entry, count)
                .then_some(Fit::Exact),
            Usage::Callee(_) if is_type(def.kind) => Some(Fit::Instantiated),
            Usage::Callee(_) => Some(Fit::Second),
        }
    }

    /// Whether the path of a namespace ends in this name.
    fn is_named(&self, namespace: Namespace, name: Name) -> bool {
        self.table
            .outer(namespace)
            .is_some_and(|outer| outer.child(name.text) == namespace)
    }
}

fn access_of(method: &Def) -> Access {
    if method.flags.contains(DefFlags::STATIC) {
        Access::Static
    } else {
        Access::Instance
    }
}
