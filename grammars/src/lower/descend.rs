//! The ways down a syntax tree, for an extractor that lowers every node through one function.

use super::state::UNKNOWN;
use crate::syntax::{Field, Node, NodeKinds};
use foreword_graph::facts::ExprId;

pub trait Descend<K: NodeKinds> {
    /// Lowers a node of any kind, and gives its value.
    fn lower(&mut self, node: Node<K>) -> ExprId;

    /// Lowers all children, and gives the value of the first.
    fn first_of_children(&mut self, node: Node<K>) -> ExprId {
        let mut first = None;
        for child in node.children() {
            let value = self.lower(child);
            first.get_or_insert(value);
        }
        first.unwrap_or(UNKNOWN)
    }

    fn optional(&mut self, node: Option<Node<K>>) -> ExprId {
        node.map_or(UNKNOWN, |node| self.lower(node))
    }

    fn lower_field(&mut self, node: Node<K>, field: Field) -> ExprId {
        self.optional(node.field(field))
    }
}
