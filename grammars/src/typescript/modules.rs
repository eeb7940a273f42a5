//! Imports and exports, of ES modules and of CommonJS.

use super::functions::is_function;
use super::{Declared, Export, Extractor, K, Node, key_name, string_content};
use crate::family::MODULE_VALUE;
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;
use foreword_graph::{ImportFlags, Kind, Visibility};

const ANY: Space = Space::VALUE.union(Space::TYPE);

#[derive(Default)]
pub struct CommonJs {
    /// `module.exports = ...`.
    pub has_value: bool,
    /// `exports.name = ...`.
    pub has_members: bool,
}

/// The function and the specifier of `require("m")` or `import("m")`.
pub fn loaded_by(call: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let function = call
        .field(Field::Function)
        .filter(|function| matches!(function.text(), "require" | "import"))?;
    Some((
        function,
        call.inside(Field::Arguments)
            .next()
            .filter(|first| first.kind() == K::String)?,
    ))
}

/// `@scope/name` or `name`.
pub fn package_of(specifier: &str) -> &str {
    let parts = if specifier.starts_with('@') { 2 } else { 1 };
    specifier
        .match_indices('/')
        .nth(parts - 1)
        .map_or(specifier, |(end, _)| &specifier[..end])
}

impl Extractor<'_> {
    /// Imports a whole module.
    pub(super) fn load(&mut self, specifier: Node, flags: ImportFlags) -> ExprId {
        let (text, line) = (string_content(specifier), self.out.line(specifier));
        self.out
            .import_module(text, package_of(text), line, flags)
            .1
    }

    fn load_item(
        &mut self,
        specifier: Node,
        item: &str,
        place: Node,
        flags: ImportFlags,
    ) -> ExprId {
        let (text, line) = (string_content(specifier), self.out.line(place));
        self.out
            .import_item(text, package_of(text), item, line, flags)
    }

    /// The `import("m")` of a type, which was made to parse as an identifier.
    pub(super) fn inline_import(&mut self, node: Node) -> ExprId {
        let (text, line) = (
            node.text().split(['"', '\'']).nth(1).unwrap_or_default(),
            self.out.line(node),
        );
        self.out
            .import_module(text, package_of(text), line, ImportFlags::TYPE_ONLY)
            .1
    }

    fn bind_alias(&mut self, name: Node, value: ExprId, export: Export) {
        let name = self.out.intern(name.text());
        let binding = self.bind_hoisted(name, ANY, export);
        binding.value = value;
        binding.flags |= BindingFlags::ALIAS;
    }

    fn export_alias(&mut self, scope: DefId, name: &str, value: ExprId) {
        let binding = self.out.bind_member(scope, name, ANY);
        binding.value = value;
        binding.flags |= BindingFlags::ALIAS;
    }

    pub(super) fn import(&mut self, node: Node) {
        let flags = type_only(node);
        let required = node.child(K::ImportRequireClause);
        let Some(source) = required.unwrap_or(node).field(Field::Source) else {
            return;
        };
        let before = self.out.bindings().len();
        for part in required
            .or(node.child(K::ImportClause))
            .into_iter()
            .flat_map(Node::children)
        {
            match part.kind() {
                K::Identifier if required.is_none() => {
                    let item = self.load_item(source, "default", part, flags);
                    self.bind_alias(part, item, Export::No);
                }
                K::Identifier | K::NamespaceImport => {
                    let module = self.load(source, flags);
                    self.bind_alias(part.first().unwrap_or(part), module, Export::No);
                }
                K::NamedImports => {
                    for entry in part.children() {
                        let Some(name) = entry.field(Field::Name) else {
                            continue;
                        };
                        let item = self.load_item(
                            source,
                            &key_name(name).unwrap_or_default(),
                            name,
                            flags | type_only(entry),
                        );
                        self.bind_alias(
                            entry.field(Field::Alias).unwrap_or(name),
                            item,
                            Export::No,
                        );
                    }
                }
                _ => {}
            }
        }
        if self.out.bindings().len() == before {
            self.load(source, flags);
        }
    }

    /// `import Short = Long.Name`.
    pub(super) fn import_alias(&mut self, node: Node, declared: Declared) {
        let target = self.optional_type(node.children().nth(1));
        node.first()
            .into_iter()
            .for_each(|name| self.bind_alias(name, target, declared.export));
    }

    /// Binds the names of `const ... = require("m")` as imports, and tells whether it was that.
    pub(super) fn bind_required(&mut self, pattern: Node, value: Node) -> bool {
        let item = value.field(Field::Property);
        let call = value
            .field(Field::Object)
            .filter(|_| item.is_some())
            .unwrap_or(value);
        let Some((_, source)) =
            loaded_by(call).filter(|(function, _)| function.text() == "require")
        else {
            return false;
        };
        let is_plain = |entry: Node| {
            entry.kind() == K::ShorthandPropertyIdentifierPattern
                || entry
                    .field(Field::Value)
                    .is_some_and(|name| name.kind() == K::Identifier)
        };
        match (pattern.kind(), item) {
            (K::Identifier, _) => {
                let value = match item {
                    Some(item) => self.load_item(source, item.text(), item, ImportFlags::empty()),
                    None => self.load(source, ImportFlags::empty()),
                };
                self.bind_alias(pattern, value, Export::No);
            }
            (K::ObjectPattern, None) if pattern.children().all(is_plain) => {
                for entry in pattern.children() {
                    let name =
                        key_name(entry.field(Field::Key).unwrap_or(entry)).unwrap_or_default();
                    let item = self.load_item(source, &name, entry, ImportFlags::empty());
                    self.bind_alias(entry.field(Field::Value).unwrap_or(entry), item, Export::No);
                }
            }
            _ => return false,
        }
        true
    }

    pub(super) fn export(&mut self, node: Node) {
        let (scope, source, flags) = (self.out.scope, node.field(Field::Source), type_only(node));
        if let Some(declaration) = node.field(Field::Declaration) {
            let export = if node.has("default") {
                Export::Default
            } else {
                Export::Named
            };
            self.declaration(
                declaration,
                Declared {
                    whole: node,
                    export,
                },
            );
        } else if let Some(value) = node.field(Field::Value) {
            self.export_value(value, node, &["default"]);
        } else if let Some(clause) = node.child(K::ExportClause) {
            for entry in clause.children() {
                let Some(name) = entry.field(Field::Name) else {
                    continue;
                };
                let text = key_name(name).unwrap_or_default();
                let value = match source {
                    Some(source) => self.load_item(source, &text, name, flags | type_only(entry)),
                    None => {
                        self.exported.push(Key::of(&text));
                        self.out.silent_name(&text, ANY)
                    }
                };
                self.export_alias(
                    scope,
                    &entry.field(Field::Alias).and_then(key_name).unwrap_or(text),
                    value,
                );
            }
        } else if let Some(source) = source {
            let (module, name) = (self.load(source, flags), node.child(K::NamespaceExport));
            let name = name.map(|name| name.first().and_then(key_name).unwrap_or("default".into()));
            self.export_alias(scope, name.as_deref().unwrap_or("*"), module);
        } else if let Some(value) = node.first().filter(|_| !node.has("namespace")) {
            self.export_value(value, node, &[MODULE_VALUE.text, "default"]);
        }
    }

    /// Exports an expression under each of `names`.
    pub(super) fn export_value(&mut self, node: Node, whole: Node, names: &[&str]) -> ExprId {
        let scope = self
            .out
            .scopes()
            .find(|(_, def)| def.kind == Kind::Module)
            .map_or(DefId::FILE, |(module, _)| module);
        if node.kind() == K::Identifier || loaded_by(node).is_some() {
            self.exported.push(Key::of(node.text()));
            let value = self
                .required(node)
                .unwrap_or_else(|| self.out.silent_name(node.text(), ANY));
            names
                .iter()
                .for_each(|name| self.export_alias(scope, name, value));
            return value;
        }
        let kind = match node.kind() {
            K::Class => Kind::Class,
            _ if is_function(node) => Kind::Function,
            _ => Kind::Constant,
        };
        let name = node.field(Field::Name).filter(|_| kind != Kind::Constant);
        let fallback = if names.len() > 1 {
            "exports"
        } else {
            "default"
        };
        let declared = Declared {
            whole,
            export: Export::Named,
        };
        // In `const app = module.exports = {}`, the variable is the symbol.
        let is_owned = kind == Kind::Constant && self.out.owner != scope;
        let id = if is_owned {
            DefId::NONE
        } else {
            self.symbol(
                kind,
                name.map_or(fallback, Node::text),
                name.unwrap_or(whole),
                declared,
            )
        };
        if name.is_some() && names == ["default"] {
            self.out.def_mut(id).flags |= foreword_graph::DefFlags::UNLISTED;
        }
        let mut value = UNKNOWN;
        match kind {
            Kind::Class => self.class(node, id, whole),
            Kind::Function => self.function(node, id),
            _ => value = self.owned_by(id.get().unwrap_or(self.out.owner), |this| this.expr(node)),
        }
        if node.kind() == K::Object {
            let named = node
                .children()
                .map(|entry| entry.field(Field::Value).unwrap_or(entry));
            self.exported.extend(
                named
                    .filter(|value| value.first().is_none())
                    .map(|value| Key::of(value.text())),
            );
        }
        for name in names {
            let binding = self.out.bind_member(scope, name, ANY);
            (binding.def, binding.value) = (id, value);
        }
        if kind == Kind::Constant {
            value
        } else {
            self.out.add(Expr::Def(id))
        }
    }

    pub(super) fn finish_exports(&mut self) {
        // What a CommonJS module offers may be computed, so only an ES module's list is whole.
        if !self.common_js.has_members && !self.common_js.has_value {
            for binding in self.out.bindings_mut() {
                let is_offered = binding
                    .flags
                    .contains(BindingFlags::ALIAS | BindingFlags::MEMBER);
                binding.flags.set(
                    BindingFlags::EXPORTED,
                    is_offered && binding.key != MODULE_VALUE.key,
                );
            }
        }
        // Importing a CommonJS module as the default gives all its exports.
        let default = Key::of("default");
        if self.common_js.has_members
            && !self.common_js.has_value
            && self
                .out
                .bindings()
                .iter()
                .all(|binding| binding.key != default)
        {
            let module = self.out.add(Expr::Ancestor {
                scope: DefId::FILE,
                steps: 0,
            });
            self.export_alias(DefId::FILE, "default", module);
        }
        self.exported.sort_unstable();
        let is_exported = |binding: &&Binding| {
            binding.scope == DefId::FILE && self.exported.binary_search(&binding.key).is_ok()
        };
        let defs: Vec<_> = self
            .out
            .bindings()
            .iter()
            .filter(is_exported)
            .filter_map(|binding| binding.def.get())
            .collect();
        defs.into_iter()
            .for_each(|def| self.out.def_mut(def).visibility = Visibility::Public);
    }
}

fn type_only(node: Node) -> ImportFlags {
    if node.has("type") {
        ImportFlags::TYPE_ONLY
    } else {
        ImportFlags::empty()
    }
}
