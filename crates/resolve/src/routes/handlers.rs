//! Finds the function or the class that handles a route.

use super::http_methods::{default_method, each_method, http_method};
use super::steps::{Endpoint, node_of};
use super::tracer::{CallSite, Tracer};
use super::values::Value;
use crate::engine::ty::{DefRef, Hit, Ty};
use foreword_grammars::framework::{Arg, Framework, Position, VERBS, Verb};
use foreword_graph::Kind;
use foreword_graph::facts::{Expr, ExprId, Name, Space};
use foreword_graph::routes::RouteNode;

/// How many expressions after a decorator's are searched for the call that applies it.
const MAX_DISTANCE_TO_APPLICATION: usize = 16;

/// The export that stands for a file which is given as a handler.
const DEFAULT_EXPORT: Name = Name::new("default");

/// The method that gives a function with its receiver fixed.
const BINDING_METHOD: &str = "bind";

impl<'s> Tracer<'_, 's> {
    /// Each HTTP method of a call that registers a route, with its handler. None if the call
    /// neither has a handler nor decorates one.
    pub fn endpoints(
        &mut self,
        framework: &Framework,
        call: CallSite<'s>,
        verb: Verb,
        handler_arg: Arg,
    ) -> Option<Vec<Endpoint>> {
        let methods = self.given_methods(call, verb);

        let handler = match self.argument(call, handler_arg) {
            Some(value) => match self.view_class(value) {
                Some(class) => {
                    let mut endpoints = self.class_endpoints(framework, class);
                    if let Some(methods) = &methods {
                        endpoints.retain(|endpoint| methods.contains(&endpoint.method));
                    }
                    if !endpoints.is_empty() {
                        return Some(endpoints);
                    }
                    Some(node_of(class))
                }
                None => self
                    .written_handler(call, handler_arg)
                    .or_else(|| self.variable_or_handler(call, handler_arg, value)),
            },
            None if self.decorates_source(call) => {
                Some(RouteNode::of_def(call.expr.file, self.source))
            }
            None => {
                let decorated = self.decorated_by_call(call)?;
                self.handler(decorated)
            }
        };

        let methods = methods.unwrap_or_else(|| vec![default_method(verb).to_owned()]);
        Some(each_method(methods, handler))
    }

    fn decorates_source(&mut self, call: CallSite<'s>) -> bool {
        let facts = self.resolver.facts(call.expr.file);
        facts
            .list(facts.def(self.source).decorators)
            .contains(&call.expr.id)
    }

    /// `handler` in `app.get("/x")(handler)`.
    fn decorated_by_call(&mut self, decorator: CallSite<'s>) -> Option<Value<'s>> {
        if !self.resolver.semantics.applies_decorators_by_call() {
            return None;
        }
        // A call is stored after its callee and its arguments.
        let facts = self.resolver.facts(decorator.expr.file);
        let application = (decorator.expr.id.index()..facts.expr_count())
            .take(MAX_DISTANCE_TO_APPLICATION)
            .map(ExprId::at)
            .find(|&id| matches!(facts.expr(id), Expr::Call { callee, .. } if callee == decorator.expr.id))?;

        let handler = self.call_at(decorator.expr.with(application))?.arg(0)?;
        Some(self.value(handler))
    }

    /// The handler of a route. If that is a closure which a variable holds, perhaps wrapped, the
    /// variable is the symbol that callers know.
    fn variable_or_handler(
        &mut self,
        call: CallSite<'s>,
        handler_arg: Arg,
        value: Value<'s>,
    ) -> Option<RouteNode> {
        if self.function_symbol(value).is_none()
            && matches!(handler_arg.position, Position::Last | Position::LastOrOnly)
            && let Some(last) = call.last_arg()
            && let Some(variable) = self.hits(last).first().and_then(Hit::definition)
            && !self.resolver.is_in_stub(variable)
        {
            return Some(node_of(variable));
        }
        self.handler(value)
    }

    /// The symbol of a handler. A closure has that of the definition around it.
    pub fn handler(&mut self, value: Value<'s>) -> Option<RouteNode> {
        let function = self.function(value)?;
        let def = self.resolver.def(function);
        let symbol = if def.kind.is_symbol() {
            function
        } else {
            function.with(def.owner)
        };
        Some(node_of(symbol))
    }

    /// The function behind a value, unless it is a closure.
    pub fn function_symbol(&mut self, value: Value<'s>) -> Option<DefRef> {
        let function = self.function(value)?;
        self.resolver.kind(function).is_symbol().then_some(function)
    }

    /// The function of the repository that a value is, or that it wraps or binds.
    pub fn function(&mut self, value: Value<'s>) -> Option<DefRef> {
        self.spend()?;
        match value {
            Value::Def(module) if self.resolver.kind(module) == Kind::File => {
                let exported = self.exported_by_default(module)?;
                self.function(exported)
            }
            Value::Def(function) => {
                let is_own_function = self.resolver.kind(function).is_function()
                    && !self.resolver.is_in_stub(function);
                is_own_function.then_some(function)
            }
            Value::Expr(expr) => {
                let call = self.call_at(expr)?;
                let wrapped = if call.name.text == BINDING_METHOD {
                    &[call.receiver.id]
                } else {
                    call.args
                };
                wrapped.iter().find_map(|&inner| {
                    let inner = self.value(expr.with(inner));
                    self.function(inner)
                })
            }
            _ => None,
        }
    }

    /// What a module that is given as a value stands for. Any other value stands for itself.
    pub fn default_export(&mut self, value: Value<'s>) -> Value<'s> {
        match value {
            Value::Def(module) if self.resolver.kind(module) == Kind::File => {
                self.exported_by_default(module).unwrap_or(value)
            }
            _ => value,
        }
    }

    fn exported_by_default(&mut self, module: DefRef) -> Option<Value<'s>> {
        let exports = self.resolver.export(module, DEFAULT_EXPORT, Space::VALUE);
        self.follow_hit(*exports.first()?)
    }

    /// The class that a value is, or that it turns into a handler, perhaps inside wrappers.
    pub fn view_class(&mut self, value: Value<'s>) -> Option<DefRef> {
        self.spend()?;
        match value {
            Value::Def(class) => (self.resolver.kind(class) == Kind::Class).then_some(class),
            Value::Expr(expr) => {
                let view_method = self.resolver.semantics.view_method()?;
                let call = self.call_at(expr)?;
                let inner = if call.name.text == view_method {
                    call.receiver
                } else {
                    call.arg(0)?
                };
                let inner = self.value(inner);
                self.view_class(inner)
            }
            _ => None,
        }
    }

    /// The HTTP methods that a class handles with methods named after them.
    pub fn class_endpoints(&mut self, framework: &Framework, class: DefRef) -> Vec<Endpoint> {
        let mut endpoints = Vec::new();
        for verb in VERBS {
            if let Some(method) = http_method(verb)
                && let Some(handler) = self.class_handler(framework, class, verb)
            {
                endpoints.push(Endpoint {
                    method,
                    handler: Some(handler),
                });
            }
        }
        endpoints
    }

    /// The method of a class that has this name, or the class if it inherits one from the framework.
    pub fn class_handler(
        &mut self,
        framework: &Framework,
        class: DefRef,
        name: &'static str,
    ) -> Option<RouteNode> {
        let instance = Ty::Instance(class, &[]);
        let hits = self
            .resolver
            .member(class.file, instance, Name::new(name), Space::VALUE);
        if let Some(method) = hits.iter().find_map(Hit::definition) {
            return Some(node_of(method));
        }

        let is_inherited = self
            .resolver
            .ancestors(class)
            .iter()
            .any(|base| match base {
                Ty::Library(base) => {
                    inherited_names(framework, base.path).any(|given| given == name)
                }
                _ => false,
            });
        is_inherited.then(|| node_of(class))
    }
}

/// The HTTP methods, or actions, that the framework's class or decorator at `path` gives a view.
pub fn inherited_names(framework: &Framework, path: &str) -> impl Iterator<Item = &'static str> {
    framework
        .inherited
        .iter()
        .filter(move |(names, _)| framework.exports(path, names))
        .flat_map(|(_, given)| given.iter().copied())
}
