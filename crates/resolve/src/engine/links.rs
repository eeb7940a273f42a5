//! Turns what a file's references mean into edges.

use super::calls::Arguments;
use super::members::MemberQuery;
use super::resolver::{List, Resolver};
use super::ty::{DefRef, Hit, Hits, LibraryKind, Ty};
use foreword_grammars::family::MODULE_VALUE;
use foreword_graph::facts::{DefId, Expr, ExprId, Facts, Ref, RefId, Role, Space};
use foreword_graph::links::{FileLinks, LinkedEdge};
use foreword_graph::{DefFlags, EdgeKind, FileFlags, Kind};
use rustc_hash::FxHashSet;

/// A call with more possible targets than this is ambiguous.
const MAX_TARGETS: usize = 4;

/// The edges of one file.
#[derive(Default)]
struct Edges {
    list: Vec<LinkedEdge>,
    /// Only the first use of a symbol by another is kept.
    uses: FxHashSet<(DefId, DefRef)>,
}

/// Where an edge starts.
#[derive(Clone, Copy)]
struct EdgeStart {
    source: DefId,
    /// None for an edge that comes from a definition as a whole.
    reference: RefId,
}

impl Edges {
    fn add(&mut self, start: EdgeStart, kind: EdgeKind, target: DefRef) {
        if kind == EdgeKind::Uses && !self.uses.insert((start.source, target)) {
            return;
        }
        self.list.push(LinkedEdge {
            source: start.source,
            reference: start.reference,
            kind,
            file: target.file,
            target: target.def,
        });
    }
}

/// The edges that one call may give.
type CallTargets<'s> = List<'s, (EdgeKind, DefRef)>;

impl<'s> Resolver<'s> {
    /// The links of the resolver's file, apart from its routes.
    pub fn link(&mut self) -> FileLinks {
        let facts = self.facts(self.file);
        let imports: Vec<_> = facts
            .imports
            .iter()
            .map(|import| self.locate_import(import))
            .collect();
        let reexports = self.reexports(&imports);

        let mut edges = Edges::default();
        let mut unresolved = Vec::new();
        for (index, reference) in facts.refs.iter().enumerate() {
            self.start_reference();
            let start = EdgeStart {
                source: reference.owner,
                reference: RefId::at(index),
            };
            let kind = match reference.role {
                Role::Call => {
                    let is_resolved =
                        self.link_call(reference.expr, start, &mut edges) && !self.is_cut_short();
                    // An unresolved call is kept by its name, so one without a name is dropped.
                    if !is_resolved && facts.last_name(reference.expr).get().is_some() {
                        unresolved.push(start.reference);
                    }
                    continue;
                }
                Role::ReadsField | Role::WritesField | Role::Initializes => continue,
                Role::Use | Role::Reads | Role::Assigns => EdgeKind::Uses,
                Role::Import => EdgeKind::Imports,
                Role::Extends => EdgeKind::Extends,
                Role::Implements => EdgeKind::Implements,
                Role::Attaches => EdgeKind::Attaches,
            };
            let is_ambiguous = self.link_mention(reference, kind, start, &mut edges);
            // No edge shows that a use is missing, so it is counted with the unresolved calls.
            let is_open = is_ambiguous || self.is_cut_short();
            if is_open && facts.last_name(reference.expr).get().is_some() {
                unresolved.push(start.reference);
            }
        }

        let mut flags = self.file_flags();
        for (id, def) in facts.symbols() {
            if matches!(def.kind, Kind::Method | Kind::Property) {
                self.start_reference();
                let edge_count = edges.list.len();
                self.link_overrides(DefRef::new(self.file, id), &mut edges);
                if self.is_cut_short() && edges.list.len() == edge_count {
                    flags |= FileFlags::EDGES_CUT;
                }
            }
        }

        let mut links = FileLinks {
            flags,
            edges: edges.list,
            imports,
            reexports,
            unresolved,
            ..FileLinks::default()
        };
        self.link_fields(&mut links);
        links
    }

    fn file_flags(&self) -> FileFlags {
        let source = self.world.source(self.file);
        let mut flags = foreword_grammars::file_flags(source.path, source.language);
        if self.world.is_test(self.file) {
            flags |= FileFlags::TEST;
        }
        flags
    }

