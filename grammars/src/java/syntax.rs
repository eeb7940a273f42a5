//! The Java grammar, and the node kinds that the extractor tells apart.

use crate::syntax::{Grammar, NodeKinds, Syntax};
use std::sync::LazyLock;

static GRAMMAR: LazyLock<Grammar<NodeKind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_java_orchard::LANGUAGE));

pub type Node<'t> = crate::syntax::Node<'t, NodeKind>;

/// The grammar's names for its node kinds, in camel case. A test checks that each one exists.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum NodeKind {
    #[default]
    Other,
    AnnotatedType, Annotation, AnnotationTypeDeclaration, AnnotationTypeElementDeclaration,
    ArrayAccess, ArrayCreationExpression, ArrayInitializer, ArrayType, AssignmentExpression,
    Asterisk, BinaryExpression, BinaryIntegerLiteral, Block, BooleanType, BreakStatement,
    CastExpression, CatchClause, CatchFormalParameter, CatchType, CharacterLiteral, ClassBody,
    ClassDeclaration, ClassLiteral, CompactConstructorDeclaration, ConstantDeclaration,
    ConstructorDeclaration, ContinueStatement, DecimalFloatingPointLiteral, DecimalIntegerLiteral,
    ElementValueArrayInitializer, ElementValuePair, EnhancedForStatement, EnumBodyDeclarations,
    EnumConstant, EnumDeclaration, ExplicitConstructorInvocation, ExpressionStatement,
    ExtendsInterfaces, False, FieldAccess, FieldDeclaration, FloatingPointType, ForStatement,
    FormalParameter, GenericType, HexFloatingPointLiteral, HexIntegerLiteral, Identifier, IfStatement,
    ImportDeclaration, InstanceofExpression, IntegralType, InterfaceDeclaration, LabeledStatement,
    LambdaExpression, LocalVariableDeclaration, MarkerAnnotation, MethodDeclaration,
    MethodInvocation, MethodReference, Modifiers, ModuleDeclaration, NullLiteral,
    ObjectCreationExpression, OctalIntegerLiteral, PackageDeclaration, ParenthesizedExpression,
    Pattern, Permits, RecordDeclaration, RecordPattern, RecordPatternBody, RecordPatternComponent,
    Resource, ReturnStatement, ScopedIdentifier, ScopedTypeIdentifier, SpreadParameter,
    StringLiteral, Super, SuperInterfaces, Superclass, SwitchExpression, SwitchLabel, SwitchRule,
    TernaryExpression, This, ThrowStatement, Throws, True, TryWithResourcesStatement,
    TypeArguments, TypeBound, TypeIdentifier, TypePattern, UnaryExpression, UpdateExpression,
    VariableDeclarator, VoidType, Wildcard, YieldStatement,
}

impl NodeKinds for NodeKind {
    fn is_leaf(self) -> bool {
        matches!(
            self,
            Self::Identifier | Self::TypeIdentifier | Self::StringLiteral | Self::ModuleDeclaration
        )
    }
}

pub fn parse(text: &str) -> Option<Syntax<'_, NodeKind>> {
    GRAMMAR.parse_recovering(text, text.as_bytes().into(), &[])
}

/// What stands between the quotes of a string literal. None for any other node.
pub fn string_content(node: Node<'_>) -> Option<&str> {
    (node.kind() == NodeKind::StringLiteral).then(|| node.text().trim_matches('"'))
}

#[test]
fn the_grammar_has_every_kind() {
    assert_eq!(
        GRAMMAR.unknown_kinds(<NodeKind as strum::VariantNames>::VARIANTS),
        [""; 0]
    );
}
