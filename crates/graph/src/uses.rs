//! Which files and packages a file depends on by name.

use crate::snapshot::{File, Import, Symbol};
use crate::symbols::lineage;
use crate::{EdgeKind, FileFlags, ImportFlags, Kind, Origin};
use foreword_base::paths;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
pub(crate) struct FileUse<'a> {
    pub file: File<'a>,
    pub line: u32,
    /// None for a package.
    pub target: Option<File<'a>>,
    pub package: &'a str,
    pub is_test: bool,
    /// Whether it takes effect when the file is loaded, so that a cycle through it does harm.
    pub is_eager: bool,
}

impl<'a> FileUse<'a> {
    /// The target's path, or the package.
    pub fn name(&self) -> &'a str {
        self.target.map_or(self.package, File::path)
    }
}

/// The file's imports, less the `a` that Python's `import a.b` binds on its way.
pub(crate) fn written_imports(file: File<'_>) -> impl Iterator<Item = Import<'_>> {
    let all: Vec<_> = file.imports().collect();
    let is_implied = |place: usize| {
        let (import, near) = (
            all[place],
            &all[place.saturating_sub(1)..all.len().min(place + 2)],
        );
        near.iter()
            .filter(|other| other.line == import.line)
            .any(|other| {
                other
                    .specifier
                    .strip_prefix(import.specifier)
                    .is_some_and(|it| it.starts_with('.'))
            })
    };
    let is_python = file.language() == "python";
    let written = (0..all.len()).filter(|&place| !(is_python && is_implied(place)));
    written
        .map(|place| all[place])
        .collect::<Vec<_>>()
        .into_iter()
}

/// Whether its language can name an item of another file with no import, as Rust does by a path.
pub(crate) fn needs_no_import(file: File) -> bool {
    file.language() != "python" && !file.is_script()
}

/// Whether two files lie in one folder, and their language makes no difference between such files.
pub(crate) fn share_a_package(one: File, other: File) -> bool {
    matches!(one.family(), "go" | "java" | "csharp" | "swift")
        && paths::folder(one.path()) == paths::folder(other.path())
}

/// The file's imports, and where the language allows, the items that it names without one.
pub(crate) fn file_uses(file: File<'_>) -> Vec<FileUse<'_>> {
    let is_test = file.flags().contains(FileFlags::TEST);
    let mut uses = Vec::new();
    for import in written_imports(file).filter(|import| !import.flags.contains(ImportFlags::CHILD))
    {
        if import.target.is_some() || matches!(import.origin, Origin::External | Origin::Stdlib) {
            uses.push(FileUse {
                file,
                line: import.line,
                target: import.target,
                package: import.package,
                is_test: is_test || import.flags.contains(ImportFlags::TEST),
                is_eager: !import
                    .flags
                    .intersects(ImportFlags::TYPE_ONLY | ImportFlags::LAZY),
            });
        }
    }
    // In C it is the header that is named, and the linker that picks the body.
    if needs_no_import(file) && file.family() != "c" {
        let edges = || file.symbols().flat_map(Symbol::outgoing);
        let imported = edges().filter(|edge| edge.kind == EdgeKind::Imports);
        let imported: FxHashSet<_> = imported.map(|edge| edge.target.id).collect();
        // A member is reached through a value or a type, which is judged by itself.
        let is_item = |item| {
            lineage(item)
                .skip(1)
                .all(|owner| owner.kind() == Kind::Module)
        };
        let mut seen = FxHashSet::default();
        for edge in edges().filter(|edge| edge.kind != EdgeKind::Candidate) {
            let (target, is_test) = (edge.target.file(), edge.source.is_test());
            if is_item(edge.target)
                && !imported.contains(&edge.target.id)
                && seen.insert((target.id, is_test))
            {
                let (is_eager, target) = (!share_a_package(file, target), Some(target));
                uses.push(FileUse {
                    file,
                    line: edge.line,
                    target,
                    package: "",
                    is_test,
                    is_eager,
                });
            }
        }
    }
    uses.retain(|used| used.target.is_none_or(|target| target.id != file.id));
    uses
}
