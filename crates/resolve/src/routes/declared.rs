//! Routes that no call of a router registers: those of decorators, and of a file's path.

use super::http_methods::{any_method, each_method};
use super::steps::{Endpoint, RouterRole, node_of};
use super::tracer::{CallSite, ExprRef, Tracer};
use super::values::Value;
use crate::engine::ty::{DefRef, Hit, Ty};
use foreword_grammars::framework::{Framework, RouteAction};
use foreword_graph::facts::{DefId, ExprId, Name, Space};
use foreword_graph::routes::RouteNode;

/// A framework's decorator that needs no router.
struct RouteDecorator<'s> {
    call: CallSite<'s>,
    framework: &'static Framework,
    action: RouteAction,
}

impl<'s> Tracer<'_, 's> {
    /// Records the routes that one decorator gives a function or a method.
    pub fn trace_decorator(&mut self, decorated: DefRef, decorator: ExprId) -> Option<()> {
        // What a decorator's name means may depend on the root module, so the links do too.
        let root = self.resolver.world.locator.root(decorated.file);
        self.resolver.facts(root);

        let RouteDecorator {
            call,
            framework,
            action,
        } = self.route_decorator(ExprRef::new(decorated.file, decorator))?;
        let RouteAction::Route { verb, path, .. } = action else {
            return None;
        };

        // The handler is its own router, unless the framework groups handlers in classes.
        let handler = node_of(decorated);
        let owner = self.resolver.parent(decorated)?;
        let has_controllers = framework
            .decorators
            .iter()
            .any(|(_, action)| matches!(action, RouteAction::Branch { .. }));
        let router = if has_controllers {
            self.controller(framework, owner)?
        } else {
            handler
        };
        self.record_router(framework, router, "", RouterRole::Child);

        let endpoints = match self.given_methods(call, verb) {
            Some(methods) if !methods.is_empty() => each_method(methods, Some(handler)),
            _ => vec![any_method(Some(handler))],
        };
        for path in self.paths_argument(call, path) {
            for endpoint in &endpoints {
                self.record_route(framework, router, &path, endpoint);
            }
        }
        Some(())
    }

    /// Records a class as a router, if its decorator gives its methods a prefix.
    fn controller(&mut self, framework: &Framework, class: DefRef) -> Option<RouteNode> {
        let facts = self.resolver.facts(class.file);
        let decorator = facts
            .list(facts.def(class.def).decorators)
            .iter()
            .find_map(|&id| self.route_decorator(ExprRef::new(class.file, id)))?;
        let RouteAction::Branch { prefix } = decorator.action else {
            return None;
        };

        let prefix = match self.argument(decorator.call, prefix) {
            // An object of options that has no prefix among them.
            None | Some(Value::Def(_)) => String::new(),
            Some(given) => self.text(given),
        };
        self.record_router(framework, node_of(class), &prefix, RouterRole::App);
        Some(node_of(class))
    }

    fn route_decorator(&mut self, decorator: ExprRef) -> Option<RouteDecorator<'s>> {
        let call = self.call_at(decorator)?;
        let hits = self.hits(call.callee);
        let world = self.resolver.world;

        for framework in self.frameworks {
            for &(names, action) in framework.decorators {
                let is_named = match hits {
                    [Hit::Plain(Ty::Library(library))] => framework.exports(library.path, names),
                    [] => {
                        names.contains(&call.name.text)
                            && world.semantics.sees_decorators_of(
                                world,
                                decorator.file,
                                framework.packages,
                            )
                    }
                    _ => false,
                };
                if is_named {
                    return Some(RouteDecorator {
                        call,
                        framework,
                        action,
                    });
                }
            }
        }
        None
    }

    /// Records the routes that this file has by its path, if its package uses such a framework.
    pub fn trace_file_routes(&mut self) -> Option<()> {
        let file = self.resolver.file;
        let world = self.resolver.world;
        let framework = self
            .frameworks
            .iter()
            .find(|framework| framework.files.is_some())?;
        let route_of_path = framework.files?;

        let package_folder = world.locator.package_with(file, framework.packages[0])?;
        let path_in_package =
            world.source(file).path[package_folder.len()..].trim_start_matches('/');
        let route = route_of_path(path_in_package)?;

        let module = DefRef::top_of(file);
        for &(export, method) in route.exports {
            let Some(&hit) = self
                .resolver
                .export(module, Name::new(export), Space::VALUE)
                .first()
            else {
                continue;
            };
            let value = self.follow_hit(hit).unwrap_or(Value::Unknown);
            let handler = self.function_symbol(value).or(hit.definition());
            let endpoint = Endpoint {
                method: method.to_owned(),
                handler: handler.map(node_of),
            };

            self.source = match hit.definition() {
                Some(exported) if exported.file == file => exported.def,
                _ => DefId::FILE,
            };
            self.record_router(framework, node_of(module), "", RouterRole::App);
            self.record_route(framework, node_of(module), &route.path, &endpoint);
        }
        Some(())
    }
}
