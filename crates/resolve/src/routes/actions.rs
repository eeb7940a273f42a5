//! Applies what a framework's data says of a call.

use super::django::PatternSyntax;
use super::http_methods::default_method;
use super::routers::TracedRouter;
use super::steps::RouterRole;
use super::tracer::{CallSite, Tracer};
use super::values::Value;
use foreword_grammars::framework::{Arg, Framework, Position, RouteAction, Verb};
use foreword_graph::routes::{RouteNode, RouteStepFlags, TrailingSlash, UNKNOWN_PART, append};

/// A call, read as one of a certain framework on a certain router or client.
#[derive(Clone, Copy)]
struct RouterCall<'r, 's> {
    framework: &'static Framework,
    router: &'r TracedRouter<'s>,
    call: CallSite<'s>,
}

impl<'s> Tracer<'_, 's> {
    /// Traces a call whose name means something to a framework.
    pub fn trace_call(&mut self, call: CallSite<'s>) -> Option<()> {
        if let Some(path) = self.library_callee(call) {
            self.trace_free_function(call, path);
            return Some(());
        }

        call.receiver.id.get()?;
        let router = self.router_of_expr(call.receiver)?;
        // Of a method's several forms in one framework, the first that fits is meant.
        let mut applied_in = None;
        for (framework, action) in self.method_actions(&router, call.name.text) {
            if applied_in == Some(framework.name) {
                continue;
            }
            if self
                .apply(
                    action,
                    RouterCall {
                        framework,
                        router: &router,
                        call,
                    },
                )
                .is_some()
            {
                applied_in = Some(framework.name);
            }
        }
        Some(())
    }

    /// Traces a call of the library function at `path`.
    fn trace_free_function(&mut self, call: CallSite<'s>, path: &str) {
        for framework in self.frameworks {
            for &(names, action) in framework.functions {
                if !framework.exports(path, names) {
                    continue;
                }
                // A request belongs to no router.
                let node = if framework.is_client {
                    RouteNode::default()
                } else {
                    self.router_around(framework, call)
                };
                let router = TracedRouter::new(node, Some(framework));
                self.apply(
                    action,
                    RouterCall {
                        framework,
                        router: &router,
                        call,
                    },
                );
            }
        }
    }

    /// None if the call lacks an argument that the action needs.
    fn apply(&mut self, action: RouteAction, on: RouterCall<'_, 's>) -> Option<()> {
        match action {
            RouteAction::Route { verb, path, .. } if on.framework.is_client => {
                self.request(on, verb, path)
            }
            RouteAction::Route {
                verb,
                path,
                handler,
            } => self.route(on, verb, path, handler),
            RouteAction::Chain { path, chain } => self.chained_routes(on, path, chain),
            RouteAction::Mount { prefix, child } => {
                self.mount_argument(on, prefix, child, RouteStepFlags::empty())
            }
            RouteAction::Remount { prefix, child } => {
                self.mount_argument(on, prefix, child, RouteStepFlags::REPLACES)
            }
            RouteAction::Plugin { prefix, function } => self.plugin(on, prefix, function),
            RouteAction::Base { prefix } => {
                let prefix = self.text_argument(on.call, prefix);
                self.record_base(on.framework, &prefix);
                Some(())
            }
            // A branch is recorded when its value is used.
            RouteAction::Branch { .. } => Some(()),
            RouteAction::Pattern { is_regex } => {
                let syntax = if is_regex {
                    PatternSyntax::Regex
                } else {
                    PatternSyntax::Path
                };
                self.url_pattern(on.framework, on.router.node, on.call, syntax)
            }
            RouteAction::ViewSet => self.view_set(on.framework, on.router, on.call),
        }
    }

    fn route(
        &mut self,
        on: RouterCall<'_, 's>,
        verb: Verb,
        path: Arg,
        mut handler: Arg,
    ) -> Option<()> {
        let mut paths = self.paths_argument(on.call, path);
        // In `app.route("/a").get(handler)`, what stands where a path would is no path.
        if on.router.is_branch && paths.iter().all(|path| path == UNKNOWN_PART) {
            paths = vec![String::new()];
            handler.position = Position::At(on.call.args.len() - 1);
        }
        // On what may be no router, only a path that is spelt out makes a route.
        if on.router.framework.is_none() {
            paths.retain(|path| path.contains('/'));
        }

        let endpoints = self.endpoints(on.framework, on.call, verb, handler)?;
        for path in &paths {
            for endpoint in &endpoints {
                if path != UNKNOWN_PART || endpoint.handler.is_some() {
                    self.record_route(on.framework, on.router.node, path, endpoint);
                }
            }
        }
        Some(())
    }

    fn chained_routes(&mut self, on: RouterCall<'_, 's>, path: Arg, chain: Arg) -> Option<()> {
        let chain = self.argument(on.call, chain)?;
        let path = self.text_argument(on.call, path);
        for endpoint in self.method_chain(chain) {
            self.record_route(on.framework, on.router.node, &path, &endpoint);
        }
        Some(())
    }

    /// `flags_if_prefixed` apply only if the call gives a prefix.
    fn mount_argument(
        &mut self,
        on: RouterCall<'_, 's>,
        prefix: Arg,
        child: Arg,
        flags_if_prefixed: RouteStepFlags,
    ) -> Option<()> {
        let child = self.argument(on.call, child)?;
        match self.argument(on.call, prefix) {
            Some(prefixes) if !self.is_middleware(prefixes) => {
                for prefix in self.texts(prefixes) {
                    self.mount(
                        on.framework,
                        on.router.node,
                        &prefix,
                        child,
                        flags_if_prefixed,
                    );
                }
            }
            _ => self.mount(
                on.framework,
                on.router.node,
                "",
                child,
                RouteStepFlags::empty(),
            ),
        }
        Some(())
    }

    /// Whether what stands where a prefix may is a function, or a library's call that makes one.
    fn is_middleware(&mut self, value: Value<'s>) -> bool {
        match value {
            Value::Def(_) => true,
            Value::Expr(expr) => {
                self.resolver.semantics.call_before_router_is_middleware()
                    && self.call_at(expr).is_some()
            }
            _ => false,
        }
    }

    /// The function gets a new router, which stands under the prefix, as its first argument.
    fn plugin(&mut self, on: RouterCall<'_, 's>, prefix: Arg, function: Arg) -> Option<()> {
        let function = self.argument(on.call, function)?;
        let function = self.function(function)?;
        let prefix = self.text_argument(on.call, prefix);

        let branch = on.call.expr.node();
        self.record_router(on.framework, branch, "", RouterRole::Child);
        self.record_mount(
            on.framework,
            on.router.node,
            &prefix,
            branch,
            RouteStepFlags::empty(),
        );
        self.record_flow(on.framework, branch, function, 0);
        Some(())
    }

    fn request(&mut self, on: RouterCall<'_, 's>, verb: Verb, url: Arg) -> Option<()> {
        let url = self.argument(on.call, url)?;
        let url = self.text(url);
        let url = without_query(&url);
        if !url.contains('/') {
            return None;
        }

        let base = &on.router.prefix;
        let url = if base.is_empty() || url.contains("://") {
            url.to_owned()
        } else {
            append(base, url, TrailingSlash::Keep)
        };

        let given = self
            .given_methods(on.call, verb)
            .and_then(|mut methods| methods.pop());
        let method = given.as_deref().unwrap_or(default_method(verb));
        self.record_request(on.framework, method, &url);
        Some(())
    }
}

/// The query follows the first `?` that is not inside the mark of an unknown part.
fn without_query(url: &str) -> &str {
    let mut prefixes = url.match_indices('?').map(|(at, _)| &url[..at]);
    prefixes
        .find(|prefix| !prefix.ends_with('{'))
        .unwrap_or(url)
}
