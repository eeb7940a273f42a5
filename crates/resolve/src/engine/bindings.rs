//! The types of what names are bound to: variables, definitions, parameters and receivers.

use super::resolver::Resolver;
use super::ty::{Access, DefRef, Env, Hit, Hits, Slot, Ty, type_argument};
use foreword_graph::facts::{Binding, BindingFlags, ExprId, Param, ParamFlags};
use foreword_graph::{DefFlags, FileId, Kind};

impl<'s> Resolver<'s> {
    /// The type of a name with these meanings.
    pub fn type_of(&mut self, hits: Hits<'s>) -> Ty<'s> {
        let is_merged = hits.len() > 1
            && self.semantics.merges_declarations()
            && hits.iter().all(|hit| hit.definition().is_some());
        if !is_merged {
            return self.union_of(hits, Self::type_of_hit);
        }

        let mut parts = self.list();
        for &hit in hits {
            // One definition stands for all overloads of a function. A call picks among them.
            let is_redundant = hit
                .definition()
                .is_some_and(|definition| self.is_redundant_overload(definition));
            if !is_redundant {
                parts.push(self.type_of_hit(hit));
            }
        }
        self.intersection(&parts)
    }

    pub fn type_of_hit(&mut self, hit: Hit<'s>) -> Ty<'s> {
        match hit {
            Hit::Plain(ty) => ty,
            Hit::Bound {
                file,
                binding,
                env,
                access,
            } => {
                if let Some(definition) = hit.definition()
                    && binding.ty == ExprId::NONE
                    && !matches!(self.kind(definition), Kind::Variable | Kind::Constant)
                {
                    return self.type_of_def(definition, env, access);
                }
                let ty = self.type_of_variable(file, binding);
                self.substitute(ty, env)
            }
        }
    }

    fn type_of_variable(&mut self, file: FileId, binding: &Binding) -> Ty<'s> {
        let declared = self.annotation(file, binding.ty);
        // A member may be assigned from anywhere, so its first value does not narrow its type.
        let is_fixed = binding.flags.contains(BindingFlags::MEMBER)
            || self.semantics.variables_keep_their_types();
        if (is_fixed && declared.is_known()) || binding.value == ExprId::NONE {
            return declared;
        }
        let value = self.eval_memoized(file, binding.value);
        self.assigned(declared, value)
    }

    /// The type of a variable that is declared as one type and assigned a value of another.
    pub fn assigned(&mut self, declared: Ty<'s>, value: Ty<'s>) -> Ty<'s> {
        match (declared, value) {
            (Ty::Unknown, _) => value,
            // The value supplies the type arguments that the declaration leaves open.
            (Ty::Instance(class, written), Ty::Instance(same, inferred)) if class == same => {
                let filled = self.map(written, |_, (slot, ty)| {
                    (
                        slot,
                        ty.or_else(|| type_argument(inferred, slot).unwrap_or(ty)),
                    )
                });
                Ty::Instance(class, filled)
            }
            (_, Ty::Instance(class, _) | Ty::SelfOf(class)) => {
                let narrows =
                    matches!(declared, Ty::Union(_)) || self.semantics.narrows_assignments();
                if narrows && !self.is_in_stub(class) && self.kind(class) == Kind::Class {
                    value
                } else {
                    declared
                }
            }
            _ => declared,
        }
    }

    /// The type of a definition when it is used as a value.
    pub fn type_of_def(&mut self, definition: DefRef, env: Env<'s>, access: Access) -> Ty<'s> {
        let def = self.def(definition);
        match def.kind {
            Kind::File | Kind::Module => Ty::Module(definition),
            Kind::Property => {
                let result = self.result_of(definition);
                self.substitute(result, env)
            }
            kind if kind.is_function() => Ty::Function {
                function: definition,
                env,
                is_bound: access == Access::Instance || def.flags.contains(DefFlags::STATIC),
            },
            Kind::Object => Ty::Instance(definition, env),
            Kind::Type if def.flags.contains(DefFlags::NOMINAL) => {
                self.meta(Ty::Instance(definition, &[]))
            }
            Kind::Type => self.expand_alias(definition, env, &[]),
            Kind::TypeParameter => self.meta(Ty::Param(definition)),
            Kind::Variant => self.meta(Ty::Instance(definition, env)),
            kind if kind.is_class_like() => self.meta(Ty::Instance(definition, &[])),
            _ => Ty::Unknown,
        }
    }

    /// What a type alias or an associated type stands for, as a class. `outer` holds the type
    /// arguments of its owner, and `args` its own.
    pub fn expand_alias(&mut self, alias: DefRef, outer: Env<'s>, args: Env<'s>) -> Ty<'s> {
        let def = self.def(alias);
        // An associated type with no value depends on the type that implements its trait.
        if def.ty == ExprId::NONE {
            let Some(base) = type_argument(outer, Slot::This) else {
                return Ty::Unknown;
            };
            let name = self.facts(alias.file).name(def.name);
            return self.meta(self.projection(base, name));
        }

        let target = self.eval_memoized(alias.file, def.ty);
        // A plain renaming leaves the class open to type arguments and inference.
        if matches!(target, Ty::Meta(Ty::Instance(_, []))) {
            return target;
        }

        let target = self.instance_of(target);
        let mut env = self.list();
        env.extend_from_slice(self.bind_type_params(alias, args));
        env.extend_from_slice(outer);
        let ty = self.substitute(target, env.into_bump_slice());
        self.meta(ty)
    }

