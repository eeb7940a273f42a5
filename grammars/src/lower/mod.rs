//! What every extractor uses to turn syntax into facts.
//!
//! To *lower* a piece of syntax is to add the facts that it states, and to return the expression
//! that stands for its value or type. An extractor walks a file once and calls [`Lower`], which
//! wraps the facts builder. It records four things:
//!
//! | Fact | In `def f(a): return g(a)` | See |
//! |---|---|---|
//! | Definitions, each of which is a scope | `f` | `definitions`, `scopes` |
//! | Bindings, which give a name a meaning | `f` in the file, `a` in `f` | `bindings`, `imports` |
//! | Expressions | `Call(Name(g), [Name(a)])` | `expressions` |
//! | References, which resolve to edges | the call of `g`, the use of `a` | `references` |
//!
//! Nothing is resolved here. An expression only says how the resolver can reach a value, and
//! whatever an extractor does not understand lowers to [`UNKNOWN`], with its parts still lowered
//! for their references.
//!
//! # A typed front end
//!
//! Each typed language has a folder of the same plan:
//!
//! - `syntax` lists the node kinds that the extractor tells apart, and parses.
//! - `extractor` holds the state of the walk, and its entry point.
//! - Each other module adds the methods for one group of constructs. Start from `statement` and
//!   `expr`, which dispatch on a node's kind.
//!
//! Facts are numbered in the order in which they are added. A change to that order changes the
//! cached bytes, and so needs a new [`crate::VERSION`].

mod bindings;
mod declared;
mod definitions;
mod descend;
mod expressions;
mod fields;
mod formats;
mod imports;
mod locals;
mod narrowing;
mod references;
mod scopes;
mod state;

pub use descend::Descend;
pub use expressions::MAX_LIST_ENTRIES;
pub use formats::Placeholders;
pub use locals::Locals;
pub use scopes::Outside;
pub use state::{Lower, Passage, UNKNOWN};
