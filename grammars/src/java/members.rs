//! Methods, constructors, fields and lambdas.

use super::extractor::Extractor;
use super::modifiers::Modifiers;
use super::syntax::{Node, NodeKind};
use crate::family::CONSTRUCTOR;
use crate::lower::Descend;
use crate::syntax::Field;
use foreword_graph::facts::{BindingFlags, DefId, Expr, ExprId, ParamFlags, Space};
use foreword_graph::{DefFlags, Kind};

/// A field, as far as the members that are generated for it need it.
pub(super) struct DeclaredField<'t> {
    pub id: DefId,
    pub name: &'t str,
    pub ty: ExprId,
    pub declaration: Node<'t>,
    pub has_value: bool,
}

impl Extractor<'_> {
    /// `with_parameters` is the node itself, or the record whose compact constructor it is.
    pub(super) fn method(&mut self, node: Node, with_parameters: Node) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let modifiers = Modifiers::of(node);
        let visibility = self.visibility(modifiers);
        let body = node.field(Field::Body);
        let kind = match self.out.scope_kind() {
            Kind::File => Kind::Function,
            _ => Kind::Method,
        };
        let mut def = self.out.describe(kind, visibility, name, node, body);
        def.flags.set(DefFlags::STATIC, modifiers.has("static"));
        def.flags.set(DefFlags::ABSTRACT, body.is_none());
        def.flags
            .set(DefFlags::TEST | DefFlags::TEST_CASE, modifiers.is_test());

        let id = self.out.define(def);
        let is_constructor = node.field(Field::Type).is_none();
        let bound_name = if is_constructor {
            CONSTRUCTOR.text
        } else {
            name.text()
        };
        let holder = self.out.scope;
        let binding = self.out.bind_member(holder, bound_name, Space::METHOD);
        binding.def = id;
        binding
            .flags
            .set(BindingFlags::PROTECTED, modifiers.has("protected"));

        let outside = self.out.enter(id);
        self.annotate(id, modifiers);
        self.type_parameters(node, id);
        self.out.def_mut(id).ty = self.declared_type(node, node);
        self.parameters(with_parameters.field(Field::Parameters));
        self.optional(node.child(NodeKind::Throws));
        self.optional(body.or(node.field(Field::Value)));
        self.out.finish_returns();
        self.out.leave(outside);
    }

    pub(super) fn lambda(&mut self, node: Node) -> ExprId {
        let id = self.out.define_hidden(Kind::Closure);
        let outside = self.out.enter(id);
        self.parameters(node.field(Field::Parameters));

        let body = node.field(Field::Body);
        let value = self.optional(body);
        match body {
            Some(block) if block.kind() == NodeKind::Block => {
                let last = block.last_child().map(Node::kind);
                self.out
                    .finish_lambda(None, last != Some(NodeKind::ThrowStatement));
            }
            _ => self.out.finish_lambda(Some(value), false),
        }
        self.out.leave(outside);
        self.out.add(Expr::Def(id))
    }

    /// Declares those of the current function. `list` may be a lambda's lone name.
    fn parameters(&mut self, list: Option<Node>) {
        let entries: Vec<_> = match list {
            Some(name) if name.kind() == NodeKind::Identifier => vec![name],
            _ => list.into_iter().flat_map(Node::children).collect(),
        };
        let mut params = Vec::new();
        for entry in entries {
            self.annotate(DefId::NONE, Modifiers::of(entry));
            let declarator = entry.child(NodeKind::VariableDeclarator).unwrap_or(entry);
            let name = declarator.field(Field::Name).unwrap_or(entry).text();
            let ty = self.declared_type(entry, declarator);
            let (variable_type, flags) = match entry.kind() {
                NodeKind::Identifier | NodeKind::FormalParameter => (ty, ParamFlags::empty()),
                NodeKind::SpreadParameter => (self.array_of(ty, 1), ParamFlags::REST),
                _ => continue,
            };
            self.out
                .declare_parameter(&mut params, name, ty, variable_type, flags);
        }
        let function = self.out.scope;
        self.out.set_params(function, &params);
    }

    pub(super) fn fields<'t>(&mut self, node: Node<'t>) -> Vec<DeclaredField<'t>> {
        let modifiers = Modifiers::of(node);
        let visibility = self.visibility(modifiers);
        let is_static = modifiers.has("static") || node.kind() == NodeKind::ConstantDeclaration;
        self.annotate(DefId::NONE, modifiers);

        let mut fields = Vec::new();
        for declarator in node.fields(Field::Declarator) {
            let Some(name) = declarator.field(Field::Name) else {
                continue;
            };
            let ty = self.declared_type(node, declarator);
            let value = self.lower_field(declarator, Field::Value);
            self.out.expect_type(value, ty);

            let mut def = self.out.describe(Kind::Field, visibility, name, node, None);
            def.flags.set(DefFlags::STATIC, is_static);
            fields.push(DeclaredField {
                id: self.out.declare_field(def, ty, value),
                name: name.text(),
                ty,
                declaration: node,
                has_value: declarator.field(Field::Value).is_some(),
            });
        }
        fields
    }
}
