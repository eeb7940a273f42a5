//! Tells tests, vendored code and generated code by their paths.

use crate::Language;
use foreword_base::paths::{file_name, folder};
use foreword_graph::FileFlags;

/// What a file's place tells about it.
pub fn file_flags(path: &str, language: Language) -> FileFlags {
    let name = file_name(path);
    let within = |names: &[&str]| folder(path).split('/').any(|part| names.contains(&part));
    let mut flags = FileFlags::empty();
    let is_test = within(&["tests", "__tests__", "__mocks__"])
        // A package named `test` below the top, such as a framework's test tools, is product code.
        || language != Language::Python && within(&["test", "e2e", "test_helpers", "test_utils", "test-utils"])
        || path.starts_with("test/");
    flags.set(
        FileFlags::TEST,
        is_test || (language.family().is_test_file)(name),
    );
    flags.set(
        FileFlags::VENDORED,
        within(&[
            "vendor",
            "vendored",
            "_vendor",
            "third_party",
            "node_modules",
        ]),
    );
    let is_generated = [
        "_pb2.",
        "_pb2_grpc.",
        ".pb.",
        ".generated.",
        ".gen.",
        ".min.",
        "bundle.js",
    ]
    .iter()
    .any(|mark| name.contains(mark));
    flags.set(
        FileFlags::GENERATED,
        is_generated || within(&["generated", "__generated__"]),
    );
    flags
}
