//! Finds the arguments that a framework's data names, and reads the strings in them.

use super::http_methods::http_method;
use super::tracer::{CallSite, ExprRef, Tracer};
use super::values::Value;
use foreword_grammars::framework::{Arg, Position};
use foreword_graph::Kind;
use foreword_graph::facts::{Expr, Key};
use foreword_graph::routes::UNKNOWN_PART;

/// A longer string counts as unknown.
const MAX_TEXT_BYTES: usize = 400;

/// The methods to which the extractors lower `+`.
const ADDING_METHODS: [&str; 2] = ["__add__", "add"];

/// The methods that give a string's text unchanged.
const CONVERTING_METHODS: [&str; 5] = ["to_string", "to_owned", "into", "as_str", "clone"];

impl<'s> Tracer<'_, 's> {
    /// The value of an argument, by keyword or else by position. None if the call leaves it out.
    pub fn argument(&mut self, call: CallSite<'s>, wanted: Arg) -> Option<Value<'s>> {
        if let Some(value) = self.keyword_argument(call, wanted) {
            return Some(value);
        }

        let arg = match wanted.position {
            Position::Last | Position::Each if call.args.len() < 2 => return None,
            Position::Last | Position::Each | Position::LastOrOnly => call.last_arg()?,
            Position::FirstOfSeveral if call.args.len() < 2 => return None,
            Position::FirstOfSeveral => call.arg(0)?,
            Position::At(index) => call.arg(index)?,
            Position::KeywordOnly => return None,
        };
        match self.resolver.facts(arg.file).expr(arg.id) {
            Expr::Keyword { .. } => None,
            _ => Some(self.value(arg)),
        }
    }

    /// Like [`Self::argument`], with all arguments for [`Position::Each`].
    pub fn arguments(&mut self, call: CallSite<'s>, wanted: Arg) -> Option<Vec<Value<'s>>> {
        let only = self.argument(call, wanted)?;
        if wanted.position != Position::Each {
            return Some(vec![only]);
        }
        let args = call.args.iter();
        Some(args.map(|&arg| self.value(call.expr.with(arg))).collect())
    }

    /// A property of an object literal. None for any other value, and if it lacks the property.
    pub fn property(&mut self, object: Value<'s>, name: &str) -> Option<Value<'s>> {
        let Value::Def(object) = object else {
            return None;
        };
        let key = Key::of(name);
        if self.resolver.kind(object) != Kind::Object
            || self.resolver.bindings(object, key).is_empty()
        {
            return None;
        }
        Some(self.follow_field(object, key).unwrap_or(Value::Unknown))
    }

    fn keyword_argument(&mut self, call: CallSite<'s>, wanted: Arg) -> Option<Value<'s>> {
        if wanted.keywords.is_empty() {
            return None;
        }
        let facts = self.resolver.facts(call.expr.file);
        let keywords = || wanted.keywords.iter().copied().map(Key::of);

        for &arg in call.args {
            match facts.expr(arg) {
                Expr::Keyword { name, value }
                    if keywords().any(|key| key == facts.name(name).key) =>
                {
                    return Some(self.value(call.expr.with(value)));
                }
                Expr::Def(_) | Expr::Name { .. }
                    if self.resolver.semantics.passes_options_as_object() =>
                {
                    if let Value::Def(object) = self.value(call.expr.with(arg))
                        && self.resolver.kind(object) == Kind::Object
                        && let Some(key) =
                            keywords().find(|&key| !self.resolver.bindings(object, key).is_empty())
                    {
                        return Some(self.follow_field(object, key).unwrap_or(Value::Unknown));
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// The text of an argument, which is empty if the call leaves it out.
    pub fn text_argument(&mut self, call: CallSite<'s>, wanted: Arg) -> String {
        match self.argument(call, wanted) {
            Some(value) => self.text(value),
            None => String::new(),
        }
    }

    /// The paths in an argument, which is one or a list. Without it, there is one empty path.
    pub fn paths_argument(&mut self, call: CallSite<'s>, wanted: Arg) -> Vec<String> {
        match self.argument(call, wanted) {
            Some(value) => self.texts(value),
            None => vec![String::new()],
        }
    }

    /// The text of a string, or of each string in a list.
    pub fn texts(&mut self, value: Value<'s>) -> Vec<String> {
        let values = self.one_or_many(value);
        values.into_iter().map(|value| self.text(value)).collect()
    }

    /// The text of a string, with [`UNKNOWN_PART`] for each run of parts that are not known.
    pub fn text(&mut self, value: Value<'s>) -> String {
        let mut text = String::new();
        self.push_text(value, &mut text);
        if text.len() > MAX_TEXT_BYTES {
            return UNKNOWN_PART.to_owned();
        }
        text
    }

    fn push_text(&mut self, value: Value<'s>, text: &mut String) {
        if let Value::Expr(expr) = value {
            let facts = self.resolver.facts(expr.file);
            if let Expr::Text(literal) = facts.expr(expr.id)
                && literal.get().is_some()
            {
                text.push_str(facts.text(literal));
                return;
            }
            if let Some(parts) = self.parts_of_string(expr) {
                for part in parts {
                    let part = self.value(part);
                    self.push_text(part, text);
                }
                return;
            }
        }

        // As in Go's `http.MethodGet + " /carts"`.
        if let Value::Library(constant) = value
            && constant.path.starts_with("net/http.")
            && let Some(method) = http_method(constant.last_name())
        {
            text.push_str(&method);
        } else if !text.ends_with(UNKNOWN_PART) {
            text.push_str(UNKNOWN_PART);
        }
    }

    /// The expressions whose texts make up a string that is no literal.
    fn parts_of_string(&mut self, expr: ExprRef) -> Option<Vec<ExprRef>> {
        let facts = self.resolver.facts(expr.file);
        match facts.expr(expr.id) {
            Expr::Concat(parts) | Expr::Arithmetic(parts) => Some(
                facts
                    .list(parts)
                    .iter()
                    .map(|&part| expr.with(part))
                    .collect(),
            ),
            // A parameter is taken to have its default value.
            Expr::Parameter { function, index } => {
                let param = facts.params(facts.def(function)).get(index as usize)?;
                Some(vec![expr.with(param.default)])
            }
            _ => {
                let call = self.call_at(expr)?;
                if ADDING_METHODS.contains(&call.name.text)
                    && let [operand] = *call.args
                {
                    return Some(vec![call.receiver, expr.with(operand)]);
                }
                CONVERTING_METHODS
                    .contains(&call.name.text)
                    .then(|| vec![call.receiver])
            }
        }
    }
}
