//! Finds the handler in `log(auth(list))`, where parameters have declared types.
//!
//! Following the value would end in the outermost middleware, so this reads the calls as they are
//! written. A function that wraps no handler, and returns one, is the handler itself.

use super::steps::node_of;
use super::tracer::{CallSite, ExprRef, Tracer};
use super::values::Value;
use crate::engine::bindings::is_receiver;
use crate::engine::ty::{DefRef, Hit, Ty};
use foreword_grammars::framework::{Arg, Position};
use foreword_graph::Kind;
use foreword_graph::facts::{Expr, Name, Space};
use foreword_graph::routes::RouteNode;

/// The method by which a Go value serves requests.
const SERVING_METHOD: Name = Name::new("ServeHTTP");

/// A handler has a parameter whose type's name ends in one of these.
const REQUEST_TYPES: [&str; 3] = ["ResponseWriter", "Request", "Context"];

/// The argument as it is written, if it is given by position.
pub fn written_argument(call: CallSite, wanted: Arg) -> Option<ExprRef> {
    match wanted.position {
        Position::At(index) => call.arg(index),
        _ => call.last_arg(),
    }
}

impl<'s> Tracer<'_, 's> {
    /// The handler among the arguments of a call that registers a route, in Go and C#.
    pub fn written_handler(&mut self, call: CallSite<'s>, handler: Arg) -> Option<RouteNode> {
        self.resolver.packaged?;
        let function = self.wrapped_handler(written_argument(call, handler)?, false)?;
        let def = self.resolver.def(function);
        Some(node_of(match def.kind {
            Kind::Closure => function.with(def.owner),
            _ => function,
        }))
    }

    /// What `is_argument` of another call may be anything, and has to look like a handler.
    fn wrapped_handler(&mut self, expr: ExprRef, is_argument: bool) -> Option<DefRef> {
        self.spend()?;
        let expr = self.written_value(expr);
        let call = self.call_at(expr);
        if let Some(call) = call {
            let mut args = self.wrapped_arguments(call).into_iter();
            if let Some(wrapped) = args.find_map(|arg| self.wrapped_handler(arg, true)) {
                return Some(wrapped);
            }
        }

        if let Ty::Function { function, .. } = self.type_of(expr)
            && self.resolver.kind(function) != Kind::Signature
        {
            let is_handler = !is_argument || self.takes_request(function);
            return (is_handler && !self.resolver.is_in_stub(function)).then_some(function);
        }
        if let Some(method) = self.serving_method(expr) {
            return Some(method);
        }

        let maker = self.own_callee(call?)?;
        let facts = self.resolver.facts(maker.file);
        if is_argument && !may_name_handler(facts.text(facts.last_name(facts.def(maker.def).ty))) {
            return None;
        }
        match self.value(expr) {
            Value::Expr(made) if self.is_literal(made) => self.serving_method(made).or(Some(maker)),
            _ => Some(maker),
        }
    }

    /// The call that a variable is declared with, or else the expression itself.
    pub fn written_value(&mut self, expr: ExprRef) -> ExprRef {
        if self.call_at(expr).is_none()
            && let [Hit::Bound { file, binding, .. }] = *self.hits(expr)
            && self.call_at(ExprRef::new(file, binding.value)).is_some()
        {
            return ExprRef::new(file, binding.value);
        }
        expr
    }

    /// The arguments of a call that may be handlers which it wraps, the last one first.
    pub fn wrapped_arguments(&mut self, call: CallSite<'s>) -> Vec<ExprRef> {
        if self.is_literal(call.expr) {
            return Vec::new();
        }
        let mut type_names = Vec::new();
        if let Some(callee) = self.own_callee(call) {
            let facts = self.resolver.facts(callee.file);
            let params = self.resolver.params_of(callee).iter();
            let given = params.filter(|param| !is_receiver(param));
            type_names.extend(given.map(|param| facts.text(facts.last_name(param.ty))));
        }
        let positions = (0..call.args.len()).rev();
        positions
            .filter(|&position| {
                type_names
                    .get(position)
                    .is_none_or(|name| may_name_handler(name))
            })
            .filter_map(|position| call.arg(position))
            .collect()
    }

    fn is_literal(&mut self, expr: ExprRef) -> bool {
        matches!(
            self.resolver.facts(expr.file).expr(expr.id),
            Expr::New { .. }
        )
    }

    /// The function of the repository that a call runs.
    fn own_callee(&mut self, call: CallSite<'s>) -> Option<DefRef> {
        let callee = self.hits(call.callee).iter().find_map(Hit::definition)?;
        let is_own = self.resolver.kind(callee).is_function() && !self.resolver.is_in_stub(callee);
        is_own.then_some(callee)
    }

    fn serving_method(&mut self, expr: ExprRef) -> Option<DefRef> {
        let ty = self.type_of(expr);
        let hits = self
            .resolver
            .member(expr.file, ty, SERVING_METHOD, Space::VALUE);
        let method = hits.iter().find_map(Hit::definition)?;
        (!self.resolver.is_in_stub(method)).then_some(method)
    }

    fn takes_request(&mut self, function: DefRef) -> bool {
        let facts = self.resolver.facts(function.file);
        self.resolver.params_of(function).iter().any(|param| {
            let name = facts.text(facts.last_name(param.ty));
            REQUEST_TYPES.iter().any(|ending| name.ends_with(ending))
        })
    }
}

/// Whether a type of this name may be that of handlers. The type of a function has no name.
fn may_name_handler(name: &str) -> bool {
    matches!(name, "" | "any") || name.ends_with("Func") || name.to_lowercase().ends_with("handler")
}
