//! Rust. Macros are not expanded, but their arguments are read as code wherever they parse.

mod attributes;
mod cargo;
mod data;
pub(crate) mod dependencies;
mod expressions;
mod frameworks;
mod functions;
mod imports;
mod items;
mod locator;
mod macros;
pub(crate) mod manifest;
mod paths;
mod patterns;
mod syntax;
mod tokens;

use crate::Strings;
use crate::family::{Family, FamilyId, ProtocolMember, Stub};
use crate::lower::{Lower, UNKNOWN};
use foreword_graph::facts::{DefId, ExprId, FileFacts, Key, Name, Tick};
use syntax::{GRAMMAR, K, Node};

pub static FAMILY: Family = Family {
    id: FamilyId::Rust,
    locator: locator::new,
    is_test_file: |name| {
        name == "tests.rs" || name.ends_with("_tests.rs") || name.ends_with("_test.rs")
    },
    exports_imports: |_| false,
    stubs: &[
        Stub {
            packages: &["std", "core", "alloc", "once_cell", "hashbrown", "indexmap"],
            text: include_str!("stubs/std.rs"),
        },
        Stub {
            packages: &["tokio"],
            text: include_str!("stubs/tokio.rs"),
        },
        Stub {
            packages: &["parking_lot"],
            text: include_str!("stubs/parking_lot.rs"),
        },
        Stub {
            packages: &["anyhow", "eyre"],
            text: include_str!("stubs/anyhow.rs"),
        },
        Stub {
            packages: &["axum", "actix_web", "rocket"],
            text: include_str!("stubs/web.rs"),
        },
    ],
    stub_language: crate::Language::Rust,
    frameworks: frameworks::FRAMEWORKS,
    standard_names: include_str!("stubs/prelude.txt"),
    constructors: &[],
    call: Name::new("()"),
    forwarders: &[],
    list: Name::new("Slice"),
    string: Name::new("str"),
    awaited: &[ProtocolMember::AssociatedType("Output")],
    element: &[ProtocolMember::AssociatedType("Item")],
    index: &[ProtocolMember::AssociatedType("Output")],
    tried: &[ProtocolMember::AssociatedType("Tried")],
    deref: &[ProtocolMember::AssociatedType("Target")],
};

pub fn extract(text: &str, strings: Strings) -> Option<FileFacts> {
    let syntax = syntax::parse(text)?;
    let mut extractor = Extractor {
        out: Lower::new(text, &syntax, strings),
        receiver: UNKNOWN,
        locals: Vec::new(),
        generics: Vec::new(),
        breaks: Vec::new(),
        roots: Vec::new(),
        block_start: None,
        around: macros::Around::default(),
    };
    extractor.statements(syntax.root());
    extractor.import_path_roots();
    Some(extractor.out.finish())
}

struct Extractor<'s> {
    out: Lower<'s>,
    /// The value of `self`.
    receiver: ExprId,
    /// The variables in scope, each with its place among the bindings.
    locals: Vec<(Key, usize)>,
    /// The type parameters in scope.
    generics: Vec<(Key, DefId)>,
    /// The values that the innermost `loop` ends with.
    breaks: Vec<ExprId>,
    /// The first segments of paths that may name a crate, each with its line.
    roots: Vec<(ExprId, u32)>,
    /// When the innermost block began, since its items are visible from there.
    block_start: Option<Tick>,
    around: macros::Around<'s>,
}

/// A name without the `r#` of a raw identifier.
fn plain(node: Node<'_>) -> &str {
    node.text().strip_prefix("r#").unwrap_or(node.text())
}

/// The last name of a path or type: `Cart` for `&shop::Cart<T>`.
fn last_name(node: Node<'_>) -> Option<Node<'_>> {
    use crate::syntax::Field;
    match node.kind() {
        K::Identifier | K::TypeIdentifier | K::PrimitiveType | K::FieldIdentifier => Some(node),
        K::ScopedIdentifier | K::ScopedTypeIdentifier => node.field(Field::Name),
        K::FieldExpression => node.field(Field::Field),
        K::GenericFunction => last_name(node.field(Field::Function)?),
        K::DynamicType => last_name(node.field(Field::Trait)?),
        K::BoundedType => last_name(node.first()?),
        _ => last_name(node.field(Field::Type)?),
    }
}
