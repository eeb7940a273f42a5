//! Follows an expression back to where its value is made, and reads strings and arguments.

use super::Tracer;
use crate::ty::{DefRef, Hit, Library, Ty};
use foreword_grammars::family::MODULE_VALUE;
use foreword_grammars::framework::Arg;
use foreword_graph::facts::*;
use foreword_graph::routes::UNKNOWN_PART;
use foreword_graph::{FileId, Kind};

/// How many values one outcome may follow. This ends cycles.
pub const MAX_STEPS: u32 = 600;

const MAX_PATH_BYTES: usize = 400;

#[derive(Clone, Copy)]
pub struct Call<'s> {
    pub file: FileId,
    pub id: ExprId,
    pub callee: ExprId,
    /// What stands before the last dot.
    pub receiver: ExprId,
    pub name: Name<'s>,
    pub args: &'s [ExprId],
}

/// Where a value comes from.
#[derive(Clone, Copy)]
pub enum Value<'s> {
    Unknown,
    /// A literal, a parameter, or a call that leads to no function of the repository.
    Expr(FileId, ExprId),
    Def(DefRef),
    Library(&'s Library<'s>),
    /// A variable or field of which only this declared type is known.
    Declared(FileId, ExprId),
}

impl<'s> Tracer<'_, 's> {
    pub(super) fn spend(&mut self) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        Some(())
    }

    pub(super) fn value(&mut self, file: FileId, id: ExprId) -> Value<'s> {
        self.followed(file, id).unwrap_or(Value::Unknown)
    }

    fn followed(&mut self, file: FileId, id: ExprId) -> Option<Value<'s>> {
        self.spend()?;
        let facts = self.session.facts(file);
        match facts.expr(id) {
            Expr::Unknown | Expr::Null => None,
            Expr::Name { .. } => self.named(file, id),
            Expr::Member { base, name, .. } => self.member(file, id, base, facts.name(name)),
            Expr::Def(def) => Some(Value::Def(DefRef { file, def })),
            Expr::Import(_) => self.named(file, id),
            Expr::Cast {
                value: ExprId::NONE,
                ty,
            } => match facts.expr(ty) {
                // The result of an async function.
                Expr::Apply { args, .. }
                    if let [only] = facts.list(args)
                        && let Expr::TypeOf(inner) = facts.expr(*only) =>
                {
                    self.followed(file, inner)
                }
                _ => Some(Value::Declared(file, ty)),
            },
            Expr::Cast { value, ty } => self
                .followed(file, value)
                .or(Some(Value::Declared(file, ty))),
            Expr::Keyword { value, .. }
            | Expr::Matched { value, .. }
            | Expr::Unmatched { value, .. }
            | Expr::Assigned { value, .. }
            | Expr::Await(value)
            | Expr::Try(value)
            | Expr::Deref(value)
            | Expr::Apply { base: value, .. } => self.followed(file, value),
            Expr::Either(options) => {
                let option = self.choose((file, id), facts.list(options))?;
                self.followed(file, option)
            }
            Expr::Element(list) => self.element((file, id), list),
            Expr::Item { base, index } => {
                let list = self.followed(file, base)?;
                let (file, item) = *self.items(list)?.get(index as usize)?;
                self.followed(file, item)
            }
            Expr::Parameter { function, index } => {
                match self
                    .iterated(DefRef {
                        file,
                        def: function,
                    })
                    .filter(|_| index == 0)
                {
                    Some(list) => self.element((file, id), list),
                    None => Some(Value::Expr(file, id)),
                }
            }
            Expr::Call { .. } => self.returned(file, id).or(Some(Value::Expr(file, id))),
            _ => Some(Value::Expr(file, id)),
        }
    }

    fn named(&mut self, file: FileId, id: ExprId) -> Option<Value<'s>> {
        let hits = self.session.hits(file, id);
        let hit = self.choose((file, id), hits)?;
        self.of_hit(hit)
    }

    pub(super) fn of_hit(&mut self, hit: Hit<'s>) -> Option<Value<'s>> {
        self.spend()?;
        match hit {
            Hit::Plain(Ty::Library(library)) => Some(Value::Library(library)),
            Hit::Plain(Ty::Module(module)) => {
                match self.session.export(module, MODULE_VALUE, Space::VALUE) {
                    [value, ..] => self.of_hit(*value),
                    [] => Some(Value::Def(module)),
                }
            }
            Hit::Plain(_) => None,
            Hit::Bound { file, binding, .. } => match hit.place() {
                Some(place)
                    if !matches!(self.session.kind(place), Kind::Variable | Kind::Constant) =>
                {
                    Some(Value::Def(place))
                }
                _ => self
                    .followed(file, binding.value)
                    .or(binding.ty.get().map(|ty| Value::Declared(file, ty))),
            },
        }
    }

    fn member(
        &mut self,
        file: FileId,
        id: ExprId,
        base: ExprId,
        name: Name<'s>,
    ) -> Option<Value<'s>> {
        // The type of an entry in a list of objects is that of all entries at once.
        match self.session.eval(file, base) {
            Ty::Union(_) | Ty::Instance(..)
                if let Some(Value::Def(object)) = self.followed(file, base)
                    && self.session.kind(object) == Kind::Object =>
            {
                self.field(object, name.key)
            }
            _ => self.named(file, id),
        }
    }

    fn field(&mut self, object: DefRef, name: Key) -> Option<Value<'s>> {
        let binding = self.session.bindings(object, name).last()?;
        self.of_hit(Hit::new(object.file, binding))
    }

    /// What a function of the repository returns, whatever its arguments.
    fn returned(&mut self, file: FileId, id: ExprId) -> Option<Value<'s>> {
        let callee = self.call_at(file, id)?.callee;
        let function = self
            .session
            .hits(file, callee)
            .iter()
            .find_map(Hit::place)
            .or_else(|| match self.followed(file, callee)? {
                Value::Def(function) => Some(function),
                _ => None,
            })?;
        let def = self.session.def(function);
        self.followed(
            function.file,
            def.returned
                .get()
                .filter(|_| !self.session.world.is_stub(function.file))?,
        )
    }

    /// The list over whose items `forEach` runs a closure.
    fn iterated(&mut self, closure: DefRef) -> Option<ExprId> {
        let facts = self.session.facts(closure.file);
        let Expr::ExpectedArgument { call, .. } = facts.expr(facts.def(closure.def).context) else {
            return None;
        };
        self.call_at(closure.file, call)
            .filter(|call| matches!(call.name.text, "forEach" | "map"))
            .map(|call| call.receiver)
    }

    fn element(&mut self, at: (FileId, ExprId), list: ExprId) -> Option<Value<'s>> {
        let list = self.followed(at.0, list)?;
        let items = self.items(list)?;
        let (file, item) = self.choose(at, &items)?;
        self.followed(file, item)
    }

    /// The items of a literal list, through spreads and `+`.
    pub(super) fn items(&mut self, list: Value<'s>) -> Option<Vec<(FileId, ExprId)>> {
        let Value::Expr(file, id) = list else {
            return None;
        };
        let facts = self.session.facts(file);
        let mut items = Vec::new();
        let add_all = |this: &mut Self, list, items: &mut Vec<_>| {
            let list = this.value(file, list);
            items.extend(this.items(list).unwrap_or_default());
        };
        match facts.expr(id) {
            Expr::List(list) | Expr::Tuple(list) => {
                for &item in facts.list(list) {
                    match facts.expr(item) {
                        Expr::Spread(inner) => add_all(self, inner, &mut items),
                        _ => items.push((file, item)),
                    }
                }
            }
            _ => {
                let sum = self
                    .call_at(file, id)
                    .filter(|call| call.name.text == "__add__")?;
                [sum.receiver]
                    .iter()
                    .chain(sum.args)
                    .for_each(|&part| add_all(self, part, &mut items));
            }
        }
        Some(items)
    }

    /// The value alone, or the items if it is a list.
    pub(super) fn one_or_many(&mut self, value: Value<'s>) -> Vec<Value<'s>> {
        self.items(value).map_or(vec![value], |items| {
            items
                .into_iter()
                .map(|(file, item)| self.value(file, item))
                .collect()
        })
    }

    pub(super) fn argument(&mut self, call: Call<'s>, wanted: Arg) -> Option<Value<'s>> {
        let facts = self.session.facts(call.file);
        let keywords = || wanted.keywords.split_whitespace().map(Key::of);
        for &arg in call.args.iter().filter(|_| !wanted.keywords.is_empty()) {
            match facts.expr(arg) {
                Expr::Keyword { name, value }
                    if keywords().any(|key| key == facts.name(name).key) =>
                {
                    return Some(self.value(call.file, value));
                }
                Expr::Def(_) | Expr::Name { .. }
                    if self
                        .session
                        .family
                        .id
                        .eq(&foreword_grammars::family::FamilyId::TypeScript) =>
                {
                    if let Value::Def(object) = self.value(call.file, arg)
                        && let Some(key) = keywords().find(|&key| {
                            self.session.kind(object) == Kind::Object
                                && !self.session.bindings(object, key).is_empty()
                        })
                    {
                        return Some(self.field(object, key).unwrap_or(Value::Unknown));
                    }
                }
                _ => {}
            }
        }
        let position = if wanted.position == Arg::LAST {
            call.args.len().max(2) - 1
        } else {
            wanted.position
        };
        let &arg = call
            .args
            .get(position)
            .filter(|&&arg| !matches!(facts.expr(arg), Expr::Keyword { .. }))?;
        Some(self.value(call.file, arg))
    }

    /// A string, with a mark for each part that is not known.
    pub(super) fn text(&mut self, value: Value<'s>) -> String {
        let mut text = String::new();
        self.push_text(value, &mut text);
        if text.len() > MAX_PATH_BYTES {
            UNKNOWN_PART.to_owned()
        } else {
            text
        }
    }

    fn push_text(&mut self, value: Value<'s>, text: &mut String) {
        let parts = match value {
            Value::Expr(file, id) => {
                let facts = self.session.facts(file);
                match facts.expr(id) {
                    Expr::Text(literal) if literal.get().is_some() => {
                        return text.push_str(facts.text(literal));
                    }
                    Expr::Concat(parts) => Some((file, facts.list(parts).to_vec())),
                    Expr::Parameter { function, index } => facts
                        .params(facts.def(function))
                        .get(index as usize)
                        .map(|param| (file, vec![param.default])),
                    _ => self
                        .call_at(file, id)
                        .and_then(|call| match call.name.text {
                            "__add__" | "add" if call.args.len() == 1 => {
                                Some((file, vec![call.receiver, call.args[0]]))
                            }
                            "to_string" | "to_owned" | "into" | "as_str" | "clone" => {
                                Some((file, vec![call.receiver]))
                            }
                            _ => None,
                        }),
                }
            }
            _ => None,
        };
        match parts {
            Some((file, parts)) => {
                for part in parts {
                    let part = self.value(file, part);
                    self.push_text(part, text);
                }
            }
            None if text.ends_with(UNKNOWN_PART) => {}
            None => text.push_str(UNKNOWN_PART),
        }
    }
}
