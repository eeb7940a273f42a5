//! Questions about the repository as a whole: its packages, its main folders, a tour, and its page.

mod deps;
mod folders;
mod grouping;
mod manifests;
mod overview;
mod packages;
mod page;

pub use crate::toolchain::Ecosystem;
pub use deps::Deps;
pub use manifests::{
    DeclaredPackage, EntryPoint, EntryPointKind, INDIRECT_GROUP, ManifestProblem, Manifests,
};
pub use overview::Overview;
pub use page::{CodeLink, MemoryGraph, MemoryNode, page};
