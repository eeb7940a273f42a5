//! Matches a call's arguments to a function's parameters, and picks among its overloads.

use super::bindings::is_receiver;
use super::calls::{Arguments, Callable};
use super::resolver::Resolver;
use super::ty::{DefRef, Ty};
use foreword_graph::DefFlags;
use foreword_graph::facts::{Binding, Def, Expr, ExprId, Param, ParamFlags};

/// How many overloads of one function are tried.
const MAX_OVERLOADS: usize = 32;

impl<'s> Resolver<'s> {
    /// The function that calling `callee` runs: its first overload that accepts the arguments. If
    /// none does, the function itself, or its first overload if it declares no result.
    pub fn select_overload(&mut self, callee: Ty<'s>, args: Arguments<'s>) -> Option<Callable<'s>> {
        let callable = self.callable(callee, args)?;

        let mut first = None;
        for (index, function) in self.overloads(callable.function).enumerate() {
            if index == MAX_OVERLOADS {
                self.cut_short();
                break;
            }
            let overload = Callable {
                function,
                ..callable
            };
            if self.accepts(overload, args) {
                return Some(overload);
            }
            first.get_or_insert(overload);
        }

        match first {
            Some(first) if self.def(callable.function).ty == ExprId::NONE => Some(first),
            _ => Some(callable),
        }
    }

    /// The signatures that are declared beside a function under its name.
    fn overloads(&mut self, function: DefRef) -> impl Iterator<Item = DefRef> + use<'s> {
        let facts = self.facts(function.file);
        let def = facts.def(function.def);
        let is_overload = move |other: &Def| {
            other.flags.contains(DefFlags::OVERLOAD) && is_static(other) == is_static(def)
        };

        let mut previous = None;
        self.bindings_with_overloads(function)
            .iter()
            .filter_map(|binding| binding.def.get())
            .filter(move |&id| is_overload(facts.def(id)))
            // A function that is both exported and local is bound twice in a row.
            .filter(move |&id| previous.replace(id) != Some(id))
            .map(move |id| function.with(id))
    }

    /// The bindings of a function's name in its scope, if they may include overloads.
    fn bindings_with_overloads(&mut self, function: DefRef) -> &'s [Binding] {
        let def = self.def(function);
        let is_named_function = def.kind.is_function() && def.name.get().is_some();
        if !is_named_function || !self.semantics.has_overload_signatures() {
            return &[];
        }
        match self.namesakes_of(function) {
            [_] => &[],
            several => several,
        }
    }

    fn namesakes_of(&mut self, definition: DefRef) -> &'s [Binding] {
        let facts = self.facts(definition.file);
        let def = facts.def(definition.def);
        self.namesakes(definition.with(def.parent), facts.name(def.name).key)
    }

    /// Whether it is an overload for which another definition stands: the body, or else the first
    /// overload.
    pub fn is_redundant_overload(&mut self, definition: DefRef) -> bool {
        let facts = self.facts(definition.file);
        let def = facts.def(definition.def);
        if !def.flags.contains(DefFlags::OVERLOAD) {
            return false;
        }

        let namesakes = self.namesakes_of(definition);
        namesakes
            .iter()
            .filter_map(|binding| binding.def.get())
            .any(|id| {
                let other = facts.def(id);
                let is_same_function = other.kind == def.kind && is_static(other) == is_static(def);
                let is_body = !other.flags.contains(DefFlags::OVERLOAD);
                is_same_function && (is_body || id < definition.def)
            })
    }

    /// Whether nothing about the arguments rules a signature out.
    pub fn accepts(&mut self, callable: Callable<'s>, args: Arguments<'s>) -> bool {
        let facts = self.facts(args.file);
        let optional = ParamFlags::OPTIONAL | ParamFlags::REST | ParamFlags::KEYWORDS;
        let params = self.params_for_arguments(callable);
        let required = params
            .iter()
            .filter(|param| !param.flags.intersects(optional))
            .count();
        let is_spread = |&arg: &ExprId| matches!(facts.expr(arg), Expr::Spread(_));
        if args.list.len() < required && !args.list.iter().any(is_spread) {
            return false;
        }

        for (index, &arg) in args.list.iter().enumerate() {
            let Some(declared) = self.declared_for_argument(callable, args, index) else {
                return false;
            };
            let declared = self.substitute(declared, callable.env);
            // Nothing conflicts with an unknown type, so the argument need not be evaluated.
            let actual = match declared {
                Ty::Unknown => Ty::Unknown,
                _ => self.eval(args.file, arg),
            };
            if self.conflicts(declared, actual) {
                return false;
            }
        }
        true
    }

    /// The declared type of the parameter that takes the argument at `index`. None if no
    /// parameter takes it.
    pub fn declared_for_argument(
        &mut self,
        callable: Callable,
        args: Arguments<'s>,
        index: usize,
    ) -> Option<Ty<'s>> {
        let params = self.params_for_arguments(callable);
        let callee_facts = self.facts(callable.function.file);
        let caller_facts = self.facts(args.file);

        let written = match caller_facts.expr(args.list[index]) {
            // A field of a struct literal.
            Expr::Keyword { name, .. }
                if args.is_new && !self.kind(callable.function).is_function() =>
            {
                let fields = self.bindings(callable.function, caller_facts.name(name).key);
                fields.first()?.ty
            }
            Expr::Keyword { name, .. } => {
                let name = caller_facts.name(name);
                let named = params
                    .iter()
                    .find(|param| callee_facts.name(param.name) == name);
                named
                    .or_else(|| with_flag(params, ParamFlags::KEYWORDS))?
                    .ty
            }
            Expr::Spread(_) => ExprId::NONE,
            _ => {
                let up_to_index = params.get(..=index).unwrap_or(params);
                with_flag(up_to_index, ParamFlags::REST)
                    .or(params.get(index))?
                    .ty
            }
        };
        Some(self.annotation(callable.function.file, written))
    }

    /// The parameters that a call's arguments fill, which leaves out a receiver that is no argument.
    fn params_for_arguments(&mut self, callable: Callable) -> &'s [Param] {
        match self.params_of(callable.function) {
            [first, rest @ ..]
                if is_receiver(first)
                    && (callable.is_bound || !self.semantics.takes_receiver_as_argument()) =>
            {
                rest
            }
            all => all,
        }
    }
}

fn is_static(def: &Def) -> bool {
    def.flags.contains(DefFlags::STATIC)
}

fn with_flag(params: &[Param], flag: ParamFlags) -> Option<&Param> {
    params.iter().find(|param| param.flags.contains(flag))
}
