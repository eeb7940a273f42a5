//! Go. Slices, maps and channels are lowered to the generic types of its first stub.

mod clients;
mod declarations;
pub(crate) mod dependencies;
mod expressions;
mod extractor;
mod frameworks;
mod locator;
mod manifest;
mod platforms;
mod statements;
mod syntax;
mod types;

pub use extractor::extract;

use crate::family::{Family, FamilyId, ProtocolMember, Stub};
use foreword_graph::facts::Name;

pub static FAMILY: Family = Family {
    id: FamilyId::Go,
    locator: locator::new,
    is_test_file: |name| name.ends_with("_test.go"),
    exports_imports: |_| false,
    stubs: &[
        Stub {
            packages: &[
                "iter",
                "sync/atomic",
                "sync",
                "errors",
                "cmp",
                "github.com/samber/lo",
            ],
            text: include_str!("stubs/builtin.go"),
        },
        Stub {
            packages: &["slices", "golang.org/x/exp/slices"],
            text: include_str!("stubs/slices.go"),
        },
        Stub {
            packages: &["maps", "golang.org/x/exp/maps"],
            text: include_str!("stubs/maps.go"),
        },
    ],
    stub_language: crate::language::Language::Go,
    frameworks: frameworks::FRAMEWORKS,
    clients: clients::CLIENTS,
    standard_names: include_str!("stubs/predeclared.txt"),
    constructors: &[],
    call: Name::new("()"),
    forwarders: &[],
    list: Name::new("Slice"),
    string: Name::new("string"),
    awaited: &[],
    element: &[ProtocolMember::Field("_element")],
    index: &[ProtocolMember::Field("_element")],
    tried: &[],
    deref: &[],
};
