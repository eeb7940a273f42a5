//! Finds what a bare name means: in the scopes around it, then among the language's own names.

use super::session::{List, Question, Session};
use super::ty::{DefRef, Hit, Hits, Ty};
use foreword_graph::facts::*;
use foreword_graph::{DefFlags, FileId, Kind};

/// The moment at which a scope has run to its end.
pub const END: Tick = NEVER - 1;

/// How many assignments of one name are followed.
const MAX_ASSIGNMENTS: usize = 16;

/// How many bindings of one name in one scope are looked at.
const MAX_NAMESAKES: usize = 512;

impl<'s> Session<'s> {
    /// The meanings of a name, a member or an import. Other expressions have only a type.
    pub fn hits(&mut self, file: FileId, id: ExprId) -> Hits<'s> {
        let facts = self.facts(file);
        match facts.expr(id) {
            Expr::Name {
                name,
                space,
                scope,
                at,
            } => self.name(DefRef { file, def: scope }, facts.name(name), space, at),
            Expr::Builtin { name } => self.builtin(facts.name(name), Space::TYPE),
            Expr::Member { base, name, space } => {
                self.remember_hits(Question::Expr(file, id), |this| {
                    let base = this.eval(file, base);
                    this.member(file, base, facts.name(name), space)
                })
            }
            _ => {
                let ty = self.eval(file, id);
                self.plain(ty)
            }
        }
    }

    pub fn name(&mut self, start: DefRef, name: Name<'s>, space: Space, mut at: Tick) -> Hits<'s> {
        let facts = self.facts(start.file);
        let (mut scope, mut in_function, mut hidden) = (start, false, BindingFlags::empty());
        loop {
            let def = facts.def(scope.def);
            if def.kind == Kind::File || def.flags.contains(DefFlags::OPAQUE) {
                if in_function
                    && self
                        .family
                        .id
                        .eq(&foreword_grammars::family::FamilyId::Python)
                {
                    at = END;
                }
                let found = self.bound_in(scope, name, space, at, hidden);
                return if found.is_empty() {
                    self.unbound(scope, name, space)
                } else {
                    found
                };
            }
            if def.bindings.len > 0 {
                let mut found = self.bound_in(scope, name, space, at, hidden);
                if found.is_empty()
                    && def.kind.is_function()
                    && self
                        .family
                        .id
                        .eq(&foreword_grammars::family::FamilyId::Python)
                {
                    found = self.assigned_later(scope, name, space);
                }
                if found.is_empty()
                    && self
                        .family
                        .id
                        .eq(&foreword_grammars::family::FamilyId::Rust)
                {
                    found = self.through_globs(scope, name, space, Some(at));
                }
                if !found.is_empty() {
                    return found;
                }
            }
            in_function |= def.kind.is_function();
            hidden |= BindingFlags::SHALLOW;
            if matches!(def.kind, Kind::Function | Kind::Method) {
                hidden |= BindingFlags::VARIABLE;
            }
            scope.def = def.parent;
        }
    }

    pub fn bindings(&mut self, scope: DefRef, key: Key) -> &'s [Binding] {
        let facts = self.facts(scope.file);
        facts.bindings_of(scope.def, key).of(facts.bindings)
    }

    /// The same, for a search that looks at each of them.
    pub fn namesakes(&mut self, scope: DefRef, key: Key) -> &'s [Binding] {
        let all = self.bindings(scope, key);
        &all[..all.len().min(MAX_NAMESAKES)]
    }

    fn bound_in(
        &mut self,
        scope: DefRef,
        name: Name<'s>,
        space: Space,
        at: Tick,
        hidden: BindingFlags,
    ) -> Hits<'s> {
        let all = self.bindings(scope, name.key);
        let is_seen = |binding: &Binding| {
            binding.flags.contains(BindingFlags::LEXICAL) && !binding.flags.intersects(hidden)
        };
        self.in_force(scope.file, all, space, at, is_seen)
    }

    /// The bindings among `all` that can be the latest at the moment `at`, the newest first.
    pub fn in_force(
        &mut self,
        file: FileId,
        all: &'s [Binding],
        space: Space,
        at: Tick,
        is_seen: impl Fn(&Binding) -> bool,
    ) -> Hits<'s> {
        if all.is_empty() {
            return &[];
        }
        let mut found = self.list();
        // Bindings that start together are alternatives, as under `cfg`, or parts of one thing.
        let mut certain_from = None;
        let begun = &all[..all.partition_point(|binding| binding.from <= at)];
        for binding in begun.iter().rev().take(MAX_NAMESAKES) {
            if certain_from.is_some_and(|from| binding.from < from)
                || found.len() >= MAX_ASSIGNMENTS
            {
                break;
            }
            let is_certain = at < binding.until;
            if binding.space.intersects(space)
                && (is_certain || at >= binding.resumes)
                && is_seen(binding)
            {
                let before = found.len();
                self.follow(Hit::new(file, binding), space, &mut found);
                if is_certain && found.len() > before {
                    certain_from = Some(binding.from);
                }
            }
        }
        found.into_bump_slice()
    }

    /// A name that a function assigns anywhere is its own, even before that line.
    fn assigned_later(&mut self, scope: DefRef, name: Name<'s>, space: Space) -> Hits<'s> {
        let mut found = self.list();
        for binding in self.bindings(scope, name.key).iter().take(MAX_ASSIGNMENTS) {
            if binding.space.intersects(space) && !binding.flags.contains(BindingFlags::CONFINED) {
                self.follow(Hit::new(scope.file, binding), space, &mut found);
            }
        }
        found.into_bump_slice()
    }

    /// Adds `hit`, or what it stands for if it is an alias.
    pub fn follow(&mut self, hit: Hit<'s>, space: Space, found: &mut List<'s, Hit<'s>>) {
        let Hit::Bound { file, binding, .. } = hit else {
            return found.push(hit);
        };
        if !binding.flags.contains(BindingFlags::ALIAS) {
            return found.push(hit);
        }
        let named = match self.facts(file).expr(binding.value) {
            Expr::Name { .. } => self.remember_hits(Question::Expr(file, binding.value), |this| {
                this.hits(file, binding.value)
            }),
            _ => self.hits(file, binding.value),
        };
        let fits = |hit: &&Hit| match hit {
            Hit::Bound { binding, .. } => binding.space.intersects(space),
            Hit::Plain(Ty::Module(_)) => {
                !self
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Rust)
                    || space.contains(Space::TYPE)
            }
            Hit::Plain(_) => true,
        };
        found.extend(named.iter().filter(fits));
        // An import that leads nowhere still hides what lies further out.
        if named.is_empty()
            && !self
                .family
                .id
                .eq(&foreword_grammars::family::FamilyId::Rust)
        {
            found.push(Hit::Plain(Ty::Unknown));
        }
    }

    /// What a name means that nothing in its module binds.
    fn unbound(&mut self, module: DefRef, name: Name<'s>, space: Space) -> Hits<'s> {
        self.remember_hits(Question::Name(module, name.key, space), |this| {
            let locator = &this.world.locator;
            let is_stub = this.world.is_stub(module.file);
            if let Some(global) = (!is_stub)
                .then(|| locator.global(module.file, name, space))
                .flatten()
            {
                return this.plain(this.module(global));
            }
            let found = this.through_globs(module, name, space, Some(END));
            if !found.is_empty() {
                return found;
            }
            let found = if is_stub {
                &[]
            } else {
                this.ambient(module.file, name, space)
            };
            let found = if found.is_empty() {
                this.builtin(name, space)
            } else {
                found
            };
            match locator
                .outer_scope(module.file)
                .filter(|_| found.is_empty())
            {
                Some(file) => this.export(
                    DefRef {
                        file,
                        def: DefId::FILE,
                    },
                    name,
                    space,
                ),
                None => found,
            }
        })
    }

    /// The definitions that `file` sees with no import.
    pub fn ambient(&mut self, file: FileId, name: Name<'s>, space: Space) -> Hits<'s> {
        let mut found = self.list();
        for &(file, def) in self.world.locator.ambient(file, name, space) {
            let all = self.bindings(DefRef { file, def }, name.key).iter();
            let defined = all
                .filter(|binding| binding.space.intersects(space) && binding.def.get().is_some());
            found.extend(defined.map(|binding| Hit::new(file, binding)));
        }
        found.into_bump_slice()
    }

    pub fn builtin(&mut self, name: Name<'s>, space: Space) -> Hits<'s> {
        let found = if self.world.stubs.is_empty() {
            &[]
        } else {
            self.in_stub(0, name, space)
        };
        if found.is_empty() && self.world.standard_names.contains(&name.key) {
            return self.plain(self.library(name.text, true));
        }
        found
    }
}
