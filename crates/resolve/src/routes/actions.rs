//! Applies what a framework's data says of a call, a decorator or a file's path.

use super::routers::Found;
use super::values::{Call, Value};
use super::{Said, Tracer};
use crate::ty::DefRef;
use foreword_grammars::framework::{Action, Arg, Framework, VERBS, Verb};
use foreword_graph::Kind;
use foreword_graph::facts::*;
use foreword_graph::routes::{Node, Sort, StepFlags, UNKNOWN_PART, append};

impl<'s> Tracer<'_, 's> {
    pub(super) fn registration(&mut self, call: Call<'s>) -> Option<()> {
        if let Some(path) = self.library_call(call) {
            for framework in self.session.family.frameworks {
                for (_, action) in framework
                    .functions
                    .iter()
                    .filter(|(names, _)| framework.exports(path, names))
                {
                    let node = if framework.is_client {
                        Node::default()
                    } else {
                        self.list_around(call.id, framework)
                    };
                    let list = Found {
                        node,
                        framework: Some(framework),
                        made_by: None,
                        prefix: String::new(),
                        is_branch: false,
                    };
                    self.apply(framework, *action, call, &list);
                }
            }
            return None;
        }
        let router = self.receiver(call.file, call.receiver.get()?)?;
        let mut done: Option<&str> = None;
        for (framework, action) in self.actions(&router, call.name.text) {
            // Of a method's several forms, the first that fits is meant.
            if done != Some(framework.name)
                && self.apply(framework, action, call, &router).is_some()
            {
                done = Some(framework.name);
            }
        }
        None
    }

    fn apply(
        &mut self,
        framework: &'static Framework,
        action: Action,
        call: Call<'s>,
        router: &Found<'s>,
    ) -> Option<()> {
        let node = router.node;
        match action {
            Action::Route { verb, path, .. } if framework.is_client => {
                self.request(framework, call, verb, path, &router.prefix)?
            }
            Action::Route {
                verb,
                path,
                handler,
            } => {
                let (mut paths, mut handler) = (self.paths(call, path), handler);
                if router.is_branch && paths.iter().all(|path| path == UNKNOWN_PART) {
                    (paths, handler) = (
                        vec![String::new()],
                        Arg {
                            position: call.args.len() - 1,
                            ..handler
                        },
                    );
                }
                // On what may be no router, only a path that is spelt out makes a route.
                paths.retain(|path| router.framework.is_some() || path.contains('/'));
                let endpoints = self.endpoints(framework, call, verb, handler)?;
                for (path, (method, other)) in paths
                    .iter()
                    .flat_map(|path| endpoints.iter().map(move |endpoint| (path, endpoint)))
                {
                    if path != UNKNOWN_PART || *other != Node::default() {
                        self.say(
                            Sort::Route,
                            framework,
                            Said {
                                node,
                                other: *other,
                                method,
                                path,
                                ..Said::default()
                            },
                        );
                    }
                }
            }
            Action::Chain { path, chain } => {
                let chain = self.argument(call, chain)?;
                let path = self.prefix(call, path);
                for (method, other) in self.method_chain(chain) {
                    self.say(
                        Sort::Route,
                        framework,
                        Said {
                            node,
                            other,
                            method: &method,
                            path: &path,
                            ..Said::default()
                        },
                    );
                }
            }
            Action::Mount { prefix, child } | Action::Remount { prefix, child } => {
                let child = self.argument(call, child)?;
                let given = self
                    .argument(call, prefix)
                    .filter(|&prefix| !self.is_middleware(prefix));
                let replaces = matches!(action, Action::Remount { .. }) && given.is_some();
                let paths = given.map_or(vec![String::new()], |given| self.texts(given));
                for path in paths {
                    self.mount(
                        framework,
                        node,
                        &path,
                        child,
                        if replaces {
                            StepFlags::REPLACES
                        } else {
                            StepFlags::empty()
                        },
                    );
                }
            }
            Action::Plugin { prefix, function } => {
                let function = self.argument(call, function)?;
                let function = self.function(function)?;
                let (branch, path) = (Node::of_expr(call.file, call.id), self.prefix(call, prefix));
                self.describe(branch, framework, "", false);
                self.say(
                    Sort::Mount,
                    framework,
                    Said {
                        node,
                        other: branch,
                        path: &path,
                        ..Said::default()
                    },
                );
                self.say(
                    Sort::Flow,
                    framework,
                    Said {
                        node: branch,
                        other: Node::of_parameter(function.file, function.def, 0),
                        ..Said::default()
                    },
                );
            }
            Action::Base { prefix } => {
                let path = self.prefix(call, prefix);
                self.say(
                    Sort::Base,
                    framework,
                    Said {
                        path: &path,
                        ..Said::default()
                    },
                );
            }
            Action::Branch { .. } => {}
            Action::Pattern { is_regex } => self.pattern(framework, call, node, is_regex)?,
            Action::ViewSet => self.view_set(framework, call, router)?,
        }
        Some(())
    }

    /// Whether what stands where a prefix may is a function, or a library's call that makes one.
    fn is_middleware(&mut self, value: Value<'s>) -> bool {
        match value {
            Value::Def(_) => true,
            Value::Expr(file, id) => {
                self.session
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::TypeScript)
                    && self.call_at(file, id).is_some()
            }
            _ => false,
        }
    }

    fn texts(&mut self, value: Value<'s>) -> Vec<String> {
        self.one_or_many(value)
            .into_iter()
            .map(|value| self.text(value))
            .collect()
    }

    pub(super) fn paths(&mut self, call: Call<'s>, path: Arg) -> Vec<String> {
        self.argument(call, path)
            .map_or(vec![String::new()], |paths| self.texts(paths))
    }

    /// The HTTP methods that a call spells out, if it does.
    pub(super) fn given_methods(&mut self, call: Call<'s>, verb: Verb) -> Option<Vec<String>> {
        let names = match verb {
            Verb::Named => vec![call.name.text.to_owned()],
            Verb::Fixed(method) => return Some(vec![method.to_owned()]),
            Verb::Given(arg, _) => {
                let given = self.argument(call, arg)?;
                let name = |this: &mut Self, value| match value {
                    Value::Library(constant) => constant.last_name().to_owned(),
                    _ => this.text(value),
                };
                self.one_or_many(given)
                    .into_iter()
                    .map(|value| name(self, value))
                    .collect()
            }
        };
        Some(
            names
                .iter()
                .map(|name| method_named(name).unwrap_or("*".to_owned()))
                .collect(),
        )
    }

    /// Each HTTP method of a registration, with its handler.
    fn endpoints(
        &mut self,
        framework: &Framework,
        call: Call<'s>,
        verb: Verb,
        handler: Arg,
    ) -> Option<Vec<(String, Node)>> {
        let methods = self.given_methods(call, verb);
        let facts = self.session.facts(call.file);
        let handler = match self.argument(call, handler) {
            Some(value) if let Some(class) = self.view_class(value) => {
                let mut own = self.class_handlers(framework, class);
                own.retain(|(method, _)| {
                    methods
                        .as_ref()
                        .is_none_or(|methods| methods.contains(method))
                });
                if !own.is_empty() {
                    return Some(own);
                }
                Node::of_def(class.file, class.def)
            }
            Some(value) => self.variable_or_handler(call, handler, value),
            None if facts
                .list(facts.def(self.source).decorators)
                .contains(&call.id) =>
            {
                Node::of_def(call.file, self.source)
            }
            // `app.get("/x")(handler)`.
            None if self
                .session
                .family
                .id
                .eq(&foreword_grammars::family::FamilyId::Python) =>
            {
                self.applied_to(call)?
            }
            None => return None,
        };
        let default = if let Verb::Given(_, default) = verb {
            default
        } else {
            "*"
        };
        Some(
            methods
                .unwrap_or(vec![default.to_owned()])
                .into_iter()
                .map(|method| (method, handler))
                .collect(),
        )
    }

    fn applied_to(&mut self, decorator: Call<'s>) -> Option<Node> {
        let facts = self.session.facts(decorator.file);
        let later = (decorator.id.index()..facts.expr_count())
            .take(16)
            .map(ExprId::at);
        let outer = later.into_iter().find(
            |&id| matches!(facts.expr(id), Expr::Call { callee, .. } if callee == decorator.id),
        )?;
        let outer = self.call_at(decorator.file, outer)?;
        let handler = self.value(outer.file, *outer.args.first()?);
        Some(self.handler(handler))
    }

    /// A variable that holds a wrapped closure is the symbol which callers know.
    fn variable_or_handler(&mut self, call: Call<'s>, arg: Arg, value: Value<'s>) -> Node {
        let function = self
            .function(value)
            .filter(|&function| self.session.kind(function).is_symbol());
        let named = call
            .args
            .last()
            .filter(|_| function.is_none() && arg.position == Arg::LAST)
            .and_then(|&last| self.session.hits(call.file, last).first()?.place());
        match named.filter(|&place| !self.session.world.is_stub(place.file)) {
            Some(variable) => Node::of_def(variable.file, variable.def),
            None => self.handler(value),
        }
    }

    /// The symbol of a handler. A closure has that of the definition around it.
    pub(super) fn handler(&mut self, value: Value<'s>) -> Node {
        self.function(value).map_or(Node::default(), |function| {
            let def = self.session.def(function);
            Node::of_def(
                function.file,
                if def.kind.is_symbol() {
                    function.def
                } else {
                    def.owner
                },
            )
        })
    }

    /// The function that a value is, or that it wraps or binds.
    pub(super) fn function(&mut self, value: Value<'s>) -> Option<DefRef> {
        self.spend()?;
        match value {
            Value::Def(module) if self.session.kind(module) == Kind::File => {
                let default = *self
                    .session
                    .export(module, Name::new("default"), Space::VALUE)
                    .first()?;
                let value = self.of_hit(default)?;
                self.function(value)
            }
            Value::Def(function) => (self.session.kind(function).is_function()
                && !self.session.world.is_stub(function.file))
            .then_some(function),
            Value::Expr(file, id) => {
                let call = self.call_at(file, id)?;
                let wrapped = if call.name.text == "bind" {
                    &[call.receiver][..]
                } else {
                    call.args
                };
                wrapped.iter().find_map(|&inner| {
                    let inner = self.value(file, inner);
                    self.function(inner)
                })
            }
            _ => None,
        }
    }

    /// Reads `get(list).post(add)`, `on(MethodFilter::GET, list)` or `web::get().to(list)`.
    fn method_chain(&mut self, mut value: Value<'s>) -> Vec<(String, Node)> {
        let (mut endpoints, mut waiting) = (Vec::new(), None);
        while let Value::Expr(file, id) = value
            && let Some(call) = self.call_at(file, id)
        {
            let name = call.name.text.trim_end_matches("_service");
            let method = match name {
                "on" | "method" => self
                    .given_methods(
                        call,
                        Verb::Given(
                            Arg {
                                position: 0,
                                ..Arg::NONE
                            },
                            "*",
                        ),
                    )
                    .and_then(|mut all| all.pop()),
                "any" => Some("*".to_owned()),
                _ => method_named(name),
            };
            let handler = call
                .args
                .last()
                .filter(|_| name != "method")
                .map(|&last| self.value(file, last));
            match (method, handler) {
                (Some(method), Some(handler)) => endpoints.push((method, self.handler(handler))),
                (Some(method), None) => {
                    endpoints.extend(waiting.take().map(|handler| (method, handler)))
                }
                (None, Some(handler)) if name == "to" => waiting = Some(self.handler(handler)),
                _ => {}
            }
            value = self.value(file, call.receiver);
        }
        endpoints.extend(waiting.map(|handler| ("*".to_owned(), handler)));
        endpoints.reverse();
        endpoints
    }

    fn request(
        &mut self,
        framework: &Framework,
        call: Call<'s>,
        verb: Verb,
        path: Arg,
        base: &str,
    ) -> Option<()> {
        let url = self.argument(call, path)?;
        let url = self.text(url);
        // The query follows the first `?` that is not the mark of an unknown part.
        let end = url
            .match_indices('?')
            .find(|&(at, _)| !url[..at].ends_with('{'))
            .map_or(url.len(), |(at, _)| at);
        let url = Some(&url[..end]).filter(|url| url.contains('/'))?;
        let path = if base.is_empty() || url.contains("://") {
            url.to_owned()
        } else {
            append(base, url, true)
        };
        let default = if let Verb::Given(_, default) = verb {
            default
        } else {
            "*"
        };
        let method = self
            .given_methods(call, verb)
            .and_then(|mut all| all.pop())
            .unwrap_or(default.to_owned());
        self.say(
            Sort::Request,
            framework,
            Said {
                method: &method,
                path: &path,
                ..Said::default()
            },
        );
        Some(())
    }
}

pub fn method_named(name: &str) -> Option<String> {
    VERBS
        .split(' ')
        .any(|verb| verb.eq_ignore_ascii_case(name))
        .then(|| name.to_ascii_uppercase())
}
