//! Routes that no call of a router registers: those of decorators, and of a file's place.

use super::values::{Call, Value};
use super::{Said, Tracer};
use crate::ty::{DefRef, Hit, Ty};
use foreword_grammars::framework::{Action, Framework};
use foreword_graph::facts::*;
use foreword_graph::routes::{Node, Sort};

impl<'s> Tracer<'_, 's> {
    /// The framework and the action of a decorator that needs no router.
    pub(super) fn decorating(
        &mut self,
        file: foreword_graph::FileId,
        id: ExprId,
    ) -> Option<(Call<'s>, &'static Framework, Action)> {
        let call = self.call_at(file, id)?;
        let hits = self.session.hits(file, call.callee);
        self.session.family.frameworks.iter().find_map(|framework| {
            let is_its = |names: &&'static str| match hits {
                [Hit::Plain(Ty::Library(library))] => framework.exports(library.path, names),
                // `#[macro_use] extern crate` brings in all macros of a crate.
                [] => {
                    let facts = self
                        .session
                        .world
                        .facts(self.session.world.locator.root(file));
                    names.split(' ').any(|name| name == call.name.text)
                        && self
                            .session
                            .family
                            .id
                            .eq(&foreword_grammars::family::FamilyId::Rust)
                        && facts.imports.iter().any(|import| {
                            framework.packages.contains(&facts.text(import.specifier))
                        })
                }
                _ => false,
            };
            Some((
                call,
                framework,
                framework
                    .decorators
                    .iter()
                    .find(|(names, _)| is_its(names))?
                    .1,
            ))
        })
    }

    pub(super) fn decorator(&mut self, decorated: DefRef, id: ExprId) -> Option<()> {
        let file = decorated.file;
        self.session.facts(self.session.world.locator.root(file));
        let (call, framework, Action::Route { verb, path, .. }) = self.decorating(file, id)? else {
            return None;
        };
        let (handler, class) = (
            Node::of_def(file, decorated.def),
            self.session.parent(decorated)?,
        );
        let mut node = handler;
        if framework
            .decorators
            .iter()
            .any(|(_, action)| matches!(action, Action::Branch { .. }))
        {
            let facts = self.session.facts(file);
            let (call, _, Action::Branch { prefix }) = facts
                .list(facts.def(class.def).decorators)
                .iter()
                .find_map(|&id| self.decorating(file, id))?
            else {
                return None;
            };
            node = Node::of_def(file, class.def);
            let given = self
                .argument(call, prefix)
                .filter(|given| !matches!(given, Value::Def(_)));
            let prefix = given.map_or(String::new(), |given| self.text(given));
            self.describe(node, framework, &prefix, true);
        }
        self.describe(node, framework, "", false);
        let methods = self
            .given_methods(call, verb)
            .filter(|methods| !methods.is_empty())
            .unwrap_or(vec!["*".to_owned()]);
        for path in self.paths(call, path) {
            let path = &path;
            methods.iter().for_each(|method| {
                self.say(
                    Sort::Route,
                    framework,
                    Said {
                        node,
                        other: handler,
                        method,
                        path,
                        ..Said::default()
                    },
                )
            });
        }
        Some(())
    }

    pub(super) fn file_routes(&mut self) -> Option<()> {
        let (file, world) = (self.session.file, self.session.world);
        let (framework, route_of) = world
            .family
            .frameworks
            .iter()
            .find_map(|framework| Some((framework, framework.files?)))?;
        let path = world.sources[file.index()].path;
        let folder = world.locator.package_with(file, framework.packages[0])?;
        let route = route_of(path[folder.len()..].trim_start_matches('/'))?;
        let (module, node) = (
            DefRef {
                file,
                def: DefId::FILE,
            },
            Node::of_def(file, DefId::FILE),
        );
        for (name, method) in route.exports {
            let Some(&hit) = self
                .session
                .export(module, Name::new(name), Space::VALUE)
                .first()
            else {
                continue;
            };
            let value = self.of_hit(hit).unwrap_or(Value::Unknown);
            let symbol = self
                .function(value)
                .filter(|&function| self.session.kind(function).is_symbol())
                .or(hit.place());
            self.source = hit
                .place()
                .filter(|place| place.file == file)
                .map_or(DefId::FILE, |place| place.def);
            self.describe(node, framework, "", true);
            let other = symbol.map_or(Node::default(), |symbol| {
                Node::of_def(symbol.file, symbol.def)
            });
            self.say(
                Sort::Route,
                framework,
                Said {
                    node,
                    other,
                    method,
                    path: &route.path,
                    ..Said::default()
                },
            );
        }
        Some(())
    }
}
