//! The Python grammar, and a repair for valid code that it cannot parse.

use crate::syntax::{Grammar, Kinds};
use std::borrow::Cow;
use std::sync::LazyLock;

pub static GRAMMAR: LazyLock<Grammar<K>> =
    LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE));

pub type Node<'t> = crate::syntax::Node<'t, K>;

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum K {
    #[default]
    Other,
    AliasedImport, ArgumentList, AsPattern, AssertStatement, Assignment, Attribute, Await,
    BinaryOperator, Block, BooleanOperator, BreakStatement, Call, CaseClause, CasePattern,
    ClassDefinition, ClassPattern, ConcatenatedString, ConditionalExpression, ConstrainedType,
    ContinueStatement, DecoratedDefinition, Decorator, DefaultParameter, Dictionary,
    DictionaryComprehension, DictionarySplat, DictionarySplatPattern, DottedName,
    Ellipsis, ElseClause, ExceptClause, ExpressionList, ExpressionStatement, False, ForInClause,
    ForStatement, FunctionDefinition, FutureImportStatement, GeneratorExpression, GenericType,
    GlobalStatement, Identifier, IfClause, IfStatement, ImportFromStatement, ImportStatement,
    Integer, Interpolation, KeywordArgument, KeywordPattern, Lambda, List, ListComprehension,
    ListPattern, ListSplat, ListSplatPattern, MatchStatement, MemberType, NamedExpression, None,
    NonlocalStatement, NotOperator, Pair, ParenthesizedExpression, PatternList, RaiseStatement,
    ReturnStatement, Set, SetComprehension, Slice, String, StringContent, Subscript,
    True, TryStatement, Tuple, TuplePattern, Type, TypeAliasStatement, TypeParameter,
    TypedDefaultParameter, TypedParameter, UnionPattern, UnionType, WhileStatement, WildcardImport,
    WithClause, WithStatement, Yield,
}

impl Kinds for K {
    fn is_leaf(self) -> bool {
        matches!(self, K::Identifier | K::Integer | K::StringContent)
    }
}

/// Blanks the defaults of type parameters, as in `class Box[T = int]`. Offsets stay the same.
pub fn repair(text: &str) -> Cow<'_, [u8]> {
    let mut input = Cow::Borrowed(text.as_bytes());
    for keyword in ["class ", "def ", "type "] {
        for start in memchr::memmem::find_iter(text.as_bytes(), keyword) {
            let name = start + keyword.len();
            let rest = text[name..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
            let before = text[..start].trim_end_matches([' ', '\t']);
            let opens_line =
                before.is_empty() || before.ends_with('\n') || before.ends_with("async");
            if rest.starts_with('[') && opens_line {
                blank_defaults(&mut input, text.len() - rest.len());
            }
        }
    }
    input
}

fn blank_defaults(input: &mut Cow<[u8]>, open: usize) {
    let (mut depth, mut default, mut defaults) = (0, None, Vec::new());
    for (at, &byte) in input.iter().enumerate().skip(open).take(2000) {
        match (byte, depth) {
            (b'=', 1) => default = Some(at),
            (b',' | b']', 1) => defaults.extend(default.take().map(|start| start..at)),
            _ => {}
        }
        depth += i32::from(b"[(".contains(&byte)) - i32::from(b"])".contains(&byte));
        if depth == 0 {
            return defaults
                .into_iter()
                .for_each(|range| input.to_mut()[range].fill(b' '));
        }
    }
}

#[test]
fn the_grammar_has_every_kind() {
    assert_eq!(
        GRAMMAR.unknown_kinds(<K as strum::VariantNames>::VARIANTS),
        [""; 0]
    );
}