    /// The type of a parameter: as declared, as a closure's surroundings expect, or else that of
    /// its default value.
    pub fn type_of_parameter(&mut self, function: DefRef, index: usize) -> Ty<'s> {
        let params = self.params_of(function);
        let Some(param) = params.get(index) else {
            return Ty::Unknown;
        };
        if param.ty != ExprId::NONE {
            return self.annotation(function.file, param.ty);
        }
        if is_receiver(param) {
            return self.type_of_receiver(function);
        }

        let position = if is_receiver(&params[0]) {
            index - 1
        } else {
            index
        };
        self.expected_parameter(function, position)
            .or_else(|| self.eval(function.file, param.default))
    }

    /// The type that a closure's surroundings give its parameter. `position` counts no receiver.
    fn expected_parameter(&mut self, closure: DefRef, position: usize) -> Ty<'s> {
        let Some((signature, env)) = self.expected_signature(closure) else {
            return Ty::Unknown;
        };
        let params = self.params_of(signature);
        let at_position = params
            .iter()
            .filter(|param| !is_receiver(param))
            .nth(position);
        let rest = params
            .last()
            .filter(|last| last.flags.contains(ParamFlags::REST));
        let Some(param) = at_position.or(rest) else {
            return Ty::Unknown;
        };
        let declared = self.annotation(signature.file, param.ty);
        self.substitute(declared, env)
    }

    /// The function type that a closure's surroundings expect, with its type arguments.
    pub fn expected_signature(&mut self, closure: DefRef) -> Option<(DefRef, Env<'s>)> {
        let context = self.def(closure).context.get()?;
        let expected = self.eval_memoized(closure.file, context);
        self.signature_of(closure.file, expected)
    }

    /// The type of `self` or `this` in a method or a class body.
    pub fn type_of_receiver(&mut self, scope: DefRef) -> Ty<'s> {
        let def = self.def(scope);
        if !def.kind.is_function() {
            return self.self_type(scope);
        }

        let declared = self.declared_receiver(scope);
        if declared.is_known() {
            return declared;
        }

        if let Some((signature, env)) = self.expected_signature(scope) {
            let expected = self.declared_receiver(signature);
            let expected = self.substitute(expected, env);
            if expected.is_known() {
                return expected;
            }
        }

        let instance = self.self_type(scope.with(def.parent));
        if def.flags.contains(DefFlags::STATIC) {
            self.meta(instance)
        } else {
            instance
        }
    }

    fn declared_receiver(&mut self, function: DefRef) -> Ty<'s> {
        match self.receiver_param(function) {
            Some(receiver) => self.annotation(function.file, receiver.ty),
            None => Ty::Unknown,
        }
    }

    /// The type `Self` of a class, trait, object or `impl` block.
    pub fn self_type(&mut self, owner: DefRef) -> Ty<'s> {
        let def = self.def(owner);
        match def.kind {
            Kind::Impl => self.annotation(owner.file, def.ty),
            Kind::Object => {
                let expected = self.eval_memoized(owner.file, def.context);
                self.intersection(&[expected, Ty::Instance(owner, &[])])
            }
            // A type of these languages has no name for whatever derives from it.
            kind if kind.is_class_like() && self.packaged.is_some() => self.instance_in_part(owner),
            // Nothing can derive from these.
            Kind::Struct | Kind::Enum => self.generic_instance(owner),
            kind if kind.is_class_like() => Ty::SelfOf(owner),
            _ => Ty::Unknown,
        }
    }

    /// All parameters of a function, with its receiver.
    pub fn params_of(&mut self, function: DefRef) -> &'s [Param] {
        let facts = self.facts(function.file);
        facts.params(facts.def(function.def))
    }

    pub fn receiver_param(&mut self, function: DefRef) -> Option<&'s Param> {
        self.params_of(function)
            .first()
            .filter(|first| is_receiver(first))
    }
}

pub fn is_receiver(param: &Param) -> bool {
    param.flags.contains(ParamFlags::RECEIVER)
}
