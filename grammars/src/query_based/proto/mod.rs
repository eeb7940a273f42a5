//! Protocol Buffers. A service is an interface, whose methods the resolver links to the gRPC and
//! Connect code of the typed languages.

use super::description::{Beyond, Description};
use foreword_graph::LanguageId;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Proto,
    extensions: &["proto"],
    grammar: || tree_sitter_proto::LANGUAGE.into(),
    query: include_str!("query.scm"),
    is_test_file: |_| false,
    is_standard: |path| path.starts_with("google/protobuf/"),
    this: &[],
    bases: &[],
    library_folders: &["proto", "protos"],
    beyond: Beyond::OuterNamespaces,
    ..Description::DEFAULT
};
