//! Tells which router or client a value is.

use super::values::{Call, Value};
use super::{Said, Tracer};
use crate::ty::{DefRef, Hit, Ty};
use foreword_grammars::framework::{Action, Arg, Framework, Router};
use foreword_graph::facts::*;
use foreword_graph::routes::{Node, Sort, StepFlags, UNKNOWN_PART};
use foreword_graph::{FileId, Kind};

#[derive(Clone)]
pub struct Found<'s> {
    pub node: Node,
    /// None for a parameter with no declared type, which counts only if it is given a router.
    pub framework: Option<&'static Framework>,
    /// The call that makes it, if that is known.
    pub made_by: Option<Call<'s>>,
    pub prefix: String,
    /// Whether it stands for one path, so that a route on it needs none.
    pub is_branch: bool,
}

impl<'s> Tracer<'_, 's> {
    /// The router that an expression is, by its origin or else by its type.
    pub(super) fn receiver(&mut self, file: FileId, id: ExprId) -> Option<Found<'s>> {
        let value = self.value(file, id);
        self.router(value)
            .or_else(|| match (value, self.session.eval(file, id)) {
                (Value::Library(_), _) | (_, Ty::Meta(_)) => None,
                (_, ty) => self.typed(Node::of_expr(file, id), ty),
            })
    }

    pub(super) fn router(&mut self, value: Value<'s>) -> Option<Found<'s>> {
        self.spend()?;
        let (file, id) = match value {
            Value::Expr(file, id) => (file, id),
            Value::Declared(file, ty) => {
                let declared = self.session.annotation(file, ty);
                return self.typed(Node::of_expr(file, ty), declared);
            }
            _ => return None,
        };
        if let Expr::Parameter { function, index } = self.session.facts(file).expr(id) {
            return Some(self.parameter(
                DefRef {
                    file,
                    def: function,
                },
                index,
            ));
        }
        let call = self.call_at(file, id)?;
        let class = self.session.eval(file, call.callee);
        let class = self
            .library_call(call)
            .map_or(class, |path| self.session.library(path, false));
        match self.class_of(class) {
            Some((framework, router)) => Some(self.made(call, framework, router)),
            None => self.chained(call),
        }
    }

    fn parameter(&mut self, function: DefRef, index: u32) -> Found<'s> {
        let node = Node::of_parameter(function.file, function.def, index);
        let context = self.session.def(function).context;
        let declared = self
            .session
            .parameter(function, index as usize)
            .or_else(|| match index {
                // A plugin's own type tells that of its first parameter.
                0 if matches!(
                    self.session.facts(function.file).expr(context),
                    Expr::Cast { .. }
                ) =>
                {
                    self.session.eval(function.file, context)
                }
                _ => Ty::Unknown,
            });
        self.typed(node, declared).unwrap_or(Found {
            node,
            framework: None,
            made_by: None,
            prefix: String::new(),
            is_branch: false,
        })
    }

    fn typed(&mut self, node: Node, ty: Ty<'s>) -> Option<Found<'s>> {
        let is_value = |option: &&Ty| !matches!(option, Ty::Library(library) if library.sort != crate::ty::Sort::Instance);
        let (framework, router) = ty
            .options()
            .iter()
            .filter(is_value)
            .find_map(|&option| self.class_of(option))?;
        // Whether a client has a base URL cannot be told from its type.
        let prefix = if framework.is_client && !router.is_app {
            UNKNOWN_PART
        } else {
            ""
        };
        self.describe(node, framework, "", router.is_app);
        Some(Found {
            node,
            framework: Some(framework),
            made_by: None,
            prefix: prefix.to_owned(),
            is_branch: false,
        })
    }

    /// The framework's class that `ty` is, or derives from.
    fn class_of(&mut self, ty: Ty<'s>) -> Option<(&'static Framework, &'static Router)> {
        match ty {
            Ty::Library(library) => self.session.family.frameworks.iter().find_map(|framework| {
                Some((
                    framework,
                    framework
                        .routers
                        .iter()
                        .find(|router| framework.exports(library.path, router.names))?,
                ))
            }),
            Ty::Meta(&Ty::Instance(class, _)) | Ty::Instance(class, _) | Ty::SelfOf(class)
                if self.session.kind(class) == Kind::Class =>
            {
                let outside = self
                    .session
                    .ancestors(class)
                    .iter()
                    .filter(|base| matches!(base, Ty::Library(_)));
                outside.into_iter().find_map(|&base| self.class_of(base))
            }
            _ => None,
        }
    }

    /// The path of the library function that a call names.
    pub(super) fn library_call(&mut self, call: Call<'s>) -> Option<&'s str> {
        match self.session.hits(call.file, call.callee) {
            [Hit::Plain(Ty::Library(library)), ..] => {
                Some(library.path).filter(|_| library.sort == crate::ty::Sort::Item)
            }
            // `Router::new` and the like may also be claimed by a trait for every type.
            [hit, ..]
                if hit
                    .place()
                    .is_some_and(|place| self.session.world.is_stub(place.file)) =>
            {
                match self.session.eval(call.file, call.receiver) {
                    Ty::Library(library) if library.sort == crate::ty::Sort::Item => {
                        Some(library.path)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn made(
        &mut self,
        call: Call<'s>,
        framework: &'static Framework,
        router: &Router,
    ) -> Found<'s> {
        let node = Node::of_expr(call.file, call.id);
        let prefix = self.prefix(call, router.prefix);
        if self.describe(node, framework, &prefix, router.is_app)
            && let Some(routes) = self.argument(call, router.routes)
        {
            self.mount(framework, node, "", routes, StepFlags::empty());
        }
        Found {
            node,
            framework: Some(framework),
            made_by: Some(call),
            prefix,
            is_branch: false,
        }
    }

    pub(super) fn prefix(&mut self, call: Call<'s>, arg: Arg) -> String {
        self.argument(call, arg)
            .map_or(String::new(), |prefix| self.text(prefix))
    }

    /// Says once for this file that `node` is a router, and tells whether that was now.
    pub(super) fn describe(
        &mut self,
        node: Node,
        framework: &Framework,
        path: &str,
        is_app: bool,
    ) -> bool {
        let is_new = !framework.is_client && self.described.insert(node);
        if is_new {
            let flags = if is_app {
                StepFlags::APP
            } else {
                StepFlags::empty()
            };
            self.say(
                Sort::Router,
                framework,
                Said {
                    node,
                    path,
                    flags,
                    ..Said::default()
                },
            );
        }
        is_new
    }

    /// What a method of a router gives: that router, or a branch of it.
    fn chained(&mut self, call: Call<'s>) -> Option<Found<'s>> {
        let value = self.value(call.file, call.receiver);
        // A parameter of no known type may be anything, and so may what its methods give.
        let is_registration = self.session.world.route_calls.contains(&call.name.key);
        let parent = self
            .router(value)
            .filter(|parent| parent.framework.is_some() || is_registration)?;
        for (framework, action) in self.actions(&parent, call.name.text) {
            match action {
                Action::Branch { prefix } => {
                    let (node, path) =
                        (Node::of_expr(call.file, call.id), self.prefix(call, prefix));
                    if parent.framework.is_some() && self.describe(node, framework, "", false) {
                        self.say(
                            Sort::Mount,
                            framework,
                            Said {
                                node: parent.node,
                                other: node,
                                path: &path,
                                ..Said::default()
                            },
                        );
                    }
                    return parent.framework.map(|_| Found {
                        node,
                        is_branch: true,
                        ..parent
                    });
                }
                Action::Route { .. } if framework.is_client => return None,
                _ => {}
            }
        }
        Some(parent)
    }

    /// What a method may do on a router, in each framework that the router may belong to.
    pub(super) fn actions(
        &self,
        router: &Found,
        method: &str,
    ) -> Vec<(&'static Framework, Action)> {
        let fits = |framework: &&Framework| {
            router
                .framework
                .map_or(!framework.is_client, |own| own.name == framework.name)
        };
        let frameworks = self.session.family.frameworks.iter().filter(fits);
        let entries = frameworks.flat_map(|framework| {
            framework
                .methods
                .iter()
                .map(move |entry| (framework, entry))
        });
        entries
            .filter(|(_, (names, _))| names.split(' ').any(|name| name == method))
            .map(|(framework, entry)| (framework, entry.1))
            .collect()
    }

    /// The list that a free function's route stands in, which by default belongs to its module.
    pub(super) fn list_around(&mut self, call: ExprId, framework: &'static Framework) -> Node {
        let (file, facts) = (self.session.file, self.session.facts(self.session.file));
        let lists = self.lists.get_or_insert_with(|| {
            let lists =
                (0..facts.expr_count())
                    .map(ExprId::at)
                    .filter_map(|id| match facts.expr(id) {
                        Expr::List(items) | Expr::Tuple(items) => {
                            Some(facts.list(items).iter().map(move |&item| (item, id)))
                        }
                        _ => None,
                    });
            lists.flatten().collect()
        });
        let node = Node::of_expr(file, lists.get(&call).copied().unwrap_or(call));
        if self.describe(node, framework, "", false) {
            self.attach_to_module(node, framework);
        }
        node
    }

    pub(super) fn attach_to_module(&mut self, other: Node, framework: &Framework) {
        let node = Node::of_def(other.file, DefId::FILE);
        self.describe(node, framework, "", true);
        self.say(
            Sort::Mount,
            framework,
            Said {
                node,
                other,
                flags: StepFlags::WEAK,
                ..Said::default()
            },
        );
    }

    /// Mounts a router, a module's routes, a handler with a route of its own, or a list of such.
    pub(super) fn mount(
        &mut self,
        framework: &Framework,
        node: Node,
        path: &str,
        child: Value<'s>,
        flags: StepFlags,
    ) {
        let mut children = Vec::new();
        if let Value::Expr(file, list) = child
            && self.items(child).is_some()
        {
            children.push(Node::of_expr(file, list));
        }
        for child in self.one_or_many(child) {
            children.extend(match child {
                Value::Def(place) => Some(Node::of_def(place.file, place.def)),
                _ => self.router(child).map(|router| router.node),
            });
        }
        for other in children {
            self.say(
                Sort::Mount,
                framework,
                Said {
                    node,
                    other,
                    path,
                    flags,
                    ..Said::default()
                },
            );
        }
    }

    /// Notes that a router is passed to a function of the repository.
    pub(super) fn flow(&mut self, call: Call<'s>, position: usize) -> Option<()> {
        let value = self.value(call.file, call.args[position]);
        let given = self.router(value).filter(|router| {
            router
                .framework
                .is_none_or(|framework| !framework.is_client)
        })?;
        let Value::Def(mut function) = self.value(call.file, call.callee) else {
            return None;
        };
        let is_class = self.session.kind(function) == Kind::Class;
        if is_class {
            function = self
                .session
                .constructor(call.file, Ty::Instance(function, &[]))
                .first()?
                .place()?;
        }
        let (own, facts) = (
            self.session.facts(call.file),
            self.session.facts(function.file),
        );
        let params = facts.params(facts.def(function.def));
        let index = match own.expr(call.args[position]) {
            Expr::Keyword { name, .. } => params
                .iter()
                .position(|param| facts.name(param.name) == own.name(name))?,
            _ => position + usize::from(params.first()?.flags.contains(ParamFlags::RECEIVER)),
        };
        let other = Node::of_parameter(function.file, function.def, index as u32);
        (!self.session.world.is_stub(function.file)).then(|| {
            self.say(
                Sort::Flow,
                &Framework::PLAIN,
                Said {
                    node: given.node,
                    other,
                    ..Said::default()
                },
            )
        })
    }
}
