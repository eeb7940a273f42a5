//! Namespaces, and the `using` directives that open them.

use super::extractor::Extractor;
use super::syntax::{Node, NodeKind};
use crate::lower::Descend;
use crate::syntax::Field;
use foreword_graph::facts::{BindingFlags, DefId, ExprId, Role, Space};
use foreword_graph::{ImportFlags, Kind, Visibility};

impl Extractor<'_> {
    /// `namespace A.B;` is the file's qualifier. `namespace A.B { }` is the module `B`, with `A` as
    /// its qualifier.
    pub(super) fn namespace(&mut self, node: Node) {
        let Some(written) = node.field(Field::Name) else {
            return;
        };
        let path = dotted_name(written);
        let Some(body) = node.field(Field::Body) else {
            self.out.def_mut(DefId::FILE).qualifier = self.out.intern(&path);
            for member in node.children() {
                if member.field_in_parent() != Field::Name {
                    self.lower(member);
                }
            }
            return;
        };

        let name = written.field(Field::Name).unwrap_or(written);
        let mut def =
            self.out
                .describe(Kind::Module, Visibility::Restricted, name, node, Some(body));
        if let Some((outer, _)) = path.rsplit_once('.') {
            def.qualifier = self.out.intern(outer);
        }
        let id = self.out.define(def);
        let outside = self.out.enter(id);
        self.lower(body);
        self.out.leave(outside);
    }

    /// With `global`, the binding is exported to the other files of the project.
    pub(super) fn using(&mut self, node: Node) {
        let Some(target) = node.last_child() else {
            return;
        };
        let alias = node.field(Field::Name).map(Node::text);
        let is_plain = matches!(
            target.kind(),
            NodeKind::Identifier | NodeKind::QualifiedName | NodeKind::AliasQualifiedName
        );
        let value = if is_plain && !target.text().contains('<') {
            self.import(target, alias.is_some())
        } else {
            self.ty(target)
        };

        let mut flags = BindingFlags::LEXICAL | BindingFlags::ALIAS;
        flags.set(BindingFlags::EXPORTED, node.has_keyword("global"));
        let name = self.out.intern(alias.unwrap_or("*"));
        let scope = self.out.scope;
        self.out.bind_in(scope, name, Space::TYPE, flags).value = value;
    }

    fn import(&mut self, target: Node, has_alias: bool) -> ExprId {
        let path = dotted_name(target);
        let package_end = path.match_indices('.').nth(1);
        let package = package_end.map_or(&*path, |(end, _)| &path[..end]);

        let line = self.out.line(target);
        let (_, imported) = self
            .out
            .import_module(&path, package, line, ImportFlags::empty());
        if has_alias {
            self.out.refer(imported, Role::Import, line);
        }
        imported
    }
}

/// A name with dots, without any spaces in it and without `global::`.
fn dotted_name(node: Node) -> String {
    let after_alias = node.text().rsplit("::").next().unwrap_or_default();
    after_alias.split_whitespace().collect()
}
