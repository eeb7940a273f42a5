//! The expressions that make an object, and the initializers that fill it.

use super::extractor::{Extractor, ImpliedCreation};
use super::syntax::{Node, NodeKind, last_identifier};
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::Kind;
use foreword_graph::facts::{Expr, ExprId, Exprs, Role, Space};

impl Extractor<'_> {
    pub(super) fn creation(&mut self, node: Node) -> ExprId {
        let ty = self.type_in(node, Field::Type);
        let line = self.out.retract_use(ty);
        let list = node.field(Field::Arguments);
        let args = self.arguments("", list);
        let instance = self.out.construct(ty, &args, line);
        self.declare_outputs(instance, list);
        self.initialize(instance, node.field(Field::Initializer));
        instance
    }

    pub(super) fn implied_creation(&mut self, node: Node) -> ExprId {
        let object = self.out.define_hidden(Kind::Object);
        let args = self.arguments("", node.child(NodeKind::ArgumentList));
        self.implied_creations.push(ImpliedCreation {
            object,
            args,
            owner: self.out.owner,
            line: self.out.line(node),
        });
        let instance = self.out.add(Expr::Receiver(object));
        self.initialize(instance, node.child(NodeKind::InitializerExpression));
        self.out.add(Expr::Def(object))
    }

    /// Records the calls of all `new(..)`, now that their surroundings are known.
    pub(super) fn finish_implied_creations(&mut self) {
        for creation in std::mem::take(&mut self.implied_creations) {
            if let Some(expected) = self.out.def(creation.object).context.get() {
                let class = self.out.add(Expr::TypeOf(expected));
                self.out.owner = creation.owner;
                self.out
                    .construct(class, &creation.args, Some(creation.line));
            }
        }
    }

    /// Lowers `{ Name = value }`, or the items of a collection.
    fn initialize(&mut self, instance: ExprId, initializer: Option<Node>) {
        for entry in initializer.into_iter().flat_map(Node::children) {
            let target = entry.field(Field::Left);
            match target.filter(|_| entry.kind() == NodeKind::AssignmentExpression) {
                Some(name) if name.kind() == NodeKind::Identifier => {
                    self.initialize_member(instance, name, entry.field(Field::Right));
                }
                // `[key] = value` is no access to what was last tested for null.
                Some(key) => {
                    self.first_of_children(key);
                    self.item(instance, entry.field(Field::Right), true);
                }
                None => self.item(instance, Some(entry), false),
            }
        }
    }

    fn item(&mut self, collection: ExprId, node: Option<Node>, has_key: bool) {
        let value = self.optional(node);
        if let Expr::Def(_) = self.out.expr(value) {
            let expected = if has_key {
                let args = Exprs::default();
                Expr::Index {
                    base: collection,
                    args,
                }
            } else {
                Expr::Element(collection)
            };
            self.out.expect(value, expected);
        }
    }

    fn initialize_member(&mut self, instance: ExprId, name: Node, value: Option<Node>) {
        let member = self
            .out
            .access(instance, name.text(), Space::VALUE, Role::WritesField, name);
        if value.is_some_and(|value| value.kind() == NodeKind::InitializerExpression) {
            self.initialize(member, value);
            return;
        }
        let value = self.optional(value);
        if let Expr::Def(_) = self.out.expr(value) {
            let ty = self.out.add(Expr::TypeOf(member));
            self.out.expect_type(value, ty);
        }
    }

    /// `record with { Name = value }`.
    pub(super) fn copy_with(&mut self, node: Node) -> ExprId {
        let record = self.optional(node.first_child());
        for entry in node.children_of_kind(NodeKind::WithInitializer) {
            if let Some(name) = entry.first_child() {
                self.initialize_member(record, name, entry.second_child());
            }
        }
        record
    }

    /// `new { Name = value, other.Name }` or `(Name: value, other)`.
    pub(super) fn unnamed_object(&mut self, node: Node) -> ExprId {
        let mut members = Vec::new();
        let mut written_name = None;
        for mut entry in node.children() {
            if entry.kind() == NodeKind::Argument {
                written_name = entry.field(Field::Name);
                entry = entry.last_child().unwrap_or(entry);
            } else if self.is_before_equals(entry) {
                written_name = Some(entry);
                continue;
            }
            let value = self.lower(entry);
            let name = written_name.take().or_else(|| last_identifier(entry));
            members.push((name, self.out.wrap(value, Expr::TypeOf)));
        }
        if members.is_empty() {
            return UNKNOWN;
        }
        let ty = self.object_with(&members);
        self.out.instance(ty)
    }

    fn is_before_equals(&self, node: Node) -> bool {
        let after = self.out.source.get(node.end()..).unwrap_or_default();
        after.trim_start().starts_with('=')
    }
}
