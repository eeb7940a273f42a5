//! What one file says, with no knowledge of any other: definitions, bindings, imports, and
//! references lowered to one small expression form that all languages share.
//!
//! Facts are flat arrays, so a cache hands them back without decoding. Every definition is a
//! scope. Order within a scope is told by a clock that ticks at each binding and block, not by
//! byte offsets, so edits to comments and layout change nothing but line numbers and hashes.

mod builder;
mod expr;
pub(crate) mod keys;
mod name;

pub use builder::{Block, Builder};
pub use expr::{Expr, Exprs};
pub use name::{Key, Name};

use crate::ids::id;
use crate::{DefFlags, FileFlags, ImportFlags, Kind, Visibility};
use bitflags::bitflags;
use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};
use expr::Packed;
use foreword_base::Span;
use foreword_base::sections::{Aligned, Sections};

id! {
    /// A definition's place in its file. Parents come before their children.
    DefId
}
id! { ExprId }
id! { TextId }
id! { BindingId }
id! { ImportId }
id! { RefId }

impl DefId {
    pub const FILE: Self = Self(0);
}

/// A moment on a file's clock.
pub type Tick = u32;
pub const NEVER: Tick = Tick::MAX;

/// The facts of one file, borrowed from a [`FileFacts`] or from a cache.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub summary: &'a Summary,
    pub defs: &'a [Def],
    /// Sorted by scope, name and time.
    pub bindings: &'a [Binding],
    pub imports: &'a [Import],
    pub refs: &'a [Ref],
    params: &'a [Param],
    exprs: &'a [Packed],
    lists: &'a [u32],
    texts: &'a [Text],
    letters: &'a str,
}

/// Owned facts, in the form that is cached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileFacts(Aligned);

impl FileFacts {
    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    pub fn view(&self) -> Facts<'_> {
        Facts::read(self.bytes()).expect("the builder writes what the reader reads")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Summary {
    pub lines: u32,
    /// Bytes of the text as UTF-8 with `\n` line ends.
    pub size: u32,
    /// What the content alone tells. The path tells the rest.
    pub flags: FileFlags,
    /// Why the file was skipped or parsed only in part.
    pub problem: TextId,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Def {
    /// Of the text around the name, ignoring layout, so that it survives a rename or a move. For
    /// a file, of the code outside its definitions.
    pub body_hash: u64,
    /// Of the text between the name and the body, ignoring layout.
    pub signature_hash: u64,
    pub name: TextId,
    /// Unique among the file's symbols, and ends in the plain name.
    pub qualified: TextId,
    /// What tells it from a namesake, such as a `cfg`. For an `impl` block, the trait.
    pub qualifier: TextId,
    /// The scope around it.
    pub parent: DefId,
    /// The nearest symbol around it.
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
    pub bindings: Span,
    pub params: Span,
    pub type_params: Span,
    /// Base classes, supertraits, the trait of an `impl`, or bounds.
    pub bases: Exprs,
    pub decorators: Exprs,
}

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
}

/// The namespaces in which a name is bound or sought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Space(u32);

bitflags! {
    impl Space: u32 {
        const VALUE = 1;
        const TYPE = 1 << 1;
        const MACRO = 1 << 2;
        /// Fields, in a language where a field and a method may share a name.
        const FIELD = 1 << 3;
        /// Functions that take a receiver, in such a language.
        const METHOD = 1 << 4;
    }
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
    }
}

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

/// A place where code names something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Ref {
    /// For a call, the whole call. Otherwise the name or member.
    pub expr: ExprId,
    /// The nearest symbol around it.
    pub owner: DefId,
    pub line: u32,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u32)]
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Text {
    key: Key,
    letters: Span,
}

