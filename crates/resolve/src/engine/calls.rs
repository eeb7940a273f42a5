//! The result of a call, and the types that a callee expects of its arguments.

use super::resolver::{MemoKey, Resolver};
use super::ty::{DefRef, Env, Hits, Library, LibraryKind, Ty, names_class};
use foreword_grammars::family::CONSTRUCT;
use foreword_graph::facts::{Expr, ExprId, Space};
use foreword_graph::{DefFlags, FileId, Kind};

/// The arguments of a call.
#[derive(Clone, Copy)]
pub struct Arguments<'s> {
    pub file: FileId,
    pub list: &'s [ExprId],
    /// Those that the call spells out, as in `get<Cart>()`.
    pub type_arguments: &'s [ExprId],
    /// Whether the call is a `new` or a struct literal.
    pub is_new: bool,
    /// The position of the argument whose expected type is being worked out. Closures and objects
    /// from there on take their types from the callee, so nothing is inferred from them.
    pub pending_from: Option<usize>,
}

impl Arguments<'_> {
    pub fn none(file: FileId) -> Self {
        Self {
            file,
            list: &[],
            type_arguments: &[],
            is_new: false,
            pending_from: None,
        }
    }
}

/// A function that a call runs, with the type arguments known before the call.
#[derive(Clone, Copy)]
pub struct Callable<'s> {
    /// For a class or a variant that has no constructor, the class or variant itself.
    pub function: DefRef,
    pub env: Env<'s>,
    /// Whether its receiver is already given.
    pub is_bound: bool,
    /// The class that is instantiated, which is then the result.
    pub class: Option<DefRef>,
}

impl<'s> Callable<'s> {
    /// None unless `ty` is a function.
    pub fn of_function(ty: Ty<'s>) -> Option<Self> {
        let Ty::Function {
            function,
            env,
            is_bound,
        } = ty
        else {
            return None;
        };
        Some(Self {
            function,
            env,
            is_bound,
            class: None,
        })
    }
}

