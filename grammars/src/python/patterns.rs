//! `match` statements. Each name in a pattern is bound to the way to reach it from the subject.

use super::extractor::Extractor;
use super::syntax::{Node, NodeKind};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::{Expr, ExprId, Space};

/// What stands after `match`, and what it lowers to.
struct Subject<'t> {
    node: Node<'t>,
    value: ExprId,
}

impl Extractor<'_> {
    pub(super) fn match_statement(&mut self, node: Node) {
        let mut subjects = Vec::new();
        for node in node.fields(Field::Subject) {
            let value = self.expr(node);
            subjects.push(Subject { node, value });
        }

        let mut reaching = Vec::new();
        for case in node.children_in(Field::Body) {
            if case.kind() == NodeKind::CaseClause {
                let body = case.field(Field::Consequence);
                reaching.extend(self.branch(body, |this| this.case_header(case, &subjects)));
            }
        }
        self.out.resume(&reaching);
    }

    /// `case patterns if guard:`. One pattern against one subject also narrows that subject.
    fn case_header(&mut self, case: Node, subjects: &[Subject]) {
        let patterns: Vec<_> = case.children_of_kind(NodeKind::CasePattern).collect();
        if let ([subject], &[pattern]) = (subjects, patterns.as_slice()) {
            let matched = self.pattern(pattern, subject.value);
            self.out.narrow(subject.node, matched);
        } else {
            for pattern in patterns {
                self.pattern(pattern, UNKNOWN);
            }
        }
        self.optional_expr(case.field(Field::Guard));
    }

    /// Binds the names of a pattern, and returns `value` as it is known to be if it matches.
    fn pattern(&mut self, node: Node, value: ExprId) -> ExprId {
        match node.kind() {
            NodeKind::CasePattern => match node.first_child() {
                Some(inner) => self.pattern(inner, value),
                None => value,
            },
            // `Color.RED` is a constant to compare with.
            NodeKind::DottedName if node.text().contains('.') => {
                self.expr(node);
                value
            }
            NodeKind::Identifier | NodeKind::DottedName => {
                self.assign_name(node, value, UNKNOWN, None);
                value
            }
            // In `Cart() as cart`, the name takes what the class pattern has narrowed.
            NodeKind::AsPattern => {
                let mut matched = value;
                for child in node.children() {
                    matched = self.pattern(child, matched);
                }
                matched
            }
            NodeKind::UnionPattern => {
                let options: Vec<_> = node
                    .children()
                    .map(|option| self.pattern(option, value))
                    .collect();
                self.out.either(&options)
            }
            NodeKind::ClassPattern => self.class_pattern(node, value),
            NodeKind::ListPattern | NodeKind::TuplePattern => {
                for (index, child) in node.children().enumerate() {
                    let item = self.out.item(value, index as u32);
                    self.pattern(child, item);
                }
                value
            }
            _ => {
                for child in node.children() {
                    self.pattern(child, UNKNOWN);
                }
                value
            }
        }
    }

    /// `Cart(owner=name)` binds `name` to `Matched(value, Cart).owner`. What a positional argument
    /// matches is unknown.
    fn class_pattern(&mut self, node: Node, value: ExprId) -> ExprId {
        let mut children = node.children();
        let pattern = self.optional_expr(children.next());
        let matched = self.out.add(Expr::Matched { value, pattern });

        for argument in children.filter_map(Node::first_child) {
            if argument.kind() == NodeKind::KeywordPattern
                && let Some(keyword) = argument.first_child()
            {
                let member = self.out.member(matched, keyword, Space::VALUE);
                if let Some(inner) = argument.second_child() {
                    self.pattern(inner, member);
                }
            } else {
                self.pattern(argument, UNKNOWN);
            }
        }
        matched
    }
}
