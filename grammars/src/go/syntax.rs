//! The Go grammar, and the node kinds that the extractor tells apart.

use crate::syntax::{Field, Grammar, NodeKinds, Respelling, Syntax};
use std::sync::LazyLock;

static GRAMMAR: LazyLock<Grammar<NodeKind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE));

pub type Node<'t> = crate::syntax::Node<'t, NodeKind>;

/// The grammar's names for its node kinds, in camel case. A test checks that each one exists.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum NodeKind {
    #[default]
    Other,
    ArrayType, AssignmentStatement, BinaryExpression, Block, CallExpression, ChannelType,
    CommunicationCase, CompositeLiteral, ConstDeclaration, ConstSpec, DecStatement, DefaultCase,
    ExpressionCase, ExpressionSwitchStatement, FieldDeclaration, ForStatement, FuncLiteral,
    FunctionDeclaration, FunctionType, GenericType, Identifier, IfStatement,
    ImplicitLengthArrayType, ImportSpec, IncStatement, IndexExpression, InterfaceType,
    InterpretedStringLiteral, KeyedElement, LiteralElement, LiteralValue, MapType,
    MethodDeclaration, MethodElem, NegatedType, Nil, PackageClause, ParameterList,
    ParenthesizedExpression, ParenthesizedType, PointerType, QualifiedType, RangeClause,
    RawStringLiteral, ReceiveStatement, ReturnStatement, SelectorExpression, ShortVarDeclaration,
    SliceExpression, SliceType, StructType, TypeAlias, TypeAssertionExpression, TypeCase,
    TypeConstraint, TypeConversionExpression, TypeElem, TypeIdentifier,
    TypeInstantiationExpression, TypeSpec, TypeSwitchStatement, UnaryExpression, VarSpec,
    VariadicArgument, VariadicParameterDeclaration,
}

impl NodeKinds for NodeKind {
    fn is_leaf(self) -> bool {
        matches!(
            self,
            Self::Identifier
                | Self::TypeIdentifier
                | Self::InterpretedStringLiteral
                | Self::RawStringLiteral
        )
    }
}

static NEWER_SYNTAX: [Respelling; 3] = [
    // `new(limit())` takes a value, as any other function does, unless a type follows.
    Respelling::new(r"\b(n)ew\(", &["_"]),
    Respelling::new(
        r"\b(_)ew\(\**(?:\[|<-|(?:chan|func|interface|map|struct)\b)",
        &["n"],
    ),
    // A method's own type parameters: `func (c *Cart) Map[T any](`.
    Respelling::blank(r"^func \([^)\n]*\) \w+(\[[^(\n]*\])\("),
];

pub fn parse(text: &str) -> Option<Syntax<'_, NodeKind>> {
    GRAMMAR.parse_recovering(text, text.as_bytes().into(), &NEWER_SYNTAX)
}

/// What stands between the quotes of a string literal. None for any other node.
pub fn string_content(node: Node<'_>) -> Option<&str> {
    let is_string = matches!(
        node.kind(),
        NodeKind::InterpretedStringLiteral | NodeKind::RawStringLiteral
    );
    is_string.then(|| node.text().trim_matches(['"', '`']))
}

/// The last name of a type: `Cart` for `*shop.Cart[T]`.
pub fn type_name(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        NodeKind::TypeIdentifier | NodeKind::Identifier => Some(node),
        NodeKind::QualifiedType => node.field(Field::Name),
        NodeKind::GenericType => type_name(node.field(Field::Type)?),
        NodeKind::PointerType | NodeKind::ParenthesizedType | NodeKind::TypeElem => {
            type_name(node.first_child()?)
        }
        _ => None,
    }
}

#[test]
fn the_grammar_has_every_kind() {
    assert_eq!(
        GRAMMAR.unknown_kinds(<NodeKind as strum::VariantNames>::VARIANTS),
        [""; 0]
    );
}
