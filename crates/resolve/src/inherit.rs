//! Base classes, supertraits and the bounds of type parameters.

use super::session::{Question, Session};
use super::ty::{DefRef, Env, Slot, Ty};
use foreword_graph::Kind;
use foreword_graph::facts::{Expr, Name, Space};

/// How many ancestors of one class are searched.
const MAX_ANCESTORS: usize = 96;

impl<'s> Session<'s> {
    /// The bases, or bounds, that a definition lists.
    pub fn bases(&mut self, place: DefRef) -> &'s [Ty<'s>] {
        self.remember_list(Question::Bounds(place), |this| {
            let (facts, mut bases) = (this.facts(place.file), this.list());
            for &base in facts.list(facts.def(place.def).bases) {
                if matches!(facts.expr(base), Expr::Keyword { .. }) {
                    continue;
                }
                match this.annotation(place.file, base) {
                    Ty::Intersection(parts) => bases.extend_from_slice(parts),
                    // A class that is defined in two branches has the later one first.
                    Ty::Union(options) if this.kind(place) == Kind::Class => {
                        bases.extend_from_slice(options)
                    }
                    Ty::SelfOf(class) => bases.push(this.generic_instance(class)),
                    base => bases.push(base),
                }
            }
            bases.into_bump_slice()
        })
    }

    /// All that a class derives from, in method resolution order and in terms of its parameters.
    pub fn ancestors(&mut self, class: DefRef) -> &'s [Ty<'s>] {
        if self.def(class).bases == Default::default() {
            return &[];
        }
        self.remember_list(Question::Ancestors(class), |this| {
            let mut all = this.list();
            for &base in this.bases(class) {
                all.push(base);
                if let Ty::Instance(parent, env) = base {
                    for &ancestor in this.ancestors(parent) {
                        all.push(this.substitute(ancestor, env));
                    }
                }
                all.truncate(4 * MAX_ANCESTORS);
            }
            // Keeping the last mention of each class gives Python's C3 order in all usual cases.
            let mut ordered = this.list();
            for (index, &ancestor) in all.iter().enumerate() {
                let is_same = |other: &Ty| matches!((ancestor, other), (Ty::Instance(a, _), Ty::Instance(b, _)) if a == *b);
                let is_cycle = matches!(ancestor, Ty::Instance(same, _) if same == class);
                if !is_cycle && !all[index + 1..].iter().any(is_same) && ordered.len() < MAX_ANCESTORS {
                    ordered.push(all.iter().copied().find(is_same).unwrap_or(ancestor));
                }
            }
            ordered.into_bump_slice()
        })
    }

    /// What is known of a type that is still generic.
    pub fn bounds(&mut self, ty: Ty<'s>) -> &'s [Ty<'s>] {
        match ty {
            Ty::Param(param) => self.bases(param),
            Ty::SelfOf(class) => self.arena.alloc([self.generic_instance(class)]),
            Ty::Intersection(parts) => parts,
            Ty::Projection(&(base, name)) => {
                self.step(&[][..], |this| this.projected_bounds(base, name))
            }
            _ => &[],
        }
    }

    /// The bounds of `base::name`: those of a `where` clause, then those of its declaration.
    fn projected_bounds(&mut self, base: Ty<'s>, name: Name<'s>) -> &'s [Ty<'s>] {
        let mut bounds = self.list();
        if let Ty::Param(param) | Ty::SelfOf(param) = base {
            let facts = self.facts(param.file);
            for &bound in facts.list(facts.def(param.def).bases) {
                if let Expr::Keyword {
                    name: bounded,
                    value,
                } = facts.expr(bound)
                    && facts.name(bounded) == name
                {
                    bounds.push(self.annotation(param.file, value));
                }
            }
        }
        for hit in self.declared_member(self.file, base, name, Space::TYPE) {
            if let (Some(place), super::ty::Hit::Bound { env, .. }) = (hit.place(), hit) {
                for &bound in self.bases(place) {
                    bounds.push(self.substitute(bound, env));
                }
            }
        }
        bounds.into_bump_slice()
    }

    /// An instance of a class whose type arguments are its own parameters.
    pub fn generic_instance(&mut self, class: DefRef) -> Ty<'s> {
        let params = self.type_params(class);
        let own = |_: &mut Self, param| match param {
            Ty::Param(place) => (Slot::Param(place), param),
            _ => (Slot::This, param),
        };
        Ty::Instance(class, self.map(params, own))
    }

    /// The type arguments with which `ty` is an instance of `class`, if it is one.
    pub fn seen_as(&mut self, ty: Ty<'s>, class: DefRef) -> Option<Env<'s>> {
        self.step(None, |this| match ty {
            Ty::Instance(same, env) if same == class => Some(env),
            Ty::Instance(own, env) => {
                let is_class =
                    |ancestor: &&Ty| matches!(ancestor, Ty::Instance(place, _) if *place == class);
                match this
                    .ancestors(own)
                    .iter()
                    .find(is_class)
                    .map(|&ancestor| this.substitute(ancestor, env))
                {
                    Some(Ty::Instance(_, env)) => Some(env),
                    _ => this.implemented(ty, class),
                }
            }
            Ty::Tuple(items)
                if !this
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Rust) =>
            {
                let item = this.union_of(items, |_, item| item);
                let list = this.builtin_instance(this.family.list, item);
                this.seen_as(list, class)
            }
            Ty::Union(options) => options
                .iter()
                .find_map(|&option| this.seen_as(option, class)),
            _ => {
                let inherited = this
                    .bounds(ty)
                    .iter()
                    .find_map(|&bound| this.seen_as(bound, class));
                inherited.or_else(|| this.implemented(ty, class))
            }
        })
    }
}
