//! Types. Those that compute are approximated: a conditional type is either of its branches.

use super::extractor::Extractor;
use super::modules::ModuleCall;
use super::repairs::is_import_type;
use super::symbols::Declared;
use super::syntax::{Node, NodeKind, string_content};
use crate::family::CONSTRUCT;
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::{Expr, ExprId, Space};
use foreword_graph::{ImportFlags, Kind};

impl Extractor<'_> {
    /// Lowers a type, or an annotation that holds one.
    pub(super) fn ty(&mut self, node: Node) -> ExprId {
        match node.kind() {
            NodeKind::Identifier if is_import_type(node.text()) => self.import_type(node),
            NodeKind::TypeIdentifier | NodeKind::Identifier => self.out.name(node, Space::TYPE),
            NodeKind::NestedTypeIdentifier
            | NodeKind::NestedIdentifier
            | NodeKind::MemberExpression => {
                let base = self.optional_type(node.first_child());
                match node.last_child() {
                    Some(name) => self.out.member(base, name, Space::TYPE),
                    None => UNKNOWN,
                }
            }
            NodeKind::GenericType => self.generic_type(node),
            NodeKind::PredefinedType | NodeKind::LiteralType => self.primitive_type(node.text()),
            // `` `a${T}` `` and `keyof T`.
            NodeKind::TemplateLiteralType | NodeKind::IndexTypeQuery => {
                self.child_types(node);
                self.out.builtin("String")
            }
            NodeKind::ArrayType => {
                let element = self.optional_type(node.first_child());
                self.out.builtin_type("Array", &[element])
            }
            NodeKind::TupleType => self.tuple_type(node),
            // The `name: T` of a tuple with labels.
            NodeKind::RequiredParameter | NodeKind::OptionalParameter => {
                self.optional_type(node.field(Field::Type))
            }
            NodeKind::UnionType => {
                let options = self.flattened_types(node);
                self.out.either(&options)
            }
            NodeKind::IntersectionType => {
                let parts = self.flattened_types(node);
                self.out.intersection(&parts)
            }
            // `A extends B ? X : Y` is `X | Y`.
            NodeKind::ConditionalType => {
                let parts = self.child_types(node);
                self.out.either(parts.get(2..).unwrap_or_default())
            }
            // `infer T extends Bound` declares `T`, of which only the bound is known.
            NodeKind::InferType => {
                let name = node.first_child().map_or("", Node::text);
                let param = self.out.declare_type_parameter(name);
                let bound = self.optional_type(node.second_child());
                self.out.add_bases(param, bound.get().as_slice());
                UNKNOWN
            }
            NodeKind::FunctionType => self.anonymous_function(node, Kind::Signature),
            NodeKind::ConstructorType | NodeKind::ObjectType => self.object_type(node),
            NodeKind::TypeQuery => self.type_query(node),
            NodeKind::LookupType => self.lookup_type(node),
            NodeKind::ThisType => match self.out.find_scope(|def| def.kind.is_class_like()) {
                Some(class) => self.out.add(Expr::SelfType(class)),
                None => UNKNOWN,
            },
            // `import("m")`.
            NodeKind::CallExpression => self.expr(node),
            // `: T`, `(T)`, `readonly T`, `T?` and the like have the members of `T`.
            _ => self.optional_type(node.last_child()),
        }
    }

    pub(super) fn optional_type(&mut self, node: Option<Node>) -> ExprId {
        node.map_or(UNKNOWN, |node| self.ty(node))
    }

    fn child_types(&mut self, node: Node) -> Vec<ExprId> {
        node.children().map(|child| self.ty(child)).collect()
    }

    /// `type Name<T> = Target`.
    pub(super) fn type_alias(&mut self, node: Node, declared: Declared) {
        let Some(id) = self.define_declaration(Kind::Type, node, declared) else {
            return;
        };
        self.bind_symbol(id, Space::TYPE, declared.export);

        self.in_definition(id, |this| {
            this.type_parameters(node, id);
            this.out.def_mut(id).ty = this.optional_type(node.field(Field::Value));
        });
    }

    /// A keyword or a literal, as the class that has its methods: `"a"` is a `String`.
    fn primitive_type(&mut self, text: &str) -> ExprId {
        match text {
            "void" | "undefined" | "null" | "never" => self.out.add(Expr::Null),
            "any" | "unknown" | "object" => UNKNOWN,
            "boolean" | "true" | "false" => self.out.builtin("Boolean"),
            _ if text == "string" || text.starts_with(['"', '\'']) => self.out.builtin("String"),
            _ => self.out.builtin("Number"),
        }
    }

    /// `[A, B]`. One that ends in a rest, as `[A, ...B[]]` does, is taken for that array.
    fn tuple_type(&mut self, node: Node) -> ExprId {
        let mut items = self.child_types(node);
        if node.last_child().map(Node::kind) == Some(NodeKind::RestType) {
            return items.pop().unwrap_or(UNKNOWN);
        }
        self.out.tuple(&items)
    }

    /// The parts of `A | B | C` or `A & B & C`, which the grammar nests in pairs.
    fn flattened_types(&mut self, node: Node) -> Vec<ExprId> {
        let mut parts = Vec::new();
        self.push_flattened_types(node, &mut parts);
        parts
    }

    fn push_flattened_types(&mut self, node: Node, parts: &mut Vec<ExprId>) {
        for part in node.children() {
            if part.kind() == node.kind() {
                self.push_flattened_types(part, parts);
            } else {
                parts.push(self.ty(part));
            }
        }
    }

    /// `{ members }`, or `new (a: A) => R`, which is an object with one member.
    fn object_type(&mut self, node: Node) -> ExprId {
        if let Some(lookup) = mapped_lookup(node) {
            return self.optional_type(lookup.first_child());
        }

        let id = self.out.define_hidden(Kind::Object);
        self.in_definition(id, |this| match node.kind() {
            NodeKind::ConstructorType => this.signature_member(node, CONSTRUCT.text),
            _ => this.members(node),
        });
        self.out.add(Expr::Def(id))
    }

    /// `typeof value` or `typeof import("m")`.
    fn type_query(&mut self, node: Node) -> ExprId {
        let operand = node.first_child();
        let value = match operand.and_then(ModuleCall::of) {
            Some(call) => self.import_module(call.specifier, ImportFlags::TYPE_ONLY),
            None => self.optional_expr(operand),
        };
        self.out.wrap(value, Expr::TypeOf)
    }

    /// `T["name"]`, `T[0]` or `T[Key]` is the type of that member, item or entry of a `T`.
    fn lookup_type(&mut self, node: Node) -> ExprId {
        let ty = self.optional_type(node.first_child());
        let base = self.out.instance(ty);
        let key = node.second_child();
        self.optional_type(key);

        let value = match key {
            Some(key)
                if key.kind() == NodeKind::LiteralType && key.text().starts_with(['"', '\'']) =>
            {
                self.out
                    .silent_member(base, string_content(key), Space::VALUE)
            }
            Some(key) if let Ok(index) = key.text().parse() => {
                self.out.add(Expr::Item { base, index })
            }
            _ => self.out.any_entry(base),
        };
        self.out.add(Expr::TypeOf(value))
    }

    /// `Name<Args>`. Three of the standard utility types are lowered to the type of an expression:
    /// `ReturnType<F>` is that of calling an `F`.
    fn generic_type(&mut self, node: Node) -> ExprId {
        let name = node.field_text(Field::Name);
        if !matches!(name, "ReturnType" | "InstanceType" | "Awaited") {
            let base = self.optional_type(node.field(Field::Name));
            return self.with_type_arguments(base, node);
        }

        let argument = self.optional_type(node.children_in(Field::TypeArguments).next());
        let value = self.out.instance(argument);
        let result = match name {
            "ReturnType" => self.out.call(value, &[], None),
            "InstanceType" => self.out.construct(value, &[], None),
            _ => self.out.add(Expr::Await(value)),
        };
        self.out.add(Expr::TypeOf(result))
    }

    /// Applies the type arguments of `node`, if it has any, to `base`.
    pub(super) fn with_type_arguments(&mut self, base: ExprId, node: Node) -> ExprId {
        let Some(list) = node.field(Field::TypeArguments) else {
            return base;
        };
        let args = self.child_types(list);
        self.out.apply(base, &args)
    }
}

/// The `T[Key]` of `{ [Key in Keys]: T[Key] }`. Such a type is taken to have the members of `T`.
fn mapped_lookup(object: Node) -> Option<Node> {
    let entry = object.first_child()?;
    let clause = entry.child(NodeKind::MappedTypeClause)?;
    let lookup = entry.field(Field::Type)?.first_child()?;

    let looked_up = lookup.last_child().map(Node::text);
    let key = clause.field(Field::Name).map(Node::text);
    (lookup.kind() == NodeKind::LookupType && looked_up == key).then_some(lookup)
}
