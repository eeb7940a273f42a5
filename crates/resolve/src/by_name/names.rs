//! Finds what a bare name means: in the scopes around it, then at the top of the tree.

use super::lookup::{Lookup, MAX_NAMESAKES};
use super::meaning::{Access, Meaning, NameQuery, Receiver, Usage};
use super::table::{Entry, Namespace, has_members};
use foreword_grammars::query_based::Beyond;
use foreword_graph::facts::{Binding, BindingFlags, BindingId, DefId, Key, Name, Space, Tick};
use foreword_graph::{FileId, Kind};

/// A bare name where it stands.
#[derive(Clone, Copy)]
struct NameUse<'t> {
    file: FileId,
    scope: DefId,
    name: Name<'t>,
    at: Tick,
    usage: Usage,
}

impl<'t> Lookup<'t> {
    /// What a name means that stands in the scope `start` at the moment `at`. None if no scope has
    /// the name, and `Unknown` if one has it but tells no more.
    pub fn name(
        &mut self,
        file: FileId,
        start: DefId,
        name: Name<'t>,
        at: Tick,
        usage: Usage,
    ) -> Option<Meaning> {
        if self.language.this.contains(&name.text) {
            return self.this_at(file, start, at, usage);
        }
        let name_use = NameUse {
            file,
            scope: start,
            name,
            at,
            usage,
        };
        let mut may_be_hidden = false;
        let meaning = self.in_scopes(name_use, &mut may_be_hidden)?;
        // A name in capitals is taken for a type or its like, which a receiver rarely has.
        if may_be_hidden
            && !name.text.starts_with(char::is_uppercase)
            && let Meaning::Declared(entries) = &meaning
            && !self.is_local(entries[0])
        {
            self.is_doubtful = true;
        }
        Some(meaning)
    }

    /// Sets `may_be_hidden` on leaving a block whose receiver may have the name too.
    fn in_scopes(&mut self, name_use: NameUse<'t>, may_be_hidden: &mut bool) -> Option<Meaning> {
        let NameUse {
            file,
            scope: start,
            name,
            at,
            usage,
        } = name_use;
        let facts = self.facts(file);
        let access = self
            .class_around(file, start)
            .map_or(Access::Static, |(_, access)| access);
        // Its usage is narrowed to a type once other names from further out are no longer certain.
        let mut query = NameQuery {
            name,
            usage,
            access,
        };

        for scope in std::iter::successors(Some(start), |&inner| facts.def(inner).parent.get()) {
            let kind = facts.def(scope).kind;
            let namespace = self.table.namespace_of(file, scope);

            if let Some(meaning) = self.bound_in(scope, name_use) {
                return Some(meaning);
            }

            // What a function defines inside it comes before any receiver's members.
            let is_local = !has_members(kind)
                && kind != Kind::File
                && !self.table.entries(namespace, name.key).is_empty();
            if self.language.implies_this && query.usage != Usage::Type && !is_local {
                for receiver in self.receivers_in(file, scope, at) {
                    if let Receiver::Instance(class) = receiver
                        && let Some(meaning) = self.member(Meaning::Instance(class), name, usage)
                    {
                        return Some(meaning);
                    }
                    *may_be_hidden |= match receiver {
                        Receiver::Instance(class) => self.hides_outer_names(class, name),
                        Receiver::Library(names) => names.contains(&name.text),
                        Receiver::Unchanged => false,
                        Receiver::Unknown => true,
                    };
                }
            }

            if !has_members(kind) {
                if let Some(meaning) = self.declared_by_now(namespace, query, name_use)
                    && !self.is_only_named_after(file, scope, name, &meaning)
                {
                    return Some(meaning);
                }
            } else if *may_be_hidden && self.language.separates_statics {
                // There the receiver takes the place of the class.
                query.usage = Usage::Type;
                if let Some(meaning) = self.declared_or_inherited(namespace, query) {
                    return Some(meaning);
                }
            } else if self.language.implies_this {
                if let Some(meaning) = self.declared_or_inherited(namespace, query) {
                    return Some(meaning);
                }
                if self.hides_outer_names(namespace, name) {
                    query.usage = Usage::Type;
                }
            }

            if let Some(meaning) = self.in_implied_namespaces(file, scope, query) {
                return Some(meaning);
            }
            if let Some(meaning) = self.through_globs(file, scope, query) {
                return Some(meaning);
            }
            if self.language.isolates_modules && matches!(kind, Kind::Module | Kind::Impl) {
                query.usage = Usage::Type;
            }
        }
        self.at_top(query, name_use)
    }

    /// Whether it is a variable or a function of a function's own.
    fn is_local(&mut self, entry: Entry) -> bool {
        let facts = self.facts(entry.file);
        match entry.binding.get() {
            Some(binding) => facts.bindings[binding.index()]
                .flags
                .contains(BindingFlags::LEXICAL),
            None => facts.def(facts.def(entry.def).parent).kind.is_function(),
        }
    }

