//! Ranks the overloads of a method by how well they fit a call's arguments.
//!
//! An argument's type is often unknown, or a library's. One overload wins only if it would win
//! whatever those types are. Otherwise several are left, and the call is ambiguous.

use super::conversions::Conversion;
use super::dialect::Dialect;
use super::members::MAX_OVERLOADS;
use super::rules::Rules;
use crate::engine::bindings::is_receiver;
use crate::engine::calls::Arguments;
use crate::engine::resolver::{List, Resolver};
use crate::engine::ty::{DefRef, Hit, Hits, Slot, Ty};
use foreword_graph::facts::{BindingFlags, Expr, ExprId, Param, ParamFlags};
use foreword_graph::{DefFlags, Kind};

/// The overloads that are left.
pub struct Choice<'s> {
    /// The best of those that fit.
    best: Hits<'s>,
    /// Those that at least take as many arguments.
    by_count: Hits<'s>,
    /// Whether the receiver of an extension method is known to have the type that the best wants.
    pub has_certain_receiver: bool,
    /// Whether that is known of all arguments.
    pub is_certain: bool,
}

impl<'s> Choice<'s> {
    pub fn fits(&self) -> bool {
        !self.best.is_empty()
    }

    /// In code that compiles one fits, so if none seems to, a type was misjudged.
    pub fn hits(&self) -> Hits<'s> {
        if self.fits() {
            self.best
        } else {
            self.by_count
        }
    }
}

/// One overload, with the parameter that takes each argument.
struct Candidate<'s> {
    hit: Hit<'s>,
    method: DefRef,
    params: List<'s, &'s Param>,
    /// Whether its last parameter gathers the remaining arguments.
    is_expanded: bool,
    uses_defaults: bool,
    /// For each argument, the type that is wanted and how the argument converts to it.
    passes: List<'s, (Ty<'s>, Conversion)>,
}

impl Candidate<'_> {
    fn has(&self, conversion: Conversion) -> bool {
        self.passes.iter().any(|pass| pass.1 == conversion)
    }

    /// Java tries the overloads without boxing first, and those that gather arguments last.
    fn phase(&self) -> (bool, bool) {
        let needs_boxing = !self.is_expanded && self.has(Conversion::Boxing);
        (self.is_expanded, needs_boxing)
    }
}

/// Which of two overloads suits one argument better.
#[derive(Clone, Copy, PartialEq)]
enum Preference {
    First,
    Second,
    Neither,
    /// It depends on a type that is not known.
    Undecided,
}

