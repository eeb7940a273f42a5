//! What a call gives: that of a function in the repository, or of a method that strings have.

use super::code::{Call, Code};
use super::frames::Evaluator;
use super::text::{Piece, Text};
use super::value::{Argument, Function, Given, Instance, Value, Values};
use foreword_grammars::family::UNKNOWN_PACKAGE;
use std::rc::Rc;

/// The methods that give their receiver, or a string with the same segments. What `replace` and
/// `format` fill in reads as a parameter.
const UNCHANGING_METHODS: [&str; 28] = [
    "ToString",
    "TrimEnd",
    "TrimStart",
    "toString",
    "trim",
    "toLowerCase",
    "toUpperCase",
    "replace",
    "replaceAll",
    "bind",
    "format",
    "lower",
    "upper",
    "strip",
    "lstrip",
    "rstrip",
    "removeprefix",
    "removesuffix",
    "__enter__",
    "__aenter__",
    "to_string",
    "to_owned",
    "as_str",
    "as_ref",
    "into",
    "clone",
    "unwrap",
    "expect",
];

/// The methods of Spring's `UriBuilder` and Go's `url.URL` that leave the path as it is.
const URL_BUILDING_METHODS: [&str; 9] = [
    "queryParam",
    "queryParams",
    "queryParamIfPresent",
    "encode",
    "build",
    "buildAndExpand",
    "toUri",
    "toUriString",
    "String",
];

/// The methods to which the extractors lower `+`, and JavaScript's own for it.
const ADDING_METHODS: [&str; 3] = ["__add__", "add", "concat"];

impl<'s> Evaluator<'_, 's> {
    pub fn result(&mut self, call: Call<'s>) -> Values<'s> {
        let callees = self.eval(call.callee);
        let is_own = |callee: &Value| matches!(callee, Value::Function(_) | Value::Class(_));
        if !callees.iter().any(is_own)
            && let Some(values) = self.builtin_method(call)
        {
            return values;
        }

        callees.flat_map(|callee| match callee {
            Value::Function(function) => {
                let arguments = self.arguments(call);
                self.returned(&function, arguments.into())
            }
            Value::Class(class) => Value::Instance(Instance {
                arguments: Some(self.arguments(call).into()),
                ..Instance::of(class)
            })
            .into(),
            Value::Library(path) => self.library_result(&path, call),
            Value::Client(client) => self.client_result(client, call).into(),
            // An import that leads nowhere may be of a library too.
            Value::Unknown if call.receiver.is_none() => self.helper_result(call.name.text, call),
            // C# knows a client's maker by its name alone, as in `factory.CreateClient()`.
            Value::Unknown if self.resolver.packaged.is_some() => {
                match self.library_instance(&format!("{UNKNOWN_PACKAGE}.{}", call.name.text)) {
                    client @ Value::Client(_) => client.into(),
                    _ => Values::unknown(),
                }
            }
            _ => Values::unknown(),
        })
    }

    /// What a function of the repository returns for these arguments.
    pub fn returned(
        &mut self,
        function: &Function<'s>,
        arguments: Rc<[Argument<'s>]>,
    ) -> Values<'s> {
        let returned = Code {
            file: function.def.file,
            id: self.resolver.def(function.def).returned,
            scope: self.enter(function, Some(arguments)),
        };
        self.eval(returned)
            .map(|value| value.chosen_at(function.chosen_at))
    }

    /// None unless the call is of one of the methods that build strings or leave a value as it is.
    fn builtin_method(&mut self, call: Call<'s>) -> Option<Values<'s>> {
        let receiver = call.receiver?;
        let name = call.name.text;
        if UNCHANGING_METHODS.contains(&name) {
            return Some(self.eval(receiver));
        }
        if self.resolver.packaged.is_some()
            && (name == "path" || URL_BUILDING_METHODS.contains(&name))
        {
            return self.built_url(receiver, call);
        }
        if name == "join" {
            return self.joined(receiver, call.arg(0)?);
        }
        if !ADDING_METHODS.contains(&name) {
            return None;
        }

        let mut sum = self.eval(receiver);
        for &operand in call.args {
            let ends = self.eval(call.code.with(operand)).texts(Piece::Unknown);
            sum = sum.followed_by(&ends);
        }
        let has_letters = |value: &Value| matches!(value, Value::Text(text) if text.has_letters());
        sum.iter().any(has_letters).then_some(sum)
    }

    /// The URL that a builder holds after a call, if it holds one. `path` adds to it.
    fn built_url(&mut self, builder: Code, call: Call<'s>) -> Option<Values<'s>> {
        let is_text = |value: &Value| matches!(value, Value::Text(_));
        let mut url = self.eval(builder);
        if call.name.text == "path" {
            let end = self.eval(call.arg(0)?);
            url = if url.iter().any(is_text) {
                url.followed_by(&end.texts(Piece::Unknown))
            } else {
                end
            };
        }
        url.iter().any(is_text).then_some(url)
    }

    /// `[a, b].join("/")`, or Python's `"/".join([a, b])`.
    fn joined(&mut self, receiver: Code, argument: Code) -> Option<Values<'s>> {
        let receiver = self.eval(receiver).into_iter().next()?;
        let argument = self.eval(argument).into_iter().next()?;
        let ((list @ Value::List(_), Value::Text(separator))
        | (Value::Text(separator), list @ Value::List(_))) = (receiver, argument)
        else {
            return None;
        };
        let items = self.listed(&list).into_iter();
        let items: Vec<_> = items.map(|item| Argument::new(Given::Code(item))).collect();
        Some(self.separated(&items, &separator))
    }

    /// The texts of `items`, with `separator` between them.
    pub fn separated(&mut self, items: &[Argument<'s>], separator: &Text<'s>) -> Values<'s> {
        let mut joined = Values::from(Value::Text(Text::default()));
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                joined = joined.followed_by(std::slice::from_ref(separator));
            }
            joined = joined.followed_by(&self.value_of(item).texts(Piece::Unknown));
        }
        joined
    }
}
