//! Lists the modules that a `go.mod` requires. It has their exact versions, so it is its own lock.

use super::manifest::GoMod;
use crate::manifest::file::Manifest;
use crate::manifest::inventory::Inventory;
use crate::manifest::parsing::{Malformed, Strictness};
use foreword_graph::survey::{DeclaredPackage, Ecosystem, INDIRECT_GROUP};

pub fn list_go_mod(inventory: &mut Inventory, file: Manifest) -> Result<(), Malformed> {
    let manifest = GoMod::parse(file.text, Strictness::Strict)?;
    for required in manifest.requirements {
        let mut replacements = manifest.replacements.iter();
        let (constraint, locked) = match replacements.find(|other| other.module == required.module)
        {
            Some(other) if other.version.is_none() => ("path".to_owned(), None),
            Some(other) => (other.target.clone(), other.version.clone()),
            None => (required.version.clone(), Some(required.version)),
        };
        let group = if required.is_indirect {
            INDIRECT_GROUP
        } else {
            ""
        };
        inventory.add_dependency(DeclaredPackage {
            ecosystem: Ecosystem::Go,
            modules: vec![required.module.clone()],
            name: required.module,
            manifest: file.path.to_owned(),
            group: group.to_owned(),
            constraint,
            locked,
        });
    }
    Ok(())
}
