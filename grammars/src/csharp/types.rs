//! Names, types and type parameters. The keywords for types stand for classes of the stub.

use super::extractor::Extractor;
use super::syntax::{Node, NodeKind};
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::Kind;
use foreword_graph::facts::{Ancestry, DefId, Expr, ExprId, Space};

impl Extractor<'_> {
    pub(super) fn ty(&mut self, node: Node) -> ExprId {
        match node.kind() {
            NodeKind::ImplicitType => UNKNOWN,
            NodeKind::PredefinedType => match class_of_keyword(node.text()) {
                Some(class) => self.out.builtin(class),
                None => self.out.add(Expr::Null),
            },
            NodeKind::ArrayType => {
                let element = self.type_in(node, Field::Type);
                self.lower_field(node, Field::Rank);
                self.out.builtin_type("ArrayOf", &[element])
            }
            NodeKind::NullableType => {
                let inner = self.type_in(node, Field::Type);
                if matches!(node.text(), "string?" | "object?") {
                    return inner;
                }
                self.out.builtin_type("Nullable", &[inner])
            }
            NodeKind::RefType | NodeKind::ScopedType => self.type_in(node, Field::Type),
            NodeKind::TupleType => self.tuple_type(node),
            NodeKind::Identifier
            | NodeKind::GenericName
            | NodeKind::QualifiedName
            | NodeKind::AliasQualifiedName => self.named(node, Space::empty()),
            _ => {
                self.first_of_children(node);
                UNKNOWN
            }
        }
    }

    pub(super) fn type_in(&mut self, node: Node, field: Field) -> ExprId {
        node.field(field).map_or(UNKNOWN, |ty| self.ty(ty))
    }

    /// `Name`, `Name<A>`, or either after a dot. It may mean a type or a namespace, and also
    /// whatever is in `space`.
    pub(super) fn named(&mut self, node: Node, space: Space) -> ExprId {
        let base = match node.kind() {
            NodeKind::Identifier if !space.is_empty() => {
                return self.out.variable_or_name(node, space | Space::TYPE);
            }
            NodeKind::MemberAccessExpression => Some(self.lower_field(node, Field::Expression)),
            NodeKind::MemberBindingExpression => Some(self.conditional_base),
            NodeKind::QualifiedName => Some(self.type_in(node, Field::Qualifier)),
            NodeKind::AliasQualifiedName => Some(self.out.add(Expr::Ancestor {
                scope: DefId::FILE,
                ancestry: Ancestry::Root,
            })),
            _ => None,
        };
        let last = node.field(Field::Name).unwrap_or(node);
        let (name, list) = match last.kind() {
            NodeKind::GenericName => (last.first_child().unwrap_or(last), last.second_child()),
            _ => (last, None),
        };

        // `Dictionary<,>` has no arguments, but as many parameters as its commas tell.
        let count_of = |list: Node| {
            let commas = list.gaps().map(|gap| gap.text.matches(',').count());
            commas.sum::<usize>() + 1
        };
        let count = list.map_or(0, count_of);
        let space = space | Space::of_type_with(count);
        let named = match base {
            Some(base) => self.out.member(base, name, space),
            None if self.is_in_header => self.out.name_in_header(name, space),
            None => self.out.name(name, space),
        };
        let args = list.into_iter().flat_map(Node::children);
        let args: Vec<_> = args.map(|arg| self.ty(arg)).collect();
        self.out.apply(named, &args)
    }

    /// A tuple is an object, whose members go by their names and by their positions.
    fn tuple_type(&mut self, node: Node) -> ExprId {
        let mut elements = Vec::new();
        for element in node.children() {
            elements.push((
                element.field(Field::Name),
                self.type_in(element, Field::Type),
            ));
        }
        self.object_with(&elements)
    }

    /// An object with no class, which has these members, each with its type and perhaps its name.
    pub(super) fn object_with(&mut self, members: &[(Option<Node>, ExprId)]) -> ExprId {
        let object = self.out.define_hidden(Kind::Object);
        let outside = self.out.enter(object);
        for (position, &(name, ty)) in members.iter().enumerate() {
            let by_position = format!("Item{}", position + 1);
            for name in name.map(Node::text).into_iter().chain([&*by_position]) {
                self.out.bind_member(object, name, Space::VALUE).ty = ty;
            }
            self.out.declare_component(position, ty);
        }
        self.out.leave(outside);
        self.out.add(Expr::Def(object))
    }

    /// Declares for `owner` those that the `declarations` list, with the bounds of their `where`.
    pub(super) fn type_parameters(&mut self, declarations: &[Node], owner: DefId) {
        let mut declared = Vec::new();
        for declaration in declarations {
            let list = declaration.child(NodeKind::TypeParameterList);
            for parameter in list.into_iter().flat_map(Node::children) {
                let name = parameter.field_text(Field::Name);
                declared.push((name, self.out.declare_type_parameter(name)));
            }
        }
        let ids: Vec<_> = declared.iter().map(|&(_, id)| id).collect();
        self.out.set_type_params(owner, &ids);

        let clauses = declarations
            .iter()
            .flat_map(|node| node.children_of_kind(NodeKind::TypeParameterConstraintsClause));
        for clause in clauses {
            let name = clause.first_child().map(Node::text);
            let Some(&(_, id)) = declared.iter().find(|(own, _)| Some(*own) == name) else {
                continue;
            };
            for constraint in clause.children_of_kind(NodeKind::TypeParameterConstraint) {
                let bound = self.type_in(constraint, Field::Type);
                self.out.add_bases(id, bound.get().as_slice());
            }
        }
    }
}

/// None for `void`.
fn class_of_keyword(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "bool" => "Boolean",
        "byte" => "Byte",
        "sbyte" => "SByte",
        "char" => "Char",
        "decimal" => "Decimal",
        "double" => "Double",
        "float" => "Single",
        "int" => "Int32",
        "uint" => "UInt32",
        "long" => "Int64",
        "ulong" => "UInt64",
        "short" => "Int16",
        "ushort" => "UInt16",
        "nint" | "nuint" => "IntPtr",
        "object" => "Object",
        "string" => "String",
        _ => return None,
    })
}
