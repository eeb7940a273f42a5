//! Tells whether two functions have the same signature, and which methods one overrides.

use super::dialect::Dialect;
use super::rules::Rules;
use crate::engine::bindings::is_receiver;
use crate::engine::members::MemberQuery;
use crate::engine::packaged::Inheritance;
use crate::engine::resolver::Resolver;
use crate::engine::ty::{DefRef, Env, Hit, Hits, Library, Ty};
use foreword_grammars::family::UNKNOWN_PACKAGE;
use foreword_graph::facts::{BindingFlags, Expr, Param, ParamFlags, Space};
use foreword_graph::{DefFlags, EdgeKind, Kind, Visibility};

/// A function, with the type arguments of the type that has it.
pub type Member<'s> = (DefRef, Env<'s>);

impl Rules {
    /// Whether two Go functions take and give the same types.
    pub(super) fn have_same_signature(
        &self,
        resolver: &mut Resolver,
        one: DefRef,
        other: DefRef,
    ) -> bool {
        self.have_same_parameters(resolver, (one, &[]), (other, &[])) && {
            let one = resolver.result_of(one);
            let other = resolver.result_of(other);
            self.are_equivalent(resolver, one, other)
        }
    }

    pub(super) fn have_same_parameters<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        (one, one_env): Member<'s>,
        (other, other_env): Member<'s>,
    ) -> bool {
        let mut params_of = |function| match resolver.params_of(function) {
            [first, rest @ ..] if is_receiver(first) && self.dialect == Dialect::Go => rest,
            all => all,
        };
        let ours = params_of(one);
        let theirs = params_of(other);
        if ours.len() != theirs.len() {
            return false;
        }
        if self.dialect == Dialect::CSharp
            && resolver.type_params(one).len() != resolver.type_params(other).len()
        {
            return false;
        }

        let mode = |param: &Param| param.flags & (ParamFlags::REST | ParamFlags::BY_REFERENCE);
        ours.iter().zip(theirs).all(|(our, their)| {
            let our_type = resolver.annotation(one.file, our.ty);
            let our_type = resolver.substitute(our_type, one_env);
            let their_type = resolver.annotation(other.file, their.ty);
            let their_type = resolver.substitute(their_type, other_env);
            mode(our) == mode(their) && self.are_equivalent(resolver, our_type, their_type)
        })
    }

    /// Whether two types are the same, but for the names of type parameters.
    pub(super) fn are_equivalent<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        one: Ty<'s>,
        other: Ty<'s>,
    ) -> bool {
        let all_are = |resolver: &mut Resolver<'s>, ours: Env<'s>, theirs: Env<'s>| {
            let mut pairs = ours.iter().zip(theirs);
            pairs.all(|(&(_, our), &(_, their))| self.are_equivalent(resolver, our, their))
        };
        resolver.step(false, |resolver| match (one, other) {
            // The methods of a generic Go type or interface are compared without its arguments.
            (Ty::Param(_), _) | (_, Ty::Param(_)) if self.dialect == Dialect::Go => true,
            (Ty::Param(our), Ty::Param(their)) => {
                our == their || (is_of_function(resolver, our) && is_of_function(resolver, their))
            }
            (Ty::Instance(our, our_args), Ty::Instance(their, their_args)) if our == their => {
                // Java's signatures are the same once their type arguments are erased.
                let is_erased = self.dialect == Dialect::Java && !is_named(resolver, our, "$Array");
                is_erased || all_are(resolver, our_args, their_args)
            }
            (Ty::Instance(our, _), Ty::Instance(their, _)) => {
                let mut member_names = |class: DefRef| {
                    let facts = resolver.facts(class.file);
                    let def = facts.def(class.def);
                    let members = def.bindings.of(facts.bindings).iter();
                    (def.kind == Kind::Object).then(|| members.map(|member| member.key))
                };
                let names = member_names(our).zip(member_names(their));
                names.is_some_and(|(ours, theirs)| ours.eq(theirs))
            }
            (Ty::Library(our), Ty::Library(their)) => {
                self.may_be_one_type(our, their)
                    && (self.dialect == Dialect::Java || all_are(resolver, our.args, their.args))
            }
            (
                Ty::Function { function: our, .. },
                Ty::Function {
                    function: their, ..
                },
            ) => self.have_same_signature(resolver, our, their),
            (Ty::Tuple(ours), Ty::Tuple(theirs)) => {
                let mut pairs = ours.iter().zip(theirs);
                ours.len() == theirs.len()
                    && pairs.all(|(&our, &their)| self.are_equivalent(resolver, our, their))
            }
            // A class that extends a raw type has `Object` for its parameters.
            (Ty::Unknown, Ty::Instance(class, _)) | (Ty::Instance(class, _), Ty::Unknown) => {
                self.dialect == Dialect::Java && is_named(resolver, class, "Object")
            }
            _ => one.same(other),
        })
    }

    /// Go's libraries have aliases of each other's types, and C# seldom tells a type's namespace.
    pub(super) fn may_be_one_type(&self, one: &Library, other: &Library) -> bool {
        let is_placed = |library: &Library| !library.path.starts_with(UNKNOWN_PACKAGE);
        if self.dialect == Dialect::Java && is_placed(one) && is_placed(other) {
            return one.path == other.path;
        }
        one.last_name() == other.last_name()
    }

    /// Whether the hits are one method of one class, as it is written for different builds.
    pub(super) fn are_variants<'s>(&self, resolver: &mut Resolver<'s>, hits: Hits<'s>) -> bool {
        let mut methods = hits.iter().filter_map(Hit::definition);
        let Some(first) = methods.next() else {
            return false;
        };
        resolver.kind(first).is_function()
            && methods.all(|other| {
                resolver.parent(other) == resolver.parent(first)
                    && self.have_same_parameters(resolver, (first, &[]), (other, &[]))
                    && are_spelt_alike(resolver, first, other)
            })
    }

    /// The nearest method with the same signature, through each base of the method's type.
    pub(super) fn overridden(&self, resolver: &mut Resolver, method: DefRef) -> Vec<Inheritance> {
        let facts = resolver.facts(method.file);
        let def = facts.def(method.def);
        let class = method.with(def.parent);
        let name = facts.name(def.name);
        let namesakes = resolver.namesakes(class, name.key);
        let binding = namesakes.iter().find(|binding| binding.def == method.def);

        let is_anonymous = resolver.kind(class) == Kind::Object;
        // A method that names its interface has no binding. Nor has a constructor under its name.
        let bases = match binding {
            None => resolver.bases(method),
            Some(_) if def.flags.contains(DefFlags::STATIC) => &[],
            Some(_) if def.visibility == Visibility::Private && !is_anonymous => &[],
            Some(_) => resolver.bases_of_all_parts(class),
        };
        let hides = binding.is_some_and(|binding| binding.flags.contains(BindingFlags::HIDES));
        let space = binding.map_or(Space::VALUE, |binding| binding.space);

        let mut edges = Vec::<Inheritance>::new();
        for &base in bases {
            let query = MemberQuery::on_instance(method.file, base, name, space);
            for hit in self.member(resolver, base, query) {
                let (Some(target), &Hit::Bound { env, .. }) = (hit.definition(), hit) else {
                    continue;
                };
                let inherited = resolver.def(target);
                let is_in_interface =
                    resolver.kind(target.with(inherited.parent)) == Kind::Interface;
                let is_overridable = is_in_interface
                    || (!hides
                        && inherited.visibility != Visibility::Private
                        && self.is_accessible(resolver, target, method.file));
                if is_overridable
                    && inherited.kind == def.kind
                    && !resolver.is_in_stub(target)
                    && self.have_same_parameters(resolver, (method, &[]), (target, env))
                    && !edges.iter().any(|edge| edge.target == target)
                {
                    edges.push(Inheritance {
                        source: method.def,
                        kind: EdgeKind::Overrides,
                        target,
                    });
                }
            }
        }
        edges
    }
}

/// Whether a type parameter is a function's own, and not a class's.
pub fn is_of_function(resolver: &mut Resolver, param: DefRef) -> bool {
    let owner = resolver.parent(param);
    owner.is_some_and(|owner| resolver.kind(owner).is_function())
}

/// Whether it is the stubs' class of this name.
pub fn is_named(resolver: &mut Resolver, class: DefRef, name: &str) -> bool {
    let facts = resolver.facts(class.file);
    resolver.is_in_stub(class) && facts.text(facts.def(class.def).name) == name
}

/// Whether the same parameters of two methods have type arguments. `Color?` and `Color` are two
/// types if that is a library's enum, though they count as one elsewhere.
fn are_spelt_alike(resolver: &mut Resolver, one: DefRef, other: DefRef) -> bool {
    let mut applied = |method: DefRef| {
        let facts = resolver.facts(method.file);
        let params = resolver.params_of(method).iter();
        params.map(move |param| matches!(facts.expr(param.ty), Expr::Apply { .. }))
    };
    applied(one).eq(applied(other))
}
