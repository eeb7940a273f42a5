//! Reads the HTTP methods of a route.

use super::steps::Endpoint;
use super::tracer::{CallSite, Tracer};
use super::values::Value;
use foreword_grammars::framework::{Position, VERBS, Verb, arg};
use foreword_graph::routes::RouteNode;

/// The method of a route that serves all of them, and of one whose method is not known.
pub const ANY_METHOD: &str = "*";

impl<'s> Tracer<'_, 's> {
    /// The HTTP methods that a call spells out, if it does.
    pub fn given_methods(&mut self, call: CallSite<'s>, verb: Verb) -> Option<Vec<String>> {
        let method_or_any = |name: &str| http_method(name).unwrap_or_else(|| ANY_METHOD.to_owned());

        match verb {
            Verb::Named => Some(vec![method_or_any(call.name.text)]),
            Verb::Fixed(method) | Verb::Chained(method) => Some(vec![method.to_owned()]),
            Verb::Given(wanted, _) => {
                let mut given = Vec::new();
                if wanted.position == Position::Each {
                    for position in 0..call.args.len() {
                        let value = self.argument(call, arg(position, &[]));
                        given.extend(value.into_iter().flat_map(|value| self.one_or_many(value)));
                    }
                } else {
                    let value = self.argument(call, wanted)?;
                    given = self.one_or_many(value);
                }
                let mut methods = Vec::new();
                for value in given {
                    methods.push(match value {
                        Value::Library(constant) => method_or_any(constant.last_name()),
                        _ => method_or_any(&self.text(value)),
                    });
                }
                Some(methods)
            }
        }
    }

    /// Reads `get(list).post(add)`, `on(MethodFilter::GET, list)` or `web::get().to(list)`, from
    /// the last call back to the first.
    pub fn method_chain(&mut self, mut chain: Value<'s>) -> Vec<Endpoint> {
        let mut endpoints = Vec::new();
        // The endpoint of a `to`, until an earlier call tells its method.
        let mut pending = None;

        while let Value::Expr(expr) = chain
            && let Some(call) = self.call_at(expr)
        {
            let name = call.name.text.trim_end_matches("_service");
            let method = self.method_of_link(call, name);
            let handler = match call.last_arg() {
                Some(last) if name != "method" => Some(self.value(last)),
                _ => None,
            };

            match (method, handler) {
                (Some(method), Some(handler)) => {
                    let handler = self.handler(handler);
                    endpoints.push(Endpoint { method, handler });
                }
                (Some(method), None) => {
                    if let Some(Endpoint { handler, .. }) = pending.take() {
                        endpoints.push(Endpoint { method, handler });
                    }
                }
                (None, Some(handler)) if name == "to" => {
                    pending = Some(any_method(self.handler(handler)))
                }
                (None, _) => {}
            }
            chain = self.value(call.receiver);
        }

        endpoints.extend(pending);
        endpoints.reverse();
        endpoints
    }

    /// The method that one call in a chain stands for.
    fn method_of_link(&mut self, call: CallSite<'s>, name: &str) -> Option<String> {
        match name {
            "on" | "method" => self
                .given_methods(call, Verb::Given(arg(0, &[]), ANY_METHOD))?
                .pop(),
            "any" => Some(ANY_METHOD.to_owned()),
            _ => http_method(name),
        }
    }
}

/// `GET` for `get`, in either case, and for Go's `MethodGet`. None for any other name.
pub fn http_method(name: &str) -> Option<String> {
    let name = name.strip_prefix("Method").unwrap_or(name);
    let is_method = VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(name));
    is_method.then(|| name.to_ascii_uppercase())
}

/// The method of a call that spells out none.
pub fn default_method(verb: Verb) -> &'static str {
    match verb {
        Verb::Given(_, default) => default,
        Verb::Named | Verb::Fixed(_) | Verb::Chained(_) => ANY_METHOD,
    }
}

/// The endpoint of a handler that serves every method.
pub fn any_method(handler: Option<RouteNode>) -> Endpoint {
    Endpoint {
        method: ANY_METHOD.to_owned(),
        handler,
    }
}

/// One endpoint for each method, all with one handler.
pub fn each_method(methods: Vec<String>, handler: Option<RouteNode>) -> Vec<Endpoint> {
    methods
        .into_iter()
        .map(|method| Endpoint { method, handler })
        .collect()
}
