//! `use` trees, `extern crate`, `mod name;`, and the crates that paths name without any of these.

use super::attributes::Attributes;
use super::extractor::Extractor;
use super::syntax::{Node, NodeKind, name_text};
use crate::syntax::Field;
use foreword_graph::facts::{BindingFlags, DefId, Expr, ExprId, Key, Role, Space, TextId};
use foreword_graph::{DefFlags, ImportFlags, Visibility};
use rustc_hash::FxHashSet;

/// A `use` imports whatever has the name, in each namespace.
const ALL_SPACES: Space = Space::VALUE.union(Space::TYPE).union(Space::MACRO);

/// These start paths, as in `u32::MAX`, and are no crates.
const PRIMITIVE_TYPES: [&str; 17] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "str", "u8", "u16",
    "u32", "u64", "u128", "usize",
];

/// What holds for all the names that one declaration imports.
#[derive(Clone, Copy)]
struct ImportSettings {
    visibility: Visibility,
    flags: ImportFlags,
}

impl Extractor<'_> {
    /// `use tree;` or `extern crate name as alias;`.
    pub(super) fn use_declaration(&mut self, node: Node, attributes: &Attributes) {
        let settings = self.import_settings(node, attributes);
        if let Some(tree) = node.field(Field::Argument) {
            self.use_tree(tree, &mut Vec::new(), settings);
        } else if let Some(name) = node.field(Field::Name) {
            let path = match name.text() {
                "self" => "crate",
                _ => name_text(name),
            };
            let alias = node.field(Field::Alias).unwrap_or(name);
            self.import_path(&[path], name_text(alias), node, settings);
        }
    }

    fn import_settings(&self, node: Node, attributes: &Attributes) -> ImportSettings {
        let mut flags = ImportFlags::empty();
        flags.set(ImportFlags::TEST, self.is_test_only(attributes));
        ImportSettings {
            visibility: self.visibility(node),
            flags,
        }
    }

    /// Imports each leaf of a tree such as `a::{b, c::*, d as e}`. `path` holds the segments
    /// before `node`, and is left as it was found.
    fn use_tree<'t>(&mut self, node: Node<'t>, path: &mut Vec<&'t str>, settings: ImportSettings) {
        let prefix_len = path.len();
        match node.kind() {
            NodeKind::UseList => {
                for tree in node.children() {
                    self.use_tree(tree, path, settings);
                }
            }
            NodeKind::ScopedUseList => {
                push_segments(node.field(Field::Path), path);
                for tree in node.children_in(Field::List) {
                    self.use_tree(tree, path, settings);
                }
            }
            NodeKind::UseWildcard => {
                push_segments(node.first_child(), path);
                self.import_path(path, "*", node, settings);
            }
            NodeKind::UseAsClause => {
                push_segments(node.field(Field::Path), path);
                let alias = node.field(Field::Alias).map_or("_", name_text);
                self.import_path(path, alias, node, settings);
            }
            _ => {
                push_segments(Some(node), path);
                // `use a::{self}` binds `a`.
                let name = path.iter().copied().rfind(|&segment| segment != "self");
                self.import_path(path, name.unwrap_or("_"), node, settings);
            }
        }
        path.truncate(prefix_len);
    }

    /// Imports `path` as `name`. As in the source, `*` is a glob and `_` binds nothing.
    fn import_path(&mut self, path: &[&str], name: &str, node: Node, settings: ImportSettings) {
        let (path, mut space) = match path {
            [] => return,
            [module @ .., "self"] if !module.is_empty() => (module, Space::TYPE),
            _ if name == "*" => (path, Space::TYPE),
            _ => (path, ALL_SPACES),
        };

        let specifier = path.join("::");
        let line = self.out.line(node);
        let (import, _) = self
            .out
            .import_module(&specifier, path[0], line, settings.flags);
        let item = self.path_from_text(&specifier, space);
        self.out.import_mut(import).expr = item;
        self.out.refer(item, Role::Import, line);

        // After `use anyhow::anyhow`, the name in a path still means the crate.
        if path.len() > 1 && path[0] == name {
            space.remove(Space::TYPE);
        }
        if name != "_" {
            self.bind_alias(name, item, space, settings);
        }
    }

    fn bind_alias(&mut self, name: &str, value: ExprId, space: Space, settings: ImportSettings) {
        let is_exported = settings.visibility == Visibility::Public
            && !settings.flags.contains(ImportFlags::TEST);
        let name = self.out.intern(name);
        let binding = self.bind_item(name, space, settings.visibility);
        binding.value = value;
        binding.flags |= BindingFlags::ALIAS;
        binding.flags.set(BindingFlags::EXPORTED, is_exported);
    }

    /// `mod name;` imports the module's file, or each file that a `#[path]` names for it.
    pub(super) fn file_module(&mut self, node: Node, attributes: &Attributes) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let line = self.out.line(name);
        let name = name_text(name);
        let mut settings = self.import_settings(node, attributes);
        settings.flags |= ImportFlags::CHILD;

        let mut paths: Vec<_> = attributes.module_paths().map(Some).collect();
        if paths.is_empty() {
            paths.push(None);
        }
        for path in paths {
            let (import, module) = self.out.import_module(name, "", line, settings.flags);
            if let Some(path) = path {
                self.out.import_mut(import).path = self.out.intern(path);
            }
            self.bind_alias(name, module, Space::TYPE, settings);
        }
    }

    /// Imports each crate that is only named in paths, as in `serde_json::from_str`. This runs
    /// after the walk, when it is known which names the file binds.
    pub(super) fn import_path_roots(&mut self) {
        // Under a glob import, such a name may be any module.
        let bindings = self.out.bindings();
        if bindings
            .iter()
            .any(|binding| binding.key == Key::GLOB && binding.scope == DefId::FILE)
        {
            return;
        }

        let mut known = self.known_roots();
        for root in std::mem::take(&mut self.path_roots) {
            let Expr::Name { name, scope, .. } = self.out.expr(root.name) else {
                continue;
            };
            if known.everywhere.contains(&name) || PRIMITIVE_TYPES.contains(&self.out.text(name)) {
                continue;
            }
            let is_new = if self.out.def(scope).flags.contains(DefFlags::TEST) {
                known.in_tests.insert(name)
            } else {
                known.everywhere.insert(name)
            };
            if !is_new {
                continue;
            }

            let package = self.out.text(name).to_owned();
            self.out.scope = scope;
            let (import, _) =
                self.out
                    .import_module(&package, &package, root.line, ImportFlags::empty());
            self.out.import_mut(import).expr = root.name;
        }
    }

    fn known_roots(&self) -> KnownRoots {
        let mut known = KnownRoots::default();
        for binding in self.out.bindings() {
            if binding.space.contains(Space::TYPE) {
                known.everywhere.insert(binding.name);
            }
        }
        for import in self.out.imports() {
            if import.flags.contains(ImportFlags::TEST) {
                known.in_tests.insert(import.package);
            } else {
                known.everywhere.insert(import.package);
            }
        }
        known
    }
}

/// The names that need no further import, because the file binds or imports them.
#[derive(Default)]
struct KnownRoots {
    everywhere: FxHashSet<TextId>,
    /// These still need an import if code outside the tests names them.
    in_tests: FxHashSet<TextId>,
}

fn push_segments<'t>(node: Option<Node<'t>>, path: &mut Vec<&'t str>) {
    let Some(node) = node else { return };
    if node.kind() == NodeKind::ScopedIdentifier {
        push_segments(node.field(Field::Path), path);
        path.extend(node.field(Field::Name).map(name_text));
    } else {
        path.push(name_text(node));
    }
}
