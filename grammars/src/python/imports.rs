//! Import statements and `__all__`.

use super::{Extractor, K, Node};
use crate::syntax::Field;
use foreword_graph::facts::{BindingFlags, DefId, ExprId, Key, Space};
use foreword_graph::{DefFlags, ImportFlags, Visibility};

impl Extractor<'_> {
    pub(super) fn import(&mut self, node: Node) {
        let line = self.out.line(node);
        for (path, alias) in node.fields(Field::Name).map(split_alias) {
            let package = package_of(path);
            let (_, mut module) = self
                .out
                .import_module(path, package, line, self.import_flags());
            // `import a.b` binds `a`, which is as many steps up as there are dots.
            if alias.is_none() && package != path {
                module = self
                    .out
                    .import_module(package, package, line, self.import_flags())
                    .1;
            }
            if is_typing(path) {
                self.casts.push(format!("{}.cast", alias.unwrap_or(path)));
            }
            self.bind_alias(alias.unwrap_or(package), module, alias == Some(path));
        }
    }

    pub(super) fn import_from(&mut self, node: Node) {
        let specifier = node
            .field(Field::ModuleName)
            .map_or("__future__", Node::text);
        let (package, line) = (package_of(specifier), self.out.line(node));
        for (name, alias) in node.fields(Field::Name).map(split_alias) {
            let item = self
                .out
                .import_item(specifier, package, name, line, self.import_flags());
            if name == "cast" && is_typing(specifier) {
                self.casts.push(alias.unwrap_or(name).to_owned());
            }
            self.bind_alias(alias.unwrap_or(name), item, alias == Some(name));
        }
        if node.child(K::WildcardImport).is_some() {
            let (_, module) = self
                .out
                .import_module(specifier, package, line, self.import_flags());
            self.bind_alias("*", module, false);
        }
    }

    fn import_flags(&self) -> ImportFlags {
        if self.type_checking {
            ImportFlags::TYPE_ONLY
        } else {
            ImportFlags::empty()
        }
    }

    /// `import a as a` is how a module says that it offers `a` (PEP 484).
    fn bind_alias(&mut self, name: &str, value: ExprId, is_repeated: bool) {
        let mut flags = self.binding_flags(name) | BindingFlags::ALIAS;
        flags.set(BindingFlags::EXPORTED, is_repeated);
        self.out.bind_value(name, value, flags).space |= Space::TYPE;
    }

    /// Notes `__all__ = [...]`. One that is computed in any way limits nothing.
    pub(super) fn note_exports(&mut self, value: Node) {
        let is_literal = matches!(value.kind(), K::List | K::Tuple | K::ExpressionList)
            && value.children().all(|child| child.kind() == K::String);
        let mentions = memchr::memmem::find_iter(self.out.source.as_bytes(), "__all__");
        if is_literal && mentions.take(2).count() == 1 {
            let names = value
                .children()
                .filter_map(|child| child.child(K::StringContent));
            let mut keys: Vec<_> = names.map(|name| Key::of(name.text())).collect();
            keys.sort_unstable();
            self.exported = Some(keys);
        }
    }

    /// With `__all__`, a glob import brings in exactly the names that it lists.
    pub(super) fn apply_exports(&mut self) {
        let Some(exported) = self.exported.take() else {
            return;
        };
        let mut defs = Vec::new();
        for binding in self.out.bindings_mut() {
            if binding.scope == DefId::FILE && binding.key != Key::GLOB {
                let listed = exported.binary_search(&binding.key).is_ok();
                let is_alias = binding.flags.contains(BindingFlags::ALIAS);
                binding.flags.set(BindingFlags::PRIVATE, !listed);
                binding
                    .flags
                    .set(BindingFlags::EXPORTED, listed && is_alias);
                defs.extend(binding.def.get().map(|def| (def, listed)));
            }
        }
        for (def, listed) in defs {
            match listed {
                true => self.out.def_mut(def).visibility = Visibility::Public,
                false => self.out.def_mut(def).flags |= DefFlags::UNLISTED,
            }
        }
    }
}

fn split_alias(node: Node<'_>) -> (&str, Option<&str>) {
    match node.kind() {
        K::AliasedImport => (
            node.field(Field::Name).map_or("", Node::text),
            node.field(Field::Alias).map(Node::text),
        ),
        _ => (node.text(), None),
    }
}

fn package_of(specifier: &str) -> &str {
    specifier.split('.').next().unwrap_or_default()
}

fn is_typing(module: &str) -> bool {
    matches!(module, "typing" | "typing_extensions")
}
