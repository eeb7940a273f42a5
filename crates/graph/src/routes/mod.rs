//! Endpoints. Each file tells what it does to routers, and [`join`] puts the paths together.

mod join;
mod pattern;

pub use join::append;
pub(crate) use join::join;
pub use pattern::{Pattern, path_of};

use crate::FileId;
use crate::facts::{DefId, ExprId, RefId};
use bitflags::bitflags;
use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};
use foreword_base::Span;

/// Stands in a path for a part that the code does not spell out.
pub const UNKNOWN_PART: &str = "{?}";

/// One thing that a file does to a router. Its spans point into the texts of the file's links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Step {
    pub sort: Sort,
    pub node: Node,
    pub other: Node,
    pub framework: Span,
    pub method: Span,
    pub path: Span,
    pub source: DefId,
    /// Gives the line. Without one, the line is that of the source's name.
    pub reference: RefId,
    pub flags: StepFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub enum Sort {
    /// `node` is a router of the framework, with `path` as its own prefix.
    Router,
    /// `node` serves `path` with the handler `other`.
    Route,
    /// `other` stands in `node` under `path`.
    Mount,
    /// The parameter `other` is given `node`.
    Flow,
    /// `path` comes before the framework's routes in this file's folder and below.
    Base,
    /// A client requests `path`.
    Request,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct StepFlags(u32);

bitflags! {
    impl StepFlags: u32 {
        /// A router that is served without being mounted.
        const APP = 1;
        /// A mount whose prefix replaces the child's own.
        const REPLACES = 1 << 1;
        /// A mount that counts only if the child has no other.
        const WEAK = 1 << 2;
        /// The route `/` under the prefix `/a` is `/a/`.
        const KEEPS_SLASH = 1 << 3;
    }
}

/// A router, known by where it is made: an expression, a definition or a parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    pub file: FileId,
    id: u32,
    /// 0 for an expression, 1 for a definition, and from 2 on the parameters of one.
    slot: u32,
}

impl Node {
    pub fn of_expr(file: FileId, expr: ExprId) -> Self {
        Self {
            file,
            id: expr.0,
            slot: 0,
        }
    }

    pub fn of_def(file: FileId, def: DefId) -> Self {
        Self {
            file,
            id: def.0,
            slot: 1,
        }
    }

    pub fn of_parameter(file: FileId, function: DefId, index: u32) -> Self {
        Self {
            file,
            id: function.0,
            slot: 2 + index,
        }
    }

    pub(crate) fn def(self) -> DefId {
        if self.slot == 1 {
            DefId(self.id)
        } else {
            DefId::NONE
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct EndpointFlags(u32);

bitflags! {
    impl EndpointFlags: u32 {
        /// A request that the code sends, not a route that it serves.
        const CLIENT = 1;
        /// Its router is mounted nowhere that could be found, so a prefix may be missing.
        const UNMOUNTED = 1 << 1;
    }
}
