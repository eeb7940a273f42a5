//! Stores each expression in sixteen bytes.

use super::expr::{Ancestry, Expr, Exprs};
use super::ids::{DefId, ExprId, ImportId, TextId};
use super::name::Space;
use super::word::Word;
use bytemuck::{Pod, Zeroable};
use foreword_base::Span;

/// An [`Expr`] as it is stored: a tag and three numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Packed([u32; 4]);

/// The tag takes the low bits of the first number. A name keeps its namespace in the others.
const TAG_BITS: u32 = 8;
const TAG_MASK: u32 = (1 << TAG_BITS) - 1;

/// How [`Ancestry::Root`] is stored, in the place of a number of steps.
const STEPS_TO_ROOT: u32 = u32::MAX;

/// The number of each form. These are stored, so a new form takes the next one.
mod tag {
    pub const UNKNOWN: u32 = 0;
    pub const NULL: u32 = 1;
    pub const NAME: u32 = 2;
    pub const BUILTIN: u32 = 3;
    pub const MEMBER: u32 = 4;
    pub const INDEX: u32 = 5;
    pub const APPLY: u32 = 6;
    pub const CALL: u32 = 7;
    pub const NEW: u32 = 8;
    pub const KEYWORD: u32 = 9;
    pub const SPREAD: u32 = 10;
    pub const AWAIT: u32 = 11;
    pub const TRY: u32 = 12;
    pub const DEREF: u32 = 13;
    pub const ELEMENT: u32 = 14;
    pub const ITEM: u32 = 15;
    pub const CAST: u32 = 16;
    pub const MATCHED: u32 = 17;
    pub const TYPE_OF: u32 = 18;
    pub const DEF: u32 = 19;
    pub const TUPLE: u32 = 20;
    pub const LIST: u32 = 21;
    pub const EITHER: u32 = 22;
    pub const INTERSECTION: u32 = 23;
    pub const TEXT: u32 = 24;
    pub const CONCAT: u32 = 25;
    pub const IMPORT: u32 = 26;
    pub const ANCESTOR: u32 = 27;
    pub const PARAMETER: u32 = 28;
    pub const RECEIVER: u32 = 29;
    pub const SELF_TYPE: u32 = 30;
    pub const SUPER: u32 = 31;
    pub const EXPECTED_ARGUMENT: u32 = 32;
    pub const EXPECTED_RESULT: u32 = 33;
    pub const EXPECTED_FIELD: u32 = 34;
    pub const UNMATCHED: u32 = 35;
    pub const ASSIGNED: u32 = 36;
    pub const WORD: u32 = 37;
    pub const ARITHMETIC: u32 = 38;
    pub const BY_REFERENCE: u32 = 39;
}

impl Packed {
    #[inline]
    pub(super) fn pack(expr: Expr) -> Self {
        let with_list = |tag, first: u32, list: Exprs| [tag, first, list.0.start, list.0.len];
        Self(match expr {
            Expr::Unknown => [tag::UNKNOWN, 0, 0, 0],
            Expr::Null => [tag::NULL, 0, 0, 0],
            Expr::Name {
                name,
                space,
                scope,
                at,
            } => [tag::NAME | (space.bits() << TAG_BITS), name.0, scope.0, at],
            Expr::Builtin { name } => [tag::BUILTIN, name.0, 0, 0],
            Expr::Member { base, name, space } => [tag::MEMBER, base.0, name.0, space.bits()],
            Expr::Index { base, args } => with_list(tag::INDEX, base.0, args),
            Expr::Apply { base, args } => with_list(tag::APPLY, base.0, args),
            Expr::Call { callee, args } => with_list(tag::CALL, callee.0, args),
            Expr::New { callee, args } => with_list(tag::NEW, callee.0, args),
            Expr::Keyword { name, value } => [tag::KEYWORD, name.0, value.0, 0],
            Expr::Spread(value) => [tag::SPREAD, value.0, 0, 0],
            Expr::ByReference(value) => [tag::BY_REFERENCE, value.0, 0, 0],
            Expr::Await(value) => [tag::AWAIT, value.0, 0, 0],
            Expr::Try(value) => [tag::TRY, value.0, 0, 0],
            Expr::Deref(value) => [tag::DEREF, value.0, 0, 0],
            Expr::Element(value) => [tag::ELEMENT, value.0, 0, 0],
            Expr::Item { base, index } => [tag::ITEM, base.0, index, 0],
            Expr::Cast { value, ty } => [tag::CAST, value.0, ty.0, 0],
            Expr::Matched { value, pattern } => [tag::MATCHED, value.0, pattern.0, 0],
            Expr::TypeOf(value) => [tag::TYPE_OF, value.0, 0, 0],
            Expr::Def(def) => [tag::DEF, def.0, 0, 0],
            Expr::Tuple(items) => with_list(tag::TUPLE, 0, items),
            Expr::List(items) => with_list(tag::LIST, 0, items),
            Expr::Either(items) => with_list(tag::EITHER, 0, items),
            Expr::Intersection(items) => with_list(tag::INTERSECTION, 0, items),
            Expr::Text(text) => [tag::TEXT, text.0, 0, 0],
            Expr::Word(word) => [tag::WORD, word.0, 0, 0],
            Expr::Concat(items) => with_list(tag::CONCAT, 0, items),
            Expr::Arithmetic(items) => with_list(tag::ARITHMETIC, 0, items),
            Expr::Import(import) => [tag::IMPORT, import.0, 0, 0],
            Expr::Ancestor { scope, ancestry } => match ancestry {
                Ancestry::Root => [tag::ANCESTOR, scope.0, STEPS_TO_ROOT, 0],
                Ancestry::Up(steps) => [tag::ANCESTOR, scope.0, steps, 0],
            },
            Expr::Parameter { function, index } => [tag::PARAMETER, function.0, index, 0],
            Expr::Receiver(def) => [tag::RECEIVER, def.0, 0, 0],
            Expr::SelfType(def) => [tag::SELF_TYPE, def.0, 0, 0],
            Expr::Super(def) => [tag::SUPER, def.0, 0, 0],
            Expr::ExpectedArgument { call, index } => [tag::EXPECTED_ARGUMENT, call.0, index, 0],
            Expr::ExpectedResult(def) => [tag::EXPECTED_RESULT, def.0, 0, 0],
            Expr::ExpectedField { object, name } => [tag::EXPECTED_FIELD, object.0, name.0, 0],
            Expr::Unmatched { value, pattern } => [tag::UNMATCHED, value.0, pattern.0, 0],
            Expr::Assigned { target, value } => [tag::ASSIGNED, target.0, value.0, 0],
        })
    }

