//! Finds what a name or a member means.

use super::table::{Entry, Imported, Space, Table, language_of};
use foreword_grammars::query_based::{Beyond, Description};
use foreword_graph::facts::{
    self, BindingFlags, BindingId, Def, DefId, Expr, ExprId, Facts, ImportId, Key, Name, Tick,
};
use foreword_graph::{DefFlags, FileId, Kind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// How deeply lookups may nest, and how many one reference may take.
const MAX_DEPTH: u32 = 48;
const MAX_STEPS: u32 = 4000;

/// A name with more declarations in one place, or bindings in one scope, has no certain meaning.
pub const MAX_NAMESAKES: usize = 128;

/// The work on one file.
pub struct Lookup<'t> {
    pub table: &'t Table<'t>,
    pub file: FileId,
    pub language: &'static Description,
    pub consulted: FxHashSet<FileId>,
    /// The files whose declarations this one sees, in a language that needs imports.
    pub included: Option<FxHashMap<FileId, bool>>,
    pub visible: FxHashMap<(Space, Key), Rc<[Entry]>>,
    pub bases: FxHashMap<Space, Rc<[Option<Space>]>>,
    /// Whether a type implements an interface.
    pub implemented: FxHashMap<(Space, Space), bool>,
    depth: u32,
    steps: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Unknown,
    /// A namespace, or a type used as one.
    Namespace(Space),
    Instance(Space),
    /// The bases of a type, and whether on an instance.
    Bases(Space, bool),
    /// At least one.
    Declared(Vec<Entry>),
}

/// What a name is sought as.
#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    Type,
    /// A variable, a type or a namespace.
    Operand,
    /// With the number of arguments, if it is known.
    Callee(Option<usize>),
}

#[derive(Clone, Copy)]
pub struct Sought<'t> {
    pub name: Name<'t>,
    pub want: Want,
    /// In a language that separates statics.
    pub on_instance: bool,
}

impl<'t> Lookup<'t> {
    pub fn new(table: &'t Table<'t>, file: FileId) -> Self {
        Self {
            table,
            file,
            language: language_of(&table.sources[file.index()]),
            consulted: FxHashSet::default(),
            included: None,
            visible: FxHashMap::default(),
            bases: FxHashMap::default(),
            implemented: FxHashMap::default(),
            depth: 0,
            steps: 0,
        }
    }

