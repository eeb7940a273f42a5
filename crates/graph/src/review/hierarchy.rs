//! The bases, subtypes and members of a class.

use super::reviewer::{Reviewer, def_of};
use crate::facts::{Binding, BindingFlags, Expr, Facts, Key};
use crate::snapshot::Symbol;
use crate::{EdgeKind, Kind};
use rustc_hash::FxHashSet;

/// Bases from a library that give a class no members.
const EMPTY_BASES: [&str; 4] = ["ABC", "Generic", "Protocol", "object"];

impl Reviewer<'_, '_> {
    /// Whether a type alias stands for more than a list of members that is written out.
    pub fn has_unknown_members(&mut self, alias: Symbol) -> bool {
        self.facts_of(alias.file()).is_none_or(|facts| {
            let facts = facts.view();
            def_of(&facts, alias).is_none_or(|def| !matches!(facts.expr(def.ty), Expr::Def(_)))
        })
    }

    /// Whether a build may generate further parts of the class.
    pub fn is_partial(&mut self, class: Symbol) -> bool {
        self.has_binding(class, class.name(), |_, binding| {
            binding.flags.contains(BindingFlags::PARTIAL)
        })
    }

    /// Whether the compiler writes a method of this name in the class's file, as Lombok has it do.
    pub fn has_generated_method(&mut self, class: Symbol, name: &str) -> bool {
        self.has_binding(class, name, |facts, binding| {
            let method = binding.def.get();
            method.is_some_and(|id| facts.def(id).kind == Kind::Signature)
                && binding.field.get().is_some()
        })
    }

    fn has_binding(
        &mut self,
        beside: Symbol,
        name: &str,
        is_wanted: impl Fn(&Facts, &Binding) -> bool,
    ) -> bool {
        let key = Key::of(name);
        self.facts_of(beside.file()).is_some_and(|facts| {
            let facts = facts.view();
            let mut bindings = facts.bindings.iter();
            bindings.any(|binding| binding.key == key && is_wanted(&facts, binding))
        })
    }

    /// Whether a base is not in the repository, so that it may have any member.
    pub fn has_unknown_base(&mut self, class: Symbol) -> bool {
        let Some(facts) = self.facts_of(class.file()) else {
            return true;
        };
        let facts = facts.view();
        let Some(def) = def_of(&facts, class) else {
            return true;
        };
        let is_known = |name: &str| {
            EMPTY_BASES.contains(&name) || bases(class).any(|base| base.name() == name)
        };
        facts.list(def.bases).iter().any(|&base| {
            let named = match facts.expr(base) {
                Expr::Index { base, .. } => base,
                _ => base,
            };
            !is_known(facts.text(facts.last_name(named)))
        })
    }
}

fn bases(class: Symbol<'_>) -> impl Iterator<Item = Symbol<'_>> {
    let edges = class.outgoing();
    edges
        .filter(|edge| matches!(edge.kind, EdgeKind::Extends | EdgeKind::Implements))
        .map(|edge| edge.target)
}

pub(super) fn with_ancestors(class: Symbol<'_>) -> Vec<Symbol<'_>> {
    let mut seen = FxHashSet::from_iter([class.id]);
    let mut classes = vec![class];
    let mut next = 0;
    while let Some(&current) = classes.get(next) {
        classes.extend(bases(current).filter(|base| seen.insert(base.id)));
        next += 1;
    }
    classes
}

pub(super) fn members(owner: Symbol<'_>) -> impl Iterator<Item = Symbol<'_>> {
    let symbols = owner.file().symbols();
    symbols.filter(move |symbol| symbol.parent().is_some_and(|parent| parent.id == owner.id))
}

pub(super) fn subtypes(class: Symbol<'_>) -> impl Iterator<Item = Symbol<'_>> {
    let edges = class.incoming();
    edges
        .filter(|edge| matches!(edge.kind, EdgeKind::Extends | EdgeKind::Implements))
        .map(|edge| edge.source)
}
