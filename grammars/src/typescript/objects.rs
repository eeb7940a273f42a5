//! Object and array literals, and strings.

use super::functions::is_function;
use super::{Extractor, K, Node, key_name};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::Kind;
use foreword_graph::facts::*;

impl Extractor<'_> {
    pub(super) fn object(&mut self, node: Node) -> ExprId {
        let object = self.out.hidden(Kind::Object);
        self.within(object, |this| {
            for entry in node.children() {
                match entry.kind() {
                    K::MethodDefinition => {
                        if let Some(method) = this.method(entry, &[]) {
                            this.expect_field(method, object);
                        }
                    }
                    K::Pair => this.pair(entry, object),
                    K::ShorthandPropertyIdentifier => this.property(object, entry.text(), entry),
                    _ => {
                        let spread = this.optional(entry.first());
                        this.out.bind_member(object, "*", Space::VALUE).value = spread;
                    }
                }
            }
        });
        self.out.add(Expr::Def(object))
    }

    fn expect_field(&mut self, method: DefId, object: DefId) {
        let name = self.out.def(method).name;
        self.out.def_mut(method).context = self.out.add(Expr::ExpectedField { object, name });
    }

    fn pair(&mut self, node: Node, object: DefId) {
        let (Some(key), Some(value)) = (node.field(Field::Key), node.field(Field::Value)) else {
            return;
        };
        if key.kind() == K::ComputedPropertyName {
            self.optional(key.first());
        }
        match key_name(key) {
            Some(name) if is_function(value) => {
                let id = self.member_symbol(Kind::Method, &name, key, node.start(), node);
                self.bind_method(id);
                self.expect_field(id, object);
                self.function(value, id);
            }
            Some(name) => self.property(object, &name, value),
            None => _ = self.expr(value),
        }
    }

    /// Gives `holder` a member. One that only renames a definition stands for that definition.
    pub(super) fn property(&mut self, holder: DefId, name: &str, node: Node) {
        let value = self.expr(node);
        if let Expr::Def(_) | Expr::Either(_) = self.out.expr(value) {
            let name = self.out.intern(name);
            self.out.expect(
                value,
                Expr::ExpectedField {
                    object: holder,
                    name,
                },
            );
        }
        let is_alias =
            matches!(self.out.expr(value), Expr::Name { .. }) && self.local(node.text()).is_none();
        let binding = self.out.bind_member(holder, name, Space::VALUE);
        binding.value = value;
        binding.flags.set(BindingFlags::ALIAS, is_alias);
    }

    pub(super) fn template(&mut self, node: Node) -> ExprId {
        let (mut parts, mut start) = (Vec::new(), node.start() + 1);
        let mut in_query = false;
        let holes = node
            .children()
            .filter(|child| child.kind() == K::TemplateSubstitution);
        for hole in holes.map(Some).chain([None]) {
            let text = self
                .out
                .source
                .get(start..hole.map_or(node.end().saturating_sub(1), Node::start))
                .unwrap_or_default();
            if !text.is_empty() && !in_query {
                parts.push(self.out.string(text));
            }
            in_query |= text.contains('?');
            if let Some(hole) = hole {
                let value = self.optional(hole.first());
                parts.extend((!in_query).then_some(value));
                start = hole.end();
            }
        }
        if node.text().contains('/') || parts.len() <= 2 {
            self.out.listed(&parts, Expr::Concat)
        } else {
            self.out.listed(&[UNKNOWN], Expr::Concat)
        }
    }
}
