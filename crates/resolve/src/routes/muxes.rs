//! Go's multiplexers, whose `Handle` takes a pattern and anything that serves requests.
//!
//! That may be another router. The pattern may start with a method, and gorilla/mux takes the
//! methods and the path from further calls of the chain.

use super::chains::{calls_after, calls_before};
use super::http_methods::{ANY_METHOD, each_method, http_method};
use super::tracer::{CallSite, ExprRef, Tracer};
use super::values::Value;
use super::wrappers::written_argument;
use crate::engine::ty::Ty;
use foreword_grammars::framework::{Arg, Framework, Verb, arg};
use foreword_graph::Kind;
use foreword_graph::facts::Key;
use foreword_graph::routes::{RouteNode, RouteStepFlags, TrailingSlash, UNKNOWN_PART, append};

const HANDLE_FUNC: &str = "HandleFunc";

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
        if let Some(written) = written_argument(call, handler)
            && let Some((stripped, child)) = self.served_router(written)
            && child != router
        {
            // Unless a prefix is stripped, the child sees the whole path.
            self.record_mount(framework, router, &stripped, child, RouteStepFlags::empty());
            return Some(());
        }
        if self.serves_service(served) {
            return None;
        }

        let mut matchers = self.matchers_around(call);
        let pattern = self.text_argument(call, path);
        let (method, own_path) = pattern.split_once(' ').unwrap_or(("", &pattern));
        matchers.methods.extend(http_method(method));
        // A subrouter may take only some methods.
        let mut later = call;
        while matchers.methods.is_empty()
            && let Value::Expr(earlier) = self.value(later.receiver)
            && let Some(earlier) = self.call_at(earlier)
        {
            if earlier.name.text == "Methods" {
                self.add_matcher(earlier, &mut matchers);
            }
            later = earlier;
        }
        if matchers.methods.is_empty() {
            matchers.methods.push(ANY_METHOD.to_owned());
        }
        let mut path = append(
            &matchers.path,
            own_path.trim_end_matches("{$}"),
            TrailingSlash::Keep,
        );
        // The root is left as it is written, or every request would seem to have a route.
        let is_subtree = framework.has_subtrees && own_path.ends_with('/') && own_path != "/";
        if matchers.is_prefix || is_subtree {
            path = append(&path, "*", TrailingSlash::Keep);
        }

        let handler = self
            .written_handler(call, handler)
            .or_else(|| self.handler(served));
        if path == UNKNOWN_PART && handler.is_none() {
            return None;
        }
        for endpoint in each_method(matchers.methods, handler) {
            self.record_route(framework, router, &path, &endpoint);
        }
        Some(())
    }

    /// The router that a handler is, or that its middleware wraps, with the prefix that
    /// `http.StripPrefix` takes from its requests on the way.
    fn served_router(&mut self, handler: ExprRef) -> Option<(String, RouteNode)> {
        self.spend()?;
        let value = self.value(handler);
        if let Some(router) = self.router(value)
            && router.framework.is_some()
        {
            return Some((String::new(), router.node));
        }

        let written = self.written_value(handler);
        let call = self.call_at(written)?;
        if call.name.text == "StripPrefix" {
            let (inner, router) = self.served_router(call.arg(1)?)?;
            let outer = self.text_argument(call, arg(0, &[]));
            return Some((append(&outer, &inner, TrailingSlash::Keep), router));
        }
        let wrapped = self.wrapped_arguments(call);
        let found = wrapped.into_iter().find_map(|arg| self.served_router(arg));
        match value {
            // A function of the repository may return its router inside middleware.
            Value::Expr(returned) if returned != written => {
                found.or_else(|| self.served_router(returned))
            }
            _ => found,
        }
    }

    /// The framework whose `HandleFunc` an interface of the repository declares. What stands behind
    /// the interface may add any prefix.
    pub fn imitated_framework(&mut self, ty: Ty<'s>) -> Option<&'static Framework> {
        let Ty::Instance(interface, _) = ty else {
            return None;
        };
        if self.resolver.kind(interface) != Kind::Interface
            || self
                .resolver
                .bindings(interface, Key::of(HANDLE_FUNC))
                .is_empty()
        {
            return None;
        }
        self.frameworks.iter().find(|framework| {
            let mut methods = framework.methods.iter();
            methods.any(|(names, _)| names.contains(&HANDLE_FUNC))
        })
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
                let methods = self.given_methods(call, Verb::Given(Arg::EACH, ANY_METHOD));
                matchers.methods.extend(methods.unwrap_or_default());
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
