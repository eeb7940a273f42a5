//! The type of an expression.

use super::session::{Question, Session};
use super::ty::{DefRef, Env, Library, Slot, Sort, Ty};
use foreword_grammars::family::ProtocolMember;
use foreword_graph::facts::*;
use foreword_graph::{FileId, Kind};

impl<'s> Session<'s> {
    pub fn eval(&mut self, file: FileId, id: ExprId) -> Ty<'s> {
        match self.facts(file).expr(id) {
            Expr::Unknown => Ty::Unknown,
            expr @ (Expr::Call { .. } | Expr::New { .. } | Expr::Import(_)) => self
                .remember(Question::Expr(file, id), |this| {
                    this.compute(file, id, expr)
                }),
            expr => self.step(Ty::Unknown, |this| this.compute(file, id, expr)),
        }
    }

    /// For an expression that many others lead to, such as a variable's value.
    pub fn eval_remembered(&mut self, file: FileId, id: ExprId) -> Ty<'s> {
        match self.facts(file).expr(id) {
            Expr::Unknown => Ty::Unknown,
            expr => self.remember(Question::Expr(file, id), |this| {
                this.compute(file, id, expr)
            }),
        }
    }

    /// The type of the values that a type expression describes.
    pub fn annotation(&mut self, file: FileId, id: ExprId) -> Ty<'s> {
        let class = self.eval_remembered(file, id);
        self.instance_of(class)
    }

    pub fn instance_of(&mut self, class: Ty<'s>) -> Ty<'s> {
        self.step(Ty::Unknown, |this| match class {
            Ty::Meta(&Ty::Instance(place, [])) => Ty::Instance(place, this.arguments(place, &[])),
            Ty::Meta(&inner) => inner,
            Ty::Library(library) if library.sort == Sort::Item && library.last_name() != "Any" => {
                this.as_sort(library, Sort::Instance)
            }
            Ty::Tuple(items) => Ty::Tuple(this.map(items, Self::instance_of)),
            Ty::Union(options) => this.union_of(options, Self::instance_of),
            Ty::Intersection(parts) => {
                let parts = this.map(parts, Self::instance_of);
                this.both(parts)
            }
            Ty::Module(module) => {
                let value = this.module_value(module);
                this.instance_of(value)
            }
            // Function types and object types have no class.
            Ty::Function(place, ..) | Ty::Instance(place, _)
                if matches!(this.kind(place), Kind::Signature | Kind::Object) =>
            {
                class
            }
            Ty::Null => class,
            _ => Ty::Unknown,
        })
    }

    fn compute(&mut self, file: FileId, id: ExprId, expr: Expr) -> Ty<'s> {
        let (facts, family) = (self.facts(file), self.family);
        let place = |def| DefRef { file, def };
        let eval = |this: &mut Self, id| this.eval(file, id);
        match expr {
            Expr::Unknown | Expr::Spread(_) => Ty::Unknown,
            Expr::Null => Ty::Null,
            Expr::Name { .. } | Expr::Builtin { .. } | Expr::Member { .. } => {
                let hits = self.hits(file, id);
                self.type_of(hits)
            }
            Expr::Apply { base, args } => self.apply(file, base, args),
            Expr::Index { base, args } => match self.eval(file, base) {
                Ty::Meta(_)
                | Ty::Library(Library {
                    sort: Sort::Item, ..
                }) if family.id.eq(&foreword_grammars::family::FamilyId::Python) => {
                    self.apply(file, base, args)
                }
                Ty::Tuple(items) => self.union_of(items, |_, item| item),
                base => self.follow_steps(file, base, family.index),
            },
            Expr::Call { .. } | Expr::New { .. } => self.call(file, id),
            Expr::Keyword { value, .. } => self.eval(file, value),
            Expr::Await(value) => {
                let value = self.eval(file, value);
                self.awaited(file, value)
            }
            Expr::Try(value) => {
                let value = self.eval(file, value);
                self.follow_steps(file, value, family.tried)
            }
            Expr::Deref(value) => {
                let value = self.eval(file, value);
                self.union_of(value.options(), |this, value| match value {
                    // Of any other type, `*` most often only undoes a reference.
                    Ty::Instance(class, _) if this.world.is_stub(class.file) => this
                        .follow_steps(file, value, family.deref)
                        .or_else(|| value),
                    _ => value,
                })
            }
            Expr::Element(items) => {
                let items = self.eval(file, items);
                self.element(file, items)
            }
            Expr::Item { base, index } => {
                let base = self.eval(file, base);
                self.union_of(base.options(), |this, base| match base {
                    Ty::Tuple(items) => items.get(index as usize).copied().unwrap_or(Ty::Unknown),
                    _ => this
                        .follow_steps(file, base, family.index)
                        .or_else(|| this.element(file, base)),
                })
            }
            Expr::Cast { value, ty } => {
                self.annotation(file, ty).or_else(|| self.eval(file, value))
            }
            Expr::Matched { value, pattern } => {
                let (value, pattern) = (self.eval(file, value), self.eval(file, pattern));
                self.matched(value, pattern)
            }
            Expr::Unmatched { value, pattern } => {
                let (value, pattern) = (self.eval(file, value), self.eval(file, pattern));
                self.unmatched(value, pattern)
            }
            Expr::Assigned { target, value } => {
                let (declared, value) = (self.eval(file, target), self.eval(file, value));
                self.refine(declared, value)
            }
            Expr::TypeOf(value) => {
                let value = self.eval(file, value);
                self.meta(value)
            }
            Expr::Def(def) => self.type_of_def(place(def), &[], false),
            Expr::Tuple(items) => Ty::Tuple(self.map(facts.list(items), eval)),
            Expr::List(items) => {
                let item = self.union_of(facts.list(items), |this, id| match facts.expr(id) {
                    Expr::Spread(items) => {
                        let items = this.eval(file, items);
                        this.element(file, items)
                    }
                    _ => this.eval(file, id),
                });
                self.builtin_instance(family.list, item)
            }
            Expr::Either(options) => self.union_of(facts.list(options), eval),
            Expr::Intersection(parts) => {
                let parts = self.map(facts.list(parts), eval);
                self.both(parts)
            }
            Expr::Text(_) | Expr::Concat(_) => self.builtin_instance(family.string, Ty::Unknown),
            Expr::Import(import) => self.module(
                self.world
                    .locator
                    .locate(file, &facts.imports[import.index()]),
            ),
            Expr::Ancestor { scope, steps } => self
                .ancestor(place(scope), steps)
                .map_or(Ty::Unknown, Ty::Module),
            Expr::Parameter { function, index } => self.parameter(place(function), index as usize),
            Expr::Receiver(scope) => self.receiver(place(scope)),
            Expr::SelfType(owner) => {
                let instance = self.self_type(place(owner));
                self.meta(instance)
            }
            Expr::Super(method) => match self.receiver(place(method)) {
                Ty::Meta(_) => self.meta(Ty::Super(place(facts.def(method).parent))),
                _ => Ty::Super(place(facts.def(method).parent)),
            },
            Expr::ExpectedArgument { call, index } => {
                self.expected_argument(file, call, index as usize)
            }
            Expr::ExpectedResult(function) => self.expected_result(place(function)),
            Expr::ExpectedField { object, name } => {
                let expected = self.eval_remembered(file, facts.def(object).context);
                let hits = self.member(file, expected, facts.name(name), Space::VALUE);
                self.type_of(hits)
            }
        }
    }

    pub fn awaited(&mut self, file: FileId, value: Ty<'s>) -> Ty<'s> {
        let family = self.family;
        self.union_of(value.options(), |this, value| {
            match this.follow_steps(file, value, family.awaited) {
                Ty::Unknown
                    if family
                        .id
                        .eq(&foreword_grammars::family::FamilyId::TypeScript) =>
                {
                    value
                }
                inner @ (Ty::Instance(..) | Ty::Union(_))
                    if family
                        .id
                        .eq(&foreword_grammars::family::FamilyId::TypeScript) =>
                {
                    this.union_of(inner.options(), |this, inner| {
                        this.follow_steps(file, inner, family.awaited)
                            .or_else(|| inner)
                    })
                }
                inner => inner,
            }
        })
    }

    pub fn element(&mut self, file: FileId, items: Ty<'s>) -> Ty<'s> {
        self.union_of(items.options(), |this, items| match items {
            Ty::Tuple(items) => this.union_of(items, |_, item| item),
            _ => this.follow_steps(file, items, this.family.element),
        })
    }

    pub fn follow_steps(
        &mut self,
        file: FileId,
        start: Ty<'s>,
        steps: &[ProtocolMember],
    ) -> Ty<'s> {
        if steps.is_empty() {
            return Ty::Unknown;
        }
        steps.iter().fold(start, |ty, step| match *step {
            _ if !ty.is_known() => Ty::Unknown,
            ProtocolMember::AssociatedType(name) => self.associated(file, ty, Name::new(name)),
            ProtocolMember::Field(name) | ProtocolMember::Method(name) => {
                let hits = self.member(file, ty, Name::new(name), Space::VALUE);
                match (self.type_of(hits), step) {
                    (
                        Ty::Library(Library {
                            sort: Sort::Member, ..
                        }),
                        _,
                    ) => Ty::Unknown,
                    (method, ProtocolMember::Method(_)) => {
                        self.invoke(method, super::calls::Arguments::none(file))
                    }
                    (field, _) => field,
                }
            }
        })
    }

    /// An instance of a built-in class with at most one type argument.
    pub fn builtin_instance(&mut self, name: Name<'s>, arg: Ty<'s>) -> Ty<'s> {
        let hits = self.builtin(name, Space::TYPE);
        match self.type_of(hits) {
            Ty::Meta(&Ty::Instance(class, _)) => {
                Ty::Instance(class, self.arguments(class, &[(Slot::Position(0), arg)]))
            }
            other => self.instance_of(other),
        }
    }

    /// `base<args>`.
    fn apply(&mut self, file: FileId, base: ExprId, args: Exprs) -> Ty<'s> {
        let facts = self.facts(file);
        let mut given = self.list();
        for (position, &arg) in facts.list(args).iter().enumerate() {
            given.push(match facts.expr(arg) {
                Expr::Keyword { name, value } => (
                    Slot::Named(facts.name(name).key),
                    self.annotation(file, value),
                ),
                _ => (Slot::Position(position), self.annotation(file, arg)),
            });
        }
        let given = given.into_bump_slice();
        let hits = self.hits(file, base);
        let parts = self.map(hits, |this, hit| match (hit, hit.place()) {
            (super::ty::Hit::Bound { env, .. }, Some(place)) if this.kind(place) == Kind::Type => {
                this.alias(place, env, given)
            }
            _ => {
                let base = this.type_of_hit(hit);
                this.applied(base, given)
            }
        });
        if self
            .family
            .id
            .eq(&foreword_grammars::family::FamilyId::TypeScript)
        {
            self.both(parts)
        } else {
            self.union_of(parts, |_, part| part)
        }
    }

    fn applied(&mut self, base: Ty<'s>, given: Env<'s>) -> Ty<'s> {
        match base {
            Ty::Meta(&Ty::Instance(class, [])) => {
                let instance = Ty::Instance(class, self.arguments(class, given));
                self.meta(instance)
            }
            Ty::Function(function, env, is_bound) => {
                let mut all = self.list();
                all.extend_from_slice(given);
                all.extend_from_slice(env);
                Ty::Function(function, all.into_bump_slice(), is_bound)
            }
            Ty::Library(library) => Ty::Library(self.arena.alloc(Library {
                args: given,
                ..*library
            })),
            _ => base,
        }
    }
}
