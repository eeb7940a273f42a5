//! Infers the type arguments of a call, by unifying declared types with those of the arguments.

use super::bindings::is_receiver;
use super::calls::{Arguments, Callable};
use super::resolver::{List, Resolver};
use super::ty::{DefRef, Env, Library, Projection, Slot, Ty, type_argument};
use foreword_grammars::family::FamilyId;
use foreword_graph::facts::{Expr, ExprId, Facts, Name, ParamFlags};
use foreword_graph::{DefFlags, FileId, Kind};

/// How many expressions after an argument are searched for the call that takes it.
const MAX_DISTANCE_TO_CALL: usize = 256;

/// Type arguments as far as they are inferred. One that is unknown is still open.
pub type Inferred<'s> = List<'s, (Slot, Ty<'s>)>;

impl<'s> Resolver<'s> {
    /// The type arguments that are known before a call, and an open entry for each of the others.
    pub fn start_inference(&mut self, callable: Callable<'s>) -> Inferred<'s> {
        let mut env = self.list();

        // The function's own parameters take the arguments that the call spells out.
        let own_params = self.type_params(callable.function);
        if callable.class.is_none() {
            for (position, &param) in own_params.iter().enumerate() {
                if let Ty::Param(param) = param {
                    let written = type_argument(callable.env, Slot::Position(position));
                    env.push((Slot::Param(param), written.unwrap_or(Ty::Unknown)));
                }
            }
        }
        env.extend(
            callable
                .env
                .iter()
                .filter(|(slot, _)| !matches!(slot, Slot::Position(_))),
        );

        // Those of its class are open unless the receiver gave them.
        let mut owner = callable.class;
        if owner.is_none() && self.kind(callable.function) == Kind::Method {
            owner = self.parent(callable.function);
        }
        if let Some(owner) = owner {
            for &param in self.type_params(owner) {
                if let Ty::Param(param) = param {
                    open_if_absent(&mut env, param);
                }
            }
        }
        env
    }

    /// Infers the open type arguments from the receiver and the arguments of a call.
    pub fn infer_from_call(
        &mut self,
        callable: Callable<'s>,
        args: Arguments<'s>,
        env: &mut Inferred<'s>,
    ) {
        self.infer_from_receiver(callable, env);

        // A closure's parameters take their types from the other arguments, so it comes last.
        let facts = self.facts(args.file);
        for (index, &arg) in args.list.iter().enumerate() {
            let is_pending =
                args.pending_from == Some(index) && self.infers_from_context(args.file, arg);
            if !is_closure_or_object(facts, arg) && !is_pending {
                self.infer_from_argument(callable, args, index, env);
            }
        }
        let settled = args.pending_from.unwrap_or(args.list.len());
        for (index, &arg) in args.list.iter().enumerate().take(settled) {
            if is_closure_or_object(facts, arg) {
                self.infer_from_argument(callable, args, index, env);
            }
        }
    }

    fn infer_from_receiver(&mut self, callable: Callable<'s>, env: &mut Inferred<'s>) {
        let Some(receiver) = self.receiver_param(callable.function) else {
            return;
        };
        if !callable.is_bound || !self.semantics.infers_from_receiver() {
            return;
        }
        let Some(mut actual) = type_argument(env, Slot::This) else {
            return;
        };

        if self.def(callable.function).flags.contains(DefFlags::STATIC) {
            actual = self.meta(actual);
        }
        let declared = self.annotation(callable.function.file, receiver.ty);
        self.unify(declared, actual, env);
    }

    fn infer_from_argument(
        &mut self,
        callable: Callable<'s>,
        args: Arguments<'s>,
        index: usize,
        env: &mut Inferred<'s>,
    ) {
        if let Some(declared) = self.declared_for_argument(callable, args, index)
            && self.is_open(declared, env)
        {
            let mut actual = self.eval(args.file, args.list[index]);
            if self.stands_for_remaining(callable, args, actual) {
                actual = self.element(args.file, actual);
            }
            self.unify(declared, actual, env);
        }
    }

    /// Whether a call's only argument is an array that Java or C# spreads over a variadic parameter.
    fn stands_for_remaining(
        &mut self,
        callable: Callable,
        args: Arguments,
        actual: Ty<'s>,
    ) -> bool {
        let params = self.params_of(callable.function);
        let is_variadic = matches!(params, [only] if only.flags.contains(ParamFlags::REST));
        if self.packaged.is_none() || !is_variadic || args.list.len() != 1 {
            return false;
        }
        let array = self.builtin_instance(self.family.list, Ty::Unknown);
        matches!(array, Ty::Instance(class, _) if actual.is_instance_of(class))
    }

    /// Whether a call may take its type arguments from the call that it is an argument of, as
    /// Java's `comparing(cart -> ..)` does in `carts.sort(..)`. That holds for a static method
    /// that is given a lambda.
    pub fn infers_from_context(&mut self, file: FileId, call: ExprId) -> bool {
        let facts = self.facts(file);
        let (Expr::Call { callee, args }, FamilyId::Java) = (facts.expr(call), self.family.id)
        else {
            return false;
        };
        let is_static = match facts.expr(callee) {
            Expr::Member { base, .. } => matches!(facts.expr(base), Expr::Name { name, .. }
                if facts.text(name).starts_with(char::is_uppercase)),
            _ => true,
        };
        let mut args = facts.list(args).iter();
        is_static && args.any(|&arg| is_closure_or_object(facts, arg))
    }

    /// Infers from the type that the call around `call` expects of its result.
    pub fn infer_from_context(
        &mut self,
        callable: Callable<'s>,
        file: FileId,
        call: ExprId,
        env: &mut Inferred<'s>,
    ) {
        // A call is stored after its arguments.
        let facts = self.facts(file);
        let later = (call.index()..facts.expr_count()).take(MAX_DISTANCE_TO_CALL);
        let around = later.map(ExprId::at).find_map(|outer| {
            let (Expr::Call { args, .. } | Expr::New { args, .. }) = facts.expr(outer) else {
                return None;
            };
            Some((outer, facts.list(args).iter().position(|&arg| arg == call)?))
        });
        if let Some((outer, index)) = around {
            let expected = self.step(Ty::Unknown, |this| {
                this.expected_argument(file, outer, index)
            });
            let result = self.result_of(callable.function);
            self.unify(result, expected, env);
        }
    }

    /// Gives the type arguments that are still open their defaults.
    pub fn fill_in_defaults(&mut self, result: Ty<'s>, env: &mut Inferred<'s>) {
        if let Ty::Param(param) = result {
            open_if_absent(env, param);
        }
        for index in 0..env.len() {
            if let (slot @ Slot::Param(param), Ty::Unknown) = env[index] {
                let default = self.default_of(param, env);
                env[index] = (slot, default);
            }
        }
    }

    /// Whether `ty` may change when the open type arguments become known.
    pub fn is_open(&mut self, ty: Ty<'s>, env: &[(Slot, Ty<'s>)]) -> bool {
        self.step(false, |this| match ty {
            Ty::Param(param) => this.can_infer(param, env),
            Ty::SelfOf(_) => type_argument(env, Slot::This).is_none(),
            Ty::Projection(&Projection { base: inner, .. }) | Ty::Meta(&inner) => {
                this.is_open(inner, env)
            }
            // A function type or an object type may mention any type parameter.
            Ty::Instance(definition, _)
            | Ty::Function {
                function: definition,
                ..
            } if !this.kind(definition).is_class_like() => {
                env.iter().any(|(_, arg)| !arg.is_known())
                    || this.semantics.has_free_type_variables()
            }
            Ty::Instance(_, args) | Ty::Library(&Library { args, .. }) => {
                args.iter().any(|&(_, arg)| this.is_open(arg, env))
            }
            Ty::Tuple(parts) | Ty::Union(parts) | Ty::Intersection(parts) => {
                parts.iter().any(|&part| this.is_open(part, env))
            }
            _ => false,
        })
    }

    fn can_infer(&mut self, param: DefRef, env: &[(Slot, Ty<'s>)]) -> bool {
        if let Some(arg) = type_argument(env, Slot::Param(param)) {
            return !arg.is_known();
        }
        // A type variable at the top of a file belongs to no definition, so any call may infer it.
        self.parent(param)
            .is_some_and(|parent| self.kind(parent) == Kind::File)
    }

    /// Infers the open type arguments in `declared` from the `actual` type that is given for it.
    pub fn unify(&mut self, declared: Ty<'s>, actual: Ty<'s>, env: &mut Inferred<'s>) {
        if !actual.is_known() {
            return;
        }
        self.step((), |this| match (declared, actual) {
            (Ty::Param(param), _) if this.can_infer(param, env) => {
                this.unify_param(param, actual, env)
            }
            (Ty::SelfOf(_), _) if type_argument(env, Slot::This).is_none() => {
                env.push((Slot::This, actual))
            }
            (Ty::Meta(&declared), _) => {
                let actual = this.instance_of(actual);
                this.unify(declared, actual, env);
            }
            (Ty::Union(options), _) => {
                // A bare parameter takes anything, so the other options get their turn first.
                let is_bare = |option: &&Ty| matches!(option, Ty::Param(_));
                let others = options.iter().filter(|option| !is_bare(option));
                for &option in others.chain(options.iter().filter(is_bare)) {
                    this.unify(option, actual, env);
                }
            }
            (Ty::Intersection(parts), _) => {
                for &part in parts {
                    this.unify(part, actual, env);
                }
            }
            (Ty::Tuple(declared), Ty::Tuple(actual)) => {
                for (&declared, &actual) in declared.iter().zip(actual) {
                    this.unify(declared, actual, env);
                }
            }
            (
                Ty::Function {
                    function,
                    env: args,
                    ..
                },
                _,
            ) => this.unify_function(function, args, actual, env),
            (Ty::Instance(class, args), _) => this.unify_instance(class, args, actual, env),
            (Ty::Library(declared), Ty::Library(given))
                if declared.last_name() == given.last_name() =>
            {
                this.unify_type_arguments(declared.args, given.args, actual, env);
            }
            (Ty::Library(declared), _) => {
                this.unify_type_arguments(declared.args, &[], actual, env)
            }
            _ => {}
        });
    }

    fn unify_param(&mut self, param: DefRef, actual: Ty<'s>, env: &mut Inferred<'s>) {
        env.retain(|(slot, _)| *slot != Slot::Param(param));
        env.push((Slot::Param(param), actual));

        // A bound may mention further parameters, as in `F: Fn() -> T`.
        for &bound in self.bases(param) {
            if self.is_open(bound, env) {
                self.unify(bound, actual, env);
            }
        }
    }

    /// Unifies where `class<args>` is declared.
    fn unify_instance(
        &mut self,
        class: DefRef,
        args: Env<'s>,
        actual: Ty<'s>,
        env: &mut Inferred<'s>,
    ) {
        let declared = Ty::Instance(class, args);
        if matches!(actual, Ty::Function { .. })
            && self.semantics.has_callable_objects()
            && let Some((signature, signature_args)) = self.signature_of(self.file, declared)
        {
            self.unify_function(signature, signature_args, actual, env);
            return;
        }

        let is_generic = args.iter().any(|(slot, _)| matches!(slot, Slot::Param(_)));
        let given = if is_generic {
            self.upcast(actual, class)
        } else {
            None
        };
        let is_structural = matches!(self.kind(class), Kind::Object | Kind::Interface);
        if given.is_none()
            && is_structural
            && let Ty::Instance(object, _) = actual
            && self.kind(object) == Kind::Object
        {
            self.unify_fields(declared, object, actual, env);
            return;
        }
        self.unify_type_arguments(args, given.unwrap_or_default(), actual, env);
    }

    /// Unifies each declared type argument with the `given` one. An associated type is looked up
    /// on `actual` instead.
    fn unify_type_arguments(
        &mut self,
        declared: Env<'s>,
        given: Env<'s>,
        actual: Ty<'s>,
        env: &mut Inferred<'s>,
    ) {
        for &(slot, declared_arg) in declared {
            let actual_arg = match slot {
                // A slot keeps only the key of its name, which is all that a lookup compares.
                Slot::Named(key) if self.is_open(declared_arg, env) => {
                    self.associated_type(self.file, actual, Name { key, text: "" })
                }
                _ => type_argument(given, slot).unwrap_or(Ty::Unknown),
            };
            self.unify(declared_arg, actual_arg, env);
        }
    }

    /// Infers from the properties of the literal `object`, whose type is `actual`.
    fn unify_fields(
        &mut self,
        declared: Ty<'s>,
        object: DefRef,
        actual: Ty<'s>,
        env: &mut Inferred<'s>,
    ) {
        let facts = self.facts(object.file);
        let members = facts.def(object.def).bindings.of(facts.bindings);
        for field in members.iter().filter(|member| member.def.get().is_none()) {
            let type_in = |this: &mut Self, owner| {
                let hits = this.member(object.file, owner, facts.name(field.name), field.space);
                this.type_of(hits)
            };
            let declared_field = type_in(self, declared);
            if self.is_open(declared_field, env) {
                let actual_field = type_in(self, actual);
                self.unify(declared_field, actual_field, env);
            }
        }
    }

    /// Unifies where the function type `signature<args>` is declared.
    fn unify_function(
        &mut self,
        signature: DefRef,
        args: Env<'s>,
        actual: Ty<'s>,
        env: &mut Inferred<'s>,
    ) {
        if let Ty::Function { function, .. } = actual {
            self.unify_params(signature, args, function, env);
        }

        let declared = self.result_of(signature);
        let declared = self.substitute(declared, args);
        if self.is_open(declared, env) {
            let result = self.invoke(actual, Arguments::none(self.file));
            self.unify(declared, result, env);
        }
    }

    /// Infers from the parameters that `function` declares a type for.
    fn unify_params(
        &mut self,
        signature: DefRef,
        args: Env<'s>,
        function: DefRef,
        env: &mut Inferred<'s>,
    ) {
        let declared_params = self
            .params_of(signature)
            .iter()
            .filter(|param| !is_receiver(param));
        let given_params = self
            .params_of(function)
            .iter()
            .filter(|param| !is_receiver(param));
        for (declared, given) in declared_params.zip(given_params) {
            if given.ty == ExprId::NONE {
                continue;
            }
            let declared = self.annotation(signature.file, declared.ty);
            let declared = self.substitute(declared, args);
            let given = self.annotation(function.file, given.ty);
            if !matches!(given, Ty::Param(_)) {
                self.unify(declared, given, env);
            }
        }
    }
}

fn open_if_absent(env: &mut Inferred, param: DefRef) {
    if type_argument(env, Slot::Param(param)).is_none() {
        env.push((Slot::Param(param), Ty::Unknown));
    }
}

fn is_closure_or_object(facts: &Facts, arg: ExprId) -> bool {
    let value = match facts.expr(arg) {
        Expr::Keyword { value, .. } => facts.expr(value),
        positional => positional,
    };
    matches!(value, Expr::Def(_))
}
