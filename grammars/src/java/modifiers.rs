//! The keywords and annotations before a declaration.

use super::extractor::Extractor;
use super::frameworks::ROUTE_ANNOTATIONS;
use super::syntax::{Node, NodeKind};
use crate::lower::{Descend, UNKNOWN};
use crate::strings::StringSite;
use crate::syntax::Field;
use foreword_graph::facts::{DefId, ExprId, Space};
use foreword_graph::{Kind, Visibility};

/// The annotations of JUnit and TestNG that make a method a test.
const TEST_ANNOTATIONS: [&str; 5] = [
    "ParameterizedTest",
    "RepeatedTest",
    "Test",
    "TestFactory",
    "TestTemplate",
];

/// Those of one declaration.
#[derive(Clone, Copy)]
pub(super) struct Modifiers<'t>(Option<Node<'t>>);

impl<'t> Modifiers<'t> {
    pub fn of(declaration: Node<'t>) -> Self {
        Self(declaration.child(NodeKind::Modifiers))
    }

    pub fn has(self, keyword: &str) -> bool {
        self.all().any(|modifier| modifier.text() == keyword)
    }

    /// The annotation with this last name.
    pub fn annotation(self, name: &str) -> Option<Node<'t>> {
        self.annotations().find(|&found| name_of(found) == name)
    }

    pub fn is_test(self) -> bool {
        let mut names = self.annotations().map(name_of);
        names.any(|name| TEST_ANNOTATIONS.contains(&name))
    }

    fn annotations(self) -> impl Iterator<Item = Node<'t>> {
        self.all().filter(|node| {
            matches!(
                node.kind(),
                NodeKind::Annotation | NodeKind::MarkerAnnotation
            )
        })
    }

    fn all(self) -> impl Iterator<Item = Node<'t>> {
        self.0.into_iter().flat_map(Node::children)
    }
}

fn name_of(annotation: Node<'_>) -> &str {
    let name = annotation.field_text(Field::Name);
    name.rsplit('.').next().unwrap_or(name)
}

impl Extractor<'_> {
    /// The visibility of what is declared here.
    pub(super) fn visibility(&self, modifiers: Modifiers) -> Visibility {
        if modifiers.has("public") {
            return Visibility::Public;
        }
        if modifiers.has("private") || self.out.in_function() {
            return Visibility::Private;
        }
        let around = self.out.def(self.out.scope);
        match around.kind {
            Kind::Interface => around.visibility,
            _ => Visibility::Restricted,
        }
    }

    /// Lowers annotations, and keeps them as the decorators of `def` if there is one.
    pub(super) fn annotate(&mut self, def: DefId, modifiers: Modifiers) {
        let annotations = modifiers.annotations();
        let calls: Vec<_> = annotations.map(|node| self.annotation(node)).collect();
        if def != DefId::NONE && !calls.is_empty() {
            self.out.def_mut(def).decorators = self.out.list(&calls);
        }
    }

    /// An annotation reads as a call of its type, though it runs nothing.
    pub(super) fn annotation(&mut self, node: Node) -> ExprId {
        let callee = match node.field(Field::Name) {
            Some(name) if name.text() == "Override" => return UNKNOWN,
            Some(name) if name.kind() == NodeKind::Identifier => self.out.name(name, Space::TYPE),
            name => self.optional(name),
        };

        let outer_site = self.out.string_site;
        let mut args = Vec::new();
        for arg in node.children_in(Field::Arguments) {
            let key = match arg.kind() {
                NodeKind::ElementValuePair => Some(arg.field_text(Field::Key)),
                _ => None,
            };
            self.out.string_site = match key {
                None | Some("value" | "path") => {
                    StringSite::of_arguments(name_of(node), &ROUTE_ANNOTATIONS)
                }
                Some(_) => StringSite::Elsewhere,
            };
            args.push(match key {
                Some(key) => {
                    let value = self.lower_field(arg, Field::Value);
                    self.out.keyword(key, value)
                }
                None => self.lower(arg),
            });
        }
        self.out.string_site = outer_site;
        self.out.call(callee, &args, None)
    }
}
