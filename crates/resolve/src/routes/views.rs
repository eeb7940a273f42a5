//! Classes as handlers, Django's patterns, and the view sets of its REST framework.

use super::actions::method_named;
use super::routers::Found;
use super::values::{Call, Value};
use super::{Said, Tracer};
use crate::ty::{DefRef, Hit, Ty};
use foreword_grammars::framework::{Framework, VERBS, Verb, arg, key};
use foreword_graph::Kind;
use foreword_graph::facts::*;
use foreword_graph::routes::{Node, Sort, StepFlags};

/// The actions of a view set, each with its HTTP method and whether it is about one object.
const ACTIONS: [(&str, &str, bool); 6] = [
    ("list", "GET", false),
    ("create", "POST", false),
    ("retrieve", "GET", true),
    ("update", "PUT", true),
    ("partial_update", "PATCH", true),
    ("destroy", "DELETE", true),
];

impl<'s> Tracer<'_, 's> {
    /// The class that a value is, or whose `as_view()` it is or wraps.
    pub(super) fn view_class(&mut self, value: Value<'s>) -> Option<DefRef> {
        self.spend()?;
        match value {
            Value::Def(class) => (self.session.kind(class) == Kind::Class).then_some(class),
            Value::Expr(file, id)
                if self
                    .session
                    .family
                    .id
                    .eq(&foreword_grammars::family::FamilyId::Python) =>
            {
                let call = self.call_at(file, id)?;
                let inner = self.value(
                    file,
                    if call.name.text == "as_view" {
                        call.receiver
                    } else {
                        *call.args.first()?
                    },
                );
                self.view_class(inner)
            }
            _ => None,
        }
    }

    /// The method of a class that has this name, or the class if the framework gives it one.
    fn class_handler(
        &mut self,
        framework: &Framework,
        class: DefRef,
        name: &'static str,
    ) -> Option<Node> {
        let own = self.session.member(
            class.file,
            Ty::Instance(class, &[]),
            Name::new(name),
            Space::VALUE,
        );
        let gives_it = |base: &Ty| matches!(base, Ty::Library(base) if inherited(framework, base.path).any(|given| given == name));
        let handler = own.iter().find_map(Hit::place).or_else(|| {
            self.session
                .ancestors(class)
                .iter()
                .any(gives_it)
                .then_some(class)
        })?;
        Some(Node::of_def(handler.file, handler.def))
    }

    pub(super) fn class_handlers(
        &mut self,
        framework: &Framework,
        class: DefRef,
    ) -> Vec<(String, Node)> {
        VERBS
            .split(' ')
            .filter_map(|verb| {
                Some((
                    method_named(verb)?,
                    self.class_handler(framework, class, verb)?,
                ))
            })
            .collect()
    }

    /// `path(route, view)` or `path(route, include(...))`.
    pub(super) fn pattern(
        &mut self,
        framework: &'static Framework,
        call: Call<'s>,
        node: Node,
        is_regex: bool,
    ) -> Option<()> {
        let mut path = self.prefix(call, arg(0, "route"));
        if is_regex {
            path = without_groups(&path);
        }
        let view = self.argument(call, arg(1, "view"))?;
        let include = match view {
            Value::Expr(file, id) => self.call_at(file, id).filter(|inner| {
                self.library_call(*inner)
                    .is_some_and(|path| framework.exports(path, "include"))
            }),
            _ => None,
        };
        let target = *include
            .unwrap_or(call)
            .args
            .get(usize::from(include.is_none()))?;
        if let Some(child) = self.included(
            include.map_or(call.file, |include| include.file),
            target,
            include.is_some(),
        ) {
            self.mount(framework, node, &path, child, StepFlags::empty());
            return Some(());
        }
        let mut endpoints = match self.view_class(view) {
            Some(class) => Some(self.class_handlers(framework, class))
                .filter(|all| !all.is_empty())
                .unwrap_or(vec![("*".to_owned(), Node::of_def(class.file, class.def))]),
            None => Vec::new(),
        };
        if endpoints.is_empty() {
            let (handler, function) = (self.handler(view), self.function(view));
            let methods = function.and_then(|function| self.allowed_methods(framework, function));
            endpoints.extend(
                methods
                    .unwrap_or(vec!["*".to_owned()])
                    .into_iter()
                    .map(|method| (method, handler)),
            );
        }
        for (method, other) in endpoints {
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
        Some(())
    }

    /// What a pattern includes: `router.urls`, or with `include` a module, a list or a pair.
    fn included(
        &mut self,
        file: foreword_graph::FileId,
        id: ExprId,
        is_include: bool,
    ) -> Option<Value<'s>> {
        let facts = self.session.facts(file);
        match facts.expr(id) {
            Expr::Tuple(pair) if is_include && facts.list(pair).len() == 2 => {
                self.included(file, facts.list(pair)[0], true)
            }
            Expr::Member { base, name, .. }
                if facts.text(name) == "urls"
                    && !matches!(self.session.eval(file, id), Ty::Module(_)) =>
            {
                Some(self.value(file, base))
            }
            _ => is_include.then(|| self.value(file, id)),
        }
    }

    /// The methods to which the decorators of a view function limit it.
    fn allowed_methods(&mut self, framework: &Framework, function: DefRef) -> Option<Vec<String>> {
        let facts = self.session.facts(function.file);
        facts
            .list(facts.def(function.def).decorators)
            .iter()
            .find_map(|&decorator| {
                let call = self.call_at(function.file, decorator);
                let Value::Library(library) =
                    self.value(function.file, call.map_or(decorator, |call| call.callee))
                else {
                    return None;
                };
                let listing = call
                    .filter(|_| framework.exports(library.path, "api_view require_http_methods"));
                let given = listing.and_then(|call| {
                    self.given_methods(call, Verb::Given(arg(0, "http_method_names"), "*"))
                });
                given
                    .or(Some(
                        inherited(framework, library.path)
                            .filter_map(method_named)
                            .collect(),
                    ))
                    .filter(|methods| !methods.is_empty())
            })
    }

    /// `router.register(prefix, ViewSet)`.
    pub(super) fn view_set(
        &mut self,
        framework: &'static Framework,
        call: Call<'s>,
        router: &Found<'s>,
    ) -> Option<()> {
        let class = self.argument(call, arg(1, "viewset"))?;
        let (class, node) = (self.view_class(class)?, router.node);
        router
            .framework
            .map(|_| self.attach_to_module(node, framework))?;
        let prefix = without_groups(&self.prefix(call, arg(0, "prefix")));
        let has_slash = router
            .made_by
            .is_none_or(|made_by| self.prefix(made_by, key("trailing_slash")) != "False");
        let add = |this: &mut Self, method: &str, is_detail: bool, end: &str, other: Node| {
            let parts = [&*prefix, if is_detail { "<pk>" } else { "" }, end];
            let mut path = parts
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join("/");
            path.extend((has_slash && !path.is_empty()).then_some('/'));
            this.say(
                Sort::Route,
                framework,
                Said {
                    node,
                    other,
                    method,
                    path: &path,
                    ..Said::default()
                },
            );
        };
        for (name, method, is_detail) in ACTIONS {
            self.class_handler(framework, class, name)
                .into_iter()
                .for_each(|handler| add(self, method, is_detail, "", handler));
        }
        let bases = self.session.ancestors(class).iter().filter_map(|base| {
            if let Ty::Instance(base, _) = base {
                Some(*base)
            } else {
                None
            }
        });
        for owner in [class].into_iter().chain(bases) {
            let facts = self.session.facts(owner.file);
            for id in facts
                .def(owner.def)
                .bindings
                .of(facts.bindings)
                .iter()
                .filter_map(|member| member.def.get())
            {
                for &decorator in facts.list(facts.def(id).decorators) {
                    let is_action = |call: &Call<'s>, this: &mut Self| {
                        this.library_call(*call)
                            .is_some_and(|path| framework.exports(path, "action"))
                    };
                    let Some(action) = self
                        .call_at(owner.file, decorator)
                        .filter(|call| is_action(call, self))
                    else {
                        continue;
                    };
                    let is_detail = self.prefix(action, arg(1, "detail")) == "True";
                    let end = Some(without_groups(&self.prefix(action, key("url_path"))))
                        .filter(|end| !end.is_empty());
                    for method in self
                        .given_methods(action, Verb::Given(arg(0, "methods"), "GET"))
                        .unwrap_or(vec!["GET".to_owned()])
                    {
                        add(
                            self,
                            &method,
                            is_detail,
                            end.as_deref().unwrap_or(facts.text(facts.def(id).name)),
                            Node::of_def(owner.file, id),
                        );
                    }
                }
            }
        }
        Some(())
    }
}

