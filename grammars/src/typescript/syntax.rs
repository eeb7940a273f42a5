//! The TypeScript and TSX grammars, and repairs for valid code that they cannot parse.

use crate::syntax::{Grammar, Kinds, Syntax};
use memchr::memmem::find_iter;
use std::borrow::Cow;
use std::sync::LazyLock;

static TYPESCRIPT: LazyLock<Grammar<K>> =
    LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT));
static TSX: LazyLock<Grammar<K>> =
    LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX));

pub type Node<'t> = crate::syntax::Node<'t, K>;

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum K {
    #[default]
    Other,
    AbstractClassDeclaration, AbstractMethodSignature, AccessibilityModifier, AmbientDeclaration,
    Arguments, Array, ArrayPattern, ArrayType, ArrowFunction, AsExpression, AssignmentExpression,
    AssignmentPattern, AugmentedAssignmentExpression, AwaitExpression, BinaryExpression,
    BreakStatement, CallExpression, CallSignature, CatchClause, Class, ClassDeclaration,
    ClassHeritage, ComputedPropertyName, ConditionalType, ConstructSignature,
    ConstructorType, ContinueStatement, Decorator, EnumDeclaration, ExportClause, ExportStatement,
    ExpressionStatement, ExtendsClause, ExtendsTypeClause, ForInStatement, ForStatement,
    FunctionDeclaration, FunctionExpression, FunctionSignature, FunctionType, GeneratorFunction,
    GeneratorFunctionDeclaration, GenericType, Identifier, IfStatement, Import, ImportAlias,
    ImportClause, ImportRequireClause, ImportStatement, IndexSignature, IndexTypeQuery, InferType,
    InstantiationExpression, InterfaceDeclaration, InternalModule, IntersectionType,
    JsxClosingElement, JsxOpeningElement, JsxSelfClosingElement, LexicalDeclaration, LiteralType,
    LookupType, MappedTypeClause, MemberExpression, MethodDefinition, MethodSignature, Module,
    NamedImports, NamespaceExport, NamespaceImport, NestedIdentifier, NestedTypeIdentifier,
    NewExpression, NonNullExpression, Null, Number, Object, ObjectAssignmentPattern, ObjectPattern,
    ObjectType, OptionalParameter, Pair, PairPattern, ParenthesizedExpression, PredefinedType,
    PropertyIdentifier, PropertySignature, PublicFieldDefinition, Regex, RequiredParameter,
    RestPattern, RestType, ReturnStatement, SatisfiesExpression, SequenceExpression,
    ShorthandPropertyIdentifier, ShorthandPropertyIdentifierPattern, SpreadElement, StatementBlock,
    String, SubscriptExpression, Super, SwitchStatement, TemplateLiteralType, TemplateString,
    TemplateSubstitution, TernaryExpression, This, ThisType, ThrowStatement, TupleType,
    TypeAliasDeclaration, TypeAssertion, TypeIdentifier, TypePredicate, TypeQuery, UnaryExpression,
    Undefined, UnionType, VariableDeclaration, VariableDeclarator, WhileStatement, YieldExpression,
}

impl Kinds for K {
    fn is_leaf(self) -> bool {
        use K::*;
        matches!(
            self,
            Identifier
                | PropertyIdentifier
                | TypeIdentifier
                | String
                | Number
                | Regex
                | PredefinedType
                | LiteralType
                | AccessibilityModifier
                | JsxClosingElement
        )
    }
}

/// How many times a file is parsed again with the ampersands of one more line blanked.
const MAX_RETRIES: usize = 4;

pub fn parse(text: &str, has_jsx: bool) -> Option<Syntax<'_, K>> {
    let grammar = if has_jsx { &*TSX } else { &*TYPESCRIPT };
    let mut input = repair(text);
    let mut syntax = grammar.parse(text, &input)?;
    // The grammar refuses a bare `&` in JSX text and attributes.
    for _ in 0..MAX_RETRIES {
        let Some(error) = syntax.error.filter(|_| has_jsx).map(|at| at as usize) else {
            break;
        };
        let line_end =
            memchr::memchr(b'\n', &input[error..]).map_or(input.len(), |end| error + end);
        let is_bare = |&at: &usize| {
            input[at] == b'&'
                && input.get(at + 1) != Some(&b'&')
                && input.get(at.wrapping_sub(1)) != Some(&b'&')
        };
        let bare: Vec<_> = (error.saturating_sub(1)..line_end)
            .filter(is_bare)
            .collect();
        if bare.is_empty() {
            break;
        }
        bare.into_iter().for_each(|at| input.to_mut()[at] = b'|');
        syntax = grammar.parse(text, &input)?;
    }
    Some(syntax)
}