impl<'s> Resolver<'s> {
    /// The type of a call's result.
    pub fn call(&mut self, file: FileId, call: ExprId) -> Ty<'s> {
        let Some((callee, args)) = self.call_parts(file, call) else {
            return Ty::Unknown;
        };
        let callee = self.semantics.type_of_callee(self, callee, args);
        self.invoke(callee, args)
    }

    /// The callee and the arguments of an expression, if it is a call.
    pub fn call_parts(&mut self, file: FileId, call: ExprId) -> Option<(ExprId, Arguments<'s>)> {
        let facts = self.facts(file);
        let expr = facts.expr(call);
        let (Expr::Call { callee, args } | Expr::New { callee, args }) = expr else {
            return None;
        };
        let is_new = matches!(expr, Expr::New { .. });
        let type_arguments = match facts.expr(callee) {
            Expr::Apply { args, .. } if !is_new => facts.list(args),
            _ => &[],
        };
        let args = Arguments {
            file,
            list: facts.list(args),
            type_arguments,
            is_new,
            pending_from: None,
        };
        Some((callee, args))
    }

    /// What a callee names, as far as it fits the arguments.
    pub fn callee_hits(&mut self, callee: ExprId, args: Arguments<'s>) -> Hits<'s> {
        let hits = self.hits(args.file, callee);
        self.semantics.select_callee(self, callee, hits, args)
    }

    /// The result of calling a value of type `callee`.
    pub fn invoke(&mut self, callee: Ty<'s>, args: Arguments<'s>) -> Ty<'s> {
        self.step(Ty::Unknown, |this| match callee {
            Ty::Union(options) => this.union_of(options, |this, option| this.invoke(option, args)),
            Ty::Meta(&Ty::Union(options)) => {
                this.union_of(options, |this, option| this.invoke(this.meta(option), args))
            }
            Ty::Meta(&instance @ (Ty::SelfOf(_) | Ty::Param(_))) => instance,
            Ty::Library(library) => this.library_result(library, args),
            _ => match this.select_overload(callee, args) {
                Some(callable) => this.inferred_result(callable, args),
                None => Ty::Unknown,
            },
        })
    }

    fn inferred_result(&mut self, callable: Callable<'s>, args: Arguments<'s>) -> Ty<'s> {
        let result = match callable.class {
            Some(class) => self.generic_instance(class),
            None => self.result_of(callable.function),
        };
        let mut env = self.start_inference(callable);
        if self.is_open(result, &env) {
            self.infer_from_call(callable, args, &mut env);
            self.fill_in_defaults(result, &mut env);
        }
        self.substitute(result, env.into_bump_slice())
    }

    /// A library's class gives an instance. Its functions may give anything.
    fn library_result(&mut self, callee: &'s Library<'s>, args: Arguments) -> Ty<'s> {
        if callee.kind != LibraryKind::Item {
            return Ty::Unknown;
        }
        // A capital tells no class where functions have one too.
        if args.is_new || (names_class(callee.path) && self.semantics.calls_make_instances()) {
            return self.library_instance(callee);
        }
        match self.semantics.type_made_by(callee.path) {
            Some(path) => self.library_instance(&Library { path, ..*callee }),
            None => Ty::Unknown,
        }
    }

    /// What a function is declared to return, or else what its body returns.
    pub fn result_of(&mut self, function: DefRef) -> Ty<'s> {
        let def = self.def(function);
        if def.ty != ExprId::NONE {
            return self.annotation(function.file, def.ty);
        }
        self.memoize(MemoKey::Returned(function), |this| {
            this.eval(function.file, def.returned)
        })
    }

    /// The function type inside `ty`, with its type arguments. A class does not count as one.
    pub fn signature_of(&mut self, file: FileId, ty: Ty<'s>) -> Option<(DefRef, Env<'s>)> {
        let callable = ty
            .options()
            .iter()
            .filter(|option| !matches!(option, Ty::Meta(_)))
            .find_map(|&option| self.callable(option, Arguments::none(file)))?;
        Some((callable.function, callable.env))
    }

    /// The function that calling a value of type `callee` runs, before an overload is chosen.
    pub fn callable(&mut self, callee: Ty<'s>, args: Arguments<'s>) -> Option<Callable<'s>> {
        let first_callable = |this: &mut Self, types: &[Ty<'s>]| {
            types.iter().find_map(|&ty| this.callable(ty, args))
        };

        self.step(None, |this| match callee {
            Ty::Unknown | Ty::Null | Ty::Library(_) => None,
            Ty::Function { .. } => Callable::of_function(callee),
            Ty::Meta(&Ty::Instance(class_or_variant, env)) => {
                Some(this.instantiation(class_or_variant, env, args))
            }
            Ty::Module(module) => {
                let value = this.module_value(module);
                this.callable(value, args)
            }
            Ty::Intersection(parts) | Ty::Union(parts) => first_callable(this, parts),
            Ty::Param(_) | Ty::Projection(_) => {
                let bounds = this.bounds(callee);
                first_callable(this, bounds)
            }
            // A trait is callable if it derives from a function type.
            Ty::Instance(class, env) if this.kind(class) == Kind::Trait => this
                .ancestors(class)
                .iter()
                .find_map(|&base| match this.substitute(base, env) {
                    function @ Ty::Function { .. } => this.callable(function, args),
                    _ => None,
                }),
            _ => {
                let delegate = this.semantics.call_delegate(this, callee, args);
                this.callable(delegate, args)
            }
        })
    }

    fn instantiation(
        &mut self,
        class_or_variant: DefRef,
        env: Env<'s>,
        args: Arguments<'s>,
    ) -> Callable<'s> {
        let class = self.class_of(class_or_variant);
        let mut callable = Callable {
            function: class_or_variant,
            env,
            is_bound: true,
            class: Some(class),
        };

        // The constructor matters only for inferring type arguments, or the type of an argument.
        if self.type_params(class).is_empty() && args.pending_from.is_none() {
            return callable;
        }
        let instance = self.generic_instance(class);
        if let Some(&constructor) = self.constructor_for(instance, args).first()
            && let Ty::Function { function, .. } = self.type_of_hit(constructor)
        {
            callable.function = function;
        }
        callable
    }

    /// The type of the member that runs when an object is called, or is given to `new`.
    pub fn call_member(&mut self, object: Ty<'s>, args: Arguments<'s>) -> Ty<'s> {
        let name = if args.is_new {
            CONSTRUCT
        } else {
            self.family.call
        };
        let hits = self.member(args.file, object, name, Space::VALUE);
        self.type_of(hits)
    }

    /// The constructor that these arguments select.
    pub fn constructor_for(&mut self, instance: Ty<'s>, args: Arguments<'s>) -> Hits<'s> {
        let hits = self.constructor(args.file, instance);
        match self.packaged {
            Some(_) => self.semantics.select_callee(self, ExprId::NONE, hits, args),
            None => hits,
        }
    }

    /// The method that runs when the class of `instance` is instantiated.
    pub fn constructor(&mut self, file: FileId, instance: Ty<'s>) -> Hits<'s> {
        for &name in self.family.constructors {
            let hits = self.member(file, instance, name, Space::VALUE | Space::METHOD);
            if hits.first().is_some_and(|hit| hit.definition().is_some()) {
                return hits;
            }
        }
        &[]
    }

    /// The type that the callee declares for the argument at `index`.
    pub fn expected_argument(&mut self, file: FileId, call: ExprId, index: usize) -> Ty<'s> {
        let Some((callee, mut args)) = self.call_parts(file, call) else {
            return Ty::Unknown;
        };
        args.pending_from = Some(index);
        let callee = self.semantics.type_of_callee(self, callee, args);
        let Some(callable) = self.select_overload(callee, args) else {
            return Ty::Unknown;
        };
        let Some(mut declared) = self.declared_for_argument(callable, args, index) else {
            return Ty::Unknown;
        };

        let mut env = self.start_inference(callable);
        self.infer_from_call(callable, args, &mut env);
        if self.is_open(declared, &env) && self.infers_from_context(file, call) {
            self.infer_from_context(callable, file, call, &mut env);
        }
        // Of a type parameter that no other argument settles, only the bounds are known.
        if self.is_open(declared, &env) && matches!(declared, Ty::Param(_)) {
            let bounds = self.bounds(declared);
            declared = self.intersection(bounds);
        }
        self.substitute(declared, env.into_bump_slice())
    }

    /// The type that the body of a function is declared or expected to return.
    pub fn expected_result(&mut self, function: DefRef) -> Ty<'s> {
        let def = self.def(function);
        let expected = self.annotation(function.file, def.ty).or_else(|| {
            let Some((signature, env)) = self.expected_signature(function) else {
                return Ty::Unknown;
            };
            let written = self.def(signature).ty;
            let declared = self.annotation(signature.file, written);
            self.substitute(declared, env)
        });

        if def.flags.contains(DefFlags::ASYNC) {
            self.awaited(function.file, expected)
        } else {
            expected
        }
    }
}
