//! The statements and patterns that bind variables, or give values back.

use super::extractor::{Extractor, OPERAND};
use super::syntax::{Node, NodeKind};
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::facts::{Expr, ExprId, Role, Space};
use std::mem;

impl Extractor<'_> {
    pub(super) fn local_variables(&mut self, node: Node) {
        for declarator in node.fields(Field::Declarator) {
            let ty = self.declared_type(node, declarator);
            let value = self.confined(declarator.field(Field::Value));
            self.out
                .declare_variable(declarator.field_text(Field::Name), ty, value);
        }
    }

    /// A resource of a `try`, or the exception of a `catch`.
    pub(super) fn single_variable(&mut self, node: Node) {
        let Some(name) = node.field(Field::Name) else {
            self.first_of_children(node);
            return;
        };
        let ty = match node.child(NodeKind::CatchType) {
            // Of several types, only what they have in common is known.
            Some(caught) if caught.second_child().is_some() => {
                self.first_of_children(caught);
                UNKNOWN
            }
            Some(caught) => self.first_of_children(caught),
            None => self.declared_type(node, node),
        };
        let value = self.lower_field(node, Field::Value);
        self.out.declare_variable(name.text(), ty, value);
    }

    pub(super) fn for_each(&mut self, node: Node) {
        let branch = self.out.open_branch();
        let ty = self.declared_type(node, node);
        let container = self.lower_field(node, Field::Value);
        let element = self.out.wrap(container, Expr::Element);
        self.out
            .declare_variable(node.field_text(Field::Name), ty, element);
        self.lower_field(node, Field::Body);
        self.out.close_branch(branch);
    }

    /// The variables of a pattern in the condition are in scope only where it has matched.
    pub(super) fn conditional(&mut self, node: Node) {
        let condition = node.field(Field::Condition);
        if condition.is_some_and(|condition| matches_if(condition, false)) {
            // They are for the code that follows, so the branch that lacks them goes first.
            self.lower_field(node, Field::Consequence);
            let leaves = node.field(Field::Consequence).is_some_and(always_leaves);
            let branch = (!leaves).then(|| self.out.open_branch());
            self.optional(condition);
            self.lower_field(node, Field::Alternative);
            if let Some(branch) = branch {
                self.out.close_branch(branch);
            }
            return;
        }
        let branch = self.out.open_branch();
        self.optional(condition);
        self.lower_field(node, Field::Consequence);
        self.out.close_branch(branch);
        self.lower_field(node, Field::Alternative);
    }

    /// Lowers a whole expression, with which the variables of its patterns end.
    pub(super) fn confined(&mut self, expression: Option<Node>) -> ExprId {
        let branch = self.out.open_branch();
        let value = self.optional(expression);
        self.out.close_branch(branch);
        value
    }

    /// `return value` or `yield value`.
    pub(super) fn give_back(&mut self, node: Node) {
        let Some(value) = node.first_child() else {
            return;
        };
        let value = self.lower(value);
        match node.kind() {
            NodeKind::YieldStatement => self.yields.push(value),
            _ => self.out.record_return(value),
        }
    }

    pub(super) fn switch(&mut self, node: Node) -> ExprId {
        let subject = self.lower_field(node, Field::Condition);
        let outer_yields = mem::take(&mut self.yields);
        let whole = self.out.open_branch();

        for case in node.children_in(Field::Body) {
            // The groups of an old-style `switch` share their variables.
            let is_rule = case.kind() == NodeKind::SwitchRule;
            let branch = is_rule.then(|| self.out.open_branch());
            for part in case.children() {
                if part.kind() == NodeKind::SwitchLabel {
                    self.label(part, subject);
                    continue;
                }
                let value = self.lower(part);
                if is_rule {
                    self.yields.push(value);
                }
            }
            if let Some(branch) = branch {
                self.out.close_branch(branch);
            }
        }

        self.out.close_branch(whole);
        let values = mem::replace(&mut self.yields, outer_yields);
        self.out.either(&values)
    }

    fn label(&mut self, label: Node, subject: ExprId) {
        for part in label.children() {
            match part.kind() {
                NodeKind::Pattern => self.pattern(part, subject),
                // It is a constant in scope, or else a member of the subject's enum.
                NodeKind::Identifier => {
                    self.out.variable_or_name(part, OPERAND);
                    self.out
                        .access(subject, part.text(), Space::VALUE, Role::Use, part);
                }
                _ => {
                    self.lower(part);
                }
            }
        }
    }

    /// Binds the variables of a pattern that `value` is matched against, for the rest of the block.
    pub(super) fn pattern(&mut self, node: Node, value: ExprId) {
        let parts = node.children();
        let parts: Vec<_> = parts
            .filter(|part| part.kind() != NodeKind::Modifiers)
            .collect();
        match (node.kind(), &parts[..]) {
            (NodeKind::Pattern, &[inner]) => self.pattern(inner, value),
            (NodeKind::TypePattern | NodeKind::RecordPatternComponent, &[ty, name]) => {
                let ty = self.lower(ty);
                let value = if ty == UNKNOWN { value } else { UNKNOWN };
                self.out.declare_variable(name.text(), ty, value);
            }
            (NodeKind::RecordPattern, &[ty, body]) => {
                let ty = self.lower(ty);
                let record = self.out.instance(ty);
                for (position, inner) in body.children().enumerate() {
                    let component = self.out.component(record, position);
                    self.pattern(inner, component);
                }
            }
            _ => {}
        }
    }
}

/// Whether a pattern in `condition` has matched when that has this outcome.
fn matches_if(condition: Node, outcome: bool) -> bool {
    let mut operands = condition.children();
    match condition.kind() {
        NodeKind::InstanceofExpression => {
            let pattern = condition
                .field(Field::Name)
                .or(condition.field(Field::Pattern));
            outcome && pattern.is_some()
        }
        NodeKind::UnaryExpression => operands.any(|operand| matches_if(operand, !outcome)),
        NodeKind::ParenthesizedExpression | NodeKind::BinaryExpression => {
            operands.any(|operand| matches_if(operand, outcome))
        }
        _ => false,
    }
}

/// Whether the code after a statement is never reached from it.
fn always_leaves(statement: Node) -> bool {
    use NodeKind::*;
    match statement.kind() {
        Block => statement.last_child().is_some_and(always_leaves),
        BreakStatement | ContinueStatement | ReturnStatement | ThrowStatement | YieldStatement => {
            true
        }
        _ => false,
    }
}
