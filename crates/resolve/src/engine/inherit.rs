//! Base classes, supertraits and the bounds of type parameters.

use super::members::MemberQuery;
use super::resolver::{MemoKey, Resolver};
use super::ty::{DefRef, Env, Hit, Projection, Ty};
use foreword_graph::Kind;
use foreword_graph::facts::{Expr, Exprs, Name, Space};

/// How many ancestors of one class are searched.
const MAX_ANCESTORS: usize = 96;

/// How many are collected before those that are reached twice are removed.
const MAX_ANCESTORS_WITH_REPEATS: usize = 4 * MAX_ANCESTORS;

impl<'s> Resolver<'s> {
    /// The bases, or bounds, that a definition lists.
    pub fn bases(&mut self, definition: DefRef) -> &'s [Ty<'s>] {
        self.memoize_list(MemoKey::Bases(definition), |this| {
            let facts = this.facts(definition.file);
            let def = facts.def(definition.def);
            let mut bases = this.list();
            for &base in facts.list(def.bases) {
                // A keyword is a class's option, or the bound of an associated type.
                if matches!(facts.expr(base), Expr::Keyword { .. }) {
                    continue;
                }
                match this.annotation(definition.file, base) {
                    Ty::Intersection(parts) => bases.extend_from_slice(parts),
                    // A base that is defined in two branches counts twice, the later one first.
                    Ty::Union(options) if def.kind == Kind::Class => {
                        bases.extend_from_slice(options)
                    }
                    Ty::SelfOf(class) => bases.push(this.generic_instance(class)),
                    base => bases.push(base),
                }
            }
            bases.into_bump_slice()
        })
    }

    /// Those that any part of a type lists, in terms of the parameters of the part `class`.
    pub fn bases_of_all_parts(&mut self, class: DefRef) -> &'s [Ty<'s>] {
        let parts = self.parts(class);
        if parts.is_empty() {
            return self.bases(class);
        }
        let Ty::Instance(_, own) = self.generic_instance(class) else {
            return &[];
        };
        let mut bases = self.list();
        for &part in parts {
            let env = self.env_of_part(class, own, part);
            for &base in self.bases(part) {
                bases.push(self.substitute(base, env));
            }
        }
        bases.into_bump_slice()
    }

    /// Whether a definition lists any base or bound.
    pub fn has_bases(&mut self, definition: DefRef) -> bool {
        self.def(definition).bases != Exprs::default()
    }

    /// All that a class derives from, in method resolution order and in terms of its parameters.
    pub fn ancestors(&mut self, class: DefRef) -> &'s [Ty<'s>] {
        if !self.has_bases(class) && self.parts(class).is_empty() {
            return &[];
        }
        self.memoize_list(MemoKey::Ancestors(class), |this| {
            let mut depth_first = this.list();
            for &base in this.bases_of_all_parts(class) {
                depth_first.push(base);
                if let Ty::Instance(base_class, env) = base {
                    for &ancestor in this.ancestors(base_class) {
                        depth_first.push(this.substitute(ancestor, env));
                    }
                }
                if depth_first.len() > MAX_ANCESTORS_WITH_REPEATS {
                    depth_first.truncate(MAX_ANCESTORS_WITH_REPEATS);
                    this.cut_short();
                }
            }
            let ordered = this.linearize(class, &depth_first);
            this.first_of(ordered, MAX_ANCESTORS)
        })
    }

    /// Keeps each class at its last mention, with the type arguments of its first. That gives the
    /// C3 order in all usual cases. `class` itself is left out, in case its bases form a cycle.
    /// It stops one past the limit, which shows that there are more.
    fn linearize(&self, class: DefRef, depth_first: &[Ty<'s>]) -> &'s [Ty<'s>] {
        let mut ordered = self.list();
        for (index, &ancestor) in depth_first.iter().enumerate() {
            if ordered.len() > MAX_ANCESTORS {
                break;
            }
            let Ty::Instance(base, _) = ancestor else {
                ordered.push(ancestor);
                continue;
            };
            let is_mention = |other: &Ty| other.is_instance_of(base);
            if base != class && !depth_first[index + 1..].iter().any(is_mention) {
                let first_mention = depth_first.iter().copied().find(is_mention);
                ordered.push(first_mention.unwrap_or(ancestor));
            }
        }
        ordered.into_bump_slice()
    }

    /// What is known of a type that is still generic.
    pub fn bounds(&mut self, ty: Ty<'s>) -> &'s [Ty<'s>] {
        match ty {
            Ty::Param(param) => self.bases(param),
            Ty::SelfOf(class) => self.arena.alloc([self.generic_instance(class)]),
            Ty::Intersection(parts) => parts,
            Ty::Projection(&Projection { base, name }) => {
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

        let query = MemberQuery::on_type(self.file, base, name, Space::TYPE);
        for &hit in self.lookup(base, query) {
            if let Hit::Bound { env, .. } = hit
                && let Some(declaration) = hit.definition()
            {
                for &bound in self.bases(declaration) {
                    bounds.push(self.substitute(bound, env));
                }
            }
        }
        bounds.into_bump_slice()
    }

    /// The type arguments with which `ty` is an instance of `class`, if it is one.
    pub fn upcast(&mut self, ty: Ty<'s>, class: DefRef) -> Option<Env<'s>> {
        let upcast_any =
            |this: &mut Self, types: &[Ty<'s>]| types.iter().find_map(|&ty| this.upcast(ty, class));

        self.step(None, |this| match ty {
            Ty::Instance(own, env) if own == class => Some(env),
            Ty::Instance(own, env) => {
                let ancestors = this.ancestors(own);
                if let Some(&ancestor) = ancestors
                    .iter()
                    .find(|ancestor| ancestor.is_instance_of(class))
                    && let Ty::Instance(_, args) = this.substitute(ancestor, env)
                {
                    return Some(args);
                }
                this.semantics.implements(this, ty, class)
            }
            Ty::Tuple(items) if this.semantics.tuples_are_lists() => {
                let list = this.tuple_as_list(items);
                this.upcast(list, class)
            }
            Ty::Union(options) => upcast_any(this, options),
            _ => {
                let bounds = this.bounds(ty);
                upcast_any(this, bounds).or_else(|| this.semantics.implements(this, ty, class))
            }
        })
    }
}