    /// Adds the edges of a reference that is no call, and tells whether it is ambiguous.
    fn link_mention(
        &mut self,
        reference: &Ref,
        kind: EdgeKind,
        start: EdgeStart,
        edges: &mut Edges,
    ) -> bool {
        if let Some(named) = self.enum_behind_name(start.reference) {
            edges.add(start, kind, named);
            return false;
        }
        let named = without_type_arguments(self.facts(self.file), reference.expr);
        let hits = self.hits(self.file, named);
        let owner = DefRef::new(self.file, reference.owner);
        let targets = self.symbols_among(hits);
        let is_ambiguous = kind == EdgeKind::Uses
            && targets.len() > 1
            && self.packaged.is_some()
            && !self.semantics.may_run_each(self, hits);
        for target in targets {
            let kind = match kind {
                EdgeKind::Uses if target == owner => continue,
                // The name of a method with overloads, which is not called here.
                _ if is_ambiguous => EdgeKind::Candidate,
                EdgeKind::Extends if self.is_implemented(owner, target) => EdgeKind::Implements,
                kind => kind,
            };
            edges.add(start, kind, target);
        }
        is_ambiguous
    }

    /// Whether a base is an interface of what is none.
    fn is_implemented(&mut self, class: DefRef, base: DefRef) -> bool {
        self.semantics.bases_are_written_alike()
            && self.kind(base) == Kind::Interface
            && self.kind(class) != Kind::Interface
    }

    /// Adds the edges of a call, and tells whether its target is known, here or in a library.
    fn link_call(&mut self, call: ExprId, start: EdgeStart, edges: &mut Edges) -> bool {
        let Some((written, args)) = self.call_parts(self.file, call) else {
            return false;
        };
        let callee = without_type_arguments(self.facts(self.file), written);
        let mut hits = self.callee_hits(callee, args);
        if let [Hit::Plain(Ty::Module(module))] = *hits {
            hits = self.export(module, MODULE_VALUE, Space::VALUE);
        }

        let mut targets = self.list();
        let mut is_known = false;
        for &hit in hits {
            is_known |= self.add_call_targets(hit, args, &mut targets);
        }
        if self.is_exhausted() {
            return false;
        }
        if targets.len() > 1 {
            let mut seen = FxHashSet::default();
            targets.retain(|target| seen.insert(*target));
        }

        let called = targets
            .iter()
            .filter(|(kind, _)| *kind == EdgeKind::Calls)
            .count();
        let is_ambiguous =
            called > MAX_TARGETS || (called > 1 && !self.semantics.may_run_each(self, hits));
        // Go's `handlers[key](1)` looks like a call with a type argument.
        let may_be_indexed = self.packaged.is_some() && callee != written;
        for (kind, target) in targets {
            if may_be_indexed && self.kind(target) == Kind::Variable {
                edges.add(start, EdgeKind::Uses, target);
            } else if is_ambiguous && kind == EdgeKind::Calls {
                edges.add(start, EdgeKind::Candidate, target);
            } else {
                edges.add(start, kind, target);
            }
        }
        is_known && !is_ambiguous
    }

    /// Adds what calling one meaning of a callee leads to, and tells whether that is known.
    fn add_call_targets(
        &mut self,
        hit: Hit<'s>,
        args: Arguments<'s>,
        targets: &mut CallTargets<'s>,
    ) -> bool {
        let mut is_module_variable = false;
        if let Some(definition) = hit.definition() {
            let kind = self.kind(definition);
            if self.is_in_stub(definition) || self.is_redundant_overload(definition) {
                return true;
            }
            // What is called is the delegate that it holds.
            if kind == Kind::Property && self.packaged.is_some() {
                targets.push((EdgeKind::Uses, definition));
                return false;
            }
            // A file is called if it is a component.
            if kind.is_function() || matches!(kind, Kind::Macro | Kind::File) {
                if kind.is_symbol() {
                    targets.push((EdgeKind::Calls, definition));
                }
                return true;
            }
            if matches!(kind, Kind::Variable | Kind::Constant) {
                targets.push((EdgeKind::Calls, definition));
                is_module_variable = true;
            }
        }

        // A module's variable is what is called, and the function that it holds is only used.
        let edge_to_function = if is_module_variable {
            EdgeKind::Uses
        } else {
            EdgeKind::Calls
        };
        // A field may be given another function from anywhere, so only variables are followed.
        let is_field = matches!(hit, Hit::Bound { env, .. } if !env.is_empty())
            && !self.passes_variable_on(hit);

        let mut is_known = is_module_variable;
        for &option in self.type_of_hit(hit).options() {
            is_known |= match option {
                Ty::Function { function, .. } if !is_field && self.is_symbol(function) => {
                    targets.push((edge_to_function, function));
                    true
                }
                Ty::Function { function, .. } => {
                    self.kind(function) == Kind::Closure || self.is_in_stub(function)
                }
                Ty::Meta(
                    &instance @ (Ty::Instance(class_or_variant, _) | Ty::SelfOf(class_or_variant)),
                ) => {
                    self.add_instantiation(class_or_variant, instance, args, targets);
                    true
                }
                Ty::Instance(..) | Ty::SelfOf(_) if self.semantics.has_callable_objects() => {
                    let hits = self.member(self.file, option, self.family.call, Space::VALUE);
                    let methods = self.symbols_among(hits);
                    targets.extend(methods.iter().map(|&method| (EdgeKind::Uses, method)));
                    !methods.is_empty()
                }
                Ty::Library(library) => library.kind != LibraryKind::Instance,
                _ => false,
            };
        }
        is_known
    }

