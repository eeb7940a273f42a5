//! The members of objects, instances, classes and modules.

use super::code::{Code, Scope};
use super::frames::Evaluator;
use super::text::{Level, Piece};
use super::value::{Argument, Function, Instance, Object, Value, Values};
use crate::engine::ty::{DefRef, Hit, Ty};
use foreword_graph::facts::{BindingFlags, Expr, ExprId, Key, Name, Space};
use foreword_graph::{DefFlags, Kind};
use std::cmp::Reverse;
use std::rc::Rc;

/// How many values of one field, and how many spreads of one object, are followed.
const MAX_SOURCES: usize = 12;

impl<'s> Evaluator<'_, 's> {
    /// `base.name`, which is the expression `code`.
    pub fn member_access(
        &mut self,
        code: Code,
        base: Code,
        name: Name<'s>,
        space: Space,
    ) -> Values<'s> {
        if let Expr::Super(method) = self.expr(base) {
            let receivers = self.receiver(DefRef::new(code.file, method), code.scope);
            let hits = self.resolver.hits(code.file, code.id);
            return receivers.flat_map(|receiver| self.methods(hits, &receiver, code));
        }

        let bases = self.eval(base);
        let values = bases.flat_map(|base| self.member(&base, name, space));
        if values.has_known() || values.is_absent() {
            return values;
        }
        if let Some(ambient) = self.ambient(name.text) {
            return ambient.into();
        }
        // The types may lead further, as through a smart pointer.
        let hits = self.resolver.hits(code.file, code.id);
        self.of_hits(hits, code)
    }

    pub fn member(&mut self, base: &Value<'s>, name: Name<'s>, space: Space) -> Values<'s> {
        self.step(Values::unknown, |this| match base {
            Value::Absent => Value::Absent.into(),
            Value::Object(object) => this.property(*object, name),
            Value::Instance(instance) => this.instance_member(instance, name, space),
            &Value::Class(class) => {
                let ty = this.resolver.meta(Ty::Instance(class, &[]));
                let hits = this.resolver.member(class.file, ty, name, space);
                this.methods(hits, base, Code::outside_calls(class.file, ExprId::NONE))
            }
            &Value::Module(module) => {
                let hits = this.resolver.export(module, name, space);
                this.of_hits(hits, Code::outside_calls(module.file, ExprId::NONE))
            }
            Value::Library(path) => this.library_item(&format!("{path}.{}", name.text)).into(),
            Value::Client(client) => client.member(name.text).into(),
            Value::Text(text) => match name.text {
                // Of a `URL`, and of a Vue `ref` or an enum's member.
                "href" | "value" | "current" => base.clone().into(),
                "pathname" => Value::Text(text.without_origin()).into(),
                "search" | "hash" => Value::text(Piece::Literal("?")).into(),
                _ => Values::unknown(),
            },
            Value::Intercepted(url) if name.text == "url" => Value::Text(url.clone()).into(),
            _ => Values::unknown(),
        })
    }

    /// The property of an object literal, as its last entry or spread that has it gives it.
    fn property(&mut self, object: Object, name: Name<'s>) -> Values<'s> {
        let file = object.def.file;
        let own = self.resolver.bindings(object.def, name.key).last();
        let spreads = self.resolver.bindings(object.def, Key::GLOB);
        let mut entries: Vec<_> = spreads.iter().take(MAX_SOURCES).chain(own).collect();
        // Expressions are numbered in the order of the code. A method has none, and so comes first.
        entries.sort_by_key(|entry| Reverse(entry.value));

        let mut values = Values::default();
        let mut may_be_hidden = false;
        for entry in entries {
            let code = Code {
                file,
                id: entry.value,
                scope: object.scope,
            };
            if entry.key != Key::GLOB {
                values.add_all(match self.defined_by(Hit::new(file, entry), object.scope) {
                    Some(methods) => self.bound_to(methods, &Value::Object(object)),
                    None if entry.value == ExprId::NONE => self.declared_method(object.def, name),
                    None => self.eval(code),
                });
                break;
            }

            let spread = self.eval(code);
            let given = spread.flat_map(|spread| self.member(&spread, name, Space::VALUE));
            may_be_hidden |= given.iter().any(|value| *value == Value::Unknown);
            let is_certain = given.iter().all(Value::is_known);
            values.add_all(given.into_iter().filter(Value::is_known));
            if is_certain {
                break;
            }
        }

        if values.is_empty() {
            // Options that are spread in seldom change a request's method.
            let is_unknown = may_be_hidden && name.text != "method";
            return if is_unknown {
                Value::Unknown
            } else {
                Value::Absent
            }
            .into();
        }
        values.map(|value| value.given_at(object.given_at))
    }

    /// What hits among the members of `receiver` are, with its methods bound to it.
    fn methods(&mut self, hits: &'s [Hit<'s>], receiver: &Value<'s>, user: Code) -> Values<'s> {
        let values = self.of_hits(hits, Code::outside_calls(user.file, user.id));
        self.bound_to(values, receiver)
    }

    /// Gives methods their receiver, and runs getters.
    fn bound_to(&mut self, methods: Values<'s>, receiver: &Value<'s>) -> Values<'s> {
        methods.flat_map(|method| {
            let Value::Function(mut function) = method else {
                return method.into();
            };
            let def = self.resolver.def(function.def);
            if def.flags.contains(DefFlags::ABSTRACT) {
                let name = self.facts(function.def.file).name(def.name);
                return self.declared_method(function.def.with(def.parent), name);
            }
            if receiver.is_known() && function.receiver.is_none() {
                function.receiver = Some(Rc::new(receiver.clone()));
            }
            match def.kind {
                Kind::Property => self.returned(&function, Rc::default()),
                _ => Value::Function(function).into(),
            }
        })
    }

    fn instance_member(
        &mut self,
        instance: &Instance<'s>,
        name: Name<'s>,
        space: Space,
    ) -> Values<'s> {
        let values = self.field_or_method(instance, name, space);
        let tells_url = |value: &Value| matches!(value, Value::Text(_) | Value::Function(_));
        let Some(seen_from) = instance.seen_from else {
            return values;
        };
        if instance.receives_at == Level::NONE || !values.iter().any(tells_url) {
            return values;
        }

        // What the method could not know by itself was chosen by the call that gave the receiver.
        let general = self.field_or_method(&Instance::of(seen_from), name, space);
        let is_general = |value: &Value<'s>| {
            general.iter().any(|other| match (value, other) {
                (Value::Function(one), Value::Function(other)) => one.def == other.def,
                _ => value == other,
            })
        };
        values.map(|value| {
            if is_general(&value) {
                return value;
            }
            value.chosen_at(instance.receives_at)
        })
    }

    fn field_or_method(
        &mut self,
        instance: &Instance<'s>,
        name: Name<'s>,
        space: Space,
    ) -> Values<'s> {
        let class = instance.class;
        let receiver = Value::Instance(instance.clone());
        let hits = self
            .resolver
            .member(class.file, Ty::Instance(class, &[]), name, space);
        let user = Code::outside_calls(class.file, ExprId::NONE);
        let is_method = hits
            .iter()
            .filter_map(Hit::definition)
            .any(|def| self.resolver.kind(def).is_function());
        if is_method {
            return self.methods(hits, &receiver, user);
        }

        // A dataclass or a struct has no constructor of its own.
        let mut arguments = instance.arguments.iter().flat_map(|given| given.iter());
        if let Some(argument) = arguments.find(|argument| argument.keyword == Some(name.key))
            && self.constructor(class).is_none()
        {
            return self.value_of(argument);
        }

        for owner in self.lineage(class) {
            let sources = self.field_sources(owner, name.key);
            if sources.is_empty() {
                continue;
            }
            let scope = self.construction_scope(instance, owner);
            let file = owner.file;
            let sources = sources.into_iter().map(|id| Code { file, id, scope });
            let values: Values = sources.flat_map(|source| self.eval(source)).collect();
            // An empty string is a base class's placeholder for what its subclasses set.
            let is_placeholder = |value: &Value| *value == Value::text(Piece::Literal(""));
            if instance.arguments.is_none() && values.iter().all(is_placeholder) {
                return Values::unknown();
            }
            if !values.is_absent() {
                return values;
            }
        }

        match hits {
            [Hit::Plain(_)] => self.of_hits(hits, user),
            _ => self.declared_method(class, name),
        }
    }

    /// A class and its ancestors in the repository, the nearest first.
    pub fn lineage(&mut self, class: DefRef) -> Vec<DefRef> {
        let mut lineage = vec![class];
        for ancestor in self.resolver.ancestors(class) {
            if let &Ty::Instance(base, _) = ancestor
                && !self.resolver.is_in_stub(base)
            {
                lineage.push(base);
            }
        }
        lineage
    }

    /// The expressions that one class initializes a field with, or assigns to it.
    pub fn field_sources(&mut self, class: DefRef, name: Key) -> Vec<ExprId> {
        let facts = self.facts(class.file);
        let mut sources = Vec::new();
        for binding in self.resolver.bindings(class, name).iter().take(MAX_SOURCES) {
            if binding.flags.contains(BindingFlags::MEMBER) {
                sources.extend(binding.value.get());
            }
        }

        for assignment in self.outline(class.file).assignments(name) {
            if sources.len() >= MAX_SOURCES {
                break;
            }
            if let Expr::Assigned { target, value } = facts.expr(assignment)
                && let Expr::Member { base, .. } = facts.expr(target)
                && let Expr::Receiver(method) = facts.expr(base)
                && facts
                    .scopes_around(method)
                    .take(2)
                    .any(|def| def == class.def)
            {
                sources.push(value);
            }
        }
        sources
    }

    /// The constructor that runs first for an instance of a class.
    pub fn constructor(&mut self, class: DefRef) -> Option<DefRef> {
        let hits = self
            .resolver
            .constructor(class.file, Ty::Instance(class, &[]));
        let mut constructors = hits.iter().filter_map(Hit::definition);
        constructors.find(|&def| {
            let flags = self.resolver.def(def).flags;
            !self.resolver.is_in_stub(def) && !flags.contains(DefFlags::OVERLOAD)
        })
    }

    /// The scope of the body of `owner` while it sets up an instance, with the arguments that its
    /// constructor gets through the chain of `super` calls.
    fn construction_scope(&mut self, instance: &Instance<'s>, owner: DefRef) -> Scope {
        // A field is the same for all callers, unless it differs by the instance as a whole.
        let receiver = Rc::new(Value::Instance(Instance {
            receives_at: Level::NONE,
            ..instance.clone()
        }));
        let mut constructor = self.constructor(instance.class);
        let mut arguments = instance.arguments.clone();

        for _ in self.lineage(instance.class) {
            let Some(def) = constructor else { break };
            let function = Function {
                receiver: Some(receiver.clone()),
                ..Function::new(def, Scope::OPEN)
            };
            let scope = self.enter(&function, arguments);
            if self.resolver.parent(def) == Some(owner) {
                return scope;
            }
            (constructor, arguments) = self.super_call(def, scope).unzip();
        }
        self.body_scope(owner, Scope::OPEN, receiver)
    }

    /// The constructor that this one calls with `super`, and what it passes.
    fn super_call(
        &mut self,
        constructor: DefRef,
        scope: Scope,
    ) -> Option<(DefRef, Rc<[Argument<'s>]>)> {
        let file = constructor.file;
        let class = self.resolver.parent(constructor)?;
        let base = *self.lineage(class).get(1)?;
        let id = self.outline(file).super_call(constructor.def)?;
        let call = self.call_at(Code { file, id, scope })?;
        Some((self.constructor(base)?, self.arguments(call).into()))
    }
}
