//! Types and type parameters. The primitive types and arrays are classes of the first stub.

use super::extractor::Extractor;
use super::syntax::{Node, NodeKind};
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::facts::{DefId, ExprId, Space};

/// An array with more dimensions counts as one with this many.
const MAX_DIMENSIONS: usize = 8;

impl Extractor<'_> {
    pub(super) fn ty(&mut self, node: Node) -> ExprId {
        match node.kind() {
            NodeKind::TypeIdentifier => match node.text() {
                "var" => UNKNOWN,
                "val" if self.uses_lombok => UNKNOWN,
                "String" => self.out.builtin("String"),
                _ if self.is_in_header => self.out.name_in_header(node, Space::TYPE),
                _ => self.out.name(node, Space::TYPE),
            },
            NodeKind::ScopedTypeIdentifier => {
                let base = self.optional(node.first_child());
                let name = node.last_child();
                name.map_or(UNKNOWN, |name| self.out.member(base, name, Space::TYPE))
            }
            NodeKind::GenericType => {
                let base = self.optional(node.first_child());
                self.with_type_arguments(base, node.child(NodeKind::TypeArguments))
            }
            NodeKind::ArrayType => {
                let element = self.lower_field(node, Field::Element);
                self.with_dimensions(element, node)
            }
            // A wildcard stands for its bound.
            NodeKind::AnnotatedType | NodeKind::Wildcard => match node.last_child() {
                Some(inner) => self.lower(inner),
                None => self.out.builtin("Object"),
            },
            _ => self.out.builtin(&format!("${}", node.text())),
        }
    }

    pub(super) fn with_type_arguments(&mut self, base: ExprId, list: Option<Node>) -> ExprId {
        let args = list.into_iter().flat_map(Node::children);
        let args: Vec<_> = args.map(|arg| self.lower(arg)).collect();
        self.out.apply(base, &args)
    }

    /// The type of `declaration`, with the brackets that follow the name in `declarator`.
    pub(super) fn declared_type(&mut self, declaration: Node, declarator: Node) -> ExprId {
        let ty = self.lower_field(declaration, Field::Type);
        self.with_dimensions(ty, declarator)
    }

    pub(super) fn with_dimensions(&mut self, element: ExprId, node: Node) -> ExprId {
        let mut count = 0;
        for dimensions in node.fields(Field::Dimensions) {
            self.first_of_children(dimensions);
            let tokens = dimensions.gaps();
            count += tokens
                .map(|gap| gap.text.matches('[').count())
                .sum::<usize>();
        }
        self.array_of(element, count)
    }

    pub(super) fn array_of(&mut self, element: ExprId, dimensions: usize) -> ExprId {
        let levels = 0..dimensions.min(MAX_DIMENSIONS);
        levels.fold(element, |inner, _| {
            self.out.builtin_type("$Array", &[inner])
        })
    }

    pub(super) fn type_parameters(&mut self, node: Node, owner: DefId) {
        let declarations: Vec<_> = node.children_in(Field::TypeParameters).collect();
        let mut ids = Vec::new();
        for declaration in &declarations {
            let name = declaration.child(NodeKind::TypeIdentifier);
            ids.push(self.out.declare_type_parameter(name.map_or("", Node::text)));
        }
        self.out.set_type_params(owner, &ids);

        // A bound may name a later parameter.
        for (declaration, id) in declarations.into_iter().zip(ids) {
            let bounds = declaration.child(NodeKind::TypeBound).into_iter();
            let bounds = bounds.flat_map(Node::children);
            let bounds: Vec<_> = bounds.map(|bound| self.lower(bound)).collect();
            self.out.add_bases(id, &bounds);
        }
    }
}
