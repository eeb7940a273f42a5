//! Tells tests, vendored code and generated code by their paths.

use crate::language::Language;
use foreword_base::paths;
use foreword_graph::{FileFlags, LanguageId};

const TEST_FOLDERS: [&str; 3] = ["tests", "__tests__", "__mocks__"];

/// These hold tests too, except in Python. There a package named `test` below the top, such as a
/// framework's test tools, is product code.
const TEST_FOLDERS_OUTSIDE_PYTHON: [&str; 5] =
    ["test", "e2e", "test_helpers", "test_utils", "test-utils"];

/// How the folders of .NET's test projects end, as `Shop.Tests` does.
const TEST_PROJECT_ENDINGS: [&str; 4] = [".Tests", ".Test", ".UnitTests", ".IntegrationTests"];

const VENDORED_FOLDERS: [&str; 5] = [
    "vendor",
    "vendored",
    "_vendor",
    "third_party",
    "node_modules",
];

const GENERATED_FOLDERS: [&str; 2] = ["generated", "__generated__"];

/// A file with one of these in its name is generated.
const GENERATED_NAME_MARKS: [&str; 11] = [
    ".connect.go",
    "_pb.",
    ".g.cs",
    ".Designer.cs",
    "_pb2.",
    "_pb2_grpc.",
    ".pb.",
    ".generated.",
    ".gen.",
    ".min.",
    "bundle.js",
];

/// What a file's path tells about it.
pub fn file_flags(path: &str, language: Language) -> FileFlags {
    let mut flags = FileFlags::empty();
    flags.set(FileFlags::TEST, is_test(path, language));
    flags.set(FileFlags::VENDORED, is_within(path, &VENDORED_FOLDERS));
    flags.set(FileFlags::GENERATED, is_generated(path));
    flags
}

fn is_test(path: &str, language: Language) -> bool {
    // Maven and Gradle keep product code there, whatever it is called.
    let is_jvm = matches!(language.id(), LanguageId::Java | LanguageId::Kotlin);
    if is_jvm && format!("/{path}").contains("/src/main/") {
        return false;
    }
    let is_test_project = |folder: &str| {
        let mut endings = TEST_PROJECT_ENDINGS.iter();
        endings.any(|ending| folder.ends_with(ending))
    };
    if paths::folder(path).split('/').any(is_test_project) {
        return true;
    }
    if path.starts_with("test/") || is_within(path, &TEST_FOLDERS) {
        return true;
    }
    if language != Language::Python && is_within(path, &TEST_FOLDERS_OUTSIDE_PYTHON) {
        return true;
    }
    (language.family().is_test_file)(paths::file_name(path))
}

fn is_generated(path: &str) -> bool {
    let name = paths::file_name(path);
    GENERATED_NAME_MARKS.iter().any(|mark| name.contains(mark))
        || is_within(path, &GENERATED_FOLDERS)
}

/// Whether any folder around the file has one of these names.
fn is_within(path: &str, folder_names: &[&str]) -> bool {
    let mut folders = paths::folder(path).split('/');
    folders.any(|folder| folder_names.contains(&folder))
}
