//! The statements, patterns and queries that bind variables.

use super::extractor::Extractor;
use super::syntax::{Node, NodeKind};
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::facts::{Expr, ExprId, Role, Space};

impl Extractor<'_> {
    pub(super) fn local_variables(&mut self, node: Node) {
        let ty = self.type_in(node, Field::Type);
        for declarator in node.children_of_kind(NodeKind::VariableDeclarator) {
            let value = self.optional(declarator.second_child());
            self.out
                .declare_variable(declarator.field_text(Field::Name), ty, value);
        }
    }

    pub(super) fn return_value(&mut self, node: Node) {
        if let Some(value) = node.first_child() {
            let value = self.lower(value);
            self.out.record_return(value);
        }
    }

    pub(super) fn for_each(&mut self, node: Node) {
        self.in_block(|this| {
            let container = this.lower_field(node, Field::Right);
            let element = this.out.wrap(container, Expr::Element);
            let ty = this.type_in(node, Field::Type);
            match node.field(Field::Left) {
                Some(name) if name.kind() == NodeKind::Identifier => {
                    this.out.declare_variable(name.text(), ty, element);
                }
                Some(pattern) => this.pattern(pattern, element),
                None => {}
            }
            this.lower_field(node, Field::Body);
        });
    }

    /// The sections share their variables, and the latest of a name counts.
    pub(super) fn switch_statement(&mut self, node: Node) {
        let subject = self.lower_field(node, Field::Value);
        self.in_block(|this| {
            for part in node.children_in(Field::Body).flat_map(Node::children) {
                this.pattern(part, subject);
            }
        });
    }

    pub(super) fn switch_expression(&mut self, node: Node) -> ExprId {
        let subject = self.optional(node.first_child());
        let mut values = Vec::new();
        for arm in node.children().skip(1) {
            let parts: Vec<_> = arm.children().collect();
            let Some((&value, tests)) = parts.split_last() else {
                continue;
            };
            values.push(self.in_block(|this| {
                for &test in tests {
                    this.pattern(test, subject);
                }
                this.lower(value)
            }));
        }
        self.out.either(&values)
    }

    /// Binds the variables of a pattern that `value` is matched against or assigned to, for the
    /// rest of the block. Any other node is just lowered.
    pub(super) fn pattern(&mut self, node: Node, value: ExprId) {
        use NodeKind::*;
        match node.kind() {
            CatchDeclaration
            | DeclarationExpression
            | DeclarationPattern
            | VarPattern
            | RecursivePattern
            | ListPattern => self.typed_pattern(node, value),
            AndPattern | OrPattern | NegatedPattern | ParenthesizedPattern | SlicePattern => {
                for inner in node.children() {
                    self.pattern(inner, value);
                }
            }
            ParenthesizedVariableDesignation | PositionalPatternClause | TupleExpression => {
                for (position, part) in node.children().enumerate() {
                    let component = self.out.component(value, position);
                    match (node.kind(), part.kind()) {
                        (ParenthesizedVariableDesignation, Identifier) => {
                            self.out.declare_variable(part.text(), UNKNOWN, component);
                        }
                        (ParenthesizedVariableDesignation, _) => self.pattern(part, component),
                        _ => self.pattern(part.last_child().unwrap_or(part), component),
                    }
                }
            }
            PropertyPatternClause => {
                for entry in node.children() {
                    let name = entry
                        .first_child()
                        .filter(|_| entry.second_child().is_some());
                    let property = name.map_or(UNKNOWN, |name| self.property_of(value, name));
                    self.pattern(entry.last_child().unwrap_or(entry), property);
                }
            }
            _ => {
                self.lower(node);
            }
        }
    }

    /// A pattern that may have a type, inner patterns and a name.
    fn typed_pattern(&mut self, node: Node, mut value: ExprId) {
        let ty = self.type_in(node, Field::Type);
        if ty != UNKNOWN {
            value = self.out.instance(ty);
        }
        for part in node.children() {
            match part.field_in_parent() {
                Field::Type => {}
                Field::Name => self.out.declare_variable(part.text(), UNKNOWN, value),
                _ if node.kind() == NodeKind::ListPattern
                    && part.kind() != NodeKind::SlicePattern =>
                {
                    let element = self.out.wrap(value, Expr::Element);
                    self.pattern(part, element);
                }
                _ => self.pattern(part, value),
            }
        }
    }

    /// What `Name` or `Outer.Name` reads in the property pattern of `value`.
    fn property_of(&mut self, mut value: ExprId, path: Node) -> ExprId {
        if let Some(outer) = path.field(Field::Expression) {
            value = self.property_of(value, outer);
        }
        let name = path.field(Field::Name).unwrap_or(path);
        self.out
            .access(value, name.text(), Space::VALUE, Role::ReadsField, name)
    }

    /// `from item in items … select value`.
    pub(super) fn query(&mut self, node: Node) -> ExprId {
        self.in_block(|this| {
            let mut element = UNKNOWN;
            for clause in node.children() {
                match clause.kind() {
                    NodeKind::SelectClause => element = this.first_of_children(clause),
                    NodeKind::GroupClause => {
                        let item = this.optional(clause.first_child());
                        let key = this.optional(clause.second_child());
                        element = this.out.builtin_instance("IGrouping", &[key, item]);
                    }
                    // The name after `into`.
                    NodeKind::Identifier => {
                        this.out.declare_variable(clause.text(), UNKNOWN, element);
                    }
                    NodeKind::FromClause | NodeKind::JoinClause | NodeKind::LetClause => {
                        this.range_variable(clause);
                    }
                    _ => {
                        this.lower(clause);
                    }
                }
            }
            this.out.builtin_instance("QueryResult", &[element])
        })
    }

    fn range_variable(&mut self, clause: Node) {
        let ty = self.type_in(clause, Field::Type);
        let mut parts = clause
            .children()
            .filter(|part| part.field_in_parent() == Field::Other);
        let source = self.optional(parts.next());
        let value = match clause.kind() {
            NodeKind::LetClause => source,
            _ => self.out.wrap(source, Expr::Element),
        };
        self.out
            .declare_variable(clause.field_text(Field::Name), ty, value);

        for part in parts {
            if part.kind() == NodeKind::JoinIntoClause {
                let group = self.out.builtin_instance("QueryResult", &[value]);
                self.out
                    .declare_variable(part.field_text(Field::Name), UNKNOWN, group);
            } else {
                self.lower(part);
            }
        }
    }
}
