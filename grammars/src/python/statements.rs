//! Sends each kind of statement to the method that lowers it.

use super::extractor::{Extractor, OuterScope};
use super::narrowing::Outcome;
use super::syntax::{Node, NodeKind};
use crate::syntax::Field;

impl Extractor<'_> {
    /// Lowers each child of `node`, whether it is a statement or an expression.
    pub(super) fn statements(&mut self, node: Node) {
        for child in node.children() {
            self.statement(child);
        }
    }

    /// Lowers a block, which broken code may lack.
    pub(super) fn body(&mut self, block: Option<Node>) {
        if let Some(block) = block {
            self.statements(block);
        }
    }

    fn statement(&mut self, node: Node) {
        match node.kind() {
            NodeKind::ExpressionStatement => {
                for child in node.children() {
                    // A string that stands alone is documentation.
                    if child.kind() != NodeKind::String {
                        self.expr(child);
                    }
                }
            }
            NodeKind::FunctionDefinition | NodeKind::ClassDefinition => self.definition(node, node),
            NodeKind::DecoratedDefinition => match node.field(Field::Definition) {
                Some(definition) => self.definition(definition, node),
                None => self.statements(node),
            },
            NodeKind::ImportStatement => self.import(node),
            NodeKind::ImportFromStatement | NodeKind::FutureImportStatement => {
                self.import_from(node)
            }
            NodeKind::TypeAliasStatement => self.type_alias(node),
            NodeKind::ReturnStatement => {
                let value = self.optional_expr(node.first_child());
                self.out.record_return(value);
            }
            NodeKind::IfStatement => self.if_statement(node),
            NodeKind::ForStatement | NodeKind::WhileStatement => self.loop_statement(node),
            NodeKind::TryStatement => self.try_statement(node),
            NodeKind::WithStatement => self.with_statement(node),
            NodeKind::MatchStatement => self.match_statement(node),
            NodeKind::AssertStatement => {
                self.statements(node);
                if let Some(test) = node.first_child() {
                    self.assume(test, Outcome::Holds);
                }
            }
            NodeKind::GlobalStatement => self.declare_outer_names(node, OuterScope::Global),
            NodeKind::NonlocalStatement => self.declare_outer_names(node, OuterScope::Nonlocal),
            _ => {
                self.expr(node);
            }
        }
    }
}
