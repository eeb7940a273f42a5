//! The values of an expression: of literals, variables and parameters, or else by its type.

use super::code::{Code, Scope};
use super::frames::Evaluator;
use super::names::{suggests_base, suggests_url};
use super::text::{Level, Piece, Text};
use super::value::{Argument, Function, Given, Instance, Object, Value, Values};
use crate::engine::bindings::is_receiver;
use crate::engine::ty::{DefRef, Hit, Hits, LibraryKind, Ty};
use foreword_grammars::family::MODULE_VALUE;
use foreword_graph::facts::{Binding, DefId, Expr, ExprId, Facts, Space};
use foreword_graph::routes::HiddenWord;
use foreword_graph::{DefFlags, FileId, Kind};

/// How many assignments to variables of one name are looked at.
const MAX_ASSIGNMENTS: usize = 64;

/// The built-in types in which the result of an async function or a generator is lowered.
const RESULT_WRAPPERS: [&str; 5] = ["Promise", "Awaitable", "Future", "Iterator", "Generator"];

impl<'s> Evaluator<'_, 's> {
    /// All that an expression may be. There is at least one value.
    pub fn eval(&mut self, code: Code) -> Values<'s> {
        if let Some(known) = self.memo.get(&code) {
            return known.clone();
        }
        self.step(Values::unknown, |this| {
            // While this is worked out it reads as unknown, which ends cycles.
            this.memo.insert(code, Values::unknown());
            let mut values = this.compute(code);
            if values.is_empty() {
                values = Values::unknown();
            }
            this.memo.insert(code, values.clone());
            values
        })
    }

    fn compute(&mut self, code: Code) -> Values<'s> {
        let facts = self.facts(code.file);
        let here = |def| DefRef::new(code.file, def);
        let values = match facts.expr(code.id) {
            Expr::Null => return Value::Absent.into(),
            Expr::Text(text) if text.get().is_some() => {
                return Value::text(Piece::Literal(facts.text(text))).into();
            }
            Expr::Word(word) => return Value::text(Piece::Hidden(HiddenWord::Plain(word))).into(),
            Expr::Concat(parts) => return self.concat(code, facts.list(parts)),
            Expr::Arithmetic(parts) => {
                let sum = self.concat(code, facts.list(parts));
                let has_letters =
                    |value: &Value| matches!(value, Value::Text(text) if text.has_letters());
                return if sum.iter().any(has_letters) {
                    sum
                } else {
                    Values::unknown()
                };
            }
            Expr::List(_) | Expr::Tuple(_) => return Value::List(code).into(),
            Expr::Def(def) => return self.definition(here(def), code.scope).into(),
            Expr::Either(options) => {
                let options = facts.list(options).iter();
                return options.flat_map(|&id| self.eval(code.with(id))).collect();
            }
            Expr::Cast {
                value: ExprId::NONE,
                ty,
            } => self.eval(code.with(wrapped_result(facts, ty))),
            Expr::Cast { value, .. }
            | Expr::Keyword { value, .. }
            | Expr::Matched { value, .. }
            | Expr::Unmatched { value, .. }
            | Expr::Assigned { value, .. }
            | Expr::Await(value)
            | Expr::Try(value)
            | Expr::Deref(value)
            | Expr::Apply { base: value, .. } => self.eval(code.with(value)),
            Expr::Name { .. } | Expr::Import(_) => self.name(code),
            Expr::Member { base, name, space } => {
                self.member_access(code, code.with(base), facts.name(name), space)
            }
            Expr::Element(list) => self.items(code.with(list), None),
            Expr::Item { base, index } => self.items(code.with(base), Some(index as usize)),
            Expr::Parameter { function, index } => {
                self.parameter(here(function), index as usize, code.scope)
            }
            Expr::Receiver(def) => self.receiver(here(def), code.scope),
            Expr::Call { .. } | Expr::New { .. } => match self.call_at(code) {
                Some(call) => self.result(call),
                None => Values::unknown(),
            },
            Expr::Index { .. } => Values::unknown(),
            _ => return Values::unknown(),
        };

        if values.has_known() || values.is_absent() {
            return values;
        }
        self.by_type(code)
    }

    /// What the type of an expression tells, where its origin is not known.
    fn by_type(&mut self, code: Code) -> Values<'s> {
        let ty = self.resolver.eval(code.file, code.id);
        let mut values = Values::default();
        self.add_typed(ty, code, &mut values);
        values
    }

    fn add_typed(&mut self, ty: Ty<'s>, at: Code, values: &mut Values<'s>) {
        match ty {
            Ty::Union(parts) | Ty::Intersection(parts) => {
                for &part in parts {
                    self.add_typed(part, at, values);
                }
            }
            Ty::Instance(class, _) | Ty::SelfOf(class) if !self.resolver.is_in_stub(class) => {
                let value = match self.definition(class, scope_in(class.file, at)) {
                    object @ Value::Object(_) => object,
                    _ => Value::Instance(Instance::of(class)),
                };
                values.add(value);
            }
            Ty::Function { function: def, .. }
            | Ty::Meta(&(Ty::Instance(def, _) | Ty::SelfOf(def))) => {
                values.add(self.definition(def, scope_in(def.file, at)));
            }
            Ty::Library(library) if library.kind == LibraryKind::Instance => {
                values.add(self.library_instance(library.path));
            }
            _ => {}
        }
    }

    /// A definition as a value.
    pub fn definition(&mut self, def: DefRef, scope: Scope) -> Value<'s> {
        match self.resolver.kind(def) {
            _ if self.resolver.is_in_stub(def) => Value::Unknown,
            Kind::File | Kind::Module => Value::Module(def),
            Kind::Object => Value::Object(Object {
                def,
                scope,
                given_at: Level::NONE,
            }),
            Kind::Signature => Value::Unknown,
            kind if kind.is_function() => Value::Function(Function::new(def, scope)),
            kind if kind.is_class_like() => Value::Class(def),
            _ => Value::Unknown,
        }
    }

    fn concat(&mut self, code: Code, parts: &[ExprId]) -> Values<'s> {
        let facts = self.facts(code.file);
        let mut joined = Values::from(Value::Text(Text::default()));
        for &part in parts {
            let name = facts.text(facts.last_name(part));
            let unknown = if suggests_url(name) && !suggests_base(name) {
                Piece::UnknownPath
            } else {
                Piece::Unknown
            };
            let ends = self.eval(code.with(part)).texts(unknown);
            joined = joined.followed_by(&ends);
        }
        joined
    }

    /// The item of a list at `index`, or else any of its items.
    fn items(&mut self, list: Code, index: Option<usize>) -> Values<'s> {
        self.eval(list).flat_map(|list| {
            // A helper of Go's gives its text, and then an error.
            if index == Some(0)
                && self.resolver.packaged.is_some()
                && matches!(list, Value::Text(_))
            {
                return list.into();
            }
            let items = self.listed(&list);
            let items = match index {
                Some(index) => items.get(index..=index).unwrap_or_default(),
                None => &items,
            };
            if items.is_empty() {
                return Values::unknown();
            }
            items.iter().flat_map(|&item| self.eval(item)).collect()
        })
    }

    /// The items of a literal list. Any other value has none.
    pub fn listed(&mut self, list: &Value<'s>) -> Vec<Code> {
        let &Value::List(code) = list else {
            return Vec::new();
        };
        let facts = self.facts(code.file);
        match facts.expr(code.id) {
            Expr::List(items) | Expr::Tuple(items) => {
                facts.list(items).iter().map(|&id| code.with(id)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn name(&mut self, code: Code) -> Values<'s> {
        let hits = self.resolver.hits(code.file, code.id);
        let values = self.of_hits(hits, code);
        if values.has_known() {
            return values;
        }
        let facts = self.facts(code.file);
        match self.ambient(facts.text(facts.last_name(code.id))) {
            Some(ambient) => ambient.into(),
            None => values,
        }
    }

    /// The values of what the name or the member at `user` means.
    pub fn of_hits(&mut self, hits: Hits<'s>, user: Code) -> Values<'s> {
        if hits.is_empty() {
            return Values::unknown();
        }
        hits.iter()
            .flat_map(|&hit| self.of_hit(hit, user))
            .collect()
    }

    fn of_hit(&mut self, hit: Hit<'s>, user: Code) -> Values<'s> {
        let (file, binding) = match hit {
            Hit::Plain(Ty::Library(library)) => return self.library_item(library.path).into(),
            Hit::Plain(Ty::Module(module)) => {
                return match self.resolver.export(module, MODULE_VALUE, Space::VALUE) {
                    [] => Value::Module(module).into(),
                    exported => self.step(Values::unknown, |this| this.of_hits(exported, user)),
                };
            }
            Hit::Plain(_) => return Values::unknown(),
            Hit::Bound { file, .. } if self.resolver.world.is_stub(file) => {
                return Values::unknown();
            }
            Hit::Bound { file, binding, .. } => (file, binding),
        };

        let scope = match binding.scope {
            DefId::FILE => Scope::OPEN,
            _ => scope_in(file, user),
        };
        if let Some(values) = self.defined_by(hit, scope) {
            return values;
        }
        let value = Code {
            file,
            id: binding.value,
            scope,
        };
        self.variable(binding, value, user)
    }

    /// The function, the class or the module that a binding defines. None for a variable or a
    /// field.
    pub fn defined_by(&mut self, hit: Hit<'s>, scope: Scope) -> Option<Values<'s>> {
        let def = hit.definition()?;
        // Its implementation is among the hits too.
        let flags = self.resolver.def(def).flags;
        if flags.contains(DefFlags::OVERLOAD) {
            return Some(Values::default());
        }
        let value = self.definition(def, scope);
        value.is_known().then(|| value.into())
    }

    /// What a variable may hold where `user` reads it: its first value, or one assigned later.
    fn variable(&mut self, binding: &'s Binding, mut value: Code, user: Code) -> Values<'s> {
        let facts = self.facts(value.file);
        // Expressions are numbered in the order of the code. So in `url = base + url`, the value
        // that is being assigned comes after the name, and is not yet one of its values.
        let is_local = value.file == user.file && binding.scope != DefId::FILE;
        let is_later = |id: ExprId| is_local && id > user.id;
        while is_later(value.id)
            && let Expr::Either(options) = facts.expr(value.id)
            && let Some(&earlier) = facts.list(options).first()
        {
            value = value.with(earlier);
        }

        let mut values = Values::default();
        if value.id.get().is_some() {
            values = self.eval(value);
        }
        let assignments = self.outline(value.file).assignments(binding.key);
        for assignment in assignments.take(MAX_ASSIGNMENTS) {
            if !is_later(assignment) && self.assigns(value.with(assignment), binding) {
                values.add_all(self.eval(value.with(assignment)));
            }
        }
        if values.is_empty() {
            return Values::unknown();
        }
        values
    }

    /// Whether the target of an assignment is the variable with this binding.
    pub fn assigns(&mut self, assignment: Code, variable: &Binding) -> bool {
        let facts = self.facts(assignment.file);
        let Expr::Assigned { target, .. } = facts.expr(assignment.id) else {
            return false;
        };
        let Expr::Name { scope, .. } = facts.expr(target) else {
            return false;
        };
        if !facts
            .scopes_around(scope)
            .any(|around| around == variable.scope)
        {
            return false;
        }
        let mut hits = self.resolver.hits(assignment.file, target).iter();
        hits.any(
            |hit| matches!(hit, Hit::Bound { binding, .. } if std::ptr::eq(*binding, variable)),
        )
    }

    fn parameter(&mut self, function: DefRef, index: usize, scope: Scope) -> Values<'s> {
        let facts = self.facts(function.file);
        let Some(param) = self.resolver.params_of(function).get(index) else {
            return Values::unknown();
        };
        if is_receiver(param) {
            return self.receiver(function, scope);
        }
        let default = Code {
            file: function.file,
            id: param.default,
            scope,
        };

        let Some(frame) = self.frame_of(function, scope).cloned() else {
            if let Some(fixture) = self.fixture(function, facts.name(param.name)) {
                return fixture;
            }
            // Callers may leave it out, or pass anything.
            let mut values = self.eval(default);
            values.add(Value::Unknown);
            return values;
        };

        let Some(mut argument) = self.argument_for(&frame, index) else {
            return match param.default.get() {
                Some(_) => self.eval(default),
                None => Value::Absent.into(),
            };
        };
        // A base URL does not make the request that of the call which gives it.
        if suggests_base(facts.text(param.name)) {
            argument.level = Level::NONE;
        }
        self.value_of(&argument).flat_map(|value| match value {
            Value::Absent if param.default.get().is_some() => self.eval(default),
            _ => value.into(),
        })
    }

    pub fn value_of(&mut self, argument: &Argument<'s>) -> Values<'s> {
        let values = match &argument.given {
            Given::Code(code) => self.eval(*code),
            Given::Value(value) => value.clone().into(),
        };
        values.map(|value| value.given_at(argument.level))
    }

    /// `this` or `self` in a method or in the body of a class.
    pub fn receiver(&mut self, def: DefRef, scope: Scope) -> Values<'s> {
        let Some((owner, receiver)) = self.given_receiver(def, scope) else {
            return Values::unknown();
        };
        match &*receiver {
            Value::Instance(instance) => Value::Instance(Instance {
                seen_from: Some(owner),
                ..instance.clone()
            })
            .into(),
            other => other.clone().into(),
        }
    }
}

/// The frames of `user` matter only to code in the same file.
fn scope_in(file: FileId, user: Code) -> Scope {
    if file == user.file {
        user.scope
    } else {
        Scope::OPEN
    }
}

/// `value` in `Promise<typeof value>` and the like. For any other type, an unknown expression.
pub fn wrapped_result(facts: &Facts, ty: ExprId) -> ExprId {
    if let Expr::Apply { base, args } = facts.expr(ty)
        && let Expr::Builtin { name } = facts.expr(base)
        && RESULT_WRAPPERS.contains(&facts.text(name))
        && let [only] = facts.list(args)
        && let Expr::TypeOf(value) = facts.expr(*only)
    {
        return value;
    }
    ExprId::NONE
}
