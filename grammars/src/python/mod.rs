//! Python, and its `.pyi` stubs.

mod assignments;
mod definitions;
pub(crate) mod dependencies;
mod expressions;
mod frameworks;
mod imports;
mod locator;
mod manifest;
mod requirements;
mod statements;
mod syntax;
mod types;

use crate::Strings;
use crate::family::{Family, FamilyId, ProtocolMember, Stub};
use crate::lower::Lower;
use foreword_graph::facts::{DefId, FileFacts, Key, Name};
use rustc_hash::FxHashMap;
use syntax::{GRAMMAR, K, Node};

pub static FAMILY: Family = Family {
    id: FamilyId::Python,
    locator: locator::new,
    is_test_file: |name| {
        name.starts_with("test_")
            || name.ends_with("_test.py")
            || matches!(name, "conftest.py" | "tests.py")
    },
    exports_imports: |name| name.starts_with("__init__."),
    stubs: &[
        Stub {
            packages: &["builtins", "typing", "typing_extensions", "collections"],
            text: include_str!("stubs/builtins.pyi"),
        },
        Stub {
            packages: &[
                "asyncio",
                "contextlib",
                "copy",
                "functools",
                "itertools",
                "contextvars",
                "weakref",
                "queue",
                "dataclasses",
            ],
            text: include_str!("stubs/library.pyi"),
        },
    ],
    stub_language: crate::Language::Python,
    frameworks: frameworks::FRAMEWORKS,
    standard_names: include_str!("stubs/builtin_names.txt"),
    constructors: &[Name::new("__init__"), Name::new("__new__")],
    call: Name::new("__call__"),
    forwarders: &[],
    list: Name::new("list"),
    string: Name::new("str"),
    awaited: &[ProtocolMember::Method("__await__")],
    element: &[
        ProtocolMember::Method("__iter__"),
        ProtocolMember::Method("__next__"),
    ],
    index: &[ProtocolMember::Method("__getitem__")],
    tried: &[],
    deref: &[],
};

pub fn extract(text: &str, strings: Strings) -> Option<FileFacts> {
    let syntax = GRAMMAR.parse(text, &syntax::repair(text))?;
    let mut extractor = Extractor {
        out: Lower::new(text, &syntax, strings),
        in_type: false,
        type_checking: false,
        uses_django: ["django.urls", "django.conf.urls", "rest_framework"]
            .iter()
            .any(|name| memchr::memmem::find(text.as_bytes(), name.as_bytes()).is_some()),
        variables: FxHashMap::default(),
        outer_names: Vec::new(),
        casts: Vec::new(),
        exported: None,
    };
    extractor.out.hasher.counts_indents = true;
    extractor.statements(syntax.root());
    extractor.apply_exports();
    Some(extractor.out.finish())
}

struct Extractor<'s> {
    out: Lower<'s>,
    /// Inside an annotation, where strings are types and names may be defined later.
    in_type: bool,
    /// Under `if TYPE_CHECKING:`.
    type_checking: bool,
    /// Whether words with no slash may be parts of routes.
    uses_django: bool,
    /// The symbols of module variables, which later assignments share.
    variables: FxHashMap<Key, DefId>,
    /// Names that a function declared `global` (true) or `nonlocal`.
    outer_names: Vec<(DefId, Key, bool)>,
    /// The spellings of `typing.cast` in this file.
    casts: Vec<String>,
    /// The names in `__all__`.
    exported: Option<Vec<Key>>,
}

/// The last name of `a.b.c` or of `a.b.c(...)`.
fn last_name(node: Node<'_>) -> &str {
    use crate::syntax::Field;
    match node.kind() {
        K::Identifier => node.text(),
        K::Attribute => node.field(Field::Attribute).map_or("", Node::text),
        K::Call => node.field(Field::Function).map_or("", last_name),
        K::Type | K::MemberType => node.children().last().map_or("", last_name),
        _ => "",
    }
}