    #[inline]
    pub(super) fn unpack(&self) -> Expr {
        let [head, first, second, third] = self.0;
        let list = Exprs(Span {
            start: second,
            len: third,
        });
        match head & TAG_MASK {
            tag::NULL => Expr::Null,
            tag::NAME => {
                let space = Space::from_bits_retain(head >> TAG_BITS);
                Expr::Name {
                    name: TextId(first),
                    space,
                    scope: DefId(second),
                    at: third,
                }
            }
            tag::BUILTIN => Expr::Builtin {
                name: TextId(first),
            },
            tag::MEMBER => Expr::Member {
                base: ExprId(first),
                name: TextId(second),
                space: Space::from_bits_retain(third),
            },
            tag::INDEX => Expr::Index {
                base: ExprId(first),
                args: list,
            },
            tag::APPLY => Expr::Apply {
                base: ExprId(first),
                args: list,
            },
            tag::CALL => Expr::Call {
                callee: ExprId(first),
                args: list,
            },
            tag::NEW => Expr::New {
                callee: ExprId(first),
                args: list,
            },
            tag::KEYWORD => Expr::Keyword {
                name: TextId(first),
                value: ExprId(second),
            },
            tag::SPREAD => Expr::Spread(ExprId(first)),
            tag::BY_REFERENCE => Expr::ByReference(ExprId(first)),
            tag::AWAIT => Expr::Await(ExprId(first)),
            tag::TRY => Expr::Try(ExprId(first)),
            tag::DEREF => Expr::Deref(ExprId(first)),
            tag::ELEMENT => Expr::Element(ExprId(first)),
            tag::ITEM => Expr::Item {
                base: ExprId(first),
                index: second,
            },
            tag::CAST => Expr::Cast {
                value: ExprId(first),
                ty: ExprId(second),
            },
            tag::MATCHED => Expr::Matched {
                value: ExprId(first),
                pattern: ExprId(second),
            },
            tag::TYPE_OF => Expr::TypeOf(ExprId(first)),
            tag::DEF => Expr::Def(DefId(first)),
            tag::TUPLE => Expr::Tuple(list),
            tag::LIST => Expr::List(list),
            tag::EITHER => Expr::Either(list),
            tag::INTERSECTION => Expr::Intersection(list),
            tag::TEXT => Expr::Text(TextId(first)),
            tag::WORD => Expr::Word(Word(first)),
            tag::CONCAT => Expr::Concat(list),
            tag::ARITHMETIC => Expr::Arithmetic(list),
            tag::IMPORT => Expr::Import(ImportId(first)),
            tag::ANCESTOR => Expr::Ancestor {
                scope: DefId(first),
                ancestry: match second {
                    STEPS_TO_ROOT => Ancestry::Root,
                    steps => Ancestry::Up(steps),
                },
            },
            tag::PARAMETER => Expr::Parameter {
                function: DefId(first),
                index: second,
            },
            tag::RECEIVER => Expr::Receiver(DefId(first)),
            tag::SELF_TYPE => Expr::SelfType(DefId(first)),
            tag::SUPER => Expr::Super(DefId(first)),
            tag::EXPECTED_ARGUMENT => Expr::ExpectedArgument {
                call: ExprId(first),
                index: second,
            },
            tag::EXPECTED_RESULT => Expr::ExpectedResult(DefId(first)),
            tag::EXPECTED_FIELD => Expr::ExpectedField {
                object: DefId(first),
                name: TextId(second),
            },
            tag::UNMATCHED => Expr::Unmatched {
                value: ExprId(first),
                pattern: ExprId(second),
            },
            tag::ASSIGNED => Expr::Assigned {
                target: ExprId(first),
                value: ExprId(second),
            },
            _ => Expr::Unknown,
        }
    }
}
