//! Decides what a call in Java or C# runs: a method of its receiver, an extension method, or
//! something in a library.

use super::dialect::Dialect;
use super::extensions::Fit;
use super::members::{builtin_class, is_method};
use super::rules::Rules;
use super::signatures::is_named;
use crate::engine::calls::Arguments;
use crate::engine::links::without_type_arguments;
use crate::engine::members::MemberQuery;
use crate::engine::resolver::{MemoKey, Resolver};
use crate::engine::ty::{Hit, Hits, Library, Slot, Ty, type_argument};
use foreword_graph::Kind;
use foreword_graph::facts::{Expr, ExprId, Space};

impl Rules {
    /// Narrows the meanings of a callee to those that fit its arguments best. Without a callee,
    /// they are constructors.
    pub(super) fn select<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        callee: ExprId,
        hits: Hits<'s>,
        args: Arguments<'s>,
    ) -> Hits<'s> {
        if callee == ExprId::NONE {
            return self.best_overloads(resolver, hits, args, None).hits();
        }
        if args.is_new {
            return hits;
        }
        resolver.memoize_hits(MemoKey::Callee(args.file, callee), |resolver| {
            let first = hits.first().and_then(Hit::definition);
            if !first.is_some_and(|first| is_method(resolver, first)) {
                return self.instead_of_method(resolver, callee, hits, args);
            }

            let choice = self.best_overloads(resolver, hits, args, None);
            if choice.fits() && is_linq(resolver, choice.hits()[0]) {
                let own = self.extension_methods(resolver, callee, args, Fit::Certain);
                return if own.is_empty() { choice.hits() } else { own };
            }
            if choice.fits() {
                return choice.hits();
            }
            let extensions = self.extension_methods(resolver, callee, args, Fit::Plausible);
            if !extensions.is_empty() {
                return extensions;
            }
            if has_unlisted_members(resolver, hits[0]) {
                return resolver.plain(Ty::Library(Library::UNLISTED_MEMBER));
            }
            choice.hits()
        })
    }

    /// What is called where the callee names no method.
    fn instead_of_method<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        callee: ExprId,
        hits: Hits<'s>,
        args: Arguments<'s>,
    ) -> Hits<'s> {
        if self.dialect != Dialect::CSharp {
            return hits;
        }
        let ty = resolver.type_of(hits);
        let is_delegate =
            matches!(ty, Ty::Instance(class, _) if resolver.kind(class) == Kind::Type);
        if is_delegate {
            return hits;
        }
        let extensions = self.extension_methods(resolver, callee, args, Fit::Plausible);
        if !extensions.is_empty() {
            return extensions;
        }

        // `items.Count(test)` is LINQ's method, though the property `Count` was found first.
        if let [
            Hit::Bound {
                env, binding, file, ..
            },
        ] = *hits
            && let Some(receiver) = type_argument(env, Slot::This)
            && matches!(ty, Ty::Instance(..))
        {
            let name = resolver.facts(file).name(binding.name);
            let Ty::Instance(class, _) = receiver else {
                return &[];
            };
            for &ancestor in resolver.ancestors(class).iter().rev() {
                if let Ty::Instance(base, _) = ancestor
                    && let Some(env) = resolver.upcast(receiver, base)
                {
                    let query = MemberQuery::on_instance(args.file, receiver, name, Space::VALUE);
                    let inherited = resolver.own_member(base, env, query);
                    let first = inherited.first().and_then(Hit::definition);
                    if first.is_some_and(|first| is_method(resolver, first)) {
                        return inherited;
                    }
                }
            }
            return resolver.plain(Ty::Library(Library::UNLISTED_MEMBER));
        }
        hits
    }

    /// The type of the method that a call runs, with the type arguments that the call gives it.
    pub(super) fn type_of_method<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        callee: ExprId,
        args: Arguments<'s>,
    ) -> Ty<'s> {
        let facts = resolver.facts(args.file);
        let named = match facts.expr(callee) {
            Expr::Apply { .. } => without_type_arguments(facts, callee),
            _ => callee,
        };
        let mut hits = resolver.callee_hits(named, args);
        if matches!(hits, [] | [Hit::Plain(Ty::Library(_))]) {
            hits = self.in_any_library(resolver, named, args);
        }
        let Some((&first, others)) = hits.split_first() else {
            return Ty::Unknown;
        };

        // Of several overloads, the result is known only if they all agree.
        let result_of = |resolver: &mut Resolver<'s>, hit: &Hit| match hit.definition() {
            Some(method) => resolver.result_of(method),
            None => Ty::Unknown,
        };
        let all_agree = others.iter().all(|other| {
            let ours = result_of(resolver, &first);
            let theirs = result_of(resolver, other);
            self.are_equivalent(resolver, ours, theirs)
        });
        if !all_agree && args.pending_from.is_none() {
            return Ty::Unknown;
        }
        if args.type_arguments.is_empty() {
            return resolver.type_of_hit(first);
        }
        let given = resolver.written_type_arguments(args.file, args.type_arguments);
        resolver.apply_to_hit(first, given)
    }

    /// The method of this name that has the same result in any library.
    fn in_any_library<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        callee: ExprId,
        args: Arguments<'s>,
    ) -> Hits<'s> {
        let facts = resolver.facts(args.file);
        let name = facts.name(facts.last_name(callee));
        let Some(class) = builtin_class(resolver, "AnyLibrary") else {
            return &[];
        };
        let space = Space::VALUE | Space::METHOD;
        let query = MemberQuery::on_instance(args.file, Ty::Unknown, name, space);
        let declared = resolver.own_member(class, &[], query);
        let choice = self.best_overloads(resolver, declared, args, None);
        if choice.fits() { choice.hits() } else { &[] }
    }
}

/// Whether the type on which a method was found may have overloads that are not known.
fn has_unlisted_members<'s>(resolver: &mut Resolver<'s>, method: Hit<'s>) -> bool {
    let Hit::Bound { env, file, .. } = method else {
        return true;
    };
    let (Some(Ty::Instance(class, _) | Ty::Super(class)), false) =
        (type_argument(env, Slot::This), resolver.world.is_stub(file))
    else {
        return resolver.world.is_stub(file);
    };
    resolver.ancestors(class).iter().any(|&base| match base {
        Ty::Instance(base, _) => resolver.is_in_stub(base),
        _ => true,
    })
}

/// Whether it is one of the extension methods that a stub gives `IEnumerable` as members. One of
/// the repository's that fits as well is for a narrower type, or nearer.
fn is_linq(resolver: &mut Resolver, method: Hit) -> bool {
    let class = method.definition().and_then(|def| resolver.parent(def));
    class.is_some_and(|class| is_named(resolver, class, "IEnumerable"))
}
