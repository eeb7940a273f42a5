//! Conditions, and what they tell about the types of the values that they test.

use super::{Extractor, K, Node};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;

/// Names and member paths, each with its value as it is then known.
type Known<'t> = Vec<(Node<'t>, ExprId)>;

#[derive(Default)]
pub struct Test<'t> {
    pub value: ExprId,
    pub when_true: Known<'t>,
    pub when_false: Known<'t>,
}

impl Extractor<'_> {
    pub(super) fn conditional(&mut self, node: Node) {
        let test = self.optional_test(node.field(Field::Condition));
        let branches = [
            (Field::Consequence, &test.when_true, &test.when_false),
            (Field::Alternative, &test.when_false, &test.when_true),
        ];
        for (field, known, _) in branches {
            node.fields(field)
                .for_each(|branch| self.assuming(known, |this| this.statement(branch)));
        }
        for (field, _, otherwise) in branches {
            if node.field(field).is_some_and(ends_early) {
                otherwise
                    .iter()
                    .for_each(|&(path, value)| self.out.narrow(path, value));
            }
        }
    }

    pub(super) fn ternary(&mut self, node: Node) -> ExprId {
        let test = self.optional_test(node.field(Field::Condition));
        let then = self.assuming(&test.when_true, |this| {
            this.optional(node.field(Field::Consequence))
        });
        let otherwise = self.assuming(&test.when_false, |this| {
            this.optional(node.field(Field::Alternative))
        });
        self.out.either(&[then, otherwise])
    }

    pub(super) fn assuming<T>(&mut self, known: &Known, lower: impl FnOnce(&mut Self) -> T) -> T {
        let branch = self.out.open();
        known
            .iter()
            .for_each(|&(path, value)| self.out.narrow(path, value));
        let result = lower(self);
        self.out.widen(branch);
        result
    }

    pub(super) fn optional_test<'t>(&mut self, node: Option<Node<'t>>) -> Test<'t> {
        node.map(|node| self.test(node)).unwrap_or_default()
    }

    fn test<'t>(&mut self, node: Node<'t>) -> Test<'t> {
        match node.kind() {
            K::ParenthesizedExpression => self.optional_test(node.first()),
            K::UnaryExpression if node.text().starts_with('!') => {
                let inner = self.optional_test(node.first());
                Test {
                    value: UNKNOWN,
                    when_true: inner.when_false,
                    when_false: inner.when_true,
                }
            }
            K::BinaryExpression => self.binary(node),
            K::CallExpression => self.guard(node),
            _ => Test {
                value: self.expr(node),
                ..Test::default()
            },
        }
    }

    pub(super) fn binary<'t>(&mut self, node: Node<'t>) -> Test<'t> {
        let (left, right) = (node.field(Field::Left), node.field(Field::Right));
        let operator = node.operator();
        if matches!(operator, "&&" | "||") {
            let mut first = self.optional_test(left);
            let is_and = operator == "&&";
            let known = if is_and {
                &first.when_true
            } else {
                &first.when_false
            };
            let second = self.assuming(known, |this| this.optional_test(right));
            return if is_and {
                first.when_true.extend(second.when_true);
                Test {
                    value: second.value,
                    when_true: first.when_true,
                    when_false: Vec::new(),
                }
            } else {
                first.when_false.extend(second.when_false);
                Test {
                    value: self.out.either(&[first.value, second.value]),
                    when_true: Vec::new(),
                    when_false: first.when_false,
                }
            };
        }
        let operands = [self.optional(left), self.optional(right)];
        let value = match (operator, left) {
            ("instanceof", Some(left)) => return self.class_test(left, operands[0], operands[1]),
            ("??", _) => self.out.either(&operands),
            ("+", _) => self.out.listed(&operands, Expr::Concat),
            _ => UNKNOWN,
        };
        Test {
            value,
            ..Test::default()
        }
    }

    /// A function may be declared to test its first argument, as `value is Cart` says.
    fn guard<'t>(&mut self, node: Node<'t>) -> Test<'t> {
        let value = self.expr(node);
        let (Expr::Call { callee, args }, Some(subject)) =
            (self.out.expr(value), node.inside(Field::Arguments).next())
        else {
            return Test {
                value,
                ..Test::default()
            };
        };
        let tested = self.out.items(args).first().copied().unwrap_or(UNKNOWN);
        if !is_path(subject) {
            return Test {
                value,
                ..Test::default()
            };
        }
        let promised = self
            .out
            .silent_member(callee, super::functions::GUARDED, Space::VALUE);
        let class = self.out.add(Expr::TypeOf(promised));
        Test {
            value,
            ..self.class_test(subject, tested, class)
        }
    }

    fn class_test<'t>(&mut self, subject: Node<'t>, value: ExprId, pattern: ExprId) -> Test<'t> {
        if !is_path(subject) {
            return Test::default();
        }
        Test {
            value: UNKNOWN,
            when_true: vec![(subject, self.out.add(Expr::Matched { value, pattern }))],
            when_false: vec![(subject, self.out.add(Expr::Unmatched { value, pattern }))],
        }
    }
}

fn is_path(node: Node) -> bool {
    matches!(node.kind(), K::Identifier | K::MemberExpression | K::This)
}

fn ends_early(node: Node) -> bool {
    match node.kind() {
        K::ReturnStatement | K::ThrowStatement | K::BreakStatement | K::ContinueStatement => true,
        K::StatementBlock => node.children().last().is_some_and(ends_early),
        _ => false,
    }
}
