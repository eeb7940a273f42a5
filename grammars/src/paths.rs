//! Paths inside a repository: relative, with `/` between folders, and empty for the root.

use crate::Language;
use foreword_graph::FileFlags;

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// `folder` and those above it, up to the root.
pub fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| {
        (!folder.is_empty()).then(|| self::folder(folder))
    })
}

/// Follows `relative` from `folder`, unless it leaves the repository.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut path = String::with_capacity(folder.len() + relative.len() + 12);
    path.push_str(folder);
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(self::folder(&path).len()),
            _ => push(&mut path, part),
        }
    }
    Some(path)
}

pub fn push(path: &mut String, name: &str) {
    if !path.is_empty() {
        path.push('/');
    }
    path.push_str(name);
}

/// What a file's place tells about it.
pub fn flags(path: &str, language: Language) -> FileFlags {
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
