//! The types of what names are bound to: variables, definitions and parameters.

use super::session::Session;
use super::ty::{DefRef, Env, Hit, Hits, Slot, Ty, get};
use foreword_graph::facts::*;
use foreword_graph::{DefFlags, FileId, Kind};

impl<'s> Session<'s> {
    pub fn type_of(&mut self, hits: Hits<'s>) -> Ty<'s> {
        if hits.len() > 1
            && self
                .family
                .id
                .eq(&foreword_grammars::family::FamilyId::TypeScript)
            && hits.iter().all(|hit| hit.place().is_some())
        {
            let mut parts = self.list();
            for &hit in hits {
                // The call picks among a function's overloads.
                let is_overload = hit
                    .place()
                    .is_some_and(|place| self.is_redundant_overload(place));
                parts.extend((!is_overload).then(|| self.type_of_hit(hit)));
            }
            return self.both(&parts);
        }
        self.union_of(hits, Self::type_of_hit)
    }

    pub fn type_of_hit(&mut self, hit: Hit<'s>) -> Ty<'s> {
        let (file, binding, env, on_instance) = match hit {
            Hit::Plain(ty) => return ty,
            Hit::Bound {
                file,
                binding,
                env,
                on_instance,
            } => (file, binding, env, on_instance),
        };
        let is_variable = |kind| matches!(kind, Kind::Variable | Kind::Constant);
        match hit.place() {
            Some(place) if binding.ty == ExprId::NONE && !is_variable(self.kind(place)) => {
                self.type_of_def(place, env, on_instance)
            }
            _ => {
                let ty = self.variable(file, binding);
                self.substitute(ty, env)
            }
        }
    }

    fn variable(&mut self, file: FileId, binding: &Binding) -> Ty<'s> {
        let declared = self.annotation(file, binding.ty);
        if binding.ty != ExprId::NONE
            && binding.flags.contains(BindingFlags::MEMBER)
            && declared.is_known()
        {
            return declared;
        }
        if binding.value == ExprId::NONE {
            return declared;
        }
        let value = self.eval_remembered(file, binding.value);
        self.refine(declared, value)
    }

    /// The type of a variable that is declared as one type and assigned another.
    pub fn refine(&mut self, declared: Ty<'s>, value: Ty<'s>) -> Ty<'s> {
        match (declared, value) {
            (Ty::Unknown, _) => value,
            (Ty::Instance(class, written), Ty::Instance(same, inferred)) if class == same => {
                let fill = |_: &mut Self, (slot, ty): (Slot, Ty<'s>)| {
                    (slot, ty.or_else(|| get(inferred, slot).unwrap_or(ty)))
                };
                Ty::Instance(class, self.map(written, fill))
            }
            (_, Ty::Instance(class, _) | Ty::SelfOf(class))
                if (self
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Python)
                    || matches!(declared, Ty::Union(_)))
                    && !self.world.is_stub(class.file)
                    && self.kind(class) == Kind::Class =>
            {
                value
            }
            _ => declared,
        }
    }

    pub fn type_of_def(&mut self, place: DefRef, env: Env<'s>, on_instance: bool) -> Ty<'s> {
        let def = self.def(place);
        match def.kind {
            Kind::File | Kind::Module => Ty::Module(place),
            Kind::Property => {
                let result = self.result(place);
                self.substitute(result, env)
            }
            kind if kind.is_function() => Ty::Function(
                place,
                env,
                on_instance || def.flags.contains(DefFlags::STATIC),
            ),
            Kind::Object => Ty::Instance(place, env),
            Kind::Type => self.alias(place, env, &[]),
            Kind::TypeParameter => self.meta(Ty::Param(place)),
            Kind::Variant => self.meta(Ty::Instance(place, env)),
            kind if kind.is_class_like() => self.meta(Ty::Instance(place, &[])),
            _ => Ty::Unknown,
        }
    }

    /// What a type alias or an associated type stands for, as a class.
    pub fn alias(&mut self, place: DefRef, outer: Env<'s>, args: Env<'s>) -> Ty<'s> {
        let def = self.def(place);
        if def.ty == ExprId::NONE {
            let name = self.facts(place.file).name(def.name);
            let projection =
                get(outer, Slot::This).map(|base| Ty::Projection(self.arena.alloc((base, name))));
            return self.meta(projection.unwrap_or(Ty::Unknown));
        }
        let target = self.eval_remembered(place.file, def.ty);
        // A plain renaming leaves the class open to type arguments and inference.
        if matches!(target, Ty::Meta(Ty::Instance(_, []))) {
            return target;
        }
        let target = self.instance_of(target);
        let mut env = self.list();
        env.extend_from_slice(self.arguments(place, args));
        env.extend_from_slice(outer);
        let ty = self.substitute(target, env.into_bump_slice());
        self.meta(ty)
    }

    pub fn parameter(&mut self, function: DefRef, index: usize) -> Ty<'s> {
        let def = self.def(function);
        let params = self.facts(function.file).params(def);
        let Some(param) = params.get(index) else {
            return Ty::Unknown;
        };
        if param.ty != ExprId::NONE {
            return self.annotation(function.file, param.ty);
        }
        if param.flags.contains(ParamFlags::RECEIVER) {
            return self.receiver(function);
        }
        let position = index - usize::from(params[0].flags.contains(ParamFlags::RECEIVER));
        let expected = self
            .expected_signature(function)
            .and_then(|(signature, env)| {
                let signature_def = self.def(signature);
                let all = self.facts(signature.file).params(signature_def);
                let mut plain = all
                    .iter()
                    .filter(|param| !param.flags.contains(ParamFlags::RECEIVER));
                let rest = all
                    .last()
                    .filter(|last| last.flags.contains(ParamFlags::REST));
                let declared = self.annotation(signature.file, plain.nth(position).or(rest)?.ty);
                Some(self.substitute(declared, env))
            });
        expected
            .unwrap_or(Ty::Unknown)
            .or_else(|| self.eval(function.file, param.default))
    }

    /// The function type that a closure's surroundings expect.
    pub fn expected_signature(&mut self, function: DefRef) -> Option<(DefRef, Env<'s>)> {
        let context = self.def(function).context.get()?;
        let expected = self.eval_remembered(function.file, context);
        self.signature(function.file, expected)
    }

    /// The type of `self` or `this` in a method or a class body.
    pub fn receiver(&mut self, scope: DefRef) -> Ty<'s> {
        let def = self.def(scope);
        if !def.kind.is_function() {
            return self.self_type(scope);
        }
        let declared = |this: &mut Self, function: DefRef| {
            let def = this.def(function);
            let first = this.facts(function.file).params(def).first();
            let typed = first.filter(|param| param.flags.contains(ParamFlags::RECEIVER));
            typed.map_or(Ty::Unknown, |param| {
                this.annotation(function.file, param.ty)
            })
        };
        let written = declared(self, scope).or_else(|| match self.expected_signature(scope) {
            Some((signature, env)) => {
                let ty = declared(self, signature);
                self.substitute(ty, env)
            }
            None => Ty::Unknown,
        });
        written.or_else(|| {
            let instance = self.self_type(scope.with(def.parent));
            if def.flags.contains(DefFlags::STATIC) {
                self.meta(instance)
            } else {
                instance
            }
        })
    }

    /// The type `Self` of a class, trait, object or `impl` block.
    pub fn self_type(&mut self, owner: DefRef) -> Ty<'s> {
        let def = self.def(owner);
        match def.kind {
            Kind::Impl => self.annotation(owner.file, def.ty),
            Kind::Object => {
                let expected = self.eval_remembered(owner.file, def.context);
                self.both(&[expected, Ty::Instance(owner, &[])])
            }
            Kind::Struct | Kind::Enum => self.generic_instance(owner),
            kind if kind.is_class_like() => Ty::SelfOf(owner),
            _ => Ty::Unknown,
        }
    }
}
