//! Tells which router a value is.

use super::steps::RouterRole;
use super::tracer::{CallSite, ExprRef, Tracer};
use super::values::Value;
use crate::engine::ty::{DefRef, Library, LibraryKind, Ty};
use foreword_grammars::framework::{Framework, RouteAction, Router};
use foreword_graph::Kind;
use foreword_graph::facts::Expr;
use foreword_graph::routes::{RouteNode, RouteStepFlags};

/// A router that a value was traced to.
pub struct TracedRouter<'s> {
    pub node: RouteNode,
    /// None for a parameter with no declared type, which counts only if it is given a router.
    pub framework: Option<&'static Framework>,
    /// The call that makes it, if that is known.
    pub made_by: Option<CallSite<'s>>,
    /// Whether it stands for one path, so that a route on it needs none.
    pub is_branch: bool,
}

impl TracedRouter<'_> {
    pub fn new(node: RouteNode, framework: Option<&'static Framework>) -> Self {
        Self {
            node,
            framework,
            made_by: None,
            is_branch: false,
        }
    }
}

impl<'s> Tracer<'_, 's> {
    /// The router that an expression is, by its origin or else by its type.
    pub fn router_of_expr(&mut self, expr: ExprRef) -> Option<TracedRouter<'s>> {
        let value = self.value(expr);
        if let Some(router) = self.router(value) {
            return Some(router);
        }

        let ty = self.type_of(expr);
        let is_class_or_module = matches!(value, Value::Library(_)) || matches!(ty, Ty::Meta(_));
        if is_class_or_module {
            return None;
        }
        self.router_of_type(expr.node(), ty)
    }

    /// The router that a value is, by its origin.
    pub fn router(&mut self, value: Value<'s>) -> Option<TracedRouter<'s>> {
        self.spend()?;
        match value {
            Value::Declared(annotation) => {
                let declared = self.resolver.annotation(annotation.file, annotation.id);
                self.router_of_type(annotation.node(), declared)
            }
            Value::Expr(expr) => match self.resolver.facts(expr.file).expr(expr.id) {
                Expr::Parameter { function, index } => {
                    Some(self.router_of_parameter(DefRef::new(expr.file, function), index))
                }
                _ => {
                    let call = self.call_at(expr)?;
                    self.router_of_call(call)
                }
            },
            _ => None,
        }
    }

    fn router_of_parameter(&mut self, function: DefRef, index: u32) -> TracedRouter<'s> {
        let node = RouteNode::of_parameter(function.file, function.def, index);
        let mut declared = self.resolver.type_of_parameter(function, index as usize);

        // The declared type of a plugin tells that of its first parameter.
        let facts = self.resolver.facts(function.file);
        let context = facts.def(function.def).context;
        if !declared.is_known() && index == 0 && matches!(facts.expr(context), Expr::Cast { .. }) {
            declared = self.resolver.eval(function.file, context);
        }

        self.router_of_type(node, declared)
            .unwrap_or_else(|| TracedRouter::new(node, None))
    }

    /// A router of which only the type is known.
    fn router_of_type(&mut self, node: RouteNode, ty: Ty<'s>) -> Option<TracedRouter<'s>> {
        let class = ty.options().iter().find_map(|&option| match option {
            Ty::Library(library) if library.kind != LibraryKind::Instance => None,
            _ => self.router_class(option),
        });
        let (framework, role) = match class {
            Some((framework, class)) => (framework, RouterRole::of(class)),
            None => (self.imitated_framework(ty)?, RouterRole::Child),
        };
        self.record_router(framework, node, "", role);
        Some(TracedRouter::new(node, Some(framework)))
    }

    /// The framework's class that `ty` is, or derives from.
    fn router_class(&mut self, ty: Ty<'s>) -> Option<(&'static Framework, &'static Router)> {
        match ty {
            Ty::Library(library) => self.frameworks.iter().find_map(|framework| {
                let mut classes = framework.routers.iter();
                let class = classes.find(|class| framework.exports(library.path, class.names))?;
                Some((framework, class))
            }),
            Ty::Meta(&Ty::Instance(class, _)) | Ty::Instance(class, _) | Ty::SelfOf(class)
                if matches!(self.resolver.kind(class), Kind::Class | Kind::Struct) =>
            {
                let ancestors = self.resolver.ancestors(class);
                ancestors
                    .iter()
                    .filter(|base| matches!(base, Ty::Library(_)))
                    .find_map(|&base| self.router_class(base))
            }
            _ => None,
        }
    }

    /// The router that a call makes, or that a method of a router gives.
    fn router_of_call(&mut self, call: CallSite<'s>) -> Option<TracedRouter<'s>> {
        // Echo's `Group` is a type, and also the method that makes a branch.
        if self.resolver.packaged.is_some() && self.route_calls.contains(call.name) {
            return self.result_of_method(call);
        }
        let mut callee = self.type_of(call.callee);
        if let Some(path) = self.library_callee(call) {
            callee = self.resolver.library(Library::external(path));
        }
        match self.router_class(callee) {
            Some((framework, class)) => Some(self.new_router(call, framework, class)),
            None => self.result_of_method(call),
        }
    }

    fn new_router(
        &mut self,
        call: CallSite<'s>,
        framework: &'static Framework,
        class: &Router,
    ) -> TracedRouter<'s> {
        let node = call.expr.node();
        let prefix = self.text_argument(call, class.prefix);
        let is_first_sight = self.record_router(framework, node, &prefix, RouterRole::of(class));
        if is_first_sight && let Some(routes) = self.argument(call, class.routes) {
            self.mount(framework, node, "", routes, RouteStepFlags::empty());
        }
        TracedRouter {
            node,
            framework: Some(framework),
            made_by: Some(call),
            is_branch: false,
        }
    }

    /// What a method of a router gives: that router, or a branch of it.
    fn result_of_method(&mut self, call: CallSite<'s>) -> Option<TracedRouter<'s>> {
        let receiver = self.value(call.receiver);
        let parent = self.router(receiver)?;
        // A parameter of no known type may be anything, and so may what its methods give.
        if parent.framework.is_none() && !self.route_calls.contains(call.name) {
            return None;
        }

        for (framework, action) in self.method_actions(&parent, call.name.text) {
            let prefix = match action {
                RouteAction::Branch { prefix } => self.text_argument(call, prefix),
                RouteAction::Subrouter => self.subrouter_prefix(call),
                _ => continue,
            };
            return self.branch(framework, parent, call, &prefix);
        }
        Some(parent)
    }

    /// The router that `call` makes under a prefix of `parent`. None unless `parent` is known to
    /// be a router.
    fn branch(
        &mut self,
        framework: &Framework,
        parent: TracedRouter<'s>,
        call: CallSite<'s>,
        prefix: &str,
    ) -> Option<TracedRouter<'s>> {
        let node = call.expr.node();
        parent.framework?;

        if self.record_router(framework, node, "", RouterRole::Child) {
            self.record_mount(
                framework,
                parent.node,
                prefix,
                node,
                RouteStepFlags::empty(),
            );
        }
        Some(TracedRouter {
            node,
            is_branch: true,
            ..parent
        })
    }

    /// What a method may do on a router, in each framework that the router may belong to.
    pub fn method_actions(
        &self,
        router: &TracedRouter,
        method: &str,
    ) -> Vec<(&'static Framework, RouteAction)> {
        let mut actions = Vec::new();
        for framework in self.frameworks {
            if router
                .framework
                .is_some_and(|own| own.name != framework.name)
            {
                continue;
            }
            for &(names, action) in framework.methods {
                if names.contains(&method) {
                    actions.push((framework, action));
                }
            }
        }
        actions
    }
}
