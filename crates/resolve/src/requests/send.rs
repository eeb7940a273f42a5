//! Reads the method and the URL of a call that reaches a client.

use super::code::{Call, Code};
use super::frames::Evaluator;
use super::names::{URL_METHOD, suggests_sending};
use super::text::{Level, Part, Piece, Text};
use super::value::{
    Argument, ClientObject, ClientOrigin, Function, Given, Sender, Value, Values, positional,
};
use crate::routes::chains::{calls_after, calls_before};
use crate::routes::http_method;
use foreword_grammars::framework::{Arg, Position, Verb, key};
use foreword_graph::facts::{Expr, ExprId, Key};
use foreword_graph::routes::ANY_METHOD;
use std::rc::Rc;

/// The name under which a request shows that only its call's arguments describe.
const DESCRIBED_CLIENT: &str = "http";

/// Where generated clients have a request's URL.
const DESCRIBED_URL: Arg = key(&["url", "path", "resource_path"]);

/// The package whose `defaults` and `interceptors` are read.
const AXIOS: &str = "axios";

/// One request that a client is asked to send.
pub struct Sent<'s> {
    /// The client's name.
    pub client: &'static str,
    pub method: String,
    /// With its base, and without its query.
    pub url: Text<'s>,
    /// Whether another file may set a base URL for it.
    pub takes_default_base: bool,
}

