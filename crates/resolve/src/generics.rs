//! Type parameters: giving them arguments, inferring those, and putting them in.

use super::session::{List, Question, Session};
use super::ty::{DefRef, Env, Library, Slot, Ty, get};
use foreword_graph::Kind;
use foreword_graph::facts::{Expr, ExprId, Name, ParamFlags};

/// How deeply type arguments are followed. This ends types that grow with each step.
const MAX_NESTING: u32 = 10;

/// How many type arguments a closure or object carries along.
const MAX_CAPTURED: usize = 24;

/// Type arguments as far as they are inferred. One that is unknown is still open.
pub type Inferred<'s> = List<'s, (Slot, Ty<'s>)>;

impl<'s> Session<'s> {
    /// A definition's type parameters. A Python class takes those that its bases mention.
    pub fn type_params(&mut self, place: DefRef) -> &'s [Ty<'s>] {
        let facts = self.facts(place.file);
        let def = facts.def(place.def);
        let declared = facts.type_params(def);
        if !declared.is_empty()
            || def.kind != Kind::Class
            || !self
                .family
                .id
                .eq(&foreword_grammars::family::FamilyId::Python)
        {
            return self.map(declared, |_, param| Ty::Param(place.with(param)));
        }
        self.remember_list(Question::Params(place), |this| {
            let mut params = this.list();
            // `Generic[...]`, which sets their order, stands last.
            for &base in facts.list(def.bases).iter().rev() {
                let Expr::Apply { args, .. } = facts.expr(base) else {
                    continue;
                };
                for &arg in facts.list(args) {
                    if let Ty::Meta(&param @ Ty::Param(_)) = this.eval(place.file, arg)
                        && !params.iter().any(|known: &Ty| known.same(param))
                    {
                        params.push(param);
                    }
                }
            }
            params.into_bump_slice()
        })
    }

    /// Gives the parameters of `place` the arguments that are `given` by position, or defaults.
    pub fn arguments(&mut self, place: DefRef, given: &[(Slot, Ty<'s>)]) -> Env<'s> {
        let mut env = self.list();
        for (position, &param) in self.type_params(place).iter().enumerate() {
            let Ty::Param(param) = param else { continue };
            let ty = get(given, Slot::Position(position)).unwrap_or_else(|| {
                let default = self.def(param).ty;
                let default = self.annotation(param.file, default);
                self.substitute(default, self.arena.alloc_slice_copy(&env))
            });
            env.push((Slot::Param(param), ty));
        }
        env.extend(
            given
                .iter()
                .filter(|(slot, _)| matches!(slot, Slot::Named(_))),
        );
        env.into_bump_slice()
    }

    pub fn substitute(&mut self, ty: Ty<'s>, env: Env<'s>) -> Ty<'s> {
        if env.is_empty() {
            ty
        } else {
            self.substitute_within(ty, env, MAX_NESTING)
        }
    }

    fn substitute_within(&mut self, ty: Ty<'s>, env: Env<'s>, nesting: u32) -> Ty<'s> {
        let inner = |this: &mut Self, ty| match nesting {
            0 => Ty::Unknown,
            _ => this.step(Ty::Unknown, |this| {
                this.substitute_within(ty, env, nesting - 1)
            }),
        };
        let each = |this: &mut Self, own: Env<'s>| {
            this.map(own, |this, (slot, ty)| (slot, inner(this, ty)))
        };
        // A closure or object may mention any type parameter around it.
        let captured = |this: &mut Self, own: Env<'s>| {
            let mut all = this.list();
            all.extend_from_slice(each(this, own));
            all.extend(env.iter().filter(|(slot, _)| {
                !matches!(slot, Slot::Position(_)) && get(own, *slot).is_none()
            }));
            all.truncate(MAX_CAPTURED);
            all.into_bump_slice()
        };
        match ty {
            Ty::Param(param) => get(env, Slot::Param(param)).unwrap_or(ty),
            Ty::SelfOf(_) => get(env, Slot::This).unwrap_or(ty),
            Ty::Projection(&(base, name)) => {
                let base = inner(self, base);
                self.associated(self.file, base, name)
            }
            Ty::Meta(&instance) => {
                let instance = inner(self, instance);
                self.meta(instance)
            }
            Ty::Instance(place, own) if self.kind(place) == Kind::Object => {
                Ty::Instance(place, captured(self, own))
            }
            Ty::Instance(place, own) => Ty::Instance(place, each(self, own)),
            Ty::Function(place, own, is_bound) => {
                Ty::Function(place, captured(self, own), is_bound)
            }
            Ty::Library(library) if !library.args.is_empty() => {
                let args = each(self, library.args);
                Ty::Library(self.arena.alloc(Library { args, ..*library }))
            }
            Ty::Tuple(items) => Ty::Tuple(self.map(items, inner)),
            Ty::Union(options) => self.union_of(options, inner),
            Ty::Intersection(parts) => {
                let parts = self.map(parts, inner);
                self.both(parts)
            }
            _ => ty,
        }
    }

    /// Whether `ty` may change when the open type arguments become known.
    pub fn is_open(&mut self, ty: Ty<'s>, env: &[(Slot, Ty<'s>)]) -> bool {
        self.step(false, |this| match ty {
            Ty::Param(param) => this.can_infer(param, env),
            Ty::SelfOf(_) => get(env, Slot::This).is_none(),
            Ty::Projection(&(inner, _)) | Ty::Meta(&inner) => this.is_open(inner, env),
            Ty::Instance(place, _) | Ty::Function(place, ..)
                if !this.kind(place).is_class_like() =>
            {
                env.iter().any(|(_, ty)| !ty.is_known())
                    || this
                        .family
                        .id
                        .eq(&foreword_grammars::family::FamilyId::Python)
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

    /// A Python `TypeVar` belongs to no definition, so any call may infer it.
    fn can_infer(&mut self, param: DefRef, env: &[(Slot, Ty<'s>)]) -> bool {
        match get(env, Slot::Param(param)) {
            Some(ty) => !ty.is_known(),
            None => self
                .parent(param)
                .is_some_and(|parent| self.kind(parent) == Kind::File),
        }
    }

    /// Infers the open type arguments in `declared` from the `actual` type in its place.
    pub fn unify(&mut self, declared: Ty<'s>, actual: Ty<'s>, env: &mut Inferred<'s>) {
        if !actual.is_known() {
            return;
        }
        self.step((), |this| match (declared, actual) {
            (Ty::Param(param), _) if this.can_infer(param, env) => {
                env.retain(|(slot, _)| *slot != Slot::Param(param));
                env.push((Slot::Param(param), actual));
                for &bound in this.bases(param) {
                    if this.is_open(bound, env) {
                        this.unify(bound, actual, env);
                    }
                }
            }
            (Ty::SelfOf(_), _) if get(env, Slot::This).is_none() => env.push((Slot::This, actual)),
            (Ty::Meta(&declared), _) => {
                let actual = this.instance_of(actual);
                this.unify(declared, actual, env);
            }
            (Ty::Union(options), _) => {
                // A bare parameter takes anything, so the other options get their turn first.
                for is_bare in [false, true] {
                    for &option in options
                        .iter()
                        .filter(|option| matches!(option, Ty::Param(_)) == is_bare)
                    {
                        this.unify(option, actual, env);
                    }
                }
            }
            (Ty::Intersection(parts), _) => {
                parts.iter().for_each(|&part| this.unify(part, actual, env))
            }
            (Ty::Tuple(declared), Ty::Tuple(actual)) => {
                declared
                    .iter()
                    .zip(actual)
                    .for_each(|(&declared, &actual)| this.unify(declared, actual, env));
            }
            (Ty::Function(signature, own, _), _) => {
                this.unify_functions(signature, own, actual, env)
            }
            (Ty::Instance(class, args), _) => this.unify_instances(class, args, actual, env),
            (Ty::Library(declared), _) => {
                let same = match actual {
                    Ty::Library(actual) if actual.last_name() == declared.last_name() => {
                        actual.args
                    }
                    _ => &[],
                };
                this.unify_arguments(declared.args, same, actual, env);
            }
            _ => {}
        });
    }

    fn unify_instances(
        &mut self,
        class: DefRef,
        args: Env<'s>,
        actual: Ty<'s>,
        env: &mut Inferred<'s>,
    ) {
        let is_callable = matches!(actual, Ty::Function(..))
            && !self
                .family
                .id
                .eq(&foreword_grammars::family::FamilyId::Rust);
        if let Some((signature, own)) = is_callable
            .then(|| self.signature(self.file, Ty::Instance(class, args)))
            .flatten()
        {
            return self.unify_functions(signature, own, actual, env);
        }
        let has_positions = args.iter().any(|(slot, _)| matches!(slot, Slot::Param(_)));
        let seen = if has_positions {
            self.seen_as(actual, class)
        } else {
            None
        };
        let is_shape = matches!(self.kind(class), Kind::Object | Kind::Interface);
        if seen.is_none()
            && is_shape
            && let Ty::Instance(object, _) = actual
            && self.kind(object) == Kind::Object
        {
            return self.unify_fields(class, args, object, actual, env);
        }
        self.unify_arguments(args, seen.unwrap_or_default(), actual, env);
    }

    fn unify_arguments(
        &mut self,
        declared: Env<'s>,
        given: Env<'s>,
        actual: Ty<'s>,
        env: &mut Inferred<'s>,
    ) {
        for &(slot, declared) in declared {
            let actual = match slot {
                Slot::Named(key) if self.is_open(declared, env) => {
                    self.associated(self.file, actual, Name { key, text: "" })
                }
                _ => get(given, slot).unwrap_or(Ty::Unknown),
            };
            self.unify(declared, actual, env);
        }
    }

    /// Infers from the properties of an object literal.
    fn unify_fields(
        &mut self,
        class: DefRef,
        args: Env<'s>,
        object: DefRef,
        actual: Ty<'s>,
        env: &mut Inferred<'s>,
    ) {
        let facts = self.facts(object.file);
        for field in facts
            .def(object.def)
            .bindings
            .of(facts.bindings)
            .iter()
            .filter(|field| field.def.get().is_none())
        {
            let name = facts.name(field.name);
            let declared = self.member(object.file, Ty::Instance(class, args), name, field.space);
            let declared = self.type_of(declared);
            if self.is_open(declared, env) {
                let given = self.member(object.file, actual, name, field.space);
                let given = self.type_of(given);
                self.unify(declared, given, env);
            }
        }
    }

    fn unify_functions(
        &mut self,
        signature: DefRef,
        own: Env<'s>,
        actual: Ty<'s>,
        env: &mut Inferred<'s>,
    ) {
        let def = self.def(signature);
        if let Ty::Function(function, ..) = actual {
            let given = self.def(function);
            let plain =
                |param: &&foreword_graph::facts::Param| !param.flags.contains(ParamFlags::RECEIVER);
            let declared = self.facts(signature.file).params(def).iter().filter(plain);
            let given = self.facts(function.file).params(given).iter().filter(plain);
            for (declared, given) in declared
                .zip(given)
                .filter(|(_, given)| given.ty != ExprId::NONE)
            {
                let declared = self.annotation(signature.file, declared.ty);
                let (declared, given) = (
                    self.substitute(declared, own),
                    self.annotation(function.file, given.ty),
                );
                if !matches!(given, Ty::Param(_)) {
                    self.unify(declared, given, env);
                }
            }
        }
        let declared = self.result(signature);
        let declared = self.substitute(declared, own);
        if self.is_open(declared, env) {
            let result = self.invoke(actual, super::calls::Arguments::none(self.file));
            self.unify(declared, result, env);
        }
    }

    /// Whether a value of type `actual` certainly cannot stand where `declared` is wanted.
    pub fn conflicts(&mut self, declared: Ty<'s>, actual: Ty<'s>) -> bool {
        self.step(false, |this| match (declared, actual) {
            (Ty::Union(options), _) => options.iter().all(|&option| this.conflicts(option, actual)),
            (_, Ty::Union(options)) => options
                .iter()
                .all(|&option| this.conflicts(declared, option)),
            (Ty::Null, _) => actual.is_known(),
            (Ty::Instance(class, wanted), Ty::Instance(own, given)) if class == own => {
                this.family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Rust)
                    && wanted.iter().any(|&(slot, ty)| {
                        get(given, slot).is_some_and(|given| this.conflicts(ty, given))
                    })
            }
            (
                Ty::Instance(class, _),
                Ty::Instance(..) | Ty::SelfOf(_) | Ty::Function(..) | Ty::Meta(_),
            ) => {
                let is_nominal =
                    matches!(this.kind(class), Kind::Class | Kind::Struct | Kind::Enum);
                is_nominal
                    && this.def(class).bindings.len
                        + u32::from(
                            this.family
                                .id
                                .eq(&foreword_grammars::family::FamilyId::Rust),
                        )
                        > 0
                    && this.seen_as(actual, class).is_none()
            }
            (Ty::Function(..), Ty::Instance(class, _)) => {
                this.kind(class) != Kind::Trait && this.signature(this.file, actual).is_none()
            }
            (Ty::Tuple(wanted), Ty::Tuple(given)) => wanted.len() != given.len(),
            (Ty::Library(wanted), Ty::Library(given))
                if this
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Rust) =>
            {
                let differs = |&(slot, ty): &(Slot, Ty<'s>)| {
                    get(given.args, slot).is_some_and(|given| this.conflicts(ty, given))
                };
                given.sort == wanted.sort
                    && (!wanted.may_be(given) || wanted.args.iter().any(differs))
            }
            (Ty::Library(_) | Ty::Tuple(_), Ty::Instance(class, _))
            | (
                Ty::Instance(class, _),
                Ty::Library(Library {
                    sort: super::ty::Sort::Instance,
                    ..
                })
                | Ty::Tuple(_),
            ) => {
                matches!(this.kind(class), Kind::Struct | Kind::Enum)
            }
            _ => false,
        })
    }
}
