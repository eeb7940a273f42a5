//! Classes, interfaces, enums and records.

use super::extractor::Extractor;
use super::members::DeclaredField;
use super::modifiers::Modifiers;
use super::syntax::{Node, NodeKind};
use crate::family::CONSTRUCTOR;
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::facts::{BindingFlags, DefId, Expr, ExprId, Param, Role, Space};
use foreword_graph::{DefFlags, Kind, Visibility};

impl Extractor<'_> {
    pub(super) fn class(&mut self, node: Node) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let kind = match node.kind() {
            NodeKind::EnumDeclaration => Kind::Enum,
            NodeKind::InterfaceDeclaration | NodeKind::AnnotationTypeDeclaration => Kind::Interface,
            _ => Kind::Class,
        };
        let modifiers = Modifiers::of(node);
        let visibility = self.visibility(modifiers);
        let body = node.field(Field::Body);
        let mut def = self.out.describe(kind, visibility, name, node, body);
        def.flags.set(DefFlags::STATIC, modifiers.has("static"));
        def.flags.set(DefFlags::ABSTRACT, modifiers.has("abstract"));

        let id = self.out.define(def);
        if self.out.scope_kind().is_function() {
            self.out.bind_def(id, Space::TYPE, BindingFlags::LEXICAL);
        } else {
            self.out
                .bind_as_member(id, Space::TYPE, BindingFlags::empty());
        }

        let outside = self.out.enter(id);
        self.type_parameters(node, id);
        self.bases(node, id);
        self.annotate(id, modifiers);
        self.members(node);
        self.out.leave(outside);
    }

    fn bases(&mut self, node: Node, class: DefId) {
        self.is_in_header = true;
        for clause in node.children() {
            let listed: Vec<_> = match clause.kind() {
                NodeKind::Superclass => clause.children().collect(),
                NodeKind::SuperInterfaces | NodeKind::ExtendsInterfaces => {
                    clause.children().flat_map(Node::children).collect()
                }
                _ => continue,
            };
            for base in listed {
                let base = self.lower(base);
                self.out.change_role(base, Role::Extends);
                self.out.add_bases(class, &[base]);
            }
        }
        self.is_in_header = false;
        self.optional(node.child(NodeKind::Permits));
    }

    /// Lowers the body of the current type, and adds the members that are generated for it.
    fn members(&mut self, class: Node) {
        let mut members = Vec::new();
        for member in class.children_in(Field::Body) {
            match member.kind() {
                NodeKind::EnumBodyDeclarations => members.extend(member.children()),
                _ => members.push(member),
            }
        }

        let mut fields = Vec::new();
        match class.kind() {
            NodeKind::RecordDeclaration => fields = self.components(class, &members),
            NodeKind::EnumDeclaration => self.enum_members(),
            _ => {}
        }
        for &member in &members {
            match member.kind() {
                NodeKind::FieldDeclaration => fields.extend(self.fields(member)),
                NodeKind::CompactConstructorDeclaration => self.method(member, class),
                _ => {
                    self.lower(member);
                }
            }
        }
        if self.uses_lombok {
            self.lombok_members(class, &members, &fields);
        }
    }

    /// The type of the instances of the current type, with its own parameters as arguments.
    pub(super) fn own_type(&mut self) -> ExprId {
        let scope = self.out.scope;
        self.out.add(Expr::SelfType(scope))
    }

    /// Each component of a record is a field, an accessor and a parameter of its constructor.
    fn components<'t>(&mut self, record: Node<'t>, members: &[Node]) -> Vec<DeclaredField<'t>> {
        let mut fields = Vec::new();
        for (position, component) in record.children_in(Field::Parameters).enumerate() {
            let declarator = component.child(NodeKind::VariableDeclarator);
            let Some(name) = declarator.unwrap_or(component).field(Field::Name) else {
                continue;
            };
            let mut ty = self.lower_field(component, Field::Type);
            if component.kind() == NodeKind::SpreadParameter {
                ty = self.array_of(ty, 1);
            }
            let mut def = self
                .out
                .describe(Kind::Field, Visibility::Public, name, component, None);
            def.flags |= DefFlags::POSITIONAL;
            let id = self.out.declare_field(def, ty, UNKNOWN);
            self.out.declare_component(position, ty);
            if !declares_method(members, name.text(), 0) {
                self.out
                    .declare_generated(name.text(), Space::METHOD, &[], ty, id);
            }
            fields.push(DeclaredField {
                id,
                name: name.text(),
                ty,
                declaration: component,
                has_value: false,
            });
        }

        let is_canonical = |member: &Node| match member.kind() {
            NodeKind::CompactConstructorDeclaration => true,
            NodeKind::ConstructorDeclaration => {
                parameter_types(*member).eq(parameter_types(record))
            }
            _ => false,
        };
        if !members.iter().any(is_canonical) {
            self.generate_constructor(fields.iter());
        }
        fields
    }

    pub(super) fn generate_constructor<'f, 't: 'f>(
        &mut self,
        fields: impl Iterator<Item = &'f DeclaredField<'t>>,
    ) {
        let params: Vec<_> = fields.map(|field| parameter_of_type(field.ty)).collect();
        self.out.declare_generated(
            CONSTRUCTOR.text,
            Space::METHOD,
            &params,
            UNKNOWN,
            DefId::NONE,
        );
    }

    fn enum_members(&mut self) {
        let base = self.out.builtin("Enum");
        let class = self.out.scope;
        self.out.add_bases(class, &[base]);

        let own = self.own_type();
        let all = self.array_of(own, 1);
        let name = [parameter_of_type(self.out.builtin("String"))];
        self.out
            .declare_generated("values", Space::METHOD, &[], all, DefId::NONE);
        self.out
            .declare_generated("valueOf", Space::METHOD, &name, own, DefId::NONE);
    }

    /// A constant with a body is a symbol, which owns the methods in that body.
    pub(super) fn enum_constant(&mut self, node: Node) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let body = node.field(Field::Body);
        let kind = body.map_or(Kind::Variant, |_| Kind::Constant);
        let def = self
            .out
            .describe(kind, Visibility::Public, name, node, body);
        let ty = self.own_type();

        let args = self.arguments("", node);
        let this = self.out.this();
        let constructor = self
            .out
            .silent_member(this, CONSTRUCTOR.text, Space::METHOD);
        let line = (!args.is_empty()).then_some(def.name_line);
        self.out.call(constructor, &args, line);

        let Some(body) = body else {
            self.out.declare_field(def, ty, UNKNOWN);
            return;
        };
        let id = self.out.define(def);
        let class = self.out.scope;
        let binding = self.out.bind_member(class, name.text(), Space::VALUE);
        binding.def = id;
        binding.ty = ty;

        let outside = self.out.enter(id);
        self.anonymous_class(body, ty);
        self.out.leave(outside);
    }

    /// A class with no name, and so with no row in an outline. Its methods have theirs.
    pub(super) fn anonymous_class(&mut self, body: Node, base: ExprId) {
        let class = self.out.define_hidden(Kind::Object);
        self.out.add_bases(class, &[base]);
        let outside = self.out.enter(class);
        self.first_of_children(body);
        self.out.leave(outside);
    }
}

pub(super) fn parameter_of_type(ty: ExprId) -> Param {
    Param {
        ty,
        ..Param::default()
    }
}

/// Whether a type's members include a method of this name, with this many parameters.
pub(super) fn declares_method(members: &[Node], name: &str, parameter_count: usize) -> bool {
    members.iter().any(|member| {
        member.kind() == NodeKind::MethodDeclaration
            && member.field_text(Field::Name) == name
            && member.children_in(Field::Parameters).count() == parameter_count
    })
}

fn parameter_types(node: Node<'_>) -> impl Iterator<Item = &str> {
    let params = node.children_in(Field::Parameters);
    params.map(|param| param.field_text(Field::Type))
}
