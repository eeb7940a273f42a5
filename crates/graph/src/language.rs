//! The languages, and what questions must know of each.
//!
//! Every fact about a language is a `match` here with no `_` arm, so the compiler points at each
//! one that a new language has to fill in. What differs from symbol to symbol, such as being a
//! test, is a [`DefFlags`](crate::DefFlags) bit that the extractor sets instead.

use crate::toolchain::{Ecosystem, Runner};
use LanguageId::*;

/// A language. Its name in lower case is what users see and what a snapshot stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum LanguageId {
    Astro,
    C,
    Cpp,
    CSharp,
    Elixir,
    Go,
    Java,
    JavaScript,
    Kotlin,
    Lua,
    Markdown,
    Php,
    Proto,
    Python,
    Ruby,
    Rust,
    Shell,
    Svelte,
    Swift,
    TypeScript,
    Vue,
    /// What a damaged snapshot names, or one from a release with more languages.
    Unknown,
}

/// How a file is known to start a program, where no manifest names it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ProgramStart {
    /// It defines a function `main`, which the runtime calls.
    MainFunction,
    /// Its top-level code calls a function `main`.
    TopLevelCode,
    /// It is not known so: the manifests name every program.
    ManifestOnly,
}

/// How a file that a runner starts is told from a file of test helpers, if no symbol in it is
/// flagged as a test case.
#[derive(Clone, Copy)]
pub(crate) enum TestFileRule {
    /// It is named `test*` or `*_test.py`.
    PytestName,
    /// Its name holds `.test.` or `.spec.`, or no file imports it.
    InfixOrNotImported,
    /// It is not: only test cases count.
    CasesOnly,
}

impl LanguageId {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn from_name(name: &str) -> Self {
        name.parse().unwrap_or(Unknown)
    }

    /// One language that stands for all those that can call each other.
    pub fn family(self) -> Self {
        match self {
            Astro | JavaScript | Svelte | TypeScript | Vue => JavaScript,
            C | Cpp => C,
            Java | Kotlin => Java,
            CSharp | Elixir | Go | Lua | Markdown | Php | Proto | Python | Ruby | Rust | Shell
            | Swift | Unknown => self,
        }
    }

