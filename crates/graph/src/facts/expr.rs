//! The expression form that values, types and patterns of every language are lowered to.
//!
//! A pattern becomes the way to reach each of its names: `let (a, _) = e` binds `a` to item 0 of
//! `e`. Taking a reference changes no member, so it is lowered to its operand.

use super::ids::{DefId, ExprId, ImportId, TextId, Tick};
use super::name::Space;
use super::word::Word;
use bytemuck::{Pod, Zeroable};
use foreword_base::Span;

/// A value, a type, or a step of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expr {
    Unknown,
    /// `None`, `null`, `undefined`, or a branch that yields no value.
    Null,
    /// A name that is looked up from `scope`, among the bindings in force at the time `at`.
    Name {
        name: TextId,
        space: Space,
        scope: DefId,
        at: Tick,
    },
    /// A name of the language's own library, which no local name can shadow.
    Builtin {
        name: TextId,
    },
    /// `base.name`.
    Member {
        base: ExprId,
        name: TextId,
        space: Space,
    },
    /// `base[args]`, which on a Python class applies type arguments.
    Index {
        base: ExprId,
        args: Exprs,
    },
    /// `base<args>`.
    Apply {
        base: ExprId,
        args: Exprs,
    },
    Call {
        callee: ExprId,
        args: Exprs,
    },
    /// `new callee(args)`, or a struct literal.
    New {
        callee: ExprId,
        args: Exprs,
    },
    /// `name=value` among arguments or type arguments.
    Keyword {
        name: TextId,
        value: ExprId,
    },
    Spread(ExprId),
    /// An argument that the callee may assign: C#'s `out value` or `ref value`.
    ByReference(ExprId),
    Await(ExprId),
    /// Rust's `value?`.
    Try(ExprId),
    Deref(ExprId),
    /// What iterating over the value gives.
    Element(ExprId),
    /// One position of a tuple or sequence.
    Item {
        base: ExprId,
        index: u32,
    },
    /// `value`, known to have the type `ty`.
    Cast {
        value: ExprId,
        ty: ExprId,
    },
    /// `value`, matched against the class or enum variant `pattern`.
    Matched {
        value: ExprId,
        pattern: ExprId,
    },
    /// `value`, known not to be of the class `pattern`.
    Unmatched {
        value: ExprId,
        pattern: ExprId,
    },
    /// The member `target`, just after `value` was assigned to it.
    Assigned {
        target: ExprId,
        value: ExprId,
    },
    /// The type of a value, in a place where a type is wanted.
    TypeOf(ExprId),
    /// A closure, object literal, class expression, function type or object type.
    Def(DefId),
    Tuple(Exprs),
    List(Exprs),
    /// Any one of these: a union type, or the branches of a conditional.
    Either(Exprs),
    /// All of these: an intersection type, or bounds.
    Intersection(Exprs),
    /// A string. Its text is kept only where it can be part of a route.
    Text(TextId),
    /// A string that may be one word of a URL, of which only a short hash is kept.
    Word(Word),
    /// Strings that are joined, as in a template.
    Concat(Exprs),
    /// The operands of `+` or of other arithmetic, in a language whose operators are no methods.
    Arithmetic(Exprs),
    /// The module that an import names.
    Import(ImportId),
    /// The module around `scope`, or one above it.
    Ancestor {
        scope: DefId,
        ancestry: Ancestry,
    },
    /// The value that `function` is given as its parameter number `index`.
    Parameter {
        function: DefId,
        index: u32,
    },
    /// `this` or `self` in a method or class body.
    Receiver(DefId),
    /// The type `Self` or `this` of a class, trait or `impl`.
    SelfType(DefId),
    /// The bases of the class around a method.
    Super(DefId),
    /// The type that the callee declares for an argument.
    ExpectedArgument {
        call: ExprId,
        index: u32,
    },
    /// The type that a function is declared or expected to return.
    ExpectedResult(DefId),
    /// The type that an object literal's property is expected to have.
    ExpectedField {
        object: DefId,
        name: TextId,
    },
}

/// Which module an [`Expr::Ancestor`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ancestry {
    /// The root of the crate, or the top namespace.
    Root,
    /// The module this many steps above the one around the scope.
    Up(u32),
}

impl Ancestry {
    /// One module further up. Nothing is above the root.
    pub fn parent(self) -> Self {
        match self {
            Self::Root => Self::Root,
            Self::Up(steps) => Self::Up(steps + 1),
        }
    }
}

/// A list of expressions, read with [`super::Facts::list`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Exprs(pub(super) Span);
