//! The imports that two snapshots do not share.

use super::changes::Changes;
use super::pairing::Unpaired;
use crate::snapshot::{Import, Snapshot};
use crate::uses::written_imports;
use std::collections::BTreeMap;

impl<'a> Changes<'a> {
    /// The added and the removed imports, once for each file and destination. The move of a file at
    /// either end changes no import.
    pub(super) fn imports(&self) -> Unpaired<Import<'a>> {
        Unpaired::between(
            &self.imports_by_ends(self.old),
            &self.imports_by_ends(self.new),
        )
    }

    fn imports_by_ends(
        &self,
        snapshot: &'a Snapshot<'a>,
    ) -> BTreeMap<(&'a str, &'a str), Import<'a>> {
        let mut imports = BTreeMap::new();
        for import in snapshot.files().flat_map(written_imports) {
            let from = self.new_path(import.file.path());
            let to = match import.target {
                Some(target) => self.new_path(target.path()),
                None => import.specifier,
            };
            imports.entry((from, to)).or_insert(import);
        }
        imports
    }
}
