//! Routes that no call of a router registers: those of decorators, and of a file's path.

use super::http_methods::{any_method, each_method};
use super::steps::{Endpoint, RouterRole, node_of};
use super::tracer::{CallSite, ExprRef, Tracer};
use super::values::Value;
use crate::engine::ty::{DefRef, Hit, Ty};
use foreword_base::paths;
use foreword_grammars::framework::{Framework, RouteAction, arg, key};
use foreword_graph::Kind;
use foreword_graph::facts::{DefId, ExprId, Name, Space};
use foreword_graph::routes::{RouteNode, TrailingSlash, UNKNOWN_PART, append};

/// A framework's decorator that needs no router.
pub struct RouteDecorator<'s> {
    pub call: CallSite<'s>,
    pub framework: &'static Framework,
    pub action: RouteAction,
}

/// What a decorated handler has from the class around it.
struct HandlerGroup {
    router: RouteNode,
    prefixes: Vec<String>,
    versions: String,
}

impl<'s> Tracer<'_, 's> {
    /// Records the routes that one decorator gives a function or a method.
    pub fn trace_decorator(&mut self, decorated: DefRef, decorator: ExprId) -> Option<()> {
        let RouteDecorator {
            call,
            framework,
            action,
        } = self.route_decorator(ExprRef::new(decorated.file, decorator))?;
        let (verb, path) = match action {
            RouteAction::Route { verb, path, .. } => (verb, path),
            RouteAction::Module => return self.module(framework, decorated, call),
            _ => return None,
        };

        // The handler is its own router, unless the framework groups handlers in classes.
        let handler = node_of(decorated);
        let owner = self.resolver.parent(decorated)?;
        let has_controllers = framework
            .decorators
            .iter()
            .any(|(_, action)| matches!(action, RouteAction::Branch { .. }));
        let mut group = if has_controllers {
            self.controller(framework, owner)?
        } else {
            self.record_router(framework, handler, "", RouterRole::Child);
            HandlerGroup {
                router: handler,
                prefixes: vec![String::new()],
                versions: String::new(),
            }
        };
        let is_version = |action| matches!(action, RouteAction::Version);
        if let Some(own) = self.find_decorator(decorated, is_version) {
            group.versions = self.versions_argument(own.call, arg(0, &[]));
        }

        let endpoints = match self.given_methods(call, verb) {
            Some(methods) if !methods.is_empty() => each_method(methods, Some(handler)),
            _ => vec![any_method(Some(handler))],
        };
        for path in self.paths_argument(call, path) {
            for prefix in &group.prefixes {
                let path = append(prefix, &path, TrailingSlash::Drop);
                for endpoint in &endpoints {
                    self.record_versioned_route(
                        framework,
                        group.router,
                        &path,
                        endpoint,
                        &group.versions,
                    );
                }
            }
        }
        Some(())
    }

    /// Records a class as a router, if its decorator gives its methods a prefix.
    fn controller(&mut self, framework: &Framework, class: DefRef) -> Option<HandlerGroup> {
        let is_controller = |action| matches!(action, RouteAction::Branch { .. });
        let decorator = self.find_decorator(class, is_controller)?;
        let RouteAction::Branch { prefix } = decorator.action else {
            return None;
        };

        let prefixes = match self.argument(decorator.call, prefix) {
            // An object of options that has no prefix among them.
            None | Some(Value::Def(_)) => vec![String::new()],
            Some(given) => self.texts(given),
        };
        self.record_router(framework, node_of(class), "", RouterRole::App);
        Some(HandlerGroup {
            router: node_of(class),
            prefixes,
            versions: self.versions_argument(decorator.call, key(&["version"])),
        })
    }

    fn find_decorator(
        &mut self,
        decorated: DefRef,
        is_sought: fn(RouteAction) -> bool,
    ) -> Option<RouteDecorator<'s>> {
        let facts = self.resolver.facts(decorated.file);
        let decorators = facts.list(facts.def(decorated.def).decorators);
        decorators.iter().find_map(|&id| {
            let decorator = self.route_decorator(ExprRef::new(decorated.file, id))?;
            is_sought(decorator.action).then_some(decorator)
        })
    }

    pub fn route_decorator(&mut self, decorator: ExprRef) -> Option<RouteDecorator<'s>> {
        let call = self.call_at(decorator)?;
        let hits = self.hits(call.callee);
        let world = self.resolver.world;

        for framework in self.frameworks {
            for &(names, action) in framework.decorators {
                let is_named = match hits {
                    [Hit::Plain(Ty::Library(library))] => framework.exports(library.path, names),
                    [] => {
                        names.contains(&call.name.text)
                            && self.resolver.semantics.sees_decorators_of(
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

    /// Records the prefix of a package's routes, if this is the file of settings that has it.
    pub fn trace_base_setting(&mut self) -> Option<()> {
        let file = self.resolver.file;
        let world = self.resolver.world;
        let (folder, name) = paths::split(world.source(file).path);
        let (stem, _) = name.rsplit_once('.')?;
        let (framework, setting) = self.frameworks.iter().find_map(|framework| {
            let setting = framework
                .base_setting
                .filter(|setting| setting.file == stem)?;
            Some((framework, setting))
        })?;
        if world
            .package_with(file, framework.packages[0])?
            .trim_end_matches('/')
            != folder.trim_end_matches('/')
        {
            return None;
        }

        // The settings pass through plugins on their way out, so any object with the key counts.
        let mut prefixes = Vec::new();
        for index in 0..self.resolver.facts(file).defs.len() {
            let object = DefRef::new(file, DefId::at(index));
            if self.resolver.kind(object) != Kind::Object {
                continue;
            }
            self.for_each_outcome(|tracer| {
                let prefix = tracer.property(Value::Def(object), setting.key)?;
                prefixes.push(tracer.text(prefix));
                Some(())
            });
        }
        // Of `process.env.BASE ?? "/shop"`, the default counts, as that of a parameter does.
        let known = prefixes
            .iter()
            .find(|prefix| !prefix.contains(UNKNOWN_PART));
        self.record_base(framework, known.or(prefixes.first())?);
        Some(())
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

        let package_folder = world.package_with(file, framework.packages[0])?;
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
