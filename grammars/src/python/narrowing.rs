//! What `isinstance` and `issubclass` tell about the names that they test.

use super::extractor::Extractor;
use super::syntax::{Node, NodeKind, last_name};
use crate::syntax::Field;
use foreword_graph::facts::{Expr, ExprId};

/// What a test is assumed to have given.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Holds,
    Fails,
}

impl Outcome {
    fn opposite(self) -> Self {
        match self {
            Self::Holds => Self::Fails,
            Self::Fails => Self::Holds,
        }
    }

    /// The outcome of the left operand of `and` or `or` for which the right one is evaluated. If
    /// the whole has this outcome, both operands have it.
    pub fn that_continues(operation: Node) -> Self {
        if operation.has_keyword("and") {
            Self::Holds
        } else {
            Self::Fails
        }
    }
}

impl Extractor<'_> {
    /// Lowers `node`, which runs only if `test` has this outcome.
    pub(super) fn expr_assuming(
        &mut self,
        test: Node,
        outcome: Outcome,
        node: Option<Node>,
    ) -> ExprId {
        let branch = self.out.open_branch();
        self.assume(test, outcome);
        let value = self.optional_expr(node);
        self.out.end_narrowing(branch);
        value
    }

    /// Narrows the names that `test` is about, until the current branch ends. The test itself has
    /// been lowered already.
    pub(super) fn assume(&mut self, test: Node, outcome: Outcome) {
        match test.kind() {
            NodeKind::ParenthesizedExpression => self.assume_operands(test, outcome),
            NodeKind::NotOperator => self.assume_operands(test, outcome.opposite()),
            NodeKind::BooleanOperator if outcome == Outcome::that_continues(test) => {
                self.assume_operands(test, outcome)
            }
            NodeKind::Call if matches!(last_name(test), "isinstance" | "issubclass") => {
                self.assume_class_test(test, outcome)
            }
            _ => {}
        }
    }

    fn assume_operands(&mut self, test: Node, outcome: Outcome) {
        for operand in test.children() {
            self.assume(operand, outcome);
        }
    }

    /// `isinstance(a, Cart)` makes `a` stand for `Matched(a, Cart)` or `Unmatched(a, Cart)`.
    fn assume_class_test(&mut self, call: Node, outcome: Outcome) {
        let mut arguments = call.children_in(Field::Arguments);
        let Some(mut subject) = arguments.next() else {
            return;
        };
        let Some(classes) = arguments.next() else {
            return;
        };
        // `isinstance(a := f(), Cart)` tests `a`.
        if subject.kind() == NodeKind::NamedExpression {
            subject = subject.first_child().unwrap_or(subject);
        }
        if !is_path(subject) || !is_class_list(classes) {
            return;
        }

        let value = self.expr(subject);
        let mut pattern = self.expr(classes);
        if last_name(call) == "issubclass" {
            pattern = self.out.wrap(pattern, Expr::TypeOf);
        }
        let narrowed = self.out.add(match outcome {
            Outcome::Holds => Expr::Matched { value, pattern },
            Outcome::Fails => Expr::Unmatched { value, pattern },
        });
        self.out.narrow(subject, narrowed);
    }
}

/// Whether it is a name or a chain of attributes. Such a node holds no call or definition, so it
/// can be lowered a second time.
fn is_path(node: Node) -> bool {
    match node.kind() {
        NodeKind::Identifier => true,
        NodeKind::Attribute => node.first_child().is_some_and(is_path),
        _ => false,
    }
}

/// `A`, `(A, B)` or `A | B`.
fn is_class_list(node: Node) -> bool {
    match node.kind() {
        NodeKind::Tuple | NodeKind::BinaryOperator => node.children().all(is_class_list),
        _ => is_path(node),
    }
}
