//! The C# grammar, and the node kinds that the extractor tells apart.

use crate::syntax::{Field, Grammar, NodeKinds, Syntax, conditionals};
use std::sync::LazyLock;

static GRAMMAR: LazyLock<Grammar<NodeKind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_c_sharp::LANGUAGE));

pub type Node<'t> = crate::syntax::Node<'t, NodeKind>;

/// The grammar's names for its node kinds, in camel case. A test checks that each one exists.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum NodeKind {
    #[default]
    Other,
    AliasQualifiedName, AnonymousMethodExpression, AnonymousObjectCreationExpression, Argument,
    ArgumentList, ArrayCreationExpression, ArrayType, ArrowExpressionClause, AsExpression,
    AssignmentExpression, Attribute, AttributeArgumentList, AttributeList, AwaitExpression, Base,
    BaseList, BinaryExpression, Block, BooleanLiteral, BreakStatement, CastExpression, CatchClause,
    CatchDeclaration, CharacterLiteral, CheckedExpression, ClassDeclaration, CollectionElement,
    CollectionExpression, ConditionalAccessExpression, ConditionalExpression,
    ConstructorDeclaration, ConstructorInitializer, ContinueStatement,
    ConversionOperatorDeclaration, DeclarationExpression, DeclarationPattern, DefaultExpression,
    DelegateDeclaration, DestructorDeclaration, ElementAccessExpression, ElementBindingExpression,
    EnumDeclaration, EnumMemberDeclaration, EventDeclaration, EventFieldDeclaration,
    ExplicitInterfaceSpecifier, ExpressionElement, ExtensionBody, ExtensionDeclaration,
    FieldDeclaration, FileScopedNamespaceDeclaration, FixedStatement, ForStatement,
    ForeachStatement, FromClause, GenericName, GotoStatement, GroupClause, Identifier,
    ImplicitArrayCreationExpression, ImplicitObjectCreationExpression, ImplicitParameter,
    ImplicitType, IndexerDeclaration, InitializerExpression, IntegerLiteral, InterfaceDeclaration,
    InterpolatedStringExpression, Interpolation, InterpolationBrace, InvocationExpression,
    IsExpression, IsPatternExpression, JoinClause, JoinIntoClause, LabeledStatement,
    LambdaExpression, LetClause, ListPattern, LocalFunctionStatement, MemberAccessExpression,
    MemberBindingExpression, MethodDeclaration, Modifier, NamespaceDeclaration, NullLiteral,
    NullableType, ObjectCreationExpression, OperatorDeclaration, Parameter, ParameterList,
    ParenthesizedExpression, ParenthesizedVariableDesignation, PointerType,
    PositionalPatternClause, PostfixUnaryExpression, PredefinedType, PrefixUnaryExpression,
    PrimaryConstructorBaseType, PropertyDeclaration, PropertyPatternClause, QualifiedName,
    QueryExpression, RangeExpression, RawStringLiteral, RealLiteral, ReceiverParameter,
    RecordDeclaration, RecursivePattern, RefExpression, RefType, ReturnStatement, ScopedType,
    SelectClause, SizeofExpression, StackallocExpression, StringContent, StringLiteral,
    StructDeclaration, SwitchExpression, SwitchSection, SwitchStatement, This, ThrowExpression,
    ThrowStatement, TupleExpression, TupleType, TypeArgumentList, TypeParameterConstraint,
    TypeParameterConstraintsClause, TypeParameterList, TypeofExpression, UnionDeclaration,
    UsingDirective, UsingStatement, VarPattern, VariableDeclaration, VariableDeclarator,
    VerbatimStringLiteral, WithExpression, WithInitializer, YieldStatement,
    AndPattern, OrPattern, NegatedPattern, ParenthesizedPattern, SlicePattern,
}

impl NodeKinds for NodeKind {
    const KEPT_TOKENS: &[&str] = &["this", "base"];

    fn is_leaf(self) -> bool {
        matches!(
            self,
            Self::Identifier
                | Self::Modifier
                | Self::StringLiteral
                | Self::VerbatimStringLiteral
                | Self::RawStringLiteral
                | Self::CharacterLiteral
        )
    }
}

pub fn parse(text: &str) -> Option<Syntax<'_, NodeKind>> {
    GRAMMAR.parse_recovering(text, conditionals::repair(text), &[])
}

/// What stands between the quotes of a string literal. None for any other node.
pub fn string_content(node: Node<'_>) -> Option<&str> {
    let is_string = matches!(
        node.kind(),
        NodeKind::StringLiteral | NodeKind::VerbatimStringLiteral | NodeKind::RawStringLiteral
    );
    is_string.then(|| node.text().trim_start_matches('@').trim_matches('"'))
}

/// The last identifier of a name: `Get` for `shop.Get<T>`.
pub fn last_identifier(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        NodeKind::Identifier => Some(node),
        NodeKind::GenericName => node.first_child(),
        NodeKind::MemberAccessExpression
        | NodeKind::MemberBindingExpression
        | NodeKind::QualifiedName
        | NodeKind::AliasQualifiedName => last_identifier(node.field(Field::Name)?),
        _ => None,
    }
}

/// Whether a declaration has this modifier.
pub fn has_modifier(declaration: Node, keyword: &str) -> bool {
    let mut modifiers = declaration.children_of_kind(NodeKind::Modifier);
    modifiers.any(|modifier| modifier.text() == keyword)
}

#[test]
fn the_grammar_has_every_kind() {
    assert_eq!(
        GRAMMAR.unknown_kinds(<NodeKind as strum::VariantNames>::VARIANTS),
        [""; 0]
    );
}
