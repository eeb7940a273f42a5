//! Structs, unions and enums, with their fields and variants.

use super::attributes::Attributes;
use super::{Extractor, K, Node, plain};
use crate::syntax::Field;
use foreword_graph::facts::*;
use foreword_graph::{Kind, Visibility};

impl Extractor<'_> {
    pub(super) fn data_type(&mut self, node: Node, attributes: &Attributes) {
        let kind = if node.kind() == K::EnumItem {
            Kind::Enum
        } else {
            Kind::Struct
        };
        let Some(id) = self.item(kind, node, attributes) else {
            return;
        };
        let (itself, body) = (self.out.add(Expr::Def(id)), node.field(Field::Body));
        let is_tuple = body.is_some_and(|body| body.kind() == K::OrderedFieldDeclarationList);
        self.bind_symbol(
            id,
            if is_tuple {
                Space::TYPE | Space::VALUE
            } else {
                Space::TYPE
            },
        );
        if body.is_none() {
            self.bind_symbol(id, Space::VALUE).ty = itself;
        }
        let is_projected = self.around.projects || attributes.has("pin_project");
        self.within(id, |this| {
            this.generics_of(node, id);
            let projection =
                (is_projected && kind == Kind::Struct).then(|| this.out.hidden(Kind::Object));
            match (kind, body) {
                (Kind::Enum, Some(body)) => body
                    .children()
                    .for_each(|variant| this.variant(variant, itself)),
                (_, Some(body)) => this.fields(body, id, projection),
                _ => {}
            }
            if is_projected {
                let result = this
                    .out
                    .add(projection.map_or(Expr::SelfType(id), Expr::Def));
                let method = this.out.signature(&[], result);
                for name in ["project", "project_ref"] {
                    this.out.bind_member(id, name, Space::METHOD).value = method;
                }
            }
        });
        if is_projected {
            self.name_projections(attributes, itself);
        }
    }

    /// `#[project = Name]` names a type with the same variants and fields.
    fn name_projections(&mut self, attributes: &Attributes, itself: ExprId) {
        let settings = attributes
            .all()
            .filter(|(path, _)| path.contains("project"));
        for setting in settings.flat_map(|(_, rest)| rest.split(',')) {
            if let Some((_, name)) = setting.split_once('=') {
                let name = self.out.intern(name.trim_matches([' ', ')']));
                self.bind_item(name, Space::TYPE, Visibility::Private).value = itself;
            }
        }
    }

    fn variant(&mut self, node: Node, enumeration: ExprId) {
        let Some(name) = node
            .field(Field::Name)
            .filter(|_| node.kind() == K::EnumVariant)
        else {
            return;
        };
        let (text, owner) = (self.out.intern(plain(name)), self.out.scope);
        let id = self.out.define(Def {
            kind: Kind::Variant,
            name: text,
            ..Def::default()
        });
        let binding = self.out.bind_in(
            owner,
            text,
            Space::TYPE | Space::VALUE,
            BindingFlags::MEMBER,
        );
        binding.def = id;
        match node.field(Field::Body) {
            Some(body) => self.fields(body, id, None),
            None => binding.ty = enumeration,
        }
        self.optional(node.field(Field::Value));
    }

    /// `projection` is what `pin_project` makes of the struct: its `#[pin]` fields are pinned.
    fn fields(&mut self, body: Node, owner: DefId, projection: Option<DefId>) {
        let (mut params, mut is_pinned) = (Vec::new(), false);
        for node in body.children() {
            let (name, ty) = match (node.kind(), node.role()) {
                (K::FieldDeclaration, _) => {
                    let name = node.field(Field::Name).map_or("", plain);
                    (name.to_owned(), self.optional_type(node.field(Field::Type)))
                }
                (_, Field::Type) => {
                    let ty = self.ty(node);
                    params.push(Param {
                        ty,
                        ..Param::default()
                    });
                    ((params.len() - 1).to_string(), ty)
                }
                _ => {
                    is_pinned |= node.text() == "#[pin]";
                    continue;
                }
            };
            self.out.bind_member(owner, &name, Space::FIELD).ty = ty;
            if let Some(projection) = projection {
                let ty = if is_pinned {
                    self.out.builtin_type("Pin", &[ty])
                } else {
                    ty
                };
                self.out.bind_member(projection, &name, Space::FIELD).ty = ty;
            }
            is_pinned = false;
        }
        for (index, param) in params.iter_mut().enumerate() {
            param.name = self.out.intern(&index.to_string());
        }
        self.out.set_params(owner, &params);
    }
}
