//! The expression form that values, types and patterns of every language are lowered to.
//!
//! A pattern becomes the way to reach each of its names: `let (a, _) = e` binds `a` to item 0 of
//! `e`. Taking a reference changes no member, so it is lowered to its operand.

use super::{DefId, ExprId, ImportId, Space, TextId, Tick};
use bytemuck::{Pod, Zeroable};
use foreword_base::Span;

/// A list of expressions, read with [`super::Facts::list`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Exprs(pub(super) Span);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expr {
    Unknown,
    /// `None`, `null`, `undefined`, or a branch that yields no value.
    Null,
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
    Await(ExprId),
    Try(ExprId),
    Deref(ExprId),
    /// What iterating gives.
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
    Concat(Exprs),
    /// The module that an import names.
    Import(ImportId),
    /// The module this many steps above the one around `scope`, or the root for `u32::MAX`.
    Ancestor {
        scope: DefId,
        steps: u32,
    },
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

/// An [`Expr`] as it is stored: a tag and three numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Packed([u32; 4]);

impl Packed {
    #[inline]
    pub(super) fn pack(expr: Expr) -> Self {
        let listed = |tag, first: u32, list: Exprs| [tag, first, list.0.start, list.0.len];
        Self(match expr {
            Expr::Unknown => [0; 4],
            Expr::Null => [1, 0, 0, 0],
            Expr::Name {
                name,
                space,
                scope,
                at,
            } => [2 | space.bits() << 8, name.0, scope.0, at],
            Expr::Builtin { name } => [3, name.0, 0, 0],
            Expr::Member { base, name, space } => [4, base.0, name.0, space.bits()],
            Expr::Index { base, args } => listed(5, base.0, args),
            Expr::Apply { base, args } => listed(6, base.0, args),
            Expr::Call { callee, args } => listed(7, callee.0, args),
            Expr::New { callee, args } => listed(8, callee.0, args),
            Expr::Keyword { name, value } => [9, name.0, value.0, 0],
            Expr::Spread(value) => [10, value.0, 0, 0],
            Expr::Await(value) => [11, value.0, 0, 0],
            Expr::Try(value) => [12, value.0, 0, 0],
            Expr::Deref(value) => [13, value.0, 0, 0],
            Expr::Element(value) => [14, value.0, 0, 0],
            Expr::Item { base, index } => [15, base.0, index, 0],
            Expr::Cast { value, ty } => [16, value.0, ty.0, 0],
            Expr::Matched { value, pattern } => [17, value.0, pattern.0, 0],
            Expr::TypeOf(value) => [18, value.0, 0, 0],
            Expr::Def(def) => [19, def.0, 0, 0],
            Expr::Tuple(items) => listed(20, 0, items),
            Expr::List(items) => listed(21, 0, items),
            Expr::Either(items) => listed(22, 0, items),
            Expr::Intersection(items) => listed(23, 0, items),
            Expr::Text(text) => [24, text.0, 0, 0],
            Expr::Concat(items) => listed(25, 0, items),
            Expr::Import(import) => [26, import.0, 0, 0],
            Expr::Ancestor { scope, steps } => [27, scope.0, steps, 0],
            Expr::Parameter { function, index } => [28, function.0, index, 0],
            Expr::Receiver(def) => [29, def.0, 0, 0],
            Expr::SelfType(def) => [30, def.0, 0, 0],
            Expr::Super(def) => [31, def.0, 0, 0],
            Expr::ExpectedArgument { call, index } => [32, call.0, index, 0],
            Expr::ExpectedResult(def) => [33, def.0, 0, 0],
            Expr::ExpectedField { object, name } => [34, object.0, name.0, 0],
            Expr::Unmatched { value, pattern } => [35, value.0, pattern.0, 0],
            Expr::Assigned { target, value } => [36, target.0, value.0, 0],
        })
    }

    #[inline]
    pub(super) fn unpack(&self) -> Expr {
        let [tag, a, b, c] = self.0;
        let (first, second, def) = (ExprId(a), ExprId(b), DefId(a));
        let list = Exprs(Span { start: b, len: c });
        match tag & 0xff {
            1 => Expr::Null,
            2 => {
                let space = Space::from_bits_retain(tag >> 8);
                Expr::Name {
                    name: TextId(a),
                    space,
                    scope: DefId(b),
                    at: c,
                }
            }
            3 => Expr::Builtin { name: TextId(a) },
            4 => Expr::Member {
                base: first,
                name: TextId(b),
                space: Space::from_bits_retain(c),
            },
            5 => Expr::Index {
                base: first,
                args: list,
            },
            6 => Expr::Apply {
                base: first,
                args: list,
            },
            7 => Expr::Call {
                callee: first,
                args: list,
            },
            8 => Expr::New {
                callee: first,
                args: list,
            },
            9 => Expr::Keyword {
                name: TextId(a),
                value: second,
            },
            10 => Expr::Spread(first),
            11 => Expr::Await(first),
            12 => Expr::Try(first),
            13 => Expr::Deref(first),
            14 => Expr::Element(first),
            15 => Expr::Item {
                base: first,
                index: b,
            },
            16 => Expr::Cast {
                value: first,
                ty: second,
            },
            17 => Expr::Matched {
                value: first,
                pattern: second,
            },
            18 => Expr::TypeOf(first),
            19 => Expr::Def(def),
            20 => Expr::Tuple(list),
            21 => Expr::List(list),
            22 => Expr::Either(list),
            23 => Expr::Intersection(list),
            24 => Expr::Text(TextId(a)),
            25 => Expr::Concat(list),
            26 => Expr::Import(ImportId(a)),
            27 => Expr::Ancestor {
                scope: def,
                steps: b,
            },
            28 => Expr::Parameter {
                function: def,
                index: b,
            },
            29 => Expr::Receiver(def),
            30 => Expr::SelfType(def),
            31 => Expr::Super(def),
            32 => Expr::ExpectedArgument {
                call: first,
                index: b,
            },
            33 => Expr::ExpectedResult(def),
            34 => Expr::ExpectedField {
                object: def,
                name: TextId(b),
            },
            35 => Expr::Unmatched {
                value: first,
                pattern: second,
            },
            36 => Expr::Assigned {
                target: first,
                value: second,
            },
            _ => Expr::Unknown,
        }
    }
}
