//! The Rust grammar, and repairs for valid code that it cannot parse.

use crate::syntax::{Grammar, Kinds, Syntax};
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
    AttributeItem, AwaitExpression, BinaryExpression, Block, BoundedType,
    BracketedType, BreakExpression, CallExpression, ClosureExpression, ConstBlock,
    ConstItem, ConstParameter, Crate, DynamicType, ElseClause, EmptyStatement,
    EnumItem, EnumVariant, ExpressionStatement, ExternCrateDeclaration, FieldDeclaration,
    FieldExpression, FieldIdentifier, FieldInitializer, FieldPattern, ForExpression, ForeignModItem,
    FunctionItem, FunctionModifiers, FunctionSignatureItem, FunctionType, GenericFunction,
    GenericType, GenericTypeWithTurbofish, HigherRankedTraitBound, Identifier, IfExpression,
    ImplItem, IndexExpression, InnerAttributeItem, Label, LetCondition, LetDeclaration, Lifetime,
    LoopExpression, MacroDefinition, MacroInvocation, MacroRule, MatchExpression,
    Metavariable, ModItem, MutableSpecifier, NeverType, OrderedFieldDeclarationList,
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

pub fn parse(text: &str) -> Option<Syntax<'_, K>> {
    let input = repair(text);
    let opened =
        open_item_macros(text, &input).and_then(|opened| GRAMMAR.parse_exact(text, &opened));
    let syntax = opened.or_else(|| GRAMMAR.parse(text, &input))?;
    let bare = syntax
        .error
        .and_then(|_| without_field_attributes(text, &input));
    Some(
        bare.and_then(|bare| GRAMMAR.parse_exact(text, &bare))
            .unwrap_or(syntax),
    )
}

/// Blanks each `#[cfg]` on a line of its own before a field, which the grammar refuses in a pattern.
fn without_field_attributes(text: &str, input: &[u8]) -> Option<Vec<u8>> {
    let (mut bare, mut start) = (None, 0);
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let next = lines.peek().map_or("", |next| next.trim());
        let next = next.trim_start_matches("ref ").trim_start_matches("mut ");
        let rest =
            next.trim_start_matches(|c: char| c.is_lowercase() || c.is_numeric() || c == '_');
        let is_field = rest.len() < next.len() && (rest == "," || rest.starts_with(": "));
        if is_field && line.trim_start().starts_with("#[cfg(") && line.trim_end().ends_with(")]") {
            let end = start + line.trim_end().len();
            bare.get_or_insert_with(|| input.to_vec())[start..end].fill(b' ');
        }
        start += line.len();
    }
    bare
}

/// Spells `name! {` as `extern {` where items seem to follow, so that they need no second parse.
fn open_item_macros(text: &str, input: &[u8]) -> Option<Vec<u8>> {
    const STARTS: [&str; 10] = [
        "pub",
        "fn ",
        "impl",
        "use ",
        "mod ",
        "struct ",
        "enum ",
        "unsafe impl",
        "type ",
        "cfg_",
    ];
    let mut opened = None;
    for bang in find_iter(input, "! {\n") {
        let start = text[..bang]
            .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')
            .len();
        let mut lines = text[bang + 4..]
            .lines()
            .map(str::trim_ascii_start)
            .take(1000);
        let first = lines.find(|line| !line.is_empty() && !line.starts_with(['/', '#']));
        let holds_items =
            first.is_some_and(|line| STARTS.iter().any(|start| line.starts_with(start)));
        let name = &text[start..bang];
        if holds_items
            && name.len() >= 5
            && name != "bitflags"
            && !super::macros::QUOTING.contains(&name)
            && text[..start].trim_end_matches(' ').ends_with('\n')
        {
            let head = &mut opened.get_or_insert_with(|| input.to_vec())[start..=bang];
            head.fill(b' ');
            head[..6].copy_from_slice(b"extern");
        }
    }
    opened
}

/// Blanks `unsafe` and `safe` in extern blocks, and the `&` before a variable named `raw`.
/// Offsets stay the same.
fn repair(text: &str) -> Cow<'_, [u8]> {
    let bytes = text.as_bytes();
    let mut input = Cow::Borrowed(bytes);
    for start in find_iter(bytes, "unsafe extern") {
        if bytes[start + 13..]
            .iter()
            .take(64)
            .find(|it| b"\n{(;".contains(it))
            == Some(&b'{')
        {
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
    assert_eq!(
        GRAMMAR.unknown_kinds(<K as strum::VariantNames>::VARIANTS),
        [""; 0]
    );
}
