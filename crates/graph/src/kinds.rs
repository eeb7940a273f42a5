//! The kinds and flags that file facts and the snapshot share. Their numbers are stored.

use bitflags::bitflags;
use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};
use serde::Serialize;
use strum::{EnumString, FromRepr, IntoStaticStr};

/// What a definition is.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    NoUninit,
    CheckedBitPattern,
    FromRepr,
    IntoStaticStr,
    EnumString,
    Serialize,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum Kind {
    /// The file itself, which owns the code outside any definition.
    #[default]
    File,
    /// An inline module or namespace.
    Module,
    Class,
    Struct,
    Enum,
    Interface,
    Trait,
    /// A block that gives a type methods. It is named after that type.
    Impl,
    /// A type alias or associated type.
    Type,
    Function,
    Method,
    /// A getter or setter.
    Property,
    Constant,
    Variable,
    Macro,
    /// A heading of a document, with what stands under it.
    Section,
    /// A field, an attribute or a prop. This kind and the next are [listed apart](Self::is_field).
    Field,
    /// A member of an enum.
    Variant,
    /// This kind and those after it only serve resolution, and never enter the snapshot.
    Closure,
    /// A function type, call signature or index signature.
    Signature,
    /// An object literal or the type of one.
    Object,
    TypeParameter,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether a definition of this kind is among its file's symbols, and owns the code inside it.
    pub fn is_symbol(self) -> bool {
        self < Self::Field
    }

    /// Whether it is a field or a member of an enum. These are many and own no code, so the
    /// snapshot lists them apart from the other symbols, and a reader sees them only if it asks.
    pub fn is_field(self) -> bool {
        matches!(self, Self::Field | Self::Variant)
    }

    /// Whether it has parameters and a result.
    pub fn is_function(self) -> bool {
        use Kind::*;
        matches!(self, Function | Method | Property | Closure | Signature)
    }

    /// Whether it declares a type with members of its own.
    pub fn is_class_like(self) -> bool {
        use Kind::*;
        matches!(self, Class | Struct | Enum | Interface | Trait)
    }

    /// Whether code calls it with a list of arguments, so that answers show its parameters.
    pub(crate) fn shows_params(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }

    pub(crate) fn is_variable_or_constant(self) -> bool {
        matches!(self, Self::Variable | Self::Constant)
    }

    /// Whether it has a name of its own. A file has none, and an `impl` block has its type's.
    pub(crate) fn has_own_name(self) -> bool {
        !matches!(self, Self::File | Self::Impl)
    }
}

/// Who may name a definition.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    NoUninit,
    CheckedBitPattern,
    FromRepr,
    IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
#[repr(u8)]
pub enum Visibility {
    #[default]
    Private,
    /// Visible to subclasses or within the crate.
    Restricted,
    Public,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct DefFlags(u16);

bitflags! {
    impl DefFlags: u16 {
        /// Is part of test code, as a test or as a helper.
        const TEST = 1;
        const ASYNC = 1 << 1;
        /// Belongs to the class, not to its instances.
        const STATIC = 1 << 2;
        /// Declared without a body.
        const ABSTRACT = 1 << 3;
        /// One signature of a function whose body stands elsewhere.
        const OVERLOAD = 1 << 4;
        const SETTER = 1 << 5;
        const GENERATOR = 1 << 6;
        /// Supplies a test with the parameter of the same name, as a pytest fixture does.
        const FIXTURE = 1 << 7;
        /// Names of enclosing scopes are not visible inside, as in a Rust module.
        const OPAQUE = 1 << 8;
        /// A function that a test runner starts.
        const TEST_CASE = 1 << 9;
        /// Made by a macro, so that it may be missing from a parse of its file alone.
        const EXPANDED = 1 << 14;
        /// An `impl` block for a reference to its type.
        const BORROWED = 1 << 10;
        /// Public, but no glob brings it in: a default export, or one that `__all__` leaves out.
        const UNLISTED = 1 << 11;
        /// A prototype that a build may leave out.
        const CONDITIONAL = 1 << 12;
        /// A [`Kind::Type`] that is no alias but a type of its own, as Go's `type Cents int` is.
        const NOMINAL = 1 << 13;
        /// A field that a generated constructor takes by its position, as a dataclass's does.
        const POSITIONAL = 1 << 15;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct FileFlags(u32);

bitflags! {
    impl FileFlags: u32 {
        const TEST = 1;
        const GENERATED = 1 << 1;
        const VENDORED = 1 << 2;
        /// Not parsed at all. A file with a problem and without this flag was parsed in part.
        const SKIPPED = 1 << 3;
        /// A limit stopped the following of its routes.
        const ROUTES_CUT = 1 << 4;
        /// A limit stopped the search for edges, and no unresolved call shows it.
        const EDGES_CUT = 1 << 5;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ImportFlags(u32);

bitflags! {
    impl ImportFlags: u32 {
        /// Only the type checker follows it.
        const TYPE_ONLY = 1;
        /// Inside a function, or dynamic: it does not run when the file is loaded.
        const LAZY = 1 << 1;
        /// Declares a child module, as Rust's `mod name;` does.
        const CHILD = 1 << 2;
        /// Stands in the test code of a file, such as a `#[cfg(test)]` module.
        const TEST = 1 << 3;
        /// The build may leave it out, as it may an `#include` under an `#if`.
        const CONDITIONAL = 1 << 4;
    }
}

/// How the source of an edge depends on its target.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    NoUninit,
    CheckedBitPattern,
    FromRepr,
    IntoStaticStr,
    Serialize,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
#[repr(u32)]
pub enum EdgeKind {
    Calls,
    Instantiates,
    /// Names a type, reads a constant or property, or passes a function as a value.
    #[default]
    Uses,
    Imports,
    Extends,
    Implements,
    /// From a method to the nearest method that it overrides or implements.
    Overrides,
    /// From an `impl` block to its type.
    Attaches,
    /// One candidate of an ambiguous call. It never enters the map or the export.
    Candidate,
    /// Takes the value of a field or a property, or names a member of an enum.
    Reads,
    /// Assigns a field or a property, or gives it a value where an object is built.
    Writes,
}

impl EdgeKind {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it is a read or a write, which the snapshot lists apart from the other edges.
    pub fn is_access(self) -> bool {
        matches!(self, Self::Reads | Self::Writes)
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::Calls | Self::Instantiates)
    }
}

/// Where an import leads.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    NoUninit,
    CheckedBitPattern,
    FromRepr,
    IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
#[repr(u32)]
pub enum Origin {
    Internal,
    External,
    Stdlib,
    /// Points into the repository, at something that is not indexed.
    #[default]
    Missing,
}
