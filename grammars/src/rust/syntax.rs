//! The Rust grammar, and repairs for valid code that it cannot parse.

use crate::syntax::{Grammar, Kinds};
use memchr::memmem::find_iter;
use std::borrow::Cow;
use std::sync::LazyLock;

pub static GRAMMAR: LazyLock<Grammar<K>> =
    LazyLock::new(|| Grammar::new(tree_sitter_rust::LANGUAGE));

pub type Node<'t> = crate::syntax::Node<'t, K>;

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum K {
    #[default]
    Other,
    AbstractType, ArrayExpression, ArrayType, AssignmentExpression, AssociatedType, AsyncBlock,
    AttributeItem, AwaitExpression, BaseFieldInitializer, BinaryExpression, Block, BoundedType,
    BracketedType, BreakExpression, CallExpression, CapturedPattern, ClosureExpression, ConstBlock,
    ConstItem, ConstParameter, ContinueExpression, Crate, DynamicType, ElseClause, EmptyStatement,
    EnumItem, EnumVariant, ExpressionStatement, ExternCrateDeclaration, FieldDeclaration,
    FieldExpression, FieldIdentifier, FieldInitializer, FieldPattern, ForExpression, ForeignModItem,
    FunctionItem, FunctionModifiers, FunctionSignatureItem, FunctionType, GenericFunction,
    GenericType, GenericTypeWithTurbofish, HigherRankedTraitBound, Identifier, IfExpression,
    ImplItem, IndexExpression, InnerAttributeItem, Label, LetCondition, LetDeclaration, Lifetime,
    LoopExpression, MacroDefinition, MacroInvocation, MacroRule, MatchArm, MatchExpression,
    Metavariable, ModItem, MutableSpecifier, NeverType, OrPattern, OrderedFieldDeclarationList,
    Parameter, ParenthesizedExpression, PointerType, PrimitiveType, QualifiedType, RangeExpression,
    RawStringLiteral, ReferenceExpression, ReferenceType, RemainingFieldPattern, ReturnExpression,
    ScopedIdentifier, ScopedTypeIdentifier, ScopedUseList, SelfParameter, ShorthandFieldInitializer,
    SlicePattern, StaticItem, StringLiteral, StructExpression, StructItem, StructPattern, Super,
    TokenRepetition, TokenTree, TokenTreePattern, TraitBounds, TraitItem, TryExpression,
    TupleExpression, TuplePattern, TupleStructPattern, TupleType, TypeBinding, TypeCastExpression,
    TypeIdentifier, TypeItem, TypeParameter, UnaryExpression, UnionItem, UnitType, UnsafeBlock,
    UseAsClause, UseDeclaration, UseList, UseWildcard, VisibilityModifier, WhereClause,
    WhileExpression,
    #[strum(serialize = "self")]
    SelfValue,
}

impl Kinds for K {
    fn is_leaf(self) -> bool {
        use K::*;
        matches!(
            self,
            Identifier
                | TypeIdentifier
                | FieldIdentifier
                | PrimitiveType
                | SelfValue
                | Lifetime
                | Label
                | StringLiteral
                | RawStringLiteral
                | VisibilityModifier
                | SelfParameter
                | FunctionModifiers
                | AttributeItem
                | InnerAttributeItem
                | TokenTreePattern
        )
    }
}

/// Blanks `unsafe` and `safe` in extern blocks, and the `&` before a variable named `raw`.
/// Offsets stay the same.
pub fn repair(text: &str) -> Cow<'_, [u8]> {
    let bytes = text.as_bytes();
    let mut input = Cow::Borrowed(bytes);
    for start in find_iter(bytes, "unsafe extern") {
        let rest = text[start + 13..].trim_start_matches(|c: char| c != '\n' && !"{(;".contains(c));
        if rest.starts_with('{') {
            input.to_mut()[start..start + 6].fill(b' ');
        }
    }
    if matches!(input, Cow::Owned(_)) {
        for phrase in [" safe fn ", " safe static ", " unsafe static "] {
            let keyword = phrase[1..].find(' ').unwrap_or_default();
            find_iter(bytes, phrase)
                .for_each(|start| input.to_mut()[start..=start + keyword].fill(b' '));
        }
    }
    for start in find_iter(bytes, "&raw") {
        let rest = &text[start + 4..];
        let goes_on = rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
        if !goes_on && !rest.starts_with(" const ") && !rest.starts_with(" mut ") {
            input.to_mut()[start] = b' ';
        }
    }
    input
}

#[test]
fn the_grammar_has_every_kind() {
    assert_eq!(GRAMMAR.unknown_kinds(<K as strum::VariantNames>::VARIANTS), [""; 0]);
}
