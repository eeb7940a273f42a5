//! Types. Those that compute are approximated: a conditional type is either of its branches.

use super::{Declared, Extractor, K, Node, string_content};
use crate::family::CONSTRUCT;
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::Kind;
use foreword_graph::facts::*;

impl Extractor<'_> {
    pub(super) fn type_alias(&mut self, node: Node, declared: Declared) {
        let Some(id) = self.named(Kind::Type, node, declared) else {
            return;
        };
        self.bind_symbol(id, Space::TYPE, declared.export);
        self.within(id, |this| {
            this.type_parameters(node, id);
            this.out.def_mut(id).ty = this.optional_type(node.field(Field::Value));
        });
    }

    pub(super) fn optional_type(&mut self, node: Option<Node>) -> ExprId {
        node.map_or(UNKNOWN, |node| self.ty(node))
    }

    fn types(&mut self, node: Node) -> Vec<ExprId> {
        node.children().map(|part| self.ty(part)).collect()
    }

    /// The parts of a union or intersection, which the grammar nests in pairs.
    fn flattened(&mut self, node: Node, parts: &mut Vec<ExprId>) {
        for part in node.children() {
            if part.kind() == node.kind() {
                self.flattened(part, parts)
            } else {
                parts.push(self.ty(part))
            }
        }
    }

    pub(super) fn ty(&mut self, node: Node) -> ExprId {
        match node.kind() {
            K::Identifier if node.text().starts_with("import(") => self.inline_import(node),
            K::TypeIdentifier | K::Identifier => self.out.name(node, Space::TYPE),
            K::NestedTypeIdentifier | K::NestedIdentifier | K::MemberExpression => {
                let base = self.optional_type(node.first());
                node.children()
                    .last()
                    .map_or(UNKNOWN, |name| self.out.member(base, name, Space::TYPE))
            }
            K::GenericType => self.generic_type(node),
            K::PredefinedType | K::LiteralType => match node.text() {
                "void" | "undefined" | "null" | "never" => self.out.add(Expr::Null),
                "any" | "unknown" | "object" => UNKNOWN,
                text if text == "string" || text.starts_with(['"', '\'']) => {
                    self.out.builtin("String")
                }
                "boolean" | "true" | "false" => self.out.builtin("Boolean"),
                _ => self.out.builtin("Number"),
            },
            K::TemplateLiteralType | K::IndexTypeQuery => {
                self.types(node);
                self.out.builtin("String")
            }
            K::ArrayType => {
                let element = self.optional_type(node.first());
                self.out.builtin_type("Array", &[element])
            }
            K::TupleType => {
                match node
                    .children()
                    .last()
                    .filter(|last| last.kind() == K::RestType)
                {
                    Some(_) => self.types(node).pop().unwrap_or(UNKNOWN),
                    None => {
                        let items = self.types(node);
                        self.out.listed(&items, Expr::Tuple)
                    }
                }
            }
            K::RequiredParameter | K::OptionalParameter => {
                self.optional_type(node.field(Field::Type))
            }
            K::UnionType | K::IntersectionType => {
                let mut parts = Vec::new();
                self.flattened(node, &mut parts);
                if node.kind() == K::UnionType {
                    self.out.either(&parts)
                } else {
                    self.out.both(&parts)
                }
            }
            K::ConditionalType => {
                let parts = self.types(node);
                self.out.either(parts.get(2..).unwrap_or_default())
            }
            K::InferType => {
                let param = self.out.type_parameter(node.first().map_or("", Node::text));
                let bound = self.optional_type(node.children().nth(1));
                self.out.add_bases(param, bound.get().as_slice());
                UNKNOWN
            }
            K::FunctionType => self.closure(node, Kind::Signature),
            K::ConstructorType | K::ObjectType => self.object_type(node),
            K::TypeQuery => {
                let value = match node.first().and_then(super::modules::loaded_by) {
                    Some((_, specifier)) => {
                        self.load(specifier, foreword_graph::ImportFlags::TYPE_ONLY)
                    }
                    None => self.optional(node.first()),
                };
                self.out.around(value, Expr::TypeOf)
            }
            K::LookupType => self.lookup_type(node),
            K::ThisType => {
                let class = self
                    .out
                    .scopes()
                    .find(|(_, def)| def.kind.is_class_like())
                    .map(|(class, _)| class);
                class.map_or(UNKNOWN, |class| self.out.add(Expr::SelfType(class)))
            }
            K::CallExpression => self.optional(Some(node)),
            _ => self.optional_type(node.children().last()),
        }
    }

    fn object_type(&mut self, node: Node) -> ExprId {
        // `{ [K in keyof T]: T[K] }` has the members of `T`.
        if let Some(entry) = node.first()
            && let Some(clause) = entry.child(K::MappedTypeClause)
            && let Some(lookup) = entry
                .field(Field::Type)
                .and_then(Node::first)
                .filter(|value| value.kind() == K::LookupType)
            && lookup.children().last().map(Node::text) == clause.field(Field::Name).map(Node::text)
        {
            return self.optional_type(lookup.first());
        }
        let id = self.out.hidden(Kind::Object);
        self.within(id, |this| match node.kind() {
            K::ConstructorType => this.signature_member(node, CONSTRUCT.text),
            _ => this.members(node),
        });
        self.out.add(Expr::Def(id))
    }

    fn lookup_type(&mut self, node: Node) -> ExprId {
        let ty = self.optional_type(node.first());
        let (base, key) = (self.out.instance(ty), node.children().nth(1));
        self.optional_type(key);
        let value = match key.map(|key| (key, key.text().parse())) {
            Some((key, _))
                if key.text().starts_with(['"', '\'']) && key.kind() == K::LiteralType =>
            {
                self.out
                    .silent_member(base, string_content(key), Space::VALUE)
            }
            Some((_, Ok(index))) => self.out.add(Expr::Item { base, index }),
            _ => self.out.add(Expr::Index {
                base,
                args: Exprs::default(),
            }),
        };
        self.out.add(Expr::TypeOf(value))
    }

    fn generic_type(&mut self, node: Node) -> ExprId {
        let name = node.field(Field::Name);
        let word = name.map_or("", Node::text);
        if !matches!(word, "ReturnType" | "InstanceType" | "Awaited") {
            let base = self.optional_type(name);
            return self.with_type_arguments(base, node);
        }
        let ty = self.optional_type(node.inside(Field::TypeArguments).next());
        let value = self.out.instance(ty);
        let result = match word {
            "ReturnType" => self.out.call(value, &[], None),
            "InstanceType" => self.out.construct(value, &[], None),
            _ => self.out.add(Expr::Await(value)),
        };
        self.out.add(Expr::TypeOf(result))
    }

    pub(super) fn with_type_arguments(&mut self, base: ExprId, node: Node) -> ExprId {
        let args = node
            .field(Field::TypeArguments)
            .map(|list| self.types(list))
            .unwrap_or_default();
        self.out.apply(base, &args)
    }
}
