//! Connects routers: one that is mounted on another, passed to a function, or part of a module.

use super::steps::{RouterRole, node_of};
use super::tracer::{CallSite, ExprRef, Tracer};
use super::values::Value;
use crate::engine::bindings::is_receiver;
use crate::engine::ty::{Access, DefRef, Hit, Ty};
use foreword_grammars::framework::Framework;
use foreword_graph::Kind;
use foreword_graph::facts::{DefId, Expr, ExprId, Facts, ParamFlags};
use foreword_graph::routes::{RouteNode, RouteStepFlags};
use rustc_hash::FxHashMap;

impl<'s> Tracer<'_, 's> {
    /// Mounts a router, a module's routes, a handler with a route of its own, or a list of such.
    pub fn mount(
        &mut self,
        framework: &Framework,
        parent: RouteNode,
        prefix: &str,
        mounted: Value<'s>,
        flags: RouteStepFlags,
    ) {
        let mut children = Vec::new();
        // A list is itself the router of the routes that free functions make in it.
        if let Value::Expr(list) = mounted
            && self.items(mounted).is_some()
        {
            children.push(list.node());
        }
        for child in self.one_or_many(mounted) {
            if let Value::Def(definition) = child {
                children.push(node_of(definition));
            } else if let Some(router) = self.router(child) {
                children.push(router.node);
            } else if let Some(wrapped) = self.wrapped_router(child) {
                let flags = flags | RouteStepFlags::UNSURE;
                self.record_mount(framework, parent, prefix, wrapped, flags);
            }
        }

        for child in children {
            self.record_mount(framework, parent, prefix, child, flags);
        }
    }

    /// The router in a call that no framework's data describes, such as `vhost("a.test", shop)`.
    fn wrapped_router(&mut self, value: Value<'s>) -> Option<RouteNode> {
        let Value::Expr(expr) = value else {
            return None;
        };
        let call = self.call_at(expr)?;
        if self.route_calls.contains(call.name) {
            return None;
        }
        call.args.iter().find_map(|&arg| {
            let inner = self.value(expr.with(arg));
            let router = self.router(inner)?;
            router.made_by.map(|_| router.node)
        })
    }

    /// The router for a route that a free function makes in this file: the list that the call
    /// stands in, or else the call itself.
    pub fn router_around(&mut self, framework: &Framework, call: CallSite<'s>) -> RouteNode {
        let facts = self.resolver.facts(call.expr.file);
        let lists = self
            .enclosing_lists
            .get_or_insert_with(|| enclosing_lists(facts));
        let node = match lists.get(&call.expr.id) {
            Some(&list) => call.expr.with(list).node(),
            None => call.expr.node(),
        };
        if self.record_router(framework, node, "", RouterRole::Child) {
            self.mount_on_module(framework, node);
        }
        node
    }

    /// Makes a router part of its module's routes, unless it is mounted elsewhere.
    pub fn mount_on_module(&mut self, framework: &Framework, router: RouteNode) {
        let module = node_of(DefRef::top_of(router.file));
        self.record_router(framework, module, "", RouterRole::App);
        self.record_mount(framework, module, "", router, RouteStepFlags::WEAK);
    }

    /// Records the routers that a call passes to parameters which are declared as routers. The
    /// receiver of a C# extension method is such a parameter too.
    pub fn trace_typed_router_arguments(&mut self, call: CallSite<'s>) -> Option<()> {
        self.resolver.start_reference();
        let (_, args) = self.resolver.call_parts(call.expr.file, call.expr.id)?;
        let hits = self.resolver.callee_hits(call.callee.id, args);
        let [hit @ Hit::Bound { access, .. }] = *hits else {
            return None;
        };
        let function = hit.definition()?;
        let facts = self.resolver.facts(function.file);
        let params = self.resolver.params_of(function);
        let has_receiver = access == Access::Instance && params.first().is_some_and(is_receiver);

        let receiver = has_receiver.then_some(call.receiver.id);
        let given = receiver.into_iter().chain(call.args.iter().copied());
        for (index, (param, arg)) in params.iter().zip(given).enumerate() {
            if self
                .route_calls
                .is_router_type(facts.name(facts.last_name(param.ty)))
            {
                self.for_each_outcome(|tracer| {
                    let router = tracer.router_of_expr(call.expr.with(arg))?;
                    tracer.record_flow(&Framework::PLAIN, router.node, function, index);
                    Some(())
                });
            }
        }
        Some(())
    }

    /// Records the routers that this file puts into fields and variables which are declared as
    /// routers: `Server{api: group}` or `server.api = group`.
    pub fn trace_stored_routers(&mut self) {
        let file = self.resolver.file;
        let facts = self.resolver.facts(file);
        let with_routers = self
            .frameworks
            .iter()
            .filter(|framework| !framework.routers.is_empty());
        let mut packages = with_routers.flat_map(|framework| framework.packages);
        let is_imported = |package: &&str| {
            let mut imports = facts.imports.iter();
            imports.any(|import| facts.text(import.specifier).starts_with(package))
        };
        if !packages.any(is_imported) {
            return;
        }

        self.source = DefId::FILE;
        for id in (0..facts.expr_count()).map(ExprId::at) {
            let here = ExprRef::new(file, id);
            match facts.expr(id) {
                Expr::Assigned { target, value } => {
                    self.store_router(here.with(target), here.with(value));
                }
                // A literal's field is lowered as a member of the literal.
                Expr::Member { base, name, .. } => {
                    let Expr::New { args, .. } = facts.expr(base) else {
                        continue;
                    };
                    for &arg in facts.list(args) {
                        if matches!(facts.expr(arg), Expr::Keyword { name: own, .. } if own == name)
                        {
                            self.store_router(here, here.with(arg));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn store_router(&mut self, target: ExprRef, value: ExprRef) -> Option<()> {
        self.resolver.start_reference();
        let [Hit::Bound { file, binding, .. }] = *self.hits(target) else {
            return None;
        };
        let facts = self.resolver.facts(file);
        if !self
            .route_calls
            .is_router_type(facts.name(facts.last_name(binding.ty)))
        {
            return None;
        }
        // The written type stands for the field, so it cannot tell `open, closed *Group` apart.
        let mut siblings = facts.def(binding.scope).bindings.of(facts.bindings).iter();
        if siblings.any(|other| other.ty == binding.ty && other.key != binding.key) {
            return None;
        }
        let holder = ExprRef::new(file, binding.ty).node();
        self.for_each_outcome(|tracer| {
            let router = tracer.router_of_expr(value)?;
            tracer.record_flow_into(&Framework::PLAIN, router.node, holder);
            Some(())
        });
        Some(())
    }

    /// Records that the argument at `position` is a router, if it is one and goes to a function
    /// or a constructor of the repository.
    pub fn trace_router_argument(&mut self, call: CallSite<'s>, position: usize) -> Option<()> {
        let arg = call.arg(position)?;
        let value = self.value(arg);
        let router = self.router(value)?;

        let Value::Def(mut function) = self.value(call.callee) else {
            return None;
        };
        if self.resolver.kind(function) == Kind::Class {
            let constructors = self
                .resolver
                .constructor(arg.file, Ty::Instance(function, &[]));
            function = constructors.first()?.definition()?;
        }
        if self.resolver.is_in_stub(function) {
            return None;
        }

        let caller_facts = self.resolver.facts(arg.file);
        let callee_facts = self.resolver.facts(function.file);
        let params = self.resolver.params_of(function);
        let index = match caller_facts.expr(arg.id) {
            Expr::Keyword { name, .. } => {
                let name = caller_facts.name(name);
                params
                    .iter()
                    .position(|param| callee_facts.name(param.name) == name)?
            }
            _ if params.first()?.flags.contains(ParamFlags::RECEIVER) => position + 1,
            _ => position,
        };
        self.record_flow(&Framework::PLAIN, router.node, function, index);
        Some(())
    }
}

/// The list or tuple that each item in a file stands in.
fn enclosing_lists(facts: &Facts) -> FxHashMap<ExprId, ExprId> {
    let mut lists = FxHashMap::default();
    for id in (0..facts.expr_count()).map(ExprId::at) {
        if let Expr::List(items) | Expr::Tuple(items) = facts.expr(id) {
            lists.extend(facts.list(items).iter().map(|&item| (item, id)));
        }
    }
    lists
}
