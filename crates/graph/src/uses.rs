//! Which files and packages a file depends on by name.

use crate::snapshot::{File, Import, Symbol};
use crate::symbols::is_module_item;
use crate::{EdgeKind, ImportFlags, LanguageId, Origin};
use foreword_base::paths;
use rustc_hash::FxHashSet;

/// That `file` depends on another file or on a package.
#[derive(Clone, Copy)]
pub(crate) struct FileUse<'a> {
    pub file: File<'a>,
    pub line: u32,
    pub target: Dependency<'a>,
    /// Whether it stands in test code.
    pub is_test: bool,
    /// Whether it takes effect when the file is loaded, so that a cycle through it does harm.
    pub is_eager: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Dependency<'a> {
    File(File<'a>),
    /// An external package, or one of the standard library.
    Package(&'a str),
}

impl<'a> Dependency<'a> {
    pub fn file(self) -> Option<File<'a>> {
        match self {
            Self::File(file) => Some(file),
            Self::Package(_) => None,
        }
    }

    /// The file's path, or the package's name.
    pub fn name(self) -> &'a str {
        match self {
            Self::File(file) => file.path(),
            Self::Package(name) => name,
        }
    }
}

/// The file's imports, and where the language allows, the items that it names without one.
pub(crate) fn file_uses(file: File<'_>) -> Vec<FileUse<'_>> {
    let mut uses: Vec<_> = written_imports(file)
        .into_iter()
        .filter_map(|import| use_by_import(file, import))
        .collect();

    // With prototypes a file depends on the header that it includes, not on the file of the body.
    let language = file.language_id();
    if !language.requires_imports() && !language.has_prototypes() {
        uses.extend(uses_without_import(file));
    }

    uses.retain(|used| used.target.file().is_none_or(|target| target.id != file.id));
    uses
}

fn use_by_import<'a>(file: File<'a>, import: Import<'a>) -> Option<FileUse<'a>> {
    if import.flags.contains(ImportFlags::CHILD) {
        return None;
    }
    let target = match (import.target, import.origin) {
        (Some(target), _) => Dependency::File(target),
        (None, Origin::External | Origin::Stdlib) => Dependency::Package(import.package),
        (None, Origin::Internal | Origin::Missing) => return None,
    };
    let is_deferred = import
        .flags
        .intersects(ImportFlags::TYPE_ONLY | ImportFlags::LAZY);
    Some(FileUse {
        file,
        line: import.line,
        target,
        is_test: import.is_test(),
        is_eager: !is_deferred,
    })
}

/// The first use of each file whose items `file` names without importing them, once for its test
/// code and once for the rest.
fn uses_without_import(file: File<'_>) -> Vec<FileUse<'_>> {
    let imported: FxHashSet<_> = file
        .symbols()
        .flat_map(|symbol| symbol.outgoing_of(EdgeKind::Imports))
        .map(|edge| edge.target.id)
        .collect();

    let mut seen = FxHashSet::default();
    let mut uses = Vec::new();
    for edge in file.symbols().flat_map(Symbol::outgoing) {
        // A member is left out: code reaches it through a value or a type, which has its own edge.
        // A Go type implements an interface without naming it.
        if edge.kind == EdgeKind::Candidate
            || (edge.kind == EdgeKind::Implements && file.language_id() == LanguageId::Go)
            || !is_module_item(edge.target)
            || imported.contains(&edge.target.id)
        {
            continue;
        }
        let target = edge.target.file();
        let is_test = edge.source.is_test();
        if seen.insert((target.id, is_test)) {
            uses.push(FileUse {
                file,
                line: edge.line,
                target: Dependency::File(target),
                is_test,
                is_eager: !share_a_package(file, target),
            });
        }
    }
    uses
}

/// The file's imports, less the `a` that Python's `import a.b` binds on its way.
pub(crate) fn written_imports(file: File<'_>) -> Vec<Import<'_>> {
    let imports: Vec<_> = file.imports().collect();
    if !file.language_id().imports_parent_modules() {
        return imports;
    }

    let mut written = Vec::with_capacity(imports.len());
    for (index, import) in imports.iter().enumerate() {
        // The extractor records the two imports of such a statement side by side.
        let adjacent = &imports[index.saturating_sub(1)..imports.len().min(index + 2)];
        if !adjacent.iter().any(|other| implies(other, import)) {
            written.push(*import);
        }
    }
    written
}

/// Whether `child` stands on the line of `parent`, and names a module inside it.
fn implies(child: &Import, parent: &Import) -> bool {
    let rest = child.specifier.strip_prefix(parent.specifier);
    child.line == parent.line && rest.is_some_and(|rest| rest.starts_with('.'))
}

/// Whether two files lie in one folder, and the first one's language makes that folder a package.
pub(crate) fn share_a_package(one: File, other: File) -> bool {
    one.language_id().has_folder_packages()
        && paths::folder(one.path()) == paths::folder(other.path())
}
