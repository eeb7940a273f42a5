//! `use` trees, `extern crate` and `mod name;`.

use super::attributes::Attributes;
use super::{Extractor, K, Node, plain};
use crate::syntax::Field;
use foreword_graph::facts::*;
use foreword_graph::{ImportFlags, Visibility};

const ANY: Space = Space::VALUE.union(Space::TYPE).union(Space::MACRO);

#[derive(Clone, Copy)]
struct Use {
    visibility: Visibility,
    flags: ImportFlags,
}

impl Extractor<'_> {
    fn import_flags(&self, attributes: &Attributes) -> ImportFlags {
        if self.around.is_test || attributes.is_test() {
            ImportFlags::TEST
        } else {
            ImportFlags::empty()
        }
    }

    pub(super) fn use_declaration(&mut self, node: Node, attributes: &Attributes) {
        let common = Use {
            visibility: self.visibility(node),
            flags: self.import_flags(attributes),
        };
        match (node.field(Field::Argument), node.field(Field::Name)) {
            (Some(tree), _) => self.use_tree(tree, &mut Vec::new(), common),
            (None, Some(name)) => {
                let path = if name.text() == "self" {
                    "crate"
                } else {
                    plain(name)
                };
                self.use_leaf(
                    &[path],
                    plain(node.field(Field::Alias).unwrap_or(name)),
                    node,
                    common,
                );
            }
            _ => {}
        }
    }

    fn use_tree<'t>(&mut self, node: Node<'t>, path: &mut Vec<&'t str>, common: Use) {
        let outer = path.len();
        match node.kind() {
            K::UseList => node
                .children()
                .for_each(|tree| self.use_tree(tree, path, common)),
            K::ScopedUseList => {
                push_segments(node.field(Field::Path), path);
                node.inside(Field::List)
                    .for_each(|tree| self.use_tree(tree, path, common));
            }
            K::UseWildcard => {
                push_segments(node.first(), path);
                self.use_leaf(path, "*", node, common);
            }
            K::UseAsClause => {
                push_segments(node.field(Field::Path), path);
                self.use_leaf(
                    path,
                    node.field(Field::Alias).map_or("_", plain),
                    node,
                    common,
                );
            }
            _ => {
                push_segments(Some(node), path);
                let name = path.iter().rev().find(|segment| **segment != "self");
                self.use_leaf(path, name.unwrap_or(&"_"), node, common);
            }
        }
        path.truncate(outer);
    }

    fn use_leaf(&mut self, path: &[&str], name: &str, node: Node, common: Use) {
        let (path, mut space) = match path {
            [] => return,
            [module @ .., "self"] if !module.is_empty() => (module, Space::TYPE),
            _ if name == "*" => (path, Space::TYPE),
            _ => (path, ANY),
        };
        let (specifier, line) = (path.join("::"), self.out.line(node));
        let (import, _) = self
            .out
            .import_module(&specifier, path[0], line, common.flags);
        let item = self.spelt_path(&specifier, space);
        self.out.import_mut(import).expr = item;
        self.out.refer(item, Role::Import, line);
        // After `use anyhow::anyhow`, the name in a path still means the crate.
        if path.len() > 1 && path[0] == name {
            space.remove(Space::TYPE);
        }
        if name != "_" {
            let name = self.out.intern(name);
            let binding = self.bind_item(name, space, common.visibility);
            binding.value = item;
            binding.flags |= alias_flags(common.visibility, common.flags);
        }
    }

    /// A crate that is only named in paths, as in `serde_json::from_str`, is imported all the same.
    pub(super) fn import_path_roots(&mut self) {
        // Under a glob, such a name may be any module.
        if self
            .out
            .bindings()
            .iter()
            .any(|it| it.key == Key::GLOB && it.scope == DefId::FILE)
        {
            return;
        }
        let bound = self
            .out
            .bindings()
            .iter()
            .filter(|binding| binding.space.contains(Space::TYPE));
        let mut seen: rustc_hash::FxHashSet<_> =
            bound.map(|binding| (binding.name, false)).collect();

        seen.extend(
            self.out
                .imports()
                .iter()
                .map(|import| (import.package, import.flags.contains(ImportFlags::TEST))),
        );
        for (root, line) in std::mem::take(&mut self.roots) {
            let Expr::Name { name, scope, .. } = self.out.expr(root) else {
                continue;
            };
            let (text, is_test) = (
                self.out.text(name).to_owned(),
                self.out
                    .def(scope)
                    .flags
                    .contains(foreword_graph::DefFlags::TEST),
            );
            let is_primitive = text == "str"
                || include_str!("stubs/prelude.txt")
                    .lines()
                    .take(1)
                    .any(|line| line.split(' ').any(|word| word == text));
            if !is_primitive && !seen.contains(&(name, false)) && seen.insert((name, is_test)) {
                self.out.scope = scope;
                let (import, _) = self
                    .out
                    .import_module(&text, &text, line, ImportFlags::empty());
                self.out.import_mut(import).expr = root;
            }
        }
    }

    pub(super) fn child_module(&mut self, node: Node, attributes: &Attributes) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let (line, flags) = (
            self.out.line(name),
            self.import_flags(attributes) | ImportFlags::CHILD,
        );
        let mut paths: Vec<_> = attributes.paths().map(Some).collect();
        if paths.is_empty() {
            paths.push(None);
        }
        for path in paths {
            let (import, module) = self.out.import_module(plain(name), "", line, flags);
            self.out.import_mut(import).path =
                path.map_or(TextId::NONE, |path| self.out.intern(path));
            let (name, visibility) = (self.out.intern(plain(name)), self.visibility(node));
            let binding = self.bind_item(name, Space::TYPE, visibility);
            binding.value = module;
            binding.flags |= alias_flags(visibility, flags);
        }
    }
}

fn alias_flags(visibility: Visibility, import: ImportFlags) -> BindingFlags {
    match visibility == Visibility::Public && !import.contains(ImportFlags::TEST) {
        true => BindingFlags::ALIAS | BindingFlags::EXPORTED,
        false => BindingFlags::ALIAS,
    }
}

fn push_segments<'t>(node: Option<Node<'t>>, path: &mut Vec<&'t str>) {
    match node {
        Some(node) if node.kind() == K::ScopedIdentifier => {
            push_segments(node.field(Field::Path), path);
            path.extend(node.field(Field::Name).map(plain));
        }
        _ => path.extend(node.map(plain)),
    }
}
