//! Type parameters: listing them, giving them arguments, and substituting those.

use super::resolver::Resolver;
use super::ty::{DefRef, Env, Library, Projection, Slot, Ty, type_argument};
use foreword_graph::Kind;

/// How deeply type arguments are followed. This ends types that grow with each step.
const MAX_NESTING: u32 = 10;

/// How many type arguments a closure or an object carries along.
const MAX_CAPTURED: usize = 24;

impl<'s> Resolver<'s> {
    /// A definition's type parameters, each as a [`Ty::Param`].
    pub fn type_params(&mut self, definition: DefRef) -> &'s [Ty<'s>] {
        let facts = self.facts(definition.file);
        let def = facts.def(definition.def);
        let declared = facts.type_params(def);
        if declared.is_empty() && def.kind == Kind::Class {
            return self.semantics.implicit_type_params(self, definition);
        }
        self.map(declared, |_, param| Ty::Param(definition.with(param)))
    }

    /// Gives each type parameter of `generic` the argument at its position, or else its default.
    /// Associated types among the `given` arguments are kept.
    pub fn bind_type_params(&mut self, generic: DefRef, given: &[(Slot, Ty<'s>)]) -> Env<'s> {
        let mut env = self.list();
        for (position, &param) in self.type_params(generic).iter().enumerate() {
            let Ty::Param(param) = param else {
                continue;
            };
            let ty = match type_argument(given, Slot::Position(position)) {
                Some(ty) => ty,
                None => self.default_of(param, &env),
            };
            env.push((Slot::Param(param), ty));
        }
        env.extend(
            given
                .iter()
                .filter(|(slot, _)| matches!(slot, Slot::Named(_))),
        );
        env.into_bump_slice()
    }

    /// The default of a type parameter, which may mention the parameters in `env`.
    pub fn default_of(&mut self, param: DefRef, env: &[(Slot, Ty<'s>)]) -> Ty<'s> {
        let written = self.def(param).ty;
        let default = self.annotation(param.file, written);
        self.substitute(default, self.arena.alloc_slice_copy(env))
    }

    /// An instance of a class whose type arguments are its own parameters.
    pub fn generic_instance(&mut self, class: DefRef) -> Ty<'s> {
        let params = self.type_params(class);
        let env = self.map(params, |_, ty| match ty {
            Ty::Param(param) => (Slot::Param(param), ty),
            _ => (Slot::This, ty),
        });
        Ty::Instance(class, env)
    }

    /// Replaces the type parameters in `ty` with their arguments in `env`.
    pub fn substitute(&mut self, ty: Ty<'s>, env: Env<'s>) -> Ty<'s> {
        if env.is_empty() {
            return ty;
        }
        self.substitute_within(ty, env, MAX_NESTING)
    }

    /// `nesting` tells how many more levels may be entered.
    fn substitute_within(&mut self, ty: Ty<'s>, env: Env<'s>, nesting: u32) -> Ty<'s> {
        let nested = |this: &mut Self, inner| this.substitute_nested(inner, env, nesting);

        match ty {
            Ty::Param(param) => type_argument(env, Slot::Param(param)).unwrap_or(ty),
            Ty::SelfOf(_) => type_argument(env, Slot::This).unwrap_or(ty),
            Ty::Projection(&Projection { base, name }) => {
                let base = nested(self, base);
                self.associated_type(self.file, base, name)
            }
            Ty::Meta(&instance) => {
                let instance = nested(self, instance);
                self.meta(instance)
            }
            Ty::Instance(object, own) if self.kind(object) == Kind::Object => {
                Ty::Instance(object, self.capture(own, env, nesting))
            }
            Ty::Instance(class, own) => {
                Ty::Instance(class, self.substitute_arguments(own, env, nesting))
            }
            Ty::Function {
                function,
                env: own,
                is_bound,
            } => Ty::Function {
                function,
                env: self.capture(own, env, nesting),
                is_bound,
            },
            Ty::Library(library) if !library.args.is_empty() => {
                let args = self.substitute_arguments(library.args, env, nesting);
                self.library(Library { args, ..*library })
            }
            Ty::Tuple(items) => Ty::Tuple(self.map(items, nested)),
            Ty::Union(options) => self.union_of(options, nested),
            Ty::Intersection(parts) => {
                let parts = self.map(parts, nested);
                self.intersection(parts)
            }
            _ => ty,
        }
    }

    /// Substitutes in a type that stands one level inside another.
    fn substitute_nested(&mut self, ty: Ty<'s>, env: Env<'s>, nesting: u32) -> Ty<'s> {
        if nesting == 0 {
            return Ty::Unknown;
        }
        self.step(Ty::Unknown, |this| {
            this.substitute_within(ty, env, nesting - 1)
        })
    }

    fn substitute_arguments(&mut self, args: Env<'s>, env: Env<'s>, nesting: u32) -> Env<'s> {
        self.map(args, |this, (slot, ty)| {
            (slot, this.substitute_nested(ty, env, nesting))
        })
    }

    /// The type arguments of a closure or an object. It may mention any type parameter around it,
    /// so it takes along those of `env` besides its `own`.
    fn capture(&mut self, own: Env<'s>, env: Env<'s>, nesting: u32) -> Env<'s> {
        let mut captured = self.list();
        captured.extend_from_slice(self.substitute_arguments(own, env, nesting));
        captured.extend(env.iter().filter(|(slot, _)| {
            !matches!(slot, Slot::Position(_)) && type_argument(own, *slot).is_none()
        }));
        captured.truncate(MAX_CAPTURED);
        captured.into_bump_slice()
    }
}
