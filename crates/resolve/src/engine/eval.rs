//! The type of an expression.

use super::calls::Arguments;
use super::resolver::{MemoKey, Resolver};
use super::ty::{Access, DefRef, Env, Hit, Library, LibraryKind, Slot, Ty};
use foreword_grammars::family::{Protocol, ProtocolMember};
use foreword_graph::facts::{Expr, ExprId, Exprs, Name, Space};
use foreword_graph::{DefFlags, FileId, Kind};

impl<'s> Resolver<'s> {
    /// The type of an expression. Only calls and imports are worth memoizing here.
    pub fn eval(&mut self, file: FileId, id: ExprId) -> Ty<'s> {
        match self.facts(file).expr(id) {
            Expr::Unknown => Ty::Unknown,
            expr @ (Expr::Call { .. } | Expr::New { .. } | Expr::Import(_)) => {
                self.memoize(MemoKey::Expr(file, id), |this| this.compute(file, id, expr))
            }
            expr => self.step(Ty::Unknown, |this| this.compute(file, id, expr)),
        }
    }

    /// The same, for an expression that many others lead to, such as a variable's value.
    pub fn eval_memoized(&mut self, file: FileId, id: ExprId) -> Ty<'s> {
        match self.facts(file).expr(id) {
            Expr::Unknown => Ty::Unknown,
            expr => self.memoize(MemoKey::Expr(file, id), |this| this.compute(file, id, expr)),
        }
    }

    /// The type of the values that a type expression describes.
    pub fn annotation(&mut self, file: FileId, id: ExprId) -> Ty<'s> {
        let class = self.eval_memoized(file, id);
        self.instance_of(class)
    }

    /// The type of the instances of a class, or of the values of a type.
    pub fn instance_of(&mut self, class: Ty<'s>) -> Ty<'s> {
        self.step(Ty::Unknown, |this| match class {
            Ty::Meta(&Ty::Instance(class, [])) => {
                Ty::Instance(class, this.bind_type_params(class, &[]))
            }
            Ty::Meta(&instance) => instance,
            Ty::Library(library)
                if library.kind == LibraryKind::Item
                    && !this.semantics.is_top_type(library.last_name()) =>
            {
                this.library_instance(library)
            }
            Ty::Tuple(items) => Ty::Tuple(this.map(items, Self::instance_of)),
            Ty::Union(options) => this.union_of(options, Self::instance_of),
            Ty::Intersection(parts) => {
                let parts = this.map(parts, Self::instance_of);
                this.intersection(parts)
            }
            Ty::Module(module) => {
                let value = this.module_value(module);
                this.instance_of(value)
            }
            // Function types and object types have no class, and stand for their values.
            Ty::Function {
                function: definition,
                ..
            }
            | Ty::Instance(definition, _)
                if matches!(this.kind(definition), Kind::Signature | Kind::Object) =>
            {
                class
            }
            Ty::Null => Ty::Null,
            _ => Ty::Unknown,
        })
    }

    fn compute(&mut self, file: FileId, id: ExprId, expr: Expr) -> Ty<'s> {
        let facts = self.facts(file);
        let here = |def| DefRef::new(file, def);
        let eval = |this: &mut Self, id| this.eval(file, id);

        match expr {
            Expr::Unknown | Expr::Spread(_) => Ty::Unknown,
            Expr::Null => Ty::Null,
            Expr::Name { .. } | Expr::Builtin { .. } | Expr::Member { .. } => {
                let hits = self.hits(file, id);
                self.type_of(hits)
            }
            Expr::Apply { base, args } => self.apply(file, base, args),
            Expr::Index { base, args } => self.index(file, base, args),
            Expr::Call { .. } | Expr::New { .. } => self.call(file, id),
            Expr::Keyword { value, .. } | Expr::ByReference(value) => self.eval(file, value),
            Expr::Arithmetic(operands) => self.arithmetic(file, facts.list(operands)),
            Expr::Await(value) => {
                let value = self.eval(file, value);
                self.awaited(file, value)
            }
            Expr::Try(value) => {
                let value = self.eval(file, value);
                self.follow_protocol(file, value, self.family.tried)
            }
            Expr::Deref(value) => {
                let value = self.eval(file, value);
                self.union_of(value.options(), |this, option| {
                    this.dereferenced(file, option)
                })
            }
            Expr::Element(items) => self.element_of_expr(file, items),
            Expr::Item { base, index } => {
                let base = self.eval(file, base);
                self.union_of(base.options(), |this, option| {
                    this.item(file, option, index as usize)
                })
            }
            Expr::Cast { value, ty } => {
                self.annotation(file, ty).or_else(|| self.eval(file, value))
            }
            Expr::Matched { value, pattern } => {
                let value = self.eval(file, value);
                let pattern = self.eval(file, pattern);
                self.semantics.matched(self, value, pattern)
            }
            Expr::Unmatched { value, pattern } => {
                let value = self.eval(file, value);
                let pattern = self.eval(file, pattern);
                self.exclude_classes(value, pattern)
            }
            Expr::Assigned { target, value } => {
                let declared = self.eval(file, target);
                let value = self.eval(file, value);
                self.assigned(declared, value)
            }
            Expr::TypeOf(value) => {
                let value = self.eval(file, value);
                self.meta(value)
            }
            Expr::Def(def) => self.type_of_def(here(def), &[], Access::Static),
            Expr::Tuple(items) => Ty::Tuple(self.map(facts.list(items), eval)),
            Expr::List(items) => {
                let item = self.union_of(facts.list(items), |this, item| match facts.expr(item) {
                    Expr::Spread(items) => this.element_of_expr(file, items),
                    _ => this.eval(file, item),
                });
                self.builtin_instance(self.family.list, item)
            }
            Expr::Either(options) => self.union_of(facts.list(options), eval),
            Expr::Intersection(parts) => {
                let parts = self.map(facts.list(parts), eval);
                self.intersection(parts)
            }
            Expr::Text(_) | Expr::Word(_) | Expr::Concat(_) => {
                self.builtin_instance(self.family.string, Ty::Unknown)
            }
            Expr::Import(_) if self.packaged.is_some() => {
                let hits = self.hits(file, id);
                self.type_of(hits)
            }
            Expr::Ancestor { .. } if self.packaged.is_some() => Ty::Package(""),
            Expr::Import(import) => {
                let module = self.world.locate(file, &facts.imports[import.index()]);
                self.type_of_module(module)
            }
            Expr::Ancestor { scope, ancestry } => self
                .module_above(here(scope), ancestry)
                .map_or(Ty::Unknown, Ty::Module),
            Expr::Parameter { function, index } => {
                self.type_of_parameter(here(function), index as usize)
            }
            Expr::Receiver(scope) => self.type_of_receiver(here(scope)),
            Expr::SelfType(owner) => {
                let instance = self.self_type(here(owner));
                self.meta(instance)
            }
            Expr::Super(method) => {
                let instance = Ty::Super(here(facts.def(method).parent));
                match self.type_of_receiver(here(method)) {
                    Ty::Meta(_) => self.meta(instance),
                    _ => instance,
                }
            }
            Expr::ExpectedArgument { call, index } => {
                self.expected_argument(file, call, index as usize)
            }
            Expr::ExpectedResult(function) => self.expected_result(here(function)),
            Expr::ExpectedField { object, name } => {
                let expected = self.eval_memoized(file, facts.def(object).context);
                let hits = self.member(file, expected, facts.name(name), Space::VALUE);
                self.type_of(hits)
            }
        }
    }

    fn arithmetic(&mut self, file: FileId, operands: &[ExprId]) -> Ty<'s> {
        let (Some(packaged), &[left, right]) = (self.packaged, operands) else {
            return Ty::Unknown;
        };
        // A long sum nests to the left, and its last operand often tells that it is a string.
        let facts = self.facts(file);
        if let Expr::Text(_) | Expr::Word(_) = facts.expr(right) {
            return self.eval(file, right);
        }
        let left = self.eval_memoized(file, left);
        let right = self.eval(file, right);
        packaged.arithmetic(self, left, right)
    }

    /// `base[args]`.
    fn index(&mut self, file: FileId, base: ExprId, args: Exprs) -> Ty<'s> {
        match self.eval(file, base) {
            Ty::Meta(_)
            | Ty::Function { .. }
            | Ty::Library(Library {
                kind: LibraryKind::Item,
                ..
            }) if self.semantics.indexing_applies_type_arguments() => self.apply(file, base, args),
            Ty::Tuple(items) => self.union(items),
            container => self.follow_protocol(file, container, self.family.index),
        }
    }

    /// `*value`.
    fn dereferenced(&mut self, file: FileId, value: Ty<'s>) -> Ty<'s> {
        match value {
            Ty::Instance(pointer, _) if self.is_in_stub(pointer) => self
                .follow_protocol(file, value, self.family.deref)
                .or_else(|| value),
            // On any other type, `*` most often only undoes a reference.
            _ => value,
        }
    }

    /// One position of a tuple or a sequence.
    fn item(&mut self, file: FileId, container: Ty<'s>, index: usize) -> Ty<'s> {
        if let Ty::Tuple(items) = container {
            return items.get(index).copied().unwrap_or(Ty::Unknown);
        }
        self.follow_protocol(file, container, self.family.index)
            .or_else(|| self.element(file, container))
    }

    pub fn awaited(&mut self, file: FileId, value: Ty<'s>) -> Ty<'s> {
        self.union_of(value.options(), |this, option| {
            this.semantics.awaited(this, file, option)
        })
    }

    fn element_of_expr(&mut self, file: FileId, container: ExprId) -> Ty<'s> {
        let container = self.eval(file, container);
        self.element(file, container)
    }

    /// What iterating over a value gives.
    pub fn element(&mut self, file: FileId, container: Ty<'s>) -> Ty<'s> {
        self.union_of(container.options(), |this, option| match option {
            Ty::Tuple(items) => this.union(items),
            _ => this.follow_protocol(file, option, this.family.element),
        })
    }

    /// The type that an operator gives for a value of type `operand`.
    pub fn follow_protocol(&mut self, file: FileId, operand: Ty<'s>, protocol: Protocol) -> Ty<'s> {
        if protocol.is_empty() {
            return Ty::Unknown;
        }

        let mut ty = operand;
        for &member in protocol {
            if !ty.is_known() {
                return Ty::Unknown;
            }
            ty = match member {
                ProtocolMember::AssociatedType(name) => {
                    self.associated_type(file, ty, Name::new(name))
                }
                ProtocolMember::Field(name) => {
                    self.protocol_member(file, ty, name).unwrap_or(Ty::Unknown)
                }
                ProtocolMember::Method(name) => match self.protocol_member(file, ty, name) {
                    Some(method) => self.invoke(method, Arguments::none(file)),
                    None => Ty::Unknown,
                },
            };
        }
        ty
    }

    /// The type of a member, unless it is only guessed to be one of a library's instance.
    fn protocol_member(&mut self, file: FileId, ty: Ty<'s>, name: &'static str) -> Option<Ty<'s>> {
        let hits = self.member(file, ty, Name::new(name), Space::VALUE);
        match self.type_of(hits) {
            Ty::Library(library) if library.kind == LibraryKind::Member => None,
            member => Some(member),
        }
    }

    /// An instance of the built-in list that holds the items of a tuple.
    pub fn tuple_as_list(&mut self, items: &[Ty<'s>]) -> Ty<'s> {
        let item = self.union(items);
        self.builtin_instance(self.family.list, item)
    }

    /// An instance of a built-in class with at most one type argument.
    pub fn builtin_instance(&mut self, name: Name<'s>, arg: Ty<'s>) -> Ty<'s> {
        let hits = self.builtin(name, Space::TYPE | Space::GENERIC_TYPES);
        match self.type_of(hits) {
            Ty::Meta(&Ty::Instance(class, _)) => Ty::Instance(
                class,
                self.bind_type_params(class, &[(Slot::Position(0), arg)]),
            ),
            other => self.instance_of(other),
        }
    }

    /// `base<args>`.
    fn apply(&mut self, file: FileId, base: ExprId, args: Exprs) -> Ty<'s> {
        let args = self.facts(file).list(args);
        let given = self.written_type_arguments(file, args);
        let hits = self.hits(file, base);
        let applied = self.map(hits, |this, hit| this.apply_to_hit(hit, given));
        if self.semantics.merges_declarations() {
            self.intersection(applied)
        } else {
            self.union(applied)
        }
    }

    pub fn written_type_arguments(&mut self, file: FileId, args: &[ExprId]) -> Env<'s> {
        let facts = self.facts(file);
        let mut given = self.list();
        for (position, &arg) in args.iter().enumerate() {
            let (slot, written) = match facts.expr(arg) {
                Expr::Keyword { name, value } => (Slot::Named(facts.name(name).key), value),
                _ => (Slot::Position(position), arg),
            };
            given.push((slot, self.annotation(file, written)));
        }
        given.into_bump_slice()
    }

    pub fn apply_to_hit(&mut self, hit: Hit<'s>, given: Env<'s>) -> Ty<'s> {
        if let Hit::Bound { env, .. } = hit
            && let Some(alias) = hit.definition()
            && self.kind(alias) == Kind::Type
            && !self.def(alias).flags.contains(DefFlags::NOMINAL)
        {
            return self.expand_alias(alias, env, given);
        }

        match self.type_of_hit(hit) {
            Ty::Meta(&Ty::Instance(class, [])) => {
                let mut instance = Ty::Instance(class, self.bind_type_params(class, given));
                if let Some(packaged) = self.packaged {
                    instance = packaged.applied(self, instance);
                }
                self.meta(instance)
            }
            Ty::Function {
                function,
                env,
                is_bound,
            } => {
                let mut all = self.list();
                all.extend_from_slice(given);
                all.extend_from_slice(env);
                Ty::Function {
                    function,
                    env: all.into_bump_slice(),
                    is_bound,
                }
            }
            Ty::Library(library) => self.library(Library {
                args: given,
                ..*library
            }),
            other => other,
        }
    }
}