    /// The names of the methods that are called by their class's name.
    pub(crate) fn constructor_names(self) -> &'static [&'static str] {
        match self {
            Python => &["__init__"],
            Astro | JavaScript | Kotlin | Svelte | TypeScript | Vue => &["constructor"],
            Php => &["__construct"],
            Ruby => &["initialize"],
            Swift => &["init"],
            C | Cpp | CSharp | Elixir | Go | Java | Lua | Markdown | Proto | Rust | Shell
            | Unknown => &[],
        }
    }

    /// Whether each file is a component, which code names after the file.
    pub(crate) fn is_component(self) -> bool {
        match self {
            Astro | Svelte | Vue => true,
            C | Cpp | CSharp | Elixir | Go | Java | JavaScript | Kotlin | Lua | Markdown | Php
            | Proto | Python | Ruby | Rust | Shell | Swift | TypeScript | Unknown => false,
        }
    }

    /// Whether code names a function through a prototype in a header, and the linker picks the
    /// body.
    pub(crate) fn has_prototypes(self) -> bool {
        match self {
            C | Cpp => true,
            Astro | CSharp | Elixir | Go | Java | JavaScript | Kotlin | Lua | Markdown | Php
            | Proto | Python | Ruby | Rust | Shell | Svelte | Swift | TypeScript | Vue
            | Unknown => false,
        }
    }

    /// Whether a file must import an item of another file to name it. Rust need not: it can write
    /// the item's path.
    pub(crate) fn requires_imports(self) -> bool {
        match self {
            Astro | JavaScript | Python | Svelte | TypeScript | Vue => true,
            C | Cpp | CSharp | Elixir | Go | Java | Kotlin | Lua | Markdown | Php | Proto
            | Ruby | Rust | Shell | Swift | Unknown => false,
        }
    }

    /// Whether `import a.b` also imports `a`, so that the extractor records both.
    pub(crate) fn imports_parent_modules(self) -> bool {
        match self {
            Python => true,
            Astro | C | Cpp | CSharp | Elixir | Go | Java | JavaScript | Kotlin | Lua
            | Markdown | Php | Proto | Ruby | Rust | Shell | Svelte | Swift | TypeScript | Vue
            | Unknown => false,
        }
    }

    /// Whether the files of a folder form one package, so that it does not matter which of them
    /// holds an item.
    pub(crate) fn has_folder_packages(self) -> bool {
        match self {
            CSharp | Go | Java | Kotlin | Swift => true,
            Astro | C | Cpp | Elixir | JavaScript | Lua | Markdown | Php | Proto | Python
            | Ruby | Rust | Shell | Svelte | TypeScript | Vue | Unknown => false,
        }
    }

    /// Whether a module can have an export named `default`, which a glob does not pass on.
    pub(crate) fn has_default_exports(self) -> bool {
        match self {
            Astro | JavaScript | Svelte | TypeScript | Vue => true,
            C | Cpp | CSharp | Elixir | Go | Java | Kotlin | Lua | Markdown | Php | Proto
            | Python | Ruby | Rust | Shell | Swift | Unknown => false,
        }
    }

    /// Where its packages come from, if those manifests are read.
    pub(crate) fn ecosystem(self) -> Option<Ecosystem> {
        match self {
            Astro | JavaScript | Svelte | TypeScript | Vue => Some(Ecosystem::Npm),
            Python => Some(Ecosystem::Python),
            Rust => Some(Ecosystem::Cargo),
            Go => Some(Ecosystem::Go),
            Java | Kotlin => Some(Ecosystem::Maven),
            CSharp => Some(Ecosystem::NuGet),
            C | Cpp | Elixir | Lua | Markdown | Php | Proto | Ruby | Shell | Swift | Unknown => {
                None
            }
        }
    }

    pub(crate) fn program_start(self) -> ProgramStart {
        match self {
            C | Cpp | CSharp | Go | Java | Kotlin => ProgramStart::MainFunction,
            Rust => ProgramStart::ManifestOnly,
            Astro | Elixir | JavaScript | Lua | Markdown | Php | Proto | Python | Ruby | Shell
            | Svelte | Swift | TypeScript | Vue | Unknown => ProgramStart::TopLevelCode,
        }
    }

    /// The runners that can run its test files.
    pub fn test_runners(self) -> &'static [Runner] {
        match self {
            Go => &[Runner::Go],
            JavaScript | TypeScript => &[Runner::Vitest, Runner::Jest, Runner::Mocha],
            Python => &[Runner::Pytest, Runner::Django],
            Rust => &[Runner::Cargo],
            Java | Kotlin => &[Runner::Gradle, Runner::Maven],
            CSharp => &[Runner::Dotnet],
            Astro | C | Cpp | Elixir | Lua | Markdown | Php | Proto | Ruby | Shell | Svelte
            | Swift | Vue | Unknown => &[],
        }
    }

    pub(crate) fn test_file_rule(self) -> TestFileRule {
        match self {
            Python => TestFileRule::PytestName,
            Rust => TestFileRule::CasesOnly,
            Astro | C | Cpp | CSharp | Elixir | Go | Java | JavaScript | Kotlin | Lua
            | Markdown | Php | Proto | Ruby | Shell | Svelte | Swift | TypeScript | Vue
            | Unknown => TestFileRule::InfixOrNotImported,
        }
    }

    /// Whether a test can be selected by its symbol's name. JavaScript's tests are callbacks, so
    /// their whole file is selected.
    pub(crate) fn selects_tests_by_name(self) -> bool {
        match self {
            Astro | JavaScript | Svelte | TypeScript | Vue => false,
            C | Cpp | CSharp | Elixir | Go | Java | Kotlin | Lua | Markdown | Php | Proto
            | Python | Ruby | Rust | Shell | Swift | Unknown => true,
        }
    }
}
