//! Implementations and overrides that no longer match the method that they stand in for.

use super::arguments::{Receiver, Signature};
use super::finding::{Certainty, certain_if, shown, with_parameters};
use super::hierarchy::{members, subtypes, with_ancestors};
use super::reviewer::{Place, Reviewer, overloads, rules_of};
use super::rules::Overriding;
use crate::diff::Pair;
use crate::snapshot::{Edge, Symbol};
use crate::symbols::{dotted, is_constructor};
use crate::{DefFlags, EdgeKind, Kind};
use foreword_base::paths;
use rustc_hash::FxHashSet;

/// A method and one that it overrides or implements, both of one snapshot.
#[derive(Clone, Copy)]
struct Override<'a> {
    method: Symbol<'a>,
    base: Symbol<'a>,
}

impl Override<'_> {
    /// Of several Go types that fit an interface, any may do so by accident.
    fn is_surely_meant(self) -> bool {
        if !rules_of(self.method).implements_implicitly {
            return true;
        }
        let edges = self.base.incoming();
        let mut others = edges
            .filter(|edge| edge.kind == EdgeKind::Overrides && edge.source.id != self.method.id);
        others.all(|other| other.source.is_test() && !self.method.is_test())
    }
}

impl<'a> Reviewer<'_, 'a> {
    pub fn check_overrides(&mut self) {
        let symbols = &self.changes.symbols;
        for pair in &symbols.signatures {
            for old in overrides_around(pair.old) {
                self.check_match(old);
            }
        }

        let mut replacements = FxHashSet::default();
        let renamed = symbols.moved.iter().map(|pair| &pair.old);
        for &old in symbols.removed.iter().chain(renamed) {
            if self.changes.may_hide_symbol(old) {
                continue;
            }
            let new = self.replacement(old);
            replacements.extend(new.map(|new| new.id));
            if new.is_some_and(|new| new.name() == old.name()) {
                continue;
            }
            for pair in overrides_around(old) {
                if pair.base.name() == old.name()
                    && overloads(old).any(|own| own.id == pair.base.id)
                {
                    self.check_orphan(pair, new);
                } else {
                    self.check_lost_implementation(pair, new);
                }
            }
        }

        for &added in &symbols.added {
            if !replacements.contains(&added.id) {
                self.check_new_requirement(added);
                self.check_former_implementers(added);
            }
        }
    }

    /// One of the two has another signature.
    fn check_match(&mut self, old: Override<'a>) {
        let Some((method, base)) = self.successor(old.method).zip(self.successor(old.base)) else {
            return;
        };
        let new = Override { method, base };
        if method.name() != base.name() || !self.matches(old).unwrap_or(true) {
            return;
        }

        // Where the resolver compares types, the loss of the edge tells more than counting does.
        let is_changed =
            |pair: Pair<Symbol>| pair.old.signature_hash() != pair.new.signature_hash();
        let is_one_sided = is_changed(Pair {
            old: old.base,
            new: base,
        }) != is_changed(Pair {
            old: old.method,
            new: method,
        });
        let is_unlinked = rules_of(method).overriding == Overriding::Same
            && is_one_sided
            && !overloads(method).any(overrides_anything);

        if is_unlinked || self.matches(new) == Some(false) {
            let reason = format!("the override does not match {}", with_parameters(base));
            let certainty = certain_if(old.is_surely_meant());
            self.report(Place::of_name(method), base, reason, certainty);
        }
    }

    /// None if their facts cannot be had, or a decorator hides their parameters.
    fn matches(&mut self, Override { method, base }: Override<'a>) -> Option<bool> {
        let rules = rules_of(method);
        let own = self.signatures(method)?;
        let declared = self.signatures(base)?;
        let is_decorated = |signature: &Signature| !signature.decorators.is_empty();
        if rules.overriding != Overriding::Same && own.iter().chain(&declared).any(is_decorated) {
            return None;
        }
        let is_async = |function: Symbol| function.flags().contains(DefFlags::ASYNC);
        if rules.has_lazy_futures && is_async(base) && !is_async(method) {
            return Some(false);
        }

        let fits = |own: &Signature, declared: &Signature| match rules.overriding {
            Overriding::Same => own.count() == declared.count(),
            Overriding::AcceptsSameCalls => {
                declared.most_positional() == usize::MAX
                    || own
                        .misfit(&declared.shortest_call(), Receiver::Bound)
                        .is_none()
            }
            Overriding::DemandsNoMore => {
                own.shortest_call().positional <= declared.most_positional()
            }
        };
        let fits_any = |own| declared.iter().any(|declared| fits(own, declared));
        Some(own.iter().any(fits_any))
    }

    /// The overridden method is gone, or goes by the name of `renamed`.
    fn check_orphan(&mut self, old: Override<'a>, renamed: Option<Symbol<'a>>) {
        let Some(method) = self.successor(old.method) else {
            return;
        };
        let has_base_type = old.base.parent().and_then(|owner| self.successor(owner));
        if method.name() != old.base.name() || overrides_anything(method) || has_base_type.is_none()
        {
            return;
        }

        let name = shown(old.base);
        let (reason, certainty) = match renamed {
            Some(new) => {
                let has_both = method
                    .parent()
                    .is_some_and(|owner| members(owner).any(|other| other.name() == new.name()));
                let reason = format!("it overrode {name}, which is now {}", shown(new));
                (reason, certain_if(!has_both && old.is_surely_meant()))
            }
            None if rules_of(method).declares_overrides => {
                let is_untouched = method.body_hash() == old.method.body_hash();
                let reason = format!("it overrode {name}, which is gone");
                (reason, certain_if(is_untouched))
            }
            None => return,
        };
        self.report(Place::of_name(method), old.base, reason, certainty);
    }

    /// The method is gone or renamed, though the one that it implemented has no body.
    fn check_lost_implementation(&mut self, old: Override<'a>, renamed: Option<Symbol<'a>>) {
        let class = old.method.parent().and_then(|owner| self.successor(owner));
        let Some((class, base)) = class.zip(self.successor(old.base)) else {
            return;
        };
        if base.name() != old.base.name() || !is_abstract(base) {
            return;
        }
        if let Some(renamed) = renamed
            && rules_of(class).implements_implicitly
            && !is_implemented_by(base, class)
        {
            self.report_missing(renamed, class, base, certain_if(old.is_surely_meant()));
            return;
        }
        if self.may_have(class, base) {
            return;
        }
        // Elsewhere a method of an interface may be optional.
        let is_required = rules_of(class).overriding != Overriding::DemandsNoMore;
        let certainty = certain_if(is_required || renamed.is_some());
        self.report_missing(renamed.unwrap_or(class), class, base, certainty);
    }

    /// A method without a body was added to a type that others implement.
    fn check_new_requirement(&mut self, added: Symbol<'a>) {
        if added.kind() != Kind::Method || !is_abstract(added) {
            return;
        }
        let Some(owner) = added.parent() else {
            return;
        };
        let is_required = rules_of(added).overriding != Overriding::DemandsNoMore;
        for class in subtypes(owner) {
            // A class that others extend may leave the method to them.
            let is_leaf = subtypes(class).next().is_none();
            let is_concrete = !matches!(class.kind(), Kind::Interface | Kind::Trait)
                && !members(class).any(is_abstract);
            if is_leaf && is_concrete && !self.may_have(class, added) {
                self.report_missing(class, class, added, certain_if(is_required));
            }
        }
    }

    /// A Go type names no interface, so one that lacks a new method just stops being linked to it.
    /// That breaks only code that uses the type as the interface.
    fn check_former_implementers(&mut self, added: Symbol<'a>) -> Option<()> {
        if !rules_of(added).implements_implicitly || !is_abstract(added) {
            return None;
        }
        let interface = added.parent()?;
        let old_file = self.changes.old.file_at(interface.file().path())?;
        let mut old_symbols = old_file.symbols();
        let old = old_symbols.find(|old| old.qualified_name() == interface.qualified_name())?;

        let identity = |class: Symbol<'a>| (paths::folder(class.file().path()), class.name());
        let remaining: FxHashSet<_> = subtypes(interface).map(identity).collect();
        for former in subtypes(old) {
            if let Some(class) = self.successor(former)
                && !remaining.contains(&identity(class))
            {
                self.report_missing(class, class, added, Certainty::Possible);
            }
        }
        Some(())
    }

    /// Whether a class has a body for the method, or is no longer bound to have one.
    fn may_have(&mut self, class: Symbol<'a>, method: Symbol<'a>) -> bool {
        let classes = with_ancestors(class);
        let is_body = |member: Symbol| member.name() == method.name() && !is_abstract(member);
        let is_bound = method
            .parent()
            .is_some_and(|owner| classes.iter().any(|class| class.id == owner.id));
        let is_of_class = |field: Symbol| {
            let holder = field.parent();
            holder.is_some_and(|holder| classes.iter().any(|class| class.id == holder.id))
        };
        let mut fields = class.file().fields();
        let has_field = fields.any(|field| field.name() == method.name() && is_of_class(field));
        let can_extend = |class: Symbol| matches!(class.kind(), Kind::Class | Kind::Enum);
        !is_bound
            || rules_of(class).root_methods.contains(&method.name())
            || is_implemented_by(method, class)
            || has_field
            || self.has_generated_method(class, method.name())
            || classes.iter().any(|&class| members(class).any(is_body))
            || classes
                .iter()
                .any(|&class| can_extend(class) && self.has_unknown_base(class))
    }

    fn report_missing(&mut self, at: Symbol, class: Symbol, method: Symbol, certainty: Certainty) {
        let reason = format!("{} does not implement {}", shown(class), shown(method));
        self.report(Place::of_name(at), method, reason, certainty);
    }
}

/// The overrides of a method, and itself as an override of others.
fn overrides_around(method: Symbol<'_>) -> Vec<Override<'_>> {
    if method.kind() != Kind::Method || is_constructor(method) {
        return Vec::new();
    }
    let edges = overloads(method).flat_map(|own| own.incoming().chain(own.outgoing()));
    edges
        .filter(|edge| edge.kind == EdgeKind::Overrides)
        .map(|edge| Override {
            method: edge.source,
            base: edge.target,
        })
        .collect()
}

/// In Go and in a partial class, a type's methods may stand in other files.
fn is_implemented_by(method: Symbol, class: Symbol) -> bool {
    let is_own = |edge: Edge| dotted(edge.source).rsplit('.').nth(1) == Some(class.name());
    let mut edges = method.incoming();
    edges.any(|edge| edge.kind == EdgeKind::Overrides && is_own(edge))
}

fn overrides_anything(method: Symbol) -> bool {
    method.outgoing_of(EdgeKind::Overrides).next().is_some()
}

fn is_abstract(method: Symbol) -> bool {
    method.flags().contains(DefFlags::ABSTRACT)
}
