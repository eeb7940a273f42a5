//! The state that the modules beside this one share.

use super::dialect::Dialect;
use super::index::PackageIndex;
use std::sync::OnceLock;

/// The rules of one of the three languages, with the index of one program.
pub struct Rules {
    pub(super) dialect: Dialect,
    pub(super) index: OnceLock<PackageIndex>,
}

impl Rules {
    pub fn of(dialect: Dialect) -> Self {
        Self {
            dialect,
            index: OnceLock::new(),
        }
    }

    pub(super) fn index(&self) -> &PackageIndex {
        self.index.get().expect("the index is built first")
    }
}
