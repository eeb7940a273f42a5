//! The data that the resolver needs of a language, and the interface of its module locator.
//!
//! Languages that can import each other's files form one family. A family names what its stubs
//! and its extractor declare. The rules of its type system are code, and live in the resolver's
//! `semantics` module, which picks them by [`FamilyId`].

use crate::client::Client;
use crate::framework::Framework;
use crate::language::Language;
use crate::manifest::file::Manifest;
use foreword_graph::FileId;
use foreword_graph::facts::{DefId, Facts, Import, Key, Name, Space};
use rustc_hash::FxHashMap;

/// A typed family spells out every field, so that a new one cannot overlook any.
pub struct Family {
    pub id: FamilyId,
    /// Builds the module locator, and reports the manifests that it cannot read.
    pub locator: for<'a> fn(Project<'a>, &mut Problems) -> Box<dyn Locator + 'a>,
    /// Whether a file of this name, without its folder, holds tests.
    pub is_test_file: fn(&str) -> bool,
    /// Whether a file of this name re-exports whatever it imports from the repository.
    pub exports_imports: fn(&str) -> bool,
    /// The first stub holds the built-in names.
    pub stubs: &'static [Stub],
    pub stub_language: Language,
    pub frameworks: &'static [Framework],
    pub clients: &'static [Client],
    /// The text of a file that lists further built-in names, separated by white space. Nothing
    /// more is known of them.
    pub standard_names: &'static str,

    /// The methods that run when a class is instantiated. The first that a class has counts.
    pub constructors: &'static [Name<'static>],
    /// The member that makes an object callable.
    pub call: Name<'static>,
    /// The members of a function that call it, as JavaScript's `apply` does.
    pub forwarders: &'static [Name<'static>],
    /// The built-in type of a list literal.
    pub list: Name<'static>,
    /// The built-in type of a string literal.
    pub string: Name<'static>,

    /// From a value to what awaiting it gives.
    pub awaited: Protocol,
    /// From a value to what iterating over it gives.
    pub element: Protocol,
    /// From a value to what indexing it gives.
    pub index: Protocol,
    /// From a value to what the operator `?` gives.
    pub tried: Protocol,
    /// From a pointer to what it points to.
    pub deref: Protocol,
}

/// Tells the families apart, whichever of them this build has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FamilyId {
    Python,
    Rust,
    /// With JavaScript and the component formats.
    TypeScript,
    Go,
    Java,
    CSharp,
    /// All query-based languages. They are resolved by name, with no inference of types.
    QueryBased,
}

/// Declares the wrappers and containers of some libraries, in the language itself.
pub struct Stub {
    /// The packages whose names it declares.
    pub packages: &'static [&'static str],
    pub text: &'static str,
}

/// The members that an operator goes through, in order. It is empty in a language that lacks the
/// operator.
pub type Protocol = &'static [ProtocolMember];

#[derive(Clone, Copy)]
pub enum ProtocolMember {
    /// The result of calling this method with no arguments.
    Method(&'static str),
    Field(&'static str),
    AssociatedType(&'static str),
}

/// The member under which a module that is itself a value, as in CommonJS, keeps that value.
pub const MODULE_VALUE: Name = Name::new("export=");

/// The member that stands for every name which a type does not list.
pub const ANY_MEMBER: Name = Name::new("[]");

/// The member that gives the result of `new` on an object that is no class.
pub const CONSTRUCT: Name = Name::new("new()");

/// The member under which a Java or C# class keeps its constructors. No method can have this name.
pub const CONSTRUCTOR: Name = Name::new("new");

/// The member by which a C# type tells that it declares implicit conversions.
pub const CONVERSION: Name = Name::new("implicit");

/// Stands before the name of a library's type where the code does not tell its package.
pub const UNKNOWN_PACKAGE: &str = "global";

impl Family {
    /// Whether one of its frameworks or clients is known to have `name` in `package`.
    pub fn knows(&self, package: &str, name: &str) -> bool {
        let path = format!("{package}.{name}");
        let mut frameworks = self.frameworks.iter();
        let mut clients = self.clients.iter();
        frameworks.any(|framework| framework.has(&path)) || clients.any(|client| client.has(&path))
    }

    /// What the family of the query-based languages starts from: no modules, stubs or protocols.
    pub(crate) const PLAIN: Self = Self {
        id: FamilyId::QueryBased,
        locator: |_, _| Box::new(NoModules),
        is_test_file: |_| false,
        exports_imports: |_| false,
        stubs: &[],
        stub_language: Language::Python,
        frameworks: &[],
        clients: &[],
        standard_names: "",
        constructors: &[],
        call: Name::new("()"),
        forwarders: &[],
        list: Name::new(""),
        string: Name::new(""),
        awaited: &[],
        element: &[],
        index: &[],
        tried: &[],
        deref: &[],
    };
}

/// One source file, whose position in the list of sources is its [`FileId`].
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a str,
    pub language: Language,
    pub facts: Facts<'a>,
}

/// Manifests that could not be read, each as its path and the reason.
pub type Problems = Vec<(String, String)>;

/// All that a locator sees.
#[derive(Clone, Copy)]
pub struct Project<'a> {
    /// Sorted by path, as the manifests are.
    pub sources: &'a [Source<'a>],
    pub manifests: &'a [Manifest<'a>],
}