    /// What a namespace declares, less the functions that do not exist where the name stands.
    fn declared_by_now(
        &mut self,
        namespace: Namespace,
        query: NameQuery<'t>,
        name_use: NameUse,
    ) -> Option<Meaning> {
        let mut entries = match self.declared(namespace, query)? {
            Meaning::Declared(entries) => entries,
            other => return Some(other),
        };
        let facts = self.facts(name_use.file);
        entries.retain(|entry| {
            if entry.file != name_use.file || entry.binding != BindingId::NONE {
                return true;
            }
            let scope = facts.def(entry.def).parent;
            let bindings = facts.bindings_of(scope, query.name.key).of(facts.bindings);
            match bindings.iter().find(|binding| binding.def == entry.def) {
                Some(local) if local.flags.contains(BindingFlags::CONFINED) => {
                    (local.from..local.until).contains(&name_use.at)
                }
                // The code in another function may run at any later time.
                Some(binding) => scope != name_use.scope || binding.from <= name_use.at,
                None => true,
            }
        });
        (!entries.is_empty()).then_some(Meaning::Declared(entries))
    }

    /// A local variable, a type parameter or an import that `scope` binds.
    fn bound_in(&mut self, scope: DefId, name_use: NameUse) -> Option<Meaning> {
        let facts = self.facts(name_use.file);
        let span = facts.bindings_of(scope, name_use.name.key);
        let bindings = span.of(facts.bindings);
        if bindings.len() > MAX_NAMESAKES {
            return Some(Meaning::Unknown);
        }

        // Where assignments bind variables, a function does not see those of the scopes around it.
        let sees_variables =
            name_use.usage != Usage::Type && (scope == name_use.scope || !self.language.rebinds);
        let is_variable = |binding: &Binding| !binding.space.contains(Space::TYPE);
        let index = bindings.iter().rposition(|binding| {
            binding.flags.contains(BindingFlags::LEXICAL)
                && (binding.from..binding.until).contains(&name_use.at)
                && (sees_variables || !is_variable(binding))
        })?;

        let binding = &bindings[index];
        if binding.flags.contains(BindingFlags::ALIAS) {
            return Some(self.eval(name_use.file, binding.value, name_use.usage));
        }
        // A type parameter may stand for any type.
        if !is_variable(binding) {
            return Some(Meaning::Unknown);
        }

        let variable = Entry::variable(
            name_use.file,
            scope,
            BindingId::at(span.start as usize + index),
        );
        if self.language.rebinds && bindings.len() > 1 {
            return Some(Meaning::Reassigned(variable));
        }
        Some(Meaning::Declared(vec![variable]))
    }

    /// Whether a class that is not known to have a member still keeps its name from meaning a
    /// function or a variable further out. A base from a library, for one, may have any member.
    fn hides_outer_names(&mut self, class: Namespace, name: Name) -> bool {
        self.language.separates_statics
            || self.language.root_members.contains(&name.text)
            || self.has_unknown_base(class)
    }

    /// Whether `meaning` is a module such as `A.B`, which is not defined inside the `A` at `scope`.
    fn is_only_named_after(
        &mut self,
        file: FileId,
        scope: DefId,
        name: Name,
        meaning: &Meaning,
    ) -> bool {
        if !self.language.isolates_modules
            || scope == DefId::FILE
            || !matches!(meaning, Meaning::Namespace(_))
        {
            return false;
        }
        let facts = self.facts(file);
        let is_defined_inside = facts.defs.iter().any(|def| {
            def.parent == scope && facts.text(def.name).split('.').next() == Some(name.text)
        });
        !is_defined_inside
    }

    /// Searches the namespaces between that of `scope` and that of its parent, such as `A` for
    /// `namespace A.B { ... }`, in a language that sees those.
    fn in_implied_namespaces(
        &mut self,
        file: FileId,
        scope: DefId,
        query: NameQuery<'t>,
    ) -> Option<Meaning> {
        if self.language.beyond != Beyond::OuterNamespaces {
            return None;
        }
        let table = self.table;
        let parent = self.facts(file).def(scope).parent.get();
        let end = parent.map(|parent| table.namespace_of(file, parent));

        let first = table.outer(table.namespace_of(file, scope));
        std::iter::successors(first, |&inner| table.outer(inner))
            .take_while(|&namespace| Some(namespace) != end)
            .find_map(|namespace| self.declared(namespace, query))
    }

    /// Searches the namespaces that `scope` imports whole. Two different meanings give `Unknown`.
    fn through_globs(
        &mut self,
        file: FileId,
        scope: DefId,
        query: NameQuery<'t>,
    ) -> Option<Meaning> {
        let facts = self.facts(file);
        let mut first = None;
        for glob in facts.bindings_of(scope, Key::GLOB).of(facts.bindings) {
            let Some(imported) = self.eval_type(file, glob.value) else {
                continue;
            };
            let Some(meaning) = self.declared(imported, query) else {
                continue;
            };
            match &first {
                None => first = Some(meaning),
                Some(earlier) if *earlier != meaning => return Some(Meaning::Unknown),
                Some(_) => {}
            }
        }
        first
    }

    /// What the top of the tree declares, as far as the language lets a bare name reach it.
    fn at_top(&mut self, query: NameQuery<'t>, name_use: NameUse) -> Option<Meaning> {
        let meaning = self.declared_by_now(Namespace::top(self.language), query, name_use)?;
        let is_reached = match (self.language.beyond, &meaning) {
            (Beyond::Top, _) | (Beyond::TopNamespaces, Meaning::Namespace(_)) => true,
            (Beyond::TopFunctions, Meaning::Declared(entries)) => {
                self.kind(entries[0]).is_function()
            }
            _ => false,
        };
        is_reached.then_some(meaning)
    }
}
