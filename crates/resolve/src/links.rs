//! Turns what a file's references mean into edges.

use super::members::MemberQuery;
use super::session::Session;
use super::ty::{DefRef, Hit, Hits, Sort, Ty};
use foreword_grammars::family::{MODULE_VALUE, Module};
use foreword_graph::facts::*;
use foreword_graph::links::{FileLinks, Link, Located};
use foreword_graph::{DefFlags, EdgeKind, FileFlags, FileId, Kind, Origin};
use rustc_hash::FxHashSet;

/// A call with more possible targets than this is ambiguous.
const MAX_TARGETS: usize = 4;

#[derive(Default)]
struct Edges {
    list: Vec<Link>,
    /// Only the first use of a symbol by another is kept.
    uses: FxHashSet<(DefId, DefRef)>,
    source: DefId,
    reference: RefId,
}

impl Edges {
    fn add(&mut self, kind: EdgeKind, target: DefRef) {
        if kind != EdgeKind::Uses || self.uses.insert((self.source, target)) {
            self.list.push(Link {
                source: self.source,
                reference: self.reference,
                kind,
                file: target.file,
                target: target.def,
            });
        }
    }
}

impl<'s> Session<'s> {
    pub fn link(&mut self) -> FileLinks {
        let (file, mut edges, mut unresolved) = (self.file, Edges::default(), Vec::new());
        let facts = self.facts(file);
        let imports: Vec<_> = facts
            .imports
            .iter()
            .map(|import| self.located(import))
            .collect();
        let reexports = self.reexports(&imports);
        for (index, reference) in facts.refs.iter().enumerate() {
            self.refuel();
            (edges.source, edges.reference) = (reference.owner, RefId::at(index));
            let kind = match reference.role {
                Role::Call => {
                    let is_known = self.link_call(reference.expr, &mut edges);
                    if !is_known && facts.last_name(reference.expr).get().is_some() {
                        unresolved.push(edges.reference);
                    }
                    continue;
                }
                Role::Use | Role::Reads => EdgeKind::Uses,
                Role::Import => EdgeKind::Imports,
                Role::Extends => EdgeKind::Extends,
                Role::Implements => EdgeKind::Implements,
                Role::Attaches => EdgeKind::Attaches,
            };
            let hits = self.hits(file, without_arguments(facts, reference.expr));
            for target in self.symbols(hits) {
                if kind != EdgeKind::Uses
                    || target
                        != (DefRef {
                            file,
                            def: reference.owner,
                        })
                {
                    edges.add(kind, target);
                }
            }
        }
        edges.reference = RefId::NONE;
        for (id, def) in facts
            .symbols()
            .filter(|(_, def)| matches!(def.kind, Kind::Method | Kind::Property))
        {
            self.refuel();
            edges.source = id;
            self.link_overrides(def, &mut edges);
        }
        let source = &self.world.sources[file.index()];
        let mut flags = foreword_grammars::file_flags(source.path, source.language);
        if self.world.locator.is_test(file) {
            flags |= FileFlags::TEST;
        }
        let mut links = FileLinks {
            flags,
            edges: edges.list,
            imports,
            reexports,
            unresolved,
            ..FileLinks::default()
        };
        if !self.family.frameworks.is_empty() {
            self.trace_routes(&mut links);
        }
        FileLinks {
            consulted: self.consulted(),
            ..links
        }
    }

    /// The symbols of the repository among `hits`.
    fn symbols(&mut self, hits: Hits<'s>) -> super::session::List<'s, DefRef> {
        let mut places = self.list();
        for place in hits.iter().filter_map(Hit::place) {
            if self.is_symbol(place)
                && !places.contains(&place)
                && !self.is_redundant_overload(place)
            {
                places.push(place);
            }
        }
        places
    }

    fn is_symbol(&mut self, place: DefRef) -> bool {
        !self.world.is_stub(place.file) && self.kind(place).is_symbol()
    }

    /// Adds the edges of a call, and tells whether its target is known, here or in a library.
    fn link_call(&mut self, call: ExprId, edges: &mut Edges) -> bool {
        let file = self.file;
        let Some((callee, args)) = self.call_parts(file, call) else {
            return false;
        };
        let callee = without_arguments(self.facts(file), callee);
        let mut hits = self.callee_hits(callee, args);
        if let [Hit::Plain(Ty::Module(module))] = *hits {
            hits = self.export(module, MODULE_VALUE, Space::VALUE);
        }
        let (mut targets, mut is_known) = (self.list::<(EdgeKind, DefRef)>(), false);
        for &hit in hits {
            is_known |= self.targets(hit, &mut targets);
        }
        if self.is_exhausted() {
            return false;
        }
        let mut seen = FxHashSet::default();
        if targets.len() > 1 {
            targets.retain(|target| seen.insert(*target));
        }
        let called = targets
            .iter()
            .filter(|(kind, _)| *kind == EdgeKind::Calls)
            .count();
        let is_ambiguous = called > 1
            && (called > MAX_TARGETS
                || self
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Rust)
                    && !self.are_alternatives(hits));
        for (kind, target) in targets {
            edges.add(
                if is_ambiguous && kind == EdgeKind::Calls {
                    EdgeKind::Candidate
                } else {
                    kind
                },
                target,
            );
        }
        is_known && !is_ambiguous
    }

