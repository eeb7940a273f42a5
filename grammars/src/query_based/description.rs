//! The data that describes a query-based language, beside its query.

use crate::syntax::Respelling;
use foreword_graph::{LanguageId, Visibility};
use std::borrow::Cow;

/// What the shared extractor and the resolver must know of a query-based language.
pub struct Description {
    pub id: LanguageId,
    pub(crate) extensions: &'static [&'static str],
    pub(crate) grammar: fn() -> tree_sitter::Language,
    pub(crate) query: &'static str,
    /// Gives the parser a copy of the same length, without what the grammar stumbles over.
    pub(crate) repair: fn(&str) -> Cow<[u8]>,
    /// Valid syntax that the grammar lacks, which is respelt in a file that has an error.
    pub(crate) newer_syntax: fn() -> &'static [Respelling],
    /// Another language whose description suits a file's text better.
    pub(crate) instead: fn(&str) -> Option<LanguageId>,
    /// The parts of a file that the build may leave out, in order.
    pub(crate) conditional_parts: fn(&str) -> Vec<std::ops::Range<usize>>,
    pub(crate) is_test_file: fn(&str) -> bool,
    /// What stands between a parameter and its default value.
    pub(crate) default_mark: &'static str,
    /// The visibility of a name with no modifier, at the top of a file or in a type.
    pub(crate) visibility: fn(name: &str, is_member: bool) -> Visibility,
    /// Whether `static` outside a type keeps a name to its file.
    pub(crate) static_is_private: bool,
    /// How code names its own object or class, and the bases of that class.
    pub this: &'static [&'static str],
    pub(crate) bases: &'static [&'static str],
    /// The result type that stands for the class which a method is called on.
    pub(crate) receiver_type: Option<&'static str>,
    /// Whether the arguments that are names or literals are kept, to compare their types.
    pub(crate) keeps_arguments: bool,

    /// Languages of one realm see each other's declarations. By default each has its own.
    pub realm: Option<&'static str>,
    /// The namespace of a file, with dots, from its path and the one that it declares.
    pub home: for<'a> fn(path: &'a str, declared: &'a str) -> Cow<'a, str>,
    /// Whether an import that is not in the repository names the language's own library.
    pub is_standard: fn(&str) -> bool,
    /// The folders, by name, under which an `@import.library` is sought.
    pub library_folders: &'static [&'static str],
    /// What an imported file's name may leave out.
    pub implied_extension: &'static str,
    /// The paths, less that extension, that an import of a file may stand for, in order.
    pub import_paths: fn(specifier: &str) -> Vec<String>,
    /// A bare name can be a member of the types around it.
    pub implies_this: bool,
    /// The methods that every type inherits.
    pub root_members: &'static [&'static str],
    /// What a bare name can mean beyond its own namespace and its imports.
    pub beyond: Beyond,
    /// Only what the file itself or an imported file declares is seen.
    pub needs_import: bool,
    /// Declarations of one type in several files are parts of one type.
    pub reopens_types: bool,
    /// A class and its instances share no methods, and inner classes see none of the outer's.
    pub separates_statics: bool,
    /// Every assignment binds a variable anew, so only one that is bound once has a known type.
    pub rebinds: bool,
    /// A method hides only that of a base whose parameters have the same types.
    pub has_overloads: bool,
    /// The class of an argument may bring a function of its own, from its namespace or as a
    /// constructor that copies it.
    pub seeks_by_arguments: bool,
    /// A private method is out of reach of other files, where its name means something else.
    pub hides_private_methods: bool,
    /// An extension counts only in its own package and where it is imported.
    pub imports_extensions: bool,
    /// The names that a block gains from the receiver which a library's function of this name runs
    /// it on. None if those may be any.
    pub names_in_block: fn(function: &str) -> Option<&'static [&'static str]>,
    /// A function that calls its own name often means a namesake that is told apart by types.
    pub doubts_recursion: bool,
    /// Definitions with one name and number of parameters are clauses of one function.
    pub has_clauses: bool,
    /// A module is its own `this`, and sees no function around it, and no module that is only
    /// named after it. An alias holds from where it stands.
    pub isolates_modules: bool,
    /// The method that runs on instantiation, unless it is named after its class.
    pub constructor: Option<&'static str>,
    /// A class with this method passes calls on, so that a call on it may mean another's.
    pub forwarder: Option<&'static str>,
}

/// Where a bare name is sought last, after the scopes around it and the imports.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Beyond {
    Nothing,
    /// The first part of a fully qualified name.
    TopNamespaces,
    /// A function in the top namespace, as in PHP.
    TopFunctions,
    /// Whatever is declared at the top.
    Top,
    /// Whatever each namespace around it declares, up to the top.
    OuterNamespaces,
}

impl Description {
    /// Suits a language like Kotlin. Each language sets at least the first four fields.
    pub(super) const DEFAULT: Self = Self {
        id: LanguageId::Unknown,
        extensions: &[],
        grammar: || unreachable!("each description names its grammar"),
        query: "",
        repair: |text| text.as_bytes().into(),
        newer_syntax: || &[],
        instead: |_| None,
        conditional_parts: |_| Vec::new(),
        default_mark: "=",
        is_test_file: |name| {
            let stem = name.split('.').next().unwrap_or_default();
            ["Test", "Tests", "_test", "_unittest", "_spec"]
                .iter()
                .any(|suffix| stem.ends_with(suffix))
        },
        visibility: |_, _| Visibility::Public,
        static_is_private: false,
        this: &["this"],
        bases: &["super"],
        receiver_type: None,
        keeps_arguments: false,
        realm: None,
        home: |_, declared| declared.into(),
        is_standard: |_| false,
        library_folders: &[],
        implied_extension: "",
        import_paths: |specifier| vec![specifier.to_owned()],
        implies_this: true,
        root_members: &[],
        beyond: Beyond::Nothing,
        needs_import: false,
        reopens_types: false,
        separates_statics: false,
        rebinds: false,
        has_overloads: false,
        seeks_by_arguments: false,
        hides_private_methods: false,
        imports_extensions: false,
        names_in_block: |_| Some(&[]),
        doubts_recursion: false,
        has_clauses: false,
        isolates_modules: false,
        constructor: None,
        forwarder: None,
    };
}

/// Whether the first part of a dotted or slashed name is one of `names`.
pub(super) fn first_part_is_any(specifier: &str, names: &[&str]) -> bool {
    let first = specifier
        .split(['.', '/', ':', '\\'])
        .next()
        .unwrap_or_default();
    names.contains(&first)
}