/// Blanks variance modifiers, the type arguments of a tagged template and the `type` of
/// `export type *`. Ends the member before a generic call signature. Makes a key `in`, and the
/// `import("m")` before a type's name, read as identifiers. Offsets stay the same.
fn repair(text: &str) -> Cow<'_, [u8]> {
    let bytes = text.as_bytes();
    let mut input = Cow::Borrowed(bytes);
    for modifier in ["out ", "in "] {
        for start in find_iter(bytes, modifier) {
            let (before, after) = (
                text[..start].trim_ascii_end(),
                &text[start + modifier.len()..],
            );
            let before = before
                .strip_suffix(" in")
                .or(before.strip_suffix("in"))
                .map_or(before, str::trim_ascii_end);
            let is_name = after.starts_with(|c: char| c.is_ascii_uppercase() || c == '_')
                || after.starts_with("out ");
            if is_name && (before.ends_with(['<', ',']) || before.ends_with("*/")) {
                input.to_mut()[start..start + modifier.len()].fill(b' ');
            }
        }
    }
    for start in find_iter(bytes, " <") {
        let line = text[..start].trim_end_matches([' ', '\t']);
        if line.ends_with('\n') && ends_member(line) {
            input.to_mut()[start] = b';';
        }
    }
    for key in [" in:", " in?:"] {
        find_iter(bytes, key).for_each(|start| input.to_mut()[start + 1] = b'_');
    }
    for end in find_iter(bytes, ">`") {
        if let Some(start) = tag_arguments(&bytes[..=end]) {
            input.to_mut()[start..=end].fill(b' ');
        }
    }
    for start in find_iter(bytes, "export type *") {
        input.to_mut()[start + 7..start + 11].fill(b' ');
    }
    for start in find_iter(bytes, "import(") {
        let call = &bytes[start..bytes.len().min(start + 300)];
        if let Some(end) = memchr::memchr2(b')', b'\n', call)
            && matches!(call[7], b'"' | b'\'')
            && matches!(call[end..], [b')', b'.', next, ..] if next.is_ascii_uppercase())
        {
            input.to_mut()[start..=start + end].fill(b'_');
        }
    }
    input
}

/// Where the type arguments start that `code` ends in, if they follow the tag of a template.
fn tag_arguments(code: &[u8]) -> Option<usize> {
    let mut depth = 0;
    for (at, &byte) in code
        .iter()
        .enumerate()
        .rev()
        .take(500)
        .take_while(|(_, byte)| !b"`$/=".contains(byte))
    {
        depth += i32::from(byte == b'>') - i32::from(byte == b'<');
        if depth == 0 {
            return code[..at]
                .last()
                .filter(|last| last.is_ascii_alphanumeric())
                .map(|_| at);
        }
    }
    None
}

/// Whether the code, less its last few comments, ends as a type does.
fn ends_member(mut code: &str) -> bool {
    code = &code[code.ceil_char_boundary(code.len().saturating_sub(16 << 10))..];
    for _ in 0..16 {
        code = code.trim_ascii_end();
        let line = memchr::memrchr(b'\n', code.as_bytes()).map_or(0, |end| end + 1);
        code = match code
            .ends_with("*/")
            .then(|| memchr::memmem::rfind(code.as_bytes(), b"/*"))
        {
            Some(Some(comment)) if code[..comment].ends_with([' ', '\t', '\n']) => &code[..comment],
            // That `/*` stood inside the comment, as in a glob.
            Some(Some(inner)) => &code[..code[..inner].rfind("/**").unwrap_or(0)],
            Some(None) => return false,
            None if code[line..].starts_with("//") => &code[..line],
            None if let Some(comment) = code[line..].find(" //") => &code[..line + comment],
            None => {
                return !code.ends_with("=>")
                    && code.ends_with(|c: char| c.is_alphanumeric() || ">])}\"_".contains(c));
            }
        };
    }
    false
}

#[test]
fn one_of_the_grammars_has_each_kind() {
    let unknown = TYPESCRIPT.unknown_kinds(<K as strum::VariantNames>::VARIANTS);
    assert_eq!(TSX.unknown_kinds(&unknown), [""; 0]);
}