    /// Whether a member is an object literal's entry for a variable, as a hook's `{ save }` is.
    fn passes_variable_on(&mut self, hit: Hit<'s>) -> bool {
        let Hit::Bound { file, binding, .. } = hit else {
            return false;
        };
        let facts = self.facts(file);
        facts.def(binding.scope).kind == Kind::Object
            && matches!(facts.expr(binding.value), Expr::Name { name, .. } if name == binding.name)
    }

    fn add_instantiation(
        &mut self,
        class_or_variant: DefRef,
        instance: Ty<'s>,
        args: Arguments<'s>,
        targets: &mut CallTargets<'s>,
    ) {
        let class = self.class_of(class_or_variant);
        if !self.is_symbol(class) {
            return;
        }
        targets.push((EdgeKind::Instantiates, class));
        let hits = self.constructor_for(instance, args);
        for constructor in self.symbols_among(hits) {
            targets.push((EdgeKind::Calls, constructor));
        }
    }

    /// Links a method to the nearest one that it overrides or implements, through each base.
    fn link_overrides(&mut self, method: DefRef, edges: &mut Edges) {
        if let Some(packaged) = self.packaged {
            for inherited in packaged.inheritance(self, method) {
                let start = EdgeStart {
                    source: inherited.source,
                    reference: RefId::NONE,
                };
                edges.add(start, inherited.kind, inherited.target);
            }
            return;
        }
        let def = self.def(method);
        let name = self.facts(method.file).name(def.name);
        if self.family.constructors.contains(&name)
            || def.flags.intersects(DefFlags::OVERLOAD | DefFlags::SETTER)
        {
            return;
        }

        let owner = method.with(def.parent);
        let owner_def = self.def(owner);
        let bases = match owner_def.kind {
            // An object literal implements the type that is expected of it.
            Kind::Object => self
                .arena
                .alloc([self.eval_memoized(method.file, owner_def.context)]),
            _ => self.bases(owner),
        };

        let start = EdgeStart {
            source: method.def,
            reference: RefId::NONE,
        };
        for &base in bases {
            let query = if def.flags.contains(DefFlags::STATIC) {
                MemberQuery::on_type(method.file, base, name, Space::VALUE)
            } else {
                MemberQuery::on_instance(method.file, base, name, Space::VALUE)
            };
            let inherited = match base {
                Ty::Instance(class, env) => self.in_class(class, env, query),
                _ => self.lookup(base, query),
            };
            for target in self.symbols_among(inherited) {
                if target != method && self.kind(target).is_function() {
                    edges.add(start, EdgeKind::Overrides, target);
                }
            }
        }
    }

    /// The symbols of the repository among `hits`, each once.
    fn symbols_among(&mut self, hits: Hits<'s>) -> List<'s, DefRef> {
        let mut symbols = self.list();
        for definition in hits.iter().filter_map(Hit::definition) {
            if self.is_symbol(definition)
                && !symbols.contains(&definition)
                && !self.is_redundant_overload(definition)
            {
                symbols.push(definition);
            }
        }
        symbols
    }

    fn is_symbol(&mut self, definition: DefRef) -> bool {
        !self.is_in_stub(definition) && self.kind(definition).is_symbol()
    }
}

/// `base` for `base<args>` or `base[args]`.
pub fn without_type_arguments(facts: &Facts, mut expr: ExprId) -> ExprId {
    while let Expr::Apply { base, .. } | Expr::Index { base, .. } = facts.expr(expr) {
        expr = base;
    }
    expr
}
