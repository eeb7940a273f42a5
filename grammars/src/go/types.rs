//! Types: their declarations, and the literals that spell them.

use super::extractor::{ANY, Extractor};
use super::syntax::{Node, NodeKind, type_name};
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::facts::{BindingFlags, DefId, Expr, ExprId, Role, Space};
use foreword_graph::{DefFlags, Kind};

impl Extractor<'_> {
    /// `type Name T` makes a type of its own, whose base is `T`. `type Name = T` is an alias.
    pub(super) fn type_declaration(&mut self, node: Node) {
        let (Some(name), Some(written)) = (node.field(Field::Name), node.field(Field::Type)) else {
            return;
        };
        let is_alias = node.kind() == NodeKind::TypeAlias;
        let kind = match written.kind() {
            NodeKind::StructType if !is_alias => Kind::Struct,
            NodeKind::InterfaceType if !is_alias => Kind::Interface,
            _ => Kind::Type,
        };
        let body = (!is_alias).then_some(written);
        let mut def = self
            .out
            .describe(kind, self.visibility(name), name, node, body);
        def.flags
            .set(DefFlags::NOMINAL, kind == Kind::Type && !is_alias);

        let id = self.out.define(def);
        if self.out.in_function() {
            self.out.bind_def(id, ANY, BindingFlags::LEXICAL);
        } else {
            self.method_run = None;
            self.out.bind_as_member(id, ANY, BindingFlags::empty());
        }

        let outside = self.out.enter(id);
        self.type_parameters(node, id);
        match kind {
            Kind::Struct => self.fields(written, id),
            Kind::Interface => self.interface_members(written, id),
            _ if is_alias => self.out.def_mut(id).ty = self.lower(written),
            _ => {
                let underlying = self.lower(written);
                self.out.add_bases(id, &[underlying]);
            }
        }
        self.out.leave(outside);
    }

    /// A type that is more than a name. A pointer has the members of its target, and stands for it.
    pub(super) fn type_literal(&mut self, node: Node) -> ExprId {
        match node.kind() {
            NodeKind::SliceType | NodeKind::ArrayType | NodeKind::ImplicitLengthArrayType => {
                let parts: Vec<_> = node.children().map(|part| self.lower(part)).collect();
                let element = parts.last().copied().unwrap_or(UNKNOWN);
                self.out.builtin_type("Slice", &[element])
            }
            NodeKind::MapType => {
                let key = self.lower_field(node, Field::Key);
                let value = self.lower_field(node, Field::Value);
                self.out.builtin_type("Map", &[key, value])
            }
            NodeKind::ChannelType => {
                let value = self.lower_field(node, Field::Value);
                self.out.builtin_type("Channel", &[value])
            }
            NodeKind::GenericType => {
                let base = self.lower_field(node, Field::Type);
                let args = self.lower_each(node, Field::TypeArguments);
                self.out.apply(base, &args)
            }
            NodeKind::TypeInstantiationExpression => {
                let parts: Vec<_> = node.children().map(|part| self.lower(part)).collect();
                let split = parts.split_first();
                split.map_or(UNKNOWN, |(&base, args)| self.out.apply(base, args))
            }
            NodeKind::FunctionType => {
                let signature = self.out.define_hidden(Kind::Signature);
                self.signature_and_body(node, signature);
                self.out.add(Expr::Def(signature))
            }
            NodeKind::StructType | NodeKind::InterfaceType => self.unnamed_type(node),
            // A union of types has no members.
            _ if node.second_child().is_some() => {
                self.first_of_children(node);
                UNKNOWN
            }
            _ => self.first_of_children(node),
        }
    }

    fn unnamed_type(&mut self, node: Node) -> ExprId {
        if node.kind() == NodeKind::InterfaceType && node.first_child().is_none() {
            return self.out.builtin("any");
        }
        let object = self.out.define_hidden(Kind::Object);
        let outside = self.out.enter(object);
        if node.kind() == NodeKind::StructType {
            self.fields(node, object);
        } else {
            self.interface_members(node, object);
        }
        self.out.leave(outside);
        self.out.add(Expr::Def(object))
    }

    /// An embedded type is a base, and also a field that has its name.
    fn fields(&mut self, node: Node, holder: DefId) {
        let declarations: Vec<_> = node
            .children()
            .flat_map(|list| list.children_of_kind(NodeKind::FieldDeclaration))
            .collect();
        let is_embedded = |declaration: &Node| declaration.field(Field::Name).is_none();
        let is_positional = !declarations.iter().any(is_embedded);

        for declaration in declarations {
            let ty = self.lower_field(declaration, Field::Type);
            let mut names: Vec<_> = declaration.fields(Field::Name).collect();
            if names.is_empty() {
                self.embed(holder, ty);
                names.extend(declaration.field(Field::Type).and_then(type_name));
            }
            for name in names {
                if self.out.scope_kind() == Kind::Object {
                    self.out.bind_member(holder, name.text(), Space::VALUE).ty = ty;
                    continue;
                }
                let visibility = self.visibility(name);
                let mut def = self
                    .out
                    .describe(Kind::Field, visibility, name, declaration, None);
                def.flags.set(DefFlags::POSITIONAL, is_positional);
                self.out.declare_field(def, ty, UNKNOWN);
            }
        }
    }

    fn interface_members(&mut self, node: Node, interface: DefId) {
        for member in node.children() {
            if member.kind() != NodeKind::MethodElem {
                let ty = self.lower(member);
                self.embed(interface, ty);
            } else if self.out.scope_kind() == Kind::Interface {
                self.define_function(Kind::Method, member);
            } else {
                let signature = self.out.define_hidden(Kind::Signature);
                self.signature_and_body(member, signature);
                let name = member.field_text(Field::Name);
                self.out.bind_member(interface, name, ANY).def = signature;
            }
        }
    }

    fn embed(&mut self, holder: DefId, ty: ExprId) {
        self.out.add_bases(holder, &[ty]);
        if self.out.def(holder).kind.is_symbol() {
            self.out.change_role(ty, Role::Extends);
        }
    }
}
