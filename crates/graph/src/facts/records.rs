//! The records that a file's facts consist of. A cache stores them byte for byte.

use super::expr::Exprs;
use super::ids::{DefId, ExprId, TextId, Tick};
use super::name::{Key, Space};
use crate::{DefFlags, EdgeKind, FileFlags, ImportFlags, Kind, Visibility};
use bitflags::bitflags;
use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};
use foreword_base::Span;

/// What is known of a file as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Summary {
    pub lines: u32,
    /// Bytes of the text as UTF-8 with `\n` line ends.
    pub size: u32,
    /// The flags that follow from the content. Those that follow from the path are in the links.
    pub flags: FileFlags,
    /// Why the file was skipped or parsed only in part.
    pub problem: TextId,
}

/// A definition, which is also a scope. Those of a kind that [`Kind::is_symbol`] or
/// [`Kind::is_field`] enter the snapshot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Def {
    /// A hash of the text before and after the name, ignoring layout, so that it survives a rename
    /// or a move. For a file, a hash of the code outside its definitions.
    pub body_hash: u64,
    /// A hash of the text between the name and the body, ignoring layout.
    pub signature_hash: u64,
    pub name: TextId,
    /// Unique among the file's symbols, and ends in the plain name.
    pub qualified: TextId,
    /// What tells it from a namesake, such as a `cfg`. For an `impl` block, the trait.
    pub qualifier: TextId,
    /// The scope around it.
    pub parent: DefId,
    /// The nearest symbol around it. For a field, that may be another field or a variant.
    pub owner: DefId,
    pub kind: Kind,
    pub visibility: Visibility,
    pub flags: DefFlags,
    /// Lines count from 1. The first includes decorators and attributes.
    pub first_line: u32,
    pub name_line: u32,
    pub last_line: u32,
    /// A function's result, an alias's target, an `impl`'s type, a type parameter's default.
    pub ty: ExprId,
    /// For a closure or object literal, the type that its surroundings expect.
    pub context: ExprId,
    /// The union of what a function returns or yields.
    pub returned: ExprId,
    /// The bindings of this scope, as a run of the file's sorted bindings.
    pub bindings: Span,
    pub params: Span,
    pub type_params: Span,
    /// Base classes, supertraits, the trait of an `impl`, or bounds.
    pub bases: Exprs,
    pub decorators: Exprs,
}

/// A parameter of a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Param {
    pub name: TextId,
    pub ty: ExprId,
    pub default: ExprId,
    pub flags: ParamFlags,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ParamFlags(u32);

bitflags! {
    impl ParamFlags: u32 {
        /// `self`, `cls` or a typed `this`.
        const RECEIVER = 1;
        /// Takes the remaining arguments. Its type is that of each one.
        const REST = 1 << 1;
        /// Takes the remaining keyword arguments.
        const KEYWORDS = 1 << 2;
        const OPTIONAL = 1 << 3;
        /// Cannot be given by position.
        const KEYWORD_ONLY = 1 << 4;
        /// Takes only an [`Expr::ByReference`](super::Expr::ByReference).
        const BY_REFERENCE = 1 << 5;
    }
}

/// Gives a name a meaning in a scope.
///
/// It is certain from `from` to `until`, and possible again from `resumes`: an assignment in one
/// branch does not reach the other branch, but may reach the code after both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Binding {
    pub key: Key,
    pub name: TextId,
    pub scope: DefId,
    pub from: Tick,
    pub until: Tick,
    pub resumes: Tick,
    /// The definition that it names, if any.
    pub def: DefId,
    /// The declared type.
    pub ty: ExprId,
    pub value: ExprId,
    pub space: Space,
    pub flags: BindingFlags,
    /// The field that it declares or assigns, if any. Unlike `def`, it tells nothing of the type.
    pub field: DefId,
    /// Zero. It fills the record up to a multiple of eight bytes.
    pub reserved: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct BindingFlags(u32);

bitflags! {
    impl BindingFlags: u32 {
        /// Found by its bare name, from its scope and those inside.
        const LEXICAL = 1;
        /// Found through its scope: a member of a class, or an export of a module.
        const MEMBER = 1 << 1;
        /// Not found by its bare name from inner scopes, as in a Python class body.
        const SHALLOW = 1 << 2;
        /// Stands for whatever `value` names, as an import does.
        const ALIAS = 1 << 3;
        const STATIC = 1 << 4;
        /// Not seen from an item inside its function, as a Rust variable is not.
        const VARIABLE = 1 << 5;
        /// Unknown outside its block, though the language scopes other names to the function.
        const CONFINED = 1 << 6;
        /// Not brought in by a glob import from outside.
        const PRIVATE = 1 << 7;
        /// An alias that its module offers to others on purpose.
        const EXPORTED = 1 << 8;
        /// Names one part of a type, whose other parts may stand in other files.
        const PARTIAL = 1 << 9;
        /// Names a method that overrides none of a base class, as in C# without `override`.
        const HIDES = 1 << 10;
        /// Names a method that is meant for subclasses.
        const PROTECTED = 1 << 11;
    }
}

/// A module that the file loads, or an item that it takes from one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Import {
    /// The module as written.
    pub specifier: TextId,
    /// The package that the specifier names if it is external.
    pub package: TextId,
    /// A path that overrides the usual search, as Rust's `#[path]` gives.
    pub path: TextId,
    /// Names the module, or the item that is taken from it.
    pub expr: ExprId,
    pub scope: DefId,
    pub line: u32,
    pub flags: ImportFlags,
}

/// A reference: a place where code names something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Ref {
    /// For a call, the whole call. Otherwise the name or member.
    pub expr: ExprId,
    /// The nearest symbol around it.
    pub owner: DefId,
    pub line: u32,
    pub role: Role,
    pub spelling: Spelling,
}

/// Where the name of a call is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u16)]
pub enum Spelling {
    InOwner,
    /// In the body of a macro that the owner calls, on the reference's line.
    InMacroBody,
}

/// What a reference does with the thing that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u16)]
pub enum Role {
    Call,
    Use,
    Import,
    Extends,
    Implements,
    /// The type of an `impl` block.
    Attaches,
    /// A use of a function or a variable, in a language that keeps their names apart from types'.
    Reads,
    /// A use of a member that gives it a value.
    Assigns,
    /// Reads a member. It gives an edge only to a field or a property.
    ReadsField,
    /// The same, for a write.
    WritesField,
    /// A keyword of a call or a key of an object literal. It writes the field of that name, if a
    /// type with such a field is being built.
    Initializes,
}

impl Role {
    /// What a reference with this role does to a field.
    pub fn access(self) -> EdgeKind {
        match self {
            Self::Assigns | Self::WritesField | Self::Initializes => EdgeKind::Writes,
            _ => EdgeKind::Reads,
        }
    }
}
