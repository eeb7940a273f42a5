//! Finds the interfaces that a Go type implements, which it does without saying so.

use super::rules::Rules;
use crate::engine::packaged::Inheritance;
use crate::engine::resolver::{MemoKey, Resolver};
use crate::engine::ty::{DefRef, Hit, Ty};
use foreword_graph::facts::Space;
use foreword_graph::{EdgeKind, Kind, Visibility};

/// A name that more interfaces have is not followed.
const MAX_INTERFACES: usize = 1024;

/// A method with this many edges is compared with no further interface.
const MAX_EDGES: usize = 64;

impl Rules {
    /// The edges to each interface that has this method, and that its type implements whole.
    pub(super) fn implemented_interfaces(
        &self,
        resolver: &mut Resolver,
        method: DefRef,
    ) -> Vec<Inheritance> {
        let facts = resolver.facts(method.file);
        let def = facts.def(method.def);
        let block = facts.def(def.parent);
        let name = facts.name(def.name).key;
        let declarations = self
            .index()
            .interface_methods
            .get(name, resolver.world.recorder);
        if block.kind != Kind::Impl || declarations.is_empty() {
            return Vec::new();
        }
        if declarations.len() > MAX_INTERFACES {
            resolver.cut_short();
            return Vec::new();
        }
        let receiver = resolver.annotation(method.file, block.ty);
        let Some(&Ty::Instance(class, _)) = receiver.options().first() else {
            return Vec::new();
        };

        let mut edges = Vec::new();
        for &declared in declarations {
            if edges.len() >= MAX_EDGES {
                resolver.cut_short();
                break;
            }
            resolver.start_reference();
            let interface = declared.with(resolver.def(declared).parent);
            if !self.can_stand_for(resolver, method, declared)
                || !self.implements_whole(resolver, class, interface)
            {
                continue;
            }
            edges.push(Inheritance {
                source: method.def,
                kind: EdgeKind::Overrides,
                target: declared,
            });
            // The type gets one edge, from the block in which it has the interface's first method.
            if methods_of(resolver, interface).min_by_key(|method| method.def) == Some(declared) {
                edges.push(Inheritance {
                    source: def.parent,
                    kind: EdgeKind::Implements,
                    target: interface,
                });
            }
        }
        edges
    }

    /// Whether a type has all methods of an interface, and those are all known.
    fn implements_whole(&self, resolver: &mut Resolver, class: DefRef, interface: DefRef) -> bool {
        let witness = resolver.memoize(MemoKey::Implements(class, interface), |resolver| {
            let has_own = methods_of(resolver, interface)
                .all(|declared| self.has_method_for(resolver, class, declared));
            let has_all = has_own
                && resolver.bases(interface).iter().all(|&base| match base {
                    Ty::Instance(base, _) if resolver.kind(base) == Kind::Interface => {
                        self.implements_whole(resolver, class, base)
                    }
                    _ => false,
                });
            if has_all {
                Ty::Instance(interface, &[])
            } else {
                Ty::Unknown
            }
        });
        witness.is_known()
    }

    fn has_method_for(&self, resolver: &mut Resolver, class: DefRef, declared: DefRef) -> bool {
        let facts = resolver.facts(declared.file);
        let name = facts.name(facts.def(declared.def).name);
        let ty = resolver.generic_instance(class);
        let hits = resolver.member(resolver.file, ty, name, Space::VALUE);
        let mut methods = hits.iter().filter_map(Hit::definition);
        methods.any(|method| self.can_stand_for(resolver, method, declared))
    }

    fn can_stand_for(&self, resolver: &mut Resolver, method: DefRef, declared: DefRef) -> bool {
        let world = resolver.world;
        let is_reachable = resolver.def(declared).visibility == Visibility::Public
            || world.unit(method.file).name == world.unit(declared.file).name;
        is_reachable && self.have_same_signature(resolver, method, declared)
    }
}

/// The methods that an interface itself declares.
fn methods_of<'s>(
    resolver: &mut Resolver<'s>,
    interface: DefRef,
) -> impl Iterator<Item = DefRef> + use<'s> {
    let facts = resolver.facts(interface.file);
    let bindings = facts.def(interface.def).bindings.of(facts.bindings);
    let members = bindings.iter().filter_map(|binding| binding.def.get());
    members
        .filter(|&member| facts.def(member).kind == Kind::Method)
        .map(move |method| interface.with(method))
}
