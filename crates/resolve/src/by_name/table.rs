//! Lists every declaration under its namespace and name.

use crate::tracking::{AnyIndex, Digest, FileKeys, Index, Lasting, LocatorQuery, Tracked};
use foreword_grammars::family::Source;
use foreword_grammars::query_based::Description;
use foreword_graph::facts::{BindingId, DefId, Facts, Key};
use foreword_graph::{FileId, Kind};

/// The declarations of all files in query-based languages. The work on a file sees it only through
/// a `TableView`, which records.
pub struct Table<'a> {
    pub(super) sources: &'a [Source<'a>],
    pub(super) file_keys: FileKeys,
    /// For each source, the namespace that each of its definitions opens. There are none for a file
    /// in a typed language.
    pub(super) namespaces: Vec<Vec<Namespace>>,
    /// For each source, see [`Tracked::place_of`].
    pub(super) places: Vec<u64>,
    /// Where each import of a file leads.
    pub(super) imports: Index<FileId, ImportTarget>,
    pub(super) entries: Index<(Namespace, Key), Entry>,
    /// The declarations and extensions of each type.
    pub(super) parts: Index<Namespace, Entry>,
    /// Each named namespace and type, with the namespace around it.
    pub(super) outer: Index<Namespace, Namespace>,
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

impl Lasting for Namespace {
    #[inline]
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        digest.and(self.0)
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

impl Lasting for Entry {
    #[inline]
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        digest.and((self.file, self.def, self.binding))
    }
}

/// Where an import of a file leads.
#[derive(Clone, Copy)]
pub enum ImportTarget {
    File {
        file: FileId,
        /// Whether the build may leave the import out.
        is_conditional: bool,
    },
    /// It names a declaration, or a file that is not in the repository.
    Other,
}

impl Lasting for ImportTarget {
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        match self {
            Self::File {
                file,
                is_conditional,
            } => digest.and("file").and(file).and(is_conditional),
            Self::Other => digest.and("other"),
        }
    }
}

impl<'a> Table<'a> {
    pub(super) fn source(&self, file: FileId) -> &'a Source<'a> {
        &self.sources[file.index()]
    }

    pub(super) fn facts(&self, file: FileId) -> Facts<'a> {
        self.source(file).facts
    }

    pub(super) fn language(&self, file: FileId) -> &'static Description {
        let description = self.source(file).language.description();
        description.expect("the table holds only languages that have a description")
    }
}

impl Tracked for Table<'_> {
    fn file_keys(&self) -> &FileKeys {
        &self.file_keys
    }

    fn place_of(&self, file: FileId) -> u64 {
        self.places[file.index()]
    }

    fn indexes(&self) -> Vec<&dyn AnyIndex> {
        vec![&self.imports, &self.entries, &self.parts, &self.outer]
    }

    /// These languages have no locator, so nothing is ever asked.
    fn answer<'k>(&self, _: LocatorQuery, digest: Digest<'k>) -> Digest<'k> {
        digest
    }

    fn fingerprint(&self) -> u64 {
        self.file_keys.digest().and(&self.places[..]).finish()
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
