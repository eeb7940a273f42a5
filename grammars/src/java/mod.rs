//! Java, which shares its packages with Kotlin. An import names a declaration and no file, so the
//! resolver follows it by name, and there is no locator.

mod calls;
mod classes;
mod clients;
mod expressions;
mod extractor;
mod frameworks;
pub(crate) mod gradle;
mod lombok;
pub(crate) mod maven;
mod members;
mod modifiers;
mod packages;
mod statements;
mod syntax;
mod types;

pub use extractor::extract;

use crate::family::{CONSTRUCTOR, Family, FamilyId, NoModules, ProtocolMember, Stub};
use foreword_graph::facts::Name;

pub static FAMILY: Family = Family {
    id: FamilyId::Java,
    locator: |_, _| Box::new(NoModules),
    is_test_file: |name| {
        let stem = name.trim_end_matches(".java");
        ["Test", "Tests", "IT"]
            .iter()
            .any(|end| stem.ends_with(end))
    },
    exports_imports: |_| false,
    stubs: &[
        Stub {
            packages: &["java"],
            text: concat!(
                include_str!("stubs/lang.java"),
                include_str!("stubs/collections.java"),
                include_str!("stubs/functions.java"),
            ),
        },
        Stub {
            packages: &[
                "org.springframework.data",
                "org.springframework.http",
                "com.google.common",
            ],
            text: include_str!("stubs/libraries.java"),
        },
    ],
    stub_language: crate::language::Language::Java,
    frameworks: frameworks::FRAMEWORKS,
    clients: clients::CLIENTS,
    standard_names: "",
    constructors: &[CONSTRUCTOR],
    call: Name::new("()"),
    forwarders: &[],
    list: Name::new("$Array"),
    string: Name::new("String"),
    awaited: &[],
    element: &[ProtocolMember::Field("$element")],
    index: &[],
    tried: &[],
    deref: &[],
};
