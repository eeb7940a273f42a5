//! TypeScript and JavaScript, with JSX, ES modules and CommonJS.

mod assignments;
mod classes;
mod config;
pub(crate) mod dependencies;
mod expressions;
mod frameworks;
mod functions;
mod globals;
mod locator;
mod locks;
mod manifest;
mod modules;
mod narrowing;
mod objects;
mod packages;
mod patterns;
mod statements;
mod syntax;
mod types;
mod variables;

use crate::Language;
use crate::Strings;
use crate::family::{Family, FamilyId, ProtocolMember, Stub};
use crate::lower::{Lower, UNKNOWN};
use foreword_graph::facts::{DefId, ExprId, FileFacts, Key, Name, Tick};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use syntax::{K, Node};

pub static FAMILY: Family = Family {
    id: FamilyId::TypeScript,
    locator: locator::new,
    is_test_file: |name| {
        [".test.", ".spec.", ".test-d.", ".e2e-spec.", ".cy."]
            .iter()
            .any(|mark| name.contains(mark))
    },
    exports_imports: |_| false,
    stubs: &[Stub {
        packages: &[],
        text: include_str!("stubs/globals.d.ts"),
    }],
    stub_language: Language::TypeScript,
    frameworks: frameworks::FRAMEWORKS,
    standard_names: include_str!("stubs/global_names.txt"),
    constructors: &[Name::new("constructor")],
    call: Name::new("()"),
    forwarders: &[Name::new("call"), Name::new("apply")],
    list: Name::new("Array"),
    string: Name::new("String"),
    awaited: &[ProtocolMember::Field("__awaited")],
    element: &[ProtocolMember::Field(ELEMENT)],
    index: &[ProtocolMember::Field(INDEX)],
    tried: &[],
    deref: &[],
};

/// The members that stand for what iterating and indexing give.
const ELEMENT: &str = "__element";
const INDEX: &str = "__index";

pub fn extract(text: &str, language: Language, strings: Strings) -> Option<FileFacts> {
    let syntax = syntax::parse(text, language != Language::TypeScript)?;
    let mut extractor = Extractor {
        out: Lower::new(text, &syntax, strings),
        is_typed: language != Language::JavaScript,
        this: UNKNOWN,
        locals: Vec::new(),
        block_start: None,
        is_ambient: false,
        last_function: DefId::NONE,
        last_block: (DefId::NONE, 0),
        holders: FxHashMap::default(),
        exported: Vec::new(),
        common_js: modules::CommonJs::default(),
    };
    extractor.statements(syntax.root());
    extractor.finish_exports();
    Some(extractor.out.finish())
}

struct Extractor<'s> {
    out: Lower<'s>,
    /// In TypeScript, members are declared. In JavaScript, assigning one makes it.
    is_typed: bool,
    /// The value of `this`.
    this: ExprId,
    /// The variables in scope that are no symbols, each with its place among the bindings.
    locals: Vec<(Key, usize)>,
    /// When the innermost block began, since its declarations are visible from there.
    block_start: Option<Tick>,
    /// Under `declare`, where a namespace exports all that it holds.
    is_ambient: bool,
    /// The function that was declared last, which the next may overload.
    last_function: DefId,
    /// The latest block of assigned methods, and how many definitions there were at its last.
    last_block: (DefId, usize),
    /// The functions, objects and prototypes at the top level, which assignments give members.
    holders: FxHashMap<Key, DefId>,
    /// The names that are exported apart from their declaration.
    exported: Vec<Key>,
    common_js: modules::CommonJs,
}

/// A declaration with the `export` or `declare` around it.
#[derive(Clone, Copy)]
struct Declared<'t> {
    whole: Node<'t>,
    export: Export,
}

#[derive(Clone, Copy, PartialEq)]
enum Export {
    No,
    Named,
    Default,
}

fn string_content(node: Node<'_>) -> &str {
    node.text()
        .get(1..node.text().len().saturating_sub(1))
        .unwrap_or_default()
}

/// The name of a property, unless it is computed from a variable.
fn key_name(node: Node<'_>) -> Option<Cow<'_, str>> {
    match node.kind() {
        K::ComputedPropertyName => match node.first()? {
            inner if inner.kind() == K::String => key_name(inner),
            inner => {
                let path = inner.text();
                let is_path = path
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_$.".contains(c));
                is_path.then(|| format!("[{}]", path.rsplit('.').next().unwrap_or(path)).into())
            }
        },
        // Any other string is data, and may be a secret or an instruction.
        K::String => {
            let text = string_content(node);
            (text.len() <= 64
                && text
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_$-:".contains(c)))
            .then_some(text.into())
        }
        _ => Some(node.text().into()),
    }
}

/// The last name of `a.b.c`.
fn last_name(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        K::Identifier | K::Super => Some(node),
        K::MemberExpression => node.field(crate::syntax::Field::Property),
        K::NonNullExpression | K::ParenthesizedExpression | K::AsExpression => {
            last_name(node.first()?)
        }
        K::SequenceExpression => last_name(node.children().last()?),
        _ => None,
    }
}
