//! Literals, operators and the access to fields.

use super::extractor::{Extractor, OPERAND};
use super::syntax::{Node, NodeKind};
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::facts::{Def, Expr, ExprId};

const BOOLEAN: &str = "$boolean";

impl Extractor<'_> {
    pub(super) fn literal(&mut self, node: Node) -> ExprId {
        let text = node.text();
        self.out.literal(match node.kind() {
            NodeKind::True | NodeKind::False => BOOLEAN,
            NodeKind::CharacterLiteral => "$char",
            NodeKind::DecimalFloatingPointLiteral | NodeKind::HexFloatingPointLiteral => {
                if text.ends_with(['f', 'F']) {
                    "$float"
                } else {
                    "$double"
                }
            }
            _ if text.ends_with(['l', 'L']) => "$long",
            _ => "$int",
        })
    }

    /// `base.name`, or `Outer.this`.
    pub(super) fn field_access(&mut self, node: Node) -> ExprId {
        let base = self.optional(node.first_child());
        match node.last_child() {
            Some(name) if name.kind() == NodeKind::Identifier => {
                self.out.member(base, name, OPERAND)
            }
            _ => self.outer_instance(node, base),
        }
    }

    /// `Outer.this` has the type arguments of the class around it, which the name `Outer` lacks.
    fn outer_instance(&mut self, node: Node, class: ExprId) -> ExprId {
        let name = node.field_text(Field::Object);
        let is_named = |def: &Def| def.kind.is_class_like() && self.out.text(def.name) == name;
        match self.out.find_scope(is_named) {
            Some(outer) => self.out.add(Expr::Receiver(outer)),
            None => self.out.instance(class),
        }
    }

    pub(super) fn operation(&mut self, node: Node) -> ExprId {
        match node.kind() {
            NodeKind::ArrayAccess => {
                let array = self.first_of_children(node);
                self.out.wrap(array, Expr::Element)
            }
            NodeKind::ArrayCreationExpression => {
                let ty = self.declared_type(node, node);
                let items = self.lower_field(node, Field::Value);
                self.out.cast(items, ty)
            }
            NodeKind::ArrayInitializer | NodeKind::ElementValueArrayInitializer => {
                let items: Vec<_> = node.children().map(|item| self.lower(item)).collect();
                self.out.list_literal(&items)
            }
            NodeKind::AssignmentExpression => self.assignment(node),
            NodeKind::BinaryExpression => self.binary(node),
            NodeKind::CastExpression => {
                let ty = self.lower_field(node, Field::Type);
                let value = self.lower_field(node, Field::Value);
                self.out.cast(value, ty)
            }
            NodeKind::ClassLiteral => {
                let ty = self.first_of_children(node);
                let class = self.out.builtin_type("Class", &[ty]);
                self.out.instance(class)
            }
            NodeKind::InstanceofExpression => self.instance_test(node),
            NodeKind::TernaryExpression => {
                self.lower_field(node, Field::Condition);
                let one = self.lower_field(node, Field::Consequence);
                let other = self.lower_field(node, Field::Alternative);
                self.out.either(&[one, other])
            }
            NodeKind::UpdateExpression => {
                let target = self.first_of_children(node);
                self.out.mark_assigned(target);
                target
            }
            _ => {
                let operand = self.first_of_children(node);
                if node.text().starts_with('!') {
                    return self.out.literal(BOOLEAN);
                }
                operand
            }
        }
    }

    fn assignment(&mut self, node: Node) -> ExprId {
        let mut value = self.lower_field(node, Field::Right);
        let target = self.lower_field(node, Field::Left);
        if node.first_tokens() != "=" {
            value = self.out.arithmetic(target, value);
        }
        self.out.assign(target, value)
    }

    fn binary(&mut self, node: Node) -> ExprId {
        let left = self.lower_field(node, Field::Left);
        let right = self.lower_field(node, Field::Right);
        match node.first_tokens() {
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => self.out.literal(BOOLEAN),
            "<<" | ">>" | ">>>" => {
                let narrowest = self.out.literal("$int");
                self.out.arithmetic(left, narrowest)
            }
            _ => self.out.arithmetic(left, right),
        }
    }

    fn instance_test(&mut self, node: Node) -> ExprId {
        let value = self.lower_field(node, Field::Left);
        let ty = self.lower_field(node, Field::Right);
        if let Some(name) = node.field(Field::Name) {
            self.out.declare_variable(name.text(), ty, UNKNOWN);
        }
        if let Some(pattern) = node.field(Field::Pattern) {
            self.pattern(pattern, value);
        }
        self.out.literal(BOOLEAN)
    }
}
