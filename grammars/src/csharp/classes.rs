//! Classes, structs, records, interfaces, enums and delegates.

use super::extractor::Extractor;
use super::members::parameter_entries;
use super::syntax::{Node, NodeKind, has_modifier};
use crate::family::CONSTRUCTOR;
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::facts::{BindingFlags, DefId, Expr, Role, Space};
use foreword_graph::{DefFlags, Kind, Visibility};

impl Extractor<'_> {
    pub(super) fn class(&mut self, node: Node) {
        let kind = match node.kind() {
            NodeKind::EnumDeclaration => Kind::Enum,
            NodeKind::InterfaceDeclaration => Kind::Interface,
            NodeKind::StructDeclaration | NodeKind::UnionDeclaration => Kind::Struct,
            _ if node.has_keyword("struct") => Kind::Struct,
            _ => Kind::Class,
        };
        let body = node.field(Field::Body);
        let Some(id) = self.define_type(kind, node, body) else {
            return;
        };

        let outside = self.out.enter(id);
        self.type_parameters(&[node], id);
        self.bases(node, id);
        self.attributes(id, node);
        if let Some(parameters) = node.child(NodeKind::ParameterList) {
            self.primary_constructor(node, parameters);
        }
        self.optional(body);
        self.out.leave(outside);
    }

    /// A delegate is a type of its own, with the one method `Invoke`.
    pub(super) fn delegate(&mut self, node: Node) {
        let parameters = node.field(Field::Parameters);
        let Some(id) = self.define_type(Kind::Type, node, parameters) else {
            return;
        };
        self.out.def_mut(id).flags |= DefFlags::NOMINAL;
        let base = self.out.builtin("Delegate");
        self.out.add_bases(id, &[base]);

        let outside = self.out.enter(id);
        self.type_parameters(&[node], id);
        let result = self.type_in(node, Field::Type);
        let invoke = self
            .out
            .declare_generated("Invoke", Space::VALUE, &[], result, DefId::NONE);
        let in_delegate = self.out.enter(invoke);
        self.parameters(parameters, None);
        self.out.leave(in_delegate);
        self.out.leave(outside);
    }

    fn define_type(&mut self, kind: Kind, node: Node, body: Option<Node>) -> Option<DefId> {
        let name = node.field(Field::Name)?;
        let visibility = self.visibility(node);
        let mut def = self.out.describe(kind, visibility, name, node, body);
        let is_static = has_modifier(node, "static") && self.out.scope_kind().is_class_like();
        def.flags.set(DefFlags::STATIC, is_static);
        def.flags
            .set(DefFlags::ABSTRACT, has_modifier(node, "abstract"));
        let id = self.out.define(def);

        let parameters = node.child(NodeKind::TypeParameterList);
        let space = Space::of_type_with(parameters.map_or(0, |list| list.children().count()));
        let mut flags = BindingFlags::empty();
        flags.set(BindingFlags::PARTIAL, has_modifier(node, "partial"));
        self.out.bind_as_member(id, space, flags);
        Some(id)
    }

    fn bases(&mut self, node: Node, class: DefId) {
        // What follows an enum's colon is only the type that stores it.
        if node.kind() == NodeKind::EnumDeclaration {
            let base = self.out.builtin("Enum");
            self.out.add_bases(class, &[base]);
            return;
        }
        self.is_in_header = true;
        for entry in base_entries(node) {
            let base = match entry.kind() {
                NodeKind::ArgumentList => continue,
                NodeKind::PrimaryConstructorBaseType => self.type_in(entry, Field::Type),
                _ => self.ty(entry),
            };
            self.out.change_role(base, Role::Extends);
            self.out.add_bases(class, &[base]);
        }
        self.is_in_header = false;
    }

    /// The parameters after a type's name. They are a record's properties, and any other type's
    /// variables.
    fn primary_constructor(&mut self, node: Node, list: Node) {
        let class = self.out.scope;
        let constructor =
            self.out
                .declare_generated(CONSTRUCTOR.text, Space::VALUE, &[], UNKNOWN, DefId::NONE);
        let outside = self.out.enter(constructor);
        self.parameters(Some(list), None);
        let base_arguments = base_entries(node).find_map(|entry| match entry.kind() {
            NodeKind::ArgumentList => Some(entry),
            _ => entry.child(NodeKind::ArgumentList),
        });
        if let Some(arguments) = base_arguments {
            let base = self.out.base_of_this();
            self.constructor_call(base, arguments);
        }
        self.out.leave(outside);

        let params = self.out.params(constructor).to_vec();
        for (position, (entry, param)) in
            parameter_entries(list).into_iter().zip(params).enumerate()
        {
            let value = self.out.add(Expr::Parameter {
                function: constructor,
                index: position as u32,
            });
            let value = if entry.is_rest { UNKNOWN } else { value };
            if node.kind() != NodeKind::RecordDeclaration {
                self.out
                    .bind_in(class, param.name, Space::VALUE, BindingFlags::LEXICAL)
                    .value = value;
                continue;
            }
            let mut def = self.out.describe(
                Kind::Field,
                Visibility::Public,
                entry.name,
                entry.node,
                None,
            );
            def.flags |= DefFlags::POSITIONAL;
            self.out.declare_field(def, UNKNOWN, value);
            self.out.declare_component(position, param.ty);
        }
    }

    pub(super) fn enum_member(&mut self, node: Node) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        self.attributes(DefId::NONE, node);
        self.lower_field(node, Field::Value);
        let def = self
            .out
            .describe(Kind::Variant, Visibility::Public, name, node, None);
        let scope = self.out.scope;
        let ty = self.out.add(Expr::SelfType(scope));
        self.out.declare_field(def, ty, UNKNOWN);
    }

    /// Each method of `extension(Cart cart) { }` is an extension method with that receiver.
    pub(super) fn extension_block(&mut self, node: Node) {
        let body = node.child(NodeKind::ExtensionBody);
        for member in body.into_iter().flat_map(Node::children) {
            if member.kind() == NodeKind::MethodDeclaration {
                self.method(member, Some(node));
            } else {
                self.lower(member);
            }
        }
    }
}

fn base_entries(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let list = class.child(NodeKind::BaseList);
    list.into_iter().flat_map(Node::children)
}
