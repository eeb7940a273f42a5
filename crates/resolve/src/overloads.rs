//! Lists a function's overloads, and tells which arguments a signature takes.

use super::session::Session;
use super::ty::{DefRef, Ty};
use foreword_graph::DefFlags;
use foreword_graph::facts::*;

use super::calls::{Arguments, Callable};

/// How many overloads of one function are tried.
const MAX_OVERLOADS: usize = 32;

impl<'s> Session<'s> {
    /// The signatures that are declared beside a function under its name.
    pub(super) fn overloads(&mut self, function: DefRef) -> impl Iterator<Item = DefRef> + use<'s> {
        let facts = self.facts(function.file);
        let def = facts.def(function.def);
        let may_have = def.kind.is_function()
            && def.name.get().is_some()
            && !self
                .family
                .id
                .eq(&foreword_grammars::family::FamilyId::Rust);
        let namesakes = if may_have {
            self.namesakes(function.with(def.parent), facts.name(def.name).key)
        } else {
            &[]
        };
        let namesakes = if namesakes.len() > 1 { namesakes } else { &[] };
        let is_overload = move |other: &DefId| {
            let flags = facts.def(*other).flags;
            flags.contains(DefFlags::OVERLOAD)
                && flags.contains(DefFlags::STATIC) == def.flags.contains(DefFlags::STATIC)
        };
        // A function that is exported and local is bound twice.
        let mut last = DefId::FILE;
        let defs = namesakes
            .iter()
            .filter_map(|binding| binding.def.get())
            .filter(is_overload);
        defs.filter(move |&def| std::mem::replace(&mut last, def) != def)
            .take(MAX_OVERLOADS)
            .map(move |def| function.with(def))
    }

    /// Whether another definition stands for this overload: the body, or else the first overload.
    pub fn is_redundant_overload(&mut self, place: DefRef) -> bool {
        let facts = self.facts(place.file);
        let def = facts.def(place.def);
        def.flags.contains(DefFlags::OVERLOAD) && {
            let namesakes = self.namesakes(place.with(def.parent), facts.name(def.name).key);
            namesakes
                .iter()
                .filter_map(|binding| binding.def.get())
                .any(|id| {
                    let other = facts.def(id);
                    let is_peer = other.kind == def.kind
                        && !(other.flags ^ def.flags).contains(DefFlags::STATIC);
                    is_peer && (id < place.def || !other.flags.contains(DefFlags::OVERLOAD))
                })
        }
    }

    pub(super) fn params(&mut self, callable: Callable) -> &'s [Param] {
        let def = self.def(callable.function);
        match self.facts(callable.function.file).params(def) {
            [first, rest @ ..]
                if first.flags.contains(ParamFlags::RECEIVER)
                    && (callable.is_bound
                        || self
                            .family
                            .id
                            .eq(&foreword_grammars::family::FamilyId::TypeScript)) =>
            {
                rest
            }
            all => all,
        }
    }

    /// The declared type of the parameter that takes the argument at `index`.
    pub(super) fn declared_for(
        &mut self,
        callable: Callable,
        args: Arguments<'s>,
        index: usize,
    ) -> Option<Ty<'s>> {
        let (params, own) = (self.params(callable), self.facts(callable.function.file));
        let facts = self.facts(args.file);
        let ty = match facts.expr(args.list[index]) {
            Expr::Keyword { name, .. } if args.is_new => {
                self.bindings(callable.function, facts.name(name).key)
                    .first()?
                    .ty
            }
            Expr::Keyword { name, .. } => {
                let named = params
                    .iter()
                    .find(|param| own.name(param.name) == facts.name(name));
                named
                    .or(params
                        .iter()
                        .find(|param| param.flags.contains(ParamFlags::KEYWORDS)))?
                    .ty
            }
            Expr::Spread(_) => ExprId::NONE,
            _ => {
                let rest = params
                    .iter()
                    .take(index + 1)
                    .find(|param| param.flags.contains(ParamFlags::REST));
                rest.or(params.get(index))?.ty
            }
        };
        Some(self.annotation(callable.function.file, ty))
    }

    /// Whether nothing about the arguments rules a signature out.
    pub(super) fn accepts(&mut self, callable: Callable<'s>, args: Arguments<'s>) -> bool {
        let facts = self.facts(args.file);
        let optional = ParamFlags::OPTIONAL | ParamFlags::REST | ParamFlags::KEYWORDS;
        let required = self
            .params(callable)
            .iter()
            .filter(|param| !param.flags.intersects(optional))
            .count();
        if args.list.len() < required
            && !args
                .list
                .iter()
                .any(|&arg| matches!(facts.expr(arg), Expr::Spread(_)))
        {
            return false;
        }
        (0..args.list.len()).all(|index| match self.declared_for(callable, args, index) {
            None => false,
            Some(declared) => {
                let declared = self.substitute(declared, callable.env);
                let actual = if declared.is_known() || matches!(declared, Ty::Null) {
                    self.eval(args.file, args.list[index])
                } else {
                    Ty::Unknown
                };
                !self.conflicts(declared, actual)
            }
        })
    }
}
