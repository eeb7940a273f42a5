//! The routes that annotations give the methods of a Java or C# class, and the requests that they
//! declare on an interface.
//!
//! A class also serves the routes that its bases declare, under its own prefix and with its own
//! methods as their handlers.

use super::declared::RouteDecorator;
use super::http_methods::{ANY_METHOD, default_method};
use super::steps::{Endpoint, RouterRole, node_of};
use super::tracer::{ExprRef, Tracer};
use crate::engine::ty::{DefRef, Ty};
use foreword_grammars::framework::{Annotated, Framework, RouteAction, arg};
use foreword_graph::facts::{Exprs, Key};
use foreword_graph::routes::{RouteStepFlags, TrailingSlash, UNKNOWN_PART, append};
use foreword_graph::{DefFlags, Kind};
use rustc_hash::FxHashMap;

/// The class whose routes are being traced.
struct Controller {
    class: DefRef,
    /// Its declarations and those of its bases, the nearest first.
    lineage: Vec<DefRef>,
}

/// One method and path of an annotated method. The path is below its class's prefix.
struct Mapping {
    /// None for a method of JAX-RS that leads to another resource.
    method: Option<String>,
    path: Option<String>,
}

impl<'s> Tracer<'_, 's> {
    pub fn trace_controllers(&mut self) {
        let file = self.resolver.file;
        for (id, def) in self.resolver.facts(file).symbols() {
            let can_serve = def.kind == Kind::Class && !def.flags.contains(DefFlags::ABSTRACT);
            if !can_serve && def.kind != Kind::Interface {
                continue;
            }
            self.resolver.start_reference();
            let class = DefRef::new(file, id);
            let controller = Controller {
                class,
                lineage: self.lineage(class),
            };
            self.source = id;
            self.for_each_outcome(|tracer| tracer.trace_application_path(class));
            for (declared, handler) in self.annotated_methods(&controller) {
                self.source = if handler.file == file {
                    handler.def
                } else {
                    id
                };
                self.for_each_outcome(|tracer| tracer.trace_method(&controller, declared, handler));
            }
        }
    }

    fn lineage(&mut self, class: DefRef) -> Vec<DefRef> {
        let mut lineage = vec![class];
        let parts = self.resolver.parts(class);
        lineage.extend(parts.iter().filter(|&&part| part != class));
        let main = self.resolver.main_declaration(class);
        for &ancestor in self.resolver.ancestors(main) {
            if let Ty::Instance(base, _) = ancestor
                && !self.resolver.is_in_stub(base)
            {
                lineage.push(base);
            }
        }
        lineage
    }

    /// Each method with an annotation of a route, and the nearest method that overrides it.
    fn annotated_methods(&mut self, controller: &Controller) -> Vec<(DefRef, DefRef)> {
        let parts = self.resolver.parts(controller.class);
        let is_main = parts.first().is_none_or(|&main| main == controller.class);
        let mut annotated = Vec::new();
        // By name and number of parameters. None once an annotation has been found for it.
        let mut nearest = FxHashMap::<(Key, u32), Option<DefRef>>::default();

        for &holder in &controller.lineage {
            // Each part of a class has its own routes, and the main part also those of the bases.
            let is_own = holder == controller.class;
            if !is_own && (parts.contains(&holder) || !is_main) {
                continue;
            }
            let facts = self.resolver.facts(holder.file);
            let bindings = facts.def(holder.def).bindings.of(facts.bindings);
            let mut methods: Vec<_> = bindings
                .iter()
                .filter_map(|binding| binding.def.get())
                .collect();
            methods.sort_unstable();
            for id in methods
                .into_iter()
                .filter(|&id| facts.def(id).kind == Kind::Method)
            {
                let def = facts.def(id);
                let method = holder.with(id);
                let signature = (facts.name(def.name).key, def.params.len);
                let handler = nearest.entry(signature).or_insert(Some(method));
                let mut names = facts.list(def.decorators).iter();
                if names.any(|&call| {
                    self.route_calls
                        .is_decorator(facts.name(facts.last_name(call)))
                }) {
                    let overriding = handler.take();
                    annotated.extend(
                        if is_own { Some(method) } else { overriding }.map(|by| (method, by)),
                    );
                }
            }
        }
        annotated
    }

    fn annotations(&mut self, annotated: DefRef) -> Vec<RouteDecorator<'s>> {
        let facts = self.resolver.facts(annotated.file);
        let calls = facts.list(facts.def(annotated.def).decorators).iter();
        calls
            .filter_map(|&call| self.route_decorator(ExprRef::new(annotated.file, call)))
            .collect()
    }

    /// JAX-RS's `@ApplicationPath` puts a prefix before the routes in its folder and below.
    fn trace_application_path(&mut self, class: DefRef) -> Option<()> {
        if self.resolver.def(class).decorators == Exprs::default() {
            return None;
        }
        for annotation in self.annotations(class) {
            if let RouteAction::Base { prefix, .. } = annotation.action {
                let prefix = self.text_argument(annotation.call, prefix);
                self.record_base(annotation.framework, &prefix);
            }
        }
        Some(())
    }

    fn trace_method(
        &mut self,
        controller: &Controller,
        declared: DefRef,
        handler: DefRef,
    ) -> Option<()> {
        let annotations = self.annotations(declared);
        let framework = annotations.first()?.framework;
        let style = framework.annotated?;
        let prefixes = self.prefixes(controller);
        // A controller may implement the interface through which others call it.
        let remote_base = self
            .remote_base(controller, style)
            .filter(|_| !self.is_marked_as_controller(controller.class));
        let is_interface = self.resolver.kind(controller.class) == Kind::Interface;
        // An interface serves nothing itself, and a client's stand-in nothing at all.
        if is_interface != remote_base.is_some() {
            return None;
        }

        let class = node_of(controller.class);
        let role = match style {
            Annotated::Resources if prefixes.is_none() => RouterRole::Child,
            _ => RouterRole::App,
        };
        for mapping in self.mappings(&annotations, style) {
            for path in self.full_paths(
                controller,
                handler,
                style,
                prefixes.as_deref(),
                mapping.path,
            ) {
                if let Some(base) = &remote_base {
                    let path = append(base, &path, TrailingSlash::Keep);
                    self.record_request(framework, mapping.method.as_deref()?, UNKNOWN_PART, &path);
                    continue;
                }
                self.record_router(framework, class, "", role);
                let Some(method) = mapping.method.clone() else {
                    self.mount_resource(framework, controller.class, &path, handler);
                    continue;
                };
                let handler = Some(node_of(handler));
                self.record_route(framework, class, &path, &Endpoint { method, handler });
            }
        }
        Some(())
    }

    fn is_marked_as_controller(&mut self, class: DefRef) -> bool {
        let facts = self.resolver.facts(class.file);
        let mut calls = facts.list(facts.def(class.def).decorators).iter();
        calls.any(|&call| facts.text(facts.last_name(call)).ends_with("Controller"))
    }

    fn mount_resource(
        &mut self,
        framework: &Framework,
        class: DefRef,
        path: &str,
        locator: DefRef,
    ) {
        if let Ty::Instance(resource, _) = self.resolver.result_of(locator) {
            let flags = RouteStepFlags::empty();
            self.record_mount(framework, node_of(class), path, node_of(resource), flags);
        }
    }

    /// The paths that the nearest declaration with any gives the whole class.
    fn prefixes(&mut self, controller: &Controller) -> Option<Vec<String>> {
        controller.lineage.iter().find_map(|&holder| {
            let mut prefixes = Vec::new();
            for annotation in self.annotations(holder) {
                if let RouteAction::Branch { prefix: path } | RouteAction::Route { path, .. } =
                    annotation.action
                {
                    prefixes.extend(self.paths_argument(annotation.call, path));
                }
            }
            (!prefixes.is_empty()).then_some(prefixes)
        })
    }

    /// What stands before all paths, if the class describes a client.
    fn remote_base(&mut self, controller: &Controller, style: Annotated) -> Option<String> {
        for &holder in &controller.lineage {
            for annotation in self.annotations(holder) {
                if let RouteAction::Remote { prefix } = annotation.action {
                    return Some(self.text_argument(annotation.call, prefix));
                }
            }
        }
        (style == Annotated::Clients).then(String::new)
    }

    /// An annotation with a method and no path takes the paths of those that have only a path.
    fn mappings(&mut self, annotations: &[RouteDecorator<'s>], style: Annotated) -> Vec<Mapping> {
        let mut mappings = Vec::new();
        let mut lone_paths = Vec::new();
        let mut lone_methods = Vec::new();
        for &RouteDecorator { call, action, .. } in annotations {
            match action {
                RouteAction::Branch { prefix } => {
                    lone_paths.extend(self.paths_argument(call, prefix))
                }
                RouteAction::Route { verb, path, .. } => {
                    let methods = self
                        .given_methods(call, verb)
                        .filter(|given| !given.is_empty());
                    let methods = methods.unwrap_or_else(|| vec![default_method(verb).to_owned()]);
                    let Some(paths) = self.argument(call, path) else {
                        lone_methods.extend(methods.into_iter().map(Some));
                        continue;
                    };
                    for path in self.texts(paths) {
                        mappings.extend(methods.iter().map(|method| Mapping {
                            method: Some(method.clone()),
                            path: Some(path.clone()),
                        }));
                    }
                }
                _ => {}
            }
        }

        if lone_methods.is_empty() && !lone_paths.is_empty() {
            lone_methods.push((style != Annotated::Resources).then(|| ANY_METHOD.to_owned()));
        }
        let mut lone_paths: Vec<_> = lone_paths.into_iter().map(Some).collect();
        if lone_paths.is_empty() {
            lone_paths.push(None);
        }
        for method in lone_methods {
            mappings.extend(lone_paths.iter().map(|path| Mapping {
                method: method.clone(),
                path: path.clone(),
            }));
        }
        mappings
    }

    fn full_paths(
        &mut self,
        controller: &Controller,
        handler: DefRef,
        style: Annotated,
        prefixes: Option<&[String]>,
        path: Option<String>,
    ) -> Vec<String> {
        let own = path.as_deref().unwrap_or_default();
        let below = |prefix: &str| {
            append(
                &append("", prefix, TrailingSlash::Drop),
                own,
                TrailingSlash::Drop,
            )
        };
        let mut paths: Vec<_> = match prefixes {
            Some(prefixes) => prefixes.iter().map(|prefix| below(prefix)).collect(),
            None => vec![below("")],
        };
        if style != Annotated::Actions {
            return paths.iter().map(|path| without_settings(path)).collect();
        }

        if own.starts_with(['/', '~']) {
            paths = vec![own.trim_start_matches('~').to_owned()];
        } else if prefixes.is_none() && path.is_none() {
            // A pattern that the application sets at its start gives the path.
            paths = vec![format!("{UNKNOWN_PART}/[controller]/[action]")];
        }
        let controller_name = self
            .name_of(controller.class)
            .trim_end_matches("Controller");
        let action = self.name_of(handler).trim_end_matches("Async");
        let area = self
            .area(controller)
            .unwrap_or_else(|| UNKNOWN_PART.to_owned());
        let fill_in = |path: String| {
            path.replace("[controller]", controller_name)
                .replace("[Controller]", controller_name)
                .replace("[action]", action)
                .replace("[area]", &area)
        };
        paths.into_iter().map(fill_in).collect()
    }

    fn area(&mut self, controller: &Controller) -> Option<String> {
        controller.lineage.iter().find_map(|&holder| {
            let facts = self.resolver.facts(holder.file);
            let mut calls = facts.list(facts.def(holder.def).decorators).iter();
            let &call = calls.find(|&&call| facts.text(facts.last_name(call)) == "Area")?;
            let call = self.call_at(ExprRef::new(holder.file, call))?;
            Some(self.text_argument(call, arg(0, &[])))
        })
    }

    pub fn name_of(&mut self, definition: DefRef) -> &'s str {
        let facts = self.resolver.facts(definition.file);
        facts.text(facts.def(definition.def).name)
    }
}

/// Spring fills in `${shop.prefix}` from its settings, which are not read.
fn without_settings(mut path: &str) -> String {
    let mut known = String::new();
    while let Some((before, rest)) = path.split_once("${")
        && let Some((_, after)) = rest.split_once('}')
    {
        // A setting at the start may hold any prefix.
        if !known.is_empty() || before != "/" {
            known.push_str(before);
        }
        known.push_str(UNKNOWN_PART);
        path = after;
    }
    known + path
}
