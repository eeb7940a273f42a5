//! The modifiers and attributes before a declaration.

use super::extractor::Extractor;
use super::frameworks::ROUTE_CALLS;
use super::syntax::{Node, NodeKind, has_modifier, last_identifier};
use crate::lower::{Descend, UNKNOWN};
use crate::strings::StringSite;
use crate::syntax::Field;
use foreword_graph::facts::{DefId, Expr, ExprId, Role, Space};
use foreword_graph::{Kind, Visibility};

/// The attributes of xUnit, NUnit and MSTest that make a method a test.
const TEST_ATTRIBUTES: [&str; 7] = [
    "DataTestMethod",
    "Fact",
    "Test",
    "TestCase",
    "TestCaseSource",
    "TestMethod",
    "Theory",
];

pub(super) fn is_test(declaration: Node) -> bool {
    attributes_of(declaration).any(|attribute| TEST_ATTRIBUTES.contains(&name_of(attribute)))
}

fn attributes_of(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = declaration.children_of_kind(NodeKind::AttributeList);
    lists.flat_map(|list| list.children_of_kind(NodeKind::Attribute))
}

/// The last name of an attribute, without the ending that may be left out.
fn name_of(attribute: Node<'_>) -> &str {
    let name = attribute.field(Field::Name).and_then(last_identifier);
    let name = name.map_or("", Node::text);
    name.strip_suffix("Attribute").unwrap_or(name)
}

impl Extractor<'_> {
    /// The visibility of what `declaration` declares here.
    pub(super) fn visibility(&self, declaration: Node) -> Visibility {
        let has = |keyword| has_modifier(declaration, keyword);
        if has("protected") || has("internal") {
            return Visibility::Restricted;
        }
        if has("public") {
            return Visibility::Public;
        }
        let around = self.out.def(self.out.scope);
        match around.kind {
            _ if has("private") || has("file") => Visibility::Private,
            Kind::Interface => around.visibility,
            Kind::File | Kind::Module => Visibility::Restricted,
            _ => Visibility::Private,
        }
    }

    /// Lowers the attributes of a declaration, and keeps them as the decorators of `def` if there
    /// is one.
    pub(super) fn attributes(&mut self, def: DefId, declaration: Node) {
        let attributes = attributes_of(declaration);
        let calls: Vec<_> = attributes.map(|node| self.attribute(node)).collect();
        if def != DefId::NONE && !calls.is_empty() {
            self.out.def_mut(def).decorators = self.out.list(&calls);
        }
    }

    /// An attribute reads as a call of its short name, and is a use of its class.
    pub(super) fn attribute(&mut self, node: Node) -> ExprId {
        let name = name_of(node);
        let class = self
            .out
            .silent_name(&format!("{name}Attribute"), Space::TYPE);
        let line = self.out.line(node);
        self.out.refer(class, Role::Use, line);

        let outer_site = self.out.string_site;
        let mut args = Vec::new();
        let list = node.child(NodeKind::AttributeArgumentList);
        for (position, arg) in list.into_iter().flat_map(Node::children).enumerate() {
            let key = arg.field(Field::Name).map(Node::text);
            self.out.string_site = match key {
                None | Some("template") => StringSite::of_argument(name, position, &ROUTE_CALLS),
                Some(_) => StringSite::Elsewhere,
            };
            let value = self.optional(arg.last_child());
            args.push(key.map_or(value, |key| self.out.keyword(key, value)));
        }
        self.out.string_site = outer_site;

        if name.is_empty() {
            return UNKNOWN;
        }
        let callee = self.out.silent_name(name, Space::TYPE);
        let args = self.out.list(&args);
        self.out.add(Expr::Call { callee, args })
    }
}