    pub fn facts(&mut self, file: FileId) -> Facts<'t> {
        if file != self.file {
            self.consulted.insert(file);
        }
        self.table.facts(file)
    }

    /// None for a variable without a definition of its own.
    pub fn def(&mut self, entry: Entry) -> Option<&'t Def> {
        let facts = self.facts(entry.file);
        (entry.binding == BindingId::NONE).then(|| facts.def(entry.def))
    }

    pub fn kind(&mut self, entry: Entry) -> Kind {
        self.def(entry).map_or(Kind::Variable, |def| def.kind)
    }

    pub fn space(&self, file: FileId, def: DefId) -> Space {
        self.table.files[file.index()].spaces[def.index()]
    }

    /// The type that each extension in the file extends. One of a library has a space all the same.
    pub fn extended_types(mut self) -> FxHashMap<DefId, Space> {
        let (file, facts) = (self.file, self.table.facts(self.file));
        let blocks = facts.symbols().filter(|(_, def)| def.kind == Kind::Impl);
        let space = |(id, def): (DefId, &Def)| {
            let meaning = self.reference(def.ty, Want::Type);
            let assumed = self.space(file, def.parent).child(facts.text(def.name));
            (id, self.type_space(meaning).unwrap_or(assumed))
        };
        blocks.map(space).collect()
    }

    /// Starts on an expression of this file, with a full allowance.
    pub fn reference(&mut self, expr: ExprId, want: Want) -> Meaning {
        self.refuel();
        self.eval(self.file, expr, want)
    }

    pub fn refuel(&mut self) {
        self.steps = 0;
    }

    pub fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == MAX_DEPTH || self.steps == MAX_STEPS {
            return None;
        }
        (self.depth, self.steps) = (self.depth + 1, self.steps + 1);
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub fn eval(&mut self, file: FileId, id: ExprId, want: Want) -> Meaning {
        self.step(|this| this.compute(file, id, want))
            .unwrap_or(Meaning::Unknown)
    }

    fn compute(&mut self, file: FileId, id: ExprId, want: Want) -> Option<Meaning> {
        let facts = self.facts(file);
        match facts.expr(id) {
            Expr::Name {
                name, scope, at, ..
            } => self.name(file, scope, facts.name(name), at, want),
            Expr::Member { base, name, .. } => {
                let base = self.eval(
                    file,
                    base,
                    if want == Want::Type {
                        want
                    } else {
                        Want::Operand
                    },
                );
                self.member(base, facts.name(name), want)
            }
            Expr::Call { callee, args } => {
                let callee = self.eval(file, callee, Want::Callee(count(facts, args)));
                let Meaning::Declared(mut entries) = callee else {
                    return None;
                };
                self.keep_labelled(&mut entries, &labels(facts, args));
                entries.first()?;
                // A bare name that was taken for a call has turned out to be a variable.
                if self.language.rebinds && self.def(entries[0]).is_none() {
                    return Some(Meaning::Declared(entries));
                }
                let (first, def) = (entries[0], self.def(entries[0])?);
                if def.kind == Kind::Type {
                    return self
                        .type_space(Meaning::Declared(entries))
                        .map(Meaning::Instance);
                }
                let results: Vec<_> = entries.iter().map(|&it| self.declared_type(it)).collect();
                match def.kind.is_class_like() {
                    true => Some(Meaning::Instance(self.space(first.file, first.def))),
                    false => results[0]
                        .filter(|_| {
                            def.kind.is_function() && results.iter().all(|it| *it == results[0])
                        })
                        .map(Meaning::Instance),
                }
            }
            Expr::New { callee, .. } => {
                let class = self.eval(file, callee, Want::Type);
                self.type_space(class).map(Meaning::Instance)
            }
            Expr::Receiver(scope) | Expr::Super(scope) => {
                let (class, on_instance) = self.class_around(file, scope)?;
                Some(match facts.expr(id) {
                    Expr::Super(_) => Meaning::Bases(class, on_instance),
                    _ if on_instance && want != Want::Type => Meaning::Instance(class),
                    _ => Meaning::Namespace(class),
                })
            }
            Expr::Ancestor { .. } => Some(Meaning::Namespace(Space::top(self.language))),
            Expr::Import(import) => self.import(file, import, want),
            _ => None,
        }
    }

    /// The nearest type, and whether the code there runs on an instance.
    fn class_around(&mut self, file: FileId, mut scope: DefId) -> Option<(Space, bool)> {
        let (facts, mut on_instance) = (self.facts(file), false);
        loop {
            let def = facts.def(scope);
            if has_members(def.kind) {
                return Some((self.space(file, scope), on_instance));
            }
            if def.kind == Kind::Module && self.language.isolates_modules {
                return Some((self.space(file, scope), false));
            }
            on_instance = def.kind.is_function() && !def.flags.contains(DefFlags::STATIC);
            scope = def.parent.get()?;
        }
    }

    pub fn import(&mut self, file: FileId, id: ImportId, want: Want) -> Option<Meaning> {
        match *self.table.files[file.index()].imports.get(id.index())? {
            Imported::Package(space) => return Some(Meaning::Namespace(space)),
            // A file that is imported under a name stands for the variable that it declares itself as.
            Imported::File(other, _) => {
                let facts = self.facts(other);
                let name = facts.text(facts.def(DefId::FILE).qualifier);
                return Some(Meaning::Namespace(
                    self.space(other, DefId::FILE).child(name),
                ));
            }
            Imported::Neither => {}
        }
        let facts = self.facts(file);
        let import = &facts.imports[id.index()];
        let names: Vec<_> = facts.text(import.path).split('.').map(Name::new).collect();
        let (last, leading) = names.split_last()?;
        if let [first, rest @ ..] = &names[..]
            && self.language.this.contains(&first.text)
        {
            let own = Meaning::Namespace(self.class_around(file, import.scope)?.0);
            return rest
                .iter()
                .try_fold(own, |base, name| self.member(base, *name, Want::Type));
        }
        let is_relative = self.language.beyond == Beyond::OuterNamespaces;
        let own = is_relative.then(|| self.space(file, import.scope));
        let table = self.table;
        let around = std::iter::successors(own, |space| table.outer.get(space).copied());
        around.chain([Space::top(self.language)]).find_map(|start| {
            let step = |base, name: &Name<'t>| self.member(base, *name, Want::Type);
            let base = leading.iter().try_fold(Meaning::Namespace(start), step)?;
            self.member(base, *last, want)
        })
    }

    /// Nothing if no scope has the name, and `Unknown` if one has it but tells no more.
    fn name(
        &mut self,
        file: FileId,
        start: DefId,
        name: Name<'t>,
        at: Tick,
        want: Want,
    ) -> Option<Meaning> {
        let (facts, language) = (self.facts(file), self.language);
        let on_instance = self.class_around(file, start).is_some_and(|(_, it)| it);
        let mut sought = Sought {
            name,
            want,
            on_instance,
        };
        let scopes = || std::iter::successors(Some(start), |&it| facts.def(it).parent.get());
        for scope in scopes() {
            let (def, space) = (facts.def(scope), self.space(file, scope));
            if let Some(found) = self.bound(file, scope, name, at, want, scope == start) {
                return Some(found);
            }
            if has_members(def.kind) && language.implies_this {
                if let Some(found) = self.inherited(space, sought) {
                    return Some(found);
                }
                // A base from a library may have any member, so that only a type is still certain.
                if language.separates_statics
                    || language.root_members.contains(&name.text)
                    || self.has_unknown_base(space)
                {
                    sought.want = Want::Type;
                }
            } else if !has_members(def.kind)
                && let Some(found) = self.declared(space, sought)
                && !self.is_only_named_after(file, scope, name, &found)
            {
                return Some(found);
            }
            let end = def.parent.get().map(|parent| self.space(file, parent));
            let mut outer = Some(space).filter(|_| language.beyond == Beyond::OuterNamespaces);
            while let Some(&next) = outer
                .and_then(|it| self.table.outer.get(&it))
                .filter(|&&it| Some(it) != end)
            {
                if let Some(found) = self.declared(next, sought) {
                    return Some(found);
                }
                outer = Some(next);
            }
            if let Some(found) = self.through_globs(file, scope, sought) {
                return Some(found);
            }
            if language.isolates_modules && matches!(def.kind, Kind::Module | Kind::Impl) {
                sought.want = Want::Type;
            }
        }
        let found = self.declared(Space::top(language), sought)?;
        let is_reached = match (language.beyond, &found) {
            (Beyond::TopNamespaces, Meaning::Namespace(_)) | (Beyond::Top, _) => true,
            (Beyond::TopFunctions, Meaning::Declared(entries)) => {
                self.kind(entries[0]).is_function()
            }
            _ => false,
        };
        is_reached.then_some(found)
    }

    /// Whether `found` is a module such as `A.B`, which is not defined inside the `A` at `scope`.
    fn is_only_named_after(
        &mut self,
        file: FileId,
        scope: DefId,
        name: Name,
        found: &Meaning,
    ) -> bool {
        let facts = self.facts(file);
        let is_inside = |def: &Def| {
            def.parent == scope && facts.text(def.name).split('.').next() == Some(name.text)
        };
        self.language.isolates_modules
            && scope != DefId::FILE
            && matches!(found, Meaning::Namespace(_))
            && !facts.defs.iter().any(is_inside)
    }

    /// A local variable, a type parameter or an import.
    fn bound(
        &mut self,
        file: FileId,
        scope: DefId,
        name: Name,
        at: Tick,
        want: Want,
        is_own: bool,
    ) -> Option<Meaning> {
        let facts = self.facts(file);
        let span = facts.bindings_of(scope, name.key);
        let all = span.of(facts.bindings);
        if all.len() > MAX_NAMESAKES {
            return Some(Meaning::Unknown);
        }
        let (index, binding) = all.iter().enumerate().rfind(|(_, it)| {
            let is_variable = !it.space.contains(facts::Space::TYPE);
            it.flags.contains(BindingFlags::LEXICAL)
                && (it.from..it.until).contains(&at)
                && !(is_variable && (want == Want::Type || self.language.rebinds && !is_own))
        })?;
        Some(if binding.flags.contains(BindingFlags::ALIAS) {
            self.eval(file, binding.value, want)
        } else if binding.space.contains(facts::Space::TYPE) {
            Meaning::Unknown
        } else {
            let is_rebound = self.language.rebinds && all.len() > 1;
            let binding = BindingId::at(span.start as usize + index);
            let entry = Entry {
                file,
                def: scope,
                binding,
            };
            Meaning::Declared(vec![entry; 1 + usize::from(is_rebound)])
        })
    }

    fn through_globs(&mut self, file: FileId, scope: DefId, sought: Sought<'t>) -> Option<Meaning> {
        let facts = self.facts(file);
        let mut found = None;
        for glob in facts.bindings_of(scope, Key::GLOB).of(facts.bindings) {
            let imported = self.eval(file, glob.value, Want::Type);
            let Some(space) = self.type_space(imported) else {
                continue;
            };
            found = match (found, self.declared(space, sought)) {
                (Some(one), Some(other)) if one != other => return Some(Meaning::Unknown),
                (one, other) => one.or(other),
            };
        }
        found
    }

    pub fn member(&mut self, base: Meaning, name: Name<'t>, want: Want) -> Option<Meaning> {
        let on = |on_instance| Sought {
            name,
            want,
            on_instance,
        };
        let (space, on_instance) = match base {
            Meaning::Unknown => return None,
            Meaning::Namespace(space) => (space, false),
            Meaning::Instance(space) => (space, true),
            // `super` runs a body. If the bases that are known have none, a library's base has it.
            Meaning::Bases(space, on_instance) => {
                let found = self.in_bases(space, on(on_instance))?;
                let Meaning::Declared(entries) = &found else {
                    return Some(found);
                };
                return self.has_body(entries).then_some(found);
            }
            Meaning::Declared(ref entries) if is_type(self.kind(entries[0])) => {
                (self.type_space(base)?, false)
            }
            Meaning::Declared(entries) => {
                let [only] = entries[..] else { return None };
                let space = self
                    .declared_type(only)
                    .or_else(|| self.own_members(only))?;
                let forwarder = self.language.forwarder.map(|name| Sought {
                    name: Name::new(name),
                    want: Want::Callee(None),
                    on_instance: true,
                });
                if forwarder.is_some_and(|it| self.inherited(space, it).is_some()) {
                    return None;
                }
                (space, true)
            }
        };
        self.inherited(space, on(on_instance))
    }

    /// The space of a variable that functions are defined on, as they are on a Lua table.
    fn own_members(&mut self, entry: Entry) -> Option<Space> {
        let def = self.def(entry).filter(|def| def.kind == Kind::Variable)?;
        let space = self
            .space(entry.file, def.parent)
            .child(self.facts(entry.file).text(def.name));
        let is_extended = |parts: &Vec<Entry>| parts.iter().all(|part| part.file == entry.file);
        let is_type = self.table.outer.contains_key(&space);
        (!is_type && self.table.parts.get(&space).is_some_and(is_extended)).then_some(space)
    }

    /// The type of a variable, or of what a function returns.
    fn declared_type(&mut self, entry: Entry) -> Option<Space> {
        let facts = self.facts(entry.file);
        let (ty, value) = match facts.bindings.get(entry.binding.index()) {
            Some(binding) => (binding.ty, binding.value),
            None => match facts.def(entry.def) {
                def if def.kind == Kind::Variable => (def.ty, def.returned),
                def => (def.ty, ExprId::NONE),
            },
        };
        if ty != ExprId::NONE {
            let ty = self.eval(entry.file, ty, Want::Type);
            return self.type_space(ty);
        }
        match self.eval(entry.file, value, Want::Operand) {
            Meaning::Instance(space) => Some(space),
            // A copy of another variable.
            Meaning::Declared(entries) if entries.len() == 1 && !is_type(self.kind(entries[0])) => {
                self.step(|this| this.declared_type(entries[0]))
            }
            _ => None,
        }
    }

    /// The space that a type or a namespace opens, through any alias.
    pub fn type_space(&mut self, meaning: Meaning) -> Option<Space> {
        let entries = match meaning {
            Meaning::Namespace(space) => return Some(space),
            Meaning::Declared(entries) => entries,
            _ => return None,
        };
        let entry = entries
            .iter()
            .copied()
            .find(|&it| self.kind(it).is_class_like())
            .unwrap_or(entries[0]);
        let def = self.def(entry).filter(|def| is_type(def.kind))?;
        if def.kind != Kind::Type || def.ty == ExprId::NONE {
            let facts = self.facts(entry.file);
            let named = self
                .space(entry.file, def.parent)
                .child(facts.text(def.name));
            return Some(if def.kind == Kind::Type {
                named
            } else {
                self.space(entry.file, entry.def)
            });
        }
        let target = self.eval(entry.file, def.ty, Want::Type);
        self.step(|this| this.type_space(target))
    }
}

/// The number of arguments, unless the extractor could not tell.
pub fn count(facts: Facts, args: facts::Exprs) -> Option<usize> {
    let args = facts.list(args);
    args.iter()
        .all(|&arg| arg == ExprId::NONE)
        .then_some(args.len())
}

/// The labels of the arguments, in a language that has them.
pub fn labels(facts: Facts<'_>, args: facts::Exprs) -> Vec<&str> {
    let label = |&arg: &ExprId| match facts.expr(arg) {
        Expr::Builtin { name } => Some(facts.text(name)),
        _ => None,
    };
    facts.list(args).iter().filter_map(label).collect()
}

pub fn is_type(kind: Kind) -> bool {
    kind.is_class_like() || kind == Kind::Type
}

pub fn has_members(kind: Kind) -> bool {
    kind.is_class_like() || matches!(kind, Kind::Impl | Kind::Object)
}