impl<'a> Facts<'a> {
    /// Reads the bytes of a [`FileFacts`], which must be aligned to eight. The indices inside are
    /// trusted, so a cache verifies a checksum first.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let mut sections = Sections::new(bytes)?;
        Some(Self {
            summary: sections.take()?.first()?,
            defs: sections.take()?,
            bindings: sections.take()?,
            imports: sections.take()?,
            refs: sections.take()?,
            params: sections.take()?,
            exprs: sections.take()?,
            lists: sections.take()?,
            texts: sections.take()?,
            letters: std::str::from_utf8(sections.take_bytes()?).ok()?,
        })
    }

    #[inline]
    pub fn def(&self, id: DefId) -> &'a Def {
        &self.defs[id.index()]
    }

    #[inline]
    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs
            .get(id.index())
            .map_or(Expr::Unknown, Packed::unpack)
    }

    pub fn expr_count(&self) -> usize {
        self.exprs.len()
    }

    #[inline]
    pub fn list(&self, list: Exprs) -> &'a [ExprId] {
        bytemuck::cast_slice(list.0.of(self.lists))
    }

    /// The text, which is empty for [`TextId::NONE`].
    #[inline]
    pub fn text(&self, id: TextId) -> &'a str {
        self.name(id).text
    }

    #[inline]
    pub fn name(&self, id: TextId) -> Name<'a> {
        match self.texts.get(id.index()) {
            Some(text) => Name {
                key: text.key,
                text: &self.letters[text.letters.range()],
            },
            None => Name::new(""),
        }
    }

    pub fn params(&self, def: &Def) -> &'a [Param] {
        def.params.of(self.params)
    }

    pub fn type_params(&self, def: &Def) -> &'a [DefId] {
        bytemuck::cast_slice(def.type_params.of(self.lists))
    }

    /// The bindings of one name in one scope, oldest first.
    #[inline]
    pub fn bindings_of(&self, scope: DefId, key: Key) -> Span {
        let span = self.def(scope).bindings;
        let all = span.of(self.bindings);
        let first = all.partition_point(|binding| binding.key < key);
        let (rest, is_named) = (&all[first..], |binding: &Binding| binding.key == key);
        // Most names are bound once or twice, and a few thousands of times.
        let len = match rest.get(8).is_some_and(is_named) {
            true => rest.partition_point(is_named),
            false => rest.iter().take_while(|binding| is_named(binding)).count(),
        };
        Span {
            start: span.start + first as u32,
            len: len as u32,
        }
    }

    /// The definitions that become symbols, with the file itself first.
    pub fn symbols(&self) -> impl Iterator<Item = (DefId, &'a Def)> + use<'a> {
        let defs = self.defs.iter().enumerate();
        defs.filter(|(_, def)| def.kind.is_symbol())
            .map(|(index, def)| (DefId::at(index), def))
    }

    /// The parameter names that a caller sees, joined by commas.
    pub fn param_names(&self, def: &Def) -> String {
        let mut names = String::new();
        for param in self
            .params(def)
            .iter()
            .filter(|p| !p.flags.contains(ParamFlags::RECEIVER))
        {
            if !names.is_empty() {
                names.push_str(", ");
            }
            names.push_str(self.text(param.name));
        }
        names
    }

    /// The last name in a reference: `save` for `cart.save()`.
    pub fn last_name(&self, mut id: ExprId) -> TextId {
        if let Expr::Call { callee, .. } | Expr::New { callee, .. } = self.expr(id) {
            id = callee;
        }
        if let Expr::Apply { base, .. } = self.expr(id) {
            id = base;
        }
        match self.expr(id) {
            Expr::Name { name, .. } | Expr::Member { name, .. } => name,
            _ => TextId::NONE,
        }
    }

    /// Whether the two differ at most in lines and body hashes, so that they resolve alike.
    pub fn same_shape(&self, other: &Facts) -> bool {
        fn same<T: PartialEq>(a: &[T], b: &[T], shape: impl Fn(&T) -> T) -> bool {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| shape(a) == shape(b))
        }
        let def_shape = |def: &Def| Def {
            body_hash: 0,
            // It tells which blocks implement the same thing.
            signature_hash: if def.kind == Kind::Impl {
                def.signature_hash
            } else {
                0
            },
            first_line: 0,
            name_line: 0,
            last_line: 0,
            ..*def
        };
        self.exprs == other.exprs
            && self.bindings == other.bindings
            && self.params == other.params
            && self.lists == other.lists
            && self.texts == other.texts
            && same(self.defs, other.defs, def_shape)
            && same(self.imports, other.imports, |import| Import {
                line: 0,
                ..*import
            })
            && same(self.refs, other.refs, |reference| Ref {
                line: 0,
                ..*reference
            })
    }
}
