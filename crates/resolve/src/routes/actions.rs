//! Applies what a framework's data says of a call.

use super::django::PatternSyntax;
use super::routers::TracedRouter;
use super::steps::RouterRole;
use super::tracer::{CallSite, Tracer};
use super::values::Value;
use foreword_grammars::framework::{
    Arg, Framework, Names, Position, RouteAction, Verb, is_exported, key,
};
use foreword_graph::routes::{RouteStepFlags, UNKNOWN_PART};

/// A call, read as one of a certain framework on a certain router.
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
                let node = self.router_around(framework, call);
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
            RouteAction::Plugin {
                prefix,
                function,
                unscoped_by,
            } => self.plugin(on, prefix, function, unscoped_by),
            RouteAction::Base { prefix, excluded } => {
                self.global_prefix(on.framework, on.call, prefix, excluded);
                Some(())
            }
            RouteAction::Versioning => self.versioning(on.framework, on.call),
            RouteAction::ModulePaths => self.module_paths(on.framework, on.call),
            RouteAction::LanguagePrefix => {
                self.language_prefix(on.framework, on.router.node, on.call);
                Some(())
            }
            RouteAction::Handle { path, handler } => {
                self.handle(on.framework, on.router.node, on.call, path, handler)
            }
            RouteAction::Version | RouteAction::Module | RouteAction::Remote { .. } => None,
            // A branch is recorded when its value is used.
            RouteAction::Branch { .. } | RouteAction::Subrouter => Some(()),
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
        if paths.iter().all(|path| path == UNKNOWN_PART)
            && let Some(implied) = self.implied_paths(on, path)
        {
            paths = implied;
            handler.position = Position::LastOrOnly;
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

    /// The paths of a route whose call names none, if its framework allows that.
    fn implied_paths(&mut self, on: RouterCall<'_, 's>, path: Arg) -> Option<Vec<String>> {
        if on.framework.repeats_paths {
            let mut later = on.call;
            while let Some(earlier) = self.call_at(later.receiver)
                && self.starts_with_handler(later)
            {
                let paths = self.paths_argument(earlier, path);
                if paths.iter().all(|path| path != UNKNOWN_PART) && earlier.args.len() > 1 {
                    return Some(paths);
                }
                later = earlier;
            }
        }
        // A group of gin, echo or ASP.NET Core is no single path.
        (on.router.is_branch && self.resolver.packaged.is_none()).then(|| vec![String::new()])
    }

    fn starts_with_handler(&mut self, call: CallSite<'s>) -> bool {
        call.arg(0).is_some_and(|first| {
            let first = self.value(first);
            call.args.len() == 1 || self.is_middleware(first)
        })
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
        let children = self.arguments(on.call, child)?;
        let (prefixes, flags) = match self.argument(on.call, prefix) {
            Some(prefixes) if !self.is_middleware(prefixes) => {
                (self.texts(prefixes), flags_if_prefixed)
            }
            _ => (vec![String::new()], RouteStepFlags::empty()),
        };
        for prefix in &prefixes {
            for &child in &children {
                self.mount(on.framework, on.router.node, prefix, child, flags);
            }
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
    fn plugin(
        &mut self,
        on: RouterCall<'_, 's>,
        prefix: Arg,
        function: Arg,
        unscoped_by: Names,
    ) -> Option<()> {
        let plugin = self.argument(on.call, function)?;
        let function = self.function(plugin)?;
        let prefix = if self.is_unscoped(plugin, unscoped_by) {
            String::new()
        } else {
            self.text_argument(on.call, prefix)
        };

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

    /// Whether a function of `packages` has wrapped the plugin, and was not told to keep its scope.
    fn is_unscoped(&mut self, plugin: Value<'s>, packages: Names) -> bool {
        let Value::Expr(expr) = self.default_export(plugin) else {
            return false;
        };
        let Some(call) = self.call_at(expr) else {
            return false;
        };
        let wrapper = self.library_callee(call);
        wrapper.is_some_and(|path| is_exported(packages, path, &["default", "fastifyPlugin"]))
            && self.argument(call, key(&["encapsulate"])).is_none()
    }
}
