//! Lists every declaration under its namespace and name.

use foreword_grammars::Language;
use foreword_grammars::family::Source;
use foreword_grammars::query_based::Description;
use foreword_graph::facts::{BindingId, DefId, Facts, ImportId, Key};
use foreword_graph::{FileId, Kind};
use rustc_hash::FxHashMap;

/// The declarations of all files in query-based languages.
pub struct Table<'a> {
    pub(super) sources: &'a [Source<'a>],
    /// One for each source. It is empty for a file in a typed language.
    pub(super) files: Vec<FileTable>,
    pub(super) entries: FxHashMap<(Namespace, Key), Vec<Entry>>,
    /// The declarations and extensions of each type.
    pub(super) parts: FxHashMap<Namespace, Vec<Entry>>,
    /// Each named namespace and type, with the namespace around it.
    pub(super) outer: FxHashMap<Namespace, Namespace>,
    /// The first file of each namespace.
    pub(super) first_files: FxHashMap<Namespace, FileId>,
    /// By name, in the languages whose types implement an interface without saying so.
    pub(super) interface_methods: FxHashMap<Key, Vec<Entry>>,
    pub(super) fingerprint: u64,
}

#[derive(Default)]
pub struct FileTable {
    /// For each definition, the namespace that it opens.
    pub namespaces: Vec<Namespace>,
    /// For each import, where it leads.
    pub imports: Vec<ImportTarget>,
}

/// Anything that things are declared in: a package, a type or a function. It is the hash of its
/// path, so all parts of a type share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Namespace(Key);

impl Namespace {
    /// The root of a language's tree, which other languages of its realm share.
    pub fn top(language: &Description) -> Self {
        Self(Key::of(language.realm.unwrap_or(language.id.name())))
    }

    pub fn child(self, name: &str) -> Self {
        Self(self.0.then(".").then(name))
    }

    /// That of a definition which no path leads into, such as a function.
    pub fn anonymous(file_path: &str, def: DefId) -> Self {
        /// An odd constant with mixed bits, which spreads small numbers over the whole key.
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        Self(Key(
            Key::of(file_path).0 ^ u64::from(def.0).wrapping_mul(SPREAD)
        ))
    }
}

/// One declaration: a definition, or a variable that has only a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub file: FileId,
    /// For a variable, the scope that binds it.
    pub def: DefId,
    /// None for a definition.
    pub binding: BindingId,
}

impl Entry {
    pub fn definition(file: FileId, def: DefId) -> Self {
        Self {
            file,
            def,
            binding: BindingId::NONE,
        }
    }

    pub fn variable(file: FileId, scope: DefId, binding: BindingId) -> Self {
        Self {
            file,
            def: scope,
            binding,
        }
    }
}

/// Where an import of a file or a package leads.
#[derive(Clone, Copy, Hash)]
pub enum ImportTarget {
    File {
        file: FileId,
        /// Whether the build may leave the import out.
        is_conditional: bool,
    },
    Package(Namespace),
    /// It names a declaration, or a file or package that is not in the repository.
    Other,
}

impl<'a> Table<'a> {
    /// A hash of the whole table, since any file's links may depend on any of it.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub(super) fn source(&self, file: FileId) -> &'a Source<'a> {
        &self.sources[file.index()]
    }

    /// Does not record that the file was read, as `Lookup::facts` does.
    pub(super) fn facts(&self, file: FileId) -> Facts<'a> {
        self.source(file).facts
    }

    pub(super) fn language(&self, file: FileId) -> &'static Description {
        match self.source(file).language {
            Language::QueryBased(language) => language.get(),
            _ => unreachable!("the table holds only query-based languages"),
        }
    }

    /// The namespace that a definition opens.
    pub(super) fn namespace_of(&self, file: FileId, def: DefId) -> Namespace {
        self.files[file.index()].namespaces[def.index()]
    }

    pub(super) fn import_target(&self, file: FileId, import: ImportId) -> Option<ImportTarget> {
        self.files[file.index()]
            .imports
            .get(import.index())
            .copied()
    }

    /// What a namespace declares under a name, in any file.
    pub(super) fn entries(&self, namespace: Namespace, name: Key) -> &[Entry] {
        self.entries
            .get(&(namespace, name))
            .map_or(&[], Vec::as_slice)
    }

    /// The declarations and extensions of a type.
    pub(super) fn parts(&self, class: Namespace) -> &[Entry] {
        self.parts.get(&class).map_or(&[], Vec::as_slice)
    }

    pub(super) fn outer(&self, namespace: Namespace) -> Option<Namespace> {
        self.outer.get(&namespace).copied()
    }

    /// Whether the repository declares a namespace or a type with this path.
    pub(super) fn is_declared(&self, namespace: Namespace) -> bool {
        self.outer.contains_key(&namespace)
    }
}

/// Whether a definition of this kind is a type, or an alias of one.
pub fn is_type(kind: Kind) -> bool {
    kind.is_class_like() || kind == Kind::Type
}

/// Whether a definition of this kind is a part of a type.
pub fn has_members(kind: Kind) -> bool {
    kind.is_class_like() || matches!(kind, Kind::Impl | Kind::Object)
}
