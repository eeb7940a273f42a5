//! Finds what a bare name means: in the scopes around it, then among the language's own names.

use super::modules::GlobViewpoint;
use super::resolver::{List, MemoKey, Resolver};
use super::ty::{DefRef, Hit, Hits, Library, Ty};
use foreword_graph::facts::{
    Binding, BindingFlags, Expr, ExprId, Exprs, Key, NEVER, Name, Space, Tick,
};
use foreword_graph::{DefFlags, FileId, Kind};

/// The moment at which a scope has run to its end.
pub const END: Tick = NEVER - 1;

/// How many assignments of one name are followed.
pub const MAX_ASSIGNMENTS: usize = 16;

/// How many bindings of one name in one scope are looked at.
const MAX_NAMESAKES: usize = 512;

impl<'s> Resolver<'s> {
    /// The meanings of a name or a member. Any other expression gives one hit with its type.
    pub fn hits(&mut self, file: FileId, id: ExprId) -> Hits<'s> {
        let facts = self.facts(file);
        match facts.expr(id) {
            Expr::Name {
                name,
                space,
                scope,
                at,
            } => self.name(DefRef::new(file, scope), facts.name(name), space, at),
            Expr::Builtin { name } => {
                self.builtin(facts.name(name), Space::TYPE | Space::GENERIC_TYPES)
            }
            Expr::Import(import) if let Some(packaged) = self.packaged => self
                .memoize_hits(MemoKey::Expr(file, id), |this| {
                    packaged.imported(this, file, &facts.imports[import.index()])
                }),
            Expr::Member { base, name, space } => {
                self.memoize_hits(MemoKey::Expr(file, id), |this| {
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

    /// What a name means that stands in the scope `start` at the moment `at`.
    pub fn name(&mut self, start: DefRef, name: Name<'s>, space: Space, mut at: Tick) -> Hits<'s> {
        let facts = self.facts(start.file);
        let mut scope = start;
        let mut is_in_function = false;
        // Bindings with one of these flags cannot be seen from `start`.
        let mut hidden = BindingFlags::empty();

        loop {
            let def = facts.def(scope.def);
            let is_module = def.kind == Kind::File || def.flags.contains(DefFlags::OPAQUE);
            if is_module {
                break;
            }

            if def.bindings.len > 0 || def.bases != Exprs::default() {
                let mut hits = self.bound_in(scope, name, space, at, hidden);
                if hits.is_empty() {
                    hits = self
                        .semantics
                        .name_without_binding(self, scope, name, space, at);
                }
                if !hits.is_empty() {
                    return hits;
                }
            }

            is_in_function |= def.kind.is_function();
            hidden |= BindingFlags::SHALLOW;
            if matches!(def.kind, Kind::Function | Kind::Method) {
                hidden |= BindingFlags::VARIABLE;
            }
            scope = scope.with(def.parent);
        }

        if is_in_function && self.semantics.functions_see_finished_module() {
            at = END;
        }
        let hits = self.bound_in(scope, name, space, at, hidden);
        if !hits.is_empty() {
            return hits;
        }
        self.memoize_hits(MemoKey::UnboundName(scope, name.key, space), |this| {
            this.unbound_name(scope, name, space)
        })
    }

    /// The bindings of one name in one scope, oldest first.
    pub fn bindings(&mut self, scope: DefRef, key: Key) -> &'s [Binding] {
        let facts = self.facts(scope.file);
        facts.bindings_of(scope.def, key).of(facts.bindings)
    }

    /// The first few of those, for a search that looks at each of them.
    pub fn namesakes(&mut self, scope: DefRef, key: Key) -> &'s [Binding] {
        let all = self.bindings(scope, key);
        self.first_of(all, MAX_NAMESAKES)
    }

    fn bound_in(
        &mut self,
        scope: DefRef,
        name: Name<'s>,
        space: Space,
        at: Tick,
        hidden: BindingFlags,
    ) -> Hits<'s> {
        let bindings = self.bindings(scope, name.key);
        self.in_force(scope.file, bindings, space, at, |binding| {
            binding.flags.contains(BindingFlags::LEXICAL) && !binding.flags.intersects(hidden)
        })
    }

    /// The visible `bindings` that can be the latest at the moment `at`, the newest first.
    pub fn in_force(
        &mut self,
        file: FileId,
        bindings: &'s [Binding],
        space: Space,
        at: Tick,
        is_visible: impl Fn(&Binding) -> bool,
    ) -> Hits<'s> {
        if bindings.is_empty() {
            return &[];
        }

        let mut hits = self.list();
        // A binding that is certain hides the older ones. Those that start at the same moment still
        // count: they are variants for different builds, or parts of one thing.
        let mut certain_from = None;
        let begun = &bindings[..bindings.partition_point(|binding| binding.from <= at)];
        for (age, binding) in begun.iter().rev().enumerate() {
            let is_hidden = certain_from.is_some_and(|from| binding.from < from);
            if is_hidden {
                break;
            }
            if age == MAX_NAMESAKES || hits.len() >= MAX_ASSIGNMENTS {
                self.cut_short();
                break;
            }

            let is_certain = at < binding.until;
            let is_possible = is_certain || at >= binding.resumes;
            if is_possible && binding.space.intersects(space) && is_visible(binding) {
                let before = hits.len();
                self.follow_alias(Hit::new(file, binding), space, &mut hits);
                if is_certain && hits.len() > before {
                    certain_from = Some(binding.from);
                }
            }
        }
        hits.into_bump_slice()
    }

    /// Adds `hit` to `hits`, or what it stands for if it is an alias.
    pub fn follow_alias(&mut self, hit: Hit<'s>, space: Space, hits: &mut List<'s, Hit<'s>>) {
        let (file, target) = match hit {
            Hit::Bound { file, binding, .. } if binding.flags.contains(BindingFlags::ALIAS) => {
                (file, binding.value)
            }
            _ => {
                hits.push(hit);
                return;
            }
        };

        let aliased = match self.facts(file).expr(target) {
            // Memoizing ends a cycle of aliases. `hits` does so itself for other expressions.
            Expr::Name { .. } => {
                self.memoize_hits(MemoKey::Expr(file, target), |this| this.hits(file, target))
            }
            _ => self.hits(file, target),
        };
        let is_in_space = |hit: &&Hit| match hit {
            Hit::Bound { binding, .. } => binding.space.intersects(space),
            Hit::Plain(Ty::Module(_)) => {
                space.contains(Space::TYPE) || self.semantics.modules_are_values()
            }
            Hit::Plain(_) => true,
        };
        hits.extend(aliased.iter().filter(is_in_space));

        if aliased.is_empty() && self.semantics.dead_import_hides_name() {
            hits.push(Hit::Plain(Ty::Unknown));
        }
    }

    /// What a name means that nothing in its module binds. The first of these that has it counts:
    /// the locator's global modules, glob imports, ambient definitions, a framework's imports,
    /// built-in names, and the file's outer scope.
    fn unbound_name(&mut self, module: DefRef, name: Name<'s>, space: Space) -> Hits<'s> {
        if let Some(packaged) = self.packaged {
            return packaged.unbound_name(self, module.file, name, space);
        }
        let is_source = !self.is_in_stub(module);

        if is_source && let Some(global) = self.world.global(module.file, name, space) {
            return self.plain(self.type_of_module(global));
        }

        let mut hits = self.through_globs(module, name, space, GlobViewpoint::Inside(END));
        if hits.is_empty() && is_source {
            hits = self.ambient(module.file, name, space);
        }
        if hits.is_empty() && is_source {
            hits = self.auto_imported(module.file, name, space);
        }
        if hits.is_empty() {
            hits = self.builtin(name, space);
        }
        if hits.is_empty()
            && let Some(outer) = self.world.outer_scope(module.file)
        {
            hits = self.export(DefRef::top_of(outer), name, space);
        }
        hits
    }

    /// The definitions that `file` sees with no import.
    pub fn ambient(&mut self, file: FileId, name: Name<'s>, space: Space) -> Hits<'s> {
        let mut hits = self.list();
        for &(declaring_file, scope) in self.world.ambient(file, name, space) {
            for binding in self.bindings(DefRef::new(declaring_file, scope), name.key) {
                if binding.space.intersects(space) && binding.def.get().is_some() {
                    hits.push(Hit::new(declaring_file, binding));
                }
            }
        }
        hits.into_bump_slice()
    }

    /// What a framework imports into `file` under `name`.
    fn auto_imported(&mut self, file: FileId, name: Name<'s>, space: Space) -> Hits<'s> {
        // To its own module, a component is a value.
        let exported_in = if space.contains(Space::COMPONENT) {
            Space::VALUE
        } else {
            space
        };
        for import in self.world.auto_imports(file, name, space) {
            let module = self.type_of_module(import.module);
            let hits = self.member(file, module, import.name, exported_in);
            if !hits.is_empty() {
                return hits;
            }
        }
        &[]
    }

    /// A name of the language's own library.
    pub fn builtin(&mut self, name: Name<'s>, space: Space) -> Hits<'s> {
        let declared = match self.world.builtins_stub() {
            Some(stub) => self.at_top_of_stub(stub, name, space),
            None => &[],
        };
        if declared.is_empty() && self.world.is_standard_name(name.key) {
            return self.plain(self.library(Library::standard(name.text)));
        }
        declared
    }
}