    fn targets(
        &mut self,
        hit: Hit<'s>,
        targets: &mut super::session::List<'s, (EdgeKind, DefRef)>,
    ) -> bool {
        let mut is_variable = false;
        if let Some(place) = hit.place() {
            let kind = self.kind(place);
            if self.world.is_stub(place.file) || self.is_redundant_overload(place) {
                return true;
            }
            if kind.is_function() || kind == Kind::Macro {
                targets.extend(kind.is_symbol().then_some((EdgeKind::Calls, place)));
                return true;
            }
            is_variable = matches!(kind, Kind::Variable | Kind::Constant);
            targets.extend(is_variable.then_some((EdgeKind::Calls, place)));
        }
        // A module's variable is what is called, and the function that it holds is only used.
        let held = if is_variable {
            EdgeKind::Uses
        } else {
            EdgeKind::Calls
        };
        // A field may be given another function from anywhere, so only variables are followed.
        let is_field = matches!(hit, Hit::Bound { env: [_, ..], .. });
        let ty = self.type_of_hit(hit);
        let mut is_known = is_variable;
        for &option in ty.options() {
            is_known |= match option {
                Ty::Function(function, ..) if !is_field && self.is_symbol(function) => {
                    targets.push((held, function));
                    true
                }
                Ty::Function(function, ..) => {
                    self.kind(function) == Kind::Closure || self.world.is_stub(function.file)
                }
                Ty::Meta(&instance @ (Ty::Instance(shape, _) | Ty::SelfOf(shape))) => {
                    let class = self
                        .parent(shape)
                        .filter(|_| self.kind(shape) == Kind::Variant)
                        .unwrap_or(shape);
                    if self.is_symbol(class) {
                        targets.push((EdgeKind::Instantiates, class));
                        let constructor = self.constructor(self.file, instance);
                        targets.extend(
                            self.symbols(constructor)
                                .into_iter()
                                .map(|method| (EdgeKind::Calls, method)),
                        );
                    }
                    true
                }
                Ty::Instance(..) | Ty::SelfOf(_)
                    if !self
                        .family
                        .id
                        .eq(&foreword_grammars::family::FamilyId::Rust) =>
                {
                    let method = self.member(self.file, option, self.family.call, Space::VALUE);
                    let methods = self.symbols(method);
                    targets.extend(methods.iter().map(|&method| (EdgeKind::Uses, method)));
                    !methods.is_empty()
                }
                Ty::Library(library) => library.sort != Sort::Instance,
                _ => false,
            };
        }
        is_known
    }

    /// Links a method to the nearest one that it overrides or implements, through each base.
    fn link_overrides(&mut self, method: &Def, edges: &mut Edges) {
        let file = self.file;
        let (owner, name) = (
            DefRef {
                file,
                def: method.parent,
            },
            self.facts(file).name(method.name),
        );
        if self.family.constructors.contains(&name)
            || method
                .flags
                .intersects(DefFlags::OVERLOAD | DefFlags::SETTER)
        {
            return;
        }
        let owner_def = self.def(owner);
        let bases = match owner_def.kind {
            Kind::Object => self
                .arena
                .alloc([self.eval_remembered(file, owner_def.context)]),
            _ => self.bases(owner),
        };
        for &base in bases {
            let on_instance = !method.flags.contains(DefFlags::STATIC);
            let sought = MemberQuery {
                file,
                name,
                space: Space::VALUE,
                receiver: base,
                on_instance,
            };
            let inherited = match base {
                Ty::Instance(class, env) => self.in_class(class, env, sought, true),
                _ => self.lookup(base, sought),
            };
            for target in self.symbols(inherited) {
                if target != owner.with(edges.source) && self.kind(target).is_function() {
                    edges.add(EdgeKind::Overrides, target);
                }
            }
        }
    }

    /// The module that an import leads to: the item if that is one, or else the one that holds it.
    fn located(&mut self, import: &Import) -> Located {
        self.refuel();
        let (file, facts) = (self.file, self.facts(self.file));
        let mut expr = import.expr;
        let is_path = self
            .family
            .id
            .eq(&foreword_grammars::family::FamilyId::Rust);
        loop {
            let hits = self.hits(file, expr);
            let module = hits.iter().find_map(|hit| match *hit {
                Hit::Plain(ty) => Some(ty),
                _ => hit
                    .place()
                    .filter(|&place| {
                        is_path && self.world.facts(place.file).def(place.def).kind == Kind::Module
                    })
                    .map(Ty::Module),
            });
            let is_root = !matches!(facts.expr(expr), Expr::Member { .. });
            // A module that another one only imports is not what the statement depends on.
            let is_own = is_root || is_path || self.is_child(expr);
            let found = match module {
                Some(Ty::Module(module)) if !self.world.is_stub(module.file) && is_own => {
                    Some((Origin::Internal, module.file))
                }
                Some(Ty::Folder(_)) => Some((Origin::Internal, FileId::NONE)),
                Some(Ty::Library(library)) if is_root => Some((
                    if library.is_standard {
                        Origin::Stdlib
                    } else {
                        Origin::External
                    },
                    FileId::NONE,
                )),
                _ if is_root && !hits.is_empty() => Some((Origin::Internal, file)),
                _ => None,
            };
            match (found, facts.expr(expr)) {
                (Some((origin, file)), _) => return Located { origin, file },
                (None, Expr::Member { base, .. }) => expr = base,
                _ => return Located::default(),
            }
        }
    }

    fn is_child(&mut self, member: ExprId) -> bool {
        let facts = self.facts(self.file);
        let Expr::Member { base, name, .. } = facts.expr(member) else {
            return false;
        };
        match self.eval(self.file, base) {
            Ty::Module(parent) => !self
                .child(Module::Scope(parent.file, parent.def), facts.name(name))
                .is_empty(),
            parent => matches!(parent, Ty::Folder(_)),
        }
    }
}

fn without_arguments(facts: &Facts, mut expr: ExprId) -> ExprId {
    while let Expr::Apply { base, .. } | Expr::Index { base, .. } = facts.expr(expr) {
        expr = base;
    }
    expr
}