impl<'a> Project<'a> {
    pub fn files_of(
        &self,
        family: FamilyId,
    ) -> impl Iterator<Item = (FileId, &'a Source<'a>)> + use<'a> {
        self.sources
            .iter()
            .enumerate()
            .filter(move |(_, source)| source.language.family().id == family)
            .map(|(index, source)| (FileId::at(index), source))
    }

    /// The files of a family, by path.
    pub(crate) fn paths_of(&self, family: FamilyId) -> FxHashMap<&'a str, FileId> {
        self.files_of(family)
            .map(|(id, source)| (source.path, id))
            .collect()
    }
}

/// A module, as far as a locator can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Module<'a> {
    /// A file, or an inline module in one.
    Scope(FileId, DefId),
    /// A folder that holds modules but is none, as a Python namespace package.
    Folder(&'a str),
    /// A package that several files declare into, as in Go.
    Package(&'a str),
    /// A library, by the path of the module.
    External(&'a str),
    /// The same, for the language's standard library.
    Standard(&'a str),
    /// It should be in the repository, and is not indexed.
    Missing,
}

impl Module<'_> {
    pub fn file(file: FileId) -> Self {
        Self::Scope(file, DefId::FILE)
    }
}

/// The files that are compiled together with one file: a Go package, or a C# project.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    /// Empty for a file that is in none. Such a file sees all others, and they see it.
    pub name: &'a str,
    /// The keys of the names of the units whose declarations it sees. None if it sees all.
    pub references: Option<&'a [Key]>,
    /// A bit for each operating system that the file is built for.
    pub platforms: u32,
    /// The namespaces that its build opens in each of its files.
    pub imports: &'a [String],
}

impl Unit<'_> {
    pub const NONE: Self = Self {
        name: "",
        references: None,
        platforms: u32::MAX,
        imports: &[],
    };

    pub fn key(&self) -> Key {
        Key::of(self.name)
    }

    /// Whether it can name what a file declares that is in the unit `other`, for these platforms.
    pub fn sees(&self, other: Key, platforms: u32) -> bool {
        let is_referenced = |references: &[Key]| {
            other == self.key() || other == Key::of("") || references.contains(&other)
        };
        self.platforms & platforms != 0 && self.references.is_none_or(is_referenced)
    }
}

/// An export that a file can name with no import.
#[derive(Clone, Copy)]
pub struct AutoImport<'a> {
    pub module: Module<'a>,
    pub name: Name<'a>,
}

/// Applies one language's rules for finding modules. It sees the list of files, never the disk.
///
/// Each default is the answer of a language that lacks the feature.
pub trait Locator: Send + Sync {
    /// The module that an import names.
    fn locate(&self, file: FileId, import: &Import) -> Module<'_>;

    /// A child module that `parent` does not declare, such as a file in a Python package.
    fn child(&self, _parent: Module, _name: &str) -> Option<Module<'_>> {
        None
    }

    /// The scope that declares the module which `file` is.
    fn parent(&self, _file: FileId) -> Option<(FileId, DefId)> {
        None
    }

    /// The outermost module around `file`.
    fn root(&self, file: FileId) -> FileId {
        file
    }

    /// What a name means that nothing in scope binds, such as the name of a crate.
    fn global(&self, _file: FileId, _name: Name, _space: Space) -> Option<Module<'_>> {
        None
    }

    /// A module whose members `file` can name as if they were its own.
    fn outer_scope(&self, _file: FileId) -> Option<FileId> {
        None
    }

    /// The scopes whose member `name` is visible in `file` without an import.
    fn ambient(&self, _file: FileId, _name: Name, _space: Space) -> &[(FileId, DefId)] {
        &[]
    }

    /// The exports that a framework may import into `file` as `name`. The first that exists counts.
    fn auto_imports<'s>(
        &'s self,
        _file: FileId,
        _name: Name<'s>,
        _space: Space,
    ) -> Vec<AutoImport<'s>> {
        Vec::new()
    }

    /// The folder of the package around `file`, if that has this dependency.
    fn package_with(&self, _file: FileId, _dependency: &str) -> Option<&str> {
        None
    }

    /// The unit that `file` is compiled in.
    fn unit(&self, _file: FileId) -> Unit<'_> {
        Unit::NONE
    }

    /// Whether the module tree includes this file only in tests.
    fn is_test(&self, _file: FileId) -> bool {
        false
    }

    /// Hashes what it learnt from the files' facts, as opposed to paths and manifests. An update
    /// repeats its questions only if one of the three has changed. What an answer about a file
    /// takes from that file's own facts need not be in it.
    fn fingerprint(&self) -> u64 {
        0
    }
}

/// The locator of the languages whose imports the resolver follows by name alone.
pub(crate) struct NoModules;

impl Locator for NoModules {
    fn locate(&self, _: FileId, _: &Import) -> Module<'_> {
        Module::Missing
    }
}
