//! Literals and operators.

use super::extractor::Extractor;
use super::syntax::{Node, NodeKind};
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::facts::{Expr, ExprId};

const BOOLEAN: &str = "Boolean";

impl Extractor<'_> {
    pub(super) fn literal(&mut self, node: Node) -> ExprId {
        let text = node.text();
        let is_unsigned = text.contains(['u', 'U']);
        let is_long = text.contains(['l', 'L']);
        self.out.literal(match node.kind() {
            NodeKind::BooleanLiteral => BOOLEAN,
            NodeKind::CharacterLiteral => "Char",
            NodeKind::RealLiteral if text.ends_with(['f', 'F']) => "Single",
            NodeKind::RealLiteral if text.ends_with(['m', 'M']) => "Decimal",
            NodeKind::RealLiteral => "Double",
            _ if is_unsigned && is_long => "UInt64",
            _ if is_unsigned => "UInt32",
            _ if is_long => "Int64",
            _ => "Int32",
        })
    }

    pub(super) fn interpolated(&mut self, node: Node) -> ExprId {
        let mut parts = Vec::new();
        for part in node.children() {
            match part.kind() {
                NodeKind::StringContent => parts.push(self.out.string(part.text())),
                NodeKind::Interpolation => {
                    let mut inner = part.children();
                    let value = inner.find(|node| node.kind() != NodeKind::InterpolationBrace);
                    parts.push(self.optional(value));
                }
                _ => {}
            }
        }
        self.out.concat(&parts)
    }

    pub(super) fn operation(&mut self, node: Node) -> ExprId {
        match node.kind() {
            NodeKind::AssignmentExpression => self.assignment(node),
            NodeKind::BinaryExpression => self.binary(node),
            NodeKind::AwaitExpression => {
                let task = self.first_of_children(node);
                self.out.wrap(task, Expr::Await)
            }
            NodeKind::CastExpression => self.conversion(node, Field::Value, Field::Type),
            NodeKind::AsExpression => self.conversion(node, Field::Left, Field::Right),
            NodeKind::DefaultExpression => {
                let ty = self.type_in(node, Field::Type);
                self.out.instance(ty)
            }
            NodeKind::ConditionalExpression => {
                self.lower_field(node, Field::Condition);
                let one = self.lower_field(node, Field::Consequence);
                let other = self.lower_field(node, Field::Alternative);
                self.out.either(&[one, other])
            }
            NodeKind::ConditionalAccessExpression => {
                let base = self.lower_field(node, Field::Condition);
                self.conditional_base = self.out.wrap(base, Expr::Deref);
                self.optional(node.second_child())
            }
            NodeKind::ElementAccessExpression => {
                let base = self.lower_field(node, Field::Expression);
                self.element(base, node.field(Field::Subscript))
            }
            NodeKind::ElementBindingExpression => self.element(self.conditional_base, Some(node)),
            NodeKind::IsExpression | NodeKind::IsPatternExpression => {
                let value = self.optional(node.first_child());
                match node.field(Field::Pattern) {
                    Some(pattern) => self.pattern(pattern, value),
                    None => {
                        self.type_in(node, Field::Right);
                    }
                }
                self.out.literal(BOOLEAN)
            }
            NodeKind::TypeofExpression => self.about_type(node, "Type"),
            NodeKind::SizeofExpression => self.about_type(node, "Int32"),
            NodeKind::PrefixUnaryExpression | NodeKind::PostfixUnaryExpression => self.unary(node),
            _ => self.collection(node),
        }
    }

    fn conversion(&mut self, node: Node, value: Field, ty: Field) -> ExprId {
        let value = self.lower_field(node, value);
        let ty = self.type_in(node, ty);
        self.out.cast(value, ty)
    }

    /// `typeof(T)` or `sizeof(T)`, which gives an instance of the built-in class `result`.
    fn about_type(&mut self, node: Node, result: &str) -> ExprId {
        self.type_in(node, Field::Type);
        self.out.literal(result)
    }

    /// `base[key]`. With a range as its key, it gives a part of the same type.
    fn element(&mut self, base: ExprId, list: Option<Node>) -> ExprId {
        self.arguments("", list);
        let key = list.and_then(Node::first_child).and_then(Node::last_child);
        if base == UNKNOWN || key.is_some_and(|key| key.kind() == NodeKind::RangeExpression) {
            return base;
        }
        self.out.any_entry(base)
    }

    /// `[a, b]`, `{ a, b }`, `new[] { a, b }`, `new T[] { a, b }` or `stackalloc T[2]`.
    fn collection(&mut self, node: Node) -> ExprId {
        if let NodeKind::CollectionExpression | NodeKind::InitializerExpression = node.kind() {
            let items: Vec<_> = node.children().map(|item| self.lower(item)).collect();
            return self.out.list_literal(&items);
        }
        let items = self.optional(node.child(NodeKind::InitializerExpression));
        let ty = match node.field(Field::Type) {
            Some(ty) => self.ty(ty),
            None => self.out.wrap(items, Expr::TypeOf),
        };
        self.out.cast(items, ty)
    }

    fn unary(&mut self, node: Node) -> ExprId {
        let operand = self.first_of_children(node);
        let is_prefix = node.kind() == NodeKind::PrefixUnaryExpression;
        match node.first_tokens() {
            "++" | "--" => self.out.mark_assigned(operand),
            "!" if is_prefix => return self.out.literal(BOOLEAN),
            "^" | "&" | "*" => return UNKNOWN,
            _ => {}
        }
        operand
    }

    fn assignment(&mut self, node: Node) -> ExprId {
        let mut value = self.lower_field(node, Field::Right);
        let Some(left) = node.field(Field::Left) else {
            return value;
        };
        if let NodeKind::TupleExpression | NodeKind::DeclarationExpression = left.kind() {
            self.pattern(left, value);
            return value;
        }
        if left.text() == "_" {
            return value;
        }
        let target = self.lower(left);
        // A lambda that is added to an event takes its types from that.
        if node.first_tokens() == "+=" && !matches!(self.out.expr(value), Expr::Def(_)) {
            value = self.out.arithmetic(target, value);
        }
        self.out.assign(target, value)
    }

    fn binary(&mut self, node: Node) -> ExprId {
        let left = self.lower_field(node, Field::Left);
        let right = self.lower_field(node, Field::Right);
        match node.first_tokens() {
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => self.out.literal(BOOLEAN),
            "<<" | ">>" | ">>>" => left,
            "??" => {
                let present = self.out.wrap(left, Expr::Deref);
                self.out.either(&[present, right])
            }
            _ => self.out.arithmetic(left, right),
        }
    }
}
