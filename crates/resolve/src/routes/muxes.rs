//! Go's multiplexers, whose `Handle` takes a pattern and anything that serves requests.
//!
//! That may be another router. The pattern may start with a method, and gorilla/mux takes the
//! methods and the path from further calls of the chain.

use super::chains::{calls_after, calls_before};
use super::http_methods::{ANY_METHOD, each_method, http_method};
use super::tracer::{CallSite, Tracer};
use super::values::Value;
use foreword_grammars::framework::{Arg, Framework, Verb, arg};
use foreword_graph::routes::{RouteNode, RouteStepFlags, TrailingSlash, UNKNOWN_PART, append};

/// What the calls of a chain ask of a request.
#[derive(Default)]
struct Matchers {
    methods: Vec<String>,
    path: String,
    /// Whether any path that starts so fits.
    is_prefix: bool,
}

impl<'s> Tracer<'_, 's> {
    pub fn handle(
        &mut self,
        framework: &Framework,
        router: RouteNode,
        call: CallSite<'s>,
        path: Arg,
        handler: Arg,
    ) -> Option<()> {
        let served = self.argument(call, handler)?;
        let (stripped, inner) = self.without_stripped_prefix(served);
        if let Some(child) = self.router(inner).filter(|child| child.made_by.is_some()) {
            // Unless a prefix is stripped, the child sees the whole path.
            let flags = RouteStepFlags::empty();
            self.record_mount(framework, router, &stripped, child.node, flags);
            return Some(());
        }

        let mut matchers = self.matchers_around(call);
        let pattern = self.text_argument(call, path);
        let (method, own_path) = pattern.split_once(' ').unwrap_or(("", &pattern));
        matchers.methods.extend(http_method(method));
        if matchers.methods.is_empty() {
            matchers.methods.push(ANY_METHOD.to_owned());
        }
        let mut path = append(
            &matchers.path,
            own_path.trim_end_matches("{$}"),
            TrailingSlash::Keep,
        );
        if matchers.is_prefix {
            path = append(&path, "*", TrailingSlash::Keep);
        }

        let handler = self
            .written_handler(call, handler)
            .or_else(|| self.handler(inner));
        if path == UNKNOWN_PART && handler.is_none() {
            return None;
        }
        for endpoint in each_method(matchers.methods, handler) {
            self.record_route(framework, router, &path, &endpoint);
        }
        Some(())
    }

    /// The prefix and the handler of `http.StripPrefix(prefix, handler)`. Any other value has none.
    fn without_stripped_prefix(&mut self, value: Value<'s>) -> (String, Value<'s>) {
        if let Value::Expr(expr) = value
            && let Some(call) = self.call_at(expr)
            && call.name.text == "StripPrefix"
            && let Some(inner) = self.argument(call, arg(1, &[]))
        {
            return (self.text_argument(call, arg(0, &[])), inner);
        }
        (String::new(), value)
    }

    /// The prefix of `router.PathPrefix("/v1").Subrouter()`.
    pub fn subrouter_prefix(&mut self, call: CallSite<'s>) -> String {
        self.matchers_before(call).path
    }

    fn matchers_around(&mut self, call: CallSite<'s>) -> Matchers {
        let mut matchers = self.matchers_before(call);
        for later in calls_after(self.resolver.facts(call.expr.file), call.expr.id) {
            if let Some(later) = self.call_at(call.expr.with(later)) {
                self.add_matcher(later, &mut matchers);
            }
        }
        matchers
    }

    /// Those before the last `Subrouter` are that router's own.
    fn matchers_before(&mut self, call: CallSite<'s>) -> Matchers {
        let facts = self.resolver.facts(call.expr.file);
        let before = calls_before(facts, call.expr.id);
        let own = before.take_while(|&id| facts.text(facts.last_name(id)) != "Subrouter");
        let mut matchers = Matchers::default();
        for earlier in Vec::from_iter(own).into_iter().rev() {
            if let Some(earlier) = self.call_at(call.expr.with(earlier)) {
                self.add_matcher(earlier, &mut matchers);
            }
        }
        matchers
    }

    fn add_matcher(&mut self, call: CallSite<'s>, matchers: &mut Matchers) {
        match call.name.text {
            "Methods" => {
                for position in 0..call.args.len() {
                    let verb = Verb::Given(arg(position, &[]), ANY_METHOD);
                    let methods = self.given_methods(call, verb);
                    matchers.methods.extend(methods.unwrap_or_default());
                }
            }
            name @ ("Path" | "PathPrefix") => {
                let path = self.text_argument(call, arg(0, &[]));
                matchers.path = append(&matchers.path, &path, TrailingSlash::Keep);
                matchers.is_prefix = name == "PathPrefix";
            }
            _ => {}
        }
    }
}
