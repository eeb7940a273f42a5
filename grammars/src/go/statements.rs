//! The statements that bind or assign variables.

use super::extractor::Extractor;
use super::syntax::{Node, NodeKind};
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::facts::{Expr, ExprId, Space};

impl Extractor<'_> {
    /// `a, b := x, y`, `a, b = x, y` or `a += x`, also as a case of `select`.
    pub(super) fn assignment(&mut self, node: Node) {
        let values = match node.kind() {
            NodeKind::ReceiveStatement => vec![self.lower_field(node, Field::Right)],
            _ => self.lower_each(node, Field::Right),
        };
        let count = node.children_in(Field::Left).count();
        let values: Vec<_> = (0..count)
            .map(|position| self.value_at(&values, position, count))
            .collect();
        self.give_values(node, &values);
    }

    /// `key, element := range container`.
    pub(super) fn range(&mut self, node: Node) {
        let container = self.lower_field(node, Field::Right);
        if container == UNKNOWN {
            self.give_values(node, &[UNKNOWN, UNKNOWN]);
            return;
        }
        let key = self.out.silent_member(container, "_key", Space::VALUE);
        let element = self.out.add(Expr::Element(container));
        self.give_values(node, &[key, element]);
    }

    /// Declares or assigns what stands on the left of a statement.
    fn give_values(&mut self, node: Node, values: &[ExprId]) {
        let declares = node.has_sign(':');
        let operator = node.first_tokens();
        for (target, &value) in node.children_in(Field::Left).zip(values) {
            // `:=` assigns a variable that its own block has already, which so keeps its type.
            if declares && !self.out.is_variable_of_block(target.text()) {
                self.out.declare_variable(target.text(), UNKNOWN, value);
                continue;
            }
            if target.text() == "_" {
                continue;
            }
            let target = self.lower(target);
            let value = match operator {
                "+=" => self.out.arithmetic(target, value),
                _ => value,
            };
            self.out.assign(target, value);
        }
    }

    /// What the name at `position` among `count` names gets of `values`.
    pub(super) fn value_at(&mut self, values: &[ExprId], position: usize, count: usize) -> ExprId {
        match *values {
            [only] if count > 1 && matches!(self.out.expr(only), Expr::Call { .. }) => {
                self.out.item(only, position as u32)
            }
            // A lone value of any other kind is followed by a flag, as in `item, ok := items[key]`.
            _ => values.get(position).copied().unwrap_or(UNKNOWN),
        }
    }

    pub(super) fn return_values(&mut self, node: Node) {
        let listed = node.children().flat_map(Node::children);
        let values: Vec<_> = listed.map(|value| self.lower(value)).collect();
        let value = match values[..] {
            [] => return,
            [only] => only,
            _ => self.out.tuple(&values),
        };
        self.out.returns.push(value);
    }

    /// In a case with one type, the variable of `switch item := value.(type)` has that type.
    pub(super) fn type_switch(&mut self, node: Node) {
        let whole = self.out.open_branch();
        self.lower_field(node, Field::Initializer);
        let value = self.lower_field(node, Field::Value);
        let variable = node.children_in(Field::Alias).next();

        let is_case =
            |child: &Node| matches!(child.kind(), NodeKind::TypeCase | NodeKind::DefaultCase);
        for case in node.children().filter(is_case) {
            let branch = self.out.open_branch();
            let types: Vec<_> = case.fields(Field::Type).map(|ty| self.lower(ty)).collect();
            if let Some(variable) = variable {
                let value = match types[..] {
                    [only] => self.out.cast(value, only),
                    _ => value,
                };
                self.out.declare_variable(variable.text(), UNKNOWN, value);
            }
            for body in case.children() {
                if body.field_in_parent() != Field::Type {
                    self.lower(body);
                }
            }
            self.out.close_branch(branch);
        }
        self.out.close_branch(whole);
    }
}
