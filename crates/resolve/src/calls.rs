//! The result of a call, and the types that a callee expects of its arguments.

use super::generics::Inferred;
use super::members::MemberQuery;
use super::session::{Question, Session};
use super::ty::{DefRef, Env, Hit, Hits, Library, Slot, Sort, Ty, get};
use foreword_grammars::family::CONSTRUCT;
use foreword_graph::facts::*;
use foreword_graph::{DefFlags, FileId, Kind};

#[derive(Clone, Copy)]
pub struct Arguments<'s> {
    pub file: FileId,
    pub list: &'s [ExprId],
    /// Whether the call is a `new` or a struct literal.
    pub is_new: bool,
    /// Closures and objects from this position on wait for the result, so they tell nothing.
    pub pending_from: usize,
}

impl Arguments<'_> {
    pub fn none(file: FileId) -> Self {
        Self {
            file,
            list: &[],
            is_new: false,
            pending_from: usize::MAX,
        }
    }
}

/// A function that a call runs, with the type arguments known before the call.
#[derive(Clone, Copy)]
pub(super) struct Callable<'s> {
    pub function: DefRef,
    pub env: Env<'s>,
    pub is_bound: bool,
    /// The class that is instantiated, which is then the result.
    pub class: Option<DefRef>,
}

impl<'s> Session<'s> {
    /// The callee and the arguments of a call.
    pub fn call_parts(&mut self, file: FileId, call: ExprId) -> Option<(ExprId, Arguments<'s>)> {
        let facts = self.facts(file);
        let (callee, args, is_new) = match facts.expr(call) {
            Expr::Call { callee, args } => (callee, args, false),
            Expr::New { callee, args } => (callee, args, true),
            _ => return None,
        };
        Some((
            callee,
            Arguments {
                list: facts.list(args),
                is_new,
                ..Arguments::none(file)
            },
        ))
    }