impl<'s> Evaluator<'_, 's> {
    /// The requests of a call of `sender` at `level`.
    pub fn send(
        &mut self,
        sender: &Sender<'s>,
        call: Call<'s>,
        arguments: &[Argument<'s>],
        level: Level,
    ) -> Vec<Sent<'s>> {
        let client = &sender.client;
        // An interface with `get(path, handler)` is that of a router.
        if client.is_declared_by_repository() && self.has_handler(arguments) {
            return Vec::new();
        }

        let urls = self.find_argument(arguments, sender.request.url);
        let urls = urls.flat_map(|url| match url {
            Value::Function(builder) if sender.name == URL_METHOD => {
                self.returned(&builder, Rc::default())
            }
            _ => url.into(),
        });
        let mut requests = Vec::new();
        for url in urls {
            match url {
                Value::FetchRequest(inner) => {
                    let inner = self.step(Vec::new, |this| this.send(sender, call, &inner, level));
                    requests.extend(inner);
                }
                Value::Text(url) => {
                    let url = url.without_query();
                    let url = url.map(|part| part.as_path = part.as_path.min(level));
                    let methods = self.methods_of(sender, call, arguments);
                    for url in self.full_urls(client, arguments, url) {
                        requests.extend(methods.iter().map(|method| Sent {
                            client: client.library.name,
                            method: method.clone(),
                            takes_default_base: client.origin == ClientOrigin::Package
                                && !url.is_absolute(),
                            url: url.clone(),
                        }));
                    }
                }
                _ => {}
            }
        }
        requests
    }

    fn has_handler(&mut self, arguments: &[Argument<'s>]) -> bool {
        let Some(last) = positional(arguments).skip(1).last() else {
            return false;
        };
        let values = self.value_of(last);
        values.iter().any(|last| matches!(last, Value::Function(_)))
    }

    fn methods_of(
        &mut self,
        sender: &Sender<'s>,
        call: Call<'s>,
        arguments: &[Argument<'s>],
    ) -> Vec<String> {
        let (wanted, default) = match sender.request.verb {
            Verb::Fixed(method) => return vec![method.to_owned()],
            Verb::Named => {
                let name = sender.name.rsplit('.').next().unwrap_or_default();
                return Vec::from_iter(http_method(name));
            }
            Verb::Chained(default) => return self.chained_methods(call, default),
            Verb::Given(wanted, default) => (wanted, default),
        };
        let given = self.find_argument(arguments, wanted);
        let methods = spelt_methods(&given);
        if !methods.is_empty() {
            return methods;
        }
        let method = if given.is_absent() {
            default
        } else {
            ANY_METHOD
        };
        vec![method.to_owned()]
    }

    /// The methods that another call of a builder's chain gives, by its name or as `method(..)`.
    fn chained_methods(&mut self, call: Call<'s>, default: &str) -> Vec<String> {
        let facts = self.facts(call.code.file);
        let chain = calls_before(facts, call.code.id).chain(calls_after(facts, call.code.id));
        for id in chain {
            let Some(other) = self.call_at(call.code.with(id)) else {
                continue;
            };
            if let Some(method) = http_method(other.name.text) {
                return vec![method];
            }
            if let Some(given) = other.arg(0).filter(|_| other.name.text == "method") {
                let methods = spelt_methods(&self.eval(given));
                return if methods.is_empty() {
                    vec![ANY_METHOD.to_owned()]
                } else {
                    methods
                };
            }
        }
        vec![default.to_owned()]
    }

    /// The URL under each base that the client may have.
    fn full_urls(
        &mut self,
        client: &ClientObject<'s>,
        arguments: &[Argument<'s>],
        url: Text<'s>,
    ) -> Vec<Text<'s>> {
        if url.is_absolute() {
            return vec![url];
        }
        let starts_with = |test: fn(Piece) -> bool| {
            url.parts()
                .iter()
                .find(|part| part.piece != Piece::Literal(""))
                .is_some_and(|part| test(part.piece))
        };
        let is_rooted =
            starts_with(|piece| matches!(piece, Piece::Literal(text) if text.starts_with('/')));
        // In Go, Java and C#, an unknown start is nearly always a whole base URL.
        let has_own_base = self.resolver.packaged.is_some()
            && starts_with(|piece| matches!(piece, Piece::Unknown | Piece::UnknownPath));
        let mut urls = vec![url];
        let mut bases = Vec::new();
        match &client.origin {
            _ if has_own_base || (client.library.follows_links && is_rooted) => {}
            _ if client.library.follows_links => bases.push(Text::of(Piece::Unknown)),
            ClientOrigin::Package => bases = self.base_among_options(client, arguments),
            ClientOrigin::Declared if has_base(client) => bases.push(Text::of(Piece::Unknown)),
            ClientOrigin::Declared => {}
            ClientOrigin::Made { call, bases: own } => {
                bases.extend_from_slice(own);
                if client.library.name == AXIOS {
                    self.intercept(client, *call, &mut urls, &mut bases);
                }
            }
        }
        if bases.is_empty() {
            return urls;
        }

        let slash = Text::of(Piece::Literal("/"));
        let mut full = Vec::new();
        for base in bases {
            // The base is the client's, whichever call made that.
            let base = base
                .without_query()
                .map(|part| *part = Part::new(part.piece));
            full.extend(urls.iter().map(|url| base.then(&slash).then(url)));
        }
        full
    }

    /// The base in `$fetch("/carts", { baseURL })`.
    fn base_among_options(
        &mut self,
        client: &ClientObject<'s>,
        arguments: &[Argument<'s>],
    ) -> Vec<Text<'s>> {
        let Some(last) = positional(arguments).last().filter(|_| has_base(client)) else {
            return Vec::new();
        };
        let mut bases = Vec::new();
        for options in self.value_of(last) {
            if let Value::Object(object) = options
                && let Some(&name) = client.library.base.keywords.first()
                && !self.resolver.bindings(object.def, Key::of(name)).is_empty()
            {
                let base = self.option(&options, client.library.base.keywords);
                bases.extend(base.texts(Piece::Unknown));
            }
        }
        bases
    }

    /// Adds what the file that makes an Axios instance at `made` goes on to do: it may set the
    /// instance's `defaults.baseURL`, and its interceptors may rewrite `url` or `baseURL`.
    fn intercept(
        &mut self,
        client: &ClientObject<'s>,
        made: Code,
        urls: &mut Vec<Text<'s>>,
        bases: &mut Vec<Text<'s>>,
    ) {
        let client = Value::Client(client.clone());
        for (owner, base) in self.assignments_to(made, "baseURL") {
            if self.eval(owner).iter().any(|owner| *owner == client) {
                bases.extend(self.eval(base).texts(Piece::Unknown));
            }
        }

        let Some(url) = urls.first().cloned() else {
            return;
        };
        let options = Value::Intercepted(url);
        for interceptor in self.interceptors(&client, made) {
            let argument = Argument::new(Given::Value(options.clone()));
            let place = Code {
                file: interceptor.def.file,
                scope: self.enter(&interceptor, Some(Rc::new([argument]))),
                ..made
            };
            for (name, texts) in [("url", &mut *urls), ("baseURL", &mut *bases)] {
                for (owner, value) in self.assignments_to(place, name) {
                    if self.eval(owner).iter().any(|owner| *owner == options) {
                        texts.extend(self.eval(value).texts(Piece::Unknown));
                    }
                }
            }
        }
    }

    /// The functions in `client.interceptors.request.use(function)`.
    fn interceptors(&mut self, client: &Value<'s>, made: Code) -> Vec<Function<'s>> {
        let mut interceptors = Vec::new();
        for &id in self.outline(made.file).interceptors() {
            let Some(call) = self.call_at(made.with(id)) else {
                continue;
            };
            // `request` would read as the client's method, so the look ends before it.
            let Some(Expr::Member { base, .. }) = call.receiver.map(|stage| self.expr(stage))
            else {
                continue;
            };
            if !self
                .eval(made.with(base))
                .iter()
                .any(|owner| owner == client)
            {
                continue;
            }
            for value in call.arg(0).map(|arg| self.eval(arg)).unwrap_or_default() {
                if let Value::Function(function) = value {
                    interceptors.push(function);
                }
            }
        }
        interceptors
    }

    /// Each `owner.name = value` in the file of `place`, as its owner and its value.
    fn assignments_to(&mut self, place: Code, name: &str) -> Vec<(Code, Code)> {
        let facts = self.facts(place.file);
        let assignments = self.outline(place.file).assignments(Key::of(name));
        let parts = assignments.filter_map(|id| {
            let Expr::Assigned { target, value } = facts.expr(id) else {
                return None;
            };
            let Expr::Member { base, .. } = facts.expr(target) else {
                return None;
            };
            Some((place.with(base), place.with(value)))
        });
        parts.collect()
    }

    /// What the traced file sets as `axios.defaults.baseURL`, with the client's name.
    pub fn default_bases(&mut self) -> Vec<(&'static str, Text<'s>)> {
        let file = self.resolver.file;
        let facts = self.facts(file);
        let mut imports = facts.imports.iter();
        if !imports.any(|import| facts.text(import.specifier) == AXIOS) {
            return Vec::new();
        }

        let place = Code::outside_calls(file, ExprId::NONE);
        let is_of_package = |owner: &Value| match owner {
            Value::Library(path) => path.starts_with(AXIOS) && path.ends_with(".defaults"),
            _ => false,
        };
        let mut bases = Vec::new();
        for (owner, base) in self.assignments_to(place, "baseURL") {
            if self.eval(owner).iter().any(is_of_package) {
                let texts = self.eval(base).texts(Piece::Unknown);
                bases.extend(texts.iter().map(|text| (AXIOS, text.without_query())));
            }
        }
        bases
    }

    /// The requests that a call describes in so many words, as generated clients do:
    /// `request({ method: "GET", url: "/carts" })` or `client.get({ url: "/carts" })`. Their
    /// runtimes are often not in the repository, or too involved to follow.
    pub fn described(
        &mut self,
        call: Call<'s>,
        arguments: &[Argument<'s>],
        level: Level,
    ) -> Vec<Sent<'s>> {
        let name = call.name.text;
        if !(suggests_sending(name) || name == "param_serialize") || self.has_handler(arguments) {
            return Vec::new();
        }
        let Some((methods, urls)) = self.described_parts(name, arguments) else {
            return Vec::new();
        };

        let mut requests = Vec::new();
        for url in urls {
            let Value::Text(url) = url else { continue };
            let first = url.parts().first().map(|part| part.piece);
            if !matches!(first, Some(Piece::Literal(text)) if text.starts_with('/')) {
                continue;
            }
            let url = url.without_query();
            let url = url.map(|part| part.as_path = part.as_path.min(level));
            requests.extend(methods.iter().map(|method| Sent {
                client: DESCRIBED_CLIENT,
                method: method.clone(),
                url: Text::of(Piece::Unknown).then(&url),
                takes_default_base: false,
            }));
        }
        requests
    }

    /// The methods and the URLs among a call's keywords, or in an object that it writes out.
    fn described_parts(
        &mut self,
        callee: &str,
        arguments: &[Argument<'s>],
    ) -> Option<(Vec<String>, Values<'s>)> {
        if !self.resolver.semantics.passes_options_as_object() {
            let methods = spelt_methods(&self.find_argument(arguments, key(&["method"])));
            return Some((methods, self.find_argument(arguments, DESCRIBED_URL)));
        }

        let written = arguments.iter().find(|argument| {
            matches!(argument.given, Given::Code(code) if matches!(self.expr(code), Expr::Def(_)))
        })?;
        let options = self.value_of(written).into_iter().next()?;
        if !matches!(options, Value::Object(_)) || self.option(&options, &["handler"]).has_known() {
            return None;
        }
        let methods = spelt_methods(&self.option(&options, &["method"]));
        if methods.is_empty() {
            return Some((vec![http_method(callee)?], self.option(&options, &["url"])));
        }
        Some((methods, self.option(&options, DESCRIBED_URL.keywords)))
    }
}

/// Whether a client of this library can be given a base URL.
fn has_base(client: &ClientObject) -> bool {
    let base = client.library.base;
    base.position != Position::KeywordOnly || !base.keywords.is_empty()
}

/// The HTTP methods among the values, as strings or as a library's constants.
fn spelt_methods(values: &Values) -> Vec<String> {
    let mut methods = Vec::new();
    for value in values.iter() {
        let method = match value {
            Value::Text(text) => match text.piece() {
                Some(Piece::Literal(name)) => http_method(name),
                _ => None,
            },
            Value::Library(path) => path.rsplit('.').next().and_then(http_method),
            _ => None,
        };
        if let Some(method) = method.filter(|method| !methods.contains(method)) {
            methods.push(method);
        }
    }
    methods
}
