//! The rules of each typed language, as answers to the engine's [`Semantics`].

mod packaged;
mod python;
mod rust;
mod typescript;

use crate::engine::semantics::Semantics;
use foreword_grammars::family::FamilyId;
use packaged::{Dialect, Rules};

/// The semantics of a family, for the work on one program. None if the family is not typed.
pub fn of(family: FamilyId) -> Option<Box<dyn Semantics>> {
    match family {
        FamilyId::Python => Some(Box::new(python::Python)),
        FamilyId::Rust => Some(Box::new(rust::Rust::default())),
        FamilyId::TypeScript => Some(Box::new(typescript::TypeScript)),
        FamilyId::Go => Some(Box::new(Rules::of(Dialect::Go))),
        FamilyId::Java => Some(Box::new(Rules::of(Dialect::Java))),
        FamilyId::CSharp => Some(Box::new(Rules::of(Dialect::CSharp))),
        FamilyId::QueryBased => None,
    }
}