    pub fn call(&mut self, file: FileId, call: ExprId) -> Ty<'s> {
        let Some((callee, args)) = self.call_parts(file, call) else {
            return Ty::Unknown;
        };
        let callee = self.callee(callee, args);
        self.invoke(callee, args)
    }

    fn callee(&mut self, callee: ExprId, args: Arguments<'s>) -> Ty<'s> {
        if self
            .family
            .id
            .eq(&foreword_grammars::family::FamilyId::Rust)
            && matches!(self.facts(args.file).expr(callee), Expr::Member { .. })
        {
            let hits = self.callee_hits(callee, args);
            return self.type_of(hits);
        }
        self.eval(args.file, callee)
    }

    /// What a callee names. Among the methods of several `impl` blocks, the arguments decide.
    pub fn callee_hits(&mut self, callee: ExprId, args: Arguments<'s>) -> Hits<'s> {
        let hits = self.hits(args.file, callee);
        if !self
            .family
            .id
            .eq(&foreword_grammars::family::FamilyId::Rust)
        {
            return hits;
        }
        let hits = self.through_trait_path(callee, hits, args).unwrap_or(hits);
        if hits.len() < 2 && !hits.iter().any(|&hit| self.is_conversion(hit)) {
            return hits;
        }
        let mut fitting = self.list();
        for &hit in hits {
            if let Ty::Function(function, env, is_bound) = self.type_of_hit(hit)
                && self.accepts(
                    Callable {
                        function,
                        env,
                        is_bound,
                        class: None,
                    },
                    args,
                )
                && (self.is_own_type(get(env, Slot::This))
                    || !self.is_conversion(hit)
                    || self.knows_arguments(args))
            {
                fitting.push(hit);
            }
        }
        match hits {
            _ if !fitting.is_empty() => fitting.into_bump_slice(),
            // Another conversion must exist, which a library or a derive gives.
            [Hit::Bound { env, .. }, ..] if self.is_conversion(hits[0]) => {
                let (ty, name) = (
                    get(env, Slot::This).unwrap_or(Ty::Unknown),
                    self.facts(args.file),
                );
                let name = name.name(name.last_name(callee));
                self.in_blankets(
                    ty,
                    MemberQuery {
                        file: args.file,
                        name,
                        space: Space::VALUE,
                        receiver: ty,
                        on_instance: false,
                    },
                )
            }
            _ => hits,
        }
    }

    /// Whether it is the `from` or `try_from` of an `impl` in the repository.
    fn is_conversion(&mut self, hit: Hit) -> bool {
        let Hit::Bound { file, binding, .. } = hit else {
            return false;
        };
        let is_named =
            [const { Key::of("from") }, const { Key::of("try_from") }].contains(&binding.key);
        is_named
            && !self.world.is_stub(file)
            && self
                .def(DefRef {
                    file,
                    def: binding.scope,
                })
                .bases
                != Exprs::default()
    }

    fn is_own_type(&self, ty: Option<Ty>) -> bool {
        matches!(ty, Some(Ty::Instance(class, _)) if !self.world.is_stub(class.file))
    }

    fn knows_arguments(&mut self, args: Arguments<'s>) -> bool {
        args.list.iter().all(|&arg| {
            matches!(
                self.eval(args.file, arg),
                Ty::Instance(..)
                    | Ty::Library(Library {
                        sort: Sort::Instance,
                        ..
                    })
            )
        })
    }

    pub fn invoke(&mut self, callee: Ty<'s>, args: Arguments<'s>) -> Ty<'s> {
        self.step(Ty::Unknown, |this| match callee {
            Ty::Union(options) | Ty::Meta(&Ty::Union(options)) => {
                this.union_of(options, |this, option| {
                    let option = if matches!(callee, Ty::Meta(_)) {
                        this.meta(option)
                    } else {
                        option
                    };
                    this.invoke(option, args)
                })
            }
            Ty::Meta(&instance @ (Ty::SelfOf(_) | Ty::Param(_))) => instance,
            Ty::Library(library) => this.library_result(library, args),
            _ => {
                let Some(callable) = this.callable(callee, args) else {
                    return Ty::Unknown;
                };
                let result = match callable.class {
                    Some(class) => this.generic_instance(class),
                    None => this.result(callable.function),
                };
                let mut env = this.open_arguments(callable);
                if this.is_open(result, &env) {
                    this.infer(callable, args, &mut env);
                    this.close(result, &mut env);
                }
                this.substitute(result, env.into_bump_slice())
            }
        })
    }

    /// A library's class gives an instance. Its functions may give anything.
    fn library_result(&mut self, library: &'s Library<'s>, args: Arguments) -> Ty<'s> {
        let is_class = |path: &str| {
            path.rsplit('.')
                .next()
                .is_some_and(|name| name.starts_with(char::is_uppercase))
        };
        match library.path.rsplit_once('.') {
            _ if library.sort != Sort::Item => Ty::Unknown,
            _ if args.is_new || is_class(library.path) => self.as_sort(library, Sort::Instance),
            Some((path, "new" | "default" | "from"))
                if self
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Rust)
                    && is_class(path)
                    && !path.ends_with("Default")
                    && !path.ends_with("From") =>
            {
                self.as_sort(&Library { path, ..*library }, Sort::Instance)
            }
            _ => Ty::Unknown,
        }
    }

    /// What a function is declared to return, or else what its body returns.
    pub fn result(&mut self, function: DefRef) -> Ty<'s> {
        let def = self.def(function);
        if def.ty != ExprId::NONE {
            return self.annotation(function.file, def.ty);
        }
        self.remember(Question::Result(function), |this| {
            this.eval(function.file, def.returned)
        })
    }

    /// The function type inside `ty`, for a closure that is expected to have it.
    pub fn signature(&mut self, file: FileId, ty: Ty<'s>) -> Option<(DefRef, Env<'s>)> {
        let find = |&option: &Ty<'s>| match option {
            Ty::Meta(_) => None,
            _ => self
                .callables(option, Arguments::none(file))
                .map(|found| (found.function, found.env)),
        };
        ty.options().iter().find_map(find)
    }

    /// The function, and the overload of it, that calling `callee` runs.
    fn callable(&mut self, callee: Ty<'s>, args: Arguments<'s>) -> Option<Callable<'s>> {
        let found = self.callables(callee, args)?;
        let mut overloads = self
            .overloads(found.function)
            .map(|function| Callable { function, ..found })
            .peekable();
        let first = overloads
            .peek()
            .copied()
            .filter(|_| self.def(found.function).ty == ExprId::NONE);
        Some(
            overloads
                .find(|&overload| self.accepts(overload, args))
                .or(first)
                .unwrap_or(found),
        )
    }

    fn callables(&mut self, callee: Ty<'s>, args: Arguments<'s>) -> Option<Callable<'s>> {
        self.step(None, |this| match callee {
            Ty::Unknown | Ty::Null | Ty::Library(_) => None,
            Ty::Function(function, env, is_bound) => Some(Callable {
                function,
                env,
                is_bound,
                class: None,
            }),
            Ty::Meta(&Ty::Instance(shape, env)) => {
                let class = this
                    .parent(shape)
                    .filter(|_| this.kind(shape) == Kind::Variant)
                    .unwrap_or(shape);
                let own = Callable {
                    function: shape,
                    env,
                    is_bound: true,
                    class: Some(class),
                };
                if this.type_params(class).is_empty() && args.pending_from == usize::MAX {
                    return Some(own);
                }
                let generic = this.generic_instance(class);
                let constructor = this
                    .constructor(args.file, generic)
                    .first()
                    .map(|&hit| this.type_of_hit(hit));
                Some(match constructor {
                    Some(Ty::Function(function, ..)) => Callable { function, ..own },
                    _ => own,
                })
            }
            Ty::Module(module) => {
                let value = this.module_value(module);
                this.callables(value, args)
            }
            Ty::Intersection(parts) | Ty::Union(parts) => {
                parts.iter().find_map(|&part| this.callables(part, args))
            }
            Ty::Param(_) | Ty::Projection(_) => this
                .bounds(callee)
                .iter()
                .find_map(|&bound| this.callables(bound, args)),
            Ty::Instance(class, env) if this.kind(class) == Kind::Trait => {
                this.ancestors(class).iter().find_map(|&base| {
                    let base = this.substitute(base, env);
                    matches!(base, Ty::Function(..)).then(|| this.callables(base, args))?
                })
            }
            _ if this
                .family
                .id
                .eq(&foreword_grammars::family::FamilyId::Rust) =>
            {
                let inner = this.follow_steps(args.file, callee, this.family.deref);
                this.callables(inner, args)
            }
            _ => {
                let hits = this.member(
                    args.file,
                    callee,
                    if args.is_new {
                        CONSTRUCT
                    } else {
                        this.family.call
                    },
                    Space::VALUE,
                );
                let member = this.type_of(hits);
                this.callables(member, args)
            }
        })
    }

    /// The method that runs when a class is instantiated.
    pub fn constructor(&mut self, file: FileId, instance: Ty<'s>) -> Hits<'s> {
        let mut found = self
            .family
            .constructors
            .iter()
            .map(|&name| self.member(file, instance, name, Space::VALUE));
        found
            .find(|hits| hits.first().is_some_and(|hit| hit.place().is_some()))
            .unwrap_or_default()
    }

    /// The type arguments that are known before a call, and an open entry for each of the others.
    fn open_arguments(&mut self, callable: Callable<'s>) -> Inferred<'s> {
        let mut env = self.list();
        for (position, &param) in self.type_params(callable.function).iter().enumerate() {
            if let (Ty::Param(param), None) = (param, callable.class) {
                env.push((
                    Slot::Param(param),
                    get(callable.env, Slot::Position(position)).unwrap_or(Ty::Unknown),
                ));
            }
        }
        env.extend(
            callable
                .env
                .iter()
                .filter(|(slot, _)| !matches!(slot, Slot::Position(_))),
        );
        let is_member = self.kind(callable.function) == Kind::Method;
        let owner = callable
            .class
            .or(self.parent(callable.function).filter(|_| is_member));
        for &param in owner.map_or(&[][..], |owner| self.type_params(owner)) {
            if let Ty::Param(param) = param
                && get(&env, Slot::Param(param)).is_none()
            {
                env.push((Slot::Param(param), Ty::Unknown));
            }
        }
        env
    }

    fn infer(&mut self, callable: Callable<'s>, args: Arguments<'s>, env: &mut Inferred<'s>) {
        let def = self.def(callable.function);
        let first = self.facts(callable.function.file).params(def).first();
        if let Some(receiver) = first.filter(|first| {
            callable.is_bound
                && first.flags.contains(ParamFlags::RECEIVER)
                && !self
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Rust)
        }) && let Some(mut actual) = get(env, Slot::This)
        {
            if def.flags.contains(DefFlags::STATIC) {
                actual = self.meta(actual);
            }
            let declared = self.annotation(callable.function.file, receiver.ty);
            self.unify(declared, actual, env);
        }
        let facts = self.facts(args.file);
        let is_literal = |arg| match facts.expr(arg) {
            Expr::Keyword { value, .. } => matches!(facts.expr(value), Expr::Def(_)),
            other => matches!(other, Expr::Def(_)),
        };
        // A closure's parameters take their types from the other arguments, so it comes last.
        for literals in [false, true] {
            for (index, &arg) in args.list.iter().enumerate() {
                if is_literal(arg) == literals
                    && !(literals && index >= args.pending_from)
                    && let Some(declared) = self.declared_for(callable, args, index)
                    && self.is_open(declared, env)
                {
                    let actual = self.eval(args.file, arg);
                    self.unify(declared, actual, env);
                }
            }
        }
    }

    /// Gives the type arguments that are still open their defaults.
    fn close(&mut self, result: Ty<'s>, env: &mut Inferred<'s>) {
        if let Ty::Param(param) = result
            && get(env, Slot::Param(param)).is_none()
        {
            env.push((Slot::Param(param), Ty::Unknown));
        }
        for index in 0..env.len() {
            if let (Slot::Param(param), Ty::Unknown) = env[index] {
                let default = self.def(param).ty;
                let default = self.annotation(param.file, default);
                env[index].1 = self.substitute(default, self.arena.alloc_slice_copy(env));
            }
        }
    }

    pub fn expected_argument(&mut self, file: FileId, call: ExprId, index: usize) -> Ty<'s> {
        let Some((callee, args)) = self.call_parts(file, call) else {
            return Ty::Unknown;
        };
        let args = Arguments {
            pending_from: index,
            ..args
        };
        let callee = self.callee(callee, args);
        let Some(callable) = self.callable(callee, args) else {
            return Ty::Unknown;
        };
        let Some(mut declared) = self.declared_for(callable, args, index) else {
            return Ty::Unknown;
        };
        let mut env = self.open_arguments(callable);
        self.infer(callable, args, &mut env);
        if self.is_open(declared, &env) && matches!(declared, Ty::Param(_)) {
            let bounds = self.bounds(declared);
            declared = self.both(bounds);
        }
        self.substitute(declared, env.into_bump_slice())
    }

    pub fn expected_result(&mut self, function: DefRef) -> Ty<'s> {
        let def = self.def(function);
        let expected = self.annotation(function.file, def.ty).or_else(|| {
            let Some((signature, env)) = self.expected_signature(function) else {
                return Ty::Unknown;
            };
            let declared = self.def(signature).ty;
            let declared = self.annotation(signature.file, declared);
            self.substitute(declared, env)
        });
        if def.flags.contains(DefFlags::ASYNC) {
            self.awaited(function.file, expected)
        } else {
            expected
        }
    }

    /// `Trait::method(value)` runs the method that the type of `value` has for that trait.
    fn through_trait_path(
        &mut self,
        callee: ExprId,
        hits: Hits<'s>,
        args: Arguments<'s>,
    ) -> Option<Hits<'s>> {
        let facts = self.facts(args.file);
        let Expr::Member {
            base,
            name,
            space: Space::VALUE,
        } = facts.expr(callee)
        else {
            return None;
        };
        let named = match self.eval(args.file, base) {
            named @ Ty::Library(_) if matches!(hits, [Hit::Plain(_)]) => named,
            Ty::Meta(&named @ Ty::Instance(class, _)) if self.kind(class) == Kind::Trait => named,
            _ => return None,
        };
        let receiver = self.eval(args.file, *args.list.first()?);
        let mut found = self.list();
        for &hit in self.member(args.file, receiver, facts.name(name), Space::METHOD) {
            if let (
                Hit::Bound {
                    file, binding, env, ..
                },
                Some(block),
            ) = (hit, hit.place().and_then(|place| self.parent(place)))
                && self.is_impl_of(block, named)
            {
                found.push(Hit::Bound {
                    file,
                    binding,
                    env,
                    on_instance: false,
                });
            }
        }
        // A library's type may implement the trait for other arguments too.
        if !self.is_own_type(Some(receiver)) {
            found.retain(|&hit| matches!(self.type_of_hit(hit), Ty::Function(function, env, is_bound) if self.accepts(Callable { function, env, is_bound, class: None }, args)));
        }
        (!found.is_empty()).then(|| found.into_bump_slice())
    }
}
