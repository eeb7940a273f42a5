//! `if`, `match`, loops and `async` blocks. The value of each is the union of its branches' values.

use super::extractor::Extractor;
use super::syntax::Node;
use crate::syntax::Field;
use foreword_graph::facts::{Expr, ExprId};

impl Extractor<'_> {
    /// The condition shares a block with the body, where the names that `if let` binds are visible.
    pub(super) fn if_or_while(&mut self, node: Node) -> ExprId {
        let consequence = self.in_block(|this| {
            this.optional_expr(node.field(Field::Condition));
            this.optional_expr(node.field(Field::Consequence).or(node.field(Field::Body)))
        });
        let alternative = self.optional_expr(node.field(Field::Alternative));
        self.out.either(&[consequence, alternative])
    }

    /// The `let pattern = value` in a condition.
    pub(super) fn let_condition(&mut self, node: Node) {
        let value = self.optional_expr(node.field(Field::Value));
        for pattern in node.fields(Field::Pattern) {
            self.pattern(pattern, value);
        }
    }

    pub(super) fn match_expression(&mut self, node: Node) -> ExprId {
        let subject = self.optional_expr(node.field(Field::Value));
        let mut values = Vec::new();
        for arm in node.children_in(Field::Body) {
            values.push(self.in_block(|this| this.match_arm(arm, subject)));
        }
        self.out.either(&values)
    }

    /// `pattern if guard => value`.
    fn match_arm(&mut self, arm: Node, subject: ExprId) -> ExprId {
        for part in arm.children_in(Field::Pattern) {
            if part.field_in_parent() == Field::Condition {
                self.expr(part);
            } else {
                self.pattern(part, subject);
            }
        }
        self.optional_expr(arm.field(Field::Value))
    }

    /// `loop { .. }` has the value of any `break` in it. Labels are ignored.
    pub(super) fn loop_expression(&mut self, node: Node) -> ExprId {
        let outer = std::mem::take(&mut self.break_values);
        self.optional_expr(node.field(Field::Body));
        let values = std::mem::replace(&mut self.break_values, outer);
        self.out.either(&values)
    }

    /// `for pattern in items` matches the pattern against `Element(items)`.
    pub(super) fn for_expression(&mut self, node: Node) {
        self.in_block(|this| {
            let items = this.optional_expr(node.field(Field::Value));
            let element = this.out.wrap(items, Expr::Element);
            for pattern in node.fields(Field::Pattern) {
                this.pattern(pattern, element);
            }
            this.optional_expr(node.field(Field::Body));
        });
    }

    /// `async { .. }` is a future of the block's value. A `return` in it leaves only the block.
    pub(super) fn async_block(&mut self, node: Node) -> ExprId {
        let outer = std::mem::take(&mut self.out.returns);
        let value = self.returned_values(node.first_child());
        self.out.returns = outer;

        let output = self.out.wrap(value, Expr::TypeOf);
        let future = self.future_type(output);
        self.out.instance(future)
    }
}
