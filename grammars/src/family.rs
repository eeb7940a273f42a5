//! What the resolver needs to know of a language, as data, and how it finds modules.
//!
//! Languages that can import each other's files form one family.

use crate::framework::Framework;
use crate::{FAMILIES, Language};
use foreword_graph::FileId;
use foreword_graph::facts::{DefId, Facts, FileFacts, Import, Name, Space};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

pub struct Family {
    pub locator: for<'a> fn(Project<'a>, &mut Problems) -> Box<dyn Locator + 'a>,
    /// Whether a file of this name, without its folder, holds tests.
    pub is_test_file: fn(&str) -> bool,
    /// Whether a file of this name offers to others what it imports from the repository.
    pub exports_imports: fn(&str) -> bool,
    /// The wrappers and containers of its libraries, declared in the language itself, each with
    /// the packages that it describes. The first holds the built-in names.
    pub stubs: &'static [(&'static [&'static str], &'static str)],
    pub stub_language: Language,
    pub frameworks: &'static [Framework],
    /// Further built-in names, separated by white space, of which nothing more is known.
    pub standard_names: &'static str,
    /// A function sees the names around it as they are when it runs, and an assignment anywhere
    /// in it makes a name local.
    pub binds_late: bool,
    /// A variable has the type of its latest value, even if it declares a wider one.
    pub narrows_assignments: bool,
    /// Declarations of one name add up to one thing, as an interface and a namespace do.
    pub merges_declarations: bool,
    /// A class and its instances share no members, and a receiver is never an argument.
    pub separates_statics: bool,
    /// Awaiting a plain value gives that value.
    pub awaits_anything: bool,
    /// Methods live in `impl` blocks, and a type that lacks one may dereference to another.
    pub has_impls: bool,
    /// The methods that run when a class is instantiated, the telling one first.
    pub constructors: &'static [Name<'static>],
    /// The member that makes an object callable.
    pub call: Name<'static>,
    /// The members through which a function is called all the same.
    pub forwarders: &'static [Name<'static>],
    /// The built-in types of list and string literals.
    pub list: Name<'static>,
    pub text: Name<'static>,
    /// How to get from a value to what awaiting, iterating, indexing, `?` and `*` give.
    pub awaited: &'static [Step],
    pub element: &'static [Step],
    pub index: &'static [Step],
    pub tried: &'static [Step],
    pub deref: &'static [Step],
}

#[derive(Clone, Copy)]
pub enum Step {
    /// The result of calling this method.
    Call(&'static str),
    Field(&'static str),
    /// This associated type.
    Type(&'static str),
}

/// The member under which a module that is itself a value, as in CommonJS, keeps that value.
pub const MODULE_VALUE: Name = Name::new("export=");
/// The member that stands for every name which a type does not list.
pub const ANY_MEMBER: Name = Name::new("[]");

/// The member that gives the result of `new` on an object that is no class.
pub const CONSTRUCT: Name = Name::new("new()");

impl Family {
    /// The facts of its stubs, which are parsed when first needed.
    pub fn library(&'static self) -> &'static [FileFacts] {
        static PARSED: [OnceLock<Vec<FileFacts>>; FAMILIES.len()] =
            [const { OnceLock::new() }; FAMILIES.len()];
        let parse = |(_, text): &(_, &str)| crate::extract(self.stub_language, text.as_bytes());
        PARSED[self.index()].get_or_init(|| self.stubs.iter().map(parse).collect())
    }

    /// Its place in [`FAMILIES`].
    pub fn index(&'static self) -> usize {
        FAMILIES
            .iter()
            .position(|&family| std::ptr::eq(family, self))
            .unwrap_or_default()
    }

    pub(crate) const PLAIN: Self = Self {
        locator: |_, _| Box::new(NoModules),
        is_test_file: |_| false,
        exports_imports: |_| false,
        stubs: &[],
        stub_language: Language::Python,
        frameworks: &[],
        standard_names: "",
        binds_late: false,
        narrows_assignments: false,
        merges_declarations: false,
        separates_statics: false,
        awaits_anything: false,
        has_impls: false,
        constructors: &[],
        call: Name::new("()"),
        forwarders: &[],
        list: Name::new(""),
        text: Name::new(""),
        awaited: &[],
        element: &[],
        index: &[],
        tried: &[],
        deref: &[],
    };
}

/// One source file, whose place in the list is its [`FileId`].
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a str,
    pub language: Language,
    pub facts: Facts<'a>,
}

/// A file for which [`crate::is_manifest`] holds.
#[derive(Clone, Copy)]
pub struct Manifest<'a> {
    pub path: &'a str,
    pub text: &'a str,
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
        family: &'static Family,
    ) -> impl Iterator<Item = (FileId, &'a Source<'a>)> + use<'a> {
        let numbered = self
            .sources
            .iter()
            .enumerate()
            .map(|(index, source)| (FileId::at(index), source));
        numbered.filter(move |(_, source)| std::ptr::eq(source.language.family(), family))
    }

    pub(crate) fn paths_of(&self, family: &'static Family) -> FxHashMap<&'a str, FileId> {
        self.files_of(family)
            .map(|(id, source)| (source.path, id))
            .collect()
    }

    /// The manifests of one name, each with its folder.
    pub(crate) fn manifests_named(
        &self,
        name: &'static str,
    ) -> impl Iterator<Item = (&'a str, &'a Manifest<'a>)> + use<'a> {
        let named = self
            .manifests
            .iter()
            .filter(move |manifest| foreword_base::paths::file_name(manifest.path) == name);
        named.map(|manifest| (foreword_base::paths::folder(manifest.path), manifest))
    }
}

/// A module, as far as a locator can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Module<'a> {
    /// A file, or an inline module in one.
    Scope(FileId, DefId),
    /// A folder that holds modules but is none, as a Python namespace package.
    Folder(&'a str),
    /// A library, by the path of the module.
    External(&'a str),
    Standard(&'a str),
    /// It should be in the repository, and is not indexed.
    Missing,
}

impl Module<'_> {
    pub fn file(file: FileId) -> Self {
        Self::Scope(file, DefId::FILE)
    }
}

/// Applies one language's rules for finding modules. It sees the list of files, never the disk.
pub trait Locator: Send + Sync {
    /// The module that an import names.
    fn locate(&self, file: FileId, import: &Import) -> Module<'_>;

    /// A module inside another that the other need not declare.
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

    /// The folder of the package around `file`, if that has this dependency.
    fn package_with(&self, _file: FileId, _dependency: &str) -> Option<&str> {
        None
    }

    /// Whether the module tree includes this file only in tests.
    fn is_test(&self, _file: FileId) -> bool {
        false
    }

    /// Hashes what it learnt from the files' facts, as opposed to paths and manifests.
    fn fingerprint(&self) -> u64 {
        0
    }
}

struct NoModules;

impl Locator for NoModules {
    fn locate(&self, _: FileId, _: &Import) -> Module<'_> {
        Module::Missing
    }
}
