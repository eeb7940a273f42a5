//! Patterns and `let`: each name is bound to the way that leads to it from the matched value.

use super::{Extractor, K, Node, plain};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;

impl Extractor<'_> {
    pub(super) fn let_declaration(&mut self, node: Node) {
        let ty = self.optional_type(node.field(Field::Type));
        let mut value = self.expected(node.field(Field::Value), |_| ty);
        self.out.expect_type(value, ty);
        self.optional(node.field(Field::Alternative));
        match node.field(Field::Pattern) {
            Some(name) if name.kind() == K::Identifier => {
                self.bind_local(plain(name), value).ty = ty
            }
            Some(pattern) => {
                if ty != UNKNOWN {
                    value = self.out.add(Expr::Cast { value, ty });
                }
                self.pattern(pattern, value);
            }
            None => {}
        }
    }

    pub(super) fn bind_local(&mut self, name: &str, value: ExprId) -> &mut Binding {
        self.locals.push((Key::of(name), self.out.bindings().len()));
        self.out
            .bind_value(name, value, BindingFlags::LEXICAL | BindingFlags::VARIABLE)
    }

    /// The binding of a variable, if it is among the latest.
    pub(super) fn local(&self, name: &str) -> Option<usize> {
        let key = Key::of(name);
        self.locals
            .iter()
            .rev()
            .take(64)
            .find(|(known, _)| *known == key)
            .map(|&(_, index)| index)
    }

    pub(super) fn pattern(&mut self, node: Node, value: ExprId) {
        match node.kind() {
            // By convention, a capital starts a constant or a variant.
            K::Identifier if !node.text().starts_with(char::is_uppercase) => {
                _ = self.bind_local(plain(node), value)
            }
            K::Identifier | K::ScopedIdentifier => _ = self.expr(node),
            K::TuplePattern => self.positional(node, |this, index| {
                this.out.around(value, |base| Expr::Item { base, index })
            }),
            K::TupleStructPattern => {
                let matched = self.matched(node, value);
                self.positional(node, |this, index| {
                    this.out
                        .silent_member(matched, &index.to_string(), Space::FIELD)
                });
            }
            K::StructPattern => {
                let matched = self.matched(node, value);
                for field in node
                    .children()
                    .filter(|field| field.kind() == K::FieldPattern)
                {
                    let Some(name) = field.field(Field::Name) else {
                        continue;
                    };
                    let value = self.out.silent_member(matched, plain(name), Space::FIELD);
                    match field.field(Field::Pattern) {
                        Some(pattern) => self.pattern(pattern, value),
                        None if !field.text().contains(':') => {
                            _ = self.bind_local(plain(name), value)
                        }
                        None => {}
                    }
                }
            }
            K::SlicePattern => {
                let element = self.out.around(value, Expr::Element);
                for item in node.children() {
                    self.pattern(
                        item,
                        if item.text().ends_with("..") {
                            value
                        } else {
                            element
                        },
                    );
                }
            }
            K::MacroInvocation | K::MutableSpecifier => {}
            _ => node.children().for_each(|inner| self.pattern(inner, value)),
        }
    }

    fn matched(&mut self, node: Node, value: ExprId) -> ExprId {
        let pattern = self.optional_type(node.field(Field::Type));
        self.out.add(Expr::Matched { value, pattern })
    }

    fn positional(&mut self, node: Node, mut item: impl FnMut(&mut Self, u32) -> ExprId) {
        let mut is_counted = true;
        for (index, pattern) in positions(node).into_iter().enumerate() {
            let Some(pattern) = pattern else { continue };
            is_counted &= pattern.kind() != K::RemainingFieldPattern;
            let value = if is_counted {
                item(self, index as u32)
            } else {
                UNKNOWN
            };
            self.pattern(pattern, value);
        }
    }
}

/// The entries of a list of patterns. A `_` is no node, and still takes a place.
pub fn positions(list: Node) -> Vec<Option<Node>> {
    let mut entries = Vec::new();
    let mut children = list.children().peekable();
    for (start, gap) in list.gaps() {
        entries.extend(gap.matches('_').map(|_| None));
        let next = children.next_if(|child| child.start() == start + gap.len());
        entries.extend(
            next.filter(|child| child.role() != Field::Type && child.kind() != K::AttributeItem)
                .map(Some),
        );
    }
    entries
}