fn inherited<'f>(
    framework: &'f Framework,
    path: &'f str,
) -> impl Iterator<Item = &'static str> + 'f {
    framework
        .inherited
        .iter()
        .filter(move |(names, _)| framework.exports(path, names))
        .flat_map(|(_, given)| given.split(' '))
}

/// A regular expression as a path: `^carts/(?P<id>\d+)/$` is `carts/<id>/`.
fn without_groups(regex: &str) -> String {
    let (mut path, mut depth, mut is_escaped) = (String::new(), 0_usize, false);
    let regex = regex
        .trim_start_matches('^')
        .trim_end_matches('$')
        .trim_end_matches("\\Z");
    let regex = regex
        .strip_suffix('?')
        .filter(|rest| rest.ends_with('/'))
        .unwrap_or(regex);
    for (at, letter) in regex.char_indices() {
        match letter {
            _ if std::mem::take(&mut is_escaped) => path.extend((depth == 0).then_some(letter)),
            '\\' => is_escaped = true,
            '(' => {
                let name = regex[at..]
                    .strip_prefix("(?P<")
                    .and_then(|rest| rest.split('>').next());
                path.extend((depth == 0).then(|| format!("<{}>", name.unwrap_or("_"))));
                depth += 1;
            }
            ')' => depth = depth.saturating_sub(1),
            _ => path.extend((depth == 0).then_some(letter)),
        }
    }
    path
}