impl Rules {
    /// `receiver` is the first argument of extension methods.
    pub(super) fn best_overloads<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        hits: Hits<'s>,
        args: Arguments<'s>,
        receiver: Option<Ty<'s>>,
    ) -> Choice<'s> {
        let mut candidates = resolver.list();
        for &hit in resolver.first_of(hits, MAX_OVERLOADS) {
            candidates.extend(self.candidate(resolver, hit, args, receiver.is_some()));
        }
        let hits_of = |resolver: &Resolver<'s>, candidates: &[Candidate<'s>]| {
            let hits = candidates.iter().map(|candidate| candidate.hit);
            &*resolver.arena.alloc_slice_fill_iter(hits)
        };
        let by_count = hits_of(resolver, &candidates);
        let mut choice = Choice {
            best: by_count,
            by_count,
            has_certain_receiver: false,
            is_certain: false,
        };
        // The only method of a stub may stand for several, whose results are the same.
        let is_lone_stub = matches!(candidates[..], [ref only] if resolver.is_in_stub(only.method));
        if candidates.is_empty() || (is_lone_stub && self.dialect == Dialect::Java) {
            return choice;
        }

        let mut given = resolver.list();
        given.extend(receiver);
        given.extend(
            args.list
                .iter()
                .map(|&arg| self.type_of_argument(resolver, args, arg)),
        );
        for candidate in &mut candidates {
            self.pass_arguments(resolver, candidate, args, &given);
        }
        candidates.retain(|candidate| !candidate.has(Conversion::Impossible));

        let mut best = resolver.list();
        let mut is_beaten = resolver.list();
        for one in &candidates {
            let mut others = candidates.iter().filter(|other| other.method != one.method);
            is_beaten.push(others.any(|other| self.beats(resolver, other, one)));
        }
        for (candidate, is_beaten) in candidates.into_iter().zip(is_beaten) {
            if !is_beaten {
                best.push(candidate);
            }
        }
        choice.best = hits_of(resolver, &best);
        choice.has_certain_receiver = receiver.is_some_and(Ty::is_known)
            && best
                .iter()
                .all(|best| best.passes[0].1 != Conversion::Possible);
        choice.is_certain = best.iter().all(|best| !best.has(Conversion::Possible));
        choice
    }

    /// None unless the method can be called from here, with these numbers and names of arguments.
    fn candidate<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        hit: Hit<'s>,
        args: Arguments<'s>,
        has_receiver: bool,
    ) -> Option<Candidate<'s>> {
        let method = hit.definition()?;
        if !self.is_callable(resolver, method, args) {
            return None;
        }
        let facts = resolver.facts(method.file);
        let caller = resolver.facts(args.file);
        let all = resolver.params_of(method);
        let rest = all
            .last()
            .filter(|last| last.flags.contains(ParamFlags::REST));

        let mut params = resolver.list();
        params.extend(
            all.first()
                .filter(|first| has_receiver && is_receiver(first)),
        );
        for &arg in args.list {
            let (param, value) = match caller.expr(arg) {
                Expr::Keyword { name, value } => {
                    let is_named = |param: &&Param| facts.name(param.name) == caller.name(name);
                    let named = all.iter().find(is_named);
                    // A stub's parameters have names of their own.
                    let by_position = all.get(params.len()).or(rest);
                    let guessed = by_position.filter(|_| resolver.is_in_stub(method));
                    (named.or(guessed)?, value)
                }
                _ => (all.get(params.len()).or(rest)?, arg),
            };
            let is_by_reference = matches!(caller.expr(value), Expr::ByReference(_));
            if is_by_reference != param.flags.contains(ParamFlags::BY_REFERENCE) {
                return None;
            }
            params.push(param);
        }

        let mut uses_defaults = false;
        for param in all {
            if params.iter().any(|&given| std::ptr::eq(given, param)) {
                continue;
            }
            if !param
                .flags
                .intersects(ParamFlags::OPTIONAL | ParamFlags::REST)
            {
                return None;
            }
            uses_defaults |= param.flags.contains(ParamFlags::OPTIONAL);
        }
        Some(Candidate {
            hit,
            method,
            params,
            is_expanded: rest.is_some(),
            uses_defaults,
            passes: resolver.list(),
        })
    }

    /// Whether the caller may use the method, and gives it the type arguments that it needs.
    fn is_callable(&self, resolver: &mut Resolver, method: DefRef, args: Arguments) -> bool {
        if !self.is_accessible(resolver, method, args.file) {
            return false;
        }
        if self.dialect != Dialect::CSharp {
            return true;
        }

        let own = resolver.type_params(method);
        if !args.type_arguments.is_empty() {
            return own.len() == args.type_arguments.len();
        }
        own.iter().all(|&param| {
            let mut params = resolver.params_of(method).iter();
            params.any(|declared| {
                let ty = resolver.annotation(method.file, declared.ty);
                mentions(resolver, ty, param)
            })
        })
    }

    fn type_of_argument<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        args: Arguments<'s>,
        mut arg: ExprId,
    ) -> Ty<'s> {
        let facts = resolver.facts(args.file);
        if let Expr::Keyword { value, .. } = facts.expr(arg) {
            arg = value;
        }
        // These take their types from the parameter.
        if matches!(facts.expr(arg), Expr::List(_)) || resolver.infers_from_context(args.file, arg)
        {
            return Ty::Unknown;
        }
        resolver.eval(args.file, arg)
    }

    /// Fills in the candidate's `passes`.
    fn pass_arguments<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        candidate: &mut Candidate<'s>,
        args: Arguments<'s>,
        given: &[Ty<'s>],
    ) {
        let method = candidate.method;
        let mut env = resolver.list();
        let written = resolver.written_type_arguments(args.file, args.type_arguments);
        for (&param, &(_, argument)) in resolver.type_params(method).iter().zip(written) {
            if let Ty::Param(param) = param {
                env.push((Slot::Param(param), argument));
            }
        }
        if let Hit::Bound { env: outer, .. } = candidate.hit {
            env.extend_from_slice(outer);
        }
        let env = env.into_bump_slice();

        let gathered = candidate
            .params
            .iter()
            .filter(|param| param.flags.contains(ParamFlags::REST));
        let takes_one = gathered.count() == 1;
        for (param, &actual) in candidate.params.iter().zip(given) {
            let declared = resolver.annotation(method.file, param.ty);
            let wanted = resolver.substitute(declared, env);
            // An array may stand for all remaining arguments.
            if takes_one && param.flags.contains(ParamFlags::REST) && actual.is_known() {
                let array = resolver.builtin_instance(resolver.family.list, wanted);
                let conversion = self.convert(resolver, actual, array);
                if conversion <= Conversion::Implicit {
                    candidate.is_expanded = false;
                    candidate.passes.push((array, conversion));
                    continue;
                }
            }
            candidate.passes.push(self.pass(resolver, actual, wanted));
        }
    }

    /// Whether `other` is certain to lose against `one`.
    fn beats<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        one: &Candidate<'s>,
        other: &Candidate<'s>,
    ) -> bool {
        let mut is_better = false;
        let mut is_worse = false;
        // Whether `one` fits wherever `other` does.
        let mut fits_as_surely = true;
        for (&ours, &theirs) in one.passes.iter().zip(&other.passes) {
            match self.preference(resolver, ours, theirs) {
                Preference::First => is_better = true,
                Preference::Second | Preference::Undecided => is_worse = true,
                Preference::Neither => continue,
            }
            fits_as_surely &= ours.1 != Conversion::Possible;
        }

        match self.dialect {
            Dialect::Java if one.phase() != other.phase() => {
                return one.phase() < other.phase() && fits_as_surely;
            }
            Dialect::CSharp if hides(resolver, one, other) => return fits_as_surely,
            Dialect::CSharp if hides(resolver, other, one) && !other.has(Conversion::Possible) => {
                return false;
            }
            _ => {}
        }
        if is_better || is_worse {
            return !is_worse;
        }
        let mut simplicity = |candidate: &Candidate| {
            let is_generic = !resolver.type_params(candidate.method).is_empty();
            let is_abstract = resolver
                .def(candidate.method)
                .flags
                .contains(DefFlags::ABSTRACT);
            let parameter_count = resolver.params_of(candidate.method).len();
            let gathered = candidate
                .is_expanded
                .then_some(usize::MAX - parameter_count);
            (is_generic, gathered, candidate.uses_defaults, is_abstract)
        };
        simplicity(one) < simplicity(other)
    }

    fn preference<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        (one, ours): (Ty<'s>, Conversion),
        (other, theirs): (Ty<'s>, Conversion),
    ) -> Preference {
        use Conversion::{Identity, Possible};
        if one.is_known() && ours == theirs && self.are_equivalent(resolver, one, other) {
            return Preference::Neither;
        }
        match (ours, theirs) {
            (Identity, Identity) => return Preference::Neither,
            (Identity, _) => return Preference::First,
            (_, Identity) => return Preference::Second,
            _ => {}
        }

        let is_narrower = self.convert(resolver, one, other) < Possible;
        let is_wider = self.convert(resolver, other, one) < Possible;
        let may_be_related = matches!((one, other), (Ty::Library(_), Ty::Library(_)))
            || !one.is_known()
            || !other.is_known();
        match (ours == Possible, theirs == Possible) {
            (false, _) if is_narrower && !is_wider => Preference::First,
            (_, false) if is_wider && !is_narrower => Preference::Second,
            (false, false) if !may_be_related => Preference::Neither,
            // If both fitted, the call would not compile.
            (false, true) if !is_wider && !may_be_related => Preference::First,
            (true, false) if !is_narrower && !may_be_related => Preference::Second,
            _ => Preference::Undecided,
        }
    }
}

/// In C#, a method that fits hides all those of its class's bases, unless it overrides one.
fn hides(resolver: &mut Resolver, one: &Candidate, other: &Candidate) -> bool {
    let is_new = matches!(one.hit, Hit::Bound { binding, .. } if binding.flags.contains(BindingFlags::HIDES));
    let (Some(class), Some(base)) = (resolver.parent(one.method), resolver.parent(other.method))
    else {
        return false;
    };
    let mut ancestors = resolver.ancestors(class).iter();
    is_new && ancestors.any(|ancestor| ancestor.is_instance_of(base))
}

/// Whether `param` stands anywhere in `ty`, or may.
fn mentions<'s>(resolver: &mut Resolver<'s>, ty: Ty<'s>, param: Ty<'s>) -> bool {
    let args = match ty {
        Ty::Instance(class, _) if resolver.kind(class) == Kind::Object => return true,
        Ty::Instance(_, args) => args,
        Ty::Library(library) => library.args,
        _ => return ty.same(param),
    };
    resolver.step(true, |resolver| {
        args.iter().any(|&(_, arg)| mentions(resolver, arg, param))
    })
}
