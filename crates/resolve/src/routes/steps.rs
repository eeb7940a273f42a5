//! Records what was traced, as steps in the file's links.

use super::tracer::Tracer;
use crate::engine::ty::DefRef;
use foreword_base::Span;
use foreword_grammars::framework::{Framework, Router};
use foreword_graph::FileFlags;
use foreword_graph::routes::{RouteNode, RouteStep, RouteStepFlags, RouteStepKind};

/// How many routers, mounts, routes and requests one file may give.
pub const MAX_STEPS_PER_FILE: usize = 50_000;

/// How a router comes to serve requests.
#[derive(Clone, Copy, PartialEq)]
pub enum RouterRole {
    /// It is served as it is.
    App,
    /// It waits to be mounted on another.
    Child,
}

impl RouterRole {
    pub fn of(router: &Router) -> Self {
        if router.is_app {
            Self::App
        } else {
            Self::Child
        }
    }
}

/// One HTTP method of a route.
pub struct Endpoint {
    pub method: String,
    /// None if the handler is not known.
    pub handler: Option<RouteNode>,
}

/// The node of a handler, or of a definition that acts as a router.
pub fn node_of(definition: DefRef) -> RouteNode {
    RouteNode::of_def(definition.file, definition.def)
}

/// The fields of a [`RouteStep`] whose meaning depends on its [`RouteStepKind`].
#[derive(Default)]
struct StepFields<'a> {
    node: RouteNode,
    other: RouteNode,
    method: &'a str,
    path: &'a str,
    qualifier: &'a str,
    flags: RouteStepFlags,
}

impl Tracer<'_, '_> {
    /// Records, once for each file, that `node` is a router with its own `prefix`. Tells whether
    /// this call recorded it.
    pub fn record_router(
        &mut self,
        framework: &Framework,
        node: RouteNode,
        prefix: &str,
        role: RouterRole,
    ) -> bool {
        if !self.declared_routers.insert(node) {
            return false;
        }
        let flags = match role {
            RouterRole::App => RouteStepFlags::APP,
            RouterRole::Child => RouteStepFlags::empty(),
        };
        let fields = StepFields {
            node,
            path: prefix,
            flags,
            ..StepFields::default()
        };
        self.record(RouteStepKind::Router, framework, fields);
        true
    }

    pub fn record_route(
        &mut self,
        framework: &Framework,
        router: RouteNode,
        path: &str,
        endpoint: &Endpoint,
    ) {
        self.record_versioned_route(framework, router, path, endpoint, "");
    }

    /// See [`RouteStep::qualifier`] for `versions`.
    pub fn record_versioned_route(
        &mut self,
        framework: &Framework,
        router: RouteNode,
        path: &str,
        endpoint: &Endpoint,
        versions: &str,
    ) {
        let fields = StepFields {
            node: router,
            other: endpoint.handler.unwrap_or_default(),
            method: &endpoint.method,
            path,
            qualifier: versions,
            flags: RouteStepFlags::empty(),
        };
        self.record(RouteStepKind::Route, framework, fields);
    }

    /// Records that the current symbol sends a request for `path`, which follows `base`.
    pub fn record_request(&mut self, framework: &Framework, method: &str, base: &str, path: &str) {
        let fields = StepFields {
            node: RouteNode::of_def(self.resolver.file, self.source),
            method,
            path,
            qualifier: base,
            ..StepFields::default()
        };
        self.record(RouteStepKind::Request, framework, fields);
    }

    pub fn record_mount(
        &mut self,
        framework: &Framework,
        parent: RouteNode,
        prefix: &str,
        child: RouteNode,
        flags: RouteStepFlags,
    ) {
        let fields = StepFields {
            node: parent,
            other: child,
            path: prefix,
            flags,
            ..StepFields::default()
        };
        self.record(RouteStepKind::Mount, framework, fields);
    }

    /// Records that `router` is passed to the parameter of `function` at `index`.
    pub fn record_flow(
        &mut self,
        framework: &Framework,
        router: RouteNode,
        function: DefRef,
        index: usize,
    ) {
        let parameter = RouteNode::of_parameter(function.file, function.def, index as u32);
        self.record_flow_into(framework, router, parameter);
    }

    /// Records that a parameter, a field or a variable is given `router`.
    pub fn record_flow_into(
        &mut self,
        framework: &Framework,
        router: RouteNode,
        holder: RouteNode,
    ) {
        let fields = StepFields {
            node: router,
            other: holder,
            ..StepFields::default()
        };
        self.record(RouteStepKind::Flow, framework, fields);
    }

    /// Records the prefix of all the framework's routes in this file's folder and below.
    pub fn record_base(&mut self, framework: &Framework, prefix: &str) {
        let fields = StepFields {
            path: prefix,
            ..StepFields::default()
        };
        self.record(RouteStepKind::Base, framework, fields);
    }

    pub fn record_exclusion(&mut self, framework: &Framework, method: &str, path: &str) {
        let fields = StepFields {
            method,
            path,
            ..StepFields::default()
        };
        self.record(RouteStepKind::Exclusion, framework, fields);
    }

    pub fn record_versioning(
        &mut self,
        framework: &Framework,
        prefix: &str,
        default_versions: &str,
    ) {
        let fields = StepFields {
            path: prefix,
            qualifier: default_versions,
            ..StepFields::default()
        };
        self.record(RouteStepKind::Versioning, framework, fields);
    }

    fn record(&mut self, kind: RouteStepKind, framework: &Framework, fields: StepFields) {
        if self.links.route_steps.len() == MAX_STEPS_PER_FILE {
            self.links.flags |= FileFlags::ROUTES_CUT;
            return;
        }
        // A stub is no file of the snapshot, so no step may lead into one.
        let is_in_stub = |node: RouteNode| {
            let file = node.file.get();
            file.is_some_and(|file| self.resolver.world.is_stub(file))
        };
        if is_in_stub(fields.node) || is_in_stub(fields.other) {
            return;
        }
        let mut flags = fields.flags;
        flags.set(RouteStepFlags::KEEPS_SLASH, framework.keeps_slash);

        let step = RouteStep {
            kind,
            node: fields.node,
            other: fields.other,
            framework: self.store_text(framework.name),
            method: self.store_text(fields.method),
            path: self.store_text(fields.path),
            qualifier: self.store_text(fields.qualifier),
            source: self.source,
            reference: self.reference,
            flags,
        };
        self.links.route_steps.push(step);
    }

    fn store_text(&mut self, text: &str) -> Span {
        let start = self.links.texts.len();
        self.links.texts.push_str(text);
        Span::between(start, self.links.texts.len())
    }
}
