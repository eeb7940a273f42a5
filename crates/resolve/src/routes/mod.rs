//! Traces what a file does to routers, as the frameworks' data describes it.
//!
//! Types cannot tell two routers apart, so this follows values back to where they are made. The
//! result is a list of steps in the file's links, such as "this router is mounted on that one".
//! The snapshot joins the steps of all files into whole paths.

mod actions;
mod arguments;
pub mod chains;
mod controllers;
mod declared;
mod django;
mod handlers;
mod http_methods;
mod mounts;
mod muxes;
mod nest;
mod routers;
mod rpc;
mod steps;
mod tracer;
mod values;
mod wrappers;

pub use http_methods::http_method;
pub use steps::MAX_STEPS_PER_FILE;
pub use tracer::RouteCalls;

use crate::engine::resolver::Resolver;
use crate::engine::ty::DefRef;
use foreword_graph::facts::{Expr, ExprId, Facts, RefId, Role, TextId};
use foreword_graph::links::FileLinks;
use rustc_hash::FxHashMap;
use tracer::{ExprRef, Tracer};

/// Where parameters need no types, a router is followed into a function only under a name that ends
/// in one of these.
const ROUTER_WORDS: [&str; 9] = [
    "app",
    "api",
    "route",
    "server",
    "blueprint",
    "bp",
    "fastify",
    "cfg",
    "config",
];

/// Adds the steps of the resolver's file to its links.
pub fn trace(resolver: &mut Resolver, route_calls: &RouteCalls, links: &mut FileLinks) {
    let frameworks = resolver.family.frameworks;
    if frameworks.is_empty() {
        return;
    }

    let mut tracer = Tracer::new(resolver, route_calls, links);
    trace_calls(&mut tracer);

    // The remaining steps come from definitions, and take their lines.
    tracer.reference = RefId::NONE;
    if tracer.resolver.packaged.is_some() {
        tracer.trace_stored_routers();
    }
    if frameworks
        .iter()
        .any(|framework| framework.annotated.is_some())
    {
        tracer.trace_controllers();
    } else if frameworks
        .iter()
        .any(|framework| !framework.decorators.is_empty())
    {
        trace_decorators(&mut tracer);
    }
    tracer.for_each_outcome(Tracer::trace_file_routes);
    tracer.trace_base_setting();
    tracer.trace_services();
}

fn trace_calls(tracer: &mut Tracer) {
    let file = tracer.resolver.file;
    let facts = tracer.resolver.facts(file);
    let mut is_router_name = FxHashMap::default();

    for (index, reference) in facts.refs.iter().enumerate() {
        if reference.role != Role::Call {
            continue;
        }
        let Some(call) = tracer.call_at(ExprRef::new(file, reference.expr)) else {
            continue;
        };
        tracer.source = reference.owner;
        tracer.reference = RefId::at(index);
        let has_declared_types = tracer.resolver.packaged.is_some();
        if has_declared_types && tracer.route_calls.has_routers() {
            tracer.trace_typed_router_arguments(call);
        }
        if call.args.is_empty() && !tracer.route_calls.needs_no_arguments(call.name) {
            continue;
        }

        if tracer.route_calls.contains(call.name) {
            tracer.for_each_outcome(|tracer| tracer.trace_call(call));
        }
        if has_declared_types {
            continue;
        }
        for (position, &arg) in call.args.iter().enumerate() {
            let Some(name) = name_of_argument(facts, arg) else {
                continue;
            };
            if *is_router_name
                .entry(name)
                .or_insert_with(|| may_name_router(facts.text(name)))
            {
                tracer.for_each_outcome(|tracer| tracer.trace_router_argument(call, position));
            }
        }
    }
}

fn trace_decorators(tracer: &mut Tracer) {
    let file = tracer.resolver.file;
    let facts = tracer.resolver.facts(file);
    for (id, def) in facts.symbols() {
        tracer.source = id;
        for &decorator in facts.list(def.decorators) {
            tracer.for_each_outcome(|tracer| {
                tracer.trace_decorator(DefRef::new(file, id), decorator)
            });
        }
    }
}

/// The name of the variable or field that is passed, if the argument is one.
fn name_of_argument(facts: &Facts, arg: ExprId) -> Option<TextId> {
    let value = match facts.expr(arg) {
        Expr::Keyword { value, .. } => facts.expr(value),
        positional => positional,
    };
    match value {
        Expr::Name { name, .. } | Expr::Member { name, .. } => Some(name),
        _ => None,
    }
}

/// Whether `name` ends in one of the [`ROUTER_WORDS`], in either case. `routes`, `router` and
/// `application` count as forms of `route` and `app`.
fn may_name_router(name: &str) -> bool {
    let singular = name.trim_end_matches(['s', '_']);
    let stems = [
        Some(singular),
        singular.strip_suffix('r'),
        singular.strip_suffix("lication"),
    ];
    stems.into_iter().flatten().any(|stem| {
        ROUTER_WORDS
            .iter()
            .any(|word| ends_with_ignoring_case(stem, word))
    })
}

fn ends_with_ignoring_case(text: &str, end: &str) -> bool {
    let Some(start) = text.len().checked_sub(end.len()) else {
        return false;
    };
    text.as_bytes()[start..].eq_ignore_ascii_case(end.as_bytes())
}
