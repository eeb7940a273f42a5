//! C#. No preprocessor runs: all branches of an `#if` are read if each is whole, or else the first.

mod attributes;
mod calls;
mod classes;
mod clients;
mod creation;
pub(crate) mod dependencies;
mod expressions;
mod extractor;
mod frameworks;
mod locator;
mod members;
mod namespaces;
mod project;
mod statements;
mod syntax;
mod types;

pub use extractor::extract;

use crate::family::{CONSTRUCTOR, Family, FamilyId, ProtocolMember, Stub};
use foreword_graph::facts::Name;

pub static FAMILY: Family = Family {
    id: FamilyId::CSharp,
    locator: locator::new,
    is_test_file: |name| {
        let stem = name.split('.').next().unwrap_or_default();
        stem.ends_with("Test") || stem.ends_with("Tests")
    },
    exports_imports: |_| false,
    stubs: &[Stub {
        packages: &["System", "Microsoft"],
        text: concat!(
            include_str!("stubs/System.cs"),
            include_str!("stubs/Collections.cs"),
        ),
    }],
    stub_language: crate::language::Language::CSharp,
    frameworks: frameworks::FRAMEWORKS,
    clients: clients::CLIENTS,
    standard_names: "",
    constructors: &[CONSTRUCTOR],
    call: Name::new("Invoke"),
    forwarders: &[Name::new("Invoke")],
    list: Name::new("ArrayOf"),
    string: Name::new("String"),
    awaited: &[ProtocolMember::Field("Result")],
    element: &[
        ProtocolMember::Method("GetEnumerator"),
        ProtocolMember::Field("Current"),
    ],
    index: &[ProtocolMember::Field("this")],
    tried: &[],
    deref: &[ProtocolMember::Field("_Target")],
};
